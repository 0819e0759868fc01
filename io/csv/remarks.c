#include "io/csv/remarks.h"

#include "engine/util/numbers.h"
#include "engine/util/words.h"
#include "io/csv/headings.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_WORD = 24, MOST_WORDS = 20000 };

static const char gaps[] = " \t()[]{},;:=\"'_#";

static bool is_scaled(const char *symbol, wm_dimension needed) {
    const double size = wm_csv_size_of_unit(symbol, needed);
    return size != 0 && size != 1;
}

static bool is_spelt_out(const char *word, wm_dimension needed) {
    static const char *const names[][2] = {
        {"nanomet", "nm"},  {"micromet", "um"}, {"micron", "um"}, {"millimet", "mm"}, {"centimet", "cm"},
        {"kilomet", "km"},  {"inch", "in"},     {"feet", "ft"},   {"nanosec", "ns"},  {"microsec", "us"},
        {"millisec", "ms"}, {"minute", "min"},  {"hour", "h"},    {"kilopas", "kPa"}, {"millibar", "mbar"}};
    for (size_t index = 0; index < WM_COUNT(names); index++)
        if (strncmp(word, names[index][0], strlen(names[index][0])) == 0)
            return is_scaled(names[index][1], needed);
    return false;
}

// The word is `length` bytes at `start` in `text`.
static bool names_unit(const char *text, const char *start, size_t length, wm_dimension needed) {
    static const char *const also_words[] = {"am", "as", "bar", "h", "in", "min", "pm", "us"};
    const char *before = start;
    while (before > text && before[-1] == ' ')
        before--;
    // `25 mm` is the size of something, and not the unit of a column.
    if (length > LONGEST_WORD || (before > text && wm_is_digit(before[-1])))
        return false;
    const bool is_announced = (before > text && strchr("([{:=", before[-1])) ||
                              (before - text >= 2 && strncasecmp(before - 2, "in", 2) == 0 &&
                               (before - text == 2 || !wm_is_letter(before[-3])));
    char word[LONGEST_WORD + 1];
    snprintf(word, sizeof word, "%.*s", (int)length - (start[length - 1] == '.'), start);
    const char *slash = strchr(word, '/');
    if ((is_announced || !wm_word_is_among(word, also_words, WM_COUNT(also_words))) &&
        is_scaled(word, needed))
        return true;
    if (slash && wm_is_letter(word[0]) && is_scaled(slash + 1, needed))
        return true;
    wm_lower_word(word);
    return is_announced && (is_spelt_out(word, needed) || (word[0] && word[1] && is_scaled(word, needed)));
}

static wm_status refuse_unit_in_cell(const wm_csv_cell *cell, size_t column, wm_dimension needed,
                                     size_t *words) {
    for (const char *at = cell->text; *(at += strspn(at, gaps)) && ++*words < MOST_WORDS;) {
        const size_t length = strcspn(at, gaps);
        if (names_unit(cell->text, at, length, needed))
            return wm_refuse_at(
                cell->where,
                "'%.*s' here may be the unit of column %zu, which has none; give each column a heading that "
                "ends with its unit in brackets, as in 'height (mm)' or 'time (s)'",
                (int)length, at, column + 1);
        at += length;
    }
    return WM_OK;
}

wm_status wm_csv_refuse_unit_in_remarks(const wm_csv_table *table, size_t column, wm_dimension needed) {
    size_t words = 0;
    const size_t count = wm_dimension_equal(needed, WM_PURE_NUMBER) ? 0 : table->remark_count;
    for (const wm_csv_remark *remark = table->remarks; remark < table->remarks + count; remark++)
        for (size_t cell = 0; cell < remark->width; cell++)
            WM_TRY(refuse_unit_in_cell(&remark->cells[cell], column, needed, &words));
    return WM_OK;
}
