// Rows and columns that read well enough, but may be something else than data.
#include "io/csv/csv.h"

#include "engine/util/number_text.h"
#include "engine/util/words.h"
#include "io/csv/number.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_LABEL = 40 };

// A `#` before a number that is read can only be a comment. Before a label it may be either.
static wm_status check_comment(const wm_csv_table *table, const wm_csv_remark *comment, size_t last_read) {
    if (!comment->may_be_row || table->is_read[0] || comment->width <= last_read)
        return WM_OK;
    for (size_t column = 1; column <= last_read; column++) {
        // Quotes stay in the cells of a comment.
        const char *text = comment->cells[column].text;
        if (table->is_read[column] && (wm_csv_is_number(text) || wm_is_digit(text[strspn(text, "\"+-.")])))
            return wm_refuse_at(comment->cells->where,
                                "this line may be a comment, or a row whose first cell starts with '#'; "
                                "start a comment with '##', or put the cell in quotes");
    }
    return WM_OK;
}

typedef enum label_kind { PLAIN_LABEL, SUM_LABEL, STATISTIC_LABEL } label_kind;

// The words that spreadsheets and people put beside a sum or a mean, also in `Tank A Total` and `Sum of x`.
static label_kind kind_of_label(const char *text) {
    static const char *const sums[] = {"total",          "totals",   "subtotal", "sum",   "summe", "gesamt",
                                       "gesamtergebnis", "ergebnis", "somme",    "suma",  "soma",  "somma",
                                       "summa",          "totale",   "totaal",   "razem", "Σ",     "∑",
                                       "Итого",          "итого",    "Всего",    "Сумма", "合计",  "总计",
                                       "合計",           "총계",     "합계"},
                             *const means[] = {"mean",    "average",  "avg",       "median",
                                               "std",     "stdev",    "count",     "mittelwert",
                                               "moyenne", "promedio", "平均",      "min",
                                               "max",     "minimum",  "maximum",   "sd",
                                               "stddev",  "std dev",  "std. dev.", "standard deviation",
                                               "variance"};
    char label[LONGEST_LABEL + 1];
    size_t length = strcspn(text, ":(");
    while (length > 0 && text[length - 1] == ' ')
        length--;
    if (length == 0 || length > LONGEST_LABEL)
        return PLAIN_LABEL;
    snprintf(label, sizeof label, "%.*s", (int)length, text);
    char *of = strstr(label, " of ");
    if (of)
        *of = '\0';
    const char *space = strrchr(label, ' ');
    return wm_word_is_among(space ? space + 1 : label, sums, WM_COUNT(sums)) ? SUM_LABEL
           : wm_word_is_among(label, means, WM_COUNT(means)) ? STATISTIC_LABEL
                                                             : PLAIN_LABEL;
}

static wm_status refuse_total(const wm_csv_cell *cell) {
    return wm_refuse_at(cell->where,
                        "'%.40s' seems to mark a row of totals; remove the row or start it with '##', or "
                        "else give it a label like the others",
                        cell->text);
}

static wm_status check_labels(const wm_csv_table *table, size_t column) {
    const wm_csv_cell *first = NULL, *last = wm_csv_cell_at(table, table->row_count - 1, column);
    size_t sums = 0, plain = 0;
    bool follows_numbers = table->row_count > 1;
    for (size_t row = 0; row < table->row_count; row++) {
        const wm_csv_cell *cell = wm_csv_cell_at(table, row, column);
        const bool is_number = wm_is_digit(cell->text[strspn(cell->text, "+-.")]);
        follows_numbers = follows_numbers && is_number == (cell != last);
        const label_kind kind = is_number ? PLAIN_LABEL : kind_of_label(cell->text);
        // `min`, `mean`, `max` and `low`, `average`, `high` name rows of data.
        if (!first && (kind == SUM_LABEL || (kind == STATISTIC_LABEL && plain >= (cell == last ? 1U : 2U))))
            first = cell;
        sums += kind == SUM_LABEL;
        plain += kind == PLAIN_LABEL;
    }
    // A label that most rows have names a series.
    if (first && 2 * sums <= table->row_count)
        return refuse_total(first);
    const bool is_word =
        last->text[0] && !wm_csv_is_missing(last->text) && !strpbrk(last->text, "0123456789");
    // This finds it in any language, under a first column of numbers.
    return column == 0 && follows_numbers && is_word ? refuse_total(last) : WM_OK;
}

