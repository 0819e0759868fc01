// What a user is told of a case that cannot give a good answer.
#include "tests/support/case_reading.h"
#include "tests/support/fdtd_cases.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

static const char base_case[] =
    "wavemote: 1\n"
    "domain: {min: [0, 0], max: [400 nm, 100 nm]}\n"
    "time: {end: 40 fs}\n"
    "materials: {glass: {index: 1.5}, oil: {density: 900}}\n"
    "fdtd:\n"
    "  spacing: 10 nm\n"
    "  boundaries: {x: pml, y: periodic}\n"
    "  bodies:\n"
    "    slab: {material: glass, box: {min: [200 nm, 0], max: [250 nm, 100 nm]}}\n"
    "  sources:\n"
    "    light: {plane_wave: {x: 50 nm, direction: +x}, field: Ez, pulse: {wavelength: [400 nm, 900 nm]}}\n"
    "probes:\n"
    "  R: {reflectance: {x: 100 nm}, wavelength: [500 nm, 600 nm]}\n"
    "  here: {point: [300 nm, 0], field: Ez}\n";

#define DIPOLE "fdtd.sources.light={dipole: [100 nm, 0], field: Ez, "

static void the_reader_names_the_cause(void) {
    const refusal refusals[] = {
        {"fdtd.spaceing=1nm", "did you mean 'spacing'"},
        {"fdtd.boundaries=open", "pml"},
        {"fdtd.pml_cells=0", "'pml_cells'"},
        {"fdtd.bodies.slab.material=oil", "no 'permittivity'"},
        {"materials.glass.permittivity=2", "not both"},
        {"materials.glass={permittivity: -5}", "a metal needs 'drude'"},
        {"materials.glass={perfect_conductor: true, index: 2}", "no other optical keys"},
        {"materials.glass.drude=[{plasma_frequency: 1e15 rad/s}]", "rad"},
        {"materials.glass.lorentz=[{strength: -1, frequency: 1 THz}]", "'strength'"},
        {"fdtd.sources={}", "'sources' needs"},
        {"fdtd.sources.light.plane_wave.x=500nm", "outside the domain"},
        {"fdtd.sources.light.plane_wave.direction=+y", "starts on a whole plane"},
        {"fdtd.sources.light.field=Ex", "has no Ex"},
        {"fdtd.sources.light.field=E", "one component"},
        {"fdtd.sources.light.pulse.wavelength=[1 um, 1 um]", "must differ"},
        {"fdtd.sources.light.signal=t", "'signal'"},
        {"fdtd.sources.light={dipole: [0, 101 nm], field: Ez, signal: 1}", "outside the domain"},
        {DIPOLE "signal: 1 V}", "a quantity in A,"},
        {DIPOLE "signal: 1, profile: x}", "only a 'sheet'"},
        {"probes.here.point=[-1 nm, 0]", "outside the domain"},
        {"probes.here.field=[Ez, Hx]", "different times"},
        {"probes.here.frequency=1THz", "takes no 'frequency'"},
        {"probes.R.reflectance={x: [0, 100 nm]}", "must be a plane"},
        {"probes.R.reflectance={x: 0, z: 0}", "no 'z'"},
        {"probes.R={flux: {center: [0, 0], size: [10 nm, 0]}, wavelength: 1 um}", "outside the domain"},
        {"probes.R={energy: {x: [200 nm, 100 nm]}}", "ends before it begins"},
        {"time.decay=2", "'decay'"},
    };
    check_overrides_refused(base_case, refusals, WM_COUNT(refusals));
    check_case_refused(plane_case, OVERRIDES("time.decay=1e-6"), "needs an 'fdtd' section");
}

static void the_model_says_what_to_change(void) {
    const refusal refusals[] = {
        {"time.step=0.024fs", "unstable on this grid; set 'time.step' to at most 2.335e-17 s"},
        {"time.step=0.0235fs' --set 'fdtd.bodies.slab.material=gold", "with the poles of 'gold'"},
        {"materials.glass.index=12", "spans only 3.3 cells; set 'fdtd.spacing' to 3.32e-09 m"},
        {"fdtd.bodies.slab.material=silicon", "'silicon' holds from"},
        {"fdtd.bodies.slab.material=brass", "'brass' holds from"},
        {"fdtd.spacing=1um", "larger than the domain"},
        {"fdtd.spacing=0.0002nm", "use a larger 'spacing'"},
        {"fdtd.boundaries.y=pec", "cannot pass between pec sides"},
        {"fdtd.sources.light.plane_wave.x=200nm", "must start in one lossless, isotropic material"},
        {DIPOLE "pulse: {wavelength: [400 nm, 900 nm]}}", "needs to know the incident power"},
        {DIPOLE "signal: sqrt(1 - t / 9 fs)}", "not a finite number at t = 9"},
        {"probes.R.reflectance.x=52nm", "lies on the plane wave's start"},
        {"probes.R.every=2fs", "set 'every' to at most"},
        {"probes.here.field=Hz", "here Ez, Hx and Hy"},
        {"snapshots={every: 1 fs, fields: [Ex]}", "it has Ez, Hx, Hy, E and H"},
    };
    const char *path = write_case(base_case);
    for (const refusal *item = refusals; item < refusals + WM_COUNT(refusals); item++)
        CHECK_ERROR(run_program(1, "check '%s' --set '%s'", path, item->input), 2, item->message);
}

static program_result run_with(const char *options) {
    return run_program(1, "run '%s' -o '%s' %s", write_case(base_case), fresh_path("run"), options);
}

