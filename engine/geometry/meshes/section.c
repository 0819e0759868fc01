#include "engine/geometry/meshes/mesh.h"
#include "engine/util/scoped.h"

#include <string.h>

// Gives 1 if the edge rises through the plane, -1 if it falls through it, and otherwise 0. A vertex in the
// plane counts as below it, so a solid holds its low face, as a box does.
static int cut_edge(const double from[3], const double to[3], double height, double point[2]) {
    const int direction = (to[2] > height) - (from[2] > height);
    const double *low = direction > 0 ? from : to, *high = direction > 0 ? to : from;
    for (int axis = 0; direction != 0 && axis < 2; axis++)
        point[axis] = low[axis] + (high[axis] - low[axis]) * ((height - low[2]) / (high[2] - low[2]));
    return direction;
}

// Joining them takes the square of this.
enum { MOST_LOOSE_ENDS = 30000 };

typedef struct loose_end {
    double point[2];
} loose_end;

// Each curve that stops at an open edge is led on to the nearest start of a curve.
static wm_status close_gaps(const wm_mesh *mesh, double height, wm_segments *segments) {
    WM_SCOPED(wm_list_free) WM_LIST(loose_end) starts = {0};
    for (int direction = -1; direction <= 1; direction += 2)
        for (size_t edge = 0; edge < mesh->open_edge_count; edge++) {
            const uint32_t *ends = mesh->open_edges[edge];
            loose_end end = {0};
            if (cut_edge(mesh->vertices[ends[0]], mesh->vertices[ends[1]], height, end.point) != direction)
                continue;
            if (starts.count > MOST_LOOSE_ENDS)
                return wm_refuse("the section has more than %d loose ends; mend the mesh's cracks",
                                 MOST_LOOSE_ENDS);
            if (direction < 0) {
                WM_APPEND(&starts, end);
                continue;
            }
            loose_end *nearest = NULL;
            double least = INFINITY;
            for (size_t index = 0; index < starts.count; index++) {
                loose_end *start = &starts.items[index];
                const double x = start->point[0] - end.point[0], y = start->point[1] - end.point[1];
                nearest = x * x + y * y < least ? start : nearest;
                least = WM_MIN(x * x + y * y, least);
            }
            if (!nearest)
                continue;
            WM_APPEND(
                segments,
                (wm_segment){{end.point[0], end.point[1]}, {nearest->point[0], nearest->point[1]}, false});
            *nearest = starts.items[--starts.count];
        }
    return WM_OK;
}

static wm_status cut_triangles(const wm_mesh *mesh, double height, wm_segments *segments) {
    for (size_t index = 0; index < mesh->triangle_count; index++) {
        const wm_triangle triangle = wm_mesh_triangle(mesh, index);
        wm_segment segment = {0};
        bool is_cut = false;
        for (int corner = 0; corner < 3; corner++) {
            double point[2];
            const int direction =
                cut_edge(triangle.corners[corner], triangle.corners[(corner + 1) % 3], height, point);
            if (direction != 0)
                memcpy(direction < 0 ? segment.from : segment.to, point, sizeof point);
            is_cut |= direction != 0;
        }
        if (is_cut)
            WM_APPEND(segments, segment);
    }
    return WM_OK;
}

wm_status wm_mesh_section(wm_arena *arena, const wm_mesh *mesh, double height, const wm_outline **outline) {
    WM_SCOPED(wm_list_free) wm_segments all = {0};
    WM_SCOPED(wm_list_free) wm_segments bare = {0};
    *outline = NULL;
    WM_TRY(cut_triangles(mesh, height, &all));
    const size_t first_lid = all.count;
    WM_TRY(mesh->is_surface ? WM_OK : close_gaps(mesh, height, &all));
    const wm_outline *border = NULL;
    if (mesh->skin) {
        WM_TRY(cut_triangles(mesh->skin, height, &bare));
        for (size_t index = first_lid; index < all.count; index++)
            WM_APPEND(&bare, all.items[index]);
    }
    if (bare.count > 0)
        WM_TRY(wm_outline_make(arena, &bare, WM_FILL_NOTHING, NULL, &border));
    if (all.count == 0)
        return WM_OK;
    return wm_outline_make(arena, &all, mesh->is_surface ? WM_FILL_NOTHING : WM_FILL_WOUND, border, outline);
}
