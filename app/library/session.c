#include "app/library/session.h"

#include "app/process/models.h"
#include "engine/util/clock.h"
#include "engine/util/scoped.h"
#include "engine/util/words.h"
#include "io/case/read_case.h"
#include "io/files/seal.h"
#include "io/results/checkpoint.h"

#include <string.h>

static bool is_first(const wavemote *session) {
    return wm_ranks_self(session->ranks) == 0;
}

// For what cannot be undone when it fails.
static wm_status commit(wavemote *session, wm_status status) {
    status = wm_ranks_agree(session->ranks, status);
    session->is_broken = status != WM_OK;
    return status;
}

static wm_status create_model(wavemote *session) {
    wm_simulation_destroy(&session->simulation);
    return wm_models_create(wm_models, wm_session_case(session), &session->partitions, &session->simulation);
}

static wm_status set_up(wavemote *session) {
    wm_memory_store_free(&session->recent);
    WM_TRY(session->simulation.model ? WM_OK : create_model(session));
    WM_TRY(session->pending.list.count > 0 ? wm_memory_store_restore(&session->pending, &session->simulation)
                                           : wm_simulation_start(&session->simulation));
    wm_memory_store_free(&session->pending);
    return wm_simulation_drain(&session->simulation);
}

// Afterwards the model is drained and has all that was written.
static wm_status make_ready(wavemote *session) {
    const bool is_ready = session->simulation.model && session->pending.list.count == 0;
    return is_ready ? WM_OK : commit(session, set_up(session));
}

static wm_status fill_store(wavemote *session, const char *only, wm_memory_store *store) {
    WM_TRY(make_ready(session));
    wm_memory_store_free(store);
    const wm_status status =
        wm_ranks_agree(session->ranks, wm_memory_store_fill(&session->simulation, only, store));
    if (status != WM_OK)
        wm_memory_store_free(store);
    return status;
}

static wm_status hold_state(wavemote *session) {
    return session->pending.list.count > 0 ? WM_OK : fill_store(session, NULL, &session->pending);
}

static wm_status hold_property(wavemote *session, const char *property) {
    WM_TRY(make_ready(session));
    const wm_memory_item *item = wm_memory_store_find(&session->recent, property);
    return item && item->bytes ? WM_OK : fill_store(session, property, &session->recent);
}

// `path` may be the old case's own.
static wm_status read_case(wavemote *session, const char *path, const char *const *overrides, size_t count) {
    wm_case *description = NULL;
    const wm_case_request request = {.path = path, .overrides = overrides, .override_count = count};
    const wm_status status = wm_ranks_agree(session->ranks, wm_case_read(&request, &description));
    wm_case_free(status == WM_OK ? session->written : description);
    WM_TRY(status);
    session->written = description;
    session->stored = wm_stored_case_of(description);
    return WM_OK;
}

static wm_checkpoint_parts checkpoint_parts(wavemote *session, wm_snapshots *snapshots, wm_text *warnings) {
    wm_snapshots_open(session->ranks, "", &session->simulation.clock, snapshots);
    return (wm_checkpoint_parts){&session->stored, &session->simulation, snapshots, &session->step_seconds,
                                 warnings};
}

static wm_status restore(wavemote *session, const char *path) {
    WM_SCOPED(wm_checkpoint_close) wm_checkpoint_source source = {0};
    char damage[WM_DAMAGE_SIZE];
    WM_TRY(wm_checkpoint_open(session->ranks, path, &source, damage));
    if (damage[0])
        return wm_refuse("%s %s", path, damage);
    WM_TRY(wm_stored_case_read(&source.file, &session->arena, &session->stored));
    WM_TRY(wm_ranks_agree(session->ranks, wm_stored_case_describe(&session->stored, &session->extended)));
    WM_TRY(create_model(session));
    WM_SCOPED(wm_snapshots_close) wm_snapshots snapshots = {0};
    const wm_checkpoint_parts parts = checkpoint_parts(session, &snapshots, &session->warnings);
    WM_TRY(wm_checkpoint_restore(&source, &parts));
    wm_console_recall(&session->console, wm_text_string(&session->warnings));
    return wm_simulation_drain(&session->simulation);
}

wm_status wm_session_open(wavemote *session, const char *path, const char *device) {
    wm_hdf5_prepare();
    bool is_checkpoint = is_first(session) && wm_seal_is_present(path);
    WM_TRY(wm_ranks_broadcast(session->ranks, &is_checkpoint, sizeof is_checkpoint, 0));
    if (!is_checkpoint)
        WM_TRY(read_case(session, path, NULL, 0));
    WM_TRY(wm_partitions_open(session->ranks, &device, device != NULL, &session->partitions));
    return is_checkpoint ? restore(session, path) : WM_OK;
}

