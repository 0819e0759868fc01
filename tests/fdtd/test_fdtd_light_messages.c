// What a user is told of waves, modes and far fields that cannot give a good answer.
#include "tests/support/case_reading.h"
#include "tests/support/fdtd_cases.h"

#include <string.h>

static const char base_case[] =
    "wavemote: 1\n"
    "domain: {min: [-4 um, -4 um], max: [4 um, 4 um]}\n"
    "time: {end: 40 fs}\n"
    "materials: {glass: {index: 2}}\n"
    "fdtd:\n"
    "  spacing: 50 nm\n"
    "  bodies:\n"
    "    bar: {material: glass, box: {center: [0, 0], size: [2 um, 0.5 um]}}\n"
    "  sources:\n"
    "    s: {plane_wave: {box: {center: [0, 0], size: [4 um, 4 um]}, direction: [1, 1]}, field: Ez, pulse: "
    "{wavelength: [1.2 um, 1.8 um]}}\n"
    "probes:\n"
    "  p: {scattering: {box: {center: [0, 0], size: [5 um, 5 um]}}, wavelength: 1.5 um}\n";

#define SOURCE(text) "fdtd.sources.s={field: Ez, pulse: {wavelength: [1.2 um, 1.8 um]}, " text "}"
#define PROBE(text) "probes.p={wavelength: 1.5 um, " text "}"
#define AND "' --set '"
#define FLUX AND PROBE("flux: all")
#define PROJECTION(text) PROBE("field: Ez, projection: " text)
#define GRATING "fdtd.boundaries.y=periodic" AND SOURCE("plane_wave: {x: -3 um, direction: +x}") AND

static void the_reader_names_the_cause(void) {
    const refusal refusals[] = {
        {"fdtd.sources.s.plane_wave.direction=[0, 0]", "must not be 0"},
        {"fdtd.sources.s.plane_wave.direction={theta: 30 deg}", "no 'z'"},
        {"fdtd.sources.s.plane_wave.direction={phi: 30}", "deg"},
        {"fdtd.sources.s.plane_wave.box={x: 0}", "must have a volume"},
        {SOURCE("plane_wave: {x: 0, direction: [1, 1]}"), "needs a total-field 'box'"},
        {SOURCE("gaussian_beam: {x: 0, direction: +y, waist: 1 um}"), "must cross its plane"},
        {SOURCE("gaussian_beam: {x: 0, direction: +x}"), "'waist'"},
        {SOURCE("mode: {x: 0, direction: +y}"), "is +x or -x"},
        {SOURCE("mode: {x: 0, number: 0}"), "'number'"},
        {SOURCE("mode: {x: 0, y: 0}"), "must be a plane"},
        {"fdtd.sources.s={mode: {x: 0}, continuous: {wavelength: 1 um}}", "needs the key 'field'"},
        {PROBE("mode: {x: 0}, field: Ex"), "lies across the guide"},
        {PROBE("far_field: {x: 0}"), "a box with a volume"},
        {PROBE("far_field: all, theta: 10 deg"), "no 'theta'"},
        {PROBE("radiation: all, phi: 10 deg"), "takes no 'phi'"},
        {PROBE("specific_absorption_rate: all"), "needs a material with a 'density'"},
        {PROBE("diffraction: all"), "must be a plane"},
        {PROBE("diffraction: {x: 0, direction: +y}"), "is +x or -x"},
        {PROBE("diffraction: {x: 0}, order: [1, 0]"), "each axis in the plane, as in [1]"},
        {PROBE("diffraction: {x: 0}, order: 0.5"), "whole number"},
        {PROBE("flux: all, order: 1"), "takes no 'order'"},
        {PROJECTION("all"), "needs the key 'at'"},
        {PROJECTION("all, at: [0, 0, 9 um]"), "'at'"},
        {PROJECTION("all, at: {x: 9 um}"), "'y'"},
        {PROJECTION("all, at: {x: 9 um, y: [0, 1 um, 0]}"), "has 0 m twice"},
        {PROJECTION("all, at: {x: {from: 1, to: 2, count: 5000}, y: {from: 1, to: 2, count: 5000}}"),
         "at most 16777216 points"},
        {PROBE("ldos: s"), "'s' is none"},
        {PROBE("ldos: [0, 0]"), "the name of a 'dipole'"},
    };
    check_overrides_refused(base_case, refusals, WM_COUNT(refusals));
}

static void check_messages(const refusal *items, size_t count, int status) {
    const char *path = write_case(base_case);
    for (const refusal *item = items; item < items + count; item++)
        CHECK_ERROR(run_program(1, "check '%s' --set '%s'", path, item->input), status, item->message);
}

