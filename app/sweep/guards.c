// Keeps a sweep from replacing a file that it did not write, or that it reads.
#include "app/sweep/driver.h"

#include "app/run/inventory.h"
#include "io/results/own_files.h"
#include "io/results/sweep_csv.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

wm_status wm_sweeper_require_own_table(const wm_sweeper *sweep) {
    const wm_path file = wm_sweeper_file(sweep, WM_SWEEP_FILE_NAME),
                  runs = wm_sweeper_file(sweep, WM_SWEEP_CSV_NAME),
                  estimates = wm_sweeper_file(sweep, WM_CONVERGENCE_CSV_NAME);
    WM_TRY(wm_require_replaceable(file.text));
    if (sweep->plan->converges && wm_path_kind_of(estimates.text) != WM_NOTHING &&
        !wm_convergence_csv_is_ours(estimates.text))
        return wm_refuse_foreign(estimates.text);
    if (wm_path_kind_of(runs.text) == WM_NOTHING)
        return WM_OK;
    wm_sweep_table table;
    const bool has_table = wm_sweep_file_read(file.text, &table) == WM_OK;
    const bool is_ours =
        (wm_path_exists(file.text) || wm_path_is_folder(wm_sweeper_file(sweep, WM_RUNS_NAME).text)) &&
        wm_sweep_csv_is_ours(runs.text, has_table ? &table : NULL);
    wm_sweep_table_free(&table);
    return is_ours ? WM_OK : wm_refuse_foreign(runs.text);
}

static wm_status spare_input_in_run(const char *path, const wm_case *description) {
    wm_inventory found;
    wm_status status = wm_inventory_take(&(wm_run_folder){.path = path}, NULL, NULL, &found);
    if (status == WM_OK)
        status = wm_inventory_spare_input(&found, description);
    wm_inventory_free(&found);
    return status;
}

wm_status wm_sweeper_spare_input(const wm_sweeper *sweep, const wm_case *description) {
    static const char *const names[] = {WM_REPORT_NAME, WM_SWEEP_CSV_NAME, WM_CONVERGENCE_CSV_NAME,
                                        WM_SWEEP_FILE_NAME};
    char folder[PATH_MAX], input[PATH_MAX];
    if (!realpath(sweep->request->folder, folder))
        return WM_OK;
    for (size_t index = 0; index < WM_COUNT(names); index++)
        WM_TRY(wm_case_spare_input(description, wm_sweeper_file(sweep, names[index]).text));
    // Only a run's folder that holds an input needs a closer look.
    for (size_t index = 0; index < description->file_count; index++) {
        if (!realpath(wm_case_input_path(description, index).text, input))
            continue;
        wm_path run = wm_path_parent(input);
        if (fnmatch("@(" WM_PROBES_NAME "|" WM_SNAPSHOTS_NAME ")", wm_path_name(run.text), FNM_EXTMATCH) == 0)
            run = wm_path_parent(run.text);
        if (wm_run_folder_has_results(&(wm_run_folder){.path = run.text}) &&
            (strcmp(run.text, folder) == 0 ||
             strcmp(wm_path_parent(run.text).text, wm_path_print("%s/" WM_RUNS_NAME, folder).text) == 0))
            WM_TRY(spare_input_in_run(run.text, description));
    }
    return WM_OK;
}
