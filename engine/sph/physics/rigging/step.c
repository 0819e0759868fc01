// The pull of the lines and the joints on the bodies, at the start of each step.
#include "engine/sph/physics/rigging/rigging.h"

#include <math.h>

// The radians of the fastest swing of loaded links in one step.
static const double most_phase_in_step = 0.5;
// Without a fluid, those of a spring's vibration, unless that needs so many times the steps that the spring
// is as good as rigid.
static const double most_spring_phase = 0.05, most_spring_steps = 300;
// A joint has broken beyond this many spacings or radians.
static const double widest_gap = 0.1;

void wm_rigging_turn_member(wm_member *member, const wm_body_constants *constants, const double turn[4],
                            bool moves) {
    const double size = hypot(wm_vector_length(turn), turn[3]),
                 *turns = constants->freedoms + WM_FIRST_ROTATION;
    for (int part = 0; part < 4; part++)
        member->turn[part] = turn[part] / size;
    memset(member->inverse_mass, 0, sizeof member->inverse_mass);
    memset(member->inverse_inertia, 0, sizeof member->inverse_inertia);
    if (!moves)
        return;
    // As `response` in kernels/sph/physics/bodies/dynamics.cl.
    const double back[4] = {-member->turn[0], -member->turn[1], -member->turn[2], member->turn[3]};
    double inertia[3][3], cofactors[3][3];
    for (int row = 0; row < 3; row++) {
        double own[3], momentum[3];
        wm_turn_apply(back, (const double[]){row == 0, row == 1, row == 2}, own);
        for (int axis = 0; axis < 3; axis++)
            momentum[axis] = wm_dot(constants->inertia + 3 * axis, own);
        wm_turn_apply(member->turn, momentum, inertia[row]);
        for (int column = 0; column < 3; column++)
            inertia[row][column] = turns[row] * turns[column] != 0 ? inertia[row][column] : row == column;
    }
    for (int row = 0; row < 3; row++)
        wm_cross(inertia[(row + 1) % 3], inertia[(row + 2) % 3], cofactors[row]);
    for (int row = 0; row < 3; row++) {
        member->inverse_mass[row] = constants->freedoms[row] / constants->mass;
        for (int column = 0; column < 3; column++)
            member->inverse_inertia[row][column] =
                turns[row] * turns[column] * cofactors[row][column] / wm_dot(inertia[0], cofactors[0]);
    }
}

// The device's prescribed poses are rounded, and a joint would turn that into a rough force.
static void refine_driven(const wm_sph *sph, size_t index, double step, wm_body_pose *pose) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    if (all->constants[index].kind == WM_BODY_DRIVEN && all->constants[index].gauge_rows == 0) {
        *pose = (wm_body_pose){.turn[3] = 1};
        wm_body_driven_pose(&all->bodies[index], &all->constants[index], sph->context.clock->time, step,
                            pose);
    }
}

static void place_member(const wm_sph *sph, size_t index, double step, double lag) {
    const wm_body_constants *constants = &wm_bodies_of(sph)->constants[index];
    wm_member *member = &wm_rigging_of(sph)->mechanism.members[index];
    wm_body_pose *pose = &wm_rigging_of(sph)->reports[index];
    refine_driven(sph, index, step, pose);
    double turn[4];
    for (int part = 0; part < 4; part++)
        turn[part] = pose->turn[part] + pose->turn_carry[part];
    wm_rigging_turn_member(member, constants, turn, member->is_free && pose->is_released != 0);
    for (int part = 0; part < WM_FREEDOMS; part++) {
        const int axis = part % 3;
        const double speed = part < 3 ? pose->velocity[axis] : pose->spin[axis],
                     rate = part < 3 ? pose->acceleration[axis] : pose->angular_acceleration[axis];
        member->shift[axis] = pose->shift[axis] + pose->shift_carry[axis];
        member->last_twist[part] = member->is_free ? speed : speed - lag * rate;
        member->twist[part] = member->last_twist[part] + (lag + step / 2) * rate;
        member->pull[part] = 0;
    }
}

