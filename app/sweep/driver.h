// What the parts of the sweep driver share. The ranks form groups, and the first rank of a group leads it. A
// group does one run at a time, or many small ones.
#pragma once

#include "app/sweep/locks.h"
#include "app/sweep/sweep.h"
#include "engine/device/pool.h"
#include "io/files/run_names.h"
#include "io/results/sweep_file.h"

// A killed process takes a moment to let go of its locks.
static const double wm_lock_patience = 3;

typedef struct wm_sweeper {
    const wm_sweep_request *request;
    const wm_sweep_plan *plan;
    wm_ranks *world;
    const wm_partitions *partitions; // the group's
    size_t group, group_count;
    bool is_first, is_leader;
    wm_arena arena;

    uint64_t *checksums;     // of each run's input
    uint64_t *planned_bytes; // of each run, on its device or for its input
    char fingerprint[20];
    wm_dimension *result_dimensions;

    size_t seat_count;    // the small runs that this group does at once
    uint64_t small_bytes; // what the largest of them needs
    wm_pool_tally tally;

    wm_sweep_locks locks;         // open on the leaders
    wm_path queue;                // the folder in which several groups claim their runs; or empty
    double table_seconds;         // how long the table last took
    double table_written;         // wall seconds
    uint64_t unrecorded_failures; // of runs whose folder could not be written
} wm_sweeper;

static inline bool wm_sweeper_owns(const wm_sweeper *sweep, size_t run) {
    return run % sweep->request->shard_count == sweep->request->shard;
}

// A larger run keeps a GPU busy by itself.
static inline bool wm_sweeper_is_small(const wm_sweeper *sweep, size_t run) {
    return sweep->planned_bytes[run] <= 64 << 20;
}

static inline wm_path wm_sweeper_file(const wm_sweeper *sweep, const char *name) {
    return wm_path_print("%s/%s", sweep->request->folder, name);
}

static inline wm_path wm_sweeper_run_folder(const wm_sweeper *sweep, size_t run) {
    return wm_path_print(WM_SWEPT_RUN_PATH, sweep->request->folder, run);
}

// validate.c. Collective over the world: the groups share the checks. Fills the checksums, the planned
// bytes, the fingerprint and the dimensions.
wm_status wm_sweeper_validate(wm_sweeper *sweep);
uint64_t wm_case_checksum(const wm_case *description);
// That of the case in a run's results.h5. False if it cannot be read.
bool wm_run_checksum(const char *folder, uint64_t *checksum);
// Whether the run's folder holds the results of another case than the plan gives it.
bool wm_sweeper_finds_other_case(const wm_sweeper *sweep, size_t run);

// folder.c. On the first rank: makes, checks or clears the folder, and writes the first table.
wm_status wm_sweeper_take_folder(wm_sweeper *sweep);
wm_status wm_sweeper_remove_queue(const char *queue);

// guards.c
bool wm_sweeper_owns_csv(const wm_sweeper *sweep, const char *name);
// Refuses if a file that is not the sweep's own stands where it writes its table.
wm_status wm_sweeper_require_own_table(const wm_sweeper *sweep);
// Refuses if the case was read from a file that the sweep may replace.
wm_status wm_sweeper_spare_input(const wm_sweeper *sweep, const wm_case *description);

// queue.c. Collective over the group: does runs until none is left or it has to stop.
wm_status wm_sweeper_work(wm_sweeper *sweep);

// sharing.c
void wm_sweeper_plan_seats(wm_sweeper *sweep);
typedef wm_status wm_sweep_worker(void *context, const wm_partitions *partitions);
// Calls `work` in a thread for each seat, with the baton. If there is no room for seats, sets their count
// to 1.
wm_status wm_sweeper_share(wm_sweeper *sweep, wm_sweep_worker *work, void *context);

// table.c. On a leader, with the table's lock: reads all runs' folders and writes the table's files. Free the
// table after a failure too.
wm_status wm_sweeper_write_table(wm_sweeper *sweep, wm_sweep_table *table);
wm_status wm_sweeper_lock_table(const wm_sweeper *sweep);
