// Snapshots in the readers that users have. Debian's python3-h5py and python3-paraview provide them.
#include "tests/support/toy_model.h"

#define PYTHON "/usr/bin/python3"

static void check_with(const char *module) {
    // The last has no particles, and a 2-D grid comes before it.
    static const struct { int ranks, particles, planes; } runs[] = {{1, 1000, 3}, {3, 1000, 1}, {2, 0, 2}};
    if (run_shell(PYTHON " -c 'import %s'", module).status != 0) {
        skip_test(text_of(PYTHON " has no %s", module));
        return;
    }
    const char *case_path = write_toy_case("snapshots: {every: 0.3 s}");
    for (size_t index = 0; index < WM_COUNT(runs); index++) {
        const char *folder = fresh_path("run");
        REQUIRE_EXIT(run_shell("TOY_PARTICLES=%d TOY_PLANES=%d %s run %s -o %s", runs[index].particles,
                               runs[index].planes, program_line(runs[index].ranks), case_path, folder),
                     0);
        REQUIRE_EXIT(run_shell(PYTHON " -m json.tool %s/summary.json", folder), 0);
        const program_result read =
            run_shell(PYTHON " '%s' %s %s %d %d", source_path("tests/io/hdf5/read_toy_snapshots.py"), module,
                      folder, runs[index].particles, runs[index].planes);
        record_check(read.status == 0 && !read.errors[0], __FILE__, __LINE__, "%s: %s", read.command,
                     read.errors);
    }
}

static void h5py_reads_snapshots(void) {
    check_with("h5py");
}

static void paraview_reads_snapshots(void) {
    check_with("paraview");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(h5py_reads_snapshots), TEST(paraview_reads_snapshots)};
    return RUN_TOY_TESTS(argc, argv, tests);
}
