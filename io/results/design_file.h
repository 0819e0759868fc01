// A number for each pixel of a design, as the dataset `data`, which a design's `file` reads.
#pragma once

#include "engine/case/fdtd_design.h"
#include "io/hdf5/output_file.h"

extern const wm_hdf5_format wm_design_format, wm_gradient_format;

// Refuses unless the path is free in a folder that can be written, or holds a file of that format.
wm_status wm_design_file_require_place(const char *path, const wm_hdf5_format *format);
// On one rank. The objective and the region's corners become attributes.
wm_status wm_design_file_write(const char *path, const wm_hdf5_format *format, const wm_fdtd_design *design,
                               const double *values, double objective);
