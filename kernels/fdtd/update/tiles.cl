// Several steps in one pass from one set of arrays to another, so that a GPU fetches each value once for all
// of them.
//
// A work-group takes a tile, with a work item for each site of a plane, and marches through its planes. In
// 2-D a plane is a single row. Each step follows a plane behind the one before, and hands its fields on in
// registers. The sites of a plane meet in local memory. A rim round the tile, one cell wide for each step, is
// worked out again, so tiles need nothing from each other.
//
// The host defines TILE_ITEMS, TILE_STEPS, PROFILE_LENGTH, POOL_SIZE, POOL_OVERFLOWS, MOST_POLES (of a site)
// and BYPASSES_CACHE. A vector has four lanes, which is the most steps too.

enum { OUTER = DIMENSIONS - 1, NO_ITEM = TILE_ITEMS, ROW_SLOTS = DIMENSIONS == 3 ? TILE_ITEMS + 1 : 1 };

// What is read once should leave the cache to what is carried from step to step.
INLINE lanes stream_in(global const lanes *address) {
#if BYPASSES_CACHE
    real x, y, z, w;
    asm("ld.global.nc.L1::no_allocate.v4.f32 {%0, %1, %2, %3}, [%4];"
        : "=f"(x), "=f"(y), "=f"(z), "=f"(w)
        : "l"(address));
    return (lanes)(x, y, z, w);
#else
    return *address;
#endif
}

INLINE triple streamed_field(const grid *g, int field, site at) {
    triple values = {(lanes)(0), (lanes)(0), (lanes)(0)};
    UNROLLED for (int component = 0; component < 3; component++) {
        if (HOLDS(field, component))
            set_along(&values, component, stream_in(g->fields[field][component] + at.cell));
    }
    return values;
}

// What the sites of a plane need of each other's E, or H. Slot NO_ITEM holds the zeros beyond a wall.
typedef struct shown_field {
    lanes x[ROW_SLOTS], z[ROW_SLOTS];
    real2 edges[TILE_ITEMS + 1]; // the y and z of the outermost lane
} shown_field;

// This matches engine/fdtd/update/tiles.c.
typedef struct listed_tile {
    box sites;
    int first_tasked, end_tasked; // it and its rim have no tasks outside these planes
} listed_tile;

// A work item's sites, one in each plane.
typedef struct column {
    int item, beside[2][2]; // the items that show it each field, along x and y
    int i, j;
    int cell;      // in plane 0
    int steps;     // that the tile needs of it; -1 if not even its old E
    int in_pool;   // its place there, if that is below POOL_SIZE
    bool is_owned; // by this tile
} column;

// A site's fields as they pass from step to step.
typedef struct passing {
    triple e, h;
    uint block; // with the two flags below, which save registers
} passing;

#define HAS_TASKS 0x80000000u
#define HAS_POLES 0x40000000u

// What too few sites have to be worth registers. It is indexed by the plane, which keeps it in memory.
typedef struct carried {
    lanes psi[2][3][2];
    pole_state poles[POLES ? MOST_POLES : 1][3];
} carried;

// The layers across x take a few sites of every row, which would waste most of each cache line. So their psi
// is carried in local memory, as far as that has room.
typedef struct psi_pool {
    lanes psi[2][2][POOL_SIZE];
} psi_pool;

// One step at one site.
typedef struct turn {
    site at;
    carried *kept;
    local psi_pool *pool;
    int in_pool;
    bool is_first; // it reads the old arrays
    bool is_last;  // it leaves nothing to carry
    bool is_owned;
} turn;

INLINE column column_in(const grid *g, const box *tile, const box *sites, int steps) {
    const int item = (int)get_local_id(0), rim = DIMENSIONS == 3 ? steps : 0;
    const int left = max(tile->first[0] - 1, 0), width = min(tile->end[0] + 1, sites->end[0]) - left;
    const int first_row = DIMENSIONS == 3 ? tile->first[1] : 0, end_row = DIMENSIONS == 3 ? tile->end[1] : 1;
    const int low = max(first_row - rim, 0), height = min(end_row + rim, sites->end[1]) - low;
    const int y = item / width, x = item - y * width, i = left + x, j = low + y;
    const bool is_used = y < height;
    const int low_layer = clamp(g->shape.low_end[0] - left, 0, width),
              high_layer = clamp(left + width - g->shape.high_start[0], 0, width);
    const column own = {
        item,
        {{x + 1 < width && is_used ? item + 1 : NO_ITEM, y + 1 < height ? item + width : NO_ITEM},
         {x > 0 ? item - 1 : NO_ITEM, y > 0 ? item - width : NO_ITEM}},
        i,
        j,
        offset_in(g->shape.cells, i, j, 0),
        is_used ? steps - max(max(first_row - 1 - j, j + 1 - end_row), 0) : -1,
        y * (low_layer + high_layer) + (x < low_layer ? x : x - width + low_layer + high_layer),
        i >= tile->first[0] && i < tile->end[0] && j >= first_row && j < end_row};
    return own;
}

