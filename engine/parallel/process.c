// Starts and ends MPI for a program that leaves that to us.
#include "engine/device/device.h"
#include "engine/parallel/group.h"

#include <stdlib.h>

typedef struct setting {
    const char *name, *value;
} setting;

// A lone process needs no daemon, which in turn needs ssh, and probing for networks is slow. All lone
// processes would share one session folder, which one removes just as another creates it.
static const setting lone_settings[] = {{"OMPI_MCA_ess_singleton_isolated", "1"},
                                        {"OMPI_MCA_orte_create_session_dirs", "0"},
                                        {"OMPI_MCA_pml", "ob1"},
                                        {"OMPI_MCA_btl", "self"},
                                        {"OMPI_MCA_osc", "^ucx"}};

static bool was_launched(void) {
    return getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMIX_RANK") || getenv("PMI_RANK");
}

// The tasks that srun started beside this one, itself included. A batch script is not such a task.
static long slurm_step_tasks(void) {
    const char *tasks = getenv("SLURM_STEP_NUM_TASKS");
    return tasks && getenv("SLURM_PROCID") && !getenv("OMPI_COMM_WORLD_SIZE") ? strtol(tasks, NULL, 10) : 1;
}

wm_status wm_ranks_start_process(int *argc, char ***argv) {
    wm_device_prepare_process();
    // The vulcan component is reported to corrupt collective writes.
    setenv("OMPI_MCA_fcoll", "^vulcan", 0);
    // HDF5 uses no shared file pointers. Opening a file hangs if their side files fail on one rank.
    setenv("OMPI_MCA_sharedfp", "^sm,lockedfile", 0);
    const long tasks = slurm_step_tasks();
    const bool is_lone = !was_launched() && tasks <= 1;
    bool is_ours[WM_COUNT(lone_settings)];
    for (size_t index = 0; index < WM_COUNT(lone_settings); index++) {
        const setting *lone = &lone_settings[index];
        is_ours[index] = (is_lone || (index == 0 && !was_launched())) && !getenv(lone->name) &&
                         setenv(lone->name, lone->value, 0) == 0;
    }
    int threading = 0, size = 0;
    const int code = MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &threading);
    // Child processes may well have several ranks.
    for (size_t index = 0; index < WM_COUNT(lone_settings); index++)
        if (is_ours[index])
            unsetenv(lone_settings[index].name);
    if (code != MPI_SUCCESS)
        return wm_fail("cannot start MPI: error %d", code);
    WM_TRY_MPI(MPI_Comm_size(MPI_COMM_WORLD, &size), "count the ranks");
    if (size == 1 && tasks > 1)
        return wm_refuse(
            "srun started %ld tasks, but MPI sees each alone, so all would run the whole case; use "
            "'srun --mpi=pmix' or mpirun",
            tasks);
    return WM_OK;
}

void wm_ranks_end_process(void) {
    int started = 0, ended = 0;
    if (MPI_Initialized(&started) == MPI_SUCCESS && started && MPI_Finalized(&ended) == MPI_SUCCESS && !ended)
        MPI_Finalize();
}
