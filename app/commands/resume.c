#include "app/cli/command.h"

static wm_status resume_run(wm_invocation *invocation) {
    return wm_invocation_run(invocation, NULL, invocation->options.operands.items[0]);
}

const wm_command wm_resume_command = {
    .name = "resume",
    .operands = "DIR",
    .operand_count = 1,
    .options = WM_OPTION_STEPS | WM_OPTION_END | WM_OPTION_DEVICE | WM_OPTION_WALL_TIME | WM_OPTION_PROFILE,
    .is_parallel = true,
    .summary = "continue or extend a run from its folder, on any number of ranks",
    .examples = "  mpirun -n 8 wavemote resume dam_break_3d.out\n"
                "  wavemote resume dam_break_3d.out --end 8s\n",
    .run = resume_run,
};
