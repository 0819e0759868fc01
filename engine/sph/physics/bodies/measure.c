// Finds what the bodies and the water before a paddle are like.
#include "engine/sph/physics/bodies/state.h"

#include <math.h>

wm_body_bulk wm_bodies_measure(const wm_sph *sph, size_t index) {
    const wm_sph_body_measure *measure = &sph->fit->bodies[index];
    wm_body_bulk bulk = {.volume = measure->volume, .area = measure->area};
    for (int axis = 0; axis < sph->lattice.dimensions && bulk.volume > 0; axis++) {
        const double mean = measure->first[axis] / bulk.volume;
        bulk.centroid[axis] = sph->lattice.domain_min[axis] + mean;
        bulk.min[axis] = measure->bounds.min[axis];
        bulk.max[axis] = measure->bounds.max[axis];
        for (int other = 0; other < sph->lattice.dimensions; other++)
            bulk.spread[axis][other] =
                (measure->second[axis][other] - mean * measure->first[other]) / bulk.volume;
    }
    return bulk;
}

typedef struct water_tally {
    const wm_sph *sph;
    const double (*points)[3];
    size_t count;
    double (*maxima)[2]; // of minus the height, and of the height
} water_tally;

static wm_status add_water(void *context, const wm_sph_site *site) {
    const water_tally *tally = context;
    const wm_sph *sph = tally->sph;
    const int up = sph->lattice.dimensions - 1;
    if (!site->is_fluid || site->rest_density <= wm_bodies_of(sph)->shared.least_liquid_density)
        return WM_OK;
    for (size_t index = 0; index < tally->count; index++) {
        bool in_column = true;
        for (int axis = 0; axis < up; axis++)
            in_column &=
                fabs(site->position[axis] - tally->points[index][axis]) < 0.6 * sph->lattice.step[axis];
        if (in_column) {
            tally->maxima[index][0] = fmax(tally->maxima[index][0], -site->position[up]);
            tally->maxima[index][1] = fmax(tally->maxima[index][1], site->position[up]);
        }
    }
    return WM_OK;
}

wm_status wm_bodies_measure_water(wm_sph *sph, const double (*points)[3], size_t count, double (*bounds)[2]) {
    for (size_t index = 0; index < count; index++)
        bounds[index][0] = bounds[index][1] = -INFINITY;
    WM_TRY(wm_sph_visit_sites(sph->fit, (uint64_t)wm_ranks_self(sph->ranks),
                              (uint64_t)wm_ranks_count(sph->ranks), add_water,
                              &(water_tally){sph, points, count, bounds}, NULL));
    WM_TRY(wm_ranks_reduce(sph->ranks, bounds, 2 * count, WM_F64, WM_MAXIMUM));
    const double half_step = sph->lattice.step[sph->lattice.dimensions - 1] / 2;
    for (size_t index = 0; index < count; index++) {
        bounds[index][0] = -bounds[index][0] - half_step;
        bounds[index][1] += half_step;
    }
    return WM_OK;
}
