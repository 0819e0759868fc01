// The default scheme, with no numerical setting named, against experiments and exact solutions.
#include "tests/support/waves.h"

#include <math.h>
#include <stdio.h>

static const char *path_of(const char *name) {
    return source_path(text_of("tests/sph/cases/%s.yaml", name));
}

static const char *run(const char *name, const char *options) {
    return run_validation(path_of(name), options);
}

// The standard deviation of the rows between two times.
static double scatter(trace series, double from, double to) {
    const double mean = trace_mean(series, from, to);
    double squares = 0, count = 0;
    for (size_t row = 0; row < series.count; row++)
        if (series.times[row] >= from && series.times[row] <= to) {
            squares += pow(series.values[row] - mean, 2);
            count++;
        }
    return sqrt(squares / count);
}

// A row without a value gives none.
static double furthest_from(double value, trace series, double from, double to) {
    double furthest = 0;
    for (size_t row = 0; row < series.count && !isnan(furthest); row++)
        if (series.times[row] >= from && series.times[row] <= to &&
            !(fabs(series.values[row] - value) <= furthest))
            furthest = fabs(series.values[row] - value);
    return furthest;
}

static void a_dam_break_takes_long_steps_and_has_a_quiet_plateau(void) {
    const double head = 1000 * 9.81 * 0.3, sound_speed = 10 * sqrt(2 * 9.81 * 0.3);
    const char *folder = run("lobovsky", "");
    CHECK_BETWEEN(reported("at 3 mm", scatter(read_trace(folder, "at_3mm", "pressure"), 0.6, 0.85) / head), 0,
                  0.1);
    CHECK_BETWEEN(reported("at 30 mm", scatter(read_trace(folder, "at_30mm", "pressure"), 0.6, 0.85) / head),
                  0, 0.1);
    // Even at rest, a Courant number of 0.2 would take this many.
    const double short_steps = 0.95 / (0.2 * 0.015 / sound_speed);
    CHECK_BETWEEN(reported("steps", summary_number(folder, "steps")), 0, short_steps / 3);
    CHECK(summary_number(folder, "held_particles") == 0);
}

static void check_standing_wave(const char *options) {
    const double period = 0.747;
    const trace energy = read_trace(run("standing_wave", options), "motion", "kinetic_energy");
    double before = energy.values[0];
    for (int wave = 1; wave <= 4; wave++) {
        const double now = furthest_from(0, energy, (wave - 0.25) * period, (wave + 0.25) * period);
        CHECK_BETWEEN(reported("height lost", 1 - sqrt(now / before)), 0, 0.015);
        before = now;
    }
}

static void a_standing_wave_keeps_its_height(void) {
    check_standing_wave("");
}

static void a_standing_wave_in_three_dimensions(void) {
    check_standing_wave(
        "--set 'domain={min: [0, 0, 0], max: [width, 0.1 m, 0.3 m]}' --set 'sph.gravity=[0, 0, -9.81]' "
        "--set 'sph.boundaries={x: wall, y: periodic, z: [wall, open]}' --set 'probes={motion: {energy: all, "
        "every: 5 ms}}' "
        "--set 'sph.fluids.tank={material: water, where: z < d, velocity: [-u * sin(k * x) * cosh(k * z), 0, "
        "u * cos(k * x) * sinh(k * z)]}'");
}

static void check_momentum(const char *options) {
    const char *folder = run("colliding_drops", options);
    for (int axis = 0; axis < 2; axis++) {
        const trace drift = read_trace(folder, "drift", axis ? "velocity_y" : "velocity_x");
        CHECK_BETWEEN(reported("change of the mean velocity", furthest_from(drift.values[0], drift, 0, 1)), 0,
                      1e-6);
    }
    const trace energy = read_trace(folder, "motion", "total_energy");
    CHECK(furthest_from(0, energy, 0, 1) <= 1.001 * energy.values[0]);
    CHECK(last_value(folder, "motion", "kinetic_energy") < 0.98 * energy.values[0]);
}

static void a_splash_keeps_its_momentum(void) {
    check_momentum("");
}

