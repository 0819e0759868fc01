#include "engine/fdtd/update/tiles.h"

#include "engine/fdtd/update/tasks.h"
#include "engine/fdtd/update/tiling.h"

// A site has room for a few poles, or for many. A driver sets that aside for all that a GPU could run.
enum { PLANES_AHEAD = 1, FEW_POLES = 4, MANY_POLES = 16 };
// Twelve warps share the registers of a multiprocessor. A compiler may want some local memory for itself.
enum { REGISTERS = 168, MOST_REGISTERS = 255, LOCAL_SPARE = 256 };

// As many sites as the local memory has room for, beside the fields that they show each other.
static int pool_size(const wm_fdtd_subdomain *subdomain) {
    const wm_fdtd_grid *grid = &subdomain->plan->grid;
    const int64_t items = subdomain->tuning->items, real = (int64_t)wm_type_size(grid->precision),
                  shown = 2 * (items + 2) * (grid->dimensions == 3 ? 10 : 2) * real + LOCAL_SPARE,
                  room = (int64_t)wm_device_describe(subdomain->device)->local_bytes - shown;
    return (int)WM_MAX(WM_MIN(room / (16 * real * subdomain->tuning->steps), items / 4), 1);
}

static wm_status build_program(wm_fdtd_subdomain *subdomain) {
    const bool bypasses = wm_device_describe(subdomain->device)->compute_capability >= 7 &&
                          subdomain->plan->grid.precision == WM_F32;
    WM_SCOPED(wm_text_free) wm_text source = {0};
    wm_text_print(&source, "#define TILE_ITEMS %d\n#define TILE_STEPS %d\n#define PROFILE_LENGTH %d\n",
                  subdomain->tuning->items, subdomain->tuning->steps,
                  subdomain->layout->shape.profile_length);
    wm_text_print(&source, "#define POOL_SIZE %d\n#define MOST_POLES %d\n#define BYPASSES_CACHE %d\n",
                  pool_size(subdomain), subdomain->poles.most > FEW_POLES ? MANY_POLES : FEW_POLES, bypasses);
    wm_text_print(&source, "#define REGISTER_LIMIT %d\n", bypasses ? REGISTERS : MOST_REGISTERS);
    WM_TRY(wm_fdtd_begin_source(subdomain, &source));
    WM_TRY(WM_APPEND_SOURCES(&source, "fdtd/update/tasks.cl", "fdtd/update/tiles.cl"));
    return wm_program_start(subdomain->device, "fdtd_tiles", &source, subdomain->plan->grid.precision,
                            &subdomain->tiles.program);
}

static bool reads_remote_ghosts(const wm_fdtd_subdomain *subdomain, const wm_fdtd_box *tile) {
    const wm_fdtd_layout *layout = subdomain->layout;
    bool reads = false;
    for (int axis = 0; axis < 3; axis++) {
        const int unit = axis == 0 ? layout->lanes : 1, rim = axis == 0 ? unit : subdomain->tuning->steps;
        reads |= layout->remote[axis][0] &&
                 layout->offset[axis] + tile->first[axis] * unit - rim < layout->own.first[axis];
        reads |= layout->remote[axis][1] &&
                 layout->offset[axis] + tile->end[axis] * unit + rim > layout->own.end[axis];
    }
    return reads;
}

static wm_status upload_tiles(wm_fdtd_subdomain *subdomain) {
    WM_SCOPED(wm_list_free) wm_fdtd_boxes listed = {0};
    WM_SCOPED(wm_list_free) wm_fdtd_boxes ordered = {0};
    WM_TRY(wm_fdtd_list_tiles(subdomain, &listed));
    for (int border = 0; border < 2; border++) {
        subdomain->tiles.interior_count = ordered.count;
        for (size_t tile = 0; tile < listed.count; tile++)
            if (reads_remote_ghosts(subdomain, &listed.items[tile]) == border)
                WM_APPEND(&ordered, listed.items[tile]);
    }
    subdomain->tiles.count = ordered.count;
    return wm_fdtd_upload(subdomain, "tiles", WM_BYTES, ordered.count * sizeof *ordered.items, ordered.items,
                          &subdomain->tiles.boxes);
}

wm_status wm_fdtd_tiles_open(wm_fdtd_subdomain *subdomain, int *most_steps) {
    // The kernel's offsets are ints, and a block's number has two flags beside it.
    if (subdomain->layout->cell_values / (size_t)subdomain->layout->lanes > INT32_MAX / 4 ||
        subdomain->poles.most > MANY_POLES)
        return WM_OK;
    WM_TRY(build_program(subdomain));
    WM_TRY(upload_tiles(subdomain));
    if (subdomain->poles.states)
        WM_TRY(wm_fdtd_upload_reals(subdomain, "new pole states", wm_buffer_count(subdomain->poles.states),
                                    NULL, &subdomain->poles.new_states));
    WM_TRY(wm_fdtd_tasks_open(subdomain));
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