static void the_model_says_what_to_change(void) {
    const refusal refusals[] = {
        {"fdtd.bodies.bar.box.size=[5 um, 0.1 um]", "the faces of its box must be clear"},
        {"fdtd.sheets={ground: {y: -1 um}}", "meets a sheet, wire, element or port there"},
        {"fdtd.boundaries.y=periodic" AND "fdtd.bloch.wavevector=[0, 1e5]" AND SOURCE("dipole: [0, 0]")
             AND PROBE("mode: {x: 1 um}"),
         "cannot have a Bloch phase across it"},
        {"fdtd.sources.s.plane_wave.box={x: [-2 um, 2 um]}", "travels along y, so its box needs two faces"},
        {"probes.p.scattering.box.size=[5 um, 4 um]", "around that of 's', at least a cell from it; along y"},
        {PROBE("absorption: all"), "must lie within that of 's'"},
        {SOURCE("dipole: [0, 0]"), "needs a 'plane_wave' with a 'box'"},
        {"fdtd.boundaries=pec" AND PROBE("far_field: all"), "needs open space"},
        {SOURCE("mode: {x: 0, y: [-1 um, 1 um], number: 9}") FLUX, "there is no mode 9"},
        {"fdtd.sources.s={mode: {x: 0}, field: Ez, signal: sin(t / 1 fs)}" FLUX, "needs a 'pulse'"},
        {SOURCE("mode: {x: 0}") AND PROBE("mode: {x: 0}"), "lies on the start of 's'"},
        {PROBE("mode: {x: 0}, field: Hz"), "would read 0"},
        {SOURCE("gaussian_beam: {x: 2 um, direction: +x, waist: 0.3 um}") FLUX, "no beam is that narrow"},
        {SOURCE("gaussian_beam: {x: 2 um, direction: +x, waist: 1 um, focus: [2 um, 9 um]}") FLUX,
         "misses its plane"},
        {"materials.glass.density=1" AND PROBE("specific_absorption_rate: all, mass: 1 g"),
         "needs a box in 3-D"},
        {PROBE("diffraction: {x: 3 um}"), "needs to know the incident power"},
        {SOURCE("plane_wave: {x: -3 um, direction: +x}") AND PROBE("diffraction: {x: 3 um}"),
         "'periodic' sides on y"},
        {GRATING PROBE("diffraction: {x: 0}"), "but meets 'glass'"},
        {GRATING PROBE("diffraction: {x: -3 um}"), "lies on the start of 's'"},
        {GRATING PROBE("diffraction: {y: 3 um}"), "a plane across the wave"},
        {GRATING PROBE("diffraction: {x: 3 um, y: [0, 1 um]}"), "must span the whole period"},
        {GRATING PROJECTION("{x: 3 um}, at: [9 um, 0]"), "a periodic structure has 'diffraction'"},
        {PROJECTION("all, at: [[9 um, 0], [4 um, 0]]"),
         "(4e-06, 0) m of 'p' must lie at least 2 cells outside"},
        {PROJECTION("{x: 3 um}, at: {x: [0, 9 um], y: 0}"), "on the same side"},
        {"fdtd.boundaries.y=[pec, pml]" AND PROJECTION("all, at: [0, -9 um]"), "lies behind a wall"},
        {SOURCE("dipole: [0, 0]") AND
         "probes.p={projection: all, field: Ez, at: {x: 4.05 um, y: {from: 0, to: 1 um, count: 800}}, "
         "wavelength: {from: 1.2 um, to: 1.8 um, count: 20000}}" AND
         "fdtd.boundaries={x: [pmc, pml], y: [pmc, pml]}",
         "minutes after the run"},
        {SOURCE("dipole: [0, 0]") AND "materials.glass={conductivity: 1e3}" AND PROBE("ldos: s"),
         "but 's' lies in 'glass'"},
    };
    check_messages(refusals, WM_COUNT(refusals), 2);
    // One rank seeks a mode, and the others must not wait for it.
    CHECK_ERROR(run_program(2, "check '%s' --set '%s'", write_case(base_case),
                            SOURCE("mode: {x: 3 um, y: [0, 0.85 um]}") FLUX),
                2, "mode 1 is cut off below");
}

static void doubtful_cases_carry_a_warning(void) {
    CHECK(strstr(REQUIRE_EXIT(run_program(1, "check '%s'", write_case(base_case)), 0).errors, "warning") ==
          NULL);
    const refusal warnings[] = {
        {"fdtd.lines={x: {from: 0, to: 2 um, count: 201}}", "of its oblique wave may leak out"},
        {SOURCE("mode: {x: 3 um}") FLUX, "it is not guided"},
        {SOURCE("gaussian_beam: {x: 2 um, direction: +x, waist: 3 um}") FLUX, "where its plane ends"},
        {SOURCE("dipole: [0, 0]") AND PROBE("far_field: {center: [0, 0], size: [1 um, 1 um]}"),
         "cuts through 'glass'"},
        {SOURCE("dipole: [0, 0]") AND PROBE("far_field: all") AND "fdtd.sheets={ground: {y: -1 um}}",
         "cuts through a sheet"},
        {SOURCE("dipole: [3 um, 0]") AND PROBE("far_field: {center: [0, 0], size: [6 um, 6 um]}"),
         "misses some or all of its own radiation"},
    };
    check_messages(warnings, WM_COUNT(warnings), 0);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(the_reader_names_the_cause), TEST(the_model_says_what_to_change),
                               TEST(doubtful_cases_carry_a_warning)};
    return RUN_TESTS(argc, argv, tests);
}
