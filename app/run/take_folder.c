// Makes a folder the run's own. All refusals come before the first change.
#include "app/run/driver.h"

#include "app/run/inventory.h"
#include "engine/util/scoped.h"
#include "io/results/own_files.h"

static wm_status require_room(const wm_driver *run, const wm_inventory *found) {
    const wm_probe_tables *probes = &run->simulation.probes;
    // A resume sets a checkpoint aside that it cannot recognise, as it may be a damaged one.
    const bool has_looked = run->is_resumed || run->has_damaged_checkpoints;
    WM_TRY(wm_inventory_require_ours(found,
                                     WM_SUMMARY_FILE | WM_RESULTS_FILE |
                                         (has_looked ? 0 : WM_CHECKPOINT_FILE) |
                                         (run->description->snapshots.every > 0 ? WM_SNAPSHOT_FILE : 0),
                                     NULL));
    for (size_t index = 0; index < probes->list.count; index++) {
        const wm_probe_table *table = probes->list.items[index];
        const wm_path paths[] = {wm_run_folder_probe(&run->folder, table->name),
                                 wm_driver_network_path(run, table)};
        for (size_t path = 0; path < WM_COUNT(paths); path++)
            WM_TRY(wm_inventory_require_ours(found, WM_PROBE_FILE, paths[path].text));
    }
    const wm_run_request *request = run->request;
    WM_TRY(request->description ? wm_inventory_spare_input(found, request->description) : WM_OK);
    return request->overwrite || run->is_resumed || run->starts_again ||
                   !wm_inventory_has_ours(found, WM_ANY_RUN_FILE & ~WM_DAMAGED_FILE)
               ? WM_OK
               : wm_driver_refuse_results(run);
}

// No new checkpoint may replace a file that is not known to be one, nor the last trace of a run's state.
static wm_status set_checkpoints_aside(const wm_driver *run) {
    for (size_t index = 0; index < WM_COUNT(wm_checkpoint_names); index++) {
        const wm_path path = wm_run_folder_file(&run->folder, wm_checkpoint_names[index]);
        if (run->has_damaged_checkpoints ||
            (run->is_resumed && !wm_file_is_ours(path.text) && !wm_file_is_empty(path.text)))
            WM_TRY(wm_file_set_aside(path.text, WM_DAMAGED_ENDING));
    }
    return WM_OK;
}

static wm_status make_room(wm_driver *run, const wm_inventory *found) {
    // A report on earlier results would mislead. A run that starts again keeps its case in results.h5.
    const unsigned outdated = run->request->overwrite ? WM_ANY_RUN_FILE
                              : run->is_resumed       ? WM_REPORT_FILE | WM_SNAPSHOT_FILE
                                                : WM_ANY_RUN_FILE & ~(WM_DAMAGED_FILE | WM_RESULTS_FILE);
    wm_run_folder_sign(&run->folder);
    WM_TRY(wm_run_folder_tidy(&run->folder));
    WM_TRY(set_checkpoints_aside(run));
    WM_TRY(wm_inventory_remove(found, outdated));
    WM_TRY(wm_snapshots_write_indexes(&run->snapshots));
    const wm_probe_tables *probes = &run->simulation.probes;
    WM_TAKE(&run->arena, run->probe_files, probes->list.count);
    for (size_t index = 0; index < probes->list.count; index++)
        wm_growing_file_adopt(&run->probe_files[index],
                              wm_run_folder_probe(&run->folder, probes->list.items[index]->name).text);
    return WM_OK;
}

static wm_status prepare_folder(wm_driver *run) {
    wm_run_folder *folder = &run->folder;
    if (!folder->is_locked) {
        WM_TRY(wm_folder_make(folder->path));
        WM_TRY(wm_run_folder_lock(folder));
    }
    WM_SCOPED(wm_inventory_free) wm_inventory found = {0};
    WM_TRY(wm_inventory_take(folder, &run->simulation.probes, &run->snapshots, &found));
    WM_TRY(require_room(run, &found));
    return make_room(run, &found);
}

wm_status wm_driver_take_folder(wm_driver *run) {
    WM_TRY(wm_ranks_agree(run->ranks, run->is_first ? prepare_folder(run) : WM_OK));
    // The probes of a resumed run stay as they are until its summary says that it is running.
    run->owns_folder = !run->is_resumed;
    // With the case in results.h5, a run that is killed before its first checkpoint can be resumed too.
    WM_TRY(run->is_resumed ? WM_OK : wm_driver_write_probes(run, false));
    WM_TRY(wm_driver_gather_figures(run));
    WM_TRY(wm_driver_write_summary(run));
    run->owns_folder = true;
    return WM_OK;
}
