#include "engine/sph/physics/bodies/probes.h"

#include "engine/sph/physics/bodies/state.h"

#include <math.h>

// As in kernels/sph/physics/bodies/probes.cl.
enum { POSE_SHIFT = 0, POSE_TURN = 3, POSE_VELOCITY = 7, POSE_SPIN = 10, POSE_WINDING = 13, POSE_SLOTS };
enum { MOST_COLUMNS = 7, CLUSTERS_PER_ITEM = 16 };

static const char *const positions[] = {"position_x", "position_y", "position_z"},
                         *const velocities[] = {"velocity_x", "velocity_y", "velocity_z"},
                         *const spins[] = {"angular_velocity_x", "angular_velocity_y", "angular_velocity_z"},
                         *const torques[] = {"torque_x", "torque_y", "torque_z"},
                         *const angles[] = {"roll", "pitch", "yaw"};

// In 2-D only the turn about z is left.
static int first_turning_axis(const wm_sph *sph) {
    return sph->lattice.dimensions == 2 ? 2 : 0;
}

wm_status wm_sph_body_reading_plan(const wm_sph *sph, const wm_sph_probe *probe, wm_sph_reading *reading) {
    const wm_sph_probe_kind kind = probe->kind;
    const bool is_plane = sph->lattice.dimensions == 2;
    *reading = (wm_sph_reading){.probe = probe,
                                .slot_count = kind == WM_PROBE_TENSION  ? 1
                                              : kind == WM_PROBE_TORQUE ? 3
                                                                        : POSE_SLOTS};
    wm_probe_column columns[MOST_COLUMNS] = {{"time", "s"}}, *next = columns + 1;
    if (kind == WM_PROBE_TENSION)
        *next++ = (wm_probe_column){"tension", is_plane ? "N/m" : "N"};
    for (int axis = 0; axis < sph->lattice.dimensions; axis++)
        if (kind == WM_PROBE_POSITION)
            *next++ = (wm_probe_column){positions[axis], "m"};
        else if (kind == WM_PROBE_BODY_VELOCITY)
            *next++ = (wm_probe_column){velocities[axis], "m/s"};
    for (int axis = first_turning_axis(sph); axis < 3; axis++)
        if (kind == WM_PROBE_BODY_VELOCITY)
            *next++ = (wm_probe_column){spins[axis], "rad/s"};
        else if (kind == WM_PROBE_ATTITUDE)
            *next++ = (wm_probe_column){is_plane ? "angle" : angles[axis], "rad"};
        else if (kind == WM_PROBE_TORQUE)
            *next++ = (wm_probe_column){torques[axis], is_plane ? "N" : "N*m"};
    return wm_probe_tables_add(sph->context.probes, probe->name, columns, (size_t)(next - columns),
                               &reading->table);
}

// Every partition knows the poses, so the first alone records them.
wm_status wm_sph_body_reading_sample(const wm_sph *sph, const wm_sph_part *part,
                                     const wm_sph_reading *reading, wm_buffer *samples, size_t slot) {
    const wm_body_part *own = wm_body_part_of(sph, part);
    const wm_sph_set *walls = &part->sets[WM_WALL];
    const wm_sph_probe *probe = reading->probe;
    const wm_argument poses = WM_BUFFER("poses", own->poses[0]), row = WM_BUFFER("samples", samples),
                      first = WM_UNSIGNED("slot", slot), body = WM_UNSIGNED("body", probe->body);
    if (probe->kind == WM_PROBE_TORQUE)
        WM_SPH_RUN(own->program, "sum_torque", wm_divide_up(walls->cluster_count, CLUSTERS_PER_ITEM),
                   WM_UNSIGNED("cluster_count", walls->cluster_count), WM_BUFFER("clusters", walls->clusters),
                   WM_BUFFER("details", walls->rows[WM_DETAIL]), body, WM_BUFFER("bodies", own->constants),
                   poses, WM_SPH_NUMBERS_ARGUMENT(sph), row, first);
    else if (part->index == 0 && probe->kind == WM_PROBE_TENSION)
        WM_SPH_RUN(own->program, "sample_tension", 1, WM_UNSIGNED("link", probe->link),
                   WM_BUFFER("links", own->links), poses, row, first);
    else if (part->index == 0)
        WM_SPH_RUN(own->program, "sample_pose", POSE_SLOTS, body, poses, row, first);
    return WM_OK;
}

