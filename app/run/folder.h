// A run's folder, as the first rank keeps it. Nothing here is collective.
#pragma once

#include "io/files/files.h"
#include "io/files/run_names.h"

static const char *const wm_checkpoint_names[] = {WM_CHECKPOINT_NAME, WM_PREVIOUS_CHECKPOINT_NAME};

typedef struct wm_run_folder {
    const char *path;
    bool is_locked, is_signed;
    int lock;
} wm_run_folder;

wm_path wm_run_folder_file(const wm_run_folder *folder, const char *name);
wm_path wm_run_folder_probe(const wm_run_folder *folder, const char *probe);
bool wm_run_folder_has(const wm_run_folder *folder, const char *name);
// Whether a summary, results file or checkpoint of Wavemote's is there.
bool wm_run_folder_has_results(const wm_run_folder *folder);

// Fails if the folder, which does not exist, could not be made.
wm_status wm_run_folder_check_parent(const wm_run_folder *folder);
// Refuses if a link or a file stands where a run has a subfolder, or anything but a file where it has one.
wm_status wm_run_folder_check_links(const wm_run_folder *folder);
// Removes the STOP file. One with text in it is renamed instead.
wm_status wm_run_folder_lift_stop(const wm_run_folder *folder);
// Removes the partial files of a run that was killed.
wm_status wm_run_folder_tidy(const wm_run_folder *folder);
// Gives the new checkpoint its name. With `keep_current`, the current one becomes the previous.
wm_status wm_run_folder_publish_checkpoint(const wm_run_folder *folder, bool keep_current);

// lock.c. Refuses if a live run holds the lock. The system releases it when its process ends in any way.
wm_status wm_run_folder_lock(wm_run_folder *folder);
// Where locks do not work, a second run gets in. So a run signs the lock's file before it changes the folder,
// and the check then fails for the run that signed before it.
void wm_run_folder_sign(wm_run_folder *folder);
wm_status wm_run_folder_check_signature(const wm_run_folder *folder);
// Frees the signature's disk space, which on a full disk is enough for a last summary.
void wm_run_folder_unsign(wm_run_folder *folder);
// Takes a folder that is not locked.
void wm_run_folder_unlock(wm_run_folder *folder);
