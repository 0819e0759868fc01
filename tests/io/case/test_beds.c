// Beds from ESRI grids and from tables, against the surface that the files were written from.
#include "engine/util/log.h"
#include "tests/support/case_reading.h"
#include "tests/support/scratch.h"

#include <math.h>
#include <string.h>

// Bilinear, so a grid holds it exactly. The nodes are at x = 0.1, 0.5 and 0.9, and y = 0.3 and 0.7.
static double surface(double x, double y) {
    return 0.1 + 0.5 * x + 0.25 * y + x * y / 4;
}

#define HEADER "ncols 3\nnrows 2\nxllcorner -0.1\nyllcorner 0.1\ncellsize 0.4\n"
#define HEIGHTS "0.3425 0.6125 0.8825\n0.2325 0.4625 0.6925\n"

typedef struct bed_body {
    const char *file, *keys, *beside;
} bed_body;

static bed_body body_of(const char *file, const char *keys, const char *beside) {
    return (bed_body){file, keys, beside};
}

static wm_status read_bed(const char *text, bed_body body, wm_case **description) {
    const char *whole =
        text_of("%s  bodies: {ground: {bed: {file: grid, %s}, %s}}\n", text, body.keys, body.beside);
    const wm_input_file files[] = {{"case.yaml", whole, strlen(whole)},
                                   {"grid", body.file, strlen(body.file)}};
    return wm_case_read(&(wm_case_request){.files = files, .file_count = 2}, description);
}

static void check_refused(bed_body body, const char *part) {
    wm_case *description = NULL;
    CHECK(read_bed(solid_case, body, &description) == WM_BAD_INPUT);
    CHECK_CONTAINS(wm_error_message(), part);
    wm_case_free(description);
}

static void check_height(const wm_shape *shape, double x, double y, double height) {
    double point[3] = {x, y, 0};
    for (int side = -1; side <= 1; side += 2) {
        point[shape->dimensions - 1] = height + side * 1e-7;
        const wm_bounds speck = wm_bounds_grown(wm_bounds_of(point, point), 1e-12);
        CHECK(wm_shape_contains(shape, point) == (side < 0));
        CHECK(wm_shape_cover(shape, &speck, 0) == (side < 0 ? WM_COVER_ALL : WM_COVER_NONE));
    }
}

static void check_bed(const char *text, bed_body body, double x, double y, double height) {
    wm_case *description = NULL;
    REQUIRE_OK(read_bed(text, body, &description));
    check_height(&description->sph->bodies[description->sph->body_count - 1].shape, x, y, height);
    wm_case_free(description);
}

static void every_form_gives_the_same_bed(void) {
    static const char *const forms[][2] = {
        {HEADER HEIGHTS, ""},
        {"Survey of "
         "2020\r\n\r\nNCOLS\t3\r\nNROWS\t2\r\nXLLCENTER\t0,1\r\nYLLCENTRE\t0,3\r\nDX\t0,4\r\nDY\t0,"
         "4\r\nNODATA_VALUE\t-9999\r\n"
         "0,3425 0,6125\r\n0,8825\r\n0,2325\r\n\r\n0,4625 0,6925\r\n",
         ""},
        {"ncols,3,\nnrows,2,\nxllcorner,-0.1,\nyllcorner,0.1,\ncellsize,0.4,\n0.3425,0.6125,0.8825\n0.2325,0."
         "4625,0.6925",
         ""},
        {"ncols 3\nnrows 2\nxllcorner 512299.9\nyllcorner 5403800.1\ncellsize 0.4\n" HEIGHTS,
         "origin: [512300, 5403800]"},
        {"0.9 0.7 0.8825\n0.1 0.3 0.2325\n0.5 0.7 0.6125\n\n0.9 0.3 0.6925\n0.1 0.7 0.3425\n0.5 0.3 "
         "0.4625\n0.1 0.3 0.2325\n",
         ""},
        {"Id;Northing;Easting;Depth "
         "(mm)\n7;5403800,3;512300,1;767,5\n2;5403800,3;512300,5;537,5\n9;5403800,3;512300,9;307,5\n"
         "4;5403800,7;512300,1;657,5\n1;5403800,7;512300,5;387,5\n6;5403800,7;512300,9;117,5\n",
         "origin: [512300, 5403800, 1], positive: down"},
        {"X,Y,Z\n1,3,23.25\n5,3,46.25\n9,3,69.25\n1,7,34.25\n5,7,61.25\n9,7,88.25\n",
         "scale: [0.1, 0.1, 0.01]"}};
    for (size_t index = 0; index < WM_COUNT(forms); index++) {
        const bed_body body = body_of(forms[index][0], forms[index][1], "");
        check_bed(solid_case, body, 0.2, 0.4, surface(0.2, 0.4));
        check_bed(solid_case, body, 0.83, 0.66, surface(0.83, 0.66));
        check_bed(solid_case, body, 0.95, 0.15, surface(0.9, 0.3));
        check_bed(plane_case, body, 0.61, 0, surface(0.61, 0.5));
    }
}

