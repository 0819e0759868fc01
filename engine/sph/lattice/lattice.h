// The geometry that follows from the case alone: lattice sites, fixed-point coordinates and cells.
#pragma once

#include "engine/case/sph.h"

enum { WM_SPH_CUTOFF_CELLS = 2 };

typedef struct wm_sph_lattice {
    int dimensions;
    int coordinate_bits;
    bool periodic[3];
    double spacing;
    double step[3];   // the spacing, stretched so that a period holds whole steps
    double volume;    // of one particle; an area in 2-D
    int64_t sites[3]; // within the domain; 1 on an unused axis
    int layers[3][2]; // of sites beyond each side: a wall, or the buffer of an inlet or an outlet
    wm_sph_side_kind sides[3][2];
    double domain_min[3];

    double smoothing_length, support;
    double skin, cutoff; // lists hold all within the cutoff, which is support + skin of the widest kernel

    // Coordinate 0 lies `margin` below the domain, and coordinates wrap after `range`.
    double margin[3], range[3];
    int32_t cells[3];
    double cell_size[3];
} wm_sph_lattice;

// `widening` is the widest fixed kernel over the lattice's, and at least 1.
wm_status wm_sph_lattice_plan(const wm_case *description, bool variable_h, double widening,
                              wm_sph_lattice *lattice);

// Sizes the cutoff and the cells for kernels up to this factor wider than the lattice's.
void wm_sph_lattice_size_cells(wm_sph_lattice *lattice, double widening);

// The centre of a site, measured from the domain's low corner. Wall sites lie below 0 and from `sites` on.
static inline double wm_sph_site_offset(const wm_sph_lattice *lattice, int axis, int64_t site) {
    return ((double)site + 0.5) * lattice->step[axis];
}

static inline int64_t wm_sph_sites_with_walls(const wm_sph_lattice *lattice, int axis) {
    return lattice->sites[axis] + lattice->layers[axis][0] + lattice->layers[axis][1];
}

static inline bool wm_sph_is_in_domain(const wm_sph_lattice *lattice, const int64_t site[3]) {
    return site[0] >= 0 && site[0] < lattice->sites[0] && site[1] >= 0 && site[1] < lattice->sites[1] &&
           site[2] >= 0 && site[2] < lattice->sites[2];
}

// `offset` is measured from the domain's low corner.
uint64_t wm_sph_coordinate(const wm_sph_lattice *lattice, int axis, double offset);
// The length of one step of a coordinate.
double wm_sph_unit(const wm_sph_lattice *lattice, int axis);
// The position in the case's frame, from a coordinate or its first `bits` bits.
double wm_sph_position(const wm_sph_lattice *lattice, int axis, uint64_t coordinate, int bits);
