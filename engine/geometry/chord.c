#include "engine/geometry/chord.h"

#include "engine/geometry/condition.h"
#include "engine/geometry/space/vector.h"

// The search for a sheet halves the segment this often, and gives up once so many stretches may hold it. That
// passes over a sheet which it meets at under some 15 degrees, or 1 where a miss would be a leak
// through a hollow or turned shape. A condition loses no suspects to a shallow angle.
enum { FEWEST_HALVINGS = 8, MOST_HALVINGS = 32, FEW_SUSPECTS = 8, MOST_SUSPECTS = 128 };
// An end is found to these shares of the segment and of the chord, and a crossing to the last.
static const double segment_tolerance = 2e-5, chord_tolerance = 1e-3, crossing_tolerance = 1e-7;
// Further crossings are not looked for within this share of one that is known.
static const double least_apart = 4e-3;
// Of the change in distance along a segment.
static const double level_tolerance = 1e-10;

typedef struct segment {
    const wm_shape *shape;
    const double *start, *end;
} segment;

wm_cover wm_shape_trimmed_cover(const wm_shape *shape, const wm_bounds *box) {
    if (!shape->condition)
        return wm_shape_cover(shape, box, 0);
    wm_shape outline = *shape;
    outline.condition = NULL;
    const wm_cover cover = wm_shape_cover(&outline, box, 0);
    const wm_cover trimmed = cover == WM_COVER_NONE ? cover : wm_condition_cover(shape->condition, box);
    return trimmed == WM_COVER_ALL ? cover : trimmed;
}

static wm_point point_at(const segment *line, double share) {
    return wm_point_between(line->start, line->end, share);
}

static bool is_inside(const segment *line, double share) {
    return wm_shape_contains(line->shape, point_at(line, share).at);
}

static wm_cover cover_along(const segment *line, double from, double to) {
    wm_bounds box = WM_NO_BOUNDS;
    wm_bounds_include(&box, point_at(line, from).at);
    wm_bounds_include(&box, point_at(line, to).at);
    return wm_shape_trimmed_cover(line->shape, &box);
}

// A share at which the shape holds the segment, or with `inside` false at which it does not; or NaN.
static double find_share(const segment *line, bool inside, int most_suspects) {
    const wm_cover hopeless = inside ? WM_COVER_NONE : WM_COVER_ALL;
    double suspects[2][2 * MOST_SUSPECTS], width = 1;
    suspects[0][0] = 0;
    int count = cover_along(line, 0, 1) != hopeless;
    for (int round = 0; round < MOST_HALVINGS && count > 0 && count <= most_suspects; round++) {
        const double *now = suspects[round % 2];
        double *next = suspects[1 - round % 2];
        int kept = 0;
        width /= 2;
        for (int index = 0; index < count; index++)
            if (is_inside(line, now[index] + width) == inside)
                return now[index] + width;
        for (int half = 0; half < 2 * count; half++) {
            const double from = now[half / 2] + half % 2 * width;
            if (cover_along(line, from, from + width) != hopeless)
                next[kept++] = from;
        }
        count = kept;
    }
    return NAN;
}

static double find_end(const segment *line, double known, double outside) {
    double inside = known;
    for (int round = 0; round < 2 * MOST_HALVINGS - 16; round++) {
        if (fabs(outside - inside) < fmin(segment_tolerance, chord_tolerance * fabs(inside - known)))
            break;
        const double middle = (inside + outside) / 2;
        *(is_inside(line, middle) ? &inside : &outside) = middle;
    }
    return (inside + outside) / 2;
}

wm_chord wm_shape_chord(const wm_shape *shape, const double start[3], const double end[3]) {
    const segment line = {shape, start, end};
    const bool holds_start = wm_shape_contains(shape, start), holds_end = wm_shape_contains(shape, end);
    const double known = holds_start ? 0 : holds_end ? 1 : find_share(&line, true, FEW_SUSPECTS);
    if (isnan(known))
        return (wm_chord){0, 0};
    return (wm_chord){holds_start ? 0 : find_end(&line, known, 0), holds_end ? 1 : find_end(&line, known, 1)};
}

// The share nearest to `other` that is still as `known` is.
static double find_crossing(const segment *line, double known, bool inside, double other) {
    for (int round = 0; round < FEWEST_HALVINGS || fabs(other - known) > crossing_tolerance; round++) {
        const double middle = (known + other) / 2;
        *(is_inside(line, middle) == inside ? &known : &other) = middle;
    }
    return known;
}

// One, or the two of a sheet or a gap.
static int find_some_crossings(const wm_shape *shape, const double start[3], const double end[3],
                               double shares[2]) {
    const segment line = {shape, start, end};
    const bool holds_start = wm_shape_contains(shape, start);
    if (holds_start != wm_shape_contains(shape, end)) {
        shares[0] = find_crossing(&line, !holds_start, true, holds_start);
        return 1;
    }
    const double known = find_share(&line, !holds_start, holds_start ? FEW_SUSPECTS : MOST_SUSPECTS);
    if (isnan(known))
        return 0;
    // The search has tried the shares that lie the lowest bit of this one away.
    double step = 0.5;
    while (fmod(known, step) != 0)
        step /= 2;
    for (int side = 0; side < 2; side++)
        shares[side] = find_crossing(&line, known, !holds_start, known + (side ? step : -step));
    return 2;
}

