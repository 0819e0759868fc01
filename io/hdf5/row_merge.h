// Merges the rows of all ranks in ascending order of id, in bounded memory.
//
// Sampled ids cut the rows into buckets of bounded size. Each rank takes an equal stretch of the buckets, and
// in each round receives, merges and hands on one of them. The work is linear in the rows and evenly shared.
#pragma once

#include "engine/core/store.h"
#include "engine/parallel/ranks.h"

// Takes `count` merged rows of one column, which start at row `first` of the whole. Not collective.
typedef wm_status wm_row_sink(void *context, int column, uint64_t first, size_t count, const void *values);

// Collective.
wm_status wm_rows_count(wm_ranks *ranks, const wm_rows *rows, uint64_t *total);
// Collective. A bucket holds about `bucket_rows` rows, and at most twice that unless sources outnumber them.
wm_status wm_rows_merge(wm_ranks *ranks, const wm_rows *rows, size_t bucket_rows, wm_row_sink *sink,
                        void *context);
