// How one source drives the grid: each of its points adds up a few of its signals, with fixed weights.
#pragma once

#include "engine/fdtd/plan/plan.h"

#include <math.h>

enum { WM_FDTD_MOST_DRIVES = 40 };

// What one component at one index adds to its curl. Columns count from the source's first.
typedef struct wm_fdtd_drive {
    int count;
    int columns[WM_FDTD_MOST_DRIVES];
    double weights[WM_FDTD_MOST_DRIVES];
} wm_fdtd_drive;

typedef struct wm_fdtd_source {
    const struct wm_fdtd_source_type *type;
    const wm_fdtd_plan *plan;
    const wm_fdtd_source_case *spec;
    const wm_fdtd_waveform *waveform;
    size_t first_column, column_count;
    double scale;      // from the signal to V/m
    double lead, tail; // the fields follow the signal this much later, and some of them up to `tail` later

    // A wave exists at the coordinates in `lit`, and enters through its finite faces within `window`.
    wm_fdtd_span lit;
    wm_fdtd_box window;
    const wm_optics *medium;
    const struct wm_fdtd_chosen_mode *mode; // of a mode source
    void *details;                          // the type's own
} wm_fdtd_source;

// One of a source's boxes for one component, in one copy of the scene.
typedef struct wm_fdtd_visit {
    int excitation, component;
    size_t box;
} wm_fdtd_visit;

typedef struct wm_fdtd_source_type {
    // Collective. Checks the source and fills the source in, from `column_count` on.
    wm_status (*plan)(wm_fdtd_plan *plan, wm_fdtd_source *source);
    // One of the boxes that hold the component's points, which may be empty. False after the last.
    bool (*cover)(const wm_fdtd_source *source, int component, size_t number, wm_fdtd_box *box);
    // Appends to `drive`.
    wm_status (*drive)(const wm_fdtd_source *source, wm_fdtd_visit visit, const int index[3],
                       wm_fdtd_drive *drive);
    // The signals for a step, times `scale`. Steps never come out of order, but some may be left out.
    void (*fill)(const wm_fdtd_source *source, int64_t step, double scale, double *columns);
    // Of a wave: appends its field times `factor`, as E at the step's start or H midway through it.
    void (*incident)(const wm_fdtd_source *source, int component, const int index[3], double factor,
                     wm_fdtd_drive *drive);
    // Of a wave: its power for a signal of amplitude 1; for a plane wave, through a square metre.
    double (*power)(const wm_fdtd_source *source, double frequency);
    // For `wavemote check`; may be NULL.
    void (*describe)(const wm_fdtd_source *source, wm_text *text);
} wm_fdtd_source_type;

extern const wm_fdtd_source_type wm_fdtd_current_source, wm_fdtd_port_source, wm_fdtd_plane_wave_source,
    wm_fdtd_beam_source, wm_fdtd_mode_source;

static inline void wm_fdtd_drive_add(wm_fdtd_drive *drive, int column, double weight) {
    if (weight == 0)
        return;
    drive->columns[drive->count] = column;
    drive->weights[drive->count++] = weight;
}

// The node nearest to the low (0) or high (1) end of a box. A tie goes outwards, so that a symmetric box
// stays so.
static inline double wm_fdtd_face_near(double coordinate, int end) {
    return floor(coordinate + (end ? 0.501 : 0.499));
}

// From a current density of 1 A/m^2 or 1 V/m^2 to what it adds in a step, in V/m.
static inline double wm_fdtd_current_scale(const wm_fdtd_grid *grid, int component) {
    return -WM_LIGHT_SPEED * grid->time_step * (component < WM_HX ? WM_VACUUM_IMPEDANCE : 1);
}
