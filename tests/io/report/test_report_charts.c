#include "io/charts/heat_map.h"
#include "io/charts/markup.h"
#include "io/charts/plot.h"
#include "io/charts/thinning.h"
#include "tests/support/pages.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#define CHECK_LABEL(label, expected) CHECK_CONTAINS(text_of("[%s]", (label).text), "[" expected "]")

static wm_status draw_plot(const void *plot, wm_back_end back_end) {
    return wm_plot_draw(plot, back_end);
}

// It goes through both back ends, and gives the figure.
static const char *plot_of(const double *x, const double *y, size_t count, bool logarithmic) {
    const wm_series series = {.x = x, .y = y, .count = count};
    const wm_plot plot = {"p",
                          "",
                          {.name = "time", .unit = "s"},
                          {.name = "pressure", .unit = "Pa", .logarithmic = logarithmic},
                          &series,
                          1,
                          NULL};
    wm_canvas canvas;
    REQUIRE_OK(wm_charts_on_canvas(draw_plot, &plot, 320, &canvas));
    CHECK(canvas.width == 320 && canvas.height > 160);
    wm_canvas_close(&canvas);
    wm_text page = {0};
    REQUIRE_OK(wm_plot_draw(&plot, wm_svg_back_end(&page)));
    return keep_markup(&page);
}

static const char *line_of(const char *figure) {
    const char *start = strstr(figure, "stroke-linecap='round' d='");
    REQUIRE(start);
    start = strstr(start, "d='") + 3;
    return text_of("%.*s", (int)strcspn(start, "'"), start);
}

static double number_after(const char *text, const char *part) {
    REQUIRE(strstr(text, part));
    return strtod(strstr(text, part) + strlen(part), NULL);
}

static void text_is_escaped(void) {
    wm_text text = {0};
    wm_markup(&text, "<p class='%s'>%s %d%% %zu %.2f %g</p>", "a'b\"", "<µ&\x01\xFF\xEF\xBF\xBF>", -3,
              (size_t)4, 0.125, 0.5);
    CHECK(strcmp(keep_markup(&text), "<p class='a&#39;b&#34;'>&#60;µ&#38;���&#62; -3% 4 0.12 0.5</p>") == 0);
}

// The vectors of RFC 4648.
static void bytes_become_base64(void) {
    static const char *const expected[] = {"", "Zg==", "Zm8=", "Zm9v", "Zm9vYg==", "Zm9vYmE=", "Zm9vYmFy"};
    for (size_t length = 0; length < WM_COUNT(expected); length++) {
        wm_text bytes = {0}, url = {0};
        wm_text_append(&bytes, "foobar", length);
        wm_markup_data_url(&url, "a/b", &bytes);
        CHECK(strcmp(keep_markup(&url), text_of("data:a/b;base64,%s", expected[length])) == 0);
        wm_text_free(&bytes);
    }
}

static void quantities_read_well(void) {
    CHECK_LABEL(wm_quantity_label(1.55e-6, "m", 4), "1550 nm");
    CHECK_LABEL(wm_quantity_label(-12345, "Pa", 3), "−12.3 kPa");
    CHECK_LABEL(wm_quantity_label(3e-15, "m^2", 3), "3 × 10⁻¹⁵ m²");
    CHECK_LABEL(wm_quantity_label(1634.21, "1", 3), "1634");
    CHECK_LABEL(wm_quantity_label(NAN, "m", 3), "–");
    CHECK_LABEL(wm_fixed_label(-0.001, 2), "0.00");
    CHECK_LABEL(wm_count_label(1250000), "1,250,000");
    CHECK_LABEL(wm_duration_label(200), "3 min 20 s");
    CHECK_LABEL(wm_duration_label(7500), "2 h 5 min");
    CHECK_LABEL(wm_label_shorten("aµµ", 4), "aµ…");
}

