#include "io/case/materials/index_file.h"

#include "engine/util/list.h"
#include "engine/util/number_text.h"
#include "engine/util/words.h"
#include "io/case/yaml/node.h"
#include "io/files/input_text.h"
#include "io/formats/index_table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Measured tables scatter about k = 0.
static const double noise_of_k = 0.01;

// Reads numbers up to the first of the characters `ends`, and moves on to there.
static wm_status read_numbers(const char **text, const char *ends, wm_location where, double *values,
                              size_t most, size_t *count) {
    for (*count = 0;; ++*count) {
        while (**text && !strchr(ends, **text) && strchr(" \t\n", **text))
            ++*text;
        if (strchr(ends, **text))
            return WM_OK;
        double value = 0;
        const size_t length = wm_number_parse(*text, 0, &value);
        if (length == 0 || !strchr(" \t\n", (*text)[length]) || !isfinite(value))
            return wm_refuse_at(where,
                                "'%.*s' is not a number; write decimal points, with spaces between numbers",
                                (int)WM_MIN(strcspn(*text, " \t\n"), 40), *text);
        if (*count < most)
            values[*count] = value;
        *text += length;
    }
}

static wm_status read_list(const wm_node *entry, const char *key, double *values, size_t least, size_t most) {
    const wm_node *node = wm_node_find(entry, key);
    if (!node)
        return wm_refuse_at(entry->where, "a formula needs the key '%s'", key);
    const char *text = node->text;
    size_t count = 0;
    WM_TRY(read_numbers(&text, "", node->where, values, most, &count));
    return count >= least && count <= most
               ? WM_OK
               : wm_refuse_at(node->where, "'%s' takes %s%zu numbers with spaces between them, not %zu", key,
                              least < most ? "up to " : "", most, count);
}

static void narrow(double band[2], double lowest, double highest) {
    band[0] = fmax(band[0], lowest);
    band[1] = fmin(band[1], highest);
}

static wm_status read_formula(const wm_node *entry, int number, wm_index_curve *curve) {
    static const size_t most[WM_INDEX_FORMULAS] = {17, 17, 17, 17, 17, 17, 6, 4, 6};
    double range[2] = {0};
    curve->formula = number;
    WM_TRY(read_list(entry, "coefficients", curve->coefficients, 1, most[number - 1]));
    // Older files have the shorter name.
    const char *key = wm_node_find(entry, "range") ? "range" : "wavelength_range";
    WM_TRY(read_list(entry, key, range, 2, 2));
    if (!(fmin(range[0], range[1]) > 1e-9 && fmax(range[0], range[1]) < 1e18))
        return wm_refuse_at(wm_node_find(entry, key)->where, "a wavelength must be above 0");
    narrow(curve->band, 1e6 * WM_LIGHT_SPEED / fmax(range[0], range[1]),
           1e6 * WM_LIGHT_SPEED / fmin(range[0], range[1]));
    return WM_OK;
}

// `parts` is "n", "k" or "nk".
static wm_status read_table(const wm_node *entry, const char *parts, wm_arena *arena, wm_index_curve *curve) {
    const wm_node *data = wm_node_find(entry, "data");
    if (!data)
        return wm_refuse_at(entry->where, "a table needs the key 'data'");
    const bool has_n = strchr(parts, 'n'), has_k = strchr(parts, 'k');
    const size_t width = 1 + strlen(parts);
    WM_SCOPED(wm_list_free) WM_LIST(wm_index_sample) rows = {0};
    wm_location where = {data->where.file, data->where.line, 1};
    for (const char *text = data->text; *text; text += *text == '\n') {
        double values[3] = {0};
        size_t count = 0;
        where.line++;
        WM_TRY(read_numbers(&text, "\n", where, values, width, &count));
        if (count == 0)
            continue;
        if (count != width)
            return wm_refuse_at(where, "a row of 'tabulated %s' has %zu numbers, but this one has %zu", parts,
                                width, count);
        const double k = has_k ? values[width - 1] : 0;
        const wm_index_sample row = {1e6 * WM_LIGHT_SPEED / values[0], has_n ? values[1] : 1,
                                     k < 0 && k > -noise_of_k ? 0 : k};
        WM_TRY(wm_index_sample_check(&row, where));
        WM_APPEND(&rows, row);
    }
    if (rows.count < 2)
        return wm_refuse_at(data->where,
                            "the table needs two rows or more; for one value, give the material an 'index'");
    qsort(rows.items, rows.count, sizeof *rows.items, wm_index_samples_by_frequency);
    wm_index_rows kept = {.count = rows.count};
    WM_COPY(arena, kept.items, rows.items, rows.count);
    curve->n = has_n ? kept : curve->n;
    curve->k = has_k ? kept : curve->k;
    narrow(curve->band, rows.items[0].frequency, rows.items[rows.count - 1].frequency);
    return WM_OK;
}

static wm_status read_entry(const wm_node *entry, wm_arena *arena, wm_index_curve *curve) {
    const wm_node *type = wm_node_find(entry, "type");
    if (!type)
        return wm_refuse_at(entry->where, "each entry of 'DATA' needs a 'type', such as 'tabulated nk'");
    char *kind = wm_arena_print(arena, "%s", type->text);
    WM_TRY_MEMORY(kind);
    wm_lower_word(kind);
    char *detail = kind + strcspn(kind, " ");
    for (; *detail == ' '; detail++)
        *detail = 0;
    const bool is_formula =
        strcmp(kind, "formula") == 0 && wm_is_digit(*detail) && *detail != '0' && !detail[1];
    if (!is_formula && (strcmp(kind, "tabulated") != 0 ||
                        !wm_word_is_among(detail, (const char *const[]){"n", "k", "nk"}, 3)))
        return wm_refuse_at(type->where,
                            "the type '%.40s' is none of 'tabulated nk', 'tabulated n', 'tabulated k' and "
                            "'formula 1' to 'formula 9'",
                            type->text);
    if (((is_formula || *detail == 'n') && (curve->formula || curve->n.count > 0)) ||
        (strchr(detail, 'k') && curve->k.count > 0))
        return wm_refuse_at(type->where,
                            "an earlier entry gives the same part of the index; keep one of them");
    return is_formula ? read_formula(entry, *detail - '0', curve) : read_table(entry, detail, arena, curve);
}

wm_status wm_index_file_parse(const wm_input_file *file, wm_arena *arena, wm_index_curve *curve) {
    const wm_location start = {file->name, 1, 1};
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    wm_node root = {0};
    WM_SCOPED(wm_text_free) wm_text text = {0};
    WM_TRY(wm_input_decode(file->name, file->bytes, file->size, &text));
    WM_TRY(wm_node_parse_bytes(&scratch, wm_text_string(&text), text.length, start, &root));
    const wm_node *data = wm_node_find(&root, "DATA");
    if (!data || data->kind != WM_NODE_LIST)
        return wm_refuse_at(
            data ? data->where : start,
            "a material's YAML file needs a list 'DATA', as those of refractiveindex.info have");
    *curve = (wm_index_curve){.band = {0, INFINITY}};
    for (size_t index = 0; index < data->count; index++)
        WM_TRY(read_entry(&data->children[index], arena, curve));
    if (!curve->formula && curve->n.count == 0)
        return wm_refuse_at(
            data->key_where,
            "the file gives no n; choose one with 'tabulated nk', 'tabulated n' or a formula");
    return curve->band[0] < curve->band[1]
               ? WM_OK
               : wm_refuse_at(data->key_where, "there is no band in which the file gives both n and k");
}
