#include "app/cli/command.h"

#include "app/design/optimize.h"
#include "app/run/run.h"
#include "engine/util/scoped.h"
#include "io/case/read_case.h"
#include "io/results/optimization.h"

#include <string.h>

wm_case_request wm_invocation_case(const wm_invocation *invocation) {
    const wm_options *options = &invocation->options;
    return (wm_case_request){.path = options->operands.items[0],
                             .overrides = options->overrides.items,
                             .override_count = options->overrides.count};
}

wm_status wm_invocation_read_case(const wm_invocation *invocation, wm_case **description) {
    const wm_case_request request = wm_invocation_case(invocation);
    return wm_ranks_agree(invocation->ranks, wm_case_read(&request, description));
}

wm_path wm_invocation_folder(const wm_invocation *invocation) {
    if (invocation->options.output)
        return wm_path_print("%s", invocation->options.output);
    const char *name = wm_path_name(invocation->options.operands.items[0]), *dot = strrchr(name, '.');
    return wm_path_print("%.*s.out", (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name)), name);
}

wm_status wm_invocation_open_devices(const wm_invocation *invocation, wm_partitions *partitions) {
    const wm_lines *devices = &invocation->options.devices;
    return wm_partitions_open(invocation->ranks, devices->items, devices->count, partitions);
}

static void report(wm_invocation *invocation, const char *folder, const wm_run_outcome *outcome) {
    wm_console *console = &invocation->console;
    if (outcome->was_finished) {
        wm_console_line(console, "The run in %s has finished already.", folder);
    } else if (outcome->state == WM_RUN_STOPPED) {
        wm_console_line(console,
                        "Stopped at step %" PRId64 ", t = %g s: %s. Continue with: wavemote resume %s",
                        outcome->steps, outcome->time, outcome->reason, wm_path_quote(folder).text);
        invocation->exit_status = WM_EXIT_STOPPED;
    } else {
        wm_console_line(console, "Finished at step %" PRId64 ", t = %g s: %s. The results are in %s",
                        outcome->steps, outcome->time, outcome->reason, folder);
    }
}

wm_status wm_invocation_run(wm_invocation *invocation, const wm_case *description, const char *folder) {
    const wm_options *options = &invocation->options;
    const wm_run_request request = {
        .description = description,
        .models = invocation->models,
        .folder = folder,
        .resume = !description || (options->given & WM_OPTION_RESUME),
        .overwrite = options->given & WM_OPTION_OVERWRITE,
        .writes_report = true,
        .has_last_step = options->given & WM_OPTION_STEPS,
        .last_step = options->steps,
        .end = options->end,
        .started = invocation->started,
        .deadline = options->wall_time > 0 ? invocation->started + options->wall_time : 0,
        .console = &invocation->console,
        .profile = options->given & WM_OPTION_PROFILE ? &invocation->output : NULL};
    WM_SCOPED(wm_partitions_close) wm_partitions partitions = {0};
    wm_run_outcome outcome;
    WM_TRY(wm_invocation_open_devices(invocation, &partitions));
    WM_TRY(wm_run(&partitions, &request, &outcome));
    report(invocation, folder, &outcome);
    return WM_OK;
}

wm_status wm_invocation_optimize(wm_invocation *invocation, wm_case_request source, const char *folder) {
    const wm_options *options = &invocation->options;
    WM_SCOPED(wm_partitions_close) wm_partitions partitions = {0};
    WM_SCOPED(wm_objective_close) wm_objective objective = {0};
    const wm_optimize_request request = {
        &objective, folder, options->given & WM_OPTION_OVERWRITE,
        options->wall_time > 0 ? invocation->started + options->wall_time : 0, &invocation->console};
    bool has_stopped = false;
    WM_TRY(wm_invocation_open_devices(invocation, &partitions));
    WM_TRY(wm_objective_open(&partitions, invocation->models, source, &objective));
    WM_TRY(wm_optimize(&request, &has_stopped));
    invocation->exit_status = has_stopped ? WM_EXIT_STOPPED : 0;
    return WM_OK;
}

wm_status wm_invocation_spare_optimization(const wm_invocation *invocation, const char *folder) {
    const bool is_taken = wm_ranks_self(invocation->ranks) == 0 && wm_folder_has_optimization(folder);
    return wm_ranks_agree(invocation->ranks,
                          is_taken ? wm_refuse("%s holds an optimisation; -o chooses another folder", folder)
                                   : WM_OK);
}
