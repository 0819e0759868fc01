#include "engine/fdtd/update/currents.h"

#include "engine/fdtd/materials/sampler.h"
#include "engine/fdtd/update/bloch.h"

#include <stdlib.h>

typedef struct current_entry {
    uint64_t address, place; // the latter in the list
    uint32_t column;
    double weight;
} current_entry;

typedef WM_LIST(current_entry) current_entries;

// `cells` lie in the grid, and the partition keeps them `shift` further on.
static wm_status list_cells(const wm_fdtd_subdomain *subdomain, const wm_fdtd_source *source,
                            wm_fdtd_visit visit, const wm_fdtd_box *cells, const int shift[3],
                            wm_fdtd_sampler *sampler, current_entries *entries) {
    const wm_fdtd_span span = wm_fdtd_span_of(&subdomain->plan->grid, &source->spec->region, true);
    wm_fdtd_sampler_narrow(sampler, cells);
    WM_FOR_EACH_INDEX(index, *cells) {
        wm_fdtd_drive drive;
        drive.count = 0;
        WM_TRY(source->type->drive(source, visit, index, &drive));
        if (drive.count == 0)
            continue;
        wm_fdtd_sampler_visit(sampler, visit.component, index);
        const int stored[3] = {index[0] + shift[0], index[1] + shift[1], index[2] + shift[2]};
        const double share = wm_fdtd_source_share(subdomain, &span, visit.component, stored);
        for (int entry = 0; share != 0 && entry < drive.count; entry++)
            WM_APPEND(entries,
                      (current_entry){wm_fdtd_address(subdomain->layout, visit.component, stored),
                                      entries->count,
                                      (uint32_t)source->first_column + (uint32_t)drive.columns[entry],
                                      drive.weights[entry] * sampler->response.curl_weight * share});
    }
    return WM_OK;
}

// Ghosts that are updated have their currents too, and those of a periodic side stand for the grid's far end.
static wm_status list_box(const wm_fdtd_subdomain *subdomain, const wm_fdtd_source *source,
                          wm_fdtd_visit visit, const wm_fdtd_box *cover, wm_fdtd_sampler *sampler,
                          current_entries *entries) {
    const wm_fdtd_grid *grid = &subdomain->plan->grid;
    const wm_fdtd_layout *layout = subdomain->layout;
    const wm_fdtd_box images = {{-1, -1, -1}, {2, 2, 2}};
    WM_FOR_EACH_INDEX(image, images) {
        wm_fdtd_box held = visit.component < WM_HX ? *wm_fdtd_electric_cells(layout) : layout->updated;
        int shift[3];
        for (int axis = 0; axis < 3; axis++) {
            shift[axis] = image[axis] * grid->axes[axis].points;
            held.first[axis] -= shift[axis];
            held.end[axis] -= shift[axis];
        }
        const wm_fdtd_box cells = wm_fdtd_box_overlap(cover, &held);
        if (wm_fdtd_box_count(&cells) > 0)
            WM_TRY(list_cells(subdomain, source, visit, &cells, shift, sampler, entries));
    }
    return WM_OK;
}

// Sources that meet at a point are added by one work item, in their order.
static wm_status upload_entries(wm_fdtd_subdomain *subdomain, current_entries *entries, wm_arena *arena,
                                wm_fdtd_currents *currents) {
    if (entries->count == 0)
        return WM_OK;
    int narrow = 0;
    WM_TRY(wm_narrow_to_int(entries->count, "the number of a partition's source points", &narrow));
    qsort(entries->items, entries->count, sizeof *entries->items, wm_fdtd_by_address);
    uint64_t *addresses = NULL;
    uint32_t *starts = NULL, *columns = NULL;
    double *weights = NULL;
    WM_TAKE(arena, addresses, entries->count);
    WM_TAKE(arena, starts, entries->count + 1);
    WM_TAKE(arena, columns, entries->count);
    WM_TAKE(arena, weights, entries->count);
    for (size_t index = 0; index < entries->count; index++) {
        if (index == 0 || entries->items[index].address != entries->items[index - 1].address)
            addresses[currents->count++] = entries->items[index].address;
        starts[currents->count] = (uint32_t)index + 1;
        columns[index] = entries->items[index].column;
        weights[index] = entries->items[index].weight;
    }
    WM_TRY(wm_fdtd_upload(subdomain, "current addresses", WM_U64, currents->count, addresses,
                          &currents->addresses));
    WM_TRY(
        wm_fdtd_upload(subdomain, "current starts", WM_U32, currents->count + 1, starts, &currents->starts));
    WM_TRY(wm_fdtd_upload(subdomain, "current columns", WM_U32, entries->count, columns, &currents->columns));
    return wm_fdtd_upload_reals(subdomain, "current weights", entries->count, weights, &currents->weights);
}

static wm_status place_field(wm_fdtd_subdomain *subdomain, const wm_fdtd_sources *sources, bool electric) {
    wm_fdtd_sampler sampler;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    WM_TRY(wm_fdtd_sampler_open(subdomain->geometry, &arena, &sampler));
    WM_SCOPED(wm_list_free) current_entries entries = {0};
    for (const wm_fdtd_source *source = sources->items; source < sources->items + sources->count; source++)
        WM_FOR_COMPONENTS (component, subdomain->plan->grid.components & WM_FDTD_ELECTRIC_MASK
                                                                             << (electric ? 0 : WM_HX)) {
            wm_fdtd_visit visit = {subdomain->geometry->excitation, component, 0};
            for (wm_fdtd_box cover; source->type->cover(source, visit.component, visit.box, &cover);
                 visit.box++)
                WM_TRY(list_box(subdomain, source, visit, &cover, &sampler, &entries));
        }
    return upload_entries(subdomain, &entries, &arena, &subdomain->currents[electric]);
}

wm_status wm_fdtd_currents_place(wm_fdtd_subdomain *subdomain, const wm_fdtd_sources *sources) {
    WM_TRY(wm_fdtd_upload_reals(subdomain, "signals", sources->column_count * WM_FDTD_BATCH_STEPS, NULL,
                                &subdomain->signals));
    WM_TRY(place_field(subdomain, sources, false));
    return place_field(subdomain, sources, true);
}

wm_status wm_fdtd_currents_load(const wm_fdtd_subdomain *subdomain, const wm_fdtd_sources *sources) {
    if (subdomain->currents[0].count + subdomain->currents[1].count == 0)
        return WM_OK;
    return wm_fdtd_write_reals(subdomain->signals, 0, sources->column_count * WM_FDTD_BATCH_STEPS,
                               sources->rows);
}

wm_status wm_fdtd_currents_add(const wm_fdtd_subdomain *subdomain, bool electric, int row) {
    const wm_fdtd_currents *currents = &subdomain->currents[electric];
    return WM_FDTD_LAUNCH(subdomain, "add_currents", wm_range_of(currents->count),
                          WM_FDTD_CURRENT_ARGUMENTS("", currents), WM_UNSIGNED("count", currents->count),
                          WM_BUFFER("signals", subdomain->signals),
                          WM_UNSIGNED("row", wm_fdtd_signal_count(subdomain) * (size_t)row));
}