void wm_session_close(wavemote *session) {
    wm_simulation_destroy(&session->simulation);
    wm_partitions_close(&session->partitions);
    wm_case_free(session->extended);
    wm_case_free(session->written);
    wm_memory_store_free(&session->pending);
    wm_memory_store_free(&session->recent);
    wm_arena_free(&session->results);
    wm_arena_free(&session->arena);
    wm_text_free(&session->warnings);
    wm_console_close(&session->console);
}

static wm_status set_end(wavemote *session, const char *value) {
    wm_stored_case stored = session->stored;
    WM_TRY_MEMORY(stored.end = wm_arena_print(&session->arena, "%s", value));
    WM_SCOPED(wm_case_release) wm_case *description = NULL;
    WM_TRY(wm_ranks_agree(session->ranks, wm_stored_case_describe(&stored, &description)));
    WM_TRY(hold_state(session));
    wm_simulation_destroy(&session->simulation);
    wm_case_free(session->extended);
    session->extended = description;
    description = NULL;
    session->stored = stored;
    return make_ready(session);
}

wm_status wm_session_set(wavemote *session, const char *name, const char *value) {
    if (session->simulation.model && wm_same_word(name, "time.end"))
        return set_end(session, value);
    if (session->simulation.model)
        return wm_refuse("'%s' cannot be set once the simulation has begun; only 'time.end' can", name);
    const wm_case *old = session->written;
    const char **overrides;
    WM_TAKE(&session->arena, overrides, old->override_count + 1);
    memcpy(overrides, old->overrides, old->override_count * sizeof *overrides);
    WM_TRY_MEMORY(overrides[old->override_count] = wm_arena_print(&session->arena, "%s=%s", name, value));
    return read_case(session, old->files[0].name, overrides, old->override_count + 1);
}

static wm_status take_steps(wm_simulation *simulation, int64_t count) {
    for (; count > 0 && !wm_simulation_end_reason(simulation); count--)
        WM_TRY(wm_simulation_step(simulation));
    return wm_simulation_drain(simulation);
}

wm_status wm_session_step(wavemote *session, int64_t count) {
    if (count < 0)
        return wm_refuse("the number of steps must be 0 or more, not %" PRId64, count);
    WM_TRY(make_ready(session));
    wm_memory_store_free(&session->recent);
    const double began = wm_wall_seconds();
    const wm_status status = commit(session, take_steps(&session->simulation, count));
    session->step_seconds += wm_wall_seconds() - began;
    return status;
}

static bool lies_in(const char *name, const char *folder) {
    return strncmp(name, folder, strlen(folder)) == 0;
}

// Leaves `request->unit` NULL unless the name is a control's.
static wm_status control(wavemote *session, wm_control *request) {
    const wm_simulation *simulation = &session->simulation;
    if (!lies_in(request->name, "sph/bodies/"))
        return WM_OK;
    WM_TRY(make_ready(session));
    wm_memory_store_free(&session->recent);
    WM_TRY(simulation->type->control ? simulation->type->control(simulation->model, request) : WM_OK);
    return request->unit ? WM_OK : wm_refuse("there is no property '%s', since no body moves", request->name);
}

wm_status wm_session_read(wavemote *session, const char *property, wavemote_array *array) {
    WM_TRY(make_ready(session));
    wm_control request = {.name = property};
    WM_TRY(control(session, &request));
    wm_arena_free(&session->results);
    if (request.unit) {
        *array = (wavemote_array){NULL, request.count, {1, 1, 1}, (int)request.count, request.unit};
        WM_COPY(&session->results, array->values, request.values, request.count);
        return WM_OK;
    }
    WM_TRY(hold_property(session, property));
    return wm_properties_read(&session->recent, property, &session->results, array);
}

// Only the first rank has the values.
static wm_status change_store(const wavemote *session, wm_memory_store *store, const char *property,
                              const double *values, size_t count) {
    WM_TRY(wm_ranks_agree(session->ranks,
                          is_first(session)
                              ? wm_properties_write(store, wm_session_case(session), property, values, count)
                              : WM_OK));
    // One write can change other properties of its set.
    const size_t folder = (size_t)(wm_path_name(property) - property);
    for (const wm_memory_item *item = store->list.items; item < store->list.items + store->list.count; item++)
        if (item->bytes && strncmp(item->path, property, folder) == 0)
            WM_TRY(wm_ranks_broadcast(session->ranks, item->bytes,
                                      wm_memory_item_count(item) * wm_type_size(item->property.type), 0));
    return WM_OK;
}

// Particles that are moved must be sorted and shared out anew.
static bool can_be_amended(const char *property) {
    return lies_in(property, "fdtd/") ||
           (lies_in(property, "sph/fluid/") && strcmp(property, "sph/fluid/position") != 0);
}