static wm_status queue_flows(const wm_sph *sph) {
    const wm_sph_rigging *rigging = wm_rigging_of(sph);
    double(*place)[3] = rigging->places;
    WM_FOR_CABLES (cable, sph)
        for (size_t node = 0; node < cable->count; node++, place++)
            for (int axis = 0; axis < sph->lattice.dimensions; axis++)
                (*place)[axis] = cable->nodes[node].place[axis] - wm_sph_position(&sph->lattice, axis, 0, 0);
    WM_FOR_SUBDOMAINS (sub, sph) {
        const wm_rigging_subdomain *own = &rigging->subdomains[sub - sph->subdomains];
        WM_TRY(wm_sph_write_reals(own->places, rigging->places, 3 * rigging->node_count));
        WM_TRY(WM_SPH_RUN(&sub->sets[WM_WALL], wm_body_subdomain_of(sph, sub)->program, "sample_flow",
                          rigging->node_count, WM_UNSIGNED("node_count", rigging->node_count),
                          WM_BUFFER("places", own->places), WM_BODY_SHARED_ARGUMENT(sph),
                          WM_BUFFER("flows", own->flows)));
    }
    return WM_OK;
}

static wm_status take_flows(const wm_sph *sph) {
    const wm_sph_rigging *rigging = wm_rigging_of(sph);
    const size_t count = WM_FLOW_WORDS * rigging->node_count;
    memset(rigging->flows, 0, count * sizeof *rigging->flows);
    for (int local = 0; local < sph->subdomain_count; local++) {
        WM_TRY(wm_buffer_read(rigging->subdomains[local].flows, 0, count, rigging->incoming));
        for (size_t word = 0; word < count; word++)
            rigging->flows[word] += rigging->incoming[word];
    }
    WM_TRY(wm_ranks_reduce(sph->ranks, rigging->flows, count, WM_I64, WM_SUM));
    const int64_t *words = rigging->flows;
    WM_FOR_CABLES (cable, sph)
        for (wm_cable_flow *flow = cable->flows; flow < cable->flows + cable->count; flow++) {
            flow->density = (double)*words++ * 0x1p-40 * sph->constants.rest_density;
            for (int axis = 0; axis < 3; axis++)
                flow->velocity[axis] = (double)*words++ * 0x1p-40 * sph->constants.sound_speed;
        }
    return WM_OK;
}

static void pull_member(wm_member *member, const double wrench[WM_FREEDOMS], double duration) {
    wm_member_respond(member, wrench, duration, member->twist);
    for (int part = 0; part < WM_FREEDOMS; part++)
        member->pull[part] += wrench[part];
}

// The line catches up with its ends, which the last step has moved.
static void pull_cable(const wm_sph *sph, wm_cable_run *cable, double last_step, double duration) {
    const wm_mechanism *mechanism = &wm_rigging_of(sph)->mechanism;
    const wm_link *link = cable->link;
    double arms[2][3], places[2][3], gravity[3] = {0};
    for (int end = 0; end < 2; end++)
        wm_member_carry(wm_mechanism_member(mechanism, link->bodies[end]), link->points[end], arms[end],
                        places[end]);
    wm_sph_central_gravity(sph->description, sph->context.clock->time, gravity);
    if (last_step > 0)
        wm_cable_advance(cable, places, gravity, last_step);
    for (int end = 0; end < 2; end++) {
        wm_member *member = wm_mechanism_member(mechanism, link->bodies[end]);
        double wrench[WM_FREEDOMS];
        memcpy(wrench, cable->ends.forces[end], sizeof cable->ends.forces[end]);
        wm_cross(arms[end], wrench, wrench + WM_FIRST_ROTATION);
        pull_member(member, wrench, duration);
    }
}

static wm_status pull_joints(const wm_sph *sph, double step, double duration) {
    wm_sph_rigging *rigging = wm_rigging_of(sph);
    wm_mechanism *mechanism = &rigging->mechanism;
    wm_mechanism_solve(mechanism, step, duration);
    rigging->longest_step = most_phase_in_step / wm_mechanism_frequency(mechanism);
    if (sph->description->sph->fluid_count == 0) {
        const double highest = most_spring_steps * most_spring_phase / wm_bodies_of(sph)->longest_step;
        rigging->longest_step = fmin(rigging->longest_step,
                                     most_spring_phase / wm_mechanism_spring_frequency(mechanism, highest));
    }
    for (size_t index = 0; index < mechanism->joint_count; index++) {
        const wm_joint *joint = &mechanism->joints[index];
        const wm_joint_state *state = &mechanism->states[index];
        if (!(state->gap < widest_gap * sph->lattice.spacing && state->twist < widest_gap))
            return wm_fail(
                "the joint '%s' came apart in step %" PRId64 ", near t = %.6g s. Likely cause: a "
                "prescribed motion pulls where the joints, the locks or a 'release' let nothing follow%s",
                joint->name, sph->context.clock->step, sph->context.clock->time,
                sph->description->time.step.given ? ", or 'time.step' is too large" : "");
    }
    if (rigging->step_size == 0) {
        wm_mechanism_note_motion(mechanism, step, duration);
        wm_mechanism_note_start(mechanism);
    }
    return WM_OK;
}

