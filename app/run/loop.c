// The time loop. Between two looks at the outside world it only counts steps. A look costs one small
// reduction, which also settles after how many steps the next one comes.
#include "app/run/driver.h"

#include "app/process/signals.h"
#include "engine/util/baton.h"
#include "engine/util/clock.h"

#include <math.h>

enum { MOST_STEPS_BETWEEN_LOOKS = 1024 };

static const double look_seconds = 0.05, stop_file_seconds = 0.25;
// Until a checkpoint has been timed, it is taken to hold all device memory and to be written this fast.
static const double assumed_bytes_per_second = 200e6;

// What each rank has seen; the largest value of each holds.
enum { SIGNAL, STOP_FILE, OUT_OF_TIME, CHECKPOINT_DUE, SNAPSHOT_BUSY, ELAPSED, NEWS_COUNT };

typedef struct loop {
    wm_driver *run;
    wm_clock first;        // at the start of this process's loop
    double began;          // wall seconds, like all that follow
    double stepping_since; // 0 during output
    int64_t look_interval, next_look;
    double last_look, last_stop_check, last_checkpoint;
    double slow_look; // the longest recent time between looks
    double slow_snapshot;
    bool snapshot_pending;
} loop;

static void end_stepping(loop *state) {
    if (state->stepping_since > 0)
        state->run->summary.step_seconds += wm_wall_seconds() - state->stepping_since;
    state->stepping_since = 0;
}

static wm_status pause_for_output(loop *state) {
    if (state->stepping_since > 0)
        WM_TRY(wm_simulation_drain(&state->run->simulation));
    end_stepping(state);
    return WM_OK;
}

static wm_status write_snapshot(loop *state) {
    wm_driver *run = state->run;
    const double began = wm_wall_seconds();
    WM_TRY(pause_for_output(state));
    WM_WITH_BATON;
    WM_TRY(wm_ranks_agree(run->ranks, wm_simulation_snapshot(&run->simulation, &run->snapshots.writer)));
    state->snapshot_pending = true;
    state->slow_snapshot = fmax(state->slow_snapshot, wm_wall_seconds() - began);
    return WM_OK;
}

static wm_status write_interim_checkpoint(loop *state) {
    wm_driver *run = state->run;
    WM_TRY(pause_for_output(state));
    const double began = wm_wall_seconds();
    WM_WITH_BATON;
    WM_TRY(wm_driver_write_checkpoint(run, true));
    // That has flushed the snapshots, so no later look needs to drain the devices for them.
    state->snapshot_pending = false;
    WM_TRY(wm_driver_write_probes(run, true));
    WM_TRY(wm_driver_gather_figures(run));
    WM_TRY(wm_driver_write_summary(run));
    state->last_checkpoint = wm_wall_seconds();
    run->checkpoint_seconds = fmax(run->checkpoint_seconds, state->last_checkpoint - began);
    return WM_OK;
}

// Whether the next look might come too late for a last checkpoint.
static bool is_out_of_time(const loop *state, double now) {
    const wm_driver *run = state->run;
    const double deadline = run->request->deadline;
    const double checkpoint = run->checkpoint_seconds > 0
                                  ? 2 * run->checkpoint_seconds
                                  : (double)run->summary.device_bytes / assumed_bytes_per_second;
    const double spare = fmin(0.25 + 0.02 * (deadline - state->began), 30);
    return deadline > 0 &&
           now + 2 * (state->slow_look + state->slow_snapshot) + checkpoint + spare >= deadline;
}

static wm_status gather_news(loop *state, double news[NEWS_COUNT]) {
    const wm_driver *run = state->run;
    const wm_checkpoint_case *checkpoint = &run->description->checkpoint;
    const double now = wm_wall_seconds();
    news[ELAPSED] = now - state->last_look;
    state->last_look = now;
    // A solve of a coupled case's fields takes long, and comes again however many quick looks lie between.
    state->slow_look = fmax(news[ELAPSED], (run->description->coupling ? 1 : 0.95) * state->slow_look);
    news[SIGNAL] = wm_signals_received();
    news[OUT_OF_TIME] = is_out_of_time(state, now);
    news[CHECKPOINT_DUE] = checkpoint->wall_time > 0 && now - state->last_checkpoint >= checkpoint->wall_time;
    news[SNAPSHOT_BUSY] = wm_snapshots_are_busy(&run->snapshots);
    if (run->is_first && now - state->last_stop_check >= stop_file_seconds) {
        state->last_stop_check = now;
        news[STOP_FILE] = wm_run_folder_has(&run->folder, WM_STOP_NAME) ||
                          (run->request->stop_file && wm_path_exists(run->request->stop_file));
        return wm_run_folder_check_signature(&run->folder);
    }
    return WM_OK;
}

