// Elastic solids against exact solutions, benchmarks and an experiment. docs/solids.md has the figures.
#include "tests/support/waves.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char *run_own(const char *name, const char *options) {
    return run_validation(source_path(text_of("tests/sph/solids/cases/%s.yaml", name)), options);
}

typedef struct swing {
    double mean, amplitude, period;
} swing;

// From this time on. The period is that of the falls through the mean.
static swing swing_of(trace series, double from) {
    double low = INFINITY, high = -INFINITY, first = NAN, last = NAN;
    for (size_t row = 0; row < series.count; row++)
        if (series.times[row] >= from) {
            low = fmin(low, series.values[row]);
            high = fmax(high, series.values[row]);
        }
    const double mean = (low + high) / 2;
    int falls = 0;
    for (size_t row = 1; row < series.count; row++) {
        const double before = series.values[row - 1] - mean, after = series.values[row] - mean;
        if (series.times[row] < from || before <= 0 || after > 0)
            continue;
        last = series.times[row] + (series.times[row] - series.times[row - 1]) * after / (before - after);
        first = falls++ == 0 ? last : first;
    }
    return (swing){mean, (high - low) / 2, (last - first) / (falls - 1)};
}

static void check_share(const char *what, double value, double expected, double share) {
    printf("\n    %s %.5g, %+.2f%% from %.5g ", what, value, 100 * (value / expected - 1), expected);
    CHECK_NEAR(value, expected, share * fabs(expected));
}

static void a_cantilever_swings_at_its_period(void) {
    const char *path = source_path("cases/cantilever.yaml");
    const char *folder = run_validation(path, "");
    const swing tip = swing_of(read_trace(folder, "tip", "displacement_y"), 0);
    check_share("period", tip.period, 0.254, 0.03);
    // The mode's curvature a tenth of the way along is 0.8624 of that at the root, 3.516 / L^2 times the
    // tip's sway.
    const double stress = 2e6 / (1 - 0.3975 * 0.3975) * 0.01 * 0.8624 * 3.516 / 0.04 * tip.amplitude;
    check_share("stress", swing_of(read_trace(folder, "root", "stress_xx"), 0).amplitude, stress, 0.03);

    // Ten times as slender, so that thin-plate theory holds.
    double last_error = INFINITY;
    for (int spacing = 40; spacing >= 10; spacing /= 2) {
        folder = run_validation(
            path, text_of("--set dp=%dmm --set thickness=2mm --set tip_speed=3mm/s --set time.end=6s "
                          "--set domain.min=[-0.2,-0.2] --set domain.max=[0.4,0.2] --set snapshots.every=6s",
                          spacing));
        const double period = swing_of(read_trace(folder, "tip", "displacement_y"), 0).period;
        check_share("thin: period", period, 2.5401, 0.03);
        CHECK(fabs(period - 2.5401) < last_error);
        last_error = fabs(period - 2.5401);
    }
}

static void the_flag_of_csm3_falls(void) {
    const char *folder = run_own("hanging_flag", "");
    const swing along = swing_of(read_trace(folder, "tip", "displacement_x"), 8),
                down = swing_of(read_trace(folder, "tip", "displacement_y"), 8);
    check_share("mean x", along.mean, -14.305e-3, 0.05);
    check_share("amplitude x", along.amplitude, 14.305e-3, 0.05);
    check_share("mean y", down.mean, -63.607e-3, 0.05);
    check_share("amplitude y", down.amplitude, 65.160e-3, 0.05);
    check_share("period", down.period, 0.9095, 0.01);
}

// The sag is 0.001265 q a^4 / D, and the moment in the middle 0.0229 q a^2.
static void a_turned_plate_sags(void) {
    const char *folder = run_own("clamped_plate", "");
    const double load = 1000 * 0.002 * 0.1, stiffness = 1e8 * pow(0.002, 3) / (12 * 0.91);
    check_share("sag", last_value(folder, "middle", "displacement_z") / cos(WM_PI / 6),
                0.001265 * load * pow(0.2, 4) / stiffness, 0.01);
    check_share("stress", last_value(folder, "face", "stress_xx"), 0.0229 * load * 0.04 * 6 / pow(0.002, 2),
                0.01);
}

