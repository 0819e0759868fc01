// One step of a team of solids, as leapfrog sub-steps under loads that stand still. Every partition takes
// them on the same words, and so keeps the same nodes.

// As in engine/sph/physics/solids/state.h.
typedef struct {
    uint first_cell, end_cell, first_node, end_node, first_clamp, end_clamp;
    uint index, carrier_kind;
} team_span;

// Each sub-step has three phases, between those that begin the step and those that end it.
enum { OPENING_PHASES = 2, PHASES_IN_SUBSTEP = 3 };

typedef struct {
    __global const solid_constants *solids;
    __global const cell_shape *shapes;
    __global const cell_links *cells;
    __global const node_links *links;
    __global const real4 *levers; // of each node, from its carrier's reference point, and its mass
    __global const coat_links *coats;
    __global const real4
        *coat_places; // two for each: in its cell with its contact's mass, and its offset with its area
    __global node_state *nodes;
    __global real4 *corner_forces; // the first of a cell ends with whether it is near a plane
    __global facet_state *facets;
    __global carrier_state *carrier;
    step_sizes sizes;
} solid_scene;

SPH_INLINE void store_forces(const solid_scene *scene, uint cell, const real3 *forces, bool is_near_plane) {
    FOR_EACH (corner, CORNERS)
        scene->corner_forces[cell * CORNERS + corner] = (real4)(forces[corner], is_near_plane ? 1 : 0);
}

SPH_INLINE real3 gather_forces(const solid_scene *scene, uint node) {
    real3 force = 0;
    FOR_EACH (corner, CORNERS)
        if (scene->links[node].corners[corner] != NONE)
            force += scene->corner_forces[scene->links[node].corners[corner]].xyz;
    return force;
}

SPH_INLINE void spread_loads(const solid_scene *scene, uint cell, __global const long *words,
                             uint facet_count, real force_unit, const sph_constants *k) {
    __global const cell_links *links = scene->cells + cell;
    __global const solid_constants *solid = scene->solids + links->solid;
    real3 forces[CORNERS];
    FOR_EACH (corner, CORNERS)
        forces[corner] = 0;
    bool is_near_plane = false;
    for (uint coat = links->first_coat; coat < links->end_coat; coat++) {
        const real3 load = force_unit * to_grid(solid, vector_in(words + COAT_WORDS_OF(coat)));
        FOR_EACH (corner, CORNERS)
            forces[corner] += weight_of(corner, scene->coat_places[2 * coat].xyz) * load;
        if (scene->coats[coat].facet == NONE)
            continue;
        __global facet_state *facet = scene->facets + scene->coats[coat].facet;
        __global const long *own = words + FACET_WORDS_OF(scene->coats[coat].facet);
        const real3 normal = to_grid(solid, vector_in(own + PLANE_NORMAL));
        facet->plane = (real4)(normal, earned_depth(k->spacing * from_word(own[PLANE_DEPTH]),
                                                    facet->plane_velocity.w, scene->sizes.step, k));
        facet->plane_velocity = (real4)(k->sound_speed * to_grid(solid, vector_in(own + PLANE_VELOCITY)), 0);
        facet->grip =
            (real4)(force_unit * vector_in(own + FACET_GRIP), k->spacing * from_word(own[FACET_DEPTH]));
        is_near_plane = is_near_plane || inner(normal, normal) > 0;
    }
    store_forces(scene, cell, forces, is_near_plane);
}

// As the staggered integrator does, it corrects the last half step for the change of the force.
SPH_INLINE void begin_node(const solid_scene *scene, uint index, const sph_constants *k) {
    __global node_state *node = scene->nodes + index;
    const real mass = scene->levers[index].w;
    const real3 force = gather_forces(scene, index) +
                        mass * to_grid(scene->solids + scene->links[index].solid, VECTOR(k->gravity));
    if (!scene->links[index].is_clamped)
        node->velocity_carry.xyz +=
            (scene->sizes.last_step - scene->sizes.last_substep) / (2 * mass) * (force - node->force.xyz);
    node->force.xyz = force;
    node->travel = 0;
}

