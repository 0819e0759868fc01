// Running Fourier transforms of boxes of the grid, kept on the devices point by point.
#pragma once

#include "engine/fdtd/update/solver.h"
#include "engine/fdtd/update/window.h"

typedef struct wm_fdtd_patch {
    int component;
    int averaged_axis; // each value is the mean of itself and the one before along this axis; -1 for none
    wm_fdtd_box box;
} wm_fdtd_patch;

typedef struct wm_fdtd_transform {
    const wm_fdtd_probe *probe; // has the frequencies
    int64_t stride;             // it samples the steps that are multiples of this
    wm_fdtd_patch *patches;
    size_t patch_count;

    const wm_fdtd_solver *solver;
    struct wm_fdtd_transform_subdomain {
        wm_buffer *addresses, *values;
        wm_buffer *phasors[2]; // the second, times i, is for the imaginary part of the fields
        size_t count;
    } * subdomains;
    double *phasors;
    int64_t first_sample, end_sample; // whose phasors the devices hold
} wm_fdtd_transform;

// Sets the probe and the stride: as rarely as the band of the sources allows, unless the probe says `every`.
wm_status wm_fdtd_transform_plan(const wm_fdtd_plan *plan, const wm_fdtd_probe *probe,
                                 wm_fdtd_transform *transform);
// What its values take on one of this rank's partitions.
double wm_fdtd_transform_bytes(const wm_fdtd_plan *plan, const wm_fdtd_transform *transform, int local);
// The solver's subdomains and the arena own its memory.
wm_status wm_fdtd_transform_open(wm_fdtd_transform *transform, const wm_fdtd_solver *solver, wm_arena *arena);
// Queues a sample if one is due.
wm_status wm_fdtd_transform_sample(wm_fdtd_transform *transform);
// This rank holds so many pieces of each patch: one for each partition, and for each of its mirror images.
int wm_fdtd_transform_pieces(const wm_fdtd_transform *transform);
// The part of a patch that a piece holds.
wm_fdtd_box wm_fdtd_transform_box(const wm_fdtd_transform *transform, int piece, size_t patch);
// Reads `count` points of that box from place `first` on, each with all frequencies, in stored units.
wm_status wm_fdtd_transform_read(const wm_fdtd_transform *transform, int piece, size_t patch, size_t first,
                                 size_t count, double complex *values);
// Collective. `role` tells a probe's transforms apart.
wm_status wm_fdtd_transform_archive(const wm_fdtd_archive *archive, const wm_fdtd_transform *transform,
                                    const char *role);
