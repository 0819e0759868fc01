#include "engine/geometry/meshes/triangle.h"

void wm_triangle_centre(wm_triangle triangle, double centre[3]) {
    for (int axis = 0; axis < 3; axis++)
        centre[axis] =
            (triangle.corners[0][axis] + triangle.corners[1][axis] + triangle.corners[2][axis]) / 3;
}

static void offsets_from(wm_triangle triangle, const double point[3], double offsets[3][3]) {
    for (int corner = 0; corner < 3; corner++)
        wm_subtract(triangle.corners[corner], point, offsets[corner]);
}

static bool is_apart_along(double offsets[3][3], const double half[3], const double direction[3]) {
    const double reach =
        half[0] * fabs(direction[0]) + half[1] * fabs(direction[1]) + half[2] * fabs(direction[2]);
    const double a = wm_dot(offsets[0], direction), b = wm_dot(offsets[1], direction),
                 c = wm_dot(offsets[2], direction);
    return (a > reach && b > reach && c > reach) || (a < -reach && b < -reach && c < -reach);
}

// Two convex bodies are apart if a face's normal or the cross product of two edges separates them.
bool wm_triangle_meets_box(wm_triangle triangle, const double centre[3], const double half[3]) {
    static const double axes[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    double offsets[3][3], direction[3], edge[3];
    offsets_from(triangle, centre, offsets);
    for (int axis = 0; axis < 3; axis++)
        if (is_apart_along(offsets, half, axes[axis]))
            return false;
    wm_triangle_area(triangle, direction);
    if (is_apart_along(offsets, half, direction))
        return false;
    for (int pair = 0; pair < 9; pair++) {
        wm_subtract(triangle.corners[(pair / 3 + 1) % 3], triangle.corners[pair / 3], edge);
        wm_cross(edge, axes[pair % 3], direction);
        if (is_apart_along(offsets, half, direction))
            return false;
    }
    return true;
}

wm_gap wm_triangle_gap(wm_triangle triangle, const double point[3], double most) {
    double offsets[3][3], normal[3], nearest_edge = INFINITY;
    offsets_from(triangle, point, offsets);
    wm_triangle_area(triangle, normal);
    const double area_square = wm_dot(normal, normal), lift = -wm_dot(offsets[0], normal);
    if (lift * lift > most * area_square)
        return (wm_gap){INFINITY, 0};
    bool is_over_face = area_square > 0;
    for (int corner = 0; corner < 3; corner++) {
        double edge[3], turn[3], rest[3];
        wm_subtract(triangle.corners[(corner + 1) % 3], triangle.corners[corner], edge);
        wm_cross(offsets[corner], edge, turn);
        if (wm_dot(turn, normal) > 0)
            continue;
        is_over_face = false;
        const double along = -wm_dot(offsets[corner], edge) / wm_dot(edge, edge);
        const double share = along > 1 ? 1 : along > 0 ? along : 0;
        for (int axis = 0; axis < 3; axis++)
            rest[axis] = offsets[corner][axis] + share * edge[axis];
        nearest_edge = WM_MIN(nearest_edge, wm_dot(rest, rest));
    }
    const double height = area_square > 0 ? lift / sqrt(area_square) : 0;
    return (wm_gap){is_over_face ? height * height : nearest_edge, height};
}

// The formula of Van Oosterom and Strackee.
double wm_triangle_solid_angle(wm_triangle triangle, const double point[3]) {
    double offsets[3][3], lengths[3], normal[3];
    offsets_from(triangle, point, offsets);
    for (int corner = 0; corner < 3; corner++)
        lengths[corner] = sqrt(wm_dot(offsets[corner], offsets[corner]));
    double denominator = lengths[0] * lengths[1] * lengths[2];
    for (int corner = 0; corner < 3; corner++)
        denominator += lengths[corner] * wm_dot(offsets[(corner + 1) % 3], offsets[(corner + 2) % 3]);
    wm_cross(offsets[1], offsets[2], normal);
    return 2 * atan2(wm_dot(offsets[0], normal), denominator);
}

// Seen along x: whether the edge crosses the line from the point towards +y, upwards (1) or downwards (-1).
// Taken upwards, an edge rounds alike in both of its triangles.
static int edge_crossing(const double from[3], const double to[3], const double point[3]) {
    const bool rises = from[2] < to[2];
    const double *low = rises ? from : to, *high = rises ? to : from;
    if (point[2] < low[2] || point[2] >= high[2] || point[1] >= WM_MAX(low[1], high[1]))
        return 0;
    const bool is_ahead = point[1] < WM_MIN(low[1], high[1]) ||
                          (point[1] - low[1]) * (high[2] - low[2]) < (point[2] - low[2]) * (high[1] - low[1]);
    return !is_ahead ? 0 : rises ? 1 : -1;
}

int wm_triangle_crossing(wm_triangle triangle, const double point[3], double end) {
    const double *a = triangle.corners[0], *b = triangle.corners[1], *c = triangle.corners[2];
    const int winding = edge_crossing(a, b, point) + edge_crossing(b, c, point) + edge_crossing(c, a, point);
    if (winding == 0)
        return 0;
    double normal[3];
    wm_triangle_area(triangle, normal);
    const double in_plane =
        a[0] - (normal[1] * (point[1] - a[1]) + normal[2] * (point[2] - a[2])) / normal[0];
    // A triangle seen edge-on gives anything, NaN included.
    const double hit = fmin(fmax(in_plane, fmin(a[0], fmin(b[0], c[0]))), fmax(a[0], fmax(b[0], c[0])));
    return hit > point[0] && hit <= end ? winding : 0;
}
