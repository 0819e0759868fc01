// Builds the table from the runs' folders alone, so that it is the same whoever did the runs, and in any
// order.
#include "app/sweep/collect.h"
#include "app/sweep/convergence.h"
#include "app/sweep/driver.h"

#include "app/run/folder.h"
#include "engine/util/clock.h"
#include "engine/util/log.h"
#include "engine/util/scoped.h"
#include "engine/util/words.h"
#include "io/results/results.h"
#include "io/results/results_file.h"
#include "io/results/sweep_csv.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PROBE_VALUES = 1000000, TABLE_PATIENCE_SECONDS = 600 };

wm_status wm_sweeper_lock_table(const wm_sweeper *sweep) {
    return wm_sweep_lock(&sweep->locks, WM_LOCK_TABLE, false, TABLE_PATIENCE_SECONDS)
               ? WM_OK
               : wm_fail("another process has held the table in %s for %d s", sweep->request->folder,
                         TABLE_PATIENCE_SECONDS);
}

static wm_status lay_out_columns(const wm_sweeper *sweep, wm_sweep_table *table) {
    const wm_sweep_plan *plan = sweep->plan;
    WM_TAKE(&table->arena, table->parameters, table->parameter_count = plan->swept.count);
    WM_TAKE(&table->arena, table->results, table->result_count = plan->collect_count);
    for (size_t index = 0; index < table->parameter_count; index++) {
        const wm_swept *swept = &plan->swept.items[index];
        wm_sweep_parameter *parameter = &table->parameters[index];
        *parameter = (wm_sweep_parameter){.name = swept->name,
                                          .method = swept->method,
                                          .axis = swept->axis,
                                          .is_logarithmic = swept->is_logarithmic,
                                          .unit = "1"};
        WM_TAKE(&table->arena, parameter->settings, table->run_count);
        WM_TAKE(&table->arena, parameter->values, table->run_count);
    }
    for (size_t index = 0; index < table->result_count; index++) {
        wm_sweep_result *result = &table->results[index];
        *result =
            (wm_sweep_result){.name = plan->collect[index].key, .expression = plan->collect[index].text};
        WM_TRY_MEMORY(result->unit =
                          wm_arena_print(&table->arena, "%s",
                                         wm_dimension_unit(sweep->result_dimensions[index]).characters));
        WM_TAKE(&table->arena, result->values, table->run_count);
        for (size_t run = 0; run < table->run_count; run++)
            result->values[run] = NAN;
    }
    return WM_OK;
}

static wm_status lay_out(const wm_sweeper *sweep, wm_sweep_table *table) {
    const wm_sweep_plan *plan = sweep->plan;
    const wm_case *base = plan->base;
    *table = (wm_sweep_table){.title = base->title,
                              .fingerprint = sweep->fingerprint,
                              .stored = wm_stored_case_of(base),
                              .run_count = plan->run_count,
                              .shape = plan->shape.items,
                              .axis_count = plan->shape.count};
    const char ***texts[] = {&table->status, &table->reason, &table->warnings};
    double **numbers[] = {&table->steps, &table->setup_seconds, &table->step_seconds, &table->output_seconds,
                          &table->spacing};
    for (size_t index = 0; index < WM_COUNT(texts); index++)
        WM_TAKE(&table->arena, *texts[index], table->run_count);
    for (size_t index = 0; index < WM_COUNT(numbers); index++)
        WM_TAKE(&table->arena, *numbers[index], table->run_count);
    return lay_out_columns(sweep, table);
}

static bool read_constant(const wm_case_source *source, const char *text, double *value, wm_term *term) {
    if (wm_expression_parse(&source->parameters, text, term) != WM_OK ||
        wm_expression_variables(term->expression))
        return false;
    *value = wm_expression_value(term->expression, NULL, 0);
    return true;
}

