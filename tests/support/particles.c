#include "tests/support/particles.h"

#include <hdf5.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static const char *snapshot_path(const char *folder, size_t index) {
    return text_of("%s/snapshots/particles_%06zu.hdf", folder, index);
}

size_t count_particle_snapshots(const char *folder) {
    size_t count = 0;
    while (access(snapshot_path(folder, count), F_OK) == 0)
        count++;
    return count;
}

static const double *read_doubles(hid_t file, const char *name, size_t *count) {
    if (H5Lexists(file, name, H5P_DEFAULT) <= 0)
        return NULL;
    const hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT), space = H5Dget_space(dataset);
    *count = (size_t)H5Sget_simple_extent_npoints(space);
    double *values = scratch_memory(*count + 1, sizeof *values);
    REQUIRE(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    REQUIRE(H5Sclose(space) >= 0 && H5Dclose(dataset) >= 0);
    return values;
}

particle_snapshot read_particles(const char *folder, size_t index) {
    const hid_t file = H5Fopen(snapshot_path(folder, index), H5F_ACC_RDONLY, H5P_DEFAULT);
    REQUIRE(file >= 0);
    size_t values = 0;
    particle_snapshot snapshot = {.velocity = read_doubles(file, "/VTKHDF/PointData/velocity", &values),
                                  .pressure = read_doubles(file, "/VTKHDF/PointData/pressure", &values),
                                  .density = read_doubles(file, "/VTKHDF/PointData/density", &values)};
    snapshot.position = read_doubles(file, "/VTKHDF/Points", &values);
    snapshot.count = values / 3;
    REQUIRE(H5Fclose(file) >= 0 && snapshot.position != NULL);
    return snapshot;
}

particle_snapshot read_last_particles(const char *folder) {
    return read_particles(folder, count_particle_snapshots(folder) - 1);
}

trace read_trace(const char *folder, const char *probe, const char *column) {
    const probe_column values = read_probe(folder, probe, column);
    REQUIRE(values.count > 0);
    return (trace){read_probe(folder, probe, "time").values, values.values, values.count};
}

double trace_at(trace series, double time) {
    size_t after = 0;
    while (after < series.count && series.times[after] < time)
        after++;
    if (after == 0 || after == series.count)
        return series.values[after == 0 ? 0 : after - 1];
    const double share = (time - series.times[after - 1]) / (series.times[after] - series.times[after - 1]);
    return series.values[after - 1] + share * (series.values[after] - series.values[after - 1]);
}

double trace_mean(trace series, double from, double to) {
    double integral = 0;
    for (size_t index = 1; index < series.count; index++) {
        const double span = fmin(series.times[index], to) - fmax(series.times[index - 1], from);
        if (span > 0)
            integral += span * (series.values[index] + series.values[index - 1]) / 2;
    }
    return integral / (to - from);
}

const char *reference_file(const char *name) {
    const char *folder = getenv("WAVEMOTE_REFERENCE_DIR");
    if (!folder)
        skip_test("WAVEMOTE_REFERENCE_DIR is not set");
    return folder ? text_of("%s/%s", folder, name) : NULL;
}
