#include "engine/fdtd/materials/averaging.h"

#include "engine/fdtd/materials/cuts.h"
#include "engine/fdtd/materials/design.h"
#include "engine/fdtd/materials/layers.h"
#include "engine/fdtd/materials/mosaic.h"
#include "engine/fdtd/materials/plasmons.h"

#include <math.h>
#include <string.h>

enum { MOST_FACES = 32, BISECTIONS = 16, ROUGH_BISECTIONS = 7 };

// A first look at the cell gives the surfaces' areas as seen along each axis, and so the normal. A second
// one, at the cell scaled about its centre, fills the average.
typedef struct tally {
    const wm_fdtd_geometry *geometry;
    wm_fdtd_average *average;
    double projected[3];
    bool filling;
    double scale;
} tally;

// A cell split along each axis. Between the splits, boxes have no faces.
typedef struct lattice {
    const wm_fdtd_overlay *overlay;
    wm_fdtd_splits along[3];
    bool boxes_only;
    int bisections;
} lattice;

void wm_fdtd_make_pure(const wm_fdtd_geometry *geometry, int solid, wm_fdtd_average *average) {
    wm_fdtd_mark_seen(geometry, solid);
    average->count = 1;
    average->materials[0] = geometry->solids[solid].material;
    average->fills[0] = 1;
    average->normal_share = average->surplus = 0;
    wm_fdtd_subcell_clear(&average->subcell);
}

static void add_volume(tally *sum, int solid, double volume) {
    if (sum->filling && volume > 0 && !wm_fdtd_optics_of(sum->geometry, solid)->perfect_conductor)
        wm_fdtd_add_fill_of(sum->geometry, solid, volume, sum->average);
}

// A surface that is nearly a plane within the cell. Gives false elsewhere.
static bool measure_flat(tally *sum, const wm_fdtd_overlay *overlay, const wm_bounds *cell, double volume) {
    const wm_shape *shape = &sum->geometry->solids[overlay->cutting[0]].shape;
    double normal[3], depth = 0, spans[3], widest = 0;
    for (int axis = 0; axis < wm_fdtd_axis_count(shape->dimensions); axis++)
        widest = WM_MAX(widest, sum->geometry->grid->axes[axis].widest);
    if (!wm_shape_plane(shape, cell, 2 * widest, normal, &depth))
        return false;
    for (int axis = 0; axis < 3; axis++) {
        sum->projected[axis] = fabs(normal[axis]);
        spans[axis] = fabs(normal[axis]) * (cell->max[axis] - cell->min[axis]);
    }
    const double share = sum->filling ? wm_fdtd_share_under_plane(spans, depth) : 0;
    add_volume(sum, overlay->base, (1 - share) * volume);
    add_volume(sum, overlay->cutting[0], share * volume);
    return true;
}

static void plan_lattice(const wm_fdtd_geometry *geometry, const wm_bounds *cell, lattice *lines) {
    const wm_fdtd_overlay *overlay = lines->overlay;
    const int dimensions = geometry->grid->dimensions;
    lines->boxes_only = true;
    // A fitted conductor only hides some of the others.
    bool is_rough = geometry->answers != NULL;
    for (int index = 0; index < overlay->count; index++) {
        const wm_shape *shape = &geometry->solids[overlay->cutting[index]].shape;
        const bool is_box = shape->is_blocky && !shape->condition;
        lines->boxes_only &= is_box;
        is_rough &= is_box || wm_fdtd_optics_of(geometry, overlay->cutting[index])->perfect_conductor;
    }
    const int parts = lines->boxes_only ? 1 : dimensions == 2 ? 16 : is_rough ? 2 : 4;
    lines->bisections = is_rough ? ROUGH_BISECTIONS : BISECTIONS;
    for (int axis = 0; axis < 3; axis++) {
        wm_fdtd_splits *list = &lines->along[axis];
        wm_fdtd_splits_open(cell->min[axis], cell->max[axis], WM_FDTD_ROUNDING, list);
        // Prisms change along their axis only at their ends.
        bool is_even = dimensions == 3 && !geometry->method.is_of_old_run;
        for (int index = 0; index < overlay->count; index++) {
            const wm_shape *shape = &geometry->solids[overlay->cutting[index]].shape;
            is_even &= (shape->is_blocky || shape->is_convex || shape->is_prism[axis]) &&
                       wm_shape_is_square_to(shape, axis);
        }
        for (int part = 1; axis < dimensions && !is_even && part < parts; part++)
            wm_fdtd_split_at(list, cell->min[axis] + (cell->max[axis] - cell->min[axis]) * part / parts);
        for (int index = 0; axis < dimensions && index < overlay->count; index++) {
            const wm_shape *shape = &geometry->solids[overlay->cutting[index]].shape;
            double face = cell->min[axis];
            while (list->count < MOST_FACES &&
                   (face = wm_shape_next_face(shape, axis, face)) < cell->max[axis])
                wm_fdtd_split_at(list, face);
        }
    }
}

