#include "tests/support/suite.h"

#include <CUnit/Basic.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_SKIPPED = 77 };

static size_t skipped;

static bool is_chosen(int argc, char **argv, const test_case *test) {
    for (int index = 1; index < argc; index++)
        if (strcmp(argv[index], test->name) == 0 || (test->is_long && strcmp(argv[index], "--long") == 0))
            return true;
    return argc <= 1 && !test->is_long;
}

int run_tests(int argc, char **argv, const test_case *tests, size_t count) {
    if (CU_initialize_registry() != CUE_SUCCESS)
        return EXIT_FAILURE;
    CU_pSuite suite = CU_add_suite(argv[0], NULL, NULL);
    size_t chosen = 0;
    for (size_t index = 0; index < count; index++) {
        if (!is_chosen(argc, argv, &tests[index]))
            continue;
        if (!CU_add_test(suite, tests[index].name, tests[index].run))
            return EXIT_FAILURE;
        chosen++;
    }
    CU_basic_set_mode(CU_BRM_VERBOSE);
    const bool passed = CU_basic_run_tests() == CUE_SUCCESS && CU_get_number_of_failures() == 0;
    CU_cleanup_registry();
    if (!passed || chosen == 0)
        return EXIT_FAILURE;
    return skipped > 0 ? EXIT_SKIPPED : EXIT_SUCCESS;
}

void skip_test(const char *reason) {
    printf("\nskipped %s: %s\n", CU_get_current_test()->pName, reason);
    skipped++;
}

void record_check(bool passed, const char *file, int line, const char *format, ...) {
    char text[WM_MESSAGE_SIZE] = "";
    if (!passed) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
    }
    CU_assertImplementation(passed, (unsigned)line, text, file, "", CU_FALSE);
}

void abandon_test(const char *file, int line, const char *text, const char *detail) {
    record_check(false, file, line, "%s: %s", text, detail);
    CU_assertImplementation(CU_FALSE, (unsigned)line, "the test cannot go on", file, "", CU_TRUE);
    abort(); // CUnit has jumped out of the test, unless none is running
}

void check_near(double value, double expected, double tolerance, const char *text, const char *file,
                int line) {
    record_check(fabs(value - expected) <= tolerance, file, line, "%s is %.17g, not %.17g within %g", text,
                 value, expected, tolerance);
}

void check_between(double value, double low, double high, const char *text, const char *file, int line) {
    record_check(value >= low && value <= high, file, line, "%s is %.9g, not from %g to %g", text, value, low,
                 high);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    record_check(text && strstr(text, part), file, line, "\"%s\" is not in \"%s\"", part, text ? text : "");
}

uint64_t random_bits(uint64_t *seed) {
    uint64_t bits = *seed += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

double random_unit(uint64_t *seed) {
    return (double)(random_bits(seed) >> 11) * 0x1p-53;
}
