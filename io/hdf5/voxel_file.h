// An array of numbers in an HDF5 file, one for each cell of a grid.
#pragma once

#include "engine/case/case.h"

typedef struct wm_voxel_array {
    int rank;
    size_t size[3];       // in the file's order, where the last varies fastest; 1 beyond the rank
    bool takes_fractions; // set by the caller, who then gets those in place of the values
    int32_t *values;
    double *fractions;
    double spacing[3]; // from the attribute `dx_dy_dz`, which gprMax writes; or 0
} wm_voxel_array;

// Without a name it takes the dataset `data`, or the only one. The arena owns the values.
// Unless it `is_trusted`, a small file may not claim a vast array.
wm_status wm_voxel_file_read(const wm_input_file *file, const char *dataset, bool is_trusted, wm_arena *arena,
                             wm_voxel_array *array);
