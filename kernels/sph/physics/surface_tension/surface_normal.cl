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

// What the normal of a plane surface shows of the cosine of its angle with a wall.
SPH_INLINE real shown_cosine(real cosine) {
    const real negative = smaller(cosine, 0);
    return cosine + REAL(0.08) * (1 - cosine * cosine) - REAL(0.1) * negative * negative * negative;
}

// The drag on a contact line over its tension and its speed. A small part is dry friction, which keeps a drop
// from wandering.
SPH_INLINE real line_drag(real speed, const sph_constants *k) {
    return 1 / fma(REAL(0.33), k->capillary_speed, speed) +
           REAL(0.04) / fma(REAL(0.02), k->capillary_speed, speed);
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
    const real free_tension =
        a->halo.surface_tension * (1 - immersion(a->halo.surface_exposure, sum[NORMAL_EXPOSURE], k));
    real normal[DIMENSIONS], off_wall[DIMENSIONS], area[DIMENSIONS];
    FOR_AXES (axis) {
        off_wall[axis] = k->gradient_scale * sum[NORMAL_WALL + axis];
        normal[axis] = fma(alike / (1 - solid), off_wall[axis], k->gradient_scale * sum[NORMAL_ALIKE + axis]);
        area[axis] =
            inside * (2 * free_tension * fma(k->gradient_scale, sum[NORMAL_FLUID + axis], off_wall[axis]) -
                      k->gradient_scale * sum[NORMAL_INTERFACE + axis]);
    }
    // A wall narrows the kernel, which then sees less of a slope across it.
    const real closeness = make_unit(off_wall);
    const real missed =
        dot_product(normal, off_wall) * (1 / (1 - REAL(0.92) * sqrt(smaller(solid, REAL(0.5)))) - 1);
    FOR_AXES (axis)
        normal[axis] = fma(missed, off_wall[axis], normal[axis]);
    const real steepness = make_unit(normal), size = sqrt(length_squared(area));
    // The normals of deeper particles show more of the disorder than of the surface.
    a->halo.surface_weight = size * steepness * k->stiff_length;
    a->halo.sheet_stress = size / larger(alike, REAL(0.01));
    a->halo.cohesion =
        5 * inside * a->halo.surface_tension * k->inverse_spacing * larger(REAL(0.6) - filled, 0);
    a->locals.detachment = inside * (1 - ramp(solid, 0, REAL(0.01)));

    // Young's balance at the contact line, whose tension in each volume is `line`.
    const real empty = free_tension * larger(1 - filled, 0), rising = dot_product(area, off_wall);
    const real preference = (KERNEL_SUM(sum[NORMAL_PREFERENCE]) + empty) /
                            (KERNEL_SUM(sum[NORMAL_TENSION]) + empty + REAL(1e-20));
    const real cosine = clamp(sum[NORMAL_WETTING] * per_wall * preference, -REAL(1.0), REAL(1.0));
    a->halo.contact_weight = closeness * a->halo.surface_weight;
    a->halo.contact_lack = shown_cosine(cosine) - dot_product(normal, off_wall);
    real outwards[DIMENSIONS], slip[DIMENSIONS];
    const real parting = dot_product(sum + NORMAL_SLIP, off_wall);
    FOR_AXES (axis) {
        outwards[axis] = fma(-rising, off_wall[axis], area[axis]);
        slip[axis] = per_wall * fma(-parting, off_wall[axis], sum[NORMAL_SLIP + axis]);
    }
    const real line = REAL(8.0) / 3 * closeness * make_unit(outwards),
               drag = line_drag(sqrt(length_squared(slip)), k), sine = sqrt(larger(1 - cosine * cosine, 0));
    // More of the line lies in the particles of a sharp wedge than in those of a blunt one.
    const real share = 1 / fma(REAL(0.43), cosine, 1);
    FOR_AXES (axis) {
        a->halo.surface_normal[axis] = normal[axis];
        a->locals.tense_area[axis] = area[axis];
        a->locals.line_pull[axis] = line * outwards[axis];
        a->locals.line_friction[axis] = line * drag * slip[axis];
        a->halo.line_load[axis] =
            per_wall * line * (share * (sine * off_wall[axis] - cosine * outwards[axis]) - drag * slip[axis]);
    }
}
