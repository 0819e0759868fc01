// Wave ports, and modes with conductors and loss, against formulas and mode matching.
#include "engine/case/optics.h"
#include "tests/support/case_reading.h"
#include "tests/support/iris.h"
#include "tests/support/networks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double broad = 22.86e-3, narrow = 10.16e-3, copper = 5.8e7;

// WR-90 from above. The window is off the middle.
static const char iris_case[] =
    "wavemote: 1\n"
    "report: none\n"
    "domain: {min: [-30 mm, 0], max: [30 mm, 22.86 mm]}\n"
    "time: {end: 10 ns, decay: 1e-8}\n"
    "fdtd:\n"
    "  spacing: 0.5 mm\n"
    "  grading: automatic\n"
    "  boundaries: {x: pml, y: pec}\n"
    "  bodies:\n"
    "    low: {material: pec, box: {min: [0.15 mm, 0], max: [2.35 mm, 3.3 mm]}}\n"
    "    high: {material: pec, box: {min: [0.15 mm, 16.1 mm], max: [2.35 mm, 23 mm]}}\n"
    "  ports:\n"
    "    a: {wave: {x: -30 mm, direction: +x}, field: Ez, reference: {x: 0.15 mm}}\n"
    "    b: {wave: {x: 4.2 mm, direction: -x}, field: Ez, reference: {x: 2.35 mm}}\n"
    "  sources: {drive: {port: all, pulse: {frequency: [8.2 GHz, 12.4 GHz]}}}\n"
    "probes: {S: {s_parameters: all, frequency: {from: 8.2 GHz, to: 12.4 GHz, count: 7}}}\n";

// A tube of WR-90 along z, with room outside it, which the ports must not take for the guide.
#define TURNED "rotate: {axis: [0, 0, 1], angle: turn, about: [0, 0, 0]}, translate: [shift, 0.6 * shift, 0]"
static const char tube_case[] =
    "wavemote: 1\n"
    "report: none\n"
    "parameters: {a: 22.86 mm, b: 10.16 mm, turn: 0 deg, shift: 0 mm, wall: 1.27 mm}\n"
    "domain: {min: [-15 mm, -13 mm, -6 mm], max: [15 mm, 13 mm, 6 mm]}\n"
    "time: {end: 10 ns, decay: 1e-8}\n"
    "fdtd:\n"
    "  spacing: 1 mm\n"
    "  boundaries: {x: pec, y: pec, z: pml}\n"
    "  bodies:\n"
    "    tube: {material: copper, box: {center: [0, 0, 0], size: [a + 2 * wall, b + 2 * wall, 1]}, " TURNED
    "}\n"
    "    bore: {material: vacuum, box: {center: [0, 0, 0], size: [a, b, 1]}, " TURNED "}\n"
    "  ports:\n"
    "    a: {wave: {z: -6 mm, direction: +z}, reference: {z: -1 mm}}\n"
    "  sources: {drive: {port: all, pulse: {frequency: [8.2 GHz, 12.4 GHz]}}}\n"
    "probes: {S: {s_parameters: all, frequency: {from: 8.2 GHz, to: 12.4 GHz, count: 7}}}\n";

#define ALONG "cylinder: {from: [shift, -1, 0.6 * shift], to: [shift, 1, 0.6 * shift], radius: "
static const char coax_case[] = "wavemote: 1\n"
                                "report: none\n"
                                "parameters: {shift: 0 mm}\n"
                                "materials: {fill: {permittivity: 2.1}}\n"
                                "domain: {min: [-2.4 mm, 0, -2.4 mm], max: [2.4 mm, 4 mm, 2.4 mm]}\n"
                                "time: {end: 3 ns, decay: 1e-8}\n"
                                "fdtd:\n"
                                "  spacing: 0.2 mm\n"
                                "  boundaries: {x: pec, y: pml, z: pec}\n"
                                "  bodies:\n"
                                "    shield: {material: pec, " ALONG "2.2 mm}}\n"
                                "    fill: {material: fill, " ALONG "2.1 mm}}\n"
                                "    core: {material: pec, " ALONG "0.65 mm}}\n"
                                "  ports: {a: {wave: {y: 0, direction: +y}}}\n"
                                "  sources: {drive: {port: all, pulse: {frequency: [8 GHz, 12 GHz]}}}\n";

