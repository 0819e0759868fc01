// A subdomain's materials on the device: coefficients, and the points of the material terms.
#include "engine/fdtd/update/subdomain.h"

#include <string.h>

// The strips are gathered in pieces that stay in cache.
enum { PIECE_BYTES = 1 << 20 };

static const wm_bytes *bytes_of(const wm_fdtd_raster *raster, size_t strip, size_t offset) {
    return (const wm_bytes *)((const char *)&raster->strips[strip] + offset);
}

wm_status wm_fdtd_upload_strips(wm_fdtd_subdomain *subdomain, const char *name, const wm_fdtd_raster *raster,
                                size_t offset, wm_buffer **buffer) {
    size_t total = 0, written = 0;
    for (size_t strip = 0; strip < raster->strip_count; strip++)
        total += bytes_of(raster, strip, offset)->count;
    WM_TRY(wm_fdtd_upload(subdomain, name, WM_BYTES, total, NULL, buffer));
    WM_SCOPED(wm_list_free) wm_bytes piece = {0};
    for (size_t strip = 0; strip < raster->strip_count; strip++) {
        const wm_bytes *own = bytes_of(raster, strip, offset);
        if (own->count == 0)
            continue;
        WM_RESERVE(&piece, piece.count + own->count);
        memcpy(piece.items + piece.count, own->items, own->count);
        piece.count += own->count;
        if (piece.count >= PIECE_BYTES || written + piece.count == total) {
            WM_TRY(wm_buffer_write(*buffer, written, piece.count, piece.items));
            written += piece.count;
            piece.count = 0;
        }
    }
    return WM_OK;
}

static wm_status upload_coefficients(wm_fdtd_subdomain *subdomain, const wm_fdtd_raster *raster) {
    if (!raster->block_of_site)
        return WM_OK;
    WM_TRY(wm_fdtd_upload(subdomain, "blocks", WM_U32,
                          subdomain->layout->cell_values / (size_t)subdomain->layout->lanes,
                          raster->block_of_site, &subdomain->blocks));
    return wm_fdtd_upload_strips(subdomain, "coefficients", raster, offsetof(wm_fdtd_strip, blocks),
                                 &subdomain->coefficients);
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
