#include "engine/util/number_text.h"
#include "tests/support/suite.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void every_double_round_trips(void) {
    uint64_t seed = 1;
    for (int trial = 0; trial < 50000; trial++) {
        const uint64_t bits = random_bits(&seed);
        double value = 0, again = 0;
        memcpy(&value, &bits, sizeof value);
        const wm_number_text text = wm_number_format(value);
        if (isfinite(value))
            REQUIRE(wm_number_parse(text.characters, 0, &again) == strlen(text.characters) && again == value);
    }
}

static void numbers_print_as_printf_has_them(void) {
    uint64_t seed = 2;
    for (int trial = 0; trial < 20000; trial++) {
        const double value = ldexp(trial % 5 ? (double)(random_bits(&seed) >> trial % 64) : 1,
                                   trial % 2 ? trial % 2030 - 1074 : -trial % 70);
        char wanted[32];
        for (int digits = 15; digits <= 17; digits++)
            if (snprintf(wanted, sizeof wanted, "%.*g", digits, value) > 0 && strtod(wanted, NULL) == value)
                break;
        REQUIRE(strcmp(wm_number_format(value).characters, wanted) == 0);
    }
}

static void numbers_print_briefly(void) {
    const struct {
        double value;
        const char *text;
    } rows[] = {{0.1, "0.1"},
                {0.1 + 0.2, "0.30000000000000004"},
                {-0.0, "-0"},
                {1e21, "1e+21"},
                {NAN, "nan"},
                {-INFINITY, "-inf"},
                {DBL_MAX, "1.7976931348623157e+308"},
                {25, "25"}};
    for (size_t row = 0; row < WM_COUNT(rows); row++)
        CHECK(strcmp(wm_number_format(rows[row].value).characters, rows[row].text) == 0);
}

static void parsing_stops_where_the_number_ends(void) {
    const struct {
        const char *text;
        size_t length;
        double value;
    } rows[] = {{"1eV", 1, 1}, {"2e3m", 3, 2000}, {".5.", 2, 0.5},
                {"5.", 2, 5},  {"0x10", 1, 0},    {"-1E-2", 5, -0.01},
                {"1,5", 1, 1}, {"1e+", 1, 1},     {".", 0, 0},
                {"nan", 0, 0}, {"007", 3, 7},     {"1e99999999999999999999", 22, INFINITY}};
    for (size_t row = 0; row < WM_COUNT(rows); row++) {
        double value = 0;
        CHECK(wm_number_parse(rows[row].text, 0, &value) == rows[row].length && value == rows[row].value);
    }
}

// 2^53 + 1 lies halfway between two doubles, so a digit far behind it decides.
static void a_distant_digit_breaks_a_tie(void) {
    char text[2100];
    double value = 0;
    snprintf(text, sizeof text, "9007199254740993.%02000d", 0);
    CHECK(wm_number_parse(text, 0, &value) == strlen(text) && value == 0x1p53);
    snprintf(text, sizeof text, "9007199254740993.%02000d", 1);
    CHECK(wm_number_parse(text, 0, &value) == strlen(text) && value == 0x1p53 + 2);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(every_double_round_trips), TEST(numbers_print_as_printf_has_them),
                                      TEST(numbers_print_briefly), TEST(parsing_stops_where_the_number_ends),
                                      TEST(a_distant_digit_breaks_a_tie)};
    return RUN_TESTS(argc, argv, tests);
}
