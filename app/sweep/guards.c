// Keeps a sweep from replacing a file that it did not write, or that it reads.
#include "app/sweep/driver.h"

#include "app/run/inventory.h"
#include "engine/util/scoped.h"
#include "io/results/own_files.h"
#include "io/results/sweep_csv.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

// sweep.h5 is written first, and a kill may come before the CSV files follow it.
bool wm_sweeper_owns_csv(const wm_sweeper *sweep, const char *name) {
    const wm_path file = wm_sweeper_file(sweep, WM_SWEEP_FILE_NAME), path = wm_sweeper_file(sweep, name);
    if (!wm_path_exists(file.text) && !wm_path_is_folder(wm_sweeper_file(sweep, WM_RUNS_NAME).text))
        return false;
    WM_SCOPED(wm_sweep_table_free) wm_sweep_table table = {0};
    const bool has_table =
        !wm_file_is_older(path.text, file.text) && wm_sweep_file_read(file.text, &table) == WM_OK;
    return strcmp(name, WM_SWEEP_CSV_NAME) == 0
               ? wm_sweep_csv_is_ours(path.text, has_table ? &table : NULL)
               : wm_convergence_csv_is_ours(path.text, has_table ? &table : NULL);
}

wm_status wm_sweeper_require_own_table(const wm_sweeper *sweep) {
    static const char *const names[] = {WM_SWEEP_CSV_NAME, WM_CONVERGENCE_CSV_NAME};
    WM_TRY(wm_require_replaceable(wm_sweeper_file(sweep, WM_SWEEP_FILE_NAME).text));
    for (size_t index = 0; index < (sweep->plan->converges ? 2U : 1U); index++) {
        const wm_path path = wm_sweeper_file(sweep, names[index]);
        if (wm_path_kind_of(path.text) != WM_NOTHING && !wm_sweeper_owns_csv(sweep, names[index]))
            return wm_refuse_foreign(path.text);
    }
    return WM_OK;
}

static wm_status spare_input_in_run(const char *path, const wm_case *description) {
    WM_SCOPED(wm_inventory_free) wm_inventory found = {0};
    WM_TRY(wm_inventory_take(&(wm_run_folder){.path = path}, NULL, NULL, &found));
    return wm_inventory_spare_input(&found, description);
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
