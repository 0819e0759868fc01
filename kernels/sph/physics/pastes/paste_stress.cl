// The stress tau = yield + K rate^n of Herschel and Bulkley, in two parts. A small one is viscous.
// The rest is a deviatoric stress S that is elastic below the yield stress and
// flows above it. What the velocity has beyond its linear fit strains a spring q in the same way, or rows of
// particles could slide past each other. docs/pastes.md has the equations.
enum {
    PASTE_MOMENT = 0,                                    // sum V F x x, over pastes and no-slip walls
    PASTE_SHEAR = SYMMETRIC,                             // sum V F v x, likewise
    PASTE_LEVER = PASTE_SHEAR + DIMENSIONS * DIMENSIONS, // sum V F x
    PASTE_SLIP = PASTE_LEVER + DIMENSIONS,               // sum V F v
    PASTE_WALL_LEVER = PASTE_SLIP + DIMENSIONS,          // sum V F x, over the other walls
    paste_stress_sums = PASTE_WALL_LEVER + DIMENSIONS
};

SPH_INLINE void add_paste_shear(const pair *p, lanes factor, const lanes *own, const real *other,
                                lanes *sum) {
    add_moment(p, factor, sum + PASTE_MOMENT);
    add_along(p, factor, sum + PASTE_LEVER);
    FOR_AXES (row) {
        const lanes slip = factor * (own[row] - other[row]);
        sum[PASTE_SLIP + row] += slip;
        add_along(p, slip, sum + PASTE_SHEAR + row * DIMENSIONS);
    }
}

PAIR(paste_stress, fluid) {
    add_paste_shear(p, (b->flow_index > 0 ? REAL(1.0) : 0) * p->cell_factor, a->velocity, b->velocity, sum);
}

PAIR(paste_stress, wall) {
#if HAS_NO_SLIP
    add_paste_shear(p, GRIP_OF(b) * p->cell_factor, a->velocity, b->velocity, sum);
#endif
    add_along(p, (1 - GRIP_OF(b)) * p->cell_factor, sum + PASTE_WALL_LEVER);
}

// What flow takes from a stress that is `excess` above the yield stress, by the backward Euler rule: the y in
// K (y / stiffness)^n + y = excess. In ln y that is convex, so Newton's method closes in from above.
SPH_INLINE real relaxation(real excess, real consistency, real index, real stiffness) {
    const real level = log(consistency + REAL(1e-30)) + index * log(excess / stiffness) - log(excess);
    real share = smaller(-level / index, 0);
    FOR_EACH (round, 3) {
        const real viscous = exp(fma(index, share, level)), relaxed = exp(share);
        share -= (viscous + relaxed - 1) / fma(index, viscous, relaxed);
    }
    return excess * exp(share);
}

// The part of stress / rate that acts as a viscosity. The elastic stress is the more accurate where the rate
// varies, so this only damps its waves, unless the liquid is so thin that the wall law must know of it. A
// liquid that thickens answers a change of the rate with n times its viscosity.
SPH_INLINE real paste_viscosity(real rate, real yield_stress, real consistency, real index, real most) {
    const real some_rate = rate + REAL(1e-12), power = exp(smaller(index * log(some_rate), 60));
    const real apparent = fma(consistency, power, yield_stress) / some_rate;
    return smaller(larger(REAL(0.05) * apparent, smaller(apparent, REAL(0.03) * most)),
                   most / larger(index, 1));
}

// The normal stress towards a free-slip wall. Air gets between that and a surface that pulls on it.
SPH_INLINE real stress_towards(const real *lever, const real *stress, real exposure, const sph_constants *k) {
    real normal[DIMENSIONS], pull = 0;
    FOR_AXES (axis)
        normal[axis] = k->spacing * lever[axis];
    FOR_AXES (axis)
        pull = fma(normal[axis], row_times(stress, axis, normal), pull);
    pull /= length_squared(normal) + REAL(1e-12);
    return pull - exposure * larger(pull, 0);
}

