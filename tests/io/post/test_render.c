// Pictures are decoded again, and measured against the geometry that they show.
#include "io/canvas/canvas.h"
#include "io/canvas/ticks.h"
#include "io/case/read_case.h"
#include "io/render/pictures.h"
#include "io/results/results.h"
#include "tests/support/made_snapshots.h"
#include "tests/support/pictures.h"
#include "tests/support/small_runs.h"

#include <gif_lib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static int difference(wm_colour first, wm_colour second) {
    return WM_MAX(abs(first.red - second.red),
                  WM_MAX(abs(first.green - second.green), abs(first.blue - second.blue)));
}

// The frame: the outermost dark lines that cross most of the picture.
static wm_area find_frame(const wm_canvas *picture) {
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0, run = 0; x < picture->width; x++) {
            if (wm_same_colour(*wm_canvas_pixel(picture, x, y), WM_INK)) {
                run++;
            } else if (run < picture->width / 3) {
                run = 0;
            } else {
                int bottom = y;
                while (difference(*wm_canvas_pixel(picture, x - 1, bottom + 1), WM_INK) < 40)
                    bottom++;
                const int right = x - 1;
                return (wm_area){right - run, y, right, bottom};
            }
        }
    }
    abandon_test(__FILE__, __LINE__, "the picture", "has no frame");
}

// At these shares of the frame's width, and of its height from below.
static wm_colour colour_at(const wm_canvas *picture, double across, double up) {
    const wm_area frame = find_frame(picture);
    return *wm_canvas_pixel(picture, (int)(frame.left + across * (frame.right - frame.left)),
                            (int)(frame.bottom - up * (frame.bottom - frame.top)));
}

static wm_canvas render_table(wm_table_kind kind, const wm_probe_column *columns, size_t width,
                              const double *values, size_t count, const char *probe) {
    wm_probe_table table = {"P", columns, width, {(double *)values, count, 0}, .kind = kind};
    const char *path = fresh_path("results"), *picture = text_of("%s.png", path);
    wm_output_file file;
    REQUIRE_OK(wm_output_file_create(NULL, path, &wm_results_format, &file));
    REQUIRE_OK(wm_output_file_close(
        &file,
        wm_results_write_probes(&file, &(wm_probe_tables){.list = {(wm_probe_table *[]){&table}, 1, 0}})));
    REQUIRE_OK(wm_file_publish(path));
    REQUIRE_EXIT(run_program(1, "render %s --probe %s -o %s", path, probe, picture), 0);
    return read_png(picture);
}

// The upright axis has a margin of 5% at each end. No tick lengthens the right side of the frame.
static void a_curve_passes_through_its_values(void) {
    static const wm_probe_column columns[] = {{"time", "s"}, {"level", "m"}, {"push", "N"}};
    double values[101][3];
    for (int row = 0; row <= 100; row++)
        memcpy(values[row], (double[]){0.97 * row, row, 1 + row * row}, sizeof values[row]);
    const wm_canvas one = render_table(WM_SERIES_TABLE, columns, 3, values[0], 303, "P.push"),
                    both = render_table(WM_SERIES_TABLE, columns, 3, values[0], 303, "P");
    const wm_area frame = find_frame(&one);
    for (int x = frame.left + 20; x < frame.right - 20; x += 50) {
        double sum = 0, count = 0;
        for (int y = frame.top; y < frame.bottom; y++)
            if (difference(*wm_canvas_pixel(&one, x, y), wm_colour_of_series(0)) < 60)
                sum += y, count++;
        const double share = (double)(x - frame.left) / (frame.right - frame.left);
        CHECK_NEAR(sum / count, frame.bottom - (0.05 + share * share) / 1.1 * (frame.bottom - frame.top), 2);
    }
    CHECK(both.width == one.width && find_frame(&both).right < both.width / 2);
}

static void a_map_has_its_values_at_their_places(void) {
    static const wm_probe_column columns[] = {{"frequency", "Hz"}, {"x", "m"}, {"y", "m"}, {"power", "W"}};
    static const double values[] = {1, 0, 0, 0, 1, 1, 0, 1, 1, 2, 0, 2, 1, 0, 1, 3, 1, 1, 1, 4, 1, 2, 1, 5};
    const wm_canvas picture = render_table(WM_FIELD_TABLE, columns, 4, values, WM_COUNT(values), "P");
    for (const double *row = values; row < values + WM_COUNT(values); row += 4)
        CHECK(difference(colour_at(&picture, (row[1] + 0.5) / 3, (row[2] + 0.5) / 2),
                         wm_colour_map_at(WM_MAP_EMBER, row[3] / 5)) < 2);
}

