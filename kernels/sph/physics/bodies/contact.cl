// Contact of free bodies with other bodies and with the domain's walls, facet by facet.

// Marks the facets that may touch another body before the next rebuild.
__kernel void mark_near(SCENE_ARGUMENTS, uint count, __global const wall_halo *halo_fields,
                        __global wall_local *local_fields, __global const uint *starts, cell_window window) {
    TAKE_ITEM(own_row, count);
    local_fields[own_row].is_near = 0;
    const uint solid = local_fields[own_row].solid;
    LOAD_REBUILD_POSITION(rebuild_position, local_fields, own_row);
    if (!(halo_fields[own_row].surface & SURFACE_FACET) || !owns(rebuild_position, &window))
        return;
    const real range = shared.contact_radius + REAL(2.02) * kc.leeway;
    bool may_be_near = bodies[solid].kind == FREE;
    for (uint other = 0; other < BODY_COUNT && !may_be_near; other++) {
        const real3 arm = arm_to(place_of(rebuild_position, &kc), bodies + other, poses + other, &shared);
        may_be_near = bodies[other].kind == FREE && sqrt(inner(arm, arm)) < bodies[other].radius + 3 * range;
    }
    if (!may_be_near)
        return;
    const footprint print = footprint_at(rebuild_position, &window);
    FOR_CANDIDATES (row, &print, starts, &window, &kc) {
        if (!(halo_fields[row].surface & SURFACE_FACET) || !can_touch(solid, local_fields[row].solid, bodies))
            continue;
        LOAD_REBUILD_POSITION(source, local_fields, row);
        const real3 separation = vector_between(rebuild_position, source, &kc);
        if (inner(separation, separation) < range * range) {
            local_fields[own_row].is_near = 1;
            return;
        }
    }
}

// Adds one facet's terms, each weighted by its depth. Lengths are in spacings, and a speed counts as the
// distance covered in one radian of the contact's vibration.
SPH_INLINE void add_touch(uint solid, touch found, real3 centre, __global const body_constants *bodies,
                          __global const body_pose *poses, __global const real *grips, const sph_constants *k,
                          const body_shared *n, __global long *sums) {
    const bool keeps = keeps_contact(solid, found.other, bodies);
    const uint keeper = keeps ? solid : found.other, other = keeps ? found.other : solid;
    const real3 place = centre + k->spacing * found.point, normal = keeps ? found.normal : -found.normal;
    const real3 arm = arm_to(place, bodies + keeper, poses + keeper, n);
    real3 slip = velocity_at(poses + keeper, arm);
    real friction = bodies[keeper].friction;
    if (other < BODY_COUNT) {
        slip -= velocity_at(poses + other, arm_to(place, bodies + other, poses + other, n));
        friction = bodies[other].kind == FREE ? (friction + bodies[other].friction) / 2 : friction;
    }
    slip /= n->contact_frequency * k->spacing;
    const real parting = inner(slip, normal);
    // A spring and a damper along the surface, within Coulomb's limit. See follow_grips in dynamics.cl.
    real3 drag = found.depth * vload3(contact_index(bodies + keeper, other), grips) - 2 * slip;
    drag -= inner(drag, normal) * normal;
    const real size = sqrt(inner(drag, drag)), limit = friction * found.depth;
    drag *= size > limit ? limit / size : 1;

    long terms[CONTACT_WORDS] = {0};
    const real3 lever = arm / bodies[keeper].radius;
    terms[CONTACT_DEPTH] = to_word(found.depth);
    terms[CONTACT_DEPTH_SQUARED] = to_word(found.depth * found.depth);
    add_wrench(terms + CONTACT_SPRING, found.depth * found.depth * normal, lever);
    // The damper sets in and ends at full strength, so a staggered step counts the share of it that touches.
    const real travel = fabs(parting) * n->contact_phase;
    const real share = IS_STAGGERED && found.depth < travel ? found.depth / travel + REAL(0.5) : 1;
    add_wrench(terms + CONTACT_DAMPER, -share * found.depth * parting * normal, lever);
    add_wrench(terms + CONTACT_FRICTION, found.depth * drag, lever);
    commit_words(sums + contact_start(bodies + keeper, other), terms, CONTACT_WORDS);
}

// How far the position lies inside the low or the high side of an axis.
SPH_INLINE real clearance(const coordinate *position, int axis, int end, const sph_constants *k) {
    return (real)(end == 0 ? position[axis] : HALF_RANGE - position[axis]) * k->unit[axis] - k->margin[axis];
}