// Where along the axis solid `inner`, which holds `from`, ends on the way to `point`.
static double find_surface(const tally *sum, const lattice *lines, int axis, const double point[3],
                           double from, int inner) {
    double middle[3] = {point[0], point[1], point[2]}, to = point[axis];
    for (int round = 0; round < lines->bisections; round++) {
        middle[axis] = (from + to) / 2;
        *(wm_fdtd_solid_at(sum->geometry, lines->overlay, middle) == inner ? &from : &to) = middle[axis];
    }
    return (from + to) / 2;
}

// A perfect conductor takes no part in an average.
static bool is_surface(const wm_fdtd_geometry *geometry, int first, int second) {
    const wm_optics *a = wm_fdtd_optics_of(geometry, first), *b = wm_fdtd_optics_of(geometry, second);
    return a != b && !a->perfect_conductor && !b->perfect_conductor;
}

// Follows one line, which stands for `area`. It adds up crossings, or volumes when filling.
static void follow_line(tally *sum, const lattice *lines, int axis, double point[3], double area) {
    const wm_fdtd_splits *list = &lines->along[axis];
    const int last = list->count - 1, beyond = lines->boxes_only ? 0 : 1;
    const double inset = 1e-7 * (list->at[last] - list->at[0]);
    double start = list->at[0], previous = start;
    int current = -1;
    for (int gap = -beyond; gap < last + beyond; gap++) {
        point[axis] = gap < 0       ? list->at[0] + inset
                      : gap == last ? list->at[last] - inset
                                    : (list->at[gap] + list->at[gap + 1]) / 2;
        const int solid = wm_fdtd_solid_at(sum->geometry, lines->overlay, point);
        if (current >= 0 && solid != current && sum->filling) {
            const double end =
                lines->boxes_only ? list->at[gap] : find_surface(sum, lines, axis, point, previous, current);
            add_volume(sum, current, area * (end - start));
            start = end;
        } else if (current >= 0 && is_surface(sum->geometry, current, solid)) {
            sum->projected[axis] += area;
        }
        current = solid;
        previous = point[axis];
    }
    if (sum->filling)
        add_volume(sum, current, area * (list->at[last] - start));
}

static void follow_lines(tally *sum, const lattice *lines, int axis) {
    const int next = (axis + 1) % 3, previous = (axis + 2) % 3;
    const double *rows = lines->along[next].at, *columns = lines->along[previous].at;
    for (int row = 0; row + 1 < lines->along[next].count; row++)
        for (int column = 0; column + 1 < lines->along[previous].count; column++) {
            double point[3];
            point[next] = (rows[row] + rows[row + 1]) / 2;
            point[previous] = (columns[column] + columns[column + 1]) / 2;
            follow_line(sum, lines, axis, point,
                        (rows[row + 1] - rows[row]) * (columns[column + 1] - columns[column]));
        }
}

// A condition may have a surface anywhere, so most of its cells get only this look at their centre and
// corners. Gives the solid that holds them all, or -1.
static int glance(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay, const wm_bounds *cell) {
    for (int index = 0; index < overlay->count; index++)
        if (!geometry->solids[overlay->cutting[index]].shape.condition)
            return -1;
    const int dimensions = geometry->grid->dimensions;
    int first = -1;
    for (int corner = -1; corner < 1 << dimensions; corner++) {
        double point[3] = {0};
        for (int axis = 0; axis < dimensions; axis++) {
            const double share = corner < 0 ? 0.5 : corner >> axis & 1 ? 1 - 1e-7 : 1e-7;
            point[axis] = cell->min[axis] + share * (cell->max[axis] - cell->min[axis]);
        }
        const int solid = wm_fdtd_solid_at(geometry, overlay, point);
        if (corner >= 0 && solid != first)
            return -1;
        first = solid;
    }
    return first;
}

