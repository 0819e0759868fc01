// Graded grids: where their nodes fall, and their accuracy against closed forms.
#include "engine/fdtd/grid/grid.h"
#include "tests/support/case_reading.h"
#include "tests/support/fdtd_cases.h"

#include <math.h>

static const char board_case[] =
    "wavemote: 1\n"
    "domain: {min: [-20 mm, -15 mm, 0], max: [20 mm, 15 mm, 12 mm]}\n"
    "time: {end: 1 ns}\n"
    "materials: {board: {permittivity: 9}}\n"
    "fdtd:\n"
    "  grading: automatic\n"
    "  boundaries: {x: pml, y: periodic, z: [pec, pml]}\n"
    "  bodies:\n"
    "    board: {material: board, box: {min: [-11.3 mm, -14 mm, 0], max: [11.3 mm, 9 mm, 0.794 mm]}}\n"
    "    strip: {material: pec, box: {min: [-1.23 mm, -7 mm, 0.794 mm], max: [1.23 mm, 9 mm, 0.829 mm]}}\n"
    "  sources:\n"
    "    feed: {dipole: [0, 0, 0.4 mm], field: Ez, pulse: {frequency: [1 GHz, 10 GHz]}}\n";

static bool has_node(const wm_fdtd_grid *grid, int axis, double position) {
    const double coordinate = wm_fdtd_coordinate(grid, axis, position);
    return fabs(coordinate - round(coordinate)) < 1e-9;
}

static double largest_ratio(const wm_fdtd_grid *grid, int axis) {
    double largest = 1;
    for (int cell = 0; cell < grid->axes[axis].cells; cell++) {
        const double ratio = wm_fdtd_width(grid, axis, cell + 0.5) / wm_fdtd_width(grid, axis, cell - 0.5);
        largest = fmax(largest, fmax(ratio, 1 / ratio));
    }
    return largest;
}

static void an_automatic_grid_follows_its_bodies(void) {
    wm_case *description = require_case(board_case, NULL);
    wm_fdtd_grid grid;
    REQUIRE_OK(wm_fdtd_grid_plan(description, &description->arena, &grid));
    CHECK(has_node(&grid, 0, 11.3e-3) && has_node(&grid, 0, -1.23e-3));
    CHECK(has_node(&grid, 1, -14e-3) && has_node(&grid, 1, -7e-3) && has_node(&grid, 1, 9e-3));
    // The metal is too thin for a cell of its own.
    CHECK(has_node(&grid, 2, 0.794e-3) && !has_node(&grid, 2, 0.829e-3));
    CHECK(wm_fdtd_coordinate(&grid, 2, 0.794e-3) > 3.99);
    const double in_vacuum = WM_LIGHT_SPEED / 10e9 / 20;
    for (int axis = 0; axis < 3; axis++) {
        CHECK_BETWEEN(grid.axes[axis].widest, 0.6 * in_vacuum, in_vacuum);
        // At the strip's edges, a 16th of its height over the ground.
        CHECK_NEAR(grid.axes[axis].spacing / (0.794e-3 / 16), 1, 0.15);
        CHECK_BETWEEN(reported("ratio of neighbours", largest_ratio(&grid, axis)), 1.1, 1.45);
    }
    const wm_fdtd_axis *x = &grid.axes[0];
    for (int node = 0; node < x->cells; node++) {
        CHECK_NEAR(x->nodes[node], -x->nodes[x->cells - node], 1e-15);
        if (fabs(wm_fdtd_position(&grid, 0, node + 0.5)) < 11.3e-3)
            CHECK(wm_fdtd_width(&grid, 0, node + 0.5) < in_vacuum / 3);
    }
    wm_case_free(description);
}

// Cells whose widths vary by a factor of three, or with `abrupt` jump by two in the middle.
static const char *stretched_lines(double length, int cells, bool abrupt) {
    const char *list = "0";
    for (int node = 1; node <= cells; node++) {
        const double share = (double)node / cells;
        const double moved =
            abrupt ? (2 * share + 2 * fmax(share - 0.5, 0)) / 3 : share + sin(WM_PI * share) / (2 * WM_PI);
        list = text_of("%s, %.17g", list, length * fmin(moved, 1));
    }
    return text_of("[%s]", list);
}

