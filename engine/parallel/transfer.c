// Point-to-point messages whose wait ends when another rank fails.
#include "engine/parallel/group.h"
#include "engine/util/clock.h"

#include <string.h>

// MPI counts in int, and draining after a failure needs memory for one piece.
enum { LARGEST_PIECE = 1 << 27 };

static wm_status post_piece(wm_ranks *ranks, wm_tag tag, wm_transfer piece, void *data) {
    const size_t index = ranks->transfers.count;
    WM_RESERVE(&ranks->transfers, index + 1);
    WM_RESERVE(&ranks->requests, index + 1);
    WM_RESERVE(&ranks->statuses, index + 1);
    MPI_Request *request = &ranks->requests.items[index];
    if (piece.is_receive)
        WM_TRY_MPI(MPI_Irecv(data, piece.bytes, MPI_BYTE, piece.rank, (int)tag, ranks->data, request),
                   "receive");
    else
        WM_TRY_MPI(MPI_Isend(data, piece.bytes, MPI_BYTE, piece.rank, (int)tag, ranks->data, request),
                   "send");
    wm_tally *tally = &ranks->peers[piece.rank].own;
    tally->received += piece.is_receive;
    tally->sent += !piece.is_receive;
    ranks->transfers.items[ranks->transfers.count++] = piece;
    return WM_OK;
}

static wm_status post(wm_ranks *ranks, wm_tag tag, const wm_parcel *parcels, size_t count, bool is_receive) {
    for (size_t index = 0; index < count; index++) {
        const wm_parcel *parcel = &parcels[index];
        if (parcel->rank < 0 || parcel->rank >= ranks->count)
            return wm_fail("there is no rank %d among %d", parcel->rank, ranks->count);
        for (size_t done = 0; parcel->rank != ranks->self && done < parcel->bytes; done += LARGEST_PIECE) {
            const int bytes = (int)WM_MIN(parcel->bytes - done, (size_t)LARGEST_PIECE);
            WM_TRY(post_piece(ranks, tag, (wm_transfer){parcel->rank, bytes, is_receive},
                              (char *)parcel->data + done));
        }
    }
    return WM_OK;
}

static size_t next_own(int self, const wm_parcel *parcels, size_t count, size_t index) {
    while (index < count && (parcels[index].rank != self || parcels[index].bytes == 0))
        index++;
    return index;
}

static wm_status copy_own(int self, const wm_parcel *sends, size_t send_count, const wm_parcel *receives,
                          size_t receive_count) {
    for (size_t from = 0, to = 0;; from++, to++) {
        from = next_own(self, sends, send_count, from);
        to = next_own(self, receives, receive_count, to);
        if (from == send_count && to == receive_count)
            return WM_OK;
        if (from == send_count || to == receive_count || sends[from].bytes != receives[to].bytes)
            return wm_fail("what rank %d sends to itself differs from what it expects", self);
        memmove(receives[to].data, sends[from].data, sends[from].bytes);
    }
}

static wm_status check_arrivals(const wm_ranks *ranks) {
    for (size_t index = 0; index < ranks->transfers.count; index++) {
        const wm_transfer *piece = &ranks->transfers.items[index];
        int bytes = piece->bytes;
        if (piece->is_receive)
            WM_TRY_MPI(MPI_Get_count(&ranks->statuses.items[index], MPI_BYTE, &bytes), "measure a message");
        if (bytes != piece->bytes)
            return wm_fail("rank %d expected %d bytes from rank %d, but got %d", ranks->self, piece->bytes,
                           piece->rank, bytes);
    }
    return WM_OK;
}

static bool needs_stopped_rank(const wm_ranks *ranks) {
    for (size_t index = 0; ranks->stopped_peers > 0 && index < ranks->transfers.count; index++) {
        const wm_peer *peer = &ranks->peers[ranks->transfers.items[index].rank];
        if (peer->has_stopped &&
            (peer->own.received > peer->last.sent || peer->own.sent > peer->last.received))
            return true;
    }
    return false;
}

// Ends when all pieces have moved, or with `*interrupted` when a failure means that they never will.
static wm_status await_pieces(wm_ranks *ranks, bool *interrupted) {
    size_t bytes = 0;
    for (size_t index = 0; index < ranks->transfers.count; index++)
        bytes += (size_t)ranks->transfers.items[index].bytes;
    const double start = wm_wall_seconds();
    for (;;) {
        int done = 0;
        WM_TRY(wm_ranks_hear(ranks));
        *interrupted = needs_stopped_rank(ranks);
        if (*interrupted)
            return WM_OK;
        WM_TRY_MPI(
            MPI_Testall((int)ranks->transfers.count, ranks->requests.items, &done, ranks->statuses.items),
            "exchange messages of the expected sizes");
        if (done)
            return check_arrivals(ranks);
        wm_ranks_pause(start, bytes);
    }
}

wm_status wm_ranks_transfer(wm_ranks *ranks, wm_tag tag, const wm_parcel *sends, size_t send_count,
                            const wm_parcel *receives, size_t receive_count) {
    WM_TRY(wm_ranks_usable(ranks));
    bool interrupted = false;
    wm_status status = post(ranks, tag, receives, receive_count, true);
    if (status == WM_OK)
        status = post(ranks, tag, sends, send_count, false);
    if (status == WM_OK)
        status = copy_own(ranks->self, sends, send_count, receives, receive_count);
    if (status == WM_OK && ranks->count > 1)
        status = await_pieces(ranks, &interrupted);
    if (status != WM_OK || interrupted)
        return wm_ranks_agree(ranks, status);
    ranks->transfers.count = 0;
    return WM_OK;
}

wm_status wm_ranks_swap(wm_ranks *ranks, const wm_parcel *sends, size_t send_count, const wm_parcel *receives,
                        size_t receive_count) {
    return wm_ranks_transfer(ranks, WM_TAG_SWAP, sends, send_count, receives, receive_count);
}