// A value may depend on other swept parameters, so it is worked out in its own run.
static wm_status read_parameters(const wm_sweeper *sweep, wm_sweep_table *table, size_t run,
                                 const wm_case_source *source) {
    wm_term term = {0};
    for (size_t index = 0; index < table->parameter_count; index++) {
        wm_sweep_parameter *parameter = &table->parameters[index];
        const wm_sweep_setting *setting = wm_sweep_plan_setting(sweep->plan, index, run);
        parameter->settings[run] = setting->plain ? setting->plain : setting->text;
        // A title is text even if it looks like a sum.
        if (wm_same_word(parameter->name, "title") &&
            !wm_node_find(wm_node_find(&source->root, "parameters"), "title"))
            parameter->values = NULL;
        if (!parameter->values ||
            !read_constant(source, parameter->settings[run], &parameter->values[run], &term))
            parameter->values = NULL;
        else if (term.has_unit && strcmp(parameter->unit, "1") == 0)
            WM_TRY_MEMORY(parameter->unit = wm_arena_print(&table->arena, "%s",
                                                           wm_dimension_unit(term.dimension).characters));
    }
    const wm_node *particles = wm_node_find(&source->root, "sph");
    const wm_node *spacing =
        wm_node_find(particles ? particles : wm_node_find(&source->root, "fdtd"), "spacing");
    if (spacing)
        read_constant(source, (spacing->count > 0 ? spacing->children : spacing)->text, &table->spacing[run],
                      &term);
    return WM_OK;
}

static double summary_number(const char *summary, const char *key) {
    char value[32];
    return wm_summary_find(summary, key, value, sizeof value) ? strtod(value, NULL) : NAN;
}

static wm_status summary_lines(wm_arena *arena, const char *summary, const char *key, const char **lines) {
    char value[WM_MESSAGE_SIZE] = "";
    wm_summary_find_lines(summary, key, value, sizeof value);
    WM_TRY_MEMORY(*lines = wm_arena_print(arena, "%s", value));
    return WM_OK;
}

static wm_status read_summary(const wm_sweeper *sweep, wm_sweep_table *table, size_t run,
                              const char *summary) {
    const bool is_alive = wm_sweep_is_locked(&sweep->locks, WM_LOCK_FIRST_RUN + run);
    table->status[run] = wm_summary_is_finished(summary)                ? "finished"
                         : wm_summary_says(summary, "status", "failed") ? "failed"
                         : is_alive                                     ? "running"
                         : summary[0]                                   ? "stopped"
                                                                        : "pending";
    table->steps[run] = summary_number(summary, "steps");
    table->setup_seconds[run] = summary_number(summary, "setup_seconds");
    table->step_seconds[run] = summary_number(summary, "step_seconds");
    table->output_seconds[run] = summary_number(summary, "output_seconds");
    WM_TRY(summary_lines(&table->arena, summary, "reason", &table->reason[run]));
    return summary_lines(&table->arena, summary, "warnings", &table->warnings[run]);
}

static wm_status collect_results(const wm_sweeper *sweep, wm_sweep_table *table, size_t run,
                                 const wm_collect_input *input) {
    for (size_t index = 0; index < table->result_count; index++) {
        wm_sweep_result *result = &table->results[index];
        wm_collected collected;
        const wm_status status = wm_collect(input, result->expression, &collected);
        if (status == WM_FAILED)
            return status;
        result->values[run] = status == WM_OK ? collected.value : NAN;
        if (status == WM_OK && !collected.gap[0])
            continue;
        char label[WM_MESSAGE_SIZE];
        wm_location_label(sweep->plan->collect[index].where, "warning", label, sizeof label);
        WM_TRY_MEMORY(table->warnings[run] =
                          wm_arena_print(&table->arena, "%s%s%s'%s' has no value: %s", table->warnings[run],
                                         table->warnings[run][0] ? "\n" : "", label, result->name,
                                         status == WM_OK ? collected.gap : wm_error_cause()));
    }
    return WM_OK;
}

