// One pass of the schedule. A work-item takes a cluster of up to LANES particles, so each source is loaded
// once for all of them. The host lists the pass's calcs in macros.

#define DECLARE_SUMS(name) lanes name[name##_sums];
#define NO_SUMS(name)
typedef struct {
    lanes unused; // a pass may have no pairwise calc
    CALCS_BEFORE_ADVANCE(DECLARE_SUMS, NO_SUMS)
} pass_sums;

#if TRAIT(OWN, variable_h)
#define PAIR_WITH(set) variable_pair_with_##set(origin, SHARPNESS(a), &b, k)
#else
#define PAIR_WITH(set) pair_with_##set(origin, &b, k)
#endif

// The calcs that find the screens cannot heed them.
#ifdef SEES_THROUGH_WALLS
#define WEIGH(set)
#else
#define WEIGH(set) weigh_##set(&p, OWN_SCREENS, &b, k)
#endif
#if HAS(OWN, ghost_cell)
#define OWN_SCREENS a->screens, a->ghost_cell > (lanes)0 ? BITS_OF(a, SURFACE_BODY) / 16 : (lanes)-1
#elif HAS(OWN, screens)
#define OWN_SCREENS a->screens, (lanes)-1
#else
#define OWN_SCREENS 0, (lanes)-1
#endif

#define ADD_TERMS(name, set) name##_with_##set(&p, a, &b, sums->name, k);
#define DEFINE_VISIT(set)                                                                                    \
    SPH_INLINE pair meet_##set(const pair_origin *origin, const own_lanes *a, const set##_halo b,            \
                               const sph_constants *k, CONSTANTS_SPACE real *constants) {                    \
        pair p = PAIR_WITH(set);                                                                             \
        WEIGH(set);                                                                                          \
        p.constants = constants;                                                                             \
        return p;                                                                                            \
    }                                                                                                        \
    SPH_INLINE void visit_##set(const pair p, const own_lanes *a, const set##_halo b, pass_sums *sums,       \
                                const sph_constants *k) {                                                    \
        set##_CALCS(ADD_TERMS)                                                                               \
    }
SOURCES(DEFINE_VISIT)

#if HAS_VECTORS
// A CPU takes a few dozen sources at a time: first their rows, then their distances, and then their terms. In
// one loop the terms would wait for each square root, with too many of them in flight to start the next.
enum { MOST_TAKEN = 64 };

// Through a list, or else through the cells.
typedef struct {
    __global const uint2 *run;
    uint runs_left;
    int piece, pieces;
    uint2 span;
} source_walk;

// The places of the bits that are set in each group of four, from the highest.
__constant uint4 set_bits[16] = {
    (uint4)(0, 0, 0, 0), (uint4)(3, 0, 0, 0), (uint4)(2, 0, 0, 0), (uint4)(2, 3, 0, 0),
    (uint4)(1, 0, 0, 0), (uint4)(1, 3, 0, 0), (uint4)(1, 2, 0, 0), (uint4)(1, 2, 3, 0),
    (uint4)(0, 0, 0, 0), (uint4)(0, 3, 0, 0), (uint4)(0, 2, 0, 0), (uint4)(0, 2, 3, 0),
    (uint4)(0, 1, 0, 0), (uint4)(0, 1, 3, 0), (uint4)(0, 1, 2, 0), (uint4)(0, 1, 2, 3)};

// Gives the number of rows, which is 0 at the end.
SPH_INLINE uint take_rows(source_walk *walk, const footprint *print, __global const uint *starts,
                          const cell_window *window, const sph_constants *k, uint *rows) {
    uint taken = 0;
    for (; walk->runs_left > 0 && taken <= MOST_TAKEN - 32; walk->runs_left--, walk->run += LIST_BLOCK) {
        const uint2 run = *walk->run;
        FOR_EACH (part, 8) {
            const uint bits = run.y >> (28 - 4 * part) & 15;
            vstore4(run.x + 4 * part + set_bits[bits], 0, rows + taken);
            taken += popcount(bits);
        }
    }
    while (taken < MOST_TAKEN && (walk->span.x < walk->span.y || walk->piece < walk->pieces)) {
        if (walk->span.x < walk->span.y)
            rows[taken++] = walk->span.x++;
        else
            walk->span = piece_rows(print, walk->piece++, starts, window, k);
    }
    return taken;
}

