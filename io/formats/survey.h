// Surveyed heights: an ESRI ASCII grid, or a table of x, y and z whose points lie on a grid.
#pragma once

#include "engine/case/case.h"
#include "engine/geometry/height_grid.h"

enum { WM_MOST_SURVEY_NODES = 1 << 26 };

typedef struct wm_survey {
    wm_height_grid grid; // NaN where there is no height. A profile has one row, without edges along y
    int *file_lines;     // of each node; 0 if the file leaves it out
    wm_location depths;  // of a heading that calls the heights depths; its line is 0 without one
} wm_survey;

bool wm_is_esri_grid(const wm_input_file *file);
wm_status wm_esri_grid_parse(wm_arena *arena, const wm_input_file *file, wm_survey *survey);
wm_status wm_xyz_parse(wm_arena *arena, const wm_input_file *file, wm_survey *survey);
