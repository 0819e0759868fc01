// The cells of a GDSII file, with the outlines of one layer, in the file's own unit.
#pragma once

#include "io/formats/gds.h"

// Copy (i, j) of a cell has a point p at matrix p + origin + i steps[0] + j steps[1].
typedef struct wm_gds_reference {
    const char *name;
    double matrix[2][2], origin[2], steps[2][2];
    int copies[2];
    bool is_magnified;
} wm_gds_reference;

// Its segments and references are runs of the library's.
typedef struct wm_gds_cell {
    const char *name;
    size_t first_segment, end_segment, first_reference, end_reference;
    bool has_fixed_width; // of a path, which is not to be magnified
    bool has_bare_path;   // one of zero width
} wm_gds_cell;

typedef struct wm_gds_library {
    wm_arena arena;
    double unit; // in metres
    WM_LIST(wm_gds_cell) cells;
    WM_LIST(wm_gds_reference) references;
    wm_segments segments;
    uint32_t layers[24]; // the first few that hold anything, each layer << 16 | datatype
    size_t layer_count;
} wm_gds_library;

// Free it after a failure too.
wm_status wm_gds_library_read(const wm_input_file *file, const wm_gds_request *request,
                              wm_gds_library *library);
void wm_gds_library_free(wm_gds_library *library);
