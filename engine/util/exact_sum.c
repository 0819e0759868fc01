#include "engine/util/exact_sum.h"

#include <math.h>
#include <stdbool.h>

enum { LOWEST_EXPONENT = -160, DIGIT_BITS = 32, MANTISSA_BITS = 53, INVALID_WORD = WM_EXACT_SUM_WORDS - 1 };

// Wraps as the devices' additions do.
static void add_to_word(int64_t *word, uint64_t amount) {
    *word = (int64_t)((uint64_t)*word + amount);
}

void wm_exact_sum_add(wm_exact_sum *sum, double term) {
    if (!(fabs(term) < 0x1p160)) {
        sum->words[INVALID_WORD]++;
        return;
    }
    int exponent = 0;
    uint64_t mantissa = (uint64_t)(frexp(fabs(term), &exponent) * 0x1p53);
    int position = exponent - MANTISSA_BITS - LOWEST_EXPONENT;
    if (position < 0) {
        mantissa = position > -MANTISSA_BITS ? mantissa >> -position : 0;
        position = 0;
    }
    const int shift = position % DIGIT_BITS;
    const uint64_t upper = mantissa >> (DIGIT_BITS - shift);
    const uint64_t digits[] = {(uint32_t)(mantissa << shift), (uint32_t)upper, upper >> DIGIT_BITS};
    for (int index = 0; index < 3; index++)
        add_to_word(&sum->words[position / DIGIT_BITS + index], term < 0 ? -digits[index] : digits[index]);
}

void wm_exact_sum_merge(wm_exact_sum *sum, const wm_exact_sum *other) {
    for (int index = 0; index < WM_EXACT_SUM_WORDS; index++)
        add_to_word(&sum->words[index], (uint64_t)other->words[index]);
}

// Writes `sign` times the sum as digits in two's complement, and tells whether that is negative.
static bool carry_digits(const wm_exact_sum *sum, int sign, uint32_t digits[WM_EXACT_SUM_WORDS]) {
    const int64_t base = (int64_t)1 << DIGIT_BITS;
    int64_t carry = 0;
    for (int index = 0; index < WM_EXACT_SUM_WORDS; index++) {
        const int64_t word = index == INVALID_WORD ? 0 : sum->words[index];
        const int64_t low = carry + sign * (word % base);
        digits[index] = (uint32_t)low;
        carry = sign * (word / base) + (low - digits[index]) / base;
    }
    return carry < 0;
}

// The leading 63 bits with their sign. The last is set if any later bit is, so one conversion rounds right.
static int64_t leading_bits(const wm_exact_sum *sum, int *exponent) {
    uint32_t digits[WM_EXACT_SUM_WORDS];
    const bool negative = carry_digits(sum, 1, digits);
    if (negative)
        carry_digits(sum, -1, digits);
    int64_t bits = 0;
    *exponent = LOWEST_EXPONENT;
    for (int position = WM_EXACT_SUM_WORDS * DIGIT_BITS - 1; position >= 0; position--) {
        const int64_t bit = digits[position / DIGIT_BITS] >> position % DIGIT_BITS & 1;
        if (bits >> 62 == 0)
            bits *= 2;
        else
            ++*exponent;
        bits |= bit;
    }
    return negative ? -bits : bits;
}

double wm_exact_sum_value(const wm_exact_sum *sum) {
    int exponent = 0;
    const int64_t bits = leading_bits(sum, &exponent);
    return sum->words[INVALID_WORD] != 0 ? (double)NAN : ldexp((double)bits, exponent);
}
