// What a dipole emits: its density of states and its projected fields, against the exact dipole and its
// image.
#include "engine/case/optics.h"
#include "engine/fdtd/monitors/waves/sheet.h"
#include "engine/geometry/space/vector.h"
#include "tests/support/pages.h"
#include "tests/support/probe_values.h"

#include <math.h>

// `mirror` is the sign of a tangential E's image in the plane where the last coordinate is 0, or 0 for none.
typedef struct dipole {
    int dimensions, component;
    double position[3], index;
    int mirror;
} dipole;

// Jackson, Classical Electrodynamics, (9.18), for a current of 1. H is times the medium's impedance.
static void add_point_current(double k, int axis, const double offset[3], double sign,
                              double complex fields[6]) {
    const double r = sqrt(wm_dot(offset, offset)), n[3] = {offset[0] / r, offset[1] / r, offset[2] / r};
    double moment[3] = {0}, crossed[3];
    moment[axis] = sign;
    wm_cross(n, moment, crossed);
    const double complex wave = cexp(I * k * r) / (4 * WM_PI);
    for (int along = 0; along < 3; along++) {
        const double radial = n[along] * wm_dot(n, moment);
        fields[along] +=
            I / k * wave *
            (k * k * (moment[along] - radial) / r + (3 * radial - moment[along]) * (1 / r - I * k) / (r * r));
        fields[3 + along] += I * k * crossed[along] * wave / r * (1 - 1 / (I * k * r));
    }
}

static double complex hankel(int order, double x) {
    return CMPLX(jn(order, x), yn(order, x));
}

static void add_line_current(double k, int axis, const double offset[3], double sign,
                             double complex fields[6]) {
    const double x = k * hypot(offset[0], offset[1]), angle = atan2(offset[1], offset[0]),
                 unit = -sign * k / 4;
    if (axis == 2) {
        fields[2] += unit * hankel(0, x);
        fields[3] += unit * I * hankel(1, x) * sin(angle);
        fields[4] -= unit * I * hankel(1, x) * cos(angle);
        return;
    }
    fields[axis] += unit / 2 * (hankel(0, x) + (axis ? -1 : 1) * cos(2 * angle) * hankel(2, x));
    fields[1 - axis] += unit / 2 * sin(2 * angle) * hankel(2, x);
    fields[5] += unit * I * hankel(1, x) * (axis ? cos(angle) : -sin(angle));
}

// E, and H times the impedance, of the dipole (0) or its image (1).
static void add_fields(const dipole *source, int image, double wavelength, const double point[3],
                       double complex fields[6]) {
    const int axis = source->component % 3, up = source->dimensions - 1;
    const bool is_electric = source->component < WM_HX;
    double offset[3] = {0};
    for (int along = 0; along < 3; along++)
        offset[along] = point[along] - (image && along == up ? -1 : 1) * source->position[along];
    double complex own[6] = {0};
    (source->dimensions == 3 ? add_point_current : add_line_current)(
        2 * WM_PI * source->index / wavelength, axis, offset,
        image ? source->mirror * ((axis == up) == is_electric ? -1 : 1) : 1, own);
    for (int component = 0; component < 6; component++)
        fields[component] += is_electric ? own[component] * WM_VACUUM_IMPEDANCE / source->index
                                         : (component < 3 ? -1 : 1) * own[(component + 3) % 6];
}

// The image's field does work on the dipole.
static double ldos_error(const char *folder, const dipole *source) {
    const probe_column wavelengths = read_probe(folder, "rate", "wavelength"),
                       found = read_probe(folder, "rate", "ldos");
    double worst = 0;
    for (size_t row = 0; row < found.count; row++) {
        const double k = 2 * WM_PI * source->index / wavelengths.values[row];
        double alone =
            source->dimensions == 3 ? k * k / (6 * WM_PI) : k / (source->component % 3 == 2 ? 4 : 8);
        alone *= source->component < WM_HX ? WM_VACUUM_IMPEDANCE / source->index : 1;
        double complex fields[6] = {0};
        add_fields(source, 1, wavelengths.values[row], source->position, fields);
        const double error = fabs(found.values[row] / (1 - creal(fields[source->component]) / alone) - 1);
        worst = error <= worst ? worst : error;
    }
    return worst;
}

