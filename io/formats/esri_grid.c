// ESRI's ASCII grid: a header of keys and values, and then the heights row by row from the north.
#include "engine/util/number_text.h"
#include "engine/util/words.h"
#include "io/csv/number.h"
#include "io/files/input_text.h"
#include "io/formats/survey.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { COLUMNS, ROWS, X_CORNER, Y_CORNER, X_CENTER, Y_CENTER, X_STEP, Y_STEP, CELL_SIZE, NO_DATA, KEY_COUNT };
static const char *const key_names[KEY_COUNT] = {"ncols",     "nrows",       "xllcorner", "yllcorner",
                                                 "xllcenter", "yllcenter",   "dx",        "dy",
                                                 "cellsize",  "nodata_value"};
enum { SEARCHED_BYTES = 4096 };

typedef struct scanner {
    const char *at;
    wm_location where;
    const char *separators; // within a line
    char word[WM_CSV_NUMBER_SIZE];
} scanner;

typedef struct header {
    double values[KEY_COUNT];
    wm_location places[KEY_COUNT]; // with the line 0 for a key that is not given
} header;

static const char plain_separators[] = " \t;|\"\x1a", with_commas[] = " \t;|\"\x1a,";

// False at the end of the line. A comma that is no separator is a decimal mark, unless it ends a word.
static bool next_word(scanner *scan) {
    scan->at += strspn(scan->at, with_commas);
    if (*scan->at == '#' && wm_csv_error_length(scan->at) == 0)
        scan->at += strcspn(scan->at, "\r\n");
    size_t length = 0;
    for (; !strchr("\r\n", *scan->at) && !strchr(scan->separators, *scan->at); scan->at++)
        if (length + 1 < sizeof scan->word)
            scan->word[length++] = *scan->at;
    while (length > 0 && scan->word[length - 1] == ',')
        length--;
    scan->word[length] = '\0';
    return length > 0;
}

static void next_line(scanner *scan) {
    scan->at += strcspn(scan->at, "\r\n");
    scan->at += strncmp(scan->at, "\r\n", 2) == 0 ? 2 : *scan->at != '\0';
    scan->where.line++;
}

static bool parse_word(const scanner *scan, double *value) {
    char digits[sizeof scan->word];
    memcpy(digits, scan->word, sizeof digits);
    char *comma = strchr(digits, ',');
    if (comma)
        *comma = '.';
    const size_t length = wm_number_parse(digits, 0, value);
    if (length > 0 && !digits[length])
        return isfinite(*value);
    *value = NAN;
    return wm_csv_is_missing(scan->word);
}

// Passes the key that starts the line, and gives KEY_COUNT if there is none.
static int take_key(scanner *scan) {
    char word[16];
    const char *start = scan->at + strspn(scan->at, with_commas);
    size_t length = 0;
    while (wm_is_letter(start[length]) && length + 1 < sizeof word)
        length++;
    snprintf(word, sizeof word, "%.*s", (int)length, start);
    static const char *const spellings[][2] = {
        {"xllcentre", "xllcenter"}, {"yllcentre", "yllcenter"}, {"nodata", "nodata_value"}};
    const char *name = word;
    for (size_t index = 0; index < WM_COUNT(spellings); index++)
        name = wm_same_word(word, spellings[index][0]) ? spellings[index][1] : name;
    int key = 0;
    while (key < KEY_COUNT && !wm_same_word(name, key_names[key]))
        key++;
    if (key < KEY_COUNT)
        scan->at = start + length + strspn(start + length, " \t=:");
    return key;
}

bool wm_is_esri_grid(const wm_input_file *file) {
    WM_SCOPED(wm_text_free) wm_text start = {0};
    wm_input_plain_spaces(file->bytes, WM_MIN(file->size, SEARCHED_BYTES), &start);
    for (scanner scan = {.at = wm_text_string(&start)}; *scan.at; next_line(&scan))
        if (take_key(&scan) <= Y_CENTER)
            return true;
    return false;
}

// Stops at the first row of heights. Titles may stand above the keys.
static wm_status read_header(scanner *scan, header *found) {
    for (bool has_keys = false; *scan->at; next_line(scan)) {
        const int key = take_key(scan);
        scanner rest = *scan;
        double value = NAN;
        if (key == KEY_COUNT) {
            if (has_keys && next_word(&rest))
                return WM_OK;
            continue;
        }
        if (found->places[key].line > 0)
            return wm_refuse_at(scan->where, "'%s' is also on line %d", key_names[key],
                                found->places[key].line);
        if (!next_word(&rest) || !parse_word(&rest, &value) || (isnan(value) && key != NO_DATA) ||
            next_word(&rest))
            return wm_refuse_at(scan->where, "'%s' takes one number", key_names[key]);
        found->values[key] = value;
        found->places[key] = scan->where;
        has_keys = true;
    }
    return WM_OK;
}

static wm_status choose_key(const header *found, wm_location file, int first, int second, int *key) {
    *key = found->places[first].line > 0 ? first : second;
    if (found->places[first].line > 0 && found->places[second].line > 0)
        return wm_refuse_at(found->places[second], "give '%s' or '%s', not both", key_names[first],
                            key_names[second]);
    return found->places[*key].line > 0
               ? WM_OK
               : wm_refuse_at(file, "the header needs '%s' or '%s'", key_names[first], key_names[second]);
}

