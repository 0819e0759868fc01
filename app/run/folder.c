#include "app/run/folder.h"

#include "io/results/own_files.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char *const result_names[] = {WM_SUMMARY_NAME, WM_PREVIOUS_CHECKPOINT_NAME, WM_CHECKPOINT_NAME,
                                           WM_RESULTS_NAME};

wm_path wm_run_folder_file(const wm_run_folder *folder, const char *name) {
    const size_t length = strlen(folder->path);
    return wm_path_print("%s%s%s", folder->path, length > 0 && folder->path[length - 1] == '/' ? "" : "/",
                         name);
}

wm_path wm_run_folder_probe(const wm_run_folder *folder, const char *probe) {
    return wm_path_print("%s/%s.csv", wm_run_folder_file(folder, WM_PROBES_NAME).text, probe);
}

bool wm_run_folder_has(const wm_run_folder *folder, const char *name) {
    return wm_path_exists(wm_run_folder_file(folder, name).text);
}

bool wm_run_folder_has_results(const wm_run_folder *folder) {
    for (size_t index = 0; index < WM_COUNT(result_names); index++)
        if (wm_file_is_ours(wm_run_folder_file(folder, result_names[index]).text))
            return true;
    return false;
}

wm_status wm_run_folder_check_parent(const wm_run_folder *folder) {
    wm_path above = wm_path_print("%s", folder->path);
    while (!wm_path_exists(above.text) && strcmp(above.text, ".") != 0)
        above = wm_path_parent(above.text);
    if (!wm_path_is_folder(above.text))
        return wm_refuse("cannot make the folder %s: %s is a file", folder->path, above.text);
    return access(above.text, W_OK | X_OK) == 0 ? WM_OK : wm_fail_file("make the folder", folder->path);
}

wm_status wm_run_folder_check_links(const wm_run_folder *folder) {
    for (size_t index = 0; index < WM_COUNT(result_names); index++) {
        const wm_path path = wm_run_folder_file(folder, result_names[index]);
        if (wm_path_kind_of(path.text) > WM_PLAIN_FILE)
            return wm_refuse_foreign(path.text);
    }
    WM_TRY(wm_require_plain_folder(wm_run_folder_file(folder, WM_PROBES_NAME).text));
    return wm_require_plain_folder(wm_run_folder_file(folder, WM_SNAPSHOTS_NAME).text);
}

wm_status wm_run_folder_lift_stop(const wm_run_folder *folder) {
    const wm_path path = wm_run_folder_file(folder, WM_STOP_NAME);
    return wm_file_is_empty(path.text) ? wm_file_remove(path.text) : wm_file_set_aside(path.text, ".done");
}

wm_status wm_run_folder_tidy(const wm_run_folder *folder) {
    static const char *const others[][2] = {{".", WM_REPORT_NAME},
                                            {WM_PROBES_NAME, "@(*.csv|" WM_NETWORK_PATTERN ")"},
                                            {WM_SNAPSHOTS_NAME, WM_SNAPSHOT_PATTERN}};
    for (size_t index = 0; index < WM_COUNT(result_names); index++)
        WM_TRY(wm_folder_remove_partials(folder->path, result_names[index]));
    for (size_t index = 0; index < WM_COUNT(others); index++)
        WM_TRY(
            wm_folder_remove_partials(wm_run_folder_file(folder, others[index][0]).text, others[index][1]));
    return WM_OK;
}

wm_status wm_run_folder_publish_checkpoint(const wm_run_folder *folder, bool keep_current) {
    const wm_path current = wm_run_folder_file(folder, WM_CHECKPOINT_NAME);
    const wm_path previous = wm_run_folder_file(folder, WM_PREVIOUS_CHECKPOINT_NAME);
    if (keep_current) {
        // With a second link, the current name is never missing. Not every file system has links.
        const wm_path second = wm_path_partial(previous.text);
        const bool linked = link(current.text, second.text) == 0;
        if (rename(linked ? second.text : current.text, previous.text) != 0 && errno != ENOENT)
            return wm_fail_file("write", previous.text);
        // Renaming does nothing if both names are links to one file already.
        WM_TRY(wm_file_remove(second.text));
    }
    WM_TRY(wm_file_publish(current.text));
    return wm_file_sync(folder->path);
}
