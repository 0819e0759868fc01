// A damaged or foreign file gets an error and never a crash, from every command that reads HDF5.
#include "io/results/results.h"
#include "io/results/stored_case.h"
#include "tests/support/program.h"

#include <string.h>

// As h5py writes by default: the oldest format, with strings in a heap and a compressed dataset.
static const char *write_foreign_file(void) {
    const char *path = fresh_path("foreign"), *text = "measured";
    static const int numbers[100] = {1, 2, 3};
    const hsize_t count = WM_COUNT(numbers);
    const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t layout = H5Pcreate(H5P_DATASET_CREATE), string = H5Tcopy(H5T_C_S1);
    REQUIRE(H5Pset_chunk(layout, 1, &count) >= 0 && H5Pset_deflate(layout, 4) >= 0 &&
            H5Tset_size(string, H5T_VARIABLE) >= 0);
    const hid_t dataset = H5Dcreate2(file, "data", H5T_NATIVE_INT, H5Screate_simple(1, &count, NULL),
                                     H5P_DEFAULT, layout, H5P_DEFAULT);
    const hid_t note = H5Acreate2(dataset, "note", string, H5Screate(H5S_SCALAR), H5P_DEFAULT, H5P_DEFAULT);
    REQUIRE(H5Dwrite(dataset, H5T_NATIVE_INT, H5S_ALL, H5S_ALL, H5P_DEFAULT, numbers) >= 0 &&
            H5Awrite(note, string, &text) >= 0 &&
            H5Lcreate_soft("/", file, "loop", H5P_DEFAULT, H5P_DEFAULT) >= 0);
    REQUIRE(H5Aclose(note) >= 0 && H5Dclose(dataset) >= 0 && H5Fclose(file) >= 0);
    return path;
}

// FILE stands for the damaged copy.
static void check_damaged(const char *original, const char *const *commands, size_t command_count,
                          int trials) {
    const char *path = scratch_path("damaged.hdf");
    uint64_t seed = 7;
    int refused = 0;
    for (int trial = 0; trial < trials; trial++) {
        size_t size = 0;
        char *bytes = read_file(original, &size);
        // Most of a small file is padding, so the damage goes beside bytes that are in use.
        for (int left = 1 + trial % 3; left > 0;) {
            const size_t place = random_bits(&seed) % (size - 1);
            if (bytes[place] != 0) {
                bytes[place + random_bits(&seed) % 2] = (char)(0xFF >> random_bits(&seed) % 8);
                left--;
            }
        }
        write_bytes(path, bytes, trial % 10 == 9 ? random_bits(&seed) % size : size);
        const program_result result =
            run_shell("FILE='%s' ORIGINAL='%s'; cd '%s' && %s %s", path, original, scratch_path(""),
                      program_line(1), commands[(size_t)trial % command_count]);
        record_check(result.status <= 2 && (result.status < 2 || strstr(result.errors, "error: ")), __FILE__,
                     __LINE__, "trial %d gave %d: %s", trial, result.status, result.errors);
        refused += result.status == 2;
    }
    CHECK(refused > trials / 4);
}

static void foreign_files(void) {
    static const char *const commands[] = {"diff $FILE $ORIGINAL", "info $FILE"};
    const char *path = write_foreign_file();
    REQUIRE_EXIT(run_program(1, "diff %s %s", path, path), 0);
    CHECK_ERROR(run_program(1, "info %s", path), 2, "error: ");
    CHECK_ERROR(run_program(1, "export %s -o %s.csv", path, fresh_path("table")), 2, "error: ");
    check_damaged(path, commands, WM_COUNT(commands), 30);
}

static void snapshots_and_results(void) {
    static const char *const of_snapshots[] = {"sample $FILE --point 0.01,0.01", "info $FILE",
                                               "export $FILE -o table.csv"};
    static const char *const of_results[] = {"diff $FILE $ORIGINAL", "info $FILE"};
    check_damaged(source_path("tests/io/kept/version_1/fdtd/snapshots/fields_000000.hdf"), of_snapshots,
                  WM_COUNT(of_snapshots), 30);
    check_damaged(source_path("tests/io/kept/version_1/sph/results.h5"), of_results, WM_COUNT(of_results),
                  20);
}

// Converting this attribute, whose integers claim more bits than they have, would overrun the stack.
static void a_fault_that_the_library_misses(void) {
    size_t size = 0;
    char *bytes = read_file(source_path("tests/io/kept/version_1/fdtd/snapshots/fields_000000.hdf"), &size);
    enum { PRECISION_PLACE = 1434 };
    bytes[PRECISION_PLACE] = (char)128;
    write_bytes(scratch_path("wide.hdf"), bytes, size);
    CHECK_ERROR(run_program(1, "sample %s --point 0.01,0.01", scratch_path("wide.hdf")), 2, "damaged");
}

static void check_called_new(const char *path) {
    CHECK_ERROR(run_program(1, "info %s", path), 2, "its format may be too new for HDF5");
    CHECK_ERROR(run_program(1, "check '%s' --set fdtd.bodies.ground.voxels.file=%s",
                            source_path("cases/voxel_ground.yaml"), path),
                2, "save it in the default format");
}

static void a_superblock_from_the_future(void) {
    enum { VERSION_PLACE = 8 };
    size_t size = 0;
    char *bytes = read_file(source_path("cases/voxel_ground.h5"), &size);
    bytes[VERSION_PLACE] = 99;
    write_bytes(scratch_path("future.h5"), bytes, size);
    check_called_new(scratch_path("future.h5"));
}

