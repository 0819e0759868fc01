#include "io/report/page/report.h"
#include "app/cli/command.h"
#include "io/files/run_names.h"
#include "io/results/optimization.h"
#include "io/results/results.h"
#include "io/results/sweep_file.h"

static const wm_option runs_option = {.name = "--runs", .help = "for a sweep, also write each run's report"};

static wm_status report_run(const char *folder) {
    if (wm_folder_has_optimization(folder))
        return wm_report_optimization(folder);
    const wm_path results = wm_path_print("%s/" WM_RESULTS_NAME, folder);
    if (!wm_path_exists(results.text))
        return wm_refuse("%s holds neither " WM_RESULTS_NAME " nor " WM_SWEEP_FILE_NAME
                         ", so there is nothing to report",
                         folder);
    // An earlier report may be all that is left of damaged results.
    wm_input_hdf5 file;
    const wm_status status = wm_input_open(results.text, &wm_results_format, &file);
    wm_input_close(&file);
    WM_TRY(status);
    return wm_report_run(folder, NULL, WM_FULL_ANIMATION_SECONDS);
}

static wm_status write_report(wm_invocation *invocation) {
    const char *folder = invocation->options.operands.items[0];
    const bool with_runs = wm_options_find(&invocation->options, &runs_option, 0) != NULL;
    if (!wm_path_is_folder(folder))
        return wm_refuse("there is no folder %s; 'report' takes the folder of a run or a sweep", folder);
    const bool is_sweep = wm_path_exists(wm_path_print("%s/" WM_SWEEP_FILE_NAME, folder).text);
    if (with_runs && !is_sweep)
        return wm_refuse("--runs is for a sweep, and %s holds no " WM_SWEEP_FILE_NAME, folder);
    WM_TRY(is_sweep ? wm_report_sweep(folder, with_runs) : report_run(folder));
    wm_console_line(&invocation->console, "Wrote %s/" WM_REPORT_NAME, folder);
    return WM_OK;
}

const wm_command wm_report_command = {
    .name = "report",
    .operands = "DIR",
    .operand_count = 1,
    .own_options = (const wm_option *const[]){&runs_option, NULL},
    .summary = "write report.html again from the files of a run, a sweep or an optimisation",
    .examples = "  wavemote report dam_break_3d.out\n"
                "  wavemote report gold_grating.out --runs\n",
    .run = write_report,
};
