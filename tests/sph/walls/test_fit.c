// What the fit makes of shapes that lie anyhow on the lattice, against their exact measures.
#include "engine/sph/setup/sites.h"
#include "tests/support/geometry_files.h"

static const char room[] =
    "wavemote: 1\ndomain: {min: [-0.5, -0.5, -0.5], max: [0.5, 0.5, 0.5]}\ntime: {end: 1}\n"
    "sph:\n  spacing: 40 mm\n  fluids: {all: {material: water, where: z < 0.411}}\n";

static double random_share(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) * 0x1p-53;
}

static wm_status count_fluid(void *context, const wm_sph_site *site) {
    *(double *)context += site->is_fluid;
    return WM_OK;
}

// The spread is the mean square of the distance from the centroid.
static void check_body(const char *body, double volume, double area, double spread, bool is_thin) {
    wm_case *description = require_case(room, OVERRIDES(text_of("sph.bodies={body: {%s}}", body)));
    wm_sph_lattice lattice;
    wm_sph_fit fit;
    REQUIRE_OK(wm_sph_lattice_plan(description, false, 1, &lattice));
    REQUIRE_OK(wm_sph_fit_make(description, &lattice, &fit));
    const wm_sph_body_measure *found = fit.bodies;
    double square = 0, particles = 0;
    for (int axis = 0; axis < 3; axis++)
        square += found->second[axis][axis] / found->volume - pow(found->first[axis] / found->volume, 2);
    CHECK_NEAR(found->volume / volume, 1, 0.015);
    CHECK_NEAR(found->area / area, 1, 0.03);
    CHECK_NEAR(square / spread, 1, 0.015);
    CHECK(fit.has_thin_walls == is_thin);
    REQUIRE_OK(wm_sph_visit_sites(&fit, 0, 1, count_fluid, &particles, NULL));
    CHECK_NEAR(particles, (0.911 - volume) / lattice.volume, 8);
    wm_sph_fit_free(&fit);
    wm_case_free(description);
}

static void solids_and_sheets_have_their_measures(void) {
    uint64_t state = 5;
    for (int trial = 0; trial < 6; trial++) {
        const char *placing =
            text_of("rotate: [%g deg, %g deg, %g deg], translate: [%g, %g, %g]",
                    trial > 0 ? 90 * random_share(&state) : 0, trial > 1 ? 90 * random_share(&state) : 0,
                    trial > 1 ? 90 * random_share(&state) : 0, 0.04 * random_share(&state),
                    0.04 * random_share(&state), 0.04 * random_share(&state));
        const double thickness = 0.02 * pow(0.1, trial), inner = 0.3 - thickness;
        check_body(text_of("box: {center: [0, 0, 0], size: [0.5, 0.3, 0.2]}, %s", placing), 0.03, 0.62,
                   0.38 / 12, false);
        check_body(text_of("box: {center: [0, 0, 0], size: [0.5, 0.4, %g]}, %s", thickness, placing),
                   0.2 * thickness, 0.4 + 1.8 * thickness, (0.41 + thickness * thickness) / 12, true);
        check_body(text_of("sphere: {center: [0, 0, 0], radius: 0.3}, hollow: %g, %s", thickness, placing),
                   4 * WM_PI / 3 * (0.027 - pow(inner, 3)), 4 * WM_PI * (0.09 + inner * inner),
                   0.6 * (pow(0.3, 5) - pow(inner, 5)) / (0.027 - pow(inner, 3)), true);
    }
}

static void a_condition_may_give_a_sheet(void) {
    const double shell = 4 * WM_PI * 0.09;
    check_body("where: 'abs((x^2 + y^2 + (z - 0.013)^2)^0.5 - 0.3) < 5e-6'", 1e-5 * shell, 2 * shell, 0.09,
               true);
}

static void a_sheet_may_have_no_thickness(void) {
    const double thickness = WM_SPH_SHEET_THICKNESS * 0.04;
    check_body("box: {center: [0, 0, 0.02], size: [0.52, 0.44, 0]}", 0.2288 * thickness, 0.4576, 0.464 / 12,
               true);
    check_body("polygon: {vertices: [[-0.26, -0.22], [0.26, -0.22], [0.26, 0.22], [-0.26, 0.22]], y: 0.013}",
               0.2288 * thickness, 0.4576, 0.464 / 12, true);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(solids_and_sheets_have_their_measures),
                                      TEST(a_condition_may_give_a_sheet),
                                      TEST(a_sheet_may_have_no_thickness)};
    return RUN_TESTS(argc, argv, tests);
}