// From h5py on HDF5 2.0, with libver="latest" and gzip.
static void a_dataset_in_a_newer_format(void) {
    if (H5_VERS_MAJOR >= 2)
        skip_test("this HDF5 reads that format");
    else
        check_called_new(source_path("tests/io/hdf5/format_2_0.h5"));
}

typedef enum storage { UNWRITTEN, VAST, SPARSE, LINKED, RAW, VIRTUAL, STORAGE_COUNT } storage;

static void write_voxels(const char *path, storage kind) {
    const char *example = source_path("cases/voxel_ground.h5");
    const hsize_t side = kind == VAST ? 40000 : kind == SPARSE ? 30000 : 4, size[] = {side, side};
    const hid_t file = H5Fcreate(path, H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t layout = H5Pcreate(H5P_DATASET_CREATE), space = H5Screate_simple(2, size, NULL);
    REQUIRE(kind != SPARSE || H5Pset_chunk(layout, 2, (hsize_t[]){4, 4}) >= 0);
    REQUIRE(kind != RAW || H5Pset_external(layout, example, 0, 16) >= 0);
    REQUIRE(kind != VIRTUAL || H5Pset_virtual(layout, space, "missing.h5", "data", space) >= 0);
    REQUIRE(kind == LINKED ? H5Lcreate_external(example, "data", file, "data", H5P_DEFAULT, H5P_DEFAULT) >= 0
                           : H5Dclose(H5Dcreate2(file, "data", H5T_NATIVE_INT8, space, H5P_DEFAULT, layout,
                                                 H5P_DEFAULT)) >= 0);
    if (kind == SPARSE) {
        const hid_t dataset = H5Dopen2(file, "data", H5P_DEFAULT);
        REQUIRE(H5Dwrite_chunk(dataset, H5P_DEFAULT, 0, (hsize_t[]){0, 0}, 16, (char[16]){1}) >= 0 &&
                H5Dclose(dataset) >= 0);
    }
    REQUIRE(H5Fclose(file) >= 0);
}

static void voxels_must_be_in_their_file(void) {
    static const char *const messages[STORAGE_COUNT] = {"no values were written",
                                                        "must have from 1 to 1.07e+09",
                                                        "more than 2000 for each byte",
                                                        "in another file",
                                                        "in another file",
                                                        "in another file"};
    for (storage kind = UNWRITTEN; kind < STORAGE_COUNT; kind++) {
        const char *path = fresh_path("voxels");
        write_voxels(path, kind);
        CHECK_ERROR(run_program(1, "check '%s' --set fdtd.bodies.ground.voxels.file=%s",
                                source_path("cases/voxel_ground.yaml"), path),
                    2, messages[kind]);
    }
}

// The stored case of a stranger's run could otherwise take in any file of the reader's.
static void stored_runs_name_no_other_files(void) {
    for (storage kind = LINKED; kind < STORAGE_COUNT; kind++) {
        const char *path = fresh_path("results");
        write_voxels(path, kind);
        const hid_t file = H5Fopen(path, H5F_ACC_RDWR, H5P_DEFAULT), space = H5Screate(H5S_SCALAR);
        const hid_t text = wm_hdf5_string_type(strlen(wm_results_format.name), H5T_CSET_UTF8);
        const hid_t name = H5Acreate2(file, WM_FORMAT_ATTRIBUTE, text, space, H5P_DEFAULT, H5P_DEFAULT);
        const hid_t version =
            H5Acreate2(file, WM_FORMAT_VERSION_ATTRIBUTE, H5T_NATIVE_INT64, space, H5P_DEFAULT, H5P_DEFAULT);
        REQUIRE(H5Awrite(name, text, wm_results_format.name) >= 0 &&
                H5Awrite(version, H5T_NATIVE_INT64, &wm_results_format.version) >= 0 && H5Aclose(name) >= 0 &&
                H5Aclose(version) >= 0 && H5Fclose(file) >= 0);
        wm_input_hdf5 input;
        CHECK_FAILS(wm_input_open(path, &wm_results_format, &input), WM_BAD_INPUT, "lies in another file");
        wm_input_close(&input);
    }
    const char text[] = "{wavemote: 1, domain: {min: [0, 0], max: [1, 1]}, time: {end: 1}, "
                        "sph: {spacing: 0.1, fluids: {pool: {material: water, where: x < 2}}}}";
    const char *named = text_of("sph.calcs={mine: {file: '%s'}}", source_path("cases/dye.cl"));
    const wm_stored_case stored = {.files = &(wm_input_file){"case.yaml", text, strlen(text)},
                                   .file_count = 1,
                                   .overrides = &named,
                                   .override_count = 1};
    wm_case *description = NULL;
    CHECK_FAILS(wm_stored_case_describe(&stored, &description), WM_BAD_INPUT,
                "is not among the files that were stored");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(foreign_files),
                                      TEST(snapshots_and_results),
                                      TEST(a_fault_that_the_library_misses),
                                      TEST(a_superblock_from_the_future),
                                      TEST(a_dataset_in_a_newer_format),
                                      TEST(voxels_must_be_in_their_file),
                                      TEST(stored_runs_name_no_other_files)};
    return RUN_TESTS(argc, argv, tests);
}
