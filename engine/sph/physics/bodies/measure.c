// Finds what the bodies and the water before a paddle are like from the lattice sites, as the particles will
// be.
#include "engine/sph/physics/bodies/state.h"
#include "engine/util/exact_sum.h"

#include <math.h>

typedef struct moments {
    wm_exact_sum count, first[3], second[3][3];
} moments;

typedef struct cell_tally {
    const wm_sph *sph;
    moments *sums;
    double (*maxima)[2][3]; // of minus the position, and of the position
} cell_tally;

static wm_status visit_sites(const wm_sph *sph, wm_sph_site_visitor *visit, void *context) {
    return wm_sph_visit_sites(sph->description, &sph->lattice, (uint64_t)wm_ranks_self(sph->ranks),
                              (uint64_t)wm_ranks_count(sph->ranks), visit, context);
}

static wm_status add_cell(void *context, const wm_sph_site *site) {
    const cell_tally *tally = context;
    const wm_sph_lattice *lattice = &tally->sph->lattice;
    if (site->is_fluid || site->source >= wm_bodies_of(tally->sph)->count)
        return WM_OK;
    moments *sums = &tally->sums[site->source];
    double(*maxima)[3] = tally->maxima[site->source];
    wm_exact_sum_add(&sums->count, 1);
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        wm_exact_sum_add(&sums->first[axis], (double)site->index[axis]);
        for (int other = 0; other <= axis; other++)
            wm_exact_sum_add(&sums->second[axis][other],
                             (double)site->index[axis] * (double)site->index[other]);
        maxima[0][axis] = fmax(maxima[0][axis], -site->position[axis]);
        maxima[1][axis] = fmax(maxima[1][axis], site->position[axis]);
    }
    return WM_OK;
}

static wm_body_cells cells_from(const wm_sph_lattice *lattice, const moments *sums, double maxima[2][3]) {
    const double count = wm_exact_sum_value(&sums->count), *step = lattice->step;
    wm_body_cells cells = {.count = count, .volume = count * lattice->volume};
    double mean[3];
    for (int axis = 0; axis < lattice->dimensions && count > 0; axis++) {
        mean[axis] = wm_exact_sum_value(&sums->first[axis]) / count;
        cells.centroid[axis] = lattice->domain_min[axis] + (mean[axis] + 0.5) * step[axis];
        cells.min[axis] = -maxima[0][axis] - step[axis] / 2;
        cells.max[axis] = maxima[1][axis] + step[axis] / 2;
        for (int other = 0; other <= axis; other++)
            cells.spread[axis][other] = cells.spread[other][axis] =
                step[axis] * step[other] *
                (wm_exact_sum_value(&sums->second[axis][other]) / count - mean[axis] * mean[other]);
        cells.spread[axis][axis] += step[axis] * step[axis] / 12;
    }
    return cells;
}

wm_status wm_bodies_measure_cells(wm_sph *sph) {
    const size_t count = wm_bodies_of(sph)->count;
    cell_tally tally = {.sph = sph};
    WM_TAKE(&sph->arena, tally.sums, count);
    WM_TAKE(&sph->arena, tally.maxima, count);
    for (size_t index = 0; index < 6 * count; index++)
        tally.maxima[index / 6][index / 3 % 2][index % 3] = -INFINITY;
    WM_TRY(visit_sites(sph, add_cell, &tally));
    WM_TRY(
        wm_ranks_reduce(sph->ranks, tally.sums, count * sizeof(moments) / sizeof(int64_t), WM_I64, WM_SUM));
    WM_TRY(wm_ranks_reduce(sph->ranks, tally.maxima, 6 * count, WM_F64, WM_MAXIMUM));
    for (size_t index = 0; index < count; index++)
        wm_bodies_of(sph)->bodies[index].cells =
            cells_from(&sph->lattice, &tally.sums[index], tally.maxima[index]);
    return WM_OK;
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
    WM_TRY(visit_sites(sph, add_water, &(water_tally){sph, points, count, bounds}));
    WM_TRY(wm_ranks_reduce(sph->ranks, bounds, 2 * count, WM_F64, WM_MAXIMUM));
    const double half_step = sph->lattice.step[sph->lattice.dimensions - 1] / 2;
    for (size_t index = 0; index < count; index++) {
        bounds[index][0] = -bounds[index][0] - half_step;
        bounds[index][1] += half_step;
    }
    return WM_OK;
}
