// A material in the YAML form of refractiveindex.info's database.
#pragma once

#include "engine/case/case.h"
#include "engine/case/index_curve.h"

// The curve's rows lie in the arena.
wm_status wm_index_file_parse(const wm_input_file *file, wm_arena *arena, wm_index_curve *curve);
