#include "engine/sph/particles/particles.h"

#include <stdlib.h>
#include <string.h>

wm_status wm_sph_new_buffer(wm_sph_subdomain *sub, const char *name, wm_type type, size_t count,
                            wm_buffer **buffer) {
    WM_RESERVE(&sub->buffers, sub->buffers.count + 1);
    WM_TRY(wm_buffer_create(sub->device, name, type, count, buffer));
    sub->buffers.items[sub->buffers.count++] = *buffer;
    return wm_buffer_zero(*buffer, 0, count);
}

wm_status wm_sph_new_staging(wm_sph_subdomain *sub, size_t bytes, wm_staging **staging) {
    WM_RESERVE(&sub->stagings, sub->stagings.count + 1);
    WM_TRY(wm_staging_create(sub->device, bytes, staging));
    sub->stagings.items[sub->stagings.count++] = *staging;
    return WM_OK;
}

static wm_status open_set(wm_sph *sph, wm_sph_particles *own) {
    wm_sph_subdomain *sub = own->sub;
    for (int kind = 0; kind < WM_ROW_KINDS; kind++)
        WM_TRY(wm_sph_new_buffer(sub, "particles", WM_BYTES, 0, &own->rows[kind]));
    WM_TRY(wm_sph_new_buffer(sub, "particles", WM_BYTES, 0, &own->spare));
    WM_TRY(wm_sph_new_buffer(sub, "particles", WM_BYTES, 0, &own->third));
    WM_TRY(wm_sph_new_buffer(sub, "rates", WM_BYTES, 0, &own->kept_rates));
    WM_TRY(wm_sph_new_buffer(sub, "cell table", WM_U32, 0, &own->starts));
    WM_TRY(wm_sph_new_buffer(sub, "clusters", WM_BYTES, 0, &own->clusters));
    WM_TRY(wm_sph_new_buffer(sub, "places", WM_U32, 0, &own->places));
    WM_TRY(wm_sph_new_buffer(sub, "neighbour lists", WM_BYTES, 0, &own->lists));
    WM_TRY(wm_sph_new_buffer(sub, "send lists", WM_U32, 0, &own->sends.rows));
    WM_TRY(wm_sph_new_buffer(sub, "receive lists", WM_U32, 0, &own->receives.rows));
    WM_TAKE(&sph->arena, own->sends.counts, sph->context.partitions->count);
    WM_TAKE(&sph->arena, own->receives.counts, sph->context.partitions->count);
    own->current = own->written = own->rows[WM_HALO_FIELDS];
    return wm_buffer_make_expendable(own->lists);
}

static wm_status upload_tableau(const wm_sph *sph, wm_sph_subdomain *sub) {
    if (sph->description->precision != WM_F64)
        return WM_OK;
    double rows[WM_MAX_STAGES][2][WM_MAX_STAGES];
    for (int stage = 0; stage < WM_MAX_STAGES; stage++) {
        memcpy(rows[stage][0], sph->context.scheme->stages[stage].weights, sizeof rows[stage][0]);
        memcpy(rows[stage][1], sph->context.scheme->stages[stage].drift_weights, sizeof rows[stage][1]);
    }
    WM_TRY(wm_sph_new_buffer(sub, "tableau", WM_F64, sizeof rows / sizeof(double), &sub->tableau));
    return wm_buffer_write(sub->tableau, 0, sizeof rows / sizeof(double), rows);
}

wm_status wm_sph_subdomain_open(wm_sph *sph, wm_sph_subdomain *sub) {
    WM_TRY(wm_sph_new_buffer(sub, "partition boxes", WM_BYTES, 0, &sub->peer_boxes));
    WM_TRY(wm_sph_new_buffer(sub, "outgoing halo fields", WM_BYTES, 0, &sub->outbox[WM_HALO_FIELDS]));
    WM_TRY(wm_sph_new_buffer(sub, "outgoing local fields", WM_BYTES, 0, &sub->outbox[WM_LOCAL_FIELDS]));
    WM_TRY(wm_sph_new_buffer(sub, "incoming halo fields", WM_BYTES, 0, &sub->inbox));
    WM_TRY(wm_sph_new_buffer(sub, "particle cells", WM_U32, 0, &sub->cells));
    WM_TRY(wm_sph_new_buffer(sub, "particle slots", WM_U32, 0, &sub->slots));
    WM_TRY(wm_sph_new_buffer(sub, "particle ids", WM_U64, 0, &sub->ids));
    WM_TRY(wm_sph_new_buffer(sub, "tallies", WM_U32, 0, &sub->tallies));
    WM_FOR_SETS (set, sph) {
        sub->sets[set] = (wm_sph_particles){.sph = sph, .set = &sph->sets[set], .sub = sub};
        WM_TRY(open_set(sph, &sub->sets[set]));
    }
    sub->window = wm_sph_whole_window(&sph->lattice);
    WM_TAKE(&sph->arena, sub->peers, sph->context.partitions->count);
    WM_TRY(
        wm_sph_new_buffer(sub, "step reductions", WM_BYTES, 2 * sizeof(wm_sph_reductions), &sub->reductions));
    WM_TRY(wm_sph_new_staging(sub, sizeof(wm_sph_reductions), &sub->reduction_copy));
    return upload_tableau(sph, sub);
}

