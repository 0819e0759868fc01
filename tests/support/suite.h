// The frame of every test program: CUnit, checks that say what they saw, and seeded random numbers.
#pragma once

#include "engine/util/numbers.h"

#include <CUnit/CUnit.h>

typedef struct test_case {
    const char *name;
    void (*run)(void);
    bool is_long;
} test_case;

#define TEST(function)                                                                                       \
    { #function, function, false }
// One that belongs to the validations, beside the quick ones whose cases it shares.
#define LONG_TEST(function)                                                                                  \
    { #function, function, true }

// Runs the tests named on the command line, the long ones for --long, or else the quick ones. Gives 0, 1 for
// a failure, or 77 if none failed but a part was skipped.
int run_tests(int argc, char **argv, const test_case *tests, size_t count);
#define RUN_TESTS(argc, argv, tests) run_tests((argc), (argv), (tests), WM_COUNT(tests))

// Says that the running test, or a part of it, is passed over.
void skip_test(const char *reason);

void record_check(bool passed, const char *file, int line, const char *format, ...) WM_PRINTF(4, 5);
_Noreturn void abandon_test(const char *file, int line, const char *text, const char *detail);
void check_near(double value, double expected, double tolerance, const char *text, const char *file,
                int line);
void check_between(double value, double low, double high, const char *text, const char *file, int line);
void check_contains(const char *text, const char *part, const char *file, int line);

// The REQUIRE macros end the test when they fail.
#define REQUIRE(condition)                                                                                   \
    ((condition) ? record_check(true, __FILE__, __LINE__, "%s", #condition)                                  \
                 : abandon_test(__FILE__, __LINE__, #condition, "is false"))
#define REQUIRE_OK(call)                                                                                     \
    ((call) == WM_OK ? record_check(true, __FILE__, __LINE__, "%s", #call)                                   \
                     : abandon_test(__FILE__, __LINE__, #call, wm_error_message()))
#define CHECK(condition) record_check((condition), __FILE__, __LINE__, "%s", #condition)
#define CHECK_NEAR(value, expected, tolerance)                                                               \
    check_near((value), (expected), (tolerance), #value, __FILE__, __LINE__)
#define CHECK_BETWEEN(value, low, high) check_between((value), (low), (high), #value, __FILE__, __LINE__)
#define CHECK_CONTAINS(text, part) check_contains((text), (part), __FILE__, __LINE__)
// The call must give this status, and a message that holds `part`.
#define CHECK_FAILS(call, status, part)                                                                      \
    (CHECK((call) == (status)), CHECK_CONTAINS(wm_error_message(), (part)))

// SplitMix64.
uint64_t random_bits(uint64_t *seed);
// Uniform in [0, 1).
double random_unit(uint64_t *seed);
