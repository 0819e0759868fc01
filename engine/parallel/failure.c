// How ranks fail together. A rank that fails stops: it sends every other a notice of how many messages it has
// sent to it and taken from it, and enters the agreement. A rank whose call needs more than that stops too.
// So a call that the failed rank had already done its part in still completes, however late it is made.
#include "engine/parallel/group.h"
#include "engine/util/clock.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>

enum { NOTICE_TAG = 0 };

void wm_ranks_pause(double start, size_t bytes) {
    // Data moves only while both sides look, so stay awake for as long as a slow network might take.
    const double waited = wm_wall_seconds() - start;
    if (waited < 5e-4 + 1e-9 * (double)bytes) {
        sched_yield();
        return;
    }
    const struct timespec nap = {.tv_nsec = (long)(1e9 * WM_MIN(waited / 32, 1e-3))};
    nanosleep(&nap, NULL);
}

static wm_status wait_for(int count, MPI_Request *requests) {
    const double start = wm_wall_seconds();
    for (;;) {
        int done = 0;
        WM_TRY_MPI(MPI_Testall(count, requests, &done, MPI_STATUSES_IGNORE), "wait for the other ranks");
        if (done)
            return WM_OK;
        wm_ranks_pause(start, 0);
    }
}

// Completes the request of the call that gave `code`.
static wm_status complete(int code, MPI_Request *request) {
    WM_TRY_MPI(code, "agree with the other ranks");
    return wait_for(1, request);
}

wm_status wm_mpi_withdraw(MPI_Request *request, bool *arrived) {
    *arrived = true;
    if (*request == MPI_REQUEST_NULL)
        return WM_OK;
    MPI_Status status = {0};
    int cancelled = 0;
    WM_TRY_MPI(MPI_Cancel(request), "withdraw a receive");
    // A receive that fails has still taken its message.
    if (MPI_Wait(request, &status) == MPI_SUCCESS)
        WM_TRY_MPI(MPI_Test_cancelled(&status, &cancelled), "withdraw a receive");
    *arrived = !cancelled;
    return WM_OK;
}

wm_status wm_ranks_listen(wm_ranks *ranks) {
    if (ranks->stopped_peers == ranks->count - 1)
        return WM_OK;
    return wm_mpi_status(MPI_Irecv(&ranks->heard, sizeof ranks->heard, MPI_BYTE, MPI_ANY_SOURCE, NOTICE_TAG,
                                   ranks->control, &ranks->listening),
                         "listen to the other ranks");
}

wm_status wm_ranks_hear(wm_ranks *ranks) {
    while (ranks->listening != MPI_REQUEST_NULL) {
        MPI_Status status;
        int arrived = 0;
        WM_TRY_MPI(MPI_Test(&ranks->listening, &arrived, &status), "listen to the other ranks");
        if (!arrived)
            break;
        ranks->peers[status.MPI_SOURCE].has_stopped = true;
        ranks->peers[status.MPI_SOURCE].last = ranks->heard;
        ranks->stopped_peers++;
        WM_TRY(wm_ranks_listen(ranks));
    }
    return WM_OK;
}

static wm_status stop(wm_ranks *ranks) {
    // Last first, or a late message could land in the receive after its own.
    for (size_t index = ranks->transfers.count; index-- > 0;) {
        bool arrived = true;
        if (ranks->transfers.items[index].is_receive)
            WM_TRY(wm_mpi_withdraw(&ranks->requests.items[index], &arrived));
        ranks->peers[ranks->transfers.items[index].rank].own.received -= !arrived;
    }
    for (int rank = 0; rank < ranks->count; rank++) {
        wm_peer *peer = &ranks->peers[rank];
        peer->notice = peer->own;
        WM_TRY_MPI(MPI_Isend(&peer->notice, sizeof peer->notice, MPI_BYTE,
                             rank == ranks->self ? MPI_PROC_NULL : rank, NOTICE_TAG, ranks->control,
                             &peer->notify),
                   "report a failure");
    }
    return WM_OK;
}

