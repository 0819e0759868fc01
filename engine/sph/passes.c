#include "engine/sph/passes.h"

#include "engine/sph/gas.h"
#include "engine/sph/part.h"
#include "engine/sph/routes.h"
#include "engine/sph/sites.h"

#include <string.h>

static void pack_numbers(wm_sph *sph) {
    memcpy(sph->packed_numbers, &sph->numbers, sizeof sph->numbers);
    sph->packed_size = wm_sph_store_reals(sph->packed_numbers, sph->description->precision,
                                          sph->packed_numbers, WM_COUNT(sph->packed_numbers));
}

void wm_sph_set_time(wm_sph *sph, double time) {
    sph->numbers.time = time;
    wm_sph_central_gravity(sph->description, time, sph->numbers.gravity);
    pack_numbers(sph);
}

// `written` takes the pass's records. The last two say where an advancing pass is within the step.
static wm_status launch(const wm_sph *sph, const wm_sph_part *part, const wm_pass *pass,
                        const wm_sph_pass_code *code, wm_buffer *written, int stage, bool ends_step) {
    const wm_sph_set *own = &part->sets[pass->set], *fluid = &part->sets[WM_FLUID],
                     *walls = &part->sets[WM_WALL];
    const wm_argument arguments[] = {WM_UNSIGNED("cluster_count", own->cluster_count),
                                     WM_BUFFER("clusters", own->clusters),
                                     WM_BUFFER("lists", own->lists),
                                     WM_UNSIGNED("list_quads", part->tuning.list_quads),
                                     WM_BUFFER("fluid_records", fluid->current),
                                     WM_BUFFER("wall_records", walls->current),
                                     WM_BUFFER("fluid_starts", fluid->starts),
                                     WM_BUFFER("wall_starts", walls->starts),
                                     WM_BUFFER("written_records", written),
                                     WM_BUFFER("details", own->rows[WM_DETAIL]),
                                     WM_SPH_WINDOW(part),
                                     WM_SPH_NUMBERS_ARGUMENT(sph),
                                     WM_BUFFER("constants", part->constants),
                                     WM_BUFFER("start_records", own->rows[WM_RECORD]),
                                     WM_BUFFER("kept_rates", part->kept_rates),
                                     WM_UNSIGNED("stage", stage),
                                     WM_UNSIGNED("ends_step", ends_step),
                                     WM_BUFFER("reports", part->reports),
                                     WM_UNSIGNED("report_slot", sph->report_slot)};
    enum { ARGUMENTS_TO_ADVANCE = 6 };
    // An advancing pass also clears the next report, so it runs even without particles.
    const size_t items = WM_MAX(own->cluster_count * (size_t)part->tuning.share, (size_t)pass->advances);
    wm_kernel *kernel;
    WM_TRY(wm_program_kernel(code->program, code->name, &kernel));
    return wm_kernel_launch(kernel, (wm_range){.items = {items}, .group = {(size_t)part->tuning.group}},
                            arguments, WM_COUNT(arguments) - (pass->advances ? 0 : ARGUMENTS_TO_ADVANCE));
}

wm_status wm_sph_prepare(wm_sph *sph) {
    const wm_schedule *schedule = &sph->physics.schedule;
    for (int index = 0; index < schedule->pass_count; index++) {
        const wm_pass *pass = &schedule->passes[index];
        for (int set = 0; set < WM_SPH_SETS; set++)
            if (pass->exchange[set])
                WM_TRY(wm_sph_refresh_halo(sph, set));
        if (pass->advances && sph->description->sph->scheme == WM_SCHEME_GAS)
            WM_FOR_PARTS (part, sph)
                WM_TRY(wm_sph_drop_outgrown_lists(part));
        if (!pass->advances)
            WM_FOR_PARTS (part, sph)
                WM_TRY(
                    launch(sph, part, pass, &part->passes[index], part->sets[pass->set].current, 0, false));
    }
    return WM_OK;
}

static void set_stage(wm_sph *sph, const wm_stage *stage, int stage_index, double step_size) {
    wm_sph_numbers *numbers = &sph->numbers;
    for (int index = 0; index < stage_index; index++) {
        numbers->kept_weights[index] = step_size * stage->weights[index];
        numbers->kept_drift_weights[index] = step_size * step_size * stage->drift_weights[index];
    }
    numbers->weight = step_size * stage->weights[stage_index];
    numbers->drift_weight = step_size * step_size * stage->drift_weights[stage_index];
    numbers->elapsed = step_size * stage->reach;
    numbers->highest_speed = sph->control.shifting_speed;
    pack_numbers(sph);
}

// The set's own records keep the start of the step. Stages alternate between two other buffers, and the last
// overwrites the start, each particle its own, so nothing is ever copied.
wm_status wm_sph_advance(wm_sph *sph, const wm_stage *stage, int stage_index, bool ends_step,
                         double step_size) {
    const int last = sph->physics.schedule.pass_count - 1;
    sph->numbers.reached_time = sph->context.clock->time + step_size * stage->reach;
    sph->numbers.finished_step = ends_step ? step_size : 0;
    set_stage(sph, stage, stage_index, step_size);
    WM_FOR_PARTS (part, sph) {
        wm_sph_set *fluid = &part->sets[WM_FLUID];
        wm_buffer *next = stage_index == 0  ? fluid->spare[WM_RECORD]
                          : ends_step       ? fluid->rows[WM_RECORD]
                          : stage_index % 2 ? part->third_records
                                            : fluid->spare[WM_RECORD];
        WM_TRY(launch(sph, part, &sph->physics.schedule.passes[last], &part->passes[last], next, stage_index,
                      ends_step));
        fluid->current = next;
        if (stage_index == 0 && ends_step)
            wm_sph_swap_rows(fluid, WM_RECORD);
    }
    return WM_OK;
}

wm_status wm_sph_find_loads(wm_sph *sph) {
    WM_FOR_PARTS (part, sph)
        WM_TRY(launch(sph, part, &sph->physics.loads.passes[0], &part->load_pass, part->sets[WM_WALL].current,
                      0, false));
    return WM_OK;
}
