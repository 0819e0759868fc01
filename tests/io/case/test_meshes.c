#include "engine/util/log.h"
#include "tests/support/geometry_files.h"
#include "tests/support/particles.h"

#include <stdlib.h>
#include <string.h>

#define BODY(keys) "sph.bodies.it={" keys "}"

static const char plain[] = BODY("stl: a.stl");
static const char as_fluid[] = "sph.fluids={pond: {material: water, stl: a.stl}}";
static const double middle[3] = {0.5, 0.5, 0.5}, origin[3] = {0}, brick[3] = {0.4, 0.2, 0.1};
static const char *warning;

static void keep_warning(void *context, const char *line) {
    (void)context;
    warning = text_of("%s", line);
}

static wm_input_file brick_file(wm_input_file (*format)(const char *, const wm_facets *)) {
    wm_facets facets = {0};
    add_cuboid(&facets, origin, brick);
    const wm_input_file file = format("a.stl", &facets);
    free(facets.items);
    return file;
}

static double volume_in(const char *text, const char *body, wm_input_file file, int across) {
    wm_case *description = require_case_with(text, body, file);
    const double volume = filled_volume(&description->sph->bodies[0].shape, across);
    wm_case_free(description);
    return volume;
}

// The volumes are those of the folder's README.
static void reference_meshes_fill_to_their_volumes(void) {
    static const struct {
        const char *name;
        double volume;
    } meshes[] = {{"trixi_sphere", 1.34077},
                  {"trixi_pipe", 4.80453},
                  {"trixi_cuboid", 1},
                  {"sphinxsys_structure_cm", 0.182266},
                  {"sphinxsys_barrel", 0.000116395},
                  {"dualsphysics_Duck", 0.38367},
                  {"trixi_inflow_geometry", 0}};
    for (size_t index = 0; index < WM_COUNT(meshes); index++) {
        const char *path = reference_file(text_of("stl/%s.stl", meshes[index].name));
        if (!path)
            return;
        wm_input_file file = {.name = "a.stl"};
        file.bytes = read_file(path, &file.size);
        if (meshes[index].volume == 0) {
            check_refused_with(solid_case, as_fluid, file, "is an open surface, with 195 open edges");
            continue;
        }
        wm_case *description = require_case_with(solid_case, plain, file);
        const wm_shape *shape = &description->sph->bodies[0].shape;
        const double share = filled_volume(shape, 100) / meshes[index].volume;
        printf("\n    %s fills to %+.3f%%", meshes[index].name, 100 * (share - 1));
        CHECK_NEAR(share, 1, 0.02);
        CHECK_NEAR(shape->mesh->volume / meshes[index].volume, 1, 1e-5);
        CHECK(shape->mesh->open_edge_count == 0);
        wm_case_free(description);
    }
}

// Away from the facets, the mesh must agree with its sphere at every point.
static void check_is_ball(const wm_facets *facets, double inner_radius, double slack, const char *note) {
    wm_case *description = require_case_with(solid_case, plain, binary_stl("a.stl", facets));
    uint64_t seed = 5;
    int wrong = 0;
    for (int trial = 0; trial < 20000; trial++) {
        const double point[3] = {random_unit(&seed), random_unit(&seed), random_unit(&seed)};
        const double radius = hypot(point[0] - 0.5, hypot(point[1] - 0.5, point[2] - 0.5));
        if (fabs(radius - 0.4) > slack && fabs(radius - inner_radius) > slack)
            wrong += wm_shape_contains(&description->sph->bodies[0].shape, point) !=
                     (radius < 0.4 && radius > inner_radius);
    }
    CHECK(wrong == 0);
    CHECK_CONTAINS(description->notes, note);
    wm_case_free(description);
}

static void holes_cracks_and_flipped_faces_are_tolerated(void) {
    wm_facets facets = {0};
    add_ball(&facets, middle, 0.4, 12);
    check_is_ball(&facets, 0, 0.003, "1728 triangles, 0 open edges, area");
    for (size_t index = 0; index < facets.count; index += 4)
        flip_facet(&facets.items[index]);
    check_is_ball(&facets, 0, 0.003, "0 open edges, 432 flipped faces mended");
    for (size_t index = 1700; index > 100; index -= 170)
        facets.items[index] = facets.items[--facets.count];
    check_is_ball(&facets, 0, 0.01, "1718 triangles, 30 open edges");

    // No two facets share a corner.
    uint64_t seed = 1;
    facets.count = 0;
    add_ball(&facets, middle, 0.4, 12);
    for (size_t index = 0; index < 9 * facets.count; index++)
        facets.items[index / 9].corners[index / 3 % 3][index % 3] += 2e-4 * (random_unit(&seed) - 0.5);
    check_is_ball(&facets, 0, 0.004, "5184 open edges");
    free(facets.items);
}

