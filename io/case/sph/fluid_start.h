// Where a fluid starts: in a shape, poured from a point up to a level, or as the particles of a file.
#pragma once

#include "engine/case/sph.h"
#include "io/case/yaml/reader.h"

// Rows for the table of a fluid's keys.
#define WM_POUR_KEY                                                                                          \
    { "pour", "{from, level}: fills all that it can reach from a point, up to a level", WM_OPTIONAL }
#define WM_PARTICLES_KEY                                                                                     \
    { "particles", "a CSV file or a snapshot, whose particles it starts as, or {file, ignore}", WM_OPTIONAL }

// Beside `pour` or `particles` a shape is optional, and confines them.
wm_status wm_read_fluid_start(wm_reader *reader, const wm_node *fluid, wm_shape *shape);
// Gives each fluid from a file its particles, and each poured one its shape, and its pressure unless it has
// one. Call it once the method, the sides, the bodies and the properties are read.
wm_status wm_read_particles_and_pours(wm_reader *reader, const wm_node *section);