// A probe that is to be left out is marked as derived.
static wm_status join_probe(wm_sweep_table *table, size_t run, const wm_probe_table *probe) {
    wm_probe_table *joined = NULL;
    WM_TRY(wm_sweep_joined_probe(&table->probes, probe, &joined));
    bool fits = !joined->derived && joined->kind == probe->kind && !wm_table_column(probe, WM_RUN_COLUMN) &&
                joined->column_count == probe->column_count + 1 &&
                joined->values.count + wm_probe_table_rows(probe) * joined->column_count <= MOST_PROBE_VALUES;
    for (size_t column = 0; fits && column < probe->column_count; column++)
        fits = strcmp(joined->columns[column + 1].name, probe->columns[column].name) == 0;
    joined->derived = !fits;
    for (size_t index = 0; fits && index < probe->values.count; index++) {
        if (index % probe->column_count == 0)
            WM_APPEND(&joined->values, (double)run);
        WM_APPEND(&joined->values, probe->values.items[index]);
    }
    return WM_OK;
}

static void drop_marked_probes(wm_probe_tables *probes) {
    size_t kept = 0;
    for (size_t index = 0; index < probes->list.count; index++) {
        if (probes->list.items[index]->derived)
            free(probes->list.items[index]->values.items);
        else
            probes->list.items[kept++] = probes->list.items[index];
    }
    probes->list.count = kept;
}

static wm_status read_results(const wm_sweeper *sweep, wm_sweep_table *table, size_t run,
                              const wm_case_source *source) {
    const wm_path path = wm_path_print("%s/" WM_RESULTS_NAME, wm_sweeper_run_folder(sweep, run).text);
    WM_SCOPED(wm_probe_tables_free) wm_probe_tables probes = {0};
    if (wm_results_read_probes(path.text, NULL, &probes) != WM_OK) {
        table->status[run] = "failed";
        WM_TRY_MEMORY(table->reason[run] = wm_arena_print(&table->arena, "%s", wm_error_cause()));
        return WM_OK;
    }
    WM_TRY(collect_results(sweep, table, run,
                           &(wm_collect_input){&source->parameters, &probes, INFINITY, NULL}));
    for (size_t index = 0; index < probes.list.count; index++)
        WM_TRY(join_probe(table, run, probes.list.items[index]));
    return WM_OK;
}

static wm_status read_run(const wm_sweeper *sweep, wm_sweep_table *table, size_t run) {
    const wm_path path = wm_path_print("%s/" WM_SUMMARY_NAME, wm_sweeper_run_folder(sweep, run).text);
    WM_SCOPED(wm_case_release) wm_case *description = NULL;
    WM_SCOPED(wm_text_free) wm_text summary = {0};
    wm_case_source source;
    WM_TRY(wm_sweep_plan_read_run(sweep->plan, run, &description, &source));
    WM_TRY(read_parameters(sweep, table, run, &source));
    if (wm_path_exists(path.text) && wm_file_read(path.text, &summary) != WM_OK)
        wm_text_free(&summary);
    WM_TRY(read_summary(sweep, table, run, wm_text_string(&summary)));
    return wm_summary_is_finished(wm_text_string(&summary)) ? read_results(sweep, table, run, &source)
                                                            : WM_OK;
}

static wm_status write_table(const wm_sweeper *sweep, wm_sweep_table *table) {
    WM_TRY(lay_out(sweep, table));
    for (size_t run = 0; run < table->run_count; run++)
        WM_TRY(read_run(sweep, table, run));
    drop_marked_probes(&table->probes);
    WM_TRY(sweep->plan->converges ? wm_convergence_estimate(sweep->plan, table) : WM_OK);
    WM_TRY(wm_sweep_file_write(wm_sweeper_file(sweep, WM_SWEEP_FILE_NAME).text, table));
    if (sweep->plan->converges)
        WM_TRY(wm_convergence_csv_write(wm_sweeper_file(sweep, WM_CONVERGENCE_CSV_NAME).text, table));
    return wm_sweep_csv_write(wm_sweeper_file(sweep, WM_SWEEP_CSV_NAME).text, table);
}

wm_status wm_sweeper_write_table(wm_sweeper *sweep, wm_sweep_table *table) {
    const double began = wm_wall_seconds();
    // Reading a run's case repeats its warnings, which are in its summary already.
    wm_log_set_sink(NULL, NULL);
    const wm_status status = write_table(sweep, table);
    wm_console_listen(sweep->request->console);
    sweep->table_written = wm_wall_seconds();
    sweep->table_seconds = sweep->table_written - began;
    return status;
}
