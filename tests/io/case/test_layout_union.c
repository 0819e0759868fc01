// The polygons of a layout are united: the outline has the union's area and no edge within it.
#include "engine/geometry/outlines/outline.h"
#include "engine/util/log.h"
#include "tests/support/geometry_files.h"

#include <string.h>

static const char layer[] = "sph.bodies.it={gds: {file: a.gds, layer: 1}}";
static const char *warning = "";

static void keep_warning(void *context, const char *line) {
    (void)context;
    warning = text_of("%s", line);
}

static layout_shape rectangle(int64_t left, int64_t bottom, int64_t right, int64_t top) {
    return (layout_shape){.count = 4, .coordinates = {left, bottom, right, bottom, right, top, left, top}};
}

// In nanometres.
typedef struct measures {
    double area, length;
    size_t edges;
} measures;

static measures measure(const wm_outline *outline) {
    measures sum = {.edges = outline->count};
    for (const wm_segment *edge = outline->segments; edge < outline->segments + outline->count; edge++) {
        sum.area += 0.5e18 * (edge->from[0] * edge->to[1] - edge->from[1] * edge->to[0]);
        sum.length += 1e9 * hypot(edge->to[0] - edge->from[0], edge->to[1] - edge->from[1]);
    }
    return sum;
}

static measures measure_layout(wm_input_file file) {
    wm_case *description = require_case_with(plane_case, layer, file);
    const measures sum = measure(description->sph->bodies[0].shape.outline);
    wm_case_free(description);
    return sum;
}

static void check_layout(wm_input_file file, double area, double length) {
    const measures sum = measure_layout(file);
    CHECK_NEAR(sum.area, area, 1e-9 * area);
    CHECK_NEAR(sum.length, length, 1e-9 * length);
}

// They overlap, abut, enclose holes and lie in those. Every other layout is sheared.
static void random_rectangles_give_the_squares_that_they_cover(void) {
    enum { SIDE = 16, MOST = 120 };
    uint64_t seed = 4;
    for (int trial = 0; trial < 150; trial++) {
        layout_shape shapes[MOST];
        bool is_covered[SIDE + 2][SIDE + 2] = {0};
        const size_t count = 2 + random_bits(&seed) % (MOST - 1);
        const int shear = trial % 2, largest = 1 + trial % 5;
        for (size_t index = 0; index < count; index++) {
            int low[2], high[2];
            for (int axis = 0; axis < 2; axis++) {
                low[axis] = (int)(random_bits(&seed) % SIDE);
                high[axis] =
                    low[axis] + 1 + (int)(random_bits(&seed) % (uint64_t)WM_MIN(largest, SIDE - low[axis]));
            }
            shapes[index] = index % 2 ? rectangle(low[0], low[1], high[0], high[1])
                                      : rectangle(high[0], low[1], low[0], high[1]);
            for (int corner = 0; corner < 4; corner++)
                shapes[index].coordinates[2 * corner] += shear * shapes[index].coordinates[2 * corner + 1];
            for (int x = low[0]; x < high[0]; x++)
                memset(&is_covered[x + 1][low[1] + 1], true, (size_t)(high[1] - low[1]));
        }
        wm_case *description =
            require_case_with(plane_case, layer, drawn_layout("a.gds", shapes, count, 1, 0));
        const wm_shape *shape = &description->sph->bodies[0].shape;
        double area = 0, length = 0;
        int wrong = 0;
        for (int x = 1; x < SIDE + 2; x++)
            for (int y = 1; y < SIDE + 2; y++) {
                area += is_covered[x][y];
                length += (is_covered[x][y] != is_covered[x][y - 1]) +
                          (is_covered[x][y] != is_covered[x - 1][y]) * hypot(1, shear);
                wrong += wm_shape_contains(shape, (double[]){1e-9 * (x - 0.5 + shear * (y - 0.5)),
                                                             1e-9 * (y - 0.5), 0}) != is_covered[x][y];
            }
        const measures sum = measure(shape->outline);
        record_check(wrong == 0 && fabs(sum.area - area) < 1e-9 && fabs(sum.length - length) < 1e-9, __FILE__,
                     __LINE__, "trial %d: %d wrong points, area %g for %g, length %g for %g", trial, wrong,
                     sum.area, area, sum.length, length);
        wm_case_free(description);
    }
}

static bool holds(const layout_shape *convex, double x, double y) {
    bool is_inside = true;
    for (int corner = 0; corner < convex->count; corner++) {
        const int64_t *from = convex->coordinates + 2 * corner,
                      *to = convex->coordinates + 2 * ((corner + 1) % convex->count);
        is_inside &= (double)(to[0] - from[0]) * (y - (double)from[1]) >
                     (double)(to[1] - from[1]) * (x - (double)from[0]);
    }
    return is_inside;
}

