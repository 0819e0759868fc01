#include "engine/sph/step/control.h"

#include <math.h>
#include <stdio.h>

enum { FAULT_NOT_FINITE = 1, FAULT_SPEED, FAULT_DENSITY };

static const double usual_cfl = 0.2;
// How much faster than the last report a particle may be two steps later, besides its acceleration.
static const double speed_margin = 1.1;

// Sound, force and viscous limits as in Morris, Fox and Zhu 1997.
static double step_at_unit_cfl(const wm_sph_lattice *lattice, const wm_sph_numbers *numbers, double speed,
                               double acceleration) {
    const double h = lattice->smoothing_length;
    // Artificial viscosity and density diffusion limit the step as a viscosity does.
    const double viscosity =
        (numbers->dynamic_viscosity + numbers->artificial_viscosity / 8) / numbers->rest_density;
    const double diffusivity =
        fmax(viscosity, numbers->diffusion * numbers->sound_speed * numbers->sound_speed / 2);
    double step = h / (numbers->fastest_sound + speed);
    if (acceleration > 0)
        step = fmin(step, sqrt(h / acceleration));
    return diffusivity > 0 ? fmin(step, 0.125 * h * h / diffusivity / usual_cfl) : step;
}

double wm_sph_stable_step(const wm_case *description, const wm_sph_lattice *lattice,
                          const wm_sph_numbers *numbers, double speed, double acceleration) {
    const wm_sph_case *sph = description->sph;
    const double step = sph->cfl.value * step_at_unit_cfl(lattice, numbers, speed, acceleration);
    return sph->largest_step > 0 ? fmin(step, sph->largest_step) : step;
}

// A gas can be faster than its sound, and must not cross its skin within one step.
static double gas_step(const wm_sph_control *control, const wm_case *description,
                       const wm_sph_lattice *lattice, const wm_sph_numbers *numbers) {
    const double step =
        fmin(wm_sph_stable_step(description, lattice, numbers, control->signal, control->acceleration),
             description->time.end.value);
    return fmin(step, numbers->leeway /
                          (speed_margin * speed_margin * control->speed + 2 * control->acceleration * step));
}

double wm_sph_control_widest(const wm_sph_control *control, const wm_sph_numbers *numbers) {
    const double room = numbers->widest_smoothing / control->widest;
    if (control->widest == 0 || (room > 1.1 && room < 1.7))
        return numbers->widest_smoothing;
    return fmin(1.3 * control->widest, numbers->widest_allowed);
}

void wm_sph_control_plan(wm_sph_control *control, const wm_case *description, const wm_sph_lattice *lattice,
                         const wm_sph_numbers *numbers) {
    const wm_setting *fixed = &description->time.step;
    control->step_size =
        fixed->given ? fixed->value
        : description->sph->scheme == WM_SCHEME_GAS
            ? gas_step(control, description, lattice, numbers)
            : wm_sph_stable_step(description, lattice, numbers, control->speed, control->acceleration);
    // Shifting diffuses the particles' concentration, and has the same limit (Lind et al. 2012).
    const double h = lattice->smoothing_length, length = numbers->shifting_length;
    control->shifting_speed =
        length > 0 ? fmin(control->speed, 0.4 * h * h / (length * control->step_size)) : 0;
}

bool wm_sph_control_needs_rebuild(const wm_sph_control *control, double queued_step_size,
                                  const wm_sph_numbers *numbers) {
    const double time = queued_step_size + control->step_size;
    const double speed = speed_margin * control->speed + control->shifting_speed / 2;
    return control->drift + speed * time + control->acceleration * time * time > numbers->leeway ||
           wm_sph_control_widest(control, numbers) != numbers->widest_smoothing;
}

wm_status wm_sph_explain_fault(const wm_sph_report *report, int64_t step, double time,
                               const wm_case *description, const wm_sph_lattice *lattice,
                               const wm_sph_numbers *numbers) {
    char place[128];
    for (int axis = 0, used = 0; axis < lattice->dimensions; axis++)
        used += snprintf(place + used, sizeof place - (size_t)used, "%s%.6g", axis > 0 ? ", " : "",
                         wm_sph_position(lattice, axis, report->fault_place[axis], 32));
    const char *symptom = report->fault == FAULT_NOT_FINITE ? "got a value that is not finite"
                          : report->fault == FAULT_SPEED    ? "became faster than sound"
                                                            : "got a density far from the fluid's";
    const double usual_step =
        usual_cfl *
        step_at_unit_cfl(lattice, numbers, fmax(numbers->sound_speed - numbers->fastest_sound, 0), 0);
    char cause[256];
    if (description->time.step.given && description->time.step.value > usual_step)
        snprintf(cause, sizeof cause,
                 "the time step is too large; lower 'time.step' to about %.3g s, or leave it out",
                 usual_step);
    else if (!description->time.step.given && description->sph->cfl.value > 2 * usual_cfl)
        snprintf(cause, sizeof cause, "the time step is too large; lower 'sph.cfl' to about %g", usual_cfl);
    else if (report->fault == FAULT_NOT_FINITE)
        snprintf(cause, sizeof cause, "an expression for gravity, a side or a calc has no value there");
    else
        snprintf(cause, sizeof cause,
                 "'sph.sound_speed', %.3g m/s, is under ten times the flow's speed, or the flow needs more "
                 "'artificial_viscosity' or 'density_diffusion'",
                 numbers->sound_speed);
    return wm_fail("the run blew up in step %" PRId64
                   ", near t = %.6g s: a particle at (%s) m %s. Likely cause: %s",
                   step, time, place, symptom, cause);
}
