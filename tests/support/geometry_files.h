// Meshes, layouts and voxel arrays for tests, and cases that name them.
#pragma once

#include "engine/geometry/meshes/mesh.h"
#include "tests/support/case_reading.h"
#include "tests/support/scratch.h"

// The lists are the caller's to free.
void add_facet(wm_facets *facets, wm_facet facet);
void add_cuboid(wm_facets *facets, const double min[3], const double max[3]);
// It has 12 divisions^2 triangles.
void add_ball(wm_facets *facets, const double centre[3], double radius, int divisions);
void flip_facet(wm_facet *facet);

// Files in scratch memory. The header of a binary one begins with "solid".
wm_input_file binary_stl(const char *name, const wm_facets *facets);
wm_input_file ascii_stl(const char *name, const wm_facets *facets);
wm_input_file text_file(const char *name, const char *text);
// `encoding` is as iconv names it.
wm_input_file encoded_file(const char *name, const char *text, const char *encoding);
// A layout of three cells in nanometres, with a path, references and an array; test_layouts.c lists its
// parts.
wm_input_file sample_layout(const char *name);
// A polygon or a path on layer 1, in nanometres.
typedef struct layout_shape {
    int count;
    int64_t coordinates[24];
    bool is_path;
    int width;
} layout_shape;
// A square array of a cell with these shapes.
wm_input_file drawn_layout(const char *name, const layout_shape *shapes, size_t count, int copies, int pitch);
// In gprMax's layout, and without a spacing if that is 0. `values` are doubles, but stored as whole numbers
// if they all are.
wm_input_file voxel_file(const char *name, const size_t size[3], const double *values, double spacing);
// With some bytes changed, and perhaps cut short.
wm_input_file mutated_file(wm_input_file file, uint64_t *seed);
// Gives its path in the scratch folder.
const char *save_file(wm_input_file file);

// The case's text can name the file. `override` may be NULL.
wm_status read_case_with(const char *text, const char *override, wm_input_file file, wm_case **description);
wm_case *require_case_with(const char *text, const char *override, wm_input_file file);
void check_refused_with(const char *text, const char *override, wm_input_file file, const char *message);

// By counting the centres of a lattice over its bounds, with this many cells across their shortest side.
double filled_volume(const wm_shape *shape, int across);
