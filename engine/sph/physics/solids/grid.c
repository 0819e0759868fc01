#include "engine/sph/physics/solids/grid.h"

#include "engine/geometry/space/vector.h"
#include "engine/util/scoped.h"

#include <stdlib.h>

// Facets of one flat face agree this well in their normals, and in spacings in their places.
static const double least_cosine = 1 - 2e-5, face_tolerance = 0.02;
static const double most_cells = 2e8;

double wm_solid_thickness(const wm_sph_fit *fit, size_t body) {
    return 2 * fit->bodies[body].volume / fit->bodies[body].area;
}

wm_point wm_solid_to_grid(const wm_solid_grid *grid, const double vector[3]) {
    return (wm_point){
        {wm_dot(grid->axes[0], vector), wm_dot(grid->axes[1], vector), wm_dot(grid->axes[2], vector)}};
}

wm_point wm_solid_from_grid(const wm_solid_grid *grid, const double vector[3]) {
    wm_point turned = {0};
    for (int entry = 0; entry < 9; entry++)
        turned.at[entry % 3] += vector[entry / 3] * grid->axes[entry / 3][entry % 3];
    return turned;
}

int64_t wm_solid_grid_index(const wm_solid_grid *grid, int axis, double coordinate) {
    size_t first = 0;
    for (size_t left = grid->planes[axis].count - 1; left > 1; left -= left / 2)
        first += grid->planes[axis].items[first + left / 2] <= coordinate ? left / 2 : 0;
    return (int64_t)first;
}

typedef WM_LIST(wm_sph_facet) facet_list;

// The normal of the largest flat face that is square to `square_to`, if that is not NULL. Gives false if
// there is none to speak of.
static bool find_flat_face(const facet_list *facets, const double *square_to, double normal[3]) {
    enum { CANDIDATES = 251, LEAST_FACETS = 3 };
    double best = 0;
    for (size_t index = 0; index < facets->count; index += 1 + facets->count / CANDIDATES) {
        const double *candidate = facets->items[index].normal;
        if (square_to && fabs(wm_dot(candidate, square_to)) > 0.01)
            continue;
        double sum[3] = {0}, total = 0;
        int count = 0;
        for (const wm_sph_facet *facet = facets->items; facet < facets->items + facets->count; facet++) {
            const double cosine = wm_dot(candidate, facet->normal);
            total += facet->area;
            count += cosine > least_cosine;
            for (int axis = 0; fabs(cosine) > least_cosine && axis < 3; axis++)
                sum[axis] += copysign(facet->area, cosine) * facet->normal[axis];
        }
        const double area = sqrt(wm_dot(sum, sum));
        if (count < LEAST_FACETS || area < 0.015 * total || area <= best)
            continue;
        best = area;
        for (int axis = 0; axis < 3; axis++)
            normal[axis] = fabs(sum[axis]) < 1e-5 * area ? 0 : sum[axis] / area;
    }
    return best > 0;
}

static void normalise(double vector[3]) {
    const double length = sqrt(wm_dot(vector, vector));
    for (int axis = 0; axis < 3; axis++)
        vector[axis] /= length;
}

static void follow_faces(const facet_list *facets, int dimensions, double axes[3][3]) {
    double first[3], second[3] = {0, 0, 1};
    if (!find_flat_face(facets, NULL, first))
        return;
    if (dimensions == 3 && !find_flat_face(facets, first, second) && fabs(first[2]) > 0.7)
        memcpy(second, axes[1], sizeof second);
    normalise(first);
    memcpy(axes[0], first, sizeof first);
    wm_cross(second, first, axes[1]);
    normalise(axes[1]);
    wm_cross(axes[0], axes[1], axes[2]);
}

// A shape that has been turned as a whole keeps its own axes. Gives the bounds along the axes, which are
// exact for a box.
static wm_bounds choose_axes(const wm_shape *shape, const facet_list *facets, double axes[3][3]) {
    const wm_shape *placed = wm_shape_is_hollow(shape) ? shape->inner : shape;
    if (placed->inner && !wm_shape_is_hollow(placed) && placed->inner->is_blocky) {
        wm_bounds bounds =
            wm_bounds_grown(wm_shape_bounds(placed->inner), placed == shape ? 0 : shape->outward);
        memcpy(axes, placed->to_inner.rotation, sizeof placed->to_inner.rotation);
        wm_subtract(bounds.min, placed->to_inner.shift, bounds.min);
        wm_subtract(bounds.max, placed->to_inner.shift, bounds.max);
        return bounds;
    }
    wm_placement turn = WM_IN_PLACE;
    if (!shape->is_blocky || shape->condition)
        follow_faces(facets, shape->dimensions, turn.rotation);
    memcpy(axes, turn.rotation, sizeof turn.rotation);
    const wm_bounds own = wm_shape_bounds(shape);
    return wm_placement_bounds(&turn, &own);
}

