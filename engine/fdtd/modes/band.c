#include "engine/fdtd/modes/band.h"

#include "engine/util/numbers.h"

#include <math.h>

// So many rows are eliminated together, so that each pivot row is loaded once for all of them.
enum { BLOCK = 4 };

typedef double pair __attribute__((vector_size(2 * sizeof(double)), aligned(sizeof(double)), may_alias));

double wm_vector_dot(const double *first, const double *second, size_t count) {
    pair sums[2] = {{0}};
    size_t index = 0;
    for (; index + 4 <= count; index += 4) {
        sums[0] += *(const pair *)(first + index) * *(const pair *)(second + index);
        sums[1] += *(const pair *)(first + index + 2) * *(const pair *)(second + index + 2);
    }
    double sum = (sums[0][0] + sums[0][1]) + (sums[1][0] + sums[1][1]);
    for (; index < count; index++)
        sum += first[index] * second[index];
    return sum;
}

void wm_vector_add(double *to, double factor, const double *from, size_t count) {
    size_t index = 0;
    for (; index + 2 <= count; index += 2)
        *(pair *)(to + index) += factor * *(const pair *)(from + index);
    if (index < count)
        to[index] += factor * from[index];
}

wm_status wm_band_open(size_t size, size_t reach, wm_arena *arena, wm_band *band) {
    *band = (wm_band){.size = size, .reach = reach};
    WM_TAKE(arena, band->values, size * (2 * reach + 1));
    return WM_OK;
}

// Rows of the matrix are `stride` apart, and `factors` is the first one's entry under the pivot.
static void eliminate_block(double *factors, size_t stride, const double *pivot, size_t count) {
    double *a = factors, *b = a + stride, *c = b + stride, *d = c + stride;
    const double by_a = *a /= *pivot, by_b = *b /= *pivot, by_c = *c /= *pivot, by_d = *d /= *pivot;
    size_t index = 1;
    for (; index + 1 <= count; index += 2) {
        const pair values = *(const pair *)(pivot + index);
        *(pair *)(a + index) -= by_a * values;
        *(pair *)(b + index) -= by_b * values;
        *(pair *)(c + index) -= by_c * values;
        *(pair *)(d + index) -= by_d * values;
    }
    for (size_t row = 0; index == count && row < BLOCK; row++)
        factors[row * stride + index] -= factors[row * stride] * pivot[index];
}

bool wm_band_factor(const wm_band *band) {
    for (size_t step = 0; step < band->size; step++) {
        const double *pivot = wm_band_at(band, step, step);
        if (!isnormal(*pivot))
            return false;
        const size_t count = WM_MIN(band->reach, band->size - 1 - step);
        size_t row = 1;
        for (; row + BLOCK - 1 <= count; row += BLOCK)
            eliminate_block(wm_band_at(band, step + row, step), 2 * band->reach, pivot, count);
        for (; row <= count; row++) {
            double *factor = wm_band_at(band, step + row, step);
            *factor /= *pivot;
            wm_vector_add(factor + 1, -*factor, pivot + 1, count);
        }
    }
    return true;
}

// The processor does not foresee the jump from one half of a row to the same half of the next.
static void prefetch(const wm_band *band, size_t row, size_t half) {
    for (size_t index = 0; row < band->size && index < band->reach; index += 8)
        __builtin_prefetch(band->values + row * (2 * band->reach + 1) + half * band->reach + index);
}

void wm_band_solve(const wm_band *band, double *vector) {
    for (size_t row = 0; row < band->size; row++) {
        const size_t count = WM_MIN(band->reach, row);
        prefetch(band, row + 3, 0);
        vector[row] -= wm_vector_dot(wm_band_at(band, row, row - count), vector + row - count, count);
    }
    for (size_t row = band->size; row-- > 0;) {
        const double *diagonal = wm_band_at(band, row, row);
        prefetch(band, row - 3, 1);
        const size_t count = WM_MIN(band->reach, band->size - 1 - row);
        vector[row] = (vector[row] - wm_vector_dot(diagonal + 1, vector + row + 1, count)) / *diagonal;
    }
}