void wm_sph_subdomain_close(wm_sph_subdomain *sub) {
    for (size_t index = 0; index < sub->stagings.count; index++)
        wm_staging_destroy(sub->stagings.items[index]);
    free(sub->stagings.items);
    for (size_t index = 0; index < sub->buffers.count; index++)
        wm_buffer_destroy(sub->buffers.items[index]);
    free(sub->buffers.items);
}

wm_status wm_sph_launch(const wm_sph_particles *own, wm_program *program, const char *name, wm_range range,
                        const wm_argument *arguments, size_t count) {
    enum { MOST_GIVEN = 16, STANDARD = 11 };
    const wm_sph *sph = own->sph;
    const wm_sph_subdomain *sub = own->sub;
    const wm_argument standard[STANDARD] = {WM_VALUE("window", &sub->window, sizeof sub->window),
                                            WM_VALUE("kc", sph->constants.packed, sph->constants.packed_size),
                                            WM_BUFFER("tableau", sub->tableau),
                                            WM_BUFFER("reductions", sub->reductions),
                                            WM_UNSIGNED("reduction_slot", sph->reduction_slot),
                                            WM_UNSIGNED("count", own->count),
                                            WM_BUFFER("halo_fields", own->current),
                                            WM_BUFFER("local_fields", own->rows[WM_LOCAL_FIELDS]),
                                            WM_BUFFER("starts", own->starts),
                                            WM_UNSIGNED("cluster_count", own->cluster_count),
                                            WM_BUFFER("clusters", own->clusters)};
    if (count > MOST_GIVEN)
        return wm_fail("kernel '%s' is given more than %d arguments", name, MOST_GIVEN);
    wm_argument all[MOST_GIVEN + STANDARD + 4 * WM_MAX_SETS], *next = all + count + STANDARD;
    memcpy(all + count, standard, sizeof standard);
    for (const wm_sph_particles *other = sub->sets; other < sub->sets + sph->set_count; other++) {
        *next++ = WM_BUFFER(other->set->arguments[0], other->current);
        *next++ = WM_BUFFER(other->set->arguments[1], other->rows[WM_LOCAL_FIELDS]);
        *next++ = WM_BUFFER(other->set->arguments[2], other->starts);
        *next++ = WM_BUFFER(other->set->arguments[3], other->places);
    }
    for (size_t index = 0; all + index < next; index++)
        if (index < count)
            all[index] = arguments[index];
        else
            all[index].optional = true;
    wm_kernel *kernel;
    WM_TRY(wm_program_kernel(program, name, &kernel));
    return wm_kernel_launch(kernel, range, all, (size_t)(next - all));
}

wm_status wm_sph_write_reals(wm_buffer *buffer, const void *values, size_t count) {
    void *mapped;
    if (count == 0)
        return WM_OK;
    WM_TRY(wm_buffer_map(buffer, 0, count, true, &mapped));
    wm_sph_store_reals(mapped, wm_buffer_type(buffer), values, count);
    return wm_buffer_unmap(buffer, mapped);
}

wm_status wm_sph_clear_tallies(const wm_sph_subdomain *sub, size_t count) {
    WM_TRY(wm_buffer_reserve(sub->tallies, count, 0));
    return wm_buffer_zero(sub->tallies, 0, count);
}

wm_status wm_sph_reserve_rows(wm_sph_particles *own, size_t count) {
    int narrow;
    WM_TRY(wm_narrow_to_int(count, "the number of particles on one device", &narrow));
    for (int kind = 0; kind < WM_ROW_KINDS; kind++) {
        const size_t bytes = own->set->bytes[kind];
        WM_TRY(wm_buffer_reserve(own->rows[kind], count * bytes, own->count * bytes));
    }
    return WM_OK;
}

wm_status wm_sph_append_rows(wm_sph_particles *own, char *const rows[WM_ROW_KINDS], size_t count) {
    WM_TRY(wm_sph_reserve_rows(own, own->count + count));
    for (int kind = 0; kind < WM_ROW_KINDS; kind++) {
        const size_t bytes = own->set->bytes[kind];
        WM_TRY(wm_buffer_write(own->rows[kind], own->count * bytes, count * bytes, rows[kind]));
    }
    own->count += count;
    return WM_OK;
}

void wm_sph_swap_halo_fields(wm_sph_particles *own) {
    wm_buffer *rows = own->spare;
    own->spare = own->rows[WM_HALO_FIELDS];
    own->rows[WM_HALO_FIELDS] = rows;
    own->current = own->written = own->rows[WM_HALO_FIELDS];
}