// Where a plane is wanted, and how much.
typedef struct wish {
    double place, weight;
} wish;
typedef WM_LIST(wish) wishes;

static int by_place(const void *first, const void *second) {
    const wish *one = first, *other = second;
    return one->place != other->place ? (one->place > other->place) - (one->place < other->place)
                                      : (one->weight > other->weight) - (one->weight < other->weight);
}

static int by_weight(const void *first, const void *second) {
    const wish *one = first, *other = second;
    return one->weight != other->weight ? (one->weight < other->weight) - (one->weight > other->weight)
                                        : by_place(first, second);
}

static wm_status add_plane(wm_numbers *planes, double place, double least_gap) {
    size_t index = 0;
    while (index < planes->count && planes->items[index] < place)
        index++;
    if ((index > 0 && place - planes->items[index - 1] < least_gap) ||
        (index < planes->count && planes->items[index] - place < least_gap))
        return WM_OK;
    WM_APPEND(planes, place);
    memmove(planes->items + index + 1, planes->items + index, (planes->count - 1 - index) * sizeof place);
    planes->items[index] = place;
    return WM_OK;
}

// Joins the wishes within `width` of each other, and grants the weightiest first.
static wm_status grant(wishes *all, double width, double least_weight, double least_gap, wm_numbers *planes) {
    if (all->count == 0)
        return WM_OK;
    qsort(all->items, all->count, sizeof *all->items, by_place);
    size_t joined = 0;
    for (size_t index = 0; index < all->count;) {
        const double start = all->items[index].place;
        wish sum = {0, 0};
        for (; index < all->count && all->items[index].place <= start + width; index++) {
            sum.place += all->items[index].weight * (all->items[index].place - start);
            sum.weight += all->items[index].weight;
        }
        all->items[joined++] = (wish){start + sum.place / sum.weight, sum.weight};
    }
    qsort(all->items, joined, sizeof *all->items, by_weight);
    for (size_t index = 0; index < joined && all->items[index].weight >= least_weight; index++)
        WM_TRY(add_plane(planes, all->items[index].place, least_gap));
    return WM_OK;
}

static wm_status follow_flat_faces(const facet_list *facets, const double axis[3], double spacing,
                                   double least_gap, wm_numbers *planes) {
    WM_SCOPED(wm_list_free) wishes all = {0};
    for (const wm_sph_facet *facet = facets->items; facet < facets->items + facets->count; facet++)
        if (fabs(wm_dot(facet->normal, axis)) > least_cosine && facet->area > 0)
            WM_APPEND(&all, (wish){wm_dot(facet->centre, axis), facet->area});
    return grant(&all, fmin(face_tolerance * spacing, least_gap / 2), 0, least_gap, planes);
}

// A bound that lies on a face gives its place more finely than the facets do.
static wm_status close_ends(wm_numbers *planes, const double bounds[2], double least_gap) {
    for (int end = 0; end < 2; end++) {
        double *outer = planes->count > 0 ? planes->items + (size_t)end * (planes->count - 1) : NULL;
        if (outer && fabs(*outer - bounds[end]) < face_tolerance * least_gap)
            *outer = bounds[end];
        else
            WM_TRY(add_plane(planes, bounds[end], end == 1 && planes->count == 1 ? 0 : least_gap));
    }
    return WM_OK;
}

static bool is_clamped_at(const wm_solid_grid *grid, const wm_shape *clamp, const double own[3]) {
    return wm_shape_contains(clamp, wm_solid_from_grid(grid, own).at);
}

