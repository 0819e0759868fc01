#include "io/render/glyphs.h"

#include "engine/case/fdtd.h"
#include "engine/case/particle_table.h"
#include "engine/geometry/voxels.h"

// In sizes of the domain.
static const double sheet_half_thickness = 1.5e-3, least_wire_radius = 3e-3;
// Cells along the longest side of a set of particles.
enum { MOST_CELLS = 600 };

static double size_of_domain(const wm_case *description) {
    const wm_bounds domain = wm_bounds_of(description->domain_min, description->domain_max);
    return wm_bounds_longest_edge(&domain);
}

static wm_status make_shape(wm_arena *arena, wm_shape value, const wm_shape **shape) {
    WM_COPY(arena, *shape, &value, 1);
    return WM_OK;
}

wm_status wm_glyph_of_sheet(const wm_case *description, const wm_fdtd_sheet *sheet, wm_arena *arena,
                            const wm_shape **shape) {
    wm_bounds bounds = wm_bounds_of(sheet->region.min, sheet->region.max);
    for (int axis = 0; sheet->outline && axis < 3; axis++)
        if (axis != sheet->axis) {
            bounds.min[axis] = fmax(bounds.min[axis], sheet->outline->min[axis]);
            bounds.max[axis] = fmin(bounds.max[axis], sheet->outline->max[axis]);
        }
    bounds.min[sheet->axis] -= sheet_half_thickness * size_of_domain(description);
    bounds.max[sheet->axis] += sheet_half_thickness * size_of_domain(description);
    return make_shape(arena, wm_box_shape(description->dimensions, bounds), shape);
}

// In 2-D it is a strip, or a disc for a wire along z.
wm_status wm_glyph_of_wire(const wm_case *description, const wm_fdtd_wire *wire, size_t piece,
                           wm_arena *arena, const wm_shape **shape) {
    const int dimensions = description->dimensions;
    const double radius = fmax(wire->radius.value, least_wire_radius * size_of_domain(description)),
                 *from = wire->points[piece], *to = wire->points[WM_MIN(piece + 1, wire->point_count - 1)];
    const bool is_point = from[0] == to[0] && from[1] == to[1] && (dimensions == 2 || from[2] == to[2]);
    return make_shape(arena,
                      is_point ? wm_sphere_shape(dimensions, from, radius)
                               : wm_cylinder_shape(dimensions, from, to, radius),
                      shape);
}

wm_status wm_glyph_of_body(const wm_case *description, const wm_shape *body, wm_arena *arena,
                           const wm_shape **shape) {
    *shape = body;
    for (int axis = 0; axis < 3; axis++)
        if (body->is_prism[axis] && body->min[axis] == body->max[axis]) {
            wm_shape slab = *body;
            slab.min[axis] -= sheet_half_thickness * size_of_domain(description);
            slab.max[axis] += sheet_half_thickness * size_of_domain(description);
            return make_shape(arena, slab, shape);
        }
    return WM_OK;
}

// Each particle is a cube a little wider than the spacing, so that a disordered set shows no gaps.
static void add_particle(wm_voxels *cells, const double position[3], double half_width) {
    int64_t low[3] = {0}, high[3] = {0}, cell[3];
    for (int axis = 0; axis < 3 && axis < cells->dimensions; axis++) {
        const double place = (position[axis] - cells->origin[axis]) / cells->step[axis],
                     reach = half_width / cells->step[axis];
        if (place < -reach || place > (double)cells->end[axis] + reach)
            return;
        low[axis] = WM_MAX(llround(place - reach), 0);
        high[axis] = WM_MIN(llround(place + reach), cells->end[axis]) - 1;
    }
    for (cell[2] = low[2]; cell[2] <= high[2]; cell[2]++)
        for (cell[1] = low[1]; cell[1] <= high[1]; cell[1]++)
            for (cell[0] = low[0]; cell[0] <= high[0]; cell[0]++)
                wm_voxels_add(cells, cell);
}

wm_status wm_glyph_of_fluid(const wm_case *description, const wm_sph_fluid *fluid, wm_arena *arena,
                            const wm_shape **shape) {
    *shape = &fluid->shape;
    if (!fluid->particles)
        return WM_OK;
    const double spacing = description->sph->spacing.value,
                 step = fmax(spacing / 2, size_of_domain(description) / MOST_CELLS);
    wm_voxels *cells = NULL;
    WM_TAKE(arena, cells, 1);
    cells->dimensions = description->dimensions;
    for (int axis = 0; axis < 3; axis++) {
        cells->origin[axis] = description->domain_min[axis];
        cells->step[axis] = step;
        cells->end[axis] =
            1 + (int64_t)((description->domain_max[axis] - description->domain_min[axis]) / step);
    }
    WM_TRY(wm_voxels_allocate(arena, cells));
    for (size_t row = 0; row < fluid->particles->count; row++)
        if (wm_shape_contains(&fluid->shape, fluid->particles->positions[row]))
            add_particle(cells, fluid->particles->positions[row], fmax(0.7 * spacing, step));
    return make_shape(arena, wm_voxel_shape(cells), shape);
}

wm_status wm_glyph_of_design(const wm_case *description, wm_arena *arena, const wm_shape **shape) {
    const wm_fdtd_design *design = description->fdtd->scene.design;
    wm_voxels *voxels = NULL;
    WM_COPY(arena, voxels, &(wm_voxels){.dimensions = description->dimensions}, 1);
    for (int axis = 0; axis < 3; axis++) {
        voxels->origin[axis] = design->min[axis];
        voxels->step[axis] = design->pixels.sizes[axis];
        voxels->end[axis] = design->pixels.counts[axis];
    }
    WM_TRY(wm_voxels_allocate(arena, voxels));
    for (size_t place = 0; place < wm_pixel_count(&design->pixels); place++) {
        int index[3];
        wm_pixel_index(&design->pixels, place, index);
        if (design->densities[place] >= 0.5)
            wm_voxels_add(voxels, (const int64_t[]){index[0], index[1], index[2]});
    }
    const wm_shape made = wm_voxel_shape(voxels);
    WM_COPY(arena, *shape, &made, 1);
    return WM_OK;
}
