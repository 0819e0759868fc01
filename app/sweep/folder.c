// Decides whether a folder may take this sweep's results, and clears it on request.
#include "app/sweep/driver.h"

#include "app/run/inventory.h"
#include "engine/util/scoped.h"
#include "io/results/own_files.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define QUEUE_PREFIX ".queue-"

static bool is_number(const char *name) {
    return name[strspn(name, "0123456789")] == '\0';
}

static wm_status remove_results(wm_run_folder *folder) {
    WM_SCOPED(wm_inventory_free) wm_inventory found = {0};
    WM_TRY(wm_inventory_take(folder, NULL, NULL, &found));
    wm_run_folder_sign(folder);
    WM_TRY(wm_run_folder_tidy(folder));
    return wm_inventory_remove(&found, WM_ANY_RUN_FILE);
}

// A link may lead to results that are not the sweep's, and is left alone.
static wm_status clear_run(const char *path) {
    wm_run_folder folder = {.path = path};
    if (wm_path_kind_of(path) != WM_FOLDER)
        return WM_OK;
    wm_status status = wm_run_folder_lock(&folder);
    if (status == WM_OK)
        status = remove_results(&folder);
    wm_run_folder_unlock(&folder);
    // It goes only if it is empty.
    rmdir(path);
    return status;
}

static bool is_run_name(const char *name) {
    return is_number(name) && strcmp(name, wm_path_print("%04llu", strtoull(name, NULL, 10)).text) == 0;
}

static wm_status check_numbered_run(void *context, const char *folder, const char *name) {
    const wm_sweeper *sweep = context;
    const wm_path path = wm_path_print("%s/%s", folder, name);
    if (!is_run_name(name))
        return WM_OK;
    if (strtoull(name, NULL, 10) < sweep->plan->run_count)
        WM_TRY(wm_require_plain_folder(path.text));
    return wm_path_kind_of(path.text) == WM_FOLDER
               ? wm_run_folder_check_links(&(wm_run_folder){.path = path.text})
               : WM_OK;
}

static wm_status remove_claim(void *context, const char *folder, const char *name) {
    (void)context;
    const wm_path path = wm_path_print("%s/%s", folder, name);
    return is_number(name) && wm_file_is_empty(path.text) ? wm_file_remove(path.text) : WM_OK;
}

wm_status wm_sweeper_remove_queue(const char *queue) {
    WM_TRY(wm_folder_visit(queue, remove_claim, NULL));
    rmdir(queue);
    return WM_OK;
}

static wm_status remove_old_queue(void *context, const char *folder, const char *name) {
    (void)context;
    const wm_path path = wm_path_print("%s/%s", folder, name);
    return fnmatch(QUEUE_PREFIX "??????", name, 0) == 0 && wm_path_kind_of(path.text) == WM_FOLDER
               ? wm_sweeper_remove_queue(path.text)
               : WM_OK;
}

static wm_status refuse_busy(const char *folder) {
    return wm_refuse("another sweep is using %s; to stop it, create the file %s/" WM_STOP_NAME, folder,
                     folder);
}

// sweep.h5 goes last: while it is there, no other case is let in.
static wm_status clear_sweep(const wm_sweeper *sweep) {
    const wm_path runs = wm_sweeper_file(sweep, WM_RUNS_NAME),
                  report = wm_sweeper_file(sweep, WM_REPORT_NAME),
                  estimates = wm_sweeper_file(sweep, WM_CONVERGENCE_CSV_NAME);
    // A folder with a higher number is the user's copy.
    WM_SCOPED(wm_sweep_table_free) wm_sweep_table table = {0};
    const bool has_table =
        wm_sweep_file_read(wm_sweeper_file(sweep, WM_SWEEP_FILE_NAME).text, &table) == WM_OK;
    const size_t run_count = has_table ? table.run_count : sweep->plan->run_count;
    for (size_t run = 0; run < run_count; run++)
        WM_TRY(clear_run(wm_sweeper_run_folder(sweep, run).text));
    rmdir(runs.text);
    WM_TRY(wm_file_is_ours(report.text) ? wm_file_remove(report.text) : WM_OK);
    WM_TRY(wm_sweeper_owns_csv(sweep, WM_CONVERGENCE_CSV_NAME) ? wm_file_remove(estimates.text) : WM_OK);
    WM_TRY(wm_file_remove(wm_sweeper_file(sweep, WM_SWEEP_CSV_NAME).text));
    return wm_file_remove(wm_sweeper_file(sweep, WM_SWEEP_FILE_NAME).text);
}

bool wm_sweep_folder_has_results(const char *folder) {
    return wm_file_is_ours(wm_path_print("%s/" WM_SWEEP_FILE_NAME, folder).text);
}

static wm_status refuse_change(const wm_sweeper *sweep, const char *what) {
    return wm_refuse("the case has changed since the sweep in %s began (%s), and results are never mixed; "
                     "--overwrite replaces them, -o chooses another folder, and with the case as it was, "
                     "--set 'sweep.collect.NAME=...' collects more from them",
                     sweep->request->folder, what);
}

