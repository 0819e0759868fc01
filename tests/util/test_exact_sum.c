// Exact sums on the host, against sums whose true value is known.
#include "engine/util/exact_sum.h"
#include "tests/support/suite.h"

#include <math.h>
#include <string.h>

static wm_exact_sum sum_of(const double *terms, size_t count) {
    wm_exact_sum sum = {0};
    for (size_t index = 0; index < count; index++)
        wm_exact_sum_add(&sum, terms[index]);
    return sum;
}

static double value_of(const double *terms, size_t count) {
    const wm_exact_sum sum = sum_of(terms, count);
    return wm_exact_sum_value(&sum);
}

// Between 2^-100 and 2^150, so that no bit is dropped.
static double random_term(uint64_t *seed, int exponent) {
    return ldexp(random_bits(seed) % 2 == 0 ? 1 + random_unit(seed) : -1 - random_unit(seed), exponent - 100);
}

// The processor rounds the sum of two doubles correctly, so it is a reference.
static void two_terms_round_as_the_processor_does(void) {
    uint64_t seed = 1;
    size_t wrong = 0;
    for (int round = 0; round < 20000; round++) {
        const int exponent = (int)(random_bits(&seed) % 180);
        const double terms[] = {random_term(&seed, exponent), random_term(&seed, exponent + round % 70)};
        wrong += value_of(terms, 1) != terms[0] || value_of(terms, 2) != terms[0] + terms[1];
    }
    CHECK(wrong == 0);
    CHECK(value_of(NULL, 0) == 0);
}

static void far_lower_bits_break_a_tie(void) {
    CHECK(value_of((double[]){1, 0x1p-53}, 2) == 1);
    CHECK(value_of((double[]){1, 0x1p-53, 0x1p-150}, 3) == 1 + 0x1p-52);
    CHECK(value_of((double[]){-1, -0x1p-53, -0x1p-150}, 3) == -1 - 0x1p-52);
}

static void order_and_grouping_do_not_matter(void) {
    enum { PAIRS = 500, COUNT = 2 * PAIRS + 1 };
    uint64_t seed = 2;
    double terms[COUNT] = {[COUNT - 1] = 0.1};
    for (size_t index = 0; index < PAIRS; index++) {
        terms[index] = random_term(&seed, (int)(random_bits(&seed) % 250));
        terms[PAIRS + index] = -terms[index];
    }
    const wm_exact_sum whole = sum_of(terms, COUNT);
    CHECK(wm_exact_sum_value(&whole) == 0.1);
    wm_exact_sum parts[2] = {0};
    for (size_t index = COUNT; index-- > 0;)
        wm_exact_sum_add(&parts[random_bits(&seed) % 2], terms[index]);
    wm_exact_sum_merge(&parts[0], &parts[1]);
    CHECK(memcmp(&parts[0], &whole, sizeof whole) == 0);
}

static void the_range_has_its_ends(void) {
    const double largest = nextafter(0x1p160, 0);
    CHECK(value_of((double[]){largest, largest}, 2) == 2 * largest);
    CHECK(value_of((double[]){0x1.8p-160, 1e-300}, 2) == 0x1p-160);
    CHECK(isnan(value_of((double[]){1, 0x1p160}, 2)));
    CHECK(isnan(value_of((double[]){INFINITY, -INFINITY}, 2)));
    CHECK(isnan(value_of((double[]){NAN}, 1)));
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(two_terms_round_as_the_processor_does), TEST(far_lower_bits_break_a_tie),
                               TEST(order_and_grouping_do_not_matter), TEST(the_range_has_its_ends)};
    return RUN_TESTS(argc, argv, tests);
}
