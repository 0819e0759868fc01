// Neighbours are united first, and then their unions, so edges vanish before they can cross many others.
#include "engine/geometry/outlines/loop_union.h"

#include "engine/geometry/outlines/loop_clipping.h"
#include "engine/util/scoped.h"
#include "engine/util/work_limit.h"

#include <stdlib.h>

// The library rounds to whole numbers, which have this many bits.
enum { COORDINATE_BITS = 47 };
enum {
    SMALL_PAIR = 256,
    MOST_WORK = WM_WORK_LIMIT(200000000),
    WORK_FOR_DRAWN_EDGE = 400,
    WORK_FOR_LOOP = 40
};

typedef struct uniter {
    wm_clipping clipping;
    wm_loops drawn;
    wm_box_tree tree;
    wm_loops regions; // a stack of unions, each a run of loops
} uniter;

static wm_bounds loop_bounds(const void *loops, size_t item) {
    const wm_loop *own = (const wm_loop *)loops + item;
    return (wm_bounds){{own->min[0], own->min[1]}, {own->max[0], own->max[1]}};
}

// A loop that goes once around the middle of its bounds, and never turns back, cannot meet itself.
static bool is_star_shaped(const wm_loop *own) {
    const double middle[2] = {(own->min[0] + own->max[0]) / 2, (own->min[1] + own->max[1]) / 2};
    size_t forwards = 0, rises = 0;
    for (const wm_segment *segment = own->segments; segment < own->segments + own->count; segment++) {
        const double *from = segment->from, *to = segment->to;
        forwards += (from[0] - middle[0]) * (to[1] - middle[1]) > (from[1] - middle[1]) * (to[0] - middle[0]);
        rises += from[1] < middle[1] && to[1] >= middle[1];
    }
    return forwards == own->count && rises == 1;
}

static bool is_flat(const wm_loop *own) {
    for (size_t index = 1; index < own->count; index++) {
        const double *start = own->segments->from, *from = own->segments[index].from,
                     *to = own->segments[index].to;
        if ((from[0] - start[0]) * (to[1] - start[1]) != (from[1] - start[1]) * (to[0] - start[0]))
            return false;
    }
    return true;
}

// Whether a line across the direction (x, y) passes between the two loops.
static bool are_apart_along(uniter *self, const wm_loop *const pair[2], double x, double y) {
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (int which = 0; which < 2; which++)
        for (size_t index = 0; index < pair[which]->count; index++) {
            const double *point = pair[which]->segments[index].from, along = x * point[0] + y * point[1];
            low[which] = WM_MIN(low[which], along);
            high[which] = WM_MAX(high[which], along);
        }
    self->clipping.work -= (int64_t)(pair[0]->count + pair[1]->count);
    return WM_MAX(low[0] - high[1], low[1] - high[0]) > 4 * self->clipping.step * (fabs(x) + fabs(y));
}

typedef struct neighbour_search {
    uniter *self;
    const wm_loop *own, *others;
    wm_bounds bounds;
} neighbour_search;

// Small loops, as of an array that is turned, are often apart though their bounds meet. Others are judged by
// their bounds alone, so that no hole is left behind by the loop around it.
static bool meets_loop(void *context, uint32_t item) {
    const neighbour_search *search = context;
    const wm_loop *const pair[2] = {search->own, &search->others[item]};
    const wm_bounds bounds = loop_bounds(search->others, item);
    if (--search->self->clipping.work <= 0)
        return true;
    if (!wm_bounds_meet(&bounds, &search->bounds))
        return false;
    if (!pair[0]->is_drawn || pair[0]->count + pair[1]->count > SMALL_PAIR)
        return true;
    for (size_t index = 0; index < WM_MIN(pair[0]->count, 4); index++) {
        const wm_segment *edge = &pair[0]->segments[index];
        if (are_apart_along(search->self, pair, edge->to[1] - edge->from[1], edge->from[0] - edge->to[0]))
            return false;
    }
    return !are_apart_along(search->self, pair,
                            pair[0]->min[0] + pair[0]->max[0] - pair[1]->min[0] - pair[1]->max[0],
                            pair[0]->min[1] + pair[0]->max[1] - pair[1]->min[1] - pair[1]->max[1]);
}

// Moves to the end of a run the loops that may meet any in the tree, or the box if there is no
// tree. Gives the first of them.
static wm_loop *set_apart(uniter *self, wm_loop *first, wm_loop *end, const wm_bounds *box,
                          const wm_loop *others, const wm_box_tree *tree) {
    while (first < end) {
        neighbour_search search = {self, first, others, loop_bounds(first, 0)};
        self->clipping.work -= tree ? WORK_FOR_LOOP : 1;
        if (tree ? !wm_box_tree_find(tree, &search.bounds, meets_loop, &search)
                 : !wm_bounds_meet(box, &search.bounds)) {
            first++;
            continue;
        }
        const wm_loop moved = *first;
        *first = *--end;
        *end = moved;
    }
    return end;
}

