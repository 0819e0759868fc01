// Fits a linear field to the velocities around a particle, and measures how its neighbours lie. All that the
// corrected scheme adds follows from these two; docs/sph-method.md has the equations and the reasons.
enum {
    FIT_MOMENT = 0,                                      // sum V F x x
    FIT_OTHER_MOMENT = FIT_MOMENT + SYMMETRIC,           // the same over what the fit leaves out
    FIT_LEVER = FIT_OTHER_MOMENT + SYMMETRIC,            // sum V F x
    FIT_SLIP = FIT_LEVER + DIMENSIONS,                   // sum V F v
    FIT_SHEAR = FIT_SLIP + DIMENSIONS,                   // sum V F v x
    FIT_AGITATION = FIT_SHEAR + DIMENSIONS * DIMENSIONS, // sum V F (v . x)^2
    FIT_W,
    FIT_WALL_W,
    FIT_WALL_APPROACH,
    FIT_EXPOSURE,
    FIT_WALL_LEVER,
    FIT_OTHER_SHEAR = FIT_WALL_LEVER + DIMENSIONS, // across a tense interface
    local_fit_sums = FIT_OTHER_SHEAR + HAS_INTERFACES * DIMENSIONS * DIMENSIONS
};

PAIR(local_fit, fluid) {
#if HAS(fluid, phase)
    const lanes whole = BY_INERTIA(p->cell_factor, a, b), factor = whole * COUPLING(a, b);
    FOR_AXES (row)
        add_along(p, (whole - factor) * (a->velocity[row] - b->velocity[row]),
                  sum + FIT_OTHER_SHEAR + row * DIMENSIONS);
#else
    const lanes factor = BY_INERTIA(p->cell_factor, a, b);
#endif
    add_moment(p, factor, sum + FIT_MOMENT);
    if (MIXES_DENSITIES || HAS_INTERFACES)
        add_moment(p, p->cell_factor - factor, sum + FIT_OTHER_MOMENT);
    add_along(p, factor, sum + FIT_LEVER);
    FOR_AXES (row) {
        const lanes slip = a->velocity[row] - b->velocity[row];
        sum[FIT_SLIP + row] = MAD(factor, slip, sum[FIT_SLIP + row]);
        FOR_AXES (column) {
            lanes *shear = sum + FIT_SHEAR + row * DIMENSIONS + column;
            *shear = MAD(slip, factor * p->separation[column], *shear);
        }
    }
    sum[FIT_AGITATION] = MAD(factor, squared(approach(p, a->velocity, b->velocity)), sum[FIT_AGITATION]);
    sum[FIT_W] += p->w;
    sum[FIT_EXPOSURE] = MAD(p->w, EXPOSURE_TO(a, b), sum[FIT_EXPOSURE]);
}

PAIR(local_fit, wall) {
    add_moment(p, p->cell_factor, sum + FIT_OTHER_MOMENT);
    sum[FIT_WALL_W] += p->w;
    add_along(p, p->cell_factor, sum + FIT_WALL_LEVER);
    sum[FIT_WALL_APPROACH] = MAD(p->cell_factor, APPROACH_TO_WALL(p, a, b), sum[FIT_WALL_APPROACH]);
}

// B - I, where B is the inverse of the moment (Bonet and Lok 1999). Near a surface, or far from the
// identity, that is unstable, so there B is the identity, over the kernel's sum where particles crowd.
SPH_INLINE void find_correction(const real *moment, real kernel_sum, real depth, real *correction) {
    const real trust = depth * (1 - ramp(departure_from(1, moment), REAL(0.1), REAL(0.3)));
    const real rest = (1 - trust) * QUICK_INVERSE(larger(kernel_sum, 1)) - 1;
    real inverse[SYMMETRIC];
    invert(moment, trust > 0 ? 0 : 1, inverse);
    FOR_LOWER (row, column)
        correction[ENTRY(row, column)] = fma(trust, inverse[ENTRY(row, column)], row == column ? rest : 0);
}

// The ridge keeps the fit tame where the particles lie in a sheet or a line.
SPH_INLINE void fit_gradient(const real *moment, const real *shear, real gradient[DIMENSIONS][DIMENSIONS]) {
    real inverse[SYMMETRIC];
    invert(moment, REAL(0.02) * (1 - ramp(least_eigenvalue(moment), 0, REAL(0.2))), inverse);
    FOR_AXES (row)
        FOR_AXES (column)
            gradient[row][column] = row_times(inverse, column, shear + row * DIMENSIONS);
}

// What the velocity has beyond the fit, times the viscosity that acts on it. That must outweigh the
// pressure's errors, and near a surface, where little shifts, the flow's too. Missing neighbours also let the
// pressure do a little work on a surface that is strained, so there the strain counts.
SPH_INLINE void find_roughness(const real *fit, real gradient[DIMENSIONS][DIMENSIONS], real floor_speed,
                               real depth, real exposure, real *roughness, const sph_constants *k) {
    const real h = k->stiff_length, most = k->fastest_sound / 4,
               stirring = 3 * QUICK_ROOT(fit[FIT_AGITATION]);
    const real within = smaller(fma(1 - depth, stirring, floor_speed), most);
    const real at_surface =
        exposure *
        smaller(REAL(0.045) * k->sound_speed * (k->spacing * k->spacing) / (h * h) + stirring, most);
    FOR_AXES (row) {
        real residual = fit[FIT_SLIP + row], strain = 0;
        FOR_AXES (column) {
            residual -= fit[FIT_LEVER + column] * gradient[row][column];
            strain += fit[FIT_LEVER + column] * (gradient[row][column] + gradient[column][row]) / 2;
        }
        roughness[row] = h * h * h * REAL(2.0) / 7 * (within * residual + at_surface * strain);
    }
}

