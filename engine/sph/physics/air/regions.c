#include "engine/sph/physics/air/regions.h"

#include "engine/util/scoped.h"

// Until they are numbered, each run's `region` is an earlier run of its region, or itself.
typedef struct labelling {
    const wm_sph_lattice *lattice;
    wm_air_marks marks;
    size_t words;
    wm_air_run *runs;
    size_t *starts; // of each row's runs
} labelling;

static uint64_t filled(const labelling *self, size_t word) {
    return self->marks.liquid[word] | self->marks.walls[word];
}

// The first cell of the row from `from` on that is filled, or that is not.
static uint32_t next_cell(const labelling *self, size_t row, uint32_t from, bool is_filled) {
    const uint32_t length = (uint32_t)self->lattice->sites[0];
    for (size_t word = from / 64; word < self->words; word++) {
        uint64_t bits = filled(self, row * self->words + word) ^ (is_filled ? 0 : UINT64_MAX);
        bits &= word == from / 64 ? UINT64_MAX << from % 64 : UINT64_MAX;
        if (bits != 0)
            return WM_MIN((uint32_t)(64 * word) + (uint32_t)__builtin_ctzll(bits), length);
    }
    return length;
}

static uint32_t root_of(wm_air_run *runs, uint32_t index) {
    for (; runs[index].region != index; index = runs[index].region)
        runs[index].region = runs[runs[index].region].region;
    return index;
}

static void unite(void *context, const wm_air_run *one, const wm_air_run *other, double cells) {
    wm_air_run *runs = context;
    const uint32_t first = root_of(runs, (uint32_t)(one - runs)),
                   second = root_of(runs, (uint32_t)(other - runs));
    (void)cells;
    runs[WM_MAX(first, second)].region = WM_MIN(first, second);
}

static void visit_rows(const wm_air_run *one, const wm_air_run *ones_end, const wm_air_run *other,
                       const wm_air_run *others_end, bool rows_match, wm_air_overlap_visitor *visit,
                       void *context) {
    while (one < ones_end && other < others_end) {
        const bool share_a_row = rows_match || one->row == other->row;
        const uint32_t first = WM_MAX(one->first, other->first), end = WM_MIN(one->end, other->end);
        if (share_a_row && first < end)
            visit(context, one, other, end - first);
        if (share_a_row ? one->end < other->end : one->row < other->row)
            one++;
        else
            other++;
    }
}

void wm_air_visit_overlaps(const wm_air_runs *ones, const wm_air_runs *others, wm_air_overlap_visitor *visit,
                           void *context) {
    if (ones->count > 0 && others->count > 0)
        visit_rows(ones->items, ones->items + ones->count, others->items, others->items + others->count,
                   false, visit, context);
}

// The next row along y or z, or -1 beyond a side.
static int64_t row_beside(const wm_sph_lattice *lattice, size_t row, int axis, int direction) {
    const int64_t stride = axis == 1 ? 1 : lattice->sites[1], sites = lattice->sites[axis];
    const int64_t place = axis == 1 ? (uint32_t)row % (uint32_t)sites : (uint32_t)row / (uint32_t)stride,
                  next = place + direction;
    if (next >= 0 && next < sites)
        return (int64_t)row + direction * stride;
    return lattice->periodic[axis] ? (int64_t)row - direction * (sites - 1) * stride : -1;
}

static void connect(const labelling *self) {
    const wm_sph_lattice *lattice = self->lattice;
    for (size_t row = 0; row < wm_air_row_count(lattice); row++) {
        const wm_air_run *first = self->runs + self->starts[row], *end = self->runs + self->starts[row + 1];
        if (first < end && lattice->periodic[0] && first->first == 0 && end[-1].end == lattice->sites[0])
            unite(self->runs, first, end - 1, 1);
        for (int axis = 1; axis < 3 && axis < lattice->dimensions; axis++) {
            const int64_t other = row_beside(lattice, row, axis, -1);
            if (other >= 0)
                visit_rows(first, end, self->runs + self->starts[other], self->runs + self->starts[other + 1],
                           true, unite, self->runs);
        }
    }
}

