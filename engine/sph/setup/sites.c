#include "engine/sph/setup/sites.h"

#include "engine/sph/setup/head.h"
#include "engine/sph/setup/listed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NOTHING = WM_SPH_NOTHING };

typedef struct site_walk {
    const wm_sph_fit *fit;
    const wm_case *description;
    const wm_sph_lattice *lattice;
    uint64_t vacant;
    int axis;                 // of the columns
    int down;                 // the direction of gravity along it, 1 or -1
    double gravity[3];        // in the middle of the domain
    double density;           // that heads are counted in
    int64_t first[3], end[3]; // the sites of the domain and its buffers
    int32_t *fluid, *body;    // what covers each site of the column within the domain
    wm_sph_site site;
    wm_sph_site_visitor *visit;
    void *context;
} site_walk;

static uint64_t site_count(const wm_sph_lattice *lattice) {
    uint64_t count = 1;
    for (int axis = 0; axis < 3; axis++)
        count *= (uint64_t)wm_sph_sites_with_walls(lattice, axis);
    return count;
}

uint64_t wm_sph_id_limit(const wm_case *description, const wm_sph_lattice *lattice) {
    return site_count(lattice) * (description->sph->fluid_count + wm_sph_solid_count(description));
}

double wm_sph_highest_density(const wm_sph_case *sph) {
    double densest = sph->fluids->material->density.value;
    for (size_t index = 0; index < sph->fluid_count; index++)
        densest = fmax(densest, sph->fluids[index].material->density.value);
    return densest;
}

void wm_sph_central_gravity(const wm_case *description, double time, double gravity[3]) {
    double middle[3];
    for (int axis = 0; axis < 3; axis++)
        middle[axis] = (description->domain_min[axis] + description->domain_max[axis]) / 2;
    for (int axis = 0; axis < 3; axis++)
        gravity[axis] = wm_expression_value(description->sph->gravity[axis], middle, time);
}

wm_sph_solid wm_sph_solid_at(const wm_sph_case *sph, size_t solid) {
    if (solid < sph->body_count)
        return (wm_sph_solid){sph->bodies[solid].no_slip, sph->bodies[solid].surface_velocity,
                              sph->bodies[solid].contact_angle};
    const wm_sph_side *side = &sph->sides[(solid - sph->body_count) / 2][(solid - sph->body_count) % 2];
    return (wm_sph_solid){side->kind == WM_SIDE_NO_SLIP, side->velocity, side->contact_angle};
}

static void place(site_walk *walk, int axis, int64_t index) {
    walk->site.index[axis] = index;
    walk->site.position[axis] =
        walk->lattice->domain_min[axis] + wm_sph_site_offset(walk->lattice, axis, index);
}

static wm_status emit(site_walk *walk, bool is_fluid, size_t source) {
    wm_sph_site *site = &walk->site;
    site->is_fluid = is_fluid;
    site->source = source;
    site->id = is_fluid ? source : walk->description->sph->fluid_count + source;
    for (int axis = 2; axis >= 0; axis--)
        site->id = site->id * (uint64_t)wm_sph_sites_with_walls(walk->lattice, axis) +
                   (uint64_t)(site->index[axis] + walk->lattice->layers[axis][0]);
    return walk->visit(walk->context, site);
}

// A site in a corner belongs to the side that it lies deepest in.
static wm_status emit_side(site_walk *walk) {
    int64_t deepest = 0;
    size_t side = 0;
    for (int axis = 0; axis < walk->lattice->dimensions; axis++) {
        const int64_t index = walk->site.index[axis];
        const int64_t depth = index < 0 ? walk->first[axis] - index : index - walk->end[axis] + 1;
        if (depth > deepest) {
            deepest = depth;
            side = 2 * (size_t)axis + (index >= 0);
        }
    }
    walk->site.in_buffer = false;
    walk->site.wall.depth = ((double)deepest - 0.5) * walk->lattice->spacing;
    return emit(walk, false, walk->description->sph->body_count + side);
}

// A buffer continues what lies at the side of the domain.
static void clamp_to_domain(site_walk *walk, const int64_t index[3]) {
    for (int axis = 0; axis < walk->lattice->dimensions; axis++)
        place(walk, axis, WM_MAX(WM_MIN(index[axis], walk->lattice->sites[axis] - 1), 0));
}

