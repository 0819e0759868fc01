#include "engine/fdtd/model.h"

#include "engine/fdtd/adjoint/adjoint.h"
#include "engine/fdtd/describe.h"
#include "engine/fdtd/materials/circuit_rounding.h"
#include "engine/fdtd/monitors/decay_check.h"
#include "engine/fdtd/monitors/snapshot.h"
#include "engine/fdtd/monitors/spectra.h"
#include "engine/fdtd/monitors/time_monitors.h"
#include "engine/fdtd/ports/network.h"
#include "engine/fdtd/ports/phasors.h"
#include "engine/fdtd/terms/list.h"
#include "engine/fdtd/update/currents.h"
#include "engine/fdtd/update/state.h"
#include "engine/fdtd/user/calcs.h"

#include <stdlib.h>

// Of what lies under "fdtd/" in a checkpoint.
enum { STATE_VERSION = 2 };

typedef struct fdtd_model {
    wm_fdtd_plan plan;
    wm_fdtd_sources sources;
    wm_fdtd_solver *solvers; // of each scene
    wm_fdtd_decay_check decay;
    wm_fdtd_time_monitors monitors;
    wm_fdtd_spectra spectra;
    wm_fdtd_network network;
    wm_fdtd_user *user;
    wm_fdtd_adjoint adjoint;
    unsigned snapshot_components;
    bool is_open;
} fdtd_model;

static wm_status plan_probe(fdtd_model *model, const wm_fdtd_probe *probe) {
    if (probe->ports.count > 0)
        return wm_fdtd_network_add(&model->network, probe);
    const unsigned components = probe->components & model->plan.grid.components;
    if (probe->components && !components)
        return wm_refuse_at(
            probe->where, "'%s' would read 0: a 2-D run holds only what its sources excite, here %s",
            probe->name,
            wm_fdtd_holds(model->plan.grid.components, WM_EZ) ? "Ez, Hx and Hy" : "Ex, Ey and Hz");
    if (probe->kind == WM_FDTD_POINT || probe->kind == WM_FDTD_RESONANCES || probe->kind == WM_FDTD_ENERGY)
        return wm_fdtd_time_monitors_add(&model->monitors, probe, components);
    return wm_fdtd_spectra_add(&model->spectra, probe, components);
}

static void make_solvers(fdtd_model *model) {
    const wm_fdtd_terms terms = wm_fdtd_list_terms();
    for (int scene = 0; scene < model->plan.scene_count; scene++) {
        model->solvers[scene] =
            (wm_fdtd_solver){.plan = &model->plan, .sources = &model->sources, .scene = scene};
        for (int slot = 0; slot < terms.count; slot++)
            wm_fdtd_solver_add_term(&model->solvers[scene], terms.items[slot].type, NULL);
    }
}

static wm_status create(const wm_model_context *context, void **handle) {
    fdtd_model *model = *handle = calloc(1, sizeof *model);
    WM_TRY_MEMORY(model);
    wm_fdtd_plan *plan = model->monitors.plan = &model->plan;
    WM_TRY(wm_fdtd_plan_make(context, plan));
    wm_fdtd_warn_of_lifted_sheets(&plan->grid, &plan->fdtd->scene);
    WM_TRY(wm_fdtd_port_records_plan(plan, &model->network.records));
    WM_TRY(wm_fdtd_sources_plan(plan, &model->sources));
    if (plan->fdtd->sources->kind == WM_SOURCE_PORT) {
        model->sources.accepted_power = wm_fdtd_port_power;
        model->sources.accepted_context = &model->network.records;
    }
    WM_TAKE(&plan->arena, model->solvers, plan->scene_count);
    make_solvers(model);
    model->spectra = (wm_fdtd_spectra){.plan = plan, .sources = &model->sources};
    for (size_t index = 0; index < plan->fdtd->probe_count; index++)
        WM_TRY(plan_probe(model, &plan->fdtd->probes[index]));
    WM_TRY(wm_fdtd_spectra_require_memory(&model->spectra));
    WM_TRY(wm_fdtd_user_plan(plan, &model->solvers[WM_FDTD_MAIN], &model->user));
    return wm_fdtd_snapshot_components(plan, &model->snapshot_components);
}

static void close_devices(fdtd_model *model) {
    for (int scene = 0; model->solvers && scene < model->plan.scene_count; scene++)
        wm_fdtd_solver_close(&model->solvers[scene]);
    wm_fdtd_time_monitors_close(&model->monitors);
    wm_fdtd_network_close(&model->network);
    model->is_open = false;
}

static void destroy(void *handle) {
    fdtd_model *model = handle;
    close_devices(model);
    wm_arena_free(&model->plan.arena);
    free(model);
}

static wm_status describe(void *handle, wm_text *text) {
    const fdtd_model *model = handle;
    WM_TRY(wm_fdtd_describe(&model->solvers[WM_FDTD_MAIN], model->spectra.bytes, model->spectra.map_bytes,
                            text));
    wm_fdtd_describe_circuit(&model->plan.grid, &model->plan.fdtd->scene.circuit, text);
    wm_fdtd_wave_ports_describe(&model->plan, text);
    wm_fdtd_user_describe(model->user, text);
    wm_fdtd_spectra_describe(&model->spectra, text);
    return WM_OK;
}

