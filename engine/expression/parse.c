// Recursive descent, from the loosest binding to the tightest: or, and, not, comparison, sum, product,
// sign, power, and then a quantity, a name, a call or parentheses.
#include "engine/expression/scanner.h"
#include "engine/expression/tree.h"
#include "engine/util/numbers.h"
#include "engine/util/scoped.h"
#include "engine/util/words.h"

#include <string.h>

typedef struct parser {
    const wm_scope *scope;
    const char *at;
    int depth;
} parser;

enum { LEVEL_OR, LEVEL_AND, LEVEL_COMPARISON, LEVEL_SUM, LEVEL_PRODUCT, LEVEL_SIGN };

static const char *const operators[LEVEL_SIGN][7] = {
    {"or"}, {"and"}, {"<=", ">=", "==", "!=", "<", ">"}, {"+", "-"}, {"*", "/"}};

static const char *const variables[] = {"x", "y", "z", "t"};

// CODATA 2018, with eps0 derived so that eps0 mu0 c0^2 is 1.
static const struct {
    const char *name;
    double value;
    wm_dimension dimension;
} constants[] = {
    {"pi", WM_PI, {.metre = 0}},
    {"c0", 299792458.0, {.metre = 1, .second = -1}},
    {"mu0", 1.25663706212e-6, {.kilogram = 1, .metre = 1, .second = -2, .ampere = -2}},
    {"eps0",
     1 / (1.25663706212e-6 * 299792458.0 * 299792458.0),
     {.kilogram = -1, .metre = -3, .second = 4, .ampere = 2}},
};

bool wm_name_is_reserved(const char *name) {
    bool reserved = wm_same_word(name, "and") || wm_same_word(name, "or") || wm_same_word(name, "not");
    for (size_t index = 0; index < WM_COUNT(variables); index++)
        reserved = reserved || strcmp(name, variables[index]) == 0;
    for (size_t index = 0; index < WM_COUNT(constants); index++)
        reserved = reserved || strcmp(name, constants[index].name) == 0;
    return reserved;
}

static wm_status parse_level(parser *self, int level, wm_term *term);

static wm_status parse_nested(parser *self, int level, wm_term *term) {
    if (self->depth == WM_MAX_EXPRESSION_DEPTH)
        return wm_refuse("the expression is nested more than %d deep", WM_MAX_EXPRESSION_DEPTH);
    self->depth++;
    const wm_status status = parse_level(self, level, term);
    self->depth--;
    return status;
}

static wm_status apply(parser *self, const char *name, int count, const wm_term *operands, wm_term *term) {
    return wm_term_apply(self->scope->arena, wm_operation_find(name, count), operands, term);
}

static wm_status refuse_leftover(const parser *self) {
    const char *at = self->at;
    if (*at == '\0')
        return wm_refuse("a ')' is missing");
    if (*at == ')')
        return wm_refuse("a ')' has no '('");
    if (*at == ',' && wm_is_digit(at[1]))
        return wm_refuse("unexpected ',' (write numbers with a decimal point and no thousands separator)");
    if (*at == '=')
        return wm_refuse("unexpected '=' (a comparison needs '==')");
    if (*at == '(' || wm_is_letter(*at) || wm_is_digit(*at))
        return wm_refuse("an operator such as '*' is missing before '%.20s'", at);
    return wm_refuse("unexpected '%.20s'", at);
}

static wm_status close_parenthesis(parser *self) {
    return wm_scan_symbol(&self->at, ")") ? WM_OK : refuse_leftover(self);
}

static wm_status refuse_name(const wm_scope *scope, const char *name) {
    wm_suggestion suggestion = {.word = name};
    for (size_t index = 0; index < scope->name_count; index++)
        wm_suggestion_offer(&suggestion, scope->names[index]);
    for (size_t index = 0; index < WM_COUNT(variables); index++)
        wm_suggestion_offer(&suggestion, variables[index]);
    for (size_t index = 0; index < WM_COUNT(constants); index++)
        wm_suggestion_offer(&suggestion, constants[index].name);
    wm_unit unit;
    if (suggestion.rank == 0 && wm_unit_find(name, &unit))
        return wm_refuse("unknown name '%s' (a unit comes straight after a number and has no space in it)",
                         name);
    return wm_refuse("unknown name '%s'%s", name, suggestion.text);
}

