// Reads the list of materials that goes with a voxel array of gprMax: its `#material` and
// `#add_dispersion_debye` lines.
#pragma once

#include "engine/case/case.h"
#include "engine/case/optics.h"

enum { WM_MAX_GPRMAX_BYTES = 8 << 20 };

// Gives them in the file's order, in the arena's memory.
wm_status wm_gprmax_materials_parse(const wm_input_file *file, wm_arena *arena, const wm_optics **materials,
                                    size_t *count);
