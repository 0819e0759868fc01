// Cells, and the traversal of those around a cluster. A cell is at least half the cutoff wide, so
// neighbours lie within two cells. A particle belongs to the cell of its position at the
// last rebuild.

#define CUTOFF_CELLS 2
#define ROW_SPAN (2 * CUTOFF_CELLS + 1)
#define NEIGHBOUR_ROWS (DIMENSIONS == 3 ? ROW_SPAN * ROW_SPAN : ROW_SPAN)
#define IS_PERIODIC(window, axis) (MAY_BE_PERIODIC && (window)->periodic[axis])

SPH_INLINE uint leading_word(coordinate position) {
    return (uint)(position >> (8 * sizeof(coordinate) - 32));
}

// The cell in the high word and the place within it in the low one. An axis that is not periodic uses
// only the lower half of its range, so that no difference wraps.
SPH_INLINE ulong cell_and_fraction(coordinate position, int axis, const cell_window *window) {
    return (ulong)leading_word(position) * (uint)(window->cells[axis] * (IS_PERIODIC(window, axis) ? 1 : 2));
}

SPH_INLINE void cell_of(const coordinate *position, const cell_window *window, int *cell) {
    cell[2] = 0;
    FOR_AXES (axis)
        cell[axis] =
            min((int)(cell_and_fraction(position[axis], axis, window) >> 32), window->cells[axis] - 1);
}

// Whether the cell lies in the box grown by `margin` cells.
SPH_INLINE bool box_holds(const cell_box *box, const int *cell, int margin, const cell_window *window) {
    bool inside = true;
    FOR_AXES (axis) {
        const int width = box->high[axis] - box->low[axis];
        int along = cell[axis] - box->low[axis] + margin;
        if (IS_PERIODIC(window, axis))
            along = (along + window->cells[axis]) % window->cells[axis];
        inside = inside && width > 0 && along >= 0 && along < width + 2 * margin;
    }
    return inside;
}

SPH_INLINE bool owns(const coordinate *position, const cell_window *window) {
    int cell[3];
    cell_of(position, window, cell);
    return box_holds(&window->owned, cell, 0, window);
}

SPH_INLINE uint local_cell(int cell, int axis, const cell_window *window) {
    return cell - window->origin[axis] -
           (MAY_BE_PERIODIC && cell >= window->gap_start[axis] ? window->gap[axis] : 0);
}

// Ascends with the global cell, x fastest.
SPH_INLINE uint cell_index(int x, int y, int z, const cell_window *window) {
    return (local_cell(z, 2, window) * window->size[1] + local_cell(y, 1, window)) * window->size[0] +
           local_cell(x, 0, window);
}

// The bounding box of some positions in one row of cells, in cells from the corner of the first one's.
typedef struct {
    int cell[3];
    float low[3], high[3];
} footprint;

SPH_INLINE void footprint_add(footprint *print, const coordinate *rebuild_position,
                              const cell_window *window) {
    FOR_AXES (axis) {
        const ulong place = cell_and_fraction(rebuild_position[axis], axis, window);
        // The fraction keeps 16 bits, so that the sum cannot round up into the next cell.
        const float along =
            (float)((int)(place >> 32) - print->cell[axis]) + (float)((uint)place >> 16) * 0x1p-16f;
        print->low[axis] = min(print->low[axis], along);
        print->high[axis] = max(print->high[axis], along);
    }
}

SPH_INLINE footprint footprint_at(const coordinate *rebuild_position, const cell_window *window) {
    footprint print = {{0, 0, 0}, {1, 1, 1}, {0, 0, 0}};
    cell_of(rebuild_position, window, print.cell);
    footprint_add(&print, rebuild_position, window);
    return print;
}

// Each row is one piece, or two where x is periodic: the one at the low end first.
SPH_INLINE int piece_count(const cell_window *window) {
    return NEIGHBOUR_ROWS << IS_PERIODIC(window, 0);
}

