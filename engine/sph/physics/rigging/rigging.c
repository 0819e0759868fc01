// Plans the joints and the lines with mass, and refuses those that cannot work.
#include "engine/sph/physics/rigging/rigging.h"

#include "engine/util/scoped.h"

#include <math.h>

// A slider ignores the surfaces that slope less than this against its axis.
static const double least_slope = 0.1;

static bool is_driven(const wm_sph *sph, size_t body) {
    return body != WM_NO_BODY && wm_bodies_of(sph)->constants[body].kind == WM_BODY_DRIVEN;
}

static bool join_the_same(const wm_mechanism *mechanism, const wm_joint *first, const wm_joint *second) {
    const wm_member *members[4];
    for (int end = 0; end < 4; end++) {
        members[end] = wm_mechanism_member(mechanism, (end < 2 ? first : second)->bodies[end % 2]);
        members[end] = members[end]->is_free ? members[end] : NULL;
    }
    return (members[0] == members[2] && members[1] == members[3]) ||
           (members[0] == members[3] && members[1] == members[2]);
}

// Only the joints of its own two bodies count, since a longer loop may just start at a dead centre.
static wm_status check_travel(const wm_sph *sph, const wm_joint *joint) {
    const wm_mechanism *whole = &wm_rigging_of(sph)->mechanism;
    if (joint->kind == WM_JOINT_FIXED || is_driven(sph, joint->bodies[0]) || is_driven(sph, joint->bodies[1]))
        return WM_OK;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_joint *joints;
    WM_TAKE(&arena, joints, whole->joint_count);
    joints[0] = *joint;
    size_t count = 1;
    for (const wm_joint *other = whole->joints; other < whole->joints + whole->joint_count; other++)
        if (other != joint && join_the_same(whole, joint, other) && !is_driven(sph, other->bodies[0]) &&
            !is_driven(sph, other->bodies[1]))
            joints[count++] = *other;
    for (size_t used = 1; used <= count; used++) {
        wm_mechanism part;
        WM_TRY(wm_mechanism_open(&arena, whole->members, whole->body_count, joints, used, &part));
        if (wm_mechanism_lets_travel(&part, 0))
            continue;
        if (used == 1)
            return wm_refuse_at(
                joint->where,
                "'%s' can never move, since the 'locked' or the 'pivot' of its bodies forbids that",
                joint->name);
        return wm_refuse_at(
            joint->where,
            "'%s' can never move, since '%s' holds the same bodies; if that is meant, use one 'fixed' joint",
            joint->name, joints[used - 1].name);
    }
    return WM_OK;
}

// A body that is driven or released later takes its partner along with a jerk.
static wm_status check_start(const wm_sph *sph, size_t index) {
    wm_mechanism *mechanism = &wm_rigging_of(sph)->mechanism;
    const wm_joint *joint = &mechanism->joints[index];
    double release = NAN, speed = 0, spin = 0, tearing[2];
    for (int end = 0; end < 2; end++) {
        const wm_member *member = wm_mechanism_member(mechanism, joint->bodies[end]);
        if (is_driven(sph, joint->bodies[end]))
            return WM_OK;
        if (!member->is_free)
            continue;
        const wm_body_constants *constants = &wm_bodies_of(sph)->constants[joint->bodies[end]];
        if (!isnan(release) && release != constants->release)
            return WM_OK;
        release = constants->release;
        const double own = wm_vector_length(member->twist) +
                           constants->radius * wm_vector_length(member->twist + WM_FIRST_ROTATION);
        speed += own;
        spin += own / constants->radius;
    }
    wm_mechanism_find_tearing(mechanism, index, tearing);
    const bool slips = tearing[0] > 0.01 * speed;
    if (slips || tearing[1] > 0.01 * spin)
        return wm_refuse_at(joint->where,
                            "the bodies' 'velocity' and 'angular_velocity' tear '%s' apart at %.3g %s; a "
                            "'velocity' is that of the centre of mass",
                            joint->name, tearing[!slips], slips ? "m/s" : "rad/s");
    return WM_OK;
}

