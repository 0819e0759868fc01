#include "engine/fdtd/materials/raster.h"

#include "engine/fdtd/grid/reals.h"
#include "engine/fdtd/materials/mosaic.h"
#include "engine/util/threads.h"

#include <stdlib.h>
#include <string.h>

// A row is halved until it is one vector; each halving has its own list of solids.
enum { STRIP_ROWS = 32, MOST_HALVINGS = 32, LARGEST_BLOCK = 9 * WM_FDTD_WIDEST_VECTOR };

typedef struct painter {
    const wm_fdtd_geometry *geometry;
    const wm_fdtd_layout *layout;
    wm_fdtd_raster *raster;
    wm_fdtd_strip *strip;
    int **scratches; // by thread
} painter;

static void set_coefficients(const painter *brush, void *block, int component, int lane,
                             const wm_fdtd_response *response) {
    const wm_fdtd_geometry *geometry = brush->geometry;
    const wm_type precision = geometry->grid->precision;
    const size_t lanes = (size_t)brush->layout->lanes, place = (size_t)(component % 3) * lanes + (size_t)lane;
    if (component >= WM_HX && geometry->magnetic)
        wm_real_set(precision, block, 3 * lanes * (geometry->dielectric + geometry->lossy) + place,
                    response->curl_weight);
    if (component < WM_HX && geometry->dielectric)
        wm_real_set(precision, block, place, response->curl_weight);
    if (component < WM_HX && geometry->lossy)
        wm_real_set(precision, block, 3 * lanes + place, response->old_weight);
}

static wm_status add_block(const painter *brush, const void *block) {
    const size_t bytes = brush->raster->block_bytes;
    WM_RESERVE(&brush->strip->blocks, brush->strip->blocks.count + bytes);
    memcpy(brush->strip->blocks.items + brush->strip->blocks.count, block, bytes);
    brush->strip->blocks.count += bytes;
    return WM_OK;
}

static wm_status paint_pure_blocks(const painter *brush) {
    for (int material = 0; material < brush->geometry->material_count; material++) {
        const wm_fdtd_average pure = {.count = 1, .materials = {material}, .fills = {1}};
        double block[LARGEST_BLOCK] = {0};
        for (int component = 0; component < WM_COMPONENTS; component++) {
            wm_fdtd_response response;
            wm_fdtd_respond(brush->geometry, &pure, component, &response);
            for (int lane = 0; lane < brush->layout->lanes; lane++)
                set_coefficients(brush, block, component, lane, &response);
        }
        WM_TRY(add_block(brush, block));
    }
    return WM_OK;
}

static int by_id(const void *first, const void *second) {
    const uint64_t a = ((const wm_fdtd_pole_entry *)first)->id, b = ((const wm_fdtd_pole_entry *)second)->id;
    return (a > b) - (a < b);
}

static wm_status add_load_poles(const painter *brush, uint64_t point,
                                const struct wm_fdtd_placed_load *placed) {
    const wm_fdtd_load *load = placed->load;
    for (int branch = 0; load->first_pole >= 0 && branch < load->branch_count; branch++) {
        const int count =
            wm_fdtd_branch_step_of(&load->branches[branch], brush->geometry->grid->time_step).pole_count;
        const int first = load->first_pole + branch * WM_FDTD_BRANCH_POLES;
        for (int pole = first; pole < first + count; pole++)
            WM_APPEND(&brush->strip->entries,
                      (wm_fdtd_pole_entry){(point << 16) + (unsigned)pole, placed->share});
    }
    return WM_OK;
}

