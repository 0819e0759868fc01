// Drops and menisci against exact solutions. All have a tension of 0.07 N/m and a density of 1000 kg/m^3.
#include "tests/support/particles.h"

#include <math.h>
#include <string.h>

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

// The root-mean-square speed, over that of a ripple as long as the drop.
static double speed_of(particle_snapshot drop) {
    return sqrt((mean_of(drop, drop.velocity, 0, 2) + mean_of(drop, drop.velocity, 1, 2)) * density * radius /
                tension);
}

// In radii.
static double drift_of(particle_snapshot first, particle_snapshot last) {
    return hypot(mean_of(last, last.position, 0, 1) - mean_of(first, first.position, 0, 1),
                 mean_of(last, last.position, 1, 1) - mean_of(first, first.position, 1, 1)) /
           radius;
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
    CHECK(last.count == first.count);
    CHECK_NEAR(reported("pressure", pressure * radius / tension), 1, 0.05);
    CHECK_BETWEEN(reported("speed", speed_of(last)), 0, 0.03);
    CHECK_BETWEEN(reported("drift", drift_of(first, last)), 0, 0.05);
}

static void a_small_drop_has_laplaces_pressure(void) {
    check_rest("--set across=20 --set time.end=20ms");
}

static void a_drop_stays_at_rest(void) {
    check_rest("--set time.end=0.1s");
}

// The particles that started within the radius of the origin.
static particle_snapshot read_drop(const char *folder, size_t index) {
    const particle_snapshot first = read_particles(folder, 0), now = read_particles(folder, index);
    double *position = (double *)now.position, *velocity = (double *)now.velocity;
    particle_snapshot drop = {.position = position, .velocity = velocity};
    REQUIRE(now.count == first.count);
    for (size_t row = 0; row < 3 * first.count; row += 3) {
        if (hypot(first.position[row], first.position[row + 1]) >= radius)
            continue;
        memmove(position + 3 * drop.count, position + row, 3 * sizeof *position);
        memmove(velocity + 3 * drop.count++, velocity + row, 3 * sizeof *velocity);
    }
    return drop;
}

static double variance_of(particle_snapshot particles, int axis) {
    return mean_of(particles, particles.position, axis, 2) -
           pow(mean_of(particles, particles.position, axis, 1), 2);
}

// The damping is the rate of decay over the angular frequency.
typedef struct ringing {
    double period, damping;
} ringing;

// From the times at which the drop is as wide as it is high, in snapshots this far apart.
static ringing ringing_of(const char *folder, double interval,
                          particle_snapshot (*read)(const char *, size_t)) {
    double before = 0, crossings[3] = {0}, swings[4] = {0};
    size_t found = 0;
    for (size_t index = 1; index + 1 < count_particle_snapshots(folder) && found < 3; index++) {
        const particle_snapshot now = read(folder, index);
        const double excess = variance_of(now, 0) - variance_of(now, 1);
        if (excess * before < 0)
            crossings[found++] = interval * ((double)index - excess / (excess - before));
        swings[found] += fabs(excess);
        before = excess;
    }
    REQUIRE(found == 3);
    return (ringing){crossings[2] - crossings[0], log(swings[0] / swings[2]) / (2 * WM_PI)};
}

