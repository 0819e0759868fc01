// Resonances, as tables.
#include "engine/case/optics.h"
#include "io/report/probes/probes.h"

#include <math.h>
#include <string.h>

static void list_modes(const wm_probe_report *report) {
    static const char *const headings[] = {"frequency", "wavelength in vacuum", "Q", "amplitude", "error",
                                           NULL};
    const wm_probe_table *table = report->table;
    wm_page_begin_table(report->page, table->name,
                        wm_label_print("resonances%s, strongest first.", report->place.text).text, headings,
                        0);
    for (size_t row = 0; row < wm_probe_table_rows(table); row++) {
        const double *mode = &table->values.items[row * table->column_count];
        wm_markup(report->page, "<tr>");
        wm_page_cell(report->page, wm_quantity_label(mode[0], "Hz", 7));
        wm_page_cell(report->page, wm_quantity_label(WM_LIGHT_SPEED / mode[0], "m", 6));
        for (const char *const *name = headings + 2; *name; name++) {
            const size_t column = wm_table_column(table, *name);
            const int digits = strcmp(*name, "error") == 0 ? 2 : 4;
            wm_page_cell(report->page,
                         wm_quantity_label(column ? mode[column] : NAN, table->columns[column].unit, digits));
        }
        wm_markup(report->page, "</tr>\n");
    }
    wm_page_end_table(report->page);
}

static size_t nearest(const double *values, size_t count, double wanted) {
    size_t best = 0;
    for (size_t index = 1; index < count; index++)
        best = fabs(values[index] - wanted) < fabs(values[best] - wanted) ? index : best;
    return best;
}

static void add_pair(wm_text *page, double given, double found, const char *unit, int digits) {
    wm_page_cell(page, wm_quantity_label(given, unit, digits));
    wm_page_cell(page, wm_quantity_label(found, unit, digits));
    wm_page_cell(page, wm_quantity_label(100 * (found / given - 1), "%", 2));
}

// A given mode and a found one are a pair if each is the other's nearest in frequency.
static void compare_modes(const wm_probe_report *report, const wm_measured *measured) {
    const wm_curves *found = &report->curves;
    const char *const headings[] = {"frequency", "found", "error", measured->of->name,
                                    "found",     "error", NULL};
    wm_page_begin_table(report->page, found->name, wm_label_print("against %s.", measured->label).text,
                        headings, 0);
    for (size_t row = 0; row < measured->count; row++) {
        const size_t mode = nearest(found->axis.values, found->rows, measured->axis[row]);
        const bool is_pair = nearest(measured->axis, measured->count, found->axis.values[mode]) == row;
        wm_markup(report->page, "<tr>");
        add_pair(report->page, measured->axis[row], is_pair ? found->axis.values[mode] : NAN, "Hz", 7);
        add_pair(report->page, measured->values[row], is_pair ? measured->of->values[mode] : NAN,
                 measured->of->unit, 4);
        wm_markup(report->page, "</tr>\n");
    }
    wm_page_end_table(report->page);
}

void wm_report_resonances(wm_probe_report *report) {
    list_modes(report);
    for (size_t index = 0; index < report->measured.count; index++)
        compare_modes(report, &report->measured.items[index]);
}
