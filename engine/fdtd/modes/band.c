#include "engine/fdtd/modes/band.h"

#include "engine/util/numbers.h"

#include <math.h>
#include <stdint.h>
#include <sys/mman.h>

// So many real pivots are taken together, so that each row is loaded once for all of them.
enum { PANEL = 4, HUGE_PAGE = 1 << 21 };

// Wider vectors change no bit, since each entry has its own chain of operations.
#ifdef __x86_64__
#define WITH_WIDE_VECTORS __attribute__((target_clones("avx2", "default")))
#else
#define WITH_WIDE_VECTORS
#endif
typedef double quad __attribute__((vector_size(4 * sizeof(double)), aligned(sizeof(double)), may_alias));

// Faults and misses on small pages would take a fifth of the time. It is only advice, so it may fail.
static void ask_for_huge_pages(double *values, size_t count) {
    const size_t skipped = -(uintptr_t)values % HUGE_PAGE, bytes = count * sizeof *values;
    if (values && bytes > skipped + HUGE_PAGE)
        (void)madvise((char *)values + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

wm_status wm_band_open(size_t size, size_t reach, bool is_complex, wm_arena *arena, wm_band *band) {
    const size_t count = size * (2 * reach + 1);
    *band = (wm_band){.size = size, .reach = reach};
    WM_TRY(wm_values_take(count, is_complex, arena, &band->values));
    ask_for_huge_pages(band->values.real, count);
    ask_for_huge_pages(band->values.imaginary, count);
    return WM_OK;
}

// Takes a multiple of the pivot's row from a later one, and leaves that factor under the pivot.
static void eliminate(const wm_band *band, size_t step, size_t row) {
    const wm_values pivot = wm_band_from(band, step, step), factor = wm_band_from(band, row, step);
    if (pivot.imaginary)
        wm_values_set(factor, 0, wm_values_at(factor, 0) / wm_values_at(pivot, 0));
    else
        *factor.real /= *pivot.real;
    wm_values_add(wm_values_from(factor, 1), -wm_values_at(factor, 0), wm_values_from(pivot, 1),
                  WM_MIN(band->reach, band->size - 1 - step));
}

// The same for a panel of pivots from `step` on, in all later rows that the first of them reaches.
WITH_WIDE_VECTORS static void eliminate_panel(const wm_band *band, size_t step) {
    const double *pivots[PANEL];
    for (size_t index = 0; index < PANEL; index++)
        pivots[index] = wm_band_from(band, step + index, step).real;
    const size_t shared_end = (band->reach + 1) / PANEL * PANEL;
    for (size_t row = step + PANEL; row <= step + band->reach; row++) {
        double *own = wm_band_from(band, row, step).real;
        for (size_t index = 0; index < PANEL; index++) {
            own[index] /= pivots[index][index];
            for (size_t column = index + 1; column < PANEL; column++)
                own[column] -= own[index] * pivots[index][column];
            for (size_t column = shared_end; column <= band->reach + index; column++)
                own[column] -= own[index] * pivots[index][column];
        }
        const double a = own[0], b = own[1], c = own[2], d = own[3];
        for (size_t column = PANEL; column < shared_end; column += 4)
            *(quad *)(own + column) = *(quad *)(own + column) - a * *(const quad *)(pivots[0] + column) -
                                      b * *(const quad *)(pivots[1] + column) -
                                      c * *(const quad *)(pivots[2] + column) -
                                      d * *(const quad *)(pivots[3] + column);
    }
}

bool wm_band_factor(const wm_band *band) {
    for (size_t first = 0; first < band->size; first += PANEL) {
        const size_t end = WM_MIN(first + PANEL, band->size);
        const bool is_panel =
            !band->values.imaginary && band->reach >= PANEL && end + band->reach <= band->size;
        for (size_t step = first; step < end; step++) {
            if (!isnormal(cabs(wm_values_at(wm_band_from(band, step, step), 0))))
                return false;
            const size_t rows_end = is_panel ? end : WM_MIN(step + band->reach + 1, band->size);
            for (size_t row = step + 1; row < rows_end; row++)
                eliminate(band, step, row);
        }
        if (!is_panel)
            continue;
        eliminate_panel(band, first);
        for (size_t step = first + 1; step < end; step++)
            for (size_t row = first + band->reach + 1; row <= step + band->reach; row++)
                eliminate(band, step, row);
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