static void turn(layout_shape *shape, double angle, double shift_x, double shift_y) {
    for (int64_t *point = shape->coordinates; point < shape->coordinates + 2 * shape->count; point += 2) {
        const double x = (double)point[0], y = (double)point[1];
        point[0] = llround(shift_x + x * cos(angle) - y * sin(angle));
        point[1] = llround(shift_y + x * sin(angle) + y * cos(angle));
    }
}

// Triangular frames enclose holes whose bounds reach other frames.
static void holes_among_slanted_bars_stay_open(void) {
    enum { BARS = 150, SIDE = 100000 };
    uint64_t seed = 9;
    int wrong = 0;
    for (int trial = 0; trial < 10; trial++) {
        layout_shape bars[BARS];
        double place[3] = {0};
        for (layout_shape *bar = bars; bar < bars + BARS; bar++) {
            if ((bar - bars) % 3 == 0)
                for (int which = 0; which < 3; which++)
                    place[which] = random_unit(&seed);
            *bar = rectangle(-5000, 2000, 5000, 2300);
            turn(bar, 2 * WM_PI * (place[2] + (double)(bar - bars) / 3), SIDE * place[0], SIDE * place[1]);
        }
        wm_case *description = require_case_with(plane_case, layer, drawn_layout("a.gds", bars, BARS, 1, 0));
        const wm_shape *shape = &description->sph->bodies[0].shape;
        // Just outside each edge of the union lies no bar, and just inside it lies one.
        for (size_t index = 0; index < 2 * shape->outline->count; index++) {
            const wm_segment *edge = &shape->outline->segments[index / 2];
            const double along[2] = {edge->to[0] - edge->from[0], edge->to[1] - edge->from[1]},
                         aside = (index % 2 ? 1e-4 : -1e-4) / hypot(along[0], along[1]);
            const double x = 1e9 * (edge->from[0] + along[0] / 2) - aside * along[1],
                         y = 1e9 * (edge->from[1] + along[1] / 2) + aside * along[0];
            bool is_covered = false;
            for (const layout_shape *bar = bars; bar < bars + BARS && !is_covered; bar++)
                is_covered = fabs((double)bar->coordinates[0] - x) < 15000 && holds(bar, x, y);
            wrong += is_covered != index % 2;
        }
        wm_case_free(description);
    }
    CHECK_NEAR(wrong, 0, 0);
}

// The union's area is half the integral of its radius squared. The bars cross in 80,000 places.
static void a_fan_of_bars_keeps_only_its_rim(void) {
    enum { BARS = 200 };
    const double a = 1e8, step = WM_PI / BARS, corner = 12.25 * step, b = a * tan(corner);
    layout_shape bars[BARS];
    for (int bar = 0; bar < BARS; bar++) {
        bars[bar] = rectangle((int64_t)-a, -llround(b), (int64_t)a, llround(b));
        turn(&bars[bar], bar * step, 0, 0);
    }
    const measures sum = measure_layout(drawn_layout("a.gds", bars, BARS, 1, 0));
    enum { SAMPLES = 500 };
    double area = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        double radius = 0;
        for (int bar = 0; bar < BARS; bar++) {
            const double angle = step * (bar + (sample + 0.5) / SAMPLES);
            radius = fmax(radius, fmin(a / fabs(cos(angle)), b / fabs(sin(angle))));
        }
        area += WM_PI * radius * radius / SAMPLES;
    }
    CHECK_NEAR(sum.area / area, 1, 1e-7);
    CHECK(sum.edges <= 12 * BARS);
}

static void arrays_are_united(void) {
    const layout_shape square = rectangle(0, 0, 10, 10),
                       cross[] = {rectangle(0, 10, 30, 20), rectangle(10, 0, 20, 30)};
    CHECK(measure_layout(drawn_layout("a.gds", &square, 1, 40, 10)).edges == 4);
    check_layout(drawn_layout("a.gds", &square, 1, 40, 7), 283 * 283, 4 * 283);
    check_layout(drawn_layout("a.gds", &square, 1, 40, 0), 100, 40);
    check_layout(drawn_layout("a.gds", cross, 2, 20, 30), 400 * 500, 400 * 80 + 80 * 10);
}

