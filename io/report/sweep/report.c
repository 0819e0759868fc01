#include "io/report/page/report.h"
#include "io/case/read_case.h"
#include "io/files/run_names.h"
#include "io/report/sweep/sweep.h"
#include "io/results/own_files.h"

#include <string.h>

enum { MOST_TABLE_ROWS = 2000 };

static const char *const states[] = {"failed", "stopped", "running", "pending", "finished"};

static wm_path run_folder(const char *folder, size_t run) {
    return wm_path_print(WM_SWEPT_RUN_PATH, folder, run);
}

static size_t count_runs(const wm_sweep_table *table, const char *status) {
    size_t count = 0;
    for (size_t run = 0; run < table->run_count; run++)
        count += strcmp(table->status[run], status) == 0;
    return count;
}

static double total_of(const double *values, size_t count) {
    double total = 0;
    for (size_t index = 0; index < count; index++)
        total += isnan(values[index]) ? 0 : values[index];
    return total;
}

static void add_overview(wm_text *page, const wm_sweep_table *table) {
    const size_t runs = table->run_count, finished = count_runs(table, "finished");
    wm_label names = {""};
    for (size_t index = 0; index < table->parameter_count; index++)
        names = wm_label_join(names, table->parameters[index].name);
    wm_page_status(page,
                   finished == runs              ? "finished"
                   : count_runs(table, "failed") ? "failed"
                                                 : "unfinished",
                   wm_label_print("a sweep over %s", names.text).text);
    wm_markup(page, "<dl class='tiles'>\n");
    wm_page_tile(page, "runs", wm_count_label((double)runs));
    for (size_t state = 0; finished < runs && state < WM_COUNT(states); state++)
        if (count_runs(table, states[state]) > 0)
            wm_page_tile(page, states[state], wm_count_label((double)count_runs(table, states[state])));
    wm_page_tile(page, "steps in all", wm_count_label(total_of(table->steps, runs)));
    wm_page_tile(page, "set-up took", wm_duration_label(total_of(table->setup_seconds, runs)));
    wm_page_tile(page, "stepping took", wm_duration_label(total_of(table->step_seconds, runs)));
    wm_page_tile(page, "output took", wm_duration_label(total_of(table->output_seconds, runs)));
    wm_markup(page, "</dl>\n");
}

static void add_warnings(wm_text *page, const wm_sweep_table *table) {
    const wm_sweep_warnings found = wm_sweep_list_warnings(table, 0, 1);
    if (found.count == 0)
        return;
    wm_markup(page, "<h2>Warnings</h2>\n<ul class='warnings'>\n");
    for (const struct wm_sweep_warning *item = found.items; item < found.items + found.count; item++)
        wm_markup(page, "<li>Run %zu%s: %s</li>\n", item->first_run,
                  item->repeats > 0 ? wm_label_print(" and %zu more", item->repeats).text : "",
                  wm_path_print("%.*s", item->length, item->line).text);
    if (found.left_out > 0)
        wm_markup(page, "<li>sweep.h5 holds %zu more.</li>\n", found.left_out);
    wm_markup(page, "</ul>\n");
}

static void add_row(wm_text *page, const wm_sweep_table *table, const wm_shown_unit *units,
                    const char *folder, size_t run) {
    if (wm_path_exists(wm_path_print("%s/" WM_REPORT_NAME, run_folder(folder, run).text).text))
        wm_markup(page, "<tr><td><a href='%s/" WM_REPORT_NAME "'>%zu</a></td>", run_folder(".", run).text,
                  run);
    else
        wm_markup(page, "<tr><td>%zu</td>", run);
    for (size_t index = 0; index < table->parameter_count; index++, units++) {
        const wm_sweep_parameter *parameter = &table->parameters[index];
        wm_page_cell(page, parameter->values ? wm_number_label(parameter->values[run] / units->size, 6)
                                             : wm_label_print("%s", parameter->settings[run]));
    }
    for (size_t index = 0; index < table->result_count; index++, units++)
        wm_page_cell(page, wm_number_label(table->results[index].values[run] / units->size, 6));
    wm_page_cell(page, wm_duration_label(table->step_seconds[run]));
    const bool explains = strcmp(table->status[run], "finished") != 0 && table->reason[run][0];
    wm_markup(page, "<td class='text %s'>%s%s%s</td></tr>\n", table->status[run], table->status[run],
              explains ? ": " : "", explains ? table->reason[run] : "");
}

