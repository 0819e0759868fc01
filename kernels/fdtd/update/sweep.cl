// Several steps in one sweep over the arrays, so that a CPU fetches each value once for all of them.
//
// In ascending order, H in a row needs only E that is still old, and E only H that is already new. So a step
// can follow the one before it at a distance of one row and one plane, while those are in cache. Each work
// item takes a slab of planes, which narrows by one plane at both ends with each step, so that it needs
// nothing from its neighbours. A second launch fills the wedges between the slabs. In 2-D a plane is a single
// row.

// This matches wm_fdtd_sweep_plan.
typedef struct sweep_plan {
    box sites;
    int electric_first[3]; // E is advanced from here on
    int slabs, strip;
    block_plan block;
} sweep_plan;

typedef struct recorder {
    global const ulong *addresses;
    global real *samples;
    global const uint *rows;
} recorder;

// The host lists the terms of each field. Their lists take one of the macros that follow.
#define EACH_SWEPT_TERM(DO) EACH_ELECTRIC_TERM(DO) EACH_MAGNETIC_TERM(DO)
#define SWEPT_MEMBERS(name)                                                                                  \
    term_points name;                                                                                        \
    global const uint *name##_rows;
#define SWEPT_PARAMETERS(name) , TERM_PARAMETERS(name##_), global const uint *name##_rows
#define SWEPT_VALUES(name) , TERM_POINTS(name##_), name##_rows
#define APPLY_IN_ROW(name)                                                                                   \
    for (uint2 span = points_in_row(work->name##_rows, row); span.x < span.y; span.x++)                      \
        name##_at(FIELDS_OF(work), &work->name, span.x);

// A list's points in a row lie from rows[row] up to rows[row + 1]. A list without `rows` is left out.
typedef struct listed_work {
    global real *Ex, *Ey, *Ez, *Hx, *Hy, *Hz;
    current_list currents[2]; // by field
    global const uint *current_rows[2];
    global const real *signals;
    recorder recorders[RECORDERS];
    global const ulong *deferred_addresses; // of poles
    global const uint *deferred_rows;
    EACH_SWEPT_TERM(SWEPT_MEMBERS)
} listed_work;

#define FIELDS_OF(work) (work)->Ex, (work)->Ey, (work)->Ez, (work)->Hx, (work)->Hy, (work)->Hz
#define AS_VALUES(F) (global real *)F##x, (global real *)F##y, (global real *)F##z
#define AS_LANES(work, F)                                                                                    \
    (global lanes *)(work)->F##x, (global lanes *)(work)->F##y, (global lanes *)(work)->F##z

INLINE uint2 points_in_row(global const uint *rows, long row) {
    return rows ? (uint2)(rows[row], rows[row + 1]) : (uint2)(0);
}

INLINE void drive_row(const listed_work *work, const sweep_plan *plan, int field, int step, long row) {
    const uint2 points = points_in_row(work->current_rows[field], row);
    for (uint point = points.x; point < points.y; point++)
        add_current(FIELDS_OF(work), &work->currents[field], point,
                    signals_of(&plan->block, work->signals, step));
}

INLINE void begin_row(const listed_work *work, const sweep_plan *plan, int step, long row) {
    EACH_MAGNETIC_TERM(APPLY_IN_ROW);
    drive_row(work, plan, MAGNETIC_FIELD, step, row);
}

INLINE void finish_row(const grid *g, const listed_work *work, const sweep_plan *plan, int step, long row) {
    drive_row(work, plan, ELECTRIC, step, row);
    EACH_ELECTRIC_TERM(APPLY_IN_ROW);
    for (uint2 span = points_in_row(work->deferred_rows, row); POLES && span.x < span.y; span.x++)
        finish_poles(g, AS_LANES(work, E), work->deferred_addresses[span.x], true, true);
    for (int kind = 0; kind < RECORDERS; kind++) {
        const recorder *own = &work->recorders[kind];
        const int slot = plan->block.slots[kind * MOST_STEPS + step];
        const uint2 points = points_in_row(own->rows, row);
        for (uint point = points.x; slot >= 0 && point < points.y; point++)
            own->samples[(ulong)slot * plan->block.sample_counts[kind] + point] =
                *value_in(FIELDS_OF(work), own->addresses[point]);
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
    for (int strip = first_row; strip < end_row + row_lag * (plan->block.steps - 1); strip += plan->strip)
        for (int front = first; front < end + (1 - slope) * (plan->block.steps - 1) + wedge; front++)
            for (int step = 0; step < plan->block.steps; step++) {
                const int plane = front - step, low = first + slope * step, high = end - slope * step;
                const bool magnetic = plane >= low && plane < high;
                const bool electric = plane >= low + (slope > 0) && plane < high + wedge;
                if (plane < sites.first[outer] || plane >= sites.end[outer] || !(magnetic || electric))
                    continue;
                const int top = strip - row_lag * step;
                for (int row = max(top, first_row); row < min(top + plan->strip, end_row); row++) {
                    const int j = DIMENSIONS == 3 ? row : plane, k = DIMENSIONS == 3 ? plane : 0;
                    if (magnetic) {
                        begin_row(work, plan, step, j + k * rows_in_plane);
                        for (int i = sites.first[0]; i < sites.end[0]; i++)
                            advance_magnetic(g, AS_LANES(work, H), site_at(g, i, j, k));
                    }
                    if (electric && j >= plan->electric_first[1] && k >= plan->electric_first[2]) {
                        for (int i = plan->electric_first[0]; i < sites.end[0]; i++)
                            advance_electric(g, AS_LANES(work, E), site_at(g, i, j, k));
                        finish_row(g, work, plan, step, j + k * rows_in_plane);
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
    const grid g = GRID(E, H, pole);
    const listed_work none = {AS_VALUES(E), AS_VALUES(H)};
    sweep(&g, &none, &plan, slope);
}

#define RECORDER_PARAMETERS(prefix)                                                                          \
    global const ulong *prefix##addresses, global real *prefix##samples, global const uint *prefix##rows

kernel void update_steps(IN_PLACE_PARAMETERS, sweep_plan plan, int slope, CURRENT_PARAMETERS(magnetic_),
                         CURRENT_PARAMETERS(electric_), global const uint *magnetic_rows,
                         global const uint *electric_rows, global const real *signals,
                         RECORDER_PARAMETERS(monitor_), RECORDER_PARAMETERS(port_),
                         global const ulong *poles_addresses,
                         global const uint *poles_rows EACH_SWEPT_TERM(SWEPT_PARAMETERS)) {
    const grid g = GRID(E, H, pole);
    const listed_work work = {
        AS_VALUES(E),
        AS_VALUES(H),
        {CURRENT_LIST(electric_), CURRENT_LIST(magnetic_)},
        {electric_rows, magnetic_rows},
        signals,
        {{monitor_addresses, monitor_samples, monitor_rows}, {port_addresses, port_samples, port_rows}},
        poles_addresses,
        poles_rows EACH_SWEPT_TERM(SWEPT_VALUES)};
    sweep(&g, &work, &plan, slope);
}
