// What the files of this folder share.
#pragma once

#include "engine/geometry/space/vector.h"
#include "engine/sph/setup/fit/fit.h"

// In spacings: a surface this near to a face of a cell lies on it.
#define WM_SPH_FACE_TOLERANCE 1e-4
// A smaller share of a cell is none of it.
#define WM_SPH_LEAST_SHARE 0.004

// A fluid or a body. Later layers replace earlier ones.
typedef struct wm_sph_layer {
    const wm_shape *shape;
    wm_bounds clip; // beyond which the shape does not count
    int32_t owner;  // as in wm_sph_part
    bool is_cut;    // by the block of cells at hand; otherwise it fills that
} wm_sph_layer;

// A fluid's part of a cell, or a whole cell near one.
typedef struct wm_sph_portion {
    int64_t index[3];
    double centre[3], share;
    int32_t fluid, cell; // the second among the packed cells
    int32_t facets[2];   // the nearest that it lies before, and the nearest that faces another way
    bool has_particle;
} wm_sph_portion;

// ---- cells.c

// Brings an index into the period, or gives false beyond the margin of the lattice.
bool wm_sph_wrap_cell(const wm_sph_lattice *lattice, int64_t index[3]);
uint64_t wm_sph_cell_key(const wm_sph_lattice *lattice, const int64_t index[3]);
// The cells from `low` up to `high`. In 2-D it lies in the plane z = 0.
wm_bounds wm_sph_block_bounds(const wm_sph_lattice *lattice, const int64_t low[3], const int64_t high[3]);
wm_point wm_sph_cell_centre(const wm_sph_lattice *lattice, const int64_t index[3]);
// To the nearest image of `to`.
wm_point wm_sph_separation(const wm_sph_lattice *lattice, const double to[3], const double from[3]);
// From the disc of the facet's area. `height` is that above its plane.
double wm_sph_facet_distance(const wm_sph_lattice *lattice, const wm_sph_facet *facet, const double point[3],
                             double *height);
const wm_sph_cut_cell *wm_sph_cut_at(const wm_sph_fit *fit, const int64_t index[3]);

// Steps through the cells within `span` of `centre` along each axis, whose wrapped indices are `index`.
typedef struct wm_sph_around {
    const wm_sph_lattice *lattice;
    int64_t centre[3], span, offset[3], index[3];
} wm_sph_around;

wm_sph_around wm_sph_cells_around(const wm_sph_lattice *lattice, const int64_t centre[3], int64_t span);
bool wm_sph_next_cell(wm_sph_around *around);

#define WM_FOR_CELLS_AROUND(around, lattice, centre, span)                                                   \
    for (wm_sph_around around = wm_sph_cells_around((lattice), (centre), (span));                            \
         wm_sph_next_cell(&(around));)

// ---- rays.c

enum { WM_SPH_RAYS_PER_AXIS = 4, WM_SPH_MOST_STRETCHES = 16 };

// A line along an axis through a cell, and a little beyond, as the stretches of each owner.
typedef struct wm_sph_ray {
    int axis, count;
    double through[3], ends[WM_SPH_MOST_STRETCHES + 1];
    int32_t owners[WM_SPH_MOST_STRETCHES];
} wm_sph_ray;

typedef struct wm_sph_cell_rays {
    const wm_sph_layer *layers;
    size_t layer_count;
    wm_bounds box;
    wm_sph_ray rays[3 * WM_SPH_RAYS_PER_AXIS];
    int count;
} wm_sph_cell_rays;

// Set the members up to `box` first.
void wm_sph_cast_rays(const wm_sph_lattice *lattice, wm_sph_cell_rays *cell);
int32_t wm_sph_owner_at(const wm_sph_layer *layers, size_t count, const double point[3]);

// ---- facets.c, parts.c. Each appends those of a cell.

wm_status wm_sph_find_facets(wm_sph_fit *fit, const wm_sph_cell_rays *cell);
// It also adds to the bodies' measures.
wm_status wm_sph_find_parts(wm_sph_fit *fit, const wm_sph_cell_rays *cell, const wm_sph_cut_cell *cut);
// Adds a box that a body fills. `weight` scales its volume.
void wm_sph_measure_box(wm_sph_fit *fit, int32_t body, const wm_bounds *box, double weight);

// ---- The stages, in search.c, ends.c, gaps.c, walls.c and portions.c

// Cuts the cells that the surfaces of bodies pass through, or else the rest of those that fluids' do.
wm_status wm_sph_cut_cells(wm_sph_fit *fit, bool of_bodies);
void wm_sph_mark_ends(wm_sph_fit *fit);
// Gives the parts in gaps under half a spacing to the fixed body beside them, or else to nothing.
void wm_sph_close_gaps(wm_sph_fit *fit);
wm_status wm_sph_place_walls(wm_sph_fit *fit);
wm_status wm_sph_portion_fluid(wm_sph_fit *fit);
// Whether a thin wall lies between two portions.
bool wm_sph_are_parted(const wm_sph_fit *fit, const wm_sph_portion *first, const wm_sph_portion *second);
