// Reads a table of a material's refractive index n and extinction k, by wavelength, frequency or energy.
#pragma once

#include "engine/base/case.h"
#include "engine/base/pole_fit.h"
#include "engine/base/units.h"

// `unit` is that of the first column where the file names none, and its value is 0 if the case names none.
typedef struct wm_index_source {
    wm_input_file file;
    double unit;
    bool is_wavelength;
} wm_index_source;

// Gives two samples or more, by rising frequency, in the arena's memory.
wm_status wm_index_table_parse(const wm_index_source *source, wm_arena *arena, wm_index_sample **samples, size_t *count);