static const char strip_case[] =
    "wavemote: 1\n"
    "report: none\n"
    "parameters: {h: 0.8 mm, w: 1.6 mm}\n"
    "materials: {board: {permittivity: 4.4}}\n"
    "domain: {min: [0, -12 mm, 0], max: [6 mm, 12 mm, 12 mm]}\n"
    "time: {end: 3 ns, decay: 1e-8}\n"
    "fdtd:\n"
    "  spacing: 1 mm\n"
    "  grading: automatic\n"
    "  boundaries: {x: pml, y: pml, z: [pec, pml]}\n"
    "  bodies: {board: {material: board, box: {min: [-1, -1, -1], max: [1, 1, h]}}}\n"
    "  sheets: {strip: {y: [-w / 2, w / 2], z: h}}\n"
    "  ports:\n"
    "    a: {wave: {x: 0, direction: +x}}\n"
    "    b: {wave: {x: 6 mm, direction: -x}}\n"
    "  sources: {drive: {port: all, pulse: {frequency: [0, 1 GHz]}}}\n"
    "probes: {S: {s_parameters: all, frequency: [0.1 GHz, 1 GHz]}}\n";

// Plates 2 mm apart and 1 m deep. The lumped port lies across them, at an open end.
static const char plates_case[] = "wavemote: 1\n"
                                  "report: none\n"
                                  "materials: {fill: {permittivity: 4, conductivity: 0.2}}\n"
                                  "domain: {min: [0, 0], max: [20 mm, 2 mm]}\n"
                                  "time: {end: 10 ns, decay: 1e-10}\n"
                                  "fdtd:\n"
                                  "  spacing: 0.25 mm\n"
                                  "  boundaries: {x: [pml, pmc], y: pec}\n"
                                  "  background: fill\n"
                                  "  ports:\n"
                                  "    a: {wave: {x: 1.1 mm, direction: +x}, field: Hz, impedance: 0.5 ohm}\n"
                                  "    b: {lumped: {x: 20 mm, y: [0, 2 mm]}, impedance: 0.3 ohm}\n"
                                  "  sources: {drive: {port: all, pulse: {frequency: [0, 6 GHz]}}}\n"
                                  "probes:\n"
                                  "  S: {s_parameters: all, frequency: [0.3 GHz, 1 GHz, 6 GHz]}\n"
                                  "  L: {line: a, frequency: [0.3 GHz, 1 GHz, 6 GHz]}\n";

static const char plasmon_case[] =
    "wavemote: 1\n"
    "report: none\n"
    "parameters: {top: 0 nm}\n"
    "materials:\n"
    "  metal: {permittivity: 4, drude: [{plasma_frequency: 2000 THz, damping: 40 THz}]}\n"
    "  glass: {index: 1.5}\n"
    "domain: {min: [0, -200 nm], max: [600 nm, 1400 nm]}\n"
    "time: {end: 200 fs, decay: 1e-8}\n"
    "fdtd:\n"
    "  spacing: 5 nm\n"
    "  background: glass\n"
    "  bodies: {metal: {material: metal, box: {min: [-1, -1], max: [1, top]}}}\n"
    "  sources: {feed: {mode: {x: 50 nm}, field: Hz, pulse: {frequency: [400 THz, 500 THz]}}}\n"
    "probes:\n"
    "  far: {mode: {x: 550 nm}, frequency: [400 THz, 450 THz, 500 THz]}\n"
    "  all: {flux: {x: 550 nm}, frequency: [400 THz, 450 THz, 500 THz]}\n";

static double wavenumber(double frequency) {
    return 2 * WM_PI * frequency / WM_LIGHT_SPEED;
}

// What `check` says of the first mode, in the middle of its band.
typedef struct told {
    double index, frequency, loss, impedance;
} told;

static double number_after(const char *text, const char *lead) {
    const char *found = strstr(text, lead);
    return found ? strtod(found + strlen(lead), NULL) : 0;
}

