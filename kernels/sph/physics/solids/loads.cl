// What the partitions add up for the solids in each step: the load on each particle of their coats, and what
// each facet touches. As in bodies/sums.cl, terms are integers.

// As in engine/sph/physics/solids/state.h. The words of the solids come first, then those of the facets.
enum {
    PLANE_NORMAL = 0,
    PLANE_VELOCITY = DIMENSIONS,
    FACET_GRIP = 2 * DIMENSIONS,
    PLANE_DEPTH = 3 * DIMENSIONS,
    FACET_DEPTH,
    FACET_WORDS
};
#define SOLID_WORDS_OF(solid) ((solid)*BODY_WORDS)
#define FACET_WORDS_OF(facet) ((BODY_COUNT - FIRST_ELASTIC) * BODY_WORDS + (size_t)(facet)*FACET_WORDS)
#define COAT_WORDS_OF(coat) (FACET_WORDS_OF(facet_count) + (size_t)(coat)*DIMENSIONS)

// A facet's contacts. The plane is that of a solid which does not give way, along the axes of the grid.
typedef struct {
    real4 plane;          // its normal, and the facet's depth at the start of the step
    real4 plane_velocity; // and the depth that the facet has reached
    real4 plane_grip;     // its friction
    real4 grip;           // that of a solid that does give way, and the depth in that
} facet_state;

// Near a corner the depth that is found may jump, and a spring would turn that into energy. So it counts only
// as far as motion has reached it, and the rest grows in slowly.
SPH_INLINE real earned_depth(real found, real reached, real step, const sph_constants *k) {
    return smaller(found, larger(reached, 0) + REAL(0.001) * k->sound_speed * step);
}

SPH_INLINE void commit_vector(__global long *words, real3 vector) {
    FOR_AXES (axis)
        commit_word(words + axis, to_word(along(vector, axis)));
}

SPH_INLINE real3 vector_in(__global const long *words) {
    return (real3)(from_word(words[0]), from_word(words[1]),
                   DIMENSIONS == 3 ? from_word(words[DIMENSIONS - 1]) : 0);
}

__kernel void collect_loads(uint cluster_count, __global const cluster *clusters,
                            __global const wall_local *local_fields, body_shared shared, uint facet_count,
                            __global long *words) {
    FOR_CLUSTERED_ROWS (row) {
        const uint coat = local_fields[row].coat;
        if (coat > 0)
            commit_vector(words + COAT_WORDS_OF(coat - 1), PADDED(local_fields[row].load) / shared.load_unit);
    }
}

// A free body or another solid gives way, so the force is found once in a step and both get it. The spring is
// as stiff as the lighter surface allows. Two solids each find half of it.
SPH_INLINE real3 yielding_force(touch found, real3 slip, real mass, real friction, real3 *grip,
                                const sph_constants *k, const body_shared *n) {
    const real rate = n->contact_frequency / n->contact_phase, spring = REAL(0.25) * mass * rate * rate,
               damper = REAL(0.2) * mass * rate;
    const real push = larger(spring * found.depth * k->spacing - damper * inner(slip, found.normal), 0);
    return push * found.normal + rub(grip, slip, found.normal, spring / rate, damper, friction * push);
}

