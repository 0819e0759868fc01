// The liquid as a medium of the grid. Its arrays cover a box of whole vectors, once for each component of E
// that the grid holds, and those of poles once more for each pole.

// As wm_medium_box in engine/coupling/medium.h. Strides and lengths count values.
typedef struct {
    long origin, row, plane; // in the arrays of the fields
    long points;
    int size[3], sample_start[3];
} medium_box;

#define COMPONENT_OF(slot) (SLOT_COUNT == 1 ? 2 : (slot))

// The cell around one component. `samples` has two entries for each index of each axis, on the node and after
// it: the middle and the width of the cell's part in the liquid's domain, that part's share, and the length
// that lies in the domain of the fields. All count nodes of the lattice.
typedef struct {
    real place[DIMENSIONS], width[DIMENSIONS], share[DIMENSIONS];
    real volume;
    long offset; // in the arrays of the fields
} grid_cell;

// A component of -1 gives the cell around the node.
INLINE grid_cell cell_at(long point, int component, const medium_box *box, global const real4 *samples) {
    grid_cell cell;
    cell.volume = 1;
    cell.offset = box->origin;
    EACH_AXIS(axis) {
        const int index = (int)(point % box->size[axis]);
        const real4 sample = samples[box->sample_start[axis] + 2 * index + (axis == component)];
        cell.place[axis] = sample.x;
        cell.width[axis] = sample.y;
        cell.share[axis] = sample.z;
        cell.volume *= sample.w;
        cell.offset += index * (axis == 0 ? 1 : axis == 1 ? box->row : box->plane);
        point /= box->size[axis];
    }
    return cell;
}

typedef struct {
    real fill;
    real normal_share; // the square of the surface normal's part along the component
    real liquid[LIQUID_CHANNELS];
} cell_contents;

// The surface lies where the particles' smoothed volume is one half, and the cell is filled up to the plane
// that touches it there. So the surface is one cell thick, and disorder in the bulk leaves no trace.
INLINE cell_contents contents_of(const grid_cell *cell, int component, const lattice_patch *patch,
                                 global const ulong *sums) {
    cell_contents contents = {0, 0, {0}};
    real slope[DIMENSIONS], within = 1, cut = 0, cut_along = 0;
    EACH_AXIS(axis) {
        slope[axis] = 0;
        within *= cell->share[axis];
        cut += 1 - cell->share[axis];
        cut_along += axis == component ? 1 - cell->share[axis] : 0;
    }
    for (int number = 0; within > 0 && number < STENCIL_NODES; number++) {
        const lattice_tap tap = tap_at(cell->place, number, true, patch);
        if (tap.node < 0)
            continue;
        global const ulong *node = sums + tap.node * LIQUID_CHANNELS;
        for (int channel = 0; channel < LIQUID_CHANNELS; channel++)
            contents.liquid[channel] = fma(tap.weight, (real)node[channel], contents.liquid[channel]);
        EACH_AXIS(axis)
        slope[axis] = fma(tap.slope[axis], (real)node[VOLUME] / LIQUID_ONE, slope[axis]);
    }
    const real volume = contents.liquid[VOLUME];
    if (volume < REAL(0.01) * LIQUID_ONE)
        return contents;
    for (int channel = 0; channel < LIQUID_CHANNELS; channel++)
        contents.liquid[channel] /= volume;
    real across = REAL(1e-12), steepness = REAL(1e-12), along = 0;
    EACH_AXIS(axis) {
        const real square = slope[axis] * slope[axis];
        across += square * cell->width[axis] * cell->width[axis];
        steepness += square;
        along += axis == component ? square : 0;
    }
    const real dry =
        clamp(REAL(0.5) - (volume / LIQUID_ONE - REAL(0.5)) / sqrt(across), REAL(0.0), REAL(1.0));
    contents.fill = (1 - dry) * within;
    contents.normal_share = dry + cut > 0 ? (dry * along / steepness + cut_along) / (dry + cut) : 0;
    return contents;
}

INLINE real2 inverse_of(real2 value) {
    return (real2)(value.x, -value.y) / (value.x * value.x + value.y * value.y);
}

