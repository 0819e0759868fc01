#include "io/case/sweep/values.h"

#include "engine/expression/scanner.h"
#include "engine/util/number_text.h"

#include <stdio.h>
#include <string.h>

// Values within a range are rounded, so that they are the numbers that a person would type.
enum { RANGE_DIGITS = 13 };

typedef struct range {
    double from, to; // in `unit`
    const char *unit;
    bool is_logarithmic;
} range;

static void print_scalar(const char *text, bool in_flow, wm_text *yaml) {
    if (text[0] && !strpbrk(text, in_flow ? ":#[]{}\"'\n," : ":#[]{}\"'\n") &&
        !strchr("*&!|>%@`?", text[0]) && strncmp(text, "- ", 2) != 0) {
        wm_text_print(yaml, "%s", text);
        return;
    }
    wm_text_print(yaml, "\"");
    for (; *text; text++)
        wm_text_print(yaml, "%s%c", strchr("\"\\\n", *text) ? "\\" : "", *text == '\n' ? 'n' : *text);
    wm_text_print(yaml, "\"");
}

static void print_node(const wm_node *node, bool in_flow, wm_text *yaml) {
    if (node->kind == WM_NODE_TEXT) {
        print_scalar(node->text, in_flow, yaml);
        return;
    }
    wm_text_print(yaml, node->kind == WM_NODE_LIST ? "[" : "{");
    for (size_t index = 0; index < node->count; index++) {
        wm_text_print(yaml, "%s", index > 0 ? ", " : "");
        if (node->kind == WM_NODE_MAP) {
            print_scalar(node->children[index].key, true, yaml);
            wm_text_print(yaml, ": ");
        }
        print_node(&node->children[index], true, yaml);
    }
    wm_text_print(yaml, node->kind == WM_NODE_LIST ? "]" : "}");
}

static wm_status read_list(wm_reader *reader, const wm_node *node, wm_swept *swept) {
    swept->count = node->kind == WM_NODE_LIST ? node->count : 1;
    if (swept->count == 0 || wm_node_is(node, ""))
        return wm_refuse_at(node->key_where, "'%s' needs at least one value", node->key);
    WM_TRY(wm_node_check_commas(node));
    WM_TAKE(reader->arena, swept->settings, swept->count);
    for (size_t index = 0; index < swept->count; index++) {
        const wm_node *item = node->kind == WM_NODE_LIST ? &node->children[index] : node;
        wm_text yaml = {0};
        print_node(item, false, &yaml);
        const char *text = wm_text_keep(reader->arena, &yaml);
        WM_TRY_MEMORY(text);
        swept->settings[index] =
            (wm_sweep_setting){text, item->where, item->kind == WM_NODE_TEXT ? item->text : NULL};
    }
    return WM_OK;
}

// The unit of a text that is just a number and a unit; otherwise NULL.
static const char *find_written_unit(wm_reader *reader, const char *text, double *number) {
    const char *end = text;
    wm_term term = {0};
    if (wm_scan_quantity(&end, reader->arena, &term) != WM_OK || !term.expression || *end)
        return NULL;
    const char *unit = text + wm_number_parse(text, 0, number);
    return unit + strspn(unit, " ");
}

static wm_status read_ends(wm_reader *reader, const wm_node *from, const wm_node *to, range *ends) {
    wm_term first = {0}, last = {0};
    WM_TRY(wm_read_term(reader, from, 0, &first));
    WM_TRY(wm_read_term(reader, to, 0, &last));
    ends->from = wm_expression_value(first.expression, NULL, 0);
    ends->to = wm_expression_value(last.expression, NULL, 0);
    const wm_dimension first_kind = first.has_unit ? first.dimension : WM_PURE_NUMBER;
    const wm_dimension last_kind = last.has_unit ? last.dimension : WM_PURE_NUMBER;
    // `from: 100, to: 200 nm` would otherwise start at 100 m.
    if (!wm_dimension_equal(first_kind, last_kind) && (first.has_unit || ends->from != 0) &&
        (last.has_unit || ends->to != 0))
        return wm_refuse_at(to->where, "the range starts with %s, but ends with %s",
                            wm_dimension_describe(first_kind).characters,
                            wm_dimension_describe(last_kind).characters);
    double numbers[2] = {0};
    const char *units[] = {find_written_unit(reader, from->text, &numbers[0]),
                           find_written_unit(reader, to->text, &numbers[1])};
    if (units[0] && units[1] && (strcmp(units[0], units[1]) == 0 || !units[0][0] || !units[1][0])) {
        *ends = (range){numbers[0], numbers[1], units[0][0] ? units[0] : units[1], false};
        return WM_OK;
    }
    const wm_dimension_text unit = wm_dimension_unit(first.has_unit ? first_kind : last_kind);
    WM_TRY_MEMORY(ends->unit = wm_arena_print(reader->arena, "%s",
                                              first.has_unit || last.has_unit ? unit.characters : ""));
    return WM_OK;
}

