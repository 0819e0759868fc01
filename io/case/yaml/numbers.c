#include "engine/util/number_text.h"
#include "io/case/yaml/copies.h"
#include "io/case/yaml/watch.h"

#include <string.h>

enum { MAX_RANGE_COUNT = 1000000, MAX_RANGE_VALUES = 2000000 };

// Expressions that should give the same number, such as `3 * 0.1` and `0.3`, may differ by this share.
static const double rounding = 1e-12;

wm_status wm_read_term(wm_reader *reader, const wm_node *node, unsigned variables, wm_term *term) {
    static const char *const uses[] = {"", "x, y, z", "t", "x, y, z, t"};
    WM_EXPECT(node, .kind = "term", .text = uses[variables % WM_COUNT(uses)]);
    if (!node)
        return WM_OK;
    if (node->kind != WM_NODE_TEXT)
        return wm_refuse_at(node->where, "'%s' needs a number here, not a list or a map", node->key);
    if (!node->text[0])
        return wm_refuse_at(node->key_where, "'%s' has no value", node->key);
    const wm_status status = wm_copy_parse(reader, node->text, variables, term);
    if (status != WM_OK) {
        wm_error_set(node->where, "in '%.60s%s': %s", node->text, strlen(node->text) > 60 ? "..." : "",
                     wm_error_cause());
        return status;
    }
    const unsigned used = wm_expression_variables(term->expression);
    if (used & ~variables)
        return wm_refuse_at(node->where, "'%s' cannot depend on %s", node->key,
                            used & ~variables & WM_USES_TIME ? "t" : "x, y or z");
    const double value = used ? 0 : wm_expression_value(term->expression, NULL, 0);
    if (!isfinite(value))
        return wm_refuse_at(node->where, "'%s' must be finite, but '%.60s' is %s", node->key, node->text,
                            isnan(value) ? "not a number" : "infinite");
    return WM_OK;
}

wm_status wm_read_expression(wm_reader *reader, const wm_node *node, wm_dimension dimension,
                             unsigned variables, const wm_expression **expression) {
    WM_EXPECT(node, .kind = "quantity", .text = wm_dimension_unit(dimension).characters);
    if (!node)
        return WM_OK;
    wm_term term = {0};
    WM_TRY(wm_read_term(reader, node, variables, &term));
    // An angle needs a unit, unless it is 0.
    if (!wm_term_fits(&term, dimension) && strcmp(node->text, "0") != 0) {
        const bool has_factors = strstr(node->text, "*") || strstr(node->text, " / ");
        return wm_refuse_at(node->where, "'%s' must be %s, but '%.60s' is %s%s", node->key,
                            wm_dimension_describe(dimension).characters, node->text,
                            wm_dimension_describe(term.dimension).characters,
                            has_factors ? "; next to a unit, a factor without one is a pure number" : "");
    }
    *expression = term.expression;
    return WM_OK;
}

static wm_status check_length(const wm_node *node, size_t count) {
    WM_EXPECT(node, .kind = "list");
    if (node->kind != WM_NODE_LIST)
        return wm_refuse_at(node->where, "'%s' must be a list of %zu value%s in [ ]", node->key, count,
                            count == 1 ? "" : "s");
    if (node->count != count)
        return wm_refuse_at(node->where, "'%s' needs %zu value%s, not %zu%s", node->key, count,
                            count == 1 ? "" : "s", node->count,
                            node->count > count && wm_node_may_hold_decimal_comma(node)
                                ? "; write numbers with a decimal point, not a comma"
                                : "");
    return WM_OK;
}

wm_status wm_read_expressions(wm_reader *reader, const wm_node *node, wm_dimension dimension,
                              unsigned variables, const wm_expression *expressions[3]) {
    if (!node)
        return WM_OK;
    WM_TRY(check_length(node, (size_t)reader->description->dimensions));
    for (size_t axis = 0; axis < node->count; axis++)
        WM_TRY(wm_read_expression(reader, &node->children[axis], dimension, variables, &expressions[axis]));
    return WM_OK;
}

wm_status wm_read_number(wm_reader *reader, const wm_node *node, wm_dimension dimension, wm_limits limits,
                         double *value) {
    if (!node)
        return WM_OK;
    const wm_expression *expression = NULL;
    WM_TRY(wm_read_expression(reader, node, dimension, 0, &expression));
    *value = wm_expression_value(expression, NULL, 0);
    const bool too_low = limits.above_low ? *value <= limits.low : *value < limits.low;
    if (!too_low && *value <= limits.high)
        return WM_OK;
    const char *relation = !too_low ? "at most" : limits.above_low ? "greater than" : "at least";
    return wm_refuse_at(node->where, "'%s' must be %s %s, not %s", node->key, relation,
                        wm_number_format(too_low ? limits.low : limits.high).characters,
                        wm_number_format(*value).characters);
}

wm_status wm_read_integer(wm_reader *reader, const wm_node *node, int64_t low, int64_t high, int64_t *value) {
    WM_EXPECT(node, .kind = "integer");
    if (!node)
        return WM_OK;
    double number = 0;
    const wm_limits limits = WM_FROM_TO(fmax((double)low, -0x1p53), fmin((double)high, 0x1p53));
    WM_TRY(wm_read_number(reader, node, WM_PURE_NUMBER, limits, &number));
    if (fabs(number - round(number)) > rounding * fabs(number))
        return wm_refuse_at(node->where, "'%s' must be a whole number, not %s", node->key,
                            wm_number_format(number).characters);
    *value = llround(number);
    return WM_OK;
}

