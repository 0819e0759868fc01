// Adjoint gradients against central differences, along a random direction and at the steepest pixel.
#include "app/design/objective.h"
#include "tests/support/partitions.h"
#include "tests/support/run_folder.h"

#include <math.h>
#include <string.h>

enum { MOST_SETTINGS = 8 };

static wm_partitions partitions;

typedef struct trial {
    const char *file, *objective, *settings[MOST_SETTINGS];
} trial;

static wm_status open_trial(const trial *own, const char *precision, wm_objective *objective) {
    const char *overrides[MOST_SETTINGS + 2] = {text_of("optimize.maximize=\"%s\"", own->objective),
                                                text_of("precision=%s", precision)};
    size_t count = 2;
    for (const char *const *setting = own->settings; *setting; setting++)
        overrides[count++] = *setting;
    const wm_case_request request = {source_path(text_of("tests/design/%s.yaml", own->file)), overrides,
                                     .override_count = count};
    return wm_objective_open(&partitions, wm_models, request, objective);
}

static double difference_along(const wm_objective *objective, const double *way, double step) {
    const size_t count = wm_pixel_count(&objective->design->pixels);
    double *densities = objective->design->densities, values[2];
    const double *start = memcpy(scratch_memory(count, sizeof *start), densities, count * sizeof *start);
    for (int side = 0; side < 2; side++) {
        wm_evaluation result = {0};
        for (size_t pixel = 0; pixel < count; pixel++)
            densities[pixel] = start[pixel] + (side ? step : -step) * way[pixel];
        REQUIRE_OK(wm_objective_evaluate(objective, NULL, &result));
        values[side] = result.value;
    }
    memcpy(densities, start, count * sizeof *start);
    return (values[1] - values[0]) / (2 * step);
}

// Each pixel moves by a random amount uphill, so that the sum is not small by chance.
static void check_gradient(const trial *own, bool is_double) {
    wm_objective objective;
    REQUIRE_OK(open_trial(own, is_double ? "double" : "single", &objective));
    const wm_pixels *pixels = &objective.design->pixels;
    const size_t count = wm_pixel_count(pixels);
    wm_evaluation result = {.gradient = scratch_memory(count, sizeof(double))};
    REQUIRE_OK(wm_objective_evaluate(&objective, NULL, &result));
    double *ways[2] = {scratch_memory(count, sizeof(double)), scratch_memory(count, sizeof(double))},
           worst = 0;
    uint64_t seed = 21;
    size_t steepest = 0;
    for (size_t pixel = 0; pixel < count; pixel++) {
        ways[0][pixel] = copysign(random_unit(&seed), result.gradient[pixel]);
        steepest = fabs(result.gradient[pixel]) > fabs(result.gradient[steepest]) ? pixel : steepest;
    }
    ways[1][steepest] = 1;
    for (int way = 0; way < 2; way++) {
        double slope = 0;
        wm_pixels_symmetrise(pixels, ways[way]);
        for (size_t pixel = 0; pixel < count; pixel++)
            slope += ways[way][pixel] * result.gradient[pixel];
        const double error = fabs(slope / difference_along(&objective, ways[way],
                                                           is_double ? 1e-3
                                                           : way     ? 0.03
                                                                     : 0.003) -
                                  1);
        CHECK_BETWEEN(error, 0, is_double ? 1e-3 : 1e-2);
        worst = fmax(worst, error);
    }
    reported(text_of("%s, %s, %s, adjoint over forward steps %.2f", own->objective,
                     own->settings[0] ? own->settings[0] : "as it is", is_double ? "double" : "single",
                     (double)result.adjoint_steps / (double)result.forward_steps),
             worst);
    wm_objective_close(&objective);
}

#define IN_PLANE "fdtd.sources.feed.field=Hz"
#define REGION "fdtd.bodies.region."
#define PROBE(text) "probes={p: {" text "}}"
// These leave the plane case a grating, or a scatterer around or beside a dipole.
#define GRATING                                                                                              \
    "fdtd.boundaries={y: periodic}", "fdtd.bodies.guide.material=oxide", "time.decay=1e-10",                 \
        "fdtd.sources.feed={plane_wave: {x: -0.9 um, direction: +x}, field: Ez, pulse: {wavelength: [1.45 "  \
        "um, 1.75 um]}}"
#define DIPOLE(text)                                                                                         \
    "fdtd.bodies.guide.material=oxide", "fdtd.sources.feed={" text ", pulse: {wavelength: [1.3 um, 1.8 "     \
                                        "um]}}"

