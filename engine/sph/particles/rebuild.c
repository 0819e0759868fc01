#include "engine/sph/particles/rebuild.h"

#include "engine/sph/particles/neighbours.h"
#include "engine/sph/particles/send_lists.h"
#include "engine/sph/physics/gas.h"
#include "engine/sph/physics/inlets.h"
#include "engine/sph/step/code_generation.h"

#include <math.h>

// The domain is cut anew once the imbalance has grown by this factor since the last cut.
static const double tolerated_growth = 1.03;

static wm_status add_planes(wm_sph_part *part, const wm_cell_box *boxes, int box_count, uint64_t *planes) {
    const wm_sph_set *fluid = &part->sets[WM_FLUID];
    const int32_t *cells = part->window.cells;
    const size_t count = (size_t)box_count * ((size_t)cells[0] + cells[1] + cells[2]),
                 box_bytes = box_count * sizeof *boxes;
    WM_TRY(wm_buffer_reserve(part->peer_boxes, box_bytes, 0));
    WM_TRY(wm_buffer_write(part->peer_boxes, 0, box_bytes, boxes));
    WM_TRY(wm_buffer_reserve(part->tallies, count, 0));
    WM_TRY(wm_buffer_zero(part->tallies, 0, count));
    WM_SPH_RUN(fluid->program, "count_planes", fluid->count, WM_UNSIGNED("count", fluid->count),
               WM_BUFFER("details", fluid->rows[WM_DETAIL]), WM_SPH_WINDOW(part),
               WM_UNSIGNED("box_count", box_count), WM_BUFFER("boxes", part->peer_boxes),
               WM_BUFFER("planes", part->tallies));
    void *mapped;
    WM_TRY(wm_buffer_map(part->tallies, 0, count, false, &mapped));
    for (size_t index = 0; index < count; index++)
        planes[index] += ((const uint32_t *)mapped)[index];
    return wm_buffer_unmap(part->tallies, mapped);
}

static wm_status count_planes(void *context, const wm_cell_box *boxes, int box_count, uint64_t *planes) {
    wm_sph *sph = context;
    WM_FOR_PARTS (part, sph)
        WM_TRY(add_planes(part, boxes, box_count, planes));
    return WM_OK;
}

static wm_status release(wm_sph_part *part, int set) {
    const wm_sph_set *particles = &part->sets[set];
    WM_SPH_RUN(particles->program, "release_rows", particles->count, WM_UNSIGNED("count", particles->count),
               WM_BUFFER("records", particles->rows[WM_RECORD]),
               WM_BUFFER("details", particles->rows[WM_DETAIL]), WM_SPH_WINDOW(part));
    return WM_OK;
}

static wm_status sort_all(wm_sph *sph, int set) {
    WM_FOR_PARTS (part, sph)
        WM_TRY(wm_sph_sort(sph, part, set));
    return wm_sph_plan_halo(sph, set);
}

static wm_status measure_load(wm_sph *sph) {
    const wm_partitions *partitions = sph->context.partitions;
    const double speed = wm_partitions_speed(partitions, 0, partitions->count);
    double busiest = 0;
    int64_t counts[WM_SPH_SETS] = {0};
    WM_FOR_PARTS (part, sph) {
        for (int set = 0; set < WM_SPH_SETS; set++)
            counts[set] += (int64_t)wm_sph_owned_count(&part->sets[set]);
        busiest =
            fmax(busiest, (double)wm_sph_owned_count(&part->sets[WM_FLUID]) / partitions->speed[part->index]);
    }
    WM_TRY(wm_ranks_reduce(sph->ranks, counts, WM_SPH_SETS, WM_I64, WM_SUM));
    WM_TRY(wm_ranks_reduce(sph->ranks, &busiest, 1, WM_F64, WM_MAXIMUM));
    for (int set = 0; set < WM_SPH_SETS; set++)
        sph->particle_counts[set] = counts[set];
    sph->imbalance = counts[WM_FLUID] > 0 ? busiest * speed / (double)counts[WM_FLUID] : 1;
    sph->worst_imbalance = fmax(sph->worst_imbalance, sph->imbalance);
    return WM_OK;
}

