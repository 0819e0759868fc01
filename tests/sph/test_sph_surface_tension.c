// Drops and menisci against exact solutions. All have a tension of 0.07 N/m and a density of 1000 kg/m^3.
#include "tests/support/particles.h"

#include <math.h>

static const double tension = 0.07, density = 1000, radius = 1e-3;
// With it, the drop of the examples lies in a second liquid.
static const char in_oil[] = "--set 'materials.oil={density: 1000, kinematic_viscosity: 1e-6}' "
                             "--set 'sph.fluids={bath: {material: oil, where: x < 1}, drop: {material: "
                             "liquid, where: x^2 + y^2 < radius^2}}'";

static double mean_of(particle_snapshot particles, const double *values, int axis, int power) {
    double sum = 0;
    for (size_t index = 0; index < particles.count; index++)
        sum += pow(values[3 * index + axis], power);
    return sum / (double)particles.count;
}

static const char *run_drop(const char *options) {
    return run_case(1, source_path("cases/ringing_drop.yaml"), options);
}

// Off the lattice's lines of symmetry, so that no errors cancel.
static void check_rest(const char *options) {
    const char *folder = run_drop(
        text_of("--set stretch=0 --set 'sph.fluids.drop.circle.center=[0.013 mm, 0.037 mm]' %s", options));
    const particle_snapshot first = read_particles(folder, 0), last = read_last_particles(folder);
    const double end = summary_number(folder, "time"),
                 pressure = trace_mean(read_trace(folder, "centre", "pressure"), end / 2, end);
    const double speed = sqrt(mean_of(last, last.velocity, 0, 2) + mean_of(last, last.velocity, 1, 2));
    const double drift = hypot(mean_of(last, last.position, 0, 1) - mean_of(first, first.position, 0, 1),
                               mean_of(last, last.position, 1, 1) - mean_of(first, first.position, 1, 1));
    CHECK(last.count == first.count);
    CHECK_NEAR(reported("pressure", pressure * radius / tension), 1, 0.05);
    CHECK_BETWEEN(reported("speed", speed / sqrt(tension / (density * radius))), 0, 0.03);
    CHECK_BETWEEN(reported("drift", drift / radius), 0, 0.05);
}

static void a_small_drop_has_laplaces_pressure(void) {
    check_rest("--set across=20 --set time.end=20ms");
}

static void a_drop_stays_at_rest(void) {
    check_rest("--set time.end=0.1s");
}

// From the times at which the drop is as wide as it is high, in snapshots this far apart.
static double ringing_period(const char *folder, double interval) {
    double before = 0, crossings[3] = {0};
    size_t found = 0;
    for (size_t index = 1; index + 1 < count_particle_snapshots(folder) && found < 3; index++) {
        const particle_snapshot now = read_particles(folder, index);
        const double excess = mean_of(now, now.position, 0, 2) - mean_of(now, now.position, 1, 2);
        if (excess * before < 0)
            crossings[found++] = interval * ((double)index - excess / (excess - before));
        before = excess;
    }
    REQUIRE(found == 3);
    return crossings[2] - crossings[0];
}

static void a_drop_rings_at_rayleighs_period(void) {
    const double exact = 2 * WM_PI * sqrt(density * pow(radius, 3) / (6 * tension));
    CHECK_NEAR(
        reported("period",
                 ringing_period(run_drop("--set time.end=18ms --set snapshots.every=0.5ms"), 5e-4) / exact),
        1, 0.05);
}

static void a_sphere_has_its_pressure_and_period(void) {
    const char *folder =
        run_drop("--set across=24 --set time.end=15ms --set snapshots.every=0.5ms --set "
                 "'probes.centre.point=[0, 0, 0]' "
                 "--set 'domain={min: [-2 mm, -2 mm, -2 mm], max: [2 mm, 2 mm, 2 mm]}' --set "
                 "'sph.fluids.drop={material: liquid, "
                 "sphere: {center: [0, 0, 0], radius: radius}, velocity: [25 * x / 1 s, -25 * y / 1 s, 0]}'");
    const double exact = 2 * WM_PI * sqrt(density * pow(radius, 3) / (8 * tension));
    CHECK_NEAR(reported("period", ringing_period(folder, 5e-4) / exact), 1, 0.05);
    CHECK_NEAR(reported("pressure", trace_mean(read_trace(folder, "centre", "pressure"), 0.005, 0.015) *
                                        radius / (2 * tension)),
               1, 0.05);
}

