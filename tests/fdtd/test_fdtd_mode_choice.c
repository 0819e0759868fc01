// Which mode a probe reads, and sources that could drive nothing.
#include "engine/fdtd/modes/band.h"
#include "engine/util/scoped.h"
#include "tests/support/fdtd_cases.h"

// The two guides' indices cross near 1.33 um.
static const char crossing_case[] =
    "wavemote: 1\n"
    "report: none\n"
    "materials: {high: {index: 3.0}, low: {index: 2.3}}\n"
    "domain: {min: [0, -3 um], max: [0.5 um, 3 um]}\n"
    "time: {end: 200 fs}\n"
    "fdtd:\n"
    "  spacing: 30 nm\n"
    "  bodies:\n"
    "    thin: {material: high, box: {center: [0, -1.2 um], size: [9 um, 0.15 um]}}\n"
    "    wide: {material: low, box: {center: [0, 1.2 um], size: [9 um, 0.6 um]}}\n"
    "  sources: {feed: {mode: {x: 0.1 um}, field: Ez, pulse: {wavelength: [1.1 um, 1.7 um]}}}\n"
    "probes:\n"
    "  few: {mode: {x: 0.4 um, number: 1}, wavelength: [1.2 um, 1.25 um]}\n"
    "  more: {mode: {x: 0.4 um, number: 1}, wavelength: [1.2 um, 1.25 um, 1.7 um]}\n"
    "  other: {mode: {x: 0.4 um, number: 2}, wavelength: [1.2 um, 1.6 um]}\n"
    "  plain: {mode: {x: 0.4 um}, wavelength: [1.2 um, 1.6 um]}\n";

// A metal guide of 20 x 14 mm. The modes with Ey are its second and higher ones.
static const char pipe_case[] =
    "wavemote: 1\n"
    "report: none\n"
    "domain: {min: [0, 0, 0], max: [12 mm, 20 mm, 14 mm]}\n"
    "time: {end: 3 ns}\n"
    "fdtd:\n"
    "  spacing: 1 mm\n"
    "  boundaries: {x: pml, y: pec, z: pec}\n"
    "  sources: {feed: {mode: {x: 2 mm}, field: Ey, pulse: {frequency: [18 GHz, 22 GHz]}}}\n"
    "probes: {out: {mode: {x: 9 mm}, frequency: [20 GHz]}}\n";

static const char post_case[] =
    "wavemote: 1\n"
    "domain: {min: [-40 mm, -40 mm], max: [40 mm, 40 mm]}\n"
    "time: {end: 4 ns}\n"
    "fdtd:\n"
    "  spacing: 2 mm\n"
    "  boundaries: {x: pml, y: pec}\n"
    "  bodies: {post: {material: pec, circle: {center: [0, 0], radius: 14 mm}}}\n"
    "  sheets: {strip: {x: 30 mm, y: [-10 mm, 10 mm]}}\n"
    "  sources: {feed: {dipole: [2 mm, 4 mm], field: Ez, pulse: {frequency: [2 GHz, 6 GHz]}}}\n";

static void check_power(const char *folder, const char *probe, double expected) {
    const probe_column power = read_probe(folder, probe, "forward_power");
    for (size_t row = 0; row < power.count; row++)
        CHECK_NEAR(power.values[row], expected, 2e-3);
}

// A straight, lossless guide keeps its power in the mode that was sent.
static void numbers_do_not_depend_on_the_listed_wavelengths(void) {
    const char *folder = run_case(1, write_case(crossing_case), "");
    check_power(folder, "few", 1);
    check_power(folder, "more", 1);
    check_power(folder, "other", 0);
    check_power(folder, "plain", 1);
}

static void a_probe_reads_the_mode_of_its_source(void) {
    const char *path = write_case(crossing_case);
    const char *second = run_case(1, path, "--set fdtd.sources.feed.mode.number=2");
    check_power(second, "plain", 1);
    check_power(second, "other", 1);
    check_power(second, "few", 0);
    // Each is the first mode of the source's own plane, but not both of the probe's.
    check_power(run_case(1, path, "--set 'fdtd.sources.feed.mode.y=[-3 um, 0]'"), "plain", 1);
    check_power(run_case(1, path, "--set 'fdtd.sources.feed.mode.y=[0, 3 um]'"), "plain", 1);
    check_power(run_case(2, write_case(pipe_case), ""), "out", 1);
}

static void a_source_in_a_conductor_is_refused(void) {
    static const char *const inside[][2] = {
        {"fdtd.sources.feed.field=Ez", "source 'feed' lies in the conductor 'post'"},
        {"fdtd.sources.feed.field=Hz", "in the conductor 'post'"},
        {"fdtd.bodies.post.material=copper", "in the conductor 'post'"},
        {"fdtd.sources.feed.dipole=[9.8 mm, 9.8 mm]", "in the conductor 'post'"},
        {"fdtd.sources.feed={sheet: {x: 0, y: [-5 mm, 5 mm]}, field: Ey, signal: sin(1e10 * t / (1 s))}",
         "in the conductor 'post'"},
        {"fdtd.sources.feed.dipole=[30 mm, 0]", "along a conducting sheet"},
        {"fdtd.sources.feed.dipole=[0, 40 mm]", "in a wall"}};
    const char *path = write_case(post_case);
    for (size_t index = 0; index < WM_COUNT(inside); index++)
        CHECK_ERROR(run_program(1, "check %s --set '%s'", path, inside[index][0]), 2, inside[index][1]);
    REQUIRE_EXIT(run_program(1,
                             "check %s --set 'fdtd.sources={across: {sheet: {x: 0}, field: Ez, pulse: "
                             "{frequency: [2 GHz, 6 GHz]}}, upright: {dipole: [14 mm, 0], field: Ex, pulse: "
                             "{frequency: [2 GHz, 6 GHz]}}}'",
                             path),
                 0);
}

// Sizes and reaches of every remainder, since pivots are taken four at a time.
static void band_systems_give_back_their_solution(void) {
    uint64_t seed = 5;
    for (int trial = 0; trial < 200; trial++) {
        WM_SCOPED(wm_arena_free) wm_arena arena = {0};
        const size_t size = 1 + random_bits(&seed) % 50, reach = random_bits(&seed) % 14;
        const double imaginary = trial % 4 == 0;
        wm_band band;
        wm_values vector;
        REQUIRE_OK(wm_band_open(size, reach, imaginary > 0, &arena, &band));
        REQUIRE_OK(wm_values_take(size, imaginary > 0, &arena, &vector));
        for (size_t row = 0; row < size; row++)
            for (size_t column = row - WM_MIN(row, reach); column < WM_MIN(row + reach + 1, size); column++) {
                const double complex entry =
                    CMPLX(random_unit(&seed) + (column == row) * (3.0 * (double)reach + 1),
                          imaginary * random_unit(&seed));
                wm_values_set(wm_band_from(&band, row, column), 0, entry);
                wm_values_raise(vector, row, entry * sin((double)column));
            }
        REQUIRE(wm_band_factor(&band));
        wm_band_solve(&band, vector);
        double error = 0;
        for (size_t row = 0; row < size; row++)
            error += cabs(wm_values_at(vector, row) - sin((double)row));
        CHECK(error < 1e-12);
    }
}

int main(int argc, char **argv) {
    const test_case tests[] = {
        TEST(numbers_do_not_depend_on_the_listed_wavelengths), TEST(a_probe_reads_the_mode_of_its_source),
        TEST(a_source_in_a_conductor_is_refused), TEST(band_systems_give_back_their_solution)};
    return RUN_TESTS(argc, argv, tests);
}