static void paint(site_walk *walk, const wm_shape *shape, int32_t *column, size_t value) {
    const wm_sph_lattice *lattice = walk->lattice;
    const int along = walk->axis;
    for (int axis = 0; axis < lattice->dimensions; axis++)
        if (axis != along &&
            (walk->site.position[axis] < shape->min[axis] || walk->site.position[axis] > shape->max[axis]))
            return;
    const double sites = (double)lattice->sites[along];
    const double low = floor((shape->min[along] - lattice->domain_min[along]) / lattice->step[along]);
    const double high = ceil((shape->max[along] - lattice->domain_min[along]) / lattice->step[along]);
    for (int64_t index = (int64_t)fmin(fmax(low, 0), sites); index < (int64_t)fmax(fmin(high, sites), 0);
         index++) {
        place(walk, along, index);
        if (wm_shape_contains(shape, walk->site.position))
            column[index] = (int32_t)value;
    }
}

// Under a lid there is no free surface to measure from, so the head counts from the highest corner.
static double head_under_lid(const site_walk *walk) {
    const wm_sph_lattice *lattice = walk->lattice;
    double head = 0;
    if (lattice->layers[walk->axis][walk->down > 0 ? 0 : 1] > 0)
        for (int axis = 0; axis < lattice->dimensions; axis++) {
            const double top =
                walk->gravity[axis] > 0 ? 0 : (double)lattice->sites[axis] * lattice->step[axis];
            if (axis != walk->axis && !lattice->periodic[axis])
                head +=
                    walk->gravity[axis] * (wm_sph_site_offset(lattice, axis, walk->site.index[axis]) - top);
        }
    return head;
}

static double rest_density_of(const site_walk *walk, size_t index) {
    return wm_sph_rest_density_at(&walk->description->sph->fluids[index], walk->site.position);
}

// The site's nearest point on the domain, where an inlet's expressions are evaluated.
static void onto_domain(const site_walk *walk, double point[3]) {
    const wm_sph_lattice *lattice = walk->lattice;
    for (int axis = 0; axis < 3; axis++)
        point[axis] = fmin(fmax(walk->site.position[axis], lattice->domain_min[axis]),
                           lattice->domain_min[axis] + (double)lattice->sites[axis] * lattice->step[axis]);
}

static wm_status emit_fluid(site_walk *walk, size_t index, double head) {
    const wm_sph_fluid *fluid = &walk->description->sph->fluids[index];
    wm_sph_site *site = &walk->site;
    double point[3];
    onto_domain(walk, point);
    site->rest_density = rest_density_of(walk, index);
    site->is_pressure_given = fluid->pressure != NULL;
    site->pressure = fluid->pressure ? wm_expression_value(fluid->pressure, point, 0) : walk->density * head;
    for (int axis = 0; axis < 3; axis++)
        site->velocity[axis] = wm_expression_value(fluid->velocity[axis], point, 0);
    return emit(walk, true, index);
}

// Beyond an inlet lies its fluid, and a wall around the opening.
static void cover_buffer(site_walk *walk, int32_t *fluid, int32_t *solid) {
    const wm_sph_case *sph = walk->description->sph;
    wm_sph_site *site = &walk->site;
    site->in_buffer = false;
    site->inlet = 0;
    int buffers = 0;
    for (int axis = 0; axis < walk->lattice->dimensions; axis++)
        if (site->index[axis] < 0 || site->index[axis] >= walk->lattice->sites[axis]) {
            const int end = site->index[axis] >= 0;
            buffers++;
            site->inlet = sph->sides[axis][end].kind == WM_SIDE_INLET ? 1 + 2 * axis + end : site->inlet;
        }
    site->in_buffer = buffers > 0;
    if (site->inlet == 0 || *solid != NOTHING)
        return;
    const int side = site->inlet - 1;
    const size_t entering = sph->sides[side / 2][side % 2].fluid;
    const wm_expression *opening = sph->fluids[entering].shape.condition;
    double point[3];
    onto_domain(walk, point);
    if (buffers == 1 && (!opening || wm_expression_value(opening, point, 0) != 0))
        *fluid = (int32_t)entering;
    else
        *solid = (int32_t)sph->body_count + side;
}

