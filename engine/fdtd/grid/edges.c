#include "engine/fdtd/grid/edges.h"

#include "engine/util/scoped.h"

#include <math.h>
#include <stdlib.h>

// The work grows as the square of the edges, and so many would leave no room to shift their lines anyway.
enum { MOST_EDGES = 2000, SAMPLES = 16 };
// An edge's cell is at most the widest over `edge_factor`, and on a line `pinned_factor` times narrower
// again.
static const double edge_factor = 4, pinned_factor = 4;
// A plate over a ground may be a resonator, and gets so many times the cells across it.
static const double patch_factor = 6;
// Over the widest cell: the least that an edge may ask for, and what counts as the same place.
static const double least_cell = 0.005, same_place = 1e-6;
// A sheet of a higher resistance, in ohms, has no singular field. A body is a plate if it is so many times
// wider than thick.
static const double highest_resistance = 4, plate_aspect = 4;

typedef struct plate {
    wm_bounds bounds;
    int normal;
    const wm_fdtd_sheet *sheet; // NULL for a body
    const wm_shape *shape;      // may be NULL
    double height;              // to the nearest conductor above or below
    double ground;              // where that lies
} plate;

typedef struct edge {
    const plate *plate;
    int axis, side; // 1 if the metal lies below the position, -1 if above, and 0 if it has to lie on a line
    double position, cell;
    bool is_pinned;
} edge;

typedef struct layout {
    const wm_case *description;
    double widest, finest, slack, cells_across;
    WM_LIST(plate) plates;
    WM_LIST(edge) edges;
} layout;

static void release(layout *all) {
    free(all->plates.items);
    free(all->edges.items);
}

static wm_status add_plate(layout *all, plate next) {
    const wm_case *description = all->description;
    for (int axis = 0; axis < 3; axis++) {
        const bool is_held = axis < description->dimensions;
        next.bounds.min[axis] =
            is_held ? fmax(next.bounds.min[axis], description->domain_min[axis]) : -all->widest;
        next.bounds.max[axis] =
            is_held ? fmin(next.bounds.max[axis], description->domain_max[axis]) : all->widest;
        if (next.bounds.max[axis] < next.bounds.min[axis])
            return WM_OK;
    }
    WM_APPEND(&all->plates, next);
    return WM_OK;
}

static wm_status list_plates(layout *all, const bool *conducts) {
    const wm_fdtd_scene *scene = &all->description->fdtd->scene;
    for (size_t index = 0; index < scene->circuit.sheet_count; index++) {
        const wm_fdtd_sheet *sheet = &scene->circuit.sheets[index];
        plate next = {.normal = sheet->axis, .sheet = sheet, .shape = sheet->outline};
        for (int axis = 0; axis < 3; axis++) {
            const bool trimmed = sheet->outline && axis != sheet->axis;
            next.bounds.min[axis] =
                fmax(sheet->region.min[axis], trimmed ? sheet->outline->min[axis] : -INFINITY);
            next.bounds.max[axis] =
                fmin(sheet->region.max[axis], trimmed ? sheet->outline->max[axis] : INFINITY);
        }
        WM_TRY(sheet->conductance == 0 || sheet->conductance * highest_resistance > 1 ? add_plate(all, next)
                                                                                      : WM_OK);
    }
    for (size_t index = 0; index < scene->body_count; index++) {
        const wm_shape *shape = &scene->bodies[index].shape;
        for (int normal = 0; conducts[index] && normal < all->description->dimensions; normal++) {
            bool is_plate = wm_shape_is_square_to(shape, normal);
            for (int axis = 0; axis < all->description->dimensions; axis++)
                is_plate &= axis == normal || shape->max[axis] - shape->min[axis] >
                                                  plate_aspect * (shape->max[normal] - shape->min[normal]);
            WM_TRY(is_plate ? add_plate(all, (plate){wm_shape_bounds(shape), normal, .shape = shape})
                            : WM_OK);
        }
    }
    return WM_OK;
}

