// Orders a set by (cell, id). Atomics only count the rows of a cell; their ids then fix the order.

// Drops the halo and the particles that have left through an open side, and notes where the rest are.
__kernel void release_rows(uint count, __global const own_halo *halo_fields, __global own_local *local_fields,
                           cell_window window) {
    TAKE_ITEM(row, count);
    LOAD_REBUILD_POSITION(rebuild_position, local_fields, row);
    bool outside = false;
    FOR_AXES (axis) {
        const coordinate position = halo_fields[row].position[axis];
        local_fields[row].anchor[axis] = position;
        outside = outside || position < window.exit[axis].ends[0] || position > window.exit[axis].ends[1];
    }
#if TRAIT(OWN, variable_h)
    local_fields[row].anchor_smoothing = halo_fields[row].smoothing_guess;
#endif
    if (!owns(rebuild_position, &window) || (outside && TRAIT(OWN, is_integrated)))
        local_fields[row].id = DROPPED;
}

__kernel void count_cells(uint count, __global const own_local *local_fields, cell_window window,
                          __global uint *starts, __global uint *cells, __global uint *slots) {
    TAKE_ITEM(row, count);
    LOAD_REBUILD_POSITION(rebuild_position, local_fields, row);
    int cell[3];
    cell_of(rebuild_position, &window, cell);
    const bool kept =
        local_fields[row].id != DROPPED && box_holds(&window.owned, cell, CUTOFF_CELLS, &window);
    const uint index = cell_index(cell[0], cell[1], cell[2], &window);
    cells[row] = kept ? index : UINT_MAX;
    if (kept)
        slots[row] = atomic_inc(&starts[index]);
}

__kernel void group_ids(uint count, __global const own_local *local_fields, __global const uint *starts,
                        __global const uint *cells, __global const uint *slots, __global ulong *ids) {
    const uint row = get_global_id(0);
    if (row < count && cells[row] != UINT_MAX)
        ids[starts[cells[row]] + slots[row]] = local_fields[row].id;
}

// Gives each sorted row the one that it comes from.
__kernel void rank_rows(uint count, __global const own_local *local_fields, __global const uint *starts,
                        __global const uint *cells, __global const ulong *ids, __global uint *sources) {
    const uint row = get_global_id(0);
    if (row >= count || cells[row] == UINT_MAX)
        return;
    const ulong id = local_fields[row].id;
    const uint first = starts[cells[row]], end = starts[cells[row] + 1];
    uint place = first;
    for (uint other = first; other < end; other++)
        place += ids[other] < id;
    sources[place] = row;
}

// A work-item takes one word of a row on a GPU, so that a warp writes one stretch of memory, and else the
// row.
#define DEFINE_GATHER(kind, word)                                                                            \
    __kernel void gather_##kind(uint count, __global const uint *restrict sources,                           \
                                __global const word *restrict unsorted, __global word *restrict sorted) {    \
        const uint words = sizeof(own_##kind) / sizeof(word), taken = IS_GPU ? 1 : words;                    \
        const size_t first = get_global_id(0) * taken, row = first / words;                                  \
        for (uint index = 0; row < count && index < taken; index++)                                          \
            sorted[first + index] = unsorted[(size_t)sources[row] * words + first % words + index];          \
    }
DEFINE_GATHER(halo, uint4)
DEFINE_GATHER(local, uint2)
