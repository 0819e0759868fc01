#include "engine/case/history.h"

#include "engine/util/log.h"

#include <math.h>

// The slope at a row, limited so that the cubic stays between its rows (Hyman 1983).
static double slope_at(const wm_history *history, size_t row) {
    const double *times = history->times, *values = history->values;
    const size_t before = row > 0 ? row - 1 : 0, after = WM_MIN(row, history->count - 2);
    const double left_span = times[before + 1] - times[before], right_span = times[after + 1] - times[after];
    const double left = (values[before + 1] - values[before]) / left_span,
                 right = (values[after + 1] - values[after]) / right_span;
    const double central = (left * right_span + right * left_span) / (left_span + right_span);
    return left * right > 0 ? copysign(fmin(fabs(central), 3 * fmin(fabs(left), fabs(right))), left) : 0;
}

double wm_history_value(const wm_history *history, const double *point, double time) {
    if (history->count == 0)
        return wm_expression_value(history->expression, point, time);
    size_t low = 0, high = history->count - 1;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(history->times[middle] <= time ? &low : &high) = middle;
    }
    const double span = history->times[high] - history->times[low];
    const double rise = history->values[high] - history->values[low];
    const double s = fmin(fmax((time - history->times[low]) / span, 0), 1);
    const double bend = history->is_linear ? 0
                                           : (1 - s) * (span * slope_at(history, low) - rise) -
                                                 s * (span * slope_at(history, high) - rise);
    return history->values[low] + s * (rise + (1 - s) * bend);
}

void wm_history_check_times(const wm_history *history, double end) {
    if (history->count == 0)
        return;
    const double last = history->times[history->count - 1];
    if (history->times[0] >= end || last <= 0)
        wm_warn(history->where,
                "the table runs from %g to %g s, outside the run; check the unit of its times",
                history->times[0], last);
}