static bool overlap(const wm_bounds *first, const wm_bounds *second, int axis, double margin) {
    return first->min[axis] < second->max[axis] + margin && second->min[axis] < first->max[axis] + margin;
}

static void offer_ground(const layout *all, plate *own, const wm_bounds *other) {
    const int normal = own->normal;
    const double above = other->min[normal] - own->bounds.max[normal],
                 below = own->bounds.min[normal] - other->max[normal], gap = fmax(above, below);
    if (gap > all->slack && gap < own->height && overlap(&own->bounds, other, (normal + 1) % 3, 0) &&
        overlap(&own->bounds, other, (normal + 2) % 3, 0)) {
        own->height = gap;
        own->ground = above > below ? other->min[normal] : other->max[normal];
    }
}

static void find_ground(const layout *all, const bool *conducts, plate *own) {
    const wm_fdtd_case *fdtd = all->description->fdtd;
    own->height = INFINITY;
    for (int end = 0; end < 2; end++) {
        wm_bounds wall = own->bounds;
        wall.min[own->normal] = wall.max[own->normal] =
            (end ? all->description->domain_max : all->description->domain_min)[own->normal];
        if (fdtd->sides[own->normal][end] == WM_FDTD_PEC)
            offer_ground(all, own, &wall);
    }
    for (size_t index = 0; index < all->plates.count; index++)
        offer_ground(all, own, &all->plates.items[index].bounds);
    for (size_t index = 0; index < fdtd->scene.body_count; index++) {
        const wm_bounds bounds = wm_shape_bounds(&fdtd->scene.bodies[index].shape);
        if (conducts[index])
            offer_ground(all, own, &bounds);
    }
}

static bool holds(const layout *all, const plate *own, const double point[3]) {
    for (int axis = 0; axis < 3; axis++)
        if (fabs(point[axis] - (own->bounds.min[axis] + own->bounds.max[axis]) / 2) >
            (own->bounds.max[axis] - own->bounds.min[axis]) / 2 + (axis == own->normal) * all->slack)
            return false;
    double beside[3] = {point[0], point[1], all->description->dimensions == 3 ? point[2] : 0};
    bool found = !own->shape;
    for (int side = -1; side <= 1 && !found; side += 2) {
        beside[own->normal] = point[own->normal] + side * all->slack;
        found = wm_shape_contains(own->shape, beside);
    }
    return found;
}

// Adds it unless it is nowhere a rim, as where one plate goes on in another.
static wm_status add_edge(layout *all, const plate *own, int axis, double position) {
    const int along = 3 - axis - own->normal;
    if (position < all->description->domain_min[axis] + all->slack ||
        position > all->description->domain_max[axis] - all->slack)
        return WM_OK;
    bool faces[2] = {false};
    double point[3];
    point[own->normal] = (own->bounds.min[own->normal] + own->bounds.max[own->normal]) / 2;
    for (int sample = 0; sample < 2 * SAMPLES; sample++) {
        const int side = sample % 2 ? 1 : -1, place = sample / 2;
        point[along] = own->bounds.min[along] +
                       (own->bounds.max[along] - own->bounds.min[along]) * (place + 0.5) / SAMPLES;
        point[axis] = position - side * all->slack;
        bool is_rim = !faces[side > 0] && holds(all, own, point);
        point[axis] = position + side * all->slack;
        for (size_t index = 0; is_rim && index < all->plates.count; index++)
            is_rim = !holds(all, &all->plates.items[index], point);
        faces[side > 0] |= is_rim;
    }
    if (faces[0] || faces[1])
        WM_APPEND(&all->edges, (edge){own, axis, own->sheet ? faces[1] - faces[0] : 0, position, 0, false});
    return WM_OK;
}