static wm_status resolve_name(const wm_scope *scope, const char *name, wm_term *term) {
    if (scope->find_name)
        WM_TRY(scope->find_name(scope->context, name, term));
    if (term->expression)
        return WM_OK;
    if (scope->dimensions == 2 && strcmp(name, "z") == 0)
        return wm_refuse("a 2-D case has no 'z'");
    for (size_t index = 0; index < WM_COUNT(variables); index++)
        if (strcmp(name, variables[index]) == 0)
            return wm_term_variable(scope->arena, (int)index, term);
    for (size_t index = 0; index < WM_COUNT(constants); index++) {
        if (strcmp(name, constants[index].name) == 0) {
            WM_TRY(wm_term_constant(scope->arena, constants[index].value, constants[index].dimension, term));
            term->has_unit = false;
            return WM_OK;
        }
    }
    if (wm_same_word(name, "true") || wm_same_word(name, "false"))
        return wm_term_constant(scope->arena, wm_same_word(name, "true"), WM_PURE_NUMBER, term);
    return refuse_name(scope, name);
}

static wm_status call_scope_function(parser *self, const char *name, wm_term *term) {
    size_t length = 0;
    for (int open = 1; self->at[length] != ')' || open > 1; length++) {
        if (self->at[length] == '\0')
            return wm_refuse("a ')' is missing");
        open += (self->at[length] == '(') - (self->at[length] == ')');
    }
    const char *arguments = wm_arena_print(self->scope->arena, "%.*s", (int)length, self->at);
    WM_TRY_MEMORY(arguments);
    WM_TRY(self->scope->call_function(self->scope->context, name, arguments, term));
    if (term->expression)
        self->at += length + 1;
    return WM_OK;
}

static wm_status find_function(const char *name, const wm_operation **function) {
    for (*function = wm_operations; (*function)->name; ++*function)
        if (wm_same_word((*function)->name, name))
            return WM_OK;
    wm_suggestion suggestion = {.word = name};
    for (const wm_operation *known = wm_operations; known->name; known++)
        wm_suggestion_offer(&suggestion, known->name);
    return wm_refuse("unknown function '%s'%s", name, suggestion.text);
}

static wm_status parse_call(parser *self, const char *name, wm_term *term) {
    if (self->scope->call_function)
        WM_TRY(call_scope_function(self, name, term));
    if (term->expression)
        return WM_OK;
    const wm_operation *function = NULL;
    WM_TRY(find_function(name, &function));
    const bool takes_more = function->rule == WM_RULE_SAME && function->binary && !wm_same_word(name, "mod");
    wm_term operands[WM_MAX_OPERANDS + 1] = {0};
    int count = 0;
    do {
        if (takes_more && count == 2) {
            WM_TRY(wm_term_apply(self->scope->arena, function, operands, &operands[0]));
            count = 1;
        }
        WM_TRY(parse_nested(self, LEVEL_OR, &operands[count++]));
    } while (count <= function->operand_count && wm_scan_symbol(&self->at, ","));
    if (count <= function->operand_count)
        WM_TRY(close_parenthesis(self));
    if (count != function->operand_count)
        return wm_refuse("'%s' takes %d%s argument%s", function->name, function->operand_count,
                         takes_more ? " or more" : "", function->operand_count > 1 ? "s" : "");
    return wm_term_apply(self->scope->arena, function, operands, term);
}

static wm_status parse_primary(parser *self, wm_term *term) {
    WM_TRY(wm_scan_quantity(&self->at, self->scope->arena, term));
    if (term->expression)
        return WM_OK;
    if (wm_scan_symbol(&self->at, "(")) {
        WM_TRY(parse_nested(self, LEVEL_OR, term));
        return close_parenthesis(self);
    }
    if (wm_scan_symbol(&self->at, "\u201c") || wm_scan_symbol(&self->at, "\u2018"))
        return wm_refuse("YAML needs straight quotes, not typographic ones");
    char name[WM_NAME_SIZE];
    if (!wm_scan_name(&self->at, name))
        return *self->at ? wm_refuse("expected a number, a name or '(' at '%.20s'", self->at)
                         : wm_refuse("a value is missing at the end");
    return wm_scan_symbol(&self->at, "(") ? parse_call(self, name, term)
                                          : resolve_name(self->scope, name, term);
}