// Walls along x and a Bloch wave along y.
static const char *run_cavity(int cells, bool abrupt) {
    return run_case(
        1,
        write_case(
            text_of("wavemote: 1\n"
                    "domain: {min: [0, 0], max: [0.5, 0.8]}\n"
                    "time: {end: 80 ns}\n"
                    "snapshots: {every: 80 ns}\n"
                    "report: none\n"
                    "fdtd:\n"
                    "  lines: {x: %s, y: %s}\n"
                    "  boundaries: {x: [pec, pmc], y: periodic}\n"
                    "  bloch: {wavevector: [0, 2 * pi * 0.2 / 0.8]}\n"
                    "  sources:\n"
                    "    feed: {dipole: [0.13, 0.11], field: Ez, pulse: {frequency: [100 MHz, 420 MHz]}}\n"
                    "probes:\n"
                    "  modes: {resonances: [0.33, 0.14], field: Ez, frequency: [100 MHz, 420 MHz]}\n"
                    "  here: {point: [0.33, 0.79], field: Ez}\n"
                    "  held: {energy: all, every: 4 ns}\n",
                    stretched_lines(0.5, cells, abrupt), stretched_lines(0.8, 2 * cells, abrupt))),
        "");
}

// Of the mode with a quarter of a wave along x, and 0.8 of a wave against y.
static double cavity_error(const char *folder) {
    const double exact = WM_LIGHT_SPEED * hypot(0.25 / 0.5, 0.8 / 0.8);
    const probe_column found = read_probe(folder, "modes", "frequency");
    double error = 0;
    for (size_t row = 0; row < found.count; row++)
        if (fabs(found.values[row] / exact - 1) < 0.03)
            error = fmax(error, fabs(found.values[row] / exact - 1));
    return error;
}

static void cavity_modes_converge_at_second_order(void) {
    for (int abrupt = 0; abrupt < 2; abrupt++) {
        const double coarse = cavity_error(run_cavity(12, abrupt)),
                     fine = cavity_error(run_cavity(24, abrupt));
        CHECK_BETWEEN(reported("error with 24 x 48 cells", fine), 1e-6, 2e-3);
        CHECK_NEAR(reported("order", log2(coarse / fine)), 2, 0.1);
    }
}

static void energy_and_snapshots_know_the_widths(void) {
    const char *folder = run_cavity(24, false);
    const probe_column held = read_probe(folder, "held", "energy"), here = read_probe(folder, "here", "Ez");
    for (size_t row = held.count / 2; row < held.count; row++)
        CHECK_NEAR(held.values[row] / held.values[held.count - 1], 1, 1e-5);
    const char *table = text_of("%s.csv", fresh_path("sample"));
    REQUIRE_EXIT(run_program(1, "sample '%s' --point 0.33,0.79 --field Ez -o '%s'", folder, table), 0);
    const probe_column sampled = read_csv_column(table, "Ez");
    CHECK_NEAR(sampled.values[sampled.count - 1], here.values[here.count - 1],
               0.005 * largest_magnitude(here));
}

static const char film_case[] =
    "wavemote: 1\n"
    "parameters: {cells: 20}\n"
    "domain: {min: [-900 nm, 0], max: [1100 nm, 10 nm]}\n"
    "time: {end: 300 fs, decay: 1e-10}\n"
    "report: none\n"
    "materials: {film: {index: 3.5}}\n"
    "fdtd:\n"
    "  grading: {cells_per_wavelength: cells}\n"
    "  boundaries: {x: pml, y: periodic}\n"
    "  bodies: {film: {material: film, box: {min: [0, 0], max: [237 nm, 1]}}}\n"
    "  sources:\n"
    "    light: {plane_wave: {x: -700 nm, direction: +x}, field: Ez, pulse: {wavelength: [800 nm, 1600 "
    "nm]}}\n"
    "probes:\n"
    "  T: {transmittance: {x: 900 nm}, wavelength: {from: 800 nm, to: 1600 nm, count: 17}}\n"
    "  R: {reflectance: {x: -20 nm}, wavelength: {from: 800 nm, to: 1600 nm, count: 17}}\n";

