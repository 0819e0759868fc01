#include "engine/parallel/library.h"

#include <mpi.h>
#include <string.h>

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
