// What the host needs to know of an opening's buffer.
DEFINE_OPENING_PLACE(place_in_tally, __global const)

// As in engine/sph/physics/openings/openings.h.
enum {
    SUM_HELD,
    SUM_FLOW,
    SUM_AREA,
    SUM_INFLOW_SQUARED,
    SUM_AREA_AHEAD,
    SUM_CORE_AHEAD,
    SUM_EXCESS_AHEAD,
    SUM_FRICTION,
    SUM_REMOVED,
    OPENING_SUMS
};

// The steepest gradient of the pressure that friction can cause: that of a pipe three spacings wide.
SPH_INLINE real most_friction(const own_halo *fields, real speed, const sph_constants *k) {
    real stress = 8 * VISCOSITY(fields) * fabs(speed) * k->inverse_spacing / 3;
#if HAS(fluid, shear_stress)
    stress += fields->shear_stress;
#endif
    return 4 * stress * k->inverse_spacing / 3;
}

// From 1 in the middle of the mouth to 0 at its bounds. At the rim of an orifice the pressure has a peak, but
// little flows there.
SPH_INLINE real centrality(const real *place, __global const real *numbers, const sph_constants *k) {
    real weight = 1;
    FOR_EACH (own, DIMENSIONS - 1) {
        const real low = numbers[OPENING_LOW + own] + k->spacing,
                   high = numbers[OPENING_HIGH + own] - k->spacing;
        weight *= larger(4 * (place[own] - low) * (high - place[own]) / ((high - low) * (high - low)), 0);
    }
    return weight * weight;
}

// Areas are per unit of a particle's volume. A trapezium over three pitches sums exactly over a
// line, wherever its particles are, and so does the ramp by which they leave the count of those held.
//
// With `depths` it also drops the particles that have passed the back, and finds how deep each line reaches.
__kernel void tally_opening(SUMMING_ARGUMENTS, __global const own_halo *halo_fields,
                            __global own_local *local_fields, __global const real *constants,
                            uint first_number, sph_constants kc, __global uint *depths, uint first_line) {
    __global const real *numbers = constants + first_number;
    const real pitch = numbers[OPENING_PITCH], width = 2 * pitch;
    CLEAR_SUMS(sums, OPENING_SUMS);
    bool has_any = false;
    FOR_CLUSTERED_ROWS (row) {
        const own_halo a = halo_fields[row];
        real place[3], speed = 0;
        if (!place_in_tally(a.position, numbers, &kc, place) || place[2] > MEASURED_PITCHES * pitch)
            continue;
        has_any = true;
        const real depth = -place[2],
                   weight = (ramp(fabs(depth), 0, pitch) - ramp(fabs(depth), width, width + pitch)) / width;
        const bool leaves = depths && depth > numbers[OPENING_DEPTH];
        exact_sum_add(&sums[SUM_HELD], leaves ? 0 : ramp(depth, -pitch / 2, pitch / 2));
        if (depth <= 0) {
            exact_sum_add(&sums[SUM_AREA_AHEAD], weight);
            const real core = weight * centrality(place, numbers, &kc);
            exact_sum_add(&sums[SUM_CORE_AHEAD], core);
            exact_sum_add(&sums[SUM_EXCESS_AHEAD], core * local_fields[row].opening_excess);
            continue;
        }
        FOR_AXES (axis)
            speed += a.velocity[axis] * numbers[OPENING_AXES + 6 + axis];
        exact_sum_add(&sums[SUM_FLOW], weight * speed);
        exact_sum_add(&sums[SUM_AREA], weight);
        exact_sum_add(&sums[SUM_INFLOW_SQUARED], weight * larger(speed, 0) * speed);
        exact_sum_add(&sums[SUM_FRICTION], weight * most_friction(&a, speed, &kc));
        exact_sum_add(&sums[SUM_REMOVED], leaves ? 1 : 0);
        if (!depths)
            continue;
        uint line = 0;
        FOR_EACH (index, 2) {
            const int own = 1 - index, count = (int)numbers[OPENING_LINE_COUNTS + own];
            line = line * count + clamp((int)floor((place[own] - numbers[OPENING_LINE_START + own]) *
                                                   numbers[OPENING_LINES_PER_METRE + own]),
                                        0, count - 1);
        }
        // Positive floats order as their bits do.
        atomic_max(depths + first_line + line, as_uint((float)depth));
        if (leaves)
            local_fields[row].id = DROPPED;
    }
    if (has_any)
        COMMIT_SUMS(sums, OPENING_SUMS);
}

// Takes the particles that the host has added, less those that it has removed, from those held.
__kernel void count_added(__global ulong *samples, uint slot, ulong added) {
    if (get_global_id(0) == 0)
        commit_value(samples, slot + SUM_HELD, -(real)((long)added / 65536 * 65536),
                     -(real)((long)added % 65536));
}
