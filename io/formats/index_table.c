#include "io/formats/index_table.h"

#include "engine/util/words.h"
#include "io/csv/csv.h"
#include "io/csv/number.h"

#include <math.h>
#include <stdlib.h>

#define NO_COLUMN SIZE_MAX

// With the unit that each has if the table names none. `wl` is as in refractiveindex.info's files.
static const struct {
    const char *name, *unit;
} axis_names[] = {{"wavelength", NULL}, {"lambda", NULL}, {"λ", NULL},      {"wl", "um"},
                  {"frequency", "Hz"},  {"f", "Hz"},      {"energy", NULL}, {"photon energy", NULL}};

typedef struct table_layout {
    wm_csv_table csv;
    size_t axis, n, k;
    wm_dimension dimension; // of the axis
} table_layout;

static bool is_heading(const void *context, const char *name) {
    (void)context;
    return wm_same_word(name, "n");
}

static size_t find_column(const wm_csv_table *csv, const char *name, const char *other_name) {
    size_t column = 0;
    return wm_csv_find_column(csv, name, &column) || wm_csv_find_column(csv, other_name, &column) ? column
                                                                                                  : NO_COLUMN;
}

static wm_status find_columns(table_layout *table) {
    const wm_csv_table *csv = &table->csv;
    table->n = csv->has_header ? find_column(csv, "n", "refractive index") : 1;
    table->k = csv->has_header ? find_column(csv, "k", "extinction coefficient") : 2;
    table->k = table->k < csv->column_count ? table->k : NO_COLUMN;
    while (table->axis == table->n || table->axis == table->k)
        table->axis++;
    size_t used = 0;
    for (size_t column = 0; column < csv->column_count; column++)
        used += !csv->has_header || csv->columns[column].name[0];
    // A third column by another name may well be the loss, which must not be lost.
    if (table->n >= csv->column_count || table->axis >= csv->column_count ||
        (table->k == NO_COLUMN && used > 2) || (!csv->has_header && used > 3))
        return wm_refuse_at(csv->columns[0].where,
                            "the table needs columns such as 'wavelength (nm)', 'n' and 'k'");
    return WM_OK;
}

static wm_status find_unit(table_layout *table, const char *given) {
    wm_csv_table *csv = &table->csv;
    const wm_csv_column *axis = &csv->columns[table->axis];
    const char *unit = axis->unit[0] ? axis->unit : NULL;
    for (size_t index = 0; index < WM_COUNT(axis_names); index++) {
        size_t column = 0;
        if (!wm_csv_find_column(csv, axis_names[index].name, &column))
            continue;
        axis = &csv->columns[table->axis = column];
        unit = axis->unit[0] ? axis->unit : wm_csv_unit_after(axis->name, axis_names[index].name);
        given = given ? given : axis_names[index].unit;
        break;
    }
    WM_TRY(wm_csv_refuse_row_numbers(csv, table->axis, "head the right one as 'wavelength (nm)'"));
    wm_csv_number first;
    if (!unit && wm_csv_number_scan(csv->cells[table->axis].text, &first) && first.unit[0])
        WM_TRY_MEMORY(unit = wm_arena_print(csv->arena, "%s", first.unit));
    unit = unit ? unit : given;
    if (!unit)
        return wm_refuse_at(
            axis->where, "column %zu has no unit; head it as 'wavelength (nm)', or give the table a 'unit'",
            table->axis + 1);
    double one = 0;
    WM_TRY(wm_error_place(wm_csv_quantity("1", unit, &one, &table->dimension), axis->where));
    if (!wm_dimension_equal(table->dimension, WM_LENGTH) &&
        !wm_dimension_equal(table->dimension, WM_FREQUENCY))
        return wm_refuse_at(axis->where, "'%s' is no unit of wavelength, frequency or photon energy", unit);
    wm_csv_column *columns = NULL;
    WM_COPY(csv->arena, columns, csv->columns, csv->column_count);
    csv->columns = columns;
    columns[table->axis].unit = unit;
    return WM_OK;
}

int wm_index_samples_by_frequency(const void *first, const void *second) {
    const double a = ((const wm_index_sample *)first)->frequency,
                 b = ((const wm_index_sample *)second)->frequency;
    return (a > b) - (a < b);
}

