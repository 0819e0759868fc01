// Reads STL meshes, ASCII and binary. Normals are ignored: the order of the corners tells the front.
#pragma once

#include "engine/case/case.h"
#include "engine/geometry/meshes/mesh.h"

// Appends at least one facet, all finite. The file's bytes end with a NUL. Free the list after a failure too.
wm_status wm_stl_parse(const wm_input_file *file, wm_facets *facets);
