// How ranks fail together. A rank that failed sends all others a notice on the control communicator and
// enters the agreement, where each of them joins it from whatever call hears the notice.
#include "engine/base/clock.h"
#include "engine/parallel/group.h"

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

static wm_status wait_for(int count, MPI_Request *requests, MPI_Status *statuses) {
    const double start = wm_wall_seconds();
    for (;;) {
        int done = 0;
        WM_TRY_MPI(MPI_Testall(count, requests, &done, statuses), "wait for the other ranks");
        if (done)
            return WM_OK;
        wm_ranks_pause(start, 0);
    }
}

// Completes the request of the call that gave `code`.
static wm_status complete(int code, MPI_Request *request) {
    WM_TRY_MPI(code, "agree with the other ranks");
    return wait_for(1, request, MPI_STATUSES_IGNORE);
}

// Ends a receive, and tells whether its message had come.
static wm_status withdraw(MPI_Request *request, bool *arrived) {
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
    if (ranks->count == 1)
        return WM_OK;
    return wm_mpi_status(
        MPI_Irecv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, NOTICE_TAG, ranks->control, &ranks->notice),
        "listen to the other ranks");
}

wm_status wm_ranks_stop_listening(wm_ranks *ranks, bool *heard) {
    return withdraw(&ranks->notice, heard);
}

static wm_status send_notices(const wm_ranks *ranks) {
    for (int rank = 0; rank < ranks->count; rank++) {
        if (rank == ranks->self)
            continue;
        MPI_Request request = MPI_REQUEST_NULL;
        WM_TRY_MPI(MPI_Isend(NULL, 0, MPI_BYTE, rank, NOTICE_TAG, ranks->control, &request),
                   "report a failure");
        WM_TRY_MPI(MPI_Request_free(&request), "report a failure");
    }
    return WM_OK;
}

static wm_status drain_notices(wm_ranks *ranks, bool has_failed) {
    MPI_Request request = MPI_REQUEST_NULL;
    int senders = has_failed;
    WM_TRY(complete(MPI_Iallreduce(MPI_IN_PLACE, &senders, 1, MPI_INT, MPI_SUM, ranks->control, &request),
                    &request));
    bool heard = false;
    WM_TRY(wm_ranks_stop_listening(ranks, &heard));
    for (int left = senders - has_failed - heard; left > 0; left--)
        WM_TRY(complete(MPI_Irecv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, NOTICE_TAG, ranks->control, &request),
                        &request));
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

// Sends cannot be withdrawn, so each rank learns how many were meant for it and takes those still on the way.
static wm_status drain_data(wm_ranks *ranks) {
    // Last first, or a late message could land in the receive after its own.
    for (size_t index = ranks->transfers.count; index-- > 0;) {
        bool arrived = true;
        if (ranks->transfers.items[index].is_receive)
            WM_TRY(withdraw(&ranks->requests.items[index], &arrived));
        ranks->received[ranks->transfers.items[index].rank] -= !arrived;
    }
    MPI_Request request = MPI_REQUEST_NULL;
    WM_TRY(complete(MPI_Ialltoall(ranks->sent, 1, MPI_UINT64_T, ranks->announced, 1, MPI_UINT64_T,
                                  ranks->control, &request),
                    &request));
    for (int rank = 0; rank < ranks->count; rank++)
        for (; ranks->received[rank] < ranks->announced[rank]; ranks->received[rank]++)
            WM_TRY(discard_message(ranks, rank));
    const int pending = (int)ranks->transfers.count;
    ranks->transfers.count = 0;
    return wait_for(pending, ranks->requests.items, MPI_STATUSES_IGNORE);
}

// `status` is this rank's on entry, and that of the lowest rank that failed on return.
static wm_status negotiate(wm_ranks *ranks, wm_status *status) {
    const bool has_failed = *status != WM_OK;
    if (has_failed)
        WM_TRY(send_notices(ranks));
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
    WM_TRY(drain_notices(ranks, has_failed));
    return drain_data(ranks);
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
    WM_TRY(wm_ranks_listen(ranks));
    ranks->failure = WM_OK;
    return WM_OK;
}
