#include "engine/sph/physics/inlets.h"

#include "engine/sph/particles/subdomain.h"
#include "engine/sph/setup/sites.h"

static wm_status scan_inlets(const wm_sph *sph, wm_sph_part *part, bool write) {
    const wm_sph_set *fluid = &part->sets[WM_FLUID];
    WM_TRY(wm_buffer_reserve(part->tallies, 1, 0));
    WM_TRY(wm_buffer_zero(part->tallies, 0, 1));
    WM_SPH_RUN(fluid->program, "admit_rows", fluid->count, WM_UNSIGNED("count", fluid->count),
               WM_BUFFER("records", fluid->rows[WM_RECORD]), WM_BUFFER("details", fluid->rows[WM_DETAIL]),
               WM_SPH_WINDOW(part), WM_UNSIGNED("id_step", wm_sph_id_limit(sph->description, &sph->lattice)),
               WM_UNSIGNED("write", write), WM_BUFFER("admitted", part->tallies));
    return WM_OK;
}

wm_status wm_sph_admit(wm_sph *sph, int64_t *admitted) {
    *admitted = 0;
    if (!wm_sph_sides_of_kind(sph->description->sph, WM_SIDE_INLET))
        return WM_OK;
    WM_FOR_PARTS (part, sph) {
        uint32_t count = 0;
        WM_TRY(scan_inlets(sph, part, false));
        WM_TRY(wm_buffer_read(part->tallies, 0, 1, &count));
        if (count == 0)
            continue;
        WM_TRY(wm_sph_reserve_rows(sph, part, WM_FLUID, part->sets[WM_FLUID].count + count));
        WM_TRY(scan_inlets(sph, part, true));
        part->sets[WM_FLUID].count += count;
        *admitted += count;
    }
    return wm_ranks_reduce(sph->ranks, admitted, 1, WM_I64, WM_SUM);
}
