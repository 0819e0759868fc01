// The filter, the projection and the brush, on seeded random designs.
#include "engine/numerics/brush.h"
#include "engine/util/scoped.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <math.h>

static wm_pixels random_pixels(uint64_t *seed) {
    wm_pixels pixels = {0};
    const int flat = (int)(random_bits(seed) % 4);
    for (int axis = 0; axis < 3; axis++) {
        pixels.counts[axis] =
            axis == flat ? 1 : (flat == 3 ? 5 : 12) + (int)(random_bits(seed) % (flat == 3 ? 4 : 16));
        pixels.sizes[axis] = 1 + 0.3 * random_unit(seed);
        pixels.wraps[axis] = random_bits(seed) % 3 == 0;
        pixels.mirrors[axis] = random_bits(seed) % 3 == 0;
    }
    return pixels;
}

static double *random_values(const wm_pixels *pixels, uint64_t *seed) {
    double *values = scratch_memory(wm_pixel_count(pixels), sizeof *values);
    for (size_t pixel = 0; pixel < wm_pixel_count(pixels); pixel++)
        values[pixel] = random_unit(seed);
    return values;
}

// Weighs the densities, and adds both costs of a narrow design.
static double merit_of(wm_shaper *shaper, wm_painting *painting, const double *values, const double *weights,
                       double *by_filtered) {
    wm_shaper_apply(shaper, values);
    double sum =
        3 * wm_shaper_narrowness(shaper) + 5 * wm_painting_misfit(painting, shaper->filtered, 5, by_filtered);
    for (size_t pixel = 0; pixel < wm_pixel_count(shaper->pixels); pixel++)
        sum += weights[pixel] * shaper->densities[pixel];
    return sum;
}

static void slopes_match_differences(void) {
    static const double sharpnesses[] = {0, 4, 32, 1e6}, step = 1e-8;
    uint64_t seed = 5;
    for (size_t round = 0; round < 24; round++) {
        WM_SCOPED(wm_arena_free) wm_arena arena = {0};
        const wm_pixels pixels = random_pixels(&seed);
        const size_t count = wm_pixel_count(&pixels);
        double *values = random_values(&pixels, &seed), *weights = random_values(&pixels, &seed),
               *way = random_values(&pixels, &seed);
        double *by_filtered = scratch_memory(count, sizeof(double)),
               *slopes = scratch_memory(count, sizeof(double)), sides[2], slope = 0;
        wm_shaper shaper;
        wm_painting painting;
        REQUIRE_OK(wm_shaper_open(&pixels, 2.7, &arena, &shaper));
        REQUIRE_OK(wm_painting_open(&pixels, 2.7, &arena, &painting));
        shaper.sharpness = sharpnesses[round % WM_COUNT(sharpnesses)];
        merit_of(&shaper, &painting, values, weights, by_filtered);
        memcpy(slopes, weights, count * sizeof *slopes);
        wm_shaper_pull_back(&shaper, 3, by_filtered, slopes);
        for (int side = 0; side < 2; side++) {
            for (size_t pixel = 0; pixel < count; pixel++)
                values[pixel] += (side ? -2 : 1) * step * way[pixel];
            sides[side] = merit_of(&shaper, &painting, values, weights, by_filtered);
        }
        for (size_t pixel = 0; pixel < count; pixel++)
            slope += slopes[pixel] * way[pixel];
        CHECK_NEAR((sides[0] - sides[1]) / (2 * step) / slope, 1, 1e-4);
    }
}

// A straight edge at any angle and offset leaves its true area.
static void a_sharp_projection_keeps_an_edge_between_pixels(void) {
    const wm_pixels pixels = {{40, 40, 1}, {1, 1, 1}, {false}, {false}};
    double *values = scratch_memory(1600, sizeof *values);
    for (int round = 0; round < 8; round++) {
        WM_SCOPED(wm_arena_free) wm_arena arena = {0};
        const double tilt = 0.1 * round, middle = 19 + 0.23 * round;
        wm_shaper shaper;
        REQUIRE_OK(wm_shaper_open(&pixels, 0, &arena, &shaper));
        shaper.sharpness = 1e6;
        for (int place = 0; place < 1600; place++)
            values[place] = 0.5 + 0.01 * (middle + tilt * (place % 40 - 19.5) - (floor(place / 40.0) + 0.5));
        wm_shaper_apply(&shaper, values);
        double area = 0;
        for (int place = 0; place < 1600; place++)
            area += shaper.densities[place];
        CHECK_NEAR(area / 40, middle, 0.11);
    }
}