static void show_progress(const loop *state) {
    const wm_run_request *request = state->run->request;
    const wm_clock *clock = &state->run->simulation.clock, *first = &state->first;
    const double seconds = state->last_look - state->began, end = state->run->description->time.end.value;
    if (clock->step == first->step)
        return;
    wm_progress progress = {.step = clock->step,
                            .time = clock->time,
                            .share_done = clock->time / end,
                            .steps_per_second = (double)(clock->step - first->step) / seconds,
                            .seconds_left = seconds * (end - clock->time) / (clock->time - first->time)};
    if (request->has_last_step) {
        progress.share_done = fmax(progress.share_done, (double)clock->step / (double)request->last_step);
        progress.seconds_left = fmin(progress.seconds_left,
                                     (double)(request->last_step - clock->step) / progress.steps_per_second);
    }
    wm_console_progress(request->console, &progress);
}

static void note_stop(wm_driver *run, const double news[NEWS_COUNT]) {
    if (news[SIGNAL] > 0)
        snprintf(run->reason, sizeof run->reason, "received %s", wm_signal_name((int)news[SIGNAL]));
    else if (news[STOP_FILE] > 0)
        snprintf(run->reason, sizeof run->reason, "found a " WM_STOP_NAME " file");
    else if (news[OUT_OF_TIME] > 0)
        snprintf(run->reason, sizeof run->reason, "the wall time was running out");
    else
        return;
    run->summary.state = WM_RUN_STOPPED;
}

static wm_status look(loop *state, bool *checkpoint_due) {
    wm_driver *run = state->run;
    double news[NEWS_COUNT] = {0};
    WM_TRY(gather_news(state, news));
    WM_TRY(wm_ranks_reduce(run->ranks, news, NEWS_COUNT, WM_F64, WM_MAXIMUM));
    const double growth = fmin(look_seconds / news[ELAPSED], 2);
    state->look_interval =
        (int64_t)fmin(fmax((double)state->look_interval * growth, 1), MOST_STEPS_BETWEEN_LOOKS);
    state->next_look = run->simulation.clock.step + state->look_interval;
    *checkpoint_due = *checkpoint_due || news[CHECKPOINT_DUE] > 0;
    note_stop(run, news);
    show_progress(state);
    if (!state->snapshot_pending || news[SNAPSHOT_BUSY] > 0)
        return WM_OK;
    state->snapshot_pending = false;
    WM_TRY(pause_for_output(state));
    WM_WITH_BATON;
    return wm_ranks_agree(run->ranks, wm_snapshots_flush(&run->snapshots));
}

static bool note_end(wm_driver *run) {
    const wm_run_request *request = run->request;
    const char *reason = wm_simulation_end_reason(&run->simulation);
    if (!reason && request->has_last_step && run->simulation.clock.step >= request->last_step)
        reason = "reached the step limit";
    if (reason) {
        snprintf(run->reason, sizeof run->reason, "%s", reason);
        run->summary.state = WM_RUN_FINISHED;
    }
    return reason != NULL;
}

static wm_status step_to_end(loop *state) {
    wm_driver *run = state->run;
    const wm_clock *clock = &run->simulation.clock;
    const wm_checkpoint_case *checkpoint = &run->description->checkpoint;
    const double every = run->description->snapshots.every;
    WM_WITHOUT_BATON;
    if (every > 0 && !run->is_resumed)
        WM_TRY(write_snapshot(state));
    while (!note_end(run)) {
        bool checkpoint_due = checkpoint->steps > 0 && clock->step % checkpoint->steps == 0;
        if (clock->step >= state->next_look)
            WM_TRY(look(state, &checkpoint_due));
        if (run->summary.state == WM_RUN_STOPPED)
            break;
        if (checkpoint_due && checkpoint->enabled && clock->step > state->first.step)
            WM_TRY(write_interim_checkpoint(state));
        if (state->stepping_since == 0)
            state->stepping_since = wm_wall_seconds();
        WM_TRY(wm_simulation_step(&run->simulation));
        if (every > 0 && wm_clock_is_due(clock, every))
            WM_TRY(write_snapshot(state));
    }
    return pause_for_output(state);
}

wm_status wm_driver_loop(wm_driver *run) {
    const double now = wm_wall_seconds(), earlier_steps = run->summary.step_seconds;
    loop state = {.run = run,
                  .first = run->simulation.clock,
                  .began = now,
                  .look_interval = 1,
                  .last_look = now,
                  .slow_look =
                      run->description->coupling && !run->is_resumed ? run->summary.setup_seconds : 0,
                  .last_checkpoint = now};
    const wm_status status = step_to_end(&state);
    end_stepping(&state);
    run->summary.output_seconds += wm_wall_seconds() - now - (run->summary.step_seconds - earlier_steps);
    return status;
}
