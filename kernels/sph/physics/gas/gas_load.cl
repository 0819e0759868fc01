// The force on a particle of a body: the opposite of what it does to the gas.
enum { gas_load_sums = DIMENSIONS };

PAIR(gas_load, fluid) {
    add_along(p, 2 * b->push * PER_VOLUME(SHARPNESS(b)) * p->share * p->other_factor, sum);
}

FINISH(gas_load) {
    FOR_AXES (axis)
        a->locals.load[axis] = BEARING_SHARE(a) * sum[axis];
}
