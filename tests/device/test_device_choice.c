// What `--device` chooses on an imagined host, and the commands that show the real one.
#include "tests/support/devices.h"
#include "tests/support/program.h"

#include <stdlib.h>
#include <string.h>

static const wm_device_info host[] = {
    {.name = "Many-core CPU", .platform = "PoCL", .compute_units = 512, .megahertz = 3000},
    {.name = "Integrated", .platform = "A", .is_gpu = true, .shares_host_memory = true},
    {.name = "Small Card",
     .platform = "A",
     .is_gpu = true,
     .compute_units = 20,
     .megahertz = 1000,
     .memory_identity = 1},
    {.name = "Large Card",
     .platform = "A",
     .is_gpu = true,
     .compute_units = 99,
     .megahertz = 1000,
     .memory_identity = 2},
};

static bool chooses(const char *specification, int rank, int ranks, size_t device, int expected_sharers) {
    size_t chosen = 0;
    int sharers = 0;
    REQUIRE_OK(wm_device_choose(host, WM_COUNT(host), specification, rank, ranks, &chosen, &sharers));
    return chosen == device && sharers == expected_sharers;
}

static void each_form_finds_its_device(void) {
    CHECK(chooses(NULL, 0, 1, 3, 1));
    CHECK(chooses("GPU", 0, 1, 3, 1));
    CHECK(chooses("cpu", 0, 1, 0, 1));
    CHECK(chooses("cpu:0", 0, 1, 0, 1));
    CHECK(chooses("gpu:0", 0, 1, 1, 1));
    CHECK(chooses("gpu:1", 0, 1, 2, 1));
    CHECK(chooses("2", 0, 1, 2, 1));
    CHECK(chooses("small", 0, 1, 2, 1));
}

static void ranks_share_out_the_cards(void) {
    CHECK(chooses(NULL, 0, 3, 3, 2));
    CHECK(chooses(NULL, 1, 3, 2, 1));
    CHECK(chooses("card", 2, 3, 3, 2));
    CHECK(chooses("gpu:1", 2, 3, 2, 3));
    CHECK(chooses("cpu", 1, 4, 0, 4));
}

static void no_match_lists_the_choices(void) {
    static const char *const mistakes[] = {"4",  "gpu:3", "cpu:1", "gpu:", "-1 ", "", "99999999999999999999",
                                           "tpu"};
    size_t chosen = 0;
    int sharers = 0;
    for (size_t index = 0; index < WM_COUNT(mistakes); index++)
        CHECK_FAILS(wm_device_choose(host, WM_COUNT(host), mistakes[index], 0, 1, &chosen, &sharers),
                    WM_BAD_INPUT, "3 or gpu:2 (Large Card)");
    CHECK_FAILS(wm_device_choose(host, 1, "gpu", 0, 1, &chosen, &sharers), WM_BAD_INPUT,
                "install the GPU's OpenCL driver");
    CHECK_FAILS(wm_device_require_precision(&host[1], WM_F64), WM_BAD_INPUT,
                "Integrated has no double precision");
}

static void devices_are_listed(void) {
    CHECK_CONTAINS(REQUIRE_EXIT(run_program(1, "devices"), 0).output, "(default)");
    const char *empty = text_of("OCL_ICD_VENDORS=%s OCL_ICD_FILENAMES=", scratch_path(""));
    CHECK_ERROR(run_shell("%s %s devices", empty, program_line(1)), 1, "no OpenCL device found; install");
}

static void pocl_gets_its_cache_and_its_share_of_the_cores(void) {
    if (!strstr(REQUIRE_EXIT(run_program(1, "devices"), 0).output, "Portable Computing Language")) {
        skip_test("needs PoCL");
        return;
    }
    // No folder can be made under a file, even by root.
    const char *home = write_scratch("home", "");
    CHECK_ERROR(
        run_shell("env -u POCL_CACHE_DIR -u XDG_CACHE_HOME OCL_ICD_VENDORS=pocl.icd HOME='%s' %s devices",
                  home, program_line(1)),
        1, text_of("cache folder %s/.cache/pocl/kcache, and POCL_CACHE_DIR", home));
    static const struct {
        const char *environment, *expected;
    } launches[] = {
        {"POCL_DEVICES='pthread pthread'", "cpu:1"},
        {"OMPI_COMM_WORLD_LOCAL_SIZE=9999", " 1 compute unit,"},
        {"SLURM_STEP_TASKS_PER_NODE='1(x2),9999' SLURM_NODEID=2", " 1 compute unit,"},
        {"OMPI_COMM_WORLD_LOCAL_SIZE=9999 POCL_MAX_PTHREAD_COUNT=3", " 3 compute units"},
    };
    for (size_t index = 0; index < WM_COUNT(launches); index++) {
        const program_result result = run_shell("env -u POCL_MAX_PTHREAD_COUNT %s %s devices",
                                                launches[index].environment, program_line(1));
        CHECK_CONTAINS(REQUIRE_EXIT(result, 0).output, launches[index].expected);
    }
}

static void bench_gives_every_figure(void) {
    const char *device = test_device_specification();
    const program_result result =
        REQUIRE_EXIT(run_program(1, "bench --steps 2 --only ceilings --only sph_short --only fdtd_100 %s",
                                 device ? text_of("--device '%s'", device) : ""),
                     0);
    static const char *const rows[] = {"copy", "launch", "device to host", "host to device", "scan", "sort"};
    for (size_t index = 0; index < WM_COUNT(rows); index++) {
        const char *row = strstr(result.output, text_of("\n  %s", rows[index]));
        const size_t label_width = 47;
        CHECK(row && strtod(row + label_width, NULL) > 0);
    }
    CHECK_CONTAINS(result.output, "82350 particles      2 steps");
    CHECK_CONTAINS(result.output, "1000000 cells          2 steps");
    const char *times = strstr(result.output, "\n  fdtd_100 ");
    char *rest = NULL;
    const double seconds = times ? strtod(times + strlen("\n  fdtd_100 "), &rest) : 0;
    static const char label[] = " s to the answer,";
    CHECK(rest && strncmp(rest, label, strlen(label)) == 0 && seconds > strtod(rest + strlen(label), NULL));
    CHECK_CONTAINS(result.output, "% of the limit of ");
    CHECK(result.errors[0] == '\0');
    CHECK_ERROR(run_program(2, "bench --only sph"), 2, "there is no benchmark 'sph'");
    CHECK_ERROR(run_program(1, "bench --device nothing"), 2, "no OpenCL device matches 'nothing'");
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(each_form_finds_its_device),
                               TEST(ranks_share_out_the_cards),
                               TEST(no_match_lists_the_choices),
                               TEST(devices_are_listed),
                               TEST(pocl_gets_its_cache_and_its_share_of_the_cores),

                               TEST(bench_gives_every_figure)};
    return RUN_TESTS(argc, argv, tests);
}
