// Collective calls, made of transfers so that a failure can interrupt them.
#include "engine/parallel/group.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Orders -0 before +0 and lets NaN win, so that the result does not depend on which rank has which.
static double pick_real(double own, double other, wm_reduction reduction) {
    if (isnan(own) || isnan(other))
        return NAN;
    const bool is_less = own < other || (own == other && signbit(own));
    return is_less == (reduction == WM_MINIMUM) ? own : other;
}

static void combine(void *own, const void *other, size_t count, wm_type type, wm_reduction reduction) {
    const size_t size = wm_type_size(type);
    const uint64_t sign = type == WM_I32 || type == WM_I64 ? (uint64_t)1 << (8 * size - 1) : 0;
    for (size_t index = 0; index < count; index++) {
        if (type == WM_F32) {
            float *value = (float *)own + index;
            *value = (float)pick_real(*value, ((const float *)other)[index], reduction);
        } else if (type == WM_F64) {
            double *value = (double *)own + index;
            *value = pick_real(*value, ((const double *)other)[index], reduction);
        } else {
            uint64_t left = 0, right = 0;
            memcpy(&left, (char *)own + index * size, size);
            memcpy(&right, (const char *)other + index * size, size);
            if (reduction == WM_SUM)
                left += right;
            else if (reduction == WM_BITWISE_OR)
                left |= right;
            else if (((right ^ sign) < (left ^ sign)) == (reduction == WM_MINIMUM))
                left = right;
            memcpy((char *)own + index * size, &left, size);
        }
    }
}

static wm_status send_to(wm_ranks *ranks, wm_tag tag, wm_parcel parcel) {
    return wm_ranks_transfer(ranks, tag, &parcel, 1, NULL, 0);
}

static wm_status receive_from(wm_ranks *ranks, wm_tag tag, wm_parcel parcel) {
    return wm_ranks_transfer(ranks, tag, NULL, 0, &parcel, 1);
}

static wm_status prepare_reduction(wm_ranks *ranks, size_t bytes, wm_type type, wm_reduction reduction) {
    if (type == WM_BYTES ||
        ((reduction == WM_SUM || reduction == WM_BITWISE_OR) && (type == WM_F32 || type == WM_F64)))
        return wm_fail("cannot reduce %s over ranks in that way; a sum of floats needs wm_exact_sum",
                       wm_type_name(type));
    if (ranks->count > 1)
        WM_RESERVE(&ranks->scratch, bytes);
    return WM_OK;
}

// Recursive doubling among a power of two of the ranks, each of which stands in for at most one other.
wm_status wm_ranks_reduce(wm_ranks *ranks, void *values, size_t count, wm_type type, wm_reduction reduction) {
    WM_TRY(wm_ranks_usable(ranks));
    const size_t bytes = count * wm_type_size(type);
    const wm_status status = prepare_reduction(ranks, bytes, type, reduction);
    if (status != WM_OK)
        return wm_ranks_agree(ranks, status);
    int core = 1;
    while (core <= ranks->count / 2)
        core *= 2;
    const int partner = ranks->self ^ core;
    if (ranks->self >= core) {
        WM_TRY(send_to(ranks, WM_TAG_REDUCE, (wm_parcel){partner, values, bytes}));
        return receive_from(ranks, WM_TAG_REDUCE, (wm_parcel){partner, values, bytes});
    }
    void *other = ranks->scratch.items;
    if (partner < ranks->count) {
        WM_TRY(receive_from(ranks, WM_TAG_REDUCE, (wm_parcel){partner, other, bytes}));
        combine(values, other, count, type, reduction);
    }
    for (int bit = 1; bit < core; bit *= 2) {
        const wm_parcel send = {ranks->self ^ bit, values, bytes},
                        receive = {ranks->self ^ bit, other, bytes};
        WM_TRY(wm_ranks_transfer(ranks, WM_TAG_REDUCE, &send, 1, &receive, 1));
        combine(values, other, count, type, reduction);
    }
    return partner < ranks->count ? send_to(ranks, WM_TAG_REDUCE, (wm_parcel){partner, values, bytes})
                                  : WM_OK;
}

// A binomial tree: the ranks that have the data double in each round.
wm_status wm_ranks_broadcast(wm_ranks *ranks, void *data, size_t bytes, int root) {
    WM_TRY(wm_ranks_usable(ranks));
    const int count = ranks->count, self = ranks->self;
    if (root < 0 || root >= count)
        return wm_ranks_agree(ranks, wm_fail("there is no rank %d among %d", root, count));
    const int place = (self - root + count) % count;
    for (int reach = 1; reach < count; reach *= 2) {
        if (place < reach && place + reach < count)
            WM_TRY(send_to(ranks, WM_TAG_BROADCAST, (wm_parcel){(self + reach) % count, data, bytes}));
        else if (place >= reach && place < 2 * reach)
            WM_TRY(receive_from(ranks, WM_TAG_BROADCAST,
                                (wm_parcel){(self - reach + count) % count, data, bytes}));
    }
    return WM_OK;
}

// The two runs of `all` that hold `blocks` blocks from `first` on, around the ring of ranks.
static void ring_parcels(const wm_ranks *ranks, wm_parcel all, int first, int blocks, wm_parcel parcels[2]) {
    const int before_end = WM_MIN(blocks, ranks->count - first);
    parcels[0] =
        (wm_parcel){all.rank, (char *)all.data + (size_t)first * all.bytes, (size_t)before_end * all.bytes};
    parcels[1] = (wm_parcel){all.rank, all.data, (size_t)(blocks - before_end) * all.bytes};
}

// Bruck's scheme: the blocks that a rank holds double in each round.
wm_status wm_ranks_gather_all(wm_ranks *ranks, const void *own, size_t bytes, void *all) {
    WM_TRY(wm_ranks_usable(ranks));
    if (bytes == 0)
        return WM_OK;
    const int count = ranks->count, self = ranks->self;
    memmove((char *)all + (size_t)self * bytes, own, bytes);
    for (int held = 1; held < count; held *= 2) {
        const int blocks = WM_MIN(held, count - held), ahead = (self + held) % count;
        wm_parcel sends[2], receives[2];
        ring_parcels(ranks, (wm_parcel){(self - held + count) % count, all, bytes}, self, blocks, sends);
        ring_parcels(ranks, (wm_parcel){ahead, all, bytes}, ahead, blocks, receives);
        WM_TRY(wm_ranks_transfer(ranks, WM_TAG_GATHER, sends, 2, receives, 2));
    }
    return WM_OK;
}

wm_status wm_ranks_all_to_all(wm_ranks *ranks, const void *outgoing, size_t block_bytes, void *incoming) {
    WM_TRY(wm_ranks_usable(ranks));
    const size_t count = (size_t)ranks->count;
    wm_parcel *parcels = calloc(2 * count, sizeof *parcels);
    if (!parcels)
        return wm_ranks_agree(ranks, wm_fail("out of host memory"));
    // Each starts with itself, so that they do not all send to rank 0 at once.
    for (size_t step = 0; step < count; step++) {
        const size_t rank = ((size_t)ranks->self + step) % count;
        parcels[step] = (wm_parcel){(int)rank, (char *)outgoing + rank * block_bytes, block_bytes};
        parcels[count + step] = (wm_parcel){(int)rank, (char *)incoming + rank * block_bytes, block_bytes};
    }
    const wm_status status =
        wm_ranks_transfer(ranks, WM_TAG_ALL_TO_ALL, parcels, count, parcels + count, count);
    free(parcels);
    return status;
}
