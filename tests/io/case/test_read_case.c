// The keys that both models share, parameters and overrides.
#include "io/case/materials/built_in.h"
#include "io/case/materials/materials.h"
#include "io/case/yaml/reader.h"
#include "tests/support/case_reading.h"

#include <stdlib.h>
#include <string.h>

static void shared_keys_are_read(void) {
    wm_case *description = require_case(plane_case, NULL);
    CHECK(description->precision == WM_F32 && description->title[0] == '\0' &&
          description->snapshots.every == 0);
    CHECK(description->checkpoint.enabled && description->checkpoint.wall_time == 600 &&
          description->checkpoint.steps == 0);
    CHECK(description->file_count == 1 && strcmp(description->files[0].bytes, plane_case) == 0);
    wm_case_free(description);

    description = require_case(
        plane_case, OVERRIDES("precision=Double", "title=A tank", "time.step=1 ms", "checkpoint=none",
                              "checkpoint.steps=1e3", "checkpoint.wall_time=1 h",
                              "snapshots={every: 0.5, fields: pressure}", "sweep={any: thing}"));
    CHECK(description->precision == WM_F64 && strcmp(description->title, "A tank") == 0);
    CHECK(description->time.step.given && description->time.step.value == 0.001);
    CHECK(description->checkpoint.enabled && description->checkpoint.steps == 1000 &&
          description->checkpoint.wall_time == 3600);
    CHECK(description->snapshots.every == 0.5 && description->snapshots.field_count == 1);
    CHECK(description->override_count == 8 && strcmp(description->overrides[2], "time.step=1 ms") == 0);
    wm_case_free(description);

    description =
        require_case(plane_case, OVERRIDES("snapshots.every=1", "snapshots=none", "checkpoint=none"));
    CHECK(description->snapshots.every == 0 && !description->checkpoint.enabled);
    wm_case_free(description);
}

static void parameters_come_in_any_order(void) {
    wm_case *description = require_case(
        plane_case, OVERRIDES("parameters={dp: H / h, r: 'hypot(x, y)', h: 2 * sin, sin: 4, H: 1 m}",
                              "sph.fluids.pool.where=r < H"));
    CHECK(description->sph->spacing.value == 0.125);
    CHECK(wm_shape_contains(&description->sph->fluids[0].shape, (double[]){0.7, 0.7, 0}));
    CHECK(!wm_shape_contains(&description->sph->fluids[0].shape, (double[]){0.8, 0.7, 0}));
    wm_case_free(description);
}

static void the_longest_chain_of_parameters_resolves(void) {
    wm_text chain = {0};
    wm_text_print(&chain, "parameters={dp: p1 * 1 mm");
    for (int link = 1; link < 999; link++)
        wm_text_print(&chain, ", p%d: p%d + 1", link, link + 1);
    wm_text_print(&chain, ", p999: 2}");
    wm_case *description = require_case(plane_case, OVERRIDES(wm_text_string(&chain)));
    CHECK(description->sph->spacing.value == 1);
    wm_case_free(description);
    wm_text_free(&chain);
}

static void overrides_reach_parameters_and_paths(void) {
    wm_case *description = require_case(
        plane_case, OVERRIDES("dp=1 m", "dp = 10mm * count", "parameters.count=2", "domain.max.x=3",
                              "domain.max.1=4", "sph.bodies=[{a: {where: x < 0}}, {b: {where: x > 1}}]",
                              "sph.bodies.b.surface=no_slip", "materials.water.density=1025", "TIME.END=2s"));
    CHECK(description->sph->spacing.value == 0.02 && description->time.end.value == 2);
    CHECK(description->domain_max[0] == 3 && description->domain_max[1] == 4);
    CHECK(!description->sph->bodies[0].no_slip && description->sph->bodies[1].no_slip);
    CHECK(description->sph->fluids[0].material->density.value == 1025);
    wm_case_free(description);
}