// A facet touches with its centre, where its force acts too; any other point would make energy as it turns.
// `surface_masses` has for each body the least mass that moves with a unit of its area. The bodies' shared
// numbers come in a buffer, since the arguments have no room for them.
__kernel void find_touches(__global const body_constants *bodies, __global const body_pose *poses,
                           sph_constants kc, __global const body_shared *stored_shared, uint count,
                           __global const wall_halo *halo_fields, __global wall_local *local_fields,
                           __global const uint *starts, cell_window window,
                           __global const solid_constants *solids, __global const coat_links *coats,
                           __global const facet_state *facets, __global const real *surface_masses,
                           __global const real *heads, real step_size, uint facet_count, __global long *words,
                           __global long *sums, __global step_reductions *reductions, uint reduction_slot) {
    TAKE_ITEM(row, count);
    __global wall_local *locals = local_fields + row;
    LOAD_REBUILD_POSITION(rebuild_position, local_fields, row);
    if (locals->coat == 0 || coats[locals->coat - 1].facet == NONE || !owns(rebuild_position, &window))
        return;
    const body_shared shared = *stored_shared;
    const uint body = locals->solid, number = coats[locals->coat - 1].facet;
    __global const solid_constants *solid = solids + (body - FIRST_ELASTIC);
    LOAD_POSITION(position, halo_fields, row);
    const real3 centre = place_of(position, &kc);
    const facet own = facet_of(halo_fields + row);
    const bool starts_run = step_size == 0;
    const real slack = starts_run ? 0 : locals->overlap, force_unit = shared.particle_mass * shared.load_unit;
    touch plane = {.depth = -1};
    real3 plane_velocity = 0, grip = 0;
    real overlap = 0, deepest = 0;
    facet_gap gap = {0, false};
    bool in_domain = true;
    for (int side = 0; side < 2 * DIMENSIONS; side++) {
        if (shared.period[side / 2] > 0)
            continue;
        touch found = touch_with_side(own, position, side, &kc);
        found.depth = -found.gap;
        in_domain = in_domain && found.gap > REAL(-0.5);
        if (shared.is_wall[side] == 0)
            continue;
        narrow_gap(&gap, own, found);
        if (found.depth > plane.depth)
            plane = found;
    }
    const wall_search search = {halo_fields, local_fields, starts, bodies, &window, &kc, &shared};
    for (uint least = 0; BODY_COUNT > 1 && in_domain && least < BODY_COUNT;) {
        touch found = nearest_facet(&search, row, (real3)0, least, BODY_COUNT);
        found.depth = found.is_before ? found.depth : -1;
        least = found.other + 1;
        if (found.other == BODY_COUNT)
            break;
        narrow_gap(&gap, own, found);
        const bool is_elastic = found.other >= FIRST_ELASTIC;
        const real3 motion = PADDED(halo_fields[found.row].motion);
        if (!is_elastic && bodies[found.other].kind != FREE) {
            if (found.depth > plane.depth) {
                plane = found;
                plane_velocity = motion;
            }
            continue;
        }
        overlap = fmax(overlap, found.depth);
        if (found.is_before && found.depth > REAL(-0.5))
            raise_to(&reductions[reduction_slot].in_contact, 1);
        found.depth -= slack;
        if (starts_run || found.depth <= 0)
            continue;
        const real mass = fmin(surface_masses[body], surface_masses[found.other]) * own.area *
                          (is_elastic ? REAL(0.5) : 1),
                   friction = is_elastic ? solids[found.other - FIRST_ELASTIC].friction
                                         : bodies[found.other].friction;
        const real3 slip = PADDED(halo_fields[row].motion) - motion;
        found.depth = earned_depth(found.depth * kc.spacing,
                                   facets[number].grip.w + larger(-inner(slip, found.normal), 0) * step_size,
                                   step_size, &kc) /
                      kc.spacing;
        deepest = larger(deepest, found.depth);
        grip = facets[number].grip.xyz;
        const real3 force =
            yielding_force(found, slip, mass, (friction + solid->friction) / 2, &grip, &kc, &shared) /
            force_unit;
        commit_vector(words + COAT_WORDS_OF(locals->coat - 1), force);
        if (is_elastic) {
            commit_vector(words + COAT_WORDS_OF(local_fields[found.row].coat - 1), -force);
        } else {
            long terms[WRENCH_WORDS] = {0};
            add_wrench(terms, -force,
                       arm_to(centre, bodies + found.other, poses + found.other, &shared) /
                           bodies[found.other].radius);
            commit_words(sums + found.other * BODY_WORDS, terms, WRENCH_WORDS);
        }
    }
    // How deep it starts is its way of touching.
    if (starts_run)
        locals->overlap = fmax(overlap, plane.depth);
    __global long *own_words = words + FACET_WORDS_OF(number);
    commit_vector(own_words + FACET_GRIP, grip / force_unit);
    commit_word(own_words + FACET_DEPTH, to_word(deepest));
    commit_vector(own_words + PLANE_NORMAL, plane.normal);
    commit_vector(own_words + PLANE_VELOCITY, plane_velocity / kc.sound_speed);
    commit_word(own_words + PLANE_DEPTH, to_word(plane.depth - slack));
    if (solid->seeps != 0)
        locals->seeping_pressure = seep(gap, own.area, halo_fields[row].pressure, locals->fluid_sum,
                                        centre - VECTOR(bodies[body].reference), heads + 2 * body,
                                        words + SOLID_WORDS_OF(body - FIRST_ELASTIC), &kc, &shared);
}

__kernel void follow_heads(__global const long *words, __global real *heads, sph_constants kc) {
    TAKE_ITEM(solid, BODY_COUNT - FIRST_ELASTIC);
    follow_head(words + SOLID_WORDS_OF(solid), heads + 2 * (FIRST_ELASTIC + solid), &kc);
}