static wm_status parse_signed(parser *self, wm_term *term) {
    if (wm_scan_symbol(&self->at, "+"))
        return parse_nested(self, LEVEL_SIGN, term);
    if (wm_scan_symbol(&self->at, "-")) {
        WM_TRY(parse_nested(self, LEVEL_SIGN, term));
        return apply(self, "-", 1, term, term);
    }
    WM_TRY(parse_primary(self, term));
    if (!wm_scan_symbol(&self->at, "^"))
        return WM_OK;
    wm_scan_spaces(&self->at);
    const char *exponent = self->at;
    wm_term operands[2] = {*term};
    WM_TRY(parse_nested(self, LEVEL_SIGN, &operands[1]));
    // Only a written 2 becomes a product: a parameter's value must not change the code.
    const bool is_square = *exponent == '2' && exponent + 1 + strspn(exponent + 1, " ") >= self->at;
    return is_square ? apply(self, "^2", 1, operands, term) : apply(self, "^", 2, operands, term);
}

static const char *scan_operator(parser *self, int level) {
    for (const char *const *symbol = operators[level]; *symbol; symbol++)
        if (wm_scan_symbol(&self->at, *symbol))
            return *symbol;
    return NULL;
}

// `a < b < c` means `a < b and b < c`.
static wm_status parse_comparison(parser *self, wm_term *term) {
    if (wm_scan_symbol(&self->at, "not")) {
        WM_TRY(parse_nested(self, LEVEL_COMPARISON, term));
        return apply(self, "not", 1, term, term);
    }
    WM_TRY(parse_level(self, LEVEL_SUM, term));
    wm_term sides[2] = {*term};
    const char *symbol = NULL;
    for (int count = 0; (symbol = scan_operator(self, LEVEL_COMPARISON)); count++) {
        wm_term conditions[2] = {*term};
        WM_TRY(parse_level(self, LEVEL_SUM, &sides[1]));
        WM_TRY(apply(self, symbol, 2, sides, &conditions[1]));
        *term = conditions[1];
        if (count > 0)
            WM_TRY(apply(self, "and", 2, conditions, term));
        sides[0] = sides[1];
    }
    return WM_OK;
}

static wm_status parse_level(parser *self, int level, wm_term *term) {
    if (level == LEVEL_SIGN)
        return parse_signed(self, term);
    if (level == LEVEL_COMPARISON)
        return parse_comparison(self, term);
    WM_TRY(parse_level(self, level + 1, term));
    for (const char *symbol = NULL; (symbol = scan_operator(self, level));) {
        wm_term operands[2] = {*term};
        WM_TRY(parse_level(self, level + 1, &operands[1]));
        WM_TRY(apply(self, symbol, 2, operands, term));
    }
    return WM_OK;
}

wm_status wm_expression_parse(const wm_scope *scope, const char *text, wm_term *term) {
    if (strlen(text) > WM_MAX_EXPRESSION_LENGTH)
        return wm_refuse("the expression is longer than %d characters", WM_MAX_EXPRESSION_LENGTH);
    WM_SCOPED(wm_text_free) wm_text plain = {0};
    wm_scan_normalise(text, &plain);
    WM_TRY(wm_text_status(&plain));
    parser self = {.scope = scope, .at = wm_text_string(&plain)};
    WM_TRY(parse_level(&self, LEVEL_OR, term));
    return *self.at ? refuse_leftover(&self) : WM_OK;
}

wm_status wm_unit_parse(wm_arena *arena, const char *unit, wm_term *term) {
    const bool starts_with_one = unit[0] == '1' && (unit[1] == '/' || unit[1] == '\0');
    const char *text = wm_arena_print(arena, starts_with_one ? "1 m/m%s" : "1 %s", unit + starts_with_one);
    WM_TRY_MEMORY(text);
    *term = (wm_term){0};
    if (!unit[0] || wm_expression_parse(&(wm_scope){.arena = arena}, text, term) != WM_OK ||
        wm_expression_variables(term->expression))
        return wm_refuse("'%.60s' is not a unit; write one such as K, 1/s or J/kg/K, or 1", unit);
    return WM_OK;
}
