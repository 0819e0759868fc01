#include "engine/sph/physics/gas.h"

#include "engine/sph/step/passes.h"

void wm_sph_resize_cells(wm_sph *sph, double widest) {
    sph->numbers.widest_smoothing = widest;
    wm_sph_lattice_size_cells(&sph->lattice, widest / sph->lattice.smoothing_length);
    wm_sph_set_geometry(&sph->lattice, &sph->numbers);
    wm_sph_set_time(sph, sph->context.clock->time);
    WM_FOR_PARTS (part, sph) {
        part->window = wm_sph_window_around(&sph->lattice, wm_sph_all_cells(&sph->lattice));
        wm_sph_tuning_fit_cells(&sph->lattice, &part->tuning);
    }
}

wm_status wm_sph_drop_outgrown_lists(wm_sph_part *part) {
    const wm_sph_set *fluid = &part->sets[WM_FLUID];
    const wm_argument outgrown = WM_BUFFER("outgrown", part->tallies);
    WM_TRY(wm_buffer_reserve(part->tallies, 1, 0));
    WM_TRY(wm_buffer_zero(part->tallies, 0, 1));
    WM_SPH_RUN(fluid->program, "find_outgrown", fluid->count, WM_UNSIGNED("count", fluid->count),
               WM_BUFFER("records", fluid->current), WM_BUFFER("details", fluid->rows[WM_DETAIL]), outgrown);
    for (const wm_sph_set *set = part->sets; set < part->sets + WM_SPH_SETS; set++)
        WM_SPH_RUN(fluid->program, "drop_lists", set->cluster_count, WM_UNSIGNED("count", set->cluster_count),
                   WM_BUFFER("clusters", set->clusters), outgrown);
    return WM_OK;
}