static void a_logarithmic_axis_has_round_ticks(void) {
    const wm_measure length = {.name = "spacing", .unit = "m", .logarithmic = true};
    const wm_axis wide = wm_axis_make(&length, (wm_range){1e-9, 1e-5}, 0, 8);
    CHECK(wide.ticks.count == 5 && strcmp(wide.ticks.labels[0].characters, "10⁻⁹") == 0);
    CHECK_NEAR(wm_axis_share(&wide, 1e-8), 0.25, 1e-12);
    CHECK(isnan(wm_axis_share(&wide, 0)));
    const wm_axis narrow = wm_axis_make(&length, (wm_range){2e-9, 5e-8}, 0, 8);
    CHECK(narrow.ticks.count == 5 && strcmp(narrow.ticks.labels[3].characters, "20") == 0);
    CHECK_LABEL(narrow.title, "spacing (nm)");
}

static void thinning_keeps_each_strips_extremes(void) {
    enum { STRIPS = 50, EACH = 400, COUNT = STRIPS * EACH };
    wm_spot *spots = scratch_memory(COUNT, sizeof *spots);
    double *values = scratch_memory(COUNT, sizeof *values);
    bool *is_kept = scratch_memory(COUNT, sizeof *is_kept);
    uint64_t seed = 1;
    for (size_t index = 0; index < COUNT; index++) {
        values[index] = random_unit(&seed);
        spots[index] = (wm_spot){(double)index, values[index]};
    }
    const size_t kept = wm_thin(spots, COUNT, EACH);
    CHECK(kept <= (size_t)4 * STRIPS);
    for (size_t at = 0; at < kept; at++) {
        REQUIRE(spots[at].y == values[(size_t)spots[at].x]);
        is_kept[(size_t)spots[at].x] = true;
        CHECK(at == 0 || spots[at].x > spots[at - 1].x);
    }
    for (size_t first = 0; first < COUNT; first += EACH) {
        wm_range all = WM_EMPTY_RANGE, left = WM_EMPTY_RANGE;
        wm_range_include(&all, values + first, EACH, false);
        for (size_t index = first; index < first + EACH; index++)
            wm_range_include(&left, values + index, is_kept[index], false);
        CHECK(all.low == left.low && all.high == left.high && is_kept[first] && is_kept[first + EACH - 1]);
    }
}

static void a_long_series_is_small_and_keeps_its_spike(void) {
    enum { COUNT = 1000000 };
    double *x = scratch_memory(COUNT, sizeof *x), *y = scratch_memory(COUNT, sizeof *y);
    for (size_t index = 0; index < COUNT; index++) {
        x[index] = 1e-8 * (double)index;
        y[index] = index % 7 == 3 ? NAN : sin((double)index);
    }
    y[612346] = 5e4;
    const char *figure = plot_of(x, y, COUNT, false);
    CHECK(strlen(figure) < 150000);
    CHECK_CONTAINS(figure, ">pressure (kPa)<");
    CHECK_CONTAINS(figure, ">time (ms)<");
    const double left = number_after(figure, "<rect x='"), top = number_after(strstr(figure, "<rect"), "y='");
    const double width = number_after(strstr(figure, "<rect"), "width='");
    const double height = number_after(strstr(figure, "<rect"), "height='");
    // The axis has a margin of 5% at each end.
    CHECK_CONTAINS(line_of(figure), text_of("%.1f %.1f", left + 0.612346 * width, top + height * 0.05 / 1.1));
}

static void missing_values_leave_gaps(void) {
    const double x[] = {0, 1, 2, 3, 4, 5, 6}, y[] = {1, 2, NAN, 3, INFINITY, 4, 5};
    const char *line = line_of(plot_of(x, y, WM_COUNT(x), false));
    CHECK(count_parts(line, "M") == 3 && count_parts(line, "L") == 2);
}

