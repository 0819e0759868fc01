// Arrays of real or complex numbers. The two parts lie apart, so that a guide without loss pays for one.
// No BLAS is used, since its threads change the bits.
#pragma once

#include "engine/util/arena.h"

#include <complex.h>
#include <stdbool.h>

// The arrays that a function takes are all real, or all complex.
typedef struct wm_values {
    double *real, *imaginary; // the second is NULL for real numbers
} wm_values;

// All start as 0.
wm_status wm_values_take(size_t count, bool is_complex, wm_arena *arena, wm_values *values);

static inline wm_values wm_values_from(wm_values values, size_t first) {
    return (wm_values){values.real + first, values.imaginary ? values.imaginary + first : NULL};
}

static inline double complex wm_values_at(wm_values values, size_t index) {
    return CMPLX(values.real[index], values.imaginary ? values.imaginary[index] : 0);
}

static inline void wm_values_set(wm_values values, size_t index, double complex value) {
    values.real[index] = creal(value);
    if (values.imaginary)
        values.imaginary[index] = cimag(value);
}

static inline void wm_values_raise(wm_values values, size_t index, double complex change) {
    wm_values_set(values, index, wm_values_at(values, index) + change);
}

void wm_values_clear(wm_values values, size_t count);
void wm_values_copy(wm_values to, wm_values from, size_t count);
// The sum of the products; in the second, with the first factors conjugated.
double complex wm_values_dot(wm_values first, wm_values second, size_t count);
double complex wm_values_inner(wm_values first, wm_values second, size_t count);
// to += factor * from
void wm_values_add(wm_values to, double complex factor, wm_values from, size_t count);
// Scales them to a length of 1, unless all are 0, and gives the length that they had.
double wm_values_normalise(wm_values values, size_t count);

// The same for plain arrays.
double wm_vector_dot(const double *first, const double *second, size_t count);
void wm_vector_add(double *to, double factor, const double *from, size_t count);

// Two neighbours in such an array.
typedef double wm_pair __attribute__((vector_size(2 * sizeof(double)), aligned(sizeof(double)), may_alias));
