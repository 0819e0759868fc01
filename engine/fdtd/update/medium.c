// A subdomain's materials on the device: coefficients, and the points of the material terms.
#include "engine/fdtd/update/subdomain.h"

#include <string.h>

// Small strips are gathered in pieces that stay in cache.
enum { PIECE_BYTES = 1 << 20, LARGE_STRIP_BYTES = 1 << 16 };

static const wm_bytes *bytes_of(const wm_fdtd_raster *raster, size_t strip, size_t offset) {
    return (const wm_bytes *)((const char *)&raster->strips[strip] + offset);
}

static wm_status write_next(wm_buffer *buffer, const wm_bytes *bytes, size_t *written) {
    *written += bytes->count;
    return bytes->count > 0 ? wm_buffer_write(buffer, *written - bytes->count, bytes->count, bytes->items)
                            : WM_OK;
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
        const bool is_large = own->count >= LARGE_STRIP_BYTES;
        if (is_large || piece.count >= PIECE_BYTES) {
            WM_TRY(write_next(*buffer, &piece, &written));
            piece.count = 0;
        }
        if (is_large) {
            WM_TRY(write_next(*buffer, own, &written));
        } else if (own->count > 0) {
            WM_RESERVE(&piece, piece.count + own->count);
            memcpy(piece.items + piece.count, own->items, own->count);
            piece.count += own->count;
        }
    }
    return write_next(*buffer, &piece, &written);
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

wm_status wm_fdtd_medium_paint(const wm_fdtd_subdomain *subdomain, wm_fdtd_raster *raster) {
    const wm_fdtd_geometry *geometry = subdomain->geometry;
    const bool is_filled = geometry->scene->body_count > 0 || geometry->scene->background ||
                           wm_fdtd_has_subcells(&geometry->subcells);
    return is_filled ? wm_fdtd_rasterise(geometry, subdomain->layout, raster) : WM_OK;
}

wm_status wm_fdtd_medium_lay(wm_fdtd_subdomain *subdomain, const wm_fdtd_raster *raster) {
    WM_TRY(upload_coefficients(subdomain, raster));
    WM_FOR_EACH_TERM(term, subdomain->terms) {
        if (term->acts && term->type->open)
            WM_TRY(term->type->open(term, subdomain, raster));
    }
    return WM_OK;
}