static told ask(const char *text, const char *options) {
    const program_result result = run_program(1, "check %s %s", write_case(text), options);
    REQUIRE_EXIT(result, 0);
    CHECK(strstr(result.errors, "warning") == NULL);
    const char *line = strstr(result.output, "mode of '");
    REQUIRE(line != NULL);
    return (told){number_after(line, "effective index "), number_after(line, " at "),
                  number_after(line, "losing "),
                  number_after(line, "a line of ") + number_after(line, "wave impedance of ")};
}

static void check_share(const char *what, double value, double expected, double tolerance) {
    CHECK(fabs(reported(what, value / expected - 1)) < tolerance);
}

static void check_index(const char *what, told mode, double complex index, double tolerance,
                        double loss_tolerance) {
    check_share(text_of("%s: index", what), mode.index, creal(index), tolerance);
    check_share(text_of("%s: loss", what), mode.loss,
                20 / log(10) * cimag(index) * wavenumber(mode.frequency), loss_tolerance);
}

static void check_iris(const char *what, const char *folder, const iris *shape) {
    const probe_column frequencies = read_probe(folder, "S", "frequency");
    double largest = 0;
    for (size_t row = 0; row < frequencies.count; row++) {
        double complex reflection, transmission;
        match_iris(shape, frequencies.values[row], &reflection, &transmission);
        for (int entry = 0; entry < 4; entry++) {
            const double error =
                cabs(read_entry(folder, "S", text_of("S%d%d", entry / 2 + 1, entry % 2 + 1), row) -
                     (entry % 3 == 0 ? reflection : transmission));
            largest = error <= largest ? largest : error;
        }
    }
    CHECK(reported(text_of("%s: S", what), largest) < 0.02);
    CHECK(reported(text_of("%s: reciprocity", what), reciprocity_error(folder)) < 1e-3);
    CHECK_NEAR(reported(text_of("%s: gain less 1", what), largest_gain(folder) - 1), 0, 1e-3);
}

// Port b is so near that the iris' evanescent modes cross it.
static void an_iris_agrees_with_mode_matching(void) {
    const char *path = write_case(iris_case), *folder = run_case(1, path, "");
    check_iris("iris in 2-D", folder, &(iris){broad, 3.3e-3, 12.8e-3, 2.2e-3});
    CHECK_CONTAINS(read_file(text_of("%s/probes/S.s2p", folder), NULL),
                   "counts as 1: port 2\n# Hz S RI R 1\n");
    // The file is still known as ours, and a port that is not driven is matched.
    const double complex both = read_entry(folder, "S", "S21", 3);
    const program_result again =
        run_program(1, "run %s -o %s --overwrite --set fdtd.sources.drive.port=a", path, folder);
    REQUIRE_EXIT(again, 0);
    CHECK(strstr(again.errors, "warning") == NULL);
    CHECK(cabs(read_entry(folder, "S", "S21", 3) - both) < 1e-3);
}

// No face lies on a node.
static void so_does_it_on_a_uniform_grid(void) {
    check_iris("between nodes",
               run_case(1, write_case(iris_case), "--set fdtd.spacing=0.25mm --set fdtd.grading=none"),
               &(iris){broad, 3.3e-3, 12.8e-3, 2.2e-3});
}

#define BAR(name, middle)                                                                                    \
    " --set 'fdtd.bodies." name "={material: copper, box: {center: [" middle                                 \
    ", 0, 0], size: [5.43 mm, b, 2 mm]}, " TURNED "}'"

static void so_does_it_in_three_dimensions(void) {
    const iris shape = {broad, 5.43e-3, 12e-3, 2e-3};
    const char *path = source_path("cases/waveguide_iris.yaml");
    check_iris("the example", run_case(1, path, "--set report=none"), &shape);
    check_iris("turned",
               run_case(1, write_case(tube_case),
                        "--set turn=30deg --set shift=0.3mm --set fdtd.spacing=0.5mm --set "
                        "'fdtd.ports.b={wave: {z: 6 mm, direction: -z}, reference: {z: 1 mm}}'" BAR(
                            "left", "-8.715 mm") BAR("right", "8.715 mm")),
               &shape);
}

