// The inside of an expression, shared by the files that build, evaluate and emit one.
#pragma once

#include "engine/expression/parse.h"

enum { WM_MAX_OPERANDS = 3 };

// How the dimension of a result follows from those of the operands.
typedef enum wm_dimension_rule {
    WM_RULE_SAME,       // all alike, and so is the result
    WM_RULE_COMPARISON, // all alike; the result is a pure number
    WM_RULE_DIRECTION,  // all alike; the result is an angle
    WM_RULE_PURE,       // pure numbers or angles; the result is a pure number
    WM_RULE_INVERSE,    // a pure number; the result is an angle
    WM_RULE_CHOICE,     // a condition, then two alike
    WM_RULE_PRODUCT,
    WM_RULE_QUOTIENT,
    WM_RULE_POWER, // to the second operand
    WM_RULE_ROOT   // to the power of `exponent`
} wm_dimension_rule;

// An operator or a function.
typedef struct wm_operation {
    const char *name;
    int operand_count;
    wm_dimension_rule rule;
    const char *code; // OpenCL C, in which $0, $1 and $2 stand for the operands
    double (*unary)(double);
    double (*binary)(double, double);
    double exponent;
    bool gives_truth; // 0 or 1
} wm_operation;

// Ended by a row without a name.
extern const wm_operation wm_operations[];
// NULL if there is none.
const wm_operation *wm_operation_find(const char *name, int operand_count);

struct wm_expression {
    const wm_operation *operation; // NULL for a constant or a variable
    const wm_expression *operands[WM_MAX_OPERANDS];
    double value;       // of a constant
    int variable;       // 0 to 3 for x, y, z and t
    unsigned variables; // 0 for a constant
    int depth;
    int size; // of the emitted code, in operations
};

wm_status wm_term_variable(wm_arena *arena, int variable, wm_term *term);
// Checks dimensions and folds constants. `result` may be one of the operands.
wm_status wm_term_apply(wm_arena *arena, const wm_operation *operation, const wm_term *operands,
                        wm_term *result);
