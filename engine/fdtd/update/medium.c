#include "engine/fdtd/update/medium.h"

#include "engine/fdtd/materials/raster.h"

#include <stdlib.h>
#include <string.h>

typedef struct pole_lists {
    uint64_t *addresses;
    uint32_t *starts;
    uint16_t *poles;
    double *curl_weights, *shares, *recurrences;
} pole_lists;

static wm_status upload_coefficients(wm_fdtd_subdomain *subdomain, const wm_fdtd_raster *raster) {
    if (!raster->block_of_site)
        return WM_OK;
    WM_TRY(wm_fdtd_upload(subdomain, "blocks", WM_U32,
                          subdomain->layout->cell_values / (size_t)subdomain->layout->lanes,
                          raster->block_of_site, &subdomain->blocks));
    size_t bytes = 0;
    for (size_t strip = 0; strip < raster->strip_count; strip++)
        bytes += raster->strips[strip].blocks.count;
    unsigned char *joined = malloc(bytes + 1), *next = joined;
    WM_TRY_MEMORY(joined);
    for (const wm_fdtd_strip *strip = raster->strips; strip < raster->strips + raster->strip_count; strip++)
        if (strip->blocks.count > 0)
            next = mempcpy(next, strip->blocks.items, strip->blocks.count);
    const wm_status status =
        wm_fdtd_upload(subdomain, "coefficients", WM_BYTES, bytes, joined, &subdomain->coefficients);
    free(joined);
    return status;
}

static void join_poles(const wm_fdtd_subdomain *subdomain, const wm_fdtd_raster *raster,
                       const pole_lists *lists) {
    size_t point = 0, term = 0;
    for (const wm_fdtd_strip *strip = raster->strips; strip < raster->strips + raster->strip_count; strip++) {
        for (size_t index = 0; index < strip->points.count; index++, point++) {
            lists->addresses[point] = strip->points.items[index].address;
            lists->curl_weights[point] = strip->points.items[index].curl_weight;
            lists->starts[point + 1] = lists->starts[point] + (uint32_t)strip->points.items[index].term_count;
        }
        for (size_t index = 0; index < strip->terms.count; index++, term++) {
            subdomain->poles.ids[term] = strip->terms.items[index].id;
            lists->poles[term] = (uint16_t)strip->terms.items[index].id;
            lists->shares[term] = strip->terms.items[index].share;
        }
    }
    for (int index = 0; index < subdomain->geometry->material_count; index++) {
        const wm_fdtd_material *material = &subdomain->geometry->materials[index];
        for (size_t pole = 0; pole < material->optics->pole_count; pole++) {
            const wm_fdtd_recurrence recurrence =
                wm_fdtd_recurrence_of(&material->optics->poles[pole], subdomain->plan->grid.time_step);
            memcpy(lists->recurrences + 4 * ((size_t)material->first_pole + pole), &recurrence,
                   sizeof recurrence);
        }
    }
    const wm_fdtd_subcells *subcells = &subdomain->geometry->subcells;
    for (const wm_fdtd_load *load = subcells->loads; load < subcells->loads + subcells->load_count; load++)
        for (int branch = 0; load->first_pole >= 0 && branch < load->branch_count; branch++) {
            const wm_fdtd_branch_step step =
                wm_fdtd_branch_step_of(&load->branches[branch], subdomain->plan->grid.time_step);
            memcpy(lists->recurrences + 4 * (size_t)(load->first_pole + branch * WM_FDTD_BRANCH_POLES),
                   step.poles, sizeof step.poles);
        }
}

static wm_status upload_poles(wm_fdtd_subdomain *subdomain, const wm_fdtd_raster *raster, wm_arena *arena) {
    wm_fdtd_poles *poles = &subdomain->poles;
    for (size_t strip = 0; strip < raster->strip_count; strip++) {
        poles->count += raster->strips[strip].points.count;
        poles->term_count += raster->strips[strip].terms.count;
    }
    int narrow = 0;
    WM_TRY(wm_narrow_to_int(poles->term_count, "the number of poles at a partition's points", &narrow));
    const size_t recurrence_values = 4 * (size_t)subdomain->geometry->pole_count;
    pole_lists lists;
    WM_TRY_MEMORY(poles->ids = calloc(poles->term_count + 1, sizeof *poles->ids));
    WM_TAKE(arena, lists.addresses, poles->count);
    WM_TAKE(arena, lists.starts, poles->count + 1);
    WM_TAKE(arena, lists.curl_weights, poles->count);
    WM_TAKE(arena, lists.poles, poles->term_count);
    WM_TAKE(arena, lists.shares, poles->term_count);
    WM_TAKE(arena, lists.recurrences, recurrence_values);
    join_poles(subdomain, raster, &lists);
    WM_TRY(wm_fdtd_upload(subdomain, "pole addresses", WM_U64, poles->count, lists.addresses,
                          &poles->addresses));
    WM_TRY(wm_fdtd_upload(subdomain, "pole starts", WM_U32, poles->count + 1, lists.starts, &poles->starts));
    WM_TRY(wm_fdtd_upload(subdomain, "pole numbers", WM_U16, poles->term_count, lists.poles, &poles->poles));
    WM_TRY(wm_fdtd_upload_reals(subdomain, "pole curl weights", poles->count, lists.curl_weights,
                                &poles->curl_weights));
    WM_TRY(wm_fdtd_upload_reals(subdomain, "pole shares", poles->term_count, lists.shares, &poles->shares));
    WM_TRY(wm_fdtd_upload_reals(subdomain, "pole recurrences", recurrence_values, lists.recurrences,
                                &poles->recurrences));
    return wm_fdtd_upload(subdomain, "pole states", subdomain->plan->grid.precision, 2 * poles->term_count,
                          NULL, &poles->states);
}

wm_status wm_fdtd_medium_lay(wm_fdtd_subdomain *subdomain) {
    const wm_fdtd_scene *scene = subdomain->geometry->scene;
    if (scene->body_count == 0 && !scene->background && !wm_fdtd_has_subcells(&subdomain->geometry->subcells))
        return WM_OK;
    wm_fdtd_raster raster;
    wm_arena arena = {0};
    wm_status status = wm_fdtd_rasterise(subdomain->geometry, subdomain->layout, &raster);
    if (status == WM_OK)
        status = upload_coefficients(subdomain, &raster);
    if (status == WM_OK && subdomain->geometry->pole_count > 0)
        status = upload_poles(subdomain, &raster, &arena);
    wm_arena_free(&arena);
    wm_fdtd_raster_free(&raster);
    return status;
}

wm_status wm_fdtd_advance_poles(const wm_fdtd_subdomain *subdomain) {
    const wm_fdtd_poles *poles = &subdomain->poles;
    return WM_FDTD_LAUNCH(subdomain, "advance_poles", wm_range_of(poles->count),
                          WM_FDTD_POLE_ARGUMENTS(poles), WM_UNSIGNED("count", poles->count));
}