// Of the 40 dB between the middle and the rim, a level of 10 dB below the top takes three quarters.
static void a_pattern_is_drawn_round_a_circle(void) {
    static const wm_probe_column columns[] = {{"frequency", "Hz"}, {"phi", "rad"}, {"directivity", "1"}};
    double values[360][3];
    for (int row = 0; row < 360; row++)
        memcpy(values[row], (double[]){1, row * WM_PI / 180, row < 90 || row > 270 ? 1 : 0.1},
               sizeof values[row]);
    const wm_canvas picture = render_table(WM_PATTERN_TABLE, columns, 3, values[0], 1080, "P");
    int left = picture.width, right = 0;
    for (int pixel = 0; pixel < picture.width * picture.height; pixel++)
        if (wm_same_colour(picture.pixels[pixel], wm_colour_of_series(0))) {
            left = WM_MIN(left, pixel % picture.width);
            right = WM_MAX(right, pixel % picture.width);
        }
    CHECK_NEAR((picture.width / 2.0 - left) / (right - picture.width / 2.0), 0.75, 0.01);
}

static double ramp(const double point[3]) {
    return 0.5 * point[0] + 0.3 * point[1] + 0.2 * point[2];
}

static void colours_stand_for_the_values_at_their_places(void) {
    static const struct {
        const char *option;
        int across, up;
    } cuts[] = {{"", 0, 1}, {"--slice z=0.8", 0, 1}, {"--slice y=0.8", 0, 2}, {"--slice x=0.8", 1, 2}};
    for (int index = 0; index < 8; index++) {
        const bool is_image = index % 2;
        const char *snapshot =
            make_snapshot((made_snapshot){is_image, index < 2 ? 2 : 3, 42, .is_single = true, .field = ramp});
        const wm_canvas picture =
            read_png(output_of(".png", "render %s %s --field %s --range 0:1 --colours grey --width 500",
                               snapshot, cuts[index / 2].option, is_image ? "Ez" : "pressure"));
        for (int corner = 0; corner < 4; corner++) {
            double point[3] = {0.8, 0.8, index < 2 ? 0 : 0.8};
            const double across = point[cuts[index / 2].across] = corner % 2 ? 0.9 : 0.15,
                         up = point[cuts[index / 2].up] = corner / 2 ? 0.85 : 0.1;
            CHECK_BETWEEN(
                difference(colour_at(&picture, across, up), wm_colour_map_at(WM_MAP_GREY, ramp(point))), 0,
                6);
        }
    }
}

static double halves(const double point[3]) {
    return point[1] > 0.5;
}

static double share_of_red(const wm_canvas *picture) {
    double red = 0, blue = 0;
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width * 3 / 4; x++) {
            const wm_colour colour = *wm_canvas_pixel(picture, x, y);
            red += colour.red > colour.blue + 30;
            blue += colour.blue > colour.red + 30;
        }
    }
    REQUIRE(red + blue > 10000);
    return red / (red + blue);
}

static void near_particles_hide_far_ones(void) {
    const char *line = text_of("render %s --colours balance --field pressure --range 0:1 --width 500",
                               make_snapshot((made_snapshot){false, 3, 20, .field = halves}));
    const double azimuths[] = {90, -90, 0}, shares[] = {1, 0, 0.5};
    for (int index = 0; index < 3; index++) {
        const wm_canvas picture = read_png(output_of(".png", "%s --view %g,0", line, azimuths[index]));
        CHECK_NEAR(share_of_red(&picture), shares[index], 0.03);
    }
}

static void bodies_are_drawn_in_their_places(void) {
    const wm_canvas frame = read_png(output_of(".png", "render %s --width 600 --field pressure", tank_run()));
    const wm_colour block = colour_at(&frame, 0.88, 0.15);
    CHECK(difference(block, WM_WHITE) > 40 && wm_same_colour(block, colour_at(&frame, 0.77, 0.3)));
    CHECK(!wm_same_colour(block, colour_at(&frame, 0.72, 0.3)) &&
          !wm_same_colour(block, colour_at(&frame, 0.77, 0.37)));
    CHECK(wm_same_colour(colour_at(&frame, 0.5, 0.72), WM_WHITE));
}

