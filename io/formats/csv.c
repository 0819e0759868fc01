// Finds the header and the rows of data among a file's records.
#include "io/formats/csv.h"

#include "engine/base/numbers.h"
#include "io/formats/csv_headings.h"
#include "io/formats/csv_number.h"
#include "io/formats/csv_records.h"
#include "io/formats/input_text.h"

#include <string.h>

typedef struct layout {
    const wm_csv_record *header, *units; // either may be NULL
    size_t first_row;
} layout;

static const char *cell_text(const wm_csv_records *records, const wm_csv_record *record, size_t column) {
    return record && column < record->width ? records->cells.items[record->first + column].text : "";
}

static size_t count_numbers(const wm_csv_records *records, const wm_csv_record *record) {
    size_t count = 0;
    for (size_t column = 0; column < record->width; column++)
        count += wm_csv_is_number(cell_text(records, record, column));
    return count;
}

static bool holds_names(const wm_csv_records *records, const wm_csv_record *record) {
    for (size_t column = 0; column < record->width; column++) {
        const char *text = cell_text(records, record, column);
        if (text[0] && !wm_csv_is_missing(text))
            return count_numbers(records, record) == 0;
    }
    return false;
}

static const char *unit_in_cell(wm_arena *arena, const char *text) {
    wm_csv_column parts = {0};
    return wm_csv_split_heading(arena, text, &parts) == WM_OK && !parts.name[0] ? parts.unit : text;
}

static bool holds_units(wm_arena *arena, const wm_csv_records *records, const wm_csv_record *record) {
    for (size_t column = 0; column < record->width; column++) {
        const char *text = cell_text(records, record, column), *unit = unit_in_cell(arena, text);
        if (unit == text && !wm_csv_is_unit(unit))
            return false;
    }
    return !record->is_comment && holds_names(records, record);
}

static const wm_csv_record *find_known_header(wm_arena *arena, const wm_csv_source *source,
                                              const wm_csv_records *records) {
    for (size_t row = 0; source->is_column_name && row < records->rows.count; row++) {
        const wm_csv_record *record = &records->rows.items[row];
        for (size_t column = 0; !record->is_comment && column < record->width; column++) {
            wm_csv_column heading = {0};
            if (wm_csv_split_heading(arena, cell_text(records, record, column), &heading) == WM_OK &&
                source->is_column_name(source->context, heading.name))
                return record;
        }
    }
    return NULL;
}

// The first row that is surely data: one that starts with a number, or else one that holds any. Rows of one
// cell come last, as they may be titles.
static size_t find_data(const wm_csv_records *records) {
    for (int pass = 0; pass < 3; pass++) {
        for (size_t row = 0; row < records->rows.count; row++) {
            const wm_csv_record *record = &records->rows.items[row];
            if (!record->is_comment && (record->width > 1 || pass == 2) &&
                (pass == 0 ? wm_csv_is_number(cell_text(records, record, 0))
                           : count_numbers(records, record) > 0))
                return row;
        }
    }
    return records->rows.count;
}

// The last row of names above `row`.
static const wm_csv_record *find_names(const wm_csv_records *records, size_t row, size_t least_width) {
    while (row-- > 0) {
        const wm_csv_record *record = &records->rows.items[row];
        if (!record->is_comment && record->width >= least_width && holds_names(records, record))
            return record;
    }
    return NULL;
}

static layout guess_layout(wm_arena *arena, const wm_csv_records *records, size_t data) {
    const wm_csv_record *rows = records->rows.items;
    const size_t least_width = WM_MIN(rows[data].width, 2);
    const wm_csv_record *header = find_names(records, data, least_width);
    if (header && holds_units(arena, records, header)) {
        const wm_csv_record *above = find_names(records, (size_t)(header - rows), header->width);
        header = above ? above : header;
    }
    if (header)
        return (layout){.header = header, .first_row = (size_t)(header - rows) + 1};
    // NumPy and gnuplot users put the header in a comment.
    if (data > 0 && rows[data - 1].is_comment && rows[data - 1].width == rows[data].width &&
        holds_names(records, &rows[data - 1]))
        return (layout){.header = &rows[data - 1], .first_row = data};
    size_t first = 0;
    while (first < data && (rows[first].is_comment || holds_names(records, &rows[first])))
        first++;
    return (layout){.first_row = first};
}

