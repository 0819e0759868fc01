// Reads particles from a table with the columns x, y and z, and perhaps velocity_x, density and others, also
// as ParaView and DualSPHysics name them.
#pragma once

#include "engine/case/case.h"
#include "engine/case/particle_table.h"
#include "engine/expression/units.h"

typedef struct wm_particle_quantity {
    const char *name;
    int components; // 1 or 3
    wm_dimension dimension;
} wm_particle_quantity;

typedef struct wm_particle_request {
    int dimensions;
    const wm_particle_quantity *wanted; // besides position, velocity, density and pressure
    size_t wanted_count;
    const char *const *ignored; // the names of columns, or of vectors
    size_t ignored_count;
    bool is_version_1; // of the case
} wm_particle_request;

// Fills the positions and the columns, in the arena's memory, and gives each row's line in the file. Refuses
// a column that it neither reads nor knows to hold nothing of a particle's state.
wm_status wm_particle_csv_parse(const wm_input_file *file, const wm_particle_request *request,
                                wm_arena *arena, wm_particle_table *table, const int **lines);
// Fills the positions alone, whatever else the table holds.
wm_status wm_point_csv_parse(const wm_input_file *file, int dimensions, wm_arena *arena,
                             wm_particle_table *table);
