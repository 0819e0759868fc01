// The probes of a body's motion, torque and lines, and those that ride on a body.
#include "engine/sph/physics/bodies/state.h"

#include <math.h>

// As in kernels/sph/physics/bodies/probes.cl.
enum { POSE_SHIFT = 0, POSE_TURN = 3, POSE_VELOCITY = 7, POSE_SPIN = 10, POSE_WINDING = 13, POSE_SLOTS };

// In 2-D only the turn about z is left.
static int first_turning_axis(const wm_sph *sph) {
    return sph->lattice.dimensions == 2 ? 2 : 0;
}

static void add_columns(const wm_sph *sph, wm_sph_reading *reading) {
    static const char *const angles[] = {"roll", "pitch", "yaw"};
    const wm_sph_probe_kind kind = reading->probe->kind;
    const bool is_plane = sph->lattice.dimensions == 2;
    if (kind == WM_PROBE_TENSION)
        wm_sph_add_column(reading, "tension", -1, is_plane ? "N/m" : "N");
    for (int axis = 0; axis < sph->lattice.dimensions; axis++)
        if (kind == WM_PROBE_POSITION)
            wm_sph_add_column(reading, "position", axis, "m");
        else if (kind == WM_PROBE_BODY_VELOCITY)
            wm_sph_add_column(reading, "velocity", axis, "m/s");
    for (int axis = first_turning_axis(sph); axis < 3; axis++)
        if (kind == WM_PROBE_BODY_VELOCITY)
            wm_sph_add_column(reading, "angular_velocity", axis, "rad/s");
        else if (kind == WM_PROBE_ATTITUDE)
            wm_sph_add_column(reading, is_plane ? "angle" : angles[axis], -1, "rad");
        else if (kind == WM_PROBE_TORQUE)
            wm_sph_add_column(reading, "torque", axis, is_plane ? "N" : "N*m");
}

// Every partition knows the poses, so the first alone records them.
static wm_status sample(wm_sph *sph, const wm_sph_reading *reading, size_t row_slot) {
    const wm_sph_probe *probe = reading->probe;
    WM_FOR_SUBDOMAINS (sub, sph) {
        const wm_body_subdomain *own = wm_body_subdomain_of(sph, sub);
        const wm_sph_particles *walls = &sub->sets[WM_WALL];
        const wm_argument poses = WM_BUFFER("poses", own->poses[0]), row = WM_BUFFER("samples", sub->samples),
                          slot = WM_UNSIGNED("slot", row_slot + reading->slot),
                          body = WM_UNSIGNED("body", probe->body);
        if (probe->kind == WM_PROBE_TORQUE)
            WM_TRY(WM_SPH_RUN(walls, own->program, "sum_torque",
                              wm_divide_up(walls->cluster_count, WM_SPH_CLUSTERS_PER_ITEM), body,
                              WM_BUFFER("bodies", own->constants), poses, row, slot));
        else if (sub->index == 0 && probe->kind == WM_PROBE_TENSION)
            WM_TRY(WM_SPH_RUN(walls, own->program, "sample_tension", 1, WM_UNSIGNED("link", probe->link),
                              WM_BUFFER("links", own->links), poses, row, slot));
        else if (sub->index == 0)
            WM_TRY(WM_SPH_RUN(walls, own->program, "sample_pose", POSE_SLOTS, body, poses, row, slot));
    }
    return WM_OK;
}

static void read_pose(const wm_sph *sph, const wm_sph_probe *probe, const double *pose, double *values) {
    const double *turn = pose + POSE_TURN, *spin = pose + POSE_SPIN;
    const int dimensions = WM_MIN(sph->lattice.dimensions, 3);
    double arm[3], swirl[3];
    wm_turn_apply(turn, wm_bodies_of(sph)->constants[probe->body].center, arm);
    wm_cross(spin, arm, swirl);
    if (probe->kind == WM_PROBE_ATTITUDE && dimensions == 2) {
        const double angle = 2 * atan2(turn[2], turn[3]);
        *values = angle + 2 * WM_PI * round((pose[POSE_WINDING] - angle) / (2 * WM_PI));
    } else if (probe->kind == WM_PROBE_ATTITUDE) {
        wm_turn_angles(turn, values);
    } else if (probe->kind == WM_PROBE_POSITION) {
        for (int axis = 0; axis < dimensions; axis++)
            values[axis] =
                wm_bodies_of(sph)->bodies[probe->body].reference[axis] + pose[POSE_SHIFT + axis] + arm[axis];
    } else {
        for (int axis = 0; axis < dimensions; axis++)
            *values++ = pose[POSE_VELOCITY + axis] + swirl[axis];
        for (int axis = first_turning_axis(sph); axis < 3; axis++)
            *values++ = spin[axis];
    }
}

