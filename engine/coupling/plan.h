// What follows from a coupled case before any device work: the frequency, the liquid's materials and the
// power of the sources.
#pragma once

#include "engine/case/coupling.h"
#include "engine/fdtd/model.h"

enum { WM_MOST_LIQUID_POLES = 8 };

// A pole's constants in the kernels, as in kernels/coupling/lattice.cl.
typedef struct wm_liquid_pole {
    double rate;            // dt / (2 tau + dt)
    double real, imaginary; // its permittivity on the grid at the plan's frequency, for a strength of 1
} wm_liquid_pole;

// A fluid's permittivity at the plan's frequency, besides the poles that it keeps.
typedef struct wm_liquid_material {
    double complex rest;
    double strengths[WM_MOST_LIQUID_POLES];
} wm_liquid_material;

typedef struct wm_coupling_plan {
    const wm_case *description;
    const wm_coupling_case *coupling;
    const wm_partitions *partitions;
    bool heats;
    int electric_count;          // of the components that the grid holds
    double frequency, time_step; // of the fields
    wm_liquid_pole poles[WM_MOST_LIQUID_POLES];
    int pole_count;
    wm_liquid_material *materials; // of each fluid
    double complex *at_start;      // the whole permittivity of each, in the middle of the domain
    double source_power;           // as the case drives them; 0 if they have none of their own
} wm_coupling_plan;

typedef struct wm_cell_widths {
    double narrowest, widest;
} wm_cell_widths;

#define WM_LARGEST_LIQUID_PERMITTIVITY 1e8

// Checks the liquid against the sources and the grid. The arena owns its memory.
wm_status wm_coupling_plan_make(const wm_model_context *context, const wm_fdtd_insides *fields,
                                wm_arena *arena, wm_coupling_plan *plan);
// Of the cells along an axis that reach into the liquid's domain.
wm_cell_widths wm_coupling_cell_widths(const wm_coupling_plan *plan, const wm_fdtd_grid *grid, int direction);
// Begins the source of a program that knows the lattice.
wm_status wm_coupling_begin_source(const wm_coupling_plan *plan, wm_text *source);

static inline size_t wm_liquid_channels(const wm_coupling_plan *plan) {
    return 3 + (size_t)plan->pole_count;
}

static inline size_t wm_power_channels(const wm_coupling_plan *plan) {
    return 2 * (size_t)plan->electric_count;
}