static wm_status discard_message(wm_ranks *ranks, int rank) {
    MPI_Status status;
    int bytes = 0;
    WM_TRY_MPI(MPI_Probe(rank, MPI_ANY_TAG, ranks->data, &status), "drain a message");
    WM_TRY_MPI(MPI_Get_count(&status, MPI_BYTE, &bytes), "drain a message");
    // Without memory the message is cut short, which releases its sender just as well.
    void *sink = malloc((size_t)bytes + 1);
    const int code = MPI_Recv(sink, sink ? bytes : 0, MPI_BYTE, rank, status.MPI_TAG, ranks->data, &status);
    const wm_status result = sink ? wm_mpi_status(code, "drain a message") : WM_OK;
    free(sink);
    return result;
}

// Sends cannot be withdrawn, so each rank takes those that are still on the way to it.
static wm_status drain(wm_ranks *ranks) {
    const double start = wm_wall_seconds();
    while (ranks->stopped_peers < ranks->count - 1) {
        wm_ranks_pause(start, 0);
        WM_TRY(wm_ranks_hear(ranks));
    }
    for (int rank = 0; rank < ranks->count; rank++)
        for (wm_peer *peer = &ranks->peers[rank]; peer->own.received < peer->last.sent; peer->own.received++)
            WM_TRY(discard_message(ranks, rank));
    for (int rank = 0; rank < ranks->count; rank++)
        WM_TRY(wait_for(1, &ranks->peers[rank].notify));
    const int pending = (int)ranks->transfers.count;
    ranks->transfers.count = 0;
    return wait_for(pending, ranks->requests.items);
}

// `status` is this rank's on entry, and that of the lowest rank that failed on return.
static wm_status negotiate(wm_ranks *ranks, wm_status *status) {
    const bool has_failed = *status != WM_OK;
    const bool stops_now = has_failed || ranks->transfers.count > 0;
    if (stops_now)
        WM_TRY(stop(ranks));
    const int64_t statuses = WM_BAD_INPUT + 1;
    int64_t lowest = has_failed ? statuses * ranks->self + *status : INT64_MAX;
    MPI_Request request = MPI_REQUEST_NULL;
    WM_TRY(complete(MPI_Iallreduce(MPI_IN_PLACE, &lowest, 1, MPI_INT64_T, MPI_MIN, ranks->control, &request),
                    &request));
    if (lowest == INT64_MAX)
        return WM_OK;
    *status = (wm_status)(lowest % statuses);
    WM_TRY(complete(MPI_Ibcast(ranks->message, WM_MESSAGE_SIZE, MPI_CHAR, (int)(lowest / statuses),
                               ranks->control, &request),
                    &request));
    if (!stops_now)
        WM_TRY(stop(ranks));
    return drain(ranks);
}

wm_status wm_ranks_usable(const wm_ranks *ranks) {
    if (ranks->failure != WM_OK)
        wm_error_adopt(ranks->message);
    return ranks->failure;
}

wm_status wm_ranks_agree(wm_ranks *ranks, wm_status status) {
    WM_TRY(wm_ranks_usable(ranks));
    if (status != WM_OK)
        snprintf(ranks->message, sizeof ranks->message, "%s", wm_error_message());
    if (ranks->count > 1 && negotiate(ranks, &status) != WM_OK) {
        status = WM_FAILED;
        snprintf(ranks->message, sizeof ranks->message, "%s", wm_error_message());
    }
    ranks->failure = status;
    return wm_ranks_usable(ranks);
}

wm_status wm_ranks_recover(wm_ranks *ranks) {
    if (ranks->failure == WM_OK)
        return WM_OK;
    // Once all have drained, whatever arrives belongs to new work.
    MPI_Request request = MPI_REQUEST_NULL;
    if (ranks->count > 1)
        WM_TRY(complete(MPI_Ibarrier(ranks->control, &request), &request));
    for (int rank = 0; rank < ranks->count; rank++)
        ranks->peers[rank].has_stopped = false;
    ranks->stopped_peers = 0;
    WM_TRY(wm_ranks_listen(ranks));
    ranks->failure = WM_OK;
    return WM_OK;
}