static wm_status lay_out_axis(wm_arena *arena, const header *found, const wm_input_file *file, int axis,
                              wm_height_grid *grid) {
    const wm_location whole = {.file = file->name};
    const double count = found->values[COLUMNS + axis];
    if (found->places[COLUMNS + axis].line == 0)
        return wm_refuse_at(whole, "the header needs '%s'", key_names[COLUMNS + axis]);
    if (count < 1 || count != floor(count) || count > (double)file->size)
        return wm_refuse_at(found->places[COLUMNS + axis],
                            "'%s' must be a whole number from 1 to what the file can hold",
                            key_names[COLUMNS + axis]);
    int origin, size;
    WM_TRY(choose_key(found, whole, X_CORNER + axis, X_CENTER + axis, &origin));
    WM_TRY(choose_key(found, whole, CELL_SIZE, X_STEP + axis, &size));
    const double step = found->values[size], start = found->values[origin],
                 half = origin == X_CORNER + axis ? 0.5 : 0;
    if (!(step > 1e-12 * fabs(start)) || !isfinite(step * count))
        return wm_refuse_at(found->places[size],
                            "'%s' must be positive, and in proportion to the coordinates", key_names[size]);
    grid->counts[axis] = (size_t)count;
    WM_TAKE(arena, grid->lines[axis], grid->counts[axis]);
    for (size_t line = 0; line < grid->counts[axis]; line++)
        grid->lines[axis][line] = start + ((double)line + half) * step;
    grid->edges[axis][0] = start + (half - 0.5) * step;
    grid->edges[axis][1] = start + (count + half - 0.5) * step;
    return WM_OK;
}

// Rows may be wrapped in any way. But if the first has a line to itself, one of another length is `uneven`.
static size_t count_words(scanner scan, size_t width, wm_location *uneven, size_t *uneven_count) {
    size_t total = 0;
    for (bool is_even = true; *scan.at; next_line(&scan)) {
        size_t count = 0;
        while (next_word(&scan))
            count++;
        if (is_even && count > 0 && count != width) {
            *uneven = total > 0 ? scan.where : *uneven;
            *uneven_count = count;
            is_even = false;
        }
        total += count;
    }
    return total;
}

// The number of heights tells whether commas part them.
static wm_status choose_separators(scanner *scan, const header *found, const wm_height_grid *grid) {
    const size_t needed = grid->counts[0] * grid->counts[1];
    wm_location uneven = {0};
    size_t uneven_count = 0, count = count_words(*scan, grid->counts[0], &uneven, &uneven_count);
    if (count != needed && uneven.line == 0 && uneven_count > 0) {
        scan->separators = with_commas;
        count = count_words(*scan, grid->counts[0], &uneven, &uneven_count);
    }
    if (uneven.line > 0)
        return wm_refuse_at(uneven, "this row has %zu heights, but 'ncols' is %zu", uneven_count,
                            grid->counts[0]);
    if (count != needed)
        return wm_refuse_at(found->places[ROWS], "%zu rows of %zu need %zu heights, but the file has %zu",
                            grid->counts[1], grid->counts[0], needed, count);
    // Read as wrapped rows, these would scramble the bed.
    uneven_count = 0;
    count_words(*scan, grid->counts[1], &uneven, &uneven_count);
    if (uneven_count == 0 && grid->counts[1] > 1 && grid->counts[1] != grid->counts[0])
        return wm_refuse_at(
            found->places[COLUMNS],
            "the file has %zu lines of %zu heights, so 'ncols' and 'nrows' seem to be swapped",
            grid->counts[0], grid->counts[1]);
    return needed <= WM_MOST_SURVEY_NODES
               ? WM_OK
               : wm_refuse_at(found->places[ROWS], "the grid has more than %d cells; crop it",
                              WM_MOST_SURVEY_NODES);
}

wm_status wm_esri_grid_parse(wm_arena *arena, const wm_input_file *file, wm_survey *survey) {
    WM_SCOPED(wm_text_free) wm_text text = {0};
    WM_TRY(wm_input_decode(file->name, file->bytes, file->size, &text));
    scanner scan = {.at = wm_text_string(&text),
                    .where = {.file = file->name, .line = 1},
                    .separators = plain_separators};
    header found = {.values[NO_DATA] = NAN};
    wm_height_grid *grid = &survey->grid;
    WM_TRY(read_header(&scan, &found));
    scanner first = scan;
    first.separators = with_commas;
    if (next_word(&first) && wm_is_letter(first.word[0]) && !wm_csv_is_missing(first.word))
        return wm_refuse_at(scan.where, "'%.60s' is neither a key of an ESRI grid nor a height", first.word);
    for (int axis = 0; axis < 2; axis++)
        WM_TRY(lay_out_axis(arena, &found, file, axis, grid));
    WM_TRY(choose_separators(&scan, &found, grid));
    WM_TAKE(arena, grid->heights, grid->counts[0] * grid->counts[1]);
    WM_TAKE(arena, survey->file_lines, grid->counts[0] * grid->counts[1]);
    for (size_t count = 0; *scan.at; next_line(&scan))
        for (; next_word(&scan); count++) {
            const size_t node =
                (grid->counts[1] - 1 - count / grid->counts[0]) * grid->counts[0] + count % grid->counts[0];
            double height;
            if (!parse_word(&scan, &height))
                return wm_refuse_at(scan.where, "'%.60s' is not a height", scan.word);
            grid->heights[node] = height == found.values[NO_DATA] ? (double)NAN : height;
            survey->file_lines[node] = scan.where.line;
        }
    return WM_OK;
}
