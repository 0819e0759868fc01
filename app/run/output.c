#include "app/run/driver.h"

#include "engine/util/clock.h"
#include "io/csv/probe_csv.h"
#include "io/results/results.h"

// results.h5 can only be written whole. Between the start and the end, that gets this share of the time.
static const double results_share = 0.01;

static wm_status write_results(wm_driver *run, bool is_interim) {
    const double began = wm_wall_seconds();
    if (is_interim && run->checkpoint_sizes.series_bytes > WM_SMALL_SERIES_BYTES &&
        run->results_seconds > results_share * (began - run->results_written))
        return WM_OK;
    WM_TRY(wm_results_write(wm_run_folder_file(&run->folder, WM_RESULTS_NAME).text, &run->stored,
                            &run->simulation.probes));
    run->results_written = wm_wall_seconds();
    run->results_seconds = run->results_written - began;
    return WM_OK;
}

static wm_status write_probe_files(wm_driver *run, bool is_interim) {
    const wm_probe_tables *probes = &run->simulation.probes;
    WM_TRY(wm_run_folder_check_signature(&run->folder));
    WM_TRY(wm_run_folder_check_links(&run->folder) == WM_OK ? WM_OK : WM_FAILED);
    WM_TRY(write_results(run, is_interim));
    if (probes->list.count > 0)
        WM_TRY(wm_folder_make(wm_run_folder_file(&run->folder, WM_PROBES_NAME).text));
    for (size_t index = 0; index < probes->list.count; index++) {
        const wm_probe_table *table = probes->list.items[index];
        WM_TRY(wm_probe_csv_update(&run->probe_files[index],
                                   wm_run_folder_probe(&run->folder, table->name).text, table));
        WM_TRY(wm_driver_write_network(run, table));
    }
    return WM_OK;
}

wm_status wm_driver_write_probes(wm_driver *run, bool is_interim) {
    return wm_ranks_agree(run->ranks, run->is_first ? write_probe_files(run, is_interim) : WM_OK);
}

wm_status wm_driver_sync_folder(const wm_driver *run, const char *name) {
    const wm_path path = wm_run_folder_file(&run->folder, name);
    return run->is_first && wm_path_exists(path.text) ? wm_file_sync(path.text) : WM_OK;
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
        WM_TRY(wm_driver_sync_folder(run, WM_PROBES_NAME));
        WM_TRY(wm_driver_sync_folder(run, "."));
    }
    const wm_path path = wm_run_folder_file(&run->folder, WM_SUMMARY_NAME);
    WM_TRY(wm_ranks_agree(run->ranks, wm_run_folder_check_signature(&run->folder)));
    return wm_ranks_agree(run->ranks, run->is_first ? wm_summary_write(path.text, summary) : WM_OK);
}
