// Runs that must agree with each other: by mirrors, shifts and rotations, and by two ways to one quantity.
#include "tests/support/fdtd_cases.h"

#include <hdf5.h>
#include <math.h>

static const char block_case[] =
    "wavemote: 1\n"
    "parameters: {shift: 0}\n"
    "domain: {min: [-8, -6, -15], max: [8, 6, 15]}\n"
    "time: {end: 150 / c0 * 1 m}\n"
    "materials: {glass: {permittivity: 4, conductivity: 1e-4}}\n"
    "fdtd:\n"
    "  spacing: 1\n"
    "  pml_cells: 6\n"
    "  boundaries: {z: periodic}\n"
    "  bodies:\n"
    "    block: {material: glass, box: {center: [0, 0, shift], size: [5, 4.4, 6.6]}}\n"
    "    next: {material: glass, box: {center: [0, 0, shift - 30], size: [5, 4.4, 6.6]}}\n"
    "  sources:\n"
    "    feed: {dipole: [0, 0, shift + 0.2], field: Ex, signal: (t / 20 ns - 4) * exp(-(t / 20 ns - 4)^2)}\n"
    "probes:\n"
    "  near: {point: [0.8, 0.2, shift - 2.4], field: Ex}\n"
    "  far: {point: [7.6, 5.1, shift - 4], field: Hz}\n";

static void check_scaled(const char *first, const char *second, double factor) {
    for (int far = 0; far < 2; far++) {
        const probe_column expected = read_probe(first, far ? "far" : "near", far ? "Hz" : "Ex");
        const probe_column found = read_probe(second, far ? "far" : "near", far ? "Hz" : "Ex");
        double *scaled = scratch_memory(expected.count, sizeof *scaled);
        for (size_t row = 0; row < expected.count; row++)
            scaled[row] = factor * expected.values[row];
        CHECK_BETWEEN(largest_difference(found, (probe_column){scaled, expected.count}) /
                          largest_magnitude(found),
                      0, 2e-5);
    }
}

// A source on a wall has its image in the same place.
static void walls_act_as_mirrors(void) {
    const char *path = write_case(block_case), *whole = run_case(1, path, "");
    check_scaled(whole,
                 run_case(1, path,
                          "--set 'domain.min=[0, 0, -15]' --set 'fdtd.boundaries={x: [pec, pml], y: [pmc, "
                          "pml], z: periodic}'"),
                 4);
    const char *halved = run_case(1, path,
                                  "--set 'fdtd.sources.feed.dipole=[0.5, 0, 0.2]' --set 'domain.min=[0, -6, "
                                  "-15]' --set 'fdtd.boundaries.x=[pec, pml]'");
    check_scaled(halved,
                 run_case(1, path,
                          "--set 'fdtd.sources.feed.dipole=[0.5, 0, 0.2]' --set 'fdtd.bodies.wall={material: "
                          "pec, box: {min: [-1e-4, -6, -15], max: [0, 6, 15]}}'"),
                 1);
}

static void a_periodic_side_may_lie_anywhere(void) {
    const char *path = write_case(block_case);
    check_scaled(run_case(1, path, ""), run_case(1, path, "--set shift=14"), 1);
}

static void double_precision_agrees_with_single(void) {
    const char *path = write_case(block_case);
    check_scaled(run_case(1, path, ""), run_case(1, path, "--set precision=double"), 1);
}