// What the liquid adds to a cell's permittivity, 1 / curl_weight. It lies beside the rest along its surface,
// and in series with it across (Mohammadi, Nadgaran and Agio, Optics Express 13, 2005, 10367).
INLINE real2 added_permittivity(real2 liquid, real fill, real normal_share, real curl_weight) {
    const real2 beside = fill * (liquid - (real2)(1, 0));
    const real2 whole =
        inverse_of((real2)(fmax(curl_weight - fill, REAL(0.0)), 0) + fill * inverse_of(liquid));
    const real2 in_series = fmin(fmax(whole - (real2)(1 / curl_weight, 0), (real2)(0)), beside);
    return normal_share * in_series + (1 - normal_share) * beside;
}

// `ground` holds each point's weight of curl H, and the share of its cell that no body takes. `half_turn` is
// the angle of half a step. `losses` takes the loss factor that the field meets and that of the liquid
// itself, both times the volume.
kernel void transfer_material(medium_box box, global const real4 *samples, lattice_patch patch,
                              global const ulong *sums, global const real2 *ground,
                              global const real *constants, real half_turn, global real *gains,
                              global real *dampings, global real *drives, global real2 *losses) {
    const long item = get_global_id(0), items = SLOT_COUNT * box.points;
    if (item >= items)
        return;
    const int component = COMPONENT_OF((int)(item / box.points));
    const grid_cell cell = cell_at(item % box.points, component, &box, samples);
    const cell_contents contents = contents_of(&cell, component, &patch, sums);
    const real weight = ground[item].x, fill = fmin(contents.fill, ground[item].y);
    const real2 liquid = permittivity_of(contents.liquid, constants);
    const real2 added =
        fill > REAL(1e-6) ? added_permittivity(liquid, fill, contents.normal_share, weight) : (real2)(0);
    // Conduction and poles act with the share that gives the right loss, and the rest of it is instant.
    const real share = liquid.y > 0 ? added.y / liquid.y : 0;
    const real instant = fmax(added.x - share * (liquid.x - 1 - contents.liquid[SUSCEPTIBILITY]), REAL(0.0));
    real lagging = share * contents.liquid[CONDUCTION] * half_turn;
    for (int pole = 0; pole < POLES; pole++) {
        const real drive =
            share * contents.liquid[FIRST_POLE + pole] * constants[POLE_CONSTANTS * pole + POLE_RATE];
        drives[pole * items + item] = weight * drive;
        lagging += drive;
    }
    gains[item] = 1 / (1 + weight * (instant + lagging));
    dampings[item] = 2 * weight * lagging;
#if HEATS
    losses[item] = cell.volume * (real2)(added.y, fill * liquid.y);
#endif
}

kernel void transfer_fill(medium_box box, global const real4 *samples, lattice_patch patch,
                          global const ulong *sums, global real *fills) {
    if (get_global_id(0) >= box.points)
        return;
    const grid_cell cell = cell_at(get_global_id(0), -1, &box, samples);
    fills[cell.offset] = contents_of(&cell, -1, &patch, sums).fill;
}

// A work item takes a vector, or on a CPU a row of them. `own` and `cell` count vectors in the liquid's
// arrays and in the field's.
#define FOR_OWN_VECTORS(box)                                                                                 \
    const long j = get_global_id(1), k = get_global_id(2), row = (box).size[0] / LANES;                      \
    const long vectors = (box).points / LANES;                                                               \
    for (int slot = 0; slot < SLOT_COUNT && j < (box).size[1] && k < (box).size[2]; slot++)                  \
        for (long i = get_global_id(0), own = slot * vectors + (k * (box).size[1] + j) * row + i,            \
                  cell = ((box).origin + j * (box).row + k * (box).plane) / LANES + i;                       \
             i < row; i += get_global_size(0), own += get_global_size(0), cell += get_global_size(0))

kernel void liquid_begin(global const lanes *Ex, global const lanes *Ey, global const lanes *Ez,
                         medium_box box, global lanes *previous) {
    FOR_OWN_VECTORS(box) {
        previous[own] = (COMPONENT_OF(slot) == 0 ? Ex : COMPONENT_OF(slot) == 1 ? Ey : Ez)[cell];
    }
}