static void doubtful_results_carry_a_warning(void) {
    CHECK(strstr(REQUIRE_EXIT(run_with(""), 0).errors, "warning") == NULL);
    CHECK_ERROR(run_with("--set time.end=5fs"), 0,
                "before the fields had decayed, with the sources still on");
    CHECK_ERROR(run_with("--set time.end=25fs --set materials.glass.index=9"), 0,
                "of the peak energy is left");
    CHECK_ERROR(run_with("--set materials.glass.index=5"), 0, "spans only 8.0 cells");
    CHECK_ERROR(run_with("--set 'fdtd.bodies.slab.box.min=[200 nm, 50 nm]' --set "
                         "'fdtd.bodies.slab.box.max=[250 nm, 120 nm]'"),
                0, "cut off at the periodic side on y");
    CHECK_ERROR(run_with("--set probes.R.wavelength=280nm"), 0, "widen the source's band");
    CHECK_ERROR(
        run_with("--set 'fdtd.bodies.cover={material: vacuum, box: {min: [150 nm, 0], max: [1, 1]}}'"), 0,
        "body 'slab' has no part in the grid");
    CHECK_ERROR(run_with("--set time.end=5fs --set 'probes.R={resonances: [0, 0], field: Ez, wavelength: "
                         "[400 nm, 900 nm]}'"),
                0, "'R' is empty");
}

static void growing_fields_stop_the_run(void) {
    const char *folder = fresh_path("run");
    // A medium with gain.
    CHECK_ERROR(
        run_program(2,
                    "run '%s' -o '%s' --set time.end=3ps --set 'fdtd.calcs={gain: {rates: {E: E / (4 fs)}}}' "
                    "--set 'probes.R={energy: all, every: 10 fs}' --set fdtd.boundaries.x=pec "
                    "--set 'fdtd.sources.light={dipole: [100 nm, 10 nm], field: Ey, pulse: "
                    "{wavelength: [400 nm, 900 nm]}}' --set probes.here.field=Ey",
                    write_case(base_case), folder),
        1, "the fields are growing");
    CHECK_CONTAINS(summary_text(folder, "status"), "failed");
    CHECK(read_probe(folder, "here", "Ey").count > 1000);
    CHECK_ERROR(run_with("--set 'fdtd.sources.light={sheet: {x: 0}, field: Ez, profile: 1e30, continuous: "
                         "{wavelength: 1 um}}' --set 'probes.R={energy: all}'"),
                1, "grew without bound");
}

static void check_describes_the_run(void) {
    const char *text =
        REQUIRE_EXIT(run_program(2, "check '%s' --set 'domain.max=[404 nm, 104 nm]'", write_case(base_case)),
                     0)
            .output;
    CHECK_CONTAINS(text, "cells: 650");
    CHECK_CONTAINS(text, "the spacing along y is 1.04e-08 m");
    CHECK_CONTAINS(text, "the domain along x is 4.1e-07 m long");
    CHECK_CONTAINS(text, "0.99 of the stability limit");
    CHECK_CONTAINS(text, "magnetic_currents\n  faraday and ampere");
    set_fdtd_tuning("steps=-1");
    text = REQUIRE_EXIT(run_program(2, "check '%s'", write_case(base_case)), 0).output;
    CHECK_CONTAINS(text, "not exchanged\n  kernel on grid: electric_currents\n  halo of grid: Ez\n");
    set_fdtd_tuning("steps=3");
    text = REQUIRE_EXIT(run_program(2, "check '%s'", write_case(base_case)), 0).output;
    CHECK_CONTAINS(text, "from a partition every 3 steps");
    CHECK_CONTAINS(text, "halo of grid: Ez Hx Hy\n");
    set_fdtd_tuning("");
}

// The size that follows a label in what `check` prints.
static double size_after(const char *output, const char *label) {
    const char *found = strstr(output, label);
    REQUIRE(found != NULL);
    char *unit = NULL;
    const double number = strtod(found + strlen(label), &unit);
    return number * (unit[1] == 'G' ? 0x1p30 : unit[1] == 'M' ? 0x1p20 : unit[1] == 'K' ? 0x1p10 : 1);
}

// Gives the host's share.
static double check_memory(const char *options) {
    const char *path = source_path("tests/fdtd/busy_metals.yaml"),
               *output = REQUIRE_EXIT(run_program(1, "check '%s' %s", path, options), 0).output;
    CHECK_NEAR(
        reported("device",
                 (size_after(output, "device memory: ") + size_after(output, "a cell) and ")) /
                     summary_number(run_case(1, path, text_of("%s --steps 1", options)), "device_bytes")),
        1, 0.2);
    return size_after(output, "host memory: about ");
}

static void check_predicts_device_memory(void) {
    check_memory("");
}

// It is by far the largest run of this program.
static void check_predicts_host_memory(void) {
    const double predicted = check_memory(
        "--set fdtd.spacing=0.14mm --set 'probes.map={fields: all, field: E, frequency: [9 GHz, 10 GHz]}'");
    struct rusage usage;
    REQUIRE(getrusage(RUSAGE_CHILDREN, &usage) == 0);
    CHECK_NEAR(reported("host", predicted / (1024.0 * (double)usage.ru_maxrss)), 1, 0.2);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(the_reader_names_the_cause),       TEST(the_model_says_what_to_change),
                               TEST(doubtful_results_carry_a_warning), TEST(growing_fields_stop_the_run),
                               TEST(check_describes_the_run),          TEST(check_predicts_device_memory),
                               LONG_TEST(check_predicts_host_memory)};
    return RUN_TESTS(argc, argv, tests);
}
