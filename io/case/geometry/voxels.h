// A voxel array with a material for each of its values.
#pragma once

#include "io/case/yaml/reader.h"

typedef struct wm_voxel_part {
    const char *name;
    wm_location where;
    const struct wm_optics *optics;
    wm_shape shape;
} wm_voxel_part;

// Whether the body's map has `voxels` with `materials`.
bool wm_has_voxel_materials(const wm_node *body);
// Checks the body's keys, and gives a part for each value that is in the array and has a material.
wm_status wm_read_voxel_parts(wm_reader *reader, const wm_node *body, const wm_voxel_part **parts,
                              size_t *count);
