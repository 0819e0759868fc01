#include "app/run/driver.h"

#include "app/process/signals.h"
#include "engine/util/clock.h"
#include "engine/util/log.h"
#include "io/case/read_case.h"

#include <stdlib.h>
#include <string.h>

static wm_status name_devices(wm_driver *run) {
    const wm_partitions *partitions = run->partitions;
    const size_t width = sizeof wm_device_describe(NULL)->name;
    int32_t most = partitions->local_count;
    WM_TRY(wm_ranks_reduce(run->ranks, &most, 1, WM_I32, WM_MAXIMUM));
    const size_t slots = (size_t)most * (size_t)run->summary.ranks;
    char *own, *all;
    WM_TAKE(&run->arena, own, (size_t)most * width);
    WM_TAKE(&run->arena, all, slots * width);
    for (int local = 0; local < partitions->local_count; local++)
        memcpy(own + (size_t)local * width, wm_device_describe(partitions->devices[local])->name, width);
    WM_TRY(wm_ranks_gather_all(run->ranks, own, (size_t)most * width, all));
    for (size_t slot = 0; slot < slots; slot++)
        if (all[slot * width])
            WM_APPEND(&run->summary.devices, all + slot * width);
    return WM_OK;
}

static wm_status restore(wm_driver *run) {
    const wm_checkpoint_parts parts = wm_driver_checkpoint_parts(run);
    WM_TRY(wm_ranks_agree(run->ranks, wm_checkpoint_restore(&run->source, &parts)));
    run->checkpoint_journal = run->source.journal.path;
    wm_checkpoint_close(&run->source);
    const wm_clock *clock = &run->simulation.clock;
    if (run->checkpoint_step >= 0)
        run->checkpoint_step = clock->step;
    const char *reason = wm_simulation_end_reason(&run->simulation);
    if (run->request->end && reason)
        wm_warn((wm_location){0}, "--end %s adds no step to the run, which is at t = %g s: %s",
                run->request->end, clock->time, reason);
    wm_console_recall(run->request->console, wm_text_string(&run->saved_warnings));
    wm_console_line(run->request->console, "Resuming at step %" PRId64 ", t = %g s.", clock->step,
                    clock->time);
    return WM_OK;
}

// All that can find the input bad comes before the folder is made or changed.
static wm_status set_up(wm_driver *run) {
    const wm_partitions *partitions = run->partitions;
    if (run->folder.is_locked)
        WM_TRY(wm_run_folder_lift_stop(&run->folder));
    for (int local = 0; local < partitions->local_count; local++)
        wm_device_reset_peak(partitions->devices[local]);
    run->summary.title = run->description->title;
    WM_TRY(name_devices(run));
    WM_TRY(wm_models_create(run->request->models, run->description, partitions, &run->simulation));
    wm_snapshots_open(run->ranks, wm_run_folder_file(&run->folder, WM_SNAPSHOTS_NAME).text,
                      &run->simulation.clock, &run->snapshots);
    run->snapshots.description = run->description;
    WM_TRY(run->is_resumed ? restore(run) : wm_simulation_start(&run->simulation));
    return wm_simulation_drain(&run->simulation);
}

static wm_status profile_loop(wm_driver *run) {
    const wm_partitions *partitions = run->partitions;
    for (int local = 0; local < partitions->local_count; local++)
        WM_TRY(wm_device_start_profile(partitions->devices[local]));
    WM_TRY(wm_driver_loop(run));
    for (int local = 0; local < partitions->local_count; local++)
        WM_TRY(wm_device_report_profile(partitions->devices[local], run->request->profile));
    return WM_OK;
}

// The checkpoint comes first, as the process may be about to be killed. The summary comes last, so that
// `finished` means that all else is there.
static wm_status wind_up(wm_driver *run) {
    const double began = wm_wall_seconds();
    const bool checkpoints = run->description->checkpoint.enabled;
    if (checkpoints &&
        (run->checkpoint_step != run->simulation.clock.step || run->checkpoint_journal.text[0]))
        WM_TRY(wm_driver_write_checkpoint(run, false));
    WM_TRY(wm_snapshots_flush(&run->snapshots));
    if (!checkpoints && run->summary.state == WM_RUN_STOPPED)
        return wm_fail("stopped at step %" PRId64
                       " (%s), and cannot be continued: the case says 'checkpoint: none'",
                       run->simulation.clock.step, run->reason);
    WM_TRY(wm_simulation_conclude(&run->simulation));
    WM_TRY(wm_driver_write_probes(run, false));
    WM_TRY(wm_driver_gather_figures(run));
    run->summary.output_seconds += wm_wall_seconds() - began;
    return wm_driver_write_summary(run);
}

