#include "io/results/sweep_csv.h"

#include "io/csv/cells.h"

#include <fnmatch.h>
#include <string.h>

#define ESTIMATE_COLUMNS "quantity,spacing,finest,order,extrapolated"

// Prints each parameter's value in this run, or with NULL its name, and a comma after each.
static void print_parameters(FILE *stream, const wm_sweep_table *table, const size_t *run,
                             const char *skipped_method) {
    for (size_t index = 0; index < table->parameter_count; index++) {
        const wm_sweep_parameter *parameter = &table->parameters[index];
        if (strcmp(parameter->method, skipped_method) == 0)
            continue;
        if (run && parameter->values)
            wm_csv_print_number(stream, parameter->values[*run]);
        else
            wm_csv_print_text(stream, run ? parameter->settings[*run] : parameter->name);
        fputc(',', stream);
    }
}

static void print_runs(FILE *stream, const void *content) {
    const wm_sweep_table *table = content;
    fputs("run,", stream);
    print_parameters(stream, table, NULL, "");
    fputs("status", stream);
    for (size_t index = 0; index < table->result_count; index++)
        fprintf(stream, ",%s", table->results[index].name);
    for (size_t run = 0; run < table->run_count; run++) {
        fprintf(stream, "\n%zu,", run);
        print_parameters(stream, table, &run, "");
        wm_csv_print_text(stream, table->status[run]);
        for (size_t index = 0; index < table->result_count; index++) {
            fputc(',', stream);
            wm_csv_print_number(stream, table->results[index].values[run]);
        }
    }
    fputc('\n', stream);
}

static void print_estimates(FILE *stream, const void *content) {
    const wm_sweep_table *table = content;
    print_parameters(stream, table, NULL, "convergence");
    fputs(ESTIMATE_COLUMNS "\n", stream);
    for (size_t series = 0; series < table->series_count; series++) {
        const size_t run = (size_t)table->finest_run[series];
        for (size_t index = 0; index < table->result_count; index++) {
            const wm_sweep_result *result = &table->results[index];
            const double numbers[] = {table->spacing[run], result->values[run], result->order[series],
                                      result->extrapolated[series]};
            print_parameters(stream, table, &run, "convergence");
            fputs(result->name, stream);
            for (size_t column = 0; column < WM_COUNT(numbers); column++) {
                fputc(',', stream);
                wm_csv_print_number(stream, numbers[column]);
            }
            fputc('\n', stream);
        }
    }
}

wm_status wm_sweep_csv_write(const char *path, const wm_sweep_table *table) {
    return wm_file_print(path, print_runs, table);
}

wm_status wm_convergence_csv_write(const char *path, const wm_sweep_table *table) {
    return wm_file_print(path, print_estimates, table);
}

// `header` is a pattern for the first line, which counts without a table.
static bool holds(const char *path, const char *header, wm_file_printer *print, const wm_sweep_table *table) {
    WM_SCOPED(wm_text_free) wm_text text = {0};
    WM_SCOPED(wm_text_free) wm_text expected = {0};
    if (wm_path_kind_of(path) != WM_PLAIN_FILE || wm_file_read(path, &text) != WM_OK || text.length == 0)
        return false;
    if (table)
        return wm_print_text(print, table, &expected) == WM_OK && expected.length == text.length &&
               memcmp(expected.characters, text.characters, text.length) == 0;
    text.characters[strcspn(text.characters, "\n")] = '\0';
    return fnmatch(header, text.characters, FNM_EXTMATCH) == 0;
}

bool wm_sweep_csv_is_ours(const char *path, const wm_sweep_table *table) {
    return holds(path, "run,?(*,)status?(,*)", print_runs, table);
}

bool wm_convergence_csv_is_ours(const char *path, const wm_sweep_table *table) {
    return holds(path, "?(*,)" ESTIMATE_COLUMNS, print_estimates, table);
}
