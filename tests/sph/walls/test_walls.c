// Walls at any angle and of any thickness, with no numerical setting named, against exact solutions.
#include "tests/support/wall_cases.h"

#include <stdlib.h>
#include <string.h>

static const double g = 9.81, weight = 9810, spacing = 0.01;

static const struct {
    double angle, shift;
} placings[] = {{0, 0}, {0, 0.37}, {20, 0.3}, {20, 0.8}, {45, 0}, {45, 0.55}};

static const char *placed(size_t index, const char *options) {
    return text_of("--set angle=%gdeg --set shift=%g %s", placings[index].angle, placings[index].shift,
                   options);
}

static double size_of_mean(const char *folder, const char *probe, const char *vector, double from) {
    return hypot(mean_after(folder, probe, text_of("%s_x", vector), from),
                 mean_after(folder, probe, text_of("%s_y", vector), from));
}

static void check_tanks(const char *options) {
    const double depth = 0.144;
    for (size_t index = 0; index < WM_COUNT(placings); index++) {
        const double angle = placings[index].angle * WM_PI / 180, shift = placings[index].shift * spacing;
        const double level = (depth + (-0.03 - shift) * sin(angle)) / cos(angle) + 0.7 * shift;
        const char *folder = run_wall_case("turned_tank", placed(index, options));
        const double error =
            (mean_after(folder, "level", "surface_height", 0.4) - level) * cos(angle) / spacing;
        CHECK_NEAR(reported("level", error), 0, 0.15);
        CHECK_NEAR(reported("force", size_of_mean(folder, "load", "force", 0.4) / (weight * 0.244 * depth)),
                   1, 0.01);
        CHECK(summary_number(folder, "lost_particles") == 0);
    }
}

static void a_tank_at_any_angle(void) {
    check_tanks("");
}

static void a_thin_tank_at_any_angle(void) {
    check_tanks("--set thickness=0.01mm");
    check_tanks("--set thickness=13mm");
}

// Plane Poiseuille flow. The banks bear all of its weight.
static void a_channel_at_any_angle(void) {
    const double width = 0.0146, pull = 0.05, viscosity = 1e-4;
    for (size_t index = 0; index < WM_COUNT(placings); index++) {
        const double angle = placings[index].angle * WM_PI / 180;
        const double length = angle > 0 ? 0.02 / (sin(angle) * cos(angle)) : 0.01;
        const char *folder =
            run_wall_case("turned_channel", placed(index, angle > 0 ? "" : "--set windings=0"));
        const double speed = size_of_mean(folder, "speed", "velocity", 1.45);
        CHECK_NEAR(reported("flow", speed / (pull * width * width / (12 * viscosity))), 1, 0.03);
        CHECK_NEAR(
            reported("force", size_of_mean(folder, "load", "force", 1.45) / (900 * pull * width * length)), 1,
            0.03);
    }
}

static void check_slides(const char *options) {
    const double slope = 20 * WM_PI / 180;
    for (size_t index = 0; index < WM_COUNT(placings); index++) {
        const char *folder = run_wall_case("turned_slide", placed(index, options));
        const double speed =
            hypot(last_value(folder, "speed", "velocity_x"), last_value(folder, "speed", "velocity_y"));
        CHECK_NEAR(reported("speed", speed / (g * sin(slope) * last_value(folder, "speed", "time"))), 1,
                   0.025);
        CHECK_NEAR(
            reported("force", size_of_mean(folder, "load", "force", 0.3) / (weight * 0.025 * cos(slope))), 1,
            0.03);
    }
}

static void a_slide_at_any_angle(void) {
    check_slides("");
}

static void a_thin_slide_at_any_angle(void) {
    check_slides("--set thickness=1mm");
}

static void check_two_levels(const char *options) {
    const char *folder = run_wall_case("two_levels", options);
    CHECK_NEAR(mean_after(folder, "high", "surface_height", 0.5), 0.2, 0.15 * spacing);
    CHECK_NEAR(mean_after(folder, "low", "surface_height", 0.5), 0.08, 0.15 * spacing);
    CHECK_NEAR(reported("force", mean_after(folder, "load", "force_x", 0.5) / (weight * (0.04 - 0.0064) / 2)),
               1, 0.03);
}

