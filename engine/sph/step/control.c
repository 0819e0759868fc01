#include "engine/sph/lattice/smoothing.h"
#include "engine/sph/particles/particles.h"
#include "engine/sph/step/step.h"

#include <math.h>
#include <stdio.h>

enum { FAULT_NOT_FINITE = 1, FAULT_SPEED, FAULT_DENSITY };

// How much faster than in the last reductions a particle may move in the next step, besides its acceleration.
static const double speed_margin = 1.2;

// Sound, force and viscous limits as in Morris, Fox and Zhu 1997. The staggered step comes so near to both
// the first and the last that they must share it.
static double step_at(const wm_sph *sph, double cfl, double speed, double acceleration) {
    const double h = wm_sph_stiff_length(sph->description->sph), diffusion = fmin(0.625 * cfl, 0.125) * h * h;
    double step = cfl * h / (sph->constants.fastest_sound + speed);
    if (wm_scheme_is_staggered(sph->context.scheme))
        step =
            fmin(1 / hypot(1 / step, sph->viscosity / (0.9 * diffusion)), 1.5 * diffusion / sph->diffusivity);
    else
        step = fmin(step, 0.625 * cfl * h * h / fmax(sph->viscosity, sph->diffusivity));
    return fmin(step, cfl * sqrt(h / acceleration));
}

double wm_sph_stable_step(const wm_sph *sph, double speed, double acceleration) {
    const wm_sph_case *description = sph->description->sph;
    const double step = step_at(sph, description->cfl.value, speed, acceleration);
    return description->largest_step > 0 ? fmin(step, description->largest_step) : step;
}

// Particles with signal speeds of their own can be faster than those, and must not cross their skin in one
// step.
static double variable_h_step(const wm_sph *sph) {
    const wm_sph_control *control = &sph->control;
    const double step = fmin(wm_sph_stable_step(sph, control->signal, control->acceleration),
                             sph->description->time.end.value);
    return fmin(step,
                sph->constants.leeway / (speed_margin * control->speed + 2 * control->acceleration * step));
}

wm_status wm_sph_plan_step(wm_sph *sph) {
    wm_sph_control *control = &sph->control;
    const double last_sound = sph->constants.sound_speed;
    WM_SPH_HOOK(sph, demand_sound, sph);
    WM_SPH_HOOK(sph, raise_sound_speed, sph);
    if (sph->constants.sound_speed != last_sound) {
        WM_TRY(wm_sph_find_constants(sph));
        wm_sph_pack_constants(sph);
    }
    const wm_setting *fixed = &sph->description->time.step;
    control->step_size = fixed->given      ? fixed->value
                         : sph->variable_h ? variable_h_step(sph)
                                           : wm_sph_stable_step(sph, control->speed, control->acceleration);
    WM_FOR_HOOKS (feature, sph, limit_step) {
        (*feature)->limit_step(sph);
        control->step_size = fixed->given ? fixed->value : control->step_size;
    }
    control->stiffening = (1 - pow(last_sound / sph->constants.sound_speed, 2)) / control->step_size;
    return WM_OK;
}

bool wm_sph_needs_rebuild(const wm_sph *sph) {
    const wm_sph_control *control = &sph->control;
    WM_FOR_HOOKS (feature, sph, needs_rebuild)
        if ((*feature)->needs_rebuild(sph))
            return true;
    const double time = sph->holds ? control->step_size : 0;
    return control->drift + (speed_margin * control->speed + control->acceleration * time) * time >
               sph->constants.leeway ||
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
    const double usual_cfl = wm_sph_usual_cfl(description->sph),
                 usual_step = step_at(sph, usual_cfl, fmax(k->sound_speed - k->fastest_sound, 0), 0);
    char cause[256];
    if (description->time.step.given && description->time.step.value > usual_step)
        snprintf(cause, sizeof cause,
                 "the time step is too large; lower 'time.step' to about %.3g s, or leave it out",
                 usual_step);
    else if (!description->time.step.given && description->sph->cfl.value > usual_cfl + 0.2)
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
                   sph->context.clock->step, sph->context.clock->time, place, symptom, cause);
}
