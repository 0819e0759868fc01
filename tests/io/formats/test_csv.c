#include "io/csv/csv.h"
#include "tests/support/suite.h"

#include <math.h>
#include <string.h>

static wm_arena arena;

static wm_status read_bytes(const char *bytes, size_t size, const double *columns[2]) {
    wm_csv_table table;
    WM_TRY(wm_csv_parse(&arena, &(wm_csv_source){.name = "data.csv", .bytes = bytes, .size = size}, &table));
    if (table.column_count < 2 || table.row_count != 2)
        return wm_fail("%zu columns and %zu rows", table.column_count, table.row_count);
    WM_TRY(wm_csv_read_column(&table, 0, &WM_LENGTH, &columns[0]));
    WM_TRY(wm_csv_read_column(&table, 1, &WM_PURE_NUMBER, &columns[1]));
    return wm_csv_check_rows(&table);
}

static void check_usual_values(const char *bytes, size_t size) {
    const double *columns[2] = {0};
    const bool right = read_bytes(bytes, size, columns) == WM_OK && columns[0][0] == 1.5e-6 &&
                       columns[0][1] == 1250e-6 && columns[1][0] == -0.25 && columns[1][1] == 0.5;
    record_check(right, __FILE__, __LINE__, "%s\n%s", bytes, wm_error_message());
}

static void every_spelling_gives_the_same_values(void) {
    static const char *const spellings[] = {
        "x,T\n1.5e-6,-0.25\n0.00125,.5\n",
        "1.5e-6,-0.25\n0.00125,0.5",
        "\xef\xbb\xbfx (um),T\r\n1.5,-0.25\r\n1250,0.5\r\n\r\n",
        "x [\u00b5m];T\r1,5;-0,25\r1.250,0;0,5\r",
        "sep=;\nx / um;T (%)\n1,5;-25\n1 250;50\n",
        "Run 7, 12 May\nOperator,Kim\nRoom,20\n,\nx_um,T,note\n1.5,-0.25,\"a, \"\"b\"\"\nc\"\n\n1250,0.5\n",
        "x\tT\num\t-\n1.5\t\u22120.25\n1250\t5.0D-1\n",
        "# made by \"hand\n# x (um) T\n  1.5   -0.25 # first\n 1250  0.5\n",
        "\"x\",\"T\"\n\"1,5 um\",\"-25%\"\n\"x\",\"T\"\n\"1,25 mm\",\"50 %\"\n",
        "x （um）,T ［%］\n1.5,-25\n1250,50\n",
        "level in tank as measured,T\n1.5e-6,-0.25\n0.00125,.5\n",
        "# x (um),T\n# note\n1.5,-0.25\n1250,0.5\n",
        "# Run 7, by Kim\n# x (um),T (%)\n# dry, then wet\n\n1.5,-25\n#3,4\n1250,50\n",
        "Run seven,Kim\n# x (um),T\n1.5,-0.25\n1250,0.5\n",
        "x,T\n# um,%\n1.5,-25\n1250,50\n",
        "# x,T\n# [um],[-]\n# note\n1.5,-0.25\n1250,0.5\n",
        "x,T\n# note\num,-\n1.5,-0.25\n1250,0.5\n",
        "# A gap of 25 mm, in Microsoft Excel, at 3 pm; min and max in ms\nx,T\n1.5e-6,-0.25\n0.00125,.5\n",
        "x,T,note\n1.5e-6,-0.25,mean level\n0.00125,.5,end\n",
        "x,T,series\n1.5e-6,-0.25,mean\n0.00125,.5,mean\n",
        "X (UM),T\n-,-\n1.5,-0.25\n1250,0.5\n",
        "x in um,\tT\n1.5,\t-0.25\n\"1,250.0\",\t+0.5,\n",
    };
    for (size_t index = 0; index < WM_COUNT(spellings); index++)
        check_usual_values(spellings[index], strlen(spellings[index]));
}

