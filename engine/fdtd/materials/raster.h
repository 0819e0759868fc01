// Lays a scene onto one partition's cells, on all of the host's cores.
#pragma once

#include "engine/fdtd/grid/layout.h"
#include "engine/fdtd/materials/response.h"
#include "engine/util/list.h"

// One pole at one component. Its id is ((cell * 3 + component) << 16) + pole, with the cell's place in the
// whole grid.
typedef struct wm_fdtd_pole_entry {
    uint64_t id;
    double share;
} wm_fdtd_pole_entry;

typedef struct wm_fdtd_dispersive_point {
    uint64_t address;
    double curl_weight;
    int entry_count;
} wm_fdtd_dispersive_point;

// A component of H beside a metal wall. `weight` turns the wall's voltage into a change of H.
typedef struct wm_fdtd_wall_point {
    int component, index[3], skin;
    double weight;
} wm_fdtd_wall_point;

// What some rows hold. Points and entries are in ascending order of id.
typedef struct wm_fdtd_strip {
    wm_fdtd_box box;
    WM_LIST(unsigned char) blocks; // in the grid's precision
    WM_LIST(wm_fdtd_dispersive_point) points;
    WM_LIST(wm_fdtd_pole_entry) entries;
    WM_LIST(wm_fdtd_wall_point) walls; // the low ghosts' too
} wm_fdtd_strip;

typedef struct wm_fdtd_raster {
    // For each vector of cells its block of coefficients, counted through the strips. NULL if none is needed.
    uint32_t *block_of_site;
    size_t block_bytes;
    // The first strip has no rows, and one block for each pure material.
    wm_fdtd_strip *strips;
    size_t strip_count;
} wm_fdtd_raster;

// Free the raster also after a failure.
wm_status wm_fdtd_rasterise(const wm_fdtd_geometry *geometry, const wm_fdtd_layout *layout,
                            wm_fdtd_raster *raster);
void wm_fdtd_raster_free(wm_fdtd_raster *raster);
