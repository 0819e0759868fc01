#include "app/sweep/sweep.h"
#include "app/cli/command.h"
#include "engine/util/scoped.h"

#include <stdlib.h>
#include <string.h>

static const wm_option ranks_option = {
    .name = "--ranks-per-run", .value = "N", .help = "the ranks that share one run; 1"};
static const wm_option at_once_option = {.name = "--runs-at-once",
                                         .value = "N",
                                         .help =
                                             "the most small runs that share a device; 64 on a GPU, else 1"};
static const wm_option shard_option = {
    .name = "--shard", .value = "I/N", .help = "do every Nth run, from run I; I counts from 0"};
static const wm_option reports_option = {.name = "--reports", .help = "write report.html for each run too"};
static const wm_option check_option = {.name = "--check", .help = "only validate and list the runs"};

// Moves past a whole number of up to nine digits.
static bool take_count(const char **text, size_t *value) {
    const size_t length = strspn(*text, "0123456789");
    *value = strtoul(*text, NULL, 10);
    *text += length;
    return length > 0 && length <= 9;
}

static wm_status read_count(const wm_options *options, const wm_option *option, size_t *count) {
    const char *text = wm_options_find(options, option, 0), *rest = text;
    if (text && (!take_count(&rest, count) || *rest || *count == 0))
        return wm_refuse("%s needs a whole number of 1 or more, not '%s'", option->name, text);
    return WM_OK;
}

static wm_status read_options(const wm_options *options, wm_sweep_request *request) {
    const char *shard = wm_options_find(options, &shard_option, 0), *rest = shard;
    size_t size = 1;
    WM_TRY(read_count(options, &ranks_option, &size));
    request->ranks_per_run = (int)size;
    WM_TRY(read_count(options, &at_once_option, &request->runs_at_once));
    if (shard &&
        (!take_count(&rest, &request->shard) || *rest++ != '/' || !take_count(&rest, &request->shard_count) ||
         *rest || request->shard >= request->shard_count))
        return wm_refuse("--shard needs I/N with I from 0 to N - 1, such as 0/4, not '%s'", shard);
    request->reports_runs = wm_options_find(options, &reports_option, 0) != NULL;
    return WM_OK;
}

static wm_status check_runs(wm_invocation *invocation, const wm_sweep_request *request) {
    WM_SCOPED(wm_partitions_close) wm_partitions partitions = {0};
    WM_TRY(wm_invocation_open_devices(invocation, &partitions));
    WM_TRY(wm_sweep_check(&partitions, request));
    for (size_t run = request->shard; run < request->plan->run_count; run += request->shard_count) {
        wm_sweep_plan_name_run(request->plan, run, &invocation->output);
        wm_text_print(&invocation->output, "\n");
    }
    return WM_OK;
}

static wm_status do_runs(wm_invocation *invocation, const wm_sweep_request *request) {
    wm_sweep_outcome outcome;
    WM_TRY(wm_invocation_spare_optimization(invocation, request->folder));
    WM_TRY(wm_sweep(invocation->ranks, request, &outcome));
    wm_console_line(
        &invocation->console,
        "%s: %" PRIu64 " finished, %" PRIu64 " failed, %" PRIu64 " left. The table is %s/sweep.csv%s",
        request->shard_count > 1 ? "Runs of this shard" : "Runs", outcome.finished, outcome.failed,
        outcome.unfinished, request->folder,
        outcome.unfinished > 0 ? "\nThe same command, without any --overwrite, continues the sweep." : "");
    invocation->exit_status = outcome.unfinished > 0 ? WM_EXIT_STOPPED : outcome.failed > 0 ? WM_FAILED : 0;
    return WM_OK;
}

static wm_status sweep_case(wm_invocation *invocation) {
    const wm_options *options = &invocation->options;
    const wm_path folder = wm_invocation_folder(invocation);
    const wm_case_request case_request = wm_invocation_case(invocation);
    WM_SCOPED(wm_sweep_plan_free) wm_sweep_plan plan = {0};
    wm_sweep_request request = {.plan = &plan,
                                .models = invocation->models,
                                .folder = folder.text,
                                .devices = options->devices,
                                .shard_count = 1,
                                .overwrite = options->given & WM_OPTION_OVERWRITE,
                                .deadline =
                                    options->wall_time > 0 ? invocation->started + options->wall_time : 0,
                                .console = &invocation->console,
                                .output = &invocation->output};
    WM_TRY(read_options(options, &request));
    WM_TRY(wm_ranks_agree(invocation->ranks, wm_sweep_plan_read(&case_request, &plan)));
    return (wm_options_find(options, &check_option, 0) ? check_runs : do_runs)(invocation, &request);
}

const wm_command wm_sweep_command = {
    .name = "sweep",
    .operands = "CASE",
    .operand_count = 1,
    .options =
        WM_OPTION_OUTPUT | WM_OPTION_SET | WM_OPTION_DEVICE | WM_OPTION_WALL_TIME | WM_OPTION_OVERWRITE,
    .own_options = (const wm_option *const[]){&ranks_option, &at_once_option, &shard_option, &reports_option,
                                              &check_option, NULL},
    .is_parallel = true,
    .summary = "run a case for many values of its parameters, and gather one table",
    .examples = "  wavemote sweep cases/gold_grating.yaml\n"
                "  mpirun -n 8 wavemote sweep case.yaml --ranks-per-run 2\n"
                "  wavemote sweep case.yaml --shard $SLURM_ARRAY_TASK_ID/10 --wall-time 230min\n",
    .run = sweep_case,
};