// The update has found the new E as if there were no liquid. Ampere's law is linear, so the liquid's current
// can follow: that of its susceptibility, and by the trapezoidal rule those of conduction and Debye poles
// (Taflove and Hagness, Computational Electrodynamics, 3rd edition, chapter 9). The result is that of a grid
// whose coefficients hold the liquid. With `samples_phasor` the new E also joins a Fourier transform.
kernel void liquid_current(global lanes *restrict Ex, global lanes *restrict Ey, global lanes *restrict Ez,
                           medium_box box, global const real *restrict constants,
                           global const lanes *restrict gains, global const lanes *restrict dampings,
                           global const lanes *restrict drives, global lanes *restrict previous,
                           global lanes *restrict polarisations, uint samples_phasor, real cosine, real sine,
                           global lanes *restrict transforms) {
    FOR_OWN_VECTORS(box) {
        const lanes gain = gains[own];
        if (all(gain == 1))
            continue;
        global lanes *field = (COMPONENT_OF(slot) == 0 ? Ex : COMPONENT_OF(slot) == 1 ? Ey : Ez) + cell;
        const long items = SLOT_COUNT * vectors;
        const lanes old = previous[own], dry = *field;
        lanes change = fma(-dampings[own], old, dry - old);
        for (int pole = 0; pole < POLES; pole++)
            change = fma((lanes)(2 * constants[POLE_CONSTANTS * pole + POLE_RATE]),
                         polarisations[pole * items + own], change);
        // A dry point keeps its bits, whatever shares its vector.
        const lanes wet = select(fma(gain, change, old), dry, gain == 1);
        *field = wet;
        previous[own] = wet;
        for (int pole = 0; pole < POLES; pole++) {
            const lanes before = polarisations[pole * items + own];
            polarisations[pole * items + own] =
                before + fma(drives[pole * items + own], wet + old,
                             -2 * constants[POLE_CONSTANTS * pole + POLE_RATE] * before);
        }
        if (HEATS && samples_phasor) {
            const lanes counted = select(wet, (lanes)(0), gain == 1);
            transforms[own] = fma(counted, (lanes)(cosine), transforms[own]);
            transforms[items + own] = fma(counted, (lanes)(sine), transforms[items + own]);
        }
    }
}

#if HEATS
// As the totals of wm_medium_absorption in engine/coupling/medium.h.
enum { TOTAL_POWER, TOTAL_CHANGE, TOTAL_LOSSINESS, TOTALS };

// The fit is the symmetric matrix that turns a transform into the two parts of the amplitude. The transforms
// start anew.
kernel void liquid_absorption(long count, global const real2 *losses, real fit_cosine, real fit_mixed,
                              real fit_sine, global real *transforms, global real2 *amplitudes,
                              global ulong *totals) {
    exact_sum sums[TOTALS];
    for (int total = 0; total < TOTALS; total++)
        exact_sum_clear(&sums[total]);
    FOR_OWN_TERMS(item, count) {
        const real2 loss = losses[item];
        if (loss.y == 0)
            continue;
        const real2 amplitude = (real2)(fit_cosine, fit_mixed) * transforms[item] +
                                (real2)(fit_mixed, fit_sine) * transforms[count + item];
        const real2 change = amplitude - amplitudes[item];
        amplitudes[item] = amplitude;
        transforms[item] = transforms[count + item] = 0;
        exact_sum_add(&sums[TOTAL_POWER], loss.x * (amplitude.x * amplitude.x + amplitude.y * amplitude.y));
        exact_sum_add(&sums[TOTAL_CHANGE], loss.x * (change.x * change.x + change.y * change.y));
        exact_sum_add(&sums[TOTAL_LOSSINESS], loss.y);
    }
    for (int total = 0; total < TOTALS; total++)
        exact_sum_commit(totals + total * EXACT_SUM_WORDS, &sums[total]);
}

kernel void transfer_power(medium_box box, global const real4 *samples, lattice_patch patch,
                           global const real2 *losses, global const real2 *amplitudes, real total_power,
                           real total_lossiness, global ulong *sums) {
    const long item = get_global_id(0);
    if (item >= SLOT_COUNT * box.points || losses[item].y == 0)
        return;
    const int slot = (int)(item / box.points);
    const grid_cell cell = cell_at(item % box.points, COMPONENT_OF(slot), &box, samples);
    const real2 loss = losses[item], amplitude = amplitudes[item];
    const real power = loss.x * (amplitude.x * amplitude.x + amplitude.y * amplitude.y) / total_power;
    for (int number = 0; number < STENCIL_NODES; number++) {
        const lattice_tap tap = tap_at(cell.place, number, false, &patch);
        if (tap.node < 0 || tap.weight == 0)
            continue;
        add_to_node(sums + POWER_CHANNEL(tap.node, slot, POWER), POWER_ONE * tap.weight * power);
        add_to_node(sums + POWER_CHANNEL(tap.node, slot, LOSSINESS),
                    POWER_ONE * tap.weight * (loss.y / total_lossiness));
    }
}
#endif
