#include "engine/base/shape.h"

static bool is_in_bounds(const wm_shape *shape, const double point[3]) {
    for (int axis = 0; axis < shape->dimensions; axis++)
        if (!(point[axis] >= shape->min[axis] && point[axis] < shape->max[axis]))
            return false;
    return true;
}

static bool is_in_sphere(const wm_shape *shape, const double point[3]) {
    double square = 0;
    for (int axis = 0; axis < shape->dimensions; axis++)
        square += (point[axis] - shape->center[axis]) * (point[axis] - shape->center[axis]);
    return square < shape->radius * shape->radius;
}

static bool is_in_cylinder(const wm_shape *shape, const double point[3]) {
    double along = 0, length_square = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double span = shape->to[axis] - shape->from[axis];
        along += span * (point[axis] - shape->from[axis]);
        length_square += span * span;
    }
    if (along < 0 || along >= length_square)
        return false;
    const double share = along / length_square;
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double offset = point[axis] - shape->from[axis] - share * (shape->to[axis] - shape->from[axis]);
        square += offset * offset;
    }
    return square < shape->radius * shape->radius;
}

// The even-odd rule, with a ray towards +x.
static bool is_in_polygon(const wm_shape *shape, const double point[3]) {
    bool inside = false;
    const double *previous = shape->vertices[shape->vertex_count - 1];
    for (size_t index = 0; index < shape->vertex_count; index++) {
        const double *vertex = shape->vertices[index];
        // Taken upwards, an edge that two polygons share rounds alike in both.
        const double *low = vertex[1] < previous[1] ? vertex : previous;
        const double *high = low == vertex ? previous : vertex;
        if (point[1] >= low[1] && point[1] < high[1] &&
            (point[0] - low[0]) * (high[1] - low[1]) < (point[1] - low[1]) * (high[0] - low[0]))
            inside = !inside;
        previous = vertex;
    }
    return inside;
}

static bool is_in_outline(const wm_shape *shape, const double point[3]) {
    switch (shape->kind) {
    case WM_SHAPE_BOX:
        return is_in_bounds(shape, point);
    case WM_SHAPE_SPHERE:
        return is_in_sphere(shape, point);
    case WM_SHAPE_CYLINDER:
        return is_in_cylinder(shape, point);
    case WM_SHAPE_POLYGON:
        return is_in_bounds(shape, point) && is_in_polygon(shape, point);
    case WM_SHAPE_WHERE:
        break;
    }
    return true;
}

bool wm_shape_contains(const wm_shape *shape, const double point[3]) {
    return is_in_outline(shape, point) &&
           (!shape->condition || wm_expression_value(shape->condition, point, 0) != 0);
}