static wm_status run_through(wm_driver *run) {
    const wm_run_request *request = run->request;
    const double started = request->started > 0 ? request->started : wm_wall_seconds();
    WM_TRY(wm_ranks_agree(run->ranks, wm_driver_find_origin(run)));
    if (run->was_finished) {
        run->summary.state = WM_RUN_FINISHED;
        return WM_OK;
    }
    WM_TRY(set_up(run));
    run->summary.setup_seconds = wm_wall_seconds() - started;
    wm_signals_defer(true);
    WM_TRY(wm_driver_take_folder(run));
    // A new end time must outlast a kill.
    if (request->end && run->is_resumed)
        WM_TRY(wm_driver_write_checkpoint(run, false));
    WM_TRY(request->profile ? profile_loop(run) : wm_driver_loop(run));
    return wind_up(run);
}

// Leaves the ranks usable whatever the status.
static wm_status settle(wm_driver *run, wm_status status) {
    status = wm_ranks_agree(run->ranks, status);
    if (status != WM_OK)
        wm_ranks_recover(run->ranks);
    return status;
}

static void warn_unless_kept(wm_driver *run, wm_status status, const char *first_cause) {
    if (settle(run, status) != WM_OK && strcmp(wm_error_cause(), first_cause) != 0)
        wm_warn((wm_location){0}, "%s", wm_error_cause());
}

// A failure on one rank may have let others go a step further, and then their samples do not match.
static wm_status drain_if_in_step(wm_driver *run) {
    int64_t extremes[] = {run->simulation.clock.step, -run->simulation.clock.step};
    WM_TRY(wm_ranks_reduce(run->ranks, extremes, WM_COUNT(extremes), WM_I64, WM_MAXIMUM));
    return extremes[0] == -extremes[1] ? wm_simulation_drain(&run->simulation) : WM_OK;
}

// Keeps what can be kept, each part by itself. The checkpoints stay as they are.
static void record_failure(wm_driver *run) {
    char message[WM_MESSAGE_SIZE];
    snprintf(message, sizeof message, "%s", wm_error_message());
    const char *cause = message + (wm_error_cause() - wm_error_message());
    settle(run, drain_if_in_step(run));
    if (settle(run, wm_run_folder_check_signature(&run->folder)) != WM_OK)
        return;
    warn_unless_kept(run, wm_snapshots_flush(&run->snapshots), cause);
    warn_unless_kept(run, wm_driver_write_probes(run, false), cause);
    const size_t known_figures = run->summary.figures.count;
    if (settle(run, wm_driver_gather_figures(run)) != WM_OK)
        run->summary.figures.count = known_figures;
    run->summary.state = WM_RUN_FAILED;
    run->summary.reason = cause;
    wm_run_folder_unsign(&run->folder);
    warn_unless_kept(run, wm_driver_write_summary(run), cause);
    run->summary.reason = run->reason;
    wm_error_adopt(message);
}

static void release(wm_driver *run) {
    wm_snapshots_close(&run->snapshots);
    wm_simulation_destroy(&run->simulation);
    wm_checkpoint_close(&run->source);
    for (size_t index = 0; index < WM_COUNT(run->journals); index++)
        wm_journal_free(&run->journals[index]);
    wm_case_free(run->own_description);
    wm_run_folder_unlock(&run->folder);
    wm_text_free(&run->saved_warnings);
    free(run->summary.devices.items);
    free(run->summary.figures.items);
    wm_arena_free(&run->arena);
}

wm_status wm_run(const wm_partitions *partitions, const wm_run_request *request, wm_run_outcome *outcome) {
    wm_driver run = {.request = request,
                     .partitions = partitions,
                     .ranks = partitions->ranks,
                     .is_first = wm_ranks_self(partitions->ranks) == 0,
                     .folder = {.path = request->folder},
                     .checkpoint_step = -1};
    run.summary = (wm_summary){.reason = run.reason,
                               .ranks = wm_ranks_count(run.ranks),
                               .warnings = request->console ? &request->console->warnings : NULL};
    const bool was_deferring = wm_signals_are_deferred();
    const wm_status status = settle(&run, run_through(&run));
    const bool was_cut_short = run.summary.state == WM_RUN_STOPPED && !run.description->checkpoint.enabled;
    if (status != WM_OK && run.owns_folder)
        record_failure(&run);
    wm_driver_write_report(&run);
    *outcome = (wm_run_outcome){.state = status == WM_OK ? run.summary.state : WM_RUN_FAILED,
                                .was_finished = run.was_finished,
                                .took_folder = run.owns_folder,
                                .was_cut_short = was_cut_short,
                                .steps = run.simulation.clock.step,
                                .time = run.simulation.clock.time};
    snprintf(outcome->reason, sizeof outcome->reason, "%s", status == WM_OK ? run.reason : wm_error_cause());
    release(&run);
    wm_signals_defer(was_deferring);
    return status;
}
