// Fills a sphere of a million triangles with particles, 100 across, and prints the processor time.
#include "tests/support/geometry_files.h"
#include "tests/support/program.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static const char ball_case[] = "wavemote: 1\n"
                                "domain: {min: [0, 0, 0], max: [1, 1, 1]}\n"
                                "time: {end: 1 s}\n"
                                "sph:\n"
                                "  spacing: 10 mm\n"
                                "  sound_speed: 10\n"
                                "  boundaries: open\n"
                                "  fluids: {ball: {material: water, stl: ball.stl}}\n";

static double seconds_of_children(void) {
    struct rusage usage;
    REQUIRE(getrusage(RUSAGE_CHILDREN, &usage) == 0);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-6 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

// `check` reads the mesh and visits every site twice.
static void fill(const char *what, wm_input_file file) {
    save_file(file);
    const double start = seconds_of_children();
    const program_result result = REQUIRE_EXIT(run_program(1, "check %s", write_case(ball_case)), 0);
    const char *count = strstr(result.output, "particles: ");
    REQUIRE(count);
    const double share = 1e-6 * strtod(count + strlen("particles: "), NULL) / (WM_PI / 6);
    printf("\n    %s: %.1f s, volume %+.3f%%", what, seconds_of_children() - start, 100 * (share - 1));
    CHECK_NEAR(share, 1, 0.02);
}

static void a_million_triangles_are_filled(void) {
    wm_facets facets = {0};
    add_ball(&facets, (double[]){0.5, 0.5, 0.5}, 0.5, 289);
    fill("binary", binary_stl("ball.stl", &facets));
    fill("ASCII", ascii_stl("ball.stl", &facets));
    uint64_t seed = 1;
    for (int fault = 0; fault < 1000; fault++) {
        flip_facet(&facets.items[random_bits(&seed) % facets.count]);
        const size_t lost = random_bits(&seed) % facets.count;
        facets.items[lost] = facets.items[--facets.count];
    }
    fill("binary, with 1000 holes and 1000 flipped faces", binary_stl("ball.stl", &facets));
    free(facets.items);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(a_million_triangles_are_filled)};
    return RUN_TESTS(argc, argv, tests);
}
