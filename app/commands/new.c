#include "app/cli/command.h"
#include "app/commands/starter.h"

static const wm_option from_option = {
    .name = "--from",
    .value = "EXAMPLE",
    .help = "the example to start from; the one called NAME, or else dam_break_2d"};

static wm_status write_starter(wm_invocation *invocation) {
    wm_path path;
    WM_TRY(wm_starter_write(invocation->options.operands.items[0],
                            wm_options_find(&invocation->options, &from_option, 0), &path));
    wm_text_print(&invocation->output, "Wrote %s. Run it with: wavemote run %s\n", path.text,
                  wm_path_quote(path.text).text);
    return WM_OK;
}

const wm_command wm_new_command = {
    .name = "new",
    .operands = "NAME",
    .operand_count = 1,
    .own_options = (const wm_option *const[]){&from_option, NULL},
    .summary = "write NAME.yaml, a commented case to start from",
    .examples = "  wavemote new tank\n"
                "  wavemote new filter --from gold_grating\n",
    .run = write_starter,
};
