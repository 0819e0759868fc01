#include "io/render/value_range.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_SORTED = 20000 };

// Values are cut off if this few lie far beyond the rest, or if a peak, as at a point source, dwarfs the
// bulk.
static const double stray_share = 0.002, peak_share = 0.02, most_peak = 3, least_gain = 0.25;

// Takes the values at one end of the distribution: its last, and those before the strays and the peak.
static double choose_limit(double last, double before_strays, double before_peak, double median) {
    const double bulk = fabs(before_peak - median), reach = fabs(before_strays - median);
    if (bulk > 0 && reach > most_peak * bulk)
        return median + most_peak * (before_peak - median);
    return fabs(last - before_strays) > least_gain * reach ? before_strays : last;
}

void wm_value_range_add(wm_value_range *range, wm_numbers *values) {
    size_t count = 0;
    double least = INFINITY, greatest = -INFINITY, place = 0;
    const double share = (double)MOST_SORTED / (double)WM_MAX(values->count, 1);
    for (size_t index = 0; index < values->count; index++) {
        const double value = values->items[index];
        if (!(fabs(value) < 1e300))
            continue;
        least = WM_MIN(least, value);
        greatest = WM_MAX(greatest, value);
        if (place < share)
            values->items[count++] = value;
        // Steps of the golden ratio pick evenly, yet not the same column of every row.
        place += place < 0.381966011250105 ? 0.618033988749895 : -0.381966011250105;
    }
    if (count == 0)
        return;
    qsort(values->items, count, sizeof *values->items, wm_ascending_doubles);
    const size_t strays = (size_t)(stray_share * (double)count);
    const size_t peak = (size_t)(peak_share * (double)count), last = count - 1;
    const double *sorted = values->items, median = sorted[count / 2];
    const wm_value_range own = {true, choose_limit(least, sorted[strays], sorted[peak], median),
                                choose_limit(greatest, sorted[last - strays], sorted[last - peak], median),
                                least, greatest};
    *range = !range->has_values
                 ? own
                 : (wm_value_range){true, fmin(range->low, own.low), fmax(range->high, own.high),
                                    fmin(range->least, least), fmax(range->greatest, greatest)};
}

bool wm_value_range_is_signed(const wm_value_range *range) {
    const double low = range->low < range->high ? range->low : range->least,
                 high = range->low < range->high ? range->high : range->greatest;
    return low == high ? low == 0 : low < 0 && high > 0;
}

void wm_colour_scale_set(const wm_value_range *range, const double *limits, wm_colour_map map,
                         wm_colour_scale *scale) {
    double low = range->low < range->high ? range->low : range->least,
           high = range->low < range->high ? range->high : range->greatest;
    if (map == WM_MAP_BALANCE) {
        high = fmax(high, -low);
        low = -high;
    } else if (range->least >= 0 && low < 0.1 * high) {
        low = 0;
    }
    if (high - low <= 1e-9 * fabs(high) + 1e-290) {
        const double margin = fabs(high) > 1e-280 ? 0.1 * fabs(high) : 1;
        low -= low == 0 && map != WM_MAP_BALANCE ? 0 : margin;
        high += margin;
    }
    scale->low = limits ? limits[0] : low;
    scale->high = limits ? limits[1] : high;
    const double slack = 0.01 * (scale->high - scale->low);
    scale->is_exceeded[0] = range->has_values && range->least < scale->low - slack;
    scale->is_exceeded[1] = range->has_values && range->greatest > scale->high + slack;
    for (int shade = 0; shade < WM_SHADES; shade++)
        scale->shades[shade] = wm_colour_map_at(map, (shade + 0.5) / WM_SHADES);
}
