// A subdomain's materials on the device: coefficients, and the points of the material terms.
#include "engine/fdtd/update/subdomain.h"

#include <string.h>

static wm_status upload_coefficients(wm_fdtd_subdomain *subdomain, const wm_fdtd_raster *raster) {
    if (!raster->block_of_site)
        return WM_OK;
    WM_TRY(wm_fdtd_upload(subdomain, "blocks", WM_U32,
                          subdomain->layout->cell_values / (size_t)subdomain->layout->lanes,
                          raster->block_of_site, &subdomain->blocks));
    size_t bytes = 0;
    for (size_t strip = 0; strip < raster->strip_count; strip++)
        bytes += raster->strips[strip].blocks.count;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    unsigned char *joined = NULL;
    WM_TAKE(&arena, joined, bytes);
    unsigned char *next = joined;
    for (const wm_fdtd_strip *strip = raster->strips; strip < raster->strips + raster->strip_count; strip++)
        if (strip->blocks.count > 0)
            next = mempcpy(next, strip->blocks.items, strip->blocks.count);
    return wm_fdtd_upload(subdomain, "coefficients", WM_BYTES, bytes, joined, &subdomain->coefficients);
}

wm_status wm_fdtd_medium_lay(wm_fdtd_subdomain *subdomain) {
    const wm_fdtd_geometry *geometry = subdomain->geometry;
    WM_SCOPED(wm_fdtd_raster_free) wm_fdtd_raster raster = {0};
    if (geometry->scene->body_count > 0 || geometry->scene->background ||
        wm_fdtd_has_subcells(&geometry->subcells))
        WM_TRY(wm_fdtd_rasterise(geometry, subdomain->layout, &raster));
    WM_TRY(upload_coefficients(subdomain, &raster));
    WM_FOR_EACH_TERM(term, subdomain->terms) {
        if (term->acts && term->type->open)
            WM_TRY(term->type->open(term, subdomain, &raster));
    }
    return WM_OK;
}
