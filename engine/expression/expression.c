#include "engine/expression/tree.h"

unsigned wm_expression_variables(const wm_expression *expression) {
    return expression ? expression->variables : 0;
}

bool wm_expression_is_condition(const wm_expression *expression) {
    const wm_operation *operation = expression->operation;
    if (!operation)
        return !expression->variables && (expression->value == 0 || expression->value == 1);
    if (operation->rule != WM_RULE_CHOICE && operation->rule != WM_RULE_PRODUCT)
        return operation->gives_truth;
    const wm_expression *const *last_two = expression->operands + operation->operand_count - 2;
    return wm_expression_is_condition(last_two[0]) && wm_expression_is_condition(last_two[1]);
}

static double evaluate_operation(const wm_expression *expression, const double *variables);

// Inlined, so that the leaves, which are half of a tree, cost no call.
static inline double evaluate(const wm_expression *expression, const double *variables) {
    if (expression->operation)
        return evaluate_operation(expression, variables);
    return expression->variables ? variables[expression->variable] : expression->value;
}

static double evaluate_operation(const wm_expression *expression, const double *variables) {
    const wm_operation *operation = expression->operation;
    const double first = evaluate(expression->operands[0], variables);
    if (operation->binary)
        return operation->binary(first, evaluate(expression->operands[1], variables));
    if (operation->unary)
        return operation->unary(first);
    return evaluate(expression->operands[first != 0 ? 1 : 2], variables);
}

double wm_expression_value(const wm_expression *expression, const double position[3], double time) {
    if (!expression)
        return 0;
    double variables[4] = {0, 0, 0, time};
    for (int axis = 0; position && axis < 3; axis++)
        variables[axis] = position[axis];
    return evaluate(expression, variables);
}

double wm_expression_value_of(const wm_expression *expression, const double *variables) {
    return evaluate(expression, variables);
}

static wm_status emit(const wm_expression *expression, wm_text *code, wm_numbers *constants) {
    if (!expression->operation && expression->variable > 3) {
        wm_text_print(code, "inputs[%d]", expression->variable - 4);
    } else if (!expression->operation && expression->variables) {
        wm_text_print(code, "%c", "xyzt"[expression->variable]);
    } else if (!expression->operation) {
        wm_text_print(code, "constants[%zu]", constants->count);
        WM_APPEND(constants, expression->value);
    } else {
        // An operand that the code names twice uses the same constants both times, so that the compiler
        // sees one common subexpression.
        size_t first_constant[WM_MAX_OPERANDS] = {0};
        bool emitted[WM_MAX_OPERANDS] = {false};
        for (const char *pattern = expression->operation->code; *pattern; pattern++) {
            if (*pattern != '$') {
                wm_text_append(code, pattern, 1);
                continue;
            }
            const int operand = *++pattern - '0';
            const size_t count = constants->count;
            if (emitted[operand])
                constants->count = first_constant[operand];
            first_constant[operand] = constants->count;
            WM_TRY(emit(expression->operands[operand], code, constants));
            if (emitted[operand])
                constants->count = count;
            emitted[operand] = true;
        }
    }
    return WM_OK;
}

wm_status wm_expression_emit(const wm_expression *expression, wm_text *code, wm_numbers *constants) {
    if (expression)
        WM_TRY(emit(expression, code, constants));
    else
        wm_text_print(code, "((real)0)");
    return wm_text_status(code);
}