static void sections_profiles_and_turned_beds(void) {
    check_bed(plane_case, body_of(HEADER HEIGHTS, "section: 0.4", ""), 0.7, 0, surface(0.7, 0.4));
    check_bed(plane_case, body_of(HEADER HEIGHTS, "section: {from: [0.9, 0.35], to: [0.1, 0.65]}", ""),
              hypot(0.4, 0.15), 0, surface(0.5, 0.5));
    check_bed(solid_case, body_of(HEADER HEIGHTS, "", "rotate: 90 deg, translate: [0, 0, -0.1]"), 0.4, 0.7,
              surface(0.7, 0.6) - 0.1);
    const bed_body profile = body_of("distance,y\n0,0.1\n0.7,0.1\n0.7001,0.5\n1,0.8\n", "", "");
    check_bed(plane_case, profile, 0.70005, 0, 0.3);
    check_bed(solid_case, profile, 0.69, 0.9, 0.1);
    const bed_body quay =
        body_of("id,x,z,surveyor\n4,1,0.8,AB\n9,0.7,0.5,AB\n2,0.7,0.1,CD\n7,0,0.1,CD\n", "", "");
    check_bed(plane_case, quay, 0.6999, 0, 0.1);
    check_bed(plane_case, quay, 0.7001, 0, 0.5001);
}

static void count_cliffs(void *count, const char *line) {
    *(int *)count += strstr(line, "ends within the domain") != NULL;
}

static void a_cliff_draws_a_warning(void) {
    static const struct {
        const char *file, *beside;
        int cliffs;
    } beds[] = {{HEADER HEIGHTS, "translate: [0.3, -0.1, 0]", 1},
                {"x,z\n-0.3,0.1\n1.3,0.2\n", "rotate: {angle: 45 deg, about: [0.5, 0.5, 0]}", 0},
                {"x,z\n0.4,0\n1,0.5\n", "", 0},
                {"x,z\n0.4,0.2\n1,0.5\n", "", 1},
                {"x,z\n0.4,0.2\n1,0.5\n", "where: x > 0.5", 0}};
    for (size_t index = 0; index < WM_COUNT(beds); index++) {
        int count = 0;
        wm_case *description = NULL;
        wm_log_set_sink(count_cliffs, &count);
        const wm_status status =
            read_bed(solid_case, body_of(beds[index].file, "", beds[index].beside), &description);
        wm_log_set_sink(NULL, NULL);
        CHECK(status == WM_OK && count == beds[index].cliffs);
        wm_case_free(description);
    }
}