// Against Airy's formula.
static double film_error(int cells) {
    const char *folder = run_case(1, write_case(film_case), text_of("--set cells=%d", cells));
    const probe_column wavelength = read_probe(folder, "T", "wavelength"),
                       through = read_probe(folder, "T", "transmittance"),
                       back = read_probe(folder, "R", "reflectance");
    double error = 0;
    for (size_t row = 0; row < wavelength.count; row++) {
        const double swing = (3.5 - 1 / 3.5) / 2 * sin(2 * WM_PI * 3.5 * 237e-9 / wavelength.values[row]);
        error = fmax(error, fabs(through.values[row] - 1 / (1 + swing * swing)));
        CHECK_NEAR(through.values[row] + back.values[row], 1, 1e-3);
    }
    return error;
}

static void a_film_on_an_automatic_grid_converges(void) {
    const double coarse = film_error(20), fine = film_error(80);
    CHECK_BETWEEN(reported("error in T at 80 cells a wavelength", fine), 0, 3e-3);
    CHECK_NEAR(reported("order", log2(coarse / fine) / 2), 2, 0.15);
}

// The two layers have cells of 50 and 25 nm. What comes back passes the one-way source.
static void layers_absorb_on_a_graded_axis(void) {
    const char *folder = run_case(1, write_case(film_case),
                                  "--set materials.film.index=1.0000001 --set probes.R.reflectance.x=-850nm "
                                  "--set 'fdtd.grading={cells_per_wavelength: 16, growth: 1.05, refine: [{x: "
                                  "[800 nm, 1100 nm], spacing: 25 nm}]}'");
    CHECK_BETWEEN(
        reported("power that comes back", largest_magnitude(read_probe(folder, "R", "reflectance"))), 0,
        1e-5);
}

static void mistakes_are_named(void) {
    static const char *const mistakes[][2] = {
        {"fdtd.lines={x: [0, 2 um]}", "the line at x = 2e-06 m is outside the domain"},
        {"fdtd.lines={z: [0]}", "a 2-D case has no 'z'"},
        {"fdtd.grading=none", "needs 'spacing'"},
        {"fdtd.grading={growth: 1}", "'growth'"},
        {"fdtd.grading={refine: [{x: [0, 1 um], spacing: 1e-14}]}", "ask for wider cells"},
        {"fdtd.grading={wavelength: 8 um}", "spans only 3.2 cells; make its cells"},
        {"probes={}' --set 'fdtd.sources.light={dipole: [0, 0], field: Ez, signal: sin(1e15 * t / 1 s)}",
         "cannot tell the shortest wavelength"},
    };
    const char *path = write_case(film_case);
    for (size_t index = 0; index < WM_COUNT(mistakes); index++)
        CHECK_ERROR(run_program(1, "check '%s' --set '%s'", path, mistakes[index][0]), 2, mistakes[index][1]);
    CHECK_ERROR(run_program(1,
                            "check '%s' --set fdtd.grading=none --set fdtd.spacing=10nm --set "
                            "'fdtd.lines={x: [0, 1 nm, 11 nm]}'",
                            path),
                0, "cells of 1e-09 and 1e-08 m meet at x = 1e-09 m");
}

int main(int argc, char **argv) {
    const test_case tests[] = {
        TEST(an_automatic_grid_follows_its_bodies), TEST(cavity_modes_converge_at_second_order),
        TEST(energy_and_snapshots_know_the_widths), TEST(a_film_on_an_automatic_grid_converges),
        TEST(layers_absorb_on_a_graded_axis),       TEST(mistakes_are_named)};
    return RUN_TESTS(argc, argv, tests);
}
