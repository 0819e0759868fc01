#include "io/hdf5/row_merge.h"

#include "engine/util/arena.h"
#include "engine/util/list.h"

#include <stdlib.h>
#include <string.h>

// A stretch of a bucket's ids in ascending order, of which `next` is the first not merged yet.
typedef struct run {
    size_t next, end;
} run;

typedef struct merge {
    wm_ranks *ranks;
    int self, rank_count;
    const wm_rows *rows;
    wm_row_sink *sink;
    void *context;
    wm_arena arena;

    size_t bucket_rows;
    size_t stride;      // every stride-th id of a source is a sample
    uint64_t **samples; // of each source
    size_t rounds, bucket_count;
    size_t **cuts;    // of each source: its first row in each bucket, and its count
    uint64_t *starts; // the first row of each bucket in the whole, and the total

    uint64_t *outgoing, *incoming; // rows for and from each rank in this round
    WM_LIST(char) sent;
    WM_LIST(char) received;
    WM_LIST(char) merged;
    WM_LIST(run) runs;
    WM_LIST(size_t) order; // the received row for each merged one
} merge;

static size_t count_below(const uint64_t *ids, size_t count, uint64_t limit) {
    size_t low = 0;
    while (low < count) {
        const size_t middle = low + (count - low) / 2;
        if (ids[middle] < limit)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static int compare_ids(const void *first, const void *second) {
    const uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

// The ids stay valid until the next read.
static wm_status read_ids(merge *work, const wm_row_source *source, size_t first, size_t count,
                          const uint64_t **ids) {
    WM_RESERVE(&work->sent, count * sizeof **ids);
    *ids = (const uint64_t *)work->sent.items;
    return source->read(source->context, 0, first, count, work->sent.items);
}

static wm_status sample_source(merge *work, const wm_row_source *source, uint64_t *samples) {
    const size_t piece = wm_round_up(work->bucket_rows, work->stride);
    for (size_t first = 0; first < source->count; first += piece) {
        const size_t count = WM_MIN(piece, source->count - first);
        const uint64_t *ids;
        WM_TRY(read_ids(work, source, first, count, &ids));
        for (size_t row = 0; row < count; row += work->stride)
            samples[(first + row) / work->stride] = ids[row];
    }
    return WM_OK;
}

// Gives the samples of all ranks, sorted.
static wm_status gather_samples(merge *work, uint64_t **all, size_t *count) {
    uint64_t own = 0, *counts;
    for (size_t index = 0; index < work->rows->source_count; index++)
        own += wm_divide_up(work->rows->sources[index].count, work->stride);
    WM_TAKE(&work->arena, counts, work->rank_count);
    WM_TRY(wm_ranks_gather_all(work->ranks, &own, sizeof own, counts));
    size_t place = 0;
    *count = 0;
    for (int rank = 0; rank < work->rank_count; rank++) {
        place += rank < work->self ? counts[rank] : 0;
        *count += counts[rank];
    }
    WM_TAKE(&work->arena, *all, *count);
    WM_TAKE(&work->arena, work->samples, work->rows->source_count);
    for (size_t index = 0; index < work->rows->source_count; index++) {
        const size_t taken = wm_divide_up(work->rows->sources[index].count, work->stride);
        WM_TAKE(&work->arena, work->samples[index], taken);
        WM_TRY(sample_source(work, &work->rows->sources[index], work->samples[index]));
        memcpy(*all + place, work->samples[index], taken * sizeof **all);
        place += taken;
    }
    WM_TRY(wm_ranks_reduce(work->ranks, *all, *count, WM_U64, WM_SUM));
    qsort(*all, *count, sizeof **all, compare_ids);
    return WM_OK;
}

static wm_status count_rows_below(merge *work, size_t index, uint64_t limit, size_t *below) {
    const wm_row_source *source = &work->rows->sources[index];
    const size_t passed = count_below(work->samples[index], wm_divide_up(source->count, work->stride), limit);
    *below = 0;
    if (passed == 0)
        return WM_OK;
    const size_t first = (passed - 1) * work->stride, count = WM_MIN(work->stride, source->count - first);
    const uint64_t *ids;
    WM_TRY(read_ids(work, source, first, count, &ids));
    *below = first + count_below(ids, count, limit);
    return WM_OK;
}

static wm_status cut_into_buckets(merge *work, const uint64_t *samples, size_t sample_count) {
    const size_t buckets = work->bucket_count;
    WM_TAKE(&work->arena, work->starts, buckets + 1);
    WM_TAKE(&work->arena, work->cuts, work->rows->source_count);
    for (size_t index = 0; index < work->rows->source_count; index++) {
        const size_t count = work->rows->sources[index].count;
        size_t *cuts;
        WM_TAKE(&work->arena, cuts, buckets + 1);
        for (size_t bucket = 1; bucket <= buckets; bucket++) {
            cuts[bucket] = count;
            if (bucket < buckets && cuts[bucket - 1] < count)
                WM_TRY(
                    count_rows_below(work, index, samples[bucket * sample_count / buckets], &cuts[bucket]));
            if (cuts[bucket] < cuts[bucket - 1])
                return wm_fail("the rows to store are not in order of id");
            work->starts[bucket] += cuts[bucket];
        }
        work->cuts[index] = cuts;
    }
    return wm_ranks_reduce(work->ranks, work->starts, buckets + 1, WM_U64, WM_SUM);
}

static size_t bucket_of(const merge *work, int rank, size_t round) {
    return (size_t)rank * work->rounds + round;
}

static wm_status read_bucket(const merge *work, size_t bucket, int column, char *values) {
    for (size_t index = 0; index < work->rows->source_count; index++) {
        const wm_row_source *source = &work->rows->sources[index];
        const size_t first = work->cuts[index][bucket], count = work->cuts[index][bucket + 1] - first;
        if (count > 0)
            WM_TRY(source->read(source->context, column, first, count, values));
        values += count * wm_property_bytes(&work->rows->columns[column]);
    }
    return WM_OK;
}

// One peer at a time, so that a rank with rows for everyone still holds only one bucket.
static wm_status receive_column(merge *work, size_t round, int column) {
    const size_t row_bytes = wm_property_bytes(&work->rows->columns[column]);
    WM_TRY(read_bucket(work, bucket_of(work, work->self, round), column, work->received.items));
    char *place = work->received.items + work->incoming[work->self] * row_bytes;
    for (int shift = 1; shift < work->rank_count; shift++) {
        const int to = (work->self + shift) % work->rank_count;
        const int from = (work->self + work->rank_count - shift) % work->rank_count;
        WM_RESERVE(&work->sent, work->outgoing[to] * row_bytes);
        WM_TRY(read_bucket(work, bucket_of(work, to, round), column, work->sent.items));
        const wm_parcel send = {to, work->sent.items, work->outgoing[to] * row_bytes};
        const wm_parcel receive = {from, place, work->incoming[from] * row_bytes};
        if (send.bytes > 0 || receive.bytes > 0)
            WM_TRY(wm_ranks_swap(work->ranks, &send, send.bytes > 0, &receive, receive.bytes > 0));
        place += receive.bytes;
    }
    return WM_OK;
}

static void sift_down(run *heap, size_t count, size_t at, const uint64_t *ids) {
    const run moving = heap[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && ids[heap[child + 1].next] < ids[heap[child].next];
        if (ids[moving.next] <= ids[heap[child].next])
            break;
        heap[at] = heap[child];
    }
    heap[at] = moving;
}

// Finds the runs, and the order if there are several.
static wm_status plan_order(merge *work, size_t count) {
    const uint64_t *ids = (const uint64_t *)work->received.items;
    work->runs.count = 0;
    for (size_t start = 0, row = 1; row <= count; row++) {
        if (row == count || ids[row] < ids[row - 1]) {
            WM_APPEND(&work->runs, (run){start, row});
            start = row;
        }
    }
    if (work->runs.count < 2)
        return WM_OK;
    WM_RESERVE(&work->order, count);
    run *heap = work->runs.items;
    size_t left = work->runs.count;
    for (size_t at = left / 2; at-- > 0;)
        sift_down(heap, left, at, ids);
    for (size_t row = 0; row < count; row++) {
        work->order.items[row] = heap[0].next++;
        if (heap[0].next == heap[0].end)
            heap[0] = heap[--left];
        sift_down(heap, left, 0, ids);
    }
    return WM_OK;
}

static inline void gather_rows(char *to, const char *from, const size_t *order, size_t count, size_t bytes) {
    for (size_t row = 0; row < count; row++)
        memcpy(to + row * bytes, from + order[row] * bytes, bytes);
}

static wm_status put_in_order(merge *work, size_t count, size_t row_bytes, const void **values) {
    *values = work->received.items;
    if (work->runs.count < 2)
        return WM_OK;
    WM_RESERVE(&work->merged, count * row_bytes);
    char *to = work->merged.items;
    // A constant size turns the copy into a move.
    if (row_bytes == 4)
        gather_rows(to, *values, work->order.items, count, 4);
    else if (row_bytes == 8)
        gather_rows(to, *values, work->order.items, count, 8);
    else if (row_bytes == 12)
        gather_rows(to, *values, work->order.items, count, 12);
    else
        gather_rows(to, *values, work->order.items, count, row_bytes);
    *values = to;
    return WM_OK;
}

static wm_status merge_round(merge *work, size_t round) {
    for (int rank = 0; rank < work->rank_count; rank++) {
        const size_t bucket = bucket_of(work, rank, round);
        work->outgoing[rank] = 0;
        for (size_t index = 0; index < work->rows->source_count; index++)
            work->outgoing[rank] += work->cuts[index][bucket + 1] - work->cuts[index][bucket];
    }
    WM_TRY(wm_ranks_all_to_all(work->ranks, work->outgoing, sizeof *work->outgoing, work->incoming));
    const uint64_t *start = &work->starts[bucket_of(work, work->self, round)];
    const size_t count = start[1] - start[0];
    for (int column = 0; column < work->rows->column_count; column++) {
        const size_t row_bytes = wm_property_bytes(&work->rows->columns[column]);
        const void *values;
        WM_RESERVE(&work->received, count * row_bytes);
        WM_TRY(receive_column(work, round, column));
        if (column == 0)
            WM_TRY(plan_order(work, count));
        WM_TRY(put_in_order(work, count, row_bytes, &values));
        if (count > 0)
            WM_TRY(work->sink(work->context, column, start[0], count, values));
    }
    return WM_OK;
}

wm_status wm_rows_count(wm_ranks *ranks, const wm_rows *rows, uint64_t *total) {
    if (rows->column_count < 1 || rows->columns[0].type != WM_U64 || rows->columns[0].components != 1)
        return wm_fail("the first column of the rows to store is not a 64-bit id");
    *total = 0;
    for (size_t index = 0; index < rows->source_count; index++)
        *total += rows->sources[index].count;
    return wm_ranks_reduce(ranks, total, 1, WM_U64, WM_SUM);
}

static wm_status merge_all(merge *work) {
    uint64_t total = 0, sources = work->rows->source_count;
    WM_TRY(wm_rows_count(work->ranks, work->rows, &total));
    WM_TRY(wm_ranks_reduce(work->ranks, &sources, 1, WM_U64, WM_SUM));
    if (total == 0)
        return WM_OK;
    // Each source can overfill a bucket by one stride.
    work->stride =
        WM_MAX(WM_MIN(work->bucket_rows / (sources + 1), total / (size_t)work->rank_count / 16), 1);
    work->rounds = wm_divide_up(total, work->bucket_rows * (size_t)work->rank_count);
    work->bucket_count = work->rounds * (size_t)work->rank_count;
    uint64_t *samples;
    size_t sample_count;
    WM_TRY(gather_samples(work, &samples, &sample_count));
    WM_TRY(cut_into_buckets(work, samples, sample_count));
    WM_TAKE(&work->arena, work->outgoing, work->rank_count);
    WM_TAKE(&work->arena, work->incoming, work->rank_count);
    for (size_t round = 0; round < work->rounds; round++)
        WM_TRY(merge_round(work, round));
    return WM_OK;
}

wm_status wm_rows_merge(wm_ranks *ranks, const wm_rows *rows, size_t bucket_rows, wm_row_sink *sink,
                        void *context) {
    merge work = {.ranks = ranks,
                  .self = wm_ranks_self(ranks),
                  .rank_count = wm_ranks_count(ranks),
                  .rows = rows,
                  .sink = sink,
                  .context = context,
                  .bucket_rows = bucket_rows};
    const wm_status status = merge_all(&work);
    wm_arena_free(&work.arena);
    free(work.sent.items);
    free(work.received.items);
    free(work.merged.items);
    free(work.runs.items);
    free(work.order.items);
    return status;
}
