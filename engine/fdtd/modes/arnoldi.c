#include "engine/fdtd/modes/arnoldi.h"

#include <math.h>

enum { ORDER = 48, CHECK_EVERY = 4, RESTARTS = 30, SQUARINGS = 36 };
static const double tolerance = 1e-10;

// The small matrices are stored by column. The last has only two: the Ritz vector and its image.
enum { HESSENBERG, POWER, SQUARE, RITZ, ROWS = ORDER + 1, ENTRIES = ORDER * ROWS };

static wm_values column_of(const wm_arnoldi *method, int matrix, size_t column) {
    return wm_values_from(method->matrices, (size_t)matrix * ENTRIES + column * ROWS);
}

wm_status wm_arnoldi_open(wm_arnoldi *method, wm_arena *arena) {
    WM_TRY(wm_values_take(RITZ * ENTRIES + 2 * ROWS, method->is_complex, arena, &method->matrices));
    return wm_values_take(ROWS * method->size, method->is_complex, arena, &method->basis);
}

static void multiply(wm_values matrix, size_t rows, size_t columns, wm_values vector, wm_values product) {
    wm_values_clear(product, ROWS);
    for (size_t column = 0; column < columns; column++)
        wm_values_add(product, wm_values_at(vector, column), wm_values_from(matrix, column * ROWS), rows);
}

// A high power of the small matrix leaves only its dominant eigenvector. Gives the relative residual.
static double find_ritz_pair(const wm_arnoldi *method, size_t order, double complex *value) {
    const wm_values hessenberg = column_of(method, HESSENBERG, 0), power = column_of(method, POWER, 0),
                    weights = column_of(method, RITZ, 0), image = column_of(method, RITZ, 1);
    wm_values_copy(power, hessenberg, order * ROWS);
    for (int round = 0; round < SQUARINGS; round++) {
        for (size_t column = 0; column < order; column++)
            multiply(power, order, order, column_of(method, POWER, column),
                     column_of(method, SQUARE, column));
        wm_values_copy(power, column_of(method, SQUARE, 0), order * ROWS);
        wm_values_normalise(power, order * ROWS);
    }
    wm_values_copy(weights, power, ROWS);
    wm_values_normalise(weights, order);
    multiply(hessenberg, order + 1, order, weights, image);
    *value = wm_values_inner(weights, image, order);
    wm_values_add(image, -*value, weights, order);
    return wm_values_normalise(image, order + 1) / cabs(*value);
}

// Gram and Schmidt twice, which keeps the basis orthogonal. False if it spans all that the guess reaches.
static bool extend(const wm_arnoldi *method, size_t order) {
    const size_t size = method->size;
    const wm_values next = wm_values_from(method->basis, order * size),
                    column = column_of(method, HESSENBERG, order - 1);
    wm_values_copy(next, wm_values_from(method->basis, (order - 1) * size), size);
    method->apply(method->context, next);
    for (int pass = 0; pass < 2; pass++)
        for (size_t earlier = 0; earlier < order; earlier++) {
            const wm_values other = wm_values_from(method->basis, earlier * size);
            const double complex part = wm_values_inner(other, next, size);
            wm_values_add(next, -part, other, size);
            wm_values_raise(column, earlier, part);
        }
    column.real[order] = wm_values_normalise(next, size);
    return column.real[order] > 1e-12 * sqrt(creal(wm_values_inner(column, column, order)));
}

bool wm_arnoldi_find(const wm_arnoldi *method, wm_values vector, double complex *value) {
    const size_t size = method->size;
    for (int restart = 0; restart < RESTARTS && wm_values_normalise(vector, size) > 0; restart++) {
        double residual = INFINITY;
        wm_values_clear(column_of(method, HESSENBERG, 0), ENTRIES);
        wm_values_copy(method->basis, vector, size);
        size_t order = 0;
        for (bool grows = true; grows && order < ORDER && !(residual < tolerance);) {
            order++;
            grows = extend(method, order);
            if (!grows || order % CHECK_EVERY == 0)
                residual = find_ritz_pair(method, order, value);
        }
        wm_values_clear(vector, size);
        for (size_t index = 0; index < order; index++)
            wm_values_add(vector, wm_values_at(column_of(method, RITZ, 0), index),
                          wm_values_from(method->basis, index * size), size);
        if (residual < tolerance)
            return true;
    }
    return false;
}
