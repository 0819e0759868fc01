// The MPI library as a whole, which we start and end for a program that leaves that to us.
#include "engine/device/device.h"
#include "engine/parallel/group.h"
#include "engine/parallel/launcher.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

static wm_status refuse_lone_tasks(const wm_launcher *launcher) {
    return wm_refuse("%s started %ld tasks, but MPI sees each alone, so all would run the whole case; use "
                     "'srun --mpi=pmix' or the mpirun of the MPI that Wavemote was built with",
                     launcher->name, launcher->tasks);
}

// Within a step of Slurm, Open MPI looks for the other tasks even if there are none, and aborts.
static int start_mpi(int *argc, char ***argv, bool is_lone) {
    static const char step_name[] = "SLURM_STEP_ID";
    const char *given = getenv(step_name);
    char step[32] = "";
    if (is_lone && given) {
        snprintf(step, sizeof step, "%s", given);
        unsetenv(step_name);
    }
    int threading = 0;
    const int code = MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &threading);
    if (*step != '\0')
        setenv(step_name, step, 1);
    return code;
}

void wm_ranks_prepare_process(void) {
    wm_device_prepare_process();
    // The vulcan component is reported to corrupt collective writes.
    setenv("OMPI_MCA_fcoll", "^vulcan", 0);
    // HDF5 uses no shared file pointers. Opening a file hangs if their side files fail on one rank.
    setenv("OMPI_MCA_sharedfp", "^sm,lockedfile", 0);
}

wm_status wm_ranks_start_process(int *argc, char ***argv) {
    const wm_launcher launcher = wm_launcher_find();
    // MPI would abort with a message of its own.
    if (!launcher.offers_mpi && launcher.tasks > 1)
        return refuse_lone_tasks(&launcher);
    wm_ranks_prepare_process();
    bool is_ours[WM_COUNT(lone_settings)];
    for (size_t index = 0; index < WM_COUNT(lone_settings); index++) {
        const setting *lone = &lone_settings[index];
        is_ours[index] =
            !launcher.offers_mpi && !getenv(lone->name) && setenv(lone->name, lone->value, 0) == 0;
    }
    int size = 0;
    const int code = start_mpi(argc, argv, !launcher.offers_mpi);
    // Child processes may well have several ranks.
    for (size_t index = 0; index < WM_COUNT(lone_settings); index++)
        if (is_ours[index])
            unsetenv(lone_settings[index].name);
    if (code != MPI_SUCCESS)
        return wm_fail("cannot start MPI: error %d", code);
    WM_TRY_MPI(MPI_Comm_size(MPI_COMM_WORLD, &size), "count the ranks");
    return size == 1 && launcher.tasks > 1 ? refuse_lone_tasks(&launcher) : WM_OK;
}

void wm_ranks_end_process(void) {
    if (wm_ranks_have_started() && !wm_ranks_have_ended())
        MPI_Finalize();
}

bool wm_ranks_have_started(void) {
    int started = 0;
    return MPI_Initialized(&started) == MPI_SUCCESS && started;
}

bool wm_ranks_have_ended(void) {
    int ended = 0;
    return MPI_Finalized(&ended) == MPI_SUCCESS && ended;
}

void wm_ranks_print_library(wm_text *text) {
    char version[MPI_MAX_LIBRARY_VERSION_STRING] = "MPI";
    int length = 0;
    MPI_Get_library_version(version, &length);
    wm_text_print(text, "%.*s", (int)strcspn(version, ",\n"), version);
}
