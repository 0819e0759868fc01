// Wires and microstrip ports in 3-D: lines of known impedance, the same bits, and bad input.
#include "engine/case/optics.h"
#include "tests/support/case_reading.h"
#include "tests/support/networks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// A wire along the middle of a square tube. Its ports and the tube's wall stand for a strip and its ground.
static const char coaxial_case[] =
    "wavemote: 1\n"
    "parameters: {radius: 0.05 mm}\n"
    "domain: {min: [0, -6 mm, -6 mm], max: [130 mm, 6 mm, 6 mm]}\n"
    "time: {end: 20 ns, decay: 1e-8}\n"
    "fdtd:\n"
    "  spacing: 1 mm\n"
    "  boundaries: pec\n"
    "  wires:\n"
    "    core: {from: [2 mm, 0, 0], to: [128 mm, 0, 0], radius: radius}\n"
    "  ports:\n"
    "    a: {microstrip: {x: 2 mm, y: 0, z: [-6 mm, 0]}, reference: {x: 60 mm}, impedance: 250 ohm}\n"
    "    b: {microstrip: {x: 128 mm, y: 0, z: [-6 mm, 0]}, reference: {x: 72.5 mm}, impedance: 250 ohm}\n"
    "  sources:\n"
    "    drive: {port: all, pulse: {frequency: [0, 5 GHz]}}\n"
    "probes:\n"
    "  tube: {line: a, frequency: [1 GHz, 3 GHz]}\n"
    "  S: {s_parameters: all, frequency: [1 GHz, 3 GHz]}\n";

// The square's conformal radius at its centre is 0.53935 of its side.
static double coaxial_impedance(double radius) {
    return WM_VACUUM_IMPEDANCE / (2 * WM_PI) * log(0.53935 * 12e-3 / radius);
}

static const char *check_coaxial(double radius, const char *options, double tolerance) {
    const char *folder =
        run_case(1, write_case(coaxial_case), text_of("--set radius=%gm %s", radius, options));
    for (size_t row = 0; row < 2; row++) {
        const double complex impedance = read_entry(folder, "tube", "impedance", row);
        CHECK(reported(text_of("radius %g", radius), cabs(impedance / coaxial_impedance(radius) - 1)) <
              tolerance);
        CHECK_NEAR(read_probe(folder, "tube", "effective_permittivity").values[row], 1, 0.005);
    }
    return folder;
}

static void a_wire_has_its_radius(void) {
    check_coaxial(1e-6, "--set 'fdtd.sources.drive.port=a'", 0.005);
    check_coaxial(0.45e-3, "--set 'fdtd.sources.drive.port=a'", 0.005);
    check_coaxial(0.05e-3,
                  "--set 'fdtd.sources.drive.port=a' --set 'fdtd.lines={y: [{from: -6 mm, to: 6 mm, count: "
                  "25}], x: [20 mm, 20.4 mm]}'",
                  0.005);
}

// Between the reference planes lie 12.5 mm of line, whatever the feeds reflect.
static void results_refer_to_the_reference_planes(void) {
    const char *folder = check_coaxial(0.05e-3, "", 0.005);
    const double ratio = coaxial_impedance(0.05e-3) / 250;
    for (size_t row = 0; row < 2; row++) {
        const double turn = 2 * WM_PI * (row ? 3e9 : 1e9) * 12.5e-3 / WM_LIGHT_SPEED;
        const double complex sum = CMPLX(2 * cos(turn), (ratio + 1 / ratio) * sin(turn));
        CHECK(reported("S21", cabs(read_entry(folder, "S", "S21", row) - 2 / sum)) < 1e-3);
        CHECK(reported("S22", cabs(read_entry(folder, "S", "S22", row) -
                                   CMPLX(0, (ratio - 1 / ratio) * sin(turn)) / sum)) < 1e-3);
    }
    CHECK(reported("reciprocity", reciprocity_error(folder)) < 1e-3);
    CHECK_NEAR(reported("gain less 1", largest_gain(folder) - 1), 0, 1e-3);
    const char *mirrored = run_case(1, write_case(coaxial_case), "--set 'fdtd.mirrors={y: pmc}'");
    CHECK(largest_difference(read_probe(folder, "S", "S21_real"), read_probe(mirrored, "S", "S21_real")) <
          1e-5);
}

static const char *busy_case(void) {
    return source_path("tests/fdtd/busy_circuit.yaml");
}

static void the_same_bits_on_any_ranks_and_after_a_resume(void) {
    const char *one = CHECK_SAME_ON_RANKS(busy_case(), "--steps 300", 3);
    CHECK_SAME_RUNS(one, run_tuned(4, busy_case(), "cuts=1x2x2", "--steps 300"));
    CHECK_SAME_AFTER_RESUME(one, busy_case(), "", 2, 1);
    CHECK_SAME_RUNS(one, run_tuned(1, busy_case(), "lanes=4 whole_rows=0 group=4x2x2",
                                   "--steps 300 --set fdtd.update=fused"));
    CHECK(cabs(read_entry(one, "S", "S31", 0)) > 1e-4);
    CHECK(cabs(read_entry(one, "mixed", "S21", 0)) > 1e-4);
}