static void a_polygon_or_a_path_may_meet_itself(void) {
    const layout_shape keyhole = {.count = 10, .coordinates = {0,  0,  30, 0,  30, 30, 0,  30, 0,  0,
                                                               10, 10, 10, 20, 20, 20, 20, 10, 10, 10}};
    check_layout(drawn_layout("a.gds", &keyhole, 1, 1, 0), 800, 160);
    const layout_shape path = {5, {0, 0, 100, 0, 100, 50, 50, 50, 50, -50}, true, 10};
    check_layout(drawn_layout("a.gds", &path, 1, 1, 0), 3000 - 100, 620 - 40);
    // One half of a bow tie winds backwards, and must not cancel what covers it.
    const layout_shape tie[] = {{.count = 4, .coordinates = {0, 0, 20, 20, 20, 0, 0, 20}},
                                rectangle(-5, -5, 25, 25)};
    check_layout(drawn_layout("a.gds", tie, 2, 1, 0), 900, 120);
}

static void a_wall_follows_the_union(void) {
    const layout_shape bars[] = {rectangle(0, 0, 60, 50), rectangle(30, 0, 100, 50)};
    wm_case *description =
        require_case_with(plane_case, "sph.bodies.it={gds: {file: a.gds, layer: 1}, hollow: 10 nm}",
                          drawn_layout("a.gds", bars, 2, 1, 0));
    CHECK_NEAR(1e18 * filled_volume(&description->sph->bodies[0].shape, 10), 5000 - 80 * 30, 1e-6);
    wm_case_free(description);
}

static void polygons_that_are_apart_keep_their_bits(void) {
    const layout_shape shapes[] = {{.count = 6, .coordinates = {0, 0, 30, 0, 30, 10, 10, 10, 10, 30, 0, 30}},
                                   rectangle(13, 13, 29, 31)};
    wm_case *description = require_case_with(plane_case, layer, drawn_layout("a.gds", shapes, 2, 1, 0));
    const wm_outline *outline = description->sph->bodies[0].shape.outline;
    REQUIRE(outline->count == 10);
    for (size_t index = 0; index < 20; index++) {
        const int64_t drawn = shapes[index / 12].coordinates[index % 12];
        CHECK(outline->segments[index / 2].from[index % 2] == 1e-9 * (double)drawn);
    }
    wm_case_free(description);
}

// Their union would have a million holes.
static void a_fine_grating_stays_as_drawn(void) {
    enum { BARS = 2000 };
    layout_shape *bars = scratch_memory(BARS, sizeof *bars);
    for (int bar = 0; bar < BARS; bar += 2) {
        bars[bar] = rectangle(bar, 0, bar + 1, BARS);
        bars[bar + 1] = rectangle(0, bar, BARS, bar + 1);
    }
    const wm_input_file file = drawn_layout("a.gds", bars, BARS, 1, 0);
    wm_case *description = require_case_with(plane_case, layer, file);
    CHECK_NEAR(1e18 * filled_volume(&description->sph->bodies[0].shape, 16) / (BARS * BARS), 0.75, 1e-9);
    wm_case_free(description);
    wm_case_free(
        require_case_with(plane_case, "sph.bodies.it={gds: {file: a.gds, layer: 1}, hollow: 1 nm}", file));
    CHECK_CONTAINS(warning, "'hollow' puts walls on those too");
}

static void a_path_of_zero_width_is_named(void) {
    const layout_shape shapes[] = {{2, {0, 0, 100, 0}, true, 0}, rectangle(0, 10, 10, 20)};
    check_refused_with(plane_case, layer, drawn_layout("a.gds", shapes, 1, 1, 0),
                       "a.gds: error: the cell 'chip' has only paths of zero width on layer 1");
    check_layout(drawn_layout("a.gds", shapes, 2, 1, 0), 100, 40);
    CHECK_CONTAINS(warning, "paths of zero width on layer 1 cover nothing");
}

static void a_small_file_may_not_make_a_vast_array(void) {
    const layout_shape square = rectangle(0, 0, 10, 10);
    check_refused_with(plane_case, layer, drawn_layout("a.gds", &square, 1, 1400, 20),
                       "has 7.84e+06 edges on layer 1, more than the 2099");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(random_rectangles_give_the_squares_that_they_cover),
                                      TEST(holes_among_slanted_bars_stay_open),
                                      TEST(a_fan_of_bars_keeps_only_its_rim),
                                      TEST(arrays_are_united),
                                      TEST(a_polygon_or_a_path_may_meet_itself),
                                      TEST(a_wall_follows_the_union),
                                      TEST(polygons_that_are_apart_keep_their_bits),
                                      TEST(a_fine_grating_stays_as_drawn),
                                      TEST(a_path_of_zero_width_is_named),
                                      TEST(a_small_file_may_not_make_a_vast_array)};
    wm_log_set_sink(keep_warning, NULL);
    return RUN_TESTS(argc, argv, tests);
}