static void paint_column(site_walk *walk) {
    const wm_sph_case *sph = walk->description->sph;
    const int along = walk->axis;
    const int64_t sites = walk->lattice->sites[along], *index = walk->site.index,
                  column[] = {index[0], index[1], index[2]};
    for (int64_t site = 0; site < sites; site++)
        walk->fluid[site] = walk->body[site] = NOTHING;
    clamp_to_domain(walk, column);
    for (size_t fluid = 0; fluid < sph->fluid_count; fluid++)
        if (!sph->fluids[fluid].is_inlet && !sph->fluids[fluid].particles)
            paint(walk, &sph->fluids[fluid].shape, walk->fluid, fluid);
    for (size_t body = 0; body < sph->body_count; body++)
        paint(walk, &sph->bodies[body].shape, walk->body, body);
    for (int axis = 0; axis < WM_MIN(walk->lattice->dimensions, 3); axis++)
        place(walk, axis, column[axis]);
}

// The wall around an inlet's opening is a whole cell, and has the depth of a first layer.
static wm_status emit_inlet_wall(site_walk *walk, int32_t solid) {
    walk->site.wall.depth = walk->lattice->spacing / 2;
    return emit(walk, false, (size_t)solid);
}

// `head` is that at the cell's centre, and `gain` what a whole cell adds to it.
static wm_status emit_packed(site_walk *walk, const wm_sph_packed_cell *cell, double head, double gain) {
    const wm_sph_site centred = walk->site;
    const double lower = walk->down * (cell->position[walk->axis] - centred.position[walk->axis]);
    memcpy(walk->site.position, cell->position, sizeof cell->position);
    for (int axis = 0; axis < 3; axis++)
        walk->site.is_off_centre |= cell->position[axis] != centred.position[axis];
    const wm_status status =
        emit_fluid(walk, (size_t)cell->fluid, fmax(head + gain * lower / walk->lattice->step[walk->axis], 0));
    walk->site = centred;
    return status;
}

// The share of a cell's height that lies under a free surface which cuts it.
static double submerged_share(const site_walk *walk, const wm_sph_packed_cell *cell) {
    const int along = walk->axis;
    return fmin(1 - 2 * walk->down * (cell->centroid[along] - walk->site.position[along]) /
                        walk->lattice->step[along],
                1);
}

// At the top of the cell. The column knows it more finely, unless a body has broken that.
static double head_under_body(const site_walk *walk, const double point[3], double head, double gain) {
    if (walk->fit->facets.count == 0)
        return head;
    const double around =
        wm_sph_pressure_under_body(walk->fit, walk->site.index, point, walk->axis, -walk->down) /
            walk->density -
        gain / 2;
    return around > head + 0.75 * gain ? around : head;
}

// Fluid that a body displaces still adds to the head, as the fluid beside the body does.
static wm_status walk_interior(site_walk *walk) {
    const wm_sph_case *sph = walk->description->sph;
    const int along = walk->axis;
    const int64_t first = walk->first[along], end = walk->end[along];
    const bool has_buffers = wm_sph_has_buffers(sph);
    paint_column(walk);
    const double drop = walk->lattice->periodic[along] ? 0 : walk->down * walk->lattice->step[along];
    double head = head_under_lid(walk);
    bool was_in_fluid = true;
    for (int64_t passed = 0; passed < end - first; passed++) {
        const int64_t index = walk->down > 0 ? first + passed : end - 1 - passed;
        const int64_t nearest = WM_MAX(WM_MIN(index, walk->lattice->sites[along] - 1), 0);
        int32_t fluid = walk->fluid[nearest], solid = walk->body[nearest];
        place(walk, along, index);
        if (has_buffers)
            cover_buffer(walk, &fluid, &solid);
        walk->vacant += fluid == NOTHING && solid == NOTHING && !walk->site.in_buffer;
        const wm_sph_packed_cell *packed = wm_sph_packed_at(walk->fit, walk->site.index);
        const bool is_packed_wet = packed && packed->fluid != NOTHING;
        fluid = is_packed_wet ? packed->fluid : fluid;
        double gain = 0;
        if (fluid == NOTHING)
            head = 0;
        else
            gain = drop * wm_expression_value(sph->gravity[along], walk->site.position, 0) *
                   (rest_density_of(walk, (size_t)fluid) / walk->density);
        if (is_packed_wet && head == 0)
            head = gain * (submerged_share(walk, packed) - 1);
        const bool is_in_fluid = walk->fluid[nearest] != NOTHING && solid == NOTHING;
        if ((is_in_fluid || is_packed_wet) && !was_in_fluid && drop != 0 && !walk->site.in_buffer)
            head = head_under_body(walk, is_packed_wet ? packed->centroid : walk->site.position, head, gain);
        was_in_fluid = is_in_fluid;
        if (packed)
            WM_TRY(packed->has_particle ? emit_packed(walk, packed, head + gain / 2, gain) : WM_OK);
        else if (solid >= (int32_t)sph->body_count)
            WM_TRY(emit_inlet_wall(walk, solid));
        else if (solid == NOTHING && fluid != NOTHING)
            WM_TRY(emit_fluid(walk, (size_t)fluid, head + gain / 2));
        head += gain;
    }
    return WM_OK;
}

