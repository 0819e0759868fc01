#include "io/post/export.h"
#include "app/post/job.h"
#include "engine/util/scoped.h"
#include "io/post/spectrum.h"

static const wm_option output_option = {0, "--output", "-o", "FILE",
                                        "a .csv or .vtk file; by default CSV goes to standard output"};
static const wm_option dataset_option = {0, "--dataset", NULL, "PATH",
                                         "any dataset of numbers in an HDF5 file"};

static wm_status export_snapshot(const wm_invocation *invocation, const wm_selection *selection,
                                 wm_table_writer *writer) {
    (void)invocation;
    return wm_export_selection(selection, writer);
}

static wm_status export_dataset(FILE *stream, void *context) {
    const wm_invocation *invocation = context;
    WM_TRY(wm_source_check(wm_job_source(invocation)));
    return wm_export_dataset(wm_source_results(wm_job_source(invocation)).text,
                             wm_argument(invocation, &dataset_option), stream);
}

// Keeps the axis and one column.
static wm_status write_column(const char *path, wm_probe_table *table, const char *name) {
    size_t column;
    WM_TRY(wm_probe_find_column(table, name, &column));
    const size_t rows = wm_probe_table_rows(table);
    for (size_t row = 0; row < rows; row++) {
        table->values.items[2 * row] = table->values.items[row * table->column_count];
        table->values.items[2 * row + 1] = table->values.items[row * table->column_count + column];
    }
    const wm_probe_column columns[] = {table->columns[0], table->columns[column]};
    return wm_job_write_probe(
        path, &(wm_probe_table){table->name, columns, 2, .values = {table->values.items, 2 * rows, 0}});
}

static wm_status export_probe(const wm_invocation *invocation, const char *path) {
    WM_SCOPED(wm_probe_tables_free) wm_probe_tables tables = {0};
    const char *column = NULL;
    WM_TRY(wm_job_probe(invocation, &tables, &column));
    wm_probe_table *table = tables.list.items[0];
    return column ? write_column(path, table, column) : wm_job_write_probe(path, table);
}

static wm_status export_source(wm_invocation *invocation) {
    static const wm_option *const others[] = {&wm_probe_option, &wm_time_option, &wm_field_option,
                                              &wm_where_option, NULL};
    const char *path = wm_argument(invocation, &output_option);
    WM_TRY(wm_argument_excludes(invocation, &dataset_option, others));
    WM_TRY(wm_argument_excludes(invocation, &wm_probe_option, others + 1));
    if (!wm_argument(invocation, &dataset_option) && !wm_argument(invocation, &wm_probe_option)) {
        if (wm_path_has_ending(wm_job_source(invocation), ".h5"))
            return wm_refuse(
                "choose what to export with --probe or --dataset; to list both: wavemote info %s",
                wm_path_quote(wm_job_source(invocation)).text);
        return wm_job_write_tables(invocation, path, false, export_snapshot);
    }
    WM_TRY(wm_job_check_output(path, ".csv", NULL));
    return wm_argument(invocation, &wm_probe_option) ? export_probe(invocation, path)
                                                     : wm_job_write(path, export_dataset, invocation);
}

const wm_command wm_export_command = {
    .name = "export",
    .operands = "SOURCE",
    .operand_count = 1,
    .own_options = (const wm_option *const[]){&output_option, &wm_time_option, &wm_field_option,
                                              &wm_where_option, &wm_probe_option, &dataset_option, NULL},
    .summary = "write snapshots, a probe or a dataset as CSV or VTK",
    .examples = "  wavemote export dam_break_3d.out --time 0.5s --where 'velocity > 2 m/s' -o fast.csv\n"
                "  wavemote export dam_break_3d.out --time all -o particles.vtk\n",
    .run = export_source,
};