FINISH(local_fit) {
    real fit[FIT_W], moment[SYMMETRIC], gradient[DIMENSIONS][DIMENSIONS];
    FOR_EACH (index, FIT_W)
        fit[index] = k->gradient_scale * sum[index];
    FOR_EACH (entry, SYMMETRIC)
        moment[entry] = fit[FIT_MOMENT + entry] + fit[FIT_OTHER_MOMENT + entry];
    const real fluid_sum = KERNEL_SUM(sum[FIT_W]), kernel_sum = fluid_sum + KERNEL_SUM(sum[FIT_WALL_W]);
    const real exposure = (1 - k->confinement) * (1 - ramp(least_eigenvalue(moment), REAL(0.6), REAL(0.8)));
    const real depth = immersion(exposure, sum[FIT_EXPOSURE], k);
    a->halo.surface_exposure = exposure;
    find_correction(moment, kernel_sum, depth, a->halo.kernel_correction);
    fit_gradient(fit + FIT_MOMENT, fit + FIT_SHEAR, gradient);
#if HAS(fluid, fitted_gradient)
    FOR_AXES (row)
        FOR_AXES (column)
            a->halo.fitted_gradient[row * DIMENSIONS + column] = gradient[row][column];
#endif

    // What continuity.cl lacks. The second term carries the divergence to the middle of a staggered drift. It
    // has one gradient uncorrected, as the divergence has, or it would blow up a pair of drops.
    real divergence = 0;
    FOR_AXES (row)
        FOR_AXES (column)
            divergence +=
                a->halo.kernel_correction[ENTRY(row, column)] * fit[FIT_SHEAR + row * DIMENSIONS + column] -
                (IS_STAGGERED ? k->step_size / 2 : 0) * gradient[row][column] *
                    fit[FIT_SHEAR + column * DIMENSIONS + row];
#if HAS(fluid, phase)
    FOR_AXES (row)
        divergence += k->gradient_scale *
                      row_times(a->halo.kernel_correction, row, sum + FIT_OTHER_SHEAR + row * DIMENSIONS);
#endif
    a->rate.density -= a->halo.density * divergence;

    // A wall's mirror image of the fluid would close in twice as fast. A part of that keeps particles from
    // the wall and its pressure quiet; with all of it waves would gain. Air takes the place of a jet that
    // leaves a wall, once its pressure is spent. If slow liquid left as freely, the volume would grow. Liquid
    // that follows a wall makes up for it, unless that parts fast.
    const real sound = OWN_SOUND_SPEED(&a->halo), rest_density = REST_DENSITY(&a->halo);
    const real aired_density = rest_density * (1 + a->halo.air_pressure / k->bulk_modulus);
    const real by_walls = REAL(1.4) * a->halo.density * k->gradient_scale * sum[FIT_WALL_APPROACH];
    const real parting = -sum[FIT_WALL_APPROACH] *
                         QUICK_INVERSE(QUICK_ROOT(length_squared(sum + FIT_WALL_LEVER)) + REAL(1e-20));
    const real fast = ramp(parting / sound, REAL(0.0175), REAL(0.035));
    const real leaving =
        larger(fast, ramp(-by_walls * k->stiff_length / (rest_density * sound), REAL(0.003), REAL(0.006)));
    const real spending = larger((a->halo.density - aired_density) * sound / k->stiff_length +
                                     (1 - fast) * larger(a->rate.density, 0),
                                 0);
    a->rate.density += fma((1 - depth) * leaving, larger(-by_walls - spending, 0), by_walls);

    // The acoustic damper (Sun et al. 2023).
    a->halo.damping_pressure = k->acoustic_damping * k->stiff_length * sound * a->rate.density;

    const real load = QUICK_ROOT(fabs(a->halo.pressure + k->pressure_offset) / rest_density);
    find_roughness(fit, gradient,
                   WITH_CAPILLARITY(REAL(0.3) * load + REAL(0.005) * sound,
                                    fma(-REAL(0.12), k->confinement, REAL(0.22)) * sound),
                   depth, exposure, a->halo.velocity_roughness, k);
#if FOLDS_VISCOSITY
    FOR_AXES (axis)
        a->halo.velocity_roughness[axis] += 2 * k->dynamic_viscosity / rest_density * a->halo.velocity[axis];
#endif

    // Shifting and the corrections part the density from the packing, so in a flow it returns to the kernel's
    // sum. Air gets behind a surface, which holds only mild suction, and behind spray, which holds none.
    // Nor does a lone drop stay compressed.
    const real returning =
        depth * QUICK_ROOT(fit[FIT_AGITATION]) / 2 * (rest_density * kernel_sum - a->halo.density);
    const real spray = 1 - ramp(fluid_sum, REAL(0.4), REAL(0.6)), lack = aired_density - a->halo.density;
    const real airing = REAL(0.05) * (lack > 0 ? spray : 1 - ramp(kernel_sum, REAL(0.3), REAL(0.45))) * lack +
                        REAL(0.5) * larger(lack - REAL(0.015) * rest_density, 0);
    a->rate.density += fma(exposure * sound, airing, returning) / k->stiff_length;
}
