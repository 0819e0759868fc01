// The normal and the area of the surface of a particle's own material, from the gradient of its kernel sum
// (Brackbill, Kothe and Zemach 1992), and how far that surface is from a wall's contact angle.
enum {
    NORMAL_ALIKE = 0,                  // sum V F x, over the same material
    NORMAL_FLUID = DIMENSIONS,         // over all fluid
    NORMAL_WALL = 2 * DIMENSIONS,      // over the walls
    NORMAL_INTERFACE = 3 * DIMENSIONS, // over other materials, times their tension
    NORMAL_SLIP = 4 * DIMENSIONS,      // sum W (v_wall - v)
    NORMAL_ALIKE_W = 5 * DIMENSIONS,
    NORMAL_FLUID_W,
    NORMAL_WALL_W,
    NORMAL_EXPOSURE,
    NORMAL_WETTING,    // sum W cos(contact angle)
    NORMAL_TENSION,    // sum W, times the tension between the pair
    NORMAL_PREFERENCE, // sum W, times how much more a wall draws a than b
    NORMAL_MISSING,    // sum W, times the particle's share of the tension
    NORMAL_UNLIKE_W,
    NORMAL_SLIDING, // sum W |v_ab|^2, over other materials
    surface_normal_sums
};

PAIR(surface_normal, fluid) {
    add_along(p, ALIKE(a, b) * p->cell_factor, sum + NORMAL_ALIKE);
    sum[NORMAL_ALIKE_W] = MAD(ALIKE(a, b), p->w, sum[NORMAL_ALIKE_W]);
    add_along(p, p->cell_factor, sum + NORMAL_FLUID);
    sum[NORMAL_FLUID_W] += p->w;
    sum[NORMAL_EXPOSURE] = MAD(p->w, b->surface_exposure, sum[NORMAL_EXPOSURE]);
#if HAS(fluid, phase)
    lanes tension = fabs(a->surface_tension - b->surface_tension);
    SET_GIVEN_TENSIONS
    // Each side takes the share of the force that it has of a jump in the pressure.
    add_along(p, tension * (2 * p->cell_factor - BY_INERTIA(p->cell_factor, a, b)), sum + NORMAL_INTERFACE);
    sum[NORMAL_MISSING] = MAD(tension, 2 * p->w - BY_INERTIA(p->w, a, b), sum[NORMAL_MISSING]);
    const lanes unlike = (1 - ALIKE(a, b)) * p->w;
    sum[NORMAL_UNLIKE_W] += unlike;
    FOR_AXES (axis)
        sum[NORMAL_SLIDING] =
            MAD(unlike, squared(a->velocity[axis] - b->velocity[axis]), sum[NORMAL_SLIDING]);
    sum[NORMAL_TENSION] = MAD(p->w, tension, sum[NORMAL_TENSION]);
    sum[NORMAL_PREFERENCE] = MAD(p->w, a->wetting_tension - b->wetting_tension, sum[NORMAL_PREFERENCE]);
#endif
}

PAIR(surface_normal, wall) {
    add_along(p, p->cell_factor, sum + NORMAL_WALL);
    sum[NORMAL_WALL_W] += p->w;
    sum[NORMAL_WETTING] = MAD(p->w, b->wetting, sum[NORMAL_WETTING]);
    FOR_AXES (axis) {
        lanes slip = -a->velocity[axis];
#if HAS(wall, motion)
        slip += b->motion[axis];
#endif
#if HAS_NO_SLIP
        // That velocity is mirrored through the surface.
        if (b->surface & SURFACE_NO_SLIP)
            slip = REAL(0.5) * (b->velocity[axis] - a->velocity[axis]);
#endif
        sum[NORMAL_SLIP + axis] = MAD(p->w, slip, sum[NORMAL_SLIP + axis]);
    }
}

// From the lever of the fluid within a surface, and its part of the kernel. Gives the normal's steepness.
SPH_INLINE real find_normal(const real *lever, real within, const real *wall_lever, real solid, real *normal,
                            const sph_constants *k) {
    real off_wall[DIMENSIONS];
    FOR_AXES (axis) {
        off_wall[axis] = k->gradient_scale * wall_lever[axis];
        normal[axis] = fma(within / (1 - solid), off_wall[axis], k->gradient_scale * lever[axis]);
    }
    // A wall narrows the kernel, which then sees less of a slope across it.
    make_unit(off_wall);
    const real missed =
        dot_product(normal, off_wall) * (1 / (1 - REAL(0.92) * sqrt(smaller(solid, REAL(0.5)))) - 1);
    FOR_AXES (axis)
        normal[axis] = fma(missed, off_wall[axis], normal[axis]);
    return make_unit(normal);
}

