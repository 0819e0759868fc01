#include "engine/fdtd/currents.h"

#include "engine/fdtd/response.h"

#include <math.h>
#include <stdlib.h>

typedef struct current_term {
    uint64_t address;
    uint32_t column;
    double weight;
} current_term;

typedef WM_LIST(current_term) current_terms;

// One component of one source.
typedef struct patch {
    const wm_fdtd_source *source;
    int component;
    uint32_t column;
    wm_fdtd_span span;
} patch;

static patch patch_of(const wm_fdtd_sources *sources, size_t index, bool electric) {
    const wm_fdtd_source *source = &sources->plan->fdtd->sources[index];
    patch result = {source, (int)source->component, (uint32_t)(2 * index + electric),
                    wm_fdtd_span_of(&sources->plan->grid, &source->region, true)};
    if (source->kind == WM_SOURCE_PLANE_WAVE) {
        const wm_fdtd_wave *wave = &sources->waves[index];
        result.component = electric ? wave->electric : wave->magnetic;
        result.span.low[source->axis] = result.span.high[source->axis] =
            wave->node - (electric ? 0 : 0.5 * source->direction);
    }
    return result;
}

// The current density at an index, before the material has its say.
static wm_status density_at(const wm_fdtd_grid *grid, const patch *sheet, const int index[3],
                            double *density) {
    const wm_fdtd_span whole = {.high = {grid->axes[0].cells, grid->axes[1].cells, grid->axes[2].cells}};
    const double weight = wm_fdtd_span_weight(grid, sheet->component, index, &sheet->span);
    *density = weight == 0 ? 0 : weight / wm_fdtd_span_weight(grid, sheet->component, index, &whole);
    if (weight == 0 || !sheet->source->profile)
        return WM_OK;
    double point[3] = {0};
    for (int axis = 0; axis < 3; axis++) {
        const double coordinate = index[axis] + wm_fdtd_stagger(grid, sheet->component, axis);
        point[axis] = wm_fdtd_position(grid, axis,
                                       fmin(fmax(coordinate, sheet->span.low[axis]), sheet->span.high[axis]));
    }
    *density *= wm_expression_value(sheet->source->profile, point, 0);
    if (!isfinite(*density))
        return wm_refuse_at(sheet->source->where,
                            "the profile of '%s' is not a finite number at (%g, %g, %g) m",
                            sheet->source->name, point[0], point[1], point[2]);
    return WM_OK;
}

// `cells` lie in the grid, and the partition keeps them `shift` further on.
static wm_status list_cells(const wm_fdtd_part *part, const patch *sheet, const wm_fdtd_box *cells,
                            const int shift[3], int *scratch, current_terms *terms) {
    const wm_fdtd_geometry *geometry = part->geometry;
    wm_fdtd_overlay overlay = {.cutting = scratch};
    wm_fdtd_narrow_to_box(geometry, &geometry->everywhere, cells, &overlay);
    WM_FOR_EACH_INDEX(index, *cells) {
        double density = 0;
        WM_TRY(density_at(geometry->grid, sheet, index, &density));
        if (density == 0)
            continue;
        wm_fdtd_mixture mixture;
        wm_fdtd_response response;
        wm_fdtd_mix(geometry, &overlay, scratch + overlay.count, sheet->component, index, &mixture);
        wm_fdtd_respond(geometry, &mixture, sheet->component, &response);
        const int stored[3] = {index[0] + shift[0], index[1] + shift[1], index[2] + shift[2]};
        WM_APPEND(terms, (current_term){wm_fdtd_address(part->layout, sheet->component, stored),
                                        sheet->column, density * response.curl_weight});
    }
    return WM_OK;
}

// H is updated in the low ghosts too, and those of a periodic side stand for the grid's far end.
static wm_status list_patch(const wm_fdtd_part *part, const patch *sheet, int *scratch,
                            current_terms *terms) {
    const wm_fdtd_grid *grid = &part->plan->grid;
    const wm_fdtd_box cover = wm_fdtd_cover(grid, sheet->component, &sheet->span);
    for (int image = 0; image < 8; image++) {
        wm_fdtd_box held = sheet->component < WM_HX ? part->layout->own : part->layout->updated;
        int shift[3];
        for (int axis = 0; axis < 3; axis++) {
            shift[axis] = image >> axis & 1 ? -grid->axes[axis].points : 0;
            held.first[axis] -= shift[axis];
            held.end[axis] -= shift[axis];
        }
        const wm_fdtd_box cells = wm_fdtd_box_overlap(&cover, &held);
        if (wm_fdtd_box_count(&cells) > 0)
            WM_TRY(list_cells(part, sheet, &cells, shift, scratch, terms));
    }
    return WM_OK;
}

