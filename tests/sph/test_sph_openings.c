// Openings: their volumes and flows against exact values, their bits, and what they refuse.
#include "tests/support/case_reading.h"
#include "tests/support/waves.h"

#include <math.h>
#include <stdio.h>

// Far from the origin, a slanted nozzle with dye fills a tank for a while, and a slanted pump in the open
// water draws and gives back. A level at the end lets go what is too much.
static const char tank[] =
    "wavemote: 1\nparameters: {dp: 25 mm}\ndomain: {min: [100, 50], max: [101.5, 50.9]}\ntime: {end: 0.4}\n"
    "sph:\n  spacing: dp\n  gravity: [0, -9.81]\n  boundaries: {x: wall, y: [wall, open]}\n"
    "  fluids: {tank: {material: water, where: y < 50.4}}\n"
    "  properties: {dye: {initial: {jet: 1}}}\n"
    "  openings:\n"
    "    jet: {circle: {center: [100.25, 50.6], radius: 0.05}, direction: [1, -0.5], flow_rate: 0.15 * (t < "
    "0.3)}\n"
    "    pump:\n      box: {center: [100.9, 50.2], size: [0, 0.15]}\n      rotate: -20 deg\n      direction: "
    "[-cos(20 deg), sin(20 deg)]\n"
    "      flow_rate: {file: gauges.csv, column: pump}\n"
    "    sea: {where: y > 0, point: [101.4, 50], direction: [-1, 0], level: {file: gauges.csv, column: "
    "sea}}\n"
    "probes:\n  jet: {flow_through: jet, every: 10 ms}\n  pump: {flow_through: pump}\n  sea: {flow_through: "
    "sea, every: 10 ms}\n"
    "  dye: {mean: dye, every: 10 ms}\nsnapshots: {every: 0.2}\n";

// The pump's flow is -0.1 sin(2 pi t / 0.4 s).
static const char *write_tank(void) {
    const char *rows = "time (ms),sea (cm),pump (m^2/s)\n";
    for (int time = 0; time <= 400; time += 20)
        rows = text_of("%s%d,5040,%.9f\n", rows, time, -0.1 * sin(2 * WM_PI * time / 400));
    write_scratch("gauges.csv", rows);
    return write_case(tank);
}

static void flow_rates_bring_their_volumes(void) {
    const char *path = write_tank(), *folder = run_case(1, path, "");
    const double drawn = 0.1 * 0.4 / WM_PI;
    CHECK_NEAR(last_value(folder, "jet", "volume"), 0.15 * 0.3, 0.01 * 0.15 * 0.3);
    CHECK_NEAR(trace_at(read_trace(folder, "jet", "flow_rate"), 0.2), 0.15, 0.01 * 0.15);
    CHECK_NEAR(trace_at(read_trace(folder, "pump", "volume"), 0.2), -drawn, 0.01 * drawn);
    CHECK_NEAR(last_value(folder, "pump", "volume"), 0, 0.01 * drawn);
    // The nozzle's buffer holds 16 particles of dye.
    CHECK_NEAR(last_value(folder, "dye", "dye") * summary_number(folder, "fluid_particles"),
               0.15 * 0.3 / (0.025 * 0.025) + 16, 4);
}

static void openings_keep_their_bits(void) {
    const char *path = write_tank(), *folder = CHECK_SAME_ON_RANKS(path, "", 2, 4);
    CHECK_SAME_AFTER_RESUME(folder, path, "", 3, 2);
    CHECK_SAME_RUNS(folder, run_case(1, path, "--device 0 --device 0 --device 0"));
    const char *options = "--set precision=double --set sph.integrator=ssp_rk3 --set time.end=0.1";
    CHECK_SAME_AFTER_RESUME(CHECK_SAME_ON_RANKS(path, options, 3), path, options, 1, 2);
}