INLINE site site_in(const grid *g, const column *own, int plane, uint block) {
    const site at = {own->i, DIMENSIONS == 3 ? own->j : plane, DIMENSIONS == 3 ? plane : 0,
                     own->cell + plane * stride_along(g, OUTER), block};
    return at;
}

INLINE void show(local shown_field *shown, int field, int item, triple values) {
    if (DIMENSIONS == 3) {
        shown->x[item] = values.x;
        shown->z[item] = values.z;
    }
    shown->edges[item] =
        field == ELECTRIC ? (real2)(values.y.s0, values.z.s0) : (real2)(values.y.s3, values.z.s3);
}

// The sites after this one for E, and those before it for H. `across` lies in the other plane.
INLINE stencil seen_around(local const shown_field *shown, int field, const column *own, triple values,
                           triple across) {
    const real2 edge = shown->edges[own->beside[field][0]];
    const triple in_row = {(lanes)(0), (lanes)(edge.x), (lanes)(edge.y)};
    stencil around = {values, {in_row, across, across}};
    if (DIMENSIONS == 3) {
        around.before[1].x = shown->x[own->beside[field][1]];
        around.before[1].z = shown->z[own->beside[field][1]];
    }
    return around;
}

// Of the other field, for the law that advances `field`.
INLINE lanes difference_for(int field, const stencil *other, int component, int axis) {
    return field == ELECTRIC ? stencil_difference(other, component, axis)
                             : forward_difference(ALONG(other->own, component),
                                                  ALONG(other->before[axis], component), axis);
}

INLINE lanes plain_in_tile(const grid *g, int field, int component, site at, triple old,
                           const stencil *other) {
    const int next = NEXT(component), previous = PREVIOUS(component);
    return advanced(g, field, component, at, ALONG(old, component),
                    difference_for(field, other, previous, next),
                    difference_for(field, other, next, previous));
}

#define ABSORBED(axis, which) (((axis) + 1 + (which)) % 3)

INLINE bool is_pooled(const turn *now, int axis) {
    return axis == 0 && (!POOL_OVERFLOWS || now->in_pool < POOL_SIZE);
}

INLINE void keep_psi(const turn *now, int field, int axis, int which, lanes psi) {
    if (is_pooled(now, axis))
        now->pool->psi[field][which][now->in_pool] = psi;
    else
        now->kept->psi[field][axis][which] = psi;
}

INLINE lanes old_psi(const grid *g, const turn *now, int field, int axis, int which) {
    if (is_pooled(now, axis))
        return now->pool->psi[field][which][now->in_pool];
    return axis > 0 && now->is_first ? stream_in(g->psi[field][axis][which] + layer_offset(g, axis, now->at))
                                     : now->kept->psi[field][axis][which];
}

// The psi across x comes in with the fields, since the whole group would wait for it.
INLINE void bring_psi(const grid *g, const turn *now) {
    if (!in_layer(g, 0, now->at))
        return;
    lanes psi[4];
    UNROLLED for (int array = 0; array < 4; array++) {
        if (HOLDS(array / 2, ABSORBED(0, array % 2)))
            psi[array] = stream_in(g->psi[array / 2][0][array % 2] + layer_offset(g, 0, now->at));
    }
    UNROLLED for (int array = 0; array < 4; array++) {
        if (HOLDS(array / 2, ABSORBED(0, array % 2)))
            keep_psi(now, array / 2, 0, array % 2, psi[array]);
    }
}

INLINE void absorb_in_tile(const grid *g, int field, int axis, const turn *now, const stencil *other,
                           triple *values) {
    if (!in_layer(g, axis, now->at))
        return;
    lanes psi[2];
    UNROLLED for (int which = 0; which < 2; which++) {
        if (HOLDS(field, ABSORBED(axis, which)))
            psi[which] = old_psi(g, now, field, axis, which);
    }
    UNROLLED for (int which = 0; which < 2; which++) {
        const int component = ABSORBED(axis, which);
        if (!HOLDS(field, component))
            continue;
        const lanes next = advanced_psi(g, field, axis, now->at, psi[which],
                                        difference_for(field, other, 3 - component - axis, axis));
        if (!now->is_last)
            keep_psi(now, field, axis, which, next);
        else if (now->is_owned)
            stream_out(g->new_psi[field][axis][which] + layer_offset(g, axis, now->at), next);
        set_along(values, component,
                  with_psi(g, field, component, axis, now->at, ALONG(*values, component), next));
    }
}

