// Checks every run, as `check` would, and its `collect` expressions, before any run starts.
#include "app/sweep/collect.h"
#include "app/sweep/driver.h"

#include "app/run/folder.h"
#include "engine/util/log.h"
#include "engine/util/scoped.h"
#include "io/files/journal.h"
#include "io/results/results.h"

#include <string.h>

static uint64_t checksum_of(const wm_stored_case *stored) {
    uint64_t checksum = stored->end != NULL;
    for (size_t index = 0; index < stored->file_count; index++)
        checksum = wm_checksum_extend(checksum, stored->files[index].bytes, stored->files[index].size);
    for (size_t index = 0; index < stored->override_count; index++)
        checksum = wm_checksum_extend(checksum, stored->overrides[index], strlen(stored->overrides[index]));
    return checksum;
}

uint64_t wm_case_checksum(const wm_case *description) {
    const wm_stored_case stored = wm_stored_case_of(description);
    return checksum_of(&stored);
}

static bool read_case_of_run(const char *folder, wm_arena *arena, wm_stored_case *stored) {
    const wm_path path = wm_path_print("%s/" WM_RESULTS_NAME, folder);
    WM_SCOPED(wm_input_close) wm_input_hdf5 file = {0};
    return wm_path_kind_of(path.text) == WM_PLAIN_FILE &&
           wm_input_open(path.text, &wm_results_format, &file) == WM_OK &&
           wm_stored_case_read(&file, arena, stored) == WM_OK;
}

bool wm_run_checksum(const char *folder, uint64_t *checksum) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_stored_case stored;
    const bool found = read_case_of_run(folder, &arena, &stored);
    *checksum = found ? checksum_of(&stored) : 0;
    return found;
}

bool wm_sweeper_finds_other_case(const wm_sweeper *sweep, size_t run) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_stored_case stored;
    WM_SCOPED(wm_case_release) wm_case *description = NULL;
    const char *changed = NULL;
    bool differs = read_case_of_run(wm_sweeper_run_folder(sweep, run).text, &arena, &stored) &&
                   checksum_of(&stored) != sweep->checksums[run];
    // Saving a file as UTF-8 changes the checksum, but not the case.
    if (differs && stored.is_version_1 && !stored.end &&
        wm_sweep_plan_read_run(sweep->plan, run, &description, NULL) == WM_OK &&
        wm_stored_case_find_changed_file(&stored, description, &changed) == WM_OK)
        differs = changed || !wm_stored_case_has_overrides_of(&stored, description);
    return differs;
}

static wm_status check_collect(wm_sweeper *sweep, size_t run, const wm_collect_input *input) {
    for (size_t index = 0; index < sweep->plan->collect_count; index++) {
        const wm_node *entry = &sweep->plan->collect[index];
        wm_collected result;
        WM_TRY_CONTEXT(wm_error_place(wm_collect(input, entry->text, &result), entry->where), "in '%.60s'",
                       entry->text);
        if (run == 0)
            sweep->result_dimensions[index] = result.dimension;
    }
    return WM_OK;
}

// Each run keeps its own copy of the files that the case names, and what it makes of them is larger still.
static uint64_t bytes_needed(const wm_sweeper *sweep, const wm_case *description) {
    uint64_t input = 0;
    for (size_t index = 0; index < description->file_count; index++)
        input += description->files[index].size;
    return WM_MAX(wm_device_planned_bytes(sweep->partitions->devices[0]), 4 * input);
}

static wm_status check_run(wm_sweeper *sweep, size_t run) {
    wm_ranks *ranks = sweep->partitions->ranks;
    WM_SCOPED(wm_case_release) wm_case *description = NULL;
    wm_case_source source;
    WM_SCOPED(wm_simulation_destroy) wm_simulation simulation = {0};
    WM_TRY(wm_ranks_agree(ranks, wm_sweep_plan_read_run(sweep->plan, run, &description, &source)));
    WM_TRY(wm_ranks_agree(ranks, wm_sweeper_spare_input(sweep, description)));
    wm_device_reset_peak(sweep->partitions->devices[0]);
    WM_TRY(wm_ranks_agree(
        ranks, wm_models_create(sweep->request->models, description, sweep->partitions, &simulation)));
    sweep->checksums[run] = wm_case_checksum(description);
    sweep->planned_bytes[run] = bytes_needed(sweep, description);
    const wm_collect_input input = {&source.parameters, &simulation.probes, description->time.end.value,
                                    NULL};
    return wm_ranks_agree(ranks, check_collect(sweep, run, &input));
}

static wm_status check_and_blame(wm_sweeper *sweep, size_t run) {
    const wm_status status = check_run(sweep, run);
    // Otherwise the next agreement would bring back the message without the run's name.
    WM_TRY(wm_ranks_recover(sweep->partitions->ranks));
    return wm_sweep_plan_blame(sweep->plan, run, status);
}

wm_status wm_sweeper_validate(wm_sweeper *sweep) {
    const wm_sweep_plan *plan = sweep->plan;
    WM_TAKE(&sweep->arena, sweep->checksums, plan->run_count);
    WM_TAKE(&sweep->arena, sweep->planned_bytes, plan->run_count);
    WM_TAKE(&sweep->arena, sweep->result_dimensions, plan->collect_count);
    WM_TRY(wm_ranks_agree(sweep->world, wm_sweeper_spare_input(sweep, plan->base)));
    // Each run gives its warnings again when its turn comes.
    wm_log_set_sink(NULL, NULL);
    wm_status status = WM_OK;
    for (size_t run = sweep->group; status == WM_OK && run < plan->run_count; run += sweep->group_count)
        status = check_and_blame(sweep, run);
    wm_console_listen(sweep->request->console);
    WM_TRY(wm_ranks_agree(sweep->world, status));
    WM_TRY(wm_ranks_reduce(sweep->world, sweep->checksums, plan->run_count, WM_U64, WM_MAXIMUM));
    WM_TRY(wm_ranks_reduce(sweep->world, sweep->planned_bytes, plan->run_count, WM_U64, WM_MAXIMUM));
    snprintf(sweep->fingerprint, sizeof sweep->fingerprint, "%016" PRIx64,
             wm_hash_bytes(sweep->checksums, plan->run_count * sizeof *sweep->checksums));
    return wm_ranks_broadcast(sweep->world, sweep->result_dimensions,
                              plan->collect_count * sizeof *sweep->result_dimensions, 0);
}
