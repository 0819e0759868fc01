#include "tests/support/run_folder.h"

#include "io/formats/summary.h"
#include "io/hdf5/compare.h"

#include <stdlib.h>
#include <string.h>

static const char *next_line(const char *line) {
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

static const char *skip_comments(const char *line) {
    while (*line == '#' || *line == '\n' || *line == '\r')
        line = next_line(line);
    return line;
}

// The start of a line's field, or NULL if it has too few.
static const char *field_at(const char *line, size_t index) {
    for (; index > 0; index--) {
        line += strcspn(line, ",\n");
        if (*line++ != ',')
            return NULL;
    }
    return line;
}

probe_column read_csv_column(const char *path, const char *column) {
    const char *header = skip_comments(read_file(path, NULL)), *name;
    size_t index = 0, count = 0;
    while ((name = field_at(header, index)) &&
           (strcspn(name, ",\r\n") != strlen(column) || strncmp(name, column, strlen(column)) != 0))
        index++;
    if (!name)
        abandon_test(__FILE__, __LINE__, path, text_of("has no column '%s'", column));
    for (const char *line = header; *line; line = next_line(line))
        count++;
    double *values = scratch_memory(count, sizeof *values);
    count = 0;
    for (const char *line = header; *(line = skip_comments(next_line(line)));) {
        const char *field = field_at(line, index);
        char *end = NULL;
        values[count++] = field ? strtod(field, &end) : 0;
        if (end == field)
            abandon_test(__FILE__, __LINE__, path, text_of("row %zu has no number for '%s'", count, column));
    }
    return (probe_column){values, count};
}

probe_column read_probe(const char *folder, const char *probe, const char *column) {
    return read_csv_column(text_of("%s/probes/%s.csv", folder, probe), column);
}

const char *summary_text(const char *folder, const char *key) {
    char value[2 * WM_MESSAGE_SIZE];
    REQUIRE_OK(wm_summary_read(text_of("%s/summary.json", folder), key, value, sizeof value));
    return text_of("%s", value);
}

double summary_number(const char *folder, const char *key) {
    char *end;
    const double value = strtod(summary_text(folder, key), &end);
    if (*end)
        abandon_test(__FILE__, __LINE__, key, "is not a number in summary.json");
    return value;
}

static void check_same_file(const char *first, const char *second, const char *name, const char *file,
                            int line) {
    const char *paths[] = {text_of("%s/%s", first, name), text_of("%s/%s", second, name)};
    const char *ending = strrchr(name, '.');
    if (ending && (strcmp(ending, ".h5") == 0 || strcmp(ending, ".hdf") == 0)) {
        wm_comparison comparison = {.tolerance = -1};
        REQUIRE_OK(wm_hdf5_compare(paths[0], paths[1], &comparison));
        record_check(comparison.differing == 0, file, line, "%s and %s differ:\n%s", paths[0], paths[1],
                     wm_text_string(&comparison.report));
        wm_text_free(&comparison.report);
    } else {
        record_check(strcmp(read_file(paths[0], NULL), read_file(paths[1], NULL)) == 0, file, line,
                     "%s and %s differ", paths[0], paths[1]);
    }
}

void check_same_runs(const char *first, const char *second, const char *file, int line) {
    static const char *const parts[] = {"probes", "snapshots"};
    check_same_file(first, second, "checkpoint.h5", file, line);
    check_same_file(first, second, "results.h5", file, line);
    for (size_t part = 0; part < WM_COUNT(parts); part++) {
        const name_list files = list_folder(text_of("%s/%s", first, parts[part]));
        const size_t others = list_folder(text_of("%s/%s", second, parts[part])).count;
        record_check(files.count == others, file, line, "%s has %zu files in %s, and %s has %zu", first,
                     files.count, parts[part], second, others);
        for (size_t index = 0; index < files.count; index++)
            check_same_file(first, second, text_of("%s/%s", parts[part], files.names[index]), file, line);
    }
}

const char *check_same_on_ranks(const char *case_path, const char *options, const int *counts,
                                const char *file, int line) {
    const char *alone = run_case(1, case_path, options);
    for (; *counts > 0; counts++) {
        const char *shared = fresh_path(text_of("on_%d_ranks", *counts));
        require_exit(run_program(*counts, "run '%s' -o '%s' %s", case_path, shared, options), 0, file, line);
        check_same_runs(alone, shared, file, line);
    }
    return alone;
}

void check_same_after_resume(const char *unbroken, const char *case_path, const char *options,
                             int first_ranks, int later_ranks, const char *file, int line) {
    const long long steps = (long long)summary_number(unbroken, "steps");
    const char *broken = fresh_path(text_of("from_%d_to_%d_ranks", first_ranks, later_ranks));
    const char *command = text_of("run '%s' -o '%s' %s", case_path, broken, options);
    require_exit(run_program(first_ranks, "%s --steps %lld", command, steps / 2), 0, file, line);
    require_exit(run_program(later_ranks, "%s --resume --steps %lld", command, steps), 0, file, line);
    check_same_runs(unbroken, broken, file, line);
}

double last_value(const char *folder, const char *probe, const char *column) {
    const probe_column values = read_probe(folder, probe, column);
    return values.values[values.count - 1];
}

double reported(const char *what, double value) {
    printf("\n    %s: %.4g ", what, value);
    return value;
}