// Of several joints the first counts, but two balls make a hinge.
static void set_guide(const wm_sph *sph, const wm_joint *joint, size_t index) {
    wm_body_constants *constants = &wm_bodies_of(sph)->constants[index];
    const wm_body_bulk *bulk = &wm_bodies_of(sph)->bodies[index].bulk;
    double point[3] = {0}, axis[3], reach = 0;
    for (int part = 0; part < sph->lattice.dimensions; part++) {
        point[part] = joint->point[part] - wm_sph_position(&sph->lattice, part, 0, 0);
        if (joint->kind != WM_JOINT_HINGE || fabs(joint->axis[part]) < 0.9)
            reach = hypot(reach,
                          fmax(bulk->max[part] - joint->point[part], joint->point[part] - bulk->min[part]));
    }
    if (constants->guide_lever > 0) {
        wm_subtract(point, constants->guide_point, axis);
        const double length = wm_vector_length(axis);
        if (constants->guide_kind == WM_JOINT_BALL && joint->kind == WM_JOINT_BALL && length > 0) {
            constants->guide_kind = WM_JOINT_HINGE;
            for (int part = 0; part < 3; part++)
                constants->guide_axis[part] = axis[part] / length;
        }
        return;
    }
    memcpy(constants->guide_point, point, sizeof point);
    memcpy(constants->guide_axis, joint->axis, sizeof joint->axis);
    constants->guide_kind = joint->kind;
    const double thickness = 2 * bulk->volume / bulk->area;
    constants->guide_lever = joint->kind == WM_JOINT_SLIDER
                                 ? least_slope
                                 : fmin(2 * (thickness + sph->lattice.spacing), reach / 2);
}

static void end_contact(const wm_sph *sph, const wm_joint *joint, size_t body, size_t other) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    if (body == WM_NO_BODY || all->constants[body].kind != WM_BODY_FREE)
        return;
    if (other != WM_NO_BODY && !joint->keeps_contact)
        all->joined[(size_t)all->constants[body].free_rank * wm_sph_solid_count(sph->description) + other] =
            1;
    if (other == WM_NO_BODY || all->constants[other].kind == WM_BODY_FIXED)
        set_guide(sph, joint, body);
}

// A spring that starts loaded flings its bodies, as far as its damper lets it.
static void expect_speed(wm_sph *sph, const wm_joint *joint) {
    for (int end = 0; end < 2 && joint->rest != 0; end++) {
        if (!wm_mechanism_member(&wm_rigging_of(sph)->mechanism, joint->bodies[end])->is_free)
            continue;
        const wm_body_constants *constants = &wm_bodies_of(sph)->constants[joint->bodies[end]];
        const double travel = fabs(fmin(fmax(joint->rest, joint->stops[0]), joint->stops[1]));
        const double energy = joint->stiffness * travel * (fabs(joint->rest) - travel / 2);
        const double reach = joint->kind == WM_JOINT_SLIDER ? 1 : 2 * constants->radius;
        sph->survey.highest_speed = fmax(sph->survey.highest_speed,
                                         fmin(sqrt(2 * energy / constants->mass),
                                              reach * joint->stiffness * fabs(joint->rest) / joint->damping));
    }
}

// The solids' sub-steps move all that is linked to their carrier, so two carriers would disturb each other.
static wm_status link_to_carrier(const wm_sph *sph, size_t carrier) {
    const wm_mechanism *mechanism = &wm_rigging_of(sph)->mechanism;
    wm_body *bodies = wm_bodies_of(sph)->bodies;
    for (bool grows = bodies[carrier].carrier != &bodies[carrier]; grows;) {
        grows = false;
        for (size_t index = 0; index < 2 * mechanism->joint_count; index++) {
            const wm_joint *joint = &mechanism->joints[index / 2];
            const size_t body = joint->bodies[index % 2], other = joint->bodies[1 - index % 2];
            if (!wm_mechanism_member(mechanism, body)->is_free || bodies[body].carrier == &bodies[carrier] ||
                (body != carrier && (other == WM_NO_BODY || bodies[other].carrier != &bodies[carrier])))
                continue;
            if (bodies[body].carrier)
                return wm_refuse_at(
                    joint->where, "joints link '%s' and '%s', and only one of them can hold elastic solids",
                    bodies[body].carrier->description->name, bodies[carrier].description->name);
            bodies[body].carrier = &bodies[carrier];
            grows = wm_rigging_of(sph)->has_carriers = mechanism->members[body].is_burdened = true;
        }
    }
    return WM_OK;
}