static wm_status find_layout(wm_arena *arena, const wm_csv_source *source, const wm_csv_records *records,
                             layout *found) {
    const wm_csv_record *rows = records->rows.items, *header = find_known_header(arena, source, records);
    const size_t data = find_data(records);
    if (header)
        *found = (layout){.header = header, .first_row = (size_t)(header - rows) + 1};
    else if (data < records->rows.count)
        *found = guess_layout(arena, records, data);
    else
        return wm_refuse_at((wm_location){.file = source->name}, "the table has no row with a number");
    if (found->header && found->first_row < records->rows.count &&
        holds_units(arena, records, &rows[found->first_row]))
        found->units = &rows[found->first_row++];
    return WM_OK;
}

static bool is_data(const wm_csv_records *records, const layout *found, const wm_csv_record *record) {
    // Files that were joined repeat their header.
    bool repeats = found->header != NULL;
    for (size_t column = 0; repeats && column < WM_MAX(record->width, found->header->width); column++)
        repeats = strcmp(cell_text(records, record, column), cell_text(records, found->header, column)) == 0;
    return !record->is_comment && !repeats;
}

static wm_status take_columns(const wm_csv_records *records, const layout *found, wm_csv_table *table) {
    const wm_csv_record *top = found->header ? found->header : &records->rows.items[found->first_row];
    wm_csv_column *columns = NULL;
    WM_TAKE(table->arena, columns, top->width);
    for (size_t index = 0; index < top->width; index++) {
        wm_csv_column *column = &columns[index];
        column->where = records->cells.items[top->first + index].where;
        WM_TRY(wm_csv_split_heading(table->arena, cell_text(records, found->header, index), column));
        const char *below = unit_in_cell(table->arena, cell_text(records, found->units, index));
        below = strcmp(below, "-") == 0 ? "" : below;
        if (below[0] && column->unit[0] && strcmp(below, column->unit) != 0)
            return wm_refuse_at(column->where, "'%s' has two units, '%s' and '%s'", column->name,
                                column->unit, below);
        column->unit = below[0] ? below : column->unit;
    }
    table->columns = columns;
    table->column_count = top->width;
    table->has_header = found->header != NULL;
    return WM_OK;
}

static wm_status take_rows(const wm_csv_records *records, const layout *found, wm_csv_table *table) {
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
        if (!is_data(records, found, record))
            continue;
        if (record->width > width)
            return wm_refuse_at(given[width].where, "this row has %zu cells, but line %d has %zu%s",
                                record->width, table->columns[0].where.line, width,
                                records->separator == ',' ? "; a comma inside a number needs quotes" : "");
        // Between spaces a gap leaves no trace, so the later cells would move to the wrong column.
        if (record->width < width && records->separator == ' ')
            return wm_refuse_at(given[0].where, "this row has %zu cells, but line %d has %zu", record->width,
                                table->columns[0].where.line, width);
        const wm_csv_cell empty = {"", {given[0].where.file, given[0].where.line, 0}};
        for (size_t column = 0; column < width; column++)
            *cells++ = column < record->width ? given[column] : empty;
        table->row_count++;
    }
    return table->row_count > 0 ? WM_OK : wm_refuse_at(table->columns[0].where, "no row follows the header");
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

static wm_status build_table(const wm_csv_source *source, wm_text *text, wm_csv_records *records,
                             wm_csv_table *table) {
    const char *name = wm_arena_print(table->arena, "%s", source->name);
    WM_TRY_MEMORY(name);
    if (source->size >= 4 && memcmp(source->bytes, "PK\3\4", 4) == 0)
        return wm_refuse_at((wm_location){.file = name}, "this is a workbook or an archive; save it as CSV");
    // Old Windows programs end a file with Ctrl-Z.
    const size_t size = source->size - (source->size > 0 && source->bytes[source->size - 1] == '\x1a');
    WM_TRY(wm_input_decode(name, source->bytes, size, text));
    WM_TRY(wm_csv_records_read(table->arena, name, wm_text_string(text), records));
    if (records->rows.count == 0)
        return wm_refuse_at((wm_location){.file = name}, "the table is empty");
    layout found = {0};
    WM_TRY(find_layout(table->arena, source, records, &found));
    WM_TRY(take_columns(records, &found, table));
    WM_TRY(take_rows(records, &found, table));
    find_decimal_marks(records->separator, table);
    return WM_OK;
}

wm_status wm_csv_parse(wm_arena *arena, const wm_csv_source *source, wm_csv_table *table) {
    *table = (wm_csv_table){.arena = arena};
    wm_text text = {0};
    wm_csv_records records = {0};
    const wm_status status = build_table(source, &text, &records, table);
    wm_csv_records_free(&records);
    wm_text_free(&text);
    return status;
}