// It acts as the expression of the same ramp does, and the run keeps it.
static void a_table_gives_a_pressure(void) {
    const char *table = write_scratch("pump.csv", "time (ms);pressure (kPa)\n100;0\n300;0.4\n");
    const char *path =
        write_case("wavemote: 1\ndomain: {min: [-0.04, 0], max: [0.54, 0.1]}\ntime: {end: 0.4}\n"
                   "sph:\n  spacing: 0.01\n  fluids: {all: {material: water, where: y > 0}}\n  openings:\n"
                   "    in: {where: y > 0, point: [0, 0], direction: [1, 0], static_pressure: {file: "
                   "pump.csv, interpolation: linear}}\n"
                   "    out: {where: y > 0, point: [0.5, 0], direction: [-1, 0], static_pressure: 0}\n"
                   "probes: {in: {flow_through: in, every: 5 ms}}\n");
    const char *folder = run_case(1, path, ""), *stopped = run_case(1, path, "--steps 200");
    const char *ramp =
        run_case(1, path, "--set 'sph.openings.in.static_pressure=min(max(2000 * (t - 0.1), 0), 400)'");
    CHECK(last_value(ramp, "in", "volume") > 0);
    CHECK_NEAR(reported("volume", last_value(folder, "in", "volume") / last_value(ramp, "in", "volume")), 1,
               0.001);
    CHECK(remove(table) == 0);
    CHECK(run_program(1, "resume '%s'", stopped).status == 0);
    CHECK_SAME_RUNS(folder, stopped);
}

// The basin's surface stays level, and its shore rises 0.5 m in 0.6 m. The mean over a seiche or two is
// compared.
static void a_tide_keeps_its_volume(void) {
    const trace entered =
        read_trace(run_validation(source_path("cases/tidal_basin.yaml"), ""), "tide", "volume");
    double *errors = scratch_memory(entered.count, sizeof *errors), worst = 0;
    for (size_t row = 0; row < entered.count; row++) {
        const double level = 0.3 + 0.12 * pow(sin(WM_PI * entered.times[row] / 30), 2);
        errors[row] = (0.234 + entered.values[row]) / (0.6 * level + 0.6 * level * level) - 1;
    }
    for (int second = 0; second + 3 <= 60; second++)
        worst =
            fmax(worst, fabs(trace_mean((trace){entered.times, errors, entered.count}, second, second + 3)));
    printf("\n    volume: at worst %.2f%% off, and %+.2f%% after two tides ", 100 * worst,
           100 * errors[entered.count - 1]);
    CHECK_BETWEEN(worst, 0, 0.01);
    CHECK_NEAR(errors[entered.count - 1], 0, 0.01);
}

static void a_turned_duct_flows_both_ways(void) {
    const char *folder = run_validation(source_path("cases/turned_pipe.yaml"), "");
    const double exact = 108 / 0.3 * pow(0.1, 3) / (12 * 9);
    const double forth = trace_mean(read_trace(folder, "first", "flow_rate"), 0.7, 0.9),
                 back = trace_mean(read_trace(folder, "second", "flow_rate"), 1.8, 2);
    printf("\n    flow %+.1f%%, and back %+.1f%% ", 100 * (forth / exact - 1), 100 * (back / exact - 1));
    CHECK_NEAR(forth, exact, 0.03 * exact);
    CHECK_NEAR(back, exact, 0.03 * exact);
}

// Three times as long as it is wide, and 14 particles across. The pressures bear 200 Pa on its walls.
static const char short_duct[] =
    "wavemote: 1\nparameters: {a: 0 deg, dp: 0.1 m / 14}\ndomain: {min: [-0.12, -0.12], max: [0.4, "
    "0.25]}\ntime: {end: 2}\n"
    "materials:\n  oil: {density: 1800, kinematic_viscosity: 60 / 1800}\n  mud: {density: 1800, "
    "yield_stress: 100, consistency: 20}\n"
    "sph:\n  spacing: dp\n  fluids: {all: {material: oil, where: x < 1}}\n  bodies:\n    walls:\n"
    "      where: abs(y * cos(a) - x * sin(a)) > 0.05 or abs(x * cos(a) + y * sin(a) - 0.15) > 0.15 + 6 * "
    "dp\n      surface: no_slip\n  openings:\n"
    "    in: {circle: {center: [0, 0], radius: 0.05}, direction: [cos(a), sin(a)], static_pressure: 1200}\n"
    "    out: {circle: {center: [0.3 * cos(a), 0.3 * sin(a)], radius: 0.05}, direction: [-cos(a), -sin(a)], "
    "static_pressure: 0}\n"
    "probes: {in: {flow_through: in, every: 10 ms}}\n";

