// The attributes that let a snapshot be sampled and drawn without its case.
#pragma once

#include "engine/case/case.h"
#include "io/hdf5/input_file.h"
#include "io/hdf5/output_file.h"

extern const wm_hdf5_format wm_snapshot_format;

typedef struct wm_snapshot_space {
    int dimensions;
    double min[3], max[3]; // of the domain
    bool periodic[3];
    double spacing, smoothing_length; // of particles; otherwise 0
} wm_snapshot_space;

wm_status wm_snapshot_space_write(wm_output_file *file, const wm_case *description, bool of_particles);
// Gives false, and an empty space in 3-D, if the attributes are missing or make no sense.
bool wm_snapshot_space_read(const wm_input_hdf5 *file, wm_snapshot_space *space);
