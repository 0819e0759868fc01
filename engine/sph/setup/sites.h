// Decides what fills each lattice site at the start. Sites are visited in columns along gravity, from the
// top down, which gives the hydrostatic pressure on the way.
#pragma once

#include "engine/sph/setup/fit/fit.h"

typedef struct wm_sph_site {
    int64_t index[3];
    double position[3];
    uint64_t id;
    bool is_fluid;
    bool is_off_centre; // of the cell that `index` names, if it has any
    bool in_buffer;     // beyond an inlet or an outlet
    int inlet;          // of fluid beyond an inlet: 1 + 2 axis + end; otherwise 0
    size_t source;      // a fluid, or a solid: the bodies, then the low and the high side of each axis
    double rest_density, pressure, velocity[3];
    bool is_pressure_given; // by the case, and so not from the datum
    // A particle from a file has a row there, and no index. Its density is 0 if its pressure is to give that.
    const struct wm_particle_table *table;
    size_t row;
    double density;
    wm_sph_wall_particle wall; // of a solid; a side has only its share and depth
} wm_sph_site;

typedef wm_status wm_sph_site_visitor(void *context, const wm_sph_site *site);

// Visits the particles of columns `first`, `first + stride`, and so on, and that share of all others. It adds
// the number of their sites in the domain that nothing covers to `vacant`, unless that is NULL.
wm_status wm_sph_visit_sites(const wm_sph_fit *fit, uint64_t first, uint64_t stride,
                             wm_sph_site_visitor *visit, void *context, uint64_t *vacant);

// Of the fluids' materials.
double wm_sph_highest_density(const wm_sph_case *sph);
// Every id at the start is below this, but for those of the bodies' particles, which follow. An inlet adds it
// to the id of each particle to give the next in line.
uint64_t wm_sph_id_limit(const wm_case *description, const wm_sph_lattice *lattice);
// Gravity in the middle of the domain.
void wm_sph_central_gravity(const wm_case *description, double time, double gravity[3]);

static inline size_t wm_sph_solid_count(const wm_case *description) {
    return description->sph->body_count + 2 * (size_t)description->dimensions;
}

typedef struct wm_sph_solid {
    bool no_slip;
    const wm_expression *const *velocity;
    wm_setting contact_angle;
} wm_sph_solid;

wm_sph_solid wm_sph_solid_at(const wm_sph_case *sph, size_t solid);