// Lines along the axis find where the clamp ends, so that the free length is the one that is drawn.
static wm_status follow_clamp(const wm_shape *clamp, const wm_bounds *bounds, int axis, wm_solid_grid *grid) {
    enum { LINES = 32, HALVINGS = 40 };
    static const double strides[] = {0.6180339887498949, 0.7548776662466927};
    WM_SCOPED(wm_list_free) wishes all = {0};
    const double length = bounds->max[axis] - bounds->min[axis], steps = ceil(2 * length / grid->spacing);
    for (int line = 0; line < LINES; line++) {
        double own[3];
        for (int other = 1; other < 3; other++) {
            const int across = (axis + other) % 3;
            own[across] = bounds->min[across] + fmod(0.5 + line * strides[other - 1], 1) *
                                                    (bounds->max[across] - bounds->min[across]);
        }
        own[axis] = bounds->min[axis];
        bool was_clamped = is_clamped_at(grid, clamp, own);
        for (int64_t step = 1; step <= (int64_t)steps; step++) {
            own[axis] = bounds->min[axis] + length * (double)step / steps;
            if (is_clamped_at(grid, clamp, own) == was_clamped)
                continue;
            double ends[2] = {own[axis] - length / steps, own[axis]};
            for (int round = 0; round < HALVINGS; round++) {
                own[axis] = (ends[0] + ends[1]) / 2;
                ends[is_clamped_at(grid, clamp, own) != was_clamped] = own[axis];
            }
            WM_APPEND(&all, (wish){own[axis], 1});
            was_clamped = !was_clamped;
        }
    }
    return grant(&all, grid->spacing / 2, 3, grid->spacing / 4, &grid->planes[axis]);
}

static wm_status fill_between(wm_numbers *planes, double spacing) {
    WM_SCOPED(wm_list_free) wm_numbers given = *planes;
    *planes = (wm_numbers){0};
    for (size_t index = 0; index + 1 < given.count; index++) {
        const double length = given.items[index + 1] - given.items[index],
                     count = fmax(round(length / spacing), 1);
        for (int64_t part = 0; part < (int64_t)count; part++)
            WM_APPEND(planes, given.items[index] + length * (double)part / count);
    }
    WM_APPEND(planes, given.items[given.count - 1]);
    return WM_OK;
}

wm_status wm_solid_grid_make(const wm_sph_fit *fit, size_t body, double spacing, wm_solid_grid *grid) {
    const wm_sph_body *description = &fit->description->sph->bodies[body];
    const wm_elastic_solid *solid = description->motion.elastic;
    WM_SCOPED(wm_list_free) facet_list facets = {0};
    for (size_t index = 0; index < fit->facets.count; index++)
        if (fit->facets.items[index].body == (int32_t)body)
            WM_APPEND(&facets, fit->facets.items[index]);
    *grid = (wm_solid_grid){.spacing = spacing};
    wm_bounds bounds = choose_axes(&description->shape, &facets, grid->axes), seen = WM_NO_BOUNDS;
    for (size_t index = 0; index < facets.count; index++)
        wm_bounds_include(&seen, wm_solid_to_grid(grid, facets.items[index].centre).at);
    // The facets may miss the edge of a thin plate.
    seen = wm_bounds_grown(seen, 1.5 * fit->lattice.spacing);
    double cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        const bool is_used = axis < fit->lattice.dimensions;
        bounds.min[axis] = is_used ? fmax(bounds.min[axis], seen.min[axis]) : 0;
        bounds.max[axis] = is_used ? fmin(bounds.max[axis], seen.max[axis]) : 0;
        cells *= 1 + (bounds.max[axis] - bounds.min[axis]) / spacing;
    }
    if (!(cells < most_cells))
        return wm_refuse_at(description->where,
                            "the grid of '%s' would have %.3g cells; give it a wider 'spacing' than %g m",
                            description->name, cells, spacing);
    const double least_gap = fmin(spacing / 4, wm_solid_thickness(fit, body) / 3);
    for (int axis = 0; axis < 3; axis++) {
        wm_numbers *planes = &grid->planes[axis];
        if (axis >= fit->lattice.dimensions) {
            WM_APPEND(planes, 0);
            WM_APPEND(planes, 1);
            continue;
        }
        WM_TRY(follow_flat_faces(&facets, grid->axes[axis], spacing, least_gap, planes));
        WM_TRY(close_ends(planes, (const double[]){bounds.min[axis], bounds.max[axis]}, least_gap));
        WM_TRY(solid->is_clamped ? follow_clamp(&solid->clamp, &bounds, axis, grid) : WM_OK);
        WM_TRY(fill_between(planes, spacing));
    }
    return WM_OK;
}

void wm_solid_grid_free(wm_solid_grid *grid) {
    for (int axis = 0; axis < 3; axis++)
        free(grid->planes[axis].items);
    *grid = (wm_solid_grid){0};
}
