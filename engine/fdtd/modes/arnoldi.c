#include "engine/fdtd/modes/arnoldi.h"

#include "engine/fdtd/modes/band.h"

#include <math.h>
#include <string.h>

enum { ORDER = 48, CHECK_EVERY = 4, RESTARTS = 30, SQUARINGS = 36 };
static const double tolerance = 1e-10;

// By column.
typedef double projection[ORDER][ORDER + 1];

wm_status wm_arnoldi_open(wm_arnoldi *method, wm_arena *arena) {
    WM_TAKE(arena, method->basis, (ORDER + 1) * method->size);
    return WM_OK;
}

static double normalise(double *vector, size_t size) {
    const double length = sqrt(wm_vector_dot(vector, vector, size));
    for (size_t index = 0; length > 0 && index < size; index++)
        vector[index] /= length;
    return length;
}

static void multiply(projection matrix, size_t rows, size_t columns, const double *vector, double *product) {
    memset(product, 0, (ORDER + 1) * sizeof *product);
    for (size_t column = 0; column < columns; column++)
        wm_vector_add(product, vector[column], matrix[column], rows);
}

// A high power of the small matrix leaves only its dominant eigenvector. Gives the relative residual.
static double find_ritz_pair(projection hessenberg, size_t order, double *weights, double *value) {
    projection power, square;
    memcpy(power, hessenberg, order * sizeof *power);
    for (int round = 0; round < SQUARINGS; round++) {
        for (size_t column = 0; column < order; column++)
            multiply(power, order, order, power[column], square[column]);
        memcpy(power, square, order * sizeof *power);
        normalise((double *)power, order * (ORDER + 1));
    }
    memcpy(weights, power[0], sizeof *power);
    normalise(weights, order);
    double image[ORDER + 1];
    multiply(hessenberg, order + 1, order, weights, image);
    *value = wm_vector_dot(weights, image, order);
    wm_vector_add(image, -*value, weights, order);
    return normalise(image, order + 1) / fabs(*value);
}

// Gram and Schmidt twice, which keeps the basis orthogonal. False if it spans all that the guess reaches.
static bool extend(const wm_arnoldi *method, size_t order, double *column) {
    const size_t size = method->size;
    double *next = method->basis + order * size;
    memcpy(next, next - size, size * sizeof *next);
    method->apply(method->context, next);
    for (int pass = 0; pass < 2; pass++)
        for (size_t earlier = 0; earlier < order; earlier++) {
            const double part = wm_vector_dot(method->basis + earlier * size, next, size);
            wm_vector_add(next, -part, method->basis + earlier * size, size);
            column[earlier] += part;
        }
    column[order] = normalise(next, size);
    return column[order] > 1e-12 * sqrt(wm_vector_dot(column, column, order));
}

bool wm_arnoldi_find(const wm_arnoldi *method, double *vector, double *value) {
    const size_t size = method->size;
    for (int restart = 0; restart < RESTARTS && normalise(vector, size) > 0; restart++) {
        projection hessenberg = {{0}};
        double weights[ORDER + 1] = {0}, residual = INFINITY;
        memcpy(method->basis, vector, size * sizeof *vector);
        size_t order = 0;
        for (bool grows = true; grows && order < ORDER && !(residual < tolerance);) {
            order++;
            grows = extend(method, order, hessenberg[order - 1]);
            if (!grows || order % CHECK_EVERY == 0)
                residual = find_ritz_pair(hessenberg, order, weights, value);
        }
        memset(vector, 0, size * sizeof *vector);
        for (size_t index = 0; index < order; index++)
            wm_vector_add(vector, weights[index], method->basis + index * size, size);
        if (residual < tolerance)
            return true;
    }
    return false;
}
