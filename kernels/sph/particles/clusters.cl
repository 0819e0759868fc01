// Cuts the owned rows into clusters.

// Whether an owned cell from `first` up to `end` along the axis may lie in another partition's halo.
SPH_INLINE bool is_near_cut(int first, int end, int axis, const cell_window *window) {
    const int low = window->owned.low[axis], high = window->owned.high[axis];
    const bool starts_inside = low > 0, ends_inside = high < window->cells[axis];
    const bool wraps = window->periodic[axis] && (starts_inside || ends_inside);
    return ((starts_inside || wraps) && first < low + CUTOFF_CELLS) ||
           ((ends_inside || wraps) && end > high - CUTOFF_CELLS);
}

#define STARTS_ARGUMENT(set) , __global const uint *restrict set##_starts
#define STARTS_OF(set) , set##_starts
#define NOTE_IF_NEAR(set)                                                                                    \
    {                                                                                                        \
        const uint2 span = rows_in(cells, set##_starts);                                                     \
        near |= (uint)(span.x < span.y) << set##_index;                                                      \
    }

#define BIT_IF_INTEGRATED(set) | set##_is_integrated << set##_index
#define INTEGRATED_SETS (0 SETS(BIT_IF_INTEGRATED))
#define ALL_SETS ((1 << SET_COUNT) - 1)

// A bit for each set that has particles within the cutoff of `length` cells from (x, y, z) along x. A CPU
// only asks whether any integrated ones are, since its search soon finds that a set has none.
SPH_INLINE uint sets_near(int x, int y, int z, int length, const cell_window *window,
                          const sph_constants *k SETS(STARTS_ARGUMENT)) {
    const footprint print = {{x, y, z}, {0, 0, 0}, {length - 0x1p-16f, 1, 1}};
    uint near = !HAS_VECTORS ? 0 : TRAIT(OWN, is_integrated) ? ALL_SETS : ALL_SETS & ~INTEGRATED_SETS;
#if IS_GPU
#pragma unroll 25
#endif
    for (int piece = 0; piece < piece_count(window) && !(HAS_VECTORS && near & INTEGRATED_SETS); piece++) {
        const uint2 cells = piece_cells(&print, piece, window, k);
        SETS(NOTE_IF_NEAR)
    }
    return HAS_VECTORS && near & INTEGRATED_SETS ? ALL_SETS : near;
}

// Rows with no integrated particles near them are dry, and never run.
SPH_INLINE bool are_wet(uint near_sets, uint first, uint count, __global const own_local *local_fields) {
    uint wet = TRAIT(OWN, is_integrated) | (near_sets & INTEGRATED_SETS);
#if HAS(OWN, keeps_running)
#pragma unroll 8
    for (uint row = wet ? count : 0; row < count; row++)
        wet |= local_fields[first + row].keeps_running;
#endif
    return wet;
}

// One work-item cuts a strip of up to `strip_cells` owned cells along x. Strips follow each other along y, so
// that a work-group's clusters share most of their neighbours. Without `clusters` this counts each strip's
// into `offsets`; with it, it writes them. The border, near a cut, comes first. Single particles are judged a
// strip at a time.
__kernel void cut_clusters(uint strip_count, uint strip_cells, uint cluster_cells,
                           __global const uint *restrict starts, __global const own_local *local_fields,
                           cell_window window, sph_constants kc, __global uint *offsets,
                           __global cluster *clusters SETS(STARTS_ARGUMENT)) {
    TAKE_ITEM(strip, strip_count);
    const cell_box box = window.owned;
    const uint per_row = (box.high[0] - box.low[0] + strip_cells - 1) / strip_cells;
    const uint rows = box.high[1] - box.low[1], column = strip / rows;
    const int x = box.low[0] + column % per_row * strip_cells;
    const int y = box.low[1] + strip % rows, z = box.low[2] + column / per_row;
    const uint index = cell_index(x, y, z, &window);
    const uint end_cell = index + min((int)strip_cells, box.high[0] - x), end = starts[end_cell];
    const bool is_border_row = is_near_cut(y, y + 1, 1, &window) || is_near_cut(z, z + 1, 2, &window);
    uint border = clusters ? offsets[strip] : 0, interior = clusters ? offsets[strip_count + strip] : 0;
    if (clusters && border == offsets[strip + 1] && interior == offsets[strip_count + strip + 1])
        return;
    // Most walls lie in strips that are dry from end to end.
    const uint near_strip = HAS_VECTORS && starts[index] < end
                                ? sets_near(x, y, z, end_cell - index, &window, &kc SETS(STARTS_OF))
                                : ALL_SETS;
    for (uint first = starts[index], cell = index, count; first < end; first += count) {
        while (starts[cell + 1] <= first)
            cell++;
        uint beyond = min(cell + (LANES > 1 ? cluster_cells : strip_cells), end_cell);
        count = min(starts[beyond] - first, LANES > 1 ? LANES : UINT_MAX);
        while (starts[beyond - 1] >= first + count)
            beyond--;
        const int along = x + (int)(cell - index), length = beyond - cell;
        const uint near = near_strip & INTEGRATED_SETS && (clusters || !TRAIT(OWN, is_integrated))
                              ? sets_near(along, y, z, length, &window, &kc SETS(STARTS_OF))
                              : near_strip;
        const bool is_border =
            TRAIT(OWN, is_integrated) && (is_border_row || is_near_cut(along, along + length, 0, &window));
        const uint made = are_wet(near, first, count, local_fields) ? (count + LANES - 1) / LANES : 0,
                   place = is_border ? border : interior;
        border += is_border ? made : 0;
        interior += is_border ? 0 : made;
        for (uint next = 0; clusters && next < made; next++)
            clusters[place + next] = (cluster){first + next, min(count, (uint)LANES), near};
    }
    if (!clusters) {
        offsets[strip] = border;
        offsets[strip_count + strip] = interior;
    }
}
