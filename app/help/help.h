// Descriptions of the commands, all made from their table. Each function appends to `text`.
#pragma once

#include "app/cli/command.h"

#define WM_PURPOSE "simulates particles (SPH) and electromagnetic fields (FDTD)"

void wm_help_program(wm_text *text);
void wm_help_command(const wm_command *command, wm_text *text);
void wm_help_version(wm_text *text);
void wm_help_man_page(wm_text *text);
void wm_help_bash_completion(wm_text *text);

// "wavemote run CASE [OPTIONS]"
wm_path wm_help_usage(const wm_command *command);
// "-o, --output DIR"
wm_path wm_help_option_usage(const wm_option *option);

static inline const wm_option *wm_command_option(const wm_command *command, size_t index) {
    return wm_options_at(command->options, command->own_options, index);
}
