#include "engine/sph/step/passes.h"

#include "engine/sph/particles/send_lists.h"
#include "engine/sph/particles/subdomain.h"
#include "engine/sph/physics/gas.h"
#include "engine/sph/setup/sites.h"

#include <string.h>

static void pack_numbers(wm_sph *sph) {
    const wm_type precision = sph->description->precision;
    const size_t bytes = precision == WM_F32 ? sizeof sph->numbers : offsetof(wm_sph_numbers, kept_weights);
    memcpy(sph->packed_numbers, &sph->numbers, bytes);
    sph->packed_size =
        wm_sph_store_reals(sph->packed_numbers, precision, sph->packed_numbers, bytes / sizeof(double));
}

void wm_sph_set_time(wm_sph *sph, double time) {
    sph->numbers.time = time;
    wm_sph_central_gravity(sph->description, time, sph->numbers.gravity);
    pack_numbers(sph);
}

// The interior reads no halo, and no peer needs its results.
typedef enum region { BORDER, EARLY_INTERIOR, LATE_INTERIOR, EVERYWHERE } region;

typedef struct pass_run {
    const wm_pass *pass;
    int stage; // these two say where an advancing pass is within the step
    bool ends_step;
} pass_run;

typedef struct cluster_span {
    size_t first, end;
} cluster_span;

// The regions follow each other in the set's clusters. Lists that lie side by side stay together.
static cluster_span clusters_of(const wm_sph_part *part, const wm_sph_set *set, region where) {
    const size_t count = set->cluster_count, border = set->border_count,
                 block = (size_t)part->tuning.list_block;
    const size_t early = WM_MIN(wm_round_up(border, block), count),
                 late = WM_MIN(wm_round_up(border + (count - border) / 3, block), count);
    const cluster_span spans[] = {[BORDER] = {0, early},
                                  [EARLY_INTERIOR] = {early, late},
                                  [LATE_INTERIOR] = {late, count},
                                  [EVERYWHERE] = {0, count}};
    return spans[where];
}

static wm_status launch(const wm_sph *sph, const wm_sph_part *part, const wm_sph_pass_code *code,
                        const pass_run *run, region where) {
    const wm_pass *pass = run->pass;
    const wm_sph_set *own = &part->sets[pass->set], *fluid = &part->sets[WM_FLUID],
                     *walls = &part->sets[WM_WALL];
    const cluster_span span = clusters_of(part, own, where);
    const wm_argument arguments[] = {
        WM_UNSIGNED("first_cluster", span.first),
        WM_UNSIGNED("end_cluster", span.end),
        WM_BUFFER("clusters", own->clusters),
        WM_BUFFER("lists", own->lists),
        WM_UNSIGNED("list_quads", wm_sph_has_lists(own) ? part->tuning.list_quads : 0),
        WM_BUFFER("fluid_records", fluid->current),
        WM_BUFFER("wall_records", walls->current),
        WM_BUFFER("fluid_starts", fluid->starts),
        WM_BUFFER("wall_starts", walls->starts),
        WM_BUFFER("written_records", own->written),
        WM_BUFFER("details", own->rows[WM_DETAIL]),
        WM_SPH_WINDOW(part),
        WM_SPH_NUMBERS_ARGUMENT(sph),
        WM_BUFFER("constants", part->constants),
        WM_BUFFER("reports", part->reports),
        WM_UNSIGNED("report_slot", sph->report_slot),
        WM_BUFFER("start_records", own->rows[WM_RECORD]),
        WM_BUFFER("kept_rates", part->kept_rates),
        WM_BUFFER("tableau", part->tableau),
        WM_UNSIGNED("stage", run->stage),
        WM_UNSIGNED("ends_step", run->ends_step)};
    enum { ARGUMENTS_TO_ADVANCE = 5 };
    // An advancing pass also clears the next report, so it runs even without particles.
    const size_t items = WM_MAX((span.end - span.first) * (size_t)part->tuning.share,
                                (size_t)(pass->advances && (where == BORDER || where == EVERYWHERE)));
    wm_kernel *kernel;
    WM_TRY(wm_program_kernel(code->program, code->name, &kernel));
    return wm_kernel_launch(kernel, (wm_range){.items = {items}, .group = {(size_t)part->tuning.group}},
                            arguments, WM_COUNT(arguments) - (pass->advances ? 0 : ARGUMENTS_TO_ADVANCE));
}