// NaN unless it is a number. Its unit plays no part.
static double number_at(const wm_csv_table *table, size_t row, size_t column) {
    wm_csv_number number;
    double value = NAN;
    if (wm_csv_number_scan(wm_csv_cell_at(table, row, column)->text, &number))
        wm_number_parse(number.digits, 0, &value);
    return value;
}

// Gives how many numbers besides 0 add up to `times` the last one, or -1 if they do not.
static long count_addends(const wm_csv_table *table, size_t column, double times) {
    const double last = times * number_at(table, table->row_count - 1, column);
    double sum = 0, size = 0;
    long count = 0;
    for (size_t row = 0; !isnan(last) && row + 1 < table->row_count; row++) {
        const double value = number_at(table, row, column);
        if (fabs(value) > 0)
            sum += value, size += fabs(value), count++;
    }
    return fabs(sum - last) > 1e-6 * size ? -1 : last == 0 ? 0 : count;
}

// How many columns with enough numbers add up so, or 0 if any does not.
static int count_totals(const wm_csv_table *table, double times, long least_addends) {
    int totals = 0;
    for (size_t column = 0; column < table->column_count; column++) {
        const long addends = table->is_read[column] ? count_addends(table, column, times) : 0;
        if (addends < 0)
            return 0;
        totals += addends >= least_addends;
    }
    return totals;
}

// Short rows of round numbers add up by chance, as 0, 1, 2, 3 does. So it takes more of them without a sign
// that the last row is of another kind.
static wm_status check_last_row(const wm_csv_table *table) {
    const size_t last = table->row_count - 1;
    bool has_label = false, lacks_label = false;
    for (size_t column = 0; last > 0 && column < table->column_count; column++) {
        const char *text = wm_csv_cell_at(table, last, column)->text;
        has_label |= !table->is_read[column] && text[0] && !strpbrk(text, "0123456789");
        lacks_label |=
            !table->is_read[column] && !text[0] && wm_csv_cell_at(table, last - 1, column)->text[0];
    }
    const bool is_sum = count_totals(table, 1, lacks_label ? 2 : 3) >= (has_label || lacks_label ? 1 : 2);
    if (!is_sum && !(lacks_label && count_totals(table, (double)last, 2) > 0))
        return WM_OK;
    return wm_refuse_at(
        wm_csv_cell_at(table, last, 0)->where,
        "this row is the %s of those above it; remove it or start it with '##', or if it is data, "
        "%s",
        is_sum ? "sum" : "mean", lacks_label ? "give it a label" : "put the line '## end of data' below it");
}

static bool is_vouched_for(const wm_csv_table *table) {
    const wm_csv_cell *remark = table->remark_count ? table->remarks[table->remark_count - 1].cells : NULL;
    return remark && wm_same_word(remark->text + strspn(remark->text, "# "), "end of data") &&
           remark->where.line > wm_csv_cell_at(table, table->row_count - 1, 0)->where.line;
}

wm_status wm_csv_check_rows(const wm_csv_table *table) {
    if (table->is_version_1 || is_vouched_for(table))
        return WM_OK;
    size_t last_read = 0;
    for (size_t column = 0; column < table->column_count; column++) {
        last_read = table->is_read[column] ? column : last_read;
        WM_TRY(table->is_read[column] ? WM_OK : check_labels(table, column));
    }
    for (size_t index = 0; index < table->remark_count; index++)
        WM_TRY(check_comment(table, &table->remarks[index], last_read));
    return check_last_row(table);
}

wm_status wm_csv_refuse_row_numbers(const wm_csv_table *table, size_t column, const char *advice) {
    static const char *const names[] = {"",    "#",      "id",  "index",  "no",   "no.",   "nr",
                                        "nr.", "number", "row", "sample", "step", "frame", "Unnamed: 0"};
    const wm_csv_column *heading = &table->columns[column];
    if (table->is_version_1 || !table->has_header || table->column_count < 3 || heading->unit[0] ||
        !wm_word_is_among(heading->name, names, WM_COUNT(names)))
        return WM_OK;
    for (size_t row = 0; row < table->row_count; row++)
        if (number_at(table, row, column) != floor(number_at(table, row, column)))
            return WM_OK;
    return wm_refuse_at(heading->where, "column %zu, '%s', seems only to number the rows; %s", column + 1,
                        heading->name, advice);
}
