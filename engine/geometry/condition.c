#include "engine/geometry/condition.h"

#include "engine/expression/tree.h"

#include <float.h>
#include <string.h>

// How a result varies with the operands. A steady one only rises or falls on either side of 0.
typedef enum trend { UNKNOWN, STEADY, LOGICAL, WAVE } trend;

static trend trend_of(const wm_operation *operation) {
    static const char *const steady[] = {
        "+",   "-",    "*",     "/",    "<",    ">",     "<=",   ">=",    "^2",   "abs",  "min",
        "max", "sqrt", "hypot", "exp",  "tanh", "floor", "ceil", "round", "sign", "cbrt", "log",
        "ln",  "log2", "log10", "asin", "acos", "atan",  "sinh", "cosh",  "erf"};
    if (operation->gives_truth && operation->rule == WM_RULE_PURE)
        return LOGICAL;
    for (size_t index = 0; index < WM_COUNT(steady); index++)
        if (operation->name[0] == steady[index][0] && strcmp(operation->name, steady[index]) == 0)
            return STEADY;
    return operation->unary == sin || operation->unary == cos ? WAVE : UNKNOWN;
}

// Both are NaN if nothing is known, so a known range holds no NaN.
typedef struct range {
    double low, high;
} range;

static range truth(wm_cover cover) {
    return (range){cover == WM_COVER_ALL, cover != WM_COVER_NONE};
}

static wm_cover cover_of(range value) {
    return value.low > 0 || value.high < 0     ? WM_COVER_ALL
           : value.low == 0 && value.high == 0 ? WM_COVER_NONE
                                               : WM_COVER_CUT;
}

static bool holds_zero(range value) {
    return value.low <= 0 && value.high >= 0;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded.
static range range_of(const wm_expression *expression, const wm_bounds *box) {
    const range unknown = {NAN, NAN};
    const wm_operation *operation = expression->operation;
    if (!operation)
        return !expression->variables ? (range){expression->value, expression->value}
               : expression->variable < 3
                   ? (range){box->min[expression->variable], box->max[expression->variable]}
                   : (range){0, 0};
    range operands[WM_MAX_OPERANDS] = {0};
    bool is_point = true;
    for (int index = 0; index < operation->operand_count; index++) {
        operands[index] = range_of(expression->operands[index], box);
        is_point &= operands[index].low == operands[index].high;
    }
    const wm_cover first = cover_of(operands[0]);
    if (operation->rule == WM_RULE_CHOICE)
        return first == WM_COVER_CUT ? unknown : operands[first == WM_COVER_ALL ? 1 : 2];
    trend way = trend_of(operation);
    if (way == WAVE && !is_point) {
        const double half = (operands[0].high - operands[0].low) / 2,
                     middle = operation->unary(operands[0].low + half);
        return isfinite(half)
                   ? (range){fmax(middle - half - DBL_EPSILON, -1), fmin(middle + half + DBL_EPSILON, 1)}
                   : unknown;
    }
    // Within one period, or with a fixed power, these are steady too.
    if (strcmp(operation->name, "mod") == 0 && operands[1].low == operands[1].high && operands[1].low > 0) {
        if (floor(operands[0].low / operands[1].low) != floor(operands[0].high / operands[1].low))
            return isfinite(operands[0].low) ? (range){0, operands[1].low} : unknown;
        way = STEADY;
    } else if (operation->binary == pow && operands[1].low == operands[1].high) {
        way = STEADY;
    }
    if (way == LOGICAL) {
        operands[0] = truth(first);
        operands[1] = truth(cover_of(operands[1]));
    } else if (!is_point &&
               (way == UNKNOWN || (operation->rule == WM_RULE_QUOTIENT && holds_zero(operands[1])))) {
        return unknown;
    }
    // The extremes lie at the ends of the operands, or where one is 0.
    range result = {INFINITY, -INFINITY};
    for (int corner = 0; corner < (operation->unary ? 3 : 9); corner++) {
        double at[2];
        for (int index = 0, which = corner; index < 2; index++, which /= 3)
            at[index] = which % 3 == 0                                  ? operands[index].low
                        : which % 3 == 2 && holds_zero(operands[index]) ? 0
                                                                        : operands[index].high;
        const double value = operation->unary ? operation->unary(at[0]) : operation->binary(at[0], at[1]);
        if (!isfinite(value + at[0] + at[1]))
            return unknown;
        result = (range){WM_MIN(result.low, value), WM_MAX(result.high, value)};
    }
    return result;
}

wm_cover wm_condition_cover(const wm_expression *condition, const wm_bounds *box) {
    return cover_of(range_of(condition, box));
}

int wm_expression_size(const wm_expression *expression) {
    return expression ? expression->size : 0;
}
