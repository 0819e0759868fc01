#include "app/post/job.h"

#include "engine/util/scoped.h"
#include "engine/util/words.h"
#include "io/canvas/encoders.h"
#include "io/csv/probe_csv.h"
#include "io/files/export_file.h"
#include "io/render/setup.h"
#include "io/report/probes/probes.h"
#include "io/results/results_file.h"

#include <math.h>
#include <string.h>

static bool has_field(const wm_sequence *snapshots, const char *field) {
    const wm_selection_request request = {&field, .field_count = 1};
    WM_SCOPED(wm_selection_close) wm_selection selection = {0};
    return snapshots->entries.count > 0 &&
           wm_selection_open(snapshots->entries.items[0].path, &request, &selection) == WM_OK;
}

// A coupled run gives its particles, unless only its grid has the field.
static wm_status open_snapshots(const char *source, const char *field, wm_sequence *snapshots) {
    wm_path index;
    WM_TRY(wm_sequence_open(source, snapshots));
    if (!field || !wm_source_find_second_series(source, &index) || has_field(snapshots, field))
        return WM_OK;
    WM_SCOPED(wm_sequence_free) wm_sequence others = {0};
    WM_TRY(wm_sequence_open(index.text, &others));
    if (has_field(&others, field)) {
        wm_sequence_free(snapshots);
        *snapshots = others;
        others = (wm_sequence){0};
    }
    return WM_OK;
}

wm_status wm_job_snapshots(const wm_invocation *invocation, const char *field, bool all_by_default,
                           wm_sequence *snapshots) {
    const char *time = wm_argument(invocation, &wm_time_option);
    WM_TRY(open_snapshots(wm_job_source(invocation), field, snapshots));
    if (snapshots->entries.count == 0)
        return wm_refuse("%s has no snapshots; a case asks for them with 'snapshots: {every: ...}'",
                         wm_job_source(invocation));
    const double first = snapshots->entries.items[0].time,
                 last = snapshots->entries.items[snapshots->entries.count - 1].time;
    double span[2] = {-INFINITY, INFINITY};
    if (time ? strcmp(time, "last") == 0 : !all_by_default) {
        span[0] = INFINITY;
    } else if (time && strchr(time, ':')) {
        WM_TRY(wm_parse_span(&wm_time_option, time, WM_TIME, span));
    } else if (time && strcmp(time, "all") != 0) {
        WM_TRY(wm_parse_numbers(&wm_time_option, time, ',', WM_TIME, 1, span));
        span[1] = span[0];
    }
    // A time far from every snapshot is most likely one whose unit was forgotten.
    const double slack = fmax((last - first) / (double)snapshots->entries.count, 0.01 * fabs(last));
    if ((isfinite(span[0]) && span[0] > last + slack) || span[1] < first - slack)
        return wm_refuse("--time %s lies outside the snapshots, which run from %g to %g s", time, first,
                         last);
    wm_sequence_keep(snapshots, span[0], span[1]);
    return WM_OK;
}

wm_status wm_job_probe(const wm_invocation *invocation, wm_probe_tables *tables, const char **column) {
    const char *text = wm_argument(invocation, &wm_probe_option);
    if (!text)
        return wm_refuse("--probe NAME is needed; to list the probes: wavemote info %s",
                         wm_path_quote(wm_job_source(invocation)).text);
    const size_t length = strcspn(text, ".");
    *column = text[length] ? text + length + 1 : NULL;
    WM_TRY(wm_source_check(wm_job_source(invocation)));
    return wm_results_read_probes(wm_source_results(wm_job_source(invocation)).text,
                                  wm_path_print("%.*s", (int)length, text).text, tables);
}

wm_status wm_job_check_output(const char *path, const char *first, const char *second) {
    if (!path)
        return WM_OK;
    if (!wm_path_has_ending(path, first) && !(second && wm_path_has_ending(path, second)))
        return wm_refuse("the name '%s' must end in %s%s%s", path, first, second ? " or " : "",
                         second ? second : "");
    if (wm_path_is_folder(path))
        return wm_refuse("cannot write %s: it is a folder", path);
    return wm_path_is_folder(wm_path_parent(path).text)
               ? WM_OK
               : wm_refuse("cannot write %s: there is no folder %s", path, wm_path_parent(path).text);
}

wm_status wm_job_check_series(const char *path, const wm_sequence *snapshots) {
    for (size_t index = 0; index < snapshots->entries.count; index++)
        WM_TRY(wm_export_file_check(wm_job_path(path, snapshots, index).text));
    return WM_OK;
}

