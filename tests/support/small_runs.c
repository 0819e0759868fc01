#include "tests/support/small_runs.h"

#include <stdarg.h>
#include <stdio.h>

const char *tank_case(void) {
    return write_case("wavemote: 1\n"
                      "domain: {min: [0, 0], max: [0.4, 0.3]}\n"
                      "time: {end: 30 ms}\n"
                      "sph:\n"
                      "  spacing: 20 mm\n"
                      "  gravity: [0, -9.81]\n"
                      "  fluids: {pool: {material: water, box: {min: [0, 0], max: [0.4, 0.2]}}}\n"
                      "  bodies: {block: {box: {min: [0.3, 0], max: [0.4, 0.1]}}}\n"
                      "probes: {bottom: {point: [0.1, 0.05], field: pressure}}\n"
                      "snapshots: {every: 10 ms}\n");
}

const char *tank_run(void) {
    static const char *folder;
    return folder = folder ? folder : run_case(1, tank_case(), "");
}

const char *box_run(void) {
    static const char *const text =
        "wavemote: 1\n"
        "domain: {min: [0, 0], max: [1, 0.5]}\n"
        "time: {end: 200 ns}\n"
        "fdtd:\n"
        "  spacing: 20 mm\n"
        "  boundaries: pec\n"
        "  sources:\n"
        "    feed: {dipole: [0.3, 0.2], field: Ez, pulse: {frequency: [200 MHz, 500 MHz]}}\n"
        "probes: {inside: {point: [0.62, 0.3], field: Ez}}\n"
        "snapshots: {every: 50 ns}\n";
    static const char *folder;
    return folder = folder ? folder : run_case(1, write_case(text), "");
}

const char *output_of(const char *ending, const char *format, ...) {
    char line[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    const char *path = text_of("%s%s", fresh_path("output"), ending);
    REQUIRE_EXIT(run_program(1, "%s -o %s", line, path), 0);
    return path;
}