wm_status wm_read_setting(wm_reader *reader, const wm_node *map, const char *key, wm_dimension dimension,
                          wm_limits limits, wm_setting *setting) {
    if (!map)
        return WM_OK;
    const wm_node *node = wm_node_find(map, key);
    setting->given = node != NULL;
    setting->where = node ? node->where : map->key_where;
    return wm_read_number(reader, node, dimension, limits, &setting->value);
}

wm_status wm_read_numbers(wm_reader *reader, const wm_node *node, wm_dimension dimension, wm_limits limits,
                          size_t count, double *values) {
    if (!node)
        return WM_OK;
    WM_TRY(check_length(node, count));
    for (size_t index = 0; index < count; index++)
        WM_TRY(wm_read_number(reader, &node->children[index], dimension, limits, &values[index]));
    return WM_OK;
}

wm_status wm_read_band(wm_reader *reader, const wm_node *node, wm_dimension dimension, wm_limits limits,
                       double band[2]) {
    WM_TRY(wm_read_numbers(reader, node, dimension, limits, 2, band));
    if (node && band[0] >= band[1])
        return wm_refuse_at(node->where, "'%s' must be [low, high], with low less than high", node->key);
    return WM_OK;
}

wm_status wm_read_allow_range(wm_reader *reader, const wm_node *node, size_t count) {
    reader->range_values += count;
    if (reader->range_values > MAX_RANGE_VALUES)
        return wm_refuse_at(node->where, "the case's ranges hold more than %d values in all",
                            MAX_RANGE_VALUES);
    return WM_OK;
}

static wm_status read_range(wm_reader *reader, const wm_node *node, wm_dimension dimension, wm_limits limits,
                            const double **values, size_t *count) {
    static const wm_key keys[] = {{"from", "the first value", WM_REQUIRED},
                                  {"to", "the last value", WM_REQUIRED},
                                  {"count", "the number of evenly spaced values", WM_REQUIRED},
                                  {0}};
    WM_TRY(wm_read_keys(node, keys, NULL));
    double from = 0, to = 0;
    int64_t total = 0;
    WM_TRY(wm_read_number(reader, wm_node_find(node, "from"), dimension, limits, &from));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "to"), dimension, limits, &to));
    WM_TRY(wm_read_integer(reader, wm_node_find(node, "count"), from == to ? 1 : 2, MAX_RANGE_COUNT, &total));
    WM_TRY(wm_read_allow_range(reader, node, (size_t)total));
    double *range = NULL;
    WM_TAKE(reader->arena, range, total);
    for (int64_t index = 0; index < total; index++)
        range[index] = index == total - 1 ? to : from + (to - from) * (double)index / (double)(total - 1);
    *values = range;
    *count = (size_t)total;
    return WM_OK;
}

wm_status wm_read_values(wm_reader *reader, const wm_node *node, wm_dimension dimension, wm_limits limits,
                         const double **values, size_t *count) {
    if (!node)
        return WM_OK;
    if (node->kind == WM_NODE_MAP)
        return read_range(reader, node, dimension, limits, values, count);
    *count = node->kind == WM_NODE_LIST ? node->count : 1;
    if (*count == 0)
        return wm_refuse_at(node->where, "'%s' needs at least one value", node->key);
    WM_TRY(wm_node_check_commas(node));
    double *listed = NULL;
    WM_TAKE(reader->arena, listed, *count);
    *values = listed;
    return node->kind == WM_NODE_LIST ? wm_read_numbers(reader, node, dimension, limits, *count, listed)
                                      : wm_read_number(reader, node, dimension, limits, listed);
}

wm_status wm_read_vector(wm_reader *reader, const wm_node *node, wm_dimension dimension, double vector[3]) {
    return wm_read_numbers(reader, node, dimension, WM_ANY_VALUE, (size_t)reader->description->dimensions,
                           vector);
}

wm_status wm_read_coordinate(wm_reader *reader, const wm_node *node, int axis, double *coordinate) {
    if (!node)
        return WM_OK;
    WM_TRY(wm_read_number(reader, node, WM_LENGTH, WM_ANY_VALUE, coordinate));
    const double low = reader->description->domain_min[axis], high = reader->description->domain_max[axis];
    const double slack = rounding * fmax(fabs(low), fabs(high));
    if (*coordinate < low - slack || *coordinate > high + slack)
        return wm_refuse_at(node->where, "'%s' is outside the domain: %c = %s m is not from %s to %s m",
                            node->key, "xyz"[axis], wm_number_format(*coordinate).characters,
                            wm_number_format(low).characters, wm_number_format(high).characters);
    *coordinate = fmin(fmax(*coordinate, low), high);
    return WM_OK;
}

wm_status wm_read_point(wm_reader *reader, const wm_node *node, double point[3]) {
    if (!node)
        return WM_OK;
    WM_TRY(check_length(node, (size_t)reader->description->dimensions));
    for (size_t axis = 0; axis < node->count; axis++)
        WM_TRY(wm_read_coordinate(reader, &node->children[axis], (int)axis, &point[axis]));
    return WM_OK;
}
