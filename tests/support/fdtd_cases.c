#include "tests/support/fdtd_cases.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const char busy_solid_case[] =
    "wavemote: 1\n"
    "domain: {min: [0, 0, 0], max: [330 nm, 190 nm, 170 nm]}\n"
    "time: {end: 10 fs}\n"
    "snapshots: {every: 1 fs}\n"
    "materials:\n"
    "  ferrite: {permittivity: 3, permeability: 2, conductivity: 1e4}\n"
    "  slow: {permittivity: 2, debye: [{strength: 3, relaxation_time: 1 fs}]}\n"
    "fdtd:\n"
    "  spacing: 10 nm\n"
    "  boundaries: {x: [pmc, pml], y: periodic, z: [pml, pmc]}\n"
    "  pml_cells: 6\n"
    "  bodies:\n"
    "    floor: {material: slow, box: {min: [0, 0, 0], max: [330 nm, 190 nm, 43 nm]}}\n"
    "    rod: {material: ferrite, cylinder: {from: [20 nm, 0, 20 nm], to: [340 nm, 190 nm, 150 nm], radius: "
    "31 nm}}\n"
    "    ball: {material: gold, sphere: {center: [165 nm, 95 nm, 60 nm], radius: 42 nm}}\n"
    "    cap: {material: silver, where: (x - 190 nm)^2 + (y - 180 nm)^2 + (z - 50 nm)^2 < (45 nm)^2}\n"
    "    plate: {material: pec, box: {center: [160 nm, 40 nm, 120 nm], size: [60 nm, 40 nm, 1 nm]}}\n"
    "  sources:\n"
    "    loop: {dipole: [158 nm, 187 nm, 52 nm], field: Hx, amplitude: 1e-13, pulse: {wavelength: [400 nm, 2 "
    "um]}}\n"
    "    wire: {dipole: [0, 93 nm, 170 nm], field: Ey, amplitude: 1e-16, continuous: {wavelength: 500 nm, "
    "ramp: 1 fs}}\n"
    "    sheet: {sheet: {y: 0}, field: Hz, profile: cos(x / 100 nm), pulse: {wavelength: [400 nm, 2 um]}}\n"
    "probes:\n"
    "  near: {point: [158 nm, 92 nm, 111 nm], field: E}\n"
    "  seam: {point: [161 nm, 189 nm, 48 nm], field: H, every: 0.1 fs}\n"
    "  held: {energy: all, every: 0.2 fs}\n"
    "  out: {flux: {min: [95 nm, 0, 22 nm], max: [240 nm, 160 nm, 130 nm]}, wavelength: [500 nm, 700 nm, 900 "
    "nm]}\n"
    "  map: {fields: {z: 55 nm}, field: [Ex, Hz], wavelength: [500 nm, 600 nm]}\n";

const char busy_plane_case[] =
    "wavemote: 1\n"
    "domain: {min: [0, 0], max: [43 mm, 30 mm]}\n"
    "time: {end: 8 ns, decay: 1e-3}\n"
    "snapshots: {every: 0.5 ns, fields: [E, Hz]}\n"
    "materials:\n"
    "  glass: {index: 2}\n"
    "fdtd:\n"
    "  spacing: 1 mm\n"
    "  boundaries: {x: periodic, y: [pml, pec]}\n"
    "  bodies:\n"
    "    prism: {material: glass, polygon: [[2 mm, 12 mm], [43 mm, 14.5 mm], [30 mm, 28 mm]]}\n"
    "    drop: {material: water, circle: {center: [16 mm, 11 mm], radius: 3.3 mm}}\n"
    "  reference: {incident: {y: 3.5 mm}}\n"
    "  sources:\n"
    "    wave: {plane_wave: {y: 2.3 mm, direction: +y}, field: Ez, pulse: {frequency: [1 GHz, 7 GHz]}}\n"
    "    loop: {dipole: [42.8 mm, 9 mm], field: Hz, amplitude: 0.01, pulse: {frequency: [1 GHz, 7 GHz]}}\n"
    "probes:\n"
    "  R: {reflectance: {y: 6 mm}, frequency: {from: 2 GHz, to: 6 GHz, count: 5}}\n"
    "  modes: {resonances: [31.7 mm, 20 mm], field: Ez, frequency: [2 GHz, 7 GHz]}\n"
    "  held: {energy: {x: [10 mm, 40.5 mm]}}\n";

void set_fdtd_tuning(const char *words) {
    REQUIRE(setenv("WAVEMOTE_FDTD_TUNING", words, 1) == 0);
}

const char *run_tuned(int ranks, const char *path, const char *tuning, const char *options) {
    set_fdtd_tuning(tuning);
    const char *folder = run_case(ranks, path, options);
    set_fdtd_tuning("");
    return folder;
}

double largest_magnitude(probe_column column) {
    return largest_difference(column,
                              (probe_column){scratch_memory(column.count, sizeof(double)), column.count});
}

double largest_difference(probe_column first, probe_column second) {
    REQUIRE(first.count == second.count && first.count > 0);
    double largest = 0;
    for (size_t row = 0; row < first.count; row++) {
        const double difference = fabs(first.values[row] - second.values[row]);
        largest = isnan(difference) ? INFINITY : fmax(largest, difference);
    }
    return largest;
}

static probe_column reference_column(const char *file, const char *column) {
    return read_csv_column(source_path(text_of("tests/fdtd/reference/%s.csv", file)), column);
}

void ring_errors(int mode, const char *spacing, double *frequency_error, double *quality_error) {
    const char *band = text_of("[%g THz, %g THz]", 4.8 + 8.8 * mode, 12.8 + 8.8 * mode);
    const char *folder = run_case(
        1, source_path("cases/ring.yaml"),
        text_of("--set dx=%s --set 'fdtd.sources.feed.pulse.frequency=%s' --set 'probes.modes.frequency=%s'",
                spacing, band, band));
    const probe_column frequencies = read_probe(folder, "modes", "frequency");
    REQUIRE(frequencies.count > 0);
    *frequency_error =
        reported(text_of("mode %d at %s, frequency", mode, spacing),
                 frequencies.values[0] / reference_column("ring_modes", "f_exact_Hz").values[mode - 3] - 1);
    *quality_error = reported("Q", read_probe(folder, "modes", "Q").values[0] /
                                           reference_column("ring_modes", "Q_exact").values[mode - 3] -
                                       1);
}

static double spectrum_error(const char *folder, const char *file, const char *suffix) {
    const double reflected = largest_difference(read_probe(folder, "R", "reflectance"),
                                                reference_column(file, text_of("R%s", suffix)));
    const double transmitted = largest_difference(read_probe(folder, "T", "transmittance"),
                                                  reference_column(file, text_of("T%s", suffix)));
    reported(text_of("%s, R%s", file, suffix), reflected);
    return fmax(reflected, reported(text_of("%s, T%s", file, suffix), transmitted));
}

double grating_error(const char *polarisation, const char *spacing) {
    const char *options = text_of("--set dx=%s --set fdtd.sources.light.field=%s", spacing,
                                  polarisation[0] == 'H' ? "Ey" : "Ez");
    return spectrum_error(run_case(1, source_path("cases/gold_grating.yaml"), options),
                          "gold_grating_spectrum", text_of("_%s_rcwa", polarisation));
}

double bend_error(const char *spacing) {
    return spectrum_error(run_case(1, source_path("cases/bend.yaml"), text_of("--set dx=%s", spacing)),
                          "bend_spectrum", "");
}