// A spring and a damper against each facet's plane, as stiff as a sub-step allows, or as impacts need.
SPH_INLINE void press_on_planes(const solid_scene *scene, uint cell, real elapsed, real3 *forces,
                                const sph_constants *k) {
    __global const cell_links *links = scene->cells + cell;
    __global const solid_constants *solid = scene->solids + links->solid;
    for (uint coat = links->first_coat; coat < links->end_coat; coat++) {
        if (scene->coats[coat].facet == NONE)
            continue;
        __global facet_state *facet = scene->facets + scene->coats[coat].facet;
        const real4 place = scene->coat_places[2 * coat];
        real3 travel = -elapsed * facet->plane_velocity.xyz, slip = -facet->plane_velocity.xyz;
        FOR_EACH (corner, CORNERS) {
            travel += weight_of(corner, place.xyz) * scene->nodes[links->nodes[corner]].travel.xyz;
            slip += weight_of(corner, place.xyz) * scene->nodes[links->nodes[corner]].velocity.xyz;
        }
        const real3 normal = facet->plane.xyz;
        const real depth = facet->plane.w - inner(travel, normal);
        facet->plane_velocity.w = depth - scene->sizes.substep * inner(slip, normal);
        real3 grip = 0;
        if (depth > 0) {
            const real rate = 1 / solid->stable_step, wanted = 10 * k->sound_speed * k->inverse_spacing;
            const real spring = fmin(scene->sizes.firmness * place.w * rate * rate,
                                     solid->density * scene->coat_places[2 * coat + 1].w * k->spacing *
                                         wanted * wanted),
                       damper = fmin(REAL(0.2) * place.w * rate, spring / fmin(rate, wanted));
            const real push = larger(spring * depth - damper * inner(slip, normal), 0);
            grip = facet->plane_grip.xyz;
            const real3 force = push * normal + rub(&grip, slip, normal, spring * scene->sizes.substep,
                                                    damper, solid->friction * push);
            FOR_EACH (corner, CORNERS)
                forces[corner] += weight_of(corner, place.xyz) * force;
        }
        facet->plane_grip.xyz = grip;
    }
}

// The strain leads by a small share of a sub-step, which is a viscosity for the shortest waves alone.
SPH_INLINE void strain_cell(const solid_scene *scene, uint cell, real elapsed, const sph_constants *k) {
    __global const solid_constants *solid = scene->solids + scene->cells[cell].solid;
    const cell_shape shape = scene->shapes[cell];
    const bool is_near_plane = scene->corner_forces[cell * CORNERS].w != 0;
    real3 modes[CORNERS], forces[CORNERS];
    displacement_in(scene->cells + cell, scene->nodes, REAL(0.04) * scene->sizes.substep, shape.centroid.xyz,
                    shape.inverse_size.xyz, modes);
    elastic_forces(solid, &shape, modes, forces);
    if (is_near_plane)
        press_on_planes(scene, cell, elapsed, forces, k);
    store_forces(scene, cell, forces, is_near_plane);
}

SPH_INLINE wrench pull_on_carrier(const solid_scene *scene, const team_span *span,
                                  __global const uint *clamped) {
    wrench pull = {(real3)0, (real3)0};
    const real3 spin = (scene->carrier->start[1] + scene->carrier->change[1]).xyz,
                rotation = scene->carrier->travel[1].xyz;
    for (uint index = span->first_clamp; span->carrier_kind == FREE && index < span->end_clamp; index++) {
        const uint node = clamped[index];
        const real3 start = turned(scene->carrier->turn, scene->levers[node].xyz),
                    arm = start + outer(rotation, start);
        const real3 force = from_grid(scene->solids + scene->links[node].solid,
                                      gather_forces(scene, node) + scene->nodes[node].force.xyz) -
                            scene->levers[node].w * outer(spin, outer(spin, arm));
        pull.force += force;
        pull.torque += outer(arm, force);
    }
    return pull;
}

// Kahan's sum, since the change in a stiff solid's sub-step is near the last bit.
SPH_INLINE void accumulate(__global real4 *value, __global real4 *carry, real3 change) {
    const real4 term = (real4)(change, 0) + *carry, sum = *value + term;
    *carry = term - (sum - *value);
    *value = sum;
}

// The liquid answers a step late, which would feed any vibration that lasts only a few steps. So a share of
// each node's mass hangs on a dashpot, and follows within 0.4 steps. That damps those, and keeps mass and
// momentum. Gives the node's change of velocity from that of the two together.
SPH_INLINE real3 trail(__global node_state *node, real3 change, real kick, const step_sizes *sizes) {
    const real own = 1 - sizes->lagging;
    const real3 before = node->lead.xyz,
                after = (own * before + change) / (own + kick / (REAL(0.4) * sizes->step));
    node->lead.xyz = after;
    return change + sizes->lagging * (after - before);
}