static void read_pose(const wm_sph *sph, const wm_sph_probe *probe, const double *pose, double *values) {
    const double *turn = pose + POSE_TURN, *spin = pose + POSE_SPIN;
    const int dimensions = WM_MIN(sph->lattice.dimensions, 3);
    double arm[3], swirl[3];
    wm_turn_apply(turn, sph->bodies->constants[probe->body].center, arm);
    wm_cross(spin, arm, swirl);
    if (probe->kind == WM_PROBE_ATTITUDE && dimensions == 2) {
        const double angle = 2 * atan2(turn[2], turn[3]);
        *values = angle + 2 * WM_PI * round((pose[POSE_WINDING] - angle) / (2 * WM_PI));
    } else if (probe->kind == WM_PROBE_ATTITUDE) {
        wm_turn_angles(turn, values);
    } else if (probe->kind == WM_PROBE_POSITION) {
        for (int axis = 0; axis < dimensions; axis++)
            values[axis] =
                sph->bodies->bodies[probe->body].reference[axis] + pose[POSE_SHIFT + axis] + arm[axis];
    } else {
        for (int axis = 0; axis < dimensions; axis++)
            *values++ = pose[POSE_VELOCITY + axis] + swirl[axis];
        for (int axis = first_turning_axis(sph); axis < 3; axis++)
            *values++ = spin[axis];
    }
}

wm_status wm_sph_body_reading_append(const wm_sph *sph, const wm_sph_reading *reading, double time,
                                     const wm_exact_sum *sums) {
    double row[MOST_COLUMNS] = {time}, slots[POSE_SLOTS] = {0};
    for (size_t slot = 0; slot < reading->slot_count; slot++)
        slots[slot] = wm_exact_sum_value(&sums[slot]);
    if (reading->probe->kind == WM_PROBE_TENSION)
        row[1] = slots[0];
    else if (reading->probe->kind == WM_PROBE_TORQUE)
        for (int axis = first_turning_axis(sph), column = 1; axis < 3; axis++)
            row[column++] = sph->bodies->numbers.particle_mass * slots[axis];
    else
        read_pose(sph, reading->probe, slots, row + 1);
    return wm_probe_table_append(reading->table, row);
}

// The floor is the top of the lowest stretch of the body on the line.
wm_status wm_sph_body_plan_gauge(const wm_sph *sph, wm_sph_reading *reading) {
    const wm_sph_lattice *lattice = &sph->lattice;
    const wm_sph_probe *probe = reading->probe;
    const wm_sph_body *body = &sph->description->sph->bodies[probe->body];
    const int up = lattice->dimensions - 1;
    double point[3] = {probe->point[0], probe->point[1], 0};
    bool has_met = false;
    int64_t site = 0;
    for (; site < lattice->sites[up]; site++) {
        point[up] = lattice->domain_min[up] + wm_sph_site_offset(lattice, up, site);
        const bool inside = wm_shape_contains(&body->shape, point);
        if (has_met && !inside)
            break;
        has_met = inside;
    }
    if (site == lattice->sites[up])
        return wm_refuse_at(probe->where,
                            "'%s' rides on '%s', so it needs a floor or a deck of that body under it",
                            probe->name, body->name);
    reading->floor_height = (double)site * lattice->step[up];
    reading->site_count = 2 * (size_t)(lattice->sites[up] - site);
    return WM_OK;
}

wm_status wm_sph_body_carry_sites(const wm_sph *sph, const wm_sph_part *part, const wm_sph_reading *reading,
                                  wm_buffer *sites) {
    const wm_body_part *own = wm_body_part_of(sph, part);
    const wm_sph_probe *probe = reading->probe;
    const int up = sph->lattice.dimensions - 1;
    double lever[3] = {probe->point[0], probe->point[1], probe->point[2]};
    if (probe->kind == WM_PROBE_SURFACE_HEIGHT)
        lever[up] = sph->lattice.domain_min[up] + reading->floor_height + reading->site_height / 2;
    for (int axis = 0; axis < 3; axis++)
        lever[axis] -= sph->bodies->bodies[probe->body].reference[axis];
    WM_SPH_RUN(own->program, "carry_sites", reading->site_count, WM_UNSIGNED("first", reading->first_site),
               WM_UNSIGNED("count", reading->site_count),
               WM_UNSIGNED("stride", sizeof(wm_sph_probe_site) / sizeof(uint64_t)), WM_REAL("x", lever[0]),
               WM_REAL("y", lever[1]), WM_REAL("z", lever[2]), WM_REAL("rise", reading->site_height),
               WM_UNSIGNED("body", probe->body), WM_BUFFER("bodies", own->constants),
               WM_BUFFER("poses", own->poses[0]), WM_SPH_NUMBERS_ARGUMENT(sph), WM_BODY_NUMBERS_ARGUMENT(sph),
               WM_BUFFER("sites", sites));
    return WM_OK;
}
