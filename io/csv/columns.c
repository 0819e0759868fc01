// Reads the values of a table that has been parsed.
#include "io/csv/csv.h"

#include "engine/util/words.h"
#include "io/csv/headings.h"
#include "io/csv/number.h"
#include "io/csv/remarks.h"

#include <math.h>
#include <string.h>

static wm_status check_decimal_mark(const wm_csv_table *table, const wm_csv_cell *cell,
                                    const wm_csv_number *number) {
    if (!number->is_ambiguous || !(number->mark == '.' ? table->may_use_comma : table->may_use_point))
        return WM_OK;
    return wm_refuse_at(cell->where,
                        "the '%c' in '%s' may be a decimal mark or part thousands; add a 0 at the end for "
                        "the first, or leave the mark out for the second",
                        number->mark, cell->text);
}

static wm_status read_value(const wm_csv_table *table, const wm_csv_cell *cell, const char *column_unit,
                            double *value, wm_dimension *dimension, bool *has_unit) {
    wm_csv_number number;
    if (!wm_csv_number_scan(cell->text, &number))
        return wm_refuse_at(cell->where, "'%.60s' is not a number; start a line of remarks with '#'",
                            cell->text);
    WM_TRY(check_decimal_mark(table, cell, &number));
    const char *unit = number.unit[0] ? number.unit : column_unit;
    WM_TRY(wm_error_place(wm_csv_quantity(number.digits, unit, value, dimension), cell->where));
    if (!isfinite(*value))
        return wm_refuse_at(cell->where, "'%.60s' is too large a number", cell->text);
    *has_unit = !wm_dimension_equal(*dimension, WM_PURE_NUMBER) || strcmp(unit, "%") == 0;
    return WM_OK;
}

wm_status wm_csv_read_column(const wm_csv_table *table, size_t column, const wm_dimension *needed,
                             const double **values) {
    const char *unit = wm_csv_heading_unit(&table->columns[column], needed);
    WM_TRY(wm_csv_lower_unit(table->arena, needed, &unit));
    double *numbers = NULL, one = 0;
    wm_dimension dimension, first_dimension;
    WM_TRY(wm_error_place(wm_csv_quantity("1", unit, &one, &dimension), table->columns[column].where));
    if (needed && !wm_dimension_equal(dimension, WM_PURE_NUMBER) &&
        !wm_dimension_compatible(dimension, *needed))
        return wm_refuse_at(table->columns[column].where, "the unit '%s' is for %s, but %s is needed", unit,
                            wm_dimension_describe(dimension).characters,
                            wm_dimension_describe(*needed).characters);
    WM_TAKE(table->arena, numbers, table->row_count);
    *values = numbers;
    table->is_read[column] = true;
    const wm_csv_cell *with_unit = NULL, *without_unit = NULL;
    for (size_t row = 0; row < table->row_count; row++) {
        const wm_csv_cell *cell = wm_csv_cell_at(table, row, column);
        numbers[row] = NAN;
        if (!cell->text[0] || wm_csv_is_missing(cell->text))
            continue;
        bool has_unit = false;
        WM_TRY(read_value(table, cell, unit, &numbers[row], &dimension, &has_unit));
        if (has_unit && !needed) {
            first_dimension = dimension;
            needed = &first_dimension;
        }
        if (has_unit && !wm_dimension_compatible(dimension, *needed))
            return wm_refuse_at(cell->where, "'%s' is %s here, but %s is needed", cell->text,
                                wm_dimension_describe(dimension).characters,
                                wm_dimension_describe(*needed).characters);
        with_unit = has_unit ? cell : with_unit;
        without_unit = !has_unit && numbers[row] != 0 ? cell : without_unit;
        if (with_unit && without_unit)
            return wm_refuse_at(without_unit->where, "'%s' has no unit, though '%s' in its column has one",
                                without_unit->text, with_unit->text);
    }
    if (!without_unit || !needed || unit[0])
        return WM_OK;
    WM_TRY(wm_csv_refuse_hidden_unit(&table->columns[column], *needed));
    return wm_csv_refuse_unit_in_remarks(table, column, *needed);
}

wm_status wm_csv_read_text(const wm_csv_table *table, size_t row, size_t column, const char **text) {
    const wm_csv_cell *cell = wm_csv_cell_at(table, row, column);
    const wm_csv_column *heading = &table->columns[column];
    wm_csv_number number;
    *text = cell->text;
    table->is_read[column] = true;
    if (!cell->text[0] || wm_same_word(cell->text, "nan"))
        return wm_refuse_at(cell->where, "this row has no value for '%s'", heading->name);
    if (cell->text[0] == '(' && strcmp(cell->text + 1 + strspn(cell->text + 1, "0123456789.,"), ")") == 0)
        return wm_refuse_at(cell->where,
                            "'%.60s' may mean a negative number; write it with or without a minus sign",
                            cell->text);
    if (!wm_csv_number_scan(cell->text, &number))
        return heading->unit[0]
                   ? wm_refuse_at(cell->where, "'%.60s' is not a number in %s", cell->text, heading->unit)
                   : WM_OK;
    WM_TRY(check_decimal_mark(table, cell, &number));
    if (!wm_csv_is_unit(heading->unit))
        return wm_error_place(WM_BAD_INPUT, heading->where);
    return wm_csv_quantity_text(table->arena, number.digits, number.unit[0] ? number.unit : heading->unit,
                                text);
}
