#include "app/sweep/convergence.h"
#include "app/sweep/driver.h"

#include "app/process/signals.h"
#include "engine/util/clock.h"
#include "engine/util/log.h"
#include "io/report/page/report.h"

#include <string.h>

static void show_warnings(const wm_sweep_request *request, const wm_sweep_table *table) {
    const wm_sweep_warnings found = wm_sweep_list_warnings(table, request->shard, request->shard_count);
    for (const struct wm_sweep_warning *item = found.items; item < found.items + found.count; item++)
        wm_console_say(request->console, "warning", "%.*s (run %zu%s)", item->length, item->line,
                       item->first_run,
                       item->repeats > 0 ? wm_path_print(" and %zu more", item->repeats).text : "");
    if (found.left_out > 0)
        wm_console_line(request->console, "Any further warnings are in " WM_SWEEP_FILE_NAME ".");
}

static void sum_up(const wm_sweeper *sweep, const wm_sweep_table *table, wm_sweep_outcome *outcome) {
    size_t all_finished = 0;
    for (size_t run = 0; run < table->run_count; run++) {
        const bool is_finished = strcmp(table->status[run], "finished") == 0;
        all_finished += is_finished;
        if (!wm_sweeper_owns(sweep, run))
            continue;
        ++*(is_finished                                 ? &outcome->finished
            : strcmp(table->status[run], "failed") == 0 ? &outcome->failed
                                                        : &outcome->unfinished);
    }
    show_warnings(sweep->request, table);
    const uint64_t unrecorded = WM_MIN(sweep->unrecorded_failures, outcome->unfinished);
    outcome->failed += unrecorded;
    outcome->unfinished -= unrecorded;
    if (all_finished + outcome->failed == table->run_count)
        wm_convergence_describe(table, sweep->request->output);
}

static wm_status wind_up(wm_sweeper *sweep, wm_sweep_outcome *outcome) {
    WM_TRY(sweep->queue.text[0] ? wm_sweeper_remove_queue(sweep->queue.text) : WM_OK);
    WM_TRY(wm_sweeper_lock_table(sweep));
    wm_sweep_table table = {0};
    const wm_status status =
        wm_sweeper_require_own_table(sweep) == WM_OK ? wm_sweeper_write_table(sweep, &table) : WM_FAILED;
    if (status == WM_OK)
        sum_up(sweep, &table, outcome);
    wm_sweep_table_free(&table);
    if (status == WM_OK && !sweep->plan->base->skips_report &&
        wm_report_sweep(sweep->request->folder, false) != WM_OK)
        wm_warn((wm_location){0}, "the sweep has no report: %s", wm_error_cause());
    wm_sweep_unlock(&sweep->locks, WM_LOCK_TABLE);
    return status;
}

static wm_status share_folder(wm_sweeper *sweep) {
    WM_TRY(sweep->is_first ? wm_sweeper_take_folder(sweep) : WM_OK);
    WM_TRY(wm_ranks_broadcast(sweep->world, &sweep->table_seconds, sizeof sweep->table_seconds, 0));
    sweep->table_written = wm_wall_seconds();
    WM_TRY(wm_ranks_broadcast(sweep->world, &sweep->queue, sizeof sweep->queue, 0));
    return sweep->is_leader && !sweep->is_first
               ? wm_sweep_locks_open(sweep->request->folder, false, &sweep->locks)
               : WM_OK;
}

static wm_status sweep_through(wm_sweeper *sweep, wm_sweep_outcome *outcome) {
    const wm_sweep_request *request = sweep->request;
    WM_TRY(wm_sweeper_validate(sweep));
    WM_TRY(wm_ranks_agree(sweep->world, share_folder(sweep)));
    wm_sweeper_plan_seats(sweep);
    wm_console_line(request->console, "Sweeping %zu run%s, %zu at a time, into %s", sweep->plan->run_count,
                    sweep->plan->run_count == 1 ? "" : "s", sweep->group_count * sweep->seat_count,
                    request->folder);
    wm_signals_defer(true);
    WM_TRY(wm_ranks_agree(sweep->world, wm_sweeper_work(sweep)));
    const wm_pool_tally *tally = &sweep->tally;
    if (tally->launches > 0)
        wm_console_line(request->console,
                        "The small runs' %" PRIu64 " launches and transfers were merged into %" PRIu64
                        "; %" PRIu64 " launches went alone.",
                        tally->commands, tally->launches, tally->lone_launches);
    WM_TRY(wm_ranks_reduce(sweep->world, &sweep->unrecorded_failures, 1, WM_U64, WM_SUM));
    WM_TRY(sweep->is_first ? wind_up(sweep, outcome) : WM_OK);
    return wm_ranks_broadcast(sweep->world, outcome, sizeof *outcome, 0);
}

wm_status wm_sweep(wm_ranks *world, const wm_sweep_request *request, wm_sweep_outcome *outcome) {
    const int self = wm_ranks_self(world), count = wm_ranks_count(world), size = request->ranks_per_run;
    *outcome = (wm_sweep_outcome){0};
    if (count % size != 0)
        return wm_refuse("--ranks-per-run %d needs a multiple of %d ranks from mpirun, but there %s %d", size,
                         size, count == 1 ? "is" : "are", count);
    wm_ranks *group = NULL;
    wm_partitions partitions = {0};
    wm_sweeper sweep = {.request = request,
                        .plan = request->plan,
                        .world = world,
                        .partitions = &partitions,
                        .group = (size_t)(self / size),
                        .group_count = (size_t)(count / size),
                        .is_first = self == 0,
                        .is_leader = self % size == 0};
    WM_TRY(wm_ranks_split(world, self / size, &group));
    wm_status status = wm_ranks_agree(
        world, wm_partitions_open(group, request->devices.items, request->devices.count, &partitions));
    if (status == WM_OK)
        status = wm_ranks_agree(world, sweep_through(&sweep, outcome));
    wm_signals_defer(false);
    wm_sweep_locks_close(&sweep.locks);
    wm_arena_free(&sweep.arena);
    wm_partitions_close(&partitions);
    wm_ranks_close(group);
    return status;
}

wm_status wm_sweep_check(const wm_partitions *partitions, const wm_sweep_request *request) {
    wm_sweeper sweep = {.request = request,
                        .plan = request->plan,
                        .world = partitions->ranks,
                        .partitions = partitions,
                        .group_count = 1};
    const wm_status status = wm_sweeper_validate(&sweep);
    wm_arena_free(&sweep.arena);
    return status;
}