// The flows are Poiseuille's, and Buckingham's with a plug of half the width. Each spacing that the duct
// seemed longer would take 2.4% from the first, and 7% from the second.
static void pressures_act_at_their_planes(void) {
    static const struct {
        const char *material;
        double flow;
    } liquids[] = {{"oil", 200 * 0.01 / (6 * 60)}, {"mud", 200 * 0.01 / (6 * 20) * (1 - 0.75 + 0.0625)}};
    const char *path = write_case(short_duct);
    for (size_t index = 0; index < WM_COUNT(liquids); index++)
        for (int angle = 0; angle <= 25; angle += 25) {
            const char *options =
                text_of("--set sph.fluids.all.material=%s --set a=%ddeg", liquids[index].material, angle);
            const double flow = trace_mean(read_trace(run_case(1, path, options), "in", "flow_rate"), 1, 2);
            CHECK_NEAR(reported(options, flow / liquids[index].flow), 1, 0.02);
        }
    const char *options = "--set sph.fluids.all.material=mud --set a=25deg --steps 300";
    CHECK_SAME_AFTER_RESUME(CHECK_SAME_ON_RANKS(path, options, 3), path,
                            "--set sph.fluids.all.material=mud --set a=25deg", 2, 1);
}

// Two walls of shear bear the block over the slot only if the yield stress is over rho g w / 2, or 736 Pa.
static void a_hopper_holds_only_firm_mud(void) {
    const char *path = write_case(
        "wavemote: 1\nparameters: {yield: 720}\ndomain: {min: [0, -0.05], max: [0.4, 0.25]}\ntime: {end: "
        "1.5}\n"
        "materials: {mud: {density: 1500, yield_stress: yield, consistency: 2}}\n"
        "sph:\n  spacing: 0.01\n  gravity: [0, -9.81]\n  boundaries: {x: no_slip, y: [wall, open]}\n"
        "  fluids: {load: {material: mud, where: 0 < y < 0.2}}\n  bodies: {floor: {where: y < 0, surface: "
        "no_slip}}\n"
        "  openings: {slot: {box: {center: [0.2, 0], size: [0.1, 0]}, direction: [0, 1], pressure: 0}}\n"
        "probes: {slot: {flow_through: slot, every: 0.1}}\n");
    const double block = 0.1 * 0.2;
    CHECK(reported("share that leaves", -last_value(run_case(1, path, ""), "slot", "volume") / block) > 0.2);
    const trace firm = read_trace(run_case(1, path, "--set yield=1000"), "slot", "volume");
    CHECK_BETWEEN(reported("share that sags", -trace_at(firm, 1.5) / block), 0, 0.05);
    CHECK_NEAR(trace_at(firm, 1.5), trace_at(firm, 1), 1e-4 * block);
}

// Into a dry flume a reservoir gives the critical flow. Later a river passes at the level that is held.
static void a_river_meets_a_reservoir(void) {
    const char *folder = run_validation(
        write_case("wavemote: 1\nparameters: {dp: 20 mm}\ndomain: {min: [0, 0], max: [2, 0.5]}\ntime: {end: "
                   "30}\nsph:\n  spacing: dp\n  gravity: [0, -9.81]\n"
                   "  openings:\n    up: {material: water, where: y < 0.45, point: [0.2, 0], direction: [1, "
                   "0], flow_rate: 0.08}\n"
                   "    down: {where: y < 1, point: [1.8, 0], direction: [-1, 0], level: 0.2}\n"
                   "probes:\n  down: {flow_through: down, every: 20 ms}\n  gauge: {surface_height: [1], "
                   "every: 20 ms}\n"),
        "");
    const trace flow = read_trace(folder, "down", "flow_rate");
    const double critical = sqrt(9.81) * pow(2 * 0.2 / 3, 1.5),
                 level = trace_mean(read_trace(folder, "gauge", "surface_height"), 20, 30);
    printf("\n    critical flow %+.1f%%; then flow %+.1f%%, depth %+.1f%% ",
           100 * (trace_mean(flow, 0.7, 1.3) / critical - 1), 100 * (-trace_mean(flow, 20, 30) / 0.08 - 1),
           100 * (level / 0.2 - 1));
    CHECK_NEAR(trace_mean(flow, 0.7, 1.3), critical, 0.05 * critical);
    CHECK_NEAR(trace_mean(flow, 20, 30), -0.08, 0.02 * 0.08);
    CHECK_NEAR(level, 0.2, 0.03 * 0.2);
}