static wm_status open_devices(fdtd_model *model) {
    if (model->is_open)
        return WM_OK;
    model->is_open = true;
    for (int scene = 0; scene < model->plan.scene_count; scene++)
        WM_TRY(wm_fdtd_solver_open(&model->solvers[scene]));
    WM_TRY(wm_fdtd_time_monitors_open(&model->monitors, &model->solvers[WM_FDTD_MAIN]));
    WM_TRY(wm_fdtd_port_records_open(&model->network.records, model->solvers));
    for (int scene = 0; scene < model->plan.scene_count; scene++)
        WM_TRY(wm_fdtd_solver_prepare(&model->solvers[scene]));
    WM_TRY(wm_fdtd_user_open(model->user));
    WM_TRY(wm_fdtd_spectra_open(&model->spectra, model->solvers));
    WM_TRY(wm_fdtd_spectra_open(&model->adjoint.watched, model->solvers));
    return wm_fdtd_decay_check_open(model->solvers, &model->plan.arena, &model->decay);
}

static wm_status sample(fdtd_model *model) {
    WM_TRY(wm_fdtd_user_advance(model->user));
    WM_TRY(wm_fdtd_spectra_sample(&model->spectra));
    WM_TRY(wm_fdtd_spectra_sample(&model->adjoint.watched));
    WM_TRY(wm_fdtd_port_records_sample(&model->network.records));
    return wm_fdtd_time_monitors_sample(&model->monitors);
}

// Takes the steps that temporal blocking has put off, and moves their samples to the host.
static wm_status flush(fdtd_model *model) {
    for (wm_fdtd_solver *solver = model->solvers; solver < model->solvers + model->plan.scene_count; solver++)
        WM_TRY(solver->block_steps > 0 ? wm_fdtd_advance(solver, wm_fdtd_lag(solver)) : WM_OK);
    WM_TRY(wm_fdtd_time_monitors_flush(&model->monitors));
    WM_TRY(wm_fdtd_user_flush(model->user));
    return wm_fdtd_port_records_flush(&model->network.records);
}

static wm_status drain(void *handle) {
    fdtd_model *model = handle;
    WM_TRY(flush(model));
    for (int scene = 0; scene < model->plan.scene_count; scene++)
        WM_TRY(wm_fdtd_halo_finish(&model->solvers[scene].halo));
    WM_TRY(wm_fdtd_user_drain(model->user));
    return wm_fdtd_decay_check_drain(&model->decay);
}

static wm_status start(void *handle) {
    WM_TRY(open_devices(handle));
    WM_TRY(sample(handle));
    return drain(handle);
}

static wm_status begin_batch(fdtd_model *model) {
    WM_TRY(flush(model));
    wm_fdtd_sources_fill(&model->sources, model->plan.context.clock->step);
    for (int scene = 0; scene < model->plan.scene_count; scene++)
        WM_FOR_EACH_SUBDOMAIN(subdomain, &model->solvers[scene]) {
            WM_TRY(wm_fdtd_currents_load(subdomain, &model->sources));
        }
    return WM_OK;
}

// With temporal blocking a scene waits until its steps fill a block, or until a monitor needs its fields.
static int steps_due(const fdtd_model *model, const wm_fdtd_solver *solver) {
    if (solver->block_steps == 0 || wm_fdtd_decay_check_is_due(&model->plan) ||
        wm_fdtd_spectra_need_fields(&model->spectra, solver) ||
        wm_fdtd_spectra_need_fields(&model->adjoint.watched, solver) ||
        (solver->scene == WM_FDTD_MAIN && wm_fdtd_time_monitors_need_fields(&model->monitors)))
        return wm_fdtd_lag(solver);
    return wm_fdtd_lag(solver) > solver->block_steps ? solver->block_steps : 0;
}

static wm_status step(void *handle) {
    fdtd_model *model = handle;
    wm_clock *clock = model->plan.context.clock;
    WM_TRY(clock->step >= model->sources.next_step ? begin_batch(model) : WM_OK);
    clock->step++;
    clock->last_step_size = model->plan.grid.time_step;
    clock->time = (double)clock->step * clock->last_step_size;
    for (wm_fdtd_solver *solver = model->solvers; solver < model->solvers + model->plan.scene_count; solver++)
        WM_TRY(wm_fdtd_advance(solver, steps_due(model, solver)));
    WM_TRY(sample(model));
    return wm_fdtd_decay_check_watch(&model->decay);
}

