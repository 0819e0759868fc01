// The value that a variable starts with. Braces that the file leaves out are written, and what it leaves out
// is 0.
#include "engine/formula/file/reader.h"
#include "engine/util/numbers.h"

static wm_status read_item(wm_file_reader *self, const wm_value_type *type, bool is_inner, wm_value *whole);

static const wm_value_type *type_at(const wm_value_type *type, int place) {
    return type->members ? type->members[place].type : type->element;
}

static bool starts_designator(const wm_token *token) {
    return wm_token_is_any(token, ". [");
}

// Reads `.name =` or `[index] =`, and writes the zeros that it passes over.
static wm_status read_designator(wm_file_reader *self, const wm_value_type *type, int *count) {
    int64_t place = 0;
    WM_TRY(wm_expect(self, type->members ? "." : "["));
    if (type->members) {
        const wm_token *name;
        WM_TRY(wm_expect_name(self, &name));
        while (place < type->length && type->members[place].name != name->word)
            place++;
    } else {
        WM_TRY(wm_read_whole_constant(self, "an index", &place));
        WM_TRY(wm_expect(self, "]"));
    }
    if (place < 0 || place >= (type->length > 0 ? type->length : WM_MOST_TABLE_BYTES / type->element->bytes))
        return wm_refuse("%s has no such %s", type->name, type->members ? "member" : "element");
    if (place < *count)
        return wm_refuse("give the values of %s in the order in which it holds them", type->name);
    for (; *count < place; ++*count) {
        WM_TRY(wm_add_cost(self, (wm_cost){.size = 1}));
        wm_print_zero(&self->code, type_at(type, *count));
        wm_text_print(&self->code, ", ");
    }
    return wm_expect(self, "=");
}

// Stops before a '}', or before the ',' that follows the last element. A designator belongs to the braces.
static wm_status read_elements(wm_file_reader *self, const wm_value_type *type, bool has_braces,
                               wm_value *whole, int *count) {
    const bool is_vector = type->form == WM_FORM_VECTOR;
    wm_text_print(&self->code, is_vector ? "(%s)(" : "{", type->code);
    for (*count = 0;; wm_take(self)) {
        WM_TRY(has_braces && starts_designator(self->next) ? read_designator(self, type, count) : WM_OK);
        WM_TRY(read_item(self, type_at(type, *count), true, whole));
        ++*count;
        if (!wm_token_is(self->next, ",") || wm_token_is(self->next + 1, "}") ||
            (starts_designator(self->next + 1) ? !has_braces : *count == type->length))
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
                                  : read_elements(self, type, true, whole, count));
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
        return read_elements(self, type, false, whole, &count);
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