INLINE triple advanced_in_tile(const grid *g, int field, const turn *now, triple old, const stencil *other) {
    triple values = {plain_in_tile(g, field, 0, now->at, old, other),
                     plain_in_tile(g, field, 1, now->at, old, other),
                     plain_in_tile(g, field, 2, now->at, old, other)};
    absorb_in_tile(g, field, 0, now, other, &values);
    absorb_in_tile(g, field, 1, now, other, &values);
    absorb_in_tile(g, field, 2, now, other, &values);
    return values;
}

INLINE pole_state state_in_tile(const grid *g, const turn *now, uint kind, uint unit, uint slot,
                                int component) {
    return now->is_first ? stored_state(g, kind, unit + slot, component) : now->kept->poles[slot][component];
}

INLINE triple polarised_in_tile(const grid *g, const turn *now, uint unit, triple e) {
    const uint first = g->poles.starts[SLOT_OF(now->at)],
               count = g->poles.starts[SLOT_OF(now->at) + 1] - first;
    triple currents = {(lanes)(0), (lanes)(0), (lanes)(0)};
    ROLLED for (uint slot = 0; slot < count; slot++) {
        FOR_ELECTRIC(component) {
            set_along(&currents, component,
                      ALONG(currents, component) + state_in_tile(g, now, FREE, unit, slot, component).change);
        }
    }
    e = less_currents(g, now->at, e, currents);
    ROLLED for (uint slot = 0; slot < count && (now->is_owned || !now->is_last); slot++) {
        const uint kind = g->poles.kinds[first + slot];
        pole_state states[3];
        FOR_ELECTRIC(component) {
            states[component] = state_in_tile(g, now, kind, unit, slot, component);
        }
        advance_states(g, first + slot, kind, e, states);
        FOR_ELECTRIC(component) {
            if (now->is_last)
                store_state(g, kind, unit + slot, component, states[component]);
            else
                now->kept->poles[slot][component] = states[component];
        }
    }
    return e;
}

// The H of a plane, and the E of the next. Nothing is read from plane `end` on. The `marks` are left for
// later, so that nothing waits for them before all loads are under way.
INLINE passing loaded(const grid *g, global const uint *first_tasks, const column *own, int plane, int end,
                      bool has_tasks, uint2 *marks) {
    const triple zeros = {(lanes)(0), (lanes)(0), (lanes)(0)};
    passing fields = {zeros, zeros, 0};
    if (own->steps >= 0 && plane + 1 < end)
        fields.e = streamed_field(g, ELECTRIC, site_in(g, own, plane + 1, 0));
    if (own->steps > 0 && plane < end) {
        const site at = site_in(g, own, plane, 0);
        fields.h = streamed_field(g, MAGNETIC_FIELD, at);
        fields.block = block_at(g, at.cell);
        *marks = (uint2)(has_tasks ? first_tasks[at.cell] : 0, first_unit_at(g, at));
    }
    return fields;
}

INLINE void fetch_psi(const grid *g, int axis, site at) {
    if (!in_layer(g, axis, at))
        return;
    UNROLLED for (int array = 0; array < 4; array++) {
        if (HOLDS(array / 2, ABSORBED(axis, array % 2)))
            FETCH(g->psi[array / 2][axis][array % 2] + layer_offset(g, axis, at));
    }
}

INLINE void fetch_plane(const grid *g, site at) {
    UNROLLED for (int array = 0; array < 6; array++) {
        if (HOLDS(array / 3, array % 3))
            FETCH(g->fields[array / 3][array % 3] + at.cell + (array < 3 ? stride_along(g, OUTER) : 0));
    }
    if (SLOT_SIZE > 0)
        FETCH(g->blocks + at.cell);
    if (POLES)
        FETCH(g->poles.first_units + at.cell);
    fetch_psi(g, 0, at);
    fetch_psi(g, 1, at);
    fetch_psi(g, 2, at);
}