static void measure(tally *sum, const wm_fdtd_overlay *overlay, int only, const wm_bounds *cell,
                    bool whole_cell) {
    double volume = 1;
    for (int axis = 0; axis < 3; axis++)
        volume *= cell->max[axis] - cell->min[axis];
    if (only >= 0) {
        add_volume(sum, only, volume);
        return;
    }
    if (whole_cell && overlay->count == 1 && measure_flat(sum, overlay, cell, volume))
        return;
    lattice lines;
    lines.overlay = overlay;
    plan_lattice(sum->geometry, cell, &lines);
    // Lines that meet the surface squarely measure it best.
    int steepest = 0;
    for (int axis = 0; axis < wm_fdtd_axis_count(sum->geometry->grid->dimensions); axis++) {
        if (!sum->filling)
            follow_lines(sum, &lines, axis);
        steepest = sum->projected[axis] > sum->projected[steepest] ? axis : steepest;
    }
    if (sum->filling)
        follow_lines(sum, &lines, steepest);
}

// The cell of node 0 on a periodic axis has a half at either end of the domain. Gives those axes as a mask.
static int split_axes(const wm_fdtd_grid *grid, const double centre[3]) {
    int split = 0;
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++)
        split |= (centre[axis] == 0 && wm_fdtd_is_periodic(grid, axis)) << axis;
    return split;
}

// Gives the solid that fills all of an undivided cell, or -1.
static int measure_pieces(tally *sum, const wm_fdtd_overlay *overlay, int *scratch, const double centre[3]) {
    const wm_fdtd_grid *grid = sum->geometry->grid;
    const int split = split_axes(grid, centre);
    for (int piece = 0; piece <= split; piece++) {
        if (piece & ~split)
            continue;
        wm_bounds cell = {.min = {0, 0, -0.5}, .max = {0, 0, 0.5}};
        for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
            const double middle = piece >> axis & 1 ? grid->axes[axis].cells : centre[axis];
            cell.min[axis] = wm_fdtd_position(grid, axis, middle - sum->scale / 2);
            cell.max[axis] = wm_fdtd_position(grid, axis, middle + sum->scale / 2);
            wm_fdtd_clip(&grid->axes[axis], &cell.min[axis], &cell.max[axis]);
        }
        wm_fdtd_overlay narrow = {.cutting = scratch};
        wm_fdtd_narrow(sum->geometry, overlay, &cell, true, &narrow);
        const int only = narrow.count == 0 ? narrow.base : glance(sum->geometry, &narrow, &cell);
        if (only >= 0 && split == 0)
            return only;
        measure(sum, &narrow, only, &cell, split == 0);
    }
    return -1;
}

// The solid at a corner of a cube `reach` cells either way from the centre.
static int solid_near(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay,
                      const double centre[3], int corner, double reach) {
    const wm_fdtd_grid *grid = geometry->grid;
    double point[3] = {0};
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++)
        point[axis] = wm_fdtd_fold(
            grid, axis, wm_fdtd_position(grid, axis, centre[axis] + (corner >> axis & 1 ? -reach : reach)));
    return wm_fdtd_solid_at(geometry, overlay, point);
}

// A component on a conductor's surface belongs to it, whichever side that is. Gives the solid, or -1.
static int find_conductor(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay,
                          const double centre[3]) {
    const bool near = wm_fdtd_holds_conductor(geometry, overlay);
    for (int corner = 0; near && corner < 1 << geometry->grid->dimensions; corner++) {
        const int solid = solid_near(geometry, overlay, centre, corner, WM_FDTD_NUDGE);
        if (wm_fdtd_optics_of(geometry, solid)->perfect_conductor)
            return solid;
    }
    return -1;
}

static void add_fill(void *sum, int solid, double fill) {
    add_volume(sum, solid, fill);
}

// Boxes are measured exactly however thin they are, and one plain shape is no layer unless it is thin.
static bool may_hold_layer(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay) {
    bool may = false;
    for (int index = 0; index < overlay->count; index++) {
        const wm_shape *shape = &geometry->solids[overlay->cutting[index]].shape;
        const double cell =
            (geometry->grid->axes[0].widest + geometry->grid->axes[1].widest) / (shape->is_convex ? 2 : 1);
        may |=
            shape->condition ||
            (!shape->is_blocky && !wm_fdtd_optics_of(geometry, overlay->cutting[index])->perfect_conductor &&
             (overlay->count > 1 || shape->inner || shape->mesh || shape->outline ||
              wm_shape_thinnest(shape) < cell));
    }
    return may;
}

