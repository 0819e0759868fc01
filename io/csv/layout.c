#include "io/csv/layout.h"

#include "engine/util/numbers.h"
#include "io/csv/headings.h"
#include "io/csv/number.h"

#include <string.h>

static bool holds_names(const wm_csv_records *records, const wm_csv_record *record) {
    for (size_t column = 0; column < record->width; column++) {
        const char *text = wm_csv_record_text(records, record, column);
        if (text[0] && !wm_csv_is_missing(text))
            return wm_csv_record_count_numbers(records, record) == 0;
    }
    return false;
}

static bool holds_units(wm_arena *arena, const wm_csv_records *records, const wm_csv_record *record) {
    for (size_t column = 0; column < record->width; column++) {
        const char *text = wm_csv_record_text(records, record, column),
                   *unit = wm_csv_unit_in_cell(arena, text);
        if (unit == text && !wm_csv_is_unit(unit))
            return false;
    }
    return !record->is_comment && holds_names(records, record);
}

static bool holds_known_name(wm_arena *arena, const wm_csv_source *source, const wm_csv_records *records,
                             const wm_csv_record *record) {
    for (size_t column = 0; source->is_column_name && column < record->width; column++) {
        wm_csv_column heading = {0};
        if (wm_csv_split_heading(arena, wm_csv_record_text(records, record, column), &heading) == WM_OK &&
            source->is_column_name(source->context, heading.name))
            return true;
    }
    return false;
}

static const wm_csv_record *find_known_header(wm_arena *arena, const wm_csv_source *source,
                                              const wm_csv_records *records) {
    for (const wm_csv_record *row = records->rows.items; row < records->rows.items + records->rows.count;
         row++)
        if (!row->is_comment && holds_known_name(arena, source, records, row))
            return row;
    return NULL;
}