static void what_is_doubtful_is_refused_with_its_place(void) {
    static const char *const mistakes[][2] = {
        {"x;T\n1,250;1\n2;1\n", "data.csv:2:1: error: the ',' in '1,250' may be a decimal mark"},
        {"x;T\n1.250;0,5\n2;1\n", "data.csv:2:1: error: the '.' in '1.250'"},
        {"x,T\n1,5,0,25\n2,1\n", "data.csv:2:5: error: this row has 4 cells, but line 1 has 2"},
        {"x T U\n1 2 3\n2 1\n", "data.csv:3:1: error: this row has 2 cells"},
        {"x,T\n1,2\n2,0.5.1\n", "data.csv:3:3: error: '0.5.1' is not a number"},
        {"x,T\n1e308 km,2\n2 m,1\n", "data.csv:2:1: error: "},
        {"x,T\n1,5 N^3^3^3^3\n2,1\n", "data.csv:2:3: error: '5 N^3^3^3^3' is too large"},
        {"x,T\n1O,2\n2,1\n", "data.csv:2:1: error: unknown unit 'O'"},
        {"x (s),T\n1,2\n2,1\n", "data.csv:1:1: error: the unit 's' is for a time (s), but a length"},
        {"x,T\n1 s,2\n2 s,1\n", "data.csv:2:1: error: '1 s' is a time (s) here"},
        {"x (furlong),T\n1,2\n2,1\n", "data.csv:1:1: error: unknown unit 'furlong'"},
        {"x (-3),T\n1,2\n2,1\n", "data.csv:1:1: error: unknown unit '-3'"},
        {"X_MM,T\n1,2\n2,1\n", "data.csv:1:1: error: 'MM' in the heading 'X_MM' may be a unit"},
        {"x (cm) measured,T\n1,2\n2,1\n", "'cm' in the heading"},
        {"x {um},T\n1,2\n2,1\n", "'um' in the heading"},
        {"x in millimetres,T\n1,2\n2,1\n", "'millimetres' in the heading"},
        {"mm,T\n1,2\n2,1\n", "'mm' in the heading"},
        {"x,T\n1 mm,2\n2,1\n", "data.csv:3:1: error: '2' has no unit"},
        {"x,T\n1,2\n2,\"1\n", "data.csv:3:3: error: this quote is never closed"},
        {"# x (mm)  T\n# note\n1,2\n2,1\n", "data.csv:1:3: error: 'mm' here may be the unit of column 1"},
        {"Lengths in millimetres\nx,T\n1,2\n2,1\n", "data.csv:1:1: error: 'millimetres' here may be"},
        {"x,T # units: CM\n1,2\n2,1\n", "data.csv:1:1: error: 'CM' here may be"},
        {"x,T\n1,2\n2,1\n# x/um\n", "data.csv:4:3: error: 'x/um' here may be"},
        {"# x (mm),T\n# x (cm),T\n1,2\n2,1\n", "data.csv:2:3: error: this comment and that on line 1"},
        {"# x (mm),T\n# cm,-\n1,2\n2,1\n", "'x' has two units"},
        {"x,T,run\n1,2,a\n2,1,Total:\n", "data.csv:3:5: error: 'Total:' seems to mark a row of totals"},
        {"x,T\n", "no row with a number"},
        {"\n\n", "the table is empty"},
        {"x,T\r1,2\r2 \xb5m,1\r", "data.csv:3:3: error: this is not text in UTF-8; save the file as UTF-8"},
        {"\xff\xfex", "data.csv:1:1: error: this is not text in UTF-8"},
        {"PK\3\4", "save it as CSV"},
    };
    for (size_t index = 0; index < WM_COUNT(mistakes); index++) {
        const double *columns[2];
        CHECK_FAILS(read_bytes(mistakes[index][0], strlen(mistakes[index][0]), columns), WM_BAD_INPUT,
                    mistakes[index][1]);
    }
}

static void gaps_are_not_numbers(void) {
    static const char text[] = "x,T\n#DIV/0!,#N/A\n2,\n";
    const double *columns[2] = {0};
    REQUIRE_OK(read_bytes(text, strlen(text), columns));
    CHECK(isnan(columns[0][0]) && isnan(columns[1][0]) && columns[0][1] == 2 && isnan(columns[1][1]));
}

static bool is_width(const void *context, const char *name) {
    (void)context;
    return strcmp(name, "width") == 0;
}

static void known_names_find_the_header_above_words(void) {
    static const char text[] =
        "Plan\nwidth;Top Metal;gap_nm;depth (nm)\nperiod / 2;gold;1;2,5\n3 nm;;(1.5);4\n";
    wm_csv_table table;
    REQUIRE_OK(wm_csv_parse(&arena, &(wm_csv_source){"plan.csv", text, strlen(text), is_width, NULL, false},
                            &table));
    size_t column = 0;
    CHECK(table.row_count == 2 && wm_csv_find_column(&table, "top_metal", &column) && column == 1);
    CHECK(wm_csv_find_column(&table, "gap", &column) && column == 2);
    CHECK(!wm_csv_find_column(&table, "dept", &column));
    CHECK(wm_csv_find_column_or_number(&table, "4", &column) && column == 3);
    CHECK(!wm_csv_find_column_or_number(&table, "0", &column) &&
          !wm_csv_find_column_or_number(&table, "5", &column));
    const char *value = NULL;
    CHECK(wm_csv_read_text(&table, 0, 0, &value) == WM_OK && strcmp(value, "period / 2") == 0);
    CHECK(wm_csv_read_text(&table, 0, 3, &value) == WM_OK && strcmp(value, "2.5 nm") == 0);
    CHECK_FAILS(wm_csv_read_text(&table, 1, 2, &value), WM_BAD_INPUT, "'(1.5)' may mean a negative number");
    CHECK_FAILS(wm_csv_read_text(&table, 1, 1, &value), WM_BAD_INPUT, "plan.csv:4:6: error: this row has no");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {
        TEST(every_spelling_gives_the_same_values), TEST(what_is_doubtful_is_refused_with_its_place),
        TEST(gaps_are_not_numbers), TEST(known_names_find_the_header_above_words)};
    const int status = RUN_TESTS(argc, argv, tests);
    wm_arena_free(&arena);
    return status;
}
