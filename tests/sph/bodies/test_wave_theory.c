// The motion of paddles against the closed forms of the textbooks, and the sea of a spectrum against its
// definition.
#include "engine/sph/physics/bodies/waves.h"
#include "tests/support/waves.h"

#include <math.h>

static const double depth = 0.5, period = 1.4, height = 0.08;

static wm_paddle paddle_for(const wm_wave_maker *maker, double arm) {
    wm_paddle paddle = {.maker = maker, .gravity = 9.81, .depth = depth, .arm = arm, .gauge_distance = 0.03};
    wm_paddle_design(&paddle);
    return paddle;
}

// Dean and Dalrymple 1991, equations 6.24 and 6.25, and Madsen 1971.
static void regular_strokes(void) {
    const wm_wave_maker maker = {.height = height, .period.value = period, .is_second_order = true};
    const double kh = 2 * WM_PI * depth / linear_wavelength(period, depth), below = sinh(2 * kh) + 2 * kh;
    const wm_paddle piston = paddle_for(&maker, INFINITY), flap = paddle_for(&maker, depth);
    const double piston_ratio = 2 * (cosh(2 * kh) - 1) / below;
    CHECK_NEAR(piston.wavelength, linear_wavelength(period, depth), 1e-12);
    CHECK_NEAR(height / (2 * piston.components[0].stroke), piston_ratio, 1e-12);
    CHECK_NEAR(height / (2 * flap.components[0].stroke),
               4 * sinh(kh) / kh * (kh * sinh(kh) - cosh(kh) + 1) / below, 1e-12);
    CHECK_NEAR(piston.components[1].stroke,
               height * height / (32 * depth) * (3 * cosh(kh) / pow(sinh(kh), 3) - 2 / piston_ratio), 1e-15);
}

// The projection of the paddle's shape on the running mode, by the midpoint rule.
static void flaps_with_any_hinge(void) {
    const wm_wave_maker maker = {.height = height, .period.value = period};
    const double k = 2 * WM_PI / linear_wavelength(period, depth), arms[] = {0.2, 0.9};
    for (size_t index = 0; index < WM_COUNT(arms); index++) {
        double overlap = 0, norm = 0;
        for (int point = 0; point < 10000; point++) {
            const double z = (point + 0.5) * depth / 10000;
            overlap += fmax(1 - (depth - z) / arms[index], 0) * cosh(k * z);
            norm += cosh(k * z) * cosh(k * z);
        }
        CHECK_NEAR(height / (2 * paddle_for(&maker, arms[index]).components[0].stroke),
                   sinh(k * depth) * overlap / norm, 1e-7);
    }
}

// A piston that is too quick for gravity raises (2 / pi) ln coth(pi x / 4 h) times its stroke (Chwang 1983).
static void the_local_wave_of_a_quick_piston(void) {
    const wm_wave_maker maker = {.height = height, .period.value = 1e-3};
    const wm_wave_component wave = paddle_for(&maker, INFINITY).components[0];
    CHECK_NEAR(wave.local / wave.stroke, 2 / WM_PI * log(1 / tanh(WM_PI * 0.03 / (4 * depth))), 1e-3);
}

static void a_sea_has_its_height_and_period_and_follows_its_seed(void) {
    wm_wave_maker maker = {
        .height = height, .period.value = period, .is_irregular = true, .peak_enhancement = 3.3, .seed = 5};
    const wm_paddle sea = paddle_for(&maker, INFINITY), again = paddle_for(&maker, INFINITY);
    double energy = 0, moment = 0;
    for (const wm_wave_component *wave = sea.components; wave < sea.components + sea.component_count;
         wave++) {
        energy += wave->height * wave->height / 2;
        moment += wave->height * wave->height / 2 * wave->frequency / (2 * WM_PI);
    }
    CHECK_NEAR(4 * sqrt(energy), height, 1e-12);
    // The whole spectrum has a mean period of 0.834 peak periods (Goda 2000); its cut tail adds 2%.
    CHECK_NEAR(energy / moment / period, 0.834 * 1.02, 0.01);
    const double stroke = wm_paddle_stroke(&sea, 10);
    CHECK(stroke == wm_paddle_stroke(&again, 10));
    maker.seed = 6;
    const wm_paddle other = paddle_for(&maker, INFINITY);
    CHECK(fabs(stroke - wm_paddle_stroke(&other, 10)) > 1e-4);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(regular_strokes), TEST(flaps_with_any_hinge),
                                      TEST(the_local_wave_of_a_quick_piston),
                                      TEST(a_sea_has_its_height_and_period_and_follows_its_seed)};
    return RUN_TESTS(argc, argv, tests);
}
