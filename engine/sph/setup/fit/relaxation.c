// Moves the particles of the portions until their kernel sum is that of the portions themselves, as in
// electrostatic halftoning (Schmaltz et al. 2010). All other cells hold both alike, and so drop out.
#include "engine/sph/lattice/smoothing.h"
#include "engine/sph/setup/fit/stages.h"
#include "engine/util/scoped.h"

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

typedef struct relaxation {
    wm_sph_fit *fit;
    wm_index_map firsts; // of each cell's portions
    float (*shifts)[3];  // of each portion's particle from its centre, in supports
    float pull[TABLE_SIZE + 1], push[TABLE_SIZE + 1]; // against the square of the distance
    WM_LIST(link) links;
    WM_LIST(size_t) ends;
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

static wm_status list_links(relaxation *self, const wm_sph_portion *own) {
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
                WM_APPEND(&self->links, (link){{(float)(apart.at[0] / lattice->support),
                                                (float)(apart.at[1] / lattice->support),
                                                (float)(apart.at[2] / lattice->support)},
                                               (float)other->share,
                                               other->has_particle && other != own,
                                               (uint32_t)index});
        }
    }
    WM_APPEND(&self->ends, self->links.count);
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

// A tile at a time, so that the links take little memory.
static wm_status sweep(relaxation *self) {
    const wm_sph_portion *portions = self->fit->portions.items;
    for (size_t first = 0, end = 0; first < self->fit->portions.count; first = end) {
        self->links.count = self->ends.count = 0;
        WM_APPEND(&self->ends, 0);
        for (; end < self->fit->portions.count && share_a_tile(&portions[first], &portions[end]); end++)
            WM_TRY(list_links(self, &portions[end]));
        for (int round = 0; round < ROUNDS; round++)
            for (size_t index = first; index < end; index++)
                if (portions[index].has_particle)
                    move(self, index, self->links.items + self->ends.items[index - first],
                         self->links.items + self->ends.items[index - first + 1]);
    }
    return WM_OK;
}

static void free_relaxation(relaxation *self) {
    wm_index_map_free(&self->firsts);
    free(self->shifts);
    free(self->links.items);
    free(self->ends.items);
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
    for (int round = 0; round < SWEEPS; round++)
        WM_TRY(sweep(&self));
    fit->portions.count = 0;
    return WM_OK;
}