// Without gravity its speed is Bernoulli's. A triangle in a floor drains a pool.
static void a_round_jet_and_a_sunken_drain(void) {
    const char *path = write_case(
        "wavemote: 1\nparameters: {dp: 20 mm}\ndomain: {min: [0, 0, -0.12], max: [0.5, 0.3, 0.5]}\ntime: "
        "{end: 0.8}\nsph:\n  spacing: dp\n  boundaries: open\n"
        "  fluids: {pool: {material: water, box: {min: [0.04, 0.02, -0.1], max: [0.32, 0.28, 0.1]}}}\n"
        "  bodies: {floor: {box: {min: [0, 0, -0.12], max: [0.5, 0.3, 0]}}}\n  openings:\n"
        "    nozzle: {sphere: {center: [0.2, 0.15, 0.34], radius: 0.06}, direction: [4, 1, 1], pressure: "
        "2000 Pa}\n"
        "    drain: {polygon: {vertices: [[0.1, 0.08], [0.26, 0.08], [0.18, 0.22]], z: 0}, direction: [0, 0, "
        "1], flow_rate: -0.002}\n"
        "probes:\n  nozzle: {flow_through: nozzle, every: 10 ms}\n  drain: {flow_through: drain, every: 10 "
        "ms}\n");
    const char *folder = run_validation(path, "");
    const double exact = 2 * WM_PI * 0.06 * 0.06, flow = last_value(folder, "nozzle", "flow_rate"),
                 drained = -last_value(folder, "drain", "volume");
    printf("\n    jet %+.1f%%, drain %+.1f%% ", 100 * (flow / exact - 1), 100 * (drained / 0.0016 - 1));
    CHECK_NEAR(flow, exact, 0.05 * exact);
    CHECK_NEAR(drained, 0.0016, 3 * pow(0.02, 3));
    CHECK_SAME_AFTER_RESUME(CHECK_SAME_ON_RANKS(path, "--steps 80", 3), path, "", 2, 1);
}

// Without friction the speed tends to Bernoulli's, though the head is a hundredth of the depth. The first
// casing would leave half a spacing of water behind it.
static void a_deep_culvert_has_its_flow(void) {
    const char *folder =
        run_validation(write_case("wavemote: 1\ndomain: {min: [-0.8, 0], max: [2.4, 1]}\ntime: {end: 14}\n"
                                  "sph:\n  spacing: 0.1\n  gravity: [0, -9.81]\n  fluids: {all: {material: "
                                  "water, where: y > 0}}\n  openings:\n"
                                  "    high: {where: y > 0, point: [0, 0], direction: [1, 0], level: 10.1}\n"
                                  "    low: {where: y > 0, point: [2, 0], direction: [-1, 0], level: 10}\n"
                                  "probes: {high: {flow_through: high, every: 50 ms}}\n"),
                       "");
    const trace volume = read_trace(folder, "high", "volume");
    const double exact = sqrt(2 * 9.81 * 0.1),
                 flow = trace_mean(read_trace(folder, "high", "flow_rate"), 12, 14);
    printf("\n    flow %+.1f%% ", 100 * (flow / exact - 1));
    CHECK_NEAR(flow, exact, 0.02 * exact);
    CHECK_NEAR((trace_at(volume, 14) - trace_at(volume, 12)) / 2, flow, 0.005 * exact);
}

// The drain is as wide as the tube, so the water falls freely.
static void a_drain_starts_at_once(void) {
    const char *folder = run_validation(
        write_case("wavemote: 1\ndomain: {min: [0, -0.05], max: [0.1, 0.7]}\ntime: {end: 0.2}\n"
                   "sph:\n  spacing: 0.01\n  gravity: [0, -9.81]\n  fluids: {column: {material: water, "
                   "where: 0 < y < 0.6}}\n"
                   "  openings: {drain: {where: x > 0, point: [0, 0], direction: [0, 1], pressure: 0}}\n"
                   "probes: {drain: {flow_through: drain}}\n"),
        "");
    const double exact = 0.1 * 9.81 * 0.2 * 0.2 / 2, drained = -last_value(folder, "drain", "volume");
    printf("\n    volume %+.1f%% ", 100 * (drained / exact - 1));
    CHECK_NEAR(drained, exact, 0.04 * exact);
}

// Each riser of a closed mould has a vent, so both fill alike.
static void air_leaves_through_vents(void) {
    const char *folder = run_validation(
        write_case(
            "wavemote: 1\ndomain: {min: [0, -0.04], max: [0.5, 0.35]}\ntime: {end: 2}\n"
            "sph:\n  spacing: 0.01\n  gravity: [0, -9.81]\n  fluids: {melt: {material: water, where: 0 < y < "
            "0.1}}\n"
            "  bodies: {mould: {where: y < 0 or y > 0.3 or (0.2 < x < 0.3 and y > 0.06)}}\n  openings:\n"
            "    gate: {where: 0.2 < x < 0.3, point: [0.25, 0], direction: [0, 1], flow_rate: 0.01}\n"
            "    left: {where: 0.05 < x < 0.1, point: [0.1, 0.3], direction: [0, -1], pressure: 0}\n"
            "    right: {where: 0.4 < x < 0.45, point: [0.4, 0.3], direction: [0, -1], pressure: 0}\n"
            "probes: {left: {surface_height: 0.1}, right: {surface_height: 0.4}}\n"),
        "");
    CHECK(summary_number(folder, "air_pockets") == 0);
    CHECK_NEAR(last_value(folder, "left", "surface_height"), 0.15, 0.005);
    CHECK_NEAR(last_value(folder, "right", "surface_height"), 0.15, 0.005);
}