static wm_status plan_joints(wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    wm_sph_bodies *all = wm_bodies_of(sph);
    wm_member *members;
    WM_TAKE(&sph->arena, members, all->count + 1);
    WM_TAKE(&sph->arena, all->joined, all->free_count * wm_sph_solid_count(sph->description));
    members[all->count].turn[3] = 1;
    for (size_t index = 0; index < all->count; index++) {
        const wm_body_constants *constants = &all->constants[index];
        wm_member *member = &members[index];
        member->is_free = constants->kind == WM_BODY_FREE;
        memcpy(member->reference, all->bodies[index].reference, sizeof member->reference);
        memcpy(member->twist, constants->start_velocity, sizeof constants->start_velocity);
        memcpy(member->twist + WM_FIRST_ROTATION, constants->start_spin, sizeof constants->start_spin);
        wm_rigging_turn_member(member, constants, (const double[]){0, 0, 0, 1}, member->is_free);
    }
    WM_TRY(wm_mechanism_open(&sph->arena, members, all->count, description->joints, description->joint_count,
                             &wm_rigging_of(sph)->mechanism));
    for (size_t index = 0; index < description->joint_count; index++) {
        const wm_joint *joint = &description->joints[index];
        WM_TRY(check_travel(sph, joint));
        WM_TRY(check_start(sph, index));
        expect_speed(sph, joint);
        for (int end = 0; end < 2; end++)
            end_contact(sph, joint, joint->bodies[end], joint->bodies[1 - end]);
    }
    for (size_t index = 0; index < all->count; index++) {
        const wm_elastic_solid *solid = description->bodies[index].motion.elastic;
        if (solid && wm_mechanism_member(&wm_rigging_of(sph)->mechanism, solid->carrier)->is_free)
            WM_TRY(link_to_carrier(sph, solid->carrier));
    }
    return WM_OK;
}

static wm_status plan(wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    wm_sph_rigging *rigging = wm_rigging_of(sph);
    *rigging = (wm_sph_rigging){.longest_step = INFINITY};
    WM_TRY(plan_joints(sph));
    WM_TAKE(&sph->arena, rigging->cables, description->link_count);
    for (size_t index = 0; index < description->link_count; index++) {
        if (description->links[index].cable)
            WM_TRY(wm_cable_lay(&sph->arena, sph->description, &description->links[index],
                                &rigging->cables[index]));
        rigging->node_count += rigging->cables[index].count;
    }
    return WM_OK;
}

static void describe(const wm_sph *sph, wm_text *text) {
    const char *unit = sph->lattice.dimensions == 2 ? "N/m" : "N";
    WM_FOR_CABLES (cable, sph)
        wm_text_print(
            text,
            "line %s: tension at rest %.5g %s, and %.5g %s at the anchor; %.3g m of %.3g m lie on the bed\n",
            cable->link->name, wm_vector_length(cable->ends.forces[0]), unit,
            wm_vector_length(cable->ends.forces[1]), unit, wm_cable_grounded_length(cable),
            cable->link->length);
}

static wm_status open_rigging(wm_sph *sph) {
    wm_sph_rigging *rigging = wm_rigging_of(sph);
    const size_t words = WM_FLOW_WORDS * rigging->node_count;
    WM_TAKE(&sph->arena, rigging->reports, wm_bodies_of(sph)->count);
    WM_TAKE(&sph->arena, rigging->pulls, wm_bodies_of(sph)->count);
    WM_TAKE(&sph->arena, rigging->places, rigging->node_count);
    WM_TAKE(&sph->arena, rigging->flows, words);
    WM_TAKE(&sph->arena, rigging->incoming, words);
    WM_TAKE(&sph->arena, rigging->subdomains, sph->subdomain_count);
    WM_FOR_SUBDOMAINS (sub, sph) {
        wm_rigging_subdomain *own = &rigging->subdomains[sub - sph->subdomains];
        WM_TRY(wm_sph_new_buffer(sub, "lines", sph->description->precision, 3 * rigging->node_count,
                                 &own->places));
        WM_TRY(wm_sph_new_buffer(sub, "lines", WM_I64, words, &own->flows));
    }
    return WM_OK;
}

static wm_status note_step(wm_sph *sph, const wm_scheme *scheme, double step_size) {
    (void)scheme;
    wm_rigging_of(sph)->step_size = step_size;
    return WM_OK;
}

static void limit_step(wm_sph *sph) {
    sph->control.step_size = fmin(sph->control.step_size, wm_rigging_of(sph)->longest_step);
}

const wm_sph_feature wm_sph_rigging_feature = {.is_used = wm_sph_has_rigging,
                                               .state_size = sizeof(wm_sph_rigging),
                                               .plan = plan,
                                               .plan_probe = wm_rigging_plan_probe,
                                               .describe = describe,
                                               .open = open_rigging,
                                               .before_step = note_step,
                                               .before_stage = wm_rigging_pull,
                                               .after_stage = wm_rigging_note_motion,
                                               .limit_step = limit_step,
                                               .save = wm_rigging_save,
                                               .restore = wm_rigging_load,
                                               .snapshot = wm_rigging_snapshot};
