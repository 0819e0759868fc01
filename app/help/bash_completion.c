#include "app/help/help.h"
#include "engine/util/embedded.h"

#include <string.h>

static void print_command(const wm_command *command, wm_text *text) {
    wm_text_print(text, "    %s) options='--help", command->name);
    const wm_option *option;
    for (size_t index = 0; (option = wm_command_option(command, index)); index++)
        wm_text_print(text, " %s", option->name);
    wm_text_print(text, "'");
    // Operands in small letters are a choice of words.
    if (command->operand_count > 0 && command->operands[0] >= 'a')
        wm_text_print(text, " words='%s'", command->operands);
    wm_text_print(text, " ;;\n");
}

static void print_examples(wm_text *text) {
    for (const wm_embedded_file *file = wm_embedded_cases; file->path; file++)
        if (wm_path_has_ending(file->path, ".yaml"))
            wm_text_print(text, " %.*s", (int)(strlen(wm_path_name(file->path)) - strlen(".yaml")),
                          wm_path_name(file->path));
}

void wm_help_bash_completion(wm_text *text) {
    wm_text_print(text, "# Completion for wavemote. Where it offers nothing, bash offers files.\n"
                        "_wavemote() {\n"
                        "    local word=${COMP_WORDS[COMP_CWORD]} options='' words='' commands='help");
    for (const wm_command *const *command = wm_commands; *command; command++)
        wm_text_print(text, " %s", (*command)->name);
    wm_text_print(text, "'\n    case ${COMP_WORDS[1]} in\n");
    for (const wm_command *const *command = wm_commands; *command; command++)
        print_command(*command, text);
    wm_text_print(text, "    esac\n"
                        "    case ${COMP_WORDS[COMP_CWORD - 1]} in\n"
                        "    --device) words='gpu cpu' ;;\n"
                        "    --from) [[ ${COMP_WORDS[1]} != new ]] || words='");
    print_examples(text);
    wm_text_print(text, "' ;;\n"
                        "    esac\n"
                        "    if ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then\n"
                        "        options='--help --version' words=$commands\n"
                        "    fi\n"
                        "    [[ $word != -* ]] || words=$options\n"
                        "    mapfile -t COMPREPLY < <(compgen -W \"${words//|/ }\" -- \"$word\")\n"
                        "}\n"
                        "complete -o default -F _wavemote wavemote\n");
}
