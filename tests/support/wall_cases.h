// Runs the cases in tests/sph/walls/cases.
#pragma once

#include "tests/support/waves.h"

static inline const char *wall_case(const char *name) {
    return source_path(text_of("tests/sph/walls/cases/%s.yaml", name));
}

static inline const char *run_wall_case(const char *name, const char *options) {
    return run_validation(wall_case(name), options);
}

static inline double mean_after(const char *folder, const char *probe, const char *column, double time) {
    const trace series = read_trace(folder, probe, column);
    return trace_mean(series, time, series.times[series.count - 1]);
}