// A bar that starts level at (0.2, 0.6) ends at (0.7, 0.6), turned an eighth anticlockwise.
static void moving_bodies_are_drawn_at_their_poses(void) {
    const char *folder =
        run_case(1,
                 write_case("wavemote: 1\n"
                            "domain: {min: [0, 0], max: [1, 1]}\n"
                            "time: {end: 0.1 s}\n"
                            "report: none\n"
                            "snapshots: {every: 0.1 s}\n"
                            "sph:\n"
                            "  spacing: 0.05\n"
                            "  sound_speed: 50\n"
                            "  fluids: {film: {material: water, where: y < 0.1}}\n"
                            "  bodies:\n"
                            "    post: {box: {min: [0.1, 0.8], max: [0.2, 0.9]}}\n"
                            "    bar:\n"
                            "      box: {center: [0.2, 0.6], size: [0.3, 0.1]}\n"
                            "      motion: {displacement: [5 m/s * t, 0], rotation: 45 deg * t / (0.1 s)}\n"),
                 "");
    const wm_canvas first = read_png(output_of(".png", "render %s --width 500 --time 0", folder)),
                    last = read_png(output_of(".png", "render %s --width 500 --time 0.1", folder));
    const wm_colour bar = colour_at(&first, 0.3, 0.6);
    CHECK(difference(bar, WM_WHITE) > 40 && wm_same_colour(bar, colour_at(&last, 0.78, 0.68)));
    CHECK(wm_same_colour(colour_at(&last, 0.3, 0.6), WM_WHITE) &&
          wm_same_colour(colour_at(&last, 0.78, 0.52), WM_WHITE));
    CHECK(wm_same_colour(colour_at(&first, 0.15, 0.85), colour_at(&last, 0.15, 0.85)));
}

static wm_canvas preview(const char *case_path, const char *options) {
    const char *path = text_of("%s.png", fresh_path("preview"));
    REQUIRE_EXIT(run_program(1, "check %s --preview %s %s", case_path, path, options), 0);
    return read_png(path);
}

static void a_preview_shows_true_areas(void) {
    const wm_colour water = {110, 180, 232}, solid = {176, 182, 192};
    const wm_canvas tank = preview(tank_case(), "");
    CHECK_NEAR(count_colour(&tank, water) / count_colour(&tank, solid), 7, 0.25);
    const wm_canvas ring = preview(source_path("cases/ring.yaml"), "--box -3um,-3um:3um,3um");
    const wm_area frame = find_frame(&ring);
    CHECK_NEAR(count_colour(&ring, solid) / pow(frame.bottom - frame.top, 2), WM_PI * (4 - 1) / 36, 0.012);
    const wm_canvas dam = preview(source_path("cases/dam_break_3d.yaml"), "--set dp=0.1m --width 600");
    CHECK(dam.width <= 600 && share_of_red(&dam) < 0.01);
}

// Checks the number of frames, and gives what the last one leaves on the screen.
static wm_canvas play_gif(const char *path, int frames) {
    int code;
    GifFileType *file = DGifOpenFileName(path, &code);
    REQUIRE(file && DGifSlurp(file) == GIF_OK);
    CHECK(file->ImageCount == frames);
    const int count = file->SWidth * file->SHeight;
    const wm_canvas screen = {.width = file->SWidth,
                              .height = file->SHeight,
                              .pixels = scratch_memory((size_t)count, sizeof(wm_colour))};
    for (int frame = 0; frame < file->ImageCount; frame++) {
        const SavedImage *image = &file->SavedImages[frame];
        GraphicsControlBlock control;
        REQUIRE(DGifSavedExtensionToGCB(file, frame, &control) == GIF_OK);
        for (int pixel = 0; pixel < count; pixel++) {
            const GifColorType colour = image->ImageDesc.ColorMap->Colors[image->RasterBits[pixel]];
            if (image->RasterBits[pixel] != control.TransparentColor)
                screen.pixels[pixel] = (wm_colour){colour.Red, colour.Green, colour.Blue};
        }
    }
    DGifCloseFile(file, &code);
    return screen;
}

