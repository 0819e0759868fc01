#include "engine/fdtd/materials/scene_symmetry.h"

#include <math.h>

// Points in all bodies together, and the fewest and most along each edge of one.
enum { SAMPLE_BUDGET = 1 << 17, FEWEST_SAMPLES = 3, MOST_SAMPLES = 128 };
// In cells: a surface may miss its image by this much, as the facets of a mesh do.
static const double leeway = 0.02;

typedef struct inspection {
    const wm_fdtd_geometry *geometry;
    int axis;
    wm_location where;
    double middle;
    int samples;
    wm_fdtd_overlay own, image;
} inspection;

static double leeway_at(const wm_fdtd_grid *grid, int axis, double position) {
    return leeway * wm_fdtd_width(grid, axis, wm_fdtd_coordinate(grid, axis, position));
}

// Gives -1 if the material is at the point's image or near it, and otherwise the solid that is there.
static int find_mismatch(const inspection *look, const double point[3], const wm_optics *optics) {
    const wm_fdtd_grid *grid = look->geometry->grid;
    int found = -1;
    for (int corner = -1; corner < 1 << grid->dimensions; corner++) {
        double image[3] = {point[0], point[1], point[2]};
        image[look->axis] = 2 * look->middle - point[look->axis];
        for (int axis = 0; corner >= 0 && axis < wm_fdtd_axis_count(grid->dimensions); axis++)
            image[axis] += (corner >> axis & 1 ? 1 : -1) * leeway_at(grid, axis, image[axis]);
        const int solid = wm_fdtd_solid_at(look->geometry, &look->image, image);
        if (wm_fdtd_optics_of(look->geometry, solid) == optics)
            return -1;
        found = corner < 0 ? solid : found;
    }
    return found;
}

static const char *name_of(const wm_fdtd_geometry *geometry, int solid) {
    return solid > 0 ? geometry->scene->bodies[solid - 1].name : "the background";
}

// The outermost samples lie just within the body's bounds, so that a displaced face shows.
static wm_status inspect_bounds(const inspection *look, const wm_bounds *bounds) {
    const wm_fdtd_geometry *geometry = look->geometry;
    const int samples = look->samples;
    const wm_fdtd_box lattice = {.end = {samples, samples, geometry->grid->dimensions == 3 ? samples : 1}};
    WM_FOR_EACH_INDEX(index, lattice) {
        double point[3] = {0};
        for (int axis = 0; axis < wm_fdtd_axis_count(geometry->grid->dimensions); axis++) {
            const double share = 1e-4 + 0.9997 * index[axis] / (samples - 1);
            point[axis] = bounds->min[axis] + share * (bounds->max[axis] - bounds->min[axis]);
        }
        const int solid = wm_fdtd_solid_at(geometry, &look->own, point);
        const int other = find_mismatch(look, point, wm_fdtd_optics_of(geometry, solid));
        if (other >= 0)
            return wm_refuse_at(
                look->where,
                "the bodies are not symmetric about the mirror at %c = %g m: (%g, %g, %g) m lies "
                "in %s, and its image in %s",
                "xyz"[look->axis], look -> middle, point[0], point[1], point[2], name_of(geometry, solid),
                name_of(geometry, other));
    }
    return WM_OK;
}

static wm_status inspect_body(inspection *look, const wm_shape *shape) {
    const wm_fdtd_geometry *geometry = look->geometry;
    wm_bounds bounds = {0}, around = {0};
    for (int direction = 0; direction < wm_fdtd_axis_count(geometry->grid->dimensions); direction++) {
        const wm_fdtd_axis *axis = &geometry->grid->axes[direction];
        bounds.min[direction] = fmax(shape->min[direction], axis->min);
        bounds.max[direction] = fmin(shape->max[direction], axis->max);
        if (bounds.min[direction] >= bounds.max[direction])
            return WM_OK;
        around.min[direction] = bounds.min[direction] - axis->widest;
        around.max[direction] = bounds.max[direction] + axis->widest;
    }
    wm_fdtd_narrow(geometry, &geometry->everywhere, &around, false, &look->own);
    const double low = around.min[look->axis];
    around.min[look->axis] = 2 * look->middle - around.max[look->axis];
    around.max[look->axis] = 2 * look->middle - low;
    wm_fdtd_narrow(geometry, &geometry->everywhere, &around, false, &look->image);
    return inspect_bounds(look, &bounds);
}

