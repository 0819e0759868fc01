// Values at single frequencies, on the nodes within a line, a plane or a box.
#pragma once

#include "engine/fdtd/monitors/spectrum.h"

// Along an axis on which the span holds no node, the one point is its middle.
typedef struct wm_fdtd_map {
    wm_fdtd_span span;
    wm_fdtd_box points;
} wm_fdtd_map;

wm_fdtd_map wm_fdtd_map_of(const wm_fdtd_spectrum *spectrum);
// Gives a point's coordinates, and writes the start of its row: the axis value and the position. Gives the
// rest.
double *wm_fdtd_map_row(const wm_fdtd_spectrum *spectrum, const wm_fdtd_map *map, size_t frequency,
                        const int point[3], double coordinates[3], double *row);
// Adds the table: the position, then `name` unless it is NULL, and then the components.
wm_status wm_fdtd_map_add_table(wm_fdtd_spectrum *spectrum, const char *name, const char *unit,
                                unsigned components);
// Gives the probe's own transform one patch for each component.
wm_status wm_fdtd_map_add_patches(wm_fdtd_spectrum *spectrum, unsigned components);
// Collective. All ranks get the whole patch, each point with all frequencies, in stored units.
wm_status wm_fdtd_patch_gather(const wm_fdtd_transform *transform, size_t patch, wm_arena *arena,
                               double complex **values);

// A component at its own position: E, or H times the impedance of vacuum.
typedef double complex wm_fdtd_field_reader(const void *context, int component, const int index[3],
                                            size_t frequency);
// Appends all rows of a table of the spectrum's components.
wm_status wm_fdtd_map_fill(const wm_fdtd_spectrum *spectrum, wm_fdtd_field_reader *read, const void *context);
