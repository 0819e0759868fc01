// Arrays of bodies, by indices and from tables.
#include "engine/case/fdtd.h"
#include "tests/support/geometry_files.h"

#include <string.h>

static const char grid_case[] =
    "wavemote: 1\nparameters: {pitch: 1 um}\ndomain: {min: [0, 0], max: [9 um, 9 um]}\ntime: {end: 1 fs}\n"
    "materials: {rock: {index: 2}}\nfdtd:\n  spacing: 50 nm\n"
    "  sources: {lamp: {dipole: [1 um, 1 um], field: Ez, pulse: {wavelength: [2 um, 3 um]}}}\n";

static void check_disc(const wm_shape *shape, double x, double y, double radius) {
    CHECK_NEAR(shape->min[0], x - radius, 1e-9 * radius);
    CHECK_NEAR(shape->max[0], x + radius, 1e-9 * radius);
    CHECK_NEAR(shape->max[1], y + radius, 1e-9 * radius);
}

static void indices_count_from_zero_with_the_last_fastest(void) {
    wm_case *description = require_case(
        grid_case,
        OVERRIDES("fdtd.bodies={rod: {repeat: {i: 2, j: 3, with: {u: (i + 1) * pitch, v: u + j * pitch}}, "
                  "material: rock, circle: {center: [u, v], radius: 60 nm + 2 nm * i}}, "
                  "none: {repeat: {k: 0}, material: rock, where: x > 0}, "
                  "last: {material: rock, where: x > 8 um}}"));
    const wm_fdtd_scene *scene = &description->fdtd->scene;
    REQUIRE(scene->body_count == 7);
    CHECK(strcmp(scene->bodies[5].name, "rod_1_2") == 0 && strcmp(scene->bodies[6].name, "last") == 0);
    check_disc(&scene->bodies[1].shape, 1e-6, 2e-6, 60e-9);
    check_disc(&scene->bodies[5].shape, 2e-6, 4e-6, 62e-9);
    wm_case_free(description);
}

static void a_condition_on_the_indices_leaves_copies_out(void) {
    wm_case *description = require_case(
        grid_case,
        OVERRIDES("fdtd.bodies.rod={repeat: {i: 5, j: 5}, where: (i - 2)^2 + (j - 2)^2 <= 4, "
                  "material: rock, circle: {center: [(i + 1) * pitch, (j + 1) * pitch], radius: 0.2 um}}"));
    const wm_fdtd_scene *scene = &description->fdtd->scene;
    CHECK(scene->body_count == 13 && strcmp(scene->bodies->name, "rod_0_2") == 0);
    CHECK(!scene->bodies->shape.condition);
    wm_case_free(description);
}

#define POSTS(more)                                                                                          \
    "sph.bodies.post={repeat: {file: posts.csv}, circle: {center: [x, y], radius: radius}" more "}"

static void a_table_gives_the_same_however_it_is_saved(void) {
    static const char *const tables[] = {"x,y,radius\n0.7,0.2,0.05\n0.8,0.5,0.0625\n",
                                         "Posts of the pier\r\n\r\nName;X (mm);Y (mm);Radius "
                                         "(cm)\r\nwest;700;200;5\r\neast;800;500;6,25\r\n;;;\r\n",
                                         "radius_mm\tx\ty\n50\t70 cm\t0.2\n62.5\t80 cm\t20 * dp\n"};
    for (size_t index = 0; index < WM_COUNT(tables); index++) {
        wm_case *description =
            require_case_with(plane_case, POSTS(""), text_file("posts.csv", tables[index]));
        const wm_sph_case *sph = description->sph;
        REQUIRE(sph->body_count == 2);
        CHECK(strcmp(sph->bodies[1].name, "post_1") == 0);
        check_disc(&sph->bodies[0].shape, 0.7, 0.2, 0.05);
        check_disc(&sph->bodies[1].shape, 0.8, 0.5, 0.0625);
        wm_case_free(description);
    }
}

static void copies_have_their_own_motion_lines_and_probes(void) {
    wm_case *description = require_case(
        plane_case,
        OVERRIDES("sph.bodies.buoy={repeat: {n: 3}, circle: {center: [0.2 + 0.3 * n, 0.5], radius: 0.1}, "
                  "free: {density: 400 + 100 * n, lines: {rope: {point: [0.2 + 0.3 * n, 0.4], "
                  "anchor: [0.2 + 0.3 * n, 0], stiffness: 10 * (n + 1)}}}}",
                  "probes={pull: {tension_of: rope_2}, place: {position_of: buoy_1}}"));
    const wm_sph_case *sph = description->sph;
    REQUIRE(sph->body_count == 3 && sph->link_count == 3);
    CHECK(sph->bodies[2].motion.free->density.value == 600 && sph->probes[1].body == 1);
    CHECK(sph->links[2].stiffness == 30 && sph->links[2].bodies[0] == 2);
    CHECK_NEAR(sph->links[1].points[1][0], 0.5, 1e-15);
    wm_case_free(description);
}

#define POST(repeat, radius)                                                                                 \
    "sph.bodies.post={repeat: " repeat ", circle: {center: [0.7, 0.5], radius: " radius "}}"

static void mistakes_are_named(void) {
    static const refusal refusals[] = {
        {POST("3", "0.1"), "'repeat' needs counts"},
        {POST("{i: 2.5}", "0.1"), "whole"},
        {POST("{x: 2}", "0.1"), "'x' already has a meaning"},
        {POST("{dp: 2}", "0.1"), "'dp' already has a meaning"},
        {POST("{i: 3}", "0.1 - 0.05 * i"), "post_2: "},
        {POST("{i: 3, with: {a: b, b: 1}}", "a"), "'b' is used before"},
        {POST("{i: 3, with: {i: 1}}", "0.1"), "also a key"},
        {POST("{i: 2000, j: 2000}", "0.1"), "4000000 copies are too many"},
        {"sph.bodies={a_1: {where: x > 0.9}, a: {repeat: {i: 2}, where: x > 0.8}}", "duplicate key 'a_1'"},
        {"sph.bodies={a: {repeat: {i: 2}, where: x > 0.8}, b: {where: x > i}}", "unknown name 'i'"}};
    check_overrides_refused(plane_case, refusals, WM_COUNT(refusals));
    static const refusal tables[] = {
        {"x,y,radius\n0.7,0.2,0.05\n0.8,0.5,\n", "posts.csv:3: this row has no value"},
        {"0.7,0.2,0.05\n", "needs a header"},
        {"name,x,y,radius\na,0.1,0.2,0.05\nb,0.3,0.3,0.02\nTotal,0.4,0.5,0.07\n", "posts.csv:4"}};
    for (size_t index = 0; index < WM_COUNT(tables); index++)
        check_refused_with(plane_case, POSTS(""), text_file("posts.csv", tables[index].input),
                           tables[index].message);
    check_refused_with(plane_case, POSTS(", where: x > 0.7"),
                       text_file("posts.csv", "x,y,radius\n0.7,0.2,0.05\n"),
                       "may mean the coordinate or the column");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {
        TEST(indices_count_from_zero_with_the_last_fastest),
        TEST(a_condition_on_the_indices_leaves_copies_out), TEST(a_table_gives_the_same_however_it_is_saved),
        TEST(copies_have_their_own_motion_lines_and_probes), TEST(mistakes_are_named)};
    return RUN_TESTS(argc, argv, tests);
}
