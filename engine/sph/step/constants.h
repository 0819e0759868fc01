// The numbers that kernels take by value, as `sph_numbers`. None is baked into a program, so a change of
// parameter compiles nothing.
#pragma once

#include "engine/sph/setup/survey.h"

#define WM_SPH_NUMBERS(SCALAR, ARRAY)                                                                        \
    /* Geometry. `origin` is the position of coordinate 0. */                                                \
    ARRAY(unit, 3)                                                                                           \
    ARRAY(inverse_unit, 3)                                                                                   \
    ARRAY(origin, 3)                                                                                         \
    ARRAY(margin, 3)                                                                                         \
    ARRAY(cell_over_reach, 3)                                                                                \
    ARRAY(word_over_reach, 3)                                                                                \
    SCALAR(reach_over_cell)                                                                                  \
    SCALAR(spacing)                                                                                          \
    SCALAR(longest_move)                                                                                     \
    SCALAR(leeway)                                                                                           \
    /* The kernel; see `pair` in kernels/sph/setup/smoothing.cl. */                                          \
    SCALAR(smoothing_length)                                                                                 \
    SCALAR(inverse_support)                                                                                  \
    SCALAR(weight_scale)                                                                                     \
    SCALAR(inverse_spacing_shape)                                                                            \
    SCALAR(slope_scale)                                                                                      \
    /* The fluid; of several, the densest. */                                                                \
    SCALAR(rest_density)                                                                                     \
    SCALAR(inverse_rest_density)                                                                             \
    SCALAR(sound_speed)                                                                                      \
    SCALAR(fastest_sound)                                                                                    \
    SCALAR(bulk_modulus)                                                                                     \
    ARRAY(density_limits, 2)                                                                                 \
    SCALAR(lowest_summed_density)                                                                            \
    SCALAR(twice_background_pressure)                                                                        \
    SCALAR(diffusion)                                                                                        \
    SCALAR(artificial_viscosity)                                                                             \
    SCALAR(softening)                                                                                        \
    SCALAR(dynamic_viscosity)                                                                                \
    SCALAR(shifting_length)                                                                                  \
    SCALAR(relaxation_per_length)                                                                            \
    SCALAR(shifting_fullness)                                                                                \
    SCALAR(mixing_area)                                                                                      \
    SCALAR(confinement) /* 0 with a free surface, else 1 */                                                  \
    /* A gas. The cells are sized for the widest smoothing length, which is state. */                        \
    SCALAR(adiabatic_index)                                                                                  \
    SCALAR(shock_viscosity)                                                                                  \
    SCALAR(narrowest_smoothing)                                                                              \
    SCALAR(widest_smoothing)                                                                                 \
    SCALAR(widest_allowed)                                                                                   \
    /* Walls. */                                                                                             \
    SCALAR(lowest_wall_pressure)                                                                             \
    SCALAR(barrier_radius)                                                                                   \
    SCALAR(barrier_stiffness)                                                                                \
    /* These change from stage to stage. The weights include the time step. */                               \
    SCALAR(time)                                                                                             \
    ARRAY(gravity, 3)                                                                                        \
    SCALAR(highest_speed)                                                                                    \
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

#define WM_SPH_SCALAR_FIELD(name) double name;
#define WM_SPH_ARRAY_FIELD(name, count) double name[count];

typedef struct wm_sph_numbers {
    WM_SPH_NUMBERS(WM_SPH_SCALAR_FIELD, WM_SPH_ARRAY_FIELD)
    WM_SPH_KEPT_WEIGHTS(WM_SPH_ARRAY_FIELD)
} wm_sph_numbers;

// The case's sound speed, or ten times the highest speed that it can be expected to reach.
wm_status wm_sph_choose_sound_speed(const wm_case *description, const wm_sph_lattice *lattice,
                                    const wm_sph_survey *survey, double *sound_speed);
// Fills all but those that change from stage to stage.
wm_sph_numbers wm_sph_numbers_of(const wm_case *description, const wm_sph_lattice *lattice,
                                 const wm_sph_survey *survey, double sound_speed);
// Sets those that follow from the lattice and its cells.
void wm_sph_set_geometry(const wm_sph_lattice *lattice, wm_sph_numbers *numbers);
// Writes `count` reals in the device's precision, and gives their size. `to` may be `values`.
size_t wm_sph_store_reals(void *to, wm_type precision, const double *values, size_t count);
