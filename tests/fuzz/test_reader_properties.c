// Seeded property tests of the readers: damaged input is read or refused, and any dialect gives the values.
#include "io/csv/csv.h"
#include "io/files/files.h"
#include "tests/support/exercises.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <string.h>

#define ONE_OF(choices, seed) ((choices)[random_bits(seed) % WM_COUNT(choices)])

// Cuts out a few bytes, and puts a token or a piece from elsewhere in their place.
static void damage(const char *bytes, size_t size, uint64_t *seed, wm_text *damaged) {
    static const char *const tokens[] = {"",  "",   "0",  "-1", "1e308", "1e-320", "99999999999",
                                         ",", ";",  "\n", "\t", " ",     "\"",     "(",
                                         ")", "[]", "{}", "x",  "^",     "\xFF"};
    const size_t cut = random_bits(seed) % size, from = random_bits(seed) % size;
    const size_t dropped = random_bits(seed) % 5, copied = random_bits(seed) % 40;
    const size_t end = WM_MIN(cut + dropped, size);
    wm_text_append(damaged, bytes, cut);
    if (random_bits(seed) % 4 == 0)
        wm_text_append(damaged, bytes + from, WM_MIN(copied, size - from));
    else
        wm_text_print(damaged, "%s", ONE_OF(tokens, seed));
    wm_text_append(damaged, bytes + end, size - end);
}

static void check_damaged(reader_exercise *exercise, const char *folder, const char *ending, int trials) {
    const name_list names = list_folder(source_path(folder));
    size_t total = 0;
    accepted_inputs = 0;
    for (size_t index = 0; index < names.count; index++) {
        if (!wm_path_has_ending(names.names[index], ending))
            continue;
        size_t size = 0;
        const char *bytes = read_file(source_path(text_of("%s/%s", folder, names.names[index])), &size);
        uint64_t seed = wm_hash_bytes(names.names[index], strlen(names.names[index]));
        for (int trial = 0; trial < trials; trial++, total++) {
            wm_text damaged = {0};
            damage(bytes, size, &seed, &damaged);
            const char *fault = exercise(wm_text_string(&damaged), damaged.length);
            record_check(!fault, __FILE__, __LINE__, "%s, trial %d: %s", names.names[index], trial,
                         fault ? fault : "");
            wm_text_free(&damaged);
        }
    }
    CHECK(total > 0 && accepted_inputs > total / 50);
}

static void damaged_cases(void) {
    check_damaged(exercise_case, "cases", ".yaml", 60);
    check_damaged(exercise_case, "tests/kernels/cases", ".yaml", 150);
}

static void damaged_expressions(void) {
    check_damaged(exercise_expression, "tests/fuzz/seeds/expression", ".txt", 3000);
}

static void damaged_calcs(void) {
    check_damaged(exercise_calc, "tests/kernels/cases", ".cl", 300);
}

static void damaged_tables(void) {
    check_damaged(exercise_csv, "tests/fuzz/seeds/csv", ".csv", 1000);
    check_damaged(exercise_index, "tests/fuzz/seeds/index", ".yml", 1500);
}

static void damaged_shapes(void) {
    check_damaged(exercise_stl, "tests/fuzz/seeds/stl", ".stl", 300);
    check_damaged(exercise_bed, "tests/fuzz/seeds/bed", ".grid", 1000);
    // A damaged array has up to half a million copies, which takes seconds, so array.gdsii is left to the
    // fuzzer.
    check_damaged(exercise_gdsii, "tests/fuzz/seeds/gdsii", ".gds", 600);
}

enum { ROWS = 6 };

// Writes hundredths of a millimetre in a dialect that the seed chooses.
static void write_table(const int hundredths[ROWS], uint64_t *seed, wm_text *text) {
    static const char *const starts[] = {"", "\xEF\xBB\xBF"}, *const ends[] = {"\n", "\r\n", "\r"};
    static const char *const titles[] = {"", "Flume test", "# measured in May"}, *const quotes[] = {"", "\""};
    static const char *const minuses[] = {"-", "\u2212"}, *const pads[] = {"", " ", "\u00a0"};
    static const char *const headings[] = {"depth (mm)", "Depth [mm]", "depth_mm"};
    static const char *const marks[][2] = {{",", "."}, {";", ","}, {";", "."}, {"\t", "."}, {"\t", ","}};
    const char *end = ONE_OF(ends, seed), *quote = ONE_OF(quotes, seed), *minus = ONE_OF(minuses, seed);
    const char *const *mark = ONE_OF(marks, seed), *pad = ONE_OF(pads, seed);
    wm_text_print(text, "%s", ONE_OF(starts, seed));
    wm_text_print(text, "%s%s", ONE_OF(titles, seed), end);
    wm_text_print(text, "row%s%s%s%s%s", mark[0], quote, ONE_OF(headings, seed), quote, end);
    for (int row = 0; row < ROWS; row++) {
        const int size = hundredths[row] < 0 ? -hundredths[row] : hundredths[row];
        wm_text_print(text, "%d%s%s%s%s%d%s%02d%s%s%s", row, mark[0], pad, quote,
                      hundredths[row] < 0 ? minus : "", size / 100, mark[1], size % 100, quote, end,
                      random_bits(seed) % 4 == 0 ? end : "");
    }
}

static void every_dialect_gives_the_values(void) {
    uint64_t seed = 10;
    for (int trial = 0; trial < 1000; trial++) {
        int hundredths[ROWS];
        for (int row = 0; row < ROWS; row++)
            hundredths[row] = (int)(random_bits(&seed) % 2000000) - 1000000;
        wm_text text = {0};
        wm_arena arena = {0};
        wm_csv_table table;
        size_t column = 0;
        const double *values = NULL;
        write_table(hundredths, &seed, &text);
        REQUIRE_OK(wm_csv_parse(
            &arena, &(wm_csv_source){"t.csv", text.characters, text.length, NULL, NULL, false}, &table));
        REQUIRE(table.row_count == ROWS && wm_csv_find_column(&table, "depth", &column));
        REQUIRE_OK(wm_csv_read_column(&table, column, &WM_LENGTH, &values));
        for (int row = 0; row < ROWS; row++)
            CHECK_NEAR(values[row], hundredths[row] / 1e5, 0);
        wm_arena_free(&arena);
        wm_text_free(&text);
    }
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(damaged_cases),  TEST(damaged_expressions),
                                      TEST(damaged_calcs),  TEST(damaged_tables),
                                      TEST(damaged_shapes), TEST(every_dialect_gives_the_values)};
    return RUN_TESTS(argc, argv, tests);
}
