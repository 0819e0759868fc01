// No particle comes nearer to a thin facet than this in a step, since the barrier could not bring one back
// from the other side. It gives way by the least move that clears all such facets.
#define SHEET_CLEARANCE REAL(0.13)
enum { STOP_WAY = 0, STOP_MOMENT = DIMENSIONS, stop_at_sheets_sums = STOP_MOMENT + SYMMETRIC };

PAIR(stop_at_sheets, wall) {
    if (!(b->surface & SURFACE_THIN))
        return;
    const facet_view view = view_facet(p, b->facet_area, k);
    lanes parting = 0;
    FOR_AXES (axis) {
        parting = MAD(a->velocity[axis], view.normal[axis], parting);
#if HAS(wall, motion)
        parting -= b->motion[axis] * view.normal[axis];
#endif
    }
    const lanes lack = SHEET_CLEARANCE - MAD(parting, k->step_size * k->inverse_spacing, view.height);
    const real reach = COVERING_RADIUS(view.area) + SHEET_CLEARANCE;
    const lanes weight =
        lack > (lanes)0 && view.height > (lanes)0 && p->distance * k->inverse_support < (lanes)1
            ? positive_part(1 - view.across_squared / (reach * reach))
            : (lanes)0;
    FOR_AXES (axis)
        sum[STOP_WAY + axis] = MAD(weight * lack, view.normal[axis], sum[STOP_WAY + axis]);
    FOR_LOWER (row, column)
        sum[STOP_MOMENT + ENTRY(row, column)] =
            MAD(weight, view.normal[row] * view.normal[column], sum[STOP_MOMENT + ENTRY(row, column)]);
}

FINISH(stop_at_sheets) {
    const real weight = trace_of(sum + STOP_MOMENT);
    if (weight < REAL(1e-3) || k->step_size == 0)
        return;
    real inverse[SYMMETRIC];
    invert(sum + STOP_MOMENT, REAL(0.02) * weight, inverse);
    FOR_AXES (axis)
        a->rate.position[axis] += row_times(inverse, axis, sum + STOP_WAY) * k->spacing / k->step_size;
}
