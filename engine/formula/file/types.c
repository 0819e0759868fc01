#include "engine/formula/file/types.h"

#include "engine/util/numbers.h"

#define NUMBER(name, form, bytes, sign)                                                                      \
    { name, name, form, bytes, bytes, .length = 1, .is_signed = (sign) }
#define VECTOR(name, element, length, bytes)                                                                 \
    { name, name, WM_FORM_VECTOR, bytes, bytes, length, &(element), .depth = 0 }

const wm_value_type wm_void_type = {"void", "void", WM_FORM_VOID, .alignment = 1},
                    wm_mask_type = {"a comparison of vectors", "", WM_FORM_MASK, .alignment = 1},
                    wm_bool_type = NUMBER("bool", WM_FORM_WHOLE, 1, false),
                    wm_int_type = NUMBER("int", WM_FORM_WHOLE, 4, true),
                    wm_float_type = NUMBER("float", WM_FORM_FLOAT, 4, true),
                    wm_double_type = NUMBER("double", WM_FORM_FLOAT, 8, true);

static const wm_value_type others[] = {
    NUMBER("char", WM_FORM_WHOLE, 1, true),   NUMBER("uchar", WM_FORM_WHOLE, 1, false),
    NUMBER("short", WM_FORM_WHOLE, 2, true),  NUMBER("ushort", WM_FORM_WHOLE, 2, false),
    NUMBER("uint", WM_FORM_WHOLE, 4, false),  NUMBER("long", WM_FORM_WHOLE, 8, true),
    NUMBER("ulong", WM_FORM_WHOLE, 8, false), VECTOR("float2", wm_float_type, 2, 8),
    VECTOR("float3", wm_float_type, 3, 16),   VECTOR("float4", wm_float_type, 4, 16),
    VECTOR("double2", wm_double_type, 2, 16), VECTOR("double3", wm_double_type, 3, 32),
    VECTOR("double4", wm_double_type, 4, 32)};

const wm_value_type *wm_type_named(const char *name) {
    static const wm_value_type *const shared[] = {&wm_void_type, &wm_bool_type, &wm_int_type, &wm_float_type,
                                                  &wm_double_type};
    for (size_t index = 0; index < WM_COUNT(shared) + WM_COUNT(others); index++) {
        const wm_value_type *type =
            index < WM_COUNT(shared) ? shared[index] : &others[index - WM_COUNT(shared)];
        if (strcmp(name, type->name) == 0)
            return type;
    }
    return NULL;
}

const wm_value_type *wm_whole_type(int bytes, bool is_signed) {
    for (const wm_value_type *type = others; type->form == WM_FORM_WHOLE; type++)
        if (type->bytes == bytes && type->is_signed == is_signed)
            return type;
    return &wm_int_type;
}

const wm_value_type *wm_vector_type(const wm_value_type *element, int length) {
    for (const wm_value_type *type = others; type < others + WM_COUNT(others); type++)
        if (type->element == element && type->length == length)
            return type;
    return element;
}

const wm_value_type *wm_common_type(const wm_value_type *first, const wm_value_type *second) {
    if (first->form < second->form || (first->form == second->form && first->bytes < second->bytes))
        return wm_common_type(second, first);
    if (first->form > WM_FORM_VECTOR || (second->form == WM_FORM_VECTOR && first != second))
        return NULL;
    if (first->form != WM_FORM_WHOLE)
        return first;
    if (first->bytes < wm_int_type.bytes)
        return &wm_int_type;
    return first->bytes == second->bytes && !second->is_signed ? second : first;
}

int64_t wm_wrap_to_type(const wm_value_type *type, uint64_t bits) {
    if (type == &wm_bool_type)
        return bits != 0;
    const uint64_t sign = UINT64_C(1) << (8 * type->bytes - 1), kept = bits & (2 * sign - 1);
    return (int64_t)(type->is_signed ? (kept ^ sign) - sign : kept);
}

void wm_print_declarator(wm_text *code, const wm_value_type *type, const char *prefix, const char *name) {
    const wm_value_type *base = type;
    while (base->form == WM_FORM_ARRAY)
        base = base->element;
    wm_text_print(code, "%s %s%s", base->code, prefix, name);
    for (; type != base; type = type->element)
        wm_text_print(code, "[%d]", WM_MAX(type->length, 1));
}

void wm_print_zero(wm_text *code, const wm_value_type *type) {
    if (type->form != WM_FORM_ARRAY && type->form != WM_FORM_STRUCT) {
        wm_text_print(code, "(%s)0", type->code);
        return;
    }
    wm_text_print(code, "{");
    wm_print_zero(code, type->element ? type->element : type->members[0].type);
    wm_text_print(code, "}");
}