kernel __attribute__((reqd_work_group_size(TILE_ITEMS, 1, 1))) void
update_tiles(EACH_FIELD(READ, E, ), EACH_FIELD(READ, H, ), EACH_AUXILIARY(READ, E, ),
             EACH_AUXILIARY(READ, H, ), EACH_FIELD(WRITTEN, E, new_), EACH_FIELD(WRITTEN, H, new_),
             EACH_AUXILIARY(WRITTEN, E, new_), EACH_AUXILIARY(WRITTEN, H, new_), MEDIUM_PARAMETERS,
             POLE_PARAMETERS(READ), WRITTEN(new_pole_states), block_plan plan, box sites,
             global const listed_tile *restrict tiles, uint first_tile, int planes_ahead,
             global const uint *restrict first_tasks, global const task *restrict tasks,
             global const real *restrict task_weights, global const real *restrict signals,
             global real *restrict monitor_samples, global real *restrict port_samples) {
    local shown_field shown[2];
    local psi_pool pools[TILE_STEPS];
    const grid g = GRID(new_E, new_H, new_pole);
    const site_work work = {tasks, task_weights, signals, {monitor_samples, port_samples}};
    const listed_tile listed = tiles[first_tile + get_group_id(0)];
    const box tile = listed.sites;
    const column own = column_in(&g, &tile, &sites, plan.steps);
    const int first = tile.first[OUTER], start = max(first - plan.steps, 0),
              end = min(tile.end[OUTER] + plan.steps, sites.end[OUTER]);
    const triple zeros = {(lanes)(0), (lanes)(0), (lanes)(0)};
    if (own.item < 2)
        show(&shown[own.item], ELECTRIC, NO_ITEM, zeros);

    // Each step holds the old E of the plane that it takes next, and the new H of the one before that.
    passing held[TILE_STEPS];
    carried kept[TILE_STEPS];
    UNROLLED for (int step = 0; step < TILE_STEPS; step++) {
        const passing none = {zeros, zeros, 0};
        held[step] = none;
    }
    if (own.steps >= 0)
        held[0].e = streamed_field(&g, ELECTRIC, site_in(&g, &own, start, 0));

    for (int front = start; front < tile.end[OUTER] + TILE_STEPS - 1; front++) {
        uint2 marks = 0;
        passing fields = loaded(&g, first_tasks, &own, front, end,
                                front >= listed.first_tasked && front < listed.end_tasked, &marks);
        UNROLLED for (int step = 0; step < TILE_STEPS; step++) {
            const int plane = front - step, left = plan.steps - step;
            const turn now = {
                site_in(&g, &own, plane, step == 0 ? fields.block : fields.block & (HAS_POLES - 1)),
                &kept[(uint)plane % TILE_STEPS],
                &pools[(uint)plane % TILE_STEPS],
                own.in_pool,
                step == 0,
                step == TILE_STEPS - 1 || left == 1,
                own.is_owned && plane >= first && plane < tile.end[OUTER]};
            // Elsewhere the fields pass on as they are.
            const bool is_needed = step < own.steps && plane >= max(first - left, 0) &&
                                   plane < min(tile.end[OUTER] + left - 1, sites.end[OUTER]);
            if (step == 0 && is_needed)
                bring_psi(&g, &now);
            if (step == 0 && planes_ahead > 0 && own.steps >= 0 && front + planes_ahead + 1 < end)
                fetch_plane(&g, site_in(&g, &own, front + planes_ahead, 0));
            if (step == 0)
                fields.block |= (marks.x ? HAS_TASKS : 0) | (marks.y ? HAS_POLES : 0);
            const passing before = held[step];
            uint next_task = 0;

            show(&shown[ELECTRIC], ELECTRIC, own.item, before.e);
            barrier(CLK_LOCAL_MEM_FENCE);
            if (is_needed) {
                if (fields.block & HAS_TASKS)
                    next_task =
                        drive_site(&work, &plan, MAGNETIC_FIELD, step, first_tasks[now.at.cell], &fields.h);
                const stencil e = seen_around(&shown[ELECTRIC], ELECTRIC, &own, before.e, fields.e);
                fields.h = advanced_in_tile(&g, MAGNETIC_FIELD, &now, fields.h, &e);
            }
            show(&shown[MAGNETIC_FIELD], MAGNETIC_FIELD, own.item, fields.h);
            barrier(CLK_LOCAL_MEM_FENCE);
            held[step] = fields;
            fields.e = before.e;
            if (is_needed) {
                const stencil h =
                    seen_around(&shown[MAGNETIC_FIELD], MAGNETIC_FIELD, &own, fields.h, before.h);
                fields.e = advanced_in_tile(&g, ELECTRIC, &now, before.e, &h);
                if (next_task)
                    next_task = drive_site(&work, &plan, ELECTRIC, step, next_task, &fields.e);
                if (POLES && fields.block & HAS_POLES)
                    fields.e = polarised_in_tile(&g, &now, NUMBER_IN(first_unit_at(&g, now.at)), fields.e);
                if (next_task && now.is_owned) {
                    next_task = sample_site(&work, &plan, 0, step, next_task, fields.e, fields.h);
                    sample_site(&work, &plan, 1, step, next_task, fields.e, fields.h);
                }
            }
            if (step == TILE_STEPS - 1 && now.is_owned) {
                store(ELECTRIC, new_Ex, new_Ey, new_Ez, now.at, fields.e);
                store(MAGNETIC_FIELD, new_Hx, new_Hy, new_Hz, now.at, fields.h);
            }
            fields.h = before.h;
            fields.block = before.block;
        }
    }
}
