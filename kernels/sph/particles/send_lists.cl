// Finds and packs the rows that go to or come from other subdomains.

// As list_kind in engine/sph/particles/send_lists.c.
enum { LIST_MIGRANTS, LIST_HALO_SENDS, LIST_HALO_RECEIVES };

// Whether the row takes part at all; `margin` then says how far around a peer's box it counts.
SPH_INLINE bool is_listed(__global const own_local *local_fields, uint row, int kind,
                          const cell_window *window, int *cell, int *margin) {
    LOAD_REBUILD_POSITION(rebuild_position, local_fields, row);
    cell_of(rebuild_position, window, cell);
    *margin = kind == LIST_HALO_RECEIVES ? 0 : CUTOFF_CELLS;
    bool deep_inside = true;
    FOR_AXES (axis) {
        const int low = window->owned.low[axis], high = window->owned.high[axis];
        const bool uncut = low == 0 && high == window->cells[axis];
        deep_inside =
            deep_inside && (uncut || (cell[axis] >= low + CUTOFF_CELLS && cell[axis] < high - CUTOFF_CELLS));
    }
    if (deep_inside || local_fields[row].id == DROPPED)
        return false;
    return kind == LIST_MIGRANTS || box_holds(&window->owned, cell, 0, window) == (kind == LIST_HALO_SENDS);
}

// Without `listed_rows` it counts each row's entries into `offsets` and each peer's into `peer_totals`.
// With it, and `offsets` scanned, it lists them.
__kernel void list_rows(uint count, __global const own_local *local_fields, cell_window window, int kind,
                        uint peer_count, __global const cell_box *peer_boxes, __global uint *offsets,
                        __global uint *peer_totals, __global uint *listed_peers, __global uint *listed_rows) {
    TAKE_ITEM(row, count);
    int cell[3], margin;
    uint found = 0;
    if (is_listed(local_fields, row, kind, &window, cell, &margin))
        for (uint peer = 0; peer < peer_count; peer++) {
            const cell_box box = peer_boxes[peer];
            if (!box_holds(&box, cell, margin, &window))
                continue;
            if (listed_rows) {
                listed_peers[offsets[row] + found] = peer;
                listed_rows[offsets[row] + found] = row;
            } else {
                atomic_inc(&peer_totals[peer]);
            }
            found++;
        }
    if (!listed_rows)
        offsets[row] = found;
}

// Local fields travel only with migrants.
__kernel void pack_rows(uint count, __global const uint *rows, __global const own_halo *halo_fields,
                        __global const own_local *local_fields, __global own_halo *packed_halo_fields,
                        __global own_local *packed_local_fields) {
    TAKE_ITEM(index, count);
    packed_halo_fields[index] = halo_fields[rows[index]];
    if (packed_local_fields)
        packed_local_fields[index] = local_fields[rows[index]];
}

__kernel void unpack_rows(uint count, __global const uint *rows, __global const own_halo *packed_halo_fields,
                          __global own_halo *halo_fields) {
    const uint index = get_global_id(0);
    if (index < count)
        halo_fields[rows[index]] = packed_halo_fields[index];
}

// For each box, the rows in each plane of cells along x, then y, then z.
__kernel void count_planes(uint count, __global const own_local *local_fields, cell_window window,
                           uint box_count, __global const cell_box *boxes, __global uint *planes) {
    const uint row = get_global_id(0);
    if (row >= count || local_fields[row].id == DROPPED)
        return;
    LOAD_REBUILD_POSITION(rebuild_position, local_fields, row);
    int cell[3];
    cell_of(rebuild_position, &window, cell);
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