static void a_plate_parts_two_levels(void) {
    check_two_levels("");
    check_two_levels("--set place=0.2m");
    check_two_levels("--set place=0.205m --set thickness=15mm");
    check_two_levels("--set lean=15deg --set thickness=4mm");
}

// Water that starts at rest moves at under 1% of sqrt(g H), in the mean of the square.
static void check_is_still(const char *folder, double depth) {
    const particle_snapshot last = read_last_particles(folder);
    double square = 0;
    for (size_t index = 0; index < 3 * last.count; index++)
        square += last.velocity[index] * last.velocity[index] / (double)last.count;
    CHECK_BETWEEN(reported("stirring", sqrt(square / (g * depth))), 0, 0.01);
}

static void sheets_that_cross_part_two_levels(void) {
    static const char *const leans[] = {"15", "0", "-35"};
    for (size_t index = 0; index < WM_COUNT(leans); index++) {
        const char *folder = run_wall_case("crossing_sheets", text_of("--set lean=%sdeg", leans[index]));
        CHECK_NEAR(mean_after(folder, "high", "surface_height", 1), 0.2, 0.15 * spacing);
        CHECK_NEAR(mean_after(folder, "low", "surface_height", 1), 0.11, 0.15 * spacing);
        CHECK_NEAR(reported("force", mean_after(folder, "load", "force_x", 1) /
                                         (weight * (0.166 * 0.166 - 0.076 * 0.076) / 2)),
                   1, 0.03);
        check_is_still(folder, 0.166);
    }
}

static void a_closed_sheet_has_its_lift(void) {
    static const char *const angles[] = {"0", "20", "45"};
    for (size_t index = 0; index < WM_COUNT(angles); index++) {
        const char *folder = run_wall_case("sunken_can", text_of("--set angle=%sdeg", angles[index]));
        CHECK_NEAR(reported("lift", mean_after(folder, "load", "force_y", 1) / (weight * 0.16 * 0.1)), 1,
                   0.02);
        check_is_still(folder, 0.3);
    }
}

static void no_force_passes_a_dry_gap(void) {
    static const char *const gaps[] = {"4", "7", "18"};
    for (size_t index = 0; index < WM_COUNT(gaps); index++) {
        const char *folder = run_wall_case("double_wall", text_of("--set gap=%smm", gaps[index]));
        CHECK_NEAR(reported("left", mean_after(folder, "on_left", "force_x", 0.5) / (weight * 0.3 * 0.3 / 2)),
                   1, 0.03);
        CHECK_NEAR(
            reported("right", mean_after(folder, "on_right", "force_x", 0.5) / (weight * 0.2 * 0.2 / 2)), -1,
            0.03);
        check_is_still(folder, 0.3);
    }
}

// The scale of the forces is the pressure at the floor on a twentieth of a spacing.
static void free_rims_leave_water_still(void) {
    const char *folder = run_wall_case("free_rims", "");
    CHECK_BETWEEN(size_of_mean(folder, "on_vane", "force", 1), 0, weight * 0.35 * spacing / 20);
    CHECK_BETWEEN(size_of_mean(folder, "on_sill", "force", 1), 0, weight * 0.35 * spacing / 20);
    check_is_still(folder, 0.35);
}

static void a_sharp_corner_pumps_nothing(void) {
    const char *folder = run_wall_case("sunken_wedge", "");
    CHECK_NEAR(reported("lift", mean_after(folder, "load", "force_y", 1) /
                                    (weight * (0.2 * 0.109 - 0.029 * 0.019) / 2)),
               1, 0.02);
    check_is_still(folder, 0.27);
}

static void a_sharp_keel_has_its_lift(void) {
    static const double openings[] = {30, 60};
    for (size_t index = 0; index < WM_COUNT(openings); index++) {
        const char *folder = run_wall_case("sharp_keel", text_of("--set opening=%gdeg", openings[index]));
        const double half = openings[index] * WM_PI / 360, tilt = 7 * WM_PI / 180,
                     lift = weight * 0.15 * 0.15 * (tan(tilt + half) - tan(tilt - half)) / 2;
        CHECK_NEAR(reported("lift", mean_after(folder, "load", "force_y", 1) / lift), 1, 0.02);
        check_is_still(folder, 0.233);
    }
}

