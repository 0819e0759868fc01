#include "engine/sph/physics/rigging/bed.h"

#include "engine/geometry/space/vector.h"

#include <math.h>

typedef struct surface {
    double normal[3], clearance;
} surface;

void wm_bed_wrap(const wm_case *description, const double place[3], double wrapped[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const double low = description->domain_min[axis], period = description->domain_max[axis] - low;
        wrapped[axis] = place[axis];
        if (axis < description->dimensions && description->sph->sides[axis][0].kind == WM_SIDE_PERIODIC)
            wrapped[axis] -= period * floor((place[axis] - low) / period);
    }
}

// A body that stands on a wall goes on behind it.
static bool holds(const wm_case *description, const wm_sph_body *body, const double place[3]) {
    const double inset = 1e-6 * description->sph->spacing.value;
    double point[3];
    wm_bed_wrap(description, place, point);
    for (int axis = 0; axis < 3 && axis < description->dimensions; axis++)
        point[axis] = fmin(fmax(point[axis], description->domain_min[axis] + inset),
                           description->domain_max[axis] - inset);
    return wm_shape_contains(&body->shape, point);
}

const wm_sph_body *wm_bed_around(const wm_case *description, const double place[3], double depth) {
    const wm_sph_case *sph = description->sph;
    for (const wm_sph_body *body = sph->bodies; body < sph->bodies + sph->body_count; body++) {
        bool is_within = !wm_body_moves(&body->motion) && holds(description, body, place);
        for (int side = 0; side < 6 && side < 2 * description->dimensions && depth > 0 && is_within; side++) {
            double point[3] = {place[0], place[1], place[2]};
            point[side / 2] += side % 2 ? depth : -depth;
            is_within = holds(description, body, point);
        }
        if (is_within)
            return body;
    }
    return NULL;
}

void wm_bed_lift(const wm_case *description, double place[3], const double up[3]) {
    enum { STEPS = 1000, HALVINGS = 20 };
    if (!wm_bed_around(description, place, 0))
        return;
    double size[3], point[3];
    wm_subtract(description->domain_max, description->domain_min, size);
    double step = fabs(wm_dot(size, up)) / STEPS, height = 0;
    for (int round = 0, halvings = 0; round < STEPS + 2 * HALVINGS && halvings < HALVINGS; round++) {
        for (int axis = 0; axis < 3; axis++)
            point[axis] = place[axis] + (height + step) * up[axis];
        if (wm_bed_around(description, point, 0))
            height += step;
        else if (++halvings < HALVINGS)
            step /= 2;
        else
            memcpy(place, point, sizeof point);
    }
}

// How far along an axis the shape begins or ends, if that is within `reach`, which has a sign. Otherwise
// infinity.
static double crossing(const wm_shape *shape, const double place[3], bool is_inside, int axis, double reach) {
    double near = 0, far = reach, point[3] = {place[0], place[1], place[2]};
    point[axis] += reach;
    if (wm_shape_contains(shape, point) == is_inside)
        return INFINITY;
    while (fabs(far - near) > 1e-6 * fabs(far) && fabs(far) > 1e-12 * fabs(reach)) {
        const double middle = (near + far) / 2;
        point[axis] = place[axis] + middle;
        *(wm_shape_contains(shape, point) == is_inside ? &near : &far) = middle;
    }
    return far;
}

// A condition has no distance, so this is the plane through the nearest crossing along each axis.
static surface trimmed_surface(const wm_case *description, const wm_shape *shape, const double place[3],
                               double reach) {
    const bool is_inside = wm_shape_contains(shape, place);
    surface found = {.clearance = INFINITY};
    for (int doubling = 0; doubling < (is_inside ? 12 : 1) && isinf(found.clearance); doubling++) {
        for (int axis = 0; axis < description->dimensions; axis++) {
            const double up = crossing(shape, place, is_inside, axis, ldexp(reach, doubling)),
                         down = crossing(shape, place, is_inside, axis, -ldexp(reach, doubling));
            found.normal[axis] = (is_inside ? 1 : -1) / (fabs(up) <= fabs(down) ? up : down);
        }
        found.clearance = (is_inside ? -1 : 1) / sqrt(wm_dot(found.normal, found.normal));
    }
    return found;
}

static surface surface_of(const wm_case *description, const wm_shape *shape, const double place[3],
                          double reach) {
    surface found = {.clearance = INFINITY};
    for (int axis = 0; axis < description->dimensions; axis++)
        if (place[axis] < shape->min[axis] - reach || place[axis] > shape->max[axis] + reach)
            return found;
    if (shape->condition)
        return trimmed_surface(description, shape, place, reach);
    const double limit = 4096 * reach, distance = wm_shape_distance(shape, place, limit);
    for (int side = 0; side < 2 * description->dimensions && distance < reach; side++) {
        const double sign = side % 2 ? 1 : -1;
        double point[3] = {place[0], place[1], place[2]};
        point[side / 2] += sign * 1e-5 * reach;
        found.normal[side / 2] += sign * wm_shape_distance(shape, point, limit);
        found.clearance = distance;
    }
    return found;
}

static bool is_thin(const wm_shape *shape, const double place[3], surface found, double thickness) {
    const double size = sqrt(wm_dot(found.normal, found.normal));
    if (!(isfinite(found.clearance) && size > 0))
        return false;
    double point[3];
    for (int axis = 0; axis < 3; axis++)
        point[axis] = place[axis] - (found.clearance + thickness) * found.normal[axis] / size;
    return !wm_shape_contains(shape, point);
}

// Inserts it in order of clearance.
static int keep_nearest(surface *kept, int count, surface found, double reach) {
    const double size = sqrt(wm_dot(found.normal, found.normal));
    if (!(found.clearance < reach && size > 0))
        return count;
    for (int axis = 0; axis < 3; axis++)
        found.normal[axis] /= size;
    int place = count;
    for (; place > 0 && kept[place - 1].clearance > found.clearance; place--)
        kept[place] = kept[place - 1];
    kept[place] = found;
    return WM_MIN(count + 1, WM_MOST_BED_PLANES);
}

int wm_bed_near(const wm_case *description, const double place[3], double reach, double radius, double give,
                wm_bed_plane planes[WM_MOST_BED_PLANES]) {
    const wm_sph_case *sph = description->sph;
    surface kept[WM_MOST_BED_PLANES + 1];
    int count = 0;
    double wrapped[3];
    wm_bed_wrap(description, place, wrapped);
    for (int side = 0; side < 2 * description->dimensions; side++) {
        const int axis = side / 2, end = side % 2;
        surface wall = {.clearance = end ? description->domain_max[axis] - place[axis]
                                         : place[axis] - description->domain_min[axis]};
        wall.normal[axis] = end ? -1 : 1;
        if (sph->sides[axis][end].kind == WM_SIDE_WALL || sph->sides[axis][end].kind == WM_SIDE_NO_SLIP)
            count = keep_nearest(kept, count, wall, reach);
    }
    for (const wm_sph_body *body = sph->bodies; body < sph->bodies + sph->body_count; body++)
        if (!wm_body_moves(&body->motion)) {
            surface found = surface_of(description, &body->shape, wrapped, reach + radius);
            found.clearance -=
                is_thin(&body->shape, wrapped, found, 3 * give) ? fmax(radius, 1.5 * give) : radius;
            count = keep_nearest(kept, count, found, reach);
        }
    for (int index = 0; index < count; index++) {
        memcpy(planes[index].normal, kept[index].normal, sizeof kept[index].normal);
        planes[index].level = wm_dot(kept[index].normal, place) - kept[index].clearance;
    }
    return count;
}
