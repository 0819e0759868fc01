#include "engine/fdtd/plan/plan.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// So many work items of a tile fill the registers of a multiprocessor.
enum { TILE_STEPS = 3, TILE_ITEMS = 384, ROW_ITEMS = 128 };
// With fewer cells for each multiprocessor, the tiles are so short that a step less is faster.
enum { FEW_CELLS = 10000 };
// A deep halo doubles the bytes that cross a cut. They must pass in the time that the cells take, so a
// partition needs this many for each cell of its cuts and each of its compute units; within a rank a quarter
// as many.
enum { SWEPT_THICKNESS = 2, TILED_THICKNESS = 4 };
// On a CPU, in the time that a cell's step takes from cache: fetching the cell, copying a ghost, and the
// launches and messages of a block.
static const double fetch_cost = 1.2, ghost_cost = 2, block_cost = 5e4;

void wm_fdtd_read_tuning(const char *key, int *values, int count) {
    const char *text = getenv("WAVEMOTE_FDTD_TUNING"), *found = text ? strstr(text, key) : NULL;
    char *next = found ? strchr(found, '=') : NULL;
    for (int index = 0; next && index < count && (*next == '=' || *next == 'x'); index++)
        values[index] = (int)strtol(next + 1, &next, 10);
}

// Whether a site's steps need only the fields, the currents and the poles around it, so that another tile or
// partition can take them again with the same bits. A Bloch phase would round them differently.
static bool steps_can_be_repeated(const wm_fdtd_plan *plan) {
    bool can =
        !plan->fdtd->user && !plan->context.description->is_coupled_part && !wm_fdtd_is_complex(&plan->grid);
    for (int scene = 0; scene < plan->scene_count; scene++)
        can &= !plan->scenes[scene].nonlinear && plan->scenes[scene].skin_count == 0;
    return can;
}

// A sample of a spectrum or of the energy ends a block.
static int longest_block(const wm_fdtd_plan *plan) {
    double steps = WM_FDTD_MOST_BLOCK_STEPS;
    for (const wm_fdtd_probe *probe = plan->fdtd->probes;
         probe < plan->fdtd->probes + plan->fdtd->probe_count; probe++)
        if (probe->kind == WM_FDTD_ENERGY)
            steps = fmin(steps, ceil(probe->every / plan->grid.time_step));
        else if (probe->frequency_count > 0 && probe->kind != WM_FDTD_RESONANCES && probe->ports.count == 0)
            steps = fmin(steps, wm_fdtd_spectrum_stride(plan, probe));
    return (int)fmax(steps, 1);
}

// Tiles are shaped for NVIDIA's GPUs since Volta, in single precision. Elsewhere they wait to be asked for.
static wm_status choose_tiles(const wm_fdtd_plan *plan, const wm_device_info *device,
                              wm_fdtd_tuning *tuning) {
    const bool suits =
        device->compute_capability >= 7 && plan->grid.precision == WM_F32 && longest_block(plan) > 1;
    tuning->tiled = tuning->fused && tuning->lanes == 4 && steps_can_be_repeated(plan) &&
                    (tuning->steps > 1 || (tuning->steps == 0 && suits));
    if (!tuning->tiled)
        return WM_OK;
    const bool is_small = plan->grid.dimensions == 3 &&
                          wm_fdtd_cell_count(&plan->grid) <
                              (int64_t)FEW_CELLS * device->compute_units * plan->context.partitions->count;
    tuning->steps =
        tuning->steps > 0 ? WM_MIN(tuning->steps, WM_FDTD_MOST_TILE_STEPS) : TILE_STEPS - is_small;
    tuning->items =
        plan->grid.dimensions == 2 ? ROW_ITEMS : TILE_ITEMS / (plan->grid.precision == WM_F64 ? 2 : 1);
    tuning->items = (int)WM_MIN((size_t)tuning->items, device->largest_group);
    wm_fdtd_read_tuning("items", &tuning->items, 1);
    wm_fdtd_read_tuning("tiles", tuning->tiles, 3);
    const int least = 4 * (plan->grid.dimensions == 3 ? 2 * tuning->steps + 1 : 1);
    if (tuning->items < least || (size_t)tuning->items > device->largest_group)
        return wm_refuse("WAVEMOTE_FDTD_TUNING: 'items' is from %d to %zu here, not %d", least,
                         device->largest_group, tuning->items);
    return WM_OK;
}

