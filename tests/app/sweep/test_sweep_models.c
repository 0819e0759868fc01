// Sweeps of the example cases, with the real models.
#include "tests/support/run_folder.h"

#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static const char *sweep_grating(int ranks, const char *folder, const char *options) {
    REQUIRE_EXIT(
        run_program(ranks, "sweep %s -o %s %s", source_path("cases/gold_grating.yaml"), folder, options), 0);
    return read_file(text_of("%s/sweep.csv", folder), NULL);
}

static const char *plain_folder(void) {
    static const char *folder;
    if (!folder)
        sweep_grating(1, folder = fresh_path("sweep"), "");
    return folder;
}

static void the_table_is_the_same_however_it_is_made(void) {
    const char *table = read_file(text_of("%s/sweep.csv", plain_folder()), NULL);
    CHECK_CONTAINS(table, "run,width,thickness,status,lowest_T,dip\n0,1e-07,2e-08,finished,");
    CHECK(strcmp(table, sweep_grating(3, fresh_path("sweep"), "")) == 0);

    const char *sharded = fresh_path("sweep");
    sweep_grating(1, sharded, "--shard 1/2");
    CHECK(strcmp(table, sweep_grating(2, sharded, "--shard 0/2 --ranks-per-run 2")) == 0);

    const char *killed = fresh_path("sweep"), *options = "--set checkpoint.steps=2000";
    const background_job job = start_shell("%s sweep %s -o %s %s", program_line(1),
                                           source_path("cases/gold_grating.yaml"), killed, options);
    wait_for_file(&job, text_of("%s/runs/0002/checkpoint.h5", killed));
    REQUIRE(kill(job.id, SIGKILL) == 0);
    REQUIRE_EXIT(wait_for_job(&job), 128 + SIGKILL);
    CHECK(strcmp(table, sweep_grating(1, killed, options)) == 0);
}

static void each_row_equals_a_single_run(void) {
    const char *table = text_of("%s/sweep.csv", plain_folder());
    for (int run = 0; run < 6; run++) {
        const char *single =
            run_case(1, source_path("cases/gold_grating.yaml"),
                     text_of("--set width=%dnm --set thickness=%dnm", 100 + run / 2 * 50, 20 + run % 2 * 20));
        const probe_column values = read_probe(single, "T", "transmittance");
        size_t lowest = 0;
        for (size_t row = 0; row < values.count; row++)
            lowest = values.values[row] < values.values[lowest] ? row : lowest;
        CHECK(read_csv_column(table, "lowest_T").values[run] == values.values[lowest]);
        CHECK(read_csv_column(table, "dip").values[run] ==
              read_probe(single, "T", "wavelength").values[lowest]);
    }
}

// Each program that is built leaves its source under a name that is a checksum of it. Runs that share a GPU
// would add merged ones.
static size_t count_programs(const char *name, const char *options) {
    const char *dump = fresh_path("kernels");
    REQUIRE_EXIT(run_shell("WAVEMOTE_DUMP_KERNELS=%s %s sweep %s --runs-at-once 1 -o %s %s", dump,
                           program_line(1), source_path(name), fresh_path("sweep"), options),
                 0);
    return list_folder(dump).count;
}

static void only_the_first_run_compiles(void) {
    static const char *const sweeps[][2] = {
        {"cases/gold_grating.yaml", "--set time.end=5fs"},
        {"cases/poiseuille.yaml",
         "--set time.end=5ms --set 'sweep.grid={peak: [1 mm/s, 2 mm/s], across: [20, 30]}'"}};
    for (size_t index = 0; index < WM_COUNT(sweeps); index++) {
        const size_t first = count_programs(sweeps[index][0], text_of("%s --shard 0/9", sweeps[index][1]));
        CHECK(first > 0 && count_programs(sweeps[index][0], sweeps[index][1]) == first);
    }
}

// `at_once` runs share the device.
static void check_shared_runs(const char *name, const char *options, int runs, int at_once) {
    const char *alone = fresh_path("sweep"), *shared = fresh_path("sweep");
    const char *command = text_of("sweep %s %s", source_path(name), options);
    REQUIRE_EXIT(run_program(1, "%s -o %s --runs-at-once 1", command, alone), 0);
    const program_result result =
        REQUIRE_EXIT(run_program(1, "%s -o %s --runs-at-once %d", command, shared, runs), 0);
    CHECK_CONTAINS(result.errors, text_of("%d at a time", at_once));
    CHECK_CONTAINS(result.errors, "; 0 launches went alone");
    for (int run = 0; run < runs; run++)
        CHECK_SAME_RUNS(text_of("%s/runs/%04d", alone, run), text_of("%s/runs/%04d", shared, run));
}