wm_path wm_job_path(const char *path, const wm_sequence *snapshots, size_t index) {
    const char *dot = strrchr(path, '.');
    return snapshots->entries.count == 1 ? wm_path_print("%s", path)
                                         : wm_path_print("%.*s_%06zu%s", (int)(dot - path), path,
                                                         snapshots->entries.items[index].number, dot);
}

wm_status wm_job_write(const char *path, wm_file_producer *produce, void *context) {
    if (path)
        return wm_export_file_produce(path, produce, context);
    WM_TRY(produce(stdout, context));
    return fflush(stdout) == 0 && !ferror(stdout) ? WM_OK : wm_fail("cannot write to standard output");
}

static wm_status print_probe(FILE *stream, void *table) {
    const wm_probe_table *probe = table;
    for (size_t column = 0; column < probe->column_count; column++)
        if (!wm_is_identifier(probe->columns[column].name))
            return wm_refuse("the probe '%s' has a column whose name is not an identifier", probe->name);
    wm_probe_csv_print(stream, table);
    return WM_OK;
}

wm_status wm_job_write_probe(const char *path, const wm_probe_table *table) {
    wm_probe_table copy = *table;
    return wm_job_write(path, print_probe, &copy);
}

wm_status wm_job_draw_probe(const wm_invocation *invocation, const char *path, const wm_probe_table *table,
                            const char *only) {
    wm_view view;
    WM_SCOPED(wm_canvas_close) wm_canvas canvas = {0};
    WM_TRY(wm_argument_view(invocation, 2, &view));
    WM_TRY(wm_probe_draw(table, only, view.width > 0 ? view.width : WM_DEFAULT_PICTURE_WIDTH, &canvas));
    return wm_export_file_produce(path, wm_png_write, &canvas);
}

const wm_option wm_preview_option = {0, "--preview", NULL, "FILE.png", "draw the set-up"};

wm_status wm_job_preview(const wm_invocation *invocation, const wm_case *description) {
    const char *path = wm_argument(invocation, &wm_preview_option);
    if (!path)
        return invocation->options.own.count == 0
                   ? WM_OK
                   : wm_refuse("%s needs --preview", invocation->options.own.items[0].option->name);
    wm_view view;
    WM_SCOPED(wm_canvas_close) wm_canvas canvas = {0};
    WM_TRY(wm_job_check_output(path, ".png", NULL));
    WM_TRY(wm_argument_view(invocation, description->dimensions, &view));
    WM_TRY(wm_draw_setup(description, &view, &canvas));
    return wm_export_file_produce(path, wm_png_write, &canvas);
}

typedef struct table_job {
    const wm_invocation *invocation;
    wm_selection_request request;
    wm_table_filler *fill;
    wm_table_format format;
    const wm_sequence_entry *entries;
    size_t count;
} table_job;

static wm_status write_tables(FILE *stream, void *context) {
    const table_job *job = context;
    wm_table_writer writer = {.stream = stream, .format = job->format};
    for (size_t index = 0; index < job->count; index++) {
        WM_SCOPED(wm_selection_close) wm_selection selection = {0};
        WM_TRY(wm_selection_open(job->entries[index].path, &job->request, &selection));
        WM_TRY(job->fill(job->invocation, &selection, &writer));
    }
    return WM_OK;
}

wm_status wm_job_write_tables(const wm_invocation *invocation, const char *path, bool without_id,
                              wm_table_filler *fill) {
    const char *fields[WM_MAX_COLUMNS + 1];
    table_job job = {.invocation = invocation,
                     .fill = fill,
                     .format = wm_path_has_ending(path, ".vtk") ? WM_TABLE_VTK : WM_TABLE_CSV,
                     .request = {.fields = fields,
                                 .condition = wm_argument(invocation, &wm_where_option),
                                 .without_id = without_id}};
    for (size_t *count = &job.request.field_count;
         *count < WM_COUNT(fields) &&
         (fields[*count] = wm_options_find(&invocation->options, &wm_field_option, *count));)
        ++*count;
    WM_TRY(wm_job_check_output(path, ".csv", ".vtk"));
    WM_SCOPED(wm_sequence_free) wm_sequence snapshots = {0};
    WM_TRY(wm_job_snapshots(invocation, fields[0], false, &snapshots));
    job.entries = snapshots.entries.items;
    job.count = job.format == WM_TABLE_VTK ? 1 : snapshots.entries.count;
    if (job.format != WM_TABLE_VTK)
        return wm_job_write(path, write_tables, &job);
    WM_TRY(wm_job_check_series(path, &snapshots));
    for (size_t index = 0; index < snapshots.entries.count; index++, job.entries++)
        WM_TRY(wm_job_write(wm_job_path(path, &snapshots, index).text, write_tables, &job));
    return WM_OK;
}