static bool measure_layer(tally *sum, const wm_fdtd_overlay *overlay, int *scratch, wm_point centre,
                          int direction) {
    if (!may_hold_layer(sum->geometry, overlay))
        return false;
    wm_fdtd_overlay narrow = {.cutting = scratch};
    wm_fdtd_narrow_to_point(&(wm_fdtd_view){sum->geometry, overlay}, centre, 0.5, &narrow);
    bool in_series = false;
    sum->filling = true;
    sum->filling = may_hold_layer(sum->geometry, &narrow) &&
                   wm_fdtd_measure_layer(&(wm_fdtd_view){sum->geometry, &narrow}, direction, centre, add_fill,
                                         sum, &in_series);
    sum->average->normal_share = in_series;
    return sum->filling;
}

static bool measure_plasmonic(tally *sum, const wm_fdtd_overlay *overlay, int *scratch, wm_point centre,
                              int direction) {
    const wm_fdtd_geometry *geometry = sum->geometry;
    wm_fdtd_overlay narrow = {.cutting = scratch};
    wm_fdtd_narrow_to_point(&(wm_fdtd_view){geometry, overlay}, centre, 1.5, &narrow);
    int metal = 0;
    const double fill = narrow.count == 1 ? wm_fdtd_gathered_fill(&(wm_fdtd_view){geometry, &narrow},
                                                                  direction, centre, &metal)
                                          : NAN;
    if (isnan(fill))
        return false;
    const int other = metal == narrow.base ? narrow.cutting[0] : narrow.base;
    sum->filling = true;
    add_volume(sum, metal, fill);
    add_volume(sum, other, 1 - fill);
    sum->average->normal_share = 0;
    sum->average->surplus = fmax(fill - 1, 0);
    sum->average->displaced = geometry->solids[other].material;
    return true;
}

static bool measure_mosaic(tally *sum, const wm_fdtd_overlay *overlay, int *scratch, wm_point centre,
                           int direction) {
    const wm_fdtd_geometry *geometry = sum->geometry;
    if (geometry->solid_count == (int)geometry->scene->body_count + 1 ||
        split_axes(geometry->grid, centre.at) != 0)
        return false;
    wm_fdtd_overlay narrow = {.cutting = scratch};
    if (!wm_fdtd_is_mosaic_alone(geometry, overlay)) {
        wm_fdtd_narrow_to_point(&(wm_fdtd_view){geometry, overlay}, centre, 0.5, &narrow);
        overlay = &narrow;
    }
    if (wm_fdtd_is_mosaic_alone(geometry, overlay))
        wm_fdtd_average_mosaic(geometry, overlay, direction, centre.at, sum->average);
    return sum->average->count > 0;
}

// Gives the solid that fills the cell alone, or -1.
static int smooth(tally *sum, const wm_fdtd_overlay *overlay, int *scratch, const double centre[3],
                  int component) {
    const int direction = component % 3;
    const wm_point point = {{centre[0], centre[1], centre[2]}};
    if (measure_mosaic(sum, overlay, scratch, point, direction))
        return -1;
    if (sum->geometry->method.fitted && measure_layer(sum, overlay, scratch, point, direction))
        return -1;
    if (sum->geometry->gathers && component < WM_HX &&
        measure_plasmonic(sum, overlay, scratch, point, direction))
        return -1;
    const int only = measure_pieces(sum, overlay, scratch, centre);
    if (only >= 0)
        return only;
    sum->scale = wm_fdtd_face_surface(sum->projected, direction, sum->average);
    sum->filling = true;
    return measure_pieces(sum, overlay, scratch, centre);
}

static inline void find_centre(const wm_fdtd_grid *grid, int component, const int index[3],
                               double centre[3]) {
    for (int axis = 0; axis < 3; axis++)
        centre[axis] = wm_fdtd_wrap(grid, axis, index[axis]) + wm_fdtd_stagger(grid, component, axis);
}

static inline void normalise(wm_fdtd_average *average) {
    double volume = 0;
    for (int slot = 0; slot < average->count; slot++)
        volume += average->fills[slot];
    for (int slot = 0; slot < average->count; slot++)
        average->fills[slot] /= volume;
    if (average->count == 1)
        average->normal_share = 0;
}

