#include "engine/geometry/outlines/sweep_cost.h"

#include "engine/util/scoped.h"

#include <stdlib.h>

enum { WORK_FOR_EDGE = 150, WORK_FOR_CROSSING = 600, WORK_FOR_TEST = 2, FEW_EDGES = 24 };

// At each height the line passes all edges that span it, and some of them again for each that starts there.
static wm_status charge_heights(wm_arena *arena, const wm_segments *edges, int64_t *work) {
    double *lows = NULL, *highs = NULL;
    WM_TAKE(arena, lows, edges->count);
    WM_TAKE(arena, highs, edges->count);
    for (size_t index = 0; index < edges->count; index++) {
        lows[index] = WM_MIN(edges->items[index].from[1], edges->items[index].to[1]);
        highs[index] = WM_MAX(edges->items[index].from[1], edges->items[index].to[1]);
    }
    qsort(lows, edges->count, sizeof *lows, wm_ascending_doubles);
    qsort(highs, edges->count, sizeof *highs, wm_ascending_doubles);
    for (size_t begun = 0, ended = 0; begun < edges->count; begun++) {
        while (highs[ended] < lows[begun])
            ended++;
        *work -= (int64_t)(begun - ended) / (begun > 0 && lows[begun] == lows[begun - 1] ? 4 : 1);
    }
    return WM_OK;
}

static bool parts_ends_of(const wm_segment *line, const wm_segment *other) {
    const double x = line->to[0] - line->from[0], y = line->to[1] - line->from[1];
    return (x * (other->from[1] - line->from[1]) - y * (other->from[0] - line->from[0])) *
               (x * (other->to[1] - line->from[1]) - y * (other->to[0] - line->from[0])) <
           0;
}

typedef struct crossing_search {
    const wm_segment *edges, *edge;
    int64_t *work;
} crossing_search;

static bool charge_crossing(void *context, uint32_t item) {
    const crossing_search *self = context;
    const wm_segment *other = &self->edges[item];
    const bool crosses =
        other < self->edge && parts_ends_of(self->edge, other) && parts_ends_of(other, self->edge);
    *self->work -= crosses ? WORK_FOR_CROSSING : WORK_FOR_TEST;
    return *self->work <= 0;
}

wm_status wm_charge_sweep(const wm_segments *edges, int64_t *work) {
    *work -= WORK_FOR_EDGE * (int64_t)edges->count;
    if (edges->count <= FEW_EDGES || *work <= 0)
        return WM_OK;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    WM_TRY(charge_heights(&arena, edges, work));
    wm_box_tree tree;
    WM_TRY(wm_box_tree_build(&arena, edges->count, wm_bounds_of_segment, edges->items, &tree));
    for (size_t index = 0; *work > 0 && index < edges->count; index++) {
        const wm_bounds bounds = wm_bounds_of_segment(edges->items, index);
        wm_box_tree_find(&tree, &bounds, charge_crossing,
                         &(crossing_search){edges->items, &edges->items[index], work});
    }
    return WM_OK;
}
