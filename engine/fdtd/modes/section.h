// A plane of nodes across a guide. Each of its points has two slots, for E along the two axes of the plane.
// Beyond its rim lies a perfect conductor, unless that is a side of the domain.
#pragma once

#include "engine/fdtd/grid/grid.h"

typedef struct wm_fdtd_section {
    const wm_fdtd_grid *grid;
    int normal, across[2]; // cyclic
    wm_fdtd_box box;       // of its points; one thick along the normal
    size_t points;
    int cells[3];
    bool wraps[3];
    bool magnetic_wall[3][2];              // the node on it holds fields
    bool cut_off[3][2];                    // the rim is no wall of the case
    const struct wm_fdtd_filling *filling; // while its modes are solved
    // These are from metal.h. The first is for every section, and the second is NULL but for a port.
    const bool *metal_nodes, *left_out; // by node of wm_fdtd_section_nodes, and by slot
} wm_fdtd_section;

wm_status wm_fdtd_section_plan(const wm_fdtd_grid *grid, const wm_fdtd_region *region, int normal, int node,
                               wm_fdtd_section *section);
// The point with this index along the plane's axes, or -1 if the section does not hold the component there.
int64_t wm_fdtd_section_point(const wm_fdtd_section *section, int component, const int index[3]);
// All of its nodes, those on the rim included.
wm_fdtd_box wm_fdtd_section_nodes(const wm_fdtd_section *section);
// The length within the section of a component's cell.
double wm_fdtd_section_width(const wm_fdtd_section *section, int component, int axis, int index);
double wm_fdtd_section_area(const wm_fdtd_section *section, int component, const int index[3]);
