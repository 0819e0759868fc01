// The shapes that come from files, and what all shapes share.
#pragma once

#include "io/case/yaml/reader.h"

#define WM_MAX_GEOMETRY_BYTES ((size_t)INT32_MAX)

#define WM_ROTATE_KEY                                                                                        \
    { "rotate", "an angle about z, angles about [x, y, z] in turn, or {angle, axis, about}", WM_OPTIONAL }
#define WM_TRANSLATE_KEY                                                                                     \
    { "translate", "a shift, after the rotation", WM_OPTIONAL }

// ---- read_placement.c

// Reads the map's `rotate`, by default about `pivot`, and its `translate`. With 3 `dimensions` in a 2-D
// case, both may leave the plane.
wm_status wm_read_placement(wm_reader *reader, const wm_node *map, int dimensions, const double pivot[3],
                            wm_placement *placement);
// Reads the map's `thickness` and `side`. `is_surface` puts the wall on both sides by default.
wm_status wm_read_wall(wm_reader *reader, const wm_node *map, bool is_surface, wm_shape *shape);
// One length for all axes, or one for each of `count`.
wm_status wm_read_lengths(wm_reader *reader, const wm_node *node, wm_limits limits, int count,
                          double lengths[3]);

// ---- read_shape.c

// A shape of the case that fills all space.
wm_shape wm_unbounded_shape(const wm_reader *reader);
// Reads the map's `x`, `y` or `z`, which gives a polygon its axis and its ends.
wm_status wm_read_extrusion(wm_reader *reader, const wm_node *map, wm_shape *shape);
// Applies the `rotate`, `translate`, `hollow` and `where` of a fluid or a body.
wm_status wm_read_shape_changes(wm_reader *reader, const wm_node *map, const double pivot[3],
                                wm_shape *shape);
// Adds a paragraph for `check`: the file that the node names, the shape's bounds, and `facts`.
wm_status wm_note_shape(wm_reader *reader, const wm_node *map, const wm_input_file *file,
                        const wm_shape *shape, const char *facts);
// For a file whose parts could not be united, if the map has a `hollow`.
void wm_warn_of_inner_walls(const wm_node *map, const char *name);

// ---- Each of these reads the value of its key, in the map of a fluid or a body. The last also applies the
// changes, since voxels turn about the middle of their whole array.

wm_status wm_read_stl(wm_reader *reader, const wm_node *map, const wm_node *node, wm_shape *shape);
wm_status wm_read_gds(wm_reader *reader, const wm_node *map, const wm_node *node, wm_shape *shape);
wm_status wm_read_voxels(wm_reader *reader, const wm_node *map, const wm_node *node, wm_shape *shape);
