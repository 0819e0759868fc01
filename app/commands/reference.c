#include "app/help/help.h"

#include <string.h>

static wm_status print_reference(wm_invocation *invocation) {
    const char *topic = invocation->options.operands.items[0];
    if (strcmp(topic, "man") == 0)
        wm_help_man_page(&invocation->output);
    else if (strcmp(topic, "bash") == 0)
        wm_help_bash_completion(&invocation->output);
    else
        return wm_refuse("there is no reference '%s'; choose from %s", topic, wm_reference_command.operands);
    return WM_OK;
}

const wm_command wm_reference_command = {
    .name = "reference",
    .operands = "man|bash",
    .operand_count = 1,
    .summary = "print the man page or bash's completion",
    .examples = "  wavemote reference man | man -l -\n"
                "  source <(wavemote reference bash)\n",
    .run = print_reference,
};
