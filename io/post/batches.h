// Reads a selection piece by piece, so that memory does not grow with the snapshot.
#pragma once

#include "io/post/selection.h"

enum { WM_BATCH_POINTS = 1 << 14 };

// Each row is x, y, z and then the columns.
typedef struct wm_batch {
    double *rows;
    size_t count, width;
} wm_batch;

// `{0}` is ready for use.
typedef struct wm_batch_reader {
    wm_batch batch;
    wm_numbers rows, stored;
} wm_batch_reader;

// Gives a row for each point of the slab, with NaN in the columns where the condition fails.
wm_status wm_batch_read(wm_batch_reader *reader, const wm_selection *selection, const wm_slab *slab);
void wm_batch_reader_free(wm_batch_reader *reader);

// Visits the points that meet the condition, in the file's order. A `share` below 1 takes about that part of
// them, scattered as if at random.
typedef wm_status wm_batch_visitor(void *context, const wm_batch *batch);
wm_status wm_batches_visit(const wm_selection *selection, double share, wm_batch_visitor *visit,
                           void *context);
