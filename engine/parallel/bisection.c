#include "engine/parallel/bisection.h"

#include "engine/util/arena.h"
#include "engine/util/scoped.h"

#include <math.h>
#include <string.h>

// What a unit of load in a halo costs, beside one that is owned.
static const double halo_cost = 0.1;
enum { HALO_CELLS = 2 };

// Partitions `first` to `first + count - 1` share the box that `boxes[first]` holds for now.
typedef struct team {
    int first, count;
} team;

typedef struct cut {
    int axis, plane;
    double cost;
} cut;

static void improve_cut(const wm_cell_box *box, int axis, const uint64_t *planes, double share, cut *best) {
    const int low = box->low[axis], high = box->high[axis];
    double total = 0, below = 0;
    for (int plane = low; plane < high; plane++)
        total += (double)planes[plane];
    for (int plane = low + 1; plane < high; plane++) {
        below += (double)planes[plane - 1];
        double halo = 0;
        for (int near = WM_MAX(low, plane - HALO_CELLS); near < WM_MIN(high, plane + HALO_CELLS); near++)
            halo += (double)planes[near];
        // Among equal cuts, as through empty space, the one that also shares out the cells best wins.
        const double lopsidedness = fabs((double)(plane - low) / (high - low) - share);
        const double cost =
            fmax(below / share, (total - below) / (1 - share)) + halo_cost * halo + 1e-3 * lopsidedness;
        if (cost < best->cost)
            *best = (cut){axis, plane, cost};
    }
}

static void split(const wm_partitions *partitions, const int32_t cells[3], team whole, const uint64_t *planes,
                  wm_cell_box *boxes) {
    const int lower = whole.count / 2;
    const double share = wm_partitions_speed(partitions, whole.first, lower) /
                         wm_partitions_speed(partitions, whole.first, whole.count);
    wm_cell_box *box = &boxes[whole.first];
    // A box of one cell leaves the second half empty.
    cut best = {0, box->high[0], INFINITY};
    for (int axis = 0; axis < 3; planes += cells[axis++])
        improve_cut(box, axis, planes, share, &best);
    boxes[whole.first + lower] = *box;
    boxes[whole.first + lower].low[best.axis] = box->high[best.axis] = best.plane;
}

wm_status wm_bisect(const wm_partitions *partitions, const int32_t cells[3], wm_plane_counter *count_planes,
                    void *context, wm_cell_box *boxes) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    const size_t per_box = (size_t)cells[0] + cells[1] + cells[2];
    team *teams, *halves;
    wm_cell_box *shared;
    uint64_t *planes;
    WM_TAKE(&arena, teams, partitions->count);
    WM_TAKE(&arena, halves, partitions->count);
    WM_TAKE(&arena, shared, partitions->count);
    WM_TAKE(&arena, planes, per_box * (size_t)(partitions->count / 2));
    boxes[0] = (wm_cell_box){.high = {cells[0], cells[1], cells[2]}};
    teams[0] = (team){0, partitions->count};
    for (int team_count = partitions->count > 1; team_count > 0;) {
        for (int index = 0; index < team_count; index++)
            shared[index] = boxes[teams[index].first];
        memset(planes, 0, per_box * team_count * sizeof *planes);
        WM_TRY(count_planes(context, shared, team_count, planes));
        WM_TRY(wm_ranks_reduce(partitions->ranks, planes, per_box * team_count, WM_U64, WM_SUM));
        int half_count = 0;
        for (int index = 0; index < team_count; index++) {
            const team whole = teams[index];
            split(partitions, cells, whole, planes + per_box * index, boxes);
            const team parts[] = {{whole.first, whole.count / 2},
                                  {whole.first + whole.count / 2, whole.count - whole.count / 2}};
            for (int part = 0; part < 2; part++)
                if (parts[part].count > 1)
                    halves[half_count++] = parts[part];
        }
        memcpy(teams, halves, half_count * sizeof *teams);
        team_count = half_count;
    }
    return WM_OK;
}
