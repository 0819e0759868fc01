// The probes of bodies. They add to exact sums in a row of samples, as those of kernels/sph/probes/probes.cl
// do.

SPH_INLINE void record_terms(__global ulong *samples, uint slot, real term, real carry) {
    exact_sum sum;
    exact_sum_clear(&sum);
    exact_sum_add(&sum, term);
    exact_sum_add(&sum, carry);
    exact_sum_commit(samples + slot * EXACT_SUM_WORDS, &sum);
}

// As in engine/sph/physics/bodies/probes.c.
enum { POSE_SHIFT = 0, POSE_TURN = 3, POSE_VELOCITY = 7, POSE_SPIN = 10, POSE_WINDING = 13, POSE_SLOTS };

__kernel void sample_pose(uint body, __global const body_pose *poses, __global ulong *samples, uint slot) {
    const uint item = get_global_id(0);
    __global const body_pose *pose = poses + body;
    if (item < POSE_SLOTS)
        record_terms(samples, slot + item,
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
        record_terms(samples, slot, pull_of(links + link, poses).tension, 0);
}

// The fluid's torque about the body's reference point, per unit of a particle's mass.
__kernel void sum_torque(uint cluster_count, __global const cluster *clusters,
                         __global const wall_detail *details, uint body,
                         __global const body_constants *bodies, __global const body_pose *poses,
                         sph_numbers numbers, __global ulong *samples, uint slot) {
    exact_sum sums[3];
    for (int axis = 0; axis < 3; axis++)
        exact_sum_clear(&sums[axis]);
    for (uint index = get_global_id(0); index < cluster_count; index += get_global_size(0))
        for (uint row = clusters[index].first, end = row + clusters[index].count; row < end; row++) {
            if (details[row].solid != body)
                continue;
            const real3 arm = turned(TURN(poses + body), lever_of(details + row, bodies + body, &numbers));
            for (int axis = 0; axis < 3; axis++)
                exact_sum_add(&sums[axis], along(outer(arm, load_of(details + row)), axis));
        }
    for (int axis = 0; axis < 3; axis++)
        exact_sum_commit(samples + (slot + axis) * EXACT_SUM_WORDS, &sums[axis]);
}

// Moves the sites of a probe with a body. They started one above the other from (x, y, z), which is measured
// from its reference point. A site is `stride` words that begin with its position.
__kernel void carry_sites(uint first, uint count, uint stride, real x, real y, real z, real rise, uint body,
                          __global const body_constants *bodies, __global const body_pose *poses,
                          sph_numbers numbers, body_numbers shared, __global ulong *sites) {
    const uint index = get_global_id(0);
    if (index >= count)
        return;
    const real3 lever = (real3)(x, y, z) + (real)index * rise * unit_vector(DIMENSIONS - 1);
    coordinate position[DIMENSIONS];
    locate(VECTOR(bodies[body].reference) + lever + displacement_of(poses + body, lever), position, &numbers,
           &shared);
    FOR_AXES (axis)
        sites[(first + index) * stride + axis] = position[axis];
}
