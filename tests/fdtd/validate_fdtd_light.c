// The examples of scattering and of guides on fine grids, against Mie's series and Meep.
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
    double largest = 0;
    for (size_t row = 0; row < 51; row++)
        largest = fmax(largest, fabs(probe_value(far, "output", "forward_power", row) /
                                         probe_value(far, "input", "forward_power", row) -
                                     probe_value(pure, "output", "forward_power", row)));
    CHECK(reported("S21sq from a sheet at 60 um, against the mode source", largest) < 0.001);
}

static void coupler_agrees_with_meep(void) {
    const char *folder = run_case(1, source_path("cases/directional_coupler.yaml"), "");
    CHECK(reference_error(read_probe(folder, "through", "forward_power"), "directional_coupler", "through") <
          0.02);
    CHECK(reference_error(read_probe(folder, "cross", "forward_power"), "directional_coupler", "cross") <
          0.02);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(sphere_converges), TEST(gold_cylinder_as_written),
                               TEST(bend_at_31_25_nanometres), TEST(a_distant_sheet_acts_as_the_mode_source),
                               TEST(coupler_agrees_with_meep)};
    return RUN_TESTS(argc, argv, tests);
}
