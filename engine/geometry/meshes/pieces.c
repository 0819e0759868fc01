// Divides a triangle along the lines in which other parts cross its plane.
#include "engine/geometry/meshes/parts.h"
#include "engine/geometry/space/vector.h"

#include <string.h>

enum { DEEPEST_DIVISION = 100 };

// In seams: a triangle that reaches this far to both sides of the plane cuts it in one line, a cut this near
// to a line needs none of its own, and a corner this near lies on it.
static const double clear_crossing = 100, same_line = 0.5, on_line = 1e-3;

static wm_bounds piece_bounds(const wm_piece *piece) {
    wm_bounds bounds = WM_NO_BOUNDS;
    for (int corner = 0; corner < piece->count; corner++)
        wm_bounds_include(&bounds, piece->corners[corner]);
    return bounds;
}

double wm_piece_area(const wm_piece *piece) {
    double sum = 0, area[3];
    for (int corner = 2; corner < piece->count; corner++) {
        wm_triangle_area(
            (wm_triangle){{piece->corners[0], piece->corners[corner - 1], piece->corners[corner]}}, area);
        sum += sqrt(wm_dot(area, area));
    }
    return sum;
}

wm_point wm_piece_sample(const wm_parts *parts, const wm_piece *piece, double side) {
    wm_point sample = {0};
    for (int axis = 0; axis < 3; axis++) {
        for (int corner = 0; corner < piece->count; corner++)
            sample.at[axis] += piece->corners[corner][axis];
        sample.at[axis] = sample.at[axis] / piece->count + side * parts->seam * parts->normal[axis];
    }
    return sample;
}

static bool normalise(double vector[3]) {
    const double length = sqrt(wm_dot(vector, vector));
    for (int axis = 0; length > 0 && axis < 3; axis++)
        vector[axis] /= length;
    return length > 0;
}

wm_status wm_pieces_start(wm_parts *parts, wm_triangle triangle) {
    wm_piece piece = {.count = 3};
    for (int corner = 0; corner < 3; corner++)
        memcpy(piece.corners[corner], triangle.corners[corner], sizeof *piece.corners);
    wm_triangle_area(triangle, parts->normal);
    parts->pieces.count = 0;
    if (normalise(parts->normal))
        WM_APPEND(&parts->pieces, piece);
    return WM_OK;
}

// The points of the triangle's plane that lie to the left of a line.
typedef struct half_plane {
    double point[3], inward[3];
} half_plane;

static half_plane left_of(const wm_parts *parts, const double from[3], const double to[3]) {
    half_plane half = {{from[0], from[1], from[2]}, {0}};
    double along[3];
    wm_subtract(to, from, along);
    wm_cross(parts->normal, along, half.inward);
    normalise(half.inward);
    return half;
}

static half_plane other_half(half_plane half) {
    wm_subtract((double[3]){0}, half.inward, half.inward);
    return half;
}

static double depth_in(const half_plane *half, const double point[3]) {
    double offset[3];
    wm_subtract(point, half->point, offset);
    return wm_dot(offset, half->inward);
}

// Where a height that varies linearly between two points is 0.
static void find_zero(const double from[3], const double to[3], double first, double last, double point[3]) {
    for (int axis = 0; axis < 3; axis++)
        point[axis] = from[axis] + (to[axis] - from[axis]) * (first / (first - last));
}

// Tells whether any of it is left.
static bool trim_cut(const wm_parts *parts, const half_plane *half, wm_cut *cut) {
    const double first = depth_in(half, cut->ends[0]), last = depth_in(half, cut->ends[1]);
    if (WM_MAX(first, last) <= same_line * parts->seam)
        return false;
    if (WM_MIN(first, last) < 0)
        find_zero(cut->ends[0], cut->ends[1], first, last, cut->ends[last < 0]);
    return true;
}

static wm_piece trim_piece(const wm_parts *parts, const half_plane *half, const wm_piece *piece) {
    wm_piece rest = {.is_touched = piece->is_touched};
    double depths[WM_MOST_PIECE_CORNERS], deepest = 0;
    for (int corner = 0; corner < piece->count; corner++) {
        const double depth = depth_in(half, piece->corners[corner]);
        depths[corner] = fabs(depth) < on_line * parts->seam ? 0 : depth;
        deepest = WM_MAX(deepest, depths[corner]);
    }
    for (int corner = 0; deepest > 0 && corner < piece->count; corner++) {
        const int next = (corner + 1) % piece->count;
        if (depths[corner] >= 0 && rest.count < WM_MOST_PIECE_CORNERS)
            memcpy(rest.corners[rest.count++], piece->corners[corner], sizeof *rest.corners);
        if (depths[corner] * depths[next] < 0 && rest.count < WM_MOST_PIECE_CORNERS)
            find_zero(piece->corners[corner], piece->corners[next], depths[corner], depths[next],
                      rest.corners[rest.count++]);
    }
    return rest;
}

