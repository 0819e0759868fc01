// Finds and packs the rows that go to or come from other partitions.

// As wm_sph_route_kind in engine/sph/particles/send_lists.h.
enum { ROUTE_MIGRANTS, ROUTE_HALO_SENDS, ROUTE_HALO_RECEIVES };

// Whether the row takes part at all; `margin` then says how far around a peer's box it counts.
SPH_INLINE bool is_routed(__global const own_detail *details, uint row, int kind, const cell_window *window,
                          int *cell, int *margin) {
    LOAD_ANCHOR(anchor, details, row);
    cell_of(anchor, window, cell);
    *margin = kind == ROUTE_HALO_RECEIVES ? 0 : CELL_REACH;
    bool deep_inside = true;
    FOR_AXES (axis) {
        const int low = window->owned.low[axis], high = window->owned.high[axis];
        const bool uncut = low == 0 && high == window->cells[axis];
        deep_inside =
            deep_inside && (uncut || (cell[axis] >= low + CELL_REACH && cell[axis] < high - CELL_REACH));
    }
    if (deep_inside || details[row].id == DROPPED)
        return false;
    return kind == ROUTE_MIGRANTS || box_holds(&window->owned, cell, 0, window) == (kind == ROUTE_HALO_SENDS);
}

// Without `route_rows` it counts each row's routes into `offsets` and each peer's into `peer_totals`.
// With it, and `offsets` scanned, it lists them.
__kernel void find_routes(uint count, __global const own_detail *details, cell_window window, int kind,
                          uint peer_count, __global const cell_box *peer_boxes, __global uint *offsets,
                          __global uint *peer_totals, __global uint *route_peers, __global uint *route_rows) {
    const uint row = get_global_id(0);
    if (row >= count)
        return;
    int cell[3], margin;
    uint found = 0;
    if (is_routed(details, row, kind, &window, cell, &margin))
        for (uint peer = 0; peer < peer_count; peer++) {
            const cell_box box = peer_boxes[peer];
            if (!box_holds(&box, cell, margin, &window))
                continue;
            if (route_rows) {
                route_peers[offsets[row] + found] = peer;
                route_rows[offsets[row] + found] = row;
            } else {
                atomic_inc(&peer_totals[peer]);
            }
            found++;
        }
    if (!route_rows)
        offsets[row] = found;
}

// Details travel only with migrants.
__kernel void pack_rows(uint count, __global const uint *rows, __global const own_record *records,
                        __global const own_detail *details, __global own_record *packed_records,
                        __global own_detail *packed_details) {
    const uint index = get_global_id(0);
    if (index >= count)
        return;
    packed_records[index] = records[rows[index]];
    if (packed_details)
        packed_details[index] = details[rows[index]];
}

__kernel void unpack_records(uint count, __global const uint *rows, __global const own_record *packed_records,
                             __global own_record *records) {
    const uint index = get_global_id(0);
    if (index < count)
        records[rows[index]] = packed_records[index];
}

// For each box, the rows in each plane of cells along x, then y, then z.
__kernel void count_planes(uint count, __global const own_detail *details, cell_window window, uint box_count,
                           __global const cell_box *boxes, __global uint *planes) {
    const uint row = get_global_id(0);
    if (row >= count || details[row].id == DROPPED)
        return;
    LOAD_ANCHOR(anchor, details, row);
    int cell[3];
    cell_of(anchor, &window, cell);
    for (uint index = 0; index < box_count; index++) {
        const cell_box box = boxes[index];
        if (!box_holds(&box, cell, 0, &window))
            continue;
        __global uint *own = planes + (size_t)index * (window.cells[0] + window.cells[1] + window.cells[2]);
        atomic_inc(&own[cell[0]]);
        atomic_inc(&own[window.cells[0] + cell[1]]);
        atomic_inc(&own[window.cells[0] + window.cells[1] + cell[2]]);
        return;
    }
}
