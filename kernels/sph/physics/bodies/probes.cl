// The probes of bodies.

// As in engine/sph/physics/bodies/probes.c.
enum { POSE_SHIFT = 0, POSE_TURN = 3, POSE_VELOCITY = 7, POSE_SPIN = 10, POSE_WINDING = 13, POSE_SLOTS };

__kernel void sample_pose(uint body, __global const body_pose *poses, __global ulong *samples, uint slot) {
    const uint item = get_global_id(0);
    __global const body_pose *pose = poses + body;
    if (item < POSE_SLOTS)
        commit_value(samples, slot + item,
                     item < POSE_TURN       ? pose->shift[item]
                     : item < POSE_VELOCITY ? pose->turn[item - POSE_TURN]
                     : item < POSE_SPIN     ? pose->velocity[item - POSE_VELOCITY]
                     : item < POSE_WINDING  ? pose->spin[item - POSE_SPIN]
                                            : pose->winding,
                     item < POSE_TURN ? pose->shift_carry[item] : 0);
}

__kernel void sample_tension(uint link, __global const body_link *links, __global const body_pose *poses,
                             __global ulong *samples, uint slot) {
    if (get_global_id(0) == 0)
        commit_value(samples, slot, pull_of(links + link, poses).tension, 0);
}

// The fluid's torque about the body's reference point, per unit of a particle's mass.
__kernel void sum_torque(SUMMING_ARGUMENTS, __global const wall_local *local_fields, uint body,
                         __global const body_constants *bodies, __global const body_pose *poses,
                         sph_constants kc) {
    CLEAR_SUMS(sums, 3);
    FOR_CLUSTERED_ROWS (row) {
        if (local_fields[row].solid != body)
            continue;
        const real3 arm = turned(TURN(poses + body), lever_of(local_fields + row, bodies + body, &kc));
        for (int axis = 0; axis < 3; axis++)
            exact_sum_add(
                &sums[axis],
                along(outer(arm, PADDED(local_fields[row].load)) + couple_of(local_fields + row), axis));
    }
    COMMIT_SUMS(sums, 3);
}

// Moves the sites of a probe with a body. They started one above the other from (x, y, z), which is measured
// from its reference point. A site is `stride` words that begin with its position.
__kernel void carry_sites(SCENE_ARGUMENTS, uint first, uint count, uint stride, real x, real y, real z,
                          real rise, uint body, __global ulong *sites) {
    TAKE_ITEM(index, count);
    const real3 lever = (real3)(x, y, z) + (real)index * rise * unit_vector(DIMENSIONS - 1);
    coordinate position[DIMENSIONS];
    locate(VECTOR(bodies[body].reference) + lever + displacement_of(poses + body, lever), position, &kc,
           &shared);
    FOR_AXES (axis)
        sites[(first + index) * stride + axis] = position[axis];
}