static void momentum_with_two_liquids_and_other_integrators(void) {
    check_momentum("--set light=600kg/m^3");
    check_momentum("--set sph.integrator=rk4");
}

// Euler's equations give -110 Pa at the centre from 0.8 to 1 s. A hole there would read no density. Particles
// are joined within the support.
static void a_rotating_patch_stays_whole(void) {
    const char *folder = run("rotating_patch", "--set time.end=4s");
    CHECK_NEAR(reported("suction", trace_mean(read_trace(folder, "suction", "pressure"), 0.8, 1)), -110, 11);
    CHECK_BETWEEN(furthest_from(1000, read_trace(folder, "core", "density"), 0, 4), 0, 10);
    const particle_snapshot end = read_last_particles(folder);
    size_t *reached = scratch_memory(end.count, sizeof *reached), count = 1;
    bool *is_reached = scratch_memory(end.count, sizeof *is_reached);
    is_reached[0] = true;
    for (size_t next = 0; next < count; next++)
        for (size_t other = 0; other < end.count; other++) {
            const double *a = end.position + 3 * reached[next], *b = end.position + 3 * other;
            if (!is_reached[other] && hypot(a[0] - b[0], a[1] - b[1]) < 3 * 0.02) {
                is_reached[other] = true;
                reached[count++] = other;
            }
        }
    CHECK(reported("particles in one piece", (double)count) == 50 * 50);
}

// The similarity solution of Zhao and Faltinsen (1993) has force / (rho V^3 t) = 14.1.
static void a_wedge_feels_a_steady_rise_of_force(void) {
    trace force = read_trace(run("wedge_entry", ""), "load", "force_y");
    double *scaled = scratch_memory(force.count, sizeof *scaled);
    for (size_t row = 1; row < force.count; row++)
        scaled[row] = force.values[row] / (8000 * force.times[row]);
    force.values = scaled;
    const double mean = reported("mean", trace_mean(force, 0.02, 0.04));
    CHECK_NEAR(mean, 14.1, 1.41);
    CHECK_BETWEEN(reported("scatter", scatter(force, 0.02, 0.04) / mean), 0, 0.15);
}

// The benchmark's finite differences give 1.72.
static void a_towed_square_has_its_drag(void) {
    const char *folder = run("moving_square", "--set time.end=3.8s");
    const trace force = read_trace(folder, "load", "force_x");
    CHECK_NEAR(reported("drag", trace_mean(force, 2.8, 3.8) / -0.5), 1.72, 0.12 * 1.72);
    CHECK_BETWEEN(reported("scatter", scatter(force, 2.8, 3.8) / 0.5), 0, 0.2);
    CHECK_BETWEEN(furthest_from(1, read_trace(folder, "wake", "density"), 0.8, 3.8), 0, 0.01);
}

// Without walls Cd is 1.40 and St 0.20 (Braza 1986). The channel speeds the stream up by the factor of Allen
// and Vincenti (1944).
static void a_cylinder_sheds_a_full_wake(void) {
    const double from = 2.5, blockage = 0.2;
    const char *folder = run("cylinder_wake", "");
    const trace lift = read_trace(folder, "load", "force_y");
    const double drag = trace_mean(read_trace(folder, "load", "force_x"), from, 5) / 50;
    double first = 0, last = 0, periods = -1;
    bool is_low = false;
    for (size_t row = 0; row < lift.count; row++) {
        if (is_low && lift.values[row] > 10 && lift.times[row] > from) {
            last = lift.times[row];
            first = ++periods == 0 ? last : first;
        }
        is_low = lift.values[row] < -10 || (is_low && lift.values[row] <= 10);
    }
    const double stream = 1 + WM_PI * WM_PI / 12 * blockage * blockage + drag * blockage / 4;
    CHECK_NEAR(reported("Cd", drag / (stream * stream)), 1.40, 0.08 * 1.40);
    CHECK_NEAR(reported("St", 0.1 * periods / (last - first) / stream), 0.20, 0.08 * 0.20);
    CHECK_BETWEEN(furthest_from(1000, read_trace(folder, "wake", "density"), 1, 5), 0, 10);
}

