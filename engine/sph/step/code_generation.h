// Writes the case's structure, from the property tables and the schedule, in front of the kernel files.
#pragma once

#include "engine/sph/particles/state.h"

// Starts to build the programs of the sets and the passes, and uploads the constants of the case's
// expressions.
wm_status wm_sph_build_programs(const wm_sph *sph, wm_sph_part *part);
wm_status wm_sph_build_probe_program(const wm_sph *sph, const wm_sph_part *part, wm_program **program);
// Starts to build a program with one lane from the types, the cells, the smoothing kernel and then `code`.
wm_status wm_sph_build_scalar_program(const wm_sph *sph, const wm_sph_part *part, int own_set,
                                      const char *name, const wm_text *code, wm_program **program);

// How many stages' rates the scheme must keep, and the size of one particle's for one stage.
int wm_sph_kept_stages(const wm_scheme *scheme);
size_t wm_sph_rate_bytes(const wm_sph *sph);
