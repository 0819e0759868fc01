// One number from a probe's samples. Samples that are not a number, as at a dry point, are passed over.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct wm_samples {
    const double *axis, *values;
    size_t count;
    double *slopes; // if given, it starts as 0 and receives the result's derivative by each value
    double
        softness; // if above 0, `min` and `max` blend the samples that lie within about this of the extreme
} wm_samples;

typedef enum wm_result_unit { WM_UNIT_OF_VALUE, WM_UNIT_OF_AXIS, WM_UNIT_OF_PRODUCT } wm_result_unit;

// What follows the probe. A place or a rank comes as both `low` and `high`.
typedef enum wm_reduction_argument { WM_TAKES_WINDOW, WM_TAKES_PLACE, WM_TAKES_RANK } wm_reduction_argument;

typedef struct wm_sample_reduction {
    const char *name;
    // Takes the samples from `low` to `high` on the axis, which may be infinite. NaN if there is no answer.
    double (*reduce)(const wm_samples *samples, double low, double high);
    wm_result_unit unit;
    wm_reduction_argument argument;
    bool needs_curve; // one value at each place of the axis
} wm_sample_reduction;

// Ended by a row without a name.
extern const wm_sample_reduction wm_sample_reductions[];