// In potential flow it sinks 0.099 m.
static void a_body_just_off_neutral_sinks(void) {
    // Its images in the sides, the floor and the surface add to the mass that moves with it.
    const double square = 0.06 * 0.06,
                 added = 1 + square * (2 * WM_PI * WM_PI / (3 * 0.36) + 0.5 / 0.0576 + 0.5 / 0.1296),
                 distance = 0.03 * 9.81 / (1.03 + added) * 1.2 * 1.2 / 2;
    for (int halvings = 0; halvings < 3; halvings++) {
        const char *folder =
            run("sinking_cylinder", text_of("--set sph.spacing=%gmm", 15.0 / (1 << halvings)));
        const double sunk = reported("sunk", 0.39 - last_value(folder, "place", "position_y"));
        CHECK_NEAR(sunk / distance, 1, halvings == 0 ? 0.12 : 0.05);
    }
}

// At rest the potential energy is in proportion to the depth.
static void sloshing_keeps_the_volume(void) {
    const char *folder = run("long_sloshing", "");
    const trace energy = read_trace(folder, "motion", "potential_energy");
    CHECK_NEAR(reported("growth", energy.values[energy.count - 1] / energy.values[0] - 1), 0, 0.005);
}

// The probe lies on the parabola, 0.1 s after the hole.
static void a_jet_leaves_a_wall_at_full_speed(void) {
    const char *folder = run("inlet_jet", "");
    CHECK_NEAR(reported("speed", trace_mean(read_trace(folder, "stream", "velocity_x"), 0.14, 0.2)), 2, 0.04);
    CHECK_NEAR(trace_mean(read_trace(folder, "stream", "velocity_y"), 0.14, 0.2), -0.981, 0.04);
}

// By Torricelli's law the root of the head falls evenly. Kirchhoff's free jet contracts to pi / (pi + 2).
static void a_slot_contracts_its_jet(void) {
    const trace level = read_trace(run("draining_slot", ""), "level", "surface_height");
    const double fall =
        sqrt(trace_mean(level, 0.08, 0.12) - 0.12) - sqrt(trace_mean(level, 0.36, 0.4) - 0.12);
    const double contraction = WM_PI / (WM_PI + 2);
    CHECK_NEAR(reported("discharge", fall / 0.28 * 0.3 / 0.04 * sqrt(2 / 9.81)), contraction,
               0.1 * contraction);
}

static void a_heavy_body_comes_to_rest(void) {
    CHECK_NEAR(last_value(run("heavy_body", ""), "place", "position_y"), 0.08, 0.008);
}

// Plane Poiseuille flow peaks at 1.5 times its mean.
static void a_back_pressure_changes_no_flow(void) {
    static const double pressures[] = {500, 1e5};
    for (size_t index = 0; index < WM_COUNT(pressures); index++) {
        const char *folder = run(
            "back_pressure",
            text_of("--set back=%gPa --set 'probes.level={point: [length / 2, gap / 2], field: pressure}'",
                    pressures[index]));
        CHECK_NEAR(trace_mean(read_trace(folder, "centre", "velocity_x"), 1, 1.5), 0.03, 0.0015);
        CHECK_BETWEEN(
            reported("density", furthest_from(1000, read_trace(folder, "packing", "density"), 1, 1.5)), 0,
            10);
        CHECK_NEAR(trace_mean(read_trace(folder, "level", "pressure"), 1, 1.5) - pressures[index], 3.6, 0.6);
    }
}

// The roof carries the back pressure, and a post in the stream feels none of it.
static void a_back_pressure_loads_only_what_is_dry_behind(void) {
    const char *folder =
        run("drawn_duct", "--set time.end=0.1s --set 'sph.boundaries.x.1={outlet: {pressure: 1e5 Pa}}' "
                          "--set 'sph.bodies.post={circle: {center: [length / 2, gap / 2], radius: 2 * dp}}' "
                          "--set 'probes={roof: {force_on: roof}, post: {force_on: post}}'");
    CHECK_NEAR(last_value(folder, "roof", "force_y") / (1e5 * 0.096), 1, 0.01);
    CHECK_NEAR(last_value(folder, "post", "force_y"), 0, 0.05);
}

