// Gathers the points at which a cell's rays leave a solid into flat facets.
#include "engine/sph/setup/fit/stages.h"

#include <string.h>

enum { MOST_CROSSINGS = 3 * WM_SPH_RAYS_PER_AXIS * 2 * WM_SPH_MOST_STRETCHES, NORMAL_HALVINGS = 14 };

// In spacings: how far from its plane a facet's points may lie, and how far apart those that give its normal.
static const double flatness = 0.12, normal_reach = 0.02;

typedef struct crossing {
    double point[3], chord;
    int axis, sign; // the way out of the solid
    int32_t body;
    bool is_taken;
} crossing;

typedef struct gathering {
    wm_sph_fit *fit;
    const wm_sph_cell_rays *cell;
    crossing crossings[MOST_CROSSINGS];
    int count;
} gathering;

static int32_t body_of(const wm_sph_case *sph, int32_t owner) {
    return owner < (int32_t)sph->fluid_count ? WM_SPH_NOTHING : owner - (int32_t)sph->fluid_count;
}

// A surface on a face of the cell belongs to the cell that holds the solid.
static void list_crossings(gathering *self, const wm_sph_ray *ray) {
    const wm_sph_case *sph = self->fit->description->sph;
    const double tolerance = WM_SPH_FACE_TOLERANCE * self->fit->lattice.spacing;
    const double low = self->cell->box.min[ray->axis], high = self->cell->box.max[ray->axis];
    for (int end = 1; end < ray->count; end++)
        for (int sign = -1; sign <= 1; sign += 2) {
            const int within = sign > 0 ? end - 1 : end;
            const int32_t body = body_of(sph, ray->owners[within]);
            const double place = ray->ends[end];
            if (body == WM_SPH_NOTHING || (sign > 0 ? place <= low + tolerance : place >= high - tolerance) ||
                wm_sph_group_of(sph, body) == wm_sph_group_of(sph, body_of(sph, ray->owners[within + sign])))
                continue;
            crossing *found = &self->crossings[self->count++];
            *found = (crossing){.chord = ray->ends[within + 1] - ray->ends[within],
                                .axis = ray->axis,
                                .sign = sign,
                                .body = body};
            memcpy(found->point, ray->through, sizeof found->point);
            found->point[ray->axis] = place;
        }
}

static bool is_within(const gathering *self, const crossing *at, const double point[3], double height) {
    const wm_sph_case *sph = self->fit->description->sph;
    double moved[3] = {point[0], point[1], point[2]};
    moved[at->axis] += at->sign * height;
    return body_of(sph, wm_sph_owner_at(self->cell->layers, self->cell->layer_count, moved)) == at->body;
}

// Of the surface over a point, along the crossing's way out; NaN if it is not within reach.
static double surface_height(const gathering *self, const crossing *at, const double point[3], double reach) {
    double inside = -reach, outside = reach;
    if (!is_within(self, at, point, inside) || is_within(self, at, point, outside))
        return NAN;
    for (int round = 0; round < NORMAL_HALVINGS; round++) {
        const double middle = (inside + outside) / 2;
        *(is_within(self, at, point, middle) ? &inside : &outside) = middle;
    }
    return inside;
}

static bool find_normal(const gathering *self, const crossing *at, double normal[3]) {
    const wm_sph_lattice *lattice = &self->fit->lattice;
    double reach = normal_reach * lattice->spacing;
    if (at->chord < reach && !is_within(self, at, at->point, -reach))
        reach = at->chord / 2;
    const double middle = surface_height(self, at, at->point, reach), step = reach / 4;
    for (int axis = 0; axis < 3; axis++) {
        double beside[3] = {at->point[0], at->point[1], at->point[2]};
        beside[axis] += step;
        normal[axis] = axis == at->axis ? at->sign
                       : axis >= lattice->dimensions
                           ? 0
                           : (middle - surface_height(self, at, beside, reach)) / step;
    }
    const double length = sqrt(wm_dot(normal, normal));
    for (int axis = 0; axis < 3; axis++)
        normal[axis] /= length;
    return isfinite(length);
}

