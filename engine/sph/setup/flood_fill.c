#include "engine/sph/setup/flood_fill.h"

#include "engine/geometry/chord.h"
#include "engine/geometry/condition.h"
#include "engine/geometry/voxels.h"
#include "engine/sph/lattice/lattice.h"

#include <stdlib.h>

static const double most_sites = 1e10;
// Shorter stretches of a row are tested site by site.
enum { SHORTEST_STRETCH = 4, WORK_FOR_TEST = 8, SITES_FOR_WORK = 32 };

typedef struct site {
    int64_t index[3];
} site;

// Sites of fluid along x.
typedef struct run {
    site first;
    int64_t length;
} run;

typedef WM_LIST(run) run_list;

typedef struct flood {
    const wm_sph_case *sph;
    wm_sph_flood_request *request;
    const wm_shape *confines;
    wm_sph_lattice lattice;
    int axis, down;            // along gravity
    const wm_sph_body *vessel; // the body beneath the seed and on all sides of it, or NULL
    wm_voxels *filled;         // may hold any site below the level
    wm_bounds wetted;
    uint64_t count;
    bool meets_body;
    run_list fronts[2];
    int64_t last_reach[2]; // of a run towards -x and +x, which the next is likely to have too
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

// Counts the work of asking a shape about a box, and tells whether its bounds meet that.
static bool is_near(const flood *self, const wm_shape *shape, const wm_bounds *box) {
    const wm_bounds bounds = wm_bounds_of(shape->min, shape->max);
    const bool meets = wm_bounds_meet(&bounds, box);
    self->request->work -= meets ? WORK_FOR_TEST + wm_expression_size(shape->condition) : 1;
    return meets;
}

static bool holds(const flood *self, const wm_shape *shape, const double position[3]) {
    const wm_bounds spot = wm_bounds_grown(wm_bounds_of(position, position), 0.01 * self->lattice.spacing);
    return is_near(self, shape, &spot) && wm_shape_contains(shape, position);
}

// Takes the box around some sites.
static wm_cover cover_of(const flood *self, const wm_shape *shape, const wm_bounds *box) {
    wm_bounds around = wm_bounds_grown(*box, 0.01 * self->lattice.spacing);
    if (self->lattice.dimensions == 2)
        around.min[2] = around.max[2] = 0;
    if (!is_near(self, shape, &around))
        return WM_COVER_NONE;
    self->request->work -= WORK_FOR_TEST * wm_expression_size(shape->condition);
    return wm_shape_trimmed_cover(shape, &around);
}

// Whether a body lies between a site and the one before it, as a sheet may.
static bool is_parted(const flood *self, const double position[3], int axis, int direction) {
    double before[3] = {position[0], position[1], position[2]};
    before[axis] -= direction * self->lattice.step[axis];
    wm_bounds link = wm_bounds_of(position, position);
    wm_bounds_include(&link, before);
    for (const wm_sph_body *body = self->sph->bodies; body < self->sph->bodies + self->sph->body_count;
         body++)
        if (is_near(self, &body->shape, &link) && wm_shape_blocks(&body->shape, before, position))
            return true;
    return false;
}

static const wm_sph_body *body_at(const flood *self, const double position[3]) {
    for (size_t index = self->sph->body_count; index-- > 0;)
        if (holds(self, &self->sph->bodies[index].shape, position))
            return &self->sph->bodies[index];
    return NULL;
}

static bool lies_towards(const flood *self, const wm_shape *shape, site at, int axis, int direction) {
    for (; at.index[axis] >= 0 && at.index[axis] < self->lattice.sites[axis] && self->request->work > 0;
         at.index[axis] += direction) {
        double position[3];
        locate(self, at, position);
        double next[3] = {position[0], position[1], position[2]};
        next[axis] += direction * self->lattice.step[axis];
        self->request->work -= WORK_FOR_TEST;
        if (wm_shape_blocks(shape, position, next))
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
        self->request->where, "fluid '%s' leaks %s '%s' near (%s); lower its 'level', or close the gap",
        self->request->name, what, name, wm_text_string(&place));
    wm_text_free(&place);
    return status;
}

static bool has_escaped(const flood *self, const double position[3]) {
    for (int axis = 0; self->vessel && axis < self->lattice.dimensions; axis++)
        if (position[axis] < self->vessel->shape.min[axis] || position[axis] > self->vessel->shape.max[axis])
            return true;
    return false;
}

// Whether fluid may stand at the sites from `at` to x = `last`. For more than one, "no" may mean "not sure".
static bool is_free(const flood *self, site at, int64_t last, int direction) {
    double ends[2][3];
    const bool is_one = at.index[0] == last;
    locate(self, at, ends[0]);
    at.index[0] = last;
    locate(self, at, ends[1]);
    if (has_escaped(self, ends[1]))
        return false;
    if (is_one)
        return holds(self, self->confines, ends[0]) && !is_parted(self, ends[0], 0, direction);
    ends[0][0] -= direction * self->lattice.step[0];
    wm_bounds box = wm_bounds_of(ends[0], ends[0]);
    wm_bounds_include(&box, ends[1]);
    bool is_clear = cover_of(self, self->confines, &box) == WM_COVER_ALL;
    for (size_t index = 0; is_clear && index < self->sph->body_count; index++)
        is_clear = cover_of(self, &self->sph->bodies[index].shape, &box) == WM_COVER_NONE;
    return is_clear;
}

// How many sites beyond this one are free, without a gap.
static int64_t reach_from(flood *self, site at, int direction) {
    const int64_t room =
        direction > 0 ? self->filled->end[0] - 1 - at.index[0] : at.index[0] - self->filled->first[0];
    int64_t *last_reach = &self->last_reach[direction > 0], reach = 0;
    for (int64_t step = WM_MAX(*last_reach, 1); reach < room && self->request->work > 0;) {
        const int64_t count = step < SHORTEST_STRETCH ? 1 : WM_MIN(step, room - reach);
        site next = at;
        next.index[0] += direction * (reach + 1);
        if (is_free(self, next, at.index[0] + direction * (reach + count), direction)) {
            step = count == 1 ? step + 1 : reach == 0 ? 1 : 2 * step;
            reach += count;
        } else if (count == 1) {
            break;
        } else {
            step = count / 4;
        }
    }
    return *last_reach = reach;
}

static void mark(flood *self, run sites) {
    double position[3];
    wm_voxels_add_run(self->filled, sites.first.index, sites.length);
    locate(self, sites.first, position);
    wm_bounds_include(&self->wetted, position);
    sites.first.index[0] += sites.length - 1;
    locate(self, sites.first, position);
    wm_bounds_include(&self->wetted, position);
}

// Takes a site that is not filled yet, and the way that leads to it; a direction of 0 for none.
static wm_status wet(flood *self, site at, int axis, int direction, run_list *front) {
    double position[3];
    locate(self, at, position);
    if (!holds(self, self->confines, position))
        return WM_OK;
    // The shape reaches into the bodies, which displace the fluid, so that pictures show no gap between them.
    if (body_at(self, position)) {
        mark(self, (run){at, 1});
        self->meets_body = true;
        return WM_OK;
    }
    if (is_parted(self, position, axis, direction)) {
        self->meets_body = true;
        return WM_OK;
    }
    if (has_escaped(self, position))
        return refuse_leak(self, position, "out of", self->vessel->name);
    const int64_t before = reach_from(self, at, -1);
    run found = {at, before + 1 + reach_from(self, at, 1)};
    found.first.index[0] -= before;
    mark(self, found);
    self->count += (uint64_t)found.length;
    self->request->work -= WORK_FOR_TEST + found.length / SITES_FOR_WORK;
    WM_APPEND(front, found);
    return WM_OK;
}

static wm_status spread(flood *self, run from, int axis, int direction, run_list *front) {
    static const char *const side_names[3][2] = {{"-x", "+x"}, {"-y", "+y"}, {"-z", "+z"}};
    const int64_t sites = self->lattice.sites[axis];
    from.first.index[0] += axis == 0 && direction > 0 ? from.length - 1 : 0;
    site to = from.first;
    to.index[axis] += direction;
    if (self->lattice.periodic[axis] && axis != self->axis)
        to.index[axis] = (to.index[axis] + sites) % sites;
    if (to.index[axis] >= self->filled->first[axis] && to.index[axis] < self->filled->end[axis]) {
        const int64_t end = to.index[0] + (axis == 0 ? 1 : from.length);
        for (;
             self->request->work > 0 && (to.index[0] = wm_voxels_next_gap(self->filled, to.index, end)) < end;
             to.index[0]++)
            WM_TRY(wet(self, to, axis, direction, front));
        return WM_OK;
    }
    if ((axis == self->axis && direction != self->down) ||
        self->sph->sides[axis][direction > 0].kind != WM_SIDE_OPEN)
        return WM_OK;
    double position[3];
    locate(self, from.first, position);
    return refuse_leak(self, position, "through the open side", side_names[axis][direction > 0]);
}

// The front advances a row at a time, so a leak is first seen near its hole.
static wm_status fill_from(flood *self, site seed) {
    WM_TRY(wet(self, seed, 0, 0, &self->fronts[0]));
    for (int turn = 0; self->fronts[turn].count > 0; turn = !turn) {
        self->fronts[!turn].count = 0;
        for (size_t index = 0; index < self->fronts[turn].count && self->request->work > 0; index++)
            for (int side = 0; side < 6 && side < 2 * self->lattice.dimensions; side++)
                WM_TRY(spread(self, self->fronts[turn].items[index], side / 2, side % 2 ? 1 : -1,
                              &self->fronts[!turn]));
    }
    if (self->request->work <= 0)
        return wm_refuse_at(self->request->where,
                            "'%s' is too fine to pour: %.3g sites were not all; check the spacing of %g m, "
                            "or give the fluid a shape in place of 'pour'",
                            self->request->name, (double)self->count, self->lattice.spacing);
    return WM_OK;
}

static wm_status plan_sites(flood *self, wm_sph_flood_request *request, wm_arena *arena, site *seed) {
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
        WM_MIN(llround((request->level - filled->origin[up]) / filled->step[up]), lattice->sites[up]);
    (self->down < 0 ? filled->end : filled->first)[up] = face;
    request->surface = filled->origin[up] + (double)face * filled->step[up];
    if ((request->seed[up] - request->level) * self->down < 0 || filled->first[up] == filled->end[up])
        return wm_refuse_at(request->where,
                            "the point that '%s' is poured from must lie under its level, %c = %g m",
                            request->name, "xyz"[up], request -> level);
    double sites = 1;
    for (int axis = 0; axis < 3 && axis < lattice->dimensions; axis++) {
        const int64_t index =
            (int64_t)floor((request->seed[axis] - filled->origin[axis]) / filled->step[axis]);
        seed->index[axis] = WM_MAX(WM_MIN(index, filled->end[axis] - 1), filled->first[axis]);
        sites *= (double)(filled->end[axis] - filled->first[axis]);
    }
    if (sites > most_sites)
        return wm_refuse_at(request->where,
                            "'%s' has %.3g lattice sites under its level, too many to pour; give it a shape "
                            "in place of 'pour'",
                            request->name, sites);
    return wm_voxels_allocate(arena, filled);
}

wm_status wm_sph_flood_fill(const wm_case *description, wm_sph_flood_request *request, wm_arena *arena,
                            wm_shape *shape) {
    flood self = {.sph = description->sph,
                  .request = request,
                  .confines = shape,
                  .wetted = WM_NO_BOUNDS,
                  .axis = wm_sph_level_axis(description, request->seed)};
    self.down = wm_expression_value(self.sph->gravity[self.axis], request->seed, 0) > 0 ? 1 : -1;
    site seed = {0};
    double position[3];
    WM_TRY(wm_sph_lattice_plan(description, false, 1, &self.lattice));
    WM_TRY(plan_sites(&self, request, arena, &seed));
    locate(&self, seed, position);
    const wm_sph_body *blocking = body_at(&self, position);
    if (blocking)
        return wm_refuse_at(request->where,
                            "the point that '%s' is poured from lies in the body '%s', or within half a "
                            "spacing of it; move 'from', or make the body 'hollow'",
                            request->name, blocking->name);
    if (!wm_shape_contains(shape, position))
        return wm_refuse_at(request->where, "the point that '%s' is poured from lies outside its own shape",
                            request->name);
    self.vessel = find_vessel(&self, seed);
    const wm_status status = fill_from(&self, seed);
    free(self.fronts[0].items);
    free(self.fronts[1].items);
    request->volume = (double)self.count * self.lattice.volume;
    if (self.meets_body) {
        wm_sph_pool pool = {.confines = *shape};
        pool.under_level = wm_bounds_grown(pool.under_level, INFINITY);
        (self.down < 0 ? pool.under_level.max : pool.under_level.min)[self.axis] = request->level;
        request->surface = request->level;
        WM_COPY(arena, request->pool, &pool, 1);
    }
    *shape = wm_voxel_shape(self.filled);
    wm_shape_set_bounds(shape, wm_bounds_grown(self.wetted, self.lattice.spacing / 2));
    return status;
}
