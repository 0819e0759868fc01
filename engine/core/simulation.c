#include "engine/core/simulation.h"

#include "engine/util/baton.h"

#include <stdio.h>
#include <string.h>

enum { PROBE_PATH_SIZE = 1024 };

static wm_status agree(const wm_simulation *simulation, wm_status status) {
    return wm_ranks_agree(simulation->context.partitions->ranks, status);
}

wm_status wm_simulation_create(const wm_model_type *type, const wm_scheme schemes[WM_MOST_SCHEMES],
                               const wm_case *description, const wm_partitions *partitions,
                               wm_simulation *simulation) {
    *simulation = (wm_simulation){.type = type};
    memcpy(simulation->schemes, schemes, sizeof simulation->schemes);
    simulation->context = (wm_model_context){.description = description,
                                             .partitions = partitions,
                                             .scheme = simulation->schemes,
                                             .clock = &simulation->clock,
                                             .probes = &simulation->probes};
    WM_WITHOUT_BATON;
    return agree(simulation, type->create(&simulation->context, &simulation->model));
}

void wm_simulation_destroy(wm_simulation *simulation) {
    if (simulation->model)
        simulation->type->destroy(simulation->model);
    wm_probe_tables_free(&simulation->probes);
    *simulation = (wm_simulation){0};
}

wm_status wm_simulation_start(wm_simulation *simulation) {
    WM_WITHOUT_BATON;
    return agree(simulation, simulation->type->start(simulation->model));
}

const char *wm_simulation_end_reason(const wm_simulation *simulation) {
    if (simulation->clock.end_reason)
        return simulation->clock.end_reason;
    const double end = simulation->context.description->time.end.value;
    return wm_clock_has_reached(&simulation->clock, end) ? "reached the end time" : NULL;
}

wm_status wm_simulation_step(wm_simulation *simulation) {
    const wm_clock *clock = &simulation->clock;
    const double before = clock->time;
    WM_TRY(simulation->type->step(simulation->model));
    if (clock->time > before)
        return WM_OK;
    // The model may know the cause.
    WM_TRY(wm_simulation_drain(simulation));
    return wm_fail("time stopped advancing at step %" PRId64 " (t = %g s, time step %g s)", clock->step,
                   before, clock->last_step_size);
}

wm_status wm_simulation_drain(wm_simulation *simulation) {
    return agree(simulation, simulation->type->drain(simulation->model));
}

static wm_status save_clock(const wm_clock *clock, wm_writer *writer) {
    char reason[WM_END_REASON_SIZE] = "";
    snprintf(reason, sizeof reason, "%s", clock->end_reason ? clock->end_reason : "");
    WM_TRY(writer->values(writer, "clock/step", WM_I64, 1, &clock->step));
    WM_TRY(writer->values(writer, "clock/time", WM_F64, 1, &clock->time));
    WM_TRY(writer->values(writer, "clock/last_step_size", WM_F64, 1, &clock->last_step_size));
    return writer->values(writer, "clock/end_reason", WM_U8, sizeof reason, reason);
}

static wm_status restore_clock(wm_simulation *simulation, wm_reader *reader) {
    wm_clock *clock = &simulation->clock;
    char *reason = simulation->restored_end_reason;
    WM_TRY(reader->values(reader, "clock/step", WM_I64, 1, &clock->step));
    WM_TRY(reader->values(reader, "clock/time", WM_F64, 1, &clock->time));
    WM_TRY(reader->values(reader, "clock/last_step_size", WM_F64, 1, &clock->last_step_size));
    WM_TRY(reader->values(reader, "clock/end_reason", WM_U8, WM_END_REASON_SIZE, reason));
    reason[WM_END_REASON_SIZE - 1] = '\0';
    clock->end_reason = reason[0] ? reason : NULL;
    return WM_OK;
}

static void name_probe(const wm_probe_table *table, char path[PROBE_PATH_SIZE]) {
    snprintf(path, PROBE_PATH_SIZE, "probes/%s", table->name);
}

static wm_status save_probe(const wm_probe_table *table, wm_writer *writer) {
    char path[PROBE_PATH_SIZE];
    name_probe(table, path);
    return writer->series(writer, path, table->values.count, table->values.items);
}

static wm_status restore_probe(wm_probe_table *table, wm_reader *reader) {
    char path[PROBE_PATH_SIZE];
    name_probe(table, path);
    uint64_t count = 0;
    WM_TRY(reader->length(reader, path, &count));
    if (count % table->column_count != 0)
        return wm_refuse("the stored probe '%s' has other columns than the case gives it", table->name);
    WM_RESERVE(&table->values, count);
    table->values.count = count;
    return reader->values(reader, path, WM_F64, count, table->values.items);
}

wm_status wm_simulation_save(wm_simulation *simulation, wm_writer *writer) {
    WM_TRY(save_clock(&simulation->clock, writer));
    for (size_t index = 0; index < simulation->probes.list.count; index++)
        if (!simulation->probes.list.items[index]->derived)
            WM_TRY(save_probe(simulation->probes.list.items[index], writer));
    return simulation->type->save(simulation->model, writer);
}

wm_status wm_simulation_restore(wm_simulation *simulation, wm_reader *reader) {
    WM_TRY(restore_clock(simulation, reader));
    for (size_t index = 0; index < simulation->probes.list.count; index++)
        if (!simulation->probes.list.items[index]->derived)
            WM_TRY(restore_probe(simulation->probes.list.items[index], reader));
    return simulation->type->restore(simulation->model, reader);
}

wm_status wm_simulation_snapshot(wm_simulation *simulation, wm_snapshot_writer *writer) {
    return simulation->type->snapshot(simulation->model, writer);
}

wm_status wm_simulation_conclude(wm_simulation *simulation) {
    WM_WITHOUT_BATON;
    return simulation->type->conclude ? simulation->type->conclude(simulation->model) : WM_OK;
}

wm_status wm_simulation_figures(wm_simulation *simulation, wm_figures *figures) {
    figures->count = 0;
    return simulation->type->figures(simulation->model, figures);
}
