// A sum that does not depend on the order of its terms: each becomes a wide integer before any addition.
// It spans 2^-160 to 2^160; lower bits of a term are dropped. kernels/primitives/exact_sum.cl has the same
// layout, and sums from several devices or ranks combine by adding their words. A sum holds up to 2^31
// terms.
#pragma once

#include <stdint.h>

enum { WM_EXACT_SUM_WORDS = 12 };

// Words 0 to 10 weigh 2^(32 i - 160). Word 11 counts terms that were not finite or out of range.
typedef struct wm_exact_sum {
    int64_t words[WM_EXACT_SUM_WORDS];
} wm_exact_sum;

void wm_exact_sum_add(wm_exact_sum *sum, double term);
void wm_exact_sum_merge(wm_exact_sum *sum, const wm_exact_sum *other);
// NaN if any term was not finite or out of range.
double wm_exact_sum_value(const wm_exact_sum *sum);
