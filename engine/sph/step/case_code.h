// The macros that specialise the kernels for a case.
#pragma once

#include "engine/sph/particles/state.h"

// What every program needs to know.
void wm_sph_print_traits(const wm_sph *sph, wm_text *code);
// What all passes share: the case's expressions, and which terms it has.
wm_status wm_sph_write_case(const wm_sph *sph, wm_text *code, wm_numbers *constants);
// Prints " VECTOR[AXIS] = EXPRESSION;".
wm_status wm_sph_print_assignment(wm_text *code, const char *vector, int axis,
                                  const wm_expression *expression, wm_numbers *constants);
