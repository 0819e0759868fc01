#include "io/csv/records.h"

#include "engine/util/text.h"
#include "io/csv/csv.h"
#include "io/csv/number.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLED_ROWS = 500 };

typedef struct splitter {
    wm_arena *arena;
    const char *at, *line_start;
    wm_location where;
    char separator;
    bool in_comment;
} splitter;

static bool ends_line(char character) {
    return character == '\0' || character == '\n' || character == '\r';
}

static bool is_padding(const splitter *split, char character) {
    return character == ' ' || (character == '\t' && split->separator != '\t');
}

static void skip_padding(splitter *split) {
    while (is_padding(split, *split->at))
        split->at++;
}

static void step(splitter *split) {
    const char passed = *split->at++;
    if (passed == '\n' || (passed == '\r' && *split->at != '\n')) {
        split->where.line++;
        split->line_start = split->at;
    }
}

static bool starts_remark(const char *at) {
    return (at[0] == ' ' || at[0] == '\t') && at[1] == '#' && at[2] == ' ';
}

static bool ends_cell(const splitter *split, const char *at) {
    if (ends_line(*at) || starts_remark(at))
        return true;
    if (split->separator != ' ')
        return *at == split->separator;
    // A unit in brackets belongs to the name before it.
    const char next = at[strspn(at, " \t")];
    return is_padding(split, *at) && next != '(' && next != '[';
}

static wm_status read_quoted(splitter *split, wm_csv_cell *cell) {
    const char *end = split->at + 1;
    while (*end && (end[0] != '"' || end[1] == '"'))
        end += end[0] == '"' ? 2 : 1;
    if (!*end)
        return wm_refuse_at(cell->where, "this quote is never closed");
    char *text = NULL;
    WM_TAKE(split->arena, text, end - split->at);
    size_t length = 0;
    for (step(split); split->at < end; step(split)) {
        split->at += *split->at == '"';
        if (length > 0 || *split->at != ' ')
            text[length++] = *split->at;
    }
    while (length > 0 && text[length - 1] == ' ')
        text[--length] = '\0';
    cell->text = text;
    for (split->at++; !ends_cell(split, split->at); split->at++)
        if (!is_padding(split, *split->at))
            return wm_refuse_at(cell->where, "text follows the closing quote of this cell");
    return WM_OK;
}

static wm_status read_cell(splitter *split, wm_csv_cell *cell) {
    skip_padding(split);
    cell->where = split->where;
    cell->where.column = (int)(split->at - split->line_start) + 1;
    if (*split->at == '"' && !split->in_comment)
        return read_quoted(split, cell);
    const char *start = split->at;
    while (!ends_cell(split, split->at))
        split->at++;
    size_t length = (size_t)(split->at - start);
    while (length > 0 && is_padding(split, start[length - 1]))
        length--;
    WM_TRY_MEMORY(cell->text = wm_arena_print(split->arena, "%.*s", (int)length, start));
    return WM_OK;
}

static wm_status read_record(splitter *split, wm_csv_records *records) {
    const char *start = split->at + strspn(split->at, " \t");
    split->in_comment = (*start == '#' && wm_csv_error_length(start) == 0) || strncmp(start, "```", 3) == 0;
    if (split->in_comment)
        split->at = start + strspn(start, "# \t");
    wm_csv_record record = {.first = records->cells.count,
                            .is_comment = split->in_comment,
                            .may_be_row = split->in_comment && start[1] != '#'};
    for (;; split->at++) {
        wm_csv_cell cell = {.text = ""};
        WM_TRY(read_cell(split, &cell));
        WM_APPEND(&records->cells, cell);
        if (records->cells.count - record.first > WM_MAX_CSV_COLUMNS)
            return wm_refuse_at(split->where, "this row has more than %d cells", WM_MAX_CSV_COLUMNS);
        if (records->cells.count > WM_MAX_CSV_CELLS)
            return wm_refuse_at(split->where, "the table has more than %d cells", WM_MAX_CSV_CELLS);
        if (cell.text[0])
            record.width = records->cells.count - record.first;
        if (ends_line(*split->at) || starts_remark(split->at))
            break;
    }
    const int rest = (int)strcspn(split->at, "\r\n");
    record.remark.where = split->where;
    if (rest > 0)
        WM_TRY_MEMORY(record.remark.text = wm_arena_print(split->arena, "%.*s", rest, split->at));
    split->at += rest;
    if (*split->at)
        step(split);
    // A spreadsheet puts quotes around a comment that holds its separator.
    record.is_quoted = !record.is_comment && strncmp(records->cells.items[record.first].text, "# ", 2) == 0;
    record.is_comment |= record.is_quoted;
    if (record.width > 0)
        WM_APPEND(&records->rows, record);
    return WM_OK;
}

