#include "engine/sph/pour.h"

#include "engine/base/shapes/voxels.h"
#include "engine/sph/lattice.h"

#include <stdlib.h>

static const double most_sites = 1e10;

typedef struct site {
    int64_t index[3];
} site;

typedef WM_LIST(site) site_list;

typedef struct flood {
    const wm_sph_case *sph;
    const wm_sph_pour *pour;
    const wm_shape *confines;
    wm_sph_lattice lattice;
    int axis, down;            // along gravity
    const wm_sph_body *vessel; // the body beneath the seed and on all sides of it, or NULL
    wm_voxels *filled;         // may hold any site below the level
    wm_bounds wetted;
    uint64_t count;
    site_list fronts[2];
} flood;

int wm_sph_level_axis(const wm_case *description, const double point[3]) {
    int strongest = description->dimensions - 1;
    for (int axis = strongest; axis-- > 0;)
        if (fabs(wm_expression_value(description->sph->gravity[axis], point, 0)) >
            fabs(wm_expression_value(description->sph->gravity[strongest], point, 0)))
            strongest = axis;
    return strongest;
}

static void locate(const flood *self, site at, double position[3]) {
    for (int axis = 0; axis < 3; axis++)
        position[axis] =
            axis >= self->lattice.dimensions
                ? 0
                : self->lattice.domain_min[axis] + wm_sph_site_offset(&self->lattice, axis, at.index[axis]);
}

static const wm_sph_body *body_at(const flood *self, const double position[3]) {
    for (size_t index = self->sph->body_count; index-- > 0;)
        if (wm_shape_contains(&self->sph->bodies[index].shape, position))
            return &self->sph->bodies[index];
    return NULL;
}

static bool lies_towards(const flood *self, const wm_shape *shape, site at, int axis, int direction) {
    for (; at.index[axis] >= 0 && at.index[axis] < self->lattice.sites[axis]; at.index[axis] += direction) {
        double position[3];
        locate(self, at, position);
        if (wm_shape_contains(shape, position))
            return true;
    }
    return false;
}

static const wm_sph_body *find_vessel(const flood *self, site seed) {
    for (size_t index = 0; index < self->sph->body_count; index++) {
        const wm_shape *shape = &self->sph->bodies[index].shape;
        bool surrounds = lies_towards(self, shape, seed, self->axis, self->down);
        for (int axis = 0; axis < self->lattice.dimensions; axis++)
            surrounds =
                surrounds &&
                (axis == self->axis || self->lattice.periodic[axis] ||
                 (lies_towards(self, shape, seed, axis, 1) && lies_towards(self, shape, seed, axis, -1)));
        if (surrounds)
            return &self->sph->bodies[index];
    }
    return NULL;
}

static wm_status refuse_leak(const flood *self, const double position[3], const char *what,
                             const char *name) {
    wm_text place = {0};
    for (int axis = 0; axis < self->lattice.dimensions; axis++)
        wm_text_print(&place, "%s%g", axis ? ", " : "", position[axis]);
    const wm_status status = wm_refuse_at(
        self->pour->where,
        "fluid '%s' leaks %s '%s' near (%s); lower its 'level', or close the gap: a wall must be at least as "
        "thick as the spacing of %g m",
        self->pour->name, what, name, wm_text_string(&place), self->lattice.spacing);
    wm_text_free(&place);
    return status;
}

static wm_status wet(flood *self, site at, site_list *front) {
    double position[3];
    if (wm_voxels_has(self->filled, at.index))
        return WM_OK;
    locate(self, at, position);
    if (!wm_shape_contains(self->confines, position))
        return WM_OK;
    // The shape reaches into the bodies, which displace the fluid, so that pictures show no gap between them.
    wm_voxels_add(self->filled, at.index);
    wm_bounds_include(&self->wetted, position);
    if (body_at(self, position))
        return WM_OK;
    for (int axis = 0; self->vessel && axis < self->lattice.dimensions; axis++)
        if (position[axis] < self->vessel->shape.min[axis] || position[axis] > self->vessel->shape.max[axis])
            return refuse_leak(self, position, "out of", self->vessel->name);
    self->count++;
    WM_APPEND(front, at);
    return WM_OK;
}

