#include "io/csv/probe_csv.h"
#include "io/files/files.h"
#include "io/files/seal.h"
#include "io/formats/summary.h"
#include "tests/support/run_folder.h"

#include <math.h>
#include <string.h>

static void probe_values_round_trip(void) {
    enum { ROWS = 5000 };
    static const wm_probe_column columns[] = {{"time", "s"}, {"pressure", "Pa"}};
    static double values[2 * ROWS] = {0.1, -NAN, -0.0, -INFINITY, 1e22, 0x1p-1074};
    uint64_t seed = 1;
    for (size_t index = 6; index < WM_COUNT(values); index++)
        values[index] = ldexp(random_unit(&seed) - 0.5, (int)(random_bits(&seed) % 2000) - 1000);
    const wm_probe_table table = {"gauge", columns, 2, .values = {values, WM_COUNT(values), 0}};
    const char *path = fresh_path("probe");
    REQUIRE_OK(wm_probe_csv_update(&(wm_growing_file){0}, path, &table));
    CHECK_CONTAINS(read_file(path, NULL), "time,pressure\n0.1,nan\n-0,-inf\n1e+22,");
    const probe_column time = read_csv_column(path, "time"), pressure = read_csv_column(path, "pressure");
    REQUIRE(time.count == ROWS);
    size_t right = 0;
    for (size_t row = 1; row < ROWS; row++)
        right += time.values[row] == values[2 * row] && pressure.values[row] == values[2 * row + 1];
    CHECK(right == ROWS - 1);
}

static void any_title_stays_one_json_string(void) {
    const char *path = fresh_path("summary");
    const wm_summary summary = {
        .title = "\"a\\b\"\n  \"steps\": 9, \xc2\xb5m \xb5m \xed\xa0\x80 \xe2\x82", .steps = 4, .time = NAN};
    char value[256];
    REQUIRE_OK(wm_summary_write(path, &summary));
    REQUIRE_OK(wm_summary_read(path, "title", value, sizeof value));
    CHECK(strcmp(value, "\\\"a\\\\b\\\"\\n  \\\"steps\\\": 9, \xc2\xb5m \ufffdm \ufffd\ufffd\ufffd "
                        "\ufffd\ufffd") == 0);
    CHECK(wm_summary_read(path, "steps", value, sizeof value) == WM_OK && strcmp(value, "4") == 0);
    CHECK(wm_summary_read(path, "time", value, sizeof value) == WM_OK && strcmp(value, "null") == 0);
}

static void a_summary_is_read_in_any_layout(void) {
    static const char text[] =
        "{\"time\":0.1,\"reached_end\":true,\"warnings\":[\n\"\\u00b5 \\\"a\\\"\",\n\"b\"],"
        "\"status\" : \"finished\"}";
    char value[32];
    CHECK(wm_summary_is_finished(text) && wm_summary_says(text, "time", "0.1"));
    wm_summary_find_lines(text, "warnings", value, sizeof value);
    CHECK(strcmp(value, "\u00b5 \"a\"\nb") == 0);
    CHECK(!wm_summary_find(text, "steps", value, sizeof value));
    CHECK(!wm_summary_find("{\n  \"steps\": 4,\n  \"ti", "steps", value, sizeof value));
}

static bool is_sound(const char *path, const char *bytes, size_t size) {
    char damage[256];
    remove_tree(path);
    write_bytes(path, bytes, size);
    REQUIRE_OK(wm_seal_check(NULL, path, damage, sizeof damage));
    return !damage[0];
}

static void a_seal_shows_every_flipped_bit_and_every_cut(void) {
    enum { SIZE = WM_SEAL_BYTES + 45 };
    const char *path = fresh_path("sealed");
    char zeros[SIZE] = {0};
    write_bytes(path, zeros, SIZE);
    REQUIRE_OK(wm_seal_apply(NULL, path));
    char *bytes = read_file(path, NULL);
    CHECK(is_sound(path, bytes, SIZE) && !is_sound(path, bytes, SIZE + 1));
    size_t missed = 0;
    for (size_t place = 0; place < SIZE; place++) {
        missed += is_sound(path, bytes, place);
        for (int bit = 0; bit < 8; bit++) {
            const char kept = bytes[place];
            bytes[place] = (char)(kept ^ 1 << bit);
            missed += is_sound(path, bytes, SIZE);
            bytes[place] = kept;
        }
    }
    CHECK(missed == 0);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(probe_values_round_trip), TEST(any_title_stays_one_json_string),
                                      TEST(a_summary_is_read_in_any_layout),
                                      TEST(a_seal_shows_every_flipped_bit_and_every_cut)};
    return RUN_TESTS(argc, argv, tests);
}