static void an_animation_ends_on_the_last_picture(void) {
    const char *line = text_of("render %s --time all --width 500", box_run()),
               *frames = output_of(".png", "%s", line);
    const wm_canvas last = read_png(text_of("%.*s_000004.png", (int)strlen(frames) - 4, frames)),
                    screen = play_gif(output_of(".gif", "%s", line), 5);
    REQUIRE(screen.width == last.width && screen.height == last.height);
    double sum = 0;
    for (int pixel = 0; pixel < last.width * last.height; pixel++)
        sum += difference(last.pixels[pixel], screen.pixels[pixel]);
    CHECK_BETWEEN(sum / (last.width * last.height), 0, 1.5);
}

static void a_report_gets_its_pictures(void) {
    wm_case *description;
    wm_text png = {0}, gif = {0};
    REQUIRE_OK(wm_case_read(&(wm_case_request){.path = tank_case()}, &description));
    REQUIRE_OK(wm_picture_of_run(source_path("cases"), NULL, INFINITY, &gif));
    CHECK(gif.length == 0);
    REQUIRE_OK(wm_picture_of_setup(description, &png));
    REQUIRE_OK(wm_picture_of_run(tank_run(), description, INFINITY, &gif));
    write_bytes(scratch_path("setup.png"), png.characters, png.length);
    write_bytes(scratch_path("run.gif"), gif.characters, gif.length);
    CHECK(read_png(scratch_path("setup.png")).width > 500);
    play_gif(scratch_path("run.gif"), 4);
    wm_text_free(&png);
    wm_text_free(&gif);
    wm_case_free(description);
}

// CIE 1976 L*, which the maps were not made with.
static double lightness(wm_colour colour) {
    const double channels[] = {colour.red, colour.green, colour.blue}, weights[] = {0.2126, 0.7152, 0.0722};
    double luminance = 0;
    for (int index = 0; index < 3; index++)
        luminance += weights[index] * pow((channels[index] / 255 + 0.055) / 1.055, 2.4);
    return luminance > 0.008856 ? 116 * cbrt(luminance) - 16 : 903.3 * luminance;
}

static void colour_maps_lighten_evenly(void) {
    for (wm_colour_map map = 0; map < WM_MAP_COUNT; map++) {
        const double top = map == WM_MAP_BALANCE ? 0.5 : 1;
        const double mean = (lightness(wm_colour_map_at(map, top)) - lightness(wm_colour_map_at(map, 0))) / 8;
        for (int step = 0; step < 8; step++)
            CHECK_NEAR(lightness(wm_colour_map_at(map, top * (step + 1) / 8)) -
                           lightness(wm_colour_map_at(map, top * step / 8)),
                       mean, 0.35 * mean);
    }
}

static void ticks_are_round_in_a_fitting_unit(void) {
    const wm_shown_unit unit = wm_unit_to_show("m", 4.4e-6);
    const wm_ticks ticks = wm_ticks_choose(-1.2e-6, 4.4e-6, 6, unit.size);
    CHECK(strcmp(unit.text, "µm") == 0 && ticks.count == 6 && strcmp(ticks.labels[0].characters, "−1") == 0);
    CHECK(strcmp(ticks.labels[1].characters, "0") == 0);
    CHECK_NEAR(ticks.values[5], 4e-6, 1e-18);
    CHECK(strcmp(wm_unit_to_show("kg/m^3", 3e-6).text, "×10⁻⁶ kg/m³") == 0);
    CHECK(wm_ticks_choose(1, 1, 5, 1).count == 1 && wm_ticks_choose(0, NAN, 5, 1).count == 0);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(a_curve_passes_through_its_values),
                                      TEST(a_map_has_its_values_at_their_places),
                                      TEST(a_pattern_is_drawn_round_a_circle),
                                      TEST(colours_stand_for_the_values_at_their_places),
                                      TEST(near_particles_hide_far_ones),
                                      TEST(bodies_are_drawn_in_their_places),
                                      TEST(moving_bodies_are_drawn_at_their_poses),
                                      TEST(a_preview_shows_true_areas),
                                      TEST(an_animation_ends_on_the_last_picture),
                                      TEST(a_report_gets_its_pictures),
                                      TEST(colour_maps_lighten_evenly),
                                      TEST(ticks_are_round_in_a_fitting_unit)};
    return RUN_TESTS(argc, argv, tests);
}
