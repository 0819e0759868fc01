// The derivatives of an expression, from its root to its leaves.
#include "engine/expression/tree.h"
#include "engine/util/numbers.h"

#include <math.h>
#include <string.h>

typedef struct rule {
    const char *name;
    int operand_count;
    double slopes[2];
} rule;

// False for an operation that jumps.
static bool differentiate(const wm_operation *operation, double a, double b, double slopes[2]) {
    const double square = a * a + b * b, bell = 2 / sqrt(WM_PI) * exp(-a * a);
    const rule rules[] = {{"+", 2, {1, 1}},
                          {"-", 2, {1, -1}},
                          {"*", 2, {b, a}},
                          {"/", 2, {1 / b, -a / b / b}},
                          {"-", 1, {-1}},
                          {"^2", 1, {2 * a}},
                          {"^", 2, {b * pow(a, b - 1), pow(a, b) * log(a)}},
                          {"pow", 2, {b * pow(a, b - 1), pow(a, b) * log(a)}},
                          {"sqrt", 1, {0.5 / sqrt(a)}},
                          {"cbrt", 1, {1 / (3 * cbrt(a * a))}},
                          {"min", 2, {a <= b, a > b}},
                          {"max", 2, {a >= b, a < b}},
                          {"hypot", 2, {a / sqrt(square), b / sqrt(square)}},
                          {"atan2", 2, {b / square, -a / square}},
                          {"abs", 1, {(a > 0) - (a < 0)}},
                          {"exp", 1, {exp(a)}},
                          {"log", 1, {1 / a}},
                          {"ln", 1, {1 / a}},
                          {"log2", 1, {1 / (a * log(2))}},
                          {"log10", 1, {1 / (a * log(10))}},
                          {"sin", 1, {cos(a)}},
                          {"cos", 1, {-sin(a)}},
                          {"tan", 1, {1 / pow(cos(a), 2)}},
                          {"asin", 1, {1 / sqrt(1 - a * a)}},
                          {"acos", 1, {-1 / sqrt(1 - a * a)}},
                          {"atan", 1, {1 / (1 + a * a)}},
                          {"sinh", 1, {cosh(a)}},
                          {"cosh", 1, {sinh(a)}},
                          {"tanh", 1, {1 / pow(cosh(a), 2)}},
                          {"asinh", 1, {1 / sqrt(a * a + 1)}},
                          {"acosh", 1, {1 / sqrt(a * a - 1)}},
                          {"atanh", 1, {1 / (1 - a * a)}},
                          {"erf", 1, {bell}},
                          {"erfc", 1, {-bell}}};
    for (const rule *own = rules; own < rules + WM_COUNT(rules); own++)
        if (own->operand_count == operation->operand_count && strcmp(own->name, operation->name) == 0) {
            memcpy(slopes, own->slopes, sizeof own->slopes);
            return true;
        }
    return false;
}

// NOLINTNEXTLINE(misc-no-recursion): the depth of an expression is limited.
static wm_status pass_down(const wm_expression *expression, const double *variables, double slope,
                           double *slopes) {
    const wm_operation *operation = expression->operation;
    if (!operation) {
        slopes[expression->variable] += expression->variables ? slope : 0;
        return WM_OK;
    }
    const double first = wm_expression_value_of(expression->operands[0], variables);
    double shares[WM_MAX_OPERANDS] = {0, first != 0, first == 0};
    const bool is_smooth =
        operation->rule == WM_RULE_CHOICE
            ? !expression->operands[0]->variables
            : differentiate(
                  operation, first,
                  operation->binary ? wm_expression_value_of(expression->operands[1], variables) : 0, shares);
    if (!is_smooth)
        return wm_refuse("'%s' of a probe's value jumps, and so has no gradient", operation->name);
    for (int operand = 0; operand < WM_MIN(operation->operand_count, WM_MAX_OPERANDS); operand++)
        WM_TRY(pass_down(expression->operands[operand], variables, slope != 0 ? slope * shares[operand] : 0,
                         slopes));
    return WM_OK;
}

wm_status wm_expression_slopes(const wm_expression *expression, const double *variables, double *slopes) {
    return pass_down(expression, variables, 1, slopes);
}
