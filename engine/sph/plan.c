#include "engine/sph/plan.h"

#include "engine/sph/probes/probes.h"
#include "engine/sph/step/step.h"
#include "engine/util/log.h"
#include "engine/util/number_text.h"

#include <math.h>

// The room that the cells leave variable kernels at the start.
static const double first_widening = 1.3;

// Lists are given up before the case is. `doubt` scales the need down while the counts are estimates.
static wm_status fit_memory(wm_sph *sph, double doubt, const char *advice) {
    const wm_location where = sph->description->sph->spacing.where;
    WM_FOR_SUBDOMAINS (sub, sph) {
        const int local = (int)(sub - sph->subdomains);
        WM_TRY(wm_sph_tuning_choose(sph, sub));
        wm_sph_memory memory = wm_sph_memory_needed(sph, sub);
        // The splash of a violent flow needs more lists than the start.
        const double room_to_grow = 1.2;
        if (sph->description->sph->neighbour_lists &&
            wm_partitions_require_memory(sph->context.partitions, local, room_to_grow * memory.bytes,
                                         memory.largest_buffer, where, advice) == WM_OK)
            continue;
        sub->tuning.list_runs = 0;
        memory = wm_sph_memory_needed(sph, sub);
        WM_TRY(wm_partitions_require_memory(sph->context.partitions, local, doubt * memory.bytes,
                                            doubt * memory.largest_buffer, where, advice));
    }
    return WM_OK;
}

static wm_status survey(wm_sph *sph, bool exactly) {
    WM_SPH_HOOK(sph, survey, sph, exactly);
    wm_text advice = {0};
    WM_FOR_SETS (set, sph)
        wm_text_print(&advice, "%s %.3g %s", set == 0 ? "it has about" : " and",
                      sph->sets[set].expected_count, sph->sets[set].name);
    wm_text_print(&advice, " particles; use a wider spacing, a smaller domain or more devices");
    const wm_status status = fit_memory(sph, exactly ? 1 : 0.8, wm_text_string(&advice));
    wm_text_free(&advice);
    return status;
}

static double first_step(const wm_sph *sph) {
    return wm_sph_stable_step(sph, sph->survey.highest_speed, 0);
}

static void warn_of_doubts(const wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    const wm_setting *step = &sph->description->time.step;
    const double doubtful_cfl = wm_sph_usual_cfl(description) + 0.4;
    if (step->given && step->value * description->cfl.value > doubtful_cfl * first_step(sph))
        wm_warn(step->where, "the time step is far above the stable step of about %.3g s", first_step(sph));
    if (!step->given && description->cfl.value > doubtful_cfl)
        wm_warn(description->cfl.where, "a Courant number above %g is rarely stable", doubtful_cfl);
    for (int axis = 0; axis < sph->lattice.dimensions; axis++)
        if (sph->constants.unit[axis] > 2e-5 * sph->lattice.spacing)
            wm_warn(description->spacing.where,
                    "along %c a position is only kept to %.2g spacings, which holds back slow flow; use "
                    "'precision: double'",
                    "xyz"[axis], sph -> constants.unit[axis] / sph->lattice.spacing);
}

static wm_status plan_lattice(wm_sph *sph) {
    const double spacing = sph->description->sph->spacing.value;
    double widening = 0;
    for (const wm_sph_set *set = sph->sets; set < sph->sets + sph->set_count; set++) {
        const char *name = wm_arena_print(&sph->arena, "size_of_%s", set->name);
        WM_TRY_MEMORY(name);
        if (set->spacing != spacing)
            WM_TRY(wm_sph_set_constant(sph, name, set->spacing / spacing));
        if (!set->variable_h && (set->substeps > 0 || set->spacing != spacing))
            widening = fmax(widening, set->spacing / spacing);
    }
    WM_TRY(wm_sph_lattice_plan(sph->description, sph->variable_h, fmax(widening, 1), &sph->lattice));
    sph->constants.widest_fixed = widening * sph->lattice.smoothing_length;
    if (sph->variable_h)
        wm_sph_lattice_size_cells(&sph->lattice, fmax(widening, first_widening));
    return WM_OK;
}

wm_status wm_sph_plan(wm_sph *sph) {
    const wm_sph_constants *k = &sph->constants;
    WM_TRY(wm_sph_declare(sph));
    WM_TRY(plan_lattice(sph));
    WM_SPH_HOOK(sph, check, sph);
    WM_TRY(survey(sph, false));
    WM_TRY(survey(sph, true));
    WM_SPH_HOOK(sph, plan, sph);
    WM_SPH_HOOK(sph, choose_sound_speed, sph);
    WM_TRY(wm_sph_find_constants(sph));
    if (sph->variable_h)
        wm_sph_resize_cells(
            sph, fmax(fmin(first_widening * k->smoothing_length, k->widest_allowed), k->widest_fixed));
    warn_of_doubts(sph);
    return wm_sph_probes_plan(sph);
}

static void describe_rounding(const wm_sph *sph, wm_text *text) {
    const wm_sph_lattice *lattice = &sph->lattice;
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        const double length = sph->description->domain_max[axis] - sph->description->domain_min[axis];
        const double sites = (double)lattice->sites[axis];
        if (fabs(length / lattice->spacing - sites) < 1e-6)
            continue;
        if (lattice->periodic[axis])
            wm_text_print(text, "rounded: the spacing along %c is %.6g m, to keep the period\n", "xyz"[axis],
                          lattice -> step[axis]);
        else
            wm_text_print(text, "rounded: the high side of %c lies at %.9g m, after %.0f spacings\n",
                          "xyz"[axis], lattice -> domain_min[axis] + sites * lattice -> spacing, sites);
    }
}

wm_status wm_sph_describe(void *model, wm_text *text) {
    const wm_sph *sph = model;
    const wm_case *description = sph->description;
    const double step = description->time.step.given ? description->time.step.value : first_step(sph);
    WM_FOR_SETS (set, sph)
        wm_text_print(text, "%s %.0f %s", set == 0 ? "particles:" : ",", sph->sets[set].expected_count,
                      sph->sets[set].name);
    wm_text_print(text, "\nspacing: %.6g m; smoothing length %.6g m\n", sph->lattice.spacing,
                  sph->lattice.smoothing_length);
    describe_rounding(sph, text);
    wm_text_print(text, "sound speed: %.6g m/s%s\n", sph->constants.sound_speed, sph->sound_speed_origin);
    wm_text_print(text, "time step: %.6g s%s, about %.0f steps\n", step,
                  description->time.step.given ? "" : " at first", ceil(description->time.end.value / step));
    WM_FOR_HOOKS (feature, sph, describe)
        (*feature)->describe(sph, text);
    wm_text_print(text, "device memory: about %s%s, %s neighbour lists\n",
                  wm_bytes_format(wm_sph_memory_needed(sph, sph->subdomains).bytes).characters,
                  sph->context.partitions->count > 1 ? " on each device" : "",
                  sph->subdomains->tuning.list_runs > 0 ? "with" : "without");
    const wm_scheme *scheme = sph->context.scheme;
    for (int index = 0; index < sph->schedule_count; index++) {
        if (wm_scheme_is_staggered(scheme))
            wm_text_print(text, "schedule of stage %d (%s):\n", index + 1, scheme->name);
        else
            wm_text_print(text, "schedule of each stage (%s, %d a step):\n", scheme->name,
                          scheme->stage_count);
        wm_schedule_describe(&sph->schedules[index], text);
    }
    return wm_text_status(text);
}