// A place on a segment, and how far the distance from a convex shape is above some level there.
typedef struct sounding {
    double share, height;
} sounding;

static sounding sound(const segment *line, double level, double share) {
    return (sounding){share, wm_shape_distance(line->shape, point_at(line, share).at, INFINITY) - level};
}

// By the Illinois method, between heights of opposite sign.
static double find_level(const segment *line, double level, sounding kept, sounding last) {
    const double settled = level_tolerance * fabs(kept.height - last.height);
    for (int round = 0; round < 2 * MOST_HALVINGS && fabs(last.height) > settled; round++) {
        const sounding next = sound(
            line, level, last.share + (kept.share - last.share) * last.height / (last.height - kept.height));
        kept = (next.height < 0) == (last.height < 0) ? (sounding){kept.share, kept.height / 2} : last;
        last = next;
    }
    return last.share;
}

// The distance from a convex shape is a convex function, so the secant of one half bounds it in the other.
static int cross_level(const segment *line, double level, const double distances[2], double length,
                       double *shares) {
    sounding low = {0, distances[0] - level}, high = {1, distances[1] - level};
    if ((low.height < 0) != (high.height < 0)) {
        shares[0] = find_level(line, level, low, high);
        return 1;
    }
    if (low.height < 0 || low.height + high.height > length)
        return 0;
    sounding middle = sound(line, level, 0.5);
    while (middle.height >= 0) {
        if (2 * middle.height >= fmax(low.height, high.height) || high.share - low.share < crossing_tolerance)
            return 0;
        const sounding left = sound(line, level, (low.share + middle.share) / 2),
                       right = left.height < middle.height
                                   ? high
                                   : sound(line, level, (middle.share + high.share) / 2);
        if (left.height < middle.height) {
            high = middle;
            middle = left;
        } else if (right.height < middle.height) {
            low = middle;
            middle = right;
        } else {
            low = left;
            high = right;
        }
    }
    shares[0] = find_level(line, level, low, middle);
    shares[1] = find_level(line, level, high, middle);
    return 2;
}

// Of a convex shape, or of a wall around one.
static int cross_convex(const wm_shape *shape, const double start[3], const double end[3], double *shares) {
    const segment line = {shape->is_convex ? shape : shape->inner, start, end};
    double way[3];
    wm_subtract(end, start, way);
    const double length = sqrt(wm_dot(way, way)),
                 distances[2] = {sound(&line, 0, 0).height, sound(&line, 0, 1).height};
    if (shape->is_convex)
        return cross_level(&line, 0, distances, length, shares);
    const int count = cross_level(&line, shape->outward, distances, length, shares);
    return count + cross_level(&line, -shape->inward, distances, length, shares + count);
}

// What lies between those that are found is searched again, as at the tip of a thin V.
int wm_shape_crossings(const wm_shape *shape, const double start[3], const double end[3], bool finds_all,
                       double shares[WM_MOST_CROSSINGS]) {
    if (!shape->condition && (shape->is_convex || (wm_shape_is_hollow(shape) && shape->inner->is_convex &&
                                                   !shape->inner->condition)))
        return cross_convex(shape, start, end, shares);
    double way[3];
    wm_subtract(end, start, way);
    if (!finds_all ||
        (wm_shape_is_hollow(shape) && !shape->condition && shape->thinnest > sqrt(wm_dot(way, way))))
        return find_some_crossings(shape, start, end, shares);
    double unsearched[2 * WM_MOST_CROSSINGS][2];
    unsearched[0][0] = 0;
    unsearched[0][1] = 1;
    int count = 0;
    for (int left = 1; left > 0 && count + 2 <= WM_MOST_CROSSINGS;) {
        const double from = unsearched[--left][0], to = unsearched[left][1];
        const int found = find_some_crossings(shape, wm_point_between(start, end, from).at,
                                              wm_point_between(start, end, to).at, shares + count);
        double low = from;
        for (int index = 0; found > 0 && index <= found; index++) {
            const double crossing = index < found ? from + shares[count] * (to - from) : to + least_apart;
            if (crossing - low > 2 * least_apart) {
                unsearched[left][0] = low;
                unsearched[left++][1] = crossing - least_apart;
            }
            low = crossing + least_apart;
            if (index < found)
                shares[count++] = crossing;
        }
    }
    return count;
}

bool wm_shape_blocks(const wm_shape *shape, const double start[3], const double end[3]) {
    wm_bounds box = wm_bounds_of(start, start);
    const wm_bounds bounds = wm_shape_bounds(shape);
    wm_bounds_include(&box, end);
    if (!wm_bounds_meet(&box, &bounds))
        return false;
    if (wm_shape_contains(shape, start) || wm_shape_contains(shape, end))
        return true;
    // A thicker wall than the segment is long would hold one of its ends.
    if (wm_shape_is_hollow(shape) && shape->thinnest > 1.75 * wm_bounds_longest_edge(&box) &&
        !shape->condition)
        return false;
    return !isnan(
        find_share(&(segment){shape, start, end}, true, shape->inner ? MOST_SUSPECTS : FEW_SUSPECTS));
}
