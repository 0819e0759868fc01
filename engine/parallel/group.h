// The inside of a group of ranks. Only this folder includes it.
//
// All data moves as counted point-to-point messages, collectives too. Unlike MPI's own collectives these can
// be withdrawn or drained after a failure, so no operation outlives the call that started it.
#pragma once

#include "engine/parallel/ranks_mpi.h"
#include "engine/util/list.h"

// Different calls never take each other's messages.
typedef enum wm_tag { WM_TAG_SWAP, WM_TAG_REDUCE, WM_TAG_BROADCAST, WM_TAG_GATHER, WM_TAG_ALL_TO_ALL } wm_tag;

typedef struct wm_transfer {
    int rank, bytes;
    bool is_receive;
} wm_transfer;

// Messages between two ranks since the group opened. Receives count from when they are posted.
typedef struct wm_tally {
    uint64_t sent, received;
} wm_tally;

typedef struct wm_peer {
    wm_tally own;
    bool has_stopped;
    wm_tally last;      // the peer's, once it has stopped
    wm_tally notice;    // what this rank told it on stopping
    MPI_Request notify; // the sending of that
} wm_peer;

struct wm_ranks {
    MPI_Comm data, control;
    int self, count;
    wm_host host;
    wm_peer *peers;
    int stopped_peers;
    MPI_Request listening; // for the next notice
    wm_tally heard;
    wm_status failure; // as agreed
    char message[WM_MESSAGE_SIZE];
    // The operation under way: the three lists run in parallel.
    WM_LIST(wm_transfer) transfers;
    WM_LIST(MPI_Request) requests;
    WM_LIST(MPI_Status) statuses;
    WM_LIST(char) scratch;
};

void wm_mpi_set_error(int code, const char *action);

static inline wm_status wm_mpi_status(int code, const char *action) {
    if (code == MPI_SUCCESS)
        return WM_OK;
    wm_mpi_set_error(code, action);
    return WM_FAILED;
}

#define WM_TRY_MPI(call, action) WM_TRY(wm_mpi_status(call, action))

// Gives the core away between two looks at something awaited since `start`, which moves `bytes`.
void wm_ranks_pause(double start, size_t bytes);

// Gives the agreed failure again, if there is one.
wm_status wm_ranks_usable(const wm_ranks *ranks);
// Starts listening for the next notice, if any rank has yet to send one.
wm_status wm_ranks_listen(wm_ranks *ranks);
// Takes in the notices that have come.
wm_status wm_ranks_hear(wm_ranks *ranks);
// Ends a receive, and tells whether its message had come.
wm_status wm_mpi_withdraw(MPI_Request *request, bool *arrived);

// wm_ranks_swap under any tag. Any failure that it gives has been agreed.
wm_status wm_ranks_transfer(wm_ranks *ranks, wm_tag tag, const wm_parcel *sends, size_t send_count,
                            const wm_parcel *receives, size_t receive_count);
