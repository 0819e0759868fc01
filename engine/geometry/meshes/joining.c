#include "engine/geometry/meshes/joining.h"

#include "engine/geometry/space/vector.h"

#include <stdlib.h>
#include <string.h>

// Corners are one vertex if they round alike to this share of the mesh's size.
static const double welding = 1e-9;

#define NONE UINT32_MAX

// Of the sides on one edge, this many are looked at for a partner.
enum { MOST_CANDIDATES = 64 };

// Side s of the mesh runs from corner s % 3 of triangle s / 3 to the next corner.
typedef struct joiner {
    wm_mesh *mesh;
    uint32_t *slots; // a hash table of vertices, and then of sides
    size_t slot_mask;
    uint32_t *next_side; // around the ring of the sides on one edge
    uint32_t *queue;
    bool *is_turned, *is_oriented; // of each triangle
    bool *is_odd, *is_paired;      // of each side; the first is of its edge's sides so far
    wm_shells *shells;
} joiner;

static size_t first_slot(const joiner *self, const int64_t *key, int length) {
    uint64_t hash = 0;
    for (int index = 0; index < length; index++) {
        hash = (hash ^ (uint64_t)key[index]) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 32;
    }
    return hash & self->slot_mask;
}

static void round_corner(const wm_mesh *mesh, double scale, const double corner[3], int64_t key[3]) {
    for (int axis = 0; axis < 3; axis++)
        key[axis] = (int64_t)((corner[axis] - mesh->bounds.min[axis]) * scale + 0.5);
}

static uint32_t vertex_at(joiner *self, double scale, const double corner[3]) {
    wm_mesh *mesh = self->mesh;
    int64_t key[3], other[3];
    round_corner(mesh, scale, corner, key);
    size_t slot = first_slot(self, key, 3);
    for (; self->slots[slot] != NONE; slot = (slot + 1) & self->slot_mask) {
        round_corner(mesh, scale, mesh->vertices[self->slots[slot]], other);
        if (memcmp(key, other, sizeof key) == 0)
            return self->slots[slot];
    }
    memcpy(mesh->vertices[mesh->vertex_count], corner, sizeof *mesh->vertices);
    return self->slots[slot] = (uint32_t)mesh->vertex_count++;
}

static void weld(joiner *self, const wm_facets *facets) {
    wm_mesh *mesh = self->mesh;
    const double scale = 1 / (welding * wm_bounds_longest_edge(&mesh->bounds));
    memset(self->slots, 0xFF, (self->slot_mask + 1) * sizeof *self->slots);
    for (size_t index = 0; index < facets->count; index++) {
        uint32_t *corners = mesh->triangles[mesh->triangle_count];
        for (int corner = 0; corner < 3; corner++)
            corners[corner] = vertex_at(self, scale, facets->items[index].corners[corner]);
        mesh->triangle_count +=
            corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0];
    }
}

// Gives the side's vertices, the lower first, and whether it runs from that one.
static bool edge_of(const joiner *self, uint32_t side, int64_t ends[2]) {
    const uint32_t *corners = self->mesh->triangles[side / 3];
    const uint32_t from = corners[side % 3], to = corners[(side + 1) % 3];
    ends[0] = WM_MIN(from, to);
    ends[1] = WM_MAX(from, to);
    return (from < to) != self->is_turned[side / 3];
}

static uint32_t corner_facing(const joiner *self, uint32_t side) {
    return self->mesh->triangles[side / 3][(side + 2) % 3];
}

// Files list one part after another. So once every edge has its pair of sides, what follows is a new part,
// and is not linked to those before. A facet that is given twice closes nothing.
static void link_sides(joiner *self) {
    memset(self->slots, 0xFF, (self->slot_mask + 1) * sizeof *self->slots);
    for (uint32_t side = 0, part_start = 0, unpaired = 0; side < 3 * self->mesh->triangle_count; side++) {
        int64_t ends[2], other[2];
        edge_of(self, side, ends);
        size_t slot = first_slot(self, ends, 2);
        for (; self->slots[slot] != NONE; slot = (slot + 1) & self->slot_mask) {
            edge_of(self, self->slots[slot], other);
            if (ends[0] == other[0] && ends[1] == other[1])
                break;
        }
        if (self->slots[slot] == NONE || self->slots[slot] < part_start)
            self->slots[slot] = self->next_side[side] = side;
        const uint32_t first = self->slots[slot];
        self->next_side[side] = self->next_side[first];
        self->next_side[first] = side;
        self->is_odd[first] ^= true;
        if (self->is_odd[first])
            unpaired++;
        else if (corner_facing(self, side) != corner_facing(self, first))
            unpaired--;
        part_start = unpaired == 0 && side % 3 == 2 ? side + 1 : part_start;
    }
}

