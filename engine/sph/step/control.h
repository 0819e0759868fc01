// The time step and the decision to rebuild. So that the host never waits for the step that it has just
// queued, both follow the reductions of the step before it, with a margin.
#pragma once

#include "engine/sph/step/constants.h"

// What the kernels reduce over one step; `step_report` in kernels/sph/step/calc.cl.
typedef struct wm_sph_report {
    uint32_t speed, acceleration, drift; // the bits of the highest squares, as floats
    uint32_t signal, widest;             // the same for a gas's signal speed and smoothing length
    uint32_t held;                       // times that a particle was held at the edge of its skin
    uint32_t fault;
    uint32_t fault_place[3];
    uint32_t calc_fault; // for wm_calc_check_fault
} wm_sph_report;

// All of it is state.
typedef struct wm_sph_control {
    double step_size; // of the next step
    double shifting_speed;
    double speed, acceleration, drift; // the highest in the latest step that has reported
    double signal, widest;
    int64_t rebuilt_at; // the step count at the last rebuild
    int64_t rebuilds, held, lost, entered;
} wm_sph_control;

// The stable step at this speed and acceleration.
double wm_sph_stable_step(const wm_case *description, const wm_sph_lattice *lattice,
                          const wm_sph_numbers *numbers, double speed, double acceleration);
// Sets the size of the next step.
void wm_sph_control_plan(wm_sph_control *control, const wm_case *description, const wm_sph_lattice *lattice,
                         const wm_sph_numbers *numbers);
// Whether a particle could leave its skin in the step just queued and the next.
bool wm_sph_control_needs_rebuild(const wm_sph_control *control, double queued_step_size,
                                  const wm_sph_numbers *numbers);
// The widest smoothing length that the cells of a gas should now be sized for.
double wm_sph_control_widest(const wm_sph_control *control, const wm_sph_numbers *numbers);
// The error for a report with a fault.
wm_status wm_sph_explain_fault(const wm_sph_report *report, int64_t step, double time,
                               const wm_case *description, const wm_sph_lattice *lattice,
                               const wm_sph_numbers *numbers);
