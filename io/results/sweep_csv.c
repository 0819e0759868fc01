#include "io/results/sweep_csv.h"

#include "io/csv/cells.h"

#include <fnmatch.h>
#include <stdlib.h>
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

static void print_header(FILE *stream, const wm_sweep_table *table) {
    fputs("run,", stream);
    print_parameters(stream, table, NULL, "");
    fputs("status", stream);
    for (size_t index = 0; index < table->result_count; index++)
        fprintf(stream, ",%s", table->results[index].name);
}

static void print_runs(FILE *stream, const void *content) {
    const wm_sweep_table *table = content;
    print_header(stream, table);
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

static bool has_header(const char *path, const char *pattern, const char *exactly) {
    FILE *stream = wm_path_kind_of(path) == WM_PLAIN_FILE ? fopen(path, "rbe") : NULL;
    if (!stream)
        return false;
    char *line = NULL;
    const ssize_t length = getline(&line, &(size_t){0}, stream);
    fclose(stream);
    if (length > 0)
        line[length - 1] = '\0';
    const bool has =
        length > 0 && (exactly ? strcmp(line, exactly) : fnmatch(pattern, line, FNM_EXTMATCH)) == 0;
    free(line);
    return has;
}

bool wm_sweep_csv_is_ours(const char *path, const wm_sweep_table *table) {
    char *header = NULL;
    size_t length = 0;
    FILE *stream = table ? open_memstream(&header, &length) : NULL;
    if (stream) {
        print_header(stream, table);
        fclose(stream);
    }
    const bool is_ours = has_header(path, "run,?(*,)status?(,*)", header);
    free(header);
    return is_ours;
}

bool wm_convergence_csv_is_ours(const char *path) {
    return has_header(path, "?(*,)" ESTIMATE_COLUMNS, NULL);
}