// One for each kind of probe.
static const trial kinds[] = {
    {"plane", "min(output.forward_power - 10 * input.backward_power)", {0}},
    {"plane", "rms(side) / 1 W * 1 m + 10 * max(R)", {0}},
    {"plane",
     "log(mean(hypot(spot.Ez_real, spot.Ez_imaginary)) / (1 V/m)) + last(spot.Hx_imaginary) / (100 A/m)",
     {0}},
    {"plane",
     "min(p.power)",
     {PROBE("diffraction: {x: 0.81 um}, order: [1], wavelength: [1.55 um, 1.6 um]"), GRATING}},
    {"plane",
     "max(hypot(p.Ez_real, p.Ez_imaginary)) + 377 V/A * last(p.Hy_imaginary)",
     {PROBE("projection: {x: 0.71 um}, at: [[3 um, 0.2 um], [0.9 um, 0]], field: [Ez, Hy], wavelength: [1.5 "
            "um, 1.6 um]"),
      DIPOLE("dipole: [-0.62 um, 0.03 um], field: Ez")}},
    {"plane",
     "mean(p)",
     {PROBE("ldos: feed, wavelength: [1.5 um, 1.6 um]"), DIPOLE("dipole: [0.013 um, 0.04 um], field: Ez")}},
};

static const trial scenes[] = {
    {"plane",
     "at(output.forward_amplitude_imaginary, 1.51 um) + first(input.backward_amplitude_real)",
     {IN_PLANE}},
    {"plane", "integral(side)", {IN_PLANE, REGION "design.spacing=[13 nm, 130 nm]"}},
    {"plane", "nth(output.forward_power, 2)", {REGION "design.materials=[oxide, lossy]", IN_PLANE}},
    {"plane", "min(output.forward_power)", {REGION "design.materials=[silica, silicon_nitride]", IN_PLANE}},
    {"plane",
     "max(spot.Hz_real)",
     {"fdtd.lines={x: [-0.2 um, -0.17 um, 0.62 um, 0.64 um], y: [0.11 um, 0.13 um]}", IN_PLANE}},
    {"plane", "max(spot.Ez_real)", {"fdtd.smoothing=false"}},
    {"plane",
     "max(R)",
     {"fdtd.reference={bodies: {guide: {material: core, box: {center: [0, 0], size: [2 um, 400 nm]}}}, "
      "incident: {x: -0.62 um}}"}},
    {"plane", "mean(side)", {"fdtd.bodies.post.material=pec", IN_PLANE}},
    {"plane", "max(side)", {"probes.side={flux: {y: 0.8 um}, wavelength: 1.5 um}"}},
    {"solid", "mean(T)", {0}},
    {"solid", "mean(T) + first(spot.Ez_real) / (1 V/m)", {"fdtd.mirrors={y: pmc}"}},
    {"solid", "100 * first(spot.Hy_real)", {"fdtd.mirrors={y: pmc}", "fdtd.spacing=43 nm"}},
    {"solid", "first(spot.Ex_real)", {"fdtd.boundaries.y=pmc", "probes.spot.fields.y=0.14 um"}},
    {"solid", "mean(T) + first(spot.Ex_imaginary) / (1 V/m)", {"fdtd.bloch={wavevector: [2e5, 0, 0]}"}},
    {"solid", "mean(T)", {REGION "design.extrude=none", REGION "box.min.x=0.2 um"}},
};

// The modes are complex.
static const trial lossy_guide = {"plane",
                                  "min(output.forward_power) + first(input.backward_amplitude_real)",
                                  {"fdtd.bodies.guide.material=lossy",
                                   "fdtd.ports={a: {wave: {x: -1 um, direction: +x}, field: Hz}}",
                                   "fdtd.sources.feed={port: a, pulse: {wavelength: [1.3 um, 1.8 um]}}",
                                   "probes.R={flux: {x: 0.9 um}, wavelength: 1.55 um}"}};

static void a_lossy_guide_behind_a_wave_port(void) {
    check_gradient(&lossy_guide, true);
}

// An adjoint source drives its order directly, so the pulse must leave out the wavelengths at which that
// grazes.
#define NARROW "fdtd.sources.light.pulse.wavelength=[1.05 um, 1.15 um]"

