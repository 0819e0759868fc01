// The particles' side of the transfers. The host defines SET_MATERIAL, which fills `liquid` for `fluid`.

// As frame_numbers in engine/coupling/particles.c.
typedef struct {
    real origin[3], spacing[3];
    real lit_low[3], lit_high[3]; // the domain of the fields, in nodes
    real volume;                  // of a particle at rest, over that of a node
    real time;
} lattice_frame;

// Gives false for a particle beyond a side that is no wall. Bit 2 axis + end of `open_sides` marks those.
LATTICE_INLINE bool place_of(const fluid_halo *a, const cell_window *window, const sph_constants *k,
                             const lattice_frame *frame, const lattice_patch *patch, uint open_sides,
                             real *place) {
    bool inside = true;
    EACH_AXIS(axis) {
        const real nodes = (real)patch->nodes[axis];
        real along = metres_between(a->position[axis], (coordinate)window->side[axis].ends[0], axis, k) /
                     frame->spacing[axis];
        along += patch->periodic[axis] && along < 0 ? nodes : 0;
        inside = inside && !(along < 0 && (open_sides >> 2 * axis & 1)) &&
                 !(along > nodes && (open_sides >> 2 * axis & 2));
        place[axis] = clamp(along, REAL(0.0), nodes);
    }
    return inside;
}

// Gives whether the values are those of a passive dielectric.
LATTICE_INLINE bool material_of(const fluid_halo *a, ulong id, ulong2 ids, const real *place,
                                const lattice_frame *frame, global const real *constants, real *liquid) {
    const uint fluid = (uint)(id % ids.x / ids.y);
    real position[3] = {0, 0, 0};
    EACH_AXIS(axis)
    position[axis] = fma(place[axis], frame->spacing[axis], frame->origin[axis]);
    const real x = position[0], y = position[1], z = position[2], t = frame->time;
#if HAS_HEAT
    const real inputs[1] = {a->temperature};
#endif
    for (int channel = 0; channel < LIQUID_CHANNELS; channel++)
        liquid[channel] = channel == VOLUME ? 1 : 0;
    SET_MATERIAL
    return liquid[SUSCEPTIBILITY] >= 0 && liquid[SUSCEPTIBILITY] <= LARGEST_PERMITTIVITY &&
           liquid[CONDUCTION] >= 0 && liquid[CONDUCTION] <= LARGEST_PERMITTIVITY;
}

// `ids` holds the number of ids at the start, and the number for each fluid.
#define PARTICLE_PARAMETERS                                                                                  \
    uint count, global fluid_halo *halo_fields, global const fluid_local *local_fields, cell_window window,  \
        sph_constants kc, lattice_frame frame, lattice_patch patch, uint open_sides, ulong2 ids,             \
        global const real *constants, global ulong *sums

// `fault` takes one more than the number of a fluid whose material has no valid value.
kernel void transfer_particles(PARTICLE_PARAMETERS, global uint *fault) {
    TAKE_ITEM(row, count);
    const sph_constants *k = &kc;
    const fluid_halo a = halo_fields[row];
    real place[DIMENSIONS], liquid[LIQUID_CHANNELS];
    LOAD_REBUILD_POSITION(rebuild_position, local_fields, row);
    if (!owns(rebuild_position, &window) || !place_of(&a, &window, k, &frame, &patch, open_sides, place))
        return;
    if (!material_of(&a, local_fields[row].id, ids, place, &frame, constants, liquid)) {
        atomic_max(fault, (uint)(local_fields[row].id % ids.x / ids.y) + 1);
        return;
    }
    const real volume = LIQUID_ONE * frame.volume * REST_DENSITY(&a) / a.density;
    for (int number = 0; number < STENCIL_NODES; number++) {
        const lattice_tap tap = tap_at(place, number, true, &patch);
        for (int channel = 0; tap.node >= 0 && channel < LIQUID_CHANNELS; channel++)
            add_to_node(sums + tap.node * LIQUID_CHANNELS + channel, tap.weight * volume * liquid[channel]);
    }
}

#if HEATS
// A particle's heating is in proportion to its loss factor times the mean of |E|^2 in the liquid around it.
// The halo gets it too, but only the owner adds it to `total`.
kernel void transfer_heating(PARTICLE_PARAMETERS, global ulong *total) {
    exact_sum sum;
    exact_sum_clear(&sum);
    FOR_OWN_TERMS(row, count) {
        const fluid_halo a = halo_fields[row];
        real place[DIMENSIONS], liquid[LIQUID_CHANNELS], square = 0;
        real power[SLOT_COUNT] = {0}, lossiness[SLOT_COUNT] = {0};
        bool is_lit = place_of(&a, &window, &kc, &frame, &patch, open_sides, place) &&
                      material_of(&a, local_fields[row].id, ids, place, &frame, constants, liquid);
        EACH_AXIS(axis)
        is_lit = is_lit && place[axis] >= frame.lit_low[axis] && place[axis] <= frame.lit_high[axis];
        for (int number = 0; is_lit && number < STENCIL_NODES; number++) {
            const lattice_tap tap = tap_at(place, number, true, &patch);
            for (int slot = 0; tap.node >= 0 && slot < SLOT_COUNT; slot++) {
                power[slot] = fma(tap.weight, (real)sums[POWER_CHANNEL(tap.node, slot, POWER)], power[slot]);
                lossiness[slot] =
                    fma(tap.weight, (real)sums[POWER_CHANNEL(tap.node, slot, LOSSINESS)], lossiness[slot]);
            }
        }
        for (int slot = 0; slot < SLOT_COUNT; slot++)
            square += lossiness[slot] >= 1 ? power[slot] / lossiness[slot] : 0;
        const real heating = square > 0 ? permittivity_of(liquid, constants).y * square : 0;
        halo_fields[row].heating = heating;
        LOAD_REBUILD_POSITION(rebuild_position, local_fields, row);
        if (owns(rebuild_position, &window))
            exact_sum_add(&sum, heating);
    }
    exact_sum_commit(total, &sum);
}

kernel void transfer_heating_scale(uint count, global fluid_halo *halo_fields, real factor) {
    if (get_global_id(0) < count)
        halo_fields[get_global_id(0)].heating *= factor;
}
#endif