static wm_status list_edges(layout *all, const plate *own) {
    for (int axis = 0; axis < all->description->dimensions; axis++) {
        if (axis == own->normal)
            continue;
        WM_TRY(add_edge(all, own, axis, own->bounds.min[axis]));
        WM_TRY(add_edge(all, own, axis, own->bounds.max[axis]));
        wm_face face;
        for (size_t index = 0; own->shape && all->edges.count <= MOST_EDGES &&
                               wm_shape_inner_face(own->shape, axis, index, &face);
             index++)
            WM_TRY(face.width >= all->finest ? add_edge(all, own, axis, face.position) : WM_OK);
    }
    return WM_OK;
}

// From the width of its strip or slot and its height over the ground. A sheet's edge is pinned by one that
// faces the other way, by a plate across it, or by a current that ends on it.
static void size_edge(const layout *all, edge *own) {
    const plate *flat = own->plate;
    double feature = flat->height;
    bool is_pinned = !flat->sheet;
    for (const edge *other = all->edges.items; other < all->edges.items + all->edges.count; other++) {
        const double distance = fabs(other->position - own->position);
        if (other->axis != own->axis)
            continue;
        is_pinned |= distance <= all->slack && other->side != own->side;
        if (distance > all->slack && other->plate->normal == flat->normal &&
            overlap(&flat->bounds, &other->plate->bounds, flat->normal, all->slack) &&
            overlap(&flat->bounds, &other->plate->bounds, 3 - own->axis - flat->normal, -all->slack))
            feature = fmin(feature, distance);
    }
    for (const plate *other = all->plates.items; other < all->plates.items + all->plates.count; other++)
        is_pinned |= other->normal == own->axis &&
                     own->position > other->bounds.min[own->axis] - all->slack &&
                     own->position < other->bounds.max[own->axis] + all->slack;
    const wm_fdtd_case *fdtd = all->description->fdtd;
    for (const wm_fdtd_source_case *source = fdtd->sources; source < fdtd->sources + fdtd->source_count;
         source++)
        is_pinned |= source->kind == WM_SOURCE_SHEET &&
                     fmin(fabs(source->region.min[own->axis] - own->position),
                          fabs(source->region.max[own->axis] - own->position)) <= all->slack;
    own->cell = fmax(fmin(all->widest / edge_factor, feature / all->cells_across), all->finest);
    own->is_pinned = is_pinned;
}

static double pinned_cell(const layout *all, double cell) {
    return fmax(cell / pinned_factor, all->finest);
}

static double allowed_width(const wm_fdtd_division *division, double position) {
    double width = division->widest;
    for (const wm_fdtd_demand *demand = division->demands.items;
         demand < division->demands.items + division->demands.count; demand++)
        width =
            fmin(width, demand->width + log(division->growth) *
                                            fmax(fmax(demand->low - position, position - demand->high), 0));
    return width;
}

// The distance to the next line that must stay. One that the case gives may lie on the edge itself.
static double room_at(const layout *all, const wm_fdtd_division *division, double position) {
    double room = fmin(position - division->min, division->max - position);
    for (const wm_fdtd_wish *wish = division->wishes.items;
         wish < division->wishes.items + division->wishes.count; wish++) {
        const double distance = fabs(wish->position - position);
        if (wish->rank == WM_FDTD_GIVEN_LINE ||
            (distance > all->slack && wish->rank <= WM_FDTD_CONDUCTOR_FACE))
            room = fmin(room, distance);
    }
    return room;
}

// Its own wishes give way to a cell that the edge cuts.
static wm_status straddle(const layout *all, const edge *own, double cell, wm_fdtd_division *division) {
    // Whole cells come out a little narrower than they may be.
    const double height = 0.9 * fmin(cell, fmax(own->plate->height / all->cells_across, all->finest)),
                 inner = own->position - own->side * hypot(cell, height) / 4,
                 outer = inner + own->side * cell;
    size_t kept = 0;
    for (size_t index = 0; index < division->wishes.count; index++)
        if (fabs(division->wishes.items[index].position - own->position) > cell)
            division->wishes.items[kept++] = division->wishes.items[index];
    division->wishes.count = kept;
    WM_APPEND(&division->wishes, (wm_fdtd_wish){inner, WM_FDTD_EDGE_LINE, all->slack});
    WM_APPEND(&division->wishes, (wm_fdtd_wish){outer, WM_FDTD_EDGE_LINE, all->slack});
    WM_APPEND(&division->demands, (wm_fdtd_demand){fmin(inner, outer), fmax(inner, outer), cell});
    WM_APPEND(&division->undivided, (inner + outer) / 2);
    return WM_OK;
}