static wm_status add_table(wm_sweep_report *report, const char *folder) {
    const wm_sweep_table *table = report->table;
    const size_t parameters = table->parameter_count, columns = parameters + table->result_count;
    wm_shown_unit *units;
    WM_TAKE(&report->arena, units, columns);
    wm_markup(report->page, "<h2>Runs</h2>\n<div class='table'><table>\n<thead><tr><th>run</th>");
    for (size_t column = 0; column < columns; column++) {
        const wm_sweep_parameter *parameter = column < parameters ? &table->parameters[column] : NULL;
        const wm_sweep_result *result = parameter ? NULL : &table->results[column - parameters];
        units[column] = parameter ? wm_unit_of_values(parameter->values, table->run_count, parameter->unit)
                                  : wm_unit_of_values(result->values, table->run_count, result->unit);
        wm_markup(report->page, "<th>%s</th>",
                  wm_label_with_unit(parameter ? parameter->name : result->name, &units[column]).text);
    }
    wm_markup(report->page, "<th>stepping</th><th class='text'>status</th></tr></thead>\n<tbody>\n");
    for (size_t run = 0; run < WM_MIN(table->run_count, MOST_TABLE_ROWS); run++)
        add_row(report->page, table, units, folder, run);
    wm_page_end_table(report->page);
    if (table->run_count > MOST_TABLE_ROWS)
        wm_markup(report->page, "<p class='note'>sweep.csv holds all %zu runs.</p>\n", table->run_count);
    return WM_OK;
}

static wm_status draw_figures(wm_sweep_report *report) {
    WM_TRY(wm_sweep_find_dimensions(report));
    WM_TRY(wm_report_band_diagrams(report));
    WM_TRY(wm_report_sweep_results(report));
    WM_TRY(wm_report_sweep_convergence(report));
    return wm_report_sweep_probes(report);
}

static wm_status report_runs(const char *folder, size_t run_count) {
    for (size_t run = 0; run < run_count; run++) {
        const wm_path path = run_folder(folder, run);
        WM_TRY(wm_require_plain_folder(wm_path_parent(path.text).text));
        WM_TRY(wm_require_plain_folder(path.text));
        if (wm_path_exists(wm_path_print("%s/" WM_RESULTS_NAME, path.text).text))
            WM_TRY(wm_report_run(path.text, NULL, WM_FULL_ANIMATION_SECONDS));
    }
    return WM_OK;
}

wm_status wm_report_sweep(const char *folder, bool with_runs) {
    WM_SCOPED(wm_sweep_table_free) wm_sweep_table table = {0};
    WM_TRY(wm_sweep_file_read(wm_path_print("%s/" WM_SWEEP_FILE_NAME, folder).text, &table));
    WM_TRY(with_runs ? report_runs(folder, table.run_count) : WM_OK);
    wm_case *description = NULL;
    const wm_status status = wm_stored_case_describe(&table.stored, &description);
    WM_SCOPED(wm_text_free) wm_text page = {0};
    wm_sweep_report report = {.page = &page, .folder = folder, .table = &table, .description = description};
    wm_page_begin(&page, description, folder);
    wm_page_excuse(&page, status, "the case");
    add_overview(&page, &table);
    add_warnings(&page, &table);
    wm_page_excuse(&page, draw_figures(&report), "some figures");
    wm_page_excuse(&page, add_table(&report, folder), "the table");
    wm_page_pictures(&page, description, NULL, 0);
    wm_page_case(&page, description);
    wm_arena_free(&report.arena);
    wm_case_free(description);
    return wm_page_finish(&page, folder);
}
