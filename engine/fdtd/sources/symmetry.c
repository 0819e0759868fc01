// Each signal is reduced to one number, linearly, so that sources may balance each other in any way. The
// currents of each point and of its image must then agree.
#include "engine/fdtd/sources/sources.h"

#include "engine/fdtd/grid/mirror.h"

#include <math.h>
#include <stdlib.h>

enum { SIGNAL_SAMPLES = 256 };
// As a share of a source's largest current.
static const double tolerance = 1e-3;

// What one source puts on one side of the mirror, with the sign that it would have above it.
typedef struct entry {
    uint64_t key; // the place of the kept point, times 6, plus the component
    uint64_t source;
    double above, below;
} entry;

typedef struct ledger {
    const wm_fdtd_plan *plan;
    const wm_fdtd_source *sources;
    int axis;
    double *signals, *largest; // of each source
    WM_LIST(entry) entries;
} ledger;

static void release(ledger *book) {
    free(book->entries.items);
}

// From 1 to 2, with no pattern.
static double scattered(uint64_t number) {
    return 1 + (double)(wm_hash_bytes(&number, sizeof number) * 0x9E3779B97F4A7C15U >> 11) * 0x1p-53;
}

// The times are in a geometric series, so that pulses of any length are seen.
static double reduce_signal(const wm_fdtd_plan *plan, const wm_fdtd_source *source) {
    const double first = plan->grid.time_step, last = plan->context.description->time.end.value;
    double sum = 0;
    for (int sample = 0; sample < SIGNAL_SAMPLES; sample++)
        sum += scattered((uint64_t)sample) *
               wm_fdtd_waveform_value(source->waveform,
                                      first * pow(last / first, (double)sample / SIGNAL_SAMPLES));
    return sum * source->scale;
}

static wm_status enter_box(ledger *book, size_t number, wm_fdtd_visit visit, const wm_fdtd_box *box) {
    const wm_fdtd_grid *grid = &book->plan->grid;
    const wm_fdtd_source *source = &book->sources[number];
    const wm_fdtd_box whole = wm_fdtd_all_points(grid), cells = wm_fdtd_box_overlap(box, &whole);
    const int pivot = grid->axes[book->axis].cells - (wm_fdtd_stagger(grid, visit.component, book->axis) > 0);
    WM_FOR_EACH_INDEX(index, cells) {
        wm_fdtd_drive drive;
        drive.count = 0;
        WM_TRY(source->type->drive(source, visit, index, &drive));
        double current = 0;
        for (int term = 0; term < drive.count; term++)
            current += drive.weights[term] * scattered((uint64_t)drive.columns[term]) * book->signals[number];
        const int own = index[book->axis], image = pivot - own;
        int kept[3] = {index[0], index[1], index[2]};
        kept[book->axis] = WM_MAX(own, image);
        if (current == 0 || kept[book->axis] >= whole.end[book->axis])
            continue;
        const double parity = wm_fdtd_parity(grid, visit.component, book->axis);
        book->largest[number] = fmax(book->largest[number], fabs(current));
        WM_APPEND(&book->entries,
                  (entry){wm_fdtd_box_place(&whole, kept) * WM_COMPONENTS + (unsigned)visit.component, number,
                          own >= image ? current : 0, own <= image ? parity * current : 0});
    }
    return WM_OK;
}

// The first entry at a point where the two sides differ, or NULL. With a `sign` of -1 the mirror is of the
// other kind.
static const entry *find_imbalance(const ledger *book, double sign) {
    for (size_t first = 0, next = 0; first < book->entries.count; first = next) {
        const entry *entries = book->entries.items;
        double difference = 0, largest = 0;
        for (; next < book->entries.count && entries[next].key == entries[first].key; next++) {
            difference += entries[next].above - sign * entries[next].below;
            largest = fmax(largest, book->largest[entries[next].source]);
        }
        if (fabs(difference) > tolerance * largest)
            return &entries[first];
    }
    return NULL;
}

static wm_status check_excitation(ledger *book, int excitation) {
    const wm_fdtd_plan *plan = book->plan;
    book->entries.count = 0;
    for (size_t number = 0; number < plan->fdtd->source_count; number++)
        WM_FOR_COMPONENTS (component, plan->grid.components) {
            const wm_fdtd_source *source = &book->sources[number];
            wm_fdtd_visit visit = {excitation, component, 0};
            for (wm_fdtd_box box; source->type->cover(source, component, visit.box, &box); visit.box++)
                WM_TRY(enter_box(book, number, visit, &box));
        }
    if (book->entries.count > 1)
        qsort(book->entries.items, book->entries.count, sizeof(entry), wm_fdtd_by_address);
    const entry *odd = find_imbalance(book, 1);
    if (!odd)
        return WM_OK;
    const wm_fdtd_axis *axis = &plan->grid.axes[book->axis];
    const wm_location where = plan->fdtd->mirrors[book->axis].where;
    if (!find_imbalance(book, -1))
        return wm_refuse_at(
            where, "the sources have the other symmetry about %c = %g m; make the mirror '%s'",
            "xyz"[book->axis], (axis->min + axis->max) / 2, axis->mirror == WM_FDTD_PEC ? "pmc" : "pec");
    return wm_refuse_at(
        where,
        "the sources are not symmetric about the mirror at %c = %g m: nothing matches the image of "
        "'%s'; write the sources on both sides, or leave the mirror out",
        "xyz"[book->axis], (axis->min + axis->max) / 2, book->sources[odd->source].spec->name);
}

wm_status wm_fdtd_check_source_symmetry(const wm_fdtd_plan *plan, const wm_fdtd_source *sources) {
    if (!wm_fdtd_has_mirrors(plan->fdtd))
        return WM_OK;
    WM_SCOPED(release) ledger book = {.plan = plan, .sources = sources};
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    WM_TAKE(&arena, book.signals, plan->fdtd->source_count);
    WM_TAKE(&arena, book.largest, plan->fdtd->source_count);
    for (size_t number = 0; number < plan->fdtd->source_count; number++)
        book.signals[number] = reduce_signal(plan, &book.sources[number]);
    for (book.axis = 0; book.axis < 3; book.axis++)
        for (int excitation = 0;
             plan->grid.axes[book.axis].mirrored && excitation <= plan->fdtd->scene.circuit.extra_excitations;
             excitation++)
            WM_TRY(check_excitation(&book, excitation));
    return WM_OK;
}
