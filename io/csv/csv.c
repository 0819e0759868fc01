// Makes a table of a file's records.
#include "io/csv/csv.h"

#include "engine/util/numbers.h"
#include "io/csv/headings.h"
#include "io/csv/layout.h"
#include "io/csv/number.h"
#include "io/files/input_text.h"

#include <string.h>

static bool is_data(const wm_csv_table *table, const wm_csv_records *records, const wm_csv_layout *found,
                    const wm_csv_record *record) {
    // Files that were joined repeat their header.
    bool repeats = found->header != NULL;
    for (size_t column = 0; repeats && column < WM_MAX(record->width, found->header->width); column++)
        repeats = strcmp(wm_csv_record_text(records, record, column),
                         wm_csv_record_text(records, found->header, column)) == 0;
    const bool is_labelled =
        record->is_quoted && !table->is_version_1 && wm_csv_record_count_numbers(records, record) > 0;
    return (!record->is_comment || is_labelled) && !repeats;
}

// As in `run # 2,0.1,0.2`.
static bool has_cells_in_remark(const wm_csv_records *records, const wm_csv_record *record) {
    const char *cells = record->remark.text ? strchr(record->remark.text, records->separator) : NULL;
    return cells && strpbrk(cells, "0123456789");
}

static wm_status take_columns(const wm_csv_records *records, const wm_csv_layout *found,
                              wm_csv_table *table) {
    const wm_csv_record *top = found->header ? found->header : &records->rows.items[found->first_row];
    wm_csv_column *columns = NULL;
    WM_TAKE(table->arena, columns, top->width);
    WM_TAKE(table->arena, table->is_read, top->width);
    for (size_t index = 0; index < top->width; index++) {
        wm_csv_column *column = &columns[index];
        column->where = records->cells.items[top->first + index].where;
        WM_TRY(wm_csv_split_heading(table->arena, wm_csv_record_text(records, found->header, index), column));
        const char *below =
            wm_csv_unit_in_cell(table->arena, wm_csv_record_text(records, found->units, index));
        below = strcmp(below, "-") == 0 ? "" : below;
        if (below[0] && column->unit[0] && strcmp(below, column->unit) != 0)
            return wm_refuse_at(column->where, "'%s' has two units, '%s' and '%s'", column->name,
                                column->unit, below);
        column->unit = below[0] ? below : column->unit;
        WM_TRY(wm_csv_lower_unit(table->arena, NULL, &column->unit));
    }
    table->columns = columns;
    table->column_count = top->width;
    table->has_header = found->header != NULL;
    return WM_OK;
}

static wm_status take_rows(const wm_csv_records *records, const wm_csv_layout *found, wm_csv_table *table) {
    const size_t width = table->column_count;
    const size_t most = (records->rows.count - found->first_row) * width;
    if (most > WM_MAX_CSV_CELLS)
        return wm_refuse_at(table->columns[0].where, "the table has more than %d cells", WM_MAX_CSV_CELLS);
    wm_csv_cell *cells = NULL;
    WM_TAKE(table->arena, cells, most);
    table->cells = cells;
    for (size_t row = found->first_row; row < records->rows.count; row++) {
        const wm_csv_record *record = &records->rows.items[row];
        const wm_csv_cell *given = &records->cells.items[record->first];
        if (!is_data(table, records, found, record))
            continue;
        if (record->width > width)
            return wm_refuse_at(given[width].where, "this row has %zu cells, but line %d has %zu%s",
                                record->width, table->columns[0].where.line, width,
                                records->separator == ',' ? "; a comma inside a number needs quotes" : "");
        // Between spaces a gap leaves no trace, so the later cells would move to the wrong column.
        if (record->width < width && records->separator == ' ')
            return wm_refuse_at(given[0].where, "this row has %zu cells, but line %d has %zu", record->width,
                                table->columns[0].where.line, width);
        if (record->width < width && !table->is_version_1 && has_cells_in_remark(records, record))
            return wm_refuse_at(given[record->width - 1].where,
                                "the '#' in this row may start a comment or belong to a cell; put that cell "
                                "in quotes, or the comment on a line of its own");
        const wm_csv_cell empty = {"", {given[0].where.file, given[0].where.line, 0}};
        for (size_t column = 0; column < width; column++)
            *cells++ = column < record->width ? given[column] : empty;
        table->row_count++;
    }
    return table->row_count > 0 ? WM_OK : wm_refuse_at(table->columns[0].where, "no row follows the header");
}