// By brute force: every pixel lies in an ellipse of its own colour, whose middle is in the design.
static bool can_be_painted(const wm_pixels *pixels, double width, const double *densities) {
    const size_t count = wm_pixel_count(pixels);
    bool *is_covered = scratch_memory(count, sizeof(bool)), *is_under = scratch_memory(count, sizeof(bool));
    wm_pixels middles = *pixels;
    double widths[3];
    for (int axis = 0; axis < 3; axis++) {
        widths[axis] = pixels->counts[axis] > 1 ? ceil(width / pixels->sizes[axis]) : 1;
        middles.counts[axis] += fmod(widths[axis], 2) == 0;
    }
    for (size_t place = 0; place < wm_pixel_count(&middles); place++) {
        int middle[3], index[3], colours = 0;
        wm_pixel_index(&middles, place, middle);
        for (size_t pixel = 0; pixel < count; pixel++) {
            double square = 0;
            wm_pixel_index(pixels, pixel, index);
            for (int axis = 0; axis < 3; axis++) {
                const double offset = index[axis] + 0.5 - middle[axis] - fmod(widths[axis], 2) / 2;
                square += pow(2 * (pixels->wraps[axis] ? remainder(offset, pixels->counts[axis]) : offset) /
                                  widths[axis],
                              2);
            }
            is_under[pixel] = square < 1;
            colours |= is_under[pixel] << (int)densities[pixel];
        }
        for (size_t pixel = 0; colours != 3 && pixel < count; pixel++)
            is_covered[pixel] |= is_under[pixel];
    }
    return !memchr(is_covered, false, count);
}

static void check_painted(const wm_painting *painting, double width, double *densities) {
    const size_t bytes = wm_pixel_count(painting->pixels) * sizeof *densities;
    wm_painting_read(painting, densities);
    CHECK(can_be_painted(painting->pixels, width, densities));
    double *mean = memcpy(scratch_memory(bytes, 1), densities, bytes);
    wm_pixels_symmetrise(painting->pixels, mean);
    CHECK(memcmp(mean, densities, bytes) == 0);
}

static void the_brush_leaves_nothing_narrow(void) {
    uint64_t seed = 9;
    size_t retouched = 0, narrow = 0;
    for (int round = 0; round < 24; round++) {
        WM_SCOPED(wm_arena_free) wm_arena arena = {0};
        const wm_pixels pixels = random_pixels(&seed);
        const size_t count = wm_pixel_count(&pixels);
        const double width = 1.5 + 3.4 * random_unit(&seed);
        double *densities = random_values(&pixels, &seed), *slopes = random_values(&pixels, &seed),
               *traced = random_values(&pixels, &seed);
        wm_shaper shaper;
        wm_painting painting;
        REQUIRE_OK(wm_shaper_open(&pixels, width, &arena, &shaper));
        REQUIRE_OK(wm_painting_open(&pixels, width, &arena, &painting));
        shaper.sharpness = 1e6;
        wm_shaper_apply(&shaper, densities);
        const bool misfits = wm_painting_misfit(&painting, shaper.filtered, 0, densities) > 0;
        wm_painting_read(&painting, densities);
        CHECK(misfits == !can_be_painted(&pixels, width, densities));
        narrow += misfits;
        REQUIRE_OK(wm_painting_trace(&painting, shaper.densities));
        check_painted(&painting, width, traced);
        REQUIRE_OK(wm_painting_trace(&painting, traced));
        wm_painting_read(&painting, densities);
        CHECK(memcmp(densities, traced, count * sizeof *traced) == 0);
        size_t changed = 0;
        double gain = 0;
        for (size_t pixel = 0; pixel < count; pixel++)
            slopes[pixel] -= 0.5;
        wm_pixels_symmetrise(&pixels, slopes);
        REQUIRE_OK(wm_painting_retouch(&painting, slopes, 20, &changed));
        check_painted(&painting, width, densities);
        for (size_t pixel = 0; pixel < count; pixel++)
            gain += slopes[pixel] * (densities[pixel] - traced[pixel]);
        CHECK((gain > 0) == (changed > 0));
        retouched += changed;
    }
    CHECK(retouched > 100 && narrow > 12);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(slopes_match_differences),
                               TEST(a_sharp_projection_keeps_an_edge_between_pixels),
                               TEST(the_brush_leaves_nothing_narrow)};
    return RUN_TESTS(argc, argv, tests);
}