static void impossible_openings_are_refused(void) {
    write_scratch("tide.csv", "time (h),level (m)\n0,0.3\n1,0.4\n");
    write_scratch("gap.csv", "time,level\n0,0.3\n1,-9999.0\n2,0.3\n");
    write_scratch("back.csv", "time,level\n0,0.3\n2,0.4\n1,0.3\n");
    static const refusal refusals[] = {
        {"point: [0.5, 0], direction: [1, 0]", "needs a 'level', a 'pressure'"},
        {"point: [0.5, 0], direction: [1, 0], level: 0.3, pressure: 0",
         "takes 'pressure' or 'level', not both"},
        {"point: [0.5, 0], direction: [0, 0], level: 0.3", "'direction' points nowhere"},
        {"point: [0.5, 0], direction: [1, 0], pressure: {file: tide.csv}", "tide.csv:1"},
        {"point: [0.5, 0], direction: [1, 0], level: {file: tide.csv, column: flow}", "has no column 'flow'"},
        {"point: [0.5, 0], direction: [1, 0], level: {file: back.csv}", "times must increase"},
        {"point: [0.5, 0], direction: [1, 0], level: {file: gap.csv}", "the mark of a gap"},
        {"direction: [1, 0], level: 0.3", "give a 'point' of its plane"},
        {"point: [0.5, 0], direction: [1, 0], flow_rate: 1 m^3/s", "m^2/s"},
        {"point: [0.5, 0], direction: [1, 0], speed: 1 / t", "no finite value at t = 0"},
        {"point: [0.05, 0], direction: [1, 0], speed: 1", "needs 0.1 m of the domain behind it"},
        {"point: [0.5, 0.7], direction: [0, 1], speed: 1", "is closed, since the plane"},
        {"box: {center: [3, 0.3], size: [0, 0.2]}, direction: [1, 0], speed: 1", "lies outside the domain"},
        {"box: {center: [0.5, 0.3], size: [0, 0.02]}, direction: [1, 0], pressure: 0", "too narrow"},
        {"point: [0.5, 0], direction: [1, 0], speed: sqrt(1e-6 - t)", "no finite value at t = 0."},
        {"point: [0.5, 0], direction: [1, 0], speed: 1}}\n  bodies: {lid: {where: x > 0.5",
         "a body stands before it"},
        {"point: [0.5, 0], direction: [1, 0], speed: 1}}\n  bodies: {ram: {circle: {center: [0.45, 0.3], "
         "radius: 0.04}, motion: {displacement: [0, t]}",
         "'ram' moves, so it must keep out"},
        {"point: [0.5, 0], direction: [1, 0], speed: 1}, other: {where: y > 0, point: [0.45, 0], direction: "
         "[-1, 0], speed: 1",
         "blocks"}};
    for (size_t index = 0; index < WM_COUNT(refusals); index++)
        CHECK_ERROR(run_program(1, "check '%s'",
                                write_case(text_of(
                                    "%s  gravity: [0, -9.81]\n  openings: {it: {where: y < 0.6, %s}}\n",
                                    plane_case, refusals[index].input))),
                    2, refusals[index].message);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {
        TEST(flow_rates_bring_their_volumes),      TEST(impossible_openings_are_refused),
        LONG_TEST(openings_keep_their_bits),       LONG_TEST(a_tide_keeps_its_volume),
        LONG_TEST(a_turned_duct_flows_both_ways),  LONG_TEST(a_river_meets_a_reservoir),
        LONG_TEST(a_round_jet_and_a_sunken_drain), LONG_TEST(a_deep_culvert_has_its_flow),
        LONG_TEST(a_drain_starts_at_once),         LONG_TEST(air_leaves_through_vents),
        LONG_TEST(a_table_gives_a_pressure),       LONG_TEST(pressures_act_at_their_planes),
        LONG_TEST(a_hopper_holds_only_firm_mud)};
    return RUN_TESTS(argc, argv, tests);
}
