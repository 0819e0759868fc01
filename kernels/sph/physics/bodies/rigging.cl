// What the host needs for the joints, and for the lines with mass; see engine/sph/physics/rigging/rigging.c.

// The poses at the start of a step. That of a free body has its velocities in the middle of the step before,
// which was `lag` ago, and the accelerations that it would now have without its rigging.
__kernel void report_bodies(SCENE_ARGUMENTS, uint link_count, __global const body_link *links,
                            __global const long *sums, __global const real *grips,
                            __global const body_memory *memories, real lag, __global body_pose *reports) {
    const uint index = get_global_id(0);
    if (index >= BODY_COUNT)
        return;
    __global const body_constants *body = bodies + index;
    __global body_pose *report = reports + index;
    *report = poses[index];
    if (body->kind != FREE || kc.time < body->release)
        return;
    const body_scene scene = {bodies, poses, sums, &kc, &shared, DEPTHS_IN(grips), 0};
    const twist rate = free_rates(&scene, index, link_count, links, (wrench){(real3)0, (real3)0});
#if IS_STAGGERED
    const twist last = {VECTOR(memories[index].rates), VECTOR(memories[index].rates + 3)};
#else
    const twist pulled = response(&scene, index, wrench_of(body->pull));
    const twist last = {rate.linear + pulled.linear, rate.angular + pulled.angular};
#endif
    const bool starts = report->is_released == 0;
    STORE(report->velocity,
          starts ? VECTOR(body->start_velocity) : VECTOR(report->velocity) - lag * last.linear);
    STORE(report->spin, starts ? VECTOR(body->start_spin) : VECTOR(report->spin) - lag * last.angular);
    STORE(report->acceleration, rate.linear);
    STORE(report->angular_acceleration, rate.angular);
    report->is_released = 1;
}

// The fluid at each node of a line: its density over the reference, which fades to 0 across a free surface,
// and its velocity over the sound speed. The partition that owns the node's cell samples it.
__kernel void sample_flow(uint node_count, __global const real *places, sph_constants kc, body_shared shared,
                          __global const fluid_halo *fluid_halo_fields, __global const uint *fluid_starts,
                          __global const wall_halo *halo_fields, __global const uint *starts,
                          cell_window window, __global long *flows) {
    TAKE_ITEM(node, node_count);
    vstore4((long4)0, node, flows);
    coordinate position[DIMENSIONS];
    locate(VECTOR(places + 3 * node), position, &kc, &shared);
    if (!owns(position, &window))
        return;
    const footprint print = footprint_at(position, &window);
    real fluid = 0, solid = 0, mass = 0;
    real3 flow = 0;
    FOR_CANDIDATES (row, &print, fluid_starts, &window, &kc) {
        const fluid_halo b = fluid_halo_fields[row];
        const real share = pair_with_fluid(position, &b, &kc).weight * kc.weight_scale;
        fluid += share;
        mass += share * b.density;
        flow += share * PADDED(b.velocity);
    }
    if (fluid <= 0)
        return;
    FOR_CANDIDATES (row, &print, starts, &window, &kc) {
        const wall_halo b = halo_fields[row];
        solid += pair_with_wall(position, &b, &kc).weight * kc.weight_scale * CELL_SHARE(&b);
    }
    // On a flat surface the fluid fills half of the kernel that the solids leave.
    const real wet = ramp(fluid / fmax(1 - solid, REAL(0.1)), REAL(0.25), REAL(0.75));
    flows[4 * node] = to_word(wet * mass / fluid * kc.inverse_rest_density);
    for (int axis = 0; axis < 3; axis++)
        flows[4 * node + 1 + axis] = to_word(along(flow, axis) / (fluid * kc.sound_speed));
}
