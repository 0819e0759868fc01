#include "io/report/materials.h"

#include "engine/case/fdtd.h"
#include "engine/case/index_curve.h"
#include "io/charts/markup.h"
#include "io/charts/plot.h"
#include "io/charts/quantity.h"

#include <math.h>

enum { MOST_MATERIALS = 12 };
enum { AXIS, GIVEN_N, FITTED_N, INDEX_ERROR, GIVEN_K, FITTED_K, LOSS_ERROR, COLUMNS };
// Below this frequency the axis is the frequency, and above it the wavelength.
static const double lowest_light = 3e12;

typedef struct fitted_list {
    const wm_optics *items[MOST_MATERIALS];
    size_t count;
} fitted_list;

static void gather(const wm_optics *optics, fitted_list *list) {
    for (int part = 0; part < wm_optics_part_count(optics); part++) {
        const wm_optics *own = wm_optics_part(optics, part);
        bool is_new = own->fitted && list->count < MOST_MATERIALS;
        for (size_t index = 0; index < list->count; index++)
            is_new &= list->items[index] != own;
        if (is_new)
            list->items[list->count++] = own;
    }
}

static wm_status draw_fit(wm_text *page, const wm_optics *optics) {
    const wm_index_rows samples = optics->fitted->samples;
    const bool by_wavelength = samples.items->frequency > lowest_light;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    double *columns[COLUMNS] = {0};
    for (int column = 0; column < COLUMNS; column++)
        WM_TAKE(&arena, columns[column], samples.count);
    bool is_lossy = false;
    for (size_t row = 0; row < samples.count; row++) {
        const wm_index_sample *sample = &samples.items[by_wavelength ? samples.count - 1 - row : row];
        const double complex given = CMPLX(sample->n, sample->k),
                             fitted = csqrt(wm_optics_permittivity(optics, sample->frequency));
        const double values[COLUMNS] = {
            by_wavelength ? WM_LIGHT_SPEED / sample->frequency : sample->frequency,
            sample->n,
            creal(fitted),
            100 * cabs(fitted / given - 1),
            sample->k,
            cimag(fitted),
            100 * fabs(cimag(fitted) - sample->k) / (sample->k + optics->fitted->loss_floor)};
        for (int column = 0; column < COLUMNS; column++)
            columns[column][row] = values[column];
        is_lossy |= sample->k > 0;
    }
    static const struct {
        const char *name, *unit, *caption, *labels[2];
        int columns[2];
    } charts[] = {
        {"n", "1", "its refractive index.", {"given", "fitted"}, {GIVEN_N, FITTED_N}},
        {"k", "1", "its extinction coefficient.", {"given", "fitted"}, {GIVEN_K, FITTED_K}},
        {"error (%)", "1", "the error of its fit.", {"of n + ik", "of k"}, {INDEX_ERROR, LOSS_ERROR}}};
    for (size_t chart = 0; chart < WM_COUNT(charts); chart++) {
        const bool of_errors = charts[chart].columns[0] == INDEX_ERROR;
        wm_series series[2];
        for (size_t line = 0; line < 2; line++)
            series[line] = (wm_series){wm_label_print("%s", charts[chart].labels[line]),
                                       columns[AXIS],
                                       columns[charts[chart].columns[line]],
                                       samples.count,
                                       line == 0 && !of_errors ? WM_STYLE_MEASURED : WM_STYLE_LINE,
                                       wm_colour_of_series(line)};
        const wm_plot plot = {
            optics->name,
            charts[chart].caption,
            {.name = by_wavelength ? "wavelength" : "frequency", .unit = by_wavelength ? "m" : "Hz"},
            {.name = charts[chart].name, .unit = charts[chart].unit},
            series,
            .series_count = of_errors && !is_lossy ? 1 : 2};
        WM_TRY(is_lossy || charts[chart].columns[0] != GIVEN_K ? wm_plot_draw(&plot, wm_svg_back_end(page))
                                                               : WM_OK);
    }
    return WM_OK;
}

wm_status wm_report_materials(wm_text *page, const wm_case *description) {
    if (!description || !description->fdtd)
        return WM_OK;
    const wm_fdtd_scene *scene = &description->fdtd->scene;
    fitted_list list = {0};
    gather(scene->background, &list);
    for (size_t body = 0; body < scene->body_count; body++)
        gather(scene->bodies[body].optics, &list);
    if (list.count == 0)
        return WM_OK;
    wm_markup(page, "<h2>Fitted materials</h2>\n<div class='figures'>\n");
    wm_status status = WM_OK;
    for (size_t index = 0; status == WM_OK && index < list.count; index++)
        status = draw_fit(page, list.items[index]);
    wm_markup(page, "</div>\n");
    return status;
}