FINISH(surface_normal) {
    // The end of a buffer is no surface.
    real inside = is_in_domain(a->halo.position, around->window) ? 1 : 0;
#if HAS(fluid, opening)
    inside = a->locals.opening ? 0 : inside;
#endif
    const real alike = KERNEL_SUM(sum[NORMAL_ALIKE_W]),
               solid = smaller(KERNEL_SUM(sum[NORMAL_WALL_W]), REAL(0.9)),
               filled = KERNEL_SUM(sum[NORMAL_FLUID_W]) + solid,
               per_wall = 1 / (sum[NORMAL_WALL_W] + REAL(1e-12));
    const real buried = immersion(a->halo.surface_exposure, sum[NORMAL_EXPOSURE], k),
               free_tension = a->halo.surface_tension * (1 - buried),
               empty = free_tension * larger(1 - filled, 0);
    real normal[DIMENSIONS], off_wall[DIMENSIONS], free_area[DIMENSIONS], area[DIMENSIONS];
    FOR_AXES (axis) {
        off_wall[axis] = k->gradient_scale * sum[NORMAL_WALL + axis];
        free_area[axis] =
            inside * 2 * free_tension * fma(k->gradient_scale, sum[NORMAL_FLUID + axis], off_wall[axis]);
        area[axis] = free_area[axis] - inside * k->gradient_scale * sum[NORMAL_INTERFACE + axis];
    }
    const real closeness = make_unit(off_wall), size = sqrt(length_squared(area)),
               steepness = find_normal(sum + NORMAL_ALIKE, alike, sum + NORMAL_WALL, solid, normal, k);
    // The normals of deeper particles show more of the disorder than of the surface.
    a->halo.measures[MEASURE_WEIGHT] = size * steepness * k->stiff_length;
    a->halo.measures[MEASURE_STRESS] = size / larger(filled - solid, REAL(0.01));
    a->halo.measures[MEASURE_COHESION] =
        5 * inside * a->halo.surface_tension * k->inverse_spacing * larger(REAL(0.6) - filled, 0);
    a->locals.element[ELEMENT_DETACHMENT] = inside * (1 - ramp(solid, 0, REAL(0.01)));
    a->locals.element[ELEMENT_MISSING] = inside * fma(2, empty, KERNEL_SUM(sum[NORMAL_MISSING]));
#if HAS(fluid, phase)
    const real per_unlike = 1 / (sum[NORMAL_UNLIKE_W] + REAL(1e-20)),
               tension = sum[NORMAL_TENSION] * per_unlike,
               ram = k->rest_density * sum[NORMAL_SLIDING] * per_unlike + REAL(1e-20);
    a->halo.per_unlike = per_unlike;
    // Tension keeps an interface smooth while the Weber number of the sliding over a spacing is small.
    a->halo.raggedness = smaller(ram * k->spacing / (tension + REAL(1e-20)), 1);
    // At rest the particles along it hold their places as under a pressure, or the force's errors stir them.
    const real jump = tension * fabs(a->halo.past_curvature) / (DIMENSIONS - 1),
               holding = 3 * jump * jump / fma(4000, ram, jump) * inside * buried *
                         (1 - immersion(0, sum[NORMAL_UNLIKE_W], k));
    // The outer surface is that of all liquids together.
    real outer[DIMENSIONS];
    a->halo.measures[MEASURE_OUTER_WEIGHT] =
        sqrt(length_squared(free_area)) * k->stiff_length *
        find_normal(sum + NORMAL_FLUID, filled - solid, sum + NORMAL_WALL, solid, outer, k);
    FOR_AXES (axis) {
        a->locals.element[ELEMENT_HOLD + axis] =
            holding * k->gradient_scale * (sum[NORMAL_FLUID + axis] + sum[NORMAL_WALL + axis]);
        a->halo.outer_normal[axis] = outer[axis];
        a->locals.element[ELEMENT_FREE_AREA + axis] = free_area[axis];
    }
#endif

    // Young's balance at the contact line, whose tension in each volume is `line`.
    const real rising = dot_product(area, off_wall);
    const real preference = (KERNEL_SUM(sum[NORMAL_PREFERENCE]) + empty) /
                            (KERNEL_SUM(sum[NORMAL_TENSION]) + empty + REAL(1e-20));
    const real cosine = clamp(sum[NORMAL_WETTING] * per_wall * preference, -REAL(1.0), REAL(1.0));
    a->halo.measures[MEASURE_CONTACT] = closeness * a->halo.measures[MEASURE_WEIGHT];
    a->halo.measures[MEASURE_LACK] = cosine - dot_product(normal, off_wall);
    real outwards[DIMENSIONS], slip[DIMENSIONS];
    FOR_AXES (axis) {
        outwards[axis] = fma(-rising, off_wall[axis], area[axis]);
        slip[axis] = per_wall * sum[NORMAL_SLIP + axis];
    }
    // More of the line lies in the particles of a sharp wedge than in those of a blunt one.
    const real line = REAL(8.0) / 3 * closeness * make_unit(outwards) / fma(REAL(0.43), cosine, 1),
               sine = sqrt(larger(1 - cosine * cosine, 0));
    // Friction also acts across the wall, or a drop with a blunt angle would roll. A small part is dry,
    // which keeps a drop from wandering.
    const real speed = sqrt(length_squared(slip)), drag = 1 / fma(REAL(0.33), k->capillary_speed, speed),
               dry = REAL(0.03) * fma(-REAL(0.5), cosine, 1);
    FOR_AXES (axis) {
        a->halo.surface_normal[axis] = normal[axis];
        a->locals.element[ELEMENT_AREA + axis] = area[axis];
        // A blunt line moves as the surface touches down or lifts off, and flutters if pulled along the wall.
        a->locals.contact_line[LINE_PULL + axis] =
            line * (cosine < 0 ? fma(cosine, off_wall[axis], sine * outwards[axis]) : outwards[axis]);
        const real friction = fma(drag, slip[axis], dry * a->halo.line_grip[axis]);
        a->locals.contact_line[LINE_FRICTION + axis] = line * friction;
        a->locals.contact_line[LINE_SLIP + axis] = slip[axis];
        a->halo.line_load[axis] =
            per_wall * line * (sine * off_wall[axis] - cosine * outwards[axis] - friction);
    }
}
