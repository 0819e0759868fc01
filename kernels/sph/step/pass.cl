// One pass of the schedule. SHARE work-items take a cluster, LANES particles each, and walk its list
// together, so each source is loaded once for all of them. The host lists the pass's calcs in macros.

#define DECLARE_SUMS(name) lanes name[name##_sums];
typedef struct {
    lanes unused; // a pass may have no pairwise calc
    PAIR_CALCS(DECLARE_SUMS)
} pass_sums;

#if IS_GAS && OWN_SET == FLUID
#define PAIR_WITH(set) gas_with_##set(a->position, SHARPNESS(a), &b, k)
#else
#define PAIR_WITH(set) pair_with_##set(a->position, &b, k)
#endif

#define ADD_FLUID(name) name##_with_fluid(&p, a, &b, sums->name, k);
SPH_INLINE void visit_fluid(const own_lanes *a, const fluid_record b, pass_sums *sums, const sph_numbers *k,
                            CONSTANTS_SPACE real *constants) {
    pair p = PAIR_WITH(fluid);
    p.constants = constants;
    FLUID_CALCS(ADD_FLUID)
}

#define ADD_WALL(name) name##_with_wall(&p, a, &b, sums->name, k);
SPH_INLINE void visit_wall(const own_lanes *a, const wall_record b, pass_sums *sums, const sph_numbers *k,
                           CONSTANTS_SPACE real *constants) {
    pair p = PAIR_WITH(wall);
    p.constants = constants;
    WALL_CALCS(ADD_WALL)
}

#define VISIT(set, row) visit_##set(&a, set##_records[row], &sums, &numbers, constants)

#if LIST_BLOCK == 1
#define WALK_LIST(set, length)                                                                               \
    for (uint entry = 0; entry < (length); entry++)                                                          \
        VISIT(set, ((__global const uint *)list)[entry]);
#else
// The next four are fetched ahead, because they come from far memory and the records from the cache.
#define WALK_LIST(set, length)                                                                               \
    if ((length) > 0) {                                                                                      \
        uint4 rows = list[0];                                                                                \
        for (uint quad = 1; quad <= (length) / 4; quad++) {                                                  \
            const uint4 ahead = list[min(quad, ((length)-1) / 4) * LIST_BLOCK];                              \
            VISIT(set, rows.x);                                                                              \
            VISIT(set, rows.y);                                                                              \
            VISIT(set, rows.z);                                                                              \
            VISIT(set, rows.w);                                                                              \
            rows = ahead;                                                                                    \
        }                                                                                                    \
        _Pragma("unroll 1") for (uint left = (length) % 4; left > 0; left--, rows = rows.yzwx)               \
            VISIT(set, rows.x);                                                                              \
    }
#endif