// The largest over the rows, each relative to the field there. `components` are those that the probe has.
static double projection_error(const char *folder, const dipole *source, unsigned components) {
    const probe_column wavelengths = read_probe(folder, "above", "wavelength");
    double worst = 0;
    for (size_t row = 0; row < wavelengths.count; row++) {
        double point[3] = {0}, error = 0, size = 0;
        double complex exact[6] = {0};
        for (int axis = 0; axis < wm_fdtd_axis_count(source->dimensions); axis++)
            point[axis] = probe_value(folder, "above", text_of("%c", "xyz"[axis]), row);
        for (int image = 0; image < 2; image++)
            add_fields(source, image, wavelengths.values[row], point, exact);
        WM_FOR_COMPONENTS (component, components) {
            const double unit = component < WM_HX ? 1 : WM_VACUUM_IMPEDANCE / source->index;
            error =
                hypot(error, cabs(unit * probe_phasor(folder, "above", wm_component_name(component), row) -
                                  exact[component]));
            size = hypot(size, cabs(exact[component]));
        }
        worst = error / size <= worst ? worst : error / size;
    }
    return worst;
}

static void a_dipole_before_a_mirror(void) {
    const char *folder = run_case(1, source_path("cases/dipole_mirror.yaml"), "");
    const dipole source = {3, WM_EX, {0, 0, 200e-9}, 1, -1};
    CHECK(reported("error of the density of states", ldos_error(folder, &source)) < 0.02);
    CHECK(reported("error of the projection", projection_error(folder, &source, 7)) < 0.01);
    CHECK_CONTAINS(read_report(folder), "|Ex| of each point");
}

static const char *options_for(const dipole *source) {
    const double *at = source->position;
    return text_of("--set 'materials={host: {index: %g}}' --set fdtd.background=host --set "
                   "fdtd.sources.emitter.field=%s "
                   "--set 'fdtd.sources.emitter.dipole=[%g, %g%s]' --set 'fdtd.boundaries={%c: [%s, pml]}' "
                   "--set 'probes.above.field=[E, H]' --set report=none",
                   source->index, wm_component_name(source->component), at[0], at[1],
                   source->dimensions == 3 ? text_of(", %g", at[2]) : "", "xyz"[source->dimensions - 1],
                   source -> mirror == 0          ? "pml"
                             : source->mirror < 0 ? "pec"
                                                  : "pmc");
}

static void check_dipole(const char *path, const dipole *source, const char *options, unsigned components) {
    const char *folder = run_case(1, path, text_of("%s %s", options_for(source), options));
    CHECK(reported("error of the density of states", ldos_error(folder, source)) <
          (source->mirror ? 0.02 : 0.002));
    CHECK(reported("error of the projection", projection_error(folder, source, components)) < 0.01);
}

static void dipoles_between_the_nodes(void) {
    const char *path = source_path("cases/dipole_mirror.yaml");
    const dipole sources[] = {{3, WM_EZ, {7e-9, -10e-9, 193e-9}, 1, 0},
                              {3, WM_EX, {7e-9, -10e-9, 193e-9}, 1, -1},
                              {3, WM_EZ, {7e-9, -10e-9, 193e-9}, 1, -1},
                              {3, WM_HY, {3e-9, 5e-9, 210e-9}, 1, 1}};
    for (size_t index = 0; index < WM_COUNT(sources); index++)
        check_dipole(path, &sources[index], "", 63);
}

// An eighth of a wavelength from the dipole, the error is that of the grid's own near field.
static void the_near_field_converges(void) {
    double errors[3];
    for (int level = 0; level < 3; level++) {
        const char *folder = run_case(
            1, source_path("cases/dipole_mirror.yaml"),
            text_of("--set dx=%dnm --set height=160nm --set fdtd.boundaries=pml --set 'fdtd.mirrors={x: pec, "
                    "y: pmc, z: pmc}' "
                    "--set 'probes.above.at=[[150 nm, 0, height], [0, 0, 10 nm], [90 nm, -80 nm, 300 nm]]' "
                    "--set probes.above.wavelength=1200nm --set 'probes.above.field=[E, H]'",
                    20 >> level));
        errors[level] = reported("error of the projection",
                                 projection_error(folder, &(dipole){3, WM_EX, {0, 0, 160e-9}, 1, 0}, 63));
    }
    CHECK(errors[2] < 0.01);
    CHECK_NEAR(reported("order", log2(errors[1] / errors[2])), 2, 0.2);
}

