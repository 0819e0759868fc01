#include "engine/geometry/meshes/parts.h"

#include "engine/geometry/meshes/winding.h"
#include "engine/geometry/space/vector.h"

#include <stdlib.h>
#include <string.h>

// A shell is a part if the lids of its holes have less than this share of its area.
static const double largest_lids = 0.25;

// Disjoint sets. An item holds 1 more than the number of its parent, and a root holds 0.
static uint32_t root_of(uint32_t *sets, uint32_t item) {
    for (; sets[item] != 0; item = sets[item] - 1)
        if (sets[sets[item] - 1] != 0)
            sets[item] = sets[sets[item] - 1];
    return item;
}

static void unite(uint32_t *sets, uint32_t first, uint32_t second) {
    first = root_of(sets, first);
    second = root_of(sets, second);
    if (first != second)
        sets[WM_MAX(first, second)] = WM_MIN(first, second) + 1;
}

typedef struct tally {
    double area, lids;
    size_t triangles, rim_edges;
    uint32_t part;
} tally;

// Shells that share a corner of their rims are one part with a crack, so they get one number.
static wm_status join_cracked(wm_parts *parts, tally *tallies) {
    const wm_mesh *mesh = parts->whole;
    const wm_shells *shells = &parts->shells;
    const wm_rim_edge *first = shells->rims.items, *end = first + shells->rims.count;
    uint32_t *holes = NULL, *groups = NULL, *owners = NULL;
    double(*lids)[3] = NULL;
    WM_TAKE(&parts->arena, holes, mesh->vertex_count);
    WM_TAKE(&parts->arena, owners, mesh->vertex_count);
    WM_TAKE(&parts->arena, lids, mesh->vertex_count);
    WM_TAKE(&parts->arena, groups, shells->count);
    for (const wm_rim_edge *edge = first; edge < end; edge++)
        unite(holes, edge->from, edge->to);
    for (const wm_rim_edge *edge = first; edge < end; edge++) {
        const uint32_t hole = root_of(holes, edge->from);
        double area[3];
        wm_triangle_area(
            (wm_triangle){{mesh->vertices[hole], mesh->vertices[edge->from], mesh->vertices[edge->to]}},
            area);
        for (int axis = 0; axis < 3; axis++)
            lids[hole][axis] += area[axis];
        owners[hole] = owners[hole] ? owners[hole] : edge->shell + 1;
        unite(groups, edge->shell, owners[hole] - 1);
    }
    for (const wm_rim_edge *edge = first; edge < end; edge++)
        tallies[root_of(groups, edge->shell)].rim_edges++;
    for (size_t hole = 0; hole < mesh->vertex_count; hole++)
        if (owners[hole])
            tallies[root_of(groups, owners[hole] - 1)].lids += sqrt(wm_dot(lids[hole], lids[hole]));
    for (size_t index = 0; index < mesh->triangle_count; index++)
        shells->of_triangle[index] = root_of(groups, shells->of_triangle[index]);
    return WM_OK;
}

static bool is_scrap(const tally *shell) {
    return shell->lids > largest_lids * shell->area;
}

static void number_parts(wm_parts *parts, tally *tallies) {
    const wm_mesh *mesh = parts->whole;
    for (size_t index = 0; index < mesh->triangle_count; index++) {
        double area[3];
        wm_triangle_area(wm_mesh_triangle(mesh, index), area);
        tallies[parts->shells.of_triangle[index]].area += sqrt(wm_dot(area, area));
        tallies[parts->shells.of_triangle[index]].triangles++;
    }
    const tally *first_scrap = NULL;
    for (tally *shell = tallies; shell < tallies + parts->shells.count; shell++) {
        if (shell->triangles == 0)
            continue;
        shell->part = first_scrap && is_scrap(shell) ? first_scrap->part : (uint32_t)parts->count++;
        first_scrap = is_scrap(shell) ? shell : first_scrap;
    }
}

