// A calc's formulas. One for a vector is read once for each axis, and a vector's name then stands for that
// component.
#include "engine/expression/tree.h"
#include "engine/formula/translator.h"
#include "engine/util/scoped.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NO_AXIS = -1, FIRST_INPUT = 4, DEEPEST_CALL = 6 };

typedef struct block_text {
    wm_text inputs, statements;
    int input_count;
} block_text;

// A sum that no axis entered, which therefore serves all components.
typedef struct known_sum {
    const char *text;
    wm_calc_block block;
    wm_term term;
} known_sum;

typedef struct formula_reader {
    wm_translator *translator;
    wm_scope scope;
    block_text blocks[WM_CALC_BLOCKS];
    WM_LIST(known_sum) sums;
    wm_calc_block block;
    int axis, depth;
    bool used_axis;
} formula_reader;

static wm_status add_input(formula_reader *self, const char *owner, const char *member,
                           wm_dimension dimension, wm_term *term) {
    block_text *block = &self->blocks[self->block];
    wm_text_print(&block->inputs, "%s->%s, ", owner, member);
    return wm_term_input(self->scope.arena, FIRST_INPUT + block->input_count++, dimension, term);
}

static wm_status find_name(void *context, const char *name, wm_term *term) {
    formula_reader *self = context;
    const wm_calc_context *model = self->translator->context;
    WM_TRY(wm_translator_parameter(self->translator, name, self->block, term));
    wm_reference reference = wm_translator_find(model, name);
    if (term->expression || wm_name_is_reserved(name) || reference.quantity < 0)
        return WM_OK;
    WM_TRY(wm_translator_read(self->translator, name, reference, self->block));
    const wm_quantity *quantity = &model->quantities[reference.quantity];
    if (quantity->is_vector && reference.axis == NO_AXIS) {
        if (self->axis == NO_AXIS)
            return wm_refuse("'%s' is a vector; take a component, as in %s_x, or use dot() or length()", name,
                             name);
        reference.axis = self->axis;
        self->used_axis = true;
    }
    return add_input(self, "calc_inputs",
                     wm_calc_member(model, reference.quantity, reference.axis).characters,
                     quantity->dimension, term);
}

static wm_status parse(formula_reader *self, const char *text, int axis, wm_term *term, bool *used_axis) {
    if (self->depth > DEEPEST_CALL)
        return wm_refuse("sum(), dot() and length() are nested more than %d deep", DEEPEST_CALL);
    const int outer_axis = self->axis;
    const bool outer_use = self->used_axis;
    self->axis = axis;
    self->used_axis = false;
    self->depth++;
    *term = (wm_term){0};
    const wm_status status = wm_expression_parse(&self->scope, text, term);
    self->depth--;
    *used_axis = self->used_axis;
    self->axis = outer_axis;
    self->used_axis = outer_use;
    return status;
}

static wm_status add_statement(formula_reader *self, wm_calc_block block, const char *member,
                               const char *sign, const wm_term *term) {
    wm_text *statements = &self->blocks[block].statements;
    wm_text_print(statements, "    calc_results->%s %s ", member, sign);
    WM_TRY(wm_translator_emit(self->translator, term->expression, statements));
    wm_text_print(statements, ";\n");
    return WM_OK;
}

static wm_status call_sum(formula_reader *self, wm_calc_block block, const char *text, wm_term *term) {
    if (!self->translator->context->has_pairs)
        return wm_refuse("a calc on a grid is pointwise, so it has no sums");
    if (self->block != WM_AT_POINT)
        return wm_refuse(
            "a sum cannot lie within a sum; let an earlier calc 'set' a property to the inner one");
    for (const known_sum *known = self->sums.items; known < self->sums.items + self->sums.count; known++)
        if (known->block == block && strcmp(known->text, text) == 0) {
            *term = known->term;
            return WM_OK;
        }
    wm_term inner;
    bool used_axis = false;
    self->block = block;
    const wm_status status = parse(self, text, self->axis, &inner, &used_axis);
    self->block = WM_AT_POINT;
    WM_TRY(status);
    char member[24];
    snprintf(member, sizeof member, "sum%d", self->translator->code->sum_count);
    WM_TRY(wm_translator_add_sum(self->translator, member, false));
    WM_TRY(add_statement(self, block, member, "+=", &inner));
    WM_TRY(add_input(self, "calc_results", member, inner.dimension, term));
    term->has_unit = inner.has_unit;
    self->used_axis |= used_axis;
    if (!used_axis)
        WM_APPEND(&self->sums, (known_sum){text, block, *term});
    return WM_OK;
}

// Without a second vector it is the first one's square.
static wm_status multiply_vectors(formula_reader *self, const char *first, const char *second,
                                  wm_term *total) {
    const char *const texts[2] = {first, second};
    for (int axis = 0; axis < self->translator->context->axes; axis++) {
        wm_term factors[2], terms[2] = {*total};
        for (int side = 0; side < 2 && texts[side]; side++) {
            bool is_vector = false;
            WM_TRY(parse(self, texts[side], axis, &factors[side], &is_vector));
            if (!is_vector)
                return wm_refuse("dot() and length() take vectors, but '%.60s' is none",
                                 texts[side] + strspn(texts[side], " "));
        }
        WM_TRY(wm_term_apply(self->scope.arena,
                             second ? wm_operation_find("*", 2) : wm_operation_find("^2", 1), factors,
                             &terms[1]));
        *total = terms[1];
        if (axis > 0)
            WM_TRY(wm_term_apply(self->scope.arena, wm_operation_find("+", 2), terms, total));
    }
    return WM_OK;
}

