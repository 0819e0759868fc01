#include "engine/sph/particles/particles.h"
#include "engine/sph/step/step.h"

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
static cluster_span clusters_of(const wm_sph_particles *own, region where) {
    const size_t count = own->cluster_count, border = own->border_count,
                 block = (size_t)own->sub->tuning.list_block;
    const size_t early = WM_MIN(wm_round_up(border, block), count),
                 late = WM_MIN(wm_round_up(border + (count - border) / 3, block), count);
    const cluster_span spans[] = {[BORDER] = {0, early},
                                  [EARLY_INTERIOR] = {early, late},
                                  [LATE_INTERIOR] = {late, count},
                                  [EVERYWHERE] = {0, count}};
    return spans[where];
}

static wm_status launch(wm_sph_subdomain *sub, const wm_sph_pass_code *code, const pass_run *run,
                        region where) {
    const wm_pass *pass = run->pass;
    const wm_sph_particles *own = &sub->sets[pass->set];
    const cluster_span span = clusters_of(own, where);
    WM_FOR_SETS (set, own->sph)
        WM_TRY(pass->neighbour_reads[set] ? wm_sph_list_neighbours(own->sph, sub) : WM_OK);
    const wm_argument arguments[] = {
        WM_UNSIGNED("first_cluster", span.first),
        WM_UNSIGNED("end_cluster", span.end),
        WM_BUFFER("lists", own->lists),
        WM_UNSIGNED("list_runs", wm_sph_has_lists(own) ? wm_sph_list_runs(&sub->tuning, own->set) : 0),
        WM_BUFFER("written_halo_fields", own->written),
        WM_BUFFER("constants", sub->literals),
        WM_BUFFER("start_halo_fields", own->rows[WM_HALO_FIELDS]),
        WM_BUFFER("kept_rates", own->kept_rates),
        WM_UNSIGNED("stage", run->stage),
        WM_UNSIGNED("ends_step", run->ends_step)};
    enum { ARGUMENTS_TO_ADVANCE = 4 };
    // An advancing pass also clears the next reductions, so it runs even without particles.
    const size_t items =
        WM_MAX(span.end - span.first, (size_t)(pass->advances && (where == BORDER || where == EVERYWHERE)));
    return wm_sph_launch(own, code->program, code->name,
                         (wm_range){.items = {items}, .group = {(size_t)sub->tuning.group}}, arguments,
                         WM_COUNT(arguments) - (pass->advances ? 0 : ARGUMENTS_TO_ADVANCE));
}

typedef struct pass_span {
    const wm_pass *first, *end;
} pass_span;

static pass_span next_passes(const wm_sph *sph) {
    const wm_schedule *schedule = &sph->schedules[sph->next_schedule];
    return (pass_span){schedule->passes, schedule->passes + schedule->pass_count};
}

static int schedule_after_next(const wm_sph *sph) {
    return (sph->next_schedule + 1) % sph->schedule_count;
}

static wm_status run_pass(const wm_sph *sph, const pass_run *run, region where) {
    WM_FOR_SUBDOMAINS (sub, sph)
        WM_TRY(launch(sub, &sub->passes[sph->next_schedule][run->pass - next_passes(sph).first], run, where));
    return WM_OK;
}

wm_status wm_sph_prepare(wm_sph *sph, unsigned sets) {
    sph->stale_sets = 0;
    sph->ran_on_demand = false;
    for (const wm_pass *pass = next_passes(sph).first; pass < next_passes(sph).end; pass++) {
        WM_FOR_SETS (set, sph)
            if (pass->exchange[set] && sets >> set & 1)
                WM_TRY(wm_sph_send_halo(sph, set));
        if (!pass->advances ||
            (sph->halo_under_way != WM_SPH_NO_HALO && sph->sets[sph->halo_under_way].substeps > 0))
            WM_TRY(wm_sph_await_halo(sph));
        if (pass->advances && sph->sets[pass->set].variable_h)
            WM_FOR_SUBDOMAINS (sub, sph)
                WM_TRY(wm_sph_drop_outgrown_lists(&sub->sets[pass->set]));
        if (!pass->advances && sets >> pass->set & 1)
            WM_TRY(run_pass(sph, &(pass_run){.pass = pass}, EVERYWHERE));
    }
    return WM_OK;
}

