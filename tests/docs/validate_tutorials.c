// Follows each tutorial to the letter, and holds its results to the theory that it quotes.
#include "tests/support/run_folder.h"

#include <complex.h>
#include <math.h>

static const char *follow(const char *page) {
    const char *folder = fresh_path("tutorial");
    REQUIRE_EXIT(run_shell("mkdir '%s' && cd '%s' && /usr/bin/python3 -B '%s' '%s' %s", folder, folder,
                           source_path("tests/docs/follow_tutorial.py"), source_path(page), program_line(1)),
                 0);
    return folder;
}

static void the_tank_rocks_at_its_natural_frequency(void) {
    const char *folder = follow("docs/tutorial-sph.md");
    const double k = M_PI / 0.4, exact = sqrt(9.81 * k * tanh(k * 0.2)) / (2 * M_PI);
    const double found = read_csv_column(text_of("%s/modes.csv", folder), "frequency").values[0];
    printf("%.4f Hz against %.4f Hz ", found, exact);
    CHECK_NEAR(found, exact, 0.02 * exact);
    CHECK(summary_number(text_of("%s/tank.out", folder), "time") >= 3.5);
}

// Airy's sum over the reflections in the film.
static double exact_reflectance(double thickness, double wavelength) {
    const double film = 1.87, wafer = 3.5, top = (1 - film) / (1 + film),
                 bottom = (film - wafer) / (film + wafer);
    const double complex delay = cexp(4 * M_PI * I * film * thickness / wavelength);
    return pow(cabs((top + bottom * delay) / (1 + top * bottom * delay)), 2);
}

static double largest_error(const char *run) {
    const probe_column wavelength = read_probe(run, "R", "wavelength"),
                       found = read_probe(run, "R", "reflectance");
    double largest = 0;
    for (size_t row = 0; row < found.count; row++)
        largest = fmax(largest, fabs(found.values[row] - exact_reflectance(200e-9, wavelength.values[row])));
    return largest;
}

static void the_coating_reflects_as_a_thin_film(void) {
    const char *folder = follow("docs/tutorial-fdtd.md");
    const double error = largest_error(text_of("%s/coating.out", folder));
    const double finer = largest_error(run_case(1, text_of("%s/coating.yaml", folder), "--set dx=5nm"));
    printf("errors %.5f and %.5f ", error, finer);
    CHECK(error < 0.005);
    CHECK_BETWEEN(error / finer, 3.5, 4.5);
    const char *table = text_of("%s/thickness.out/sweep.csv", folder);
    const probe_column thickness = read_csv_column(table, "thickness");
    REQUIRE(thickness.count == 5);
    for (size_t run = 0; run < thickness.count; run++) {
        CHECK_NEAR(read_csv_column(table, "best_wavelength").values[run], 4 * 1.87 * thickness.values[run],
                   15e-9);
        CHECK_NEAR(read_csv_column(table, "R_at_1550").values[run],
                   exact_reflectance(thickness.values[run], 1550e-9), 0.002);
    }
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(the_tank_rocks_at_its_natural_frequency),
                                      TEST(the_coating_reflects_as_a_thin_film)};
    return RUN_TESTS(argc, argv, tests);
}