static void missing_heights(void) {
    const char *marked = HEADER "0.3425 0.6125 -999\n0.2325 0.4625 0.6925\n";
    check_refused(body_of(marked, "missing: 0.4 m", ""), ":6: error: -999 lies far from the other heights");
    check_bed(solid_case, body_of(marked, "no_data: -999, missing: 0.4 m", ""), 0.9, 0.7, 0.4);
    check_bed(plane_case, body_of("0 500\n1000 999\n", "scale: 1 mm, no_data: -1", ""), 0.5, 0, 0.7495);
    const char *holed = HEADER "NODATA_value -1\n0.3425 0.6125 -1\n0.2325 0.4625 0.6925\n";
    check_refused(body_of(holed, "", ""), ":7: error: there is no height at (0.9, 0.7)");
    check_refused(body_of("0 0 0.1\n1 0 0.1\n0 1 -9999\n1 1 0.2\n", "", ""),
                  ":3: error: there is no height at (0, 1)");
    check_bed(solid_case, body_of(holed, "missing: 0.4 m", ""), 0.9, 0.7, 0.4);
    check_bed(
        solid_case,
        body_of("0 0 0.1\n1 0 0.3\n0 1 0.1\n1 1 0.3\n2 1 0.3\n", "missing: nearest, scale: [0.5, 1, 1]", ""),
        0.99, 0.01, 0.3);
    // A gap that the domain or the section does not meet needs no word.
    check_bed(solid_case, body_of(holed, "", "translate: [0.5, 0, 0]"), 0.7, 0.4, surface(0.2, 0.4));
    check_bed(plane_case, body_of(holed, "section: {from: [0, 0.25], to: [1, 0.25]}", ""), 0.7, 0,
              surface(0.7, 0.3));
}

static void impossible_grids(void) {
    static const char *const refused[][3] = {
        {HEADER "0.1 0.2 0.3\n0.1 0.2\n", "", ":7: error: this row has 2 heights, but 'ncols' is 3"},
        {HEADER "0.1 0.2 0.3\n", "", ":2: error: 2 rows of 3 need 6 heights, but the file has 3"},
        {HEADER "0.1 0.2 0.3\n0.1 O.2 0.3\n", "", ":7: error: 'O.2' is not a height"},
        {HEADER "byteorder LSBFIRST\n" HEIGHTS, "", ":6: error: 'byteorder' is neither a key"},
        {HEADER "xllcenter 0\n" HEIGHTS, "", ":6: error: give 'xllcorner' or 'xllcenter'"},
        {"ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize -1\n" HEIGHTS, "",
         ":5: error: 'cellsize' must be positive"},
        {"ncols 3e9\nnrows 2\n", "", ":1: error: 'ncols' must be a whole number"},
        {HEADER HEIGHTS, "origin: [512, 0]", "'origin: [-0.1, 0.1]' would put its corner at 0"},
        {HEADER HEIGHTS, "positive: down", "lies wholly below the domain"},
        {HEADER HEIGHTS, "section: 0.5", "'section' is for a 2-D case"},
        {"x,y,depth\n0,0,1\n1,0,2\n", "", "depths may count down or up"},
        {"x,y,Water depth (m)\n0,0,1\n1,0,2\n", "", "depths may count down or up"},
        {"ncols 2\nnrows 3\nxllcorner 0\nyllcorner 0\ncellsize 1\n" HEIGHTS, "",
         ":1: error: the file has 2 lines of 3 heights"},
        {"ncols 3\nnrows 2\nxllcornr 0\n", "", ":3: error: 'xllcornr' is neither a key"},
        {"DSAA\n2 2\n0 1\n0 1\n0 1\n0 1\n0 1\n", "", "this is a Surfer file"},
        {"lon,lat,z\n0,0,1\n1,0,2\n", "", "'lon' is in degrees"},
        {"0 0 0.1\n1 0 0.2\n0 0 0.3\n", "", "but 0.1 on line 1"},
        {"0.1 0.7 0.1\n0.4 0.2 0.2\n0.8 0.9 0.3\n0.6 0.5 0.3\n", "", "these 4 points lie on no grid"}};
    for (size_t index = 0; index < WM_COUNT(refused); index++)
        check_refused(body_of(refused[index][0], refused[index][1], ""), refused[index][2]);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(every_form_gives_the_same_bed),
                                      TEST(sections_profiles_and_turned_beds), TEST(missing_heights),
                                      TEST(a_cliff_draws_a_warning), TEST(impossible_grids)};
    return RUN_TESTS(argc, argv, tests);
}