static void any_values_can_be_drawn(void) {
    static const double x[] = {0, 1, 2};
    static const double samples[][3] = {
        {0, 0, 0},          {NAN, NAN, NAN},     {1000, 1000, 1000 + 1e-13}, {-DBL_MAX, 0, DBL_MAX},
        {-9e299, 1, 9e299}, {0, 5e-324, 1e-310}, {1e-280, 1, 1e280},         {-1, -2, -3}};
    for (size_t index = 0; index < 2 * WM_COUNT(samples); index++) {
        const double *y = samples[index / 2];
        for (size_t count = 0; count <= 3; count++)
            CHECK(count_parts(plot_of(x, y, count, index % 2), "text-anchor='end'") >= 2);
        const wm_heat_map map = {"m", "", {.name = "x"}, {.name = "y"}, {.name = "v"}, x, x, 3,
                                 1,   y,  index % 2,     NULL,          false};
        wm_text page = {0};
        REQUIRE_OK(wm_heat_map_draw(&map, wm_svg_back_end(&page)));
        keep_markup(&page);
    }
}

static const char *shade_name(double share) {
    const wm_colour colour = wm_colour_map_at(WM_MAP_OCEAN, share);
    return text_of("#%02x%02x%02x", colour.red, colour.green, colour.blue);
}

static void a_heat_map_has_its_first_row_at_the_bottom(void) {
    const double x[] = {1e-7, 2e-7}, y[] = {1, 10}, values[] = {1, 2, NAN, 5};
    const wm_heat_map map = {
        "m",  "",   {.name = "width", .unit = "m"}, {.name = "n"}, {.name = "v"}, x, y, 2, 2, values, false,
        NULL, false};
    wm_text page = {0};
    REQUIRE_OK(wm_heat_map_draw(&map, wm_svg_back_end(&page)));
    const char *figure = keep_markup(&page), *lowest = strstr(figure, "<rect"), *highest = lowest;
    for (int cell = 0; cell < 3; cell++)
        highest = strstr(highest + 1, "<rect");
    CHECK(number_after(lowest, "y='") > number_after(highest, "y='"));
    CHECK(number_after(lowest, "x='") < number_after(highest, "x='"));
    CHECK(strncmp(strchr(lowest, '#'), shade_name(0), 7) == 0);
    CHECK(strncmp(strchr(highest, '#'), shade_name(1), 7) == 0);
    CHECK_CONTAINS(figure, ">width (nm)<");
    CHECK_CONTAINS(figure, ">200<");
}

static void names_in_charts_stay_text(void) {
    static const char *const words[] = {MARKUP_TEXT};
    const double zero = 0;
    const wm_measure measure = {.name = MARKUP_TEXT, .unit = MARKUP_TEXT};
    const wm_measure worded = {.name = MARKUP_TEXT, .words = words, .word_count = 1};
    const wm_series series = {{MARKUP_TEXT}, &zero, &zero, 1, WM_STYLE_MARKED_LINE, {0, 0, 0}};
    wm_text page = {0};
    REQUIRE_OK(wm_plot_draw(&(wm_plot){MARKUP_TEXT, MARKUP_TEXT, worded, measure, &series, 1, NULL},
                            wm_svg_back_end(&page)));
    REQUIRE_OK(wm_heat_map_draw(&(wm_heat_map){MARKUP_TEXT, MARKUP_TEXT, worded, measure, measure, &zero,
                                               &zero, 1, 1, &zero, false, NULL, false},
                                wm_svg_back_end(&page)));
    CHECK_CONTAINS(keep_markup(&page), "text-anchor='middle'>" MARKUP_TEXT_ESCAPED);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(text_is_escaped),
                                      TEST(bytes_become_base64),
                                      TEST(quantities_read_well),
                                      TEST(a_logarithmic_axis_has_round_ticks),
                                      TEST(thinning_keeps_each_strips_extremes),
                                      TEST(a_long_series_is_small_and_keeps_its_spike),
                                      TEST(missing_values_leave_gaps),
                                      TEST(any_values_can_be_drawn),
                                      TEST(a_heat_map_has_its_first_row_at_the_bottom),
                                      TEST(names_in_charts_stay_text)};
    return RUN_TESTS(argc, argv, tests);
}