// Each region keeps out of the library the loops that are clear of the other, with all that lies within them.
static wm_status find_neighbours(uniter *self, wm_loop *starts[2], wm_loop *const ends[2],
                                 const wm_bounds bounds[2]) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    for (int side = 0; side < 2; side++)
        starts[side] = set_apart(self, starts[side], ends[side], &bounds[!side], NULL, NULL);
    for (int side = 0; side < 2 && starts[0] < ends[0] && starts[1] < ends[1]; side++) {
        wm_box_tree tree;
        WM_TRY(wm_box_tree_build(&arena, (size_t)(ends[!side] - starts[!side]), loop_bounds, starts[!side],
                                 &tree));
        starts[side] = set_apart(self, starts[side], ends[side], NULL, starts[!side], &tree);
    }
    return WM_OK;
}

// Unites the last two regions of the stack.
static wm_status merge(uniter *self, size_t first, size_t second, const wm_bounds bounds[2]) {
    if (!wm_bounds_meet(&bounds[0], &bounds[1]) || self->clipping.work <= 0)
        return WM_OK;
    wm_loop *loops = self->regions.items, *starts[] = {loops + first, loops + second},
            *const ends[] = {loops + second, loops + self->regions.count};
    WM_TRY(find_neighbours(self, starts, ends, bounds));
    if (starts[0] == ends[0] || starts[1] == ends[1])
        return WM_OK;
    // Those of the first region move up to those of the second.
    const size_t count = (size_t)(ends[0] - starts[0]), gap = (size_t)(starts[1] - ends[0]);
    for (size_t index = 0; index < WM_MIN(count, gap); index++) {
        const wm_loop moved = starts[0][index];
        starts[0][index] = *(starts[1] - 1 - index);
        *(starts[1] - 1 - index) = moved;
    }
    return wm_loops_clip(&self->clipping, &self->regions, (size_t)(starts[1] - loops) - count,
                         (size_t)(starts[1] - loops));
}

// Pushes the union of the loops under a node.
// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded.
static wm_status unite_node(uniter *self, const wm_tree_node *node) {
    const size_t first = self->regions.count;
    wm_bounds bounds[2] = {WM_NO_BOUNDS};
    for (uint32_t place = node->first;
         place < node->first + (node->count ? node->count : 2) && self->clipping.work > 0; place++) {
        const size_t second = self->regions.count;
        const wm_loop *own = node->count ? &self->drawn.items[self->tree.items[place]] : NULL;
        bounds[1] = own ? loop_bounds(own, 0) : self->tree.nodes[place].bounds;
        if (!own) {
            WM_TRY(unite_node(self, &self->tree.nodes[place]));
        } else if (!is_flat(own)) {
            WM_APPEND(&self->regions, *own);
            self->regions.items[second].is_drawn = true;
            WM_TRY(is_star_shaped(own) ? WM_OK
                                       : wm_loops_clip(&self->clipping, &self->regions, second, second));
        }
        WM_TRY(merge(self, first, second, bounds));
        wm_bounds_unite(&bounds[0], &bounds[1]);
    }
    return WM_OK;
}

static wm_status unite(uniter *self, wm_segments *drawn, double unit) {
    double farthest = 1e-30;
    for (const wm_segment *segment = drawn->items; segment < drawn->items + drawn->count; segment++)
        farthest = WM_MAX(farthest, WM_MAX(fabs(segment->from[0]), fabs(segment->from[1])));
    // Points of the layout's grid stay exact, so edges that abut stay on one line.
    self->clipping.step = ldexp(unit, ilogb(farthest / unit) - COORDINATE_BITS);
    WM_TRY(wm_loops_add(&self->drawn, drawn->items, drawn->count, self->clipping.step));
    WM_TRY(wm_box_tree_build(&self->clipping.arena, self->drawn.count, loop_bounds, self->drawn.items,
                             &self->tree));
    WM_TRY(unite_node(self, self->tree.nodes));
    if (self->clipping.work <= 0 || !self->clipping.has_changed || self->regions.count == 0)
        return WM_OK;
    WM_SCOPED(wm_list_free) wm_segments united = {0};
    for (const wm_loop *own = self->regions.items; own < self->regions.items + self->regions.count; own++)
        for (size_t index = 0; index < own->count; index++)
            WM_APPEND(&united, own->segments[index]);
    free(drawn->items);
    *drawn = united;
    united.items = NULL;
    return WM_OK;
}

wm_status wm_loops_unite(wm_segments *segments, double unit, bool *is_too_intricate) {
    uniter self = {.clipping.work = MOST_WORK + WORK_FOR_DRAWN_EDGE * (int64_t)segments->count};
    const wm_status status = unite(&self, segments, unit);
    *is_too_intricate = self.clipping.work <= 0;
    wm_clipping_free(&self.clipping);
    free(self.drawn.items);
    free(self.regions.items);
    return status;
}
