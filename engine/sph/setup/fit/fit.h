// Fits the particles to the bodies' true surfaces. Every rank finds all of it, at a cost in proportion to
// those surfaces. docs/walls.md has the method.
#pragma once

#include "engine/sph/lattice/lattice.h"
#include "engine/util/index_map.h"
#include "engine/util/list.h"

enum { WM_SPH_NOTHING = -1 };

// The flat piece of a body's surface within one cell. Its area is in faces of a cell.
typedef struct wm_sph_facet {
    double centre[3], normal[3], area;
    int32_t body;
    bool is_thin;   // the solid behind it ends within the reach of fluid before it
    bool is_at_end; // of a thin wall, or at a sharp bend in it
} wm_sph_facet;

// What one fluid or body fills of a cell, on one side of its thin facets.
typedef struct wm_sph_part {
    double centre[3], share;
    int32_t owner;  // a fluid, or the number of fluids plus a body, or WM_SPH_NOTHING
    uint32_t sides; // a bit for each thin facet of the cell that it lies before
} wm_sph_part;

typedef struct wm_sph_cut_cell {
    int64_t index[3];
    uint32_t first_part, part_count, first_facet, facet_count;
} wm_sph_cut_cell;

// A part of a body, a facet, or a ghost: the wall that fluid sees in place of what lies beyond a thin facet.
typedef struct wm_sph_wall_particle {
    double position[3];
    double share, ghost_share; // of a cell
    double depth;              // under the surface
    int32_t solid, facet;      // the latter is WM_SPH_NOTHING for all else
    int32_t nearest_facet;     // that it lies behind, or is
} wm_sph_wall_particle;

// A cell whose fluid particle is not simply at its centre.
typedef struct wm_sph_packed_cell {
    double position[3];
    double centroid[3]; // of its fluid
    int32_t fluid;      // that it holds some of, or WM_SPH_NOTHING
    bool has_particle;
} wm_sph_packed_cell;

// The part of a body that lies within the domain, and that no later body replaces.
typedef struct wm_sph_body_measure {
    double volume, area;
    double first[3], second[3][3]; // moments about the domain's low corner
    wm_bounds bounds;
} wm_sph_body_measure;

typedef struct wm_sph_fit {
    const wm_case *description;
    wm_sph_lattice lattice;
    wm_sph_body_measure *bodies;
    WM_LIST(wm_sph_facet) facets;
    WM_LIST(wm_sph_part) parts;
    WM_LIST(wm_sph_cut_cell) cuts;
    wm_index_map cut_map;
    WM_LIST(wm_sph_wall_particle) walls;
    WM_LIST(wm_sph_packed_cell) packed; // empty unless fluid touches a body
    wm_index_map packed_map;
    WM_LIST(struct wm_sph_portion) portions; // until they are relaxed
    bool has_thin_walls;
} wm_sph_fit;

// Finds the walls, and which cells hold fluid particles. Free the fit even if this fails.
wm_status wm_sph_fit_make(const wm_case *description, const wm_sph_lattice *lattice, wm_sph_fit *fit);
// Spreads those particles evenly. This takes most of the time, and changes no count.
wm_status wm_sph_fit_relax(wm_sph_fit *fit);
void wm_sph_fit_free(wm_sph_fit *fit);

// NULL where the cell's centre decides.
const wm_sph_packed_cell *wm_sph_packed_at(const wm_sph_fit *fit, const int64_t index[3]);
// Whether fluid lies before the facet at the start.
bool wm_sph_facet_is_wet(const wm_sph_fit *fit, const wm_sph_facet *facet);

// These three ask the case's shapes. The last body or fluid that holds the point, or WM_SPH_NOTHING.
int32_t wm_sph_body_at(const wm_sph_case *sph, const double point[3]);
int32_t wm_sph_fluid_at(const wm_sph_case *sph, const double point[3]);
bool wm_sph_is_blocked(const wm_sph_case *sph, const double start[3], const double end[3]);

// All fixed bodies are one solid, number 0. Each body that moves is one of its own.
static inline int32_t wm_sph_group_of(const wm_sph_case *sph, int32_t body) {
    return body == WM_SPH_NOTHING ? body : wm_body_moves(&sph->bodies[body].motion) ? body + 1 : 0;
}
