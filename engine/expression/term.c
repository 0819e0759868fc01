#include "engine/expression/tree.h"
#include "engine/util/numbers.h"

static bool is_pure(wm_dimension dimension) {
    return wm_dimension_equal(dimension, WM_PURE_NUMBER);
}

static wm_status store(wm_arena *arena, wm_expression expression, wm_term *term) {
    WM_COPY(arena, term->expression, &expression, 1);
    return WM_OK;
}

wm_status wm_term_constant(wm_arena *arena, double value, wm_dimension dimension, wm_term *term) {
    *term = (wm_term){.dimension = dimension, .has_unit = !is_pure(dimension)};
    return store(arena, (wm_expression){.value = value, .size = 1}, term);
}

wm_status wm_term_variable(wm_arena *arena, int variable, wm_term *term) {
    const bool is_time = variable == 3;
    *term = (wm_term){.dimension = is_time ? WM_TIME : WM_LENGTH};
    const unsigned mask = is_time ? WM_USES_TIME : WM_USES_SPACE;
    return store(arena, (wm_expression){.variable = variable, .variables = mask, .size = 1}, term);
}

wm_status wm_term_input(wm_arena *arena, int index, wm_dimension dimension, wm_term *term) {
    *term = (wm_term){.dimension = dimension, .has_unit = !is_pure(dimension)};
    return store(arena, (wm_expression){.variable = index, .variables = WM_USES_SPACE, .size = 1}, term);
}

bool wm_term_fits(const wm_term *term, wm_dimension needed) {
    if (wm_dimension_equal(needed, WM_ANGLE))
        return wm_dimension_equal(term->dimension, needed);
    if (!term->has_unit)
        return true;
    if (is_pure(needed) || wm_dimension_equal(needed, WM_FREQUENCY))
        return wm_dimension_equal(term->dimension, needed);
    return wm_dimension_compatible(term->dimension, needed);
}

// A variable on its own has no bare factor that could make up another dimension.
static bool is_definite(const wm_term *term) {
    return term->has_unit || (!term->expression->operation && term->expression->variables);
}

static wm_status match(const wm_operation *operation, const wm_term *first, const wm_term *second,
                       wm_term *result) {
    if ((first->has_unit || second->has_unit) && is_definite(first) && is_definite(second) &&
        !wm_dimension_compatible(first->dimension, second->dimension))
        return wm_refuse("'%s' cannot combine %s with %s", operation->name,
                         wm_dimension_describe(first->dimension).characters,
                         wm_dimension_describe(second->dimension).characters);
    *result = first->has_unit || (!second->has_unit && !is_pure(first->dimension)) ? *first : *second;
    return WM_OK;
}

static wm_status require_pure(const wm_operation *operation, const wm_term *operands, int count) {
    for (int index = 0; index < count; index++)
        if (operands[index].has_unit && !wm_dimension_compatible(operands[index].dimension, WM_PURE_NUMBER))
            return wm_refuse("'%s' needs a pure number, not %s", operation->name,
                             wm_dimension_describe(operands[index].dimension).characters);
    return WM_OK;
}

static wm_term raised(const wm_term *base, double exponent) {
    return (wm_term){NULL, wm_dimension_combine(WM_PURE_NUMBER, base->dimension, exponent), base->has_unit};
}

static wm_status find_dimension(const wm_operation *operation, const wm_term *operands, wm_term *result) {
    const wm_term *first = &operands[0], *last = &operands[operation->operand_count - 1];
    wm_term common = {0};
    switch (operation->rule) {
    case WM_RULE_SAME:
        return match(operation, first, last, result);
    case WM_RULE_DIRECTION:
        result->dimension = WM_ANGLE;
        return match(operation, first, last, &common);
    case WM_RULE_COMPARISON:
        return match(operation, first, last, &common);
    case WM_RULE_INVERSE:
        result->dimension = WM_ANGLE;
        return require_pure(operation, operands, 1);
    case WM_RULE_PURE:
        return require_pure(operation, operands, operation->operand_count);
    case WM_RULE_CHOICE:
        WM_TRY(require_pure(operation, operands, 1));
        return match(operation, &operands[1], last, result);
    case WM_RULE_PRODUCT:
    case WM_RULE_QUOTIENT:
        result->dimension = wm_dimension_combine(first->dimension, last->dimension,
                                                 operation->rule == WM_RULE_PRODUCT ? 1 : -1);
        result->has_unit = first->has_unit || last->has_unit;
        return WM_OK;
    case WM_RULE_POWER:
        if (last->expression->variables && first->has_unit)
            return wm_refuse("the power of %s must be a constant",
                             wm_dimension_describe(first->dimension).characters);
        *result = raised(first, last->expression->value);
        return require_pure(operation, last, 1);
    case WM_RULE_ROOT:
        *result = raised(first, operation->exponent);
        return WM_OK;
    }
    return WM_OK;
}

wm_status wm_term_apply(wm_arena *arena, const wm_operation *operation, const wm_term *operands,
                        wm_term *result) {
    wm_term term = {0};
    WM_TRY(find_dimension(operation, operands, &term));
    term.has_unit = term.has_unit && !is_pure(term.dimension);

    wm_expression expression = {.operation = operation, .size = 1};
    for (int index = 0; index < operation->operand_count; index++) {
        const wm_expression *operand = operands[index].expression;
        expression.operands[index] = operand;
        expression.variables |= operand->variables;
        expression.depth = WM_MAX(expression.depth, operand->depth + 1);
        for (const char *code = operation->code; *code; code++)
            expression.size += code[0] == '$' && code[1] == '0' + index ? operand->size : 0;
    }
    if (!expression.variables)
        expression = (wm_expression){.value = wm_expression_value(&expression, NULL, 0), .size = 1};
    if (expression.depth > WM_MAX_EXPRESSION_DEPTH)
        return wm_refuse("the expression is nested more than %d deep", WM_MAX_EXPRESSION_DEPTH);
    if (expression.size > WM_MAX_EXPRESSION_SIZE)
        return wm_refuse("the expression has more than %d operations", WM_MAX_EXPRESSION_SIZE);
    *result = term;
    return store(arena, expression, result);
}

wm_status wm_expression_subtract(wm_arena *arena, double value, const wm_expression **expression) {
    const wm_operation *plus = wm_operation_find("+", 2), *minus = wm_operation_find("-", 2);
    const wm_operation *operation = (*expression)->operation;
    wm_term operands[2] = {{.expression = *expression}};
    if (operation == plus || operation == minus) {
        for (int side = 0; side < 2; side++)
            operands[side].expression = (*expression)->operands[side];
        const int side = operation == plus && !operands[1].expression->variables;
        WM_TRY(wm_expression_subtract(arena, value, &operands[side].expression));
    } else {
        operation = minus;
        WM_TRY(wm_term_constant(arena, value, WM_PURE_NUMBER, &operands[1]));
    }
    WM_TRY(wm_term_apply(arena, operation, operands, operands));
    *expression = operands[0].expression;
    return WM_OK;
}