#define WALK(set, length)                                                                                    \
    if ((length) != UNLISTED) {                                                                              \
        WALK_LIST(set, length)                                                                               \
        list += ((length) + 3) / 4 * LIST_BLOCK;                                                             \
    } else {                                                                                                 \
        const footprint print = footprint_of(members, details, &window);                                     \
        FOR_CANDIDATES (row, &print, set##_starts, &window, &numbers)                                        \
            VISIT(set, row);                                                                                 \
    }

#if LANES == 1
#define LANE(type, value) (value)
#else
#define LANE(type, value) ((type *)&(value))[lane]
#endif

#define LOAD_SCALAR(type, name) LANE(type, staged.name) = record.name;
#define LOAD_VECTOR(type, name)                                                                              \
    FOR_AXES (axis)                                                                                          \
    LOAD_SCALAR(type, name[axis])

// Spare lanes repeat the last particle.
SPH_INLINE own_lanes load_lanes(__global const own_record *records, uint count) {
    own_lanes staged;
    for (uint lane = 0; lane < LANES; lane++) {
        const own_record record = records[min(lane, count - 1)];
        OWN_RECORD_FIELDS(LOAD_SCALAR, LOAD_VECTOR)
    }
    return staged;
}

#ifdef ITERATES_SMOOTHING
// Whether the list still covers the kernels of these particles.
SPH_INLINE bool fits_list(const own_lanes *a, __global const own_detail *details, uint count) {
    const own_lanes staged = *a;
    bool fits = true;
    for (uint lane = 0; lane < count; lane++)
        fits = fits && LANE(real, staged.smoothing_length) <= LISTED_GROWTH * details[lane].anchor_smoothing;
    return fits;
}
#endif

#define RUN_FINISH(name)                                                                                     \
    {                                                                                                        \
        real sum[name##_sums];                                                                               \
        _Pragma("unroll") for (int index = 0; index < name##_sums; index++) sum[index] =                     \
            LANE(real, totals.name[index]);                                                                  \
        name##_finish(&one, sum, &numbers, &around);                                                         \
    }
#define RUN_APPLY(name) name##_apply(&one, &numbers, &around);
#define PUBLISH_SCALAR(part, name) written_##part##s[row].name = one.part.name;
#define PUBLISH_VECTOR(part, name)                                                                           \
    FOR_AXES (axis)                                                                                          \
    PUBLISH_SCALAR(part, name[axis])

// An advancing pass starts from `start_records` and writes whole records to another buffer than it reads.
// Any other pass publishes in place, so its own set's records are not `restrict`.
#if ADVANCES || OWN_SET != FLUID
#define FLUID_RESTRICT restrict
#else
#define FLUID_RESTRICT
#endif
#if ADVANCES || OWN_SET != WALL
#define WALL_RESTRICT restrict
#else
#define WALL_RESTRICT
#endif
__kernel void PASS_NAME(uint first_cluster, uint end_cluster, __global const cluster *restrict clusters,
                        __global const uint4 *restrict lists, uint list_quads,
                        __global const fluid_record *FLUID_RESTRICT fluid_records,
                        __global const wall_record *WALL_RESTRICT wall_records,
                        __global const uint *restrict fluid_starts, __global const uint *restrict wall_starts,
                        __global own_record *written_records, __global own_detail *details,
                        cell_window window, sph_numbers numbers, CONSTANTS_SPACE real *constants,
                        __global step_report *reports, uint report_slot
#if ADVANCES
                        ,
                        __global const own_record *start_records, __global own_rates *kept_rates,
                        __global const real *tableau, uint stage, uint ends_step
#endif
) {
#if ADVANCES
    // The host has queued its read of the other report, so this one clears it for the next step.
    if (get_global_id(0) == 0 && stage == 0)
        reports[1 - report_slot] = (step_report){0};
#endif
    const uint index = first_cluster + get_global_id(0) / SHARE, skipped = get_global_id(0) % SHARE * LANES;
    if (index >= end_cluster)
        return;
    cluster members = clusters[index];
    if (skipped >= members.count)
        return;
    // The device may have taken back the lists' memory since they were made.
    if (list_quads == 0)
        members.listed[FLUID] = members.listed[WALL] = UNLISTED;
    const uint first = members.first + skipped, count = min(members.count - skipped, (uint)LANES);

    own_lanes a = load_lanes(OWN_RECORDS + first, count);
    pass_sums sums = {0};
#ifdef ITERATES_SMOOTHING
    a.smoothing_length = a.smoothing_guess;
    for (int round = 1;; round++) {
        if (!fits_list(&a, details + first, count))
            members.listed[FLUID] = members.listed[WALL] = UNLISTED;
#endif
        __global const uint4 *list = lists + list_start(index, list_quads);
#if READS_FLUID
        WALK(fluid, members.listed[FLUID])
#else
    list += (members.listed[FLUID] + 3) / 4 * LIST_BLOCK;
#endif
#if READS_WALL
        WALK(wall, members.listed[WALL])
#endif
#ifdef ITERATES_SMOOTHING
        if (round == MOST_SMOOTHING_ROUNDS || !improve_smoothing(&a, sums.gas_density, &numbers))
            break;
        sums = (pass_sums){0};
    }
    sums.gas_density[GAS_TRIAL] = a.smoothing_length;
#endif

    // A copy, so that picking lanes by index does not keep the running sums out of registers.
    pass_sums totals = sums;
    const surroundings around = {&numbers, &window, constants, &reports[report_slot].calc_fault};
    __global own_detail *written_details = details;
    for (uint lane = 0; lane < (LANES == 1 ? 1 : count); lane++) {
        const uint row = first + lane;
        particle one = {OWN_RECORDS[row], details[row], {{0}}};
        CALCS_BEFORE_ADVANCE(RUN_FINISH, RUN_APPLY)
#if ADVANCES
        const own_record start = start_records[row];
        advance(&one, &start, kept_rates + (size_t)row * KEPT_STAGES, stage, tableau, &numbers);
        supervise(&one, &start, ends_step, reports + report_slot, &numbers);
        CALCS_AFTER_ADVANCE(RUN_FINISH, RUN_APPLY)
        written_records[row] = one.record;
#endif
        PUBLISHED(PUBLISH_SCALAR, PUBLISH_VECTOR)
    }
}