// The feed has 12 mu U / gap^2 over the 88 mm to the outlet.
static void a_viscous_duct_is_not_compressed(void) {
    const char *folder = run("drawn_duct", "");
    CHECK_BETWEEN(reported("density", furthest_from(900, read_trace(folder, "packing", "density"), 3, 4)), 0,
                  18);
    CHECK_NEAR(trace_mean(read_trace(folder, "feed", "pressure"), 3, 4), 44.6, 0.05 * 44.6);
    CHECK_NEAR(trace_mean(read_trace(folder, "centre", "velocity_x"), 3, 4), 0.0225, 0.06 * 0.0225);
}

static const char *check_extended(const char *name, const char *first_end, const char *end, int ranks) {
    const char *straight = run_case(1, path_of(name), text_of("--set time.end=%s", end));
    const char *extended = run_case(ranks, path_of(name), text_of("--set time.end=%s", first_end));
    REQUIRE_EXIT(run_program(1, "resume '%s' --end %s", extended, end), 0);
    CHECK_SAME_RUNS(straight, extended);
    return straight;
}

// The lid ends at 1.5 m/s, and the sound speed rises on both sides of the break.
static void an_extended_run_has_the_bits_of_a_straight_one(void) {
    const char *folder = check_extended("speeding_lid", "1.6s", "3s", 2);
    CHECK(last_value(folder, "motion", "elastic_energy") <
          0.01 * last_value(folder, "motion", "kinetic_energy"));
}

// The slug moves as a rigid body, and ends at 0.123 m/s.
static void a_ram_that_speeds_up_keeps_its_slug(void) {
    const char *folder = check_extended("speeding_ram", "0.2s", "0.8s", 1);
    CHECK_NEAR(last_value(folder, "span", "max_x"), 0.1936, 0.001);
    CHECK_NEAR(last_value(folder, "carried", "kinetic_energy"), 0.0363, 0.001);
}

static void a_property_follows_a_slow_rate(void) {
    const char *folder = run_case(1, path_of("slow_warming"), "--steps 600");
    const trace warm = read_trace(folder, "warm", "T");
    CHECK_NEAR(warm.values[warm.count - 1], 293 + 0.05 * warm.times[warm.count - 1], 1e-4);
    CHECK_SAME_AFTER_RESUME(folder, path_of("slow_warming"), "", 1, 1);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(a_dam_break_takes_long_steps_and_has_a_quiet_plateau),
                                      TEST(a_standing_wave_keeps_its_height),
                                      LONG_TEST(a_standing_wave_in_three_dimensions),
                                      LONG_TEST(a_splash_keeps_its_momentum),
                                      LONG_TEST(momentum_with_two_liquids_and_other_integrators),
                                      LONG_TEST(a_rotating_patch_stays_whole),
                                      LONG_TEST(a_wedge_feels_a_steady_rise_of_force),
                                      LONG_TEST(a_towed_square_has_its_drag),
                                      LONG_TEST(a_cylinder_sheds_a_full_wake),
                                      LONG_TEST(a_body_just_off_neutral_sinks),
                                      LONG_TEST(sloshing_keeps_the_volume),
                                      LONG_TEST(a_jet_leaves_a_wall_at_full_speed),
                                      LONG_TEST(a_slot_contracts_its_jet),
                                      LONG_TEST(a_heavy_body_comes_to_rest),
                                      LONG_TEST(a_back_pressure_changes_no_flow),
                                      LONG_TEST(a_back_pressure_loads_only_what_is_dry_behind),
                                      LONG_TEST(a_viscous_duct_is_not_compressed),
                                      TEST(an_extended_run_has_the_bits_of_a_straight_one),
                                      LONG_TEST(a_ram_that_speeds_up_keeps_its_slug),
                                      LONG_TEST(a_property_follows_a_slow_rate)};
    return RUN_TESTS(argc, argv, tests);
}