SPH_INLINE void move_node(const solid_scene *scene, uint index, bool is_carried, real kick) {
    __global node_state *node = scene->nodes + index;
    __global const solid_constants *solid = scene->solids + scene->links[index].solid;
    const bool is_clamped = scene->links[index].is_clamped;
    const real3 carried = is_carried && (is_clamped || solid->damping > 0)
                              ? to_grid(solid, carried_velocity(scene->carrier, scene->levers[index].xyz))
                              : (real3)0;
    if (is_clamped) {
        node->velocity = (real4)(carried, 0);
    } else {
        const real3 rate = (gather_forces(scene, index) + node->force.xyz) / scene->levers[index].w -
                           solid->damping * (node->velocity.xyz - carried);
        const real3 change = kick / (1 + solid->damping * kick / 2) * rate;
        accumulate(&node->velocity, &node->velocity_carry,
                   scene->sizes.lagging > 0 ? trail(node, change, kick, &scene->sizes) : change);
    }
    accumulate(&node->shift, &node->shift_carry, scene->sizes.substep * node->velocity.xyz);
    node->travel += scene->sizes.substep * node->velocity;
}

// Raises the team's `needs`: how much stiffer it has become, and whether it is near a plane.
SPH_INLINE void check_cell(const solid_scene *scene, uint cell, __global uint *needs,
                           __global step_reductions *reduced) {
    real3 modes[CORNERS];
    displacement_in(scene->cells + cell, scene->nodes, 0, scene->shapes[cell].centroid.xyz,
                    scene->shapes[cell].inverse_size.xyz, modes);
    const deformation at = deformation_of(modes);
    const real factor = stiffening_of(&at);
    raise_to(needs + 1, scene->corner_forces[cell * CORNERS].w);
    if (at.swelling > REAL(-0.9) && factor < 100)
        raise_to(needs, factor);
    else
        atomic_max(&reduced->feature_fault, BODY_COUNT + 1 + scene->cells[cell].solid);
}

// Runs one phase on any number of work-groups. A small solid would spend its time in launches, so there the
// first work-group runs all of them.
__kernel void advance_solids(team_span span, step_sizes sizes, uint first_phase, uint end_phase,
                             uint substeps, __global const solid_constants *solids,
                             __global const cell_shape *shapes, __global const cell_links *cells,
                             __global const node_links *links, __global const real4 *levers,
                             __global const uint *clamped, __global const coat_links *coats,
                             __global const real4 *coat_places, __global node_state *nodes,
                             __global real4 *corner_forces, __global facet_state *facets,
                             __global carrier_state *carriers, __global const long *words, uint facet_count,
                             real force_unit, __global uint *needs, sph_constants kc,
                             __global step_reductions *reductions, uint reduction_slot) {
    const solid_scene scene = {solids,
                               shapes,
                               cells,
                               links,
                               levers,
                               coats,
                               coat_places,
                               nodes,
                               corner_forces,
                               facets,
                               carriers + span.index,
                               sizes};
    const bool is_alone = end_phase - first_phase > 1;
    const uint item = get_global_id(0), stride = is_alone ? get_local_size(0) : get_global_size(0);
    const uint closing = OPENING_PHASES + PHASES_IN_SUBSTEP * substeps;
#define FOR_OWN(index, kind)                                                                                 \
    for (uint index = span.first_##kind + item; item < stride && index < span.end_##kind; index += stride)
    for (uint phase = first_phase; phase < end_phase; phase++) {
        const uint substep = (phase - OPENING_PHASES) / PHASES_IN_SUBSTEP,
                   part = (phase - OPENING_PHASES) % PHASES_IN_SUBSTEP;
        const real kick = substep == 0 ? (sizes.substep + sizes.last_substep) / 2 : sizes.substep;
        if (phase == 0) {
            FOR_OWN (cell, cell)
                spread_loads(&scene, cell, words, facet_count, force_unit, &kc);
            if (item == 0)
                needs[2 * span.index] = needs[2 * span.index + 1] = 0;
        } else if (phase == 1) {
            FOR_OWN (node, node)
                begin_node(&scene, node, &kc);
        } else if (phase == closing) {
            FOR_OWN (node, node)
                nodes[node].mean_velocity = nodes[node].travel / sizes.step;
        } else if (phase > closing) {
            FOR_OWN (cell, cell)
                check_cell(&scene, cell, needs + 2 * span.index, reductions + reduction_slot);
        } else if (part == 0) {
            FOR_OWN (cell, cell)
                strain_cell(&scene, cell, (real)substep * sizes.substep, &kc);
        } else if (part == 2) {
            FOR_OWN (node, node)
                move_node(&scene, node, span.carrier_kind != FIXED, kick);
        } else if (span.carrier_kind != FIXED && item == 0) {
            move_carrier(scene.carrier, pull_on_carrier(&scene, &span, clamped), kick, sizes.substep);
        }
        barrier(CLK_GLOBAL_MEM_FENCE);
    }
}
