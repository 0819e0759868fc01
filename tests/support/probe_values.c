#include "tests/support/probe_values.h"

double probe_value(const char *folder, const char *probe, const char *column, size_t row) {
    const probe_column values = read_probe(folder, probe, column);
    REQUIRE(row < values.count);
    return values.values[row];
}

double complex probe_phasor(const char *folder, const char *probe, const char *name, size_t row) {
    return probe_value(folder, probe, text_of("%s_real", name), row) +
           I * probe_value(folder, probe, text_of("%s_imaginary", name), row);
}

double largest_departure(probe_column column, double value) {
    double *level = scratch_memory(column.count, sizeof *level);
    for (size_t row = 0; row < column.count; row++)
        level[row] = value;
    return largest_difference(column, (probe_column){level, column.count});
}

double reference_error(probe_column found, const char *file, const char *column) {
    const probe_column expected =
        read_csv_column(source_path(text_of("tests/fdtd/reference/%s.csv", file)), column);
    return reported(text_of("%s, %s", file, column), largest_difference(found, expected));
}

double bend_mode_error(const char *options) {
    const char *folder = run_case(
        1, source_path("cases/bend_modes.yaml"),
        text_of("--set 'fdtd.sources.feed={sheet: {x: -10 um, y: [-half_width, half_width]}, field: Ez, "
                "pulse: {frequency: [lowest, highest]}}' %s",
                options));
    const probe_column incident = read_probe(folder, "input", "forward_power"),
                       passed = read_probe(folder, "output", "forward_power");
    double *shares = scratch_memory(passed.count, sizeof *shares);
    for (size_t row = 0; row < passed.count; row++)
        shares[row] = passed.values[row] / incident.values[row];
    return reference_error((probe_column){shares, passed.count}, "bend_spectrum", "S21sq");
}