static wm_status walk_column(site_walk *walk, uint64_t column) {
    const wm_sph_lattice *lattice = walk->lattice;
    bool in_side = false;
    for (int axis = 0; axis < lattice->dimensions; axis++)
        if (axis != walk->axis) {
            const uint64_t count = (uint64_t)wm_sph_sites_with_walls(lattice, axis);
            const int64_t index = (int64_t)(column % count) - lattice->layers[axis][0];
            column /= count;
            place(walk, axis, index);
            in_side = in_side || index < walk->first[axis] || index >= walk->end[axis];
        }
    const int *layers = lattice->layers[walk->axis];
    for (int64_t index = -layers[0]; index < lattice->sites[walk->axis] + layers[1]; index++) {
        if (index == walk->first[walk->axis] && !in_side) {
            WM_TRY(walk_interior(walk));
            index = walk->end[walk->axis] - 1;
        } else {
            place(walk, walk->axis, index);
            WM_TRY(emit_side(walk));
        }
    }
    return WM_OK;
}

static void choose_column_axis(site_walk *walk) {
    wm_sph_central_gravity(walk->description, 0, walk->gravity);
    walk->axis = walk->lattice->dimensions - 1;
    double strongest = 0;
    for (int axis = walk->axis; axis >= 0; axis--)
        if (!walk->lattice->periodic[axis] && fabs(walk->gravity[axis]) > strongest) {
            strongest = fabs(walk->gravity[axis]);
            walk->axis = axis;
        }
    walk->down = walk->gravity[walk->axis] > 0 ? 1 : -1;
}

static wm_status visit_bodies(const site_walk *walk, uint64_t first, uint64_t stride) {
    const uint64_t first_id = wm_sph_id_limit(walk->description, walk->lattice);
    for (uint64_t index = first; index < walk->fit->walls.count; index += stride) {
        const wm_sph_wall_particle *wall = &walk->fit->walls.items[index];
        const wm_sph_site site = {.position = {wall->position[0], wall->position[1], wall->position[2]},
                                  .id = first_id + index,
                                  .is_off_centre = true,
                                  .source = (size_t)wall->solid,
                                  .wall = *wall};
        WM_TRY(walk->visit(walk->context, &site));
    }
    return WM_OK;
}

wm_status wm_sph_visit_sites(const wm_sph_fit *fit, uint64_t first, uint64_t stride,
                             wm_sph_site_visitor *visit, void *context, uint64_t *vacant) {
    const wm_case *description = fit->description;
    const wm_sph_lattice *lattice = &fit->lattice;
    site_walk walk = {
        .fit = fit, .description = description, .lattice = lattice, .visit = visit, .context = context};
    walk.site.wall = (wm_sph_wall_particle){.share = 1, .solid = NOTHING, .facet = NOTHING};
    walk.density = wm_sph_highest_density(description->sph);
    for (int axis = 0; axis < 3; axis++) {
        walk.first[axis] = wm_sph_has_buffer(lattice->sides[axis][0]) ? -lattice->layers[axis][0] : 0;
        walk.end[axis] = lattice->sites[axis] +
                         (wm_sph_has_buffer(lattice->sides[axis][1]) ? lattice->layers[axis][1] : 0);
    }
    choose_column_axis(&walk);
    const size_t sites = (size_t)lattice->sites[walk.axis];
    int32_t *covers = malloc(2 * sites * sizeof *covers);
    WM_TRY_MEMORY(covers);
    walk.fluid = covers;
    walk.body = covers + sites;
    const uint64_t columns = site_count(lattice) / (uint64_t)wm_sph_sites_with_walls(lattice, walk.axis);
    wm_status status = WM_OK;
    for (uint64_t column = first; column < columns && status == WM_OK; column += stride)
        status = walk_column(&walk, column);
    free(covers);
    WM_TRY(status);
    if (vacant)
        *vacant += walk.vacant;
    WM_TRY(visit_bodies(&walk, first, stride));
    return wm_sph_visit_listed(description, lattice, site_count(lattice), first, stride, visit, context);
}
