#include "app/sweep/reductions.h"

#include <math.h>

// An axis value and a bound that should be the same number may differ by this share.
static const double rounding = 1e-9;

static bool lies_within(double place, double low, double high) {
    const double slack = rounding * fabs(place);
    return place >= low - slack && place <= high + slack;
}

static bool is_usable(const wm_samples *samples, size_t index, double low, double high) {
    return !isnan(samples->values[index]) && lies_within(samples->axis[index], low, high);
}

static void add_slope(const wm_samples *samples, size_t index, double slope, bool squared) {
    if (samples->slopes)
        samples->slopes[index] += slope * (squared ? 2 * samples->values[index] : 1);
}

static void scale_slopes(const wm_samples *samples, double factor) {
    for (size_t index = 0; samples->slopes && index < samples->count; index++)
        samples->slopes[index] *= factor;
}

typedef enum choice { LOWEST, HIGHEST, FIRST, LAST } choice;

// The entry of `wanted` at the sample chosen. Of equal extremes the first counts.
static double choose(const wm_samples *samples, double low, double high, choice rule, const double *wanted) {
    const double *values = samples->values;
    size_t best = samples->count;
    for (size_t index = 0; index < samples->count; index++)
        if (is_usable(samples, index, low, high) &&
            (best == samples->count || rule == LAST || (rule == LOWEST && values[index] < values[best]) ||
             (rule == HIGHEST && values[index] > values[best])))
            best = index;
    if (best < samples->count && samples->slopes)
        samples->slopes[best] = 1;
    return best < samples->count ? wanted[best] : NAN;
}

// The logarithm of a mean of exponentials, which lies between the extreme and the mean.
static double extreme(const wm_samples *samples, double low, double high, choice rule) {
    const double best = choose(samples, low, high, rule, samples->values),
                 width = rule == HIGHEST ? samples->softness : -samples->softness;
    if (width == 0 || !samples->slopes || !isfinite(best))
        return best;
    double sum = 0, count = 0;
    for (size_t index = 0; index < samples->count; index++)
        if (is_usable(samples, index, low, high)) {
            sum += samples->slopes[index] = exp((samples->values[index] - best) / width);
            count++;
        }
    scale_slopes(samples, 1 / sum);
    return best + width * log(sum / count);
}

static double lowest(const wm_samples *samples, double low, double high) {
    return extreme(samples, low, high, LOWEST);
}

static double highest(const wm_samples *samples, double low, double high) {
    return extreme(samples, low, high, HIGHEST);
}

static double place_of_lowest(const wm_samples *samples, double low, double high) {
    return choose(samples, low, high, LOWEST, samples->axis);
}

static double place_of_highest(const wm_samples *samples, double low, double high) {
    return choose(samples, low, high, HIGHEST, samples->axis);
}

static double first(const wm_samples *samples, double low, double high) {
    return choose(samples, low, high, FIRST, samples->values);
}

static double last(const wm_samples *samples, double low, double high) {
    return choose(samples, low, high, LAST, samples->values);
}

// Whether the samples lie along a curve, which a list of resonances does not.
static bool is_curve(const wm_samples *samples) {
    bool rises = true, falls = true;
    for (size_t index = 1; index < samples->count; index++) {
        rises = rises && samples->axis[index] >= samples->axis[index - 1];
        falls = falls && samples->axis[index] <= samples->axis[index - 1];
    }
    return rises || falls;
}

// On the line from this sample's value to the next one's, or from square to square. It counts with `weight`
// in the slopes.
static double interpolate(const wm_samples *samples, size_t index, double place, bool squared,
                          double weight) {
    const double *axis = samples->axis + index, *values = samples->values + index;
    const double share = (place - axis[0]) / (axis[1] - axis[0]);
    add_slope(samples, index, weight * (1 - share), squared);
    add_slope(samples, index + 1, weight * share, squared);
    return (1 - share) * values[0] * (squared ? values[0] : 1) +
           share * values[1] * (squared ? values[1] : 1);
}

static double value_at(const wm_samples *samples, double place, double same_place) {
    const double sampled = first(samples, place, same_place);
    if (!isnan(sampled) || !is_curve(samples))
        return sampled;
    for (size_t index = 0; index + 1 < samples->count; index++)
        if ((samples->axis[index] < place) != (samples->axis[index + 1] < place))
            return interpolate(samples, index, place, false, 1);
    return NAN;
}