// The moment is q (L^2 - 6 L x + 6 x^2) / 12.
static void stress_peaks_at_a_clamp(void) {
    const char *folder = run_own("concrete_beam", "");
    const double scale = 2400 * 9.81 * 0.8 / 12 * 6 / (0.8 * 0.8);
    check_share("root", last_value(folder, "root", "stress_xx"), scale * 900, 0.01);
    check_share("end", last_value(folder, "end", "stress_xx"), -scale * 900, 0.01);
    check_share("near", last_value(folder, "near", "stress_xx"), scale * (900 - 180 * 1.3 + 6 * 1.3 * 1.3),
                0.01);
}

// Rayleigh's quotient, with the added mass of potential flow for each cosine in the mode.
static void water_slows_a_plate(void) {
    enum { PLACES = 1000 };
    const double length = 0.3, root = 7.8532;
    double added = 0, square = 0;
    for (int order = 1; order < 60; order++) {
        double share = 0;
        square = 0;
        for (int place = 0; place < PLACES; place++) {
            const double x = (place + 0.5) / PLACES,
                         mode = cosh(root * x) - cos(root * x) - 1.000777 * (sinh(root * x) - sin(root * x));
            share += mode * cos(order * WM_PI * x) / PLACES;
            square += mode * mode / PLACES;
        }
        const double wavenumber = order * WM_PI / length;
        added += 4 * 1000 * share * share / (wavenumber * tanh(wavenumber * 0.15));
    }
    const double frequency =
        pow(root / length, 2) * sqrt(2.1e9 / 0.91 * pow(0.004, 3) / 12 / (7850 * 0.004 + added / square));
    check_share("period", swing_of(read_trace(run_own("wet_plate", ""), "crest", "displacement_y"), 0).period,
                2 * WM_PI / frequency, 0.03);
}

static void a_hoop_rings(void) {
    const double frequency = sqrt(36.0 / 5) * sqrt(1e7 / 0.91 * 0.01 * 0.01 / 12 / 1000) / (0.1 * 0.1);
    check_share("period",
                swing_of(read_trace(run_own("ringing_hoop", ""), "side", "displacement_x"), 0).period,
                2 * WM_PI / frequency, 0.03);
}

static void a_block_slides_or_sticks(void) {
    const char *on_floor = "--set domain.min=[0,0.2]";
    check_share("slide",
                last_value(run_own("blocks", text_of("%s --set sph.gravity=[5,-10]", on_floor)), "block",
                           "displacement_x"),
                (5 - 0.3 * 10) * 0.4 * 0.4 / 2, 0.02);
    const trace held = read_trace(run_own("blocks", text_of("%s --set sph.gravity=[2,-10]", on_floor)),
                                  "block", "displacement_x");
    CHECK_NEAR(trace_at(held, 0.4), trace_at(held, 0.1), 1e-5);
}

// A disc rolls with two thirds of the acceleration of a slide.
static void a_disc_rolls_down_a_ramp(void) {
    const char *folder = run_own("blocks", "--set sph.gravity=[0,-10] --set 'sph.bodies.ramp={where: y < 0.4 "
                                           "- 0.25 * x}' --set probes.block.point=[0.2,0.4015] "
                                           "--set 'sph.solids.block={material: rubber, circle: {center: "
                                           "[0.2, 0.35 + 0.05 * sqrt(1.0625)], radius: 0.05}}'");
    check_share("way", last_value(folder, "block", "displacement_x"),
                2.0 / 3 * 10 * 0.25 / 1.0625 * 0.4 * 0.4 / 2, 0.02);
}

// To four fifths of its height, without friction. The energy's derivative by the width is then 0.
static void a_ram_squeezes_a_block(void) {
    const char *folder =
        run_own("blocks", "--set domain.min=[0,0.2] --set sph.solids.block.friction=0 "
                          "--set 'sph.bodies.ram={box: {min: [0.15, 0.3], max: [0.35, 0.35]}, motion: "
                          "{displacement: [0, -0.02 * sin(pi * t / 0.8)^2]}}' "
                          "--set 'probes.middle={point: [0.25, 0.25], field: stress, riding_on: block}'");
    const double shear = 1e7 / 2.6, swelling = shear / 0.4, height = 0.8,
                 width = (shear + swelling) * height / (shear + swelling * height * height);
    check_share("stress", last_value(folder, "middle", "stress_yy"),
                shear * (height / width - 1) + swelling * (width * height - 1), 0.05);
}

