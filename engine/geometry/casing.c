#include "engine/geometry/casing.h"

#include "engine/geometry/chord.h"
#include "engine/geometry/outlines/outline.h"
#include "engine/geometry/shape_type.h"
#include "engine/util/scoped.h"

enum { MOST_SAMPLES = 1 << 26, HALVINGS = 24 };
// Of the wall. The bore is wider by it, so that no sliver lines a duct of the mouth's own size.
static const double clearance = 0.005, lead = 0.1;

wm_placement wm_casing_frame(int dimensions, const double center[3], const double normal[3]) {
    double axes[3][3] = {{0}};
    const double level = hypot(normal[0], normal[1]);
    axes[0][0] = level > 1e-9 ? -normal[1] / level : 1;
    axes[0][1] = level > 1e-9 ? normal[0] / level : 0;
    wm_cross(normal, axes[0], axes[1]);
    wm_placement frame;
    for (int axis = 0; axis < 3; axis++) {
        frame.rotation[axis][0] = axes[0][axis];
        frame.rotation[axis][1] = axes[1][axis];
        frame.rotation[axis][2] = normal[axis];
        frame.shift[axis] = axis < dimensions ? center[axis] : 0;
    }
    return frame;
}

typedef struct sampling {
    const wm_shape *shape;
    const wm_bounds *domain;
    const wm_shape *solids;
    size_t solid_count;
    const wm_casing *casing;
    double start[2], steps[2], counts[2];
} sampling;

static wm_point in_domain(const sampling *self, const double own[3]) {
    const double inset = 1e-6 * self->steps[0];
    wm_point point;
    wm_placement_apply(&self->casing->frame, own, point.at);
    for (int axis = 0; axis < 3; axis++)
        point.at[axis] =
            axis < self->shape->dimensions
                ? fmin(fmax(point.at[axis], self->domain->min[axis] + inset), self->domain->max[axis] - inset)
                : 0;
    return point;
}

// At a place in samples. A section that touches a side of the domain goes on through it, to the last but one.
static bool is_in_section(const sampling *self, const double place[2]) {
    double point[3] = {0};
    for (int axis = 0; axis < 2; axis++) {
        if (place[axis] < 0.5 || place[axis] > self->counts[axis] - 1.5)
            return false;
        point[axis] = self->start[axis] + place[axis] * self->steps[axis];
    }
    if (!wm_shape_contains(self->shape, in_domain(self, point).at))
        return false;
    point[2] = self->steps[0] / 2;
    const wm_point before = in_domain(self, point);
    for (size_t index = 0; index < self->solid_count; index++)
        if (wm_shape_bounds_hold(&self->solids[index], before.at) &&
            wm_shape_contains(&self->solids[index], before.at))
            return false;
    return true;
}

static void find_crossing(const sampling *self, const double inside[2], const double outside[2],
                          double crossing[2]) {
    double ends[2][2] = {{outside[0], outside[1]}, {inside[0], inside[1]}};
    for (int round = 0; round < HALVINGS; round++) {
        const double middle[2] = {(ends[0][0] + ends[1][0]) / 2, (ends[0][1] + ends[1][1]) / 2};
        double *end = ends[is_in_section(self, middle)];
        end[0] = middle[0];
        end[1] = middle[1];
    }
    for (int axis = 0; axis < 2; axis++)
        crossing[axis] = self->start[axis] + ends[0][axis] * self->steps[axis];
}

// Marching squares.
static wm_status trace_cell(const sampling *self, double column, double row, wm_segments *segments) {
    const double corners[4][2] = {{column, row}, {column + 1, row}, {column + 1, row + 1}, {column, row + 1}};
    bool is_inside[4], has_start = false;
    for (int corner = 0; corner < 4; corner++)
        is_inside[corner] = is_in_section(self, corners[corner]);
    wm_segment segment = {0};
    for (int corner = 0; corner < 4; corner++) {
        const int next = (corner + 1) % 4;
        if (is_inside[corner] == is_inside[next])
            continue;
        find_crossing(self, corners[is_inside[corner] ? corner : next],
                      corners[is_inside[corner] ? next : corner], has_start ? segment.to : segment.from);
        segment.starts_group = segments->count == 0;
        if (has_start)
            WM_APPEND(segments, segment);
        has_start = !has_start;
    }
    return WM_OK;
}