static void read_sums(const wm_sph *sph, const wm_sph_reading *reading, const wm_exact_sum *sums,
                      double *values) {
    double slots[POSE_SLOTS] = {0};
    for (size_t slot = 0; slot < reading->slot_count; slot++)
        slots[slot] = wm_exact_sum_value(&sums[slot]);
    if (reading->probe->kind == WM_PROBE_TENSION)
        *values = slots[0];
    else if (reading->probe->kind == WM_PROBE_TORQUE)
        for (int axis = first_turning_axis(sph); axis < 3; axis++)
            *values++ = wm_bodies_of(sph)->shared.particle_mass * slots[axis];
    else
        read_pose(sph, reading->probe, slots, values);
}

// Moves the sites of a probe that rides on a body to where that is now.
static wm_status carry_sites(wm_sph *sph, const wm_sph_reading *reading) {
    const wm_sph_probe_sites *sites = reading->details;
    const wm_sph_probe *probe = reading->probe;
    const int up = sph->lattice.dimensions - 1;
    double lever[3] = {probe->point[0], probe->point[1], probe->point[2]};
    if (probe->kind == WM_PROBE_SURFACE_HEIGHT)
        lever[up] = sph->lattice.domain_min[up] + sites->floor_height + sites->site_height / 2;
    for (int axis = 0; axis < 3; axis++)
        lever[axis] -= wm_bodies_of(sph)->bodies[probe->body].reference[axis];
    WM_FOR_SUBDOMAINS (sub, sph) {
        const wm_body_subdomain *own = wm_body_subdomain_of(sph, sub);
        WM_TRY(WM_SPH_RUN(&sub->sets[WM_WALL], own->program, "carry_sites", sites->count,
                          WM_UNSIGNED("first", sites->first), WM_UNSIGNED("count", sites->count),
                          WM_UNSIGNED("stride", sizeof(wm_sph_probe_site) / sizeof(uint64_t)),
                          WM_REAL("x", lever[0]), WM_REAL("y", lever[1]), WM_REAL("z", lever[2]),
                          WM_REAL("rise", sites->site_height), WM_UNSIGNED("body", probe->body),
                          WM_BODY_SCENE(sph, own),
                          WM_BUFFER("sites", sites->buffers[sub - sph->subdomains])));
    }
    return WM_OK;
}

wm_status wm_bodies_plan_probe(wm_sph *sph, wm_sph_reading *reading) {
    const wm_sph_probe *probe = reading->probe;
    if (probe->rides) {
        reading->prepare = carry_sites;
        if (probe->kind == WM_PROBE_SURFACE_HEIGHT && !wm_sph_stand_gauge_on(sph, probe->body, reading))
            return wm_refuse_at(probe->where,
                                "'%s' rides on '%s', so it needs a floor or a deck of that body under it",
                                probe->name, sph->description->sph->bodies[probe->body].name);
    }
    if (wm_sph_probe_is_of_motion(probe) && !wm_sph_probe_is_of_rigging(sph->description->sph, probe)) {
        add_columns(sph, reading);
        reading->slot_count = probe->kind == WM_PROBE_TENSION  ? 1
                              : probe->kind == WM_PROBE_TORQUE ? 3
                                                               : POSE_SLOTS;
        reading->prepare = probe->kind == WM_PROBE_TORQUE ? wm_sph_prepare_loads : NULL;
        reading->sample = sample;
        reading->read = read_sums;
    }
    return WM_OK;
}