static void bad_values_are_refused(void) {
    static const refusal refusals[] = {
        {"dp=10", "--set dp=10: error: 'dp' is written with a unit (25 mm), so its override needs one"},
        {"parameters.dp=10", "needs one"},
        {"dp=10 ms", "'dp' is a length (m), but its override is a time (s)"},
        {"cuont=1", "no parameter 'cuont'; did you mean 'count'?"},
        {"parameters.cuont=1", "no parameter 'cuont'"},
        {"end=1", "needs its path"},
        {"time.ned=1", "--set time.ned=1: error: unknown key 'ned'; did you mean 'end'?"},
        {"time..end=1", "a name is missing"},
        {"time.end", "write NAME=VALUE"},
        {"time.end=", "'end' has no value"},
        {"time.end.x=1", "set 'end' as a whole"},
        {"domain.max.z=1", "the list 'max' has no item 'z'"},
        {"dp=2 * dp", "'dp' depends on itself: dp -> dp"},
        {"parameters={dp: a, a: b + 1, b: c, c: a}", "'a' depends on itself: a -> b -> c -> a"},
        {"parameters={dp: 1 m, t: 1}", "cannot be named 't'"},
        {"parameters={dp: 1 m, c0: 1}", "cannot be named 'c0'"},
        {"parameters={dp: 1 m, a-b: 1}", "'a-b' is not a valid name"},
        {"count=[1, 2]", "needs a number here"},
        {"wavemote=2", "the case has format 2"},
        {"time.end=-1", "'end' must be greater than 0, not -1"},
        {"time.end=1/0", "is infinite"},
        {"time.end=sqrt(-1)", "is not a number"},
        {"time.end=.nan", "expected a number"},
        {"time={}", "'time' needs the key 'end'"},
        {"time=6 s", "'time' must be a map"},
        {"domain.min=[0]", "[x, y] for a 2-D case"},
        {"domain.max=[1, 1, 1]", "'max' needs 2 values, not 3"},
        {"domain.max=[1, 0]", "'domain' is empty along y"},
        {"domain={min: [-1e308, 0], max: [1e308, 1]}", "too large along x"},
        {"precision=half", "expected one of: single, double"},
        {"snapshots=0.1 s", "none or a map"},
        {"snapshots={every: 1, fields: [pressure, Pressure]}", "duplicate"},
        {"checkpoint.steps=2.5", "whole number"},
        {"checkpoint.steps=1e30", "at most"},
        {"materials.oil.density=1 kg", "must be a density"},
        {"materials.oil.kinematic=1", "did you mean 'kinematic_viscosity'?"},
        {"probes={P: {energy: all}, p: {energy: all}}", "differ in more than letter case"},
        {"probes={../p: {energy: all}}", "not a valid name"},
        {"probes=[{a: {}, b: {}}]", "a map with one key"},
        {"probes=[{a: {}}, {a: {}}]", "duplicate key 'a'"}};
    check_overrides_refused(plane_case, refusals, WM_COUNT(refusals));
}

static void ranges_include_both_ends(void) {
    wm_case description = {0};
    wm_reader reader = {
        .description = &description, .arena = &description.arena, .scope = {.arena = &description.arena}};
    wm_node list = {0};
    REQUIRE_OK(wm_node_parse(
        reader.arena, "[{from: 450 nm, to: 1 um, count: 56}, [1, 2 mm], 3, {from: 1, to: 2, count: 1}, []]",
        (wm_location){0}, &list));
    const double *values = NULL;
    size_t count = 0;
    REQUIRE_OK(wm_read_values(&reader, &list.children[0], WM_LENGTH, WM_POSITIVE, &values, &count));
    CHECK(count == 56 && values[0] == 450e-9 && values[55] == 1e-6 && fabs(values[1] - 460e-9) < 1e-21);
    REQUIRE_OK(wm_read_values(&reader, &list.children[1], WM_LENGTH, WM_POSITIVE, &values, &count));
    CHECK(count == 2 && values[1] == 0.002);
    REQUIRE_OK(wm_read_values(&reader, &list.children[2], WM_LENGTH, WM_POSITIVE, &values, &count));
    CHECK(count == 1 && values[0] == 3);
    CHECK_FAILS(wm_read_values(&reader, &list.children[3], WM_LENGTH, WM_POSITIVE, &values, &count),
                WM_BAD_INPUT, "at least 2");
    CHECK_FAILS(wm_read_values(&reader, &list.children[4], WM_LENGTH, WM_POSITIVE, &values, &count),
                WM_BAD_INPUT, "at least one");
    wm_arena_free(reader.arena);
}

static void built_in_materials_are_valid(void) {
    wm_case description = {0};
    wm_reader reader = {
        .description = &description, .arena = &description.arena, .scope = {.arena = &description.arena}};
    for (const wm_built_in_material *built_in = wm_built_in_materials; built_in->name; built_in++) {
        const wm_material *material = NULL, *again = NULL;
        REQUIRE_OK(wm_read_material(&reader, &(wm_node){.text = built_in->name}, &material));
        REQUIRE_OK(wm_read_material(&reader, &(wm_node){.text = built_in->name}, &again));
        CHECK(material == again && strcmp(material->name, built_in->name) == 0 && built_in->source[0]);
    }
    free(reader.materials.items);
    wm_arena_free(reader.arena);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(shared_keys_are_read),
                                      TEST(parameters_come_in_any_order),
                                      TEST(the_longest_chain_of_parameters_resolves),
                                      TEST(overrides_reach_parameters_and_paths),
                                      TEST(bad_values_are_refused),
                                      TEST(ranges_include_both_ends),
                                      TEST(built_in_materials_are_valid)};
    return RUN_TESTS(argc, argv, tests);
}