static void check_tube(const char *what, const char *options, double tolerance) {
    const told mode = ask(tube_case, options);
    const double ratio = pow(WM_PI / broad / wavenumber(mode.frequency), 2), index = sqrt(1 - ratio),
                 resistance = sqrt(WM_PI * mode.frequency * WM_VACUUM_PERMEABILITY / copper),
                 rate =
                     resistance * (1 + 2 * narrow / broad * ratio) / (WM_VACUUM_IMPEDANCE * narrow * index);
    check_index(what, mode, CMPLX(index, rate / wavenumber(mode.frequency)), 0.003, tolerance);
    check_share(text_of("%s: impedance", what), mode.impedance, WM_VACUUM_IMPEDANCE / index, 0.005);
}

static void copper_walls_lose_what_they_should(void) {
    check_tube("WR-90", "", 0.02);
    check_tube("shifted, in a foil", "--set shift=0.3mm --set wall=0.05mm", 0.02);
    check_tube("turned", "--set turn=30deg --set shift=0.3mm", 0.03);
    check_tube("its plane on the walls",
               "--set 'fdtd.ports.a.wave={x: [-a / 2, a / 2], y: [-b / 2, b / 2], z: 0, direction: +z}'",
               0.02);
}

// Whatever a staircase makes of the walls, the mode must be one that the grid carries unchanged.
static void a_staircase_reflects_nothing(void) {
    const char *folder = run_case(
        1, write_case(tube_case),
        "--set fdtd.smoothing=false --set fdtd.bodies.tube.material=pec --set wall=2mm --set turn=20deg");
    for (size_t row = 0; row < 7; row++)
        CHECK(cabs(read_entry(folder, "S", "S11", row)) < 1e-3);
}

static void check_coax(const char *what, const char *options, bool of_copper) {
    const told mode = ask(coax_case, options);
    const double index = sqrt(2.1), impedance = WM_VACUUM_IMPEDANCE / (2 * WM_PI * index) * log(2.1 / 0.65),
                 resistance = sqrt(WM_PI * mode.frequency * WM_VACUUM_PERMEABILITY / copper) / (2 * WM_PI) *
                              (1 / 0.65e-3 + 1 / 2.1e-3);
    check_share(text_of("%s: impedance", what), mode.impedance, impedance, 0.01);
    if (of_copper)
        check_index(what, mode, CMPLX(index, resistance / (2 * impedance) / wavenumber(mode.frequency)),
                    0.003, 0.04);
    else
        CHECK(mode.loss == 0);
}

#define OF_COPPER " --set fdtd.bodies.shield.material=copper --set fdtd.bodies.core.material=copper"

static void a_coaxial_line_has_its_impedance(void) {
    check_coax("coax, shifted", "--set shift=0.07mm" OF_COPPER, true);
}

static void so_has_it_on_other_grids(void) {
    check_coax("coax of pec", "", false);
    check_coax("coax of copper", OF_COPPER, true);
    check_coax("coax on an automatic grid", "--set fdtd.grading=automatic" OF_COPPER, true);
}

// The static formulas of Hammerstad and Jensen, for a strip of no thickness.
static double strip_impedance(double ratio, double permittivity, double *effective) {
    const double shape = 6 + (2 * WM_PI - 6) * exp(-pow(30.666 / ratio, 0.7528)),
                 a = 1 + log((pow(ratio, 4) + pow(ratio / 52, 2)) / (pow(ratio, 4) + 0.432)) / 49 +
                     log(1 + pow(ratio / 18.1, 3)) / 18.7,
                 b = 0.564 * pow((permittivity - 0.9) / (permittivity + 3), 0.053);
    *effective = (permittivity + 1) / 2 + (permittivity - 1) / 2 * pow(1 + 10 / ratio, -a * b);
    return WM_VACUUM_IMPEDANCE / (2 * WM_PI * sqrt(*effective)) *
           log(shape / ratio + sqrt(1 + 4 / (ratio * ratio)));
}

static void a_microstrip_has_its_impedance(void) {
    static const double ratios[] = {0.5, 2, 4};
    for (const double *ratio = ratios; ratio < ratios + WM_COUNT(ratios); ratio++) {
        const told mode = ask(strip_case, text_of("--set w=%gmm", 0.8 * *ratio));
        double effective = 0;
        check_share(text_of("width %g: impedance", *ratio), mode.impedance,
                    strip_impedance(*ratio, 4.4, &effective), 0.02);
        check_share(text_of("width %g: permittivity", *ratio), mode.index * mode.index, effective, 0.02);
    }
}