#define WALK(set, length)                                                                                    \
    if (set##_is_read && members.near_sets >> set##_index & 1) {                                             \
        const bool is_listed = (length) != UNLISTED;                                                         \
        source_walk walk = {list, is_listed ? (length) / LENGTH_OF_RUN : 0, 0,                               \
                            is_listed ? 0 : piece_count(&window)};                                           \
        footprint print;                                                                                     \
        if (!is_listed)                                                                                      \
            print = footprint_of(members, local_fields, &window);                                            \
        for (uint taken; (taken = take_rows(&walk, &print, set##_starts, &window, &kc, rows)) > 0;) {        \
            _Pragma("unroll 1") for (uint entry = 0; entry < taken; entry++) {                               \
                const set##_halo b = set##_halo_fields[rows[entry]];                                         \
                geometries[entry] = find_geometry(a.position, b.position, &kc);                              \
            }                                                                                                \
            _Pragma("unroll 1") for (uint entry = 0; entry < taken; entry++) {                               \
                const set##_halo b = set##_halo_fields[rows[entry]];                                         \
                visit_##set(meet_##set(geometries + entry, &a, b, &kc, constants), &a, b, &sums, &kc);       \
            }                                                                                                \
        }                                                                                                    \
    }
#else
#define VISIT(set, count, next)                                                                              \
    {                                                                                                        \
        set##_halo sources[count];                                                                           \
        pair pairs[count];                                                                                   \
        FOR_EACH (entry, count)                                                                              \
            sources[entry] = set##_halo_fields[next];                                                        \
        FOR_EACH (entry, count)                                                                              \
            pairs[entry] = meet_##set(a.position, &a, sources[entry], &kc, constants);                       \
        FOR_EACH (entry, count)                                                                              \
            visit_##set(pairs[entry], &a, sources[entry], &sums, &kc);                                       \
    }

// The run after the present one is fetched ahead, because it comes from far memory.
typedef struct {
    uint row, mask;
    uint2 ahead;
    __global const uint2 *next;
} list_reader;

SPH_INLINE uint next_row(list_reader *reader) {
    const uint skipped = clz(reader->mask), row = reader->row + skipped;
    reader->mask ^= 0x80000000u >> skipped;
    if (reader->mask == 0) {
        reader->row = reader->ahead.x;
        reader->mask = reader->ahead.y;
        reader->ahead = *reader->next;
        reader->next += LIST_BLOCK;
    }
    return row;
}

// A GPU takes several sources at a time, so that their waits for memory overlap.
#define AT_ONCE (IS_GPU ? 4 : 1)
#define WALK_LIST(set, entries)                                                                              \
    {                                                                                                        \
        list_reader reader = {list->x, list->y, list[LIST_BLOCK], list + 2 * LIST_BLOCK};                    \
        uint left = entries;                                                                                 \
        _Pragma("unroll 1") for (; AT_ONCE > 1 && left >= AT_ONCE; left -= AT_ONCE)                          \
            VISIT(set, AT_ONCE, next_row(&reader));                                                          \
        _Pragma("unroll 1") for (; left > 0; left--) VISIT(set, 1, next_row(&reader));                       \
    }

#define WALK(set, length)                                                                                    \
    if (set##_is_read && members.near_sets >> set##_index & 1) {                                             \
        if ((length) == UNLISTED) {                                                                          \
            const footprint print = footprint_of(members, local_fields, &window);                            \
            FOR_CANDIDATES (row, &print, set##_starts, &window, &kc)                                         \
                VISIT(set, 1, row)                                                                           \
        } else if ((length) > 0) {                                                                           \
            WALK_LIST(set, (length) % LENGTH_OF_RUN)                                                         \
        }                                                                                                    \
    }
#endif

#define WALK_SOURCE(set)                                                                                     \
    WALK(set, members.listed[set##_index])                                                                   \
    list += members.listed[set##_index] / LENGTH_OF_RUN * LIST_BLOCK;

#define LOAD_SCALAR(type, name) LANE(type, staged.name) = fields.name;
#define LOAD_VECTOR(type, name, count)                                                                       \
    FOR_EACH (part, count)                                                                                   \
    LOAD_SCALAR(type, name[part])

// Spare lanes repeat the last particle.
SPH_INLINE own_lanes load_lanes(__global const own_halo *halo_fields, uint count) {
    own_lanes staged;
    for (uint lane = 0; lane < LANES; lane++) {
        const own_halo fields = halo_fields[min(lane, count - 1)];
        OWN_HALO_FIELDS(LOAD_SCALAR, LOAD_VECTOR)
    }
    return staged;
}

// A calc that has a pass to itself may define WALKS_AGAIN(sums), which is asked after each walk, and
// IS_NEEDED_FOR(halo fields), which is false for particles whose results nothing reads.
// One that finds variable smoothing lengths defines ITERATES_SMOOTHING as its name, `improve_smoothing`,
// MOST_SMOOTHING_ROUNDS, and SMOOTHING_TRIAL as the sum that is to hold the last length tried.
#ifdef ITERATES_SMOOTHING
// Whether the list still covers the kernels of these particles.
SPH_INLINE bool fits_list(const own_lanes *a, __global const own_local *local_fields, uint count) {
    const own_lanes staged = *a;
    bool fits = true;
    for (uint lane = 0; lane < count; lane++)
        fits = fits &&
               LANE(real, staged.smoothing_length) <= LISTED_GROWTH * local_fields[lane].anchor_smoothing;
    return fits;
}
#endif

#define RUN_FINISH(name)                                                                                     \
    {                                                                                                        \
        real sum[name##_sums];                                                                               \
        _Pragma("unroll") for (int index = 0; index < name##_sums; index++) sum[index] =                     \
            LANE(real, totals.name[index]);                                                                  \
        name##_finish(&one, sum, &kc, &around);                                                              \
    }
#define RUN_APPLY(name) name##_apply(&one, &kc, &around);
#define COPY_SCALAR(type, name) written.name = one.halo.name;
#define COPY_VECTOR(type, name, count)                                                                       \
    FOR_EACH (part, count)                                                                                   \
    COPY_SCALAR(type, name[part])
#define PUBLISH_SCALAR(rows, kind, name) rows[row].name = one.kind.name;
#define PUBLISH_VECTOR(rows, kind, name, count)                                                              \
    FOR_EACH (part, count)                                                                                   \
    PUBLISH_SCALAR(rows, kind, name[part])

#define OWN_FIELDS TRAIT(OWN, halo_fields)
#define SOURCE_ARGUMENTS(set)                                                                                \
    __global const set##_halo *set##_RESTRICT set##_halo_fields, __global const uint *restrict set##_starts,

// An advancing pass starts from `start_halo_fields` and writes whole rows.
__kernel void PASS_NAME(uint first_cluster, uint end_cluster, __global const cluster *restrict clusters,
                        __global const uint2 *restrict lists, uint list_runs,
                        SETS(SOURCE_ARGUMENTS) __global own_halo *written_halo_fields,
                        __global own_local *local_fields, cell_window window, sph_constants kc,
                        CONSTANTS_SPACE real *constants, __global step_reductions *reductions,
                        uint reduction_slot
#if ADVANCES
                        ,
                        __global const own_halo *start_halo_fields, __global own_rates *kept_rates,
                        __global const real *tableau, uint stage, uint ends_step
#endif
) {
#if ADVANCES
    // The host has read the other reductions, so this clears them for the next step.
    if (get_global_id(0) == 0 && stage == 0)
        reductions[1 - reduction_slot] = (step_reductions){0};
#endif
    const uint index = first_cluster + get_global_id(0);
    if (index >= end_cluster)
        return;
    cluster members = clusters[index];
    // The device may have taken back the lists' memory since they were made.
    if (list_runs == 0) {
        SETS(UNLIST)
    }
    const uint first = members.first, count = members.count;

#if defined(IS_NEEDED_FOR) && HAS_VECTORS
    bool is_needed = false;
    for (uint lane = 0; lane < count; lane++)
        is_needed |= IS_NEEDED_FOR(OWN_FIELDS + first + lane);
    if (!is_needed)
        return;
#endif

    own_lanes a = load_lanes(OWN_FIELDS + first, count);
    pass_sums sums = {0};
#if HAS_VECTORS
    uint rows[MOST_TAKEN];
    pair_origin geometries[MOST_TAKEN];
#endif
#ifdef ITERATES_SMOOTHING
    a.smoothing_length = a.smoothing_guess;
    for (int round = 1;; round++) {
        if (!fits_list(&a, local_fields + first, count)) {
            SETS(UNLIST)
        }
#elif defined(WALKS_AGAIN)
    do {
#endif
        __global const uint2 *list = lists + list_start(index, list_runs);
        SOURCES(WALK_SOURCE)
#ifdef ITERATES_SMOOTHING
        if (round == MOST_SMOOTHING_ROUNDS || !improve_smoothing(&a, sums.ITERATES_SMOOTHING, &kc))
            break;
        sums = (pass_sums){0};
    }
    sums.ITERATES_SMOOTHING[SMOOTHING_TRIAL] = a.smoothing_length;
#elif defined(WALKS_AGAIN)
    } while (WALKS_AGAIN(sums));
#endif

    // A copy, so that picking lanes by index does not keep the running sums out of registers.
    pass_sums totals = sums;
    const surroundings around = {&kc, &window, constants, reductions + reduction_slot};
    for (uint lane = 0; lane < (LANES == 1 ? 1 : count); lane++) {
        const uint row = first + lane;
        particle one = {OWN_FIELDS[row], local_fields[row], {{0}}};
        CALCS_BEFORE_ADVANCE(RUN_FINISH, RUN_APPLY)
#if ADVANCES
        const own_halo start = start_halo_fields[row];
        advance(&one, &start, kept_rates + (size_t)row * KEPT_STAGES, stage, tableau, &kc);
        supervise(&one, &start, around.reduced, &kc);
        CALCS_AFTER_ADVANCE(RUN_FINISH, RUN_APPLY)
        if (!KICKS && ends_step)
            reduce(&one, around.reduced, &kc);
        keep_integrator_state(&one.locals, local_fields + row);
        // Copied whole, the particle would leave NVIDIA's registers.
        own_halo written = {0};
        OWN_HALO_FIELDS(COPY_SCALAR, COPY_VECTOR)
        written_halo_fields[row] = written;
#endif
        PUBLISHED(PUBLISH_SCALAR, PUBLISH_VECTOR)
    }
}