static wm_status add_poles(const painter *brush, int component, const int index[3],
                           const wm_fdtd_average *average, const wm_fdtd_response *response) {
    const wm_fdtd_box whole = wm_fdtd_all_points(brush->geometry->grid);
    const uint64_t point = wm_fdtd_box_place(&whole, index) * 3 + (unsigned)component;
    wm_fdtd_strip *strip = brush->strip;
    const size_t first = strip->entries.count;
    for (int slot = 0; slot < average->count; slot++) {
        const wm_fdtd_material *material =
            wm_fdtd_material_along(brush->geometry, average->materials[slot], component);
        for (size_t pole = 0; response->shares[slot] > 0 && pole < material->optics->pole_count; pole++) {
            const wm_fdtd_like_pole *like = &brush->geometry->like_poles[material->first_pole + pole];
            const uint64_t id = (point << 16) + (size_t)like->first;
            size_t entry = first;
            while (entry < strip->entries.count && strip->entries.items[entry].id != id)
                entry++;
            if (entry == strip->entries.count)
                WM_APPEND(&strip->entries, (wm_fdtd_pole_entry){id, 0});
            strip->entries.items[entry].share += like->ratio * response->shares[slot];
        }
    }
    for (int load = 0; load < average->subcell.load_count; load++)
        WM_TRY(add_load_poles(brush, point, &average->subcell.loads[load]));
    const size_t count = strip->entries.count - first;
    if (count > 1)
        qsort(strip->entries.items + first, count, sizeof(wm_fdtd_pole_entry), by_id);
    if (count > 0)
        WM_APPEND(&strip->points, (wm_fdtd_dispersive_point){wm_fdtd_address(brush->layout, component, index),
                                                             response->curl_weight, (int)count});
    return WM_OK;
}

// The number of a block that the strip or the pure materials hold already, or else of a new one. Flat faces
// repeat the block of the vector or the row before.
static wm_status number_block(const painter *brush, const void *block, int row, size_t site, int base) {
    const wm_fdtd_raster *raster = brush->raster;
    const uint32_t pure_count = (uint32_t)brush->geometry->material_count;
    const size_t bytes = raster->block_bytes, own_count = brush->strip->blocks.count / bytes;
    const bool has_row_before = row > brush->strip->box.first[1];
    const uint32_t candidates[] = {
        (uint32_t)brush->geometry->solids[base].material,
        own_count > 0 ? pure_count + (uint32_t)own_count - 1 : 0,
        has_row_before ? raster->block_of_site[site - (size_t)brush->layout->shape.cells.row] : 0};
    for (const uint32_t *number = candidates; number < candidates + WM_COUNT(candidates); number++) {
        const unsigned char *known = *number < pure_count
                                         ? raster->strips[0].blocks.items + *number * bytes
                                         : brush->strip->blocks.items + (*number - pure_count) * bytes;
        if (memcmp(known, block, bytes) == 0) {
            raster->block_of_site[site] = *number;
            return WM_OK;
        }
    }
    raster->block_of_site[site] = pure_count + (uint32_t)own_count;
    return add_block(brush, block);
}

static wm_status paint_cell(const painter *brush, const wm_fdtd_overlay *overlay, int *scratch,
                            const int index[3], int lane, void *block) {
    const wm_fdtd_geometry *geometry = brush->geometry;
    // The block begins with the base's coefficients.
    const bool changes_h =
        geometry->magnetic && (geometry->permeable || wm_fdtd_has_subcells(&geometry->subcells) ||
                               wm_fdtd_holds_conductor(geometry, overlay));
    WM_FOR_COMPONENTS (component, geometry->grid->components & (changes_h ? ~0U : WM_FDTD_ELECTRIC_MASK)) {
        wm_fdtd_average average;
        wm_fdtd_response response;
        wm_fdtd_average_cell(geometry, overlay, scratch, component, index, &average);
        wm_fdtd_respond(geometry, &average, component, &response);
        if (geometry->pole_count > 0 && component < WM_HX)
            wm_fdtd_damp_response(geometry, &average, component, index, &response);
        set_coefficients(brush, block, component, lane, &response);
        if (geometry->pole_count > 0 && component < WM_HX && wm_fdtd_box_holds(&brush->layout->own, index))
            WM_TRY(add_poles(brush, component, index, &average, &response));
        const wm_fdtd_lining *wall = &average.subcell.wall;
        if (wall->skin)
            WM_APPEND(&brush->strip->walls,
                      (wm_fdtd_wall_point){component,
                                           {index[0], index[1], index[2]},
                                           wall->skin->number,
                                           response.curl_weight * wall->density * geometry->grid->time_step /
                                               WM_VACUUM_PERMEABILITY});
    }
    return WM_OK;
}

