#include "io/charts/thinning.h"

#include "engine/util/numbers.h"

#include <math.h>

typedef struct strip {
    size_t first, lowest, highest, last;
    bool after_gap;
} strip;

static wm_status keep_strip(const strip *points, wm_kept_points *kept) {
    const size_t order[] = {points->first, WM_MIN(points->lowest, points->highest),
                            WM_MAX(points->lowest, points->highest), points->last};
    for (size_t at = 0; at < WM_COUNT(order); at++)
        if (at == 0 || order[at] != order[at - 1])
            WM_APPEND(kept, (wm_kept_point){order[at], at == 0 && points->after_gap});
    return WM_OK;
}

wm_status wm_thin(const double *places, const double *values, size_t count, wm_kept_points *kept) {
    strip current = {0};
    bool is_open = false;
    for (size_t index = 0; index < count; index++) {
        if (!isfinite(places[index]) || !isfinite(values[index]))
            continue;
        if (!is_open || floor(places[index]) != floor(places[current.first])) {
            WM_TRY(is_open ? keep_strip(&current, kept) : WM_OK);
            current = (strip){index, index, index, index, !is_open || current.last + 1 != index};
            is_open = true;
        }
        current.last = index;
        current.lowest = values[index] < values[current.lowest] ? index : current.lowest;
        current.highest = values[index] > values[current.highest] ? index : current.highest;
    }
    return is_open ? keep_strip(&current, kept) : WM_OK;
}