static int by_address_and_column(const void *first, const void *second) {
    const current_term *a = first, *b = second;
    return a->address != b->address ? (a->address > b->address ? 1 : -1)
                                    : (a->column > b->column) - (a->column < b->column);
}

// Sources that meet at a point are added by one work item, in their order.
static wm_status upload_terms(wm_fdtd_part *part, current_terms *terms, wm_arena *arena,
                              wm_fdtd_currents *currents) {
    if (terms->count == 0)
        return WM_OK;
    int narrow = 0;
    WM_TRY(wm_narrow_to_int(terms->count, "the number of a partition's source points", &narrow));
    qsort(terms->items, terms->count, sizeof *terms->items, by_address_and_column);
    uint64_t *addresses = NULL;
    uint32_t *starts = NULL, *columns = NULL;
    double *weights = NULL;
    WM_TAKE(arena, addresses, terms->count);
    WM_TAKE(arena, starts, terms->count + 1);
    WM_TAKE(arena, columns, terms->count);
    WM_TAKE(arena, weights, terms->count);
    for (size_t index = 0; index < terms->count; index++) {
        if (index == 0 || terms->items[index].address != terms->items[index - 1].address)
            addresses[currents->count++] = terms->items[index].address;
        starts[currents->count] = (uint32_t)index + 1;
        columns[index] = terms->items[index].column;
        weights[index] = terms->items[index].weight;
    }
    WM_TRY(
        wm_fdtd_upload(part, "current addresses", WM_U64, currents->count, addresses, &currents->addresses));
    WM_TRY(wm_fdtd_upload(part, "current starts", WM_U32, currents->count + 1, starts, &currents->starts));
    WM_TRY(wm_fdtd_upload(part, "current columns", WM_U32, terms->count, columns, &currents->columns));
    return wm_fdtd_upload_reals(part, "current weights", terms->count, weights, &currents->weights);
}

static wm_status place_field(wm_fdtd_part *part, const wm_fdtd_sources *sources, bool electric,
                             wm_arena *arena, current_terms *terms) {
    int *scratch = NULL;
    WM_TAKE(arena, scratch, 2 * part->geometry->scene->body_count);
    terms->count = 0;
    for (size_t index = 0; index < part->plan->fdtd->source_count; index++) {
        const patch sheet = patch_of(sources, index, electric);
        if ((sheet.component < WM_HX) == electric)
            WM_TRY(list_patch(part, &sheet, scratch, terms));
    }
    return upload_terms(part, terms, arena, electric ? &part->electric_currents : &part->magnetic_currents);
}

wm_status wm_fdtd_currents_place(wm_fdtd_part *part, const wm_fdtd_sources *sources) {
    WM_TRY(wm_fdtd_upload(part, "signals", part->plan->grid.precision,
                          2 * part->plan->fdtd->source_count * WM_FDTD_SIGNAL_ROWS, NULL, &part->signals));
    wm_arena arena = {0};
    current_terms terms = {0};
    wm_status status = place_field(part, sources, false, &arena, &terms);
    if (status == WM_OK)
        status = place_field(part, sources, true, &arena, &terms);
    free(terms.items);
    wm_arena_free(&arena);
    return status;
}

wm_status wm_fdtd_currents_load(const wm_fdtd_part *part, const wm_fdtd_sources *sources) {
    if (part->magnetic_currents.count + part->electric_currents.count == 0)
        return WM_OK;
    return wm_fdtd_write_reals(part->signals, 0, sources->column_count * WM_FDTD_SIGNAL_ROWS, sources->rows);
}

wm_status wm_fdtd_currents_add(const wm_fdtd_part *part, const wm_fdtd_currents *currents, int row) {
    return WM_FDTD_LAUNCH(part, "add_currents", wm_range_of(currents->count),
                          WM_BUFFER("addresses", currents->addresses), WM_BUFFER("starts", currents->starts),
                          WM_BUFFER("columns", currents->columns), WM_BUFFER("weights", currents->weights),
                          WM_UNSIGNED("count", currents->count), WM_BUFFER("signals", part->signals),
                          WM_UNSIGNED("row", 2 * part->plan->fdtd->source_count * (size_t)row));
}
