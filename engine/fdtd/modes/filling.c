#include "engine/fdtd/modes/filling.h"

#include <stdlib.h>

static bool is_plain(const wm_fdtd_average *average) {
    const wm_fdtd_subcell *subcell = &average->subcell;
    return average->count == 1 && average->fills[0] == 1 && average->normal_share == 0 &&
           average->surplus == 0 && !subcell->shorted && subcell->excess == 0 && !subcell->wall.skin &&
           subcell->load_count == 0;
}

wm_status wm_fdtd_filling_take(const wm_fdtd_geometry *geometry, const wm_fdtd_section *section,
                               wm_fdtd_filling *filling) {
    *filling = (wm_fdtd_filling){.geometry = geometry};
    WM_TRY_MEMORY(filling->places = calloc(WM_COMPONENTS * section->points + 1, sizeof *filling->places));
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_fdtd_sampler sampler;
    WM_TRY(wm_fdtd_sampler_open(geometry, &arena, &sampler));
    wm_fdtd_sampler_narrow(&sampler, &section->box);
    size_t *next = filling->places, plain = 0;
    int material = -1; // of the last plain one
    WM_FOR_EACH_INDEX(index, section->box) {
        for (int component = 0; component < WM_COMPONENTS; component++) {
            wm_fdtd_sampler_visit(&sampler, component, index);
            const bool is_shared = is_plain(&sampler.average);
            if (is_shared && sampler.average.materials[0] == material) {
                *next++ = plain;
                continue;
            }
            plain = is_shared ? filling->averages.count : plain;
            material = is_shared ? sampler.average.materials[0] : material;
            *next++ = filling->averages.count;
            WM_APPEND(&filling->averages, sampler.average);
        }
    }
    return WM_OK;
}

void wm_fdtd_filling_free(wm_fdtd_filling *filling) {
    free(filling->averages.items);
    free(filling->places);
}

void wm_fdtd_section_visit(const wm_fdtd_section *section, int component, const int index[3],
                           wm_fdtd_sampler *sampler) {
    const wm_fdtd_filling *filling = section->filling;
    const size_t point = wm_fdtd_box_place(&section->box, index);
    sampler->geometry = filling->geometry;
    sampler->component = component;
    sampler->average = filling->averages.items[filling->places[WM_COMPONENTS * point + (size_t)component]];
    wm_fdtd_respond(filling->geometry, &sampler->average, component, &sampler->response);
}
