#include "app/run/driver.h"

#include "app/run/networks.h"
#include "io/formats/probe_csv.h"
#include "io/hdf5/results.h"

#include <unistd.h>

static wm_status write_probe_files(const wm_driver *run) {
    const wm_probe_tables *probes = &run->simulation.probes;
    WM_TRY(wm_results_write(wm_run_folder_file(&run->folder, WM_RESULTS_NAME).text, &run->stored, probes));
    if (probes->list.count > 0)
        WM_TRY(wm_folder_make(wm_run_folder_file(&run->folder, WM_PROBES_NAME).text));
    for (size_t index = 0; index < probes->list.count; index++) {
        const wm_probe_table *table = probes->list.items[index];
        WM_TRY(wm_probe_csv_write(wm_run_folder_probe(&run->folder, table->name).text, table));
        WM_TRY(wm_run_write_network(&run->folder, run->description, table));
    }
    return WM_OK;
}

wm_status wm_driver_write_probes(wm_driver *run) {
    return wm_ranks_agree(run->ranks, run->is_first ? write_probe_files(run) : WM_OK);
}

static wm_status prepare_folder(wm_driver *run) {
    wm_run_folder *folder = &run->folder;
    if (!folder->is_locked) {
        WM_TRY(wm_folder_make(folder->path));
        WM_TRY(wm_run_folder_lock(folder));
        if (!run->request->overwrite && wm_run_folder_has_results(folder))
            return wm_refuse("another run has just put its results in %s", folder->path);
    }
    WM_TRY(wm_run_folder_tidy(folder));
    if (run->request->overwrite)
        WM_TRY(wm_run_folder_clear(folder));
    if (run->has_damaged_checkpoints)
        WM_TRY(wm_run_folder_set_checkpoints_aside(folder));
    WM_TRY(wm_snapshots_prune(&run->snapshots));
    // These go only if they are empty.
    rmdir(wm_run_folder_file(folder, WM_SNAPSHOTS_NAME).text);
    rmdir(wm_run_folder_file(folder, WM_PROBES_NAME).text);
    return WM_OK;
}

wm_status wm_driver_take_folder(wm_driver *run) {
    WM_TRY(wm_ranks_agree(run->ranks, run->is_first ? prepare_folder(run) : WM_OK));
    run->owns_folder = true;
    // With the case in results.h5, a run that is killed before its first checkpoint can be resumed too.
    WM_TRY(run->is_resumed ? WM_OK : wm_driver_write_probes(run));
    WM_TRY(wm_driver_gather_figures(run));
    return wm_driver_write_summary(run);
}

// Syncs a folder that may not exist, so that its files have their names before another file counts on them.
static wm_status sync_folder(const wm_driver *run, const char *name) {
    const wm_path path = wm_run_folder_file(&run->folder, name);
    return run->is_first && wm_path_exists(path.text) ? wm_file_sync(path.text) : WM_OK;
}

// The first rank's warnings stand for all, as in the summary.
static wm_status share_warnings(wm_driver *run) {
    const wm_lines *warnings = run->is_first ? run->summary.warnings : NULL;
    wm_text *lines = &run->saved_warnings;
    wm_text_free(lines);
    for (size_t index = 0; warnings && index < warnings->count; index++)
        wm_text_print(lines, "%s\n", warnings->items[index]);
    uint64_t length = lines->length;
    WM_TRY(wm_ranks_broadcast(run->ranks, &length, sizeof length, 0));
    wm_text_print(lines, "%*s", (int)(length - lines->length), "");
    WM_TRY(wm_text_status(lines));
    return wm_ranks_broadcast(run->ranks, lines->characters, length, 0);
}

wm_status wm_driver_write_checkpoint(wm_driver *run) {
    const wm_checkpoint_parts parts = wm_driver_checkpoint_parts(run);
    WM_TRY(wm_snapshots_flush(&run->snapshots));
    WM_TRY(sync_folder(run, WM_SNAPSHOTS_NAME));
    WM_TRY(share_warnings(run));
    WM_TRY(wm_checkpoint_write(wm_run_folder_file(&run->folder, WM_CHECKPOINT_NAME).text, &parts));
    const bool keep_current = run->checkpoint_step >= 0;
    run->checkpoint_step = run->simulation.clock.step;
    return wm_ranks_agree(
        run->ranks, run->is_first ? wm_run_folder_publish_checkpoint(&run->folder, keep_current) : WM_OK);
}

wm_status wm_driver_gather_figures(wm_driver *run) {
    uint64_t bytes = 0;
    for (int local = 0; local < run->partitions->local_count; local++)
        bytes += wm_device_peak_bytes(run->partitions->devices[local]);
    WM_TRY(wm_ranks_reduce(run->ranks, &bytes, 1, WM_U64, WM_SUM));
    run->summary.device_bytes = bytes;
    return wm_simulation_figures(&run->simulation, &run->summary.figures);
}

wm_status wm_driver_write_summary(wm_driver *run) {
    wm_summary *summary = &run->summary;
    summary->steps = run->simulation.clock.step;
    summary->time = run->simulation.clock.time;
    summary->reached_end = summary->state == WM_RUN_FINISHED && wm_simulation_end_reason(&run->simulation);
    if (summary->reached_end) {
        WM_TRY(sync_folder(run, WM_PROBES_NAME));
        WM_TRY(sync_folder(run, "."));
    }
    const wm_path path = wm_run_folder_file(&run->folder, WM_SUMMARY_NAME);
    return wm_ranks_agree(run->ranks, run->is_first ? wm_summary_write(path.text, summary) : WM_OK);
}