static wm_status gather_triangles(wm_parts *parts, const tally *tallies) {
    const wm_mesh *mesh = parts->whole;
    uint32_t *members = NULL, (*triangles)[3] = NULL;
    WM_TAKE(&parts->arena, parts->items, parts->count);
    WM_TAKE(&parts->arena, members, mesh->triangle_count);
    WM_TAKE(&parts->arena, triangles, mesh->triangle_count);
    for (const tally *shell = tallies; shell < tallies + parts->shells.count; shell++) {
        wm_part *part = &parts->items[shell->part];
        part->is_scraps |= is_scrap(shell);
        part->mesh.area += shell->area;
        part->mesh.triangle_count += shell->triangles;
        part->mesh.open_edge_count += shell->rim_edges;
    }
    for (size_t index = 0, first = 0; index < parts->count; index++) {
        wm_mesh *own = &parts->items[index].mesh;
        parts->items[index].members = members + first;
        own->vertices = mesh->vertices;
        own->triangles = triangles + first;
        own->bounds = WM_NO_BOUNDS;
        first += own->triangle_count;
        own->triangle_count = 0;
    }
    for (size_t place = 0; place < mesh->triangle_count; place++) {
        const uint32_t index = mesh->tree.items[place];
        wm_mesh *own = &parts->items[tallies[parts->shells.of_triangle[index]].part].mesh;
        const wm_bounds bounds = wm_triangle_bounds(wm_mesh_triangle(mesh, index));
        wm_bounds_unite(&own->bounds, &bounds);
        members[own->triangles - triangles + own->triangle_count] = index;
        memcpy(own->triangles[own->triangle_count++], mesh->triangles[index], sizeof *triangles);
    }
    return WM_OK;
}

static int largest_first(const void *first, const void *second) {
    const wm_part *a = first, *b = second;
    const double sizes[] = {fabs(b->mesh.volume), fabs(a->mesh.volume)};
    return sizes[0] != sizes[1] ? wm_ascending_doubles(sizes, sizes + 1) : a->members < b->members ? -1 : 1;
}

static wm_bounds part_bounds(const void *items, size_t item) {
    return ((const wm_part *)items)[item].mesh.bounds;
}

wm_status wm_parts_find(wm_mesh *mesh, wm_parts *parts) {
    parts->whole = mesh;
    parts->seam = wm_bounds_seam(&mesh->bounds);
    mesh->part_count = 1;
    if (parts->shells.count == 1 && !parts->shells.is_guessed)
        return WM_OK;
    tally *tallies = NULL;
    WM_TAKE(&parts->arena, tallies, parts->shells.count);
    WM_TRY(parts->shells.rims.count > 0 ? join_cracked(parts, tallies) : WM_OK);
    number_parts(parts, tallies);
    WM_TRY(gather_triangles(parts, tallies));
    for (wm_part *part = parts->items; part < parts->items + parts->count; part++) {
        double centre[3], half[3];
        wm_bounds_halve(&part->mesh.bounds, centre, half);
        part->mesh.volume = wm_mesh_cones(&part->mesh, centre);
    }
    qsort(parts->items, parts->count, sizeof *parts->items, largest_first);
    mesh->part_count = parts->count;
    return wm_box_tree_build(&parts->arena, parts->count, part_bounds, parts->items, &parts->tree);
}

void wm_parts_free(wm_parts *parts) {
    wm_arena_free(&parts->arena);
    free(parts->shells.rims.items);
    free(parts->near.items);
    free(parts->pieces.items);
    free(parts->cuts.items);
}

typedef struct search {
    wm_parts *parts;
    const wm_part *own;
    wm_bounds box;
} search;

static bool note_if_near(void *context, uint32_t item) {
    const search *self = context;
    wm_part *part = &self->parts->items[item];
    self->parts->work--;
    if (part != self->own && wm_bounds_meet(&part->mesh.bounds, &self->box))
        self->parts->near.items[self->parts->near.count++] = part;
    return false;
}

static int by_place(const void *first, const void *second) {
    const wm_part *a = *(wm_part *const *)first, *b = *(wm_part *const *)second;
    return (a > b) - (a < b);
}

wm_status wm_parts_list_near(wm_parts *parts, const wm_part *own, const wm_bounds *box) {
    search self = {parts, own, wm_bounds_grown(*box, 2 * parts->seam)};
    WM_RESERVE(&parts->near, parts->count);
    parts->near.count = 0;
    wm_box_tree_find(&parts->tree, &self.box, note_if_near, &self);
    qsort(parts->near.items, parts->near.count, sizeof *parts->near.items, by_place);
    parts->work -= 2 * (int64_t)parts->near.count;
    return WM_OK;
}

wm_status wm_part_prepare(wm_parts *parts, wm_part *part) {
    if (part->mesh.tree.nodes)
        return WM_OK;
    WM_TRY(wm_mesh_index(&parts->arena, &part->mesh));
    return wm_winding_prepare_patches(&parts->arena, &part->mesh);
}

double wm_part_winding(wm_parts *parts, const wm_part *part, const double point[3]) {
    const wm_bounds around = wm_bounds_grown(wm_bounds_of(point, point), 3 * parts->seam);
    parts->work--;
    return part->mesh.patches || wm_bounds_meet(&part->mesh.bounds, &around)
               ? wm_winding_fraction(&part->mesh, point, &parts->work)
               : 0;
}
