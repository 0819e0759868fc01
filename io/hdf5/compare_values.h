// Compares the values of two datasets or two attributes.
#pragma once

#include "io/hdf5/compare.h"
#include "io/hdf5/library.h"

typedef struct wm_stored_item {
    hid_t id;
    const char *path;    // of its file
    bool is_fixed_point; // integers that stand for real numbers
} wm_stored_item;

// If they differ, adds a line to the report and counts it.
wm_status wm_compare_values(const char *label, const wm_stored_item items[2], wm_comparison *comparison);
