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
        outside = outside || position < window.exit[axis].ends[0] || position > window.exit[axis].ends[1];
    }
#if IS_GAS && OWN_SET == FLUID
    details[row].anchor_smoothing = records[row].smoothing_guess;
#endif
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

#if HAS_INLETS && OWN_SET == FLUID
// An inlet's particle that has entered the domain becomes free, and a copy takes its place at the back of its
// line, with the next id of that line. Without `write` this only counts them. It runs before `release_rows`,
// so the copy keeps an anchor that this partition owns.
__kernel void admit_rows(uint count, __global own_record *records, __global own_detail *details,
                         cell_window window, ulong id_step, uint write, __global uint *admitted) {
    const uint row = get_global_id(0);
    if (row >= count || details[row].inlet == 0)
        return;
    LOAD_ANCHOR(anchor, details, row);
    const uint axis = (details[row].inlet - 1) / 2, end = (details[row].inlet - 1) % 2;
    const coordinate side = window.side[axis].ends[end], position = records[row].position[axis];
    if (!owns(anchor, &window) || (end ? position >= side : position <= side))
        return;
    const uint copy = count + atomic_inc(admitted);
    if (!write)
        return;
    // The lines are as long as the margin, which ends at the low side.
    const coordinate length = window.side[axis].ends[0];
    records[copy] = records[row];
    records[copy].position[axis] = end ? position + length : position - length;
    details[copy] = details[row];
    details[copy].id += id_step;
    details[row].inlet = 0;
}
#endif