wm_status wm_casing_cut(wm_arena *arena, const wm_shape *shape, const wm_bounds *domain,
                        const wm_shape *solids, size_t solid_count, double step, wm_casing *casing) {
    wm_bounds shared = {0};
    for (int axis = 0; axis < shape->dimensions; axis++) {
        shared.min[axis] = fmax(shape->min[axis], domain->min[axis]);
        shared.max[axis] = fmin(shape->max[axis], domain->max[axis]);
        if (shared.min[axis] > shared.max[axis])
            return WM_OK;
    }
    casing->to_own = wm_placement_inverse(&casing->frame);
    const wm_bounds own = wm_placement_bounds(&casing->to_own, &shared);
    sampling self = {
        shape, domain, solids, solid_count, casing, {0, -1.5 * casing->depth}, {step, casing->depth}, {0, 4}};
    for (int axis = 0; axis < 2 && axis + 1 < shape->dimensions; axis++) {
        self.start[axis] = own.min[axis] - 3.5 * step;
        self.steps[axis] = step;
        self.counts[axis] = ceil((own.max[axis] - own.min[axis]) / step) + 8;
    }
    if (self.counts[0] * self.counts[1] > MOST_SAMPLES)
        return wm_refuse("this section is too large for the spacing");
    WM_SCOPED(wm_list_free) wm_segments segments = {0};
    for (int row = 0; row + 1 < (int)self.counts[1]; row++)
        for (int column = 0; column + 1 < (int)self.counts[0]; column++)
            WM_TRY(trace_cell(&self, column, row, &segments));
    if (segments.count == 0)
        return WM_OK;
    WM_TRY(wm_outline_make(arena, &segments, WM_FILL_ODD, NULL, &casing->outline));
    for (int axis = 0; axis < 2; axis++) {
        casing->mouth.min[axis] = fmax(casing->outline->bounds.min[axis], own.min[axis]);
        casing->mouth.max[axis] = fmin(casing->outline->bounds.max[axis], own.max[axis]);
    }
    return WM_OK;
}

static wm_bounds own_box(const wm_shape *shape, wm_bounds box) {
    if (shape->dimensions == 2)
        box.min[2] = box.max[2] = 0;
    return wm_placement_bounds(&shape->casing->to_own, &box);
}

// The bore ends a little before the mouth, so that it opens a solid which is nearly flush with that.
static double bore_distance(const wm_casing *casing, const double own[3], double limit) {
    const double along = fmax(-casing->depth - own[2], own[2] - lead * casing->wall),
                 widening = clearance * casing->wall;
    return along >= limit ? along
                          : fmax(along, wm_outline_distance(casing->outline, (double[]){own[0], own[1], 0},
                                                            limit + widening) -
                                            widening);
}

static wm_cover bore_cover(const wm_casing *casing, const wm_bounds *own) {
    if (own->max[2] < -casing->depth || own->min[2] > lead * casing->wall)
        return WM_COVER_NONE;
    wm_bounds flat = *own, wider = wm_bounds_grown(*own, clearance * casing->wall);
    flat.min[2] = flat.max[2] = wider.min[2] = wider.max[2] = 0;
    if (wm_outline_cover(casing->outline, &wider) == WM_COVER_NONE)
        return WM_COVER_NONE;
    if (own->min[2] <= -casing->depth || own->max[2] >= lead * casing->wall)
        return WM_COVER_CUT;
    // Small boxes beside the widened outline need the distance.
    double centre[3], half[3];
    wm_bounds_halve(&flat, centre, half);
    const double reach = hypot(half[0], half[1]),
                 beside = wm_outline_distance(casing->outline, centre, 2 * reach + casing->wall) -
                          clearance * casing->wall;
    return beside > reach                                                                ? WM_COVER_NONE
           : beside < -reach || wm_outline_cover(casing->outline, &flat) == WM_COVER_ALL ? WM_COVER_ALL
                                                                                         : WM_COVER_CUT;
}

static double pierced_distance(const wm_shape *shape, const double point[3], double limit) {
    return fmax(wm_shape_distance(shape->inner, point, limit),
                -bore_distance(shape->casing, own_box(shape, wm_bounds_of(point, point)).min, limit));
}

static bool is_in_pierced(const wm_shape *shape, const double point[3]) {
    const wm_bounds own = own_box(shape, wm_bounds_of(point, point));
    return wm_shape_contains(shape->inner, point) &&
           bore_distance(shape->casing, own.min, clearance * shape->casing->wall) >= 0;
}