// Neighbours must run along their edge in opposite directions. Of the two ways to have that, the one that
// turns less area is taken, so that a cavity stays a cavity.
static void orient_patch(joiner *self, uint32_t first) {
    size_t count = 1;
    double excess = 0;
    self->queue[0] = first;
    self->is_oriented[first] = true;
    for (size_t done = 0; done < count; done++) {
        const uint32_t triangle = self->queue[done];
        double area[3];
        wm_triangle_area(wm_mesh_triangle(self->mesh, triangle), area);
        excess += (self->is_turned[triangle] ? 1 : -1) * sqrt(wm_dot(area, area));
        for (uint32_t side = 3 * triangle; side < 3 * triangle + 3; side++) {
            const uint32_t other = self->next_side[side];
            int64_t ends[2];
            if (self->next_side[other] != side || self->is_oriented[other / 3])
                continue;
            self->is_turned[other / 3] = edge_of(self, side, ends) == edge_of(self, other, ends);
            self->is_oriented[other / 3] = true;
            self->queue[count++] = other / 3;
        }
    }
    for (size_t index = 0; excess > 0 && index < count; index++)
        self->is_turned[self->queue[index]] ^= true;
}

// The cosine of the angle by which the surface bends from one side's triangle to the other's.
static double straightness(const joiner *self, uint32_t side, uint32_t other) {
    double first[3], second[3];
    wm_triangle_area(wm_mesh_triangle(self->mesh, side / 3), first);
    wm_triangle_area(wm_mesh_triangle(self->mesh, other / 3), second);
    const double sizes = sqrt(wm_dot(first, first)) * sqrt(wm_dot(second, second));
    const double sign = self->is_turned[side / 3] == self->is_turned[other / 3] ? 1 : -1;
    return sizes > 0 ? sign * wm_dot(first, second) / sizes : 0;
}

// Where more than two sides meet, a shell closes on itself if it can, and else goes on as straight as it can.
static uint32_t find_partner(const joiner *self, uint32_t side) {
    const uint32_t *shell_of = self->shells->of_triangle;
    int64_t ends[2];
    const bool direction = edge_of(self, side, ends);
    uint32_t partner = NONE, other = self->next_side[side];
    double best = -INFINITY;
    for (int seen = 0; other != side && seen < MOST_CANDIDATES; seen++, other = self->next_side[other]) {
        if (self->is_paired[other] || edge_of(self, other, ends) == direction)
            continue;
        if (shell_of[other / 3] == shell_of[side / 3])
            return other;
        if (shell_of[other / 3] == NONE && straightness(self, side, other) > best) {
            best = straightness(self, side, other);
            partner = other;
        }
    }
    self->shells->is_guessed |= partner != NONE;
    return partner;
}

static void join_shell(joiner *self, uint32_t triangle, size_t *count) {
    if (self->shells->of_triangle[triangle] != NONE)
        return;
    self->shells->of_triangle[triangle] = (uint32_t)self->shells->count;
    self->queue[(*count)++] = triangle;
}

