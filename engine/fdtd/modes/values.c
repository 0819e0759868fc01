#include "engine/fdtd/modes/values.h"

#include <math.h>
#include <string.h>

double wm_vector_dot(const double *first, const double *second, size_t count) {
    wm_pair sums[2] = {{0}};
    size_t index = 0;
    for (; index + 4 <= count; index += 4) {
        sums[0] += *(const wm_pair *)(first + index) * *(const wm_pair *)(second + index);
        sums[1] += *(const wm_pair *)(first + index + 2) * *(const wm_pair *)(second + index + 2);
    }
    double sum = (sums[0][0] + sums[0][1]) + (sums[1][0] + sums[1][1]);
    for (; index < count; index++)
        sum += first[index] * second[index];
    return sum;
}

void wm_vector_add(double *to, double factor, const double *from, size_t count) {
    size_t index = 0;
    for (; index + 2 <= count; index += 2)
        *(wm_pair *)(to + index) += factor * *(const wm_pair *)(from + index);
    if (index < count)
        to[index] += factor * from[index];
}

wm_status wm_values_take(size_t count, bool is_complex, wm_arena *arena, wm_values *values) {
    *values = (wm_values){0};
    WM_TAKE(arena, values->real, count);
    if (is_complex)
        WM_TAKE(arena, values->imaginary, count);
    return WM_OK;
}

void wm_values_clear(wm_values values, size_t count) {
    memset(values.real, 0, count * sizeof(double));
    if (values.imaginary)
        memset(values.imaginary, 0, count * sizeof(double));
}

void wm_values_copy(wm_values to, wm_values from, size_t count) {
    memcpy(to.real, from.real, count * sizeof(double));
    if (to.imaginary && from.imaginary)
        memcpy(to.imaginary, from.imaginary, count * sizeof(double));
}

// With a `sign` of -1 the first are conjugated.
static double complex sum_products(wm_values first, double sign, wm_values second, size_t count) {
    const double real = wm_vector_dot(first.real, second.real, count);
    if (!first.imaginary || !second.imaginary)
        return real;
    return CMPLX(real - sign * wm_vector_dot(first.imaginary, second.imaginary, count),
                 wm_vector_dot(first.real, second.imaginary, count) +
                     sign * wm_vector_dot(first.imaginary, second.real, count));
}

double complex wm_values_dot(wm_values first, wm_values second, size_t count) {
    return sum_products(first, 1, second, count);
}

double complex wm_values_inner(wm_values first, wm_values second, size_t count) {
    return sum_products(first, -1, second, count);
}

void wm_values_add(wm_values to, double complex factor, wm_values from, size_t count) {
    const double along = creal(factor), across = cimag(factor);
    if (!to.imaginary || !from.imaginary) {
        wm_vector_add(to.real, along, from.real, count);
        return;
    }
    size_t index = 0;
    for (; index + 2 <= count; index += 2) {
        const wm_pair real = *(const wm_pair *)(from.real + index),
                      imaginary = *(const wm_pair *)(from.imaginary + index);
        *(wm_pair *)(to.real + index) += along * real - across * imaginary;
        *(wm_pair *)(to.imaginary + index) += along * imaginary + across * real;
    }
    if (index < count)
        wm_values_raise(to, index, factor * wm_values_at(from, index));
}

double wm_values_normalise(wm_values values, size_t count) {
    const double length = sqrt(creal(wm_values_inner(values, values, count)));
    for (size_t index = 0; length > 0 && index < count; index++)
        wm_values_set(values, index, wm_values_at(values, index) / length);
    return length;
}
