// Probes that are drawn as curves over time, frequency or wavelength.
#include "io/report/probes/agreement.h"
#include "io/report/probes/probes.h"

#include <string.h>

enum { MOST_MARKED_ROWS = 25 };

static const wm_colour measured_colour = {30, 30, 30};

wm_series wm_measured_series(const wm_measured *measured, size_t number) {
    return (wm_series){wm_label_print("%s", measured->label),
                       measured->axis,
                       measured->values,
                       measured->count,
                       WM_STYLE_MEASURED,
                       number > 0 ? wm_colour_of_series(number) : measured_colour};
}

wm_series wm_report_series(const wm_probe_report *report, wm_label label, const double *values,
                           size_t number) {
    const wm_curves *curves = &report->curves;
    const wm_series_style style = report->table->kind == WM_RESONANCES_TABLE ? WM_STYLE_POINTS
                                  : curves->rows <= MOST_MARKED_ROWS         ? WM_STYLE_MARKED_LINE
                                                                             : WM_STYLE_LINE;
    return (wm_series){label, curves->axis.values, values, curves->rows, style, wm_colour_of_series(number)};
}

wm_status wm_report_plot(const wm_probe_report *report, wm_measure y, const wm_series *series, size_t count,
                         const char *caption) {
    const wm_measure x = {.name = report->curves.axis.name, .unit = report->curves.axis.unit};
    return wm_plot_draw(&(wm_plot){report->curves.name, caption, x, y, series, count, NULL},
                        report->back_end);
}

static bool is_measured(const wm_probe_report *report, const wm_curve *curve) {
    for (size_t index = 0; index < report->measured.count; index++)
        if (report->measured.items[index].of == curve)
            return true;
    return false;
}

// Pure numbers of unlike kinds would squeeze each other flat.
static int family_of(const wm_curve *curve) {
    return strstr(curve->name, "_index") ? 1 : strcmp(curve->name, "efficiency") == 0 ? 2 : 0;
}

static bool is_no_loss(const wm_probe_report *report, const wm_curve *curve) {
    bool is_zero = report->table->kind == WM_SPECTRUM_TABLE && strcmp(curve->name, "attenuation") == 0;
    for (size_t row = 0; is_zero && row < report->curves.rows; row++)
        is_zero = curve->values[row] == 0;
    return is_zero;
}

// A far field's one direction is no result, and a mode's powers tell its magnitudes.
static bool is_worth_drawing(const wm_probe_report *report, const wm_curve *curve) {
    if (report->only)
        return wm_report_shows(report, curve->name);
    const bool is_direction = report->table->kind == WM_PATTERN_TABLE &&
                              (strcmp(curve->name, "theta") == 0 || strcmp(curve->name, "phi") == 0);
    return curve->part != WM_PART_CARTESIAN && !is_direction && !is_no_loss(report, curve) &&
           !(curve->part == WM_PART_MAGNITUDE && wm_table_column(report->table, "forward_power"));
}

// A measured curve has a plot to itself.
static bool share_plot(const wm_probe_report *report, const wm_curve *first, const wm_curve *second) {
    return first == second || (strcmp(first->unit, second->unit) == 0 && first->part == second->part &&
                               family_of(first) == family_of(second) && !is_measured(report, first) &&
                               !is_measured(report, second));
}

// "velocity" for velocity_x and velocity_y, and "energy" for kinetic_energy and total_energy.
static wm_label shared_name(const wm_curve *first, const wm_curve *last) {
    const char *ending = strrchr(first->name, '_'), *other_ending = strrchr(last->name, '_');
    if (first == last)
        return wm_words_label(first->name);
    if (strcmp(first->name, "directivity") == 0)
        return wm_label_print("directivity and %s", last->name);
    if (strcmp(first->name, "peak_phi") == 0)
        return wm_label_print("direction of the peak");
    if (ending && strcmp(ending + 1, last->name) == 0)
        return wm_words_label(last->name);
    if (other_ending && strcmp(other_ending + 1, first->name) == 0)
        return wm_words_label(first->name);
    if (!ending || !other_ending)
        return wm_label_print("%.1s", first->name);
    if (strcmp(first->name, "min_x") == 0)
        return wm_label_print("extent");
    if (strcmp(ending, other_ending) == 0)
        return wm_label_print("%s", ending + 1);
    return wm_label_print("%.*s", (int)(ending - first->name), first->name);
}

