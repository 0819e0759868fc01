#include "engine/sph/particles/particles.h"
#include "engine/sph/step/step.h"

#include <math.h>
#include <stdio.h>

enum { FAULT_NOT_FINITE = 1, FAULT_SPEED, FAULT_DENSITY };

static const double usual_cfl = 0.2;
// How much faster than in the last reductions a particle may be two steps later, besides its acceleration.
static const double speed_margin = 1.1;

// Sound, force and viscous limits as in Morris, Fox and Zhu 1997.
static double step_at_unit_cfl(const wm_sph *sph, double speed, double acceleration) {
    const double h = sph->lattice.smoothing_length;
    double step = h / (sph->constants.fastest_sound + speed);
    if (acceleration > 0)
        step = fmin(step, sqrt(h / acceleration));
    return sph->diffusivity > 0 ? fmin(step, 0.125 * h * h / sph->diffusivity / usual_cfl) : step;
}

double wm_sph_stable_step(const wm_sph *sph, double speed, double acceleration) {
    const wm_sph_case *description = sph->description->sph;
    const double step = description->cfl.value * step_at_unit_cfl(sph, speed, acceleration);
    return description->largest_step > 0 ? fmin(step, description->largest_step) : step;
}

// Particles with signal speeds of their own can be faster than those, and must not cross their skin in one
// step.
static double variable_h_step(const wm_sph *sph) {
    const wm_sph_control *control = &sph->control;
    const double step = fmin(wm_sph_stable_step(sph, control->signal, control->acceleration),
                             sph->description->time.end.value);
    return fmin(step, sph->constants.leeway /
                          (speed_margin * speed_margin * control->speed + 2 * control->acceleration * step));
}

void wm_sph_plan_step(wm_sph *sph) {
    wm_sph_control *control = &sph->control;
    const wm_setting *fixed = &sph->description->time.step;
    control->step_size = fixed->given      ? fixed->value
                         : sph->variable_h ? variable_h_step(sph)
                                           : wm_sph_stable_step(sph, control->speed, control->acceleration);
    WM_FOR_HOOKS (feature, sph, limit_step) {
        (*feature)->limit_step(sph);
        control->step_size = fixed->given ? fixed->value : control->step_size;
    }
}

bool wm_sph_needs_rebuild(const wm_sph *sph, double queued_step_size) {
    const wm_sph_control *control = &sph->control;
    const double time = queued_step_size + control->step_size;
    const double speed = speed_margin * control->speed + control->extra_speed / 2;
    return control->drift + speed * time + control->acceleration * time * time > sph->constants.leeway ||
           wm_sph_wanted_width(sph) != sph->constants.widest_smoothing;
}

wm_status wm_sph_explain_fault(const wm_sph *sph, const wm_sph_reductions *reduced) {
    const wm_case *description = sph->description;
    const wm_sph_lattice *lattice = &sph->lattice;
    const wm_sph_constants *k = &sph->constants;
    char place[128];
    for (int axis = 0, used = 0; axis < lattice->dimensions; axis++)
        used += snprintf(place + used, sizeof place - (size_t)used, "%s%.6g", axis > 0 ? ", " : "",
                         wm_sph_position(lattice, axis, reduced->fault_place[axis], 32));
    const char *symptom = reduced->fault == FAULT_NOT_FINITE ? "got a value that is not finite"
                          : reduced->fault == FAULT_SPEED    ? "became faster than sound"
                                                             : "got a density far from the fluid's";
    const double usual_step =
        usual_cfl * step_at_unit_cfl(sph, fmax(k->sound_speed - k->fastest_sound, 0), 0);
    char cause[256];
    if (description->time.step.given && description->time.step.value > usual_step)
        snprintf(cause, sizeof cause,
                 "the time step is too large; lower 'time.step' to about %.3g s, or leave it out",
                 usual_step);
    else if (!description->time.step.given && description->sph->cfl.value > 2 * usual_cfl)
        snprintf(cause, sizeof cause, "the time step is too large; lower 'sph.cfl' to about %g", usual_cfl);
    else if (reduced->fault == FAULT_NOT_FINITE)
        snprintf(cause, sizeof cause, "an expression for gravity, a side or a calc has no value there");
    else
        snprintf(cause, sizeof cause,
                 "'sph.sound_speed', %.3g m/s, is under ten times the flow's speed, or the flow needs more "
                 "'artificial_viscosity' or 'density_diffusion'",
                 k->sound_speed);
    return wm_fail("the run blew up in step %" PRId64
                   ", near t = %.6g s: a particle at (%s) m %s. Likely cause: %s",
                   sph->reduced_step, sph->context.clock->time, place, symptom, cause);
}
