// Lengths are in units of 1 / k. In the layer E' = i A H and H' = i B E, for the tangential harmonics.
#include "tests/support/rcwa.h"

#include "tests/support/suite.h"

#include <lapacke.h>
#include <math.h>

enum { N = RCWA_ORDERS };

typedef struct matrix {
    double complex at[N][N];
} matrix;

static matrix product(const matrix *left, const matrix *right) {
    matrix result = {0};
    for (int row = 0; row < N; row++)
        for (int inner = 0; inner < N; inner++)
            for (int column = 0; column < N; column++)
                result.at[row][column] += left->at[row][inner] * right->at[inner][column];
    return result;
}

static void invert(matrix *square) {
    lapack_int pivots[N];
    REQUIRE(LAPACKE_zgetrf(LAPACK_ROW_MAJOR, N, N, square->at[0], N, pivots) == 0);
    REQUIRE(LAPACKE_zgetri(LAPACK_ROW_MAJOR, N, square->at[0], N, pivots) == 0);
}

// Multiplies by what is `value` in the bars and 1 elsewhere.
static matrix convolution(const lamellar_grating *grating, double value) {
    matrix result = {0};
    for (int place = 0; place < N * N; place++) {
        const int row = place / N, column = place % N;
        const double turn = 2 * WM_PI * (row - column);
        result.at[row][column] = row == column;
        for (int bar = 0; bar < 2; bar++) {
            const double low = grating->bars[bar][0] / grating->period,
                         high = grating->bars[bar][1] / grating->period;
            result.at[row][column] +=
                (value - 1) *
                (row == column ? high - low : (cexp(-I * turn * low) - cexp(-I * turn * high)) / (I * turn));
        }
    }
    return result;
}

typedef struct layer_modes {
    matrix electric, magnetic;
    double complex crossing[N]; // the factor on a mode from one face to the other
} layer_modes;

static void find_modes(const lamellar_grating *grating, const double across[N], double height,
                       bool along_bars, layer_modes *modes) {
    const double permittivity = grating->index * grating->index;
    matrix a = convolution(grating, permittivity),
           b = convolution(grating, along_bars ? permittivity : 1 / permittivity);
    if (!along_bars) {
        invert(&a);
        invert(&b);
    }
    for (int row = 0; row < N; row++) {
        for (int column = 0; column < N; column++)
            a.at[row][column] =
                (row == column) - (along_bars ? 0 : across[row] * a.at[row][column] * across[column]);
        b.at[row][row] -= along_bars ? across[row] * across[row] : 0;
    }
    matrix both = product(&a, &b);
    double complex squares[N];
    REQUIRE(LAPACKE_zgeev(LAPACK_ROW_MAJOR, 'N', 'V', N, both.at[0], N, squares, NULL, N,
                          modes->electric.at[0], N) == 0);
    modes->magnetic = product(&b, &modes->electric);
    for (int mode = 0; mode < N; mode++) {
        const double complex root = csqrt(squares[mode]), along = cimag(root) < 0 ? -root : root;
        modes->crossing[mode] = cexp(I * along * height);
        for (int row = 0; row < N; row++)
            modes->magnetic.at[row][mode] /= along;
    }
}

static double complex admittance(double index, double across, bool along_bars) {
    const double complex along = csqrt(index * index - across * across);
    return along_bars ? along : index * index / along;
}

grating_orders solve_grating(const lamellar_grating *grating, double wavelength, double bloch,
                             bool along_bars) {
    double across[N];
    double complex below[N], above[N], system[2 * N][2 * N], weights[2 * N] = {0};
    for (int row = 0; row < N; row++) {
        across[row] = wavelength * (bloch / (2 * WM_PI) + (row - RCWA_HIGHEST) / grating->period);
        below[row] = admittance(grating->substrate_index, across[row], along_bars);
        above[row] = admittance(1, across[row], along_bars);
    }
    layer_modes modes;
    find_modes(grating, across, 2 * WM_PI * grating->height / wavelength, along_bars, &modes);
    for (int row = 0; row < N; row++)
        for (int mode = 0; mode < N; mode++) {
            const double complex e = modes.electric.at[row][mode], h = modes.magnetic.at[row][mode];
            system[row][mode] = below[row] * e + h;
            system[row][N + mode] = (below[row] * e - h) * modes.crossing[mode];
            system[N + row][mode] = (above[row] * e - h) * modes.crossing[mode];
            system[N + row][N + mode] = above[row] * e + h;
        }
    weights[RCWA_HIGHEST] = 2 * below[RCWA_HIGHEST];
    lapack_int pivots[2 * N];
    REQUIRE(LAPACKE_zgesv(LAPACK_ROW_MAJOR, 2 * N, 1, system[0], 2 * N, pivots, weights, 1) == 0);
    grating_orders orders = {0};
    for (int row = 0; row < N; row++) {
        double complex top = 0, bottom = -(row == RCWA_HIGHEST);
        for (int mode = 0; mode < N; mode++) {
            top += modes.electric.at[row][mode] * (weights[mode] * modes.crossing[mode] + weights[N + mode]);
            bottom +=
                modes.electric.at[row][mode] * (weights[mode] + weights[N + mode] * modes.crossing[mode]);
        }
        orders.transmitted[row] = top * sqrt(fabs(creal(above[row])) / creal(below[RCWA_HIGHEST]));
        orders.reflected[row] = bottom * sqrt(fabs(creal(below[row])) / creal(below[RCWA_HIGHEST]));
    }
    return orders;
}
