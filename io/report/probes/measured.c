#include "io/report/probes/measured.h"

#include "engine/util/words.h"
#include "io/charts/quantity.h"
#include "io/csv/csv.h"
#include "io/csv/number.h"
#include "io/files/files.h"

#include <math.h>
#include <string.h>

typedef struct matching {
    wm_arena *arena;
    const wm_compare_case *compare;
    const wm_curves *curves;
    wm_csv_table table;
    bool *is_taken; // of each column of the file: it is the axis or a filter
    const double *axis;
    wm_measured_list *list;
} matching;

static wm_label file_columns(const matching *work) {
    wm_label names = {""};
    for (size_t column = 0; column < work->table.column_count; column++)
        names = wm_label_join(names, work->table.has_header ? work->table.columns[column].name
                                                            : wm_label_print("%zu", column + 1).text);
    return names;
}

static wm_label probe_columns(const matching *work) {
    wm_label names = {""};
    for (size_t index = 0; index < work->curves->count; index++)
        names = wm_label_join(names, work->curves->items[index].name);
    return names;
}

static wm_status find_column(const matching *work, const char *name, wm_location where, size_t *column) {
    if (wm_csv_find_column_or_number(&work->table, name, column))
        return WM_OK;
    return wm_refuse_at(where, "%s has no column '%.80s'; its columns are %s", work->compare->file.name, name,
                        file_columns(work).text);
}

static wm_status apply_filter(matching *work, const wm_compare_filter *filter) {
    wm_csv_table *table = &work->table;
    size_t column;
    bool *is_kept;
    WM_TRY(find_column(work, filter->column, filter->where, &column));
    WM_TAKE(work->arena, is_kept, table->row_count);
    for (size_t row = 0; row < table->row_count; row++)
        is_kept[row] = strcmp(wm_csv_cell_at(table, row, column)->text, filter->text) == 0;
    WM_TRY(wm_csv_keep_rows(table, is_kept));
    if (table->row_count == 0)
        return wm_refuse_at(filter->where, "no row of %s has '%.80s' in the column '%.80s'",
                            work->compare->file.name, filter->text, filter->column);
    work->is_taken[column] = true;
    return WM_OK;
}

static wm_status check_dimension(const wm_compare_number *number, const wm_curve *curve,
                                 wm_dimension needed) {
    if (!number->has_unit || wm_dimension_compatible(number->dimension, needed))
        return WM_OK;
    return wm_refuse_at(number->where, "this is %s, but the probe's '%s' is %s",
                        wm_dimension_describe(number->dimension).characters, curve->name,
                        wm_dimension_describe(needed).characters);
}

static wm_status read_column(const matching *work, size_t column, const wm_compare_column *how,
                             const wm_curve *curve, const double **values) {
    double unit_size;
    wm_dimension dimension;
    WM_TRY(wm_csv_quantity("1", curve->unit, &unit_size, &dimension));
    WM_TRY(check_dimension(&how->scale, curve, dimension));
    WM_TRY(check_dimension(&how->offset, curve, dimension));
    const double *written;
    double *scaled;
    WM_TRY(wm_csv_read_column(&work->table, column, how->scale.has_unit ? &WM_PURE_NUMBER : &dimension,
                              &written));
    WM_TAKE(work->arena, scaled, work->table.row_count);
    for (size_t row = 0; row < work->table.row_count; row++)
        scaled[row] = (written[row] * how->scale.value + how->offset.value) / unit_size;
    *values = scaled;
    return WM_OK;
}

// Gives the first of them.
static size_t count_free_columns(const matching *work, size_t *first) {
    size_t count = 0;
    for (size_t column = work->table.column_count; column-- > 0;)
        if (!work->is_taken[column] &&
            (work->table.is_version_1 || !wm_csv_names_notes(work->table.columns[column].name)))
            *first = column, count++;
    return count;
}

static wm_status read_axis(matching *work) {
    const wm_compare_column *how = &work->compare->axis;
    size_t column = 0;
    if (how->name)
        WM_TRY(find_column(work, how->name, how->where, &column));
    else if (!wm_csv_find_column(&work->table, work->curves->axis.name, &column))
        count_free_columns(work, &column);
    if (!how->name)
        WM_TRY(wm_csv_refuse_row_numbers(&work->table, column, "name the right one with 'axis'"));
    work->is_taken[column] = true;
    return read_column(work, column, how, &work->curves->axis, &work->axis);
}

