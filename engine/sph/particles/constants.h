// The kernel constants, which kernels take by value as `kc` and pass on as `k`. None is baked into a program,
// so a change of parameter compiles nothing.
#pragma once

#include "engine/case/sph.h"
#include "engine/sph/particles/sets.h"

#define WM_SPH_CONSTANTS(SCALAR, ARRAY)                                                                      \
    /* Geometry. `origin` is the position of coordinate 0. */                                                \
    ARRAY(unit, 3)                                                                                           \
    ARRAY(inverse_unit, 3)                                                                                   \
    ARRAY(origin, 3)                                                                                         \
    ARRAY(margin, 3)                                                                                         \
    ARRAY(cell_over_cutoff, 3)                                                                               \
    ARRAY(place_factor, 3)                                                                                   \
    ARRAY(place_over_cutoff, 3)                                                                              \
    SCALAR(place_error)                                                                                      \
    SCALAR(support_over_cutoff)                                                                              \
    SCALAR(cutoff_over_cell)                                                                                 \
    SCALAR(spacing)                                                                                          \
    SCALAR(inverse_spacing)                                                                                  \
    SCALAR(longest_move)                                                                                     \
    SCALAR(leeway)                                                                                           \
    /* The kernel; see `pair` in kernels/sph/lattice/smoothing.cl. */                                        \
    SCALAR(smoothing_length)                                                                                 \
    SCALAR(inverse_support)                                                                                  \
    SCALAR(weight_scale)                                                                                     \
    SCALAR(gradient_scale)                                                                                   \
    /* The reference density, which masses are counted in, and the speed of sound at that density. */        \
    SCALAR(rest_density)                                                                                     \
    SCALAR(inverse_rest_density)                                                                             \
    SCALAR(inverse_cell_mass)                                                                                \
    SCALAR(sound_speed)                                                                                      \
    SCALAR(fastest_sound)                                                                                    \
    /* Where smoothing lengths vary, the cells are sized for the widest, which is state. */                  \
    SCALAR(widest_smoothing)                                                                                 \
    /* These change from stage to stage. The weights include the time step. */                               \
    SCALAR(stiffening)                                                                                       \
    SCALAR(time)                                                                                             \
    ARRAY(gravity, 3)                                                                                        \
    SCALAR(last_weight) /* half the step before this one */                                                  \
    SCALAR(reached_time)                                                                                     \
    SCALAR(finished_step) /* the step's size in its last stage, else 0 */                                    \
    SCALAR(elapsed)                                                                                          \
    SCALAR(weight)                                                                                           \
    SCALAR(drift_weight)                                                                                     \
    SCALAR(step_size)

// In double precision these would not fit a kernel's arguments; see `weights_of` in
// kernels/sph/particles/types.cl.
#define WM_SPH_KEPT_WEIGHTS(ARRAY)                                                                           \
    ARRAY(kept_weights, WM_MAX_STAGES)                                                                       \
    ARRAY(kept_drift_weights, WM_MAX_STAGES)

// These make a struct of such a list, on the host and in the text `code`.
#define WM_SPH_SCALAR_FIELD(name) double name;
#define WM_SPH_ARRAY_FIELD(name, count) double name[count];
#define WM_SPH_PRINT_SCALAR(name) wm_text_print(code, " real %s;", #name);
#define WM_SPH_PRINT_ARRAY(name, count) wm_text_print(code, " real %s[%d];", #name, count);

enum { WM_SPH_MAX_ADDED = 64 };

typedef struct wm_sph_constants {
    WM_SPH_CONSTANTS(WM_SPH_SCALAR_FIELD, WM_SPH_ARRAY_FIELD)
    WM_SPH_KEPT_WEIGHTS(WM_SPH_ARRAY_FIELD)
    // Those that features add follow.
    double added[WM_SPH_MAX_ADDED];
    const char *added_names[WM_SPH_MAX_ADDED];
    size_t added_count;

    double widest_fixed, widest_allowed; // the bounds of `widest_smoothing`
    double packed[256];                  // all of them in the device's precision
    size_t packed_size;
} wm_sph_constants;

// Adds a constant or changes it. Kernels have it as `k->NAME`.
wm_status wm_sph_set_constant(wm_sph *sph, const char *name, double value);
// Of those added; 0 if there is none of this name.
double wm_sph_constant(const wm_sph *sph, const char *name);
// Once the sound speed is known: finds all, the features' too, but those that change from stage to stage.
wm_status wm_sph_find_constants(wm_sph *sph);
// Sizes the cells for this widest smoothing length. The particles must then be distributed.
void wm_sph_resize_cells(wm_sph *sph, double widest);
// Sets the time that expressions see, and packs the constants.
void wm_sph_set_time(wm_sph *sph, double time);
void wm_sph_pack_constants(wm_sph *sph);
// Writes `count` reals in the device's precision, and gives their size. `to` may be `values`.
size_t wm_sph_store_reals(void *to, wm_type precision, const double *values, size_t count);
