// A run's folder, as the first rank keeps it. Nothing here is collective.
#pragma once

#include "io/formats/files.h"
#include "io/formats/run_names.h"

static const char *const wm_checkpoint_names[] = {WM_CHECKPOINT_NAME, WM_PREVIOUS_CHECKPOINT_NAME};

typedef struct wm_run_folder {
    const char *path;
    bool is_locked;
    int lock;
} wm_run_folder;

wm_path wm_run_folder_file(const wm_run_folder *folder, const char *name);
wm_path wm_run_folder_probe(const wm_run_folder *folder, const char *probe);
// The Touchstone file of a probe.
wm_path wm_run_folder_network(const wm_run_folder *folder, const char *probe, size_t ports);
bool wm_run_folder_has(const wm_run_folder *folder, const char *name);
bool wm_run_folder_has_results(const wm_run_folder *folder);

// Fails if the folder, which does not exist, could not be made.
wm_status wm_run_folder_check_parent(const wm_run_folder *folder);
// Refuses if a live run holds the lock. The system releases it when its process ends in any way.
wm_status wm_run_folder_lock(wm_run_folder *folder);
// Takes a folder that is not locked.
void wm_run_folder_unlock(wm_run_folder *folder);

// Removes what Wavemote wrote, snapshots aside, and nothing else.
wm_status wm_run_folder_clear(const wm_run_folder *folder);
// Removes the partial files of a run that was killed, and its report.
wm_status wm_run_folder_tidy(const wm_run_folder *folder);
// Renames both checkpoints, so that no resume reads them and no new one replaces them.
wm_status wm_run_folder_set_checkpoints_aside(const wm_run_folder *folder);
// Gives the new checkpoint its name. With `keep_current`, the current one becomes the previous.
wm_status wm_run_folder_publish_checkpoint(const wm_run_folder *folder, bool keep_current);