static wm_status amend(wavemote *session, const char *property) {
    const wm_status status = wm_memory_store_amend(&session->recent, property, &session->simulation);
    wm_memory_store_free(&session->recent);
    return status == WM_OK ? wm_simulation_drain(&session->simulation) : status;
}

wm_status wm_session_write(wavemote *session, const char *property, const double *values, size_t count) {
    struct {
        size_t count;
        double values[3];
    } few = {.count = values ? count : 0};
    for (size_t index = 0; index < WM_MIN(few.count, WM_COUNT(few.values)); index++)
        few.values[index] = values[index];
    WM_TRY(wm_ranks_broadcast(session->ranks, &few, sizeof few, 0));
    wm_control request = {property, true, few.count, {few.values[0], few.values[1], few.values[2]}, NULL};
    WM_TRY(control(session, &request));
    if (request.unit)
        return WM_OK;
    if (session->pending.list.count > 0 || !can_be_amended(property)) {
        WM_TRY(hold_state(session));
        return change_store(session, &session->pending, property, values, count);
    }
    WM_TRY(hold_property(session, property));
    WM_TRY(change_store(session, &session->recent, property, values, count));
    return commit(session, amend(session, property));
}

static wm_status refuse_name(const char *what, const char *name, const wm_text *known) {
    return wm_refuse("there is no %s '%s'; there is%s", what, name,
                     known->length > 0 ? wm_text_string(known) : " none");
}

static wm_status copy_column(const wm_probe_table *table, const char *name, wm_arena *arena,
                             wavemote_array *array) {
    size_t column = 0;
    WM_SCOPED(wm_text_free) wm_text known = {0};
    for (; column < table->column_count && strcmp(table->columns[column].name, name) != 0; column++)
        wm_text_print(&known, "%s '%s'", column > 0 ? "," : "", table->columns[column].name);
    if (column == table->column_count)
        return refuse_name("column", name, &known);
    const size_t rows = wm_probe_table_rows(table);
    *array = (wavemote_array){.count = rows, .size = {rows, 1, 1}, .components = 1};
    WM_TRY_MEMORY(array->unit = wm_arena_print(arena, "%s", table->columns[column].unit));
    WM_TAKE(arena, array->values, rows);
    for (size_t row = 0; row < rows; row++)
        array->values[row] = table->values.items[row * table->column_count + column];
    return WM_OK;
}

wm_status wm_session_probe(wavemote *session, const char *probe, const char *column, wavemote_array *array) {
    WM_TRY(make_ready(session));
    wm_arena_free(&session->results);
    const wm_probe_tables *tables = &session->simulation.probes;
    size_t index = 0;
    WM_SCOPED(wm_text_free) wm_text known = {0};
    for (; index < tables->list.count && strcmp(tables->list.items[index]->name, probe) != 0; index++)
        wm_text_print(&known, "%s '%s'", index > 0 ? "," : "", tables->list.items[index]->name);
    if (index == tables->list.count)
        return refuse_name("probe", probe, &known);
    if (tables->list.items[index]->derived)
        WM_TRY(wm_simulation_conclude(&session->simulation));
    return copy_column(tables->list.items[index], column, &session->results, array);
}

const char *wm_session_warnings(wavemote *session) {
    const wm_lines *lines = &session->console.warnings;
    wm_text_free(&session->warnings);
    for (size_t index = 0; index < lines->count; index++)
        wm_text_print(&session->warnings, "%s\n", lines->items[index]);
    return wm_text_string(&session->warnings);
}

static wm_status prepare_place(const char *path) {
    const wm_path_kind kind = wm_path_kind_of(path);
    if (kind != WM_NOTHING && (kind != WM_PLAIN_FILE || !wm_seal_is_present(path)))
        return wm_refuse("%s exists and is not a checkpoint, so it is not replaced", path);
    WM_TRY(wm_folder_make(wm_path_parent(path).text));
    return wm_folder_remove_partials(wm_path_parent(path).text, wm_path_name(path));
}

wm_status wm_session_checkpoint(wavemote *session, const char *path) {
    WM_TRY(make_ready(session));
    WM_TRY(wm_ranks_agree(session->ranks, is_first(session) ? prepare_place(path) : WM_OK));
    WM_SCOPED(wm_snapshots_close) wm_snapshots snapshots = {0};
    wm_text no_warnings = {0};
    const wm_checkpoint_parts parts = checkpoint_parts(session, &snapshots, &no_warnings);
    WM_TRY(wm_checkpoint_write(path, &parts, NULL, &(wm_checkpoint_sizes){0}));
    if (!is_first(session))
        return WM_OK;
    WM_TRY(wm_file_publish(path));
    return wm_file_sync(wm_path_parent(path).text);
}
