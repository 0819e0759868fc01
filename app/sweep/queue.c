// Each group walks through the runs and takes those that no other has claimed. A claim is a file that only
// one can create, so no rank has to answer the others, and a group never waits for one that is busy.
#include "app/sweep/driver.h"

#include "app/process/signals.h"
#include "app/run/folder.h"
#include "app/run/run.h"
#include "engine/device/primitives.h"
#include "engine/util/clock.h"
#include "engine/util/scoped.h"
#include "io/results/own_files.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

// While runs go on, the table is refreshed this often at most, and takes this share of the time at most.
static const double refresh_seconds = 30, refresh_share = 0.02;
// A run needs this long to start and stop.
static const double shortest_run_seconds = 0.3;

// One walk through the runs: for the small ones, which the seats share, or for the rest.
typedef struct walk {
    wm_sweeper *sweep;
    bool is_shared;
    wm_sweep_locks locks;
    size_t next;          // the first run that the leader has not looked at
    WM_LIST(size_t) held; // runs that another process had locked
    size_t next_held;
    double patience_ends; // wall seconds; 0 until the held runs get their turn
    bool must_stop, is_refreshing;
} walk;

typedef struct ticket {
    bool is_valid, starts_afresh;
    size_t run;
} ticket;

static double deadline_of_runs(const wm_sweeper *sweep) {
    // The last table has results to read that the first had not.
    double reserve = 0.2 + 3 * sweep->table_seconds + 0.002 * (double)sweep->plan->run_count;
    // The seats write their checkpoints one after another.
    reserve += (double)(sweep->seat_count - 1) * (0.02 + (double)sweep->small_bytes / 200e6);
    return sweep->request->deadline > 0 ? sweep->request->deadline - reserve : 0;
}

