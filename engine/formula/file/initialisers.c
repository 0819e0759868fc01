// The value that a variable starts with. Braces that the file leaves out are written, and what it leaves out
// is 0.
#include "engine/formula/file/reader.h"
#include "engine/util/numbers.h"

static wm_status read_item(wm_file_reader *self, const wm_value_type *type, bool is_inner, wm_value *whole);

// Stops before a '}', or before the ',' that follows the last element.
static wm_status read_elements(wm_file_reader *self, const wm_value_type *type, wm_value *whole, int *count) {
    const bool is_vector = type->form == WM_FORM_VECTOR;
    wm_text_print(&self->code, is_vector ? "(%s)(" : "{", type->code);
    for (*count = 0;; wm_take(self)) {
        WM_TRY(read_item(self, type->members ? type->members[*count].type : type->element, true, whole));
        if (++*count == type->length || !wm_token_is(self->next, ",") || wm_token_is(self->next + 1, "}"))
            break;
        wm_text_print(&self->code, ", ");
    }
    for (int index = *count; is_vector && index < type->length; index++)
        wm_text_print(&self->code, ", 0");
    wm_text_print(&self->code, is_vector ? ")" : "}");
    return WM_OK;
}

// After the '{'.
static wm_status read_list(wm_file_reader *self, const wm_value_type *type, wm_value *whole, int *count) {
    WM_TRY(wm_descend(self));
    if (wm_token_is(self->next, "}"))
        wm_print_zero(&self->code, type);
    else
        WM_TRY(wm_is_number(type) ? read_item(self, type, true, whole)
                                  : read_elements(self, type, whole, count));
    self->depth--;
    if (wm_take_if(self, ",") && !wm_token_is(self->next, "}"))
        return wm_refuse("there are more values than %s has room for", type->name);
    return wm_expect(self, "}");
}

static wm_status read_item(wm_file_reader *self, const wm_value_type *type, bool is_inner, wm_value *whole) {
    int count = 0;
    if (wm_take_if(self, "{"))
        return read_list(self, type, whole, &count);
    const bool starts_number = self->next->kind == WM_TOKEN_NUMBER || wm_token_is(self->next, "-");
    if (is_inner && (type->form == WM_FORM_ARRAY || (type->members && starts_number)))
        return read_elements(self, type, whole, &count);
    wm_value value;
    WM_TRY(wm_read_operand(self, &value));
    WM_TRY(wm_convert(self, &value, self->code.length, type));
    whole->height = WM_MAX(whole->height, value.height + 1);
    whole->is_constant &= value.is_constant;
    whole->has_effect |= value.has_effect;
    whole->is_known = value.is_known && whole->type == type;
    whole->number = value.number;
    return WM_OK;
}

wm_status wm_read_initialiser(wm_file_reader *self, const wm_value_type **type, wm_value *value) {
    *value = (wm_value){*type, self->code.length, .is_constant = true};
    if ((*type)->bytes > 0)
        return read_item(self, *type, false, value);
    int count = 0;
    WM_TRY(wm_expect(self, "{"));
    WM_TRY(read_list(self, *type, value, &count));
    *type = (*type)->element;
    return wm_make_array(self, type, count);
}
