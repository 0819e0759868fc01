#include "io/csv/headings.h"

#include "engine/util/numbers.h"
#include "engine/util/words.h"
#include "io/csv/number.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_UNIT = 16, LONGEST_SEARCHED = 200 };

wm_status wm_csv_split_heading(wm_arena *arena, const char *text, wm_csv_column *column) {
    // The wide ones come from Chinese and Japanese keyboards.
    static const char *const brackets[][2] = {{"(", ")"}, {"[", "]"}, {"（", "）"}, {"［", "］"}};
    const char *end = text + strlen(text), *name_end = end, *unit = end;
    for (size_t index = 0; index < WM_COUNT(brackets) && name_end == end; index++) {
        const char *open = strstr(text, brackets[index][0]), *close = brackets[index][1];
        if (!open || strlen(open) <= strlen(close) || strcmp(end - strlen(close), close) != 0)
            continue;
        // A unit may hold round brackets, as in W/(m*K), and a name may hold an index.
        name_end = *open == '[' ? strrchr(text, '[') : open;
        unit = name_end + strlen(brackets[index][0]);
        end -= strlen(close);
    }
    while (name_end > text && name_end[-1] == ' ')
        name_end--;
    WM_TRY_MEMORY(column->name = wm_arena_print(arena, "%.*s", (int)(name_end - text), text));
    WM_TRY_MEMORY(column->unit = wm_arena_print(arena, "%.*s", (int)(end - unit), unit));
    return WM_OK;
}

const char *wm_csv_unit_in_cell(wm_arena *arena, const char *text) {
    wm_csv_column parts = {0};
    return wm_csv_split_heading(arena, text, &parts) == WM_OK && !parts.name[0] ? parts.unit : text;
}

// What follows `time` in `time_s`, `time / s`, `time, s` or `time in s`; or NULL.
static const char *skip_joint(const char *rest) {
    const size_t length = strncmp(rest, " in ", 4) == 0 ? 4 : strspn(rest, "_/, ");
    return length > 0 && rest[length] ? rest + length : NULL;
}

const char *wm_csv_unit_after(const char *heading, const char *name) {
    const char *unit = strncasecmp(heading, name, strlen(name)) ? NULL : skip_joint(heading + strlen(name));
    return unit && !wm_is_digit(unit[0]) && wm_csv_is_unit(unit) ? unit : NULL;
}

// `Velocity X` is `velocity_x`.
static bool has_same_words(const char *heading, const char *name) {
    static const char gaps[] = " _-";
    for (;; heading++, name++) {
        heading += strspn(heading, gaps);
        name += strspn(name, gaps);
        if (!wm_same_word((const char[]){*heading, '\0'}, (const char[]){*name, '\0'}))
            return false;
        if (!*name)
            return true;
    }
}

static bool matches(const char *heading, const char *name, int pass) {
    if (pass < 2)
        return pass == 0 ? strcmp(heading, name) == 0 : wm_same_word(heading, name);
    return pass == 2 ? wm_csv_unit_after(heading, name) != NULL : has_same_words(heading, name);
}

bool wm_csv_find_column(const wm_csv_table *table, const char *name, size_t *column) {
    for (int pass = 0; pass < 4; pass++) {
        size_t count = 0;
        for (size_t index = 0; index < table->column_count; index++) {
            if (matches(table->columns[index].name, name, pass)) {
                *column = index;
                count++;
            }
        }
        if (count > 0)
            return count == 1;
    }
    return false;
}

bool wm_csv_find_column_or_number(const wm_csv_table *table, const char *name, size_t *column) {
    if (wm_csv_find_column(table, name, column))
        return true;
    char *end;
    *column = strtoul(name, &end, 10) - 1;
    return wm_is_digit(name[0]) && !*end && *column < table->column_count;
}

double wm_csv_size_of_unit(const char *unit, wm_dimension needed) {
    double size = 0;
    wm_dimension dimension;
    return wm_csv_quantity("1", unit, &size, &dimension) == WM_OK && wm_dimension_equal(dimension, needed)
               ? size
               : 0;
}

wm_status wm_csv_lower_unit(wm_arena *arena, const wm_dimension *needed, const char **unit) {
    double size = 0;
    wm_dimension dimension;
    if (strpbrk(*unit, "abcdefghijklmnopqrstuvwxyz") ||
        (wm_csv_quantity("1", *unit, &size, &dimension) == WM_OK &&
         (!needed || wm_dimension_compatible(dimension, *needed))))
        return WM_OK;
    char *lower = wm_arena_print(arena, "%s", *unit);
    WM_TRY_MEMORY(lower);
    wm_lower_word(lower);
    // Nobody counts in megametres or megaseconds, but `MG` may be a tonne.
    if (wm_csv_quantity("1", lower, &size, &dimension) == WM_OK &&
        (lower[0] != 'm' || dimension.kilogram == 0) &&
        (!needed || wm_dimension_compatible(dimension, *needed)))
        *unit = lower;
    return WM_OK;
}

bool wm_csv_names_notes(const char *name) {
    static const char *const names[] = {"name",    "label",    "note",   "notes",
                                        "comment", "comments", "remark", "remarks"};
    return wm_word_is_among(name, names, WM_COUNT(names));
}

const char *wm_csv_heading_unit(const wm_csv_column *column, const wm_dimension *needed) {
    for (const char *rest = column->name; !column->unit[0] && needed && *rest; rest++) {
        const char *unit = skip_joint(rest);
        if (unit && wm_csv_size_of_unit(unit, *needed) != 0)
            return unit;
    }
    return column->unit;
}

static bool is_word_boundary(const char *text, size_t place) {
    const bool before = place > 0 && wm_is_letter(text[place - 1]) && text[place - 1] != '_';
    return !before || !wm_is_letter(text[place]) || text[place] == '_';
}

static bool seems_scaled_unit(char *word, wm_dimension needed) {
    static const char *const spelt_out[] = {"nanom", "nanos", "microm", "micron", "micros", "milli", "centi",
                                            "kilom", "kilop", "inch",   "feet",   "minute", "hour"};
    const double as_written = wm_csv_size_of_unit(word, needed);
    wm_lower_word(word);
    for (size_t index = 0; index < WM_COUNT(spelt_out); index++)
        if (strncmp(word, spelt_out[index], strlen(spelt_out[index])) == 0)
            return true;
    if (strlen(word) < 2 || strcmp(word, "in") == 0 || strcmp(word, "as") == 0)
        return false;
    const double size = as_written != 0 ? as_written : wm_csv_size_of_unit(word, needed);
    return size != 0 && size != 1;
}

wm_status wm_csv_refuse_hidden_unit(const wm_csv_column *column, wm_dimension needed) {
    const char *name = column->name;
    const size_t length = wm_dimension_equal(needed, WM_PURE_NUMBER) ? 0 : strnlen(name, LONGEST_SEARCHED);
    for (size_t start = 0; start < length; start++)
        for (size_t end = WM_MIN(length, start + LONGEST_UNIT); end > start; end--) {
            char word[LONGEST_UNIT + 1];
            snprintf(word, sizeof word, "%.*s", (int)(end - start), name + start);
            if (is_word_boundary(name, start) && is_word_boundary(name, end) && !strchr(word, ' ') &&
                seems_scaled_unit(word, needed))
                return wm_refuse_at(
                    column->where,
                    "'%.*s' in the heading '%.80s' may be a unit; end the heading with the unit's "
                    "symbol in brackets, as in 'height (mm)' or 'time (s)'",
                    (int)(end - start), name + start, name);
        }
    return WM_OK;
}