static const trial waves[] = {
    {"solid",
     "max(p.power) + first(p.s_amplitude_real) + last(p.p_amplitude_imaginary)",
     {PROBE("diffraction: {z: -0.17 um}, wavelength: [1.08 um, 1.12 um]"), NARROW,
      "fdtd.bloch={wavevector: [2e5, 0, 0]}"}},
    {"solid",
     "mean(p.power)",
     {PROBE("diffraction: {z: -0.37 um}, order: [1, 0], wavelength: [1.08 um, 1.12 um]"), NARROW,
      "fdtd.mirrors={y: pmc}", "fdtd.lines={x: [0.2 um, 0.23 um], z: [-0.33 um, -0.3 um]}"}},
    {"solid",
     "rms(p.Ex_real) + 377 V/A * first(p.Hy_imaginary)",
     {PROBE("projection: all, at: {x: [0.4 um, 2 um], y: 0.1 um, z: [0.8 um, 3 um]}, field: [Ex, Hy], "
            "wavelength: 1.1 um"),
      "fdtd.boundaries={z: [pec, pml]}", "fdtd.pml_cells=6", "fdtd.bodies.substrate.material=vacuum",
      REGION "box={min: [0.2 um, -0.09 um, 0], max: [0.7 um, 0.09 um, 0.23 um]}",
      "fdtd.sources.light={dipole: [0.43 um, 0.01 um, -0.12 um], field: Ex, pulse: {wavelength: [1 um, 1.2 "
      "um]}}"}},
    {"plane",
     "min(p)",
     {PROBE("ldos: feed, wavelength: [1.5 um, 1.6 um]"), DIPOLE("dipole: [-0.52 um, 0.03 um], field: Hz")}},
    {"plane",
     "max(p)",
     {PROBE("ldos: feed, wavelength: 1.5 um"), DIPOLE("dipole: [0.013 um, 0.04 um], field: Ey")}},
};

static void each_kind_of_probe(void) {
    for (size_t index = 0; index < WM_COUNT(kinds); index++)
        check_gradient(&kinds[index], false);
}

static void each_kind_in_double_precision(void) {
    for (size_t index = 0; index < WM_COUNT(kinds); index++)
        check_gradient(&kinds[index], true);
}

static void each_kind_of_scene(void) {
    for (size_t index = 0; index < 2 * WM_COUNT(scenes); index++)
        check_gradient(&scenes[index / 2], index % 2);
}

static void orders_projections_and_emitters(void) {
    for (size_t index = 0; index < 2 * WM_COUNT(waves); index++)
        check_gradient(&waves[index / 2], index % 2);
}

static void what_has_no_gradient_is_refused_before_any_run(void) {
    static const struct {
        trial own;
        const char *message;
    } refusals[] = {
        {{"plane", "max(history.Ez)", {0}}, "the probe 'history' has no gradient"},
        {{"plane", "argmax(side)", {0}}, "'argmax' jumps"},
        {{"plane", "mean(side > 0.1)", {0}}, "'>' of a probe's value jumps"},
        {{"plane", "floor(10 * max(R))", {0}}, "'floor' of a probe's value jumps"},
        {{"plane", "if(max(R), 1, 2)", {0}}, "'if' of a probe's value jumps"},
        {{"plane", "at(side, 1.5 um * max(R))", {0}}, "depends on a probe"},
        {{"plane", "max(side.wavelength)", {0}}, "reads no probe that 'region' could change"},
        {{"plane",
          "max(p.power)",
          {PROBE("diffraction: {x: 0}, wavelength: 1.6 um"), REGION "box.min.y=-0.8 um",
           REGION "box.max.y=0.8 um", GRATING}},
         "meets the design 'region'"},
        {{"plane", "max(R) + x", {0}}, "x, y, z and t have no value here"},
        {{"plane", "max(R)", {"time.end=10 fs"}}, "needs pulses that end before"},
        {{"plane", "max(R)", {REGION "box.max.y=0.8 um"}}, "runs into an absorbing layer along y"},
        {{"plane", "max(R)", {"fdtd.bodies.region={material: core, box: {min: [0, 0], max: [1e-7, 1e-7]}}"}},
         "nothing to vary"}};
    for (size_t index = 0; index < WM_COUNT(refusals); index++) {
        wm_objective objective;
        CHECK_FAILS(open_trial(&refusals[index].own, "single", &objective), WM_BAD_INPUT,
                    refusals[index].message);
        wm_objective_close(&objective);
        REQUIRE_OK(wm_ranks_recover(partitions.ranks));
    }
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(each_kind_of_probe),
                               TEST(what_has_no_gradient_is_refused_before_any_run),
                               LONG_TEST(each_kind_in_double_precision),
                               LONG_TEST(each_kind_of_scene),
                               LONG_TEST(a_lossy_guide_behind_a_wave_port),

                               LONG_TEST(orders_projections_and_emitters)};
    return run_tests_on(&partitions, argc, argv, tests, WM_COUNT(tests));
}
