#include "engine/fdtd/materials/design.h"

// Where nothing but one material is left, layers make no difference.
static const double least_variance = 1e-12;

// A cell, in pixels.
typedef struct footprint {
    const wm_fdtd_design *design;
    double low[3], high[3];
    wm_fdtd_box pixels;
    int along;
} footprint;

static footprint footprint_of(const wm_fdtd_geometry *geometry, int component, const int index[3]) {
    const wm_fdtd_grid *grid = geometry->grid;
    const wm_fdtd_design *design = geometry->scene->design;
    footprint cell = {design, {0, 0, 0}, {1, 1, 1}, {.end = {1, 1, 1}}, component % 3};
    const double below = geometry->method.smoothing ? 0.5 : 0, above = fmax(below, WM_FDTD_NUDGE);
    for (int axis = 0; axis < 3; axis++) {
        const int count = design->pixels.counts[axis];
        if (count == 1)
            continue;
        const double centre = wm_fdtd_wrap(grid, axis, index[axis]) + wm_fdtd_stagger(grid, component, axis),
                     size = design->pixels.sizes[axis];
        double low = (wm_fdtd_position(grid, axis, centre - below) - design->min[axis]) / size,
               high = (wm_fdtd_position(grid, axis, centre + above) - design->min[axis]) / size;
        if (!design->pixels.wraps[axis]) {
            // The first node of a periodic axis is also its last.
            const double period = centre == 0 && high <= 0 && wm_fdtd_is_periodic(grid, axis)
                                      ? (grid->axes[axis].max - grid->axes[axis].min) / size
                                      : 0;
            low = fmin(fmax(low + period, 0), count - WM_FDTD_ROUNDING);
            high = fmax(fmin(high + period, count), WM_FDTD_ROUNDING);
        }
        cell.low[axis] = low;
        cell.high[axis] = high;
        cell.pixels.first[axis] = (int)floor(low);
        cell.pixels.end[axis] = (int)ceil(high);
    }
    return cell;
}

static double share_along(const footprint *cell, int axis, int index) {
    return (WM_MIN(cell->high[axis], index + 1) - WM_MAX(cell->low[axis], index)) /
           (cell->high[axis] - cell->low[axis]);
}

// The mean density of one layer across the component. If `gradient` is given, it gains `slope` times the
// derivative of that.
static double visit_layer(const footprint *cell, int layer, double slope, double *gradient) {
    const wm_pixels *pixels = &cell->design->pixels;
    wm_fdtd_box box = cell->pixels;
    box.first[cell->along] = layer;
    box.end[cell->along] = layer + 1;
    double mean = 0;
    WM_FOR_EACH_INDEX(index, box) {
        int pixel[3];
        double share = 1;
        for (int axis = 0; axis < 3; axis++) {
            pixel[axis] = wm_pixel_within(pixels, axis, index[axis]);
            share *= axis == cell->along ? 1 : share_along(cell, axis, index[axis]);
        }
        mean += share * cell->design->densities[wm_pixel_place(pixels, pixel)];
        if (gradient)
            gradient[wm_pixel_place(pixels, pixel)] += share * slope;
    }
    return mean;
}

// The variance of the layers over that of a binary mixture is the share of the harmonic mean that makes
// layers in series right to second order in the contrast. It needs no normal, and is smooth.
static wm_fdtd_pixel_mean measure(const footprint *cell) {
    double mean = 0, square = 0;
    for (int layer = cell->pixels.first[cell->along]; layer < cell->pixels.end[cell->along]; layer++) {
        const double density = visit_layer(cell, layer, 0, NULL),
                     share = share_along(cell, cell->along, layer);
        mean += share * density;
        square += share * density * density;
    }
    const double most = mean * (1 - mean);
    if (most <= least_variance)
        return (wm_fdtd_pixel_mean){round(mean), 0};
    return (wm_fdtd_pixel_mean){mean, fmin(fmax((square - mean * mean) / most, 0), 1)};
}

wm_fdtd_pixel_mean wm_fdtd_design_measure(const wm_fdtd_geometry *geometry, int component,
                                          const int index[3]) {
    const footprint cell = footprint_of(geometry, component, index);
    return measure(&cell);
}

void wm_fdtd_design_pull_back(const wm_fdtd_geometry *geometry, int component, const int index[3],
                              wm_fdtd_pixel_mean slopes, double *gradient) {
    const footprint cell = footprint_of(geometry, component, index);
    const wm_fdtd_pixel_mean mean = measure(&cell);
    const double most = mean.density * (1 - mean.density);
    for (int layer = cell.pixels.first[cell.along]; layer < cell.pixels.end[cell.along]; layer++) {
        const double excess = visit_layer(&cell, layer, 0, NULL) - mean.density,
                     layering = most > 0 ? (2 * excess - mean.layering * (1 - 2 * mean.density)) / most : 0;
        visit_layer(&cell, layer,
                    share_along(&cell, cell.along, layer) * (slopes.density + slopes.layering * layering),
                    gradient);
    }
}

int wm_fdtd_design_slot(const wm_fdtd_geometry *geometry, const wm_fdtd_average *average) {
    for (int slot = 0; slot < average->count; slot++)
        if (geometry->materials[average->materials[slot]].is_design)
            return slot;
    return -1;
}

static void add_material(int material, double fill, wm_fdtd_average *average) {
    int slot = 0;
    while (slot < average->count && average->materials[slot] != material)
        slot++;
    if (fill == 0 || slot == WM_FDTD_MOST_AVERAGED)
        return;
    average->fills[slot] = fill + (slot < average->count ? average->fills[slot] : 0);
    average->materials[slot] = material;
    average->count = WM_MAX(average->count, slot + 1);
}

static bool is_clear(const wm_fdtd_geometry *geometry, int material, int component) {
    return wm_optics_is_clear(wm_fdtd_material_along(geometry, material, component)->optics);
}

void wm_fdtd_design_mix(const wm_fdtd_geometry *geometry, int component, wm_fdtd_pixel_mean mean,
                        wm_fdtd_average *average) {
    const int own = wm_fdtd_design_slot(geometry, average), *ends = geometry->design_materials;
    const double fill = average->fills[own];
    average->count--;
    average->materials[own] = average->materials[average->count];
    average->fills[own] = average->fills[average->count];
    // With loss the largest fill would decide along the normal, and that has no derivative.
    bool are_clear = is_clear(geometry, ends[0], component) && is_clear(geometry, ends[1], component);
    for (int slot = 0; slot < average->count; slot++)
        are_clear &= is_clear(geometry, average->materials[slot], component);
    average->normal_share = are_clear ? 1 - (1 - average->normal_share) * (1 - fill * mean.layering) : 0;
    add_material(ends[0], fill * (1 - mean.density), average);
    add_material(ends[1], fill * mean.density, average);
}
