// The files in a run's folder that bear the names of a run's output, and whether each is Wavemote's. Every
// removal of results goes through it. Nothing here is collective.
#pragma once

#include "app/run/folder.h"
#include "engine/case/case.h"
#include "engine/core/probe_table.h"
#include "io/results/snapshots.h"

// In the order of removal: a folder that was half cleared must not pass for a finished or a resumable run,
// and results.h5 names the probes' files.
typedef enum wm_run_file_kind {
    WM_SUMMARY_FILE = 1 << 0,
    WM_CHECKPOINT_FILE = 1 << 1,
    WM_JOURNAL_FILE = 1 << 2,
    WM_DAMAGED_FILE = 1 << 3,
    WM_REPORT_FILE = 1 << 4,
    WM_SNAPSHOT_FILE = 1 << 5, // or an index
    WM_PROBE_FILE = 1 << 6,
    WM_RESULTS_FILE = 1 << 7,
    WM_ANY_RUN_FILE = (1 << 8) - 1
} wm_run_file_kind;

typedef struct wm_run_file {
    const char *path;
    wm_run_file_kind kind;
    bool is_ours;
    bool is_kept; // a snapshot or an index that the resumed run lists
} wm_run_file;

typedef struct wm_inventory {
    const wm_run_folder *folder;
    wm_arena arena;
    WM_LIST(wm_run_file) files;
} wm_inventory;

// `probes` stands in for a results.h5 that is lost, and `snapshots` says which are kept. Both may be NULL.
// Free it after a failure too.
wm_status wm_inventory_take(const wm_run_folder *folder, const wm_probe_tables *probes,
                            const wm_snapshots *snapshots, wm_inventory *inventory);
void wm_inventory_free(wm_inventory *inventory);

// `kinds` is a mask.
bool wm_inventory_has_ours(const wm_inventory *inventory, unsigned kinds);
// Refuses if a file of these kinds is not ours. With a path, it looks at that file alone.
wm_status wm_inventory_require_ours(const wm_inventory *inventory, unsigned kinds, const char *path);
// Where one of its files was read from, for a case that was not stored.
wm_path wm_case_input_path(const wm_case *description, size_t index);
// Refuses if the case was read from the file at `path`.
wm_status wm_case_spare_input(const wm_case *description, const char *path);
// Likewise for all that are ours.
wm_status wm_inventory_spare_input(const wm_inventory *inventory, const wm_case *description);
// Removes those of these kinds that are ours and not kept, and the subfolders that are then empty.
wm_status wm_inventory_remove(const wm_inventory *inventory, unsigned kinds);