static wm_status archive_model(const wm_fdtd_archive *archive, fdtd_model *model) {
    int32_t version = STATE_VERSION;
    WM_TRY(wm_fdtd_archive_values(archive, "fdtd/version", WM_I32, 1, &version));
    if (version < 1 || version > STATE_VERSION)
        return wm_refuse("the stored fields have format %d, but this Wavemote reads up to format %d", version,
                         STATE_VERSION);
    WM_TRY(wm_fdtd_archive_values(archive, "fdtd/field_unit", WM_F64, 1, &model->plan.field_unit));
    for (int scene = 0; scene < model->plan.scene_count; scene++)
        WM_TRY(wm_fdtd_archive_state(archive, &model->solvers[scene]));
    WM_TRY(wm_fdtd_spectra_archive(archive, &model->spectra));
    WM_TRY(wm_fdtd_user_archive(archive, model->user));
    WM_TRY(wm_fdtd_time_monitors_archive(archive, &model->monitors));
    WM_TRY(wm_fdtd_port_records_archive(archive, &model->network.records));
    return wm_fdtd_decay_check_archive(archive, version, &model->decay);
}

static wm_status restore(void *handle, wm_reader *reader) {
    WM_TRY(open_devices(handle));
    return archive_model(&(wm_fdtd_archive){.reader = reader}, handle);
}

static wm_status amend(void *handle, wm_reader *reader, const char *path) {
    const fdtd_model *model = handle;
    for (int scene = 0; scene < model->plan.scene_count; scene++)
        WM_TRY(wm_fdtd_restore_array(reader, path, &model->solvers[scene]));
    return WM_OK;
}

static wm_status save(void *handle, wm_writer *writer) {
    return archive_model(&(wm_fdtd_archive){.writer = writer}, handle);
}

static wm_status snapshot(void *handle, wm_snapshot_writer *writer) {
    const fdtd_model *model = handle;
    return wm_fdtd_user_snapshot(model->user, &model->solvers[WM_FDTD_MAIN], model->snapshot_components,
                                 writer);
}

static wm_status conclude(void *handle) {
    fdtd_model *model = handle;
    WM_TRY(wm_fdtd_spectra_conclude(&model->spectra));
    WM_TRY(wm_fdtd_network_conclude(&model->network));
    const wm_fdtd_probe *first = model->spectra.first ? model->spectra.first : model->network.first_spectrum;
    if (first)
        wm_fdtd_decay_check_warn(&model->decay, first);
    return wm_fdtd_time_monitors_conclude(&model->monitors);
}

static wm_status figures(void *handle, wm_figures *list) {
    const fdtd_model *model = handle;
    WM_APPEND(list, (wm_figure){"cells", wm_fdtd_cell_count(&model->plan.grid)});
    return WM_OK;
}

wm_fdtd_insides wm_fdtd_model_insides(void *handle) {
    fdtd_model *model = handle;
    return (wm_fdtd_insides){&model->plan, &model->sources, model->solvers, model->snapshot_components};
}

wm_status wm_fdtd_model_check_column(void *handle, const wm_probe_table *table, size_t column, bool *varies) {
    return wm_fdtd_adjoint_check_column(&((const fdtd_model *)handle)->spectra, table, column, varies);
}

wm_status wm_fdtd_model_watch_design(void *handle, double *const *slopes) {
    fdtd_model *model = handle;
    return wm_fdtd_adjoint_plan(&model->spectra, slopes, &model->adjoint);
}

// The adjoint run has the scene itself, without the probes and the scenes beside it.
static wm_status run_adjoint(fdtd_model *model, const wm_fdtd_adjoint_run *run, double *gradient) {
    wm_fdtd_plan *plan = &model->plan;
    close_devices(model);
    model->monitors = (wm_fdtd_time_monitors){.plan = plan};
    model->network = (wm_fdtd_network){0};
    model->spectra.count = 0;
    plan->scene_count = 1;
    WM_TRY(wm_fdtd_adjoint_begin(&model->adjoint, run, &model->sources));
    make_solvers(model);
    wm_clock *clock = plan->context.clock;
    *clock = (wm_clock){0};
    WM_TRY(start(model));
    while (!clock->end_reason && !wm_clock_has_reached(clock, plan->context.description->time.end.value)) {
        WM_TRY(step(model));
        WM_TRY(wm_fdtd_adjoint_watch(&model->adjoint, run));
    }
    WM_TRY(drain(model));
    return wm_fdtd_adjoint_gradient(&model->adjoint, run, gradient);
}

wm_status wm_fdtd_model_gradient(void *handle, double *const *slopes, double *gradient, int64_t *steps) {
    fdtd_model *model = handle;
    WM_TRY(wm_fdtd_adjoint_turn(&model->spectra, slopes, &model->adjoint));
    *steps = 0;
    for (size_t index = 0; index < model->adjoint.run_count; index++) {
        if (model->adjoint.runs[index].signals.count == 0)
            continue;
        WM_TRY(run_adjoint(model, &model->adjoint.runs[index], gradient));
        *steps += model->plan.context.clock->step;
    }
    return WM_OK;
}

const wm_model_type wm_fdtd_model = {.name = "fdtd",
                                     .create = create,
                                     .destroy = destroy,
                                     .describe = describe,
                                     .start = start,
                                     .restore = restore,
                                     .amend = amend,
                                     .step = step,
                                     .drain = drain,
                                     .save = save,
                                     .snapshot = snapshot,
                                     .conclude = conclude,
                                     .figures = figures};