// Near its tip both faces of the V pass through the same cells.
// A sliver of water is drawn behind a dam: at a side, or between two bodies, upright or slanted.
static void a_narrow_gap_is_closed(void) {
    const char *path = write_case(
        "wavemote: 1\nparameters: {back: 0 mm, gap: 3 mm, slope: 0}\ndomain: {min: [0, 0], max: [0.5, 0.4]}\n"
        "time: {end: 0.6}\nsph:\n  spacing: 0.01\n  gravity: [0, -9.81]\n"
        "  fluids: {pool: {material: water, where: y < 0.25}}\n"
        "  bodies:\n    bank: {where: x < back + slope * y or y > 0.39}\n"
        "    dam: {where: back + gap + slope * y < x < 0.2 and y < 0.35}\n"
        "probes: {load: {force_on: dam}}\n");
    static const char *const options[] = {"", "--set back=50mm --set gap=2mm",
                                          "--set back=58mm --set gap=4mm", "--set back=50mm --set slope=0.2"};
    for (size_t index = 0; index < WM_COUNT(options); index++) {
        const char *folder = run_validation(path, options[index]);
        CHECK_NEAR(mean_after(folder, "load", "force_x", 0.3) / (weight * 0.25 * 0.25 / 2), -1, 0.03);
        CHECK(summary_number(folder, "lost_particles") == 0);
    }
}

static void a_sharp_trough_is_tight(void) {
    static const char *const options[] = {"", "--set thickness=2mm", "--set opening=45deg",
                                          "--set opening=20deg --set tilt=3deg"};
    for (size_t index = 0; index < WM_COUNT(options); index++) {
        const char *folder = run_wall_case("sharp_trough", options[index]);
        CHECK(summary_number(folder, "lost_particles") == 0);
        CHECK_NEAR(
            reported("weight", mean_after(folder, "load", "force_y", 0.6) /
                                   (weight * summary_number(folder, "fluid_particles") * spacing * spacing)),
            -1, 0.02);
    }
}

// The baffle halves the cup.
static void a_cup_with_a_baffle_holds_still_water(void) {
    const char *folder = run_wall_case("baffled_cup", "");
    CHECK_NEAR(reported("weight", mean_after(folder, "on_cup", "force_z", 0.25) /
                                      (weight * WM_PI * 0.0064 * 0.097 / 2)),
               -1, 0.03);
    CHECK_NEAR(reported("baffle", size_of_mean(folder, "on_baffle", "force", 0.25) /
                                      (weight * 0.16 * 0.097 * 0.097 / 2)),
               1, 0.06);
    check_is_still(folder, 0.097);
}

static void an_inlet_fills_the_drawn_opening(void) {
    static const double widths[] = {0.094, 0.086};
    for (size_t index = 0; index < WM_COUNT(widths); index++) {
        const char *folder = run_wall_case("drawn_inlet", text_of("--set width=%gm", widths[index]));
        CHECK_NEAR(reported("flow", mean_after(folder, "flow", "flow_rate", 6) / (0.05 * widths[index])), 1,
                   0.02);
    }
}

// Each pond keeps its area, so their depths follow the plate.
static void a_moving_plate_lets_nothing_through(void) {
    const char *folder =
        run_wall_case("two_levels", "--set time.end=4s --set 'sph.bodies.plate.motion={displacement: "
                                    "[\"0.03 m * (1 - cos(pi * min(t, 2 s) / 2 s))\", 0]}'");
    CHECK_NEAR(mean_after(folder, "high", "surface_height", 2), 0.2 * 0.203 / 0.263, 0.5 * spacing);
    CHECK_NEAR(mean_after(folder, "low", "surface_height", 2), 0.08 * 0.197 / 0.137, 0.5 * spacing);
}

