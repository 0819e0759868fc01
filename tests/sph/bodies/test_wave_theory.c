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

// The paddle moves with the mean velocity c e / (d + e) of the wave e at its place, and sweeps the wave's
// volume.
static void a_solitary_wave_carries_its_paddle(void) {
    const wm_wave_maker maker = {.height = 0.3, .is_solitary = true};
    const wm_paddle paddle = paddle_for(&maker, INFINITY);
    const double k = sqrt(3 * 0.3 / (4 * depth * depth * (depth + 0.3))), speed = sqrt(9.81 * (depth + 0.3));
    const double whole = wm_paddle_stroke(&paddle, 100);
    CHECK(wm_paddle_stroke(&paddle, 0) == 0);
    CHECK_NEAR(whole * depth, 2 * 0.3 / k, 1e-3);
    for (int sample = 1; sample < 10; sample++) {
        const double time = sample * paddle.crest_time / 5,
                     place = wm_paddle_stroke(&paddle, time) - whole / 2;
        const double surface = 0.3 / pow(cosh(k * (place - speed * (time - paddle.crest_time))), 2);
        CHECK_NEAR((wm_paddle_stroke(&paddle, time + 1e-5) - wm_paddle_stroke(&paddle, time - 1e-5)) / 2e-5,
                   speed * surface / (depth + surface), 1e-3);
    }
}

static void the_crests_of_a_group_meet_at_its_focus(void) {
    const wm_wave_maker maker = {.height = height,
                                 .period.value = period,
                                 .is_focused = true,
                                 .peak_enhancement = 3.3,
                                 .ramp = period};
    wm_paddle paddle = {
        .maker = &maker, .gravity = 9.81, .depth = depth, .arm = INFINITY, .focus_distance = 6};
    wm_paddle_design(&paddle);
    double crest = 0;
    for (const wm_wave_component *wave = paddle.components; wave < paddle.components + paddle.component_count;
         wave++)
        crest += wave->height * cos(wave->frequency * paddle.crest_time + wave->phase -
                                    2 * WM_PI * 6 / linear_wavelength(2 * WM_PI / wave->frequency, depth));
    CHECK_NEAR(crest, height, 1e-9);
    CHECK(paddle.least_focus_time > 6 / sqrt(9.81 * depth) && paddle.crest_time > paddle.least_focus_time);
    CHECK(wm_paddle_stroke(&paddle, paddle.crest_time + 4.1 * period) == 0);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(regular_strokes),
                                      TEST(flaps_with_any_hinge),
                                      TEST(a_solitary_wave_carries_its_paddle),
                                      TEST(the_crests_of_a_group_meet_at_its_focus),
                                      TEST(the_local_wave_of_a_quick_piston),
                                      TEST(a_sea_has_its_height_and_period_and_follows_its_seed)};
    return RUN_TESTS(argc, argv, tests);
}