// Of the most that leave one body the same way, the one in their middle. Those rays meet the surface most
// squarely.
static crossing *choose_seed(gathering *self) {
    crossing *seed = NULL;
    double best = 0;
    for (crossing *one = self->crossings; one < self->crossings + self->count; one++) {
        double score = 0;
        for (const crossing *other = self->crossings; !one->is_taken && other < self->crossings + self->count;
             other++)
            if (!other->is_taken && other->body == one->body && other->axis == one->axis &&
                other->sign == one->sign) {
                double apart[3];
                wm_subtract(one->point, other->point, apart);
                score += 1 - 0.05 * wm_dot(apart, apart) / pow(self->fit->lattice.spacing, 2);
            }
        if (score > best) {
            best = score;
            seed = one;
        }
    }
    return seed;
}

// Rays along an axis meet an area A as often as A |n| along it, so each counts |n| of its cross-section.
static void gather(gathering *self, const crossing *seed, wm_sph_facet *facet) {
    double shift[3] = {0};
    for (crossing *one = self->crossings; one < self->crossings + self->count; one++) {
        double apart[3];
        wm_subtract(one->point, seed->point, apart);
        const double weight = one->sign * facet->normal[one->axis] / WM_SPH_RAYS_PER_AXIS;
        if (one->is_taken || one->body != seed->body || weight < 1e-3 ||
            fabs(wm_dot(apart, facet->normal)) > flatness * self->fit->lattice.spacing)
            continue;
        one->is_taken = true;
        facet->area += weight;
        for (int axis = 0; axis < 3; axis++)
            shift[axis] += weight * apart[axis];
    }
    const double height = wm_dot(shift, facet->normal);
    for (int axis = 0; axis < 3; axis++)
        facet->centre[axis] = seed->point[axis] + (shift[axis] - height * facet->normal[axis]) / facet->area;
}

// Whether the facet's own solid lies at a height over it. For a fixed body, the domain's walls are part of
// that, and it goes on through the buffers.
static bool is_backed(const wm_sph_fit *fit, const wm_sph_facet *facet, const double from[3], double height) {
    const wm_sph_lattice *lattice = &fit->lattice;
    const wm_sph_case *sph = fit->description->sph;
    const int32_t group = wm_sph_group_of(sph, facet->body);
    double point[3] = {0};
    for (int axis = 0; axis < 3 && axis < lattice->dimensions; axis++) {
        const double length = (double)lattice->sites[axis] * lattice->step[axis];
        double offset = from[axis] + height * facet->normal[axis] - lattice->domain_min[axis];
        if (lattice->periodic[axis]) {
            offset -= length * floor(offset / length);
        } else if (offset < 0 || offset > length) {
            const wm_sph_side_kind side = lattice->sides[axis][offset > 0];
            if (group != 0 || !wm_sph_has_buffer(side))
                return group == 0 && side != WM_SIDE_OPEN;
            offset = offset < 0 ? 0.01 * lattice->spacing : length - 0.01 * lattice->spacing;
        }
        point[axis] = lattice->domain_min[axis] + offset;
    }
    return wm_sph_group_of(sph, wm_sph_body_at(sph, point)) == group;
}

// Fluid lies half a spacing from a wall, so it reaches across one that is a spacing thinner than the support.
static bool is_thin(const wm_sph_fit *fit, const wm_sph_facet *facet) {
    enum { SAMPLES = 5 };
    const double thickest = fit->lattice.support - 1.05 * fit->lattice.spacing;
    for (int sample = SAMPLES; sample > 0; sample--)
        if (!is_backed(fit, facet, facet->centre, -thickest * sample / SAMPLES))
            return true;
    return false;
}

wm_status wm_sph_find_facets(wm_sph_fit *fit, const wm_sph_cell_rays *cell) {
    gathering self;
    self.fit = fit;
    self.cell = cell;
    self.count = 0;
    for (int index = 0; index < cell->count; index++)
        list_crossings(&self, &cell->rays[index]);
    for (crossing *seed; (seed = choose_seed(&self)); seed->is_taken = true) {
        wm_sph_facet facet = {.body = seed->body};
        if (!find_normal(&self, seed, facet.normal))
            continue;
        gather(&self, seed, &facet);
        if (is_backed(fit, &facet, seed->point, 10 * WM_SPH_FACE_TOLERANCE * fit->lattice.spacing))
            continue;
        facet.is_thin = is_thin(fit, &facet);
        fit->has_thin_walls |= facet.is_thin;
        fit->bodies[facet.body].area += facet.area * fit->lattice.volume / fit->lattice.spacing;
        WM_APPEND(&fit->facets, facet);
    }
    return WM_OK;
}