static wm_status add_measured(const matching *work, size_t column, const wm_curve *of) {
    const wm_compare_case *compare = work->compare;
    wm_measured measured = {.label = compare->label, .of = of, .count = work->table.row_count};
    if (!measured.label)
        WM_TRY_MEMORY(measured.label = wm_arena_print(work->arena, "%s%s%s", work->table.columns[column].name,
                                                      work->table.has_header ? " in " : "",
                                                      wm_path_name(compare->file.name)));
    const double *values;
    size_t *order;
    WM_TRY(read_column(work, column, &compare->values, of, &values));
    WM_TRY(wm_order_by(work->arena, work->axis, 1, measured.count, &order));
    while (measured.count > 0 && isnan(work->axis[order[measured.count - 1]]))
        measured.count--;
    WM_TRY(wm_gather(work->arena, work->axis, 1, order, measured.count, &measured.axis));
    WM_TRY(wm_gather(work->arena, values, 1, order, measured.count, &measured.values));
    WM_APPEND(work->list, measured);
    return WM_OK;
}

// Leaves it NULL if the probe has several columns and the case names none.
static wm_status choose_curve(const matching *work, const wm_curve **of) {
    const wm_compare_case *compare = work->compare;
    const wm_curves *curves = work->curves;
    const char *name = compare->of ? compare->of : compare->values.name;
    *of = curves->count == 1 && !compare->of ? curves->items : NULL;
    for (size_t index = 0; name && index < curves->count; index++)
        *of = wm_same_word(curves->items[index].name, name) ? &curves->items[index] : *of;
    if (*of || !name)
        return WM_OK;
    if (compare->of)
        return wm_refuse_at(compare->of_where, "the probe '%s' has no column '%.80s'; its columns are %s",
                            curves->name, name, probe_columns(work).text);
    return wm_refuse_at(compare->where, "'compare' needs 'of' to say which column of '%s' was measured: %s",
                        curves->name, probe_columns(work).text);
}

static wm_status match_one(const matching *work, const wm_curve *of) {
    const wm_compare_column *how = &work->compare->values;
    size_t column = 0;
    if (how->name)
        WM_TRY(find_column(work, how->name, how->where, &column));
    else if (!wm_csv_find_column(&work->table, of->name, &column) &&
             !(wm_csv_find_column(&work->table, work->curves->name, &column) && !work->is_taken[column]) &&
             count_free_columns(work, &column) != 1)
        return wm_refuse_at(how->where, "'compare' needs 'column' to say which column of %s holds '%s': %s",
                            work->compare->file.name, of->name, file_columns(work).text);
    return add_measured(work, column, of);
}

static wm_status match_by_names(const matching *work) {
    const size_t before = work->list->count;
    for (size_t index = 0, column = 0; index < work->curves->count; index++)
        if (wm_csv_find_column(&work->table, work->curves->items[index].name, &column))
            WM_TRY(add_measured(work, column, &work->curves->items[index]));
    if (work->list->count > before)
        return WM_OK;
    return wm_refuse_at(
        work->compare->where,
        "no column of %s (%s) is named like one of '%s' (%s); say which with 'column' and 'of'",
        work->compare->file.name, file_columns(work).text, work->curves->name, probe_columns(work).text);
}

static wm_status match(matching *work, bool is_version_1) {
    const wm_input_file *file = &work->compare->file;
    const wm_csv_source source = {
        .name = file->name, .bytes = file->bytes, .size = file->size, .is_version_1 = is_version_1};
    WM_TRY(wm_csv_parse(work->arena, &source, &work->table));
    WM_TAKE(work->arena, work->is_taken, work->table.column_count);
    for (size_t index = 0; index < work->compare->filter_count; index++)
        WM_TRY(apply_filter(work, &work->compare->filters[index]));
    WM_TRY(read_axis(work));
    const wm_curve *of;
    WM_TRY(choose_curve(work, &of));
    WM_TRY(of ? match_one(work, of) : match_by_names(work));
    return wm_csv_check_rows(&work->table);
}

wm_status wm_measured_load(wm_arena *arena, const wm_case *description, const wm_curves *curves,
                           wm_measured_list *list) {
    for (size_t index = 0; index < description->comparison_count; index++) {
        matching work = {
            .arena = arena, .compare = &description->comparisons[index], .curves = curves, .list = list};
        if (strcmp(work.compare->probe, curves->name) == 0)
            WM_TRY(match(&work, description->is_version_1));
    }
    return WM_OK;
}

wm_status wm_measured_check(const wm_case *description, const wm_probe_tables *probes) {
    for (size_t index = 0; description->comparison_count && index < probes->list.count; index++) {
        WM_SCOPED(wm_arena_free) wm_arena arena = {0};
        wm_curves curves;
        WM_SCOPED(wm_list_free) wm_measured_list list = {0};
        WM_TRY(wm_curves_make(&arena, probes->list.items[index], &curves));
        WM_TRY(wm_measured_load(&arena, description, &curves, &list));
    }
    return WM_OK;
}
