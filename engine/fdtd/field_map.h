// Fields at single frequencies, on the nodes within a line, a plane or a box.
#pragma once

#include "engine/fdtd/transform.h"

// Gives the transform one patch for each component.
wm_status wm_fdtd_field_map_plan(wm_fdtd_plan *plan, const wm_fdtd_probe *probe, unsigned components,
                                 wm_fdtd_transform *transform);
// Collective. Appends a row for each frequency and point: the axis value, the position, and the real and
// imaginary parts of each component over `source_spectrum`.
wm_status wm_fdtd_field_map_fill(const wm_fdtd_transform *transform, const double complex *source_spectrum,
                                 wm_probe_table *table);