// Three ports take a line for each row of the matrix, and the frequencies ascend.
static void the_touchstone_file_holds_the_table(void) {
    const char *folder = run_case(1, busy_case(), "--steps 300"), *path = text_of("%s/probes/S.s3p", folder);
    char *next = strstr(read_file(path, NULL), "# Hz S RI R 50\n");
    REQUIRE(next != NULL);
    next = strchr(next, '\n');
    for (size_t row = 2; row-- > 0;) {
        CHECK(strtod(next, &next) == read_probe(folder, "S", "frequency").values[row]);
        for (int entry = 0; entry < 9; entry++) {
            const double complex value =
                read_entry(folder, "S", text_of("S%d%d", entry / 3 + 1, entry % 3 + 1), row);
            CHECK(strtod(next, &next) == creal(value));
            CHECK(strtod(next, &next) == cimag(value));
            CHECK((*next == '\n') == (entry % 3 == 2));
        }
    }
    CHECK(strcmp(next, "\n") == 0);
    REQUIRE_EXIT(run_program(1, "run %s -o %s --overwrite --steps 1 --set fdtd.sources.drive.port=line",
                             busy_case(), folder),
                 0);
    CHECK(access(path, F_OK) != 0);
    CHECK(read_probe(folder, "S", "S31_dB").count == 2);
}

#define ELEMENT "fdtd.elements={r: {lumped: {x: 9 mm, y: 0, z: [0, 1 mm]}"

static void the_reader_names_the_cause(void) {
    const refusal refusals[] = {
        {"fdtd.sources.drive.port=c", "unknown port 'c'"},
        {"fdtd.sources.drive.port=[a, a]", "listed twice"},
        {"fdtd.sources.more={port: a, signal: 1}", "must be the only source"},
        {"fdtd.ports.a.impedance=0", "'impedance'"},
        {"fdtd.ports.a.reference={y: 0, z: 0}", "needs a 'reference' plane"},
        {"fdtd.ports.a.reference={z: 0}", "must be flat along z"},
        {"fdtd.ports.a={lumped: {x: 1 mm}}", "needs a 'direction'"},
        {"fdtd.wires.core={from: [0, 0, 0]}", "either 'from' and 'to'"},
        {"fdtd.wires.core={from: [0, 0, 0], to: [9 mm, 0, 0], material: copper}", "needs a 'radius'"},
        {"fdtd.wires.core.material=vacuum", "a wire is of pec, or"},
        {ELEMENT "}}", "needs a 'resistance'"},
        {ELEMENT ", resistance: 1 nH}}", "resistance"},
        {ELEMENT ", resistance: 1, inductance: 1 nH}}", "'connection: series' or 'parallel'"},
        {"fdtd.sheets={s: {x: [0, 1 mm]}}", "flat along just one axis"},
        {"fdtd.sheets={s: {z: 0, material: copper}}", "needs a 'thickness'"},
        {"fdtd.sheets={s: {z: 0, material: air, thickness: 1 um}}", "use a thin box"},
        {"materials={m: {permittivity: [2, 3]}}", "three as [x, y, z]"},
        {"materials={m: {loss_frequency: 1 GHz}}", "needs a 'loss_tangent'"},
        {"materials={m: {loss_tangent: 2, loss_frequency: [1 MHz, 1 GHz]}}", "no causal material"},
    };
    check_overrides_refused(coaxial_case, refusals, WM_COUNT(refusals));
}

static void the_model_names_the_cause(void) {
    const refusal refusals[] = {
        {"radius=0.6mm", "more than half a cell"},
        {"fdtd.wires.core.to=[10 mm, 0, 0]", "finds no strip"},
        {"fdtd.ports.a.reference={x: 5 mm}", "needs at least 6"},
        {"fdtd.ports.a={lumped: {x: 0, y: 0, z: [-6 mm, 0]}}", "runs along a pec side"},
        {"fdtd.bodies={b: {material: pec, box: {center: [2 mm, 0, -3 mm], size: [2 mm, 2 mm, 2 mm]}}}",
         "shorts it"},
        {"probes.Z={line: all, frequency: 1 GHz}", "takes one port"},
    };
    const char *path = write_case(coaxial_case);
    for (const refusal *next = refusals; next < refusals + WM_COUNT(refusals); next++)
        CHECK_ERROR(run_program(1, "check %s --set '%s'", path, next->input), 2, next->message);
    CHECK_ERROR(
        run_program(
            1, "check %s --set fdtd.sources.drive.port=a --set 'probes.Z={impedance: all, frequency: 1 GHz}'",
            path),
        2, "drives each of its ports");
    const program_result moved =
        run_program(1,
                    "check %s --set 'fdtd.sheets={s: {z: 3.3 mm}}' --set 'fdtd.bodies={b: {material: air, "
                    "box: {min: [0, 0, 3.3 mm], max: [1, 1, 1]}}}'",
                    path);
    CHECK_ERROR(moved, 0, "off the face of 'b'");
    CHECK_CONTAINS(moved.output, "rounded: sheet 's' moves by up to 0.0003 m");
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(a_wire_has_its_radius),
                               TEST(results_refer_to_the_reference_planes),
                               TEST(the_same_bits_on_any_ranks_and_after_a_resume),
                               TEST(the_touchstone_file_holds_the_table),
                               TEST(the_reader_names_the_cause),
                               TEST(the_model_names_the_cause)};
    return RUN_TESTS(argc, argv, tests);
}
