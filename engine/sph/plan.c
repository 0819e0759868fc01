#include "engine/sph/plan.h"

#include "engine/sph/particles/storage.h"
#include "engine/sph/physics/bodies/bodies.h"
#include "engine/sph/physics/gas.h"
#include "engine/sph/physics/user/additions.h"
#include "engine/sph/probes/probes.h"
#include "engine/util/log.h"
#include "engine/util/number_text.h"

#include <math.h>
#include <stdio.h>

// The room that the cells leave a gas's kernels at the start.
static const double first_widening = 1.3;

static wm_sph_memory memory_of(const wm_sph *sph, const wm_sph_part *part) {
    const wm_partitions *partitions = sph->context.partitions;
    const double speed = wm_partitions_speed(partitions, 0, partitions->count);
    return wm_sph_memory_needed(&sph->lattice, &sph->survey, &sph->physics, &part->tuning,
                                sph->context.scheme->stage_count, partitions->speed[part->index] / speed);
}

// Lists are given up before the case is. `doubt` scales the need down while the counts are estimates.
static wm_status fit_memory(wm_sph *sph, double doubt) {
    char advice[160];
    snprintf(advice, sizeof advice,
             "it has about %.3g fluid and %.3g wall particles; use a wider spacing, a smaller domain or more "
             "devices",
             sph->survey.fluid_count, sph->survey.wall_count);
    const wm_location where = sph->description->sph->spacing.where;
    WM_FOR_PARTS (part, sph) {
        const int local = (int)(part - sph->parts);
        WM_TRY(wm_sph_tuning_choose(wm_device_describe(part->device), &sph->lattice, &part->tuning));
        wm_sph_memory memory = memory_of(sph, part);
        // The splash of a violent flow needs more lists than the start.
        const double room_to_grow = 1.2;
        if (sph->description->sph->neighbour_lists &&
            wm_partitions_require_memory(sph->context.partitions, local, room_to_grow * memory.bytes,
                                         memory.largest_buffer, where, advice) == WM_OK)
            continue;
        part->tuning.list_quads = 0;
        memory = memory_of(sph, part);
        WM_TRY(wm_partitions_require_memory(sph->context.partitions, local, doubt * memory.bytes,
                                            doubt * memory.largest_buffer, where, advice));
    }
    return WM_OK;
}

static double first_step(const wm_sph *sph) {
    return wm_sph_stable_step(sph->description, &sph->lattice, &sph->numbers, sph->survey.highest_speed, 0);
}

static void warn_of_doubts(const wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    const wm_setting *step = &sph->description->time.step;
    if (step->given && step->value > 3 * first_step(sph))
        wm_warn(step->where, "the time step is far above the stable step of about %.3g s", first_step(sph));
    if (!step->given && description->cfl.value > 0.6)
        wm_warn(description->cfl.where, "a Courant number above 0.6 is rarely stable");
    if (description->background_pressure != 0 && sph->survey.has_free_surface)
        wm_warn(
            description->where,
            "a background pressure pushes a free surface apart; use it only where fluid fills the domain");
    for (int axis = 0; axis < sph->lattice.dimensions; axis++)
        if (sph->numbers.unit[axis] > 2e-5 * sph->lattice.spacing)
            wm_warn(description->spacing.where,
                    "along %c a position is only kept to %.2g spacings, which holds back slow flow; use "
                    "'precision: double'",
                    "xyz"[axis], sph -> numbers.unit[axis] / sph->lattice.spacing);
}

wm_status wm_sph_plan(wm_sph *sph) {
    const wm_case *description = sph->description;
    WM_TRY(wm_sph_lattice_plan(description, &sph->lattice));
    bool has_walls = description->sph->body_count > 0;
    for (int axis = 0; axis < description->dimensions; axis++)
        has_walls |= sph->lattice.layers[axis][0] + sph->lattice.layers[axis][1] > 0;
    WM_TRY(wm_sph_physics_plan(description, has_walls, &sph->arena, &sph->physics));
    WM_TRY(wm_sph_additions_check(sph));
    WM_TRY(wm_sph_check_snapshot_fields(sph));

    if (description->sph->scheme == WM_SCHEME_GAS)
        wm_sph_lattice_size_cells(&sph->lattice, first_widening);
    WM_TRY(wm_sph_survey_roughly(description, &sph->lattice, &sph->survey));
    WM_TRY(fit_memory(sph, 0.8));
    WM_TRY(wm_sph_survey_exactly(description, &sph->lattice, sph->ranks, &sph->survey));
    WM_TRY(fit_memory(sph, 1));
    WM_TRY(wm_sph_bodies_plan(sph));

    double sound_speed = 0;
    WM_TRY(wm_sph_choose_sound_speed(description, &sph->lattice, &sph->survey, &sound_speed));
    sph->numbers = wm_sph_numbers_of(description, &sph->lattice, &sph->survey, sound_speed);
    if (description->sph->scheme == WM_SCHEME_GAS)
        wm_sph_resize_cells(
            sph, fmin(first_widening * sph->lattice.smoothing_length, sph->numbers.widest_allowed));
    if (description->sph->scheme == WM_SCHEME_TRANSPORT_VELOCITY && sph->survey.has_free_surface)
        return wm_refuse_at(description->sph->where, "the scheme 'transport_velocity' would push a free "
                                                     "surface apart; fill the domain, or use 'edac'");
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

wm_status wm_sph_describe(const wm_sph *sph, wm_text *text) {
    const wm_case *description = sph->description;
    const double step = description->time.step.given ? description->time.step.value : first_step(sph);
    wm_text_print(text, "particles: %.0f fluid, %.0f wall\n", sph->survey.fluid_count,
                  sph->survey.wall_count);
    wm_text_print(text, "spacing: %.6g m; smoothing length %.6g m\n", sph->lattice.spacing,
                  sph->lattice.smoothing_length);
    describe_rounding(sph, text);
    wm_text_print(text, "sound speed: %.6g m/s%s\n", sph->numbers.sound_speed,
                  description->sph->scheme == WM_SCHEME_GAS ? ", the highest at the start, with the flow's"
                  : description->sph->sound_speed.given     ? ""
                                                            : ", chosen from the case");
    wm_text_print(text, "time step: %.6g s%s, about %.0f steps\n", step,
                  description->time.step.given ? "" : " at first", ceil(description->time.end.value / step));
    wm_sph_bodies_describe(sph, text);
    wm_text_print(text, "device memory: about %s%s, %s neighbour lists\n",
                  wm_bytes_format(memory_of(sph, sph->parts).bytes).characters,
                  sph->context.partitions->count > 1 ? " on each device" : "",
                  sph->parts->tuning.list_quads > 0 ? "with" : "without");
    wm_text_print(text, "schedule of each stage (%s, %d a step):\n", sph->context.scheme->name,
                  sph->context.scheme->stage_count);
    wm_schedule_describe(&sph->physics.schedule, text);
    return wm_text_status(text);
}