// Gives the material if some cells of a row hold one solid without poles or subcell models, which needs no
// work for each cell; or else -1.
static int plain_material(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay,
                          const wm_fdtd_box *cells) {
    if (overlay->count > 0 || wm_fdtd_subcells_touch(&geometry->subcells, cells))
        return -1;
    wm_fdtd_average pure;
    wm_fdtd_make_pure(geometry, overlay->base, &pure);
    for (int axis = 0; axis < 3; axis++)
        if (wm_fdtd_material_along(geometry, pure.materials[0], axis)->optics->pole_count > 0)
            return -1;
    return pure.materials[0];
}

// `cells` lie in one vector.
static wm_status paint_vector(const painter *brush, const wm_fdtd_overlay *overlay, int *scratch,
                              const wm_fdtd_box *cells) {
    const wm_fdtd_geometry *geometry = brush->geometry;
    const wm_type precision = geometry->grid->precision;
    const size_t bytes = brush->raster->block_bytes, lanes = (size_t)brush->layout->lanes,
                 values = bytes / wm_type_size(precision);
    const size_t offset = wm_fdtd_offset(brush->layout, -1, cells->first);
    const unsigned char *pure_blocks = brush->raster->strips[0].blocks.items;
    double block[LARGEST_BLOCK];
    if (bytes > 0)
        memcpy(block, pure_blocks + (size_t)geometry->solids[overlay->base].material * bytes, bytes);
    wm_fdtd_box cell = *cells;
    for (size_t lane = offset % lanes; cell.first[0] < cells->end[0]; cell.first[0]++, lane++) {
        wm_fdtd_overlay own = {.cutting = scratch};
        cell.end[0] = cell.first[0] + 1;
        if (wm_fdtd_is_mosaic_alone(geometry, overlay))
            own = *overlay;
        else
            wm_fdtd_narrow_to_box(geometry, overlay, &cell, &own);
        const int material = plain_material(geometry, &own, &cell);
        if (material < 0)
            WM_TRY(paint_cell(brush, &own, scratch + own.count, cell.first, (int)lane, block));
        for (size_t value = lane; material >= 0 && value < values; value += lanes)
            wm_real_set(precision, block, value,
                        wm_real_get(precision, pure_blocks, (size_t)material * values + value));
    }
    return bytes > 0 ? number_block(brush, block, cells->first[1], offset / lanes, overlay->base) : WM_OK;
}

// NOLINTNEXTLINE(misc-no-recursion): each level halves the row.
static wm_status paint_row(const painter *brush, const wm_fdtd_overlay *wide, int *scratch,
                           wm_fdtd_box cells) {
    const wm_fdtd_layout *layout = brush->layout;
    wm_fdtd_overlay overlay = {.cutting = scratch};
    wm_fdtd_narrow_to_box(brush->geometry, wide, &cells, &overlay);
    const int first = (cells.first[0] - layout->offset[0]) / layout->lanes;
    const int count = (cells.end[0] - 1 - layout->offset[0]) / layout->lanes + 1 - first;
    const int material = plain_material(brush->geometry, &overlay, &cells);
    if (material >= 0) {
        const size_t start = wm_fdtd_offset(layout, -1, cells.first) / (size_t)layout->lanes;
        for (int site = 0; brush->raster->block_of_site && site < count; site++)
            brush->raster->block_of_site[start + (size_t)site] = (uint32_t)material;
        return WM_OK;
    }
    if (count == 1)
        return paint_vector(brush, &overlay, scratch + overlay.count, &cells);
    wm_fdtd_box rest = cells;
    cells.end[0] = rest.first[0] = layout->offset[0] + (first + count / 2) * layout->lanes;
    WM_TRY(paint_row(brush, &overlay, scratch + overlay.count, cells));
    return paint_row(brush, &overlay, scratch + overlay.count, rest);
}