static void thin_vessels_hold_their_volume(void) {
    CHECK_NEAR(reported("bowl", mean_after(run_wall_case("thin_bowl", ""), "load", "force_y", 0.8) / -325), 1,
               0.02);
    const char *folder = run_wall_case("thin_tank", "");
    CHECK_NEAR(reported("tank", mean_after(folder, "load", "force_y", 0.8) / (-weight * 0.307 * 0.2)), 1,
               0.02);
    CHECK(summary_number(folder, "lost_particles") == 0);
}

static void a_shaken_shell_loses_nothing(void) {
    const char *folder = run_wall_case("rolling_shell", "");
    CHECK(summary_number(folder, "lost_particles") == 0);
    CHECK_NEAR(summary_number(folder, "fluid_particles") * spacing * spacing / (0.303 * 0.096), 1, 0.01);
}

// The centre of mass lies this far over the keel, for a floor of 0.2 m and sides of 0.1 m.
static void a_thin_boat_floats_at_its_draught(void) {
    const char *folder = run_wall_case("thin_boat", "");
    const double keel = mean_after(folder, "place", "position_y", 1) - (0.2 * 0.001 + 0.196 * 0.051) / 0.396;
    CHECK_NEAR(reported("draught", mean_after(folder, "level", "surface_height", 1) - keel), 0.05,
               0.2 * spacing);
}

static void a_gauge_stands_on_a_drawn_floor(void) {
    CHECK_NEAR(last_value(run_wall_case("gauge_in_drawn_tank", ""), "level", "surface_height"), 0.2,
               0.1 * spacing);
    const char *in_a_room = run_wall_case(
        "gauge_in_drawn_tank", "--set sph.boundaries=wall --set 'probes.dry={surface_height: [0.02 m]}'");
    CHECK_NEAR(last_value(in_a_room, "level", "surface_height"), 0.2, 0.1 * spacing);
    CHECK(last_value(in_a_room, "dry", "surface_height") == 0);
}

// Plane Poiseuille flow loses 60 Pa/m.
static void an_outlet_holds_its_pressure_beside_dry_space(void) {
    const char *folder = run_wall_case("pipe_outlet", "");
    CHECK_NEAR(reported("upstream", mean_after(folder, "upstream", "pressure", 7)), 1.8, 0.03 * 2.4);
    CHECK_NEAR(reported("downstream", mean_after(folder, "downstream", "pressure", 7)), 0.6, 0.03 * 2.4);
}

// Circular Couette flow.
static void a_shaft_and_its_housing_have_their_torque(void) {
    const double inner = 0.012 * 0.012, outer = 0.024 * 0.024,
                 torque = 4 * WM_PI * 1260 * 1.1e-3 * 4 * inner * outer / (outer - inner);
    const char *folder = run_wall_case("shaft_torque", "");
    CHECK_NEAR(reported("shaft", mean_after(folder, "on_shaft", "torque_z", 0.2) / torque), -1, 0.03);
    CHECK_NEAR(reported("housing", mean_after(folder, "on_housing", "torque_z", 0.2) / torque), 1, 0.03);
}

// Jeffery 1922.
static void a_disc_turns_at_half_the_shear_rate(void) {
    CHECK_NEAR(
        reported("spin", mean_after(run_wall_case("disc_in_shear", ""), "spin", "angular_velocity_z", 0.5)),
        -1, 0.05);
}

static void viscosity_spares_a_rigid_rotation(void) {
    const trace energy = read_trace(run_wall_case("spinning_disc", ""), "motion", "kinetic_energy");
    CHECK_NEAR(reported("energy", energy.values[energy.count - 1] / energy.values[0]), 1, 0.02);
}

// The mean of u = u* (ln(y u* / nu) / 0.41 + 5.2) over the depth.
static void an_open_channel_follows_the_log_law(void) {
    const double depth = 0.2, friction = sqrt(g * 0.004 * depth),
                 speed = friction * ((log(depth * friction / 1e-6) - 1) / 0.41 + 5.2);
    const char *folder = run_wall_case("open_channel", "");
    CHECK_NEAR(reported("speed", last_value(folder, "speed", "velocity_x") / speed), 1, 0.1);
    CHECK_NEAR(mean_after(folder, "speed", "velocity_x", 80) / last_value(folder, "speed", "velocity_x"), 1,
               0.01);
}