// A field's energy dies away over many decades.
static bool decays(const wm_curves *curves, const wm_curve *curve) {
    wm_range range = WM_EMPTY_RANGE;
    wm_range_include(&range, curve->values, curves->rows, false);
    return strcmp(curve->name, "energy") == 0 && range.low >= 0 &&
           curve->values[curves->rows - 1] < 1e-3 * range.high;
}

static void add_agreement_row(const wm_probe_report *report, const wm_measured *measured,
                              const wm_agreement *agreement) {
    wm_text *row = report->agreement_rows;
    const char *unit = measured->of->unit;
    wm_markup(row, "<tr><td class='text'>%s</td><td class='text'>%s</td><td class='text'>%s</td>",
              report->table->name, measured->of->name, measured->label);
    wm_page_cell(row, wm_count_label((double)agreement->count));
    wm_page_cell(row, wm_quantity_label(agreement->rms, unit, 3));
    wm_page_cell(row, wm_quantity_label(100 * agreement->relative, "%", 3));
    wm_page_cell(row, wm_quantity_label(agreement->mean, unit, 3));
    wm_page_cell(row, wm_quantity_label(agreement->largest, unit, 3));
    wm_page_cell(row, wm_quantity_label(agreement->largest_at, report->curves.axis.unit, 4));
    wm_markup(row, "</tr>\n");
}

// Adds the measured series of the curve, and says in the caption how well they agree.
static void add_measured(const wm_probe_report *report, const wm_curve *curve, wm_series *series,
                         size_t *count, wm_text *caption) {
    for (size_t index = 0, drawn = 0; index < report->measured.count; index++) {
        const wm_measured *measured = &report->measured.items[index];
        if (measured->of != curve)
            continue;
        series[(*count)++] = wm_measured_series(measured, drawn++);
        const wm_agreement agreement = wm_agreement_find(&report->curves, measured);
        add_agreement_row(report, measured, &agreement);
        if (agreement.count == 0)
            wm_text_print(caption, " No point of %s meets a value of the probe.", measured->label);
        else
            wm_text_print(caption, " RMS error %s (%s).",
                          wm_quantity_label(agreement.rms, curve->unit, 3).text,
                          wm_quantity_label(100 * agreement.relative, "%", 2).text);
    }
}

static wm_status draw_plot(wm_probe_report *report, const wm_curve *first, bool *is_drawn) {
    const wm_curves *curves = &report->curves;
    const wm_curve *last = first;
    wm_series *series;
    size_t count = 0;
    WM_TAKE(&report->arena, series, curves->count + report->measured.count);
    for (const wm_curve *curve = first; curve < curves->items + curves->count; curve++) {
        if (!share_plot(report, first, curve) || !wm_report_shows(report, curve->name))
            continue;
        series[count] = wm_report_series(report, wm_words_label(curve->name), curve->values, count);
        count++;
        is_drawn[curve - curves->items] = true;
        last = curve;
    }
    if (count == 1)
        series[0].label = wm_label_print("%s", is_measured(report, first) ? "Wavemote" : "");
    const wm_label name = shared_name(first, last);
    WM_SCOPED(wm_text_free) wm_text caption = {0};
    wm_text_print(&caption, "%s%s.", name.text, report->place.text);
    add_measured(report, first, series, &count, &caption);
    const wm_measure y = {.name = name.text, .unit = first->unit, .logarithmic = decays(curves, first)};
    return wm_report_plot(report, y, series, count, wm_text_string(&caption));
}

wm_status wm_report_curves(wm_probe_report *report) {
    bool *is_drawn;
    WM_TAKE(&report->arena, is_drawn, report->curves.count);
    for (int phases = 0; phases < 2; phases++)
        for (size_t index = 0; index < report->curves.count; index++) {
            const wm_curve *curve = &report->curves.items[index];
            if (!is_drawn[index] && (curve->part == WM_PART_PHASE) == phases &&
                (is_worth_drawing(report, curve) || is_measured(report, curve)))
                WM_TRY(draw_plot(report, curve, is_drawn));
        }
    return WM_OK;
}

void wm_report_agreements(wm_text *page, const wm_text *rows) {
    static const char *const headings[] = {"probe",    "column",     "compared with", "points", "RMS error",
                                           "relative", "mean error", "largest error", "at",     NULL};
    if (rows->length == 0)
        return;
    wm_markup(page, "<h2>Comparison</h2>\n");
    wm_page_begin_table(page, "Errors",
                        "The probe less the data, at the data's points. The relative error is the RMS error "
                        "over the RMS of the data.",
                        headings, 3);
    wm_markup_include(page, rows);
    wm_page_end_table(page);
}
