// The MPI handles of a group, for parallel HDF5 and for programs that start MPI themselves.
#pragma once

#include "engine/parallel/ranks.h"

#include <mpi.h>

// Collective over `communicator`, which is duplicated and stays the caller's.
wm_status wm_ranks_open_communicator(MPI_Comm communicator, wm_ranks **ranks);

// The group keeps it. A failure does not wake a rank that waits in a call made directly on it, so call
// wm_ranks_agree before each such collective call that a rank might not reach.
MPI_Comm wm_ranks_communicator(const wm_ranks *ranks);