// It falls on a corner: on the floor, on the corner of a post, and on a rubber mat.
static void a_tumbling_block_gains_no_energy(void) {
    static const char *const grounds[] = {
        "", "--set 'sph.bodies.post={box: {min: [0.18, 0], max: [0.27, 0.14]}, rotate: 10 deg}'",
        "--set 'sph.solids.mat={material: rubber, box: {min: [0, 0.1], max: [1, 0.13]}, clamped: {where: y < "
        "0.1}}'"};
    for (size_t index = 0; index < WM_COUNT(grounds); index++) {
        const char *folder = run_own(
            "blocks",
            text_of("--set sph.gravity=[0,-10] --set sph.solids.block.rotate=20deg --set time.end=1.2 %s",
                    grounds[index]));
        const trace along = read_trace(folder, "block", "displacement_x"),
                    up = read_trace(folder, "block", "displacement_y");
        // The centre rings, so its speed is a mean.
        const double interval = 0.04;
        double most = -INFINITY;
        for (int window = 6; window < 29; window++) {
            const double from = window * interval, to = from + interval;
            const double speed =
                hypot(trace_at(along, to) - trace_at(along, from), trace_at(up, to) - trace_at(up, from)) /
                interval;
            most = fmax(most, 10 * trace_mean(up, from, to) + speed * speed / 2);
        }
        CHECK(reported("gain", most) < 0);
    }
}

// Both weigh 10 kg/m, so their displacements add up to that of the first alone.
static void collisions_keep_momentum(void) {
    static const char *const others[][2] = {
        {"--set 'sph.solids.other={material: rubber, box: {min: [0.4, 0.21], max: [0.5, 0.31]}}' "
         "--set 'probes.other={point: [0.45, 0.26], field: displacement, riding_on: other}'",
         "displacement_x"},
        {"--set 'sph.bodies.other={circle: {center: [0.45, 0.25], radius: 0.05}, free: {mass: 10}}' "
         "--set 'probes.other={position_of: other}'",
         "position_x"}};
    for (size_t index = 0; index < WM_COUNT(others); index++) {
        const char *folder =
            run_own("blocks", text_of("--set sph.solids.block.velocity=[1,0] %s", others[index][0]));
        const trace other = read_trace(folder, "other", others[index][1]);
        const double own = trace_at(read_trace(folder, "block", "displacement_x"), 0.39),
                     pushed = trace_at(other, 0.39) - other.values[0];
        check_share("sum", own + pushed, 0.39, 0.002);
        CHECK(pushed > own);
    }
}

static void bodies_carry_solids(void) {
    // A free body of 5 kg/m is thrown against gravity, with the block on its side. Their centre of mass flies
    // freely.
    const char *hub = "--set 'sph.solids.block.clamped={to: hub}' --set 'sph.bodies.hub={box: {min: [0.15, "
                      "0.2], max: [0.2, 0.3]}, ";
    const char *folder = run_own(
        "blocks",
        text_of("%s free: {mass: 5, velocity: [0.5, 1], angular_velocity: 4}}' --set sph.gravity=[0,-3] "
                "--set 'probes.hub={position_of: hub}'",
                hub));
    const double rise = (5 * (trace_at(read_trace(folder, "hub", "position_y"), 0.39) - 0.25) +
                         10 * trace_at(read_trace(folder, "block", "displacement_y"), 0.39)) /
                        15;
    check_share("rise", rise, (1 + 4 * 0.075 * 10 / 15) * 0.39 - 3 * 0.39 * 0.39 / 2, 0.002);

    // A steady acceleration bends a blade as gravity would: by q L^4 / 8D, and 1.3% more by shear.
    folder =
        run_own("blocks",
                text_of("%s motion: {displacement: [0, t^2 * 1 m/s^2]}}' --set sph.solids.block.damping=150 "
                        "--set 'sph.solids.block.box={min: [0.2, 0.245], max: [0.3, 0.255]}' "
                        "--set probes.block.point=[0.3,0.25]",
                        hub));
    const trace tip = read_trace(folder, "block", "displacement_y");
    check_share("bend", pow(tip.times[tip.count - 1], 2) - tip.values[tip.count - 1],
                1.013 * 20 * 1e-4 / (8 * 1e7 * 1e-6 / 12 / 0.91), 0.03);
}