static void a_dipole_in_a_dielectric_on_a_graded_grid(void) {
    check_dipole(source_path("cases/dipole_mirror.yaml"),
                 &(dipole){3, WM_EY, {7e-9, -10e-9, 193e-9}, 1.5, -1},
                 "--set dx=13nm --set 'fdtd.lines={x: [0, 8 nm], z: [190 nm, 199 nm]}'", 63);
}

static void a_dipole_near_a_mirror_that_is_a_body(void) {
    const dipole source = {3, WM_EZ, {0, 0, 33e-9}, 1, -1};
    const char *folder = run_case(1, source_path("cases/dipole_mirror.yaml"),
                                  "--set 'fdtd.boundaries=pml' --set 'domain.min=[-160 nm, -160 nm, -47 nm]' "
                                  "--set 'fdtd.bodies.plate={material: "
                                  "pec, box: {min: [-1 um, -1 um, -1 um], max: [1 um, 1 um, 0]}}' --set "
                                  "height=33nm --set fdtd.sources.emitter.field=Ez "
                                  "--set 'probes.above={ldos: emitter, wavelength: 600 nm}'");
    CHECK(reported("error of the density of states", ldos_error(folder, &source)) < 0.02);
}

static const char line_case[] =
    "wavemote: 1\n"
    "domain: {min: [-200 nm, 0], max: [200 nm, 400 nm]}\n"
    "time: {end: 400 fs, decay: 1e-11}\n"
    "fdtd:\n"
    "  spacing: 5 nm\n"
    "  sources:\n"
    "    emitter: {dipole: [0, 200 nm], field: Ez, pulse: {wavelength: [500 nm, 1200 nm]}}\n"
    "probes:\n"
    "  rate: {ldos: emitter, wavelength: {from: 500 nm, to: 1200 nm, count: 15}}\n"
    "  above:\n"
    "    projection: {x: [-123 nm, 96 nm], y: [0, 300 nm]}\n"
    "    at: {x: [120 nm, -150 nm, 2 um], y: [100 nm, 320 nm, 1 um]}\n"
    "    field: E\n"
    "    wavelength: [600 nm, 1 um]\n";

static void line_currents_of_each_kind(void) {
    const char *path = write_case(line_case);
    for (int component = 0; component < WM_COMPONENTS; component++) {
        const unsigned with_ez = 1U << WM_EZ | 1U << WM_HX | 1U << WM_HY;
        check_dipole(path, &(dipole){2, component, {3e-9, 187e-9, 0}, 1.5, component % 2 ? 1 : -1}, "",
                     with_ez >> component & 1 ? with_ez : 63 - with_ez);
    }
}

// A row of line currents sends only the plane wave of its Bloch wavevector, with the power Z / (4 period
// cos).
static void a_dipole_on_a_bloch_side(void) {
    const char *folder =
        run_case(1, write_case(line_case),
                 "--set 'fdtd.boundaries={x: periodic}' --set 'fdtd.bloch.wavevector=[1e6, 0]' --set "
                 "'fdtd.sources.emitter={dipole: [196 nm, 200 nm], field: Ez, pulse: {wavelength: [700 "
                 "nm, 900 nm]}}' --set 'probes={rate: {ldos: emitter, wavelength: 800 nm}}'");
    const double k = 2 * WM_PI / 800e-9;
    CHECK_NEAR(reported("over the exact one",
                        probe_value(folder, "rate", "ldos", 0) * 400e-9 * sqrt(k * k - 1e12) / 2),
               1, 0.005);
}

