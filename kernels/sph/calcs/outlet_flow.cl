// The mean velocity of the neighbours upstream, for a particle beyond an outlet; see open_sides.cl.
enum { outlet_flow_sums = 4 * DIMENSIONS };

PAIR(outlet_flow, fluid) {
#pragma unroll
    for (int side = 0; side < 2 * DIMENSIONS; side++)
        if (OUTLETS >> side & 1) {
            const lanes weight =
                p->shape * positive_part(side % 2 ? p->separation[side / 2] : -p->separation[side / 2]);
            sum[2 * side] = MAD(weight, b->velocity[side / 2] - a->velocity[side / 2], sum[2 * side]);
            sum[2 * side + 1] += weight;
        }
}

FINISH(outlet_flow) {
    const uint outlet = outlet_of(a, around->window);
    a->detail.outlet_lag = 0;
#pragma unroll
    for (int side = 0; side < 2 * DIMENSIONS; side++)
        if ((OUTLETS >> side & 1) && outlet == side + 1 && sum[2 * side + 1] > 0)
            a->detail.outlet_lag = sum[2 * side] / sum[2 * side + 1];
}
