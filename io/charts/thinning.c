#include "io/charts/thinning.h"

size_t wm_thin(wm_spot *spots, size_t count, double strip_width) {
    size_t kept = 0;
    for (size_t first = 0, last = 0; first < count; first = last + 1) {
        size_t lowest = first, highest = first;
        const double strip = floor(spots[first].x / strip_width);
        const bool is_gap = !wm_spot_is_finite(spots[first]);
        last = first;
        for (size_t next = first + 1; next < count; next++) {
            const bool is_finite = wm_spot_is_finite(spots[next]);
            if (is_finite && (is_gap || floor(spots[next].x / strip_width) != strip))
                break;
            last = is_finite || is_gap ? next : last;
            lowest = is_finite && spots[next].y < spots[lowest].y ? next : lowest;
            highest = is_finite && spots[next].y > spots[highest].y ? next : highest;
        }
        const size_t order[] = {first, WM_MIN(lowest, highest), WM_MAX(lowest, highest), last};
        for (size_t at = 0; at < (is_gap ? 1 : WM_COUNT(order)); at++)
            if (at == 0 || order[at] != order[at - 1])
                spots[kept++] = spots[order[at]];
    }
    return kept;
}
