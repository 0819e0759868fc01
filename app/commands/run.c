#include "app/cli/command.h"
#include "app/sweep/sweep.h"
#include "engine/util/scoped.h"
#include "io/case/read_case.h"

// A case's sweep has the same default folder as its single run.
static wm_status spare_sweep(const wm_invocation *invocation, const char *folder) {
    if (wm_ranks_self(invocation->ranks) > 0 || !wm_sweep_folder_has_results(folder))
        return WM_OK;
    return wm_refuse("%s holds the results of a sweep; -o chooses another folder", folder);
}

static wm_status run_case(wm_invocation *invocation) {
    const wm_path folder = wm_invocation_folder(invocation);
    WM_SCOPED(wm_case_release) wm_case *description = NULL;
    WM_TRY(wm_invocation_read_case(invocation, &description));
    WM_TRY(wm_ranks_agree(invocation->ranks, spare_sweep(invocation, folder.text)));
    WM_TRY(wm_invocation_spare_optimization(invocation, folder.text));
    return wm_invocation_run(invocation, description, folder.text);
}

const wm_command wm_run_command = {
    .name = "run",
    .operands = "CASE",
    .operand_count = 1,
    .options = WM_OPTION_OUTPUT | WM_OPTION_SET | WM_OPTION_STEPS | WM_OPTION_DEVICE | WM_OPTION_WALL_TIME |
               WM_OPTION_PROFILE | WM_OPTION_RESUME | WM_OPTION_OVERWRITE,
    .is_parallel = true,
    .summary = "run a case and write its results to a folder",
    .examples = "  wavemote run cases/poiseuille.yaml\n"
                "  mpirun -n 4 wavemote run cases/dam_break_3d.yaml --set dp=10mm -o fine.out\n"
                "  srun --mpi=pmix wavemote run case.yaml --resume --wall-time 230min\n",
    .run = run_case,
};
