// The elastic solids' data, shared by the files of this folder. docs/solids.md has the method. Vectors of
// nodes and cells are along the axes of their solid's grid.
#pragma once

#include "engine/sph/physics/bodies/state.h"
#include "engine/sph/physics/solids/grid.h"

#define WM_SOLID_NONE UINT32_MAX

#define WM_SOLID_CONSTANTS(SCALAR, ARRAY)                                                                    \
    ARRAY(axes, 9)                                                                                           \
    SCALAR(density)                                                                                          \
    SCALAR(youngs_modulus)                                                                                   \
    SCALAR(poisson_ratio)                                                                                    \
    SCALAR(shear_modulus)                                                                                    \
    SCALAR(swelling_modulus) /* the sum of Lame's two */                                                     \
    SCALAR(plate_modulus)                                                                                    \
    SCALAR(damping)                                                                                          \
    SCALAR(friction)                                                                                         \
    SCALAR(stable_step) /* of its cells at rest */                                                           \
    SCALAR(relaxation)  /* of the acceleration that its coat shows, in each step */                          \
    SCALAR(seeps)       /* whether liquid gets under it */

// Of the nodes that a free body holds, about its reference point.
#define WM_CLAMP_MASSES(SCALAR, ARRAY) SCALAR(mass) ARRAY(moment, 3) ARRAY(inertia, 9)

WM_BODY_STRUCT(solid_constants, WM_SOLID_CONSTANTS);
WM_BODY_STRUCT(clamp_masses, WM_CLAMP_MASSES);

// These are as in kernels/sph/physics/solids, where they are explained.
typedef struct wm_node_state {
    double shift[4], shift_carry[4], velocity[4], velocity_carry[4], travel[4], mean_velocity[4], force[4],
        lead[4];
} wm_node_state;

typedef struct wm_cell_shape {
    double inverse_size[3], volume;
    double centroid[4]; // from 0 to 1
    double spread[4];   // the mean square of the distance from that
} wm_cell_shape;

typedef struct wm_cell_links {
    uint32_t nodes[8], solid, first_coat, end_coat, padding;
} wm_cell_links;

typedef struct wm_node_links {
    uint32_t corners[8], solid, is_clamped;
} wm_node_links;

typedef struct wm_node_lever {
    double lever[3], mass;
} wm_node_lever;

typedef struct wm_coat_links {
    uint32_t cell, facet; // the latter counts those that make contact
} wm_coat_links;

typedef struct wm_coat_place {
    double place[3], contact_mass, offset[3], area;
} wm_coat_place;

typedef struct wm_team_span {
    uint32_t first_cell, end_cell, first_node, end_node, first_clamp, end_clamp;
    uint32_t index, carrier_kind;
} wm_team_span;

typedef struct wm_facet_state {
    double plane[4], plane_velocity[4], plane_grip[4], grip[4];
} wm_facet_state;

typedef struct wm_carrier_state {
    double turn[4], start[8], change[8], travel[8], mean[8], rate[8], drive[8], rest[8], halfway[4],
        response[36], burden[8], impulse[8], mean_impulse[8];
} wm_carrier_state;

typedef struct wm_solid {
    const wm_sph_body *description;
    size_t body;
    wm_solid_grid grid;
    wm_index_map cell_map; // from a place in the grid
    uint32_t first_cell, end_cell;
    double mass, cut_share; // of its volume, in cells that it does not fill
} wm_solid;

// Solids that take their sub-steps together: those that one free body holds, or else one alone.
typedef struct wm_solid_team {
    wm_team_span span;
    size_t carrier; // a body that moves, or WM_NO_BODY
    double stable_step;
} wm_solid_team;

// State of a team.
typedef struct wm_solid_pace {
    double stiffening, is_near_plane, last_substep;
} wm_solid_pace;

// A place in a cell.
typedef struct wm_solid_spot {
    uint32_t cell;
    double place[3];
} wm_solid_spot;

typedef struct wm_solid_subdomain {
    wm_program *program;
    wm_buffer *constants, *shapes, *cells, *links, *levers, *clamped, *coats, *coat_places, *clamps,
        *surface_masses;
    wm_buffer *nodes, *facets, *carriers; // state
    wm_buffer *corner_forces, *words, *needs, *shared;
    double shared_sound_speed; // that the last was written for
} wm_solid_subdomain;

