#include "app/help/help.h"

#include "engine/parallel/ranks.h"
#include "io/versions.h"

#include <lapacke.h>

void wm_help_program(wm_text *text) {
    wm_text_print(text, "Wavemote " WM_PURPOSE ".\n\nusage: wavemote COMMAND [ARGUMENTS]\n\ncommands:\n");
    for (const wm_command *const *command = wm_commands; *command; command++)
        wm_text_print(text, "  %-10s %s\n", (*command)->name, (*command)->summary);
    wm_text_print(text,
                  "\nexamples:\n"
                  "  wavemote new tank\n"
                  "  mpirun -n 2 wavemote run tank.yaml\n"
                  "\n'wavemote COMMAND --help' describes a command; 'wavemote --version' gives the version.\n"
                  "Exit status: 0 done, 1 failed or different, 2 bad usage or input, 3 stopped early.\n");
}

wm_path wm_help_usage(const wm_command *command) {
    const bool has_operands = command->operand_count > 0;
    return wm_path_print("wavemote %s%s%s%s", command->name, has_operands ? " " : "",
                         has_operands ? command->operands : "",
                         wm_command_option(command, 0) ? " [OPTIONS]" : "");
}

wm_path wm_help_option_usage(const wm_option *option) {
    return wm_path_print("%s%s%s%s%s", option->short_name ? option->short_name : "",
                         option->short_name ? ", " : "", option->name, option->value ? " " : "",
                         option->value ? option->value : "");
}

void wm_help_command(const wm_command *command, wm_text *text) {
    wm_text_print(text, "wavemote %s: %s\n\nusage: %s\n", command->name, command->summary,
                  wm_help_usage(command).text);
    const wm_option *option;
    for (size_t index = 0; (option = wm_command_option(command, index)); index++)
        wm_text_print(text, "%s  %-18s %s\n", index == 0 ? "\noptions:\n" : "",
                      wm_help_option_usage(option).text, option->help);
    wm_text_print(text, "\nexamples:\n%s", command->examples);
}

void wm_help_version(wm_text *text) {
    lapack_int lapack[3] = {0};
    LAPACKE_ilaver(&lapack[0], &lapack[1], &lapack[2]);
    wm_text_print(text, "wavemote %s\n", WM_VERSION);
    wm_ranks_print_library(text);
    wm_text_print(text, "\n");
    wm_io_print_versions(text);
    wm_text_print(text, "LAPACK %d.%d.%d\nOpenCL 1.2; 'wavemote devices' lists the drivers\n", (int)lapack[0],
                  (int)lapack[1], (int)lapack[2]);
}