static wm_status run_pass(const wm_sph *sph, int index, const pass_run *run, region where) {
    WM_FOR_PARTS (part, sph)
        WM_TRY(launch(sph, part, &part->passes[index], run, where));
    return WM_OK;
}

wm_status wm_sph_prepare(wm_sph *sph) {
    const wm_schedule *schedule = &sph->physics.schedule;
    for (int index = 0; index < schedule->pass_count; index++) {
        const wm_pass *pass = &schedule->passes[index];
        for (int set = 0; set < WM_SPH_SETS; set++)
            if (pass->exchange[set])
                WM_TRY(wm_sph_send_halo(sph, set));
        if (!pass->advances || sph->halo_under_way != WM_WALL)
            WM_TRY(wm_sph_await_halo(sph));
        if (pass->advances && sph->description->sph->scheme == WM_SCHEME_GAS)
            WM_FOR_PARTS (part, sph)
                WM_TRY(wm_sph_drop_outgrown_lists(part));
        if (!pass->advances)
            WM_TRY(run_pass(sph, index, &(pass_run){.pass = pass}, EVERYWHERE));
    }
    return WM_OK;
}

// The device works on the interior while the walls' halo comes in, and again while the fluid's goes out.
static wm_status advance_around_halos(wm_sph *sph, int index, const pass_run *run) {
    WM_TRY(run_pass(sph, index, run, EARLY_INTERIOR));
    WM_TRY(wm_sph_await_halo(sph));
    WM_TRY(run_pass(sph, index, run, BORDER));
    if (sph->physics.schedule.passes[0].exchange[WM_FLUID])
        WM_TRY(wm_sph_send_halo(sph, WM_FLUID));
    return run_pass(sph, index, run, LATE_INTERIOR);
}

static void set_stage(wm_sph *sph, const wm_stage *stage, int stage_index, double step_size) {
    wm_sph_numbers *numbers = &sph->numbers;
    for (int index = 0; index < stage_index; index++) {
        numbers->kept_weights[index] = step_size * stage->weights[index];
        numbers->kept_drift_weights[index] = step_size * step_size * stage->drift_weights[index];
    }
    numbers->weight = step_size * stage->weights[stage_index];
    numbers->drift_weight = step_size * step_size * stage->drift_weights[stage_index];
    numbers->step_size = step_size;
    numbers->elapsed = step_size * stage->reach;
    numbers->highest_speed = sph->control.shifting_speed;
    pack_numbers(sph);
}

// The set's own records keep the start of the step. Stages alternate between two other buffers, and the last
// overwrites the start, each particle its own, so nothing is ever copied.
static wm_buffer *next_records(const wm_sph_part *part, int stage_index, bool ends_step) {
    const wm_sph_set *fluid = &part->sets[WM_FLUID];
    return stage_index == 0  ? fluid->spare[WM_RECORD]
           : ends_step       ? fluid->rows[WM_RECORD]
           : stage_index % 2 ? part->third_records
                             : fluid->spare[WM_RECORD];
}

wm_status wm_sph_advance(wm_sph *sph, const wm_stage *stage, int stage_index, bool ends_step,
                         double step_size) {
    const int last = sph->physics.schedule.pass_count - 1;
    sph->numbers.reached_time = sph->context.clock->time + step_size * stage->reach;
    sph->numbers.finished_step = ends_step ? step_size : 0;
    set_stage(sph, stage, stage_index, step_size);
    const pass_run run = {&sph->physics.schedule.passes[last], stage_index, ends_step};
    WM_FOR_PARTS (part, sph)
        part->sets[WM_FLUID].written = next_records(part, stage_index, ends_step);
    WM_TRY(sph->context.partitions->count > 1 ? advance_around_halos(sph, last, &run)
                                              : run_pass(sph, last, &run, EVERYWHERE));
    WM_FOR_PARTS (part, sph) {
        wm_sph_set *fluid = &part->sets[WM_FLUID];
        fluid->current = fluid->written;
        if (stage_index == 0 && ends_step)
            wm_sph_swap_rows(fluid, WM_RECORD);
    }
    return WM_OK;
}

wm_status wm_sph_find_loads(wm_sph *sph) {
    WM_FOR_PARTS (part, sph)
        WM_TRY(launch(sph, part, &part->load_pass, &(pass_run){.pass = &sph->physics.loads.passes[0]},
                      EVERYWHERE));
    return WM_OK;
}
