#include "engine/sph/sites.h"

#include <math.h>
#include <stdlib.h>

enum { NOTHING = -1 };

typedef struct site_walk {
    const wm_case *description;
    const wm_sph_lattice *lattice;
    int axis;              // of the columns
    int down;              // the direction of gravity along it, 1 or -1
    double gravity[3];     // in the middle of the domain
    int32_t *fluid, *body; // what covers each site of the column within the domain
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

void wm_sph_central_gravity(const wm_case *description, double time, double gravity[3]) {
    double middle[3];
    for (int axis = 0; axis < 3; axis++)
        middle[axis] = (description->domain_min[axis] + description->domain_max[axis]) / 2;
    for (int axis = 0; axis < 3; axis++)
        gravity[axis] = wm_expression_value(description->sph->gravity[axis], middle, time);
}

wm_sph_solid wm_sph_solid_at(const wm_sph_case *sph, size_t solid) {
    if (solid < sph->body_count)
        return (wm_sph_solid){sph->bodies[solid].no_slip, sph->bodies[solid].surface_velocity};
    const wm_sph_side *side = &sph->sides[(solid - sph->body_count) / 2][(solid - sph->body_count) % 2];
    return (wm_sph_solid){side->kind == WM_SIDE_NO_SLIP, side->velocity};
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
        const int64_t depth = index < 0 ? -index : index - walk->lattice->sites[axis] + 1;
        if (depth > deepest) {
            deepest = depth;
            side = 2 * (size_t)axis + (index >= 0);
        }
    }
    return emit(walk, false, walk->description->sph->body_count + side);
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

static wm_status emit_fluid(site_walk *walk, size_t index, double head) {
    const wm_sph_fluid *fluid = &walk->description->sph->fluids[index];
    wm_sph_site *site = &walk->site;
    site->pressure = fluid->pressure ? wm_expression_value(fluid->pressure, site->position, 0)
                                     : fluid->material->density.value * head;
    for (int axis = 0; axis < 3; axis++)
        site->velocity[axis] = wm_expression_value(fluid->velocity[axis], site->position, 0);
    return emit(walk, true, index);
}

// Fluid that a body displaces still adds to the head, as the fluid beside the body does.
static wm_status walk_interior(site_walk *walk) {
    const wm_sph_case *sph = walk->description->sph;
    const int along = walk->axis;
    const int64_t sites = walk->lattice->sites[along];
    for (int64_t index = 0; index < sites; index++)
        walk->fluid[index] = walk->body[index] = NOTHING;
    for (size_t index = 0; index < sph->fluid_count; index++)
        paint(walk, &sph->fluids[index].shape, walk->fluid, index);
    for (size_t index = 0; index < sph->body_count; index++)
        paint(walk, &sph->bodies[index].shape, walk->body, index);

    const double drop = walk->lattice->periodic[along] ? 0 : walk->down * walk->lattice->step[along];
    double head = head_under_lid(walk);
    for (int64_t passed = 0; passed < sites; passed++) {
        const int64_t index = walk->down > 0 ? passed : sites - 1 - passed;
        if (walk->fluid[index] == NOTHING)
            head = 0;
        if (walk->fluid[index] == NOTHING && walk->body[index] == NOTHING)
            continue;
        place(walk, along, index);
        const double gain = drop * wm_expression_value(sph->gravity[along], walk->site.position, 0);
        if (walk->body[index] != NOTHING)
            WM_TRY(emit(walk, false, (size_t)walk->body[index]));
        else
            WM_TRY(emit_fluid(walk, (size_t)walk->fluid[index], head + gain / 2));
        if (walk->fluid[index] != NOTHING)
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
            in_side = in_side || index < 0 || index >= lattice->sites[axis];
        }
    const int64_t sites = lattice->sites[walk->axis];
    const int *layers = lattice->layers[walk->axis];
    for (int64_t index = -layers[0]; index < sites + layers[1]; index++) {
        if (index == 0 && !in_side) {
            WM_TRY(walk_interior(walk));
            index = sites - 1;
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

wm_status wm_sph_visit_sites(const wm_case *description, const wm_sph_lattice *lattice, uint64_t first,
                             uint64_t stride, wm_sph_site_visitor *visit, void *context) {
    site_walk walk = {.description = description, .lattice = lattice, .visit = visit, .context = context};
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
    return status;
}