static double total_admittance(const wm_fdtd_subcell *subcell, double frequency) {
    double sum = 0;
    for (int slot = 0; slot < subcell->load_count; slot++) {
        const wm_fdtd_load *load = subcell->loads[slot].load;
        for (int branch = 0; branch < load->branch_count; branch++)
            sum += subcell->loads[slot].share *
                   cabs(wm_fdtd_branch_susceptibility(&load->branches[branch], frequency));
    }
    return sum;
}

static bool are_alike(double first, double second) {
    return fabs(first - second) <= 1e-4 * fmax(fabs(first), fabs(second));
}

static wm_status inspect_subcell(const inspection *look, int component, const int index[3]) {
    const wm_fdtd_grid *grid = look->geometry->grid;
    int image[3] = {index[0], index[1], index[2]};
    image[look->axis] =
        grid->axes[look->axis].cells - index[look->axis] - (wm_fdtd_stagger(grid, component, look->axis) > 0);
    const int ends[2] = {WM_MIN(image[look->axis], index[look->axis]),
                         WM_MAX(image[look->axis], index[look->axis])};
    if (ends[0] < 0 || ends[1] >= grid->axes[look->axis].points)
        return WM_OK;
    wm_fdtd_subcell own, other;
    wm_fdtd_subcell_at(&look->geometry->subcells, component, index, &own);
    wm_fdtd_subcell_at(&look->geometry->subcells, component, image, &other);
    const double frequency = 0.01 / grid->time_step;
    if (own.shorted == other.shorted && (own.shorted || are_alike(1 + own.excess, 1 + other.excess)) &&
        are_alike(total_admittance(&own, frequency), total_admittance(&other, frequency)))
        return WM_OK;
    double point[3] = {0};
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++)
        point[axis] = wm_fdtd_position(grid, axis, index[axis] + wm_fdtd_stagger(grid, component, axis));
    return wm_refuse_at(
        look->where,
        "the sheets, wires, elements and ports are not symmetric about the mirror at %c = %g m: on "
        "the grid, (%g, %g, %g) m differs from its image%s",
        "xyz"[look->axis], look -> middle, point[0], point[1], point[2],
        grid -> axes[look->axis].cells % 2 ? "; the cells are odd in number, so no node lies in the mirror"
                                           : "");
}

static wm_status inspect_subcells(const inspection *look) {
    const wm_fdtd_subcells *subcells = &look->geometry->subcells;
    const wm_fdtd_box whole = wm_fdtd_all_points(look->geometry->grid);
    for (size_t change = 0; change < subcells->change_count; change++) {
        int index[3];
        wm_fdtd_box_index(&whole, subcells->changes[change].key / WM_COMPONENTS, index);
        WM_TRY(inspect_subcell(look, (int)(subcells->changes[change].key % WM_COMPONENTS), index));
    }
    for (size_t sheet = 0; sheet < subcells->sheet_count; sheet++) {
        const wm_fdtd_box cells = wm_fdtd_box_overlap(&subcells->sheets[sheet].cells, &whole);
        for (int component = WM_EX; component <= WM_EZ; component++)
            WM_FOR_EACH_INDEX(index, cells) {
                WM_TRY(inspect_subcell(look, component, index));
            }
    }
    return WM_OK;
}

static wm_status inspect(inspection *look) {
    const wm_fdtd_geometry *geometry = look->geometry;
    const size_t count = geometry->scene->body_count;
    const double samples = pow(SAMPLE_BUDGET / fmax((double)count, 1), 1.0 / geometry->grid->dimensions);
    look->samples = (int)fmin(fmax(samples, FEWEST_SAMPLES), MOST_SAMPLES);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    WM_TAKE(&arena, look->own.cutting, count);
    WM_TAKE(&arena, look->image.cutting, count);
    for (size_t body = 0; body < count; body++)
        WM_TRY(inspect_body(look, &geometry->solids[body + 1].shape));
    return inspect_subcells(look);
}

wm_status wm_fdtd_check_scene_symmetry(const wm_fdtd_geometry *geometry, const wm_fdtd_mirror mirrors[3]) {
    for (int direction = 0; direction < 3; direction++) {
        const wm_fdtd_axis *axis = &geometry->grid->axes[direction];
        inspection look = {geometry, direction, mirrors[direction].where,
                           .middle = (axis->min + axis->max) / 2};
        WM_TRY(axis->mirrored ? inspect(&look) : WM_OK);
    }
    return WM_OK;
}