// No two carriers are linked, so one trial serves them all.
static void find_responses(const wm_sph *sph) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    const wm_mechanism *mechanism = &wm_rigging_of(sph)->mechanism;
    for (int part = 0; part < WM_FREEDOMS; part++) {
        double wrench[WM_FREEDOMS] = {0};
        wrench[part] = 1;
        for (size_t index = 0; index < all->count; index++) {
            wm_member *member = &mechanism->members[index];
            memset(member->trial, 0, sizeof member->trial);
            if (all->bodies[index].carrier == &all->bodies[index])
                wm_member_respond(member, wrench, 1, member->trial);
        }
        wm_mechanism_answer_trials(mechanism);
        for (size_t index = 0; index < all->count; index++)
            memcpy(all->bodies[index].response[part], mechanism->members[index].trial, sizeof wrench);
    }
}

// The steps of length zero at the start need the forces too, and find those of a usual step.
wm_status wm_rigging_pull(wm_sph *sph, int stage) {
    if (stage > 0)
        return WM_OK;
    const wm_sph_bodies *all = wm_bodies_of(sph);
    const wm_sph_rigging *rigging = wm_rigging_of(sph);
    const double last_step = sph->context.clock->last_step_size, lag = last_step / 2,
                 step = rigging->step_size > 0 ? rigging->step_size : all->contact_step;
    WM_TRY(rigging->node_count > 0 ? queue_flows(sph) : WM_OK);
    WM_TRY(wm_bodies_report(sph, rigging->reports));
    WM_TRY(rigging->node_count > 0 ? take_flows(sph) : WM_OK);
    for (size_t index = 0; index < all->count; index++) {
        place_member(sph, index, step, lag);
        if (all->bodies[index].carrier == &all->bodies[index]) {
            pull_member(&rigging->mechanism.members[index], all->bodies[index].burden, lag + step / 2);
        }
    }
    WM_FOR_CABLES (cable, sph)
        pull_cable(sph, cable, last_step, lag + step / 2);
    WM_TRY(pull_joints(sph, step, lag + step / 2));
    if (rigging->has_carriers)
        find_responses(sph);
    for (size_t index = 0; index < all->count; index++) {
        wm_body_constants *constants = &all->constants[index];
        memcpy(constants->last_pull, constants->pull, sizeof constants->pull);
        memcpy(constants->pull, rigging->mechanism.members[index].pull, sizeof constants->pull);
        constants->pull_lag = lag;
    }
    return wm_bodies_write_constants(sph);
}

// Elastic solids have changed its twist in their sub-steps.
static void find_true_twist(const wm_body_pose *pose, double step, wm_member *member) {
    double turn[4];
    for (int part = 0; part < 4; part++)
        turn[part] = pose->turn[part] + pose->turn_carry[part];
    wm_turn_difference(turn, member->turn, member->twist + WM_FIRST_ROTATION);
    for (int axis = 0; axis < 3; axis++) {
        member->twist[axis] = (pose->shift[axis] + pose->shift_carry[axis] - member->shift[axis]) / step;
        member->twist[WM_FIRST_ROTATION + axis] /= step;
    }
}

wm_status wm_rigging_note_motion(wm_sph *sph, int stage, bool ends_step) {
    (void)stage;
    const wm_sph_bodies *all = wm_bodies_of(sph);
    const wm_sph_rigging *rigging = wm_rigging_of(sph);
    const double step = rigging->step_size;
    if (!ends_step || step == 0)
        return WM_OK;
    if (rigging->has_carriers)
        WM_TRY(wm_bodies_read_reals(sph, all->subdomains[0].poses[0], rigging->reports,
                                    all->count * WM_REALS_IN(wm_body_pose)));
    for (size_t index = 0; index < all->count; index++)
        if (rigging->mechanism.members[index].is_burdened)
            find_true_twist(&rigging->reports[index], step, &rigging->mechanism.members[index]);
    wm_mechanism_note_motion(&rigging->mechanism, step, (sph->context.clock->last_step_size + step) / 2);
    return WM_OK;
}