static void cavities_stay_empty_and_overlaps_full(void) {
    wm_facets facets = {0};
    add_ball(&facets, middle, 0.2, 12);
    for (size_t index = 0; index < facets.count; index++)
        flip_facet(&facets.items[index]);
    add_ball(&facets, middle, 0.4, 12);
    check_is_ball(&facets, 0.2, 0.003, "volume 0.23");
    for (size_t index = 0; index < facets.count; index++)
        flip_facet(&facets.items[index]);
    check_is_ball(&facets, 0.2, 0.003, "volume 0.23");
    facets.count = 0;
    add_cuboid(&facets, origin, (double[]){0.6, 0.5, 0.5});
    add_cuboid(&facets, (double[]){0.3, 0, 0}, (double[]){1, 0.5, 0.5});
    CHECK_NEAR(volume_in(solid_case, plain, ascii_stl("a.stl", &facets), 20), 0.25, 1e-12);
    free(facets.items);
}

// Rays from these points run through edges and corners, and along faces.
static void a_cuboid_holds_the_points_of_its_box(void) {
    wm_facets facets = {0};
    add_cuboid(&facets, (double[]){0.25, 0.25, 0.25}, (double[]){0.75, 0.75, 0.75});
    add_cuboid(&facets, origin, (double[]){0.125, 0.125, 0.125});
    add_cuboid(&facets, (double[]){0.875, 0.875, 0.875}, (double[]){1, 1, 1});
    wm_case *description = require_case_with(solid_case, plain, binary_stl("a.stl", &facets));
    for (int site = 0; site < 6 * 6 * 6; site++) {
        const int index[3] = {1 + site % 6, 1 + site / 6 % 6, 1 + site / 36};
        const bool is_inside = WM_MIN(index[0], WM_MIN(index[1], index[2])) >= 2 &&
                               WM_MAX(index[0], WM_MAX(index[1], index[2])) < 6;
        CHECK(wm_shape_contains(&description->sph->bodies[0].shape,
                                (double[]){index[0] / 8.0, index[1] / 8.0, index[2] / 8.0}) == is_inside);
    }
    wm_case_free(description);
    free(facets.items);
}

static void meshes_are_scaled_turned_and_shifted_in_that_order(void) {
    for (int is_binary = 0; is_binary < 2; is_binary++) {
        wm_case *description = require_case_with(solid_case,
                                                 BODY("stl: {file: a.stl, scale: [-50 cm, 1, 2], rotate: [90 "
                                                      "deg, 0 deg, 90 deg], translate: [0.1, 0.5, 0.3]}"),
                                                 brick_file(is_binary ? binary_stl : ascii_stl));
        CHECK_CONTAINS(description->notes,
                       "it, from a.stl: 12 triangles, 0 open edges, area 0.24 m^2, volume 0.008 m^3\n"
                       "  bounds x 0.1 to 0.3 m, y 0.3 to 0.5 m, z 0.3 to 0.5 m");
        CHECK_NEAR(filled_volume(&description->sph->bodies[0].shape, 10), 0.008, 1e-8);
        wm_case_free(description);
    }
}

static void walls_have_their_thickness(void) {
    wm_facets facets = {0};
    add_ball(&facets, middle, 0.3, 16);
    const wm_input_file ball = binary_stl("a.stl", &facets);
    const double shell = 4 * WM_PI / 3;
    CHECK_NEAR(volume_in(solid_case, BODY("stl: a.stl, hollow: 0.1"), ball, 30) / (shell * 0.019), 1, 0.02);
    CHECK_NEAR(volume_in(solid_case, BODY("stl: {file: a.stl, thickness: 0.1, side: outside}"), ball, 30) /
                   (shell * 0.037),
               1, 0.02);
    CHECK_NEAR(volume_in(plane_case, BODY("stl: {file: a.stl, thickness: 0.1, side: inside}"), ball, 200) /
                   (WM_PI * 0.05),
               1, 0.01);

    // A square sheet that faces down. Its wall has a round rim.
    facets.count = 0;
    add_cuboid(&facets, origin, middle);
    const wm_input_file sheet = ascii_stl("a.stl", &(wm_facets){facets.items + 8, 2, 2});
    const double wall = 0.25 * 0.1 + 2 * WM_PI * 0.0025 / 2 + shell * 0.05 * 0.05 * 0.05;
    CHECK_NEAR(volume_in(solid_case, BODY("stl: {file: a.stl, thickness: 0.1}"), sheet, 20) / wall, 1, 0.01);
    wm_case *description =
        require_case_with(solid_case, BODY("stl: {file: a.stl, thickness: 0.1, side: inside}"), sheet);
    CHECK(wm_shape_contains(&description->sph->bodies[0].shape, (double[]){0.2, 0.2, 0.09}));
    CHECK(!wm_shape_contains(&description->sph->bodies[0].shape, (double[]){0.2, 0.2, -0.01}));
    wm_case_free(description);
    description = require_case_with(solid_case, plain, sheet);
    CHECK_NEAR(wm_shape_thinnest(&description->sph->bodies[0].shape),
               WM_SPH_SHEET_THICKNESS * description->sph->spacing.value, 1e-12);
    wm_case_free(description);
    check_refused_with(solid_case, as_fluid, sheet,
                       "a.stl is an open surface, with 4 open edges, and encloses nothing");

    // A box without its lid is filled to the brim.
    const wm_input_file tub = ascii_stl("a.stl", &(wm_facets){facets.items, 10, 10});
    CHECK_NEAR(volume_in(solid_case, plain, tub, 30), 0.125, 1e-9);
    CHECK_CONTAINS(warning, "a.stl has large holes, with 4 open edges");
    CHECK_NEAR(volume_in(plane_case, BODY("stl: {file: a.stl, rotate: [-90 deg, 0 deg, 0 deg]}"), tub, 30),
               0.25, 1e-9);
    free(facets.items);
}