static void a_lens_has_the_focus_of_a_longer_run(void) {
    const char *folder = run_case(1, source_path("cases/metalens_focus.yaml"),
                                  "--set room=2.2um --set "
                                  "'probes={above: {projection: {z: 700 nm}, at: {x: {from: -1 "
                                  "um, to: 1 um, count: 81}, y: 0, z: 2.6 um}, field: Ex, wavelength: 633 "
                                  "nm}, direct: {fields: {x: [-1 um, 1 "
                                  "um], y: 0, z: 2.6 um}, field: Ex, wavelength: 633 nm}}'");
    REQUIRE(read_probe(folder, "direct", "x").count == 81);
    double worst = 0, peak = 0;
    for (size_t row = 0; row < 81; row++) {
        const double direct = cabs(probe_phasor(folder, "direct", "Ex", row));
        worst = fmax(worst, fabs(cabs(probe_phasor(folder, "above", "Ex", row)) - direct));
        peak = fmax(peak, direct);
    }
    CHECK(reported("error of |Ex| over its peak", worst / peak) < 0.02);
}

enum { COLUMNS = 150, ROWS = 60, OBSERVERS = 12 };

static double complex random_phasor(uint64_t *seed) {
    const double real = random_unit(seed) - 0.5;
    return CMPLX(real, random_unit(seed) - 0.5);
}

// Random currents on 15 x 6 wavelengths, seen from a fifth of one to hundreds away.
static void tiles_give_the_plain_sum_and_its_transpose(void) {
    uint64_t seed = 1;
    static double complex currents[COLUMNS * ROWS], weights[COLUMNS * ROWS];
    double xs[COLUMNS], ys[1] = {0};
    for (int index = 0; index < COLUMNS; index++)
        xs[index] = 0.1 * index + 0.03 * sin(index);
    for (int index = 0; index < COLUMNS * ROWS; index++)
        currents[index] = random_phasor(&seed);
    wm_fdtd_current_sheet sheet = {WM_EX, {.end = {COLUMNS, 1, ROWS}}, {xs, ys, xs}, currents};
    wm_fdtd_observer seen[OBSERVERS] = {0}, asked[OBSERVERS];
    for (size_t index = 0; index < OBSERVERS; index++) {
        seen[index] = (wm_fdtd_observer){{1.4 * (double)index, 0.2 * (1 << index), 2}, .number = index};
        asked[index] = seen[index];
        for (int component = 0; component < 6; component++)
            asked[index].fields[component] = random_phasor(&seed);
    }
    const wm_fdtd_space space = {3, 2 * WM_PI, 1};
    REQUIRE_OK(wm_fdtd_sheet_radiate(&space, &sheet, seen, OBSERVERS));
    double complex forward = 0, backward = 0;
    double worst = 0;
    for (const wm_fdtd_observer *observer = seen; observer < seen + OBSERVERS; observer++) {
        double complex exact[6] = {0};
        double error = 0, size = 0;
        for (int index = 0; index < COLUMNS * ROWS; index++) {
            const double *at = observer->position;
            double complex own[6] = {0};
            add_point_current(
                2 * WM_PI, 0,
                (const double[]){at[0] - xs[index % COLUMNS], at[1], at[2] - xs[index / COLUMNS]}, 1, own);
            for (int component = 0; component < 6; component++)
                exact[component] += currents[index] * own[component];
        }
        for (int component = 0; component < 6; component++) {
            error = hypot(error, cabs(observer->fields[component] - exact[component]));
            size = hypot(size, cabs(exact[component]));
            forward += asked[observer->number].fields[component] * observer->fields[component];
        }
        worst = fmax(worst, error / size);
    }
    CHECK(reported("error of the tiles", worst) < 1e-4);
    sheet.currents = weights;
    REQUIRE_OK(wm_fdtd_sheet_receive(&space, &sheet, asked, OBSERVERS));
    for (int index = 0; index < COLUMNS * ROWS; index++)
        backward += weights[index] * currents[index];
    CHECK(cabs(backward / forward - 1) < 1e-11);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(tiles_give_the_plain_sum_and_its_transpose),
                               TEST(a_dipole_before_a_mirror),
                               LONG_TEST(dipoles_between_the_nodes),
                               LONG_TEST(the_near_field_converges),
                               LONG_TEST(a_dipole_in_a_dielectric_on_a_graded_grid),
                               LONG_TEST(a_dipole_near_a_mirror_that_is_a_body),
                               LONG_TEST(line_currents_of_each_kind),
                               LONG_TEST(a_dipole_on_a_bloch_side),
                               LONG_TEST(a_lens_has_the_focus_of_a_longer_run)};
    return RUN_TESTS(argc, argv, tests);
}
