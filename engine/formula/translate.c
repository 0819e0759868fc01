#include "engine/formula/translator.h"
#include "engine/util/log.h"
#include "engine/util/scoped.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const wm_calc_block_names[WM_CALC_BLOCKS] = {"point", "fluid", "wall"};
const char *const wm_calc_action_names[WM_CALC_ACTIONS] = {"rates", "set", "after_step"};

// `velocity_x`, and for a name of one letter also `Ex`. The position's components are plain `x` and `b.x`.
static int axis_named(const wm_calc_context *context, const wm_quantity *quantity, const char *name) {
    const size_t length = strlen(quantity->name), owner = strncmp(quantity->name, "b.", 2) == 0 ? 2 : 0;
    const char *rest = NULL;
    if (strncmp(name, quantity->name, length) == 0)
        rest = name[length] == '_' ? name + length + 1 : length - owner == 1 ? name + length : NULL;
    else if (strcmp(quantity->name + owner, "position") == 0 && strncmp(name, quantity->name, owner) == 0)
        rest = name + owner;
    const bool found = quantity->is_vector && rest && rest[0] >= 'x' && rest[0] < 'x' + context->axes;
    return found && !rest[1] ? rest[0] - 'x' : -1;
}

wm_reference wm_translator_find(const wm_calc_context *context, const char *name) {
    if (strncmp(name, "a.", 2) == 0 && !strchr(name + 2, '.'))
        name += 2;
    for (int index = 0; index < context->quantity_count; index++)
        if (strcmp(name, context->quantities[index].name) == 0)
            return (wm_reference){index, -1};
    for (int index = 0; index < context->quantity_count; index++)
        if (axis_named(context, &context->quantities[index], name) >= 0)
            return (wm_reference){index, axis_named(context, &context->quantities[index], name)};
    return (wm_reference){-1, -1};
}

void wm_translator_suggest(const wm_calc_context *context, wm_suggestion *suggestion) {
    for (int index = 0; index < context->quantity_count; index++)
        wm_suggestion_offer(suggestion, context->quantities[index].name);
}

wm_status wm_calc_offer(wm_calc_context *context, wm_quantity quantity, wm_location where) {
    if (wm_translator_find(context, quantity.name).quantity >= 0)
        return wm_refuse_at(where, "a property cannot be named '%s', which already has a meaning in calcs",
                            quantity.name);
    if (context->quantity_count == WM_MAX_QUANTITIES)
        return wm_refuse_at(where, "the case has too many properties");
    context->quantities[context->quantity_count++] = quantity;
    return WM_OK;
}

wm_member_name wm_calc_member(const wm_calc_context *context, int quantity, int axis) {
    wm_member_name name;
    if (axis >= 0 && context->quantities[quantity].is_vector)
        snprintf(name.characters, sizeof name.characters, "q%d.s%c", quantity, '0' + axis);
    else
        snprintf(name.characters, sizeof name.characters, "q%d", quantity);
    return name;
}

wm_status wm_translator_parameter(const wm_translator *self, const char *name, wm_calc_block block,
                                  wm_term *term) {
    const wm_scope *parameters = &self->context->user->parameters;
    *term = (wm_term){0};
    if (parameters->find_name)
        WM_TRY(parameters->find_name(parameters->context, name, term));
    const int hidden = wm_translator_find(self->context, name).quantity;
    if (term->expression && hidden >= 0 && self->context->quantities[hidden].blocks >> block & 1)
        wm_warn(self->code->calc->where,
                "in calc '%s', '%s' is the case's parameter; the built-in quantity of that name is 'a.%s'",
                self->code->calc->name, name, name);
    return WM_OK;
}

wm_status wm_translator_read(wm_translator *self, const char *name, wm_reference reference,
                             wm_calc_block block) {
    if (self->context->quantities[reference.quantity].blocks >> block & 1) {
        self->code->read[reference.quantity] |= (unsigned char)(1U << block);
        return WM_OK;
    }
    if (block == WM_AT_POINT)
        return wm_refuse("'%s' belongs to a pair, so it needs %s", name,
                         self->code->calc->file_text ? "the block 'with_fluid' or 'with_walls'"
                                                     : "sum() or wall_sum() around it");
    if (block == WM_WITH_WALLS && strncmp(name, "b.", 2) == 0)
        return wm_refuse("walls have no '%s'; a property of the case gets values there from its key 'walls'",
                         name + 2);
    return wm_refuse("'%s' cannot be used within a sum", name);
}

