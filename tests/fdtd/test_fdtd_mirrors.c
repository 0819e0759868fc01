// A run with mirrors must equal the whole one, on any ranks.
#include "tests/support/fdtd_cases.h"

#include <stdio.h>
#include <string.h>

// Its planes lie on a node along x, between nodes along y, and on a graded axis along z. The probes are
// lopsided.
static const char solid_case[] =
    "wavemote: 1\n"
    "parameters: {width: 400 nm, depth: 150 nm}\n"
    "domain: {min: [-width / 2, -depth / 2, -100 nm], max: [width / 2, depth / 2, 100 nm]}\n"
    "time: {end: 10 fs}\n"
    "snapshots: {every: 1 fs}\n"
    "report: none\n"
    "materials:\n"
    "  glass: {permittivity: 2, kerr: 1e-18}\n"
    "fdtd:\n"
    "  spacing: 10 nm\n"
    "  grading: {axes: [], refine: [{z: [-21 nm, 21 nm], spacing: 7 nm}]}\n"
    "  boundaries: {x: pml, y: periodic, z: pmc}\n"
    "  mirrors: {x: pec, y: pmc, z: pmc}\n"
    "  pml_cells: 6\n"
    "  bodies:\n"
    "    slab: {material: glass, box: {center: [0, 0, 0], size: [173 nm, 1 um, 1 um]}}\n"
    "    left: {material: gold, sphere: {center: [-61 nm, 0, 0], radius: 33 nm}}\n"
    "    right: {material: gold, sphere: {center: [61 nm, 0, 0], radius: 33 nm}}\n"
    "  sources:\n"
    "    gap: {dipole: [0, 0, 0], field: Ex, amplitude: 2e-11, pulse: &band {wavelength: [400 nm, 2 um]}}\n"
    "    above: {dipole: [0, 3 nm, 0], field: Hz, amplitude: 1e-8, pulse: *band}\n"
    "    below: {dipole: [0, -3 nm, 0], field: Hz, amplitude: -1e-8, pulse: *band}\n"
    "probes:\n"
    "  low: {point: [-58 nm, -72 nm, -41 nm], field: E}\n"
    "  near: {point: [-2 nm, -3 nm, 1 nm], field: H}\n"
    "  held: {energy: {min: [-150 nm, -70 nm, -90 nm], max: [33 nm, 4 nm, 100 nm]}, every: 0.2 fs}\n"
    "  out: {flux: {min: [-120 nm, -40 nm, -62 nm], max: [3 nm, 61 nm, 2 nm]}, wavelength: [500 nm, 900 "
    "nm]}\n"
    "  map: {fields: {z: -15 nm, y: [-75 nm, 30 nm]}, field: [E, H], wavelength: 600 nm}\n";

#define STEPS "--steps 300 "

static void check_columns(const char *whole, const char *mirrored, const char *probe, const char *names) {
    char list[200];
    snprintf(list, sizeof list, "%s", names);
    for (char *rest = list, *name; (name = strsep(&rest, " "));) {
        const probe_column expected = read_probe(whole, probe, name);
        CHECK(largest_magnitude(expected) > 0);
        const double error =
            largest_difference(expected, read_probe(mirrored, probe, name)) / largest_magnitude(expected);
        CHECK_BETWEEN(reported(text_of("%s.%s", probe, name), error), 0, 1e-4);
    }
}

static void check_equals_whole(const char *path, const char *options, const char *mirrored) {
    const char *whole = run_case(1, path, text_of("%s --set fdtd.mirrors=none", options));
    CHECK_BETWEEN(summary_number(whole, "cells") / summary_number(mirrored, "cells"), 7, 8);
    check_columns(whole, mirrored, "low", "Ex Ey Ez");
    check_columns(whole, mirrored, "near", "Hx Hy Hz");
    check_columns(whole, mirrored, "held", "energy");
    check_columns(whole, mirrored, "out", "flux");
    check_columns(whole, mirrored, "map", "Ex_real Ey_imaginary Ez_real Hx_imaginary Hy_real Hz_imaginary");
    REQUIRE_EXIT(
        run_program(1,
                    "diff '%s/snapshots/fields_000004.hdf' '%s/snapshots/fields_000004.hdf' --tolerance 1e-4",
                    whole, mirrored),
        0);
}

static void three_mirrors_equal_the_whole(void) {
    const char *path = write_case(solid_case);
    check_equals_whole(path, STEPS, run_case(1, path, STEPS));
    const char *swapped = STEPS "--set width=390nm --set depth=160nm";
    check_equals_whole(path, swapped, run_case(1, path, swapped));
}

static void the_same_bits_on_any_ranks(void) {
    const char *path = write_case(solid_case);
    const char *one = CHECK_SAME_ON_RANKS(path, "--steps 120", 3);
    CHECK_SAME_AFTER_RESUME(one, path, "", 2, 1);
    CHECK_SAME_RUNS(one, run_tuned(4, path, "cuts=2x2x1", "--steps 120"));
}

static void wrong_symmetries_are_refused(void) {
    static const char *const mistakes[][2] = {
        {"fdtd.mirrors.x=pmc", "the sources have the other symmetry about x = 0 m; make the mirror 'pec'"},
        {"fdtd.mirrors.z=pec", "make the mirror 'pmc'"},
        {"fdtd.sources.below.amplitude=-0.9e-8", "the sources are not symmetric about the mirror at y = 0 m"},
        {"fdtd.sources.below.pulse={wavelength: [400 nm, 1 um]}", "the sources are not symmetric"},
        {"fdtd.sources.gap.dipole=[1 nm, 0, 0]", "the sources are not symmetric"},
        {"fdtd.bodies.left.sphere.radius=32nm", "the bodies are not symmetric about the mirror at x = 0 m"},
        {"fdtd.bodies.left.material=silver", "lies in left, and its image in right"},
        {"fdtd.bodies.slab.box.center=[1 nm, 0, 0]", "the bodies are not symmetric"},
        {"fdtd.wires={rod: {from: [-20 nm, -5 nm, 0], to: [20 nm, -5 nm, 0]}}",
         "wires, elements and ports are not symmetric"},
        {"fdtd.boundaries.z=[pmc, pec]", "needs the same kind of side at both ends of z"},
        {"fdtd.lines={x: [13 nm]}", "the grid is not symmetric"},
        {"fdtd.bloch={wavevector: [0, 1e6, 0]}", "a Bloch wave along y is not symmetric"},
        {"fdtd.mirrors.x=even", "one of: pec, pmc, none"},
    };
    const char *path = write_case(solid_case);
    for (size_t index = 0; index < WM_COUNT(mistakes); index++)
        CHECK_ERROR(run_program(1, "check '%s' --set '%s'", path, mistakes[index][0]), 2, mistakes[index][1]);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(three_mirrors_equal_the_whole), TEST(the_same_bits_on_any_ranks),
                               TEST(wrong_symmetries_are_refused)};
    return RUN_TESTS(argc, argv, tests);
}
