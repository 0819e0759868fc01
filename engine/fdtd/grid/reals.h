// Host arrays of float or double, as the case's precision has it.
#pragma once

#include "engine/util/numbers.h"

static inline void wm_real_set(wm_type precision, void *values, size_t index, double value) {
    if (precision == WM_F32)
        ((float *)values)[index] = (float)value;
    else
        ((double *)values)[index] = value;
}

static inline double wm_real_get(wm_type precision, const void *values, size_t index) {
    return precision == WM_F32 ? ((const float *)values)[index] : ((const double *)values)[index];
}

// The sign of a zero never reaches another number, but it may depend on the width of the vectors.
static inline void wm_reals_unsign_zeros(wm_type precision, void *values, size_t count) {
    for (size_t index = 0; index < count; index++)
        wm_real_set(precision, values, index, wm_real_get(precision, values, index) + 0.0);
}
