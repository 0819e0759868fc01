#include "engine/fdtd/update/tiles.h"

#include "engine/fdtd/update/tasks.h"
#include "engine/fdtd/update/tiling.h"

// A driver sets a site's room for poles aside for all work items that a GPU could run.
enum { PLANES_AHEAD = 1, MOST_POLES = 16 };
// Twelve warps share the registers of a multiprocessor. A compiler may want some local memory for itself.
enum { REGISTERS = 168, MOST_REGISTERS = 255, LOCAL_SPARE = 256 };

// This matches the kernel's.
typedef struct listed_tile {
    wm_fdtd_box sites;
    int first_tasked, end_tasked;
} listed_tile;

static wm_fdtd_box with_rim(const wm_fdtd_subdomain *subdomain, wm_fdtd_box tile) {
    const wm_fdtd_box all = wm_fdtd_all_sites(subdomain->layout);
    for (int axis = 0; axis < 3; axis++) {
        tile.first[axis] -= axis == 0 ? 1 : subdomain->tuning->steps;
        tile.end[axis] += axis == 0 ? 1 : subdomain->tuning->steps;
    }
    return wm_fdtd_box_overlap(&tile, &all);
}

// The most sites that a plane of any tile has in the layers across x.
static int most_pooled(const wm_fdtd_subdomain *subdomain, const wm_fdtd_boxes *tiles) {
    const wm_fdtd_shape *shape = &subdomain->layout->shape;
    int most = 0;
    for (size_t tile = 0; tile < tiles->count; tile++) {
        const wm_fdtd_box own = with_rim(subdomain, tiles->items[tile]);
        const int between =
                      WM_MIN(own.end[0], shape->high_start[0]) - WM_MAX(own.first[0], shape->low_end[0]),
                  rows = subdomain->plan->grid.dimensions == 3 ? own.end[1] - own.first[1] : 1;
        most = WM_MAX(most, rows * (own.end[0] - own.first[0] - WM_MAX(between, 0)));
    }
    return most;
}

// As many sites as the local memory has room for, beside the fields that they show each other.
static int pool_size(const wm_fdtd_subdomain *subdomain) {
    const wm_fdtd_grid *grid = &subdomain->plan->grid;
    const int64_t items = subdomain->tuning->items, real = (int64_t)wm_type_size(grid->precision),
                  shown = 2 * (items + 2) * (grid->dimensions == 3 ? 10 : 2) * real + LOCAL_SPARE,
                  room = (int64_t)wm_device_describe(subdomain->device)->local_bytes - shown;
    // In 2-D several groups share a multiprocessor.
    const int64_t most = grid->dimensions == 3 ? items : items / 4;
    return (int)WM_MAX(WM_MIN(room / (16 * real * subdomain->tuning->steps), most), 1);
}

// In powers of two, so that few scenes need a program of their own.
static int pole_room(const wm_fdtd_subdomain *subdomain) {
    int room = 2;
    while (room < WM_MIN(subdomain->geometry->pole_count, MOST_POLES))
        room *= 2;
    return room;
}

wm_status wm_fdtd_tiles_start(wm_fdtd_subdomain *subdomain) {
    WM_SCOPED(wm_list_free) wm_fdtd_boxes tiles = {0};
    WM_TRY(wm_fdtd_list_tiles(subdomain, &tiles));
    const bool bypasses = wm_device_describe(subdomain->device)->compute_capability >= 7 &&
                          subdomain->plan->grid.precision == WM_F32;
    WM_SCOPED(wm_text_free) wm_text source = {0};
    wm_text_print(&source, "#define TILE_ITEMS %d\n#define TILE_STEPS %d\n#define PROFILE_LENGTH %d\n",
                  subdomain->tuning->items, subdomain->tuning->steps,
                  subdomain->layout->shape.profile_length);
    wm_text_print(&source, "#define POOL_SIZE %d\n#define MOST_POLES %d\n#define BYPASSES_CACHE %d\n",
                  pool_size(subdomain), pole_room(subdomain), bypasses);
    wm_text_print(&source, "#define POOL_OVERFLOWS %d\n",
                  most_pooled(subdomain, &tiles) > pool_size(subdomain));
    wm_text_print(&source, "#define REGISTER_LIMIT %d\n", bypasses ? REGISTERS : MOST_REGISTERS);
    WM_TRY(wm_fdtd_begin_source(subdomain, &source));
    WM_TRY(WM_APPEND_SOURCES(&source, "fdtd/update/tasks.cl", "fdtd/update/tiles.cl"));
    return wm_program_start(subdomain->device, "fdtd_tiles", &source, subdomain->plan->grid.precision,
                            &subdomain->tiles.program);
}

static bool reads_remote_ghosts(const wm_fdtd_subdomain *subdomain, wm_fdtd_box tile) {
    const wm_fdtd_layout *layout = subdomain->layout;
    const wm_fdtd_box read = with_rim(subdomain, tile);
    bool reads = false;
    for (int axis = 0; axis < 3; axis++) {
        const int unit = axis == 0 ? layout->lanes : 1;
        reads |= layout->remote[axis][0] &&
                 layout->offset[axis] + read.first[axis] * unit < layout->own.first[axis];
        reads |=
            layout->remote[axis][1] && layout->offset[axis] + read.end[axis] * unit > layout->own.end[axis];
    }
    return reads;
}

