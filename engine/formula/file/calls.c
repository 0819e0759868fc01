// Calls of functions. An array is passed by reference, with its length.
#include "engine/formula/file/reader.h"

#include <stdio.h>

enum { PART_SIZE = 128 };

wm_status wm_read_arguments(wm_file_reader *self, wm_value arguments[WM_MOST_PARAMETERS], int *count) {
    *count = 0;
    if (wm_take_if(self, ")"))
        return WM_OK;
    do {
        if (*count == WM_MOST_PARAMETERS)
            return wm_refuse("a call may have at most %d arguments", WM_MOST_PARAMETERS);
        wm_text_print(&self->code, *count > 0 ? ", " : " ");
        WM_TRY(wm_read_operand(self, &arguments[(*count)++]));
    } while (wm_take_if(self, ","));
    return wm_expect(self, ")");
}

size_t wm_argument_end(const wm_file_reader *self, const wm_value *arguments, int count, int index) {
    return index + 1 < count ? arguments[index + 1].start - strlen(", ") : self->code.length;
}

static bool is_same_shape(const wm_value_type *first, const wm_value_type *second) {
    return first == second ||
           (first->form == WM_FORM_ARRAY && second->form == WM_FORM_ARRAY &&
            first->length == second->length && is_same_shape(first->element, second->element));
}

static wm_status pass_array(wm_file_reader *self, const wm_symbol *parameter, wm_value *array, size_t end) {
    if (array->type->form != WM_FORM_ARRAY || !array->symbol ||
        !is_same_shape(array->type->element, parameter->type->element))
        return wm_refuse("it must name an array of %s", parameter->type->element->name);
    if (array->symbol->is_table != parameter->is_table)
        return wm_refuse("the array and the parameter must both be 'constant', or neither");
    if (!parameter->is_const)
        WM_TRY(wm_note_change(self, array));
    array->has_effect |= !parameter->is_const;
    char length[PART_SIZE];
    if (array->symbol->is_reference && !array->is_part)
        snprintf(length, sizeof length, ", length_%s", array->symbol->code);
    else
        snprintf(length, sizeof length, ", %d", array->type->length);
    wm_insert_code(self, end, length);
    return WM_OK;
}

static wm_status call_own(wm_file_reader *self, const wm_routine *function, wm_value *arguments, int count,
                          wm_value *value) {
    const char *name = function->name->word->text;
    if (!function->is_read)
        return wm_refuse("'%s' has no body", name);
    if (count != function->parameter_count)
        return wm_refuse("'%s' takes %d argument%s", name, function->parameter_count,
                         function->parameter_count == 1 ? "" : "s");
    for (int index = count - 1; index >= 0; index--) {
        const wm_symbol *parameter = &function->parameters[index];
        const size_t end = wm_argument_end(self, arguments, count, index);
        WM_TRY_CONTEXT(parameter->is_reference ? pass_array(self, parameter, &arguments[index], end)
                                               : wm_convert(self, &arguments[index], end, parameter->type),
                       "argument %d of '%s'", index + 1, name);
    }
    WM_TRY(wm_combine(self, arguments, count, value));
    char before[PART_SIZE];
    snprintf(before, sizeof before, "%s(calc_guard%s", function->code, count > 0 ? "," : "");
    wm_wrap_code(self, value, self->code.length, before, ")");
    value->type = function->result;
    return wm_add_cost(self, function->cost);
}

wm_status wm_read_call(wm_file_reader *self, wm_value *value) {
    const wm_token *name = NULL;
    WM_TRY(wm_expect_name(self, &name));
    if (!self->routine)
        return wm_refuse("a constant cannot call '%s'", name->word->text);
    wm_take(self);
    wm_value arguments[WM_MOST_PARAMETERS];
    int count = 0;
    WM_TRY(wm_read_arguments(self, arguments, &count));
    const wm_routine *function = wm_find_function(name);
    WM_TRY(function ? call_own(self, function, arguments, count, value)
                    : wm_call_built_in(self, name, arguments, count, value));
    value->is_constant = false;
    return WM_OK;
}
