#include "engine/sph/particles/subdomain.h"

#include "engine/sph/step/code_generation.h"

#include <stdlib.h>
#include <string.h>

wm_status wm_sph_part_buffer(wm_sph_part *part, const char *name, wm_type type, wm_buffer **buffer) {
    WM_RESERVE(&part->buffers, part->buffers.count + 1);
    WM_TRY(wm_buffer_create(part->device, name, type, 0, buffer));
    part->buffers.items[part->buffers.count++] = *buffer;
    return WM_OK;
}

typedef struct buffer_plan {
    wm_buffer **buffer;
    const char *name;
    wm_type type;
} buffer_plan;

static wm_status create_buffers(wm_sph_part *part, const buffer_plan *plans, size_t count) {
    for (size_t index = 0; index < count; index++)
        WM_TRY(wm_sph_part_buffer(part, plans[index].name, plans[index].type, plans[index].buffer));
    return WM_OK;
}

static wm_status open_set(wm_sph *sph, wm_sph_part *part, wm_sph_set *set) {
    const buffer_plan plans[] = {{&set->rows[WM_RECORD], "particle records", WM_BYTES},
                                 {&set->rows[WM_DETAIL], "particle details", WM_BYTES},
                                 {&set->spare[WM_RECORD], "particle records", WM_BYTES},
                                 {&set->spare[WM_DETAIL], "particle details", WM_BYTES},
                                 {&set->starts, "cell table", WM_U32},
                                 {&set->clusters, "clusters", WM_BYTES},
                                 {&set->lists, "neighbour lists", WM_BYTES},
                                 {&set->sends.rows, "halo routes", WM_U32},
                                 {&set->receives.rows, "halo routes", WM_U32}};
    WM_TAKE(&sph->arena, set->sends.counts, sph->context.partitions->count);
    WM_TAKE(&sph->arena, set->receives.counts, sph->context.partitions->count);
    WM_TRY(create_buffers(part, plans, WM_COUNT(plans)));
    return wm_buffer_make_expendable(set->lists);
}

static wm_status upload_tableau(const wm_sph *sph, wm_sph_part *part) {
    if (sph->description->precision != WM_F64)
        return WM_OK;
    double rows[WM_MAX_STAGES][2][WM_MAX_STAGES];
    for (int stage = 0; stage < WM_MAX_STAGES; stage++) {
        memcpy(rows[stage][0], sph->context.scheme->stages[stage].weights, sizeof rows[stage][0]);
        memcpy(rows[stage][1], sph->context.scheme->stages[stage].drift_weights, sizeof rows[stage][1]);
    }
    WM_TRY(wm_sph_part_buffer(part, "tableau", WM_F64, &part->tableau));
    WM_TRY(wm_buffer_reserve(part->tableau, sizeof rows / sizeof(double), 0));
    return wm_buffer_write(part->tableau, 0, sizeof rows / sizeof(double), rows);
}

wm_status wm_sph_part_open(wm_sph *sph, wm_sph_part *part) {
    const buffer_plan plans[] = {{&part->wall_clusters, "clusters", WM_BYTES},
                                 {&part->peer_boxes, "partition boxes", WM_BYTES},
                                 {&part->outbox[WM_RECORD], "outgoing records", WM_BYTES},
                                 {&part->outbox[WM_DETAIL], "outgoing details", WM_BYTES},
                                 {&part->inbox, "incoming records", WM_BYTES},
                                 {&part->third_records, "particle records", WM_BYTES},
                                 {&part->kept_rates, "rates", WM_BYTES},
                                 {&part->constants, "constants", sph->description->precision},
                                 {&part->reports, "step reports", WM_BYTES},
                                 {&part->cells, "particle cells", WM_U32},
                                 {&part->slots, "particle slots", WM_U32},
                                 {&part->ids, "particle ids", WM_U64},
                                 {&part->tallies, "tallies", WM_U32}};
    WM_TRY(create_buffers(part, plans, WM_COUNT(plans)));
    for (int set = 0; set < WM_SPH_SETS; set++)
        WM_TRY(open_set(sph, part, &part->sets[set]));
    WM_TAKE(&sph->arena, part->peers, sph->context.partitions->count);
    WM_TRY(wm_buffer_reserve(part->reports, 2 * sizeof(wm_sph_report), 0));
    WM_TRY(wm_buffer_zero(part->reports, 0, 2 * sizeof(wm_sph_report)));
    for (int slot = 0; slot < 2; slot++)
        WM_TRY(wm_staging_create(part->device, sizeof(wm_sph_report), &part->report_copies[slot]));
    WM_TRY(upload_tableau(sph, part));
    return wm_sph_build_programs(sph, part);
}

void wm_sph_part_close(wm_sph_part *part) {
    for (int slot = 0; slot < 2; slot++)
        wm_staging_destroy(part->report_copies[slot]);
    for (size_t index = 0; index < part->buffers.count; index++)
        wm_buffer_destroy(part->buffers.items[index]);
    free(part->buffers.items);
}

wm_status wm_sph_reserve_rows(const wm_sph *sph, wm_sph_part *part, int set, size_t count) {
    int narrow;
    WM_TRY(wm_narrow_to_int(count, "the number of particles on one device", &narrow));
    for (int kind = 0; kind < WM_ROW_KINDS; kind++) {
        const size_t bytes = wm_sph_row_bytes(sph, set, kind);
        WM_TRY(wm_buffer_reserve(part->sets[set].rows[kind], count * bytes, part->sets[set].count * bytes));
    }
    return WM_OK;
}

wm_status wm_sph_append_rows(const wm_sph *sph, wm_sph_part *part, int set, char *const rows[WM_ROW_KINDS],
                             size_t count) {
    wm_sph_set *particles = &part->sets[set];
    WM_TRY(wm_sph_reserve_rows(sph, part, set, particles->count + count));
    for (int kind = 0; kind < WM_ROW_KINDS; kind++) {
        const size_t bytes = wm_sph_row_bytes(sph, set, kind);
        WM_TRY(wm_buffer_write(particles->rows[kind], particles->count * bytes, count * bytes, rows[kind]));
    }
    particles->count += count;
    return WM_OK;
}

void wm_sph_swap_rows(wm_sph_set *set, int row_kind) {
    wm_buffer *rows = set->spare[row_kind];
    set->spare[row_kind] = set->rows[row_kind];
    set->rows[row_kind] = rows;
    set->current = set->written = set->rows[WM_RECORD];
}