wm_status wm_fdtd_choose_tuning(const wm_fdtd_plan *plan, const wm_device_info *device,
                                wm_fdtd_tuning *tuning) {
    const int native = (int)device->float_lanes / (plan->grid.precision == WM_F64 ? 2 : 1);
    int whole_rows = !device->prefers_many_items;
    // Wider vectors gain a fifth at best, and thicken the layers across x.
    tuning->lanes = native >= 8 ? 8 : 4;
    wm_fdtd_read_tuning("lanes", &tuning->lanes, 1);
    wm_fdtd_read_tuning("whole_rows", &whole_rows, 1);
    wm_fdtd_read_tuning("group", tuning->group, 3);
    tuning->ahead = -1;
    wm_fdtd_read_tuning("ahead", &tuning->ahead, 1);
    wm_fdtd_read_tuning("strip", &tuning->strip, 1);
    wm_fdtd_read_tuning("steps", &tuning->steps, 1);
    wm_fdtd_read_tuning("slabs", &tuning->slabs, 1);
    tuning->is_forced = tuning->steps > 0;
    tuning->whole_rows = whole_rows != 0;
    tuning->fused =
        plan->fdtd->update == WM_UPDATE_AUTOMATIC ? device->is_gpu : plan->fdtd->update == WM_UPDATE_FUSED;
    if (tuning->lanes != 4 && tuning->lanes != 8 && tuning->lanes != 16)
        return wm_refuse("WAVEMOTE_FDTD_TUNING: 'lanes' is 4, 8 or 16, not %d", tuning->lanes);
    if (tuning->group[0] < 0 || tuning->group[1] < 0 || tuning->group[2] < 0)
        return wm_refuse("WAVEMOTE_FDTD_TUNING: 'group' cannot be negative");
    return choose_tiles(plan, device, tuning);
}

// The thinnest partition along each axis, and how many of its sides have ghosts.
typedef struct thinnest {
    int cells[3], sides[3];
    double cut_share; // its cells beside a cut, over all
} thinnest;

static thinnest find_thinnest(const wm_fdtd_plan *plan) {
    thinnest found = {0};
    for (int axis = 0; axis < 3; axis++) {
        const int count = plan->decomposition.counts[axis], *cuts = plan->decomposition.cuts[axis];
        found.sides[axis] = wm_fdtd_is_periodic(&plan->grid, axis) ? 2 : WM_MIN(count - 1, 2);
        found.cells[axis] = cuts[1] - cuts[0];
        for (int cut = 1; cut < count; cut++)
            found.cells[axis] = WM_MIN(found.cells[axis], cuts[cut + 1] - cuts[cut]);
        found.cut_share += count > 1 ? (double)found.sides[axis] / found.cells[axis] : 0;
    }
    return found;
}

static double swept_step_cost(const thinnest *part, int lanes, int depth) {
    double own = 1, held = 1;
    for (int axis = 0; axis < 3; axis++) {
        own *= part->cells[axis];
        held *= part->cells[axis] +
                part->sides[axis] * (double)wm_round_up((size_t)depth, axis == 0 ? (size_t)lanes : 1);
    }
    return held + (fetch_cost * held + ghost_cost * (held - own) + block_cost) / depth;
}

static int wanted_depth(const wm_fdtd_plan *plan, const thinnest *part, int local) {
    const wm_partitions *partitions = plan->context.partitions;
    const wm_fdtd_tuning *tuning = &plan->shares[local].tuning;
    if (tuning->steps < 0 || !(tuning->tiled || wm_fdtd_sweeps(tuning)))
        return 1;
    const double least_thickness = (double)wm_device_describe(partitions->devices[local])->compute_units *
                                   (tuning->tiled ? TILED_THICKNESS : SWEPT_THICKNESS) /
                                   (partitions->count == partitions->local_count ? 4 : 1);
    if (!tuning->is_forced && least_thickness * part->cut_share > 1)
        return 1;
    if (tuning->steps > 0)
        return WM_MIN(tuning->steps, WM_FDTD_MOST_BLOCK_STEPS);
    int best = 1;
    for (int depth = 2; depth <= longest_block(plan); depth++)
        if (swept_step_cost(part, tuning->lanes, depth) < swept_step_cost(part, tuning->lanes, best))
            best = depth;
    return best;
}

wm_status wm_fdtd_choose_halo_depth(wm_fdtd_plan *plan) {
    const wm_partitions *partitions = plan->context.partitions;
    const thinnest part = find_thinnest(plan);
    const bool has_ghosts = part.sides[0] + part.sides[1] + part.sides[2] > 0;
    int32_t depth = has_ghosts && steps_can_be_repeated(plan) ? WM_FDTD_MOST_BLOCK_STEPS : 1;
    // Ghosts come from the nearest partitions alone.
    for (int axis = 0; axis < 3; axis++)
        depth = part.sides[axis] > 0 ? WM_MIN(depth, part.cells[axis]) : depth;
    for (int local = 0; local < partitions->local_count; local++)
        depth = WM_MIN(depth, wanted_depth(plan, &part, local));
    WM_TRY(wm_ranks_reduce(partitions->ranks, &depth, 1, WM_I32, WM_MINIMUM));
    plan->halo_depth = depth;
    for (int local = 0; has_ghosts && depth == 1 && local < partitions->local_count; local++) {
        plan->shares[local].tuning.tiled = false;
        plan->shares[local].tuning.steps = -1;
    }
    return WM_OK;
}
