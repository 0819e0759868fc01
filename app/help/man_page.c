#include "app/help/help.h"

#include <string.h>

// One line of roff text, in which no character is markup or is set in a way that breaks copying.
static void print_line(wm_text *text, const char *line, size_t length) {
    wm_text_print(text, "\\&");
    for (const char *at = line; at < line + length; at++) {
        const char *escape = *at == '\\'   ? "\\e"
                             : *at == '-'  ? "\\-"
                             : *at == '\'' ? "\\(aq"
                             : *at == '`'  ? "\\(ga"
                             : *at == '^'  ? "\\(ha"
                                           : NULL;
        wm_text_append(text, escape ? escape : at, escape ? strlen(escape) : 1);
    }
    wm_text_print(text, "\n");
}

static void print_after(wm_text *text, const char *request, const char *line) {
    wm_text_print(text, "%s", request);
    print_line(text, line, strlen(line));
}

static void print_command(const wm_command *command, wm_text *text) {
    print_after(text, ".SS\n", wm_help_usage(command).text);
    const char *summary = command->summary;
    print_after(text, "", wm_path_print("%c%s.", summary[0] - 'a' + 'A', summary + 1).text);
    const wm_option *option;
    for (size_t index = 0; (option = wm_command_option(command, index)); index++) {
        print_after(text, ".TP\n.B ", wm_help_option_usage(option).text);
        print_after(text, "", option->help);
    }
    wm_text_print(text, ".PP\n.EX\n");
    for (const char *line = command->examples, *end; (end = strchr(line, '\n')); line = end + 1)
        print_line(text, line, (size_t)(end - line));
    wm_text_print(text, ".EE\n");
}

void wm_help_man_page(wm_text *text) {
    wm_text_print(text, ".TH WAVEMOTE 1 \"\" \"Wavemote " WM_VERSION "\"\n.nh\n.ad l\n"
                        ".SH NAME\nwavemote \\- " WM_PURPOSE "\n"
                        ".SH SYNOPSIS\n.B wavemote\n.I COMMAND\n.RI [ ARGUMENTS ]\n.br\n"
                        ".B wavemote \\-\\-help\n|\n.B \\-\\-version\n"
                        ".SH DESCRIPTION\n"
                        "Wavemote runs a YAML case file on any OpenCL device, alone or under\n"
                        ".BR mpirun (1)\nor\n.BR srun (1),\nand writes the results to a folder.\n"
                        "Start with\n.BR \"wavemote new NAME\" .\n"
                        ".SH COMMANDS\n");
    for (const wm_command *const *command = wm_commands; *command; command++)
        print_command(*command, text);
    wm_text_print(text,
                  ".SH EXIT STATUS\n"
                  ".TP\n.B 0\nDone.\n"
                  ".TP\n.B 1\nThe run failed, or diff found a difference.\n"
                  ".TP\n.B 2\nBad usage or bad input.\n"
                  ".TP\n.B 3\nThe run stopped early, with a checkpoint.\n"
                  ".SH FILES\nThese are under the prefix of the installation, such as /usr.\n"
                  ".TP\n.I share/doc/wavemote/\nThe manual and the example cases.\n"
                  ".TP\n.I share/wavemote/case.schema.json\nA JSON Schema of case files, for editors.\n");
}