SPH_INLINE touch touch_with_side(facet own, const coordinate *position, int side, const sph_constants *k) {
    const real3 normal = unit_vector(side / 2) * (real)(side % 2 ? -1 : 1),
                point = leading_point(own, normal);
    const real gap = clearance(position, side / 2, side % 2, k) / k->spacing;
    const bool is_before = inner(own.normal, normal) < REAL(0.5);
    return (touch){BODY_COUNT + side, is_before ? -gap - inner(point, normal) : -1, gap, normal, point,
                   is_before};
}

// As wm_joint_kind in engine/case/bodies.h.
enum { HINGE, SLIDER, BALL, WELD };

// Bodies that a joint ties together pass through each other; their table follows the bodies' constants. A
// body that is jointed to what stands still also ignores the solids that hardly resist its travel, as the
// floor under a hinge, since those would only jam it.
SPH_INLINE bool is_left_to_joint(uint solid, touch found, real3 place, __global const body_constants *bodies,
                                 const body_shared *n) {
    if (!HAS_RIGGING)
        return false;
    const bool is_free = bodies[solid].kind == FREE;
    __global const body_constants *body = bodies + (is_free ? solid : found.other);
    const uint other = is_free ? found.other : solid;
    __global const real *joined = (__global const real *)(bodies + BODY_COUNT);
    if (joined[contact_index(body, other)] != 0)
        return true;
    if (body->guide_lever == 0 || (other < BODY_COUNT && bodies[other].kind != FIXED))
        return false;
    const real3 moment = outer(nearest_image(place - VECTOR(body->guide_point), n), found.normal);
    const real lever =
        body->guide_kind == BALL
            ? sqrt(inner(moment, moment))
            : fabs(inner(VECTOR(body->guide_axis), body->guide_kind == SLIDER ? found.normal : moment));
    return body->guide_kind == WELD || lever < body->guide_lever;
}

__kernel void sum_contacts(SCENE_ARGUMENTS, uint count, __global const wall_halo *halo_fields,
                           __global wall_local *local_fields, __global const uint *starts,
                           __global const real *grips, __global const real *heads, cell_window window,
                           __global long *sums, __global step_reductions *reductions, uint reduction_slot) {
    TAKE_ITEM(row, count);
    const uint solid = local_fields[row].solid;
    LOAD_REBUILD_POSITION(rebuild_position, local_fields, row);
    if (!(halo_fields[row].surface & SURFACE_FACET) ||
        (bodies[solid].kind != FREE && !local_fields[row].is_near) || !owns(rebuild_position, &window))
        return;
    LOAD_POSITION(position, halo_fields, row);
    const real3 centre = place_of(position, &kc);
    const facet own = facet_of(halo_fields + row);
    facet_gap gap = {0, false};
    bool in_domain = true, may_collide = false;
    for (int side = 0; side < 2 * DIMENSIONS; side++) {
        if (shared.period[side / 2] > 0)
            continue;
        const touch found = touch_with_side(own, position, side, &kc);
        in_domain = in_domain && found.gap > REAL(-0.5);
        if (shared.is_wall[side] == 0 || bodies[solid].kind != FREE)
            continue;
        narrow_gap(&gap, own, found);
        if (is_left_to_joint(solid, found, centre, bodies, &shared))
            continue;
        may_collide = may_collide || is_close(found);
        if (found.depth > 0)
            add_touch(solid, found, centre, bodies, poses, grips, &kc, &shared, sums);
    }
    const wall_search search = {halo_fields, local_fields, starts, bodies, &window, &kc, &shared};
    for (uint least = 0; in_domain && local_fields[row].is_near && least < BODY_COUNT;) {
        touch found = next_touch(&search, row, least);
        least = found.other + 1;
        if (found.other < BODY_COUNT) {
            narrow_gap(&gap, own, found);
            if (is_left_to_joint(solid, found, centre, bodies, &shared))
                continue;
            may_collide = may_collide || is_close(found);
        }
        found.depth -= local_fields[row].overlap;
        if (found.depth > 0)
            add_touch(solid, found, centre, bodies, poses, grips, &kc, &shared, sums);
    }
    if (may_collide)
        raise_to(&reductions[reduction_slot].in_contact, 1);
    if (bodies[solid].kind == FREE)
        local_fields[row].seeping_pressure =
            seep(gap, own.area, halo_fields[row].pressure, local_fields[row].fluid_sum,
                 turned(TURN(poses + solid), lever_of(local_fields + row, bodies + solid, &kc)),
                 heads + 2 * solid, sums + solid * BODY_WORDS, &kc, &shared);
}
