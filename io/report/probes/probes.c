#include "io/report/probes/probes.h"

#include "io/results/results_file.h"

#include <stdlib.h>
#include <string.h>

// Beyond this, only probes with measured data are drawn.
enum { MOST_PROBES = 48 };

static wm_status report_table(wm_probe_report *report, const wm_case *description) {
    const wm_probe_table *table = report->table;
    const bool is_resonances = table->kind == WM_RESONANCES_TABLE;
    if (wm_probe_table_rows(table) == 0) {
        wm_markup(report->page, "<p class='note'><b>%s</b> %s</p>\n", table->name,
                  is_resonances ? "has found no resonance." : "has no values.");
        return WM_OK;
    }
    if (table->repeated) {
        wm_probe_table *rest = NULL;
        WM_TAKE(&report->arena, rest, 1);
        WM_TRY(wm_report_history(report, rest));
        table = report->table = rest;
    }
    if (wm_table_repeats_axis(table))
        return table->kind == WM_FIELD_TABLE     ? wm_report_field(report)
               : table->kind == WM_PATTERN_TABLE ? wm_report_pattern(report)
                                                 : wm_report_families(report);
    WM_TRY(wm_curves_make(&report->arena, table, &report->curves));
    WM_TRY(description ? wm_measured_load(&report->arena, description, &report->curves, &report->measured)
                       : WM_OK);
    if ((table->kind == WM_S_PARAMETERS_TABLE || table->kind == WM_IMPEDANCE_TABLE) &&
        report->measured.count == 0 && !report->only)
        return wm_report_network(report);
    // The fit's error would share the axis of Q, and hide the low ones.
    if (is_resonances && report->is_picture && !report->only)
        report->only = "Q";
    if (!is_resonances || report->is_picture)
        return wm_report_curves(report);
    wm_report_resonances(report);
    return WM_OK;
}

static void report_probe(wm_text *page, const wm_case *description, const wm_probe_table *table,
                         wm_text *agreement_rows) {
    wm_probe_report report = {.page = page,
                              .back_end = wm_svg_back_end(page),
                              .table = table,
                              .place = wm_probe_place(description, table->name),
                              .agreement_rows = agreement_rows};
    const wm_status status = report_table(&report, description);
    wm_page_excuse(page, status, wm_label_print("the probe '%s'", table->name).text);
    free(report.measured.items);
    wm_arena_free(&report.arena);
}

static wm_status draw_on_canvas(const void *context, wm_back_end back_end) {
    WM_SCOPED(wm_text_free) wm_text notes = {0};
    wm_probe_report report = *(const wm_probe_report *)context;
    report.page = &notes;
    report.back_end = back_end;
    const wm_status status = report_table(&report, NULL);
    wm_arena_free(&report.arena);
    return status;
}

wm_status wm_probe_draw(const wm_probe_table *table, const char *only, int width, wm_canvas *canvas) {
    const wm_probe_report report = {.is_picture = true, .table = table, .only = only};
    bool has_numbers = false;
    for (size_t column = 1; column < table->column_count; column++)
        if (wm_report_shows(&report, table->columns[column].name))
            for (size_t row = 0; row < wm_probe_table_rows(table); row++)
                has_numbers |= isfinite(wm_table_cell(table, row, column)) != 0;
    *canvas = (wm_canvas){0};
    WM_TRY(has_numbers ? wm_charts_on_canvas(draw_on_canvas, &report, width, canvas) : WM_OK);
    return canvas->height > 0 ? WM_OK : wm_refuse("the probe '%s' has no numbers to draw", table->name);
}

static bool is_compared(const wm_case *description, const char *name) {
    for (size_t index = 0; description && index < description->comparison_count; index++)
        if (strcmp(description->comparisons[index].probe, name) == 0)
            return true;
    return false;
}

// Moves the tables that the case names to the front, in its order.
static void order_like_case(const wm_case *description, wm_probe_tables *tables) {
    wm_probe_table **items = tables->list.items;
    for (size_t name = 0, placed = 0; description && name < description->probe_count; name++) {
        size_t index = placed;
        while (index < tables->list.count && strcmp(items[index]->name, description->probe_names[name]) != 0)
            index++;
        if (index == tables->list.count)
            continue;
        wm_probe_table *found = items[index];
        items[index] = items[placed];
        items[placed++] = found;
    }
}

wm_status wm_report_probes(wm_text *page, const wm_case *description, const char *results_path) {
    WM_SCOPED(wm_probe_tables_free) wm_probe_tables tables = {0};
    WM_TRY(wm_results_read_probes(results_path, NULL, &tables));
    if (tables.list.count == 0)
        return WM_OK;
    order_like_case(description, &tables);
    WM_SCOPED(wm_text_free) wm_text agreement_rows = {0};
    size_t left_out = 0;
    wm_markup(page, "<h2>Probes</h2>\n<div class='figures'>\n");
    for (size_t index = 0; index < tables.list.count; index++) {
        const wm_probe_table *table = tables.list.items[index];
        if (index < MOST_PROBES || is_compared(description, table->name))
            report_probe(page, description, table, &agreement_rows);
        else
            left_out++;
    }
    if (left_out > 0)
        wm_markup(page, "<p class='note'>%zu more probes are not drawn; results.h5 holds them all.</p>\n",
                  left_out);
    wm_markup(page, "</div>\n");
    wm_report_agreements(page, &agreement_rows);
    return WM_OK;
}
