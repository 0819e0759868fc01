// Reads particles from a table with the columns x, y and z, and perhaps velocity_x, density and others.
#pragma once

#include "engine/base/case.h"
#include "engine/base/particle_table.h"

// Fills the positions and the columns, in the arena's memory, and gives each row's line in the file.
wm_status wm_particle_csv_parse(const wm_input_file *file, int dimensions, wm_arena *arena,
                                wm_particle_table *table, const int **lines);
