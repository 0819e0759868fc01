// A sum that does not depend on the order of its terms, laid out as in engine/util/exact_sum.h: words 0 to 10
// weigh 2^(32 i - 160), and word 11 counts terms that were not finite or out of range.
#ifndef EXACT_SUM_WORDS
#define EXACT_SUM_WORDS 12

typedef struct {
    long words[EXACT_SUM_WORDS];
} exact_sum;

void exact_sum_clear(exact_sum *sum) {
    for (uint word = 0; word < EXACT_SUM_WORDS; word++)
        sum->words[word] = 0;
}

void exact_sum_add_float_bits(exact_sum *sum, uint bits) {
    const uint exponent = bits >> 23 & 0xFF;
    if (exponent == 0xFF) {
        sum->words[EXACT_SUM_WORDS - 1]++;
        return;
    }
    const uint position = max(exponent, 1U) + 160 - 150;
    const ulong digits = (ulong)((bits & 0x7FFFFF) | (exponent != 0 ? 0x800000 : 0)) << position % 32;
    const long low = (uint)digits, high = digits >> 32;
    const bool negative = bits >> 31;
    sum->words[position / 32] += negative ? -low : low;
    sum->words[position / 32 + 1] += negative ? -high : high;
}

void exact_sum_add_double_bits(exact_sum *sum, ulong bits) {
    const int exponent = (int)(bits >> 52 & 0x7FF);
    if (exponent >= 1023 + 160) {
        sum->words[EXACT_SUM_WORDS - 1]++;
        return;
    }
    const int place = exponent + 160 - 1075;
    const ulong mantissa = ((bits & 0xFFFFFFFFFFFFFUL) | 1UL << 52) >> clamp(-place, 0, 63);
    const uint position = max(place, 0), shift = position % 32;
    const ulong upper = mantissa >> (32 - shift);
    const long low = (uint)(mantissa << shift), middle = (uint)upper, high = upper >> 32;
    const bool negative = bits >> 63;
    sum->words[position / 32] += negative ? -low : low;
    sum->words[position / 32 + 1] += negative ? -middle : middle;
    sum->words[position / 32 + 2] += negative ? -high : high;
}

void exact_sum_add(exact_sum *sum, real term) {
#if REAL_IS_DOUBLE
    exact_sum_add_double_bits(sum, as_ulong(term));
#else
    exact_sum_add_float_bits(sum, as_uint(term));
#endif
}

// Adds the sum to 12 shared words. OpenCL 1.2 has only 32-bit atomics, so whoever wraps the low half carries.
void exact_sum_commit(__global ulong *words, const exact_sum *sum) {
    for (uint word = 0; word < EXACT_SUM_WORDS; word++) {
        volatile __global uint *halves = (volatile __global uint *)(words + word);
        const uint low = (uint)sum->words[word];
        uint high = (uint)((ulong)sum->words[word] >> 32);
        if (low != 0)
            high += atomic_add(halves, low) + low < low;
        if (high != 0)
            atomic_add(halves + 1, high);
    }
}
#endif
