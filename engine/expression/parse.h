// From text to an expression, with its dimension checked.
#pragma once

#include "engine/expression/expression.h"
#include "engine/expression/units.h"
#include "engine/util/arena.h"

enum { WM_MAX_EXPRESSION_DEPTH = 200, WM_MAX_EXPRESSION_SIZE = 10000, WM_MAX_EXPRESSION_LENGTH = 20000 };

// An expression and what is known of its dimension. One in which no unit is written, or whose units cancel,
// is bare: it is SI of whatever dimension is needed.
typedef struct wm_term {
    const wm_expression *expression;
    wm_dimension dimension; // of a bare term, what x, y, z, t and the constants give it
    bool has_unit;
} wm_term;

// The names that an expression may use besides the built-in ones, which they shadow. A callback that does
// not know a name leaves `term` empty. Either may be NULL.
typedef struct wm_scope {
    wm_arena *arena; // owns the expressions
    int dimensions;  // with 2, `z` is refused
    void *context;
    // A name may hold dots, as `load.force_x` does.
    wm_status (*find_name)(void *context, const char *name, wm_term *term);
    // The arguments come as text, so that the function can read them in a scope of its own.
    wm_status (*call_function)(void *context, const char *name, const char *arguments, wm_term *term);
    // For suggestions.
    const char *const *names;
    size_t name_count;
} wm_scope;

// A failure has a cause and no location.
wm_status wm_expression_parse(const wm_scope *scope, const char *text, wm_term *term);
// One of a unit such as "K", "1/s" or "1".
wm_status wm_unit_parse(wm_arena *arena, const char *unit, wm_term *term);
// Whether it can only be 0 or 1, as a comparison or a combination of comparisons is.
bool wm_expression_is_condition(const wm_expression *expression);
// Whether this is a variable or a built-in constant.
bool wm_name_is_reserved(const char *name);

// A constant in SI. It is bare if the dimension is that of a pure number.
wm_status wm_term_constant(wm_arena *arena, double value, wm_dimension dimension, wm_term *term);
// A value that wm_expression_value_of finds at `index`, from 4 on, and code at `inputs[index - 4]`.
wm_status wm_term_input(wm_arena *arena, int index, wm_dimension dimension, wm_term *term);
// Takes a value off the constant of a sum where there is one, so that no digits are lost on the device.
wm_status wm_expression_subtract(wm_arena *arena, double value, const wm_expression **expression);
// Whether the term may stand where this dimension is needed. An angle needs its unit.
bool wm_term_fits(const wm_term *term, wm_dimension needed);
