#include "engine/expression/tree.h"
#include "engine/util/words.h"

#include <math.h>

#define BINARY(name, formula)                                                                                \
    static double name(double a, double b) {                                                                 \
        return (formula);                                                                                    \
    }

BINARY(add, (a + b))
BINARY(subtract, (a - b))
BINARY(multiply, (a * b))
BINARY(divide, (a / b))
BINARY(less, (a < b))
BINARY(at_most, (a <= b))
BINARY(greater, (a > b))
BINARY(at_least, (a >= b))
BINARY(equal, (a == b))
BINARY(unequal, (a != b))
BINARY(both, (a != 0 && b != 0))
BINARY(either, (a != 0 || b != 0))
// Floored, so that a pattern repeats unchanged through the origin.
BINARY(modulo, (a - b * floor(a / b)))

static double negate(double a) {
    return -a;
}

static double square(double a) {
    return a * a;
}

static double is_false(double a) {
    return a == 0;
}

static double sign(double a) {
    return (a > 0) - (a < 0);
}

#define INFIX(symbol, rule, function)                                                                        \
    { symbol, 2, rule, "($0 " symbol " $1)", NULL, function, 0, false }
#define COMPARISON(symbol, function)                                                                         \
    { symbol, 2, WM_RULE_COMPARISON, "((real)($0 " symbol " $1))", NULL, function, 0, true }
#define OF_ONE(name, rule, function)                                                                         \
    { name, 1, rule, #function "($0)", function, NULL, 0, false }
#define OF_TWO(name, rule, function)                                                                         \
    { name, 2, rule, #function "($0, $1)", NULL, function, 0, false }

const wm_operation wm_operations[] = {
    INFIX("+", WM_RULE_SAME, add),
    INFIX("-", WM_RULE_SAME, subtract),
    INFIX("*", WM_RULE_PRODUCT, multiply),
    {"/", 2, WM_RULE_QUOTIENT, "wm_quotient($0, $1)", NULL, divide, 0, false},
    COMPARISON("<", less),
    COMPARISON("<=", at_most),
    COMPARISON(">", greater),
    COMPARISON(">=", at_least),
    COMPARISON("==", equal),
    COMPARISON("!=", unequal),
    {"-", 1, WM_RULE_SAME, "(-$0)", negate, NULL, 0, false},
    {"^2", 1, WM_RULE_ROOT, "($0 * $0)", square, NULL, 2, false},
    {"and", 2, WM_RULE_PURE, "((real)($0 != 0 && $1 != 0))", NULL, both, 0, true},
    {"or", 2, WM_RULE_PURE, "((real)($0 != 0 || $1 != 0))", NULL, either, 0, true},
    {"not", 1, WM_RULE_PURE, "((real)($0 == 0))", is_false, NULL, 0, true},
    {"if", 3, WM_RULE_CHOICE, "($0 != 0 ? $1 : $2)", NULL, NULL, 0, false},
    {"sign", 1, WM_RULE_COMPARISON, "sign($0)", sign, NULL, 0, false},
    {"mod", 2, WM_RULE_SAME, "($0 - $1 * floor(wm_quotient($0, $1)))", NULL, modulo, 0, false},
    {"sqrt", 1, WM_RULE_ROOT, "sqrt($0)", sqrt, NULL, 1.0 / 2, false},
    {"cbrt", 1, WM_RULE_ROOT, "cbrt($0)", cbrt, NULL, 1.0 / 3, false},
    OF_TWO("^", WM_RULE_POWER, pow),
    OF_TWO("pow", WM_RULE_POWER, pow),
    OF_TWO("min", WM_RULE_SAME, fmin),
    OF_TWO("max", WM_RULE_SAME, fmax),
    OF_TWO("hypot", WM_RULE_SAME, hypot),
    OF_TWO("atan2", WM_RULE_DIRECTION, atan2),
    OF_ONE("abs", WM_RULE_SAME, fabs),
    OF_ONE("floor", WM_RULE_PURE, floor),
    OF_ONE("ceil", WM_RULE_PURE, ceil),
    OF_ONE("round", WM_RULE_PURE, round),
    OF_ONE("exp", WM_RULE_PURE, exp),
    OF_ONE("log", WM_RULE_PURE, log),
    OF_ONE("ln", WM_RULE_PURE, log),
    OF_ONE("log2", WM_RULE_PURE, log2),
    OF_ONE("log10", WM_RULE_PURE, log10),
    OF_ONE("sin", WM_RULE_PURE, sin),
    OF_ONE("cos", WM_RULE_PURE, cos),
    OF_ONE("tan", WM_RULE_PURE, tan),
    OF_ONE("asin", WM_RULE_INVERSE, asin),
    OF_ONE("acos", WM_RULE_INVERSE, acos),
    OF_ONE("atan", WM_RULE_INVERSE, atan),
    OF_ONE("sinh", WM_RULE_PURE, sinh),
    OF_ONE("cosh", WM_RULE_PURE, cosh),
    OF_ONE("tanh", WM_RULE_PURE, tanh),
    OF_ONE("asinh", WM_RULE_PURE, asinh),
    OF_ONE("acosh", WM_RULE_PURE, acosh),
    OF_ONE("atanh", WM_RULE_PURE, atanh),
    OF_ONE("erf", WM_RULE_PURE, erf),
    OF_ONE("erfc", WM_RULE_PURE, erfc),
    {0},
};

const wm_operation *wm_operation_find(const char *name, int operand_count) {
    for (const wm_operation *operation = wm_operations; operation->name; operation++)
        if (operation->operand_count == operand_count && wm_same_word(operation->name, name))
            return operation;
    return NULL;
}
