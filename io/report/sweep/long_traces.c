#include "io/report/sweep/sweep.h"
#include "io/results/results_file.h"

#include <string.h>

enum { KEPT_ROWS = 2000, MOST_RUNS = 2000, MOST_PROBES = 4, MOST_COLUMNS = 8 };

// Each kept row is the mean of some, so that what is faster does not alias.
static wm_status join(const wm_probe_table *own, size_t run, wm_probe_tables *tables) {
    const size_t width = own->column_count, rows = wm_probe_table_rows(own);
    wm_probe_table *joined = NULL;
    WM_TRY(wm_sweep_joined_probe(tables, own, &joined));
    const size_t group = WM_MAX(rows / KEPT_ROWS, 1);
    for (size_t first = 0; joined->column_count == width + 1 && first + group <= rows; first += group) {
        double mean[1 + MOST_COLUMNS] = {(double)run};
        for (size_t value = 0; value < group * width; value++)
            mean[1 + value % width] += own->values.items[first * width + value] / (double)group;
        WM_TRY(wm_probe_table_append(joined, mean));
    }
    return WM_OK;
}

static wm_status load_probe(const wm_sweep_report *report, const char *name, wm_probe_tables *tables) {
    bool is_wanted = !wm_probe_tables_find(&report->table->probes, name, strlen(name));
    for (size_t run = 0; is_wanted && run < report->table->run_count; run++) {
        const wm_path path = wm_path_print(WM_SWEPT_RUN_PATH "/" WM_RESULTS_NAME, report->folder, run);
        if (strcmp(report->table->status[run], "finished") != 0 || !wm_path_exists(path.text))
            continue;
        WM_SCOPED(wm_probe_tables_free) wm_probe_tables own = {0};
        const wm_probe_table *table =
            wm_results_read_probes(path.text, name, &own) == WM_OK ? own.list.items[0] : NULL;
        is_wanted = table && table->column_count <= MOST_COLUMNS && !wm_table_repeats_axis(table) &&
                    (table->kind == WM_SERIES_TABLE || table->repeated);
        if (is_wanted)
            WM_TRY(join(table, run, tables));
    }
    return WM_OK;
}

wm_status wm_sweep_load_long_traces(const wm_sweep_report *report, wm_probe_tables *tables) {
    const wm_case *description = report->description;
    if (!description || !report->folder || report->table->run_count > MOST_RUNS)
        return WM_OK;
    for (size_t index = 0; index < description->probe_count && tables->list.count < MOST_PROBES; index++)
        WM_TRY(load_probe(report, description->probe_names[index], tables));
    return WM_OK;
}
