// Settings that PoCL reads from the environment when it starts.
#include "engine/device/device.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Slurm lists the tasks on each node as "4(x2),3".
static long slurm_tasks_on_node(const char *list, long node) {
    for (;;) {
        char *end = NULL;
        const long tasks = strtol(list, &end, 10);
        node -= strncmp(end, "(x", 2) == 0 ? strtol(end + 2, &end, 10) : 1;
        list = strchr(end, ',');
        if (node < 0 || !list)
            return tasks;
        list++;
    }
}

static long ranks_on_host(void) {
    static const char *const names[] = {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"};
    for (size_t index = 0; index < WM_COUNT(names); index++) {
        const char *value = getenv(names[index]);
        if (value)
            return strtol(value, NULL, 10);
    }
    const char *list = getenv("SLURM_STEP_TASKS_PER_NODE"), *node = getenv("SLURM_NODEID");
    return list ? slurm_tasks_on_node(list, node ? strtol(node, NULL, 10) : 0) : 1;
}

static long allowed_cores(pid_t process) {
    cpu_set_t cores;
    return sched_getaffinity(process, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                                 : sysconf(_SC_NPROCESSORS_ONLN);
}

void wm_device_prepare_process(void) {
    // The launcher's mask is what the host's ranks have between them; a bound rank may have less than its
    // share.
    const long own = allowed_cores(0), launcher = allowed_cores(getppid()), ranks = ranks_on_host();
    const long share = WM_MAX(own, launcher) / WM_MAX(ranks, 1);
    char threads[32];
    snprintf(threads, sizeof threads, "%ld", WM_MAX(WM_MIN(own, share), 1));
    // PoCL 4 renamed the variable, and either name may hold the user's choice.
    if (!getenv("POCL_CPU_MAX_CU_COUNT"))
        setenv("POCL_MAX_PTHREAD_COUNT", threads, 0);
}
