// Reads the shape of a fluid or a body.
#pragma once

#include "engine/case/fdtd_scene.h"
#include "io/case/yaml/reader.h"

#define WM_MAX_GEOMETRY_BYTES ((size_t)INT32_MAX)

#define WM_ROTATE_KEY                                                                                        \
    { "rotate", "an angle about z, angles about [x, y, z] in turn, or {angle, axis, about}", WM_OPTIONAL }
#define WM_TRANSLATE_KEY                                                                                     \
    { "translate", "a shift, after the rotation", WM_OPTIONAL }

// One kind of shape in a case file. shape.c lists them.
typedef struct wm_shape_reader {
    wm_key key;
    // `node` is the key's value in the `map` of a fluid or a body. The shape comes as an unbounded box.
    wm_status (*read)(wm_reader *reader, const wm_node *map, const wm_node *node, wm_shape *shape);
    int dimensions;     // of the cases that may use it; 0 for all
    bool reads_changes; // it calls wm_read_shape_changes itself
} wm_shape_reader;

const wm_key *wm_shape_keys(void);
// Those of them that give the kind, of which a shape has at most one.
const wm_key *wm_shape_kind_keys(void);
// The map must have been checked with wm_shape_keys.
wm_status wm_read_shape(wm_reader *reader, const wm_node *map, wm_shape *shape);
// For a map whose `voxels` have `materials`: checks its keys, and gives a body for each value that is in the
// array and has a material.
wm_status wm_read_voxel_bodies(wm_reader *reader, const wm_node *body, const wm_fdtd_body **parts,
                               size_t *count);
// A shape of the case that fills all space.
wm_shape wm_unbounded_shape(const wm_reader *reader);
// `{min, max}` or `{center, size}`, with a positive size.
wm_status wm_read_box(wm_reader *reader, const wm_node *node, double min[3], double max[3]);

// ---- For the readers of the kinds

// Reads the map's `rotate`, by default about `pivot`, and its `translate`. With 3 `dimensions` in a 2-D
// case, both may leave the plane.
wm_status wm_read_placement(wm_reader *reader, const wm_node *map, int dimensions, const double pivot[3],
                            wm_placement *placement);
// Reads the map's `thickness` and `side`. `is_surface` puts the wall on both sides by default.
wm_status wm_read_wall(wm_reader *reader, const wm_node *map, bool is_surface, wm_shape *shape);
// One length for all axes, or one for each of `count`.
wm_status wm_read_lengths(wm_reader *reader, const wm_node *node, wm_limits limits, int count,
                          double lengths[3]);
// Reads the map's `x`, `y` or `z`, which gives a polygon its axis and its ends.
wm_status wm_read_extrusion(wm_reader *reader, const wm_node *map, int *along, double band[2]);
// The middle, or 0 along an axis without end.
void wm_pivot_of(wm_bounds whole, double pivot[3]);
// Applies the map's `rotate`, by default about the middle of `whole`, and its `translate`, `hollow` and
// `where`.
wm_status wm_read_shape_changes(wm_reader *reader, const wm_node *map, wm_bounds whole, wm_shape *shape);
// Adds a paragraph for `check`: the file that the node names, the bounds, and `facts`, which is NULL if
// memory ran out.
wm_status wm_note_shape(wm_reader *reader, const wm_node *map, const wm_input_file *file, wm_bounds bounds,
                        const char *facts);
// For a file whose parts could not be united, if the map has a `hollow`.
void wm_warn_of_inner_walls(const wm_node *map, const char *name);
