#include "app/design/folder.h"

#include "app/run/inventory.h"
#include "app/sweep/sweep.h"
#include "io/files/export_file.h"
#include "io/results/design_file.h"
#include "io/results/optimization.h"
#include "io/results/own_files.h"

static wm_status check_files(const wm_run_folder *folder, const wm_case *description, bool has_record) {
    if (wm_run_folder_has(folder, WM_SUMMARY_NAME) || wm_run_folder_has(folder, WM_RESULTS_NAME) ||
        wm_sweep_folder_has_results(folder->path))
        return wm_refuse("%s holds the results of a run or a sweep; -o chooses another folder", folder->path);
    WM_TRY(wm_require_replaceable(wm_run_folder_file(folder, WM_OPTIMIZATION_NAME).text));
    WM_TRY(wm_require_replaceable(wm_run_folder_file(folder, WM_REPORT_NAME).text));
    WM_TRY(wm_require_plain_folder(wm_run_folder_file(folder, WM_ITERATIONS_NAME).text));
    WM_TRY(wm_require_plain_folder(wm_run_folder_file(folder, WM_FINAL_NAME).text));
    WM_TRY(wm_design_file_require_place(wm_run_folder_file(folder, WM_DESIGN_NAME).text, &wm_design_format));
    WM_TRY(wm_export_file_check(wm_run_folder_file(folder, WM_HISTORY_NAME).text));
    WM_TRY(wm_export_file_check(wm_run_folder_file(folder, WM_LAYOUT_NAME).text));
    static const char *const names[] = {WM_DESIGN_NAME, WM_LAYOUT_NAME, WM_HISTORY_NAME};
    for (size_t index = 0; index < WM_COUNT(names); index++)
        WM_TRY(wm_case_spare_input(description, wm_run_folder_file(folder, names[index]).text));
    if (!has_record &&
        (wm_run_folder_has(folder, WM_DESIGN_NAME) || wm_run_folder_has(folder, WM_FINAL_NAME)))
        return wm_refuse("%s holds a " WM_DESIGN_NAME " or a folder '" WM_FINAL_NAME
                         "' already; move it away, or write elsewhere",
                         folder->path);
    return WM_OK;
}

static wm_status check_same_case(const char *folder, const wm_case *description, bool *is_finished) {
    WM_SCOPED(wm_optimization_free) wm_optimization record = {0};
    const char *changed = NULL;
    WM_TRY_CONTEXT(wm_optimization_read(folder, &record), "only --overwrite can start again");
    WM_TRY(wm_stored_case_find_changed_file(&record.stored, description, &changed));
    *is_finished = strcmp(record.status, "finished") == 0;
    if (!changed && wm_stored_case_has_overrides_of(&record.stored, description))
        return WM_OK;
    return wm_refuse(
        "%s holds another optimisation: %s differs. -o chooses another folder, --overwrite replaces it, "
        "and 'wavemote resume %s' continues it as it was",
        folder, changed ? changed : "--set", wm_path_quote(folder).text);
}

wm_status wm_design_folder_take(wm_run_folder *folder, const wm_case *description, bool overwrite,
                                bool *is_finished) {
    WM_TRY(wm_folder_make(folder->path));
    WM_TRY(wm_run_folder_lock(folder));
    const bool has_record = wm_folder_has_optimization(folder->path);
    WM_TRY(has_record && !overwrite ? check_same_case(folder->path, description, is_finished) : WM_OK);
    if (*is_finished)
        return wm_iterations_remove(folder->path);
    WM_TRY(check_files(folder, description, has_record));
    WM_TRY(wm_run_folder_lift_stop(folder));
    wm_run_folder_sign(folder);
    WM_TRY(wm_folder_remove_partials(folder->path, "*"));
    return has_record && !overwrite ? WM_OK : wm_iterations_remove(folder->path);
}
