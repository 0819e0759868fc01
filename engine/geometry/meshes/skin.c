// The surface of the union of a mesh's parts: the pieces of its triangles that have the solid on one side
// alone.
#include "engine/geometry/meshes/parts.h"
#include "engine/geometry/meshes/winding.h"
#include "engine/geometry/space/vector.h"
#include "engine/util/scoped.h"
#include "engine/util/work_limit.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_WORK = WM_WORK_LIMIT(50000000), WORK_FOR_TRIANGLE = 80, LONGEST_RUN = 128 };

typedef struct skinner {
    wm_parts *parts;
    wm_facets facets;
    bool differs; // from the mesh's own triangles
} skinner;

// Drops the pieces that lie in the other part. Of two faces in one place, that of the larger part is kept.
static void drop_hidden(wm_parts *parts, const wm_part *own, const wm_part *other, bool *has_lost) {
    const bool is_full = !other->is_cavity && !other->has_cavity && parts->whole->open_edge_count == 0;
    for (size_t index = parts->pieces.count; parts->work > 0 && index-- > 0;) {
        wm_piece *piece = &parts->pieces.items[index];
        const double before = wm_part_winding(parts, other, wm_piece_sample(parts, piece, 1).at),
                     behind = wm_part_winding(parts, other, wm_piece_sample(parts, piece, -1).at);
        piece->is_touched |= fmax(fabs(before), fabs(behind)) > 0.25;
        if (fabs(before - behind) > 0.5 ? other < own : is_full && before != 0) {
            *piece = parts->pieces.items[--parts->pieces.count];
            *has_lost = true;
        }
    }
}

// 1 if the piece faces as the largest part does, -1 if it faces the other way, and 0 if it is hidden.
static int exposure(wm_parts *parts, const wm_piece *piece) {
    if (!piece->is_touched && !parts->shells.is_guessed)
        return 1;
    int outward = 0;
    for (int side = -1; side <= 1; side += 2)
        outward -= side * (wm_winding_number(parts->whole, wm_piece_sample(parts, piece, side).at,
                                             &parts->work) != 0);
    return parts->items->mesh.volume < 0 ? -outward : outward;
}

static wm_status add_facet(skinner *self, wm_triangle triangle, int way) {
    wm_facet facet;
    for (int corner = 0; corner < 3; corner++)
        memcpy(facet.corners[way < 0 ? 2 - corner : corner], triangle.corners[corner], sizeof *facet.corners);
    WM_APPEND(&self->facets, facet);
    return WM_OK;
}

static wm_status add_bare_pieces(skinner *self, const wm_part *own, wm_triangle triangle) {
    wm_parts *parts = self->parts;
    const wm_bounds bounds = wm_triangle_bounds(triangle);
    const size_t first = self->facets.count;
    bool has_lost = false;
    WM_TRY(wm_pieces_start(parts, triangle));
    WM_TRY(wm_parts_list_near(parts, own, &bounds));
    for (size_t index = 0; index < parts->near.count && parts->pieces.count > 0 && parts->work > 0; index++) {
        WM_TRY(wm_pieces_cut(parts, parts->near.items[index]));
        drop_hidden(parts, own, parts->near.items[index], &has_lost);
    }
    for (size_t index = 0; index < parts->pieces.count && parts->work > 0; index++) {
        const wm_piece *piece = &parts->pieces.items[index];
        const int way = exposure(parts, piece);
        has_lost |= way != 1;
        for (int corner = 2; way != 0 && corner < piece->count; corner++)
            WM_TRY(add_facet(
                self, (wm_triangle){{piece->corners[0], piece->corners[corner - 1], piece->corners[corner]}},
                way));
    }
    self->differs |= has_lost;
    if (has_lost)
        return WM_OK;
    self->facets.count = first;
    return add_facet(self, triangle, 1);
}