static listed_tile with_tasked_planes(const wm_fdtd_subdomain *subdomain, wm_fdtd_box tile,
                                      const wm_fdtd_box *tasked) {
    const int outer = wm_fdtd_axis_count(subdomain->plan->grid.dimensions) - 1;
    const wm_fdtd_box read = with_rim(subdomain, tile);
    listed_tile own = {tile, read.end[outer], 0};
    for (int plane = read.first[outer]; plane < read.end[outer]; plane++) {
        const wm_fdtd_box shared = wm_fdtd_box_overlap(&read, &tasked[plane]);
        if (wm_fdtd_box_count(&shared) > 0) {
            own.first_tasked = WM_MIN(own.first_tasked, plane);
            own.end_tasked = plane + 1;
        }
    }
    return own;
}

static wm_status upload_tiles(wm_fdtd_subdomain *subdomain, const wm_fdtd_boxes *tiles) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_fdtd_box *tasked = NULL;
    listed_tile *ordered = NULL;
    WM_TAKE(&arena, tasked,
            subdomain->layout->sites[wm_fdtd_axis_count(subdomain->plan->grid.dimensions) - 1]);
    WM_TAKE(&arena, ordered, tiles->count);
    WM_TRY(wm_fdtd_tasks_open(subdomain, tasked));
    size_t *count = &subdomain->tiles.count;
    for (int border = 0; border < 2; border++) {
        subdomain->tiles.interior_count = *count;
        for (size_t tile = 0; tile < tiles->count; tile++)
            if (reads_remote_ghosts(subdomain, tiles->items[tile]) == border)
                ordered[(*count)++] = with_tasked_planes(subdomain, tiles->items[tile], tasked);
    }
    return wm_fdtd_upload(subdomain, "tiles", WM_BYTES, *count * sizeof *ordered, ordered,
                          &subdomain->tiles.boxes);
}

wm_status wm_fdtd_tiles_open(wm_fdtd_subdomain *subdomain, int *most_steps) {
    // The kernel's offsets are ints, and a block's number has two flags beside it.
    if (subdomain->layout->cell_values / (size_t)subdomain->layout->lanes > INT32_MAX / 4 ||
        subdomain->poles.most > MOST_POLES)
        return WM_OK;
    WM_SCOPED(wm_list_free) wm_fdtd_boxes tiles = {0};
    WM_TRY(wm_fdtd_list_tiles(subdomain, &tiles));
    WM_TRY(upload_tiles(subdomain, &tiles));
    if (subdomain->poles.states)
        WM_TRY(wm_fdtd_upload_reals(subdomain, "new pole states", wm_buffer_count(subdomain->poles.states),
                                    NULL, &subdomain->poles.new_states));
    *most_steps = subdomain->tuning->steps;
    return WM_OK;
}

static wm_status launch(const wm_fdtd_subdomain *subdomain, const wm_fdtd_block_plan *block, size_t first,
                        size_t end) {
    const wm_fdtd_tiles *tiles = &subdomain->tiles;
    const wm_fdtd_box sites = wm_fdtd_all_sites(subdomain->layout);
    const size_t items = (size_t)subdomain->tuning->items;
    const wm_argument arguments[] = {
        WM_VALUE("plan", block, sizeof *block),
        WM_VALUE("sites", &sites, sizeof sites),
        WM_BUFFER("tiles", tiles->boxes),
        WM_UNSIGNED("first_tile", first),
        WM_SIGNED("planes_ahead", subdomain->tuning->ahead >= 0 ? subdomain->tuning->ahead : PLANES_AHEAD),
        WM_BUFFER("first_tasks", tiles->first_tasks),
        WM_BUFFER("tasks", tiles->tasks),
        WM_BUFFER("task_weights", tiles->task_weights),
        WM_BUFFER("signals", subdomain->signals),
        WM_BUFFER("monitor_samples", subdomain->recorders[WM_FDTD_MONITOR_RECORDER].samples),
        WM_BUFFER("port_samples", subdomain->recorders[WM_FDTD_PORT_RECORDER].samples)};
    return wm_fdtd_launch_from(subdomain, tiles->program, "update_tiles",
                               (wm_range){{(end - first) * items}, {items}}, arguments, WM_COUNT(arguments));
}

wm_status wm_fdtd_tiles_interior(const wm_fdtd_subdomain *subdomain, const wm_fdtd_block_plan *block) {
    return launch(subdomain, block, 0, subdomain->tiles.interior_count);
}

wm_status wm_fdtd_tiles_border(wm_fdtd_subdomain *subdomain, const wm_fdtd_block_plan *block) {
    WM_TRY(launch(subdomain, block, subdomain->tiles.interior_count, subdomain->tiles.count));
    wm_fdtd_swap_arrays(subdomain, true);
    return WM_OK;
}