// The cells, from .x up to .y, of one piece of those within the cutoff of the footprint. Every particle meets
// its neighbours in the same order, whatever else is in the footprint.
SPH_INLINE uint2 piece_cells(const footprint *print, int piece, const cell_window *window,
                             const sph_constants *k) {
    const int row = piece >> IS_PERIODIC(window, 0);
    const int shift[3] = {0, row % ROW_SPAN - CUTOFF_CELLS, row / ROW_SPAN - CUTOFF_CELLS};
    int cell[3] = {0, 0, 0};
    float room = 1; // the squared share of the cutoff that is left for x
    // Mesa 22 unrolls no loop that returns, and then crashes on an index into an argument.
#pragma unroll
    for (int axis = 1; axis < DIMENSIONS; axis++) {
        const int cells = window->cells[axis];
        cell[axis] = print->cell[axis] + shift[axis];
        float gap = max(
            max((float)shift[axis] - print->high[axis], print->low[axis] - (float)(shift[axis] + 1)), 0.0f);
        if (IS_PERIODIC(window, axis)) {
            cell[axis] += cell[axis] < 0 ? cells : cell[axis] >= cells ? -cells : 0;
            // On a short period one row lies on both sides: visit it once, and whole.
            if (shift[axis] + CUTOFF_CELLS >= cells)
                room = 0;
            gap = cells < ROW_SPAN ? 0.0f : gap;
        } else if (cell[axis] < 0 || cell[axis] >= cells) {
            room = 0;
        }
        gap *= (float)k->cell_over_cutoff[axis];
        room -= gap * gap;
    }
    // A GPU overlaps the loads of several pieces only if no branch parts them.
    if (LANES > 1 && room <= 0)
        return (uint2)(0, 0);

    const int cells = window->cells[0];
    const float half_width =
        min(native_sqrt(max(room, 0.0f)) * (float)k->cutoff_over_cell, (float)CUTOFF_CELLS);
    int first = print->cell[0] + (int)(print->low[0] - half_width + CUTOFF_CELLS) - CUTOFF_CELLS;
    int last = print->cell[0] + (int)(print->high[0] + half_width);
    if (IS_PERIODIC(window, 0)) {
        const bool high_piece = piece & 1;
        const bool whole = last - first >= cells - 1;
        const int turn = first < 0 ? (high_piece ? cells : 0) : (high_piece ? 0 : -cells);
        first = whole ? (high_piece ? cells : 0) : first + turn;
        last = whole ? cells : last + turn;
    }
    first = max(first, 0);
    last = min(last, cells - 1);
    const uint index = cell_index(first, cell[1], cell[2], window);
    return room > 0 && first <= last ? (uint2)(index, index + (last - first) + 1) : (uint2)(0, 0);
}

SPH_INLINE uint2 rows_in(uint2 cells, __global const uint *starts) {
    return (uint2)(starts[cells.x], starts[cells.y]);
}

SPH_INLINE uint2 piece_rows(const footprint *print, int piece, __global const uint *starts,
                            const cell_window *window, const sph_constants *k) {
    return rows_in(piece_cells(print, piece, window, k), starts);
}

#define FOR_CANDIDATES(row, print, starts, window, k)                                                        \
    for (int piece = 0; piece < piece_count(window); piece++)                                                \
        for (uint2 span = piece_rows(print, piece, starts, window, k); span.x < span.y;)                     \
            for (uint row = span.x; span.x < span.y; row = ++span.x)

// The position at the last rebuild of a row of any set. Its field has the name that checkpoints store.
#define LOAD_REBUILD_POSITION(name, local_fields, row)                                                       \
    coordinate name[DIMENSIONS];                                                                             \
    FOR_AXES (name##_axis)                                                                                   \
    name[name##_axis] = (local_fields)[row].anchor[name##_axis]

SPH_INLINE footprint footprint_of(cluster members, __global const own_local *local_fields,
                                  const cell_window *window) {
    LOAD_REBUILD_POSITION(first, local_fields, members.first);
    footprint print = footprint_at(first, window);
    for (uint member = 1; member < min((uint)members.count, (uint)LANES); member++) {
        LOAD_REBUILD_POSITION(rebuild_position, local_fields, members.first + member);
        footprint_add(&print, rebuild_position, window);
    }
    return print;
}
