// Several steps in one sweep over the arrays, so that a CPU fetches each value once for all of them.
//
// In ascending order, H in a row needs only E that is still old, and E only H that is already new. So a step
// can follow the one before it at a distance of one row and one plane, while those are in cache. Each work
// item takes a slab of planes, which narrows by one plane at both ends with each step, so that it needs
// nothing from its neighbours. A second launch fills the wedges between the slabs. In 2-D a plane is a single
// row.

enum { MAGNETIC_LIST, ELECTRIC_LIST, POLES_LIST, RECORDER_LIST, RECORDERS = 2, LISTS = 5, MOST_STEPS = 16 };

// This matches wm_fdtd_sweep_plan.
typedef struct sweep_plan {
    box sites;
    int electric_first[3]; // E is advanced from here on
    int slabs, strip, steps;
    uint first_signal, signal_count;
    uint sample_counts[RECORDERS];
    // The row of a recorder that each step fills; negative if it takes none.
    int slots[RECORDERS * MOST_STEPS];
} sweep_plan;

typedef struct recorder {
    global const ulong *addresses;
    global real *samples;
} recorder;

// In list l, the points of a row lie from rows[l][row] up to rows[l][row + 1]. A null list is left out.
typedef struct listed_work {
    global real *Ex, *Ey, *Ez, *Hx, *Hy, *Hz;
    global const uint *rows[LISTS];
    current_list currents[2]; // by field
    global const real *signals;
    pole_list poles;
    recorder recorders[RECORDERS];
} listed_work;

#define FIELDS_OF(work) (work)->Ex, (work)->Ey, (work)->Ez, (work)->Hx, (work)->Hy, (work)->Hz
#define AS_VALUES(F) (global real *)F##x, (global real *)F##y, (global real *)F##z
#define AS_LANES(work, F)                                                                                    \
    (global lanes *)(work)->F##x, (global lanes *)(work)->F##y, (global lanes *)(work)->F##z

INLINE uint2 points_in_row(const listed_work *work, int list, long row) {
    return work->rows[list] ? (uint2)(work->rows[list][row], work->rows[list][row + 1]) : (uint2)(0);
}

INLINE void drive_row(const listed_work *work, const sweep_plan *plan, int field, int step, long row) {
    const uint2 points = points_in_row(work, field == ELECTRIC ? ELECTRIC_LIST : MAGNETIC_LIST, row);
    for (uint point = points.x; point < points.y; point++)
        add_current(FIELDS_OF(work), &work->currents[field], point,
                    work->signals + plan->first_signal + (uint)step * plan->signal_count);
}

INLINE real value_at(FIELD_PARAMETERS, ulong address) {
    return VALUE_AT(address);
}

INLINE void finish_row(const listed_work *work, const sweep_plan *plan, int step, long row) {
    drive_row(work, plan, ELECTRIC, step, row);
    const uint2 poles = points_in_row(work, POLES_LIST, row);
    for (uint point = poles.x; point < poles.y; point++)
        advance_poles_at(FIELDS_OF(work), &work->poles, point);
    for (int kind = 0; kind < RECORDERS; kind++) {
        const recorder *own = &work->recorders[kind];
        const int slot = plan->slots[kind * MOST_STEPS + step];
        const uint2 points = points_in_row(work, RECORDER_LIST + kind, row);
        for (uint point = points.x; slot >= 0 && point < points.y; point++)
            own->samples[(ulong)slot * plan->sample_counts[kind] + point] =
                value_at(FIELDS_OF(work), own->addresses[point]);
    }
}

INLINE int slab_start(const sweep_plan *plan, int slab) {
    const int first = plan->sites.first[DIMENSIONS - 1], end = plan->sites.end[DIMENSIONS - 1];
    return first + (int)((long)(end - first) * slab / plan->slabs);
}

// `slope` is 1 for a slab, -1 for the wedge before it, and 0 for a lone slab, which leaves no wedges.
INLINE void sweep_slab(const grid *g, const listed_work *work, const sweep_plan *plan, int slab, int slope) {
    const box sites = plan->sites;
    const int outer = DIMENSIONS - 1, wedge = slope < 0, row_lag = DIMENSIONS == 3;
    const int first_row = DIMENSIONS == 3 ? sites.first[1] : 0, end_row = DIMENSIONS == 3 ? sites.end[1] : 1;
    const int first = slab_start(plan, slab), end = slab_start(plan, slab + !wedge);
    const long rows_in_plane = g->shape.cells.plane / g->shape.cells.row;
    for (int strip = first_row; strip < end_row + row_lag * (plan->steps - 1); strip += plan->strip)
        for (int front = first; front < end + (1 - slope) * (plan->steps - 1) + wedge; front++)
            for (int step = 0; step < plan->steps; step++) {
                const int plane = front - step, low = first + slope * step, high = end - slope * step;
                const bool magnetic = plane >= low && plane < high;
                const bool electric = plane >= low + (slope > 0) && plane < high + wedge;
                if (plane < sites.first[outer] || plane >= sites.end[outer] || !(magnetic || electric))
                    continue;
                const int top = strip - row_lag * step;
                for (int row = max(top, first_row); row < min(top + plan->strip, end_row); row++) {
                    const int j = DIMENSIONS == 3 ? row : plane, k = DIMENSIONS == 3 ? plane : 0;
                    if (magnetic) {
                        drive_row(work, plan, MAGNETIC_FIELD, step, j + k * rows_in_plane);
                        for (int i = sites.first[0]; i < sites.end[0]; i++)
                            advance_magnetic(g, AS_LANES(work, H), site_at(g, i, j, k));
                    }
                    if (electric && j >= plan->electric_first[1] && k >= plan->electric_first[2]) {
                        for (int i = plan->electric_first[0]; i < sites.end[0]; i++)
                            advance_electric(g, AS_LANES(work, E), site_at(g, i, j, k));
                        finish_row(work, plan, step, j + k * rows_in_plane);
                    }
                }
            }
}

// The first wedge's work item also takes the last one, as the grid's ends leave only half of each.
INLINE void sweep(const grid *g, const listed_work *work, const sweep_plan *plan, int slope) {
    for (int slab = (int)get_global_id(0); slab < plan->slabs + (slope < 0); slab += plan->slabs)
        sweep_slab(g, work, plan, slab, slope);
}

// The two laws alone. A launch costs less without the lists' arguments.
kernel void update_sweep(IN_PLACE_PARAMETERS, sweep_plan plan, int slope) {
    const grid g = GRID(H);
    const listed_work none = {AS_VALUES(E), AS_VALUES(H)};
    sweep(&g, &none, &plan, slope);
}

kernel void update_steps(IN_PLACE_PARAMETERS, sweep_plan plan, int slope, CURRENT_PARAMETERS(magnetic_),
                         CURRENT_PARAMETERS(electric_), global const real *signals, POLE_PARAMETERS,
                         global const ulong *monitor_addresses, global real *monitor_samples,
                         global const ulong *port_addresses, global real *port_samples,
                         global const uint *magnetic_rows, global const uint *electric_rows,
                         global const uint *pole_rows, global const uint *monitor_rows,
                         global const uint *port_rows) {
    const grid g = GRID(H);
    const listed_work work = {AS_VALUES(E),
                              AS_VALUES(H),
                              {magnetic_rows, electric_rows, pole_rows, monitor_rows, port_rows},
                              {CURRENT_LIST(electric_), CURRENT_LIST(magnetic_)},
                              signals,
                              POLE_LIST,
                              {{monitor_addresses, monitor_samples}, {port_addresses, port_samples}}};
    sweep(&g, &work, &plan, slope);
}
