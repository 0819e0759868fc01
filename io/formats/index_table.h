// Reads a table of a material's refractive index n and extinction k, by wavelength, frequency or energy.
#pragma once

#include "engine/case/case.h"
#include "engine/case/pole_fit.h"

// Gives two samples or more, by rising frequency, in the arena's memory. `unit` is for a first column that
// names none, and may be NULL.
wm_status wm_index_table_parse(const wm_input_file *file, bool is_version_1, const char *unit,
                               wm_arena *arena, wm_index_sample **samples, size_t *count);
// Refuses a row that no material can have.
wm_status wm_index_sample_check(const wm_index_sample *sample, wm_location where);
// For qsort.
int wm_index_samples_by_frequency(const void *first, const void *second);
