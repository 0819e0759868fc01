// Writes the table of sets and the kernel constants in front of the kernel files, and builds programs.
#pragma once

#include "engine/sph/particles/state.h"

// Prints a member of a struct, of `lanes` values at once.
void wm_sph_print_field(wm_text *code, const wm_property *property, int lanes);
bool wm_sph_is_always_zero(const wm_expression *expression);
// Prints " VECTOR[AXIS] = EXPRESSION;" to `pass_code`, or the same for a scalar if `axis` is negative.
wm_status wm_sph_print_assignment(wm_sph *sph, const char *vector, int axis, const wm_expression *expression);
// Defines a macro in `pass_code` for a number, as `constants[N]`.
wm_status wm_sph_define_literal(wm_sph *sph, const char *name, double value);

// The types, the cells, the smoothing kernel and the features' common code, with `own` as the set OWN.
wm_status wm_sph_begin_program(const wm_sph_particles *own, int lanes, wm_text *code);
// Starts the build.
wm_status wm_sph_build(const wm_sph_particles *own, const char *name, const wm_text *code,
                       wm_program **program);
// Starts to build a program with one lane from that beginning and then `code`.
wm_status wm_sph_build_scalar_program(const wm_sph_particles *own, const char *name, const wm_text *code,
                                      wm_program **program);
// Starts to build the programs that sort, send and list each set, and those of the features.
wm_status wm_sph_build_programs(const wm_sph *sph, wm_sph_subdomain *sub);
