// For a tile, the listed points of a site are its tasks. They follow each other in the order of the step, up
// to one of kind NO_TASK. This matches engine/fdtd/update/tasks.c.
enum { NO_TASK, MAGNETIC_CURRENT, ELECTRIC_CURRENT, MONITOR_SAMPLE, PORT_SAMPLE };

typedef struct task {
    ushort kind, place; // the latter is the lane, plus 4 times the axis, plus 12 for H
    uint index;         // a column of the signals, or a point of a recorder
} task;

typedef struct site_work {
    global const task *tasks;
    global const real *weights, *signals;
    global real *samples[RECORDERS];
} site_work;

INLINE real lane_of(triple values, uint place) {
    const lanes vector = ALONG(values, place / 4);
    return place & 2 ? (place & 1 ? vector.s3 : vector.s2) : (place & 1 ? vector.s1 : vector.s0);
}

INLINE lanes with_lane(lanes vector, uint lane, real value) {
    return (lanes)(lane == 0 ? value : vector.s0, lane == 1 ? value : vector.s1,
                   lane == 2 ? value : vector.s2, lane == 3 ? value : vector.s3);
}

// These give the task after theirs.
INLINE uint drive_site(const site_work *work, const block_plan *plan, int field, int step, uint next,
                       triple *values) {
    const uint kind = field == ELECTRIC ? ELECTRIC_CURRENT : MAGNETIC_CURRENT;
    for (; work->tasks[next].kind == kind; next++) {
        const uint place = work->tasks[next].place - 12 * field;
        const real signal = signals_of(plan, work->signals, step)[work->tasks[next].index],
                   value = fma(work->weights[next], signal, lane_of(*values, place));
        values->x = with_lane(values->x, place, value);
        values->y = with_lane(values->y, place - 4, value);
        values->z = with_lane(values->z, place - 8, value);
    }
    return next;
}

INLINE uint sample_site(const site_work *work, const block_plan *plan, int recorder, int step, uint next,
                        triple e, triple h) {
    const int slot = plan->slots[recorder * MOST_STEPS + step];
    for (; work->tasks[next].kind == MONITOR_SAMPLE + recorder; next++) {
        const uint place = work->tasks[next].place;
        if (slot >= 0)
            work->samples[recorder][(ulong)slot * plan->sample_counts[recorder] + work->tasks[next].index] =
                place < 12 ? lane_of(e, place) : lane_of(h, place - 12);
    }
    return next;
}

kernel void mark_tasks(global const ulong2 *marks, uint count, global uint *first_tasks) {
    if (get_global_id(0) < count)
        first_tasks[marks[get_global_id(0)].x] = (uint)marks[get_global_id(0)].y;
}
