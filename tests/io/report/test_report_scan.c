// A sweep that moves a radar across a pipe, on a coarse grid.
#include "io/results/sweep_file.h"
#include "tests/support/networks.h"
#include "tests/support/pages.h"

#include <math.h>
#include <string.h>

static const char *sweep_radar(const char *options) {
    const char *folder = fresh_path("scan");
    REQUIRE_EXIT(run_program(1, "sweep %s -o %s --set dx=20mm --set centre=250MHz --set time.end=24ns %s",
                             source_path("cases/ground_radar.yaml"), folder, options),
                 0);
    return folder;
}

// A probe that sweep.h5 has left out, as it does with long ones, comes from the runs' folders.
static void check_without_the_joined_probe(const char *folder) {
    const char *path = text_of("%s/sweep.h5", folder);
    const double depth = reported_echo_depth(folder);
    wm_sweep_table table;
    REQUIRE_OK(wm_sweep_file_read(path, &table));
    wm_probe_tables_free(&table.probes);
    REQUIRE_OK(wm_sweep_file_write(path, &table));
    wm_sweep_table_free(&table);
    REQUIRE_EXIT(run_program(1, "report %s", folder), 0);
    CHECK(reported_echo_depth(folder) == depth);
}

static void the_echo_lies_at_the_depth_of_ray_theory(void) {
    const char *folder =
        sweep_radar("--set depth=0.5m --set 'sweep.grid.position={from: -0.6 m, to: 0.6 m, count: 11}'");
    CHECK_NEAR(reported("depth", reported_echo_depth(folder)), hypot(0.5, 0.02), 0.025);
    CHECK_CONTAINS(read_report(folder), "at position = 0 m");
    check_without_the_joined_probe(folder);
}

static void a_source_that_stays_gives_no_depth(void) {
    const char *page =
        read_report(sweep_radar("--set 'sweep.grid={depth: {from: 0.2 m, to: 0.5 m, count: 8}}'"));
    CHECK_CONTAINS(page, "side by side");
    CHECK(!strstr(page, "less the median"));
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(the_echo_lies_at_the_depth_of_ray_theory),
                               TEST(a_source_that_stays_gives_no_depth)};
    return RUN_TESTS(argc, argv, tests);
}
