// Sums the stretches of a cell's rays into parts, and into the bodies' measures.
#include "engine/sph/setup/fit/stages.h"

void wm_sph_measure_box(wm_sph_fit *fit, int32_t body, const wm_bounds *box, double weight) {
    wm_sph_body_measure *measure = &fit->bodies[body];
    double centre[3], half[3], volume = weight;
    wm_bounds_halve(box, centre, half);
    wm_subtract(centre, fit->lattice.domain_min, centre);
    for (int axis = 0; axis < 3 && axis < fit->lattice.dimensions; axis++)
        volume *= 2 * half[axis];
    measure->volume += volume;
    for (int axis = 0; axis < 3; axis++) {
        measure->first[axis] += volume * centre[axis];
        measure->second[axis][axis] += volume * half[axis] * half[axis] / 3;
        for (int other = 0; other < 3; other++)
            measure->second[axis][other] += volume * centre[axis] * centre[other];
    }
    wm_bounds_unite(&measure->bounds, box);
}

static double snapped(const wm_sph_fit *fit, const wm_sph_cell_rays *cell, const wm_sph_ray *ray, int end) {
    const double low = cell->box.min[ray->axis], high = cell->box.max[ray->axis], place = ray->ends[end];
    const double tolerance = WM_SPH_FACE_TOLERANCE * fit->lattice.spacing / 4;
    return place < low + tolerance ? low : place > high - tolerance ? high : place;
}

// Rays that cross a surface squarely measure it best. For a sheet the weights must not depend on which rays
// happen to hit it, or its mass would be too high.
static void weigh_axes(const wm_sph_fit *fit, const wm_sph_cell_rays *cell, const wm_sph_cut_cell *cut,
                       double weights[3]) {
    double crossings[3] = {0}, squareness[3] = {0}, total = 0;
    for (const wm_sph_ray *ray = cell->rays; ray < cell->rays + cell->count; ray++) {
        int stretches = 0;
        for (int index = 0; index < ray->count; index++)
            stretches += snapped(fit, cell, ray, index) < snapped(fit, cell, ray, index + 1);
        crossings[ray->axis] += stretches > 1 ? 1 : 0.01;
    }
    for (uint32_t index = 0; index < cut->facet_count; index++) {
        const wm_sph_facet *facet = &fit->facets.items[cut->first_facet + index];
        for (int axis = 0; facet->is_thin && axis < 3; axis++)
            squareness[axis] += facet->area * pow(facet->normal[axis], 4);
    }
    const bool has_sheet = squareness[0] + squareness[1] + squareness[2] > 0;
    for (int axis = 0; axis < 3; axis++)
        total += weights[axis] = has_sheet ? squareness[axis] : pow(crossings[axis], 3);
    for (int axis = 0; axis < 3; axis++)
        weights[axis] /= total;
}

static uint32_t sides_at(const wm_sph_fit *fit, const wm_sph_cut_cell *cut, const double point[3]) {
    uint32_t sides = 0;
    for (uint32_t index = 0; index < cut->facet_count && index < 32; index++) {
        const wm_sph_facet *facet = &fit->facets.items[cut->first_facet + index];
        double apart[3];
        wm_subtract(point, facet->centre, apart);
        sides |= (uint32_t)(facet->is_thin && wm_dot(apart, facet->normal) > 0) << index;
    }
    return sides;
}

// Until all are added, a part's centre is the sum of its shares times their centres.
static wm_status add_stretch(wm_sph_fit *fit, const wm_sph_cut_cell *cut, int32_t owner, const wm_bounds *box,
                             double share) {
    const int32_t fluids = (int32_t)fit->description->sph->fluid_count;
    double centre[3], half[3];
    wm_bounds_halve(box, centre, half);
    const uint32_t sides = owner >= fluids ? 0 : sides_at(fit, cut, centre);
    size_t index = cut->first_part;
    while (index < fit->parts.count &&
           (fit->parts.items[index].owner != owner || fit->parts.items[index].sides != sides))
        index++;
    if (index == fit->parts.count)
        WM_APPEND(&fit->parts, (wm_sph_part){.owner = owner, .sides = sides});
    wm_sph_part *part = &fit->parts.items[index];
    part->share += share;
    for (int axis = 0; axis < 3; axis++)
        part->centre[axis] += share * centre[axis];
    return WM_OK;
}

static wm_status add_ray(wm_sph_fit *fit, const wm_sph_cell_rays *cell, const wm_sph_cut_cell *cut,
                         const wm_sph_ray *ray, double weight) {
    const wm_sph_lattice *lattice = &fit->lattice;
    const int32_t fluids = (int32_t)fit->description->sph->fluid_count;
    wm_bounds box = {0};
    for (int axis = 0; axis < 3 && axis < lattice->dimensions; axis++) {
        box.min[axis] = ray->through[axis] - lattice->step[axis] / (2 * WM_SPH_RAYS_PER_AXIS);
        box.max[axis] = ray->through[axis] + lattice->step[axis] / (2 * WM_SPH_RAYS_PER_AXIS);
    }
    for (int index = 0; index < ray->count; index++) {
        const double from = snapped(fit, cell, ray, index), to = snapped(fit, cell, ray, index + 1);
        const int32_t owner = ray->owners[index];
        if (from >= to)
            continue;
        box.min[ray->axis] = from;
        box.max[ray->axis] = to;
        WM_TRY(add_stretch(fit, cut, owner, &box,
                           weight * (to - from) / (lattice->step[ray->axis] * WM_SPH_RAYS_PER_AXIS)));
        if (owner >= fluids)
            wm_sph_measure_box(fit, owner - fluids, &box,
                               weight * (lattice->dimensions == 3 ? WM_SPH_RAYS_PER_AXIS : 1));
    }
    return WM_OK;
}

wm_status wm_sph_find_parts(wm_sph_fit *fit, const wm_sph_cell_rays *cell, const wm_sph_cut_cell *cut) {
    double weights[3];
    weigh_axes(fit, cell, cut, weights);
    for (const wm_sph_ray *ray = cell->rays; ray < cell->rays + cell->count; ray++)
        WM_TRY(weights[ray->axis] > 1e-9 ? add_ray(fit, cell, cut, ray, weights[ray->axis]) : WM_OK);
    size_t kept = cut->first_part;
    for (size_t index = kept; index < fit->parts.count; index++) {
        wm_sph_part part = fit->parts.items[index];
        const bool is_whole = part.share > 1 - WM_SPH_LEAST_SHARE;
        const wm_point middle = wm_sph_cell_centre(&fit->lattice, cut->index);
        for (int axis = 0; axis < 3; axis++)
            part.centre[axis] = is_whole ? middle.at[axis] : part.centre[axis] / part.share;
        part.share = is_whole ? 1 : part.share;
        if (part.share >= WM_SPH_LEAST_SHARE)
            fit->parts.items[kept++] = part;
    }
    fit->parts.count = kept;
    return WM_OK;
}
