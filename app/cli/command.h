// A command of the program. Each has a file in app/commands and a row in the table in app/program.c.
#pragma once

#include "app/cli/options.h"
#include "app/process/console.h"
#include "app/process/models.h"
#include "io/case/read_case.h"
#include "io/files/files.h"

enum { WM_EXIT_DIFFERENT = 1, WM_EXIT_STOPPED = 3 };

typedef struct wm_invocation {
    wm_options options;
    const wm_model_wiring *models;
    double started;  // wall seconds
    wm_ranks *ranks; // the world, for a parallel command
    wm_console console;
    wm_text output;  // the first rank's goes to standard output afterwards
    int exit_status; // for an outcome that is neither plain success nor an error
} wm_invocation;

typedef struct wm_command {
    const char *name;
    const char *operands; // as shown in the help
    size_t operand_count;
    unsigned options;
    const wm_option *const *own_options; // NULL, or ended by a NULL
    bool is_parallel;                    // runs on every rank; any other runs once, and alone needs no MPI
    const char *summary;
    const char *examples; // indented lines
    wm_status (*run)(wm_invocation *invocation);
} wm_command;

extern const wm_command wm_sweep_command, wm_optimize_command, wm_gradient_command, wm_new_command;
extern const wm_command wm_run_command, wm_resume_command, wm_check_command, wm_diff_command;
extern const wm_command wm_info_command, wm_export_command, wm_sample_command, wm_spectrum_command,
    wm_render_command;
extern const wm_command wm_devices_command, wm_bench_command;
extern const wm_command wm_report_command, wm_reference_command;
// Ended by a NULL.
extern const wm_command *const wm_commands[];

// The case that the first operand and `--set` give.
wm_case_request wm_invocation_case(const wm_invocation *invocation);
// Collective. Reads it.
wm_status wm_invocation_read_case(const wm_invocation *invocation, wm_case **description);
// The folder that `-o` gives, or else the case file's stem plus `.out`.
wm_path wm_invocation_folder(const wm_invocation *invocation);
// Collective. Opens the devices that `--device` gives.
wm_status wm_invocation_open_devices(const wm_invocation *invocation, wm_partitions *partitions);
// Collective. Runs in `folder` as the options say, and reports the outcome. See wm_run_request for a NULL
// case.
wm_status wm_invocation_run(wm_invocation *invocation, const wm_case *description, const char *folder);
// Collective. The same for an optimisation.
wm_status wm_invocation_optimize(wm_invocation *invocation, wm_case_request source, const char *folder);
// Collective. Refuses a folder that holds an optimisation.
wm_status wm_invocation_spare_optimization(const wm_invocation *invocation, const char *folder);
