// All that follows from the case and the devices before any device work.
#pragma once

#include "engine/core/model.h"
#include "engine/fdtd/grid/layout.h"
#include "engine/fdtd/grid/waveform.h"
#include "engine/fdtd/plan/tuning.h"
#include "engine/fdtd/raster/raster.h"

// The arrays that a grid can have: the six components, then the CPML auxiliary fields of four
// components across each axis.
enum { WM_FDTD_ARRAYS = 18 };

typedef struct wm_fdtd_array {
    const char *name, *new_name; // the kernels' parameters
    int component;
    int layer_axis; // -1 for a field
} wm_fdtd_array;

extern const wm_fdtd_array wm_fdtd_arrays[WM_FDTD_ARRAYS];

static inline bool wm_fdtd_has_array(const wm_fdtd_grid *grid, int index) {
    const int axis = wm_fdtd_arrays[index].layer_axis;
    return wm_fdtd_holds(grid->components, wm_fdtd_arrays[index].component) &&
           (axis < 0 || grid->axes[axis].layers[0] + grid->axes[axis].layers[1] > 0);
}

// On one partition; 0 if that has none of it.
size_t wm_fdtd_array_length(const wm_fdtd_grid *grid, const wm_fdtd_layout *layout, int index);

// The devices hold the signals and the samples of so many steps, so the host seldom waits for them.
enum { WM_FDTD_BATCH_STEPS = 256 };

// Whether the update writes the array to a second one. The fused kernel reads the old auxiliary fields of H
// at its neighbours, and tiles those of E too.
static inline bool wm_fdtd_is_doubled(const wm_fdtd_tuning *tuning, int index) {
    const wm_fdtd_array *array = &wm_fdtd_arrays[index];
    return tuning->tiled || (tuning->fused && (array->layer_axis < 0 || array->component >= WM_HX));
}

typedef struct wm_fdtd_share {
    wm_fdtd_layout layout;
    wm_fdtd_tuning tuning;
    wm_fdtd_medium_bytes medium; // of the scenes that have poles
    double bytes; // of fields, layers and the indices of sites, and of the medium in a scene with poles
} wm_fdtd_share;

// The scene itself, and the reference that runs beside it. A copy of the first for each further port follows.
enum { WM_FDTD_MAIN, WM_FDTD_REFERENCE };

typedef struct wm_fdtd_plan {
    wm_model_context context;
    const wm_fdtd_case *fdtd;
    wm_arena arena;
    wm_fdtd_grid grid;
    double stability_limit;
    wm_fdtd_geometry *scenes;
    int scene_count;
    const struct wm_fdtd_guide *last_guide; // whose mode has been solved
    struct wm_fdtd_wave_port *wave_ports;   // one for each port
    wm_fdtd_waveform *waveforms;            // of each source
    double sources_end;
    bool fades;               // the transforms weigh the last part of the time ever less
    double highest_frequency; // the fields hold none above it; infinite if that is not known
    wm_fdtd_decomposition decomposition;
    int halo_depth;        // in cells; so many steps may pass between two exchanges
    wm_fdtd_share *shares; // of this rank's partitions
    double field_unit;     // in V/m: a stored 1 is this E, or this H times the impedance of vacuum
} wm_fdtd_plan;

// The plan must stay where it is. Free its arena also after a failure.
wm_status wm_fdtd_plan_make(const wm_model_context *context, wm_fdtd_plan *plan);

double wm_fdtd_highest_sampled(const wm_fdtd_probe *probe);
// The steps from one sample of a spectrum to the next, which may be 0 or huge.
double wm_fdtd_spectrum_stride(const wm_fdtd_plan *plan, const wm_fdtd_probe *probe);

// The SI value of a stored 1.
static inline double wm_fdtd_unit_of(const wm_fdtd_plan *plan, int component) {
    return component < WM_HX ? plan->field_unit : plan->field_unit / WM_VACUUM_IMPEDANCE;
}

static inline const char *wm_fdtd_unit_name(int component) {
    return component < WM_HX ? "V/m" : "A/m";
}

static inline const char *wm_fdtd_power_unit(int dimensions) {
    return dimensions == 3 ? "W" : "W/m";
}