typedef struct wm_sph_solids {
    size_t count, team_count;
    wm_solid *solids;
    wm_solid_constants *constants;
    wm_solid_team *teams;
    wm_solid_pace *paces;
    wm_clamp_masses *clamps; // for each team
    double *surface_masses;  // for each body
    double step_size;        // of the step at hand

    WM_LIST(wm_cell_shape) shapes;
    WM_LIST(wm_cell_links) cells;
    WM_LIST(wm_point) homes; // of the nodes, along the domain's axes
    WM_LIST(wm_node_links) links;
    WM_LIST(wm_node_lever) levers;
    WM_LIST(uint32_t) clamped;
    size_t coat_count, facet_count, word_count;
    wm_coat_links *coats;
    wm_coat_place *coat_places;
    uint32_t *coat_of_wall; // one more than the index, for each of the fit's wall particles, or 0

    wm_solid_subdomain *subdomains;
    wm_node_state *nodes;       // room for them
    wm_carrier_state *carriers; // likewise
    int64_t *words, *incoming;
    uint32_t *needs;
} wm_sph_solids;

extern const wm_sph_feature wm_sph_solids_feature;

static inline wm_sph_solids *wm_solids_of(const wm_sph *sph) {
    return wm_sph_state(sph, &wm_sph_solids_feature);
}

static inline wm_solid_subdomain *wm_solid_subdomain_of(const wm_sph *sph, const wm_sph_subdomain *sub) {
    return &wm_solids_of(sph)->subdomains[sub - sph->subdomains];
}

static inline size_t wm_first_elastic(const wm_sph *sph) {
    return sph->description->sph->body_count - sph->description->sph->elastic_count;
}

// Of a corner, at a place in its cell.
static inline double wm_corner_weight(int dimensions, int corner, const double place[3]) {
    double weight = 1;
    for (int axis = 0; axis < dimensions && axis < 3; axis++)
        weight *= corner >> axis & 1 ? place[axis] : 1 - place[axis];
    return weight;
}

// ---- mesh.c

// Appends the solid's cells and nodes, and finds its stable step.
wm_status wm_solids_mesh(wm_sph *sph, size_t index);
// The nearest place to a point within `reach` of it, whose distance it gives; or else infinity.
double wm_solid_locate(const wm_sph *sph, const wm_solid *solid, const double point[3], double reach,
                       wm_solid_spot *spot);
bool wm_solid_cell_is_held(const wm_sph *sph, uint32_t cell);
// Where the spot lies at the start.
wm_point wm_solid_home(const wm_sph *sph, const wm_solid_spot *spot);

// ---- pace.c

// That of the bending waves which the initial velocity sets off in the liquid, or 0.
double wm_solid_ringing_speed(const wm_sph *sph, size_t index);
// That light or thin solids allow.
double wm_solids_longest_step(const wm_sph *sph);
// The share of the team's mass that must lag in a step of this size; see
// kernels/sph/physics/solids/substeps.cl.
double wm_solids_lagging(const wm_sph *sph, const wm_solid_team *team, double step);
// In a step of this size, with that share.
double wm_solids_substeps(const wm_solid_team *team, const wm_solid_pace *pace, double step, double lagging);

// ---- coat.c

// Puts the solids' wall particles on their cells.
wm_status wm_solids_attach_coats(wm_sph *sph);

// ---- stress.c

// At the centroid, as `differentiate` in kernels/sph/physics/solids/cells.cl.
void wm_solid_differentiate(const wm_cell_shape *shape, int dimensions, double modes[8][3]);
// Cauchy's, along the domain's axes, in the order of WM_STRESS_PARTS. `shifts` are those of the cell's
// corners.
void wm_solid_stress(const wm_sph *sph, const wm_solid_spot *spot, double shifts[8][3], double stress[6]);
double wm_von_mises(const double stress[6]);

// ---- The hooks in device.c, motion.c and output.c

wm_status wm_solids_write_program(const wm_sph *sph, wm_text *code);
wm_status wm_solids_open(wm_sph *sph);
wm_status wm_solids_save(wm_sph *sph, wm_writer *writer);
wm_status wm_solids_restore(wm_sph *sph, wm_reader *reader);
wm_status wm_solids_note_step(wm_sph *sph, const wm_scheme *scheme, double step_size);
// Adds up the loads and finds the contacts. It comes before the bodies add up theirs.
wm_status wm_solids_gather(wm_sph *sph, int stage);
// Takes the sub-steps after the kick, and moves the coats after the drift. It follows the bodies' advance.
wm_status wm_solids_advance(wm_sph *sph, int stage, bool ends_step);
// Once a step is over: reads what sub-steps the next one needs.
wm_status wm_solids_read_paces(wm_sph *sph);
wm_status wm_solids_plan_probe(wm_sph *sph, wm_sph_reading *reading);
wm_status wm_solids_snapshot(wm_sph *sph, wm_snapshot_writer *writer);
