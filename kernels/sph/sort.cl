// Orders a set by (cell, id). Atomics only count the rows of a cell; their ids then fix the order.

// Drops the halo and the particles that have left through an open side, and anchors the rest afresh.
__kernel void release_rows(uint count, __global const own_record *records, __global own_detail *details,
                           cell_window window) {
    const uint row = get_global_id(0);
    if (row >= count)
        return;
    LOAD_ANCHOR(anchor, details, row);
    bool outside = false;
    FOR_AXES (axis) {
        const coordinate position = records[row].position[axis];
        details[row].anchor[axis] = position;
        outside = outside || position < window.exit[axis][0] || position > window.exit[axis][1];
    }
    if (!owns(anchor, &window) || (outside && OWN_SET == FLUID))
        details[row].id = DROPPED;
}

__kernel void count_cells(uint count, __global const own_detail *details, cell_window window,
                          __global uint *starts, __global uint *cells, __global uint *slots) {
    const uint row = get_global_id(0);
    if (row >= count)
        return;
    LOAD_ANCHOR(anchor, details, row);
    int cell[3];
    cell_of(anchor, &window, cell);
    const bool kept = details[row].id != DROPPED && box_holds(&window.owned, cell, CELL_REACH, &window);
    const uint index = cell_index(cell[0], cell[1], cell[2], &window);
    cells[row] = kept ? index : UINT_MAX;
    if (kept)
        slots[row] = atomic_inc(&starts[index]);
}

__kernel void group_ids(uint count, __global const own_detail *details, __global const uint *starts,
                        __global const uint *cells, __global const uint *slots, __global ulong *ids) {
    const uint row = get_global_id(0);
    if (row < count && cells[row] != UINT_MAX)
        ids[starts[cells[row]] + slots[row]] = details[row].id;
}

__kernel void settle_rows(uint count, __global const own_record *records, __global const own_detail *details,
                          __global const uint *starts, __global const uint *cells, __global const ulong *ids,
                          __global own_record *sorted_records, __global own_detail *sorted_details) {
    const uint row = get_global_id(0);
    if (row >= count || cells[row] == UINT_MAX)
        return;
    const own_detail detail = details[row];
    const uint first = starts[cells[row]], end = starts[cells[row] + 1];
    uint place = first;
    for (uint other = first; other < end; other++)
        place += ids[other] < detail.id;
    sorted_records[place] = records[row];
    sorted_details[place] = detail;
}
