// A hierarchy of bounding boxes over numbered items.
#pragma once

#include "engine/geometry/space/bounds.h"
#include "engine/util/arena.h"

enum { WM_DEEPEST_TREE = 72 };

typedef struct wm_tree_node {
    wm_bounds bounds;
    // A leaf has `count` items from `first` on. Otherwise `count` is 0, and the children are nodes `first`
    // and `first + 1`, which come after their parent.
    uint32_t first, count;
} wm_tree_node;

typedef struct wm_box_tree {
    const wm_tree_node *nodes;
    size_t node_count;
    const uint32_t *items;
} wm_box_tree;

typedef wm_bounds wm_item_bounds(const void *context, size_t item);

// Takes from 1 to 2^30 items.
wm_status wm_box_tree_build(wm_arena *arena, size_t count, wm_item_bounds *bounds_of, const void *context,
                            wm_box_tree *tree);

// Visits the items that may meet the box, until a visit gives true, and tells whether one did.
static inline bool wm_box_tree_find(const wm_box_tree *tree, const wm_bounds *box,
                                    bool (*visit)(void *context, uint32_t item), void *context) {
    uint32_t pending[WM_DEEPEST_TREE + 1];
    pending[0] = 0;
    for (int count = 1; count > 0;) {
        const wm_tree_node *node = &tree->nodes[pending[--count]];
        if (!wm_bounds_meet(&node->bounds, box))
            continue;
        if (node->count == 0) {
            pending[count++] = node->first + 1;
            pending[count++] = node->first;
        }
        for (uint32_t place = 0; place < node->count; place++)
            if (visit(context, tree->items[node->first + place]))
                return true;
    }
    return false;
}

// The square of an item's distance from a point, and the point's height over the item's line or plane.
typedef struct wm_gap {
    double square, height;
} wm_gap;

// A square beyond `most` may be given as infinite.
typedef wm_gap wm_item_gap(const void *context, size_t item, const double point[3], double most);

// The distance to the nearest item, at most `limit`. It is negative where that item has the point behind it.
double wm_box_tree_distance(const wm_box_tree *tree, const double point[3], double limit, wm_item_gap *gap_of,
                            const void *context);
