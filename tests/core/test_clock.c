#include "engine/core/model.h"
#include "tests/support/suite.h"

static void advance(wm_clock *clock, double size) {
    clock->step++;
    clock->time += size;
    clock->last_step_size = size;
}

static void whole_multiples_of_the_step_are_met_exactly(void) {
    static const double sizes[] = {0.1, 1e-3, 1.0 / 3, 7e-17};
    for (size_t index = 0; index < WM_COUNT(sizes); index++) {
        wm_clock clock = {0};
        size_t wrong = 0;
        for (; clock.step < 1000000; advance(&clock, sizes[index])) {
            wrong += wm_clock_is_due(&clock, 10 * sizes[index]) != (clock.step % 10 == 0);
            wrong += !wm_clock_is_due(&clock, 0) || !wm_clock_is_due(&clock, sizes[index]);
            wrong += wm_clock_has_reached(&clock, 1000000 * sizes[index]);
        }
        CHECK(wrong == 0);
        CHECK(wm_clock_has_reached(&clock, 1000000 * sizes[index]));
    }
}

static void varying_steps_meet_each_multiple_once(void) {
    uint64_t seed = 1;
    wm_clock clock = {0};
    int64_t met = 0;
    while (clock.step < 100000) {
        advance(&clock, 0.01 * random_unit(&seed));
        met += wm_clock_is_due(&clock, 0.013);
    }
    CHECK(met == (int64_t)(clock.time / 0.013));
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(whole_multiples_of_the_step_are_met_exactly),
                                      TEST(varying_steps_meet_each_multiple_once)};
    return RUN_TESTS(argc, argv, tests);
}
