// The build's search for HDF5, where pkg-config knows only a serial one.
#include "tests/support/program.h"

static program_result configure_and_build(const char *options) {
    write_scratch("H5pubconf.h", "");
    write_scratch("hdf5.pc", text_of("Name: HDF5\nDescription: serial\nVersion: 1.14.0\nCflags: -I%s\n",
                                     scratch_path("")));
    write_scratch("main.c", "#include <hdf5.h>\n"
                            "int main(void) { return H5Pset_fapl_mpio(0, MPI_COMM_NULL, MPI_INFO_NULL); }\n");
    write_scratch(
        "CMakeLists.txt",
        text_of("cmake_minimum_required(VERSION 3.20)\nproject(user C)\nfind_package(PkgConfig)\n"
                "include(\"%s\")\nadd_executable(main main.c)\ntarget_link_libraries(main parallel_hdf5)\n",
                source_path("cmake/hdf5.cmake")));
    return run_shell("cd '%s' && env -u PKG_CONFIG_PATH PKG_CONFIG_LIBDIR=$PWD CC=mpicc cmake -B build %s && "
                     "cmake --build build",
                     scratch_path(""), options);
}

static void a_serial_one_is_refused(void) {
    CHECK_ERROR(configure_and_build("-DCMAKE_DISABLE_FIND_PACKAGE_HDF5=ON"), 1, "No parallel HDF5 was found");
}

static void the_parallel_one_is_found_beside_it(void) {
    if (run_shell("hash h5pcc").status != 0)
        skip_test("h5pcc is not on the PATH");
    else
        REQUIRE_EXIT(configure_and_build("-DCMAKE_DISABLE_FIND_PACKAGE_HDF5=OFF"), 0);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(a_serial_one_is_refused),
                                      TEST(the_parallel_one_is_found_beside_it)};
    return RUN_TESTS(argc, argv, tests);
}
