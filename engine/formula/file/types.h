// The types of the language of calc files. Those of numbers and vectors exist once, so addresses tell them
// apart.
#pragma once

#include "engine/formula/file/tokens.h"
#include "engine/util/text.h"

#include <stdint.h>

typedef enum wm_form {
    WM_FORM_WHOLE,
    WM_FORM_FLOAT,
    WM_FORM_VECTOR,
    WM_FORM_MASK, // what comparing vectors gives
    WM_FORM_ARRAY,
    WM_FORM_STRUCT,
    WM_FORM_VOID
} wm_form;

typedef struct wm_member {
    const wm_word *name;
    const struct wm_value_type *type;
} wm_member;

typedef struct wm_value_type {
    const char *name, *code; // in messages, and on the device; an array has no code
    wm_form form;
    int bytes, alignment;
    int length; // components, elements or members; 0 for an array whose size is still open
    const struct wm_value_type *element;
    const wm_member *members;
    int depth; // of arrays and structs within each other
    bool is_signed;
} wm_value_type;

extern const wm_value_type wm_void_type, wm_bool_type, wm_int_type, wm_mask_type, wm_float_type,
    wm_double_type;

// NULL if OpenCL C has no such number or vector, or calcs may not use it.
const wm_value_type *wm_type_named(const char *name);
const wm_value_type *wm_whole_type(int bytes, bool is_signed);
// A length of 1 gives the element.
const wm_value_type *wm_vector_type(const wm_value_type *element, int length);
// The type in which C does arithmetic on these two numbers or vectors, or NULL.
const wm_value_type *wm_common_type(const wm_value_type *first, const wm_value_type *second);
// The value that a whole number has once it is of this type.
int64_t wm_wrap_to_type(const wm_value_type *type, uint64_t bits);

// Prints "TYPE PREFIXNAME[LENGTH]...".
void wm_print_declarator(wm_text *code, const wm_value_type *type, const char *prefix, const char *name);
void wm_print_zero(wm_text *code, const wm_value_type *type);

static inline bool wm_is_number(const wm_value_type *type) {
    return type->form <= WM_FORM_FLOAT;
}
