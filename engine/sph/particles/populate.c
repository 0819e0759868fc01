#include "engine/sph/particles/particles.h"

#include <string.h>

enum { BATCH_ROWS = 1 << 16 };

struct wm_sph_batch {
    const wm_sph *sph;
    wm_sph_subdomain *sub;
    char *rows[WM_MAX_SETS][WM_ROW_KINDS];
    size_t count[WM_MAX_SETS];
    unsigned sets; // that it takes
    int set;       // of the particle that is being added
};

static char *field(const wm_sph_batch *batch, int property) {
    const wm_sph_set *set = &batch->sph->sets[batch->set];
    const int kind = wm_sph_row_kind(&set->table->properties[property]);
    return batch->rows[batch->set][kind] + batch->count[batch->set] * set->bytes[kind] +
           set->offset[property];
}

static wm_status upload(wm_sph_batch *batch, int set) {
    const size_t count = batch->count[set];
    batch->count[set] = 0;
    return wm_sph_append_rows(&batch->sub->sets[set], batch->rows[set], count);
}

void wm_sph_fill_at(wm_sph_batch *batch, int property, const double *values) {
    if (property < 0)
        return;
    const wm_property *form = &batch->sph->tables[batch->set].properties[property];
    if (form->flags & WM_SPH_WHOLE)
        memcpy(field(batch, property), &(uint32_t){(uint32_t)*values}, sizeof(uint32_t));
    else
        wm_sph_store_reals(field(batch, property), form->type, values, (size_t)form->components);
}

void wm_sph_fill(wm_sph_batch *batch, const char *name, double value) {
    wm_sph_fill_at(batch, wm_sph_find_property(&batch->sph->sets[batch->set], name), &value);
}

wm_status wm_sph_add_particle(wm_sph_batch *batch, int set, const wm_sph_site *site, const double offset[3]) {
    const wm_sph_lattice *lattice = &batch->sph->lattice;
    const size_t bytes = (size_t)lattice->coordinate_bits / 8;
    if (!(batch->sets >> set & 1))
        return WM_OK;
    batch->set = set;
    memcpy(field(batch, WM_SPH_ID), &site->id, sizeof site->id);
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        const uint64_t wide = wm_sph_coordinate(lattice, axis, offset[axis]);
        const uint32_t narrow = (uint32_t)wide;
        const void *coordinate = bytes == sizeof wide ? (const void *)&wide : &narrow;
        memcpy(field(batch, WM_SPH_POSITION) + axis * bytes, coordinate, bytes);
        memcpy(field(batch, WM_SPH_REBUILD_POSITION) + axis * bytes, coordinate, bytes);
    }
    WM_FOR_HOOKS (feature, batch->sph, fill)
        WM_TRY((*feature)->set == set ? (*feature)->fill(batch->sph, site, batch) : WM_OK);
    return ++batch->count[set] == BATCH_ROWS ? upload(batch, set) : WM_OK;
}

wm_status wm_sph_populate(wm_sph *sph, unsigned sets) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    const int partitions = sph->context.partitions->count;
    wm_sph_batch batch = {.sph = sph, .sets = sets};
    WM_FOR_SETS (set, sph)
        for (int kind = 0; kind < WM_ROW_KINDS; kind++)
            WM_TAKE(&arena, batch.rows[set][kind], BATCH_ROWS * sph->sets[set].bytes[kind]);
    WM_FOR_SUBDOMAINS (sub, sph) {
        batch.sub = sub;
        WM_FOR_SETS (set, sph)
            if (sets >> set & 1)
                WM_TRY(wm_sph_reserve_rows(&sub->sets[set],
                                           (size_t)(sph->sets[set].expected_count / partitions)));
        WM_SPH_HOOK(sph, place, sph, &batch, (uint64_t)sub->index, (uint64_t)partitions);
        WM_FOR_SETS (set, sph)
            WM_TRY(upload(&batch, set));
    }
    return WM_OK;
}

wm_status wm_sph_add_to_all(wm_sph *sph, int set, size_t count,
                            wm_status (*place)(void *context, wm_sph_batch *batch), void *context) {
    if (count == 0)
        return WM_OK;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_sph_batch batch = {.sph = sph, .sets = 1U << set};
    for (int kind = 0; kind < WM_ROW_KINDS; kind++)
        WM_TAKE(&arena, batch.rows[set][kind], WM_MIN(count, BATCH_ROWS) * sph->sets[set].bytes[kind]);
    WM_FOR_SUBDOMAINS (sub, sph) {
        batch.sub = sub;
        WM_TRY(place(context, &batch));
        WM_TRY(upload(&batch, set));
    }
    sph->sets[set].count += (int64_t)count;
    return WM_OK;
}
