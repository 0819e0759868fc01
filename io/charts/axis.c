#include "io/charts/axis.h"

#include "engine/util/numbers.h"

#include <stdio.h>

enum { LONGEST_WORD = 20 };

static const double largest_value = 1e300, smallest_value = 1e-290;
// Values that differ by less than this share are drawn as equal.
static const double least_spread = 1e-9;
static const double near_zero = 0.02;

bool wm_is_drawable(double value, bool logarithmic) {
    return fabs(value) < largest_value && (!logarithmic || value > smallest_value);
}

void wm_range_include(wm_range *range, const double *values, size_t count, bool logarithmic) {
    for (size_t index = 0; index < count; index++)
        if (wm_is_drawable(values[index], logarithmic))
            *range = (wm_range){WM_MIN(range->low, values[index]), WM_MAX(range->high, values[index])};
}

static double magnitude_of(wm_range range) {
    return fmax(fabs(range.low), fabs(range.high));
}

wm_shown_unit wm_unit_of_values(const double *values, size_t count, const char *unit) {
    wm_range range = {0, 0};
    wm_range_include(&range, values, values ? count : 0, false);
    return wm_unit_to_show(unit, magnitude_of(range));
}

static wm_range widen(wm_range range, double margin, bool logarithmic) {
    if (range.low > range.high)
        return (wm_range){logarithmic ? 0.1 : 0, 1};
    const double magnitude = magnitude_of(range), length = range.high - range.low;
    if (magnitude < smallest_value)
        return (wm_range){-1, 1};
    if (length <= least_spread * magnitude)
        return (wm_range){range.low - 0.1 * magnitude, range.high + 0.1 * magnitude};
    if (margin == WM_EXACT_RANGE)
        return range;
    if (!logarithmic)
        return (wm_range){(range.low > 0 && range.low < near_zero * length ? 0 : range.low) - margin * length,
                          range.high + margin * length};
    const double factor = fmin(exp(margin * (log(range.high) - log(range.low))), 1e6);
    return (wm_range){range.low / factor, range.high * factor};
}

static void add_tick(wm_ticks *ticks, double value, wm_label label) {
    if (ticks->count == WM_MAX_TICKS)
        return;
    snprintf(ticks->labels[ticks->count].characters, sizeof ticks->labels[0].characters, "%.31s", label.text);
    ticks->values[ticks->count++] = value;
}

static bool covers(wm_range range, double value) {
    return value >= range.low - least_spread * fabs(range.low) &&
           value <= range.high + least_spread * fabs(range.high);
}

static wm_ticks ticks_at_decades(wm_range range, int most) {
    const int first = (int)floor(log10(range.low)), last = (int)ceil(log10(range.high));
    const int stride = WM_MAX((last - first + most - 2) / most, 1);
    wm_ticks ticks = {0};
    for (int exponent = first; exponent <= last; exponent++)
        if (exponent % stride == 0 && covers(range, pow(10, exponent)))
            add_tick(&ticks, pow(10, exponent), wm_power_label(exponent));
    return ticks;
}

static wm_ticks ticks_within_decades(wm_range range, double unit_size) {
    static const double leads[] = {1, 2, 5};
    wm_ticks ticks = {0};
    for (int exponent = (int)floor(log10(range.low)); exponent <= (int)ceil(log10(range.high)); exponent++) {
        for (size_t lead = 0; lead < WM_COUNT(leads); lead++) {
            const double value = leads[lead] * pow(10, exponent);
            if (covers(range, value))
                add_tick(
                    &ticks, value,
                    wm_fixed_label(value / unit_size, WM_MAX((int)lround(log10(unit_size)) - exponent, 0)));
        }
    }
    return ticks;
}

wm_axis wm_axis_make(const wm_measure *measure, wm_range range, double margin, int most_ticks) {
    if (measure->words)
        return wm_axis_of_list(measure, NULL, measure->word_count, most_ticks);
    wm_axis axis = {.range = widen(range, margin, measure->logarithmic), .logarithmic = measure->logarithmic};
    const double decades = axis.logarithmic ? log10(axis.range.high) - log10(axis.range.low) : 0;
    const bool by_decades = decades > 2;
    const wm_shown_unit unit =
        wm_unit_to_show(measure->unit, by_decades ? 1 : fmax(magnitude_of(range), measure->least_magnitude));
    axis.title = wm_label_with_unit(measure->name, &unit);
    axis.unit_size = unit.size;
    if (axis.logarithmic)
        axis.ticks = by_decades ? ticks_at_decades(axis.range, most_ticks)
                                : ticks_within_decades(axis.range, unit.size);
    if (!by_decades && axis.ticks.count < 3)
        axis.ticks = wm_ticks_choose(axis.range.low, axis.range.high, most_ticks, unit.size);
    return axis;
}

wm_axis wm_axis_of_list(const wm_measure *measure, const double *values, size_t count, int most_ticks) {
    const wm_shown_unit unit = wm_unit_of_values(values, count, measure->unit);
    wm_axis axis = {.range = {-0.5, (double)count - 0.5}, .title = wm_label_with_unit(measure->name, &unit)};
    for (size_t index = 0; index < count; index += wm_divide_up(count, (size_t)most_ticks))
        add_tick(&axis.ticks, (double)index,
                 measure->words
                     ? wm_label_shorten(measure->words[values ? (size_t)values[index] : index], LONGEST_WORD)
                     : wm_number_label(values[index] / unit.size, 4));
    return axis;
}

double wm_axis_share(const wm_axis *axis, double value) {
    const wm_range range = axis->range;
    if (!wm_is_drawable(value, axis->logarithmic) && !covers(range, value))
        return NAN;
    return axis->logarithmic ? (log(value) - log(range.low)) / (log(range.high) - log(range.low))
                             : (value - range.low) / (range.high - range.low);
}