static wm_status compare_table(const wm_sweeper *sweep) {
    WM_SCOPED(wm_input_close) wm_input_hdf5 file = {0};
    const wm_status status =
        wm_input_open(wm_sweeper_file(sweep, WM_SWEEP_FILE_NAME).text, &wm_sweep_format, &file);
    if (status != WM_OK) {
        wm_error_set((wm_location){0}, "%s; remove it, and the table is made again from the runs",
                     wm_error_cause());
        return status;
    }
    char fingerprint[sizeof sweep->fingerprint] = "";
    wm_input_text_attribute(&file, "/", "fingerprint", fingerprint, sizeof fingerprint);
    if (strcmp(fingerprint, sweep->fingerprint) == 0)
        return WM_OK;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_stored_case stored;
    WM_TRY(wm_stored_case_read(&file, &arena, &stored));
    const char *changed = NULL;
    WM_TRY(wm_stored_case_find_changed_file(&stored, sweep->plan->base, &changed));
    if (changed)
        return refuse_change(sweep, wm_path_print("%s differs", changed).text);
    // Saving a file as UTF-8 changes the fingerprint, so the runs are left to tell.
    return stored.is_version_1
               ? WM_OK
               : refuse_change(sweep, "the --set options differ, or a file that the case names");
}

static wm_status require_same_runs(const wm_sweeper *sweep) {
    for (size_t run = 0; run < sweep->plan->run_count; run++) {
        const wm_path path = wm_sweeper_run_folder(sweep, run);
        if (wm_sweeper_finds_other_case(sweep, run))
            return refuse_change(sweep, wm_path_print("%s holds another case", path.text).text);
    }
    return WM_OK;
}

// Refuses unless all that the folder holds is from this sweep.
static wm_status require_same_sweep(const wm_sweeper *sweep) {
    const char *folder = sweep->request->folder;
    const wm_run_folder as_run = {.path = folder};
    if (wm_run_folder_has_results(&as_run))
        return wm_refuse("%s holds the results of a single run; --overwrite replaces them, and -o chooses "
                         "another folder",
                         folder);
    WM_TRY(wm_sweep_folder_has_results(folder) ? compare_table(sweep) : WM_OK);
    return require_same_runs(sweep);
}

// The shards of one job array all say --overwrite, and must not undo each other's work.
static wm_status clear_shard(const wm_sweeper *sweep) {
    for (size_t run = 0; run < sweep->plan->run_count; run++) {
        if (!wm_sweeper_owns(sweep, run))
            continue;
        if (!wm_sweep_lock(&sweep->locks, WM_LOCK_FIRST_RUN + run, false, wm_lock_patience))
            return refuse_busy(sweep->request->folder);
        WM_TRY(clear_run(wm_sweeper_run_folder(sweep, run).text));
        wm_sweep_unlock(&sweep->locks, WM_LOCK_FIRST_RUN + run);
    }
    return WM_OK;
}

static wm_status settle_contents(wm_sweeper *sweep) {
    const wm_sweep_request *request = sweep->request;
    if (!request->overwrite)
        return require_same_sweep(sweep);
    if (request->shard_count > 1 && require_same_sweep(sweep) == WM_OK)
        return clear_shard(sweep);
    if (!wm_sweep_lock(&sweep->locks, WM_LOCK_IN_USE, false, wm_lock_patience))
        return refuse_busy(request->folder);
    if (wm_run_folder_has_results(&(wm_run_folder){.path = request->folder}))
        WM_TRY(clear_run(wm_sweeper_file(sweep, ".").text));
    WM_TRY(clear_sweep(sweep));
    return require_same_runs(sweep);
}

static wm_status prepare(wm_sweeper *sweep) {
    const char *folder = sweep->request->folder;
    const wm_path runs = wm_sweeper_file(sweep, WM_RUNS_NAME);
    WM_TRY(wm_require_plain_folder(runs.text));
    WM_TRY(wm_folder_visit(runs.text, check_numbered_run, sweep));
    WM_TRY(wm_sweeper_require_own_table(sweep));
    WM_TRY(settle_contents(sweep));
    // What an earlier sweep has left can go only while no other is alive.
    if (wm_sweep_lock(&sweep->locks, WM_LOCK_IN_USE, false, 0)) {
        WM_TRY(wm_folder_visit(folder, remove_old_queue, NULL));
        WM_TRY(wm_folder_remove_partials(folder, "@(" WM_SWEEP_FILE_NAME "|" WM_SWEEP_CSV_NAME
                                                 "|" WM_CONVERGENCE_CSV_NAME "|" WM_REPORT_NAME ")"));
        WM_TRY(wm_run_folder_lift_stop(&(wm_run_folder){.path = folder}));
    }
    if (!wm_sweep_lock(&sweep->locks, WM_LOCK_IN_USE, true, wm_lock_patience))
        return refuse_busy(folder);
    WM_SCOPED(wm_sweep_table_free) wm_sweep_table table = {0};
    WM_TRY(wm_sweeper_write_table(sweep, &table));
    if (sweep->group_count == 1)
        return WM_OK;
    wm_path queue = wm_sweeper_file(sweep, QUEUE_PREFIX "XXXXXX");
    if (!mkdtemp(queue.text))
        return wm_fail_file("write in the folder", folder);
    sweep->queue = queue;
    return WM_OK;
}

wm_status wm_sweeper_take_folder(wm_sweeper *sweep) {
    const char *folder = sweep->request->folder;
    WM_TRY(wm_path_is_folder(folder) ? WM_OK : wm_run_folder_check_parent(&(wm_run_folder){.path = folder}));
    WM_TRY(wm_folder_make(folder));
    WM_TRY(wm_sweep_locks_open(folder, true, &sweep->locks));
    WM_TRY(wm_sweeper_lock_table(sweep));
    const wm_status status = prepare(sweep);
    wm_sweep_unlock(&sweep->locks, WM_LOCK_TABLE);
    return status;
}
