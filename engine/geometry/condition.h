// What an expression can be within a box, by interval arithmetic.
#pragma once

#include "engine/expression/expression.h"
#include "engine/geometry/space/bounds.h"

// Whether a condition holds in all of the box at time 0, or nowhere in it. "Cut" may also mean that it is not
// known.
wm_cover wm_condition_cover(const wm_expression *condition, const wm_bounds *box);
// Its number of operations.
int wm_expression_size(const wm_expression *expression);
