// Particles that a file lists, in SI.
#pragma once

#include "engine/util/status.h"

typedef struct wm_particle_column {
    const char *name;
    int components;       // a vector has 3, also in 2-D
    const double *values; // row by row, all finite
} wm_particle_column;

typedef struct wm_particle_table {
    const char *file;
    size_t count;
    const double (*positions)[3];
    const wm_particle_column *columns;
    size_t column_count;
    // Those of the columns that every fluid understands, or NULL.
    const double (*velocities)[3];
    const double *densities, *pressures;
} wm_particle_table;

// Gives NULL if there is no such column, in any letter case. Refuses one of another width.
wm_status wm_particle_table_find(const wm_particle_table *table, const char *name, int components,
                                 const double **values);
