#include "engine/core/schedule.h"
#include "tests/support/suite.h"

#include <string.h>

enum { FLUID, WALL };

#define SHARED(name)                                                                                         \
    { name, WM_F32, 1, "1", WM_PROPERTY_STATE | WM_PROPERTY_HALO }

static const wm_property_table tables[] = {
    {"fluid", {SHARED("x"), SHARED("v"), SHARED("rho"), SHARED("p"), {"own", WM_F32, 1, "1", 0}}, 5},
    {"wall", {SHARED("x"), SHARED("p")}, 2}};

static const wm_calc state = {.name = "state", .reads = "rho", .writes = "p"};
static const wm_calc gravity = {.name = "gravity", .writes = "v", .integrating = true};
static const wm_calc sum = {
    .name = "sum", .kind = WM_PAIRWISE, .neighbour_reads = {"x", "x"}, .writes = "rho"};
static const wm_calc wall = {
    .name = "wall", .kind = WM_PAIRWISE, .set = WALL, .neighbour_reads = {"x p"}, .writes = "p"};
static const wm_calc mass = {
    .name = "mass", .kind = WM_PAIRWISE, .neighbour_reads = {"x v"}, .writes = "rho", .integrating = true};
static const wm_calc force = {.name = "force",
                              .kind = WM_PAIRWISE,
                              .reads = "p",
                              .neighbour_reads = {"x p", "x p"},
                              .writes = "v x",
                              .integrating = true};

static void check_schedule(const wm_calc *calcs, size_t count, const char *expected) {
    static wm_schedule schedule;
    wm_text text = {0};
    REQUIRE_OK(wm_schedule_build(tables, 2, calcs, (int)count, &schedule));
    wm_schedule_describe(&schedule, &text);
    CHECK_CONTAINS(wm_text_string(&text), expected);
    CHECK(text.length == strlen(expected));
    wm_text_free(&text);
}

static void independent_calcs_share_one_kernel(void) {
    const wm_calc calcs[] = {state, gravity, wall, mass, force};
    check_schedule(calcs, WM_COUNT(calcs),
                   "  halo of fluid: x, v, rho, p\n"
                   "  kernel on wall: wall\n"
                   "  halo of wall: p\n"
                   "  kernel on fluid: mass, force, gravity; advance x, v, rho; then state\n");
}

static void a_published_sum_needs_its_own_kernel_and_halo(void) {
    const wm_calc calcs[] = {sum, state, force};
    check_schedule(calcs, WM_COUNT(calcs),
                   "  halo of fluid: x, v\n"
                   "  kernel on fluid: sum, state\n"
                   "  halo of fluid: rho, p\n"
                   "  kernel on fluid: force; advance x, v\n");
}

static void staggered_groups_stay_apart(void) {
    const wm_calc calcs[] = {{.name = "b",
                              .kind = WM_PAIRWISE,
                              .neighbour_reads = {"v"},
                              .writes = "p",
                              .integrating = true,
                              .group = 2},
                             {.name = "a",
                              .kind = WM_PAIRWISE,
                              .neighbour_reads = {"p"},
                              .writes = "v",
                              .integrating = true,
                              .group = 1}};
    check_schedule(calcs, WM_COUNT(calcs),
                   "  halo of fluid: p\n"
                   "  kernel on fluid: a; advance v\n"
                   "  halo of fluid: v\n"
                   "  kernel on fluid: b; advance p\n");
}

static void wrong_declarations_are_named(void) {
    static wm_schedule schedule;
    const wm_calc unknown = {.name = "typo", .reads = "q"};
    const wm_calc no_halo = {.name = "peek", .kind = WM_PAIRWISE, .neighbour_reads = {"own"}};
    const wm_calc race = {.name = "blur", .kind = WM_PAIRWISE, .neighbour_reads = {"p"}, .writes = "p"};
    CHECK_FAILS(wm_schedule_build(tables, 2, &unknown, 1, &schedule), WM_FAILED,
                "calc 'typo': 'fluid' has no property 'q'");
    CHECK_FAILS(wm_schedule_build(tables, 2, &no_halo, 1, &schedule), WM_FAILED, "without a halo");
    CHECK_FAILS(wm_schedule_build(tables, 2, &race, 1, &schedule), WM_FAILED, "reads from its neighbours");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(independent_calcs_share_one_kernel),
                                      TEST(a_published_sum_needs_its_own_kernel_and_halo),
                                      TEST(staggered_groups_stay_apart), TEST(wrong_declarations_are_named)};
    return RUN_TESTS(argc, argv, tests);
}