static wm_status get_ready_to_step(wm_sph *sph) {
    const wm_scheme *scheme = sph->context.scheme;
    WM_FOR_PARTS (part, sph) {
        const size_t count = part->sets[WM_FLUID].count,
                     records = count * wm_sph_row_bytes(sph, WM_FLUID, WM_RECORD);
        WM_TRY(wm_buffer_reserve(part->third_records, scheme->stage_count > 2 ? records : 0, 0));
        WM_TRY(wm_buffer_reserve(part->kept_rates,
                                 count * wm_sph_rate_bytes(sph) * (size_t)wm_sph_kept_stages(scheme), 0));
        WM_TRY(wm_sph_list_neighbours(sph, part));
    }
    return measure_load(sph);
}

wm_status wm_sph_distribute(wm_sph *sph) {
    WM_TRY(wm_bisect(sph->context.partitions, sph->lattice.cells, count_planes, sph, sph->boxes));
    WM_FOR_PARTS (part, sph)
        part->window = wm_sph_window_around(&sph->lattice, sph->boxes[part->index]);
    WM_TRY(wm_sph_choose_peers(sph, -1));
    for (int set = 0; set < WM_SPH_SETS; set++)
        WM_TRY(wm_sph_migrate(sph, set));
    // Until the next cut no particle moves more than a cell from its owner's box between rebuilds, but an
    // inlet's new ones start a buffer further back.
    double births = 0;
    for (int axis = 0; axis < sph->lattice.dimensions; axis++)
        if (wm_sph_sides_of_kind(sph->description->sph, WM_SIDE_INLET) >> 2 * axis & 3)
            births = fmax(births, ceil(sph->lattice.margin[axis] / sph->lattice.cell_size[axis]));
    WM_TRY(wm_sph_choose_peers(sph, WM_SPH_CELL_REACH + 1 + (int)births));
    // Walls first, since they give their spare rows back.
    WM_TRY(sort_all(sph, WM_WALL));
    WM_TRY(sort_all(sph, WM_FLUID));
    WM_TRY(get_ready_to_step(sph));
    sph->imbalance_after_cut = sph->imbalance;
    sph->cut_count++;
    return WM_OK;
}

// Cuts lie between cells, so as the fluid moves an uneven cut may become possible to better. The mark to beat
// therefore sinks slowly.
static bool needs_new_cut(wm_sph *sph) {
    sph->imbalance_after_cut = fmax(1, 0.998 * sph->imbalance_after_cut);
    return sph->imbalance > tolerated_growth * sph->imbalance_after_cut;
}

wm_status wm_sph_rebuild(wm_sph *sph) {
    const double widest = wm_sph_control_widest(&sph->control, &sph->numbers);
    const bool resizes = widest != sph->numbers.widest_smoothing, cuts = needs_new_cut(sph) || resizes;
    int64_t admitted;
    WM_TRY(wm_sph_admit(sph, &admitted));
    const int64_t before = sph->particle_counts[WM_FLUID] + admitted;
    WM_FOR_PARTS (part, sph) {
        WM_TRY(release(part, WM_FLUID));
        if (cuts || sph->physics.has_motion)
            WM_TRY(release(part, WM_WALL));
    }
    if (resizes)
        wm_sph_resize_cells(sph, widest);
    if (cuts) {
        WM_TRY(wm_sph_distribute(sph));
    } else {
        for (int set = 0; set <= (sph->physics.has_motion ? WM_WALL : WM_FLUID); set++) {
            WM_TRY(wm_sph_migrate(sph, set));
            WM_TRY(sort_all(sph, set));
        }
        WM_TRY(get_ready_to_step(sph));
    }
    sph->control.lost += before - sph->particle_counts[WM_FLUID];
    sph->control.entered += admitted;
    sph->control.rebuilds++;
    return WM_OK;
}
