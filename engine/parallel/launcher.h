// What a launcher, such as mpirun or srun, tells a process before MPI starts.
#pragma once

#include <stdbool.h>

typedef struct wm_launcher {
    const char *name; // NULL without a launcher, as in a batch script
    long task, tasks; // this process's number, and how many were started; at least `task` + 1
    bool offers_mpi;  // whether MPI can find the other tasks through it
    bool is_open_mpi;
} wm_launcher;

wm_launcher wm_launcher_find(void);
