// Compares two HDF5 files, dataset by dataset and attribute by attribute, in bounded memory.
#pragma once

#include "engine/util/text.h"

typedef struct wm_comparison {
    // Negative: bit for bit. Otherwise real numbers may differ by this share of the largest
    // magnitude in their dataset. Integers are real numbers if their unit is "fixed point".
    double tolerance;
    size_t compared, differing; // datasets and attributes
    wm_text report;             // a line for each that differs
} wm_comparison;

// In Wavemote's files it skips /case, /run and the program's version, which are not state.
wm_status wm_hdf5_compare(const char *first_path, const char *second_path, wm_comparison *comparison);