static void a_drop_rings_at_rayleighs_period(void) {
    const double exact = 2 * WM_PI * sqrt(density * pow(radius, 3) / (6 * tension));
    CHECK_NEAR(reported("period", ringing_of(run_drop("--set time.end=18ms --set snapshots.every=0.5ms"),
                                             5e-4, read_particles)
                                          .period /
                                      exact),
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
    CHECK_NEAR(reported("period", ringing_of(folder, 5e-4, read_particles).period / exact), 1, 0.05);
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

// The drop lies off the lattice's lines of symmetry. Both liquids start with the flow of Rayleigh's mode.
static const char drop_in_bath[] =
    "wavemote: 1\nparameters: {R: 1 mm, across: 30, inside: 1000, nu: 0, side: 4.4, s: 0}\n"
    "domain: {min: [-side * R / 2 - 0.013 mm, -side * R / 2 - 0.037 mm], "
    "max: [side * R / 2 - 0.013 mm, side * R / 2 - 0.037 mm]}\ntime: {end: 0.1}\n"
    "materials:\n  water: {density: 1000, kinematic_viscosity: nu}\n"
    "  other: {density: inside, kinematic_viscosity: nu, interfacial_tension: {water: 0.07}}\n"
    "sph:\n  spacing: 2 * R / across\n  boundaries: periodic\n  fluids:\n"
    "    bath:\n      material: water\n      where: x < 1\n"
    "      velocity: [s * R^4 * (x^3 - 3 * x * y^2) / (x^2 + y^2)^3 / 1 s, "
    "s * R^4 * (3 * x^2 * y - y^3) / (x^2 + y^2)^3 / 1 s]\n"
    "    drop: {material: other, circle: {center: [0, 0], radius: R}, velocity: [s * x / 1 s, -s * y / 1 "
    "s]}\n"
    "snapshots: {every: 0.5 ms}\n";

// The radius swings by 6%. The drop's periodic images add to the bath's inertia. Gives the error of the
// complex frequency.
static double check_ringing_in_bath(double inside, int across) {
    const double images = 9.45 / pow(4.4, 4), inertia = inside + density * (1 + images) / (1 - images);
    const double exact = 2 * WM_PI * sqrt(inertia * pow(radius, 3) / (6 * tension));
    const char *folder = run_case(1, write_case(drop_in_bath),
                                  text_of("--set inside=%g --set across=%d --set s=%g --set time.end=%g",
                                          inside, across, 0.06 * 2 * WM_PI / exact, 1.7 * exact));
    const ringing found = ringing_of(folder, 5e-4, read_drop);
    CHECK_NEAR(reported(text_of("period at %g kg/m^3 and %d across", inside, across), found.period / exact),
               1, 0.05);
    return hypot(found.period / exact - 1, reported("damping", found.damping));
}

static void a_drop_in_a_liquid_rings_at_rayleighs_period(void) {
    const double coarse = check_ringing_in_bath(1000, 20), usual = check_ringing_in_bath(1000, 30);
    CHECK(usual < coarse);
    CHECK(check_ringing_in_bath(1000, 60) < usual);
    check_ringing_in_bath(800, 30);
}

static void a_bubble_rings_at_rayleighs_period(void) {
    check_ringing_in_bath(100, 30);
    check_ringing_in_bath(1.2, 30);
}

static void a_drop_in_a_liquid_stays_at_rest(void) {
    static const int insides[] = {1000, 800, 100};
    for (size_t index = 0; index < WM_COUNT(insides); index++) {
        const char *folder = run_case(1, write_case(drop_in_bath),
                                      text_of("--set inside=%d --set nu=1e-6 --set side=3.2 --set "
                                              "snapshots.every=0.1s",
                                              insides[index]));
        const particle_snapshot first = read_drop(folder, 0), last = read_drop(folder, 1);
        CHECK_BETWEEN(reported(text_of("speed at %d kg/m^3", insides[index]), speed_of(last)), 0, 0.03);
        CHECK_BETWEEN(reported("drift", drift_of(first, last)), 0, 0.1);
    }
}

static void a_square_drop_rounds_off(void) {
    const char *folder = run_drop(
        "--set across=14 --set time.end=40ms --set materials.liquid.kinematic_viscosity=1e-5 "
        "--set 'sph.fluids.drop={material: liquid, box: {min: [-0.9 mm, -0.9 mm], max: [0.9 mm, 0.9 mm]}}'");
    const particle_snapshot last = read_last_particles(folder);
    const double round = 2 * radius / 14 * sqrt((double)last.count / WM_PI);
    CHECK_NEAR(reported("pressure",
                        trace_mean(read_trace(folder, "centre", "pressure"), 0.02, 0.04) * round / tension),
               1, 0.05);
}

// A weightless plug of liquid, 16 particles wide.
static const char plug[] =
    "wavemote: 1\nparameters: {angle: 90 deg}\ndomain: {min: [-2 mm, 0], max: [2 mm, 1.6 mm]}\ntime: {end: "
    "0.06}\n"
    "materials: {liquid: {density: 1000, kinematic_viscosity: 2e-5, surface_tension: 0.07}}\n"
    "sph:\n  spacing: 0.1 mm\n  boundaries: {x: open, y: {no_slip: {contact_angle: angle}}}\n"
    "  fluids: {plug: {material: liquid, where: abs(x) < 0.8 mm}}\n"
    "probes: {centre: {point: [0, 0.8 mm], field: pressure, every: 1 ms}}\n";

// This is what lifts a liquid between plates. Friction holds a line that has come from 90 degrees a little
// short.
static void a_meniscus_between_plates_has_its_suction(void) {
    for (int degrees = 30; degrees < 180; degrees += 30) {
        const char *folder = run_case(1, write_case(plug), text_of("--set angle=%ddeg", degrees));
        const double suction = -trace_mean(read_trace(folder, "centre", "pressure"), 0.04, 0.06);
        CHECK_NEAR(reported(text_of("cosine of %d degrees", degrees), suction * 1.6e-3 / (2 * tension)),
                   cos(degrees * WM_PI / 180), degrees > 90 ? 0.08 : 0.04);
    }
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
        const particle_snapshot last = read_last_particles(folder);
        CHECK_BETWEEN(reported("speed", speed_of(last)), 0, 0.03);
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

static const char lens_on_pool[] =
    "wavemote: 1\ndomain: {min: [-3.01 mm, -1.5 mm], max: [2.99 mm, 1.5 mm]}\ntime: {end: 0.07}\nmaterials:\n"
    "  water: {density: 1000, kinematic_viscosity: 2e-5, surface_tension: 0.07}\n"
    "  oil: {density: 1000, kinematic_viscosity: 2e-5, surface_tension: 0.07, interfacial_tension: {water: "
    "0.07}}\n"
    "sph:\n  spacing: 0.1 mm\n  boundaries: {x: periodic}\n"
    "  fluids: {pool: {material: water, where: y < 0}, lens: {material: oil, circle: {center: [0, 0], "
    "radius: 1 mm}}}\n"
    "snapshots: {every: 5 ms}\n";

// Without gravity it is two segments of circles, whose angles to the pool follow from Neumann's triangle.
static void a_lens_floats_at_neumanns_angles(void) {
    static const double tensions[][3] = {{0.07, 0.07, 0.1},
                                         {0.05, 0.04, 0.25}}; // to air and water; tolerance
    for (size_t index = 0; index < WM_COUNT(tensions); index++) {
        const double *given = tensions[index];
        const char *folder = run_case(1, write_case(lens_on_pool),
                                      text_of("--set materials.oil.surface_tension=%g --set "
                                              "materials.oil.interfacial_tension.water=%g",
                                              given[0], given[1]));
        double area = 0, height = 0, found = 0; // the first two for a half-width of 1
        for (int side = 0; side < 2; side++) {
            const double angle = acos((pow(tension, 2) + pow(given[side], 2) - pow(given[!side], 2)) /
                                      (2 * tension * given[side]));
            area += angle / pow(sin(angle), 2) - 1 / tan(angle);
            height += tan(angle / 2);
        }
        for (size_t snapshot = 6; snapshot < 14; snapshot++) {
            const particle_snapshot lens = read_drop(folder, snapshot);
            double low = INFINITY, high = -INFINITY;
            for (size_t row = 0; row < lens.count; row++) {
                low = fmin(low, lens.position[3 * row + 1]);
                high = fmax(high, lens.position[3 * row + 1]);
            }
            found += (high - low + 1e-4) / 8;
        }
        CHECK_NEAR(reported("thickness", found / (height * radius * sqrt(WM_PI / area))), 1, given[2]);
    }
}

// Together they must not outgrow the table of properties.
static void tensions_go_with_all_else(void) {
    const char *options =
        "--set 'materials.liquid={density: 1000, surface_tension: 0.07, kinematic_viscosity: 1e-6, "
        "thermal_conductivity: 0.6, specific_heat: 4000, thermal_expansion: 1e-4}' "
        "--set 'materials.oil={density: 800, surface_tension: 0.03, yield_stress: 2, thermal_conductivity: "
        "0.3, specific_heat: 2000}' "
        "--set 'sph.fluids.lens={material: oil, circle: {center: [1.2 mm, 2.5 mm], radius: 0.7 mm}}' "
        "--set 'sph.heat={temperature: 300 K}' --set sph.turbulence=0.12 --set "
        "'sph.bodies.plate.box.max=[2.57 mm, 4.4 mm]' "
        "--set 'sph.boundaries.x=[{inlet: {material: liquid, velocity: [0.01, 0]}}, outlet]'";
    CHECK(run_program(1, "check '%s' %s", write_case(dipped_plate), options).status == 0);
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
                                      TEST(tensions_go_with_all_else),
                                      LONG_TEST(a_drop_stays_at_rest),
                                      LONG_TEST(a_drop_rings_at_rayleighs_period),
                                      LONG_TEST(an_interface_has_the_tension_that_is_given),
                                      LONG_TEST(a_drop_in_a_liquid_rings_at_rayleighs_period),
                                      LONG_TEST(a_bubble_rings_at_rayleighs_period),
                                      LONG_TEST(a_drop_in_a_liquid_stays_at_rest),
                                      LONG_TEST(a_square_drop_rounds_off),
                                      LONG_TEST(a_meniscus_between_plates_has_its_suction),
                                      LONG_TEST(a_drop_meets_a_plate_at_its_angle),
                                      LONG_TEST(a_meniscus_pulls_on_a_plate),
                                      LONG_TEST(a_lens_floats_at_neumanns_angles),
                                      LONG_TEST(tensions_keep_their_bits),
                                      LONG_TEST(a_sphere_has_its_pressure_and_period)};
    return RUN_TESTS(argc, argv, tests);
}
