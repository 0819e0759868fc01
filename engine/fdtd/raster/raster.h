// Lays a scene onto one partition's cells, on all of the host's cores.
#pragma once

#include "engine/fdtd/grid/layout.h"
#include "engine/fdtd/raster/block_poles.h"

// A component of H beside a metal wall. `weight` turns the wall's voltage into a change of H.
typedef struct wm_fdtd_wall_point {
    int component, index[3], skin;
    double weight;
} wm_fdtd_wall_point;

// What some rows hold.
typedef struct wm_fdtd_strip {
    wm_fdtd_box box;
    wm_bytes blocks;                    // in the grid's precision
    wm_fdtd_block_poles poles;          // of their slots, if the scene has any
    uint32_t number_count, last_number; // that its blocks take up, and of the latest
    size_t unit_count;
    WM_LIST(wm_fdtd_wall_point) walls; // the low ghosts' too
} wm_fdtd_strip;

typedef struct wm_fdtd_raster {
    // For each vector of cells its block of coefficients, counted through the strips. NULL if none is needed.
    uint32_t *block_of_site;
    // A block takes one slot, or all of `whole_bytes` with weights of curl E. See
    // kernels/fdtd/update/cell.cl.
    size_t slot_bytes, electric_bytes, whole_bytes;
    // A unit is the state of one pole in one vector. They count from 1, and a vector without poles has 0.
    // NULL in a scene without poles.
    uint32_t *first_unit_of_site;
    size_t unit_count;
    // The first strip has no rows, and one block for each pure material, without its poles.
    wm_fdtd_strip *strips;
    size_t strip_count;
    size_t stride; // from one painted strip to the next; 1 unless it is a sample
} wm_fdtd_raster;

static inline uint32_t wm_fdtd_slot_of(const wm_fdtd_geometry *geometry, uint32_t block) {
    return block >> geometry->magnetic;
}

// Free the raster also after a failure.
wm_status wm_fdtd_rasterise(const wm_fdtd_geometry *geometry, const wm_fdtd_layout *layout,
                            wm_fdtd_raster *raster);
void wm_fdtd_raster_free(wm_fdtd_raster *raster);

typedef struct wm_fdtd_medium_bytes {
    // On the device, beside the arrays that have a value for each site. The last is of walls and nonlinear
    // media.
    double blocks, pole_states, listed;
    double kept_on_host, while_laid; // the second comes on top, for one scene at a time
} wm_fdtd_medium_bytes;

// From a sample of the rows.
wm_status wm_fdtd_estimate_medium(const wm_fdtd_geometry *geometry, const wm_fdtd_layout *layout,
                                  wm_fdtd_medium_bytes *bytes);