// By the trapezium rule, towards higher axis values. `covered` is the length of axis that has samples.
static double integrate(const wm_samples *samples, double low, double high, bool squared, double *covered) {
    double sum = 0;
    *covered = 0;
    const size_t count = is_curve(samples) ? samples->count : 0;
    for (size_t index = 0; index + 1 < count; index++) {
        const double *axis = samples->axis + index;
        const double from = fmax(fmin(axis[0], axis[1]), low), to = fmin(fmax(axis[0], axis[1]), high);
        if (from >= to || isnan(samples->values[index]) || isnan(samples->values[index + 1]))
            continue;
        sum += (to - from) *
               (interpolate(samples, index, from, squared, (to - from) / 2) +
                interpolate(samples, index, to, squared, (to - from) / 2)) /
               2;
        *covered += to - from;
    }
    return *covered > 0 ? sum : NAN;
}

static double integral(const wm_samples *samples, double low, double high) {
    double covered = 0;
    return integrate(samples, low, high, false, &covered);
}

// Time steps vary, so samples count by the length of axis that they stand for, where there is one.
static double average(const wm_samples *samples, double low, double high, bool squared) {
    double covered = 0, sum = 0, count = 0;
    const double area = integrate(samples, low, high, squared, &covered);
    if (covered > 0) {
        scale_slopes(samples, 1 / covered);
        return area / covered;
    }
    for (size_t index = 0; index < samples->count; index++) {
        if (is_usable(samples, index, low, high)) {
            sum += samples->values[index] * (squared ? samples->values[index] : 1);
            add_slope(samples, index, 1, squared);
            count++;
        }
    }
    scale_slopes(samples, 1 / count);
    return count > 0 ? sum / count : NAN;
}

static double mean(const wm_samples *samples, double low, double high) {
    return average(samples, low, high, false);
}

static double root_mean_square(const wm_samples *samples, double low, double high) {
    const double root = sqrt(average(samples, low, high, true));
    scale_slopes(samples, root > 0 ? 0.5 / root : 0);
    return root;
}

// Equal samples count once each.
static double nth_smallest(const wm_samples *samples, double rank, double same_rank) {
    double value = NAN;
    (void)same_rank;
    for (size_t passed = 0; (double)passed < rank;) {
        const double bound = value;
        size_t equal = 0;
        value = NAN;
        for (size_t index = 0; index < samples->count; index++) {
            const double own = samples->values[index];
            if (isnan(own) || own <= bound || own > value)
                continue;
            equal = own == value ? equal + 1 : 1;
            value = own;
        }
        if (equal == 0)
            return NAN;
        passed += equal;
    }
    for (size_t index = 0; index < samples->count; index++)
        if (samples->values[index] == value) {
            add_slope(samples, index, 1, false);
            break;
        }
    return value;
}

const wm_sample_reduction wm_sample_reductions[] = {
    {"min", lowest, WM_UNIT_OF_VALUE, WM_TAKES_WINDOW, false},
    {"max", highest, WM_UNIT_OF_VALUE, WM_TAKES_WINDOW, false},
    {"argmin", place_of_lowest, WM_UNIT_OF_AXIS, WM_TAKES_WINDOW, false},
    {"argmax", place_of_highest, WM_UNIT_OF_AXIS, WM_TAKES_WINDOW, false},
    {"mean", mean, WM_UNIT_OF_VALUE, WM_TAKES_WINDOW, true},
    {"rms", root_mean_square, WM_UNIT_OF_VALUE, WM_TAKES_WINDOW, true},
    {"integral", integral, WM_UNIT_OF_PRODUCT, WM_TAKES_WINDOW, true},
    {"first", first, WM_UNIT_OF_VALUE, WM_TAKES_WINDOW, true},
    {"last", last, WM_UNIT_OF_VALUE, WM_TAKES_WINDOW, true},
    {"at", value_at, WM_UNIT_OF_VALUE, WM_TAKES_PLACE, true},
    {"nth", nth_smallest, WM_UNIT_OF_VALUE, WM_TAKES_RANK, false},
    {0}};