static void a_plane_case_takes_a_section(void) {
    wm_facets facets = {0};
    add_ball(&facets, middle, 0.4, 24);
    const wm_input_file ball = binary_stl("a.stl", &facets);
    CHECK_NEAR(volume_in(plane_case, plain, ball, 300) / (WM_PI * 0.16), 1, 0.003);
    CHECK_NEAR(volume_in(plane_case, BODY("stl: {file: a.stl, section: 0.8}"), ball, 300) / (WM_PI * 0.07), 1,
               0.005);
    CHECK_NEAR(volume_in(plane_case, BODY("stl: {file: a.stl, section: 0}"), brick_file(ascii_stl), 20), 0.08,
               1e-9);
    check_refused_with(plane_case, BODY("stl: {file: a.stl, section: 0}"), ball,
                       "the plane z = 0 m does not cut the mesh, which spans z = 0.1 to 0.9 m");
    free(facets.items);
}

static void an_absurd_size_suggests_millimetres(void) {
    wm_facets facets = {0};
    add_cuboid(&facets, origin, (double[]){400, 200, 100});
    wm_case_free(require_case_with(solid_case, plain, ascii_stl("a.stl", &facets)));
    CHECK_CONTAINS(
        warning,
        "a.stl is 400 m across, and the domain 1 m; if it is drawn in millimetres, add 'scale: 1 mm'");
    warning = NULL;
    wm_case_free(
        require_case_with(solid_case, BODY("stl: {file: a.stl, scale: 1 mm}"), ascii_stl("a.stl", &facets)));
    CHECK(!warning);
    free(facets.items);
}

static void text_is_read_as_programs_write_it(void) {
    static const char tetrahedron[] =
        "\xEF\xBB\xBFSOLID Pi\xC3\xA8"
        "ce\r\nFACET NORMAL nan nan nan\r\n\tOUTER LOOP\r\nVERTEX 0 0 0\r\nVERTEX 0 0,6 0\r\nVERTEX +6E-001 "
        "0 0\r\nENDLOOP\r\nENDFACET\r\n"
        "facet outer loop vertex 0 0 0 vertex .6 0 0 vertex 0 0 .6 endloop endfacet\rendsolid\rsolid second\n"
        "facet normal 0 0 0 outer loop vertex 0 0 0 vertex 0 0 .6 vertex -0 .6 0 endloop endfacet\n"
        "facet normal 0 0 0 outer loop vertex .6 0 0 vertex 0 .6 0 vertex 0 0 .6 endloop endfacet\nendsolid";
    wm_case *description = require_case_with(solid_case, plain, text_file("a.stl", tetrahedron));
    CHECK_CONTAINS(description->notes, "4 triangles, 0 open edges");
    CHECK_NEAR(description->sph->bodies[0].shape.mesh->volume, 0.036, 1e-15);
    wm_case_free(description);
}

static wm_input_file first_bytes(wm_input_file file, size_t size) {
    return (wm_input_file){file.name, memcpy(scratch_memory(size + 1, 1), file.bytes, size), size};
}