static void joints_carry_solids(void) {
    // It swings from level to level. The cart recoils, so that the centre of mass only falls.
    const double mass = 16.4, moment = 0.4 * 0.05 + 16 * 0.3,
                 inertia = 0.4 * (0.0025 + 0.0116 / 12) + 16 * (0.09 + 0.1616 / 12);
    const char *folder = run_own("hinged_blade", "");
    check_share("recoil", 2 * swing_of(read_trace(folder, "cart", "position_x"), 0).amplitude,
                2 * moment / (mass + 10), 0.002);
    folder =
        run_own("hinged_blade", "--set 'sph.joints.rail={fixed: {point: [0, 0]}, between: [cart, ground]}'");
    const double quarter = 1.8540747 * sqrt(inertia / (moment * 9.81));
    const trace angle = read_trace(folder, "pin", "angle");
    check_share("angle", trace_at(angle, quarter), -WM_PI / 2, 0.005);
    check_share("swing", 2 * swing_of(angle, 0).amplitude, WM_PI, 0.002);
    check_share("bearing",
                trace_mean(read_trace(folder, "bearing", "force_y"), quarter - 0.005, quarter + 0.005),
                9.81 * (mass + 2 * moment * moment / inertia), 0.02);

    folder = run_own("swinging_rod", "");
    const double across = 0.16 * 0.01 / 3 + 0.64 * (0.09 + 0.16 / 12) - 0.8 * 0.0016 / 12,
                 rate = sqrt(9.81 * 0.2 / (across * cos(WM_PI / 6)));
    check_share("round",
                atan2(trace_at(read_trace(folder, "tip", "displacement_y"), 0.49),
                      0.25 + trace_at(read_trace(folder, "tip", "displacement_x"), 0.49)),
                rate * 0.49, 0.01);
    check_share("weight", trace_mean(read_trace(folder, "bearing", "force_z"), 0.05, 0.49), 0.8 * 9.81, 0.01);
}

// The rigid flap has the same shape, mass and inertia.
static void a_stiff_blade_flaps_as_a_rigid_one(void) {
    const char *folder = run_own("bladed_flap", "");
    const char *rigid =
        run_own("bladed_flap", "--set 'sph.solids={}' --set 'sph.bodies.hub={polygon: [[0.47, 0], [0.53, 0], "
                               "[0.53, 0.1], [0.51, 0.1], [0.51, 0.4], [0.49, 0.4], [0.49, 0.1], [0.47, "
                               "0.1]], free: {mass: 18, center: [0.5, 0.23], inertia: 0.18888}}'");
    const trace angle = read_trace(folder, "pin", "angle"), wanted = read_trace(rigid, "pin", "angle");
    const double stop = 14 * WM_PI / 180;
    double apart = 0;
    for (int moment = 0; moment < 100; moment++)
        apart = fmax(apart, fabs(trace_at(angle, 0.01 * moment) - trace_at(wanted, 0.01 * moment)));
    CHECK_BETWEEN(reported("apart, over the swing", apart / stop), 0, 0.02);
    check_share("swing", 2 * swing_of(angle, 0).amplitude, stop, 0.001);
    check_share("energy", last_value(folder, "power", "energy"), last_value(rigid, "power", "energy"), 0.02);
}

static void water_sags_a_plate(void) {
    check_share("sag",
                trace_mean(read_trace(run_own("water_on_a_plate", ""), "middle", "displacement_y"), 0.3, 0.5),
                -68.6e-6, 0.07);
}

static void foam_rises_and_floats(void) {
    // It frees 0.2 m by 0.04 m of the pool's 0.6 m, and then draws 0.04 m.
    const double keel = trace_mean(read_trace(run_own("floating_foam", ""), "keel", "displacement_y"), 2, 4);
    CHECK_NEAR(reported("keel", keel), 0.15 - 0.2 * 0.04 / 0.6 - 0.04, 0.005);
}

