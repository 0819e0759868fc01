// Element types, checked narrowing and small integer helpers.
#pragma once

#include "engine/util/status.h"

#include <inttypes.h>
#include <stdbool.h>
#include <stdint.h>

#define WM_PI 3.14159265358979323846

// WM_BYTES is for records and messages, whose layout the kernel defines.
typedef enum wm_type { WM_BYTES, WM_U8, WM_U16, WM_I32, WM_U32, WM_I64, WM_U64, WM_F32, WM_F64 } wm_type;

static inline size_t wm_type_size(wm_type type) {
    static const size_t sizes[] = {1, 1, 2, 4, 4, 8, 8, 4, 8};
    return sizes[type];
}

// The type's name in OpenCL C.
static inline const char *wm_type_name(wm_type type) {
    static const char *const names[] = {"void", "uchar", "ushort", "int",   "uint",
                                        "long", "ulong", "float",  "double"};
    return names[type];
}

static inline size_t wm_divide_up(size_t value, size_t divisor) {
    return (value + divisor - 1) / divisor;
}

static inline size_t wm_round_up(size_t value, size_t multiple) {
    return wm_divide_up(value, multiple) * multiple;
}

#define WM_MIN(a, b) ((a) < (b) ? (a) : (b))
#define WM_MAX(a, b) ((a) > (b) ? (a) : (b))

static inline wm_status wm_narrow_to_int(uint64_t value, const char *what, int *narrow) {
    *narrow = (int)WM_MIN(value, (uint64_t)INT32_MAX);
    return value > INT32_MAX ? wm_fail("%s (%" PRIu64 ") exceeds 2^31; use more ranks", what, value) : WM_OK;
}

// For qsort.
static inline int wm_ascending_doubles(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

// How many bits it takes to write `value`.
static inline int wm_bits_for(uint64_t value) {
    int bits = 0;
    for (; value > 0; value >>= 1)
        bits++;
    return bits;
}

// Uniform in [0, 1), by SplitMix64 (Steele, Lea and Flood 2014).
static inline double wm_random_unit(uint64_t *state) {
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

// FNV-1a.
static inline uint64_t wm_hash_bytes(const void *bytes, size_t length) {
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t index = 0; index < length; index++)
        hash = (hash ^ ((const unsigned char *)bytes)[index]) * 0x100000001B3U;
    return hash;
}
