#include "tests/support/case_reading.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *source_path(const char *name) {
    const char *root = getenv("WAVEMOTE_SOURCE_DIR");
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", root ? root : ".", name);
    return path;
}

static wm_case *read_example(const char *name) {
    wm_case *description = NULL;
    REQUIRE_OK(wm_case_read(&(wm_case_request){.path = source_path(name)}, &description));
    return description;
}

static void dam_break_reads_as_written(void) {
    wm_case *description = read_example("cases/dam_break_3d.yaml");
    const wm_sph_case *sph = description->sph;
    CHECK_CONTAINS(description->title, "(SPHERIC test 2)");
    CHECK(description->dimensions == 3 && description->domain_max[0] == 3.22);
    CHECK(description->time.end.value == 6 && !description->time.step.given);
    CHECK(sph->spacing.value == 0.025 && sph->sound_speed.value == 46.5);
    CHECK(wm_expression_value(sph->gravity[2], NULL, 0) == -9.81);
    CHECK(sph->sides[2][0].kind == WM_SIDE_WALL && sph->sides[2][1].kind == WM_SIDE_OPEN);
    REQUIRE(sph->fluid_count == 1 && sph->body_count == 1 && sph->probe_count == 5);
    CHECK(sph->fluids[0].material->density.value == 1000 && sph->fluids[0].shape.min[0] == 1.992);
    CHECK_NEAR(sph->bodies[0].shape.max[2], 0.161, 1e-15);
    CHECK(sph->probes[1].kind == WM_PROBE_SURFACE_HEIGHT && sph->probes[1].point[0] == 2.638);
    CHECK(sph->probes[2].field == WM_FIELD_PRESSURE && sph->probes[2].every == 0.001);
    CHECK(sph->probes[4].kind == WM_PROBE_FORCE && sph->probes[4].body == 0);
    REQUIRE(description->snapshots.every == 0.1 && description->snapshots.field_count == 2);
    CHECK(strcmp(description->snapshots.fields[1], "pressure") == 0);
    wm_case_free(description);
}

static void poiseuille_reads_as_written(void) {
    wm_case *description = read_example("cases/poiseuille.yaml");
    const wm_sph_case *sph = description->sph;
    CHECK(description->dimensions == 2 && description->domain_max[0] == 0.0005);
    CHECK_NEAR(description->time.end.value, 1, 1e-15);
    CHECK_NEAR(sph->spacing.value, 25e-6, 1e-20);
    CHECK_NEAR(wm_expression_value(sph->gravity[0], NULL, 0), 8e-3, 1e-17);
    CHECK(sph->sides[0][1].kind == WM_SIDE_PERIODIC && sph->sides[1][0].kind == WM_SIDE_NO_SLIP);
    CHECK(sph->artificial_viscosity == 0 && sph->fluids[0].material->kinematic_viscosity == 1e-6);
    CHECK(wm_shape_contains(&sph->fluids[0].shape, (double[]){0, 1e-9, 0}));
    CHECK(!wm_shape_contains(&sph->fluids[0].shape, (double[]){0, -1e-9, 0}));
    CHECK(sph->probes[0].field == WM_FIELD_VELOCITY && sph->probes[0].component == -1);
    CHECK(description->snapshots.every == 0);
    wm_case_free(description);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(dam_break_reads_as_written), TEST(poiseuille_reads_as_written)};
    return RUN_TESTS(argc, argv, tests);
}
