// The examples of scattering and of guides on fine grids, against Mie's series and Meep.
#include "engine/case/optics.h"
#include "tests/support/mie.h"
#include "tests/support/probe_values.h"

#include <math.h>

static void sphere_converges(void) {
    double scattering[2], echo[2];
    for (int fine = 0; fine < 2; fine++)
        sphere_errors(text_of("--set dx=%gnm --set 'fdtd.mirrors={y: pmc, z: pec}'", fine ? 6.25 : 12.5),
                      &scattering[fine], &echo[fine]);
    CHECK(scattering[0] < 0.03 && scattering[1] < scattering[0]);
    CHECK(echo[1] < 0.03 && echo[1] < echo[0]);
}

static void gold_cylinder_as_written(void) {
    const char *folder = run_case(1, source_path("cases/gold_cylinder.yaml"), "");
    CHECK(cylinder_error(folder, false) < 0.03);
    CHECK(cylinder_error(folder, true) < 0.03);
    CHECK(cylinder_pattern_error(folder, 0) < 0.03);
}

static const char limb[] =
    "wavemote: 1\n"
    "domain: {min: [-60 mm, -60 mm], max: [60 mm, 60 mm]}\n"
    "time: {end: 40 ns, decay: 1e-9}\n"
    "materials: {tissue: {permittivity: 41.5, conductivity: 0.97, density: 1000}}\n"
    "fdtd:\n"
    "  spacing: 1.25 mm\n"
    "  bodies: {limb: {material: tissue, circle: {center: [0, 0], radius: 40 mm}}}\n"
    "  sources:\n"
    "    wave:\n"
    "      plane_wave: {box: {center: [0, 0], size: [100 mm, 100 mm]}, direction: +x}\n"
    "      field: Ey\n"
    "      pulse: {frequency: [0.4 GHz, 1.4 GHz]}\n"
    "probes:\n"
    "  rate: {specific_absorption_rate: all, frequency: 900 MHz}\n";

// Where E crosses a curved surface of high contrast, single cells err by a share that no finer grid lowers.
static void a_curved_limb_absorbs_as_the_series_says(void) {
    const char *folder = run_case(1, write_case(limb), "");
    const probe_column x = read_probe(folder, "rate", "x"), y = read_probe(folder, "rate", "y"),
                       rate = read_probe(folder, "rate", "specific_absorption_rate");
    const double angular = 2 * WM_PI * 900e6, k = angular / WM_LIGHT_SPEED;
    const double complex index = csqrt(41.5 + I * 0.97 / (angular * WM_VACUUM_PERMITTIVITY));
    double errors[2] = {0}, peak = 0, sum = 0, exact_sum = 0;
    for (size_t row = 0; row < rate.count; row++) {
        const double depth = 40e-3 - hypot(x.values[row], y.values[row]);
        if (depth < 0)
            continue;
        const double exact =
            0.97 / 2000 * intensity_in_cylinder(k * 40e-3, index, k * x.values[row], k * y.values[row]);
        errors[depth > 2.5e-3] = fmax(errors[depth > 2.5e-3], fabs(rate.values[row] - exact));
        peak = fmax(peak, exact);
        sum += rate.values[row];
        exact_sum += exact;
    }
    CHECK(reported("SAR within two cells of the surface", errors[0] / peak) < 0.4);
    CHECK(reported("deeper", errors[1] / peak) < 0.06);
    CHECK_NEAR(reported("its mean over the exact one", sum / exact_sum), 1, 0.02);
}

static void bend_at_31_25_nanometres(void) {
    CHECK(bend_mode_error("--set dx=31.25nm") < 0.005);
}

// From further away, less of a sheet's radiation reaches the bend.
static void a_distant_sheet_acts_as_the_mode_source(void) {
    const char *pure = run_case(1, source_path("cases/bend_modes.yaml"), "");
    const char *far =
        run_case(1, source_path("cases/bend_modes.yaml"),
                 "--set 'domain.min=[-61 um, -5 um]' --set 'fdtd.bodies.inlet.box.min=[-61 um, -half_width]' "
                 "--set 'fdtd.sources.feed={sheet: {x: -60 um, y: [-half_width, half_width]}, field: Ez, "
                 "pulse: {frequency: [lowest, highest]}}'");
    reference_error(read_probe(pure, "output", "forward_power"), "bend_spectrum", "S21sq");
    double largest = 0;
    for (size_t row = 0; row < 51; row++)
        largest = fmax(largest, fabs(probe_value(far, "output", "forward_power", row) /
                                         probe_value(far, "input", "forward_power", row) -
                                     probe_value(pure, "output", "forward_power", row)));
    CHECK(reported("S21sq from a sheet at 60 um, against the mode source", largest) < 0.001);
}

// Meep's run has constant indices.
static void coupler_agrees_with_meep(void) {
    const char *folder = run_case(1, source_path("cases/directional_coupler.yaml"),
                                  "--set 'materials={silicon: {index: 3.476}, silica: {index: 1.444}}'");
    CHECK(reference_error(read_probe(folder, "through", "forward_power"), "directional_coupler", "through") <
          0.02);
    CHECK(reference_error(read_probe(folder, "cross", "forward_power"), "directional_coupler", "cross") <
          0.02);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(sphere_converges),
                               TEST(gold_cylinder_as_written),
                               TEST(a_curved_limb_absorbs_as_the_series_says),
                               TEST(bend_at_31_25_nanometres),
                               TEST(a_distant_sheet_acts_as_the_mode_source),
                               TEST(coupler_agrees_with_meep)};
    return RUN_TESTS(argc, argv, tests);
}