// Each of these shakes itself apart if the liquid's late answer feeds its vibrations.
static void blades_stay_still_in_still_water(void) {
    static const double blades[][3] = {
        {0.003, 2e11, 7800}, {0.01, 1e9, 2700}, {0.003, 1e8, 1000}, {0.08, 3e6, 500}};
    for (size_t index = 0; index < WM_COUNT(blades); index++) {
        const char *folder =
            run_own("still_blade", text_of("--set thickness=%g --set modulus=%g --set density=%g",
                                           blades[index][0], blades[index][1], blades[index][2]));
        CHECK(reported("speed", swing_of(read_trace(folder, "tip", "velocity_x"), 0.1).amplitude) <
              0.01 * sqrt(9.81 * 0.22));
    }
}

static void the_gate_of_antoci(void) {
    const char *folder = run_validation(source_path("cases/elastic_gate.yaml"), "");
    const swing out = swing_of(read_trace(folder, "tip", "displacement_x"), 0),
                up = swing_of(read_trace(folder, "tip", "displacement_y"), 0);
    check_share("peak", out.mean + out.amplitude, 46.0e-3, 0.15);
    reported("lift", up.mean + up.amplitude);
}

static void the_flag_of_fsi2_flaps(void) {
    const char *folder = run_own("flapping_flag", "");
    const swing across = swing_of(read_trace(folder, "tip", "displacement_y"), 20);
    check_share("amplitude", across.amplitude, 80.6e-3, 0.15);
    check_share("period", across.period, 0.5, 0.15);
}

static void the_same_bits_on_any_ranks(void) {
    const char *path = source_path("tests/sph/solids/cases/crowded_pool.yaml"), *options = "--steps 150";
    const char *folder = CHECK_SAME_ON_RANKS(path, options, 2, 3);
    CHECK(summary_number(folder, "rebuilds") > 5);
    CHECK_SAME_AFTER_RESUME(folder, path, "", 2, 3);
    CHECK_SAME_RUNS(folder, run_case(1, path, text_of("%s --device 0 --device 0", options)));
    CHECK_SAME_ON_RANKS(path, "--steps 20 --set precision=double", 2);
    path = source_path("cases/cantilever.yaml");
    CHECK_SAME_AFTER_RESUME(CHECK_SAME_ON_RANKS(path, "--steps 60", 2), path, "", 1, 2);
}

static void the_same_bits_in_space(void) {
    const char *path = source_path("tests/sph/solids/cases/reed_and_stone.yaml");
    const char *folder = CHECK_SAME_ON_RANKS(path, "--steps 60", 3);
    CHECK(last_value(folder, "pin", "energy") > 0);
    CHECK_SAME_AFTER_RESUME(folder, path, "", 3, 2);
    const char *options = "--set precision=double";
    CHECK_SAME_AFTER_RESUME(run_case(1, path, text_of("%s --steps 30", options)), path, options, 3, 2);
}

// One thread takes a whole step in one launch, and two share each phase of a sub-step.
static void the_same_bits_on_any_threads(void) {
    const char *folders[2];
    for (int threads = 1; threads <= 2; threads++) {
        setenv("POCL_MAX_PTHREAD_COUNT", text_of("%d", threads), 1);
        folders[threads - 1] = run_case(1, source_path("cases/cantilever.yaml"), "--steps 20 --set dp=2mm");
    }
    CHECK_SAME_RUNS(folders[0], folders[1]);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(a_cantilever_swings_at_its_period),
                                      TEST(the_flag_of_csm3_falls),
                                      TEST(a_turned_plate_sags),
                                      TEST(stress_peaks_at_a_clamp),
                                      TEST(water_slows_a_plate),
                                      TEST(a_hoop_rings),
                                      TEST(a_block_slides_or_sticks),
                                      TEST(a_disc_rolls_down_a_ramp),
                                      TEST(a_ram_squeezes_a_block),
                                      TEST(a_tumbling_block_gains_no_energy),
                                      TEST(collisions_keep_momentum),
                                      TEST(bodies_carry_solids),
                                      TEST(joints_carry_solids),
                                      TEST(a_stiff_blade_flaps_as_a_rigid_one),
                                      TEST(water_sags_a_plate),
                                      TEST(foam_rises_and_floats),
                                      TEST(blades_stay_still_in_still_water),
                                      TEST(the_gate_of_antoci),
                                      TEST(the_flag_of_fsi2_flaps),
                                      TEST(the_same_bits_on_any_ranks),
                                      TEST(the_same_bits_in_space),
                                      TEST(the_same_bits_on_any_threads)};
    return RUN_TESTS(argc, argv, tests);
}
