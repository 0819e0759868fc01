#include "app/run/folder.h"

#include "engine/base/log.h"
#include "io/hdf5/results.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define LOCK_NAME ".lock"

// A killed process takes a moment to let go of the lock.
enum { LOCK_ATTEMPTS = 20, LOCK_PAUSE_NANOSECONDS = 50000000 };

// In the order of removal: a folder that was half cleared must not pass for a finished or a resumable run.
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

wm_path wm_run_folder_network(const wm_run_folder *folder, const char *probe, size_t ports) {
    return wm_path_print("%s/%s.s%zup", wm_run_folder_file(folder, WM_PROBES_NAME).text, probe, ports);
}

bool wm_run_folder_has(const wm_run_folder *folder, const char *name) {
    return wm_path_exists(wm_run_folder_file(folder, name).text);
}

bool wm_run_folder_has_results(const wm_run_folder *folder) {
    for (size_t index = 0; index < WM_COUNT(result_names); index++)
        if (wm_run_folder_has(folder, result_names[index]))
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

static bool is_still_named(int descriptor, const char *path) {
    struct stat opened, named;
    return fstat(descriptor, &opened) == 0 && stat(path, &named) == 0 && opened.st_ino == named.st_ino;
}

static wm_status try_lock(wm_run_folder *folder, const char *path) {
    folder->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (folder->lock < 0)
        return wm_fail_file("write in the folder", folder->path);
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (fcntl(folder->lock, F_OFD_SETLK, &whole) == 0) {
        // The last holder removes the file, and may have done so since it was opened here.
        folder->is_locked = is_still_named(folder->lock, path);
    } else if (errno != EAGAIN && errno != EACCES) {
        wm_warn((wm_location){0}, "cannot lock %s (%s), so nothing keeps a second run out of it",
                folder->path, strerror(errno));
        folder->is_locked = true;
    }
    if (!folder->is_locked)
        close(folder->lock);
    return WM_OK;
}

wm_status wm_run_folder_lock(wm_run_folder *folder) {
    const wm_path path = wm_run_folder_file(folder, LOCK_NAME);
    if (access(folder->path, W_OK | X_OK) != 0)
        return wm_fail_file("write in the folder", folder->path);
    for (int attempt = 0; attempt < LOCK_ATTEMPTS && !folder->is_locked; attempt++) {
        if (attempt > 0)
            nanosleep(&(struct timespec){.tv_nsec = LOCK_PAUSE_NANOSECONDS}, NULL);
        WM_TRY(try_lock(folder, path.text));
    }
    if (folder->is_locked)
        return WM_OK;
    return wm_refuse("another run is using %s; to stop it, create the file %s", folder->path,
                     wm_run_folder_file(folder, WM_STOP_NAME).text);
}

void wm_run_folder_unlock(wm_run_folder *folder) {
    if (!folder->is_locked)
        return;
    unlink(wm_run_folder_file(folder, LOCK_NAME).text);
    close(folder->lock);
    folder->is_locked = false;
}

// A whole matrix of scattering parameters, with three columns for each entry, has a Touchstone file too.
static wm_status remove_probe(const wm_run_folder *folder, const wm_input_hdf5 *results, const char *probe,
                              wm_arena *arena) {
    wm_texts columns = {0};
    size_t entries = 0;
    if (wm_input_members(results, wm_path_print("probes/%s", probe).text, arena, &columns) == WM_OK)
        for (size_t index = 0; index < columns.count; index++)
            entries += columns.items[index][0] == 'S' && strstr(columns.items[index], "_dB");
    for (size_t ports = 1; ports * ports <= entries; ports++)
        if (ports * ports == entries)
            WM_TRY(wm_file_remove(wm_run_folder_network(folder, probe, ports).text));
    return wm_file_remove(wm_run_folder_probe(folder, probe).text);
}

// results.h5 is written before any probe file, so it names all that are ours.
static wm_status remove_probes(const wm_run_folder *folder) {
    wm_input_hdf5 results;
    wm_arena arena = {0};
    wm_texts probes = {0};
    wm_status status = WM_OK;
    if (wm_input_open(wm_run_folder_file(folder, WM_RESULTS_NAME).text, &wm_results_format, &results) ==
            WM_OK &&
        wm_input_members(&results, "probes", &arena, &probes) == WM_OK)
        for (size_t index = 0; status == WM_OK && index < probes.count; index++)
            status = remove_probe(folder, &results, probes.items[index], &arena);
    wm_input_close(&results);
    wm_arena_free(&arena);
    return status;
}

static wm_path damaged_checkpoint(const wm_run_folder *folder, size_t index) {
    return wm_path_print("%s" WM_DAMAGED_ENDING, wm_run_folder_file(folder, wm_checkpoint_names[index]).text);
}

wm_status wm_run_folder_clear(const wm_run_folder *folder) {
    for (size_t index = 0; index < WM_COUNT(wm_checkpoint_names); index++)
        WM_TRY(wm_file_remove(damaged_checkpoint(folder, index).text));
    for (size_t index = 0; index < WM_COUNT(result_names); index++) {
        if (strcmp(result_names[index], WM_RESULTS_NAME) == 0)
            WM_TRY(remove_probes(folder));
        WM_TRY(wm_file_remove(wm_run_folder_file(folder, result_names[index]).text));
    }
    return WM_OK;
}

wm_status wm_run_folder_tidy(const wm_run_folder *folder) {
    static const char *const others[][2] = {{".", WM_REPORT_NAME},
                                            {WM_PROBES_NAME, "*.csv"},
                                            {WM_PROBES_NAME, "*.s[0-9]*p"},
                                            {WM_SNAPSHOTS_NAME, "*_[0-9]*.hdf"},
                                            {WM_SNAPSHOTS_NAME, "*" WM_SERIES_ENDING}};
    for (size_t index = 0; index < WM_COUNT(result_names); index++)
        WM_TRY(wm_folder_remove_partials(folder->path, result_names[index]));
    for (size_t index = 0; index < WM_COUNT(others); index++)
        WM_TRY(
            wm_folder_remove_partials(wm_run_folder_file(folder, others[index][0]).text, others[index][1]));
    // A report on earlier results would mislead.
    if (wm_run_folder_has_results(folder))
        unlink(wm_run_folder_file(folder, WM_REPORT_NAME).text);
    return WM_OK;
}

wm_status wm_run_folder_set_checkpoints_aside(const wm_run_folder *folder) {
    for (size_t index = 0; index < WM_COUNT(wm_checkpoint_names); index++) {
        const wm_path aside = damaged_checkpoint(folder, index);
        if (rename(wm_run_folder_file(folder, wm_checkpoint_names[index]).text, aside.text) != 0 &&
            errno != ENOENT)
            return wm_fail_file("write", aside.text);
    }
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
