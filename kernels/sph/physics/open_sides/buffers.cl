// 1 + 2 axis + end for a particle in the buffer of an outlet, and otherwise 0.
SPH_INLINE uint outlet_of(const coordinate *position, const cell_window *window) {
    uint outlet = 0;
    FOR_AXES (axis) {
        if ((OUTLETS >> 2 * axis & 1) && position[axis] < window->side[axis].ends[0])
            outlet = 1 + 2 * axis;
        if ((OUTLETS >> 2 * axis & 2) && position[axis] > window->side[axis].ends[1])
            outlet = 2 + 2 * axis;
    }
    return outlet;
}