// Of a line between two resistances, by its ABCD matrix. `turn` is its length times its propagation constant.
static void check_line(const char *what, const char *folder, size_t row, double complex impedance,
                       double complex turn, const double ends[2], double tolerance) {
    const double complex along = ccosh(turn), series = impedance * csinh(turn),
                         shunt = csinh(turn) / impedance * ends[0] * ends[1],
                         sum = along * (ends[0] + ends[1]) + series + shunt,
                         expected[] = {along * (ends[1] - ends[0]) + series - shunt,
                                       2 * sqrt(ends[0] * ends[1]), 2 * sqrt(ends[0] * ends[1]),
                                       along * (ends[0] - ends[1]) + series - shunt};
    double largest = 0;
    for (int entry = 0; entry < 4; entry++) {
        const double error =
            cabs(read_entry(folder, "S", text_of("S%d%d", entry / 2 + 1, entry % 2 + 1), row) -
                 expected[entry] / sum);
        largest = error <= largest ? largest : error;
    }
    CHECK(reported(text_of("%s: S", what), largest) < tolerance);
}

// Down to a hundredth of the pulse's band.
static void an_open_microstrip_is_a_line(void) {
    const char *folder =
        run_case(1, write_case(strip_case), "--set 'fdtd.sources.drive.pulse.frequency=[0, 10 GHz]'");
    double effective = 0;
    const double impedance = strip_impedance(2, 4.4, &effective);
    for (size_t row = 0; row < 2; row++)
        check_line("microstrip", folder, row, impedance,
                   CMPLX(0, sqrt(effective) * wavenumber(row ? 1e9 : 1e8) * 6e-3), (const double[]){50, 50},
                   0.005);
    CHECK(reported("microstrip: gain less 1", largest_gain(folder) - 1) < 1e-3);
    CHECK_CONTAINS(read_file(text_of("%s/probes/S.s2p", folder), NULL), "= b\n# Hz S RI R 50\n");
}

// The loss tangent runs from 3 to 0.15. The sign of S21 needs the higher plate to be positive at both ports.
static void a_lossy_line_joins_a_wave_port_to_a_lumped_one(void) {
    const char *folder = run_case(1, write_case(plates_case), "");
    const probe_column frequencies = read_probe(folder, "L", "frequency");
    for (size_t row = 0; row < frequencies.count; row++) {
        const double frequency = frequencies.values[row];
        const double complex index = csqrt(CMPLX(4, -0.2 / (2 * WM_PI * frequency * WM_VACUUM_PERMITTIVITY))),
                             impedance = WM_VACUUM_IMPEDANCE * 2e-3 / index,
                             rate = I * index * wavenumber(frequency);
        CHECK(reported("plates: impedance", cabs(read_entry(folder, "L", "impedance", row) / impedance - 1)) <
              1e-4);
        check_share("plates: loss", read_probe(folder, "L", "attenuation").values[row],
                    20 / log(10) * creal(rate), 1e-4);
        check_share("plates: phase", read_probe(folder, "L", "phase_constant").values[row], cimag(rate),
                    1e-4);
        check_line("plates", folder, row, impedance, rate * 18.9e-3, (const double[]){0.5, 0.3}, 2e-3);
    }
    CHECK(reported("plates: reciprocity", reciprocity_error(folder)) < 1e-3);
    CHECK(largest_gain(folder) < 1);
}

static double complex plasmon_index(double frequency) {
    const double complex metal = 4 - 2000e12 * 2000e12 / (frequency * CMPLX(frequency, 40e12));
    return csqrt(metal * 2.25 / (metal + 2.25));
}

static void a_plasmon_has_its_complex_index(void) {
    check_index("plasmon", ask(plasmon_case, ""), plasmon_index(450e12), 0.002, 0.02);
    check_index("plasmon between nodes", ask(plasmon_case, "--set top=1.7nm"), plasmon_index(450e12), 0.01,
                0.1);
}