// Archimedes: a draught of 0.24 * 60 mm, in water whose level is then 0.189 m.
static void a_cork_rises_from_the_floor(void) {
    CHECK_NEAR(reported("height", mean_after(run_wall_case("cork_on_floor", ""), "place", "position_y", 1)),
               0.204, 0.005);
}

static void a_heavy_block_on_the_floor_has_its_buoyancy(void) {
    const char *folder =
        run_wall_case("cork_on_floor", "--set sph.bodies.cork.free.density=2000 --set time.end=0.5s");
    CHECK_NEAR(reported("lift", mean_after(folder, "lift", "force_y", 0.2) / (weight * 0.1 * 0.06)), 1, 0.1);
}

static void blocks_slide_down_a_drawn_ramp(void) {
    const char *folder = run_wall_case("blocks_on_a_ramp", "");
    const double cosine = sqrt(0.75), scale = -g * cosine * last_value(folder, "rough", "time");
    CHECK_NEAR(reported("smooth", last_value(folder, "smooth", "velocity_x") / (0.5 * scale)), 1, 0.02);
    CHECK_NEAR(reported("rough", last_value(folder, "rough", "velocity_x") / ((0.5 - 0.2 * cosine) * scale)),
               1, 0.02);
}

// Whether the last particles are caught under it is a matter of chance, so several hulls are tried.
static void a_hull_settles_on_a_bed_and_lifts_off(void) {
    for (int density = 575; density <= 675; density += 25) {
        const char *folder =
            run_wall_case("grounded_hull", text_of("--set sph.bodies.hull.free.density=%d", density));
        const trace height = read_trace(folder, "place", "position_y");
        for (int tenths = 9; tenths <= 11; tenths++)
            CHECK_NEAR(reported("aground", trace_at(height, 0.1 * tenths)),
                       0.077 + 0.04 + 0.06 * pow(sin(WM_PI * tenths / 20), 2), 0.2 * spacing);
        // The hull displaces 0.14 m of the tank's 0.5 m, and starts with a draught of 0.05 m.
        CHECK_NEAR(reported("afloat", mean_after(folder, "place", "position_y", 2.2)),
                   0.15 - (0.08 * density / 1000 - 0.05) * (1 - 0.14 / 0.5), 0.3 * spacing);
    }
}

// Air works its way in from the sides, and the water then falls freely.
static void water_falls_from_a_ceiling(void) {
    const char *folder = run_wall_case("under_a_ceiling", "");
    CHECK_BETWEEN(reported("speed", last_value(folder, "speed", "velocity_y") / (-g * 0.3)), 0.85, 1);
    CHECK_BETWEEN(last_value(folder, "reach", "max_y"), 0, 0.5);
}

static void buried_cells_take_no_memory(void) {
    const char *path = source_path("tests/sph/walls/cases/turned_tank.yaml");
    double counts[2];
    for (int index = 0; index < 2; index++) {
        const program_result result =
            run_program(1, "check %s --set sph.spacing=%dmm --set thickness=80mm", path, 2 - index);
        REQUIRE(result.status == 0 && strstr(result.output, " fluid, "));
        counts[index] = strtod(strstr(result.output, " fluid, ") + strlen(" fluid, "), NULL);
    }
    CHECK_NEAR(counts[1] / counts[0], 2, 0.1);
}