static wm_status refuse_target(const wm_translator *self, const char *name, bool is_known) {
    const wm_calc_context *context = self->context;
    wm_suggestion suggestion = {.word = name};
    WM_SCOPED(wm_text_free) wm_text names = {0};
    for (int index = 0; index < context->quantity_count; index++)
        if (context->quantities[index].actions >> self->code->action & 1) {
            wm_suggestion_offer(&suggestion, context->quantities[index].name);
            wm_text_print(&names, "%s%s", names.length ? ", " : "", context->quantities[index].name);
        }
    if (is_known)
        return wm_refuse("'%s' cannot change '%s'; it can change: %s",
                         wm_calc_action_names[self->code->action], name,
                         names.length ? wm_text_string(&names) : "the case's own properties");
    return wm_refuse("unknown property '%s'%s", name,
                     suggestion.rank > 0 ? suggestion.text : "; declare it under 'properties'");
}

wm_status wm_translator_write(wm_translator *self, const char *name, wm_reference *reference) {
    *reference = wm_translator_find(self->context, name);
    if (reference->quantity < 0)
        return refuse_target(self, name, false);
    const wm_quantity *quantity = &self->context->quantities[reference->quantity];
    if (!(quantity->actions >> self->code->action & 1))
        return refuse_target(self, name, true);
    const unsigned all = (1U << wm_quantity_components(self->context, quantity)) - 1;
    self->code->written[reference->quantity] |=
        (unsigned char)(reference->axis >= 0 ? 1U << reference->axis : all);
    return WM_OK;
}

wm_status wm_translator_add_sum(wm_translator *self, const char *member, bool is_vector) {
    wm_calc_code *code = self->code;
    wm_text_print(&self->sum_members, " %s %s;", is_vector ? "vector" : "real", member);
    for (int axis = 0; axis < (is_vector ? self->context->axes : 1); axis++) {
        if (code->sum_count == WM_MAX_SUMS)
            return wm_refuse("a calc may have at most %d sums, where each component counts", WM_MAX_SUMS);
        WM_TRY_MEMORY(code->sums[code->sum_count++] =
                          wm_arena_print(self->context->arena, is_vector ? "%s.s%d" : "%s", member, axis));
    }
    return WM_OK;
}

void wm_translator_open(wm_translator *self, wm_calc_block block, wm_text *text) {
    const char *identifier = self->code->identifier;
    self->code->has_block[block] = true;
    wm_text_print(
        text,
        "static inline __attribute__((always_inline)) void %s_%s(const %s_inputs *calc_inputs, "
        "%s_results *calc_results, CONSTANTS_SPACE real *constants) { const real x = calc_inputs->x, "
        "y = calc_inputs->y, z = calc_inputs->z, t = calc_inputs->t;",
        identifier, wm_calc_block_names[block], identifier, identifier);
}

wm_status wm_translator_emit(wm_translator *self, const wm_expression *expression, wm_text *text) {
    wm_numbers *constants = &self->context->constants;
    const size_t first = constants->count;
    WM_TRY(wm_expression_emit(expression, text, constants));
    for (size_t index = first; index < constants->count; index++) {
        const double size = fabs(constants->items[index]);
        if (!isfinite(size))
            return wm_refuse("a constant part of it is not finite");
        if (self->context->precision == WM_F32 && (size > FLT_MAX || (size > 0 && size < FLT_MIN)))
            return wm_refuse("it holds the number %g, which needs 'precision: double'",
                             constants->items[index]);
    }
    return WM_OK;
}

static void print_members(const wm_calc_context *context, const unsigned char *used, wm_text *text) {
    for (int index = 0; index < context->quantity_count; index++)
        if (used[index])
            wm_text_print(text, " %s q%d;", context->quantities[index].is_vector ? "vector" : "real", index);
}

static void release_translator(wm_translator *self) {
    wm_text_free(&self->sum_members);
    wm_text_free(&self->functions);
}