static wm_cover pierced_cover(const wm_shape *shape, const wm_bounds *box, double margin) {
    const wm_cover solid = shape->inner->condition ? wm_shape_trimmed_cover(shape->inner, box)
                                                   : wm_shape_cover(shape->inner, box, margin);
    if (solid == WM_COVER_NONE)
        return solid;
    const wm_bounds own = own_box(shape, wm_sharp_box(box, margin));
    const wm_cover bore = bore_cover(shape->casing, &own);
    return bore == WM_COVER_NONE ? solid : bore == WM_COVER_ALL ? WM_COVER_NONE : WM_COVER_CUT;
}

static wm_status take_bore_from(wm_arena *arena, const wm_casing *casing, wm_shape *solid) {
    static const wm_shape_type type = {
        .distance = pierced_distance, .contains = is_in_pierced, .cover = pierced_cover};
    wm_shape pierced = {.type = &type,
                        .dimensions = solid->dimensions,
                        .thinnest = wm_shape_thinnest(solid),
                        .casing = casing,
                        .to_inner = WM_IN_PLACE};
    WM_COPY(arena, pierced.inner, solid, 1);
    wm_shape_set_bounds(&pierced, wm_shape_bounds(solid));
    *solid = pierced;
    return WM_OK;
}

static bool is_room_behind(const wm_casing *casing, int dimensions, const wm_bounds *domain, double depth) {
    const wm_bounds *mouth = &casing->mouth;
    double point[3];
    wm_placement_apply(
        &casing->frame,
        (double[]){(mouth->min[0] + mouth->max[0]) / 2, (mouth->min[1] + mouth->max[1]) / 2, -depth}, point);
    for (int axis = 0; axis < 3 && axis < dimensions; axis++)
        if (point[axis] < domain->min[axis] || point[axis] > domain->max[axis])
            return false;
    return true;
}

wm_status wm_casing_make(wm_arena *arena, int dimensions, const wm_bounds *domain, const wm_casing *casing,
                         wm_shape *shape) {
    wm_bounds block = wm_bounds_grown(casing->mouth, casing->wall);
    block.min[2] = -casing->depth - casing->wall;
    // A sliver of liquid between its back and a side of the domain would be crushed.
    if (is_room_behind(casing, dimensions, domain, -block.min[2]) &&
        !is_room_behind(casing, dimensions, domain, casing->wall / 2 - block.min[2]))
        block.min[2] -= casing->wall;
    block.max[2] = 0;
    wm_placement frame = casing->frame;
    if (dimensions == 2) {
        block = (wm_bounds){{block.min[2], block.min[0]}, {0, block.max[0]}};
        for (int axis = 0; axis < 3; axis++) {
            frame.rotation[axis][0] = casing->frame.rotation[axis][2];
            frame.rotation[axis][1] = casing->frame.rotation[axis][0];
            frame.rotation[axis][2] = axis == 2;
        }
    }
    *shape = wm_box_shape(dimensions, block);
    WM_TRY(wm_shape_move(arena, &frame, shape));
    return take_bore_from(arena, casing, shape);
}

wm_status wm_casing_pierce(wm_arena *arena, const wm_casing *casing, double step, wm_shape *solid) {
    const wm_bounds *mouth = &casing->mouth, bounds = wm_shape_bounds(solid);
    wm_bounds bore = *mouth;
    bore.min[2] = -casing->depth;
    bore.max[2] = lead * casing->wall;
    bore = wm_placement_bounds(&casing->frame, &bore);
    const int columns =
                  wm_bounds_meet(&bore, &bounds) ? (int)ceil((mouth->max[0] - mouth->min[0]) / step) : 0,
              rows = (int)fmax(ceil((mouth->max[1] - mouth->min[1]) / step), 1);
    for (int index = 0; index < columns * rows; index++) {
        const int row = index / columns;
        double front[3] = {mouth->min[0] + (index % columns + 0.5) * step,
                           solid->dimensions == 3 ? mouth->min[1] + (row + 0.5) * step : 0, 0},
               back[3];
        if (wm_outline_distance(casing->outline, front, step) > -step / 4)
            continue;
        wm_placement_apply(&casing->frame, (double[]){front[0], front[1], -casing->depth}, back);
        front[2] = lead * casing->wall;
        wm_placement_apply(&casing->frame, front, front);
        if (wm_shape_blocks(solid, front, back))
            return take_bore_from(arena, casing, solid);
    }
    return WM_OK;
}