// Each mesh is sunk in a tank, where it has the lift of its volume. The open one is a sheet, which has none.
static void reference_meshes_have_their_lift(void) {
    static const struct {
        const char *name, *middle;
        double size, volume;
    } meshes[] = {{"trixi_sphere", "0, 0, 0", 1.37, 1.34077},
                  {"trixi_pipe", "0, 0, 0", 2, 4.80453},
                  {"trixi_cuboid", "0.51, 0.52, 0.53", 1.3, 1},
                  {"sphinxsys_structure_cm", "0, 0, 0", 1.3, 0.182266},
                  {"sphinxsys_barrel", "0, 0.025, 0.03", 0.122, 0.000116395},
                  {"dualsphysics_Duck", "0, 0, 0", 1.1, 0.38367},
                  {"trixi_inflow_geometry", "0.1, 0.25, -0.24", 0.34, 0}};
    for (size_t index = 0; index < WM_COUNT(meshes); index++) {
        const char *mesh = reference_file(text_of("stl/%s.stl", meshes[index].name));
        if (!mesh)
            return;
        const double size = meshes[index].size;
        const char *folder = run_case(
            1,
            write_case(text_of("wavemote: 1\nreport: none\nparameters: {size: %g m}\ndomain: {center: [%s], "
                               "size: [1.5 * size, 1.5 * size, "
                               "1.75 * size]}\ntime: {end: 2 * sqrt(size / 9.81 m/s^2)}\nsph:\n  spacing: "
                               "size / 16\n  gravity: [0, 0, -9.81]\n"
                               "  boundaries: {x: wall, y: wall, z: [wall, open]}\n  fluids: {sea: "
                               "{material: water, box: {center: [%s], size: "
                               "[2 * size, 2 * size, 2 * size]}, translate: [0, 0, -0.27 * size]}}\n  "
                               "bodies: {mesh: {stl: '%s'}}\nprobes: {lift: {force_on: mesh}}\n",
                               size, meshes[index].middle, meshes[index].middle, mesh)),
            "");
        const double volume = mean_after(folder, "lift", "force_z", 1.2 * sqrt(size / g)) / weight;
        CHECK_NEAR(reported(meshes[index].name, volume), meshes[index].volume,
                   0.03 * meshes[index].volume + 1e-3 * pow(size, 3));
    }
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(a_tank_at_any_angle),
                                      LONG_TEST(a_thin_tank_at_any_angle),
                                      LONG_TEST(a_channel_at_any_angle),
                                      TEST(a_slide_at_any_angle),
                                      LONG_TEST(a_thin_slide_at_any_angle),
                                      LONG_TEST(a_plate_parts_two_levels),
                                      LONG_TEST(sheets_that_cross_part_two_levels),
                                      LONG_TEST(a_closed_sheet_has_its_lift),
                                      LONG_TEST(no_force_passes_a_dry_gap),
                                      LONG_TEST(free_rims_leave_water_still),
                                      LONG_TEST(a_sharp_corner_pumps_nothing),
                                      LONG_TEST(a_sharp_keel_has_its_lift),
                                      LONG_TEST(a_sharp_trough_is_tight),
                                      LONG_TEST(a_narrow_gap_is_closed),
                                      LONG_TEST(a_cup_with_a_baffle_holds_still_water),
                                      LONG_TEST(an_inlet_fills_the_drawn_opening),
                                      LONG_TEST(a_moving_plate_lets_nothing_through),
                                      LONG_TEST(thin_vessels_hold_their_volume),
                                      LONG_TEST(a_shaken_shell_loses_nothing),
                                      LONG_TEST(a_thin_boat_floats_at_its_draught),
                                      LONG_TEST(a_gauge_stands_on_a_drawn_floor),
                                      LONG_TEST(an_outlet_holds_its_pressure_beside_dry_space),
                                      LONG_TEST(a_shaft_and_its_housing_have_their_torque),
                                      LONG_TEST(a_disc_turns_at_half_the_shear_rate),
                                      LONG_TEST(viscosity_spares_a_rigid_rotation),
                                      LONG_TEST(an_open_channel_follows_the_log_law),
                                      LONG_TEST(a_cork_rises_from_the_floor),
                                      LONG_TEST(a_heavy_block_on_the_floor_has_its_buoyancy),
                                      LONG_TEST(blocks_slide_down_a_drawn_ramp),
                                      LONG_TEST(a_hull_settles_on_a_bed_and_lifts_off),
                                      LONG_TEST(water_falls_from_a_ceiling),
                                      TEST(buried_cells_take_no_memory),
                                      LONG_TEST(reference_meshes_have_their_lift)};
    return RUN_TESTS(argc, argv, tests);
}