wm_status wm_index_sample_check(const wm_index_sample *sample, wm_location where) {
    if (!(sample->frequency > 1e-6 && sample->frequency < 1e24))
        return wm_refuse_at(where, "this row needs a wavelength or a frequency above 0");
    if (!(sample->n >= 0 && sample->n < 1e9 && fabs(sample->k) < 1e9 && sample->n + fabs(sample->k) > 1e-9))
        return wm_refuse_at(where, "this row needs finite values, and an index above 0");
    return sample->k >= 0 ? WM_OK
                          : wm_refuse_at(where, "k is negative here, which would be gain; a loss has k > 0");
}

// Reads a run of rows. Without a column, n is 1 and k is 0.
static wm_status read_rows(table_layout table, size_t first, size_t count, wm_index_sample **samples) {
    wm_csv_table *csv = &table.csv;
    const double *axis = NULL, *n = NULL, *k = NULL;
    csv->cells += first * csv->column_count;
    csv->row_count = count;
    if (count < 2)
        return wm_refuse_at(csv->columns[0].where, "the table needs two rows or more");
    WM_TRY(wm_csv_read_column(csv, table.axis, &table.dimension, &axis));
    WM_TRY(table.n == NO_COLUMN ? WM_OK : wm_csv_read_column(csv, table.n, &WM_PURE_NUMBER, &n));
    WM_TRY(table.k == NO_COLUMN ? WM_OK : wm_csv_read_column(csv, table.k, &WM_PURE_NUMBER, &k));
    WM_TRY(wm_csv_check_rows(csv));
    WM_TAKE(csv->arena, *samples, count);
    const bool is_wavelength = wm_dimension_equal(table.dimension, WM_LENGTH);
    for (size_t row = 0; row < count; row++) {
        (*samples)[row] = (wm_index_sample){is_wavelength ? WM_LIGHT_SPEED / axis[row] : axis[row],
                                            n ? n[row] : 1, k ? k[row] : 0};
        WM_TRY(wm_index_sample_check(&(*samples)[row], csv->cells[row * csv->column_count].where));
    }
    qsort(*samples, count, sizeof **samples, wm_index_samples_by_frequency);
    if ((*samples)[0].frequency == (*samples)[count - 1].frequency)
        return wm_refuse_at(csv->columns[0].where, "all rows of the table are at one frequency");
    return WM_OK;
}

// Keeps the samples that lie within the run of losses, and gives them its k.
static size_t join_losses(wm_index_sample *samples, size_t count, const wm_index_sample *losses,
                          size_t loss_count) {
    size_t kept = 0, above = 1;
    for (size_t index = 0; index < count; index++) {
        wm_index_sample sample = samples[index];
        if (sample.frequency < losses[0].frequency || sample.frequency > losses[loss_count - 1].frequency)
            continue;
        while (losses[above].frequency < sample.frequency)
            above++;
        const wm_index_sample *low = &losses[above - 1], *high = &losses[above];
        const double gap = high->frequency - low->frequency;
        sample.k = gap > 0 ? low->k + (high->k - low->k) * (sample.frequency - low->frequency) / gap : low->k;
        samples[kept++] = sample;
    }
    return kept;
}

wm_status wm_index_table_parse(const wm_input_file *file, bool is_version_1, const char *unit,
                               wm_arena *arena, wm_index_sample **samples, size_t *count) {
    table_layout table = {0};
    const wm_csv_table *csv = &table.csv;
    WM_TRY(wm_csv_parse(arena,
                        &(wm_csv_source){file->name, file->bytes, file->size, is_heading, NULL, is_version_1},
                        &table.csv));
    WM_TRY(find_columns(&table));
    WM_TRY(find_unit(&table, unit));
    // The rows of k may follow those of n, under a header of their own.
    for (*count = 0; *count < csv->row_count; ++*count)
        if (table.k == NO_COLUMN && wm_same_word(csv->cells[*count * csv->column_count + table.n].text, "k"))
            break;
    WM_TRY(read_rows(table, 0, *count, samples));
    if (*count == csv->row_count)
        return WM_OK;
    const size_t loss_count = csv->row_count - *count - 1;
    wm_index_sample *losses = NULL;
    table.k = table.n;
    table.n = NO_COLUMN;
    WM_TRY(read_rows(table, *count + 1, loss_count, &losses));
    *count = join_losses(*samples, *count, losses, loss_count);
    return *count > 1 && (*samples)[0].frequency < (*samples)[*count - 1].frequency
               ? WM_OK
               : wm_refuse_at(csv->columns[0].where, "the rows of n and those of k have no band in common");
}
