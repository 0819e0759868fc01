// `diff` on files made for the purpose. No OpenCL device is within its reach.
#include "io/hdf5/output_file.h"
#include "tests/support/program.h"

#include <math.h>
#include <string.h>

// Two pieces of the comparison, and a little more.
enum { WIDTH = 1100, HEIGHT = 1000, PLANES = 2 };

typedef struct variant {
    float corner, zero; // two values of the field, which is otherwise 100
    int64_t count;
    uint32_t position;
    const char *unit;
    bool has_extra;
} variant;

static const variant usual = {.corner = 1, .count = 7, .position = 4000000000, .unit = "Pa"};

static const char *write_variant(variant chosen) {
    static float field[PLANES][HEIGHT][WIDTH];
    static double timing;
    const char *path = fresh_path("file");
    for (size_t index = 0; index < sizeof field / sizeof(float); index++)
        ((float *)field)[index] = 100;
    field[0][0][0] = NAN;
    field[0][0][1] = chosen.zero;
    field[1][999][1098] = chosen.corner;
    timing++;
    const wm_hdf5_shape shape = {WM_F32, 1, 3, {WIDTH, HEIGHT, PLANES}};
    wm_output_file file;
    wm_output_dataset dataset;
    REQUIRE_OK(wm_output_file_create(NULL, path, &(wm_hdf5_format){.name = "test", .version = 1}, &file));
    REQUIRE_OK(wm_output_dataset_create(&file, "state/field", &shape, chosen.unit, &dataset));
    REQUIRE_OK(wm_output_dataset_write(&dataset, &(wm_region){.size = {WIDTH, HEIGHT, PLANES}}, field));
    wm_output_dataset_close(&dataset);
    REQUIRE_OK(wm_output_values(&file, "running_count", WM_I64, 1, &chosen.count, NULL));
    REQUIRE_OK(wm_output_values(&file, "run/seconds", WM_F64, 1, &timing, NULL));
    REQUIRE_OK(wm_output_values(&file, "position", WM_U32, 1, &chosen.position, "fixed point"));
    if (chosen.has_extra)
        REQUIRE_OK(wm_output_values(&file, "extra", WM_I64, 0, NULL, NULL));
    REQUIRE_OK(wm_output_file_close(&file, WM_OK));
    REQUIRE_OK(wm_file_publish(path));
    return path;
}

static program_result run_diff(const char *first, const char *second, const char *options) {
    return run_shell("OCL_ICD_VENDORS=/nonexistent %s diff %s %s %s", program_line(1), first, second,
                     options);
}

static void check_diff(variant changed, const char *options, int status, const char *part) {
    static const char *first;
    first = first ? first : write_variant(usual);
    const char *second = write_variant(changed);
    CHECK_CONTAINS(REQUIRE_EXIT(run_diff(first, second, options), status).output, part);
    remove_tree(second);
}

static void every_bit_counts_but_timing_does_not(void) {
    check_diff(usual, "", 0, "identical");
    variant changed = usual;
    changed.corner = nextafterf(1, 2);
    check_diff(changed, "", 1,
               "/state/field: 1 of 2200000 values differ, most at [1, 999, 1098]: 1 and 1.00000012");
    changed = usual;
    changed.zero = -0.0F;
    check_diff(changed, "", 1, "0 and -0");
    check_diff(changed, "--tolerance 0", 0, "within the tolerance");
}

static void the_tolerance_is_a_share_of_the_largest_magnitude(void) {
    variant changed = usual;
    changed.corner = 2;
    check_diff(changed, "--tolerance 0.011", 0, "within the tolerance");
    check_diff(changed, "--tolerance 0.009", 1, "apart by 1");
    changed.corner = NAN;
    check_diff(changed, "--tolerance 1000", 1, "1 and nan");
    changed = usual;
    changed.count = 8;
    check_diff(changed, "--tolerance 1", 1, "/running_count: 1 of 1 values differ, first at [0]: 7 and 8");
    changed = usual;
    changed.position++;
    check_diff(changed, "", 1, "4000000000 and 4000000001");
    check_diff(changed, "--tolerance 1e-9", 0, "within the tolerance");
}

static void missing_items_and_attributes_are_named(void) {
    variant changed = usual;
    changed.has_extra = true;
    check_diff(changed, "", 1, "/extra: only in");
    changed = usual;
    changed.unit = "mm";
    check_diff(changed, "", 1, "/state/field@units");
}

static void what_cannot_be_compared_is_bad_input(void) {
    const char *text = write_scratch("text.h5", "not HDF5");
    CHECK_ERROR(run_diff(text, text, ""), 2, "cannot read");
    CHECK_ERROR(run_diff(scratch_path(""), text, ""), 2, "holds no checkpoint.h5");
    CHECK_ERROR(run_diff(text, scratch_path("absent"), ""), 2, "no file or folder");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {
        TEST(every_bit_counts_but_timing_does_not), TEST(the_tolerance_is_a_share_of_the_largest_magnitude),
        TEST(missing_items_and_attributes_are_named), TEST(what_cannot_be_compared_is_bad_input)};
    return RUN_TESTS(argc, argv, tests);
}