static wm_status paint_strip(void *context, size_t index, int worker) {
    painter brush = *(const painter *)context;
    brush.strip = &brush.raster->strips[index + 1];
    wm_fdtd_overlay overlay = {.cutting = brush.scratches[worker]};
    wm_fdtd_box row = brush.strip->box;
    wm_fdtd_narrow_to_box(brush.geometry, &brush.geometry->everywhere, &row, &overlay);
    for (; row.first[1] < brush.strip->box.end[1]; row.first[1]++) {
        row.end[1] = row.first[1] + 1;
        WM_TRY(paint_row(&brush, &overlay, overlay.cutting + overlay.count, row));
    }
    return WM_OK;
}

static wm_status paint_in_parallel(painter brush) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    const int threads = wm_thread_count();
    WM_TAKE(&arena, brush.scratches, threads);
    for (int thread = 0; thread < threads; thread++)
        WM_TAKE(&arena, brush.scratches[thread],
                (size_t)(brush.geometry->everywhere.count + 16) * (MOST_HALVINGS + 3));
    WM_TRY_CONTEXT(wm_run_jobs(brush.raster->strip_count - 1, threads, paint_strip, &brush),
                   "laying the bodies onto the grid");
    return WM_OK;
}

// Each strip has numbered its own blocks as if they followed the pure ones.
static wm_status renumber_blocks(const wm_fdtd_geometry *geometry, const wm_fdtd_layout *layout,
                                 wm_fdtd_raster *raster) {
    size_t before = 0;
    for (const wm_fdtd_strip *strip = raster->strips + 1; strip < raster->strips + raster->strip_count;
         strip++) {
        uint32_t *numbers =
            raster->block_of_site + wm_fdtd_offset(layout, -1, strip->box.first) / (size_t)layout->lanes;
        const int64_t count = (strip->box.end[1] - strip->box.first[1]) * layout->shape.cells.row;
        for (int64_t site = 0; strip->blocks.count > 0 && site < count; site++)
            numbers[site] += numbers[site] >= (uint32_t)geometry->material_count ? (uint32_t)before : 0;
        before += strip->blocks.count / raster->block_bytes;
    }
    int narrow = 0;
    return wm_narrow_to_int(before, "the number of vectors with mixed materials", &narrow);
}

wm_status wm_fdtd_rasterise(const wm_fdtd_geometry *geometry, const wm_fdtd_layout *layout,
                            wm_fdtd_raster *raster) {
    const size_t entries = 3 * (size_t)(geometry->dielectric + geometry->lossy + geometry->magnetic);
    *raster = (wm_fdtd_raster){.block_bytes =
                                   entries * (size_t)layout->lanes * wm_type_size(geometry->grid->precision)};
    const wm_fdtd_box *cells = &layout->updated;
    const size_t per_plane = wm_divide_up((size_t)(cells->end[1] - cells->first[1]), STRIP_ROWS);
    WM_TRY_MEMORY(raster->strips = calloc(1 + per_plane * (size_t)(cells->end[2] - cells->first[2]),
                                          sizeof *raster->strips));
    raster->strip_count = 1;
    for (int plane = cells->first[2]; plane < cells->end[2]; plane++)
        for (int row = cells->first[1]; row < cells->end[1]; row += STRIP_ROWS)
            raster->strips[raster->strip_count++].box =
                (wm_fdtd_box){{cells->first[0], row, plane},
                              {cells->end[0], WM_MIN(row + STRIP_ROWS, cells->end[1]), plane + 1}};
    if (entries > 0) {
        WM_TRY_MEMORY(raster->block_of_site =
                          calloc(layout->cell_values / (size_t)layout->lanes, sizeof(uint32_t)));
        WM_TRY(paint_pure_blocks(&(painter){geometry, layout, raster, raster->strips, NULL}));
    }
    WM_TRY(paint_in_parallel((painter){geometry, layout, raster, NULL, NULL}));
    return entries > 0 ? renumber_blocks(geometry, layout, raster) : WM_OK;
}

void wm_fdtd_raster_free(wm_fdtd_raster *raster) {
    for (size_t index = 0; index < raster->strip_count; index++) {
        free(raster->strips[index].blocks.items);
        free(raster->strips[index].points.items);
        free(raster->strips[index].entries.items);
        free(raster->strips[index].walls.items);
    }
    free(raster->strips);
    free(raster->block_of_site);
    *raster = (wm_fdtd_raster){0};
}
