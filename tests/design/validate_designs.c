// The examples of inverse design, against the published designs of the same problems.
#include "tests/support/particles.h"
#include "tests/support/probe_values.h"

#include <math.h>

static const char *converter(void) {
    return source_path("cases/mode_converter.yaml");
}

// Gives the worst transmission and reflection, in dB.
static void score_converter(const char *design, double *transmission, double *reflection) {
    const char *folder =
        run_case(1, converter(), text_of("--set dx=10nm --set report=none --set 'design.file=%s'", design));
    *transmission =
        reported("transmission, dB",
                 10 * log10(1 - largest_departure(read_probe(folder, "output", "forward_power"), 1)));
    *reflection = reported("reflection, dB",
                           10 * log10(largest_magnitude(read_probe(folder, "input", "backward_power"))));
}

static const char *optimised(const char *path) {
    const char *folder = fresh_path("optimised");
    REQUIRE_EXIT(run_program(1, "optimize '%s' -o %s", path, folder), 0);
    return folder;
}

static void the_published_converter_has_its_score(void) {
    const char *design = reference_file("designs/converter_schubert_circle.csv");
    double transmission, reflection;
    if (!design)
        return;
    score_converter(design, &transmission, &reflection);
    CHECK_NEAR(transmission, -0.19, 0.05);
    CHECK(reflection < -28);
}

static void a_converter_is_found_that_holds_on_a_finer_grid(void) {
    double transmission, reflection;
    score_converter(text_of("%s/design.h5", optimised(converter())), &transmission, &reflection);
    CHECK(transmission > -0.3 && reflection < -25);
}

static void a_metagrating_is_found_that_holds_on_a_finer_grid(void) {
    const char *path = source_path("cases/metagrating.yaml"),
               *folder = run_case(1, path,
                                  text_of("--set dx=8.75nm --set duration=2ps --set report=none "
                                          "--set design.file=%s/design.h5",
                                          optimised(path)));
    CHECK(reported("power in order (1, 0)", last_value(folder, "first", "power")) > 0.95);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(the_published_converter_has_its_score),
                               TEST(a_converter_is_found_that_holds_on_a_finer_grid),
                               TEST(a_metagrating_is_found_that_holds_on_a_finer_grid)};
    return RUN_TESTS(argc, argv, tests);
}
