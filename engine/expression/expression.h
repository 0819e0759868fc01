// An expression from a case file, in SI, with its parameters already replaced by their values.
// A NULL expression is the constant 0.
#pragma once

#include "engine/util/list.h"
#include "engine/util/text.h"

typedef struct wm_expression wm_expression;

enum { WM_USES_SPACE = 1, WM_USES_TIME = 2 };

// A mask of WM_USES_SPACE and WM_USES_TIME.
unsigned wm_expression_variables(const wm_expression *expression);
// A condition gives 1 or 0. A NULL position is the origin.
double wm_expression_value(const wm_expression *expression, const double position[3], double time);
// Takes x, y, z and t, followed by the inputs that wm_term_input has numbered.
double wm_expression_value_of(const wm_expression *expression, const double *variables);
// Appends one OpenCL C expression of type `real` in the names `x`, `y`, `z`, `t` and `constants[i]`.
// Its numbers are appended to `constants`, so the code stays the same when a parameter changes.
wm_status wm_expression_emit(const wm_expression *expression, wm_text *code, wm_numbers *constants);
// Adds the derivative by each input to `slopes`, which is numbered as `variables`. Refuses an operation that
// jumps, such as a comparison, if it takes an input.
wm_status wm_expression_slopes(const wm_expression *expression, const double *variables, double *slopes);
