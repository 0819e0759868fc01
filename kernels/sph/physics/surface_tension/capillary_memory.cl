// What capillary_force.cl remembers: the curvature of a moment ago, and the momentum that it owes. That
// spreads through the liquid as a damped wave, so that all but its sum cancels before it is repaid. Walls
// take it up.
enum { MEMORY_HANDED = DIMENSIONS, capillary_memory_sums = 2 * DIMENSIONS };

PAIR(capillary_memory, fluid) {
    FOR_AXES (axis)
        sum[axis] = MAD(ALIKE(a, b) * p->w, b->owed_velocity[axis] - a->owed_velocity[axis], sum[axis]);
#if HAS(fluid, phase)
    // The liquid around a drop hands its debt to the drop, or it would repay far away.
    const lanes own = (lanes)REST_DENSITY(a),
                lighter = own < (lanes)REST_DENSITY(b) ? own : (lanes)REST_DENSITY(b);
    const lanes handing = (1 - ALIKE(a, b)) * p->w * lighter * QUICK_INVERSE(own);
    FOR_AXES (axis)
        sum[MEMORY_HANDED + axis] +=
            handing * (a->past_curvature < (lanes)b->past_curvature   ? -a->owed_velocity[axis]
                       : a->past_curvature > (lanes)b->past_curvature ? (lanes)b->owed_velocity[axis]
                                                                      : (lanes)0);
#endif
}

FINISH(capillary_memory) {
    const real pace = k->sound_speed / k->stiff_length, detachment = a->locals.detachment;
    a->rate.past_curvature += a->locals.curvature_lead * k->capillary_speed * k->inverse_spacing;
    FOR_AXES (axis) {
        const real change =
            pace * (REAL(1.5) * pace * KERNEL_SUM(sum[axis]) - REAL(0.06) * a->halo.owed_flow[axis]);
        a->rate.owed_flow[axis] += change;
        a->rate.owed_velocity[axis] += pace * KERNEL_SUM(sum[MEMORY_HANDED + axis]);
        a->rate.owed_velocity[axis] += detachment * (fma(k->step_size, change, a->halo.owed_flow[axis]) +
                                                     a->locals.capillary_remainder[axis]) -
                                       fma(1 - detachment, pace, k->repayment) * a->halo.owed_velocity[axis];
    }
}
