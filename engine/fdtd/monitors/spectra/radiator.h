// The far field of the currents n x H and -n x E on a box (Taflove and Hagness, Computational
// Electrodynamics, chapter 8). It is found with the grid's own plane waves, so it carries the power that
// leaves the box.
#pragma once

#include "engine/fdtd/monitors/spectrum.h"

typedef struct wm_fdtd_radiator {
    const wm_fdtd_spectrum *spectrum; // its own surface is the box
    const wm_optics *medium;
    double spacings[3];
    // A wall adds the mirror image of the currents. `sign` is that of a mirrored tangential E, or 0 without a
    // wall.
    struct wm_fdtd_wall {
        int sign, open_way;
        double position;
    } walls[3];
    double radius; // of the box with its images
    // The currents are moved onto a few Chebyshev points along each axis, which is as good for any direction.
    int orders[3];
    double *points[3];
    double complex **moments; // by patch, then by frequency and pair of points
} wm_fdtd_radiator;

// E times the distance (2-D: its root), along theta and along phi, with the phase of the origin.
typedef struct wm_fdtd_far_field {
    double complex along[2];
    double impedance; // of the medium, over that of vacuum
} wm_fdtd_far_field;

wm_status wm_fdtd_radiator_plan(const wm_fdtd_spectrum *spectrum, wm_fdtd_radiator *radiator);
// Collective. Reads the transforms.
wm_status wm_fdtd_radiator_load(wm_fdtd_radiator *radiator, const double complex *drive, wm_arena *arena);
// `angles` are theta and phi. Behind a wall the field is 0.
wm_fdtd_far_field wm_fdtd_radiate(const wm_fdtd_radiator *radiator, size_t frequency, const double angles[2]);
// The power in a unit of solid angle, or in 2-D of angle.
double wm_fdtd_radiant_intensity(const wm_fdtd_far_field *field);
// How many points it takes to follow a wave over twice this length.
int wm_fdtd_radiator_order(const wm_fdtd_radiator *radiator, double frequency, double half_length);