static void small_grids_share_the_device_with_the_same_bits(void) {
    check_shared_runs("cases/gold_grating.yaml",
                      "--set time.end=5fs --set 'sweep.grid={period: [300 nm, 320 nm, 700 nm]}'", 3, 3);
}

// As on an NVIDIA GPU.
static void tiles_share_the_device_with_the_same_bits(void) {
    REQUIRE(setenv("WAVEMOTE_FDTD_TUNING", "steps=3 lanes=4 whole_rows=0", 1) == 0);
    check_shared_runs(
        "cases/gold_grating.yaml",
        "--set time.end=3fs --set fdtd.update=fused --set 'sweep.grid={period: [300 nm, 700 nm]}'", 2, 2);
    unsetenv("WAVEMOTE_FDTD_TUNING");
}

static void a_large_run_goes_alone(void) {
    check_shared_runs("cases/dipole_3d.yaml", "--set time.end=20ps --set 'sweep.grid={n: [66, 160, 70]}'", 3,
                      2);
}

static void particles_and_coupled_runs_share_the_device_with_the_same_bits(void) {
    check_shared_runs("cases/dam_break_2d.yaml",
                      "--set time.end=0.1s --set 'sweep.grid={across: [10, 14, 20]}'", 3, 3);
    static const char *const names[] = {"bodies", "coupled_heating", "fdtd_bloch", "fdtd_circuit",
                                        "gas",    "open_flow",       "own_calcs",  "own_grid_calcs"};
    for (size_t index = 0; index < WM_COUNT(names); index++)
        check_shared_runs(text_of("tests/kernels/cases/%s.yaml", names[index]),
                          "--set 'sweep.grid={title: [a, b]}'", 2, 2);
}

static void bench_times_a_sweep_and_leaves_no_file(void) {
    const char *folder = fresh_path("bench");
    const program_result result =
        run_shell("mkdir %s && cd %s && %s bench --only sweep_fdtd", folder, folder, program_line(2));
    CHECK_CONTAINS(REQUIRE_EXIT(result, 0).output, " s to the answer of 200 runs");
    CHECK(result.errors[0] == '\0' && list_folder(folder).count == 0);
}

// A slab of index n and thickness d transmits 1 / (1 + (n - 1 / n)^2 sin^2(2 pi n d / wavelength) / 4).
static void extrapolation_finds_the_exact_transmittance_of_a_slab(void) {
    const char *path = write_case(
        "wavemote: 1\nparameters: {cells: 10}\ndomain: {min: [-1 um, 0], max: [1 um, 0.2 "
        "um]}\ntime: {end: 150 fs}\n"
        "materials: {glass: {index: 2}}\nfdtd:\n  spacing: 0.4 um / cells\n  boundaries: {x: pml, "
        "y: periodic}\n"
        "  bodies: {slab: {material: glass, box: {min: [-0.2 um, -1 um], max: [0.2 um, 1 um]}}}\n"
        "  sources: {light: {plane_wave: {x: -0.8 um, direction: +x}, field: Ey, pulse: "
        "{wavelength: [1 um, 2 um]}}}\n"
        "probes: {T: {transmittance: {x: 0.6 um}, wavelength: [1.1 um, 1.8 um]}}\n"
        "sweep: {convergence: {cells: [12, 16, 32]}, collect: {a: 'at(T, 1.1 um)', b: 'at(T, 1.8 um)'}}\n");
    const char *folder = fresh_path("sweep"), *estimates = text_of("%s/convergence.csv", folder);
    REQUIRE_EXIT(run_program(1, "sweep %s -o %s", path, folder), 0);
    for (int row = 0; row < 2; row++) {
        const double exact = 1 / (1 + pow(1.5 * sin(2 * WM_PI * 2 * 0.4 / (row == 0 ? 1.1 : 1.8)), 2) / 4);
        CHECK_NEAR(read_csv_column(estimates, "order").values[row], 2, 0.1);
        CHECK_NEAR(read_csv_column(estimates, "extrapolated").values[row], exact,
                   0.1 * fabs(read_csv_column(estimates, "finest").values[row] - exact));
    }
}

int main(int argc, char **argv) {
    static const test_case tests[] = {
        TEST(the_table_is_the_same_however_it_is_made),
        TEST(each_row_equals_a_single_run),
        TEST(only_the_first_run_compiles),
        TEST(small_grids_share_the_device_with_the_same_bits),
        LONG_TEST(tiles_share_the_device_with_the_same_bits),
        LONG_TEST(a_large_run_goes_alone),
        LONG_TEST(particles_and_coupled_runs_share_the_device_with_the_same_bits),
        LONG_TEST(bench_times_a_sweep_and_leaves_no_file),
        LONG_TEST(extrapolation_finds_the_exact_transmittance_of_a_slab)};
    return RUN_TESTS(argc, argv, tests);
}
