#include "app/cli/command.h"

static wm_status optimize_case(wm_invocation *invocation) {
    return wm_invocation_optimize(invocation, wm_invocation_case(invocation),
                                  wm_invocation_folder(invocation).text);
}

const wm_command wm_optimize_command = {
    .name = "optimize",
    .operands = "CASE",
    .operand_count = 1,
    .options = WM_OPTION_OUTPUT | WM_OPTION_SET | WM_OPTION_DEVICE | WM_OPTION_WALL_TIME | WM_OPTION_RESUME |
               WM_OPTION_OVERWRITE,
    .is_parallel = true,
    .summary = "find the design that does best by a case's objective; the same command goes on after a stop",
    .examples =
        "  wavemote optimize cases/mode_converter.yaml\n"
        "  mpirun -n 4 wavemote optimize cases/metagrating.yaml --set optimize.seed=2 -o second.out\n",
    .run = optimize_case,
};
