// Sub-particle turbulence (Smagorinsky 1963; Lo and Shao 2002): mu = mu_0 + rho (C spacing)^2 sqrt(2 S:S),
// with S the rate of strain. It is left for the next stage, so it needs no neighbour loop of its own.
// Eddies near a no-slip wall are too small to be resolved, so there mu is at least that of Prandtl's mixing
// length, rho (0.41 y)^2 |curl v|. The distance y and the friction speed u* spread from the wall by a
// neighbour a stage.
enum { EDDY_CURL = SYMMETRIC, EDDY_NEARNESS = EDDY_CURL + 3, EDDY_FRICTION, eddy_viscosity_sums };
#define HAS_MIXING_LENGTH HAS(fluid, wall_nearness)

#define STRAIN(row, column) sum[ENTRY(row, column)]

// Twice the strain.
SPH_INLINE void add_strain(const pair *p, lanes size, const own_lanes *a, const real *velocity_b,
                           lanes *sum) {
    lanes change[DIMENSIONS];
    FOR_AXES (axis)
        change[axis] = size * (a->velocity[axis] - velocity_b[axis]);
    FOR_LOWER (row, column)
        STRAIN(row, column) += MAD(change[row], p->separation[column], change[column] * p->separation[row]);
    FOR_EACH (first, DIMENSIONS == 2 ? 1 : 3) {
        const int second = (first + 1) % DIMENSIONS;
        sum[EDDY_CURL + first] +=
            change[first] * p->separation[second] - change[second] * p->separation[first];
    }
}

// Keeps the nearest way to a wall, as 1 / y.
SPH_INLINE void offer_way(const pair *p, lanes nearness, real friction_speed, lanes *sum) {
    const lanes offered = p->w > (lanes)0 && p->distance > (lanes)0 ? nearness : (lanes)0;
    sum[EDDY_FRICTION] = offered > sum[EDDY_NEARNESS] ? (lanes)friction_speed : sum[EDDY_FRICTION];
    sum[EDDY_NEARNESS] = offered > sum[EDDY_NEARNESS] ? offered : sum[EDDY_NEARNESS];
}

PAIR(eddy_viscosity, fluid) {
    add_strain(p, p->gradient_factor, a, b->velocity, sum);
#if HAS_MIXING_LENGTH
    // It fades on the way, so that liquid which has left the wall forgets it.
    offer_way(p, b->wall_nearness * QUICK_INVERSE(MAD(p->distance, b->wall_nearness, 1)),
              REAL(0.99) * b->friction_speed, sum);
#endif
}

PAIR(eddy_viscosity, wall) {
#if HAS_NO_SLIP
    add_strain(p, p->gradient_factor * GRIP_OF(b), a, b->velocity, sum);
#endif
#if HAS_MIXING_LENGTH
    const lanes beyond = p->distance - b->friction_depth, least = REAL(0.25) * k->spacing;
    offer_way(p, GRIP_OF(b) * QUICK_INVERSE(least + positive_part(beyond - least)), b->friction_speed, sum);
#endif
}

FINISH(eddy_viscosity) {
    real square = 0;
    FOR_LOWER (row, column)
        square += (row == column ? REAL(0.5) : 1) * STRAIN(row, column) * STRAIN(row, column);
    real eddies = k->mixing_area * k->gradient_scale * sqrt(square);
#if HAS_MIXING_LENGTH
    real curl = 0;
    FOR_EACH (axis, DIMENSIONS == 2 ? 1 : 3)
        curl = fma(sum[EDDY_CURL + axis], sum[EDDY_CURL + axis], curl);
    // No more than a boundary layer can have, nor than the time step allows.
    const real length = sum[EDDY_NEARNESS] > REAL(1e-9) ? REAL(0.41) / sum[EDDY_NEARNESS] : 0,
               most = smaller(REAL(1.5) * length * sum[EDDY_FRICTION],
                              REAL(0.05) * k->sound_speed * k->stiff_length);
    // Van Driest's damping, without which a laminar flow would get eddies too.
    const real wall_units = length / REAL(0.41) * sum[EDDY_FRICTION] * REST_DENSITY(&a->halo) /
                            (a->halo.material_viscosity + REAL(1e-20)),
               damped = length * (1 - exp(-smaller(wall_units / 26, 30)));
    eddies = larger(eddies, smaller(damped * damped * k->gradient_scale * sqrt(curl), most));
    a->halo.wall_nearness = sum[EDDY_NEARNESS];
    a->halo.friction_speed = sum[EDDY_FRICTION];
#endif
    a->halo.viscosity = fma(REST_DENSITY(&a->halo), eddies, a->halo.material_viscosity);
}
