// The surface impedance of metal walls. Like H itself, it is also advanced in the low ghosts.
#include "engine/fdtd/terms/points.h"

#include <stdlib.h>

enum { CONSTANTS = 1 + 2 * WM_FDTD_SKIN_POLES };

static bool has_skins(const wm_fdtd_geometry *geometry) {
    return geometry->skin_count > 0;
}

static wm_status upload_constants(wm_fdtd_subdomain *subdomain, wm_buffer **buffer) {
    const wm_fdtd_geometry *geometry = subdomain->geometry;
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    double(*all)[CONSTANTS] = NULL;
    WM_TAKE(&scratch, all, geometry->skin_count);
    for (int skin = 0; skin < geometry->skin_count; skin++) {
        const wm_fdtd_skin_step step =
            wm_fdtd_skin_step_of(&geometry->skins[skin], geometry->grid->time_step);
        all[skin][0] = step.resistance;
        for (int pole = 0; pole < WM_FDTD_SKIN_POLES; pole++) {
            all[skin][1 + pole] = step.gains[pole];
            all[skin][1 + WM_FDTD_SKIN_POLES + pole] = step.rates[pole];
        }
    }
    return wm_fdtd_upload_reals(subdomain, "skin constants", CONSTANTS * (size_t)geometry->skin_count, *all,
                                buffer);
}

// The ghosts beyond a periodic side have ids of their own, as a Bloch phase makes their states differ.
static wm_status open_skin(const wm_fdtd_term *term, wm_fdtd_subdomain *subdomain,
                           const wm_fdtd_raster *raster) {
    wm_fdtd_points *points = &subdomain->points[term->slot];
    for (size_t strip = 0; strip < raster->strip_count; strip++)
        points->count += raster->strips[strip].walls.count;
    int narrow = 0;
    WM_TRY(wm_narrow_to_int(points->count, "the number of a partition's points on metal walls", &narrow));
    WM_TRY_MEMORY(points->ids = calloc(points->count + 1, sizeof *points->ids));
    WM_TRY_MEMORY(points->are_copies = calloc(points->count + 1, sizeof *points->are_copies));
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    uint64_t *addresses = NULL;
    uint16_t *skins = NULL;
    double *weights = NULL;
    WM_TAKE(&scratch, addresses, points->count);
    WM_TAKE(&scratch, skins, points->count);
    WM_TAKE(&scratch, weights, points->count);
    wm_fdtd_box whole = wm_fdtd_all_points(&subdomain->plan->grid);
    whole.first[0] = whole.first[1] = whole.first[2] = -1;
    size_t point = 0;
    for (const wm_fdtd_strip *strip = raster->strips; strip < raster->strips + raster->strip_count; strip++)
        for (size_t index = 0; index < strip->walls.count; index++, point++) {
            const wm_fdtd_wall_point *wall = &strip->walls.items[index];
            addresses[point] = wm_fdtd_address(subdomain->layout, wall->component, wall->index);
            skins[point] = (uint16_t)wall->skin;
            weights[point] = wall->weight;
            points->ids[point] = wm_fdtd_box_place(&whole, wall->index) * 3 + (unsigned)wall->component % 3;
            for (int axis = 0; axis < 3; axis++)
                points->are_copies[point] |=
                    wall->index[axis] >= 0 && wall->index[axis] < subdomain->layout->own.first[axis];
        }
    WM_TRY(wm_fdtd_upload(subdomain, "skin addresses", WM_U64, point, addresses, &points->addresses));
    WM_TRY(wm_fdtd_upload(subdomain, "skin numbers", WM_U16, point, skins, &points->kinds));
    WM_TRY(wm_fdtd_upload_reals(subdomain, "skin weights", point, weights, &points->weights));
    WM_TRY(wm_fdtd_upload_reals(subdomain, "skin states", WM_FDTD_SKIN_POLES * point, NULL, &points->states));
    return upload_constants(subdomain, &points->constants);
}

const wm_fdtd_term_type wm_fdtd_skin_term = {.name = "skin",
                                             .acts_in = has_skins,
                                             .kernels = "fdtd/terms/skin.cl",
                                             .state_count = WM_FDTD_SKIN_POLES,
                                             .magnetic = true,
                                             .in_sweeps = true,
                                             .open = open_skin,
                                             .apply = wm_fdtd_points_apply,
                                             .save = wm_fdtd_points_save};
