// Launches any wave through a surface: the total field lies within, and only the scattered field without
// (Taflove and Hagness, Computational Electrodynamics, chapter 5).
#pragma once

#include "engine/fdtd/sources/source.h"

// The nodes that a face may lie on: a cell clear of the absorbing layers and the sides.
wm_status wm_fdtd_face_node(const wm_fdtd_source *source, int axis, double coordinate, int *node);
// Lights all beyond the first node at or past the source's plane, within its region. Gives that node, and
// its distance from the plane.
wm_status wm_fdtd_light_half(wm_fdtd_source *source, int *node, double *distance);
// Sets the source's medium, or refuses faces that do not lie in one lossless material.
wm_status wm_fdtd_find_medium(wm_fdtd_source *source, const char *what, const char *advice);

bool wm_fdtd_cover_faces(const wm_fdtd_source *source, int component, size_t number, wm_fdtd_box *box);
wm_status wm_fdtd_drive_faces(const wm_fdtd_source *source, wm_fdtd_visit visit, const int index[3],
                              wm_fdtd_drive *drive);
// These need the medium. From the signal to E; for a signal that is H, in the middle of its band.
double wm_fdtd_wave_scale(const wm_fdtd_source *source);
// Of a plane wave on a perfect grid, for a signal of amplitude 1.
double wm_fdtd_wave_intensity(const wm_fdtd_source *source, double frequency);
