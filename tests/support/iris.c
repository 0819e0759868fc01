// The E in the window is a sum of the window's modes, and H is matched there by Galerkin's method. The two
// faces are driven alike and oppositely. Twice the modes change the results by 4e-4.
#include "tests/support/iris.h"

#include "engine/case/optics.h"
#include "tests/support/suite.h"

#include <lapacke.h>
#include <math.h>

enum { WINDOW_MODES = 60, GUIDE_MODES = 600 };

static double complex rate_of(int mode, double width, double frequency) {
    return csqrt(pow(mode * WM_PI / width, 2) - pow(2 * WM_PI * frequency / WM_LIGHT_SPEED, 2));
}

// Of cos(slope u + phase), for u from 0 to `length`.
static double integrate_cosine(double slope, double phase, double length) {
    const double half = slope * length / 2;
    return length * cos(half + phase) * (half == 0 ? 1 : sin(half) / half);
}

static double overlap(const iris *shape, int guide_mode, int window_mode) {
    const double outer = guide_mode * WM_PI / shape->width, inner = window_mode * WM_PI / shape->opening,
                 phase = outer * shape->start;
    return (integrate_cosine(outer - inner, phase, shape->opening) -
            integrate_cosine(outer + inner, phase, shape->opening)) /
           sqrt(shape->width * shape->opening);
}

static double complex reflect(const iris *shape, double frequency, bool is_even) {
    double complex matrix[WINDOW_MODES][WINDOW_MODES] = {{0}}, field[WINDOW_MODES], reflection = -1;
    double overlaps[WINDOW_MODES];
    for (int mode = GUIDE_MODES; mode > 0; mode--) {
        const double complex rate = rate_of(mode, shape->width, frequency);
        for (int row = 0; row < WINDOW_MODES; row++)
            overlaps[row] = overlap(shape, mode, row + 1);
        for (int row = 0; row < WINDOW_MODES; row++)
            for (int column = 0; column < WINDOW_MODES; column++)
                matrix[row][column] += rate * (overlaps[row] * overlaps[column]);
    }
    // The overlaps are now those of TE10.
    for (int row = 0; row < WINDOW_MODES; row++) {
        const double complex rate = rate_of(row + 1, shape->opening, frequency),
                             part = ctanh(rate * shape->thickness / 2);
        matrix[row][row] += is_even ? rate * part : rate / part;
        field[row] = 2 * rate_of(1, shape->width, frequency) * overlaps[row];
    }
    lapack_int pivots[WINDOW_MODES];
    REQUIRE(LAPACKE_zgesv(LAPACK_COL_MAJOR, WINDOW_MODES, 1, *matrix, WINDOW_MODES, pivots, field,
                          WINDOW_MODES) == 0);
    for (int row = 0; row < WINDOW_MODES; row++)
        reflection += overlaps[row] * field[row];
    return reflection;
}

void match_iris(const iris *shape, double frequency, double complex *reflection,
                double complex *transmission) {
    const double complex even = reflect(shape, frequency, true), odd = reflect(shape, frequency, false);
    *reflection = (even + odd) / 2;
    *transmission = (even - odd) / 2;
}