static wm_status is_clear_of_others(wm_parts *parts, const wm_part *own, wm_bounds box, bool *is_clear) {
    WM_TRY(wm_parts_list_near(parts, own, &box));
    box = wm_bounds_grown(box, 2 * parts->seam);
    *is_clear = !parts->shells.is_guessed;
    for (size_t index = 0; *is_clear && index < parts->near.count; index++) {
        WM_TRY(wm_part_prepare(parts, parts->near.items[index]));
        *is_clear = !wm_winding_meets_surface(&parts->near.items[index]->mesh, &box, &parts->work);
    }
    return WM_OK;
}

// Triangles in a box that no other part's surface enters fare as the largest of them does.
// NOLINTNEXTLINE(misc-no-recursion): the run is halved.
static wm_status add_run(skinner *self, const wm_part *own, const uint32_t *members, size_t count) {
    const wm_mesh *mesh = self->parts->whole;
    wm_bounds box = WM_NO_BOUNDS;
    size_t largest = 0, first = self->facets.count;
    double most = 0, area[3];
    for (size_t index = 0; index < count; index++) {
        const wm_triangle triangle = wm_mesh_triangle(mesh, members[index]);
        const wm_bounds bounds = wm_triangle_bounds(triangle);
        wm_bounds_unite(&box, &bounds);
        wm_triangle_area(triangle, area);
        largest = wm_dot(area, area) > most ? index : largest;
        most = WM_MAX(wm_dot(area, area), most);
    }
    bool is_alike = count == 1;
    WM_TRY(is_alike ? WM_OK : is_clear_of_others(self->parts, own, box, &is_alike));
    if (!is_alike) {
        const size_t step = count > 16 ? wm_divide_up(count, 4) : 1;
        for (size_t done = 0; done < count && self->parts->work > 0; done += step)
            WM_TRY(add_run(self, own, members + done, WM_MIN(step, count - done)));
        return WM_OK;
    }
    WM_TRY(add_bare_pieces(self, own, wm_mesh_triangle(mesh, members[largest])));
    for (size_t index = 0; self->facets.count > first && index < count; index++)
        WM_TRY(index == largest ? WM_OK : add_facet(self, wm_mesh_triangle(mesh, members[index]), 1));
    return WM_OK;
}

static wm_status keep_skin(wm_arena *arena, const wm_facets *facets, wm_mesh *mesh) {
    wm_mesh *skin = NULL;
    WM_TAKE(arena, skin, 1);
    *skin = (wm_mesh){.vertex_count = 3 * facets->count, .triangle_count = facets->count, .is_surface = true};
    WM_TAKE(arena, skin->vertices, skin->vertex_count);
    WM_TAKE(arena, skin->triangles, skin->triangle_count);
    memcpy(skin->vertices, facets->items, facets->count * sizeof *facets->items);
    for (uint32_t vertex = 0; vertex < skin->vertex_count; vertex++)
        skin->triangles[vertex / 3][vertex % 3] = vertex;
    mesh->skin = skin;
    return wm_mesh_index(arena, skin);
}

static void release_skinner(skinner *self) {
    free(self->facets.items);
}

wm_status wm_parts_find_skin(wm_arena *arena, wm_parts *parts) {
    if (parts->count < 2 && !parts->shells.is_guessed)
        return WM_OK;
    WM_SCOPED(release_skinner) skinner self = {.parts = parts};
    wm_mesh *mesh = parts->whole;
    parts->work = MOST_WORK + WORK_FOR_TRIANGLE * (int64_t)mesh->triangle_count;
    for (const wm_part *part = parts->items; part < parts->items + parts->count; part++)
        for (size_t done = 0; done < part->mesh.triangle_count && parts->work > 0; done += LONGEST_RUN)
            WM_TRY(add_run(&self, part, part->members + done,
                           WM_MIN(part->mesh.triangle_count - done, LONGEST_RUN)));
    mesh->is_too_intricate = parts->work <= 0;
    const bool has_skin = !mesh->is_too_intricate && self.differs && self.facets.count > 0;
    return has_skin ? keep_skin(arena, &self.facets, mesh) : WM_OK;
}
