#include "engine/fdtd/modes/band.h"

#include "engine/util/numbers.h"

#include <math.h>

// So many real rows are eliminated together, so that each pivot row is loaded once for all of them.
enum { BLOCK = 4 };

wm_status wm_band_open(size_t size, size_t reach, bool is_complex, wm_arena *arena, wm_band *band) {
    *band = (wm_band){.size = size, .reach = reach};
    return wm_values_take(size * (2 * reach + 1), is_complex, arena, &band->values);
}

// Rows of the matrix are `stride` apart, and `factors` is the first one's entry under the pivot.
static void eliminate_block(double *factors, size_t stride, const double *pivot, size_t count) {
    double *a = factors, *b = a + stride, *c = b + stride, *d = c + stride;
    const double by_a = *a /= *pivot, by_b = *b /= *pivot, by_c = *c /= *pivot, by_d = *d /= *pivot;
    size_t index = 1;
    for (; index + 1 <= count; index += 2) {
        const wm_pair values = *(const wm_pair *)(pivot + index);
        *(wm_pair *)(a + index) -= by_a * values;
        *(wm_pair *)(b + index) -= by_b * values;
        *(wm_pair *)(c + index) -= by_c * values;
        *(wm_pair *)(d + index) -= by_d * values;
    }
    for (size_t row = 0; index == count && row < BLOCK; row++)
        factors[row * stride + index] -= factors[row * stride] * pivot[index];
}

bool wm_band_factor(const wm_band *band) {
    for (size_t step = 0; step < band->size; step++) {
        const wm_values pivot = wm_band_from(band, step, step);
        if (!isnormal(cabs(wm_values_at(pivot, 0))))
            return false;
        const size_t count = WM_MIN(band->reach, band->size - 1 - step);
        size_t row = 1;
        for (; !pivot.imaginary && row + BLOCK - 1 <= count; row += BLOCK)
            eliminate_block(wm_band_from(band, step + row, step).real, 2 * band->reach, pivot.real, count);
        for (; row <= count; row++) {
            const wm_values factor = wm_band_from(band, step + row, step);
            wm_values_set(factor, 0, wm_values_at(factor, 0) / wm_values_at(pivot, 0));
            wm_values_add(wm_values_from(factor, 1), -wm_values_at(factor, 0), wm_values_from(pivot, 1),
                          count);
        }
    }
    return true;
}

// The processor does not foresee the jump from one half of a row to the same half of the next.
static void prefetch(const wm_band *band, size_t row, size_t half) {
    for (size_t index = 0; row < band->size && index < band->reach; index += 8) {
        const wm_values ahead =
            wm_values_from(band->values, row * (2 * band->reach + 1) + half * band->reach + index);
        __builtin_prefetch(ahead.real);
        if (ahead.imaginary)
            __builtin_prefetch(ahead.imaginary);
    }
}

void wm_band_solve(const wm_band *band, wm_values vector) {
    for (size_t row = 0; row < band->size; row++) {
        const size_t count = WM_MIN(band->reach, row);
        prefetch(band, row + 3, 0);
        wm_values_raise(
            vector, row,
            -wm_values_dot(wm_band_from(band, row, row - count), wm_values_from(vector, row - count), count));
    }
    for (size_t row = band->size; row-- > 0;) {
        const wm_values diagonal = wm_band_from(band, row, row);
        prefetch(band, row - 3, 1);
        const size_t count = WM_MIN(band->reach, band->size - 1 - row);
        const double complex rest =
            wm_values_at(vector, row) -
            wm_values_dot(wm_values_from(diagonal, 1), wm_values_from(vector, row + 1), count);
        wm_values_set(vector, row,
                      vector.imaginary ? rest / wm_values_at(diagonal, 0) : creal(rest) / *diagonal.real);
    }
}