// The device works on the interior while the last halo comes in, and again while this set's goes out.
static wm_status advance_around_halos(wm_sph *sph, const pass_run *run, bool is_last) {
    WM_TRY(run_pass(sph, run, EARLY_INTERIOR));
    WM_TRY(wm_sph_await_halo(sph));
    WM_TRY(run_pass(sph, run, BORDER));
    if (is_last && sph->schedules[schedule_after_next(sph)].passes[0].exchange[run->pass->set])
        WM_TRY(wm_sph_send_halo(sph, run->pass->set));
    return run_pass(sph, run, LATE_INTERIOR);
}

static void set_stage(wm_sph *sph, const wm_stage *stage, int index, double start, double step_size) {
    wm_sph_constants *k = &sph->constants;
    for (int earlier = 0; earlier < index; earlier++) {
        k->kept_weights[earlier] = step_size * stage->weights[earlier];
        k->kept_drift_weights[earlier] = step_size * step_size * stage->drift_weights[earlier];
    }
    k->weight = step_size * stage->weights[index];
    k->drift_weight = step_size * step_size * stage->drift_weights[index];
    k->step_size = step_size;
    k->elapsed = step_size * stage->reach;
    k->reached_time = start + k->elapsed;
    k->stiffening = sph->control.stiffening;
    // A sub-step is the same share of each step.
    k->last_weight =
        step_size > 0 ? sph->context.clock->last_step_size / 2 * (step_size / sph->control.step_size) : 0;
    wm_sph_pack_constants(sph);
}

// The set's own rows keep the start of the step. Stages alternate between two other buffers, and the last
// overwrites the start, each particle its own, so nothing is ever copied.
static wm_buffer *next_halo_fields(const wm_sph_particles *own, int stage, bool ends_step) {
    return stage > 0 && ends_step ? own->rows[WM_HALO_FIELDS] : stage % 2 ? own->third : own->spare;
}

wm_status wm_sph_advance(wm_sph *sph, unsigned sets, const wm_scheme *scheme, int stage, double start,
                         double step_size) {
    const bool ends_step = stage + 1 == scheme->stage_count;
    sph->constants.finished_step = ends_step ? step_size : 0;
    set_stage(sph, &scheme->stages[stage], stage, start, step_size);
    for (const wm_pass *pass = next_passes(sph).first; pass < next_passes(sph).end; pass++) {
        if (!pass->advances || !(sets >> pass->set & 1))
            continue;
        const pass_run run = {pass, stage, ends_step};
        WM_FOR_SUBDOMAINS (sub, sph)
            sub->sets[pass->set].written = next_halo_fields(&sub->sets[pass->set], stage, ends_step);
        WM_TRY(sph->context.partitions->count > 1 ? advance_around_halos(sph, &run, sets >> pass->set == 1)
                                                  : run_pass(sph, &run, EVERYWHERE));
    }
    WM_FOR_SUBDOMAINS (sub, sph)
        for (wm_sph_particles *own = sub->sets; own < sub->sets + sph->set_count; own++) {
            if (own->written != own->current && stage == 0 && ends_step)
                wm_sph_swap_halo_fields(own);
            own->current = own->written;
        }
    if (ends_step)
        wm_sph_outdate_lists(sph);
    sph->moved_sets |= ends_step ? sets : 0;
    sph->stale_sets = sets;
    sph->next_schedule = schedule_after_next(sph);
    return WM_OK;
}

wm_status wm_sph_run_on_demand(wm_sph *sph) {
    for (int index = 0; !sph->ran_on_demand && index < sph->on_demand.pass_count; index++)
        WM_FOR_SUBDOMAINS (sub, sph)
            WM_TRY(launch(sub, &sub->on_demand_passes[index],
                          &(pass_run){.pass = &sph->on_demand.passes[index]}, EVERYWHERE));
    sph->ran_on_demand = true;
    return WM_OK;
}

wm_status wm_sph_refresh_halo(wm_sph *sph, int set) {
    bool is_stale = false;
    for (const wm_pass *pass = next_passes(sph).first; pass < next_passes(sph).end; pass++)
        is_stale = (is_stale && !pass->exchange[set]) || (!pass->advances && pass->set == set);
    WM_TRY(is_stale ? wm_sph_send_halo(sph, set) : WM_OK);
    return wm_sph_await_halo(sph);
}
