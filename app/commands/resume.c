#include "app/cli/command.h"
#include "io/results/optimization.h"

static wm_status resume_optimization(wm_invocation *invocation, const char *folder) {
    WM_SCOPED(wm_optimization_free) wm_optimization record = {0};
    if (invocation->options.given & (WM_OPTION_STEPS | WM_OPTION_END | WM_OPTION_PROFILE))
        return wm_refuse("%s holds an optimisation, which takes no --steps, --end or --profile", folder);
    WM_TRY(wm_ranks_agree(invocation->ranks, wm_optimization_read(folder, &record)));
    return wm_invocation_optimize(invocation, wm_optimization_case(&record), folder);
}

static wm_status resume_run(wm_invocation *invocation) {
    const char *folder = invocation->options.operands.items[0];
    bool is_optimization = wm_folder_has_optimization(folder);
    WM_TRY(wm_ranks_broadcast(invocation->ranks, &is_optimization, sizeof is_optimization, 0));
    return is_optimization ? resume_optimization(invocation, folder)
                           : wm_invocation_run(invocation, NULL, folder);
}

const wm_command wm_resume_command = {
    .name = "resume",
    .operands = "DIR",
    .operand_count = 1,
    .options = WM_OPTION_STEPS | WM_OPTION_END | WM_OPTION_DEVICE | WM_OPTION_WALL_TIME | WM_OPTION_PROFILE,
    .is_parallel = true,
    .summary = "continue a run or an optimisation, or extend a run, from its folder, on any number of ranks",
    .examples = "  mpirun -n 8 wavemote resume dam_break_3d.out\n"
                "  wavemote resume dam_break_3d.out --end 8s\n",
    .run = resume_run,
};
