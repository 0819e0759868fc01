// Reads one layer of a GDSII layout: boundaries, boxes and paths, through references and arrays of cells.
#pragma once

#include "engine/case/case.h"
#include "engine/geometry/outlines/outline.h"

enum { WM_ANY_DATATYPE = -1, WM_MOST_LAYOUT_EDGES = 1 << 23 };

typedef struct wm_gds_request {
    const char *cell; // NULL for the one at the top
    int layer, datatype;
    size_t most_edges;
} wm_gds_request;

// Appends at least one loop, each anticlockwise and in metres, and gives the file's unit. Free the list after
// a failure too.
wm_status wm_gds_parse(const wm_input_file *file, const wm_gds_request *request, wm_segments *segments,
                       double *unit);
