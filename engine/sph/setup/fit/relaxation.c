// Moves the particles of the portions until their kernel sum is that of the portions themselves, as in
// electrostatic halftoning (Schmaltz et al. 2010). All other cells hold both alike, and so drop out.
#include "engine/sph/lattice/smoothing.h"
#include "engine/sph/setup/fit/stages.h"
#include "engine/util/scoped.h"
#include "engine/util/threads.h"

enum { TILE_CELLS = 16, TABLE_SIZE = 1024 };
enum { SWEEPS = 3, ROUNDS = 8 };
static const double over_relaxation = 1.2, parting = 0.3;
// In spacings.
static const double clearance = 0.3, longest_move = 0.2, longest_way = 1.2;

// From the portion whose particle moves to another, in supports.
typedef struct link {
    float apart[3], share, has_particle;
    uint32_t other;
} link;

// Those of one tile, so that they take little memory.
typedef struct tile_links {
    WM_LIST(link) all;
    WM_LIST(size_t) ends;
} tile_links;

// One sweep over one tile's portions.
typedef struct visit {
    int64_t turn;
    size_t first, end;
} visit;

typedef struct relaxation {
    wm_sph_fit *fit;
    wm_index_map firsts; // of each cell's portions
    float (*shifts)[3];  // of each portion's particle from its centre, in supports
    float pull[TABLE_SIZE + 1], push[TABLE_SIZE + 1]; // against the square of the distance
    WM_LIST(visit) visits;
    size_t next_visit;
} relaxation;

static int by_tile(const void *one, const void *other) {
    const wm_sph_portion *first = one, *second = other;
    for (int fine = 0; fine < 2; fine++)
        for (int axis = 2; axis >= 0; axis--) {
            const int64_t divisor = fine ? 1 : TILE_CELLS,
                          order = first->index[axis] / divisor - second->index[axis] / divisor;
            if (order != 0)
                return order < 0 ? -1 : 1;
        }
    for (int axis = 0; axis < 3; axis++)
        if (first->centre[axis] != second->centre[axis])
            return first->centre[axis] < second->centre[axis] ? -1 : 1;
    return 0;
}

static bool share_a_tile(const wm_sph_portion *first, const wm_sph_portion *second) {
    for (int axis = 0; axis < 3; axis++)
        if (first->index[axis] / TILE_CELLS != second->index[axis] / TILE_CELLS)
            return false;
    return true;
}

// The kernel alone would let two particles lie close together.
static void fill_tables(relaxation *self) {
    const wm_sph_lattice *lattice = &self->fit->lattice;
    const wm_sph_kernel kernel = self->fit->description->sph->kernel;
    const double stiffness = wm_sph_gradient_factor(kernel, 1e-3);
    for (int entry = 0; entry < TABLE_SIZE; entry++) {
        const double u = sqrt((entry + 0.5) / TABLE_SIZE), spacings = u * lattice->support / lattice->spacing;
        self->pull[entry] = (float)(over_relaxation * wm_sph_gradient_factor(kernel, u) / stiffness);
        self->push[entry] = self->pull[entry] + (float)(parting * fmax(0.9 - spacings, 0) / spacings);
    }
}

static wm_status list_links(const relaxation *self, const wm_sph_portion *own, tile_links *links) {
    const wm_sph_fit *fit = self->fit;
    const wm_sph_lattice *lattice = &fit->lattice;
    const double reach = lattice->support + 0.2 * lattice->spacing;
    WM_FOR_CELLS_AROUND (around, lattice, own->index,
                         own->has_particle ? (int64_t)(reach / lattice->spacing) : 0) {
        const int32_t first = wm_index_map_find(&self->firsts, wm_sph_cell_key(lattice, around.index));
        for (size_t index = (size_t)first; first >= 0 && index < fit->portions.count &&
                                           fit->portions.items[index].cell == fit->portions.items[first].cell;
             index++) {
            const wm_sph_portion *other = &fit->portions.items[index];
            const wm_point apart = wm_sph_separation(lattice, own->centre, other->centre);
            if (wm_dot(apart.at, apart.at) < reach * reach && !wm_sph_are_parted(fit, own, other))
                WM_APPEND(&links->all, (link){{(float)(apart.at[0] / lattice->support),
                                               (float)(apart.at[1] / lattice->support),
                                               (float)(apart.at[2] / lattice->support)},
                                              (float)other->share,
                                              other->has_particle && other != own,
                                              (uint32_t)index});
        }
    }
    WM_APPEND(&links->ends, links->all.count);
    return WM_OK;
}

static float look_up(const float *table, const float apart[3]) {
    const int entry = (int)(TABLE_SIZE * (apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2]));
    return table[WM_MIN(entry, TABLE_SIZE)];
}

static void shorten(double vector[3], double most) {
    const double length = sqrt(wm_dot(vector, vector));
    for (int axis = 0; length > most && axis < 3; axis++)
        vector[axis] *= most / length;
}

static void keep_clear(const wm_sph_fit *fit, const wm_sph_portion *portion, double position[3]) {
    const wm_sph_lattice *lattice = &fit->lattice;
    const double least = clearance * lattice->spacing;
    for (int which = 0; which < 2 && portion->facets[which] != WM_SPH_NOTHING; which++) {
        const wm_sph_facet *facet = &fit->facets.items[portion->facets[which]];
        const double lack =
            least - wm_dot(wm_sph_separation(lattice, position, facet->centre).at, facet->normal);
        for (int axis = 0; lack > 0 && axis < 3; axis++)
            position[axis] += lack * facet->normal[axis];
    }
    for (int axis = 0; axis < 3 && axis < lattice->dimensions; axis++)
        if (!lattice->periodic[axis])
            position[axis] =
                fmin(fmax(position[axis], lattice->domain_min[axis] + least),
                     lattice->domain_min[axis] + (double)lattice->sites[axis] * lattice->step[axis] - least);
}

