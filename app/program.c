#include "app/program.h"

#include "app/help/help.h"
#include "app/process/signals.h"
#include "engine/parallel/launcher.h"
#include "engine/util/clock.h"
#include "engine/util/words.h"
#include "io/hdf5/library.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const wm_command *const wm_commands[] = {
    &wm_run_command,      &wm_resume_command,    &wm_sweep_command,
    &wm_optimize_command, &wm_gradient_command,  &wm_new_command,
    &wm_check_command,    &wm_diff_command,      &wm_devices_command,
    &wm_bench_command,    &wm_info_command,      &wm_export_command,
    &wm_sample_command,   &wm_spectrum_command,  &wm_render_command,
    &wm_report_command,   &wm_reference_command, NULL,
};

static wm_status find_command(const char *name, const wm_command **command) {
    wm_suggestion suggestion = {.word = name};
    for (size_t index = 0; wm_commands[index]; index++) {
        *command = wm_commands[index];
        if (strcmp((*command)->name, name) == 0)
            return WM_OK;
        wm_suggestion_offer(&suggestion, (*command)->name);
    }
    if (wm_path_has_ending(name, ".yaml") || wm_path_has_ending(name, ".yml"))
        return wm_refuse("unknown command '%s'; to run that case, write: wavemote run %s", name,
                         wm_path_quote(name).text);
    return wm_refuse("unknown command '%s'%s", name,
                     suggestion.rank > 0 ? suggestion.text : "; see 'wavemote --help'");
}

static wm_status check_operands(const wm_command *command, const wm_lines *operands) {
    if (operands->count < command->operand_count)
        return wm_refuse("'%s' needs %s; see 'wavemote %s --help'", command->name, command->operands,
                         command->name);
    if (operands->count > command->operand_count)
        return wm_refuse("unexpected argument '%s'; see 'wavemote %s --help'",
                         operands->items[command->operand_count], command->name);
    return WM_OK;
}

// Leaves `*chosen` NULL if there is only help to show.
static wm_status parse(int argc, char **argv, wm_invocation *invocation, const wm_command **chosen) {
    if (argc < 2)
        return wm_refuse("no command given; try 'wavemote run CASE' or 'wavemote --help'");
    if (strcmp(argv[1], "--version") == 0) {
        wm_help_version(&invocation->output);
        return WM_OK;
    }
    const bool asks_help =
        strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "help") == 0;
    if (asks_help && argc == 2) {
        wm_help_program(&invocation->output);
        return WM_OK;
    }
    const wm_command *command;
    WM_TRY(find_command(argv[asks_help ? 2 : 1], &command));
    if (!asks_help)
        WM_TRY(wm_options_parse(command->name, command->options, command->own_options, argc - 2, argv + 2,
                                &invocation->options));
    if (asks_help || invocation->options.help) {
        wm_help_command(command, &invocation->output);
        return WM_OK;
    }
    WM_TRY(check_operands(command, &invocation->options.operands));
    *chosen = command;
    return WM_OK;
}

static wm_status write_output(const wm_text *output) {
    WM_TRY(wm_text_status(output));
    const bool written = fputs(wm_text_string(output), stdout) >= 0 && fflush(stdout) == 0;
    return written ? WM_OK : wm_fail("cannot write to standard output");
}

// Takes the status so far.
static int execute(const wm_command *command, wm_invocation *invocation, wm_status status) {
    const bool is_first = !invocation->ranks || wm_ranks_self(invocation->ranks) == 0;
    wm_console_open(is_first, &invocation->console);
    if (status == WM_OK && command && (command->is_parallel || is_first))
        status = command->run(invocation);
    if (status == WM_OK && is_first)
        status = write_output(&invocation->output);
    if (invocation->ranks)
        status = wm_ranks_agree(invocation->ranks, status);
    if (status != WM_OK)
        wm_console_say(&invocation->console, "error", "%s", wm_error_message());
    wm_console_close(&invocation->console);
    return status == WM_OK ? invocation->exit_status : (int)status;
}

static wm_status start_ranks(int *argc, char ***argv, wm_ranks **ranks) {
    wm_hdf5_prepare();
    WM_TRY(wm_ranks_start_process(argc, argv));
    return wm_ranks_open_world(ranks);
}

int wm_program_main(int argc, char **argv, const wm_model_wiring *models) {
    wm_invocation invocation = {.models = models, .started = wm_wall_seconds()};
    const wm_command *command = NULL;
    wm_status status = wm_signals_watch();
    if (status == WM_OK)
        status = parse(argc, argv, &invocation, &command);
    // Under mpirun even a usage message goes through MPI, so that it appears once and is not cut off.
    const wm_launcher launcher = wm_launcher_find();
    const bool needs_ranks =
        (command && command->is_parallel) || (launcher.is_open_mpi && launcher.tasks > 1);
    if (needs_ranks) {
        const wm_status started = start_ranks(&argc, &argv, &invocation.ranks);
        status = started == WM_OK ? status : started;
    }
    // Under other launchers MPI may not start, so the first task works alone. A failure of the others could
    // make the launcher kill it.
    const bool stands_by = !needs_ranks && launcher.task > 0;
    const int exit_status = stands_by ? EXIT_SUCCESS : execute(command, &invocation, status);
    wm_options_free(&invocation.options);
    wm_text_free(&invocation.output);
    if (needs_ranks) {
        wm_ranks_close(invocation.ranks);
        wm_ranks_end_process();
    }
    return exit_status;
}