// The first row that is surely data: one that starts with a number, or else one that holds any. Rows of one
// cell come last, as they may be titles.
static size_t find_data(const wm_csv_records *records) {
    for (int pass = 0; pass < 3; pass++) {
        for (size_t row = 0; row < records->rows.count; row++) {
            const wm_csv_record *record = &records->rows.items[row];
            if (!record->is_comment && (record->width > 1 || pass == 2) &&
                (pass == 0 ? wm_csv_is_number(wm_csv_record_text(records, record, 0))
                           : wm_csv_record_count_numbers(records, record) > 0))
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

static wm_csv_layout guess_layout(wm_arena *arena, const wm_csv_records *records, size_t data) {
    const wm_csv_record *rows = records->rows.items;
    const size_t least_width = WM_MIN(rows[data].width, 2);
    const wm_csv_record *header = find_names(records, data, least_width);
    if (header && holds_units(arena, records, header)) {
        const wm_csv_record *above = find_names(records, (size_t)(header - rows), header->width);
        header = above ? above : header;
    }
    if (header)
        return (wm_csv_layout){.header = header, .first_row = (size_t)(header - rows) + 1};
    // NumPy and gnuplot users put the header in a comment.
    if (data > 0 && rows[data - 1].is_comment && rows[data - 1].width == rows[data].width &&
        holds_names(records, &rows[data - 1]))
        return (wm_csv_layout){.header = &rows[data - 1], .first_row = data};
    size_t first = 0;
    while (first < data && (rows[first].is_comment || holds_names(records, &rows[first])))
        first++;
    return (wm_csv_layout){.first_row = first};
}

static bool holds_name_with_unit(wm_arena *arena, const wm_csv_records *records,
                                 const wm_csv_record *record) {
    for (size_t column = 0; column < record->width; column++) {
        wm_csv_column heading = {0};
        if (wm_csv_split_heading(arena, wm_csv_record_text(records, record, column), &heading) == WM_OK &&
            heading.name[0] && heading.unit[0] && wm_csv_is_unit(heading.unit))
            return true;
    }
    return false;
}

static bool is_comment_of_names(const wm_csv_records *records, const wm_csv_record *record, size_t width) {
    return record->is_comment && record->width == width && holds_names(records, record);
}

static bool is_comment_of_units(wm_arena *arena, const wm_csv_records *records, const wm_csv_record *record,
                                size_t width) {
    bool is_all_units = is_comment_of_names(records, record, width);
    for (size_t column = 0; is_all_units && column < width; column++)
        is_all_units =
            wm_csv_is_unit(wm_csv_unit_in_cell(arena, wm_csv_record_text(records, record, column)));
    return is_all_units;
}

// Among notes and under titles, a commented header shows by its units, its names, or the units under it.
static wm_status find_commented_header(wm_arena *arena, const wm_csv_source *source,
                                       const wm_csv_records *records, size_t data, wm_csv_layout *found) {
    const wm_csv_record *rows = records->rows.items, *best = NULL, *with_units = NULL;
    const bool has_plain_header = found->header && !found->header->is_comment;
    if (has_plain_header && (found->units || holds_name_with_unit(arena, records, found->header)))
        return WM_OK;
    const size_t first = has_plain_header ? (size_t)(found->header - rows) + 1 : 0;
    for (const wm_csv_record *row = &rows[first]; row < &rows[data]; row++) {
        if (!is_comment_of_names(records, row, rows[data].width))
            continue;
        const bool has_units = holds_name_with_unit(arena, records, row);
        if (has_units && with_units)
            return wm_refuse_at(
                records->cells.items[row->first].where,
                "this comment and that on line %d may each be the header; take the '#' off the one that is",
                records->cells.items[with_units->first].where.line);
        with_units = has_units ? row : with_units;
        if (holds_known_name(arena, source, records, row) ||
            is_comment_of_units(arena, records, row + 1, row->width))
            best = row;
    }
    if (with_units || best)
        *found = (wm_csv_layout){.header = with_units ? with_units : best, .first_row = data};
    return WM_OK;
}

// A row of units that says there are none.
static bool holds_dashes(const wm_csv_records *records, const wm_csv_record *record) {
    for (size_t column = 0; column < record->width; column++)
        if (strcmp(wm_csv_record_text(records, record, column), "-") != 0)
            return false;
    return true;
}

static wm_status search_comments(wm_arena *arena, const wm_csv_source *source, const wm_csv_records *records,
                                 bool is_header_known, wm_csv_layout *found) {
    const wm_csv_record *rows = records->rows.items;
    size_t data = found->first_row;
    while (data < records->rows.count && rows[data].is_comment)
        data++;
    if (data == records->rows.count)
        return WM_OK;
    WM_TRY(is_header_known ? WM_OK : find_commented_header(arena, source, records, data, found));
    if (!found->header)
        return WM_OK;
    for (const wm_csv_record *row = found->header + 1; !found->units && row < &rows[data]; row++)
        if (is_comment_of_units(arena, records, row, found->header->width))
            found->units = row;
    // A comment may stand between the header and a plain row of units.
    if (!found->units && (holds_units(arena, records, &rows[data]) || holds_dashes(records, &rows[data])))
        *found = (wm_csv_layout){found->header, &rows[data], data + 1};
    return WM_OK;
}

wm_status wm_csv_layout_find(wm_arena *arena, const wm_csv_source *source, const wm_csv_records *records,
                             wm_csv_layout *found) {
    const wm_csv_record *rows = records->rows.items, *header = find_known_header(arena, source, records);
    const size_t data = find_data(records);
    if (header)
        *found = (wm_csv_layout){.header = header, .first_row = (size_t)(header - rows) + 1};
    else if (data < records->rows.count)
        *found = guess_layout(arena, records, data);
    else
        return wm_refuse_at((wm_location){.file = source->name}, "the table has no row with a number");
    if (found->header && found->first_row < records->rows.count &&
        holds_units(arena, records, &rows[found->first_row]))
        found->units = &rows[found->first_row++];
    return source->is_version_1 ? WM_OK : search_comments(arena, source, records, header != NULL, found);
}
