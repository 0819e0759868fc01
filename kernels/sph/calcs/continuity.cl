// d rho / dt = rho_a sum V_b (v_a - v_b) . grad W (Monaghan 1992). A wall that slides sweeps no volume, so
// all walls count as still.
enum { continuity_sums = 1 };

PAIR(continuity, fluid) {
    sum[0] = MAD(p->slope, approach(p, a->velocity, b->velocity), sum[0]);
}

PAIR(continuity, wall) {
    const real still[DIMENSIONS] = {0};
    sum[0] = MAD(p->slope, approach(p, a->velocity, still), sum[0]);
}

FINISH(continuity) {
    a->rate.density += a->record.density * k->slope_scale * sum[0];
}
