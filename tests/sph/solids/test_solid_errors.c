// What `check` says of elastic solids: their cells, and the cause of each refusal.
#include "tests/support/particles.h"

#define BAR "material: rubber, box: {min: [0.3, 0], max: [0.33, 0.2]}"
#define POOL "  fluids: {pool: {material: water, box: {min: [0, 0], max: [0.3, 0.2]}}}\n"
#define POST "  bodies: {post: {box: {min: [0.3, 0.2], max: [0.4, 0.3]}"

static program_result check_solid(const char *keys, const char *more) {
    const char *path =
        write_case(text_of("wavemote: 1\ndomain: {min: [0, 0], max: [0.6, 0.4]}\ntime: {end: 1}\nmaterials:\n"
                           "  rubber: {density: 1100, youngs_modulus: 10 MPa, poisson_ratio: 0.4}\n"
                           "  steel: {density: 7800, youngs_modulus: 200 GPa, poisson_ratio: 0.3}\n"
                           "sph:\n  spacing: 20 mm\n  gravity: [0, -9.81]\n  solids: {bar: {%s}}\n%s\n",
                           keys, more));
    return run_program(1, "check '%s'", path);
}

static void cells_follow_the_shape(void) {
    // 1100 kg/m^3 times 0.03 m by 0.2 m, in 2 by 10 cells however it is turned.
    CHECK_CONTAINS(check_solid(BAR, "").output, "mass 6.6 kg/m, 20 cells");
    CHECK_CONTAINS(check_solid(BAR ", rotate: 27 deg, translate: [0.013, 0.1]", "").output,
                   "mass 6.6 kg/m, 20 cells");
    CHECK_CONTAINS(check_solid("material: rubber, box: {min: [0.3, 0], max: [0.301, 0.2]}", "").output,
                   "mass 0.22 kg/m, 10 cells");
}

static const char *step_of(program_result result) {
    const char *line = strstr(result.output, "time step: ");
    REQUIRE(line);
    CHECK(!strstr(result.output, "limit the time step"));
    return text_of("%.*s", (int)strcspn(line, "\n"), line);
}

static void steel_leaves_the_liquid_its_step(void) {
    CHECK_CONTAINS(
        step_of(check_solid(
            "material: steel, box: {min: [0.3, 0], max: [0.33, 0.2]}, clamped: {where: y < 0}", POOL)),
        step_of(check_solid(
            "material: rubber, box: {min: [0.3, 0], max: [0.4, 0.2]}, clamped: {where: y < 0}", POOL)));
}

static void bad_solids_are_refused(void) {
    static const char *const refusals[][3] = {
        {"box: {min: [0.3, 0], max: [0.33, 0.2]}", "", "needs the key 'material'"},
        {"material: water, where: x < 0.1", "", "has no 'youngs_modulus'"},
        {"material: rubber, box: {min: [0.3, 0], max: [0.3, 0.2]}", "", "error: "},
        {"material: rubber, box: {min: [1, 0], max: [2, 0.2]}", "", "since it has no particles"},
        {"material: rubber, circle: {center: [0.3, 0.2], radius: 0.1}, hollow: 1 mm", "",
         "is curved and only about"},
        {BAR ", clamped: {where: x < 0.1}", "", "the clamp holds no part of 'bar'"},
        {BAR ", clamped: {where: x > 0.1}", "", "the clamp holds all of 'bar'"},
        {BAR ", clamped: {to: post}", "", "unknown body 'post'"},
        {BAR ", clamped: {to: post}", POST ", wave_maker: {height: 0.01, period: 1}}}",
         "a wave maker cannot hold"},
        {BAR ", clamped: {to: post}, damping: 1", POST ", free: {mass: 1}}}", "would brake 'bar' as a whole"},
        {BAR ", clamped: {to: post}}, rod: {material: rubber, box: {min: [0.5, 0], max: [0.53, 0.2]}, "
             "clamped: {to: pile}",
         POST ", free: {mass: 1}}, pile: {box: {min: [0.5, 0.2], max: [0.6, 0.3]}, free: {mass: 1}}}\n"
              "  joints: {pin: {hinge: {point: [0.45, 0.3]}, between: [post, pile]}}",
         "joints link 'post' and 'pile', and only one of them can hold"},
        {BAR, "  joints: {pin: {hinge: {point: [0.3, 0.2]}, between: [bar, ground]}}",
         "the solid 'bar' takes no joint"},
        {BAR ", clamped: {to: ground}", "", "'clamped' needs a shape"},
        {BAR ", damping: 1", "", "would brake 'bar' as a whole"},
        {BAR ", velocity: [sqrt(y - 0.1), 0]", "", "initial velocity of 'bar' is not finite"},
        {BAR ", spacing: 1 um", "", "wider 'spacing'"},
        {BAR "}, rod: {material: steel, box: {min: [0.2, 0.1], max: [0.4, 0.15]}", "",
         "'rod' overlaps 'bar'"},
        {"material: rubber, where: y < 0.1", "  boundaries: {x: periodic}", "spans the period along x"},
        {BAR, "  bodies: {bar: {where: x < 0.1}}", "also the name of a body"},
        {BAR, POOL "  integrator: rk4", "solids need the default"},
        {BAR, POOL "  density: summation", "solids need the default"},
        {BAR, "  heat: {initial: 300 K}", "the case has none"},
        {BAR, "probes: {p: {energy: all}}", "measures a fluid, and the case has none"},
        {BAR, "probes: {p: {position_of: bar}}", "'bar' is elastic"},
        {BAR, "probes: {p: {point: [0.31, 0.1], field: displacement}}", "name that with 'riding_on'"},
        {BAR, "probes: {p: {point: [0.31, 0.1], field: strain, riding_on: bar}}",
         "a solid has no field 'strain'"},
        {BAR, "probes: {p: {point: [0.4, 0.1], field: stress, riding_on: bar}}", "does not lie on 'bar'"}};
    for (size_t index = 0; index < WM_COUNT(refusals); index++)
        CHECK_ERROR(check_solid(refusals[index][0], refusals[index][1]), 2, refusals[index][2]);
    CHECK_ERROR(run_program(1, "check '%s' --set materials.rubber.poisson_ratio=0.5",
                            source_path("cases/cantilever.yaml")),
                2, "0.499");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(cells_follow_the_shape), TEST(steel_leaves_the_liquid_its_step),
                                      TEST(bad_solids_are_refused)};
    return RUN_TESTS(argc, argv, tests);
}