// The shell takes in all that it reaches over plain edges before it chooses at another.
static wm_status grow_shell(joiner *self, uint32_t first) {
    size_t count = 0;
    join_shell(self, first, &count);
    for (size_t spread = 0, done = 0; done < 3 * count;) {
        const bool is_spreading = spread < 3 * count;
        const size_t place = is_spreading ? spread++ : done++;
        const uint32_t side = 3 * self->queue[place / 3] + (uint32_t)(place % 3),
                       next = self->next_side[side];
        if (self->is_paired[side] || (is_spreading && (next == side || self->next_side[next] != side)))
            continue;
        const uint32_t partner = is_spreading ? next : find_partner(self, side);
        int64_t ends[2];
        const bool rises = edge_of(self, side, ends);
        if (partner == NONE) {
            WM_APPEND(&self->shells->rims, (wm_rim_edge){(uint32_t)ends[!rises], (uint32_t)ends[rises],
                                                         (uint32_t)self->shells->count});
            continue;
        }
        self->is_paired[side] = self->is_paired[partner] = true;
        join_shell(self, partner / 3, &count);
    }
    self->shells->count++;
    return WM_OK;
}

// An edge is open as many times as more sides run along it one way than the other. `edges` may be NULL.
static size_t list_open_edges(const joiner *self, uint32_t (*edges)[2]) {
    size_t count = 0;
    for (uint32_t first = 0; first < 3 * self->mesh->triangle_count; first++) {
        // Later sides are linked in right after the first, so it alone is followed by no earlier one.
        if (self->next_side[first] < first)
            continue;
        int64_t ends[2];
        int excess = edge_of(self, first, ends) ? 1 : -1;
        for (uint32_t side = self->next_side[first]; side != first; side = self->next_side[side])
            excess += edge_of(self, side, ends) ? 1 : -1;
        for (int copy = 0; copy < abs(excess); copy++, count++)
            for (int end = 0; edges && end < 2; end++)
                edges[count][end] = (uint32_t)ends[excess > 0 ? end : 1 - end];
    }
    return count;
}

static void turn_triangles(const joiner *self) {
    wm_mesh *mesh = self->mesh;
    for (size_t index = 0; index < mesh->triangle_count; index++) {
        if (self->is_turned[index])
            wm_mesh_turn(mesh, index);
        mesh->turned_count += self->is_turned[index];
    }
}

static wm_status find_bounds(const wm_facets *facets, wm_bounds *bounds) {
    *bounds = WM_NO_BOUNDS;
    for (size_t index = 0; index < 3 * facets->count; index++)
        wm_bounds_include(bounds, facets->items[index / 3].corners[index % 3]);
    const double size = wm_bounds_longest_edge(bounds);
    // Within these, no product of lengths overflows or vanishes.
    if (!(size > 1e-30 && size < 1e30))
        return wm_refuse("the mesh is %g m across, which is no usable size", size);
    return WM_OK;
}

wm_status wm_mesh_join(wm_arena *arena, wm_arena *scratch, const wm_facets *facets, wm_mesh *mesh,
                       wm_shells *shells) {
    const size_t count = facets->count;
    joiner self = {.mesh = mesh, .shells = shells, .slot_mask = ((size_t)1 << wm_bits_for(4 * count)) - 1};
    WM_TRY(find_bounds(facets, &mesh->bounds));
    WM_TAKE(arena, mesh->vertices, 3 * count);
    WM_TAKE(arena, mesh->triangles, count);
    WM_TAKE(scratch, self.slots, self.slot_mask + 1);
    WM_TAKE(scratch, self.next_side, 3 * count);
    WM_TAKE(scratch, shells->of_triangle, count);
    WM_TAKE(scratch, self.queue, count);
    WM_TAKE(scratch, self.is_turned, count);
    WM_TAKE(scratch, self.is_oriented, count);
    WM_TAKE(scratch, self.is_odd, 3 * count);
    WM_TAKE(scratch, self.is_paired, 3 * count);
    weld(&self, facets);
    if (mesh->triangle_count == 0)
        return wm_refuse("no triangle of the mesh has three different corners");
    link_sides(&self);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        if (!self.is_oriented[triangle])
            orient_patch(&self, triangle);
    memset(shells->of_triangle, 0xFF, count * sizeof *shells->of_triangle);
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++)
        WM_TRY(shells->of_triangle[triangle] == NONE ? grow_shell(&self, triangle) : WM_OK);
    mesh->open_edge_count = list_open_edges(&self, NULL);
    WM_TAKE(arena, mesh->open_edges, mesh->open_edge_count);
    if (mesh->open_edge_count > 0)
        list_open_edges(&self, mesh->open_edges);
    turn_triangles(&self);
    return WM_OK;
}
