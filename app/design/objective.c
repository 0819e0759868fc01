#include "app/design/objective.h"

#include "engine/fdtd/model.h"
#include "engine/util/clock.h"
#include "engine/util/log.h"

#include <math.h>

static wm_status collect(const wm_objective *objective, const wm_probe_tables *probes,
                         wm_collect_tracing *tracing, wm_collected *result) {
    const wm_collect_input input = {&objective->source.parameters, probes,
                                    objective->description->time.end.value, tracing};
    return wm_error_place(wm_collect(&input, objective->goal.objective, result), objective->goal.where);
}

static wm_status create(const wm_objective *objective, wm_arena *arena, wm_simulation *simulation,
                        wm_collect_tracing *tracing, wm_collected *blank) {
    WM_TRY(wm_models_create(objective->models, objective->description, objective->partitions, simulation));
    *tracing = (wm_collect_tracing){wm_fdtd_model_check_column, simulation->model, .arena = arena};
    WM_TRY(collect(objective, &simulation->probes, NULL, blank));
    WM_TRY(collect(objective, &simulation->probes, tracing, blank));
    return wm_fdtd_model_watch_design(simulation->model, tracing->slopes);
}

static wm_status read_case(wm_case_request request, wm_objective *objective) {
    request.source = &objective->source;
    WM_TRY(wm_case_read(&request, &objective->description));
    WM_TRY(wm_read_goal(objective->description, &objective->source, &objective->goal));
    objective->design = objective->description->fdtd->scene.design;
    return WM_OK;
}

// The ranks keep the message that they agree on, so a draft takes the blame first.
static wm_status agree(const wm_objective *objective, const wm_location *draft, wm_status status) {
    if (draft && status != WM_OK)
        wm_error_set(*draft, "with the values of 'draft': %s", wm_error_cause());
    return wm_ranks_agree(objective->partitions->ranks, status);
}

static wm_status open_case(wm_case_request request, const wm_location *draft, wm_objective *objective) {
    WM_TRY(agree(objective, draft, read_case(request, objective)));
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    WM_SCOPED(wm_simulation_destroy) wm_simulation simulation = {0};
    wm_collect_tracing tracing;
    wm_collected blank = {0};
    WM_TRY(agree(objective, draft, create(objective, &arena, &simulation, &tracing, &blank)));
    objective->dimension = blank.dimension;
    return WM_OK;
}

wm_status wm_objective_open(const wm_partitions *partitions, const wm_model_wiring *models,
                            wm_case_request request, wm_objective *objective) {
    *objective = (wm_objective){.partitions = partitions, .models = models};
    return open_case(request, NULL, objective);
}

wm_status wm_objective_amend(const wm_objective *objective, const char *const *settings, size_t count,
                             wm_arena *arena, wm_case_request *request) {
    const wm_case *own = objective->description;
    const char **overrides = NULL;
    WM_TAKE(arena, overrides, own->override_count + count);
    memcpy(overrides, own->overrides, own->override_count * sizeof *overrides);
    memcpy(overrides + own->override_count, settings, count * sizeof *overrides);
    *request = (wm_case_request){.overrides = overrides,
                                 .override_count = own->override_count + count,
                                 .files = own->files,
                                 .file_count = own->file_count};
    return WM_OK;
}

wm_status wm_objective_open_draft(const wm_objective *objective, wm_objective *draft) {
    const wm_goal *goal = &objective->goal;
    if (goal->draft_count == 0)
        return WM_OK;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_case_request request;
    WM_TRY(wm_objective_amend(objective, goal->draft, goal->draft_count, &arena, &request));
    *draft = (wm_objective){.partitions = objective->partitions, .models = objective->models};
    // A draft is meant to be coarse.
    wm_log_mute(true);
    const wm_status status = open_case(request, &goal->draft_where, draft);
    wm_log_mute(false);
    WM_TRY(status);
    const wm_fdtd_design *design = objective->design, *other = draft->design;
    return memcmp(other->pixels.counts, design->pixels.counts, sizeof design->pixels.counts) == 0 &&
                   other->minimum_feature == design->minimum_feature && other->filter == design->filter
               ? WM_OK
               : wm_refuse_at(
                     goal->draft_where,
                     "the draft must leave the design's pixels, filter and minimum feature as they are");
}

void wm_objective_close(wm_objective *objective) {
    wm_case_free(objective->description);
}

wm_status wm_objective_value(const wm_objective *objective, const wm_probe_tables *probes, double *value) {
    wm_collected result;
    WM_TRY(collect(objective, probes, NULL, &result));
    *value = result.value;
    return isfinite(*value) ? WM_OK
                            : wm_refuse_at(objective->goal.where, "the objective is %g%s%s", *value,
                                           result.gap[0] ? ": " : "", result.gap);
}

static wm_status run_forward(wm_simulation *simulation) {
    WM_TRY(wm_simulation_start(simulation));
    while (!wm_simulation_end_reason(simulation))
        WM_TRY(wm_simulation_step(simulation));
    WM_TRY(wm_simulation_drain(simulation));
    return wm_simulation_conclude(simulation);
}

static wm_status check_slopes(const wm_objective *objective, const wm_probe_tables *probes,
                              double *const *slopes) {
    for (size_t table = 0; table < probes->list.count; table++)
        for (size_t cell = 0; slopes[table] && cell < probes->list.items[table]->values.count; cell++)
            if (!isfinite(slopes[table][cell]))
                return wm_refuse_at(objective->goal.where,
                                    "at this design the objective has no derivative by '%s', as at a root or "
                                    "a logarithm of 0",
                                    probes->list.items[table]->name);
    return WM_OK;
}

static wm_status evaluate(const wm_objective *objective, wm_softness *softness, wm_simulation *simulation,
                          wm_evaluation *result) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    const double began = wm_wall_seconds();
    wm_collect_tracing tracing;
    wm_collected soft;
    WM_TRY(create(objective, &arena, simulation, &tracing, &soft));
    WM_TRY(run_forward(simulation));
    WM_TRY(wm_objective_value(objective, &simulation->probes, &result->value));
    result->forward_steps = simulation->clock.step;
    result->forward_seconds = wm_wall_seconds() - began;
    if (!result->gradient)
        return WM_OK;
    tracing.softness = softness;
    WM_TRY(collect(objective, &simulation->probes, &tracing, &soft));
    WM_TRY(check_slopes(objective, &simulation->probes, tracing.slopes));
    result->soft_value = soft.value;
    memset(result->gradient, 0, wm_pixel_count(&objective->design->pixels) * sizeof *result->gradient);
    WM_TRY(
        wm_fdtd_model_gradient(simulation->model, tracing.slopes, result->gradient, &result->adjoint_steps));
    result->adjoint_seconds = wm_wall_seconds() - began - result->forward_seconds;
    return WM_OK;
}

wm_status wm_objective_evaluate(const wm_objective *objective, wm_softness *softness, wm_evaluation *result) {
    WM_SCOPED(wm_simulation_destroy) wm_simulation simulation = {0};
    return wm_ranks_agree(objective->partitions->ranks, evaluate(objective, softness, &simulation, result));
}