// The source sends 1 W from its plane, and the run loses what the mode solver says.
static void a_plasmon_decays_in_the_run(void) {
    const char *folder = run_case(1, write_case(plasmon_case), "");
    const probe_column frequencies = read_probe(folder, "far", "frequency");
    for (size_t row = 0; row < frequencies.count; row++) {
        const double rate =
                         cimag(plasmon_index(frequencies.values[row])) * wavenumber(frequencies.values[row]),
                     power = read_probe(folder, "far", "forward_power").values[row];
        check_share("plasmon: attenuation", read_probe(folder, "far", "attenuation").values[row],
                    20 / log(10) * rate, 0.02);
        check_share("plasmon: power", power, exp(-2 * rate * 500e-9), 0.01);
        check_share("plasmon: power over flux", power, read_probe(folder, "all", "flux").values[row], 0.01);
    }
}

static void the_reader_names_the_cause(void) {
    const refusal refusals[] = {
        {"fdtd.ports.a.wave={x: 0}", "'direction'"},
        {"fdtd.ports.a.wave.direction=+y", "is +x or -x"},
        {"fdtd.ports.a.direction=+x", "belongs in its plane"},
        {"fdtd.ports.a={wave: {x: 0, direction: +x}}", "needs the key 'field'"},
        {"fdtd.ports.a.reference={y: 1 mm}", "a plane across its guide"},
        {"fdtd.ports.a={lumped: {x: 0, y: [0, 1 mm]}, field: Ez}", "only a 'wave' port"},
        {"fdtd.sources.drive.amplitude=1 V", "amplitude"},
    };
    check_overrides_refused(iris_case, refusals, WM_COUNT(refusals));
}

static void the_model_names_the_cause(void) {
    const refusal refusals[] = {
        {"fdtd.sources.drive.pulse.frequency=[5 GHz, 12 GHz]", "cut off below 6.55"},
        {"probes.S.frequency=6 GHz", "cut off below 6.55"},
        {"probes.S.frequency=1 Hz", "can be found from"},
        {"fdtd.ports.a.wave.number=2", "there is no mode 2"},
        {"fdtd.boundaries.x=[pml, pec]", "behind it must be pml"},
        {"fdtd.ports.b.field=Hz", "does not hold"},
        {"fdtd.sources.drive={port: a, signal: sin(6e10 * t / (1 s))}", "needs a 'pulse'"},
        {"probes.V={port: a}", "has none"},
    };
    const char *path = write_case(iris_case);
    for (const refusal *next = refusals; next < refusals + WM_COUNT(refusals); next++)
        CHECK_ERROR(run_program(1, "check %s --set '%s'", path, next->input), 2, next->message);
    CHECK_ERROR(
        run_program(
            1, "check %s --set 'fdtd.bodies.plug={material: pec, box: {min: [6 mm, 0], max: [1, 1]}}'", path),
        0, "changes behind the port");
    CHECK_ERROR(
        run_program(1, "check %s --set fdtd.sources.drive.port=a --set fdtd.ports.b.impedance=50ohm", path),
        0, "refers 'b' to its mode");
    CHECK_ERROR(run_program(1, "check %s --set 'fdtd.ports.a.wave.z=[0, 2 mm]'", write_case(strip_case)), 0,
                "returns in the rim");
}

int main(int argc, char **argv) {
    const test_case tests[] = {
        TEST(an_iris_agrees_with_mode_matching),   LONG_TEST(so_does_it_on_a_uniform_grid),
        LONG_TEST(so_does_it_in_three_dimensions), TEST(copper_walls_lose_what_they_should),
        LONG_TEST(a_staircase_reflects_nothing),   TEST(a_coaxial_line_has_its_impedance),
        LONG_TEST(so_has_it_on_other_grids),       TEST(a_microstrip_has_its_impedance),
        LONG_TEST(an_open_microstrip_is_a_line),   TEST(a_lossy_line_joins_a_wave_port_to_a_lumped_one),
        TEST(a_plasmon_has_its_complex_index),     LONG_TEST(a_plasmon_decays_in_the_run),
        TEST(the_reader_names_the_cause),          TEST(the_model_names_the_cause)};
    return RUN_TESTS(argc, argv, tests);
}