static wm_status spread(flood *self, site from, int axis, int direction, site_list *front) {
    static const char *const side_names[3][2] = {{"-x", "+x"}, {"-y", "+y"}, {"-z", "+z"}};
    const int64_t sites = self->lattice.sites[axis];
    site to = from;
    to.index[axis] += direction;
    if (self->lattice.periodic[axis] && axis != self->axis)
        to.index[axis] = (to.index[axis] + sites) % sites;
    if (to.index[axis] >= self->filled->first[axis] && to.index[axis] < self->filled->end[axis])
        return wet(self, to, front);
    if ((axis == self->axis && direction != self->down) ||
        self->sph->sides[axis][direction > 0].kind != WM_SIDE_OPEN)
        return WM_OK;
    double position[3];
    locate(self, from, position);
    return refuse_leak(self, position, "through the open side", side_names[axis][direction > 0]);
}

// The front advances a site at a time, so a leak is first seen near its hole.
static wm_status fill_from(flood *self, site seed) {
    WM_TRY(wet(self, seed, &self->fronts[0]));
    for (int turn = 0; self->fronts[turn].count > 0; turn = !turn) {
        self->fronts[!turn].count = 0;
        for (size_t index = 0; index < self->fronts[turn].count; index++)
            for (int side = 0; side < 6 && side < 2 * self->lattice.dimensions; side++)
                WM_TRY(spread(self, self->fronts[turn].items[index], side / 2, side % 2 ? 1 : -1,
                              &self->fronts[!turn]));
    }
    return WM_OK;
}

static wm_status plan_sites(flood *self, wm_sph_pour *pour, wm_arena *arena, site *seed) {
    const wm_sph_lattice *lattice = &self->lattice;
    const int up = self->axis;
    wm_voxels *filled = NULL;
    WM_TAKE(arena, filled, 1);
    self->filled = filled;
    filled->dimensions = lattice->dimensions;
    for (int axis = 0; axis < 3; axis++) {
        filled->origin[axis] = lattice->domain_min[axis];
        filled->step[axis] = lattice->step[axis];
        filled->end[axis] = lattice->sites[axis];
    }
    const int64_t face =
        WM_MIN(llround((pour->level - filled->origin[up]) / filled->step[up]), lattice->sites[up]);
    (self->down < 0 ? filled->end : filled->first)[up] = face;
    pour->surface = filled->origin[up] + (double)face * filled->step[up];
    if ((pour->seed[up] - pour->level) * self->down < 0 || filled->first[up] == filled->end[up])
        return wm_refuse_at(pour->where,
                            "the point that '%s' is poured from must lie under its level, %c = %g m",
                            pour->name, "xyz"[up], pour -> level);
    double sites = 1;
    for (int axis = 0; axis < 3 && axis < lattice->dimensions; axis++) {
        const int64_t index = (int64_t)floor((pour->seed[axis] - filled->origin[axis]) / filled->step[axis]);
        seed->index[axis] = WM_MAX(WM_MIN(index, filled->end[axis] - 1), filled->first[axis]);
        sites *= (double)(filled->end[axis] - filled->first[axis]);
    }
    if (sites > most_sites)
        return wm_refuse_at(pour->where,
                            "'%s' has %.3g lattice sites under its level, too many to pour; give it a shape",
                            pour->name, sites);
    return wm_voxels_allocate(arena, filled);
}

wm_status wm_sph_pour_fill(const wm_case *description, wm_sph_pour *pour, wm_arena *arena, wm_shape *shape) {
    flood self = {.sph = description->sph,
                  .pour = pour,
                  .confines = shape,
                  .wetted = WM_NO_BOUNDS,
                  .axis = wm_sph_level_axis(description, pour->seed)};
    self.down = wm_expression_value(self.sph->gravity[self.axis], pour->seed, 0) > 0 ? 1 : -1;
    site seed = {0};
    double position[3];
    WM_TRY(wm_sph_lattice_plan(description, &self.lattice));
    WM_TRY(plan_sites(&self, pour, arena, &seed));
    locate(&self, seed, position);
    const wm_sph_body *blocking = body_at(&self, position);
    if (blocking)
        return wm_refuse_at(pour->where,
                            "the point that '%s' is poured from lies in the body '%s', or within half a "
                            "spacing of it; move 'from', or make the body 'hollow'",
                            pour->name, blocking->name);
    if (!wm_shape_contains(shape, position))
        return wm_refuse_at(pour->where, "the point that '%s' is poured from lies outside its own shape",
                            pour->name);
    self.vessel = find_vessel(&self, seed);
    const wm_status status = fill_from(&self, seed);
    free(self.fronts[0].items);
    free(self.fronts[1].items);
    pour->volume = (double)self.count * self.lattice.volume;
    *shape =
        (wm_shape){.kind = WM_SHAPE_VOXELS, .dimensions = description->dimensions, .voxels = self.filled};
    wm_shape_set_bounds(shape, wm_bounds_grown(self.wetted, self.lattice.spacing / 2));
    return status;
}
