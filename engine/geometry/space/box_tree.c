#include "engine/geometry/space/box_tree.h"

#include <stdlib.h>

// From this depth on nodes are halved by count, which bounds the depth whatever the items are.
enum { LEAF_ITEMS = 4, DEEPEST_BY_PLACE = WM_DEEPEST_TREE - 32 };

typedef struct entry {
    double centre[3];
    uint32_t item;
} entry;

typedef struct builder {
    entry *entries;
    wm_tree_node *nodes;
    uint32_t node_count;
} builder;

// Moves to the front those below the middle of the longest axis, and gives their number.
static uint32_t partition(entry *entries, uint32_t count) {
    wm_bounds centres = WM_NO_BOUNDS;
    for (uint32_t index = 0; index < count; index++)
        wm_bounds_include(&centres, entries[index].centre);
    const int axis = wm_bounds_longest_axis(&centres);
    const double middle = (centres.min[axis] + centres.max[axis]) / 2;
    uint32_t below = 0;
    for (uint32_t index = 0; index < count; index++)
        if (entries[index].centre[axis] < middle) {
            const entry moved = entries[index];
            entries[index] = entries[below];
            entries[below++] = moved;
        }
    return below;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded.
static void split(builder *self, wm_tree_node *node, int depth) {
    const uint32_t first = node->first, count = node->count;
    if (count <= LEAF_ITEMS)
        return;
    uint32_t below = depth < DEEPEST_BY_PLACE ? partition(self->entries + first, count) : 0;
    below = below == 0 || below == count ? count / 2 : below;
    wm_tree_node *children = self->nodes + self->node_count;
    *node = (wm_tree_node){.first = self->node_count};
    self->node_count += 2;
    children[0] = (wm_tree_node){.first = first, .count = below};
    children[1] = (wm_tree_node){.first = first + below, .count = count - below};
    split(self, &children[0], depth + 1);
    split(self, &children[1], depth + 1);
}

wm_status wm_box_tree_build(wm_arena *arena, size_t count, wm_item_bounds *bounds_of, const void *context,
                            wm_box_tree *tree) {
    builder self = {.node_count = 1};
    uint32_t *items = NULL;
    WM_TAKE(arena, self.nodes, 2 * count);
    WM_TAKE(arena, items, count);
    WM_TRY_MEMORY(self.entries = calloc(count, sizeof *self.entries));
    for (size_t item = 0; item < count; item++) {
        const wm_bounds bounds = bounds_of(context, item);
        double half[3];
        wm_bounds_halve(&bounds, self.entries[item].centre, half);
        self.entries[item].item = (uint32_t)item;
    }
    self.nodes[0].count = (uint32_t)count;
    split(&self, self.nodes, 0);
    for (size_t place = 0; place < count; place++)
        items[place] = self.entries[place].item;
    free(self.entries);
    for (uint32_t index = self.node_count; index-- > 0;) {
        wm_tree_node *node = &self.nodes[index];
        node->bounds = WM_NO_BOUNDS;
        for (uint32_t place = node->first; place < node->first + (node->count ? node->count : 2); place++) {
            const wm_bounds part = node->count ? bounds_of(context, items[place]) : self.nodes[place].bounds;
            wm_bounds_unite(&node->bounds, &part);
        }
    }
    *tree = (wm_box_tree){self.nodes, self.node_count, items};
    return WM_OK;
}

static double square_to(const wm_tree_node *node, const double point[3]) {
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double gap = WM_MAX(node->bounds.min[axis] - point[axis], point[axis] - node->bounds.max[axis]);
        square += gap > 0 ? gap * gap : 0;
    }
    return square;
}

double wm_box_tree_distance(const wm_box_tree *tree, const double point[3], double limit, wm_item_gap *gap_of,
                            const void *context) {
    wm_gap nearest = {limit * limit, 1};
    double best = nearest.square;
    uint32_t pending[WM_DEEPEST_TREE + 1];
    pending[0] = 0;
    for (int count = 1; count > 0;) {
        const wm_tree_node *node = &tree->nodes[pending[--count]];
        if (square_to(node, point) >= best)
            continue;
        if (node->count == 0) {
            const wm_tree_node *children = &tree->nodes[node->first];
            const bool second_is_nearer = square_to(&children[1], point) < square_to(&children[0], point);
            pending[count++] = node->first + !second_is_nearer;
            pending[count++] = node->first + second_is_nearer;
        }
        for (uint32_t place = 0; place < node->count; place++) {
            const wm_gap gap = gap_of(context, tree->items[node->first + place], point, best);
            // Of the items that share the nearest edge, the one that faces the point tells its side.
            const double score = gap.square + 1e-6 * (gap.square - gap.height * gap.height);
            nearest = score < best ? gap : nearest;
            best = WM_MIN(score, best);
        }
    }
    return best == limit * limit ? limit : nearest.height < 0 ? -sqrt(nearest.square) : sqrt(nearest.square);
}
