// Fills the lattice sites that fluid reaches from a point, below a level. Each rank finds all of them.
#pragma once

#include "engine/case/sph.h"
#include "engine/util/work_limit.h"

// For all the flood fills of a case, which users ask for with `pour`.
enum { WM_MOST_FLOOD_WORK = WM_WORK_LIMIT(1 << 30) };

typedef struct wm_sph_flood_request {
    const char *name;
    wm_location where;
    double seed[3], level;
    int64_t work; // that it may take, in tests of a shape's bounds; it is counted down
    // Results. Fluid that meets no body has no pool, and its surface is the level as the lattice has it.
    double surface, volume;
    const wm_sph_pool *pool;
} wm_sph_flood_request;

// The axis of the strongest gravity at a point, or else the last one.
int wm_sph_level_axis(const wm_case *description, const double point[3]);
// `shape` confines the fluid, and is replaced by the cells of the filled sites. Refuses a seed in a body, and
// fluid that reaches an open side or escapes from a body that surrounds the seed.
wm_status wm_sph_flood_fill(const wm_case *description, wm_sph_flood_request *request, wm_arena *arena,
                            wm_shape *shape);