static void snapshots_hold_what_probes_read(void) {
    const char *folder =
        run_case(2, write_case(block_case),
                 "--steps 53 --set 'snapshots={every: 100 ns, fields: [Ex, Hz]}' "
                 "--set 'probes.near.point=[1, 2, -15]' --set 'probes.far.point=[1, 2, -15]'");
    const hid_t file =
        H5Fopen(text_of("%s/snapshots/fields_000001.hdf", folder), H5F_ACC_RDONLY, H5P_DEFAULT);
    REQUIRE(file >= 0);
    for (int far = 0; far < 2; far++) {
        double values[30][13][17];
        const hid_t dataset =
                        H5Dopen2(file, far ? "VTKHDF/PointData/Hz" : "VTKHDF/PointData/Ex", H5P_DEFAULT),
                    space = H5Dget_space(dataset);
        REQUIRE(H5Sget_simple_extent_npoints(space) == 30 * 13 * 17);
        REQUIRE(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
        const probe_column trace = read_probe(folder, far ? "far" : "near", far ? "Hz" : "Ex");
        CHECK_NEAR(values[0][8][9] / trace.values[trace.count - 1], 1, 1e-6);
        CHECK(H5Sclose(space) >= 0 && H5Dclose(dataset) >= 0);
    }
    CHECK(H5Fclose(file) >= 0);
}

// Lossless bars across axis `along`, under a wave that travels in the direction `sign`.
static const char *run_mesh(int along, int sign, int field, const char *options) {
    const char *low[3], *high[3], *size[3], *sides[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = axis == along ? "-20" : "-3";
        high[axis] = axis == along ? "20" : "3";
        size[axis] = axis == along ? "5.4" : axis == field ? "3.3" : "6";
        sides[axis] = axis == along ? "pml" : "periodic";
    }
    const char name = "xyz"[along];
    return run_case(1,
                    write_case(text_of(
                        "wavemote: 1\n"
                        "domain: {min: [%s, %s, %s], max: [%s, %s, %s]}\n"
                        "time: {end: 10 us, decay: 1e-11}\n"
                        "materials: {glass: {index: 2.5}}\n"
                        "fdtd:\n"
                        "  spacing: 1\n"
                        "  boundaries: {x: %s, y: %s, z: %s}\n"
                        "  bodies: {bar: {material: glass, box: {center: [0, 0, 0], size: [%s, %s, %s]}}}\n"
                        "  sources: {light: {plane_wave: {%c: %d, direction: %c%c}, field: E%c, pulse: "
                        "{wavelength: [30, 90]}}}\n"
                        "probes:\n"
                        "  R: {reflectance: {%c: %d}, wavelength: [30, 50, 90]}\n"
                        "  T: {transmittance: {%c: %d}, wavelength: [30, 50, 90]}\n",
                        low[0], low[1], low[2], high[0], high[1], high[2], sides[0], sides[1], sides[2],
                        size[0], size[1], size[2], name, -18 * sign, sign > 0 ? '+' : '-', name, "xyz"[field],
                        name, -15 * sign, name, 15 * sign)),
                    options);
}

static void check_same_shares(const char *first, const char *second) {
    CHECK_BETWEEN(
        largest_difference(read_probe(first, "R", "reflectance"), read_probe(second, "R", "reflectance")), 0,
        5e-5);
    CHECK_BETWEEN(
        largest_difference(read_probe(first, "T", "transmittance"), read_probe(second, "T", "transmittance")),
        0, 5e-5);
}

static void plane_waves_agree_along_every_axis(void) {
    const char *first = run_mesh(0, 1, 1, "");
    const probe_column reflected = read_probe(first, "R", "reflectance"),
                       transmitted = read_probe(first, "T", "transmittance");
    for (size_t row = 0; row < reflected.count; row++) {
        CHECK_NEAR(reflected.values[row] + transmitted.values[row], 1, 2e-5);
        CHECK_BETWEEN(reflected.values[row], 0.01, 0.5);
    }
    check_same_shares(first, run_mesh(1, -1, 0, ""));
    check_same_shares(first, run_mesh(2, -1, 0, ""));
    check_same_shares(first, run_mesh(0, 1, 1, "--set 'fdtd.reference={incident: {x: -15}}'"));
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(walls_act_as_mirrors), TEST(a_periodic_side_may_lie_anywhere),
                               TEST(double_precision_agrees_with_single),
                               TEST(snapshots_hold_what_probes_read),
                               TEST(plane_waves_agree_along_every_axis)};
    return RUN_TESTS(argc, argv, tests);
}