static wm_status call_dot(formula_reader *self, const char *arguments, wm_term *term) {
    int comma = 0;
    for (int open = 0; arguments[comma] != ',' || open > 0; comma++) {
        if (arguments[comma] == '\0')
            return wm_refuse("'dot' takes 2 arguments");
        open += (arguments[comma] == '(') - (arguments[comma] == ')');
    }
    const char *first = wm_arena_print(self->scope.arena, "%.*s", comma, arguments);
    WM_TRY_MEMORY(first);
    return multiply_vectors(self, first, arguments + comma + 1, term);
}

static wm_status call_function(void *context, const char *name, const char *arguments, wm_term *term) {
    formula_reader *self = context;
    if (wm_same_word(name, "sum"))
        return call_sum(self, WM_WITH_FLUID, arguments, term);
    if (wm_same_word(name, "wall_sum"))
        return call_sum(self, WM_WITH_WALLS, arguments, term);
    if (wm_same_word(name, "dot"))
        return call_dot(self, arguments, term);
    if (!wm_same_word(name, "length"))
        return WM_OK;
    WM_TRY(multiply_vectors(self, arguments, NULL, term));
    return wm_term_apply(self->scope.arena, wm_operation_find("sqrt", 1), term, term);
}

// `axis` is that for which a vector's one formula is read.
static wm_status assign_component(formula_reader *self, const char *text, wm_reference target, int axis) {
    const wm_calc_context *model = self->translator->context;
    const wm_quantity *quantity = &model->quantities[target.quantity];
    const bool is_rate = self->translator->code->action == WM_ADDS_RATES;
    const wm_dimension needed = wm_dimension_combine(quantity->dimension, WM_TIME, is_rate ? -1 : 0);
    wm_term term;
    bool is_vector = false;
    WM_TRY(parse(self, text, axis, &term, &is_vector));
    if (axis != NO_AXIS && !is_vector)
        return wm_refuse("'%s' is a vector, so it needs a formula of vectors, or a list of %d",
                         quantity->name, model->axes);
    if (term.has_unit && !wm_dimension_compatible(term.dimension, needed))
        return wm_refuse(
            "%s'%s' must be %s, but this is %s%s", is_rate ? "the rate of " : "", quantity->name,
            wm_dimension_describe(needed).characters, wm_dimension_describe(term.dimension).characters,
            strpbrk(text, "*/") ? "; next to a unit, a factor without one is a pure number" : "");
    return add_statement(self, WM_AT_POINT, wm_calc_member(model, target.quantity, target.axis).characters,
                         is_rate ? "+=" : "=", &term);
}

static wm_status assign(formula_reader *self, const wm_assignment *assignment) {
    const wm_calc_context *model = self->translator->context;
    wm_reference target;
    WM_TRY(wm_error_place(wm_translator_write(self->translator, assignment->target, &target),
                          assignment->where));
    const bool is_whole_vector = model->quantities[target.quantity].is_vector && target.axis == NO_AXIS;
    const bool is_list = assignment->formula_count > 1;
    if (is_list && !is_whole_vector)
        return wm_refuse_at(assignment->where, "'%s' is a scalar, so it takes one formula",
                            assignment->target);
    for (int axis = 0; axis < (is_whole_vector ? model->axes : 1); axis++) {
        const wm_formula *formula = &assignment->formulas[is_list ? axis : 0];
        const wm_reference component = {target.quantity, is_whole_vector ? axis : target.axis};
        const wm_status status =
            assign_component(self, formula->text, component, is_whole_vector && !is_list ? axis : NO_AXIS);
        if (status != WM_OK) {
            wm_error_set(formula->where, "in '%.60s%s': %s", formula->text,
                         strlen(formula->text) > 60 ? "..." : "", wm_error_cause());
            return status;
        }
    }
    return WM_OK;
}

static wm_status list_names(formula_reader *self) {
    const wm_calc_context *model = self->translator->context;
    const wm_scope *parameters = &model->user->parameters;
    const char **names = NULL;
    WM_TAKE(model->arena, names, parameters->name_count + (size_t)model->quantity_count);
    self->scope.names = names;
    for (int index = 0; index < model->quantity_count; index++)
        names[self->scope.name_count++] = model->quantities[index].name;
    for (size_t index = 0; index < parameters->name_count; index++)
        names[self->scope.name_count++] = parameters->names[index];
    return WM_OK;
}

static void release_reader(formula_reader *self) {
    for (int block = 0; block < WM_CALC_BLOCKS; block++) {
        wm_text_free(&self->blocks[block].inputs);
        wm_text_free(&self->blocks[block].statements);
    }
    free(self->sums.items);
}

wm_status wm_translate_formulas(wm_translator *self) {
    WM_SCOPED(release_reader) formula_reader reader = {.translator = self};
    reader.scope = (wm_scope){.arena = self->context->arena,
                              .dimensions = self->context->user->parameters.dimensions,
                              .context = &reader,
                              .find_name = find_name,
                              .call_function = call_function};
    const wm_calc_case *calc = self->code->calc;
    WM_TRY(list_names(&reader));
    for (size_t index = 0; index < calc->assignment_count; index++)
        WM_TRY(assign(&reader, &calc->assignments[index]));
    for (int index = 0; index < WM_CALC_BLOCKS; index++) {
        const block_text *block = &reader.blocks[index];
        WM_TRY(wm_text_status(&block->inputs));
        WM_TRY(wm_text_status(&block->statements));
        if (block->statements.length == 0)
            continue;
        wm_translator_open(self, (wm_calc_block)index, &self->functions);
        wm_text_print(&self->functions, "\n    const real inputs[] = {%s0};\n%s}\n",
                      wm_text_string(&block->inputs), wm_text_string(&block->statements));
    }
    return WM_OK;
}