// Conductors that are fitted take no part, and `otherwise` stands in where nothing else is found.
static void mix_bodies(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay, int *scratch,
                       int component, const int index[3], int otherwise, wm_fdtd_average *average) {
    double centre[3];
    find_centre(geometry->grid, component, index, centre);
    tally sum = {.geometry = geometry, .average = average, .scale = 1};
    average->count = 0;
    average->surplus = 0;
    int only = geometry->answers ? -1 : find_conductor(geometry, overlay, centre);
    if (only < 0 && geometry->method.smoothing)
        only = smooth(&sum, overlay, scratch, centre, component);
    if (average->count == 0) {
        only = only >= 0 ? only : solid_near(geometry, overlay, centre, 0, WM_FDTD_NUDGE);
        wm_fdtd_make_pure(geometry,
                          otherwise >= 0 && wm_fdtd_optics_of(geometry, only)->perfect_conductor ? otherwise
                                                                                                 : only,
                          average);
        return;
    }
    normalise(average);
}

static void average_leaky_edge(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay, int *scratch,
                               int component, const int index[3], const wm_fdtd_cut *cut,
                               wm_fdtd_average *average) {
    const wm_fdtd_leak *leak = geometry->solids[cut->solid].leak;
    wm_fdtd_mark_seen(geometry, cut->solid);
    mix_bodies(geometry, overlay, scratch, component, index, overlay->base, average);
    wm_fdtd_subcell *subcell = &average->subcell;
    wm_fdtd_subcell_at(&geometry->subcells, component, index, subcell);
    subcell->loads[subcell->load_count++] = (struct wm_fdtd_placed_load){&leak->of_section, cut->section};
    subcell->loads[subcell->load_count++] = (struct wm_fdtd_placed_load){&leak->of_all, cut->breadth};
}

// A short cut, since voxels put a surface in nearly every cell. False where it does not hold.
static bool average_voxels(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay, int component,
                           const int index[3], wm_fdtd_average *average) {
    if (component >= WM_HX || !wm_fdtd_is_mosaic_alone(geometry, overlay) || !geometry->method.smoothing ||
        wm_fdtd_has_subcells(&geometry->subcells))
        return false;
    double centre[3];
    find_centre(geometry->grid, component, index, centre);
    if (split_axes(geometry->grid, centre) != 0)
        return false;
    average->count = 0;
    average->surplus = 0;
    wm_fdtd_subcell_clear(&average->subcell);
    wm_fdtd_average_mosaic(geometry, overlay, component, centre, average);
    normalise(average);
    return average->count > 0;
}

void wm_fdtd_average_bodies(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay, int *scratch,
                            int component, const int index[3], wm_fdtd_average *average) {
    if (average_voxels(geometry, overlay, component, index, average))
        return;
    const wm_fdtd_view view = {geometry, overlay};
    const bool electric = component < WM_HX;
    wm_fdtd_cut cut = {.share = 1, .solid = -1};
    const wm_fdtd_box cell = {{index[0], index[1], index[2]}, {index[0] + 1, index[1] + 1, index[2] + 1}};
    if (wm_fdtd_is_near_conductor(geometry, overlay, &cell, scratch))
        cut = (electric ? wm_fdtd_cut_edge : wm_fdtd_cut_face)(&view, component % 3, index);
    if (cut.breadth > 0) {
        average_leaky_edge(geometry, overlay, scratch, component, index, &cut, average);
        return;
    }
    if (overlay->count == 0 || cut.share == 0 || !(electric || geometry->permeable))
        wm_fdtd_make_pure(geometry, cut.share == 0 ? cut.solid : overlay->base, average);
    else
        mix_bodies(geometry, overlay, scratch, component, index, electric ? cut.solid : -1, average);
    wm_fdtd_subcell *subcell = &average->subcell;
    wm_fdtd_subcell_at(&geometry->subcells, component, index, subcell);
    if (geometry->cuts_cells && cut.share > 0 && cut.share != 1)
        subcell->excess = (1 + subcell->excess) * (electric ? 1 / cut.share : cut.share) - 1;
    wm_fdtd_lining_add(&subcell->wall, cut.wall);
}

void wm_fdtd_average_cell(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay, int *scratch,
                          int component, const int index[3], wm_fdtd_average *average) {
    wm_fdtd_average_bodies(geometry, overlay, scratch, component, index, average);
    if (geometry->scene->design && wm_fdtd_design_slot(geometry, average) >= 0)
        wm_fdtd_design_mix(geometry, component, wm_fdtd_design_measure(geometry, component, index), average);
}
