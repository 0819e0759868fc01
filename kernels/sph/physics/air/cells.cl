// Between the particles and the lattice's cells. `size` has the numbers of cells, and then another count.

// In cells from the domain's low corner.
SPH_INLINE real place_in_cells(const coordinate *position, int axis, uint4 size, const cell_window *window,
                               const sph_constants *k) {
    const uint sites = axis == 0 ? size.x : axis == 1 ? size.y : size.z;
    return window->periodic[axis]
               ? (real)leading_word(position[axis]) * REAL(0x1p-32f) * (real)sites
               : ((real)position[axis] * k->unit[axis] - k->margin[axis]) * k->inverse_spacing;
}

// Gives -1 beyond a side.
SPH_INLINE int wrapped_cell(int cell, uint sites, int periodic) {
    return cell >= 0 && cell < (int)sites ? cell : periodic ? (cell + (int)sites) % (int)sites : -1;
}

#define FOR_CELL_ROWS(row, y, z, low, high)                                                                  \
    for (int z = DIMENSIONS == 3 ? (low)[DIMENSIONS - 1] : 0;                                                \
         z <= (DIMENSIONS == 3 ? (high)[DIMENSIONS - 1] : 0); z++)                                           \
        for (int y = (low)[1], row; y <= (high)[1]; y++)                                                     \
            if ((row = row_of_cells(y, z, size, window)) >= 0)

SPH_INLINE int row_of_cells(int y, int z, uint4 size, const cell_window *window) {
    y = wrapped_cell(y, size.y, window->periodic[1]);
    z = wrapped_cell(z, size.z, window->periodic[2]);
    return y < 0 || z < 0 ? -1 : z * (int)size.y + y;
}

// Whether a way from a point, in spacings, ends behind one of its screens.
SPH_INLINE bool is_screened(const real *screens, const real *way, const sph_constants *k) {
    bool is_behind = false;
    FOR_SCREENS (screen) {
        real height = SCREEN_HEIGHT(screens[screen + SCREEN_MARK]) / (k->inverse_support * k->spacing);
        FOR_AXES (axis)
            height = fma(way[axis], screens[screen + axis], height);
        is_behind |= height < 0;
    }
    return is_behind;
}

// Marks the cells whose centres lie within `reach` along every axis, and behind no screen.
SPH_INLINE void mark_around(const coordinate *position, real reach, const real *screens, uint4 size,
                            const cell_window *window, const sph_constants *k, __global uint *marks) {
    real place[3] = {0, 0, 0};
    int low[DIMENSIONS], high[DIMENSIONS];
    FOR_AXES (axis) {
        place[axis] = place_in_cells(position, axis, size, window, k) - REAL(0.5);
        low[axis] = (int)ceil(place[axis] - reach);
        high[axis] = (int)floor(place[axis] + reach);
    }
    FOR_CELL_ROWS (row, y, z, low, high)
        for (int along = low[0]; along <= high[0]; along++) {
            const real way[3] = {(real)along - place[0], (real)y - place[1], (real)z - place[2]};
            const int x =
                is_screened(screens, way, k) ? -1 : wrapped_cell(along, size.x, window->periodic[0]);
            volatile __global uint *word = marks + (size_t)row * ((size.x + 63) / 64 * 2) + max(x, 0) / 32;
            if (x >= 0 && !(*word >> x % 32 & 1))
                atomic_or(word, 1U << x % 32);
        }
}

// Leaves them at 0 in a case without thin walls.
SPH_INLINE void load_screens(__global const fluid_halo *fields, real *screens) {
#if HAS(fluid, screens)
    FOR_EACH (index, SCREEN_COUNT * SCREEN_SIZE)
        screens[index] = fields->screens[index];
#endif
}

// The liquid's marks, and after them the bodies'. Each reach closes the gaps between its particles.
__kernel void mark_cells(uint4 size, uint wall_count, __global const fluid_halo *fluid_halo_fields,
                         __global const fluid_local *fluid_local_fields,
                         __global const wall_halo *wall_halo_fields,
                         __global const wall_local *wall_local_fields, cell_window window, sph_constants kc,
                         __global uint *marks) {
    TAKE_ITEM(item, size.w + wall_count);
    const bool is_fluid = item < size.w;
    const uint row = is_fluid ? item : item - size.w;
    coordinate position[DIMENSIONS], rebuild_position[DIMENSIONS];
    FOR_AXES (axis) {
        position[axis] =
            is_fluid ? fluid_halo_fields[row].position[axis] : wall_halo_fields[row].position[axis];
        rebuild_position[axis] =
            is_fluid ? fluid_local_fields[row].anchor[axis] : wall_local_fields[row].anchor[axis];
    }
    real screens[SCREEN_COUNT * SCREEN_SIZE] = {0};
    if (is_fluid)
        load_screens(fluid_halo_fields + row, screens);
    const uint surface = is_fluid ? 0 : wall_halo_fields[row].surface;
    const bool is_body =
        (surface & SURFACE_FACET) || ((surface & SURFACE_OF_BODY) && CELL_SHARE(wall_halo_fields + row) == 1);
    if (owns(rebuild_position, &window) && (is_fluid || is_body))
        mark_around(position, is_fluid ? REAL(0.9) : REAL(0.8), screens, size, &window, &kc,
                    marks + (is_fluid ? 0 : (size_t)((size.x + 63) / 64 * 2) * size.y * size.z));
}

// A run is its row, its first and its end cell, and its pocket. Gives the first in the row that ends beyond
// x.
SPH_INLINE uint first_run(__global const uint4 *runs, uint count, uint row, int x) {
    uint low = 0;
    for (uint high = count; low < high;) {
        const uint middle = (low + high) / 2;
        if (runs[middle].x < row || (runs[middle].x == row && (int)runs[middle].z <= x))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The pocket of the nearest cell of air that lies behind no screen, or 0.
SPH_INLINE uint nearest_pocket(const coordinate *position, const real *screens, __global const uint4 *runs,
                               uint4 size, const cell_window *window, const sph_constants *k) {
    enum { REACH = 5, UNTOUCHED = INT_MAX }; // the latter as WM_AIR_UNTOUCHED
    real place[3] = {0, 0, 0}, nearest = (REACH + 1) * (REACH + 1);
    int low[DIMENSIONS], high[DIMENSIONS];
    FOR_AXES (axis) {
        place[axis] = place_in_cells(position, axis, size, window, k) - REAL(0.5);
        low[axis] = (int)rint(place[axis]) - REACH;
        high[axis] = (int)rint(place[axis]) + REACH;
    }
    uint pocket = 0;
    FOR_CELL_ROWS (row, y, z, low, high)
        for (uint index = first_run(runs, size.w, row, low[0]); index < size.w; index++) {
            const uint4 run = runs[index];
            if (run.x != (uint)row || (int)run.y > high[0])
                break;
            for (int x = max((int)run.y, low[0]); run.w != UNTOUCHED && x < min((int)run.z, high[0] + 1);
                 x++) {
                const real way[3] = {(real)x - place[0], (real)y - place[1], (real)z - place[2]};
                const real square = length_squared(way);
                if (square < nearest && !is_screened(screens, way, k)) {
                    nearest = square;
                    pocket = run.w;
                }
            }
        }
    return pocket;
}
