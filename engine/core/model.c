#include "engine/core/model.h"

#include <math.h>

// A sum of steps may fall just short of a time that it reaches in exact arithmetic.
static double with_allowance(double time) {
    return time * (1 + 1e-9);
}

bool wm_clock_has_reached(const wm_clock *clock, double time) {
    return with_allowance(clock->time) >= time;
}

bool wm_clock_is_due(const wm_clock *clock, double every) {
    if (clock->step == 0 || every <= clock->last_step_size)
        return true;
    const double before = clock->time - clock->last_step_size;
    return floor(with_allowance(clock->time) / every) > floor(with_allowance(before) / every);
}