static void faulty_files_are_refused(void) {
    const wm_input_file binary = brick_file(binary_stl), ascii = brick_file(ascii_stl);
    check_refused_with(solid_case, plain, first_bytes(binary, 400),
                       "a.stl: error: the file is cut short, or is no STL file: its header promises 12 "
                       "triangles, and it holds 6");
    check_refused_with(solid_case, plain, encoded_file("a.stl", ascii.bytes, "UTF-16"), "save it as UTF-8");
    check_refused_with(solid_case, plain, text_file("a.stl", "\nsolid T\xfcr\n"),
                       "a.stl:2:8: error: this is not text in UTF-8");
    check_refused_with(solid_case, plain, first_bytes(binary, 84), "cut short");
    check_refused_with(solid_case, plain, first_bytes(binary, 40), "cut short");
    check_refused_with(solid_case, plain, first_bytes(ascii, 420), "a.stl:14: error: the file is cut short");
    check_refused_with(solid_case, plain, first_bytes(ascii, ascii.size - strlen("endsolid a part\n")),
                       "cut short");
    check_refused_with(solid_case, plain, text_file("a.stl", ""), "a.stl: error: the mesh is empty");
    check_refused_with(solid_case, plain, text_file("a.stl", "solid\nendsolid\n"), "the mesh is empty");
    check_refused_with(solid_case, plain, binary_stl("a.stl", &(wm_facets){0}), "the mesh is empty");
    check_refused_with(solid_case, plain, text_file("a.stl", "v 0 0 0\nv 1 0 0\n"),
                       "a.stl:1: error: this is no STL file");
    wm_facets facets = {0};
    add_cuboid(&facets, origin, brick);
    const double faults[] = {NAN, INFINITY};
    for (size_t index = 0; index < WM_COUNT(faults); index++) {
        facets.items[2].corners[1][2] = faults[index];
        check_refused_with(solid_case, plain, binary_stl("a.stl", &facets),
                           "triangle 3 has a coordinate that is not finite");
        check_refused_with(solid_case, plain, ascii_stl("a.stl", &facets),
                           "a.stl:19: error: expected a finite coordinate");
    }
    facets.items[0] = (wm_facet){{{0, 0, 0}, {1, 1, 1}, {1, 1, 1}}};
    check_refused_with(solid_case, plain, ascii_stl("a.stl", &(wm_facets){facets.items, 1, 1}),
                       "three different corners");
    free(facets.items);
    static const refusal keys[] = {{BODY("stl: {file: a.stl, scale: 0}"), "'scale' cannot be 0"},
                                   {BODY("stl: {file: a.stl, scale: 1e200}"), "no usable size"},
                                   {BODY("stl: {file: a.stl, rotate: 90}"), "must be an angle"},
                                   {BODY("stl: {file: a.stl, section: 0}"), "'section' is for a 2-D case"},
                                   {BODY("stl: {file: a.stl, side: inside}"), "'side' needs a 'thickness'"},
                                   {BODY("stl: {file: a.stl, thickness: 1}, hollow: 1"), "not both"}};
    for (size_t index = 0; index < WM_COUNT(keys); index++)
        check_refused_with(solid_case, keys[index].input, ascii, keys[index].message);
}

static void mutated_files_are_read_or_refused(void) {
    const wm_input_file files[] = {brick_file(binary_stl), brick_file(ascii_stl)};
    const char *const bodies[] = {plain, BODY("stl: {file: a.stl, thickness: 0.1}")};
    uint64_t seed = 2024;
    int counts[3] = {0};
    for (int trial = 0; trial < 400; trial++) {
        wm_case *description = NULL;
        const wm_status status =
            read_case_with(trial / 2 % 2 ? plane_case : solid_case, bodies[trial / 4 % 4 > 0],
                           mutated_file(files[trial % 2], &seed), &description);
        counts[status]++;
        if (status == WM_OK)
            CHECK(!wm_shape_contains(&description->sph->bodies[0].shape, (double[]){1e31, 0.1, 0.05}) &&
                  wm_shape_cover(&description->sph->bodies[0].shape,
                                 &(wm_bounds){{-1e31, -1e31, -1e31}, {1e31, 1e31, 1e31}}, 0) == WM_COVER_CUT);
        else
            CHECK_CONTAINS(wm_error_message(), "stl");
        wm_case_free(description);
    }
    CHECK(counts[WM_OK] > 50 && counts[WM_BAD_INPUT] > 50 && counts[WM_FAILED] == 0);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(reference_meshes_fill_to_their_volumes),
                                      TEST(holes_cracks_and_flipped_faces_are_tolerated),
                                      TEST(cavities_stay_empty_and_overlaps_full),
                                      TEST(a_cuboid_holds_the_points_of_its_box),
                                      TEST(meshes_are_scaled_turned_and_shifted_in_that_order),
                                      TEST(walls_have_their_thickness),
                                      TEST(a_plane_case_takes_a_section),
                                      TEST(an_absurd_size_suggests_millimetres),
                                      TEST(text_is_read_as_programs_write_it),
                                      TEST(faulty_files_are_refused),
                                      TEST(mutated_files_are_read_or_refused)};
    wm_log_set_sink(keep_warning, NULL);
    return RUN_TESTS(argc, argv, tests);
}