static wm_status translate_calc(wm_calc_context *context, size_t index, wm_calc_code *code) {
    const wm_calc_case *calc = &context->user->calcs[index];
    *code = (wm_calc_code){.calc = calc, .action = calc->action};
    WM_TRY_MEMORY(code->identifier = wm_arena_print(context->arena, "calc%zu_%.40s", index + 1, calc->name));
    WM_SCOPED(release_translator) wm_translator self = {.context = context, .code = code};
    WM_TRY(calc->file_text ? wm_translate_file(&self) : wm_translate_formulas(&self));
    WM_TRY(wm_text_status(&self.sum_members));
    WM_TRY(wm_text_status(&self.functions));
    wm_text text = {0};
    wm_text_print(&text, "\n#line 1 \"generated\"\n#define vector real%d\ntypedef struct { real x, y, z, t;",
                  context->axes);
    print_members(context, code->read, &text);
    wm_text_print(&text, " } %s_inputs;\ntypedef struct { real unused;%s", code->identifier,
                  wm_text_string(&self.sum_members));
    print_members(context, code->written, &text);
    wm_text_print(&text, " } %s_results;\n%s\n#undef vector\n", code->identifier,
                  wm_text_string(&self.functions));
    WM_TRY_MEMORY(code->text = wm_text_keep(context->arena, &text));
    return WM_OK;
}

static bool reads_property(const wm_calc_context *context, const wm_calc_code *code, int property) {
    for (int index = 0; index < context->quantity_count; index++)
        if (code->read[index] && context->quantities[index].property == property)
            return true;
    return false;
}

// A `set` runs again on a resume, so it may not read what it or a later one sets; and what it sets, no other
// kind of calc may change.
static wm_status check_target(const wm_calc_context *context, const wm_calc_code *setter, int target,
                              const wm_calc_code *other) {
    const wm_quantity *quantity = &context->quantities[target];
    const wm_calc_case *calc = other->calc;
    if (other->action != WM_SETS && other->written[target])
        return wm_refuse_at(calc->where,
                            "calc '%s' cannot change '%s', since calc '%s' sets it anew all the time; use "
                            "'after_step' there",
                            calc->name, quantity->name, setter->calc->name);
    if (other->action != WM_SETS || other > setter || !reads_property(context, other, quantity->property))
        return WM_OK;
    if (other == setter)
        return wm_refuse_at(calc->where,
                            "calc '%s' reads '%s', which it sets; a value with a memory needs 'rates' or "
                            "'after_step'",
                            calc->name, quantity->name);
    return wm_refuse_at(calc->where, "calc '%s' reads '%s' before calc '%s' sets it; swap the two",
                        calc->name, quantity->name, setter->calc->name);
}

wm_status wm_calcs_translate(wm_calc_context *context, wm_calc_code **result) {
    const size_t count = context->user->calc_count;
    WM_TAKE(context->arena, *result, count);
    wm_calc_code *codes = *result;
    for (size_t index = 0; index < count; index++)
        WM_TRY(translate_calc(context, index, &codes[index]));
    for (const wm_calc_code *setter = codes; setter < codes + count; setter++)
        for (int target = 0; setter->action == WM_SETS && target < context->quantity_count; target++)
            for (size_t other = 0; setter->written[target] && other < count; other++)
                WM_TRY(check_target(context, setter, target, &codes[other]));
    return WM_OK;
}

wm_status wm_calcs_finish(wm_calc_context *context, wm_status status) {
    double *listed = context->constants.items;
    context->constants.items =
        wm_arena_copy(context->arena, listed, context->constants.count, sizeof *listed);
    free(listed);
    WM_TRY(status);
    WM_TRY_MEMORY(context->constants.items);
    return WM_OK;
}

void wm_calc_print_inputs(const wm_calc_context *context, const wm_calc_code *code, wm_calc_block block,
                          wm_text *text) {
    for (int index = 0; index < context->quantity_count; index++) {
        const wm_quantity *quantity = &context->quantities[index];
        for (int axis = 0; code->read[index] >> block & 1 && axis < wm_quantity_components(context, quantity);
             axis++) {
            wm_text_print(text, "    in.%s = ", wm_calc_member(context, index, axis).characters);
            for (const char *at = quantity->code; *at; at++)
                wm_text_append(text, *at == '$' ? &"012"[axis] : at, 1);
            wm_text_print(text, ";\n");
        }
    }
}
