#include "io/report/probes/agreement.h"

#include <math.h>

// So that 450 nm in a file is within an axis that starts at 450 nm, whatever the rounding.
static const double slack = 1e-9;

// `row` moves on to the first at or past `place`.
static double interpolate(const wm_curves *curves, const double *values, double place, size_t *row) {
    const double *axis = curves->axis.values, near = slack * fabs(place);
    while (*row < curves->rows && axis[*row] < place - near)
        ++*row;
    if (*row < curves->rows && axis[*row] <= place + near)
        return values[*row];
    if (*row == 0 || *row == curves->rows)
        return NAN;
    const double share = (place - axis[*row - 1]) / (axis[*row] - axis[*row - 1]);
    return values[*row - 1] + share * (values[*row] - values[*row - 1]);
}

wm_agreement wm_agreement_find(const wm_curves *curves, const wm_measured *measured) {
    wm_agreement agreement = {.largest = NAN, .largest_at = NAN};
    double sum = 0, squares = 0, measured_squares = 0;
    for (size_t point = 0, row = 0; point < measured->count; point++) {
        const double value = measured->values[point];
        double error = interpolate(curves, measured->of->values, measured->axis[point], &row) - value;
        if (measured->of->part == WM_PART_PHASE)
            error = remainder(error, 360);
        if (!isfinite(error))
            continue;
        if (agreement.count++ == 0 || fabs(error) > fabs(agreement.largest)) {
            agreement.largest = error;
            agreement.largest_at = measured->axis[point];
        }
        sum += error;
        squares += error * error;
        measured_squares += value * value;
    }
    const double count = agreement.count > 0 ? (double)agreement.count : NAN;
    agreement.mean = sum / count;
    agreement.rms = sqrt(squares / count);
    agreement.relative = measured_squares > 0 ? sqrt(squares / measured_squares) : NAN;
    return agreement;
}