static wm_status split_text(splitter split, size_t most_rows, wm_csv_records *records) {
    records->separator = split.separator;
    for (size_t rows = 0; *split.at && rows < most_rows; rows += !split.in_comment)
        WM_TRY(read_record(&split, records));
    return WM_OK;
}

const char *wm_csv_record_text(const wm_csv_records *records, const wm_csv_record *record, size_t column) {
    return record && column < record->width ? records->cells.items[record->first + column].text : "";
}

size_t wm_csv_record_count_numbers(const wm_csv_records *records, const wm_csv_record *record) {
    size_t count = 0;
    for (size_t column = 0; column < record->width; column++)
        count += wm_csv_is_number(wm_csv_record_text(records, record, column));
    return count;
}

// Rows with numbers in cells of their own count most. Rows of words decide where there are no others.
static size_t score_record(const wm_csv_records *records, const wm_csv_record *record) {
    if (record->is_comment || record->width < 2)
        return 0;
    for (size_t index = 0; index < record->width; index++) {
        const char *text = wm_csv_record_text(records, record, index);
        if (text[0] && strchr(",;", text[strlen(text) - 1]))
            return 0;
    }
    const size_t numbers = wm_csv_record_count_numbers(records, record);
    if (records->separator == ' ')
        return numbers >= 2 ? SAMPLED_ROWS : 0;
    return numbers > 0 ? SAMPLED_ROWS : 1;
}

static char choose_separator(splitter split) {
    char best = ',';
    size_t best_rows = 0, best_score = 0;
    for (const char *candidate = "\t;|, "; *candidate; candidate++) {
        WM_SCOPED(wm_arena_free) wm_arena arena = {0};
        WM_SCOPED(wm_csv_records_free) wm_csv_records records = {0};
        split.arena = &arena;
        split.separator = *candidate;
        // The rows before a mistake still tell the separator, and the real reading reports it.
        (void)split_text(split, SAMPLED_ROWS, &records);
        size_t score = 0;
        for (size_t row = 0; row < records.rows.count; row++)
            score += score_record(&records, &records.rows.items[row]);
        if (best_rows > 0 ? score / SAMPLED_ROWS > best_rows : score > best_score) {
            best = *candidate;
            best_score = score;
            best_rows = score / SAMPLED_ROWS;
        }
    }
    return best;
}

wm_status wm_csv_records_read(wm_arena *arena, const char *name, const char *text, wm_csv_records *records) {
    splitter split = {.arena = arena, .at = text, .line_start = text, .where = {name, 1, 1}};
    if (strncmp(text, "sep=", 4) == 0 && !ends_line(text[4]) && ends_line(text[5])) {
        split.separator = text[4];
        split.at += 5;
    } else {
        split.separator = choose_separator(split);
    }
    return split_text(split, (size_t)-1, records);
}

void wm_csv_records_free(wm_csv_records *records) {
    free(records->cells.items);
    free(records->rows.items);
    *records = (wm_csv_records){0};
}
