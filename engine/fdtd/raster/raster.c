#include "engine/fdtd/raster/raster.h"

#include "engine/fdtd/grid/reals.h"
#include "engine/fdtd/materials/mosaic.h"
#include "engine/fdtd/materials/trace.h"
#include "engine/util/threads.h"

#include <stdlib.h>
#include <string.h>

// A row is halved until it is one vector; each halving has its own list of solids.
enum { STRIP_ROWS = 32, MOST_HALVINGS = 32, LARGEST_BLOCK = 12 * WM_FDTD_WIDEST_VECTOR };
enum { FEWEST_SAMPLED_STRIPS = 8, MOST_SAMPLED_STRIPS = 256, LEAST_SAMPLING_STRIDE = 24 };

typedef struct painter {
    const wm_fdtd_geometry *geometry;
    const wm_fdtd_layout *layout;
    wm_fdtd_raster *raster;
    wm_fdtd_strip *strip;
    int **scratches; // by thread
    const wm_fdtd_listed_pole *poles;
    wm_fdtd_pole_draft *draft;
    const uint32_t *pure_numbers; // by material
    uint32_t first_own;           // the first number after those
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

static bool weighs_curl_e(const painter *brush, const void *block) {
    const wm_type precision = brush->geometry->grid->precision;
    const char *weights = (const char *)block + brush->raster->electric_bytes;
    bool does = false;
    for (size_t place = 0; brush->geometry->magnetic && place < 3 * (size_t)brush->layout->lanes; place++)
        does |= wm_real_get(precision, weights, place) != 1;
    return does;
}

static wm_status add_block(const painter *brush, const void *block, size_t bytes) {
    wm_fdtd_strip *strip = brush->strip;
    WM_RESERVE(&strip->blocks, strip->blocks.count + bytes);
    memcpy(strip->blocks.items + strip->blocks.count, block, bytes);
    strip->blocks.count += bytes;
    const bool takes_two_slots = bytes > brush->raster->slot_bytes;
    strip->number_count += (1U + takes_two_slots) << brush->geometry->magnetic;
    if (brush->geometry->pole_count == 0)
        return WM_OK;
    WM_TRY(wm_fdtd_block_poles_append(&strip->poles, &brush->draft->packed));
    if (takes_two_slots)
        WM_APPEND(&strip->poles.ends, (uint32_t)strip->poles.poles.count);
    return WM_OK;
}

// They are all whole, since mixed blocks begin as copies of them.
static wm_status paint_pure_blocks(const painter *brush, uint32_t *numbers) {
    const wm_fdtd_geometry *geometry = brush->geometry;
    WM_TRY(wm_fdtd_draft_pack(brush->draft));
    for (int material = 0; material < geometry->material_count; material++) {
        const wm_fdtd_average pure = {.count = 1, .materials = {material}, .fills = {1}};
        double block[LARGEST_BLOCK] = {0};
        for (int component = 0; component < WM_COMPONENTS; component++) {
            wm_fdtd_response response;
            wm_fdtd_respond(geometry, &pure, component, &response);
            for (int lane = 0; lane < brush->layout->lanes; lane++)
                set_coefficients(brush, block, component, lane, &response);
        }
        numbers[material] = brush->strip->number_count + weighs_curl_e(brush, block);
        WM_TRY(add_block(brush, block, brush->raster->whole_bytes));
    }
    return WM_OK;
}

// Gives the sites from this one on the poles that have just been drafted.
static void add_units(const painter *brush, size_t site, size_t count) {
    const size_t poles = brush->draft->packed.poles.count;
    for (const size_t end = site + count; poles > 0 && site < end; site++) {
        brush->raster->first_unit_of_site[site] = (uint32_t)brush->strip->unit_count + 1;
        brush->strip->unit_count += poles;
    }
}

// The number of a block that the strip or the pure materials hold already, or else of a new one. Flat faces
// repeat the block of the vector or the row before.
static wm_status number_block(const painter *brush, const void *block, int row, size_t site, int base) {
    const wm_fdtd_geometry *geometry = brush->geometry;
    const wm_fdtd_raster *raster = brush->raster;
    const bool is_whole = weighs_curl_e(brush, block), has_row_before = row > brush->strip->box.first[1];
    const size_t bytes = is_whole ? raster->whole_bytes : raster->slot_bytes;
    const uint32_t candidates[] = {
        brush->pure_numbers[geometry->solids[base].material], brush->strip->last_number,
        has_row_before ? raster->block_of_site[site - (size_t)brush->layout->shape.cells.row] : 0};
    for (const uint32_t *number = candidates; number < candidates + WM_COUNT(candidates); number++) {
        const bool is_pure = *number < brush->first_own;
        const wm_fdtd_strip *holder = is_pure ? raster->strips : brush->strip;
        const size_t slot = wm_fdtd_slot_of(geometry, *number - (is_pure ? 0 : brush->first_own));
        if ((*number & geometry->magnetic) == is_whole &&
            memcmp(holder->blocks.items + slot * raster->slot_bytes, block, bytes) == 0 &&
            (geometry->pole_count == 0 || wm_fdtd_draft_matches(brush->draft, &holder->poles, slot))) {
            raster->block_of_site[site] = *number;
            return WM_OK;
        }
    }
    raster->block_of_site[site] = brush->strip->last_number =
        brush->first_own + brush->strip->number_count + is_whole;
    return add_block(brush, block, bytes);
}

static wm_status paint_cell(const painter *brush, const wm_fdtd_overlay *overlay, int *scratch,
                            const int index[3], int lane, void *block) {
    const wm_fdtd_geometry *geometry = brush->geometry;
    int wrapped[3];
    for (int axis = 0; axis < 3; axis++)
        wrapped[axis] = wm_fdtd_wrap(geometry->grid, axis, index[axis]);
    // The block begins with the base's coefficients.
    const bool changes_h =
        geometry->magnetic && (geometry->permeable || wm_fdtd_has_subcells(&geometry->subcells) ||
                               wm_fdtd_holds_conductor(geometry, overlay));
    const bool is_damped =
                   geometry->damping.rates[0] || geometry->damping.rates[1] || geometry->damping.rates[2],
               advances_poles = geometry->pole_count > 0 &&
                                wm_fdtd_box_holds(wm_fdtd_electric_cells(brush->layout), index);
    WM_FOR_COMPONENTS (component, geometry->grid->components & (changes_h ? ~0U : WM_FDTD_ELECTRIC_MASK)) {
        wm_fdtd_average average;
        wm_fdtd_response response;
        wm_fdtd_average_cell(geometry, overlay, scratch, component, wrapped, &average);
        wm_fdtd_respond(geometry, &average, component, &response);
        if (is_damped && component < WM_HX)
            wm_fdtd_damp_response(geometry, &average, component, wrapped, &response);
        set_coefficients(brush, block, component, lane, &response);
        if (advances_poles && component < WM_HX)
            WM_TRY(wm_fdtd_draft_poles(brush->draft, component, lane, wrapped, &average, &response));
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

// Gives the material if some cells of a row hold one solid without subcell models; or else -1.
static int sole_material(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay,
                         const wm_fdtd_box *cells) {
    if (overlay->count > 0 || wm_fdtd_subcells_touch(&geometry->subcells, cells))
        return -1;
    wm_fdtd_average pure;
    wm_fdtd_make_pure(geometry, overlay->base, &pure);
    return geometry->materials[pure.materials[0]].is_design ? -1 : pure.materials[0];
}

// Such a material needs no work for each cell.
static bool is_plain(const wm_fdtd_geometry *geometry, int material) {
    bool plain = material >= 0;
    for (int axis = 0; plain && axis < 3; axis++)
        plain = wm_fdtd_material_along(geometry, material, axis)->optics->pole_count == 0;
    return plain;
}

// Whether some cells of a row are whole vectors, whose poles are all advanced and are damped alike.
static bool have_like_poles(const painter *brush, const wm_fdtd_box *cells) {
    const wm_fdtd_axis *axis = &brush->geometry->grid->axes[0];
    const wm_fdtd_layout *layout = brush->layout;
    const wm_fdtd_box *advanced = wm_fdtd_electric_cells(layout);
    const int first = cells->first[0], end = cells->end[0];
    return (first - layout->offset[0]) % layout->lanes == 0 && (end - first) % layout->lanes == 0 &&
           first >= advanced->first[0] && (axis->layers[0] == 0 || first > axis->layers[0]) &&
           (axis->layers[1] == 0 || end < axis->cells - axis->layers[1]);
}

// `cells` lie in one vector.
static wm_status paint_vector(const painter *brush, const wm_fdtd_overlay *overlay, int *scratch,
                              const wm_fdtd_box *cells) {
    const wm_fdtd_geometry *geometry = brush->geometry;
    const wm_type precision = geometry->grid->precision;
    const size_t bytes = brush->raster->whole_bytes, lanes = (size_t)brush->layout->lanes,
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
        const int material = sole_material(geometry, &own, &cell);
        const bool plain = is_plain(geometry, material);
        if (!plain)
            WM_TRY(paint_cell(brush, &own, scratch + own.count, cell.first, (int)lane, block));
        for (size_t value = lane; plain && value < values; value += lanes)
            wm_real_set(precision, block, value,
                        wm_real_get(precision, pure_blocks, (size_t)material * values + value));
    }
    WM_TRY(geometry->pole_count > 0 ? wm_fdtd_draft_pack(brush->draft) : WM_OK);
    add_units(brush, offset / lanes, 1);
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
    const int material = sole_material(brush->geometry, &overlay, &cells);
    const size_t start = wm_fdtd_offset(layout, -1, cells.first) / (size_t)layout->lanes;
    if (is_plain(brush->geometry, material)) {
        for (int site = 0; brush->raster->block_of_site && site < count; site++)
            brush->raster->block_of_site[start + (size_t)site] = brush->pure_numbers[material];
        return WM_OK;
    }
    if (count == 1)
        return paint_vector(brush, &overlay, scratch + overlay.count, &cells);
    if (material >= 0 && have_like_poles(brush, &cells)) {
        cells.end[0] = cells.first[0] + layout->lanes;
        WM_TRY(paint_vector(brush, &overlay, scratch, &cells));
        for (int site = 1; site < count; site++)
            brush->raster->block_of_site[start + (size_t)site] = brush->raster->block_of_site[start];
        add_units(brush, start + 1, (size_t)count - 1);
        return WM_OK;
    }
    wm_fdtd_box rest = cells;
    cells.end[0] = rest.first[0] = layout->offset[0] + (first + count / 2) * layout->lanes;
    WM_TRY(paint_row(brush, &overlay, scratch + overlay.count, cells));
    return paint_row(brush, &overlay, scratch + overlay.count, rest);
}

static size_t painted_count(const wm_fdtd_raster *raster) {
    return WM_MAX((raster->strip_count - 1) / raster->stride, 1);
}

static wm_fdtd_strip *painted_strip(const wm_fdtd_raster *raster, size_t index) {
    return &raster->strips[1 + WM_MIN(raster->stride / 2 + index * raster->stride, raster->strip_count - 2)];
}

// An absorbing layer repeats the domain's surface. Voxels, unlike other shapes, are seen within one cell
// alone.
static bool repeats_row_before(const painter *brush, const wm_fdtd_overlay *overlay, const wm_fdtd_box *row) {
    const wm_fdtd_geometry *geometry = brush->geometry;
    const wm_fdtd_axis *axis = &geometry->grid->axes[1];
    const int index = row->first[1];
    const wm_fdtd_box *advanced = wm_fdtd_electric_cells(brush->layout);
    return index > WM_MAX(brush->strip->box.first[1], advanced->first[1]) && index < advanced->end[1] &&
           !wm_fdtd_is_periodic(geometry->grid, 1) &&
           (index < axis->layers[0] || index > axis->cells - axis->layers[1] + 1) &&
           brush->raster->block_of_site && !geometry->damping.rates[1] &&
           !wm_fdtd_has_subcells(&geometry->subcells) &&
           (overlay->count == 0 || wm_fdtd_is_mosaic_alone(geometry, overlay));
}

static void repeat_row_before(const painter *brush, const wm_fdtd_box *row) {
    const wm_fdtd_raster *raster = brush->raster;
    const size_t length = (size_t)brush->layout->shape.cells.row,
                 start = wm_fdtd_offset(brush->layout, -1, row->first) / (size_t)brush->layout->lanes;
    const size_t units_before = brush->strip->unit_count;
    uint32_t shift = 0;
    for (size_t site = start; site < start + (size_t)brush->layout->sites[0]; site++) {
        raster->block_of_site[site] = raster->block_of_site[site - length];
        const uint32_t unit = units_before > 0 ? raster->first_unit_of_site[site - length] : 0;
        if (unit == 0)
            continue;
        shift = shift > 0 ? shift : (uint32_t)units_before + 1 - unit;
        raster->first_unit_of_site[site] = unit + shift;
    }
    brush->strip->unit_count += shift;
}

static wm_status paint_strip(void *context, size_t index, int worker) {
    painter brush = *(const painter *)context;
    WM_SCOPED(wm_fdtd_draft_free)
    wm_fdtd_pole_draft draft = {brush.geometry, brush.poles, .lanes = brush.layout->lanes};
    // In the raster it shares cache lines with those of other threads.
    wm_fdtd_strip strip = *painted_strip(brush.raster, index);
    brush.strip = &strip;
    brush.draft = &draft;
    wm_fdtd_overlay overlay = {.cutting = brush.scratches[worker]};
    wm_fdtd_box row = strip.box;
    wm_fdtd_narrow_to_box(brush.geometry, &brush.geometry->everywhere, &row, &overlay);
    wm_status status = WM_OK;
    for (; status == WM_OK && row.first[1] < strip.box.end[1]; row.first[1]++) {
        row.end[1] = row.first[1] + 1;
        if (repeats_row_before(&brush, &overlay, &row))
            repeat_row_before(&brush, &row);
        else
            status = paint_row(&brush, &overlay, overlay.cutting + overlay.count, row);
    }
    *painted_strip(brush.raster, index) = strip;
    return status;
}

static wm_status paint_in_parallel(painter brush) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    const int threads = wm_thread_count();
    WM_TAKE(&arena, brush.scratches, threads);
    for (int thread = 0; thread < threads; thread++)
        WM_TAKE(&arena, brush.scratches[thread],
                (size_t)(brush.geometry->everywhere.count + 16) * (MOST_HALVINGS + 3));
    WM_TRY_CONTEXT(wm_run_jobs(painted_count(brush.raster), threads, paint_strip, &brush),
                   "laying the bodies onto the grid");
    return WM_OK;
}

// Each strip has numbered its own blocks as if they followed the pure ones, and its units from 1.
static wm_status renumber_blocks(const painter *brush) {
    const wm_fdtd_layout *layout = brush->layout;
    wm_fdtd_raster *raster = brush->raster;
    size_t before = 0;
    for (const wm_fdtd_strip *strip = raster->strips + 1; strip < raster->strips + raster->strip_count;
         strip++) {
        const size_t start = wm_fdtd_offset(layout, -1, strip->box.first) / (size_t)layout->lanes;
        uint32_t *numbers = raster->block_of_site + start;
        const int64_t count = (strip->box.end[1] - strip->box.first[1]) * layout->shape.cells.row;
        for (int64_t site = 0; strip->blocks.count > 0 && site < count; site++)
            numbers[site] += numbers[site] >= brush->first_own ? (uint32_t)before : 0;
        before += strip->number_count;
        for (size_t site = start; strip->unit_count > 0 && site < start + (size_t)count; site++)
            raster->first_unit_of_site[site] +=
                raster->first_unit_of_site[site] ? (uint32_t)raster->unit_count : 0;
        raster->unit_count += strip->unit_count;
    }
    int narrow = 0;
    // The kernels keep two flags beside a unit's number.
    WM_TRY(wm_narrow_to_int(2 * raster->unit_count + 2, "twice the number of poles in a partition's vectors",
                            &narrow));
    return wm_narrow_to_int(2 * (before + brush->first_own), "twice the number of blocks of coefficients",
                            &narrow);
}

// A sample has a share of the strips, from all places in the planes.
static size_t sampling_stride(size_t strips, size_t per_plane) {
    const size_t stride =
        WM_MAX(strips / MOST_SAMPLED_STRIPS, WM_MIN(strips / FEWEST_SAMPLED_STRIPS, LEAST_SAMPLING_STRIDE));
    return stride < per_plane ? stride | 1 : stride / per_plane * per_plane + (per_plane > 1);
}

static wm_status paint(const wm_fdtd_geometry *geometry, const wm_fdtd_layout *layout, bool samples,
                       wm_fdtd_raster *raster) {
    const size_t triple = 3 * (size_t)layout->lanes * wm_type_size(geometry->grid->precision),
                 electric = triple * (size_t)(geometry->dielectric + geometry->lossy),
                 slot = WM_MAX(electric, triple * geometry->magnetic);
    *raster = (wm_fdtd_raster){.slot_bytes = slot,
                               .electric_bytes = electric,
                               .whole_bytes = geometry->magnetic ? electric + slot : slot};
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
    const size_t sites = layout->cell_values / (size_t)layout->lanes;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_fdtd_listed_pole *poles = NULL;
    WM_TRY(wm_fdtd_list_poles(geometry, &arena, &poles));
    if (geometry->pole_count > 0)
        WM_TRY_MEMORY(raster->first_unit_of_site = calloc(sites, sizeof(uint32_t)));
    uint32_t *pure_numbers = NULL;
    WM_TAKE(&arena, pure_numbers, geometry->material_count);
    WM_SCOPED(wm_fdtd_draft_free) wm_fdtd_pole_draft none = {.geometry = geometry};
    painter brush = {geometry, layout, raster, raster->strips, .poles = poles, &none, pure_numbers};
    if (slot > 0) {
        WM_TRY_MEMORY(raster->block_of_site = calloc(sites, sizeof(uint32_t)));
        WM_TRY(paint_pure_blocks(&brush, pure_numbers));
        brush.first_own = raster->strips->number_count;
    }
    raster->stride = samples ? sampling_stride(raster->strip_count - 1, per_plane) : 1;
    WM_TRY(paint_in_parallel(brush));
    return slot > 0 ? renumber_blocks(&brush) : WM_OK;
}

wm_status wm_fdtd_rasterise(const wm_fdtd_geometry *geometry, const wm_fdtd_layout *layout,
                            wm_fdtd_raster *raster) {
    return paint(geometry, layout, false, raster);
}

// Of the components of E.
static size_t count_nonlinear(const wm_fdtd_geometry *geometry, const wm_fdtd_strip *strip, int *scratch) {
    wm_fdtd_overlay overlay = {.cutting = scratch};
    wm_fdtd_narrow_to_box(geometry, &geometry->everywhere, &strip->box, &overlay);
    size_t count = 0;
    WM_FOR_EACH_INDEX(index, strip->box) {
        const wm_point centre = {{index[0] + 0.25, index[1] + 0.25, index[2] + 0.25}};
        count += wm_fdtd_optics_of(geometry, wm_fdtd_solid_in(&(wm_fdtd_view){geometry, &overlay}, centre))
                     ->nonlinear != NULL;
    }
    return count * (size_t)wm_fdtd_electric_count(geometry->grid);
}

wm_status wm_fdtd_estimate_medium(const wm_fdtd_geometry *geometry, const wm_fdtd_layout *layout,
                                  wm_fdtd_medium_bytes *bytes) {
    WM_SCOPED(wm_fdtd_raster_free) wm_fdtd_raster raster = {0};
    WM_TRY(paint(geometry, layout, true, &raster));
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    int *scratch = NULL;
    WM_TAKE(&arena, scratch, geometry->everywhere.count);
    size_t sampled = 0, blocks = 0, poles = 0, walls = 0, nonlinear = 0;
    for (size_t index = 0; index < painted_count(&raster); index++) {
        const wm_fdtd_strip *strip = painted_strip(&raster, index);
        sampled += wm_fdtd_box_count(&strip->box);
        poles += strip->poles.poles.count;
        walls += strip->walls.count;
        nonlinear += geometry->nonlinear ? count_nonlinear(geometry, strip, scratch) : 0;
        blocks += strip->blocks.count + strip->poles.shares.count + strip->poles.damped.count +
                  (strip->poles.ends.count + strip->poles.poles.count) * sizeof(uint32_t);
    }
    const double scale = (double)wm_fdtd_box_count(&layout->updated) / (double)WM_MAX(sampled, 1),
                 unit_values = 2.0 * wm_fdtd_electric_count(geometry->grid) * layout->lanes;
    // A listed point has an address, a kind, a weight and its states, and on the host an id.
    const size_t real = wm_type_size(geometry->grid->precision),
                 head = sizeof(uint64_t) + sizeof(uint16_t) + real,
                 sites = layout->cell_values / (size_t)layout->lanes;
    bytes->listed = scale * (double)(walls * (head + WM_FDTD_SKIN_POLES * real) + nonlinear * (head + real));
    bytes->kept_on_host = scale * (double)(poles * (sizeof(wm_fdtd_block_pole) + sizeof(uint32_t)) +
                                           (walls + nonlinear) * sizeof(uint64_t));
    bytes->while_laid =
        scale * (double)(blocks + poles * sizeof(wm_fdtd_block_pole) +
                         (walls + nonlinear) * 4 * sizeof(double) + walls * sizeof(wm_fdtd_wall_point)) +
        (double)(sites * sizeof(uint32_t) * (geometry->pole_count > 0 ? 3 : 1));
    bytes->blocks = scale * (double)blocks;
    bytes->pole_states =
        scale * (double)raster.unit_count * unit_values * (double)wm_type_size(geometry->grid->precision);
    return WM_OK;
}

void wm_fdtd_raster_free(wm_fdtd_raster *raster) {
    for (size_t index = 0; index < raster->strip_count; index++) {
        free(raster->strips[index].blocks.items);
        wm_fdtd_block_poles_free(&raster->strips[index].poles);
        free(raster->strips[index].walls.items);
    }
    free(raster->strips);
    free(raster->block_of_site);
    free(raster->first_unit_of_site);
    *raster = (wm_fdtd_raster){0};
}
