// The liquid as a medium of the grid: its coefficients, its current in each step, and the power it absorbs.
#pragma once

#include "engine/coupling/lattice.h"
#include "engine/fdtd/update/window.h"

// As medium_box in kernels/coupling/medium.cl.
typedef struct wm_medium_box {
    int64_t origin, row, plane;
    int64_t points;
    int size[3], sample_start[3];
} wm_medium_box;

// The fills are there only for snapshots, and the last three only for heating.
typedef enum wm_medium_array {
    WM_MEDIUM_SAMPLES,
    WM_MEDIUM_CONSTANTS,
    WM_MEDIUM_GROUND,
    WM_MEDIUM_GAINS,
    WM_MEDIUM_DAMPINGS,
    WM_MEDIUM_DRIVES,
    WM_MEDIUM_FILLS,
    WM_MEDIUM_LOSSES,
    WM_MEDIUM_TRANSFORMS,
    WM_MEDIUM_AMPLITUDES,
    WM_MEDIUM_ARRAYS
} wm_medium_array;

typedef struct wm_medium_subdomain {
    wm_fdtd_box cells, padded; // those that may hold liquid, and the same in whole vectors
    wm_medium_box box;
    size_t items; // the points of all components
    wm_program *program;
    wm_buffer *arrays[WM_MEDIUM_ARRAYS];
    struct wm_medium_state {
        wm_buffer *previous, *polarisations;
    } * states; // of each copy of the scene
} wm_medium_subdomain;

typedef struct wm_medium {
    const wm_lattice *lattice;
    wm_fdtd_box lit; // the nodes that the whole grid touches
    wm_patches patches;
    wm_medium_subdomain *subdomains;
    wm_buffer **totals; // of each subdomain
    wm_fdtd_node_array fill;
    int excitation_count;
    bool is_laid; // until then the term does nothing
    double bytes; // on this rank

    // E joins the transform after each step that is a multiple of the stride. `moments` are the sums of
    // cos^2, cos sin and sin^2 over those samples.
    int64_t stride;
    double moments[3];
} wm_medium;

// Sums over the grid of the loss factor times the volume, in nodes of the lattice: times the square of the
// stored amplitude, times that of its change since the last time, and alone.
typedef struct wm_medium_absorption {
    double power, change, lossiness;
} wm_medium_absorption;

// No device work. Refuses what the devices cannot hold.
wm_status wm_medium_plan(const wm_lattice *lattice, const wm_fdtd_plan *fields, wm_arena *arena,
                         wm_medium *medium);
wm_status wm_medium_open(wm_medium *medium, const wm_fdtd_plan *fields, wm_arena *arena);
// Also after a failure.
void wm_medium_close(wm_medium *medium);
// Makes the liquid a material term of all scenes but a reference, before the fields are started or restored.
void wm_medium_join(wm_medium *medium, const wm_fdtd_insides *fields);
// Turns the liquid in the patches into coefficients. The fields keep their values.
wm_status wm_medium_lay(wm_medium *medium, const wm_fdtd_insides *fields);
// Collective. Turns the transform into amplitudes by a symmetric matrix, ordered as the moments are, and
// starts it anew.
wm_status wm_medium_measure(wm_medium *medium, const double fit[3], wm_medium_absorption *absorption);
// Fills the patches with the shares of the last measurement.
wm_status wm_medium_spread(wm_medium *medium, const wm_medium_absorption *absorption);
