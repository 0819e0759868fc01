// What `check` says of bodies: their mass, and the cause of each refusal.
#include "tests/support/particles.h"

static program_result check_body(const char *keys, const char *more) {
    const char *path =
        write_case(text_of("wavemote: 1\ndomain: {min: [0, 0], max: [2, 0.6]}\ntime: {end: 2}\n"
                           "sph:\n  spacing: 20 mm\n  gravity: [0, -9.81]\n"
                           "  fluids: {pool: {material: water, box: {min: [0.2, 0], max: [2, 0.4]}}}\n"
                           "  bodies: {block: {box: {min: [0.1, 0], max: [0.2, 0.6]}, %s}}\n%s\n",
                           keys, more));
    return run_program(1, "check '%s'", path);
}

static void mass_and_inertia_come_from_the_shape(void) {
    // 30 kg/m, and 30 (0.1^2 + 0.6^2) / 12 kg m.
    CHECK_CONTAINS(check_body("free: {density: 500}", "").output,
                   "mass 30 kg/m, centre (0.15, 0.3) m, inertia about the centre 0.925 kg m");
    CHECK_CONTAINS(
        check_body("free: {mass: 10 kg/m, center: [0.15, 0.2], inertia: 2 kg*m, pivot: [0.15, 0]}", "")
            .output,
        "mass 10 kg/m, centre (0.15, 0.2) m, inertia about the pivot 2.4 kg m");
}

static void bad_bodies_are_refused(void) {
    write_scratch("bare.csv", "t,angle\n0,0\n1,5\n");
    write_scratch("wide.csv", "t,x,y\n0,0,0\n1,1,0\n1,2,0\n");
    static const char *const refusals[][3] = {
        {"free: {}", "", "needs either 'density' or 'mass'"},
        {"free: {mass: 3 kg}", "", "'mass' must be"},
        {"free: {mass: 3}, motion: {rotation: 0}", "", "takes 'motion' or 'free', not both"},
        {"free: {mass: 3, locked: [roll]}", "", "in 2-D the freedoms are x, y and rotation"},
        {"free: {mass: 3, locked: x, velocity: [1, 0]}", "", "cannot move along x"},
        {"free: {mass: 3, lines: {l: {point: [0, 0], anchor: [1, 0], anchor_on: block, stiffness: 1}}}", "",
         "to itself"},
        {"free: {mass: 3}", "probes: {p: {tension_of: rope}}", "unknown line or spring 'rope'"},
        {"free: {mass: 3}", "probes: {p: {surface_height: [1], riding_on: block}}",
         "needs a floor or a deck"},
        {"free: {mass: 3}, where: x > 1", "", "cannot move, since it has no particles"},
        {"motion: {rotation: 2 * t}", "", "must be an angle"},
        {"motion: {displacement: [sqrt(1 - t / 1 s), 0]}", "", "no finite value near t = 1 s"},
        {"motion: {displacement: [0, 'if(t > 0.7 s, 0.5, 0)']}", "", "jumps near t = 0.699"},
        {"motion: {rotation: {file: bare.csv}}", "", "bare.csv:1:3: error: these angles have no unit"},
        {"motion: {displacement: [{file: wide.csv}, 0]}", "", "name the one to follow with 'column'"},
        {"motion: {displacement: [{file: wide.csv, column: x}, 0]}", "",
         "wide.csv:4:1: error: times must increase"},
        {"wave_maker: {height: 0.1, period: 1, direction: -x}", "", "no water touches the -x face"},
        {"wave_maker: {height: 0.4, period: 1}", "", "break above a height of"},
        {"wave_maker: {height: 0.01, period: 0.2}", "", "which the spacing of 0.02 m cannot carry"},
        {"wave_maker: {height: 0.1, type: solitary}", "", "write 'spectrum: solitary'"},
        {"wave_maker: {height: 0.4, spectrum: solitary}", "", "a solitary wave breaks above"},
        {"wave_maker: {height: 0.1, period: 1, spectrum: solitary}", "", "a solitary wave has no 'period'"},
        {"wave_maker: {height: 0.05, period: 1, spectrum: focused, focus: {position: 0.9, time: 1}}", "",
         "cannot reach the focus before"},
        {"wave_maker: {height: 0.1, period: 1, seed: 3}", "", "'seed' needs 'spectrum: jonswap'"},
        {"wave_maker: {height: 0.1, period: 1, type: flap, hinge: 0.5}", "",
         "must lie under the still water"},
        {"surface: wall", "  damping_zones: {z: {box: {min: [1, 0], max: [1.5, 1]}}}",
         "needs a 'direction'"}};
    for (size_t index = 0; index < WM_COUNT(refusals); index++)
        CHECK_ERROR(check_body(refusals[index][0], refusals[index][1]), 2, refusals[index][2]);
    CHECK_ERROR(run_program(1, "check '%s' --set 'sph.bodies.b={where: x < 0.1, free: {mass: 1}}'",
                            source_path("cases/shock_tube.yaml")),
                2, "bodies cannot move in a gas");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(mass_and_inertia_come_from_the_shape),
                                      TEST(bad_bodies_are_refused)};
    return RUN_TESTS(argc, argv, tests);
}