static wm_status claim(const walk *work, size_t run, bool *is_ours) {
    const wm_sweeper *sweep = work->sweep;
    *is_ours = wm_sweeper_owns(sweep, run) &&
               work->is_shared == (sweep->seat_count > 1 && wm_sweeper_is_small(sweep, run));
    if (!*is_ours || !sweep->queue.text[0])
        return WM_OK;
    const wm_path path = wm_path_print("%s/%zu", sweep->queue.text, run);
    const int descriptor = open(path.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    *is_ours = descriptor >= 0;
    if (*is_ours)
        close(descriptor);
    return *is_ours || errno == EEXIST ? WM_OK : wm_fail_file("write", path.text);
}

// Takes a run whose lock is held, and keeps the lock only if there is work to do.
static wm_status inspect(const walk *work, size_t run, ticket *next) {
    const wm_path path = wm_sweeper_run_folder(work->sweep, run);
    const wm_run_folder folder = {.path = path.text};
    uint64_t checksum = 0;
    const bool has_results = wm_run_checksum(path.text, &checksum);
    if (has_results && wm_run_is_finished(path.text)) {
        wm_sweep_unlock(&work->locks, WM_LOCK_FIRST_RUN + run);
        return WM_OK;
    }
    *next = (ticket){true, !has_results && !wm_run_folder_has(&folder, WM_CHECKPOINT_NAME), run};
    // A damaged file is written again from the checkpoint. One that cannot be recognised may be the user's.
    const wm_path results = wm_run_folder_file(&folder, WM_RESULTS_NAME);
    if (has_results || wm_path_kind_of(results.text) != WM_PLAIN_FILE || !wm_run_folder_has_results(&folder))
        return WM_OK;
    return wm_file_is_ours(results.text) ? wm_file_remove(results.text)
                                         : wm_file_set_aside(results.text, WM_DAMAGED_ENDING);
}

static wm_status find_run(walk *work, ticket *next) {
    const wm_sweeper *sweep = work->sweep;
    while (!next->is_valid && work->next < sweep->plan->run_count) {
        const size_t run = work->next++;
        bool is_ours = false;
        WM_TRY(claim(work, run, &is_ours));
        if (is_ours && wm_sweep_lock(&work->locks, WM_LOCK_FIRST_RUN + run, false, 0))
            WM_TRY(inspect(work, run, next));
        else if (is_ours)
            WM_APPEND(&work->held, run);
    }
    // Their holder may have been dying. One that is alive finishes them itself.
    while (!next->is_valid && work->next_held < work->held.count) {
        const size_t run = work->held.items[work->next_held++];
        const double now = wm_wall_seconds();
        work->patience_ends = work->patience_ends > 0 ? work->patience_ends : now + wm_lock_patience;
        if (wm_sweep_lock(&work->locks, WM_LOCK_FIRST_RUN + run, false, work->patience_ends - now))
            WM_TRY(inspect(work, run, next));
    }
    return WM_OK;
}

static wm_status take_ticket(walk *work, wm_ranks *ranks, ticket *next) {
    const wm_sweeper *sweep = work->sweep;
    const double deadline = deadline_of_runs(sweep);
    int32_t stops = work->must_stop || wm_signals_received() != 0 ||
                    (deadline > 0 && wm_wall_seconds() + shortest_run_seconds >= deadline) ||
                    (sweep->is_leader && wm_path_exists(wm_sweeper_file(sweep, WM_STOP_NAME).text));
    *next = (ticket){0};
    WM_TRY(wm_ranks_reduce(ranks, &stops, 1, WM_I32, WM_MAXIMUM));
    WM_TRY(!stops && sweep->is_leader ? find_run(work, next) : WM_OK);
    return wm_ranks_broadcast(ranks, next, sizeof *next, 0);
}

// For what the run driver has not recorded: a failure before it took the folder, or a stop without a
// checkpoint.
static wm_status record(const wm_sweeper *sweep, const char *path, const wm_run_outcome *outcome) {
    WM_SCOPED(wm_run_folder_unlock) wm_run_folder folder = {.path = path};
    const wm_summary summary = {.state = outcome->state,
                                .reason = outcome->reason,
                                .title = sweep->plan->base->title,
                                .ranks = sweep->request->ranks_per_run};
    const wm_path file = wm_run_folder_file(&folder, WM_SUMMARY_NAME);
    WM_TRY(wm_require_plain_folder(path));
    WM_TRY(wm_require_replaceable(file.text));
    WM_TRY(wm_folder_make(path));
    WM_TRY(wm_run_folder_lock(&folder));
    return wm_summary_write(file.text, &summary);
}

static void announce(const wm_sweeper *sweep, size_t run, const wm_run_outcome *outcome, double seconds) {
    wm_console voice = {.speaks = !sweep->request->is_quiet};
    WM_SCOPED(wm_text_free) wm_text name = {0};
    wm_sweep_plan_name_run(sweep->plan, run, &name);
    if (outcome->state == WM_RUN_FINISHED)
        wm_console_line(&voice, "%s finished in %.3g s", wm_text_string(&name), seconds);
    else
        wm_console_line(&voice, "%s %s: %s", wm_text_string(&name), wm_run_state_name(outcome->state),
                        outcome->reason);
}

static wm_status read_case(const walk *work, wm_ranks *ranks, size_t run, wm_case **description) {
    wm_status status = wm_sweep_plan_read_run(work->sweep->plan, run, description, NULL);
    if (status == WM_OK && wm_case_checksum(*description) != work->sweep->checksums[run])
        status = wm_refuse("a file of the case has changed since the sweep began");
    return wm_ranks_agree(ranks, status);
}

static wm_status drive(const walk *work, const wm_partitions *partitions, const ticket *next,
                       const char *folder, wm_run_outcome *outcome) {
    const wm_sweeper *sweep = work->sweep;
    const wm_path stop_file = wm_sweeper_file(sweep, WM_STOP_NAME);
    wm_console console;
    wm_console_open(sweep->is_first && !work->is_shared && !sweep->request->is_quiet, &console);
    console.withholds_warnings = true;
    WM_SCOPED(wm_case_release) wm_case *description = NULL;
    wm_status status = read_case(work, partitions->ranks, next->run, &description);
    if (status == WM_OK) {
        const wm_run_request request = {.description = description,
                                        .models = sweep->request->models,
                                        .folder = folder,
                                        .resume = !next->starts_afresh,
                                        .overwrite = next->starts_afresh,
                                        .outlives_damage = true,
                                        .writes_report = sweep->request->reports_runs,
                                        .deadline = deadline_of_runs(sweep),
                                        .stop_file = stop_file.text,
                                        .console = &console};
        // The outcome tells of a failure.
        (void)wm_run(partitions, &request, outcome);
    } else {
        *outcome = (wm_run_outcome){.state = WM_RUN_FAILED};
        snprintf(outcome->reason, sizeof outcome->reason, "%s", wm_error_cause());
        status = wm_ranks_recover(partitions->ranks);
    }
    wm_console_close(&console);
    wm_console_listen(sweep->request->console);
    return status;
}

static wm_status refresh_table(walk *work) {
    wm_sweeper *sweep = work->sweep;
    const double pause =
        fmax(refresh_seconds * (double)sweep->group_count, sweep->table_seconds / refresh_share);
    if (work->is_refreshing || wm_wall_seconds() < sweep->table_written + pause ||
        !wm_sweep_lock(&sweep->locks, WM_LOCK_TABLE, false, 0))
        return WM_OK;
    work->is_refreshing = true;
    WM_SCOPED(wm_sweep_table_free) wm_sweep_table table = {0};
    // A table that the user has changed holds up no run. The sweep's end names it.
    const wm_status status =
        wm_sweeper_require_own_table(sweep) == WM_OK ? wm_sweeper_write_table(sweep, &table) : WM_OK;
    wm_sweep_unlock(&sweep->locks, WM_LOCK_TABLE);
    work->is_refreshing = false;
    return status;
}

static wm_status do_run(walk *work, const wm_partitions *partitions, const ticket *next) {
    wm_sweeper *sweep = work->sweep;
    const wm_path folder = wm_sweeper_run_folder(sweep, next->run);
    const double began = wm_wall_seconds();
    wm_run_outcome outcome;
    WM_TRY(drive(work, partitions, next, folder.text, &outcome));
    const bool needs_record =
        outcome.state == WM_RUN_FAILED && (!outcome.took_folder || outcome.was_cut_short);
    outcome.state = outcome.was_cut_short ? WM_RUN_STOPPED : outcome.state;
    work->must_stop |= outcome.state == WM_RUN_STOPPED;
    if (!sweep->is_leader)
        return WM_OK;
    announce(sweep, next->run, &outcome, wm_wall_seconds() - began);
    // If that fails too, the run is not finished either, and the others may still succeed.
    if (needs_record && record(sweep, folder.text, &outcome) != WM_OK)
        sweep->unrecorded_failures += outcome.state == WM_RUN_FAILED;
    wm_sweep_unlock(&work->locks, WM_LOCK_FIRST_RUN + next->run);
    return refresh_table(work);
}

static wm_status work_through(void *context, const wm_partitions *partitions) {
    walk *work = context;
    for (;;) {
        ticket next;
        wm_status status = take_ticket(work, partitions->ranks, &next);
        if (status == WM_OK && next.is_valid)
            status = do_run(work, partitions, &next);
        work->must_stop |= status != WM_OK;
        if (status != WM_OK || !next.is_valid)
            return status;
        // The next run may need the memory, or another seat's.
        for (int local = 0; local < partitions->local_count; local++)
            wm_primitives_trim(partitions->devices[local]);
    }
}

// The runs' locks are taken through a descriptor of their own, or the table would not see them.
static wm_status do_small_runs(wm_sweeper *sweep, bool *must_stop) {
    walk work = {.sweep = sweep, .is_shared = true};
    WM_TRY(wm_sweep_locks_open(sweep->request->folder, false, &work.locks));
    const wm_status status = wm_sweeper_share(sweep, work_through, &work);
    *must_stop = work.must_stop;
    wm_sweep_locks_close(&work.locks);
    free(work.held.items);
    return status;
}

wm_status wm_sweeper_work(wm_sweeper *sweep) {
    walk work = {.sweep = sweep, .locks = sweep->locks};
    wm_status status = sweep->seat_count > 1 ? do_small_runs(sweep, &work.must_stop) : WM_OK;
    if (status == WM_OK)
        status = work_through(&work, sweep->partitions);
    free(work.held.items);
    return wm_ranks_agree(sweep->partitions->ranks, status);
}