static wm_status read_range(wm_reader *reader, const wm_node *node, const wm_key *more, range *ends) {
    static const wm_key keys[] = {{"from", "the first value", WM_REQUIRED},
                                  {"to", "the last value", WM_REQUIRED},
                                  {"scale", "linear or log; linear", WM_OPTIONAL},
                                  {0}};
    static const wm_key scales[] = {{"linear", "equal differences", WM_OPTIONAL},
                                    {"log", "equal ratios", WM_OPTIONAL},
                                    {"logarithmic", "the same", WM_OPTIONAL},
                                    {0}};
    int scale = 0;
    WM_TRY(wm_read_keys(node, keys, more));
    WM_TRY(wm_read_word(wm_node_find(node, "scale"), scales, &scale));
    WM_TRY(read_ends(reader, wm_node_find(node, "from"), wm_node_find(node, "to"), ends));
    ends->is_logarithmic = scale > 0;
    if (ends->is_logarithmic && !(ends->to / ends->from > 0 && isfinite(ends->to / ends->from)))
        return wm_refuse_at(node->where, "a logarithmic range cannot reach or cross 0");
    return WM_OK;
}

static double value_within(const range *ends, double share) {
    if (share == 0 || share == 1)
        return share == 0 ? ends->from : ends->to;
    double value = ends->is_logarithmic ? ends->from * pow(ends->to / ends->from, share)
                                        : ends->from * (1 - share) + ends->to * share;
    const double size = ends->is_logarithmic ? fabs(value) : fmax(fabs(ends->from), fabs(ends->to));
    if (size == 0)
        return 0;
    // A narrow range needs more digits to keep its values apart.
    const double width = fabs(ends->to - ends->from);
    const int last = (int)floor(log10(width > 0 ? fmin(size, 1e4 * width) : size)) - RANGE_DIGITS + 1;
    char digits[64];
    snprintf(digits, sizeof digits, "%.0f", value / pow(10, last));
    wm_number_parse(digits, last, &value);
    return value == 0 ? 0 : value;
}

static wm_status set_within(wm_reader *reader, const range *ends, double share, wm_location where,
                            wm_sweep_setting *setting) {
    setting->where = where;
    WM_TRY_MEMORY(setting->text = wm_arena_print(reader->arena, "%s%s%s",
                                                 wm_number_format(value_within(ends, share)).characters,
                                                 ends->unit[0] ? " " : "", ends->unit));
    return WM_OK;
}

wm_status wm_sweep_read_values(wm_reader *reader, const wm_node *node, wm_swept *swept) {
    static const wm_key more[] = {{"count", "the number of values, both ends included", WM_REQUIRED}, {0}};
    if (node->kind != WM_NODE_MAP)
        return read_list(reader, node, swept);
    range ends = {.unit = ""};
    int64_t count = 1;
    WM_TRY(read_range(reader, node, more, &ends));
    WM_TRY(wm_read_integer(reader, wm_node_find(node, "count"), ends.from == ends.to ? 1 : 2,
                           WM_MAX_SWEEP_RUNS, &count));
    WM_TRY(wm_read_allow_range(reader, node, (size_t)count));
    swept->count = (size_t)count;
    swept->is_logarithmic = ends.is_logarithmic;
    WM_TAKE(reader->arena, swept->settings, count);
    for (int64_t index = 0; index < count; index++)
        WM_TRY(set_within(reader, &ends, index > 0 ? (double)index / (double)(count - 1) : 0, node->where,
                          &swept->settings[index]));
    return WM_OK;
}

wm_status wm_sweep_read_samples(wm_reader *reader, const wm_node *node, size_t count, uint64_t seed,
                                wm_swept *swept) {
    range ends = {.unit = ""};
    WM_TRY(wm_read_allow_range(reader, node, count));
    if (node->kind != WM_NODE_MAP && (node->kind != WM_NODE_LIST || node->count != 2))
        return wm_refuse_at(node->where, "'%s' must be [low, high] or {from, to, scale}", node->key);
    WM_TRY(node->kind == WM_NODE_MAP ? read_range(reader, node, NULL, &ends)
                                     : read_ends(reader, &node->children[0], &node->children[1], &ends));
    swept->count = count;
    swept->is_logarithmic = ends.is_logarithmic;
    WM_TAKE(reader->arena, swept->settings, count);
    uint64_t state = seed ^ wm_hash_bytes(node->key, strlen(node->key));
    for (size_t part = 0; part < count; part++) {
        // The inside-out form of the Fisher-Yates shuffle.
        const size_t place = (size_t)(wm_random_unit(&state) * (double)(part + 1));
        swept->settings[part] = swept->settings[place];
        WM_TRY(set_within(reader, &ends, ((double)part + wm_random_unit(&state)) / (double)count, node->where,
                          &swept->settings[place]));
    }
    return WM_OK;
}