static void move(relaxation *self, size_t index, const link *first, const link *end) {
    const wm_sph_lattice *lattice = &self->fit->lattice;
    const wm_sph_portion *portion = &self->fit->portions.items[index];
    float *shift = self->shifts[index], force[3] = {0};
    for (const link *to = first; to < end; to++) {
        float from_portion[3], from_particle[3];
        for (int axis = 0; axis < 3; axis++) {
            from_portion[axis] = to->apart[axis] + shift[axis];
            from_particle[axis] = from_portion[axis] - self->shifts[to->other][axis];
        }
        const float push = to->has_particle * look_up(self->push, from_particle),
                    pull = to->share * look_up(self->pull, from_portion);
        for (int axis = 0; axis < 3; axis++)
            force[axis] += push * from_particle[axis] - pull * from_portion[axis];
    }
    double way[3] = {(double)force[0], (double)force[1], (double)force[2]};
    shorten(way, longest_move * lattice->spacing / lattice->support);
    for (int axis = 0; axis < 3; axis++)
        way[axis] = (way[axis] + (double)shift[axis]) * lattice->support;
    shorten(way, longest_way * lattice->spacing);
    double *position = self->fit->packed.items[portion->cell].position;
    for (int axis = 0; axis < 3; axis++)
        position[axis] = portion->centre[axis] + way[axis];
    keep_clear(self->fit, portion, position);
    for (int axis = 0; axis < 3; axis++)
        shift[axis] = (float)((position[axis] - portion->centre[axis]) / lattice->support);
}

static void free_links(tile_links *links) {
    free(links->all.items);
    free(links->ends.items);
}

static wm_status relax_tile(void *context, size_t job, int worker) {
    (void)worker;
    relaxation *self = context;
    const visit *tile = &self->visits.items[self->next_visit + job];
    const wm_sph_portion *portions = self->fit->portions.items;
    WM_SCOPED(free_links) tile_links links = {0};
    WM_APPEND(&links.ends, 0);
    for (size_t index = tile->first; index < tile->end; index++)
        WM_TRY(list_links(self, &portions[index], &links));
    for (int round = 0; round < ROUNDS; round++)
        for (size_t index = tile->first; index < tile->end; index++)
            if (portions[index].has_particle)
                move(self, index, links.all.items + links.ends.items[index - tile->first],
                     links.all.items + links.ends.items[index - tile->first + 1]);
    return WM_OK;
}

static int by_turn(const void *one, const void *other) {
    const visit *first = one, *second = other;
    return (first->turn > second->turn) - (first->turn < second->turn);
}

// A wavefront: tiles that touch come in the order of the portions, sweep after sweep. So the visits of one
// turn can run side by side, and any number of threads gives the same bits.
static wm_status plan_visits(relaxation *self) {
    const wm_sph_lattice *lattice = &self->fit->lattice;
    int64_t strides[4] = {1};
    for (int axis = 0; axis < 3; axis++)
        strides[axis + 1] =
            strides[axis] * (lattice->periodic[axis] ? lattice->sites[axis] / TILE_CELLS + 2 : 2);
    const wm_sph_portion *portions = self->fit->portions.items;
    for (size_t first = 0, end = 0; first < self->fit->portions.count; first = end) {
        while (end < self->fit->portions.count && share_a_tile(&portions[first], &portions[end]))
            end++;
        int64_t turn = 0;
        for (int axis = 0; axis < 3; axis++)
            turn += portions[first].index[axis] / TILE_CELLS * strides[axis];
        for (int sweep = 0; sweep < SWEEPS; sweep++)
            WM_APPEND(&self->visits, (visit){turn + sweep * strides[3], first, end});
    }
    qsort(self->visits.items, self->visits.count, sizeof(visit), by_turn);
    return WM_OK;
}

static void free_relaxation(relaxation *self) {
    wm_index_map_free(&self->firsts);
    free(self->shifts);
    free(self->visits.items);
}

wm_status wm_sph_fit_relax(wm_sph_fit *fit) {
    const size_t count = fit->portions.count;
    if (count == 0)
        return WM_OK;
    WM_SCOPED(free_relaxation) relaxation self = {.fit = fit, .shifts = calloc(count, sizeof(float[3]))};
    WM_TRY_MEMORY(self.shifts);
    qsort(fit->portions.items, count, sizeof(wm_sph_portion), by_tile);
    for (size_t index = 0; index < count; index++)
        WM_TRY(wm_index_map_enter(&self.firsts,
                                  wm_sph_cell_key(&fit->lattice, fit->portions.items[index].index), index,
                                  &(size_t){0}));
    fill_tables(&self);
    WM_TRY(plan_visits(&self));
    for (size_t end = 0; end < self.visits.count; self.next_visit = end) {
        while (end < self.visits.count &&
               self.visits.items[end].turn == self.visits.items[self.next_visit].turn)
            end++;
        WM_TRY(wm_run_jobs(end - self.next_visit, WM_MOST_THREADS, relax_tile, &self));
    }
    fit->portions.count = 0;
    return WM_OK;
}
