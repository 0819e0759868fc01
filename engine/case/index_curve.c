#include "engine/case/index_curve.h"

#include <math.h>

enum { FEWEST_ROWS = 4, TABLE_SAMPLES = 7, FORMULA_SAMPLES = 49 };

// The sum of the terms factor * wavelength^power, from this coefficient on.
static double powers(const double *c, int first, double wavelength) {
    double sum = 0;
    for (int term = first; term < WM_FORMULA_COEFFICIENTS; term += 2)
        sum += c[term] == 0 ? 0 : c[term] * pow(wavelength, c[term + 1]);
    return sum;
}

// A term that a file leaves out may have 0 below the line too.
static double fraction(double above, double below) {
    return above == 0 ? 0 : above / below;
}

static double formula_index(const wm_index_curve *curve, double frequency) {
    const double *c = curve->coefficients, wavelength = 1e6 * WM_LIGHT_SPEED / frequency,
                 square = wavelength * wavelength;
    double sum = c[0];
    switch (curve->formula) {
    case 1:
    case WM_SELLMEIER_FORMULA:
        for (int term = 1; term < WM_FORMULA_COEFFICIENTS; term += 2)
            sum += fraction(c[term] * square, square - c[term + 1] * (curve->formula == 1 ? c[term + 1] : 1));
        return sqrt(1 + sum);
    case 3:
        return sqrt(sum + powers(c, 1, wavelength));
    case 4:
        for (int term = 1; term < 9; term += 4)
            sum += fraction(c[term] * pow(wavelength, c[term + 1]), square - pow(c[term + 2], c[term + 3]));
        return sqrt(sum + powers(c, 9, wavelength));
    case 5: // Cauchy's
        return sum + powers(c, 1, wavelength);
    case 6: // for gases
        for (int term = 1; term < WM_FORMULA_COEFFICIENTS; term += 2)
            sum += fraction(c[term], c[term + 1] - 1 / square);
        return 1 + sum;
    case 7: // Herzberger's
        return sum + (c[1] + c[2] / (square - 0.028)) / (square - 0.028) +
               square * (c[3] + square * (c[4] + square * c[5]));
    case 8: // of Lorentz and Lorenz
        sum += fraction(c[1] * square, square - c[2]) + c[3] * square;
        return sqrt((1 + 2 * sum) / (1 - sum));
    default:
        return sqrt(sum + fraction(c[1], square - c[2]) +
                    fraction(c[3] * (wavelength - c[4]), (wavelength - c[4]) * (wavelength - c[4]) + c[5]));
    }
}

// The first row that is not below the frequency.
static size_t row_at(wm_index_rows rows, double frequency) {
    size_t low = 0;
    for (size_t high = rows.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (rows.items[middle].frequency < frequency)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static double secant_before(const wm_index_sample *row, bool of_k) {
    const double gap = row->frequency - row[-1].frequency;
    return gap > 0 ? (of_k ? row->k - row[-1].k : row->n - row[-1].n) / gap : 0;
}

// A weighted harmonic mean of the secants keeps the curve between its rows.
static double slope_at(wm_index_rows rows, size_t index, bool of_k) {
    const wm_index_sample *row = &rows.items[index];
    if (index == 0 || index + 1 == rows.count)
        return secant_before(index == 0 ? row + 1 : row, of_k);
    const double before = secant_before(row, of_k), after = secant_before(row + 1, of_k),
                 share =
                     (1 + (row[1].frequency - row->frequency) / (row[1].frequency - row[-1].frequency)) / 3;
    return before * after > 0 ? 1 / (share / before + (1 - share) / after) : 0;
}

// By a monotone cubic.
static double interpolate(wm_index_rows rows, double frequency, bool of_k) {
    const size_t above = WM_MIN(WM_MAX(row_at(rows, frequency), 1), rows.count - 1);
    const wm_index_sample *low = &rows.items[above - 1], *high = low + 1;
    const double gap = high->frequency - low->frequency,
                 t = gap > 0 ? fmin(fmax((frequency - low->frequency) / gap, 0), 1) : 0, rest = 1 - t;
    return rest * rest *
               ((of_k ? low->k : low->n) * (1 + 2 * t) + slope_at(rows, above - 1, of_k) * gap * t) +
           t * t * ((of_k ? high->k : high->n) * (1 + 2 * rest) - slope_at(rows, above, of_k) * gap * rest);
}

static wm_index_rows rows_within(wm_index_rows rows, const double band[2]) {
    const size_t first = row_at(rows, band[0] * (1 + 1e-6)), end = row_at(rows, band[1] * (1 - 1e-6));
    return end > first ? (wm_index_rows){rows.items + first, end - first} : (wm_index_rows){0};
}

// Powers may differ between machines in their last bit, and a fit must not.
wm_status wm_index_curve_sample(const wm_index_curve *curve, const double band[2], wm_arena *arena,
                                wm_index_rows *samples) {
    const wm_index_rows of_n = rows_within(curve->n, band), of_k = rows_within(curve->k, band),
                        rows = of_k.count > of_n.count ? of_k : of_n;
    const bool is_even = rows.count < (curve->formula ? FORMULA_SAMPLES : FEWEST_ROWS);
    const size_t count = !is_even ? rows.count + 2 : curve->formula ? FORMULA_SAMPLES : TABLE_SAMPLES;
    wm_index_sample *items = NULL;
    WM_TAKE(arena, items, count);
    for (size_t index = 0; index < count; index++) {
        const double frequency =
            index == 0 || index + 1 == count ? band[index > 0]
            : is_even ? band[0] * (float)pow(band[1] / band[0], (double)index / (double)(count - 1))
                      : rows.items[index - 1].frequency;
        items[index] = (wm_index_sample){
            frequency,
            curve->formula ? (float)formula_index(curve, frequency) : interpolate(curve->n, frequency, false),
            curve->k.count > 0 ? fmax(interpolate(curve->k, frequency, true), 0) : 0};
    }
    *samples = (wm_index_rows){items, count};
    return WM_OK;
}