static void an_interface_has_the_tension_that_is_given(void) {
    const char *folder = run_drop(text_of("%s --set sph.boundaries=wall --set time.end=20ms --set "
                                          "'materials.liquid.interfacial_tension={oil: 0.03}' "
                                          "--set 'probes.outside={point: [1.5 mm, 1.5 mm], field: pressure}'",
                                          in_oil));
    const double jump = trace_mean(read_trace(folder, "centre", "pressure"), 0.01, 0.02) -
                        trace_mean(read_trace(folder, "outside", "pressure"), 0.01, 0.02);
    CHECK_NEAR(reported("jump", jump * radius / 0.03), 1, 0.05);
}

static void a_drop_meets_a_plate_at_its_angle(void) {
    for (int degrees = 45; degrees < 180; degrees += 90) {
        const char *folder =
            run_case(1, source_path("cases/sessile_drop.yaml"), text_of("--set angle=%ddeg", degrees));
        const double angle = degrees * WM_PI / 180,
                     exact = radius * sqrt(WM_PI / 2 / (angle - sin(angle) * cos(angle))) * (1 - cos(angle));
        CHECK_NEAR(reported(text_of("height at %d degrees", degrees),
                            trace_mean(read_trace(folder, "outline", "max_y"), 0.06, 0.08) / exact),
                   1, 0.07);
    }
}

// A plate dips into a pool whose sides are neutral.
static const char dipped_plate[] =
    "wavemote: 1\nparameters: {angle: 45 deg}\ndomain: {min: [0, 0], max: [6 mm, 4.5 mm]}\ntime: {end: "
    "0.12}\n"
    "materials: {liquid: {density: 1000, kinematic_viscosity: 2e-5, surface_tension: 0.07}}\n"
    "sph:\n  spacing: 0.1 mm\n  gravity: [0, -9.81]\n  boundaries: {y: [no_slip, open]}\n"
    "  fluids: {pool: {material: liquid, where: y < 2.5 mm}}\n"
    "  bodies: {plate: {box: {min: [2.53 mm, 1 mm], max: [3.47 mm, 4.4 mm]}, contact_angle: angle}}\n"
    "probes: {pull: {force_on: plate, every: 1 ms}, level: {surface_height: [0.3 mm], every: 1 ms}, "
    "floor: {point: [1.5 mm, 1 mm], field: pressure, every: 1 ms}}\n";

// Wilhelmy's force, beside the pressure on the plate's foot.
static void a_meniscus_pulls_on_a_plate(void) {
    for (int degrees = 45; degrees < 180; degrees += 90) {
        const char *folder = run_case(1, write_case(dipped_plate), text_of("--set angle=%ddeg", degrees));
        const double pull = 0.94e-3 * trace_mean(read_trace(folder, "floor", "pressure"), 0.06, 0.12) -
                            trace_mean(read_trace(folder, "pull", "force_y"), 0.06, 0.12);
        CHECK_NEAR(reported(text_of("pull at %d degrees", degrees),
                            pull / (2 * tension * cos(degrees * WM_PI / 180))),
                   1, 0.15);
    }
}

static void tensions_keep_their_bits(void) {
    const char *path = write_case(dipped_plate);
    const char *options =
        "--set 'materials.oil={density: 800, surface_tension: 0.03, yield_stress: 2}' "
        "--set 'sph.fluids.lens={material: oil, circle: {center: [1.2 mm, 2.5 mm], radius: 0.7 mm}}'";
    CHECK_SAME_AFTER_RESUME(CHECK_SAME_ON_RANKS(path, text_of("%s --steps 300", options), 3), path, options,
                            2, 3);
}

static void impossible_tensions_are_refused(void) {
    static const char *const faults[][2] = {
        {"materials.liquid.surface_tension=-1", "'surface_tension' must be at least 0"},
        {"materials.liquid.interfacial_tension={oil: 0.02}", "'oil' is not the material of another liquid"},
        {"sph.boundaries.x={wall: {contact_angle: 200 deg}}", "must be from 0 to 180 deg"},
        {"sph.density=summation", "has surface tension, which needs the scheme"}};
    for (size_t index = 0; index < WM_COUNT(faults); index++)
        CHECK_ERROR(
            run_program(1, "check '%s' --set '%s'", source_path("cases/sessile_drop.yaml"), faults[index][0]),
            2, faults[index][1]);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(a_small_drop_has_laplaces_pressure),
                                      TEST(impossible_tensions_are_refused),
                                      LONG_TEST(a_drop_stays_at_rest),
                                      LONG_TEST(a_drop_rings_at_rayleighs_period),
                                      LONG_TEST(an_interface_has_the_tension_that_is_given),
                                      LONG_TEST(a_drop_meets_a_plate_at_its_angle),
                                      LONG_TEST(a_meniscus_pulls_on_a_plate),
                                      LONG_TEST(tensions_keep_their_bits),
                                      LONG_TEST(a_sphere_has_its_pressure_and_period)};
    return RUN_TESTS(argc, argv, tests);
}
