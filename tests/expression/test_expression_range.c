// What intervals say of a condition in a box must hold at the points in it.
#include "engine/expression/parse.h"
#include "engine/geometry/condition.h"
#include "tests/support/suite.h"

static void a_verdict_holds_at_every_point(void) {
    static const char *const conditions[] = {"y < 0.3 * x - z",
                                             "x^2 + y^2 <= 1 and not z > 0",
                                             "abs(x - y) > 0.5 or x * y < -0.2",
                                             "1 / x > 2",
                                             "sqrt(x) < 0.8",
                                             "not sqrt(x) >= 0.8",
                                             "y < 0.2 * sin(9 * x)",
                                             "max(hypot(x, y), -z) < min(1, exp(z))",
                                             "if(x > 0, y < 0, mod(z, 0.3) < 0.1)",
                                             "x == y or z > 1"};
    wm_arena arena = {0};
    uint64_t seed = 6;
    for (size_t index = 0; index < WM_COUNT(conditions); index++) {
        wm_term term = {0};
        REQUIRE_OK(
            wm_expression_parse(&(wm_scope){.arena = &arena, .dimensions = 3}, conditions[index], &term));
        int decided = 0, wrong = 0;
        for (int trial = 0; trial < 400; trial++) {
            wm_bounds box;
            for (int axis = 0; axis < 3; axis++) {
                box.min[axis] = 4 * random_unit(&seed) - 2;
                box.max[axis] = box.min[axis] + (trial % 3 == axis ? 0 : random_unit(&seed));
            }
            const wm_cover cover = wm_condition_cover(term.expression, &box);
            decided += cover != WM_COVER_CUT;
            for (int sample = 0; cover != WM_COVER_CUT && sample < 20; sample++) {
                double point[3];
                for (int axis = 0; axis < 3; axis++)
                    point[axis] = box.min[axis] + (box.max[axis] - box.min[axis]) * random_unit(&seed);
                wrong += (wm_expression_value(term.expression, point, 0) != 0) != (cover == WM_COVER_ALL);
            }
        }
        record_check(wrong == 0 && decided > 40, __FILE__, __LINE__, "%s: %d decided, %d wrong",
                     conditions[index], decided, wrong);
    }
    wm_arena_free(&arena);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(a_verdict_holds_at_every_point)};
    return RUN_TESTS(argc, argv, tests);
}