// Appends what the cuts from `first` on leave of the piece, and uses them up. A piece that has gathered many
// corners is halved, which also halves the cuts of a round hole.
// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded.
static wm_status divide(wm_parts *parts, wm_piece piece, size_t first, int depth) {
    parts->work = depth == DEEPEST_DIVISION ? WM_MIN(parts->work, 0) : parts->work;
    while (parts->cuts.count > first && piece.count >= 3 && parts->work > 0) {
        half_plane half = left_of(parts, piece.corners[0], piece.corners[piece.count / 2]);
        if (piece.count < WM_MOST_PIECE_CORNERS) {
            wm_cut *chosen = &parts->cuts.items[(first + parts->cuts.count) / 2];
            half = left_of(parts, chosen->ends[0], chosen->ends[1]);
            *chosen = parts->cuts.items[--parts->cuts.count];
        }
        if (wm_dot(half.inward, half.inward) == 0) {
            parts->work--;
            continue;
        }
        // The call takes the side with fewer cuts, and the loop the other.
        const size_t end = parts->cuts.count;
        size_t on_left = 0, kept = first;
        for (size_t index = first; index < end; index++)
            on_left += depth_in(&half, parts->cuts.items[index].ends[0]) > 0;
        const half_plane fewer = 2 * on_left < end - first ? half : other_half(half),
                         more = other_half(fewer);
        for (size_t index = first; index < end; index++) {
            wm_cut one = parts->cuts.items[index], other = one;
            if (trim_cut(parts, &fewer, &one))
                WM_APPEND(&parts->cuts, one);
            if (trim_cut(parts, &more, &other))
                parts->cuts.items[kept++] = other;
        }
        parts->work -= 16 + (int64_t)(end - first);
        WM_TRY(divide(parts, trim_piece(parts, &fewer, &piece), end, depth + 1));
        piece = trim_piece(parts, &more, &piece);
        parts->cuts.count = kept;
    }
    parts->cuts.count = first;
    if (piece.count >= 3)
        WM_APPEND(&parts->pieces, piece);
    return WM_OK;
}

typedef struct cutter {
    wm_parts *parts;
    const wm_mesh *mesh;
    const wm_piece *piece;
    wm_status status;
} cutter;

// Notes where the triangle passes the given height over the piece.
static wm_status add_cut(const cutter *self, wm_triangle triangle, const double heights[3], double height) {
    wm_cut cut;
    int count = 0;
    for (int corner = 0; corner < 3; corner++) {
        const int next = (corner + 1) % 3;
        if ((heights[corner] > height) != (heights[next] > height))
            find_zero(triangle.corners[corner], triangle.corners[next], heights[corner] - height,
                      heights[next] - height, cut.ends[count++]);
    }
    const wm_piece *piece = self->piece;
    bool is_over = count == 2;
    for (int corner = 0; is_over && corner < piece->count; corner++) {
        const half_plane half =
            left_of(self->parts, piece->corners[corner], piece->corners[(corner + 1) % piece->count]);
        is_over = trim_cut(self->parts, &half, &cut);
        self->parts->work--;
    }
    if (is_over)
        WM_APPEND(&self->parts->cuts, cut);
    return WM_OK;
}

// A face that only touches the plane, or lies in it, is told by where it passes the heights of the samples.
static bool add_cuts(void *context, uint32_t item) {
    cutter *self = context;
    const wm_triangle triangle = wm_mesh_triangle(self->mesh, item);
    const double seam = self->parts->seam;
    double heights[3], offset[3], lowest = INFINITY, highest = -INFINITY;
    for (int corner = 0; corner < 3; corner++) {
        wm_subtract(triangle.corners[corner], self->piece->corners[0], offset);
        heights[corner] = wm_dot(offset, self->parts->normal);
        lowest = WM_MIN(lowest, heights[corner]);
        highest = WM_MAX(highest, heights[corner]);
    }
    const bool crosses = WM_MIN(-lowest, highest) > clear_crossing * seam;
    self->status = add_cut(self, triangle, heights, crosses ? 0 : seam);
    if (self->status == WM_OK && !crosses)
        self->status = add_cut(self, triangle, heights, -seam);
    return self->status != WM_OK || --self->parts->work <= 0;
}

wm_status wm_pieces_cut(wm_parts *parts, wm_part *part) {
    WM_TRY(wm_part_prepare(parts, part));
    for (size_t index = parts->pieces.count; parts->work > 0 && index-- > 0; parts->work--) {
        const wm_bounds box = wm_bounds_grown(piece_bounds(&parts->pieces.items[index]), 2 * parts->seam);
        cutter self = {parts, &part->mesh, &parts->pieces.items[index], WM_OK};
        parts->cuts.count = 0;
        wm_box_tree_find(&part->mesh.tree, &box, add_cuts, &self);
        WM_TRY(self.status);
        if (parts->cuts.count == 0)
            continue;
        const wm_piece piece = parts->pieces.items[index];
        parts->pieces.items[index] = parts->pieces.items[--parts->pieces.count];
        WM_TRY(divide(parts, piece, 0, 0));
    }
    return WM_OK;
}
