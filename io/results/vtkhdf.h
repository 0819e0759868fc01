// The VTKHDF 1.0 layouts, within what ParaView 5.11 reads. Both calls are collective.
#pragma once

#include "io/hdf5/output_file.h"

// An unstructured grid with a vertex cell for each particle, since filters such as Threshold and Clip keep
// or drop whole cells. Column 1 is the position.
wm_status wm_vtkhdf_particles(wm_output_file *file, const wm_rows *rows);
// An image at least two points thick, since ParaView crashes on a thinner one.
wm_status wm_vtkhdf_image(wm_output_file *file, const double origin[3], const double spacing[3],
                          const wm_array *fields, size_t field_count);
