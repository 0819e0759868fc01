#include "engine/parallel/launcher.h"

#include "engine/util/numbers.h"

#include <stdlib.h>
#include <string.h>

// Those that run within a scheduler's step come before it, since their tasks inherit its variables.
static const struct {
    const char *name, *task, *tasks;
    bool needs_tasks; // a Slurm batch script has a task's number too
} launchers[] = {
    {"mpirun", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", true},
    {"the launcher", "PMI_RANK", "PMI_SIZE", false},
    {"srun", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS", true},
    {"flux", "FLUX_TASK_RANK", "FLUX_JOB_SIZE", false},
    {"jsrun", "JSM_NAMESPACE_RANK", "JSM_NAMESPACE_SIZE", false},
    {"mpirun_rsh", "MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", false},
    {"mpiexec", "PALS_RANKID", NULL, false},
    {"aprun", "ALPS_APP_PE", NULL, false},
    {"the launcher", "PMIX_RANK", NULL, false},
};

wm_launcher wm_launcher_find(void) {
    for (size_t index = 0; index < WM_COUNT(launchers); index++) {
        const char *task = getenv(launchers[index].task),
                   *tasks = launchers[index].tasks ? getenv(launchers[index].tasks) : NULL;
        if (!task || (!tasks && launchers[index].needs_tasks))
            continue;
        wm_launcher found = {
            .name = launchers[index].name, .task = strtol(task, NULL, 10), .is_open_mpi = index == 0};
        const long count = tasks ? strtol(tasks, NULL, 10) : 1;
        found.tasks = WM_MAX(count, found.task + 1);
        found.offers_mpi = strcmp(found.name, "srun") != 0 || getenv("PMIX_RANK");
        return found;
    }
    return (wm_launcher){.tasks = 1};
}
