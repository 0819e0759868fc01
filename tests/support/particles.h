// Reads what SPH runs leave.
#pragma once

#include "tests/support/run_folder.h"

// Vectors have three components. A field that the snapshot lacks is NULL.
typedef struct particle_snapshot {
    size_t count;
    const double *position, *velocity, *pressure, *density;
} particle_snapshot;

size_t count_particle_snapshots(const char *folder);
particle_snapshot read_particles(const char *folder, size_t index);
particle_snapshot read_last_particles(const char *folder);

// A probe's column against time.
typedef struct trace {
    const double *times, *values;
    size_t count;
} trace;

trace read_trace(const char *folder, const char *probe, const char *column);
// Interpolates linearly, and holds the end values beyond the ends.
double trace_at(trace series, double time);
double trace_mean(trace series, double from, double to);

// The path of a file in $WAVEMOTE_REFERENCE_DIR. Without that it marks the test as skipped and gives NULL.
const char *reference_file(const char *name);
