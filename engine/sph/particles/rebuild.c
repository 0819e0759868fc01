#include "engine/sph/particles/particles.h"

#include <math.h>

// The domain is cut anew once the imbalance has grown by this factor since the last cut.
static const double tolerated_growth = 1.03;

static wm_status add_planes(const wm_sph *sph, const wm_sph_subdomain *sub, const wm_cell_box *boxes,
                            int box_count, uint64_t *planes) {
    const int32_t *cells = sub->window.cells;
    const size_t count = (size_t)box_count * ((size_t)cells[0] + cells[1] + cells[2]),
                 box_bytes = box_count * sizeof *boxes;
    WM_TRY(wm_buffer_reserve(sub->peer_boxes, box_bytes, 0));
    WM_TRY(wm_buffer_write(sub->peer_boxes, 0, box_bytes, boxes));
    WM_TRY(wm_sph_clear_tallies(sub, count));
    for (const wm_sph_particles *own = sub->sets; own < sub->sets + sph->set_count; own++)
        if (own->set->substeps > 0)
            WM_TRY(WM_SPH_RUN(own, own->program, "count_planes", own->count,
                              WM_UNSIGNED("box_count", box_count), WM_BUFFER("boxes", sub->peer_boxes),
                              WM_BUFFER("planes", sub->tallies)));
    void *mapped;
    WM_TRY(wm_buffer_map(sub->tallies, 0, count, false, &mapped));
    for (size_t index = 0; index < count; index++)
        planes[index] += ((const uint32_t *)mapped)[index];
    return wm_buffer_unmap(sub->tallies, mapped);
}

static wm_status count_planes(void *context, const wm_cell_box *boxes, int box_count, uint64_t *planes) {
    const wm_sph *sph = context;
    WM_FOR_SUBDOMAINS (sub, sph)
        WM_TRY(add_planes(sph, sub, boxes, box_count, planes));
    return WM_OK;
}

static wm_status sort_all(wm_sph *sph, int set) {
    WM_FOR_SUBDOMAINS (sub, sph)
        WM_TRY(wm_sph_sort(&sub->sets[set]));
    return wm_sph_plan_halo(sph, set);
}

static int64_t integrated_count(const wm_sph *sph) {
    int64_t count = 0;
    WM_FOR_SETS (set, sph)
        count += sph->sets[set].substeps > 0 ? sph->sets[set].count : 0;
    return count;
}

static wm_status measure_load(wm_sph *sph) {
    const wm_partitions *partitions = sph->context.partitions;
    const double speed = wm_partitions_speed(partitions, 0, partitions->count);
    double busiest = 0;
    int64_t counts[WM_MAX_SETS] = {0};
    WM_FOR_SUBDOMAINS (sub, sph) {
        size_t load = 0;
        WM_FOR_SETS (set, sph) {
            counts[set] += (int64_t)wm_sph_owned_count(&sub->sets[set]);
            load += sph->sets[set].substeps > 0 ? wm_sph_owned_count(&sub->sets[set]) : 0;
        }
        busiest = fmax(busiest, (double)load / partitions->speed[sub->index]);
    }
    WM_TRY(wm_ranks_reduce(sph->ranks, counts, (size_t)sph->set_count, WM_I64, WM_SUM));
    WM_TRY(wm_ranks_reduce(sph->ranks, &busiest, 1, WM_F64, WM_MAXIMUM));
    WM_FOR_SETS (set, sph)
        sph->sets[set].count = counts[set];
    sph->imbalance = integrated_count(sph) > 0 ? busiest * speed / (double)integrated_count(sph) : 1;
    sph->worst_imbalance = fmax(sph->worst_imbalance, sph->imbalance);
    return WM_OK;
}

static wm_status get_ready_to_step(wm_sph *sph) {
    const wm_scheme *scheme = sph->context.scheme;
    WM_FOR_SUBDOMAINS (sub, sph) {
        for (const wm_sph_particles *own = sub->sets; own < sub->sets + sph->set_count; own++) {
            const size_t count = own->set->substeps > 0 ? own->count : 0;
            WM_TRY(wm_buffer_reserve(
                own->third, scheme->stage_count > 2 ? count * own->set->bytes[WM_HALO_FIELDS] : 0, 0));
            WM_TRY(wm_buffer_reserve(
                own->kept_rates, count * own->set->rate_bytes * (size_t)wm_scheme_kept_stages(scheme), 0));
        }
        WM_TRY(wm_sph_cut_clusters(sph, sub));
    }
    return measure_load(sph);
}

wm_status wm_sph_distribute(wm_sph *sph) {
    WM_TRY(wm_bisect(sph->context.partitions, sph->lattice.cells, count_planes, sph, sph->boxes));
    WM_FOR_SUBDOMAINS (sub, sph)
        sub->window = wm_sph_window_around(&sph->lattice, sph->boxes[sub->index]);
    WM_TRY(wm_sph_choose_peers(sph, -1));
    WM_FOR_SETS (set, sph)
        WM_TRY(wm_sph_migrate(sph, set));
    // Until the next cut no particle moves more than a cell from its owner's box between rebuilds.
    WM_TRY(wm_sph_choose_peers(sph, WM_SPH_CUTOFF_CELLS + 1 + sph->birth_cells));
    // What never moves goes first, since it gives its spare rows back.
    for (int moves = 0; moves < 2; moves++)
        WM_FOR_SETS (set, sph)
            if (sph->sets[set].moves == moves)
                WM_TRY(sort_all(sph, set));
    WM_TRY(get_ready_to_step(sph));
    sph->imbalance_after_cut = sph->imbalance;
    sph->cut_count++;
    return WM_OK;
}

// Cuts lie between cells, so as particles move an uneven cut may become possible to better. The mark to beat
// therefore sinks slowly.
static bool needs_new_cut(wm_sph *sph) {
    sph->imbalance_after_cut = fmax(1, 0.998 * sph->imbalance_after_cut);
    return sph->imbalance > tolerated_growth * sph->imbalance_after_cut;
}

double wm_sph_wanted_width(const wm_sph *sph) {
    const wm_sph_constants *k = &sph->constants;
    const double widest = sph->control.widest, room = k->widest_smoothing / widest;
    if (widest == 0 || (room > 1.1 && room < 1.7))
        return k->widest_smoothing;
    return fmax(fmin(1.3 * widest, k->widest_allowed), k->widest_fixed);
}

wm_status wm_sph_rebuild(wm_sph *sph) {
    const double widest = wm_sph_wanted_width(sph);
    const bool resizes = widest != sph->constants.widest_smoothing, cuts = needs_new_cut(sph) || resizes;
    WM_SPH_HOOK(sph, before_rebuild, sph);
    const int64_t before = integrated_count(sph);
    WM_FOR_SUBDOMAINS (sub, sph)
        for (const wm_sph_particles *own = sub->sets; own < sub->sets + sph->set_count; own++)
            if (cuts || own->set->moves)
                WM_TRY(wm_sph_launch(own, own->program, "release_rows", wm_range_of(own->count), NULL, 0));
    if (resizes)
        wm_sph_resize_cells(sph, widest);
    WM_FOR_SETS (set, sph)
        if (!cuts && sph->sets[set].moves) {
            WM_TRY(wm_sph_migrate(sph, set));
            WM_TRY(sort_all(sph, set));
        }
    WM_TRY(cuts ? wm_sph_distribute(sph) : get_ready_to_step(sph));
    sph->control.lost += before - integrated_count(sph);
    sph->control.rebuilds++;
    return WM_OK;
}