static void add_faces(const labelling *self, int side, double faces, double shore, bool is_side,
                      wm_air_region *region) {
    region->faces += is_side ? 0 : faces;
    region->shore += shore;
    if (self->marks.upper_sides >> side & 1) {
        region->cover += faces;
        region->roof += faces - shore;
    }
}

// Takes the cells that lie beside a run on one of its sides; a row of -1 lies beyond that side of the domain.
static void count_faces(const labelling *self, int side, int64_t row, uint32_t first, uint32_t end,
                        wm_air_region *region) {
    const wm_sph_side_kind kind = self->lattice->sides[side / 2][side % 2];
    if (row < 0) {
        region->is_open |= kind == WM_SIDE_OPEN || kind == WM_SIDE_OUTLET;
        add_faces(self, side, kind == WM_SIDE_PERIODIC ? 0 : end - first, 0, true, region);
        return;
    }
    for (size_t word = first / 64; word <= (end - 1) / 64; word++) {
        const uint64_t mask = (word == first / 64 ? UINT64_MAX << first % 64 : UINT64_MAX) &
                              (word == (end - 1) / 64 ? UINT64_MAX >> (63 - (end - 1) % 64) : UINT64_MAX);
        const size_t place = (size_t)row * self->words + word;
        if (mask & filled(self, place))
            add_faces(self, side, __builtin_popcountll(mask & filled(self, place)),
                      __builtin_popcountll(mask & self->marks.liquid[place] & ~self->marks.walls[place]),
                      false, region);
    }
}

static void measure(const labelling *self, const wm_air_run *run, wm_air_region *region) {
    const wm_sph_lattice *lattice = self->lattice;
    region->cells += run->end - run->first;
    count_faces(self, 0, run->first > 0 ? (int64_t)run->row : -1, run->first - 1, run->first, region);
    count_faces(self, 1, run->end < lattice->sites[0] ? (int64_t)run->row : -1, run->end, run->end + 1,
                region);
    for (int side = 2; side < 6 && side < 2 * lattice->dimensions; side++)
        count_faces(self, side, row_beside(lattice, run->row, side / 2, side % 2 ? 1 : -1), run->first,
                    run->end, region);
}

wm_status wm_air_find_regions(const wm_sph_lattice *lattice, wm_air_marks marks, wm_air_runs *runs,
                              wm_air_regions *regions) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    labelling self = {lattice, marks, wm_air_row_words(lattice), NULL, NULL};
    const size_t rows = wm_air_row_count(lattice);
    WM_TAKE(&arena, self.starts, rows + 1);
    runs->count = regions->count = 0;
    for (size_t row = 0; row < rows; row++) {
        for (uint32_t first = next_cell(&self, row, 0, false); first < lattice->sites[0];) {
            const uint32_t end = next_cell(&self, row, first, true);
            WM_APPEND(runs, (wm_air_run){(uint32_t)row, first, end, (uint32_t)runs->count});
            first = next_cell(&self, row, end, false);
        }
        self.starts[row + 1] = runs->count;
    }
    if (runs->count == 0)
        return WM_OK;
    self.runs = runs->items;
    connect(&self);
    for (uint32_t index = 0; index < runs->count; index++) {
        wm_air_run *run = &runs->items[index];
        if (run->region == index) {
            run->region = (uint32_t)regions->count;
            WM_APPEND(regions, (wm_air_region){0});
        } else {
            run->region = runs->items[run->region].region;
        }
    }
    // From the top down, where the open side and the surface usually are.
    for (size_t index = runs->count; index-- > 0;) {
        wm_air_region *region = &regions->items[runs->items[index].region];
        if (!region->is_open || region->shore == 0)
            measure(&self, &runs->items[index], region);
    }
    return WM_OK;
}