static wm_status add_remark(const wm_csv_cell *given, size_t width, bool may_be_row, wm_csv_remark *remarks,
                            wm_csv_table *table) {
    remarks[table->remark_count] = (wm_csv_remark){NULL, width, may_be_row};
    WM_COPY(table->arena, remarks[table->remark_count++].cells, given, width);
    return WM_OK;
}

static wm_status take_remarks(const wm_csv_records *records, const wm_csv_layout *found,
                              wm_csv_table *table) {
    const wm_csv_record *rows = records->rows.items, *end = rows + records->rows.count;
    size_t most = found->first_row;
    for (const wm_csv_record *row = rows; row < end; row++)
        most += (size_t)row->is_comment + (row->remark.text != NULL);
    wm_csv_remark *remarks = NULL;
    WM_TAKE(table->arena, remarks, most);
    table->remarks = remarks;
    for (const wm_csv_record *row = rows; row < end; row++) {
        // Between spaces any sentence has cells.
        const bool may_be_row = row->may_be_row && (!found->header || row > found->header) &&
                                (records->separator != ' ' || row->width == table->column_count);
        if (row != found->header && row != found->units && (row->is_comment || row < &rows[found->first_row]))
            WM_TRY(add_remark(&records->cells.items[row->first], row->width, may_be_row, remarks, table));
        WM_TRY(row->remark.text ? add_remark(&row->remark, 1, false, remarks, table) : WM_OK);
    }
    return WM_OK;
}

static void find_decimal_marks(char separator, wm_csv_table *table) {
    bool has_point = false, has_comma = false;
    for (size_t index = 0; index < table->row_count * table->column_count; index++) {
        wm_csv_number number;
        if (wm_csv_number_scan(table->cells[index].text, &number) && !number.is_ambiguous) {
            has_point |= number.mark == '.';
            has_comma |= number.mark == ',';
        }
    }
    // Semicolons come from places that write decimal commas.
    table->may_use_point = has_point || !has_comma;
    table->may_use_comma = has_comma || (!has_point && separator == ';');
}

wm_status wm_csv_parse(wm_arena *arena, const wm_csv_source *source, wm_csv_table *table) {
    *table = (wm_csv_table){.arena = arena, .is_version_1 = source->is_version_1};
    WM_SCOPED(wm_text_free) wm_text text = {0};
    WM_SCOPED(wm_csv_records_free) wm_csv_records records = {0};
    const char *name = wm_arena_print(arena, "%s", source->name);
    WM_TRY_MEMORY(name);
    if (source->size >= 4 && memcmp(source->bytes, "PK\3\4", 4) == 0)
        return wm_refuse_at((wm_location){.file = name}, "this is a workbook or an archive; save it as CSV");
    // Old Windows programs end a file with Ctrl-Z.
    const size_t size = source->size - (source->size > 0 && source->bytes[source->size - 1] == '\x1a');
    WM_TRY(wm_input_decode(name, source->bytes, size, &text));
    WM_TRY(wm_csv_records_read(arena, name, wm_text_string(&text), &records));
    if (records.rows.count == 0)
        return wm_refuse_at((wm_location){.file = name}, "the table is empty");
    wm_csv_layout found = {0};
    WM_TRY(wm_csv_layout_find(arena, source, &records, &found));
    WM_TRY(take_columns(&records, &found, table));
    WM_TRY(take_rows(&records, &found, table));
    find_decimal_marks(records.separator, table);
    return source->is_version_1 ? WM_OK : take_remarks(&records, &found, table);
}

wm_status wm_csv_keep_rows(wm_csv_table *table, const bool *is_kept) {
    wm_csv_cell *cells = NULL;
    size_t kept = 0;
    WM_TAKE(table->arena, cells, table->row_count * table->column_count);
    for (size_t row = 0; row < table->row_count; row++)
        if (is_kept[row])
            memcpy(&cells[kept++ * table->column_count], wm_csv_cell_at(table, row, 0),
                   table->column_count * sizeof *cells);
    table->cells = cells;
    table->row_count = kept;
    return WM_OK;
}