FINISH(paste_stress) {
    real fit[paste_stress_sums], inverse[SYMMETRIC], gradient[DIMENSIONS][DIMENSIONS], strain[SYMMETRIC];
    FOR_EACH (entry, paste_stress_sums)
        fit[entry] = k->gradient_scale * sum[entry];
    // The ridge keeps strands and spray no stiffer than the time step allows.
    invert(fit + PASTE_MOMENT, REAL(0.3) * (1 - ramp(least_eigenvalue(fit + PASTE_MOMENT), 0, REAL(0.3))),
           inverse);
    FOR_AXES (row)
        FOR_AXES (column)
            gradient[row][column] = row_times(inverse, column, fit + PASTE_SHEAR + row * DIMENSIONS);
    FOR_LOWER (row, column)
        strain[ENTRY(row, column)] = gradient[row][column] + gradient[column][row];
    const real swelling = trace_of(strain) * (REAL(1.0) / DIMENSIONS), step = k->step_size;
    const real rate = REAL(0.70710678) * departure_from(swelling, strain), index = a->halo.flow_index;
    const real viscosity =
        index > 0 ? paste_viscosity(rate, a->locals.yield_stress, a->locals.consistency, index,
                                    REST_DENSITY(&a->halo) * OWN_SOUND_SPEED(&a->halo) * k->viscous_length)
                  : a->locals.consistency;
    a->halo.shear_rate = index > 0 ? rate : 0;
    a->halo.fluidity = index > 0 ? smaller(100 * rate * k->stiff_length / k->sound_speed, 1) : 1;
#if HAS(fluid, material_viscosity)
    a->halo.material_viscosity = viscosity;
#else
    a->halo.viscosity = viscosity;
#endif

    // An elastic step, in which both turn with the liquid.
    const real *old_stress = a->halo.elastic_stress, *old_spring = a->halo.hourglass_force;
    const real area = REAL(0.5) * k->stiff_length * k->stiff_length;
    real stress[SYMMETRIC], spring[DIMENSIONS];
#define SPIN(row, column) (REAL(0.5) * (gradient[row][column] - gradient[column][row]))
    FOR_LOWER (row, column) {
        real change = k->shear_modulus * (strain[ENTRY(row, column)] - (row == column ? swelling : 0));
        FOR_AXES (axis)
            change += SPIN(row, axis) * old_stress[ENTRY(axis, column)] +
                      SPIN(column, axis) * old_stress[ENTRY(axis, row)];
        stress[ENTRY(row, column)] = fma(step, change, old_stress[ENTRY(row, column)]);
    }
    FOR_AXES (row) {
        real residual = fit[PASTE_SLIP + row], turning = 0;
        FOR_AXES (column) {
            residual -= gradient[row][column] * fit[PASTE_LEVER + column];
            turning += SPIN(row, column) * old_spring[column];
        }
        spring[row] = fma(step, fma(k->shear_modulus * area, residual, turning), old_spring[row]);
    }
#undef SPIN

    // Then flow takes its share.
    const real norm = departure_from(0, stress), size = sqrt(norm * norm / 2 + length_squared(spring) / area),
               excess = fma(viscosity, rate, size) - a->locals.yield_stress;
    real kept = index > 0 ? size : 0;
    if (index > 0 && step > 0 && excess > REAL(1e-20))
        kept = larger(size - relaxation(excess, a->locals.consistency, index, k->shear_modulus * step), 0);
    const real share = kept / (size + REAL(1e-30)), per_step = step > 0 ? 1 / step : 0;
    a->halo.shear_stress = fma(viscosity, a->halo.shear_rate, REAL(0.70710678) * share * norm);
    FOR_EACH (entry, SYMMETRIC) {
        stress[entry] *= share;
        a->rate.elastic_stress[entry] += per_step * (stress[entry] - old_stress[entry]);
    }
    FOR_AXES (row) {
        spring[row] *= share;
        a->rate.hourglass_force[row] += per_step * (spring[row] - old_spring[row]);
        real lessened[DIMENSIONS];
        FOR_AXES (column)
            lessened[column] = stress[ENTRY(row, column)] - spring[row] * fit[PASTE_LEVER + column];
        FOR_AXES (column)
            a->halo.corrected_stress[row * DIMENSIONS + column] = row_times(inverse, column, lessened);
    }
    a->halo.stress_on_wall = stress_towards(fit + PASTE_WALL_LEVER, stress, a->halo.surface_exposure, k);
    if (k->finished_step > 0)
        raise_to(&around->reduced->sound, k->sound_per_stress * kept);
}
