// What capillary_force.cl remembers: the curvature of a moment ago, the contact line's grip, and the momentum
// that it owes. That spreads through the liquid as a damped wave, so that all but its sum cancels before it
// is repaid. Walls take it up.
enum { MEMORY_HANDED = DIMENSIONS, capillary_memory_sums = 2 * DIMENSIONS };

PAIR(capillary_memory, fluid) {
    FOR_AXES (axis)
        sum[axis] = MAD(ALIKE(a, b) * p->w, b->owed_velocity[axis] - a->owed_velocity[axis], sum[axis]);
#if HAS(fluid, phase)
    // The liquid around a drop hands all of each new debt to the drop, which would swim if both repaid.
    const lanes unlike = (1 - ALIKE(a, b)) * p->w, bend = a->past_curvature - b->past_curvature,
                given = bend < (lanes)0 ? unlike * a->per_unlike : (lanes)0,
                taken = bend > (lanes)0
                            ? unlike * b->per_unlike * REST_DENSITY(b) * QUICK_INVERSE((lanes)REST_DENSITY(a))
                            : (lanes)0;
    FOR_AXES (axis)
        sum[MEMORY_HANDED + axis] +=
            taken * b->capillary_remainder[axis] - given * a->capillary_remainder[axis];
#endif
}

FINISH(capillary_memory) {
    const real pace = k->sound_speed / k->stiff_length, detachment = a->locals.element[ELEMENT_DETACHMENT];
    a->rate.past_curvature += a->locals.curvature_lead * k->capillary_speed * k->inverse_spacing;
    // A contact line's dry friction gives way as a spring before it slides (Dahl 1968).
    const real speed = sqrt(length_squared(a->locals.contact_line + LINE_SLIP)),
               per_play = 1 / fma(speed, k->step_size, REAL(0.02) * k->spacing);
    FOR_AXES (axis) {
        const real change =
            pace * (REAL(1.5) * pace * KERNEL_SUM(sum[axis]) - REAL(0.06) * a->halo.owed_flow[axis]);
        a->rate.owed_flow[axis] += change;
        a->rate.line_grip[axis] +=
            per_play * fma(-speed, a->halo.line_grip[axis], a->locals.contact_line[LINE_SLIP + axis]);
        a->rate.owed_velocity[axis] +=
            detachment * (fma(k->step_size, change, a->halo.owed_flow[axis]) +
                          a->halo.capillary_remainder[axis] + sum[MEMORY_HANDED + axis]) -
            fma(1 - detachment, pace, k->repayment) * a->halo.owed_velocity[axis];
    }
}
