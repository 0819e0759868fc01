#include "app/command.h"
#include "io/case/read_case.h"
#include "io/formats/files.h"

#include <string.h>

static wm_path default_folder(const char *case_path) {
    const char *name = wm_path_name(case_path), *dot = strrchr(name, '.');
    return wm_path_print("%.*s.out", (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name)), name);
}

static wm_status run_case(wm_invocation *invocation) {
    const wm_options *options = &invocation->options;
    const wm_path usual = default_folder(options->operands.items[0]);
    wm_case *description = NULL;
    wm_status status = wm_invocation_read_case(invocation, &description);
    if (status == WM_OK)
        status = wm_invocation_run(invocation, description, options->output ? options->output : usual.text);
    wm_case_free(description);
    return status;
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
                "  srun wavemote run case.yaml --resume --wall-time 230min\n",
    .run = run_case,
};