static wm_status demand_cells(const layout *all, int axis, wm_fdtd_division *division) {
    for (const edge *own = all->edges.items; own < all->edges.items + all->edges.count; own++) {
        const plate *flat = own->plate;
        const double cell = own->side ? own->cell : pinned_cell(all, own->cell), low = flat->bounds.min[axis],
                     high = flat->bounds.max[axis];
        if (own->axis == axis)
            WM_APPEND(&division->demands, (wm_fdtd_demand){own->position, own->position, cell});
        if (own->axis == axis && isfinite(flat->height))
            WM_APPEND(&division->demands,
                      (wm_fdtd_demand){low, high,
                                       fmax((high - low) / (patch_factor * all->cells_across), own->cell)});
        if (flat->normal != axis)
            continue;
        WM_APPEND(&division->demands, (wm_fdtd_demand){low, low, cell});
        WM_APPEND(&division->demands, (wm_fdtd_demand){high, high, cell});
        if (isfinite(flat->height))
            WM_APPEND(&division->demands,
                      (wm_fdtd_demand){fmin(flat->ground, high), fmax(flat->ground, low),
                                       fmax(flat->height / all->cells_across, all->finest)});
    }
    return WM_OK;
}

static wm_status place_lines(const layout *all, int axis, wm_fdtd_division *division) {
    for (const edge *own = all->edges.items; own < all->edges.items + all->edges.count; own++) {
        bool is_new = own->axis == axis;
        for (const edge *earlier = all->edges.items; is_new && earlier < own; earlier++)
            is_new = earlier->axis != axis || fabs(earlier->position - own->position) > all->slack;
        if (!is_new)
            continue;
        const double cell = fmin(allowed_width(division, own->position),
                                 room_at(all, division, own->position) / 2),
                     pinned = pinned_cell(all, own->cell);
        if (own->side && cell >= fmin(pinned, allowed_width(division, own->position))) {
            WM_TRY(straddle(all, own, cell, division));
            continue;
        }
        WM_APPEND(&division->demands, (wm_fdtd_demand){own->position, own->position, pinned});
        WM_APPEND(&division->wishes, (wm_fdtd_wish){own->position, WM_FDTD_EDGE_LINE, pinned / 2});
    }
    return WM_OK;
}

wm_status wm_fdtd_resolve_edges(const wm_case *description, const bool *conducts, int axis,
                                wm_fdtd_division *division) {
    const wm_fdtd_grading *rules = &description->fdtd->grading;
    WM_SCOPED(release)
    layout all = {description, division->widest,
                  rules->has_finest ? rules->finest : least_cell * division->widest,
                  same_place * division->widest, .cells_across = rules->cells_across};
    WM_TRY(list_plates(&all, conducts));
    for (size_t index = 0;
         index < all.plates.count && WM_MAX(all.plates.count, all.edges.count) <= MOST_EDGES; index++) {
        find_ground(&all, conducts, &all.plates.items[index]);
        WM_TRY(list_edges(&all, &all.plates.items[index]));
    }
    if (all.edges.count > MOST_EDGES)
        return WM_OK;
    for (size_t index = 0; index < all.edges.count; index++)
        size_edge(&all, &all.edges.items[index]);
    for (edge *own = all.edges.items; own < all.edges.items + all.edges.count; own++)
        own->side = own->is_pinned ? 0 : own->side;
    WM_TRY(demand_cells(&all, axis, division));
    return place_lines(&all, axis, division);
}
