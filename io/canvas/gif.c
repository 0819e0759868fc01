// A frame holds only the pixels that changed, in a palette of its own; the others are transparent.
#include "io/canvas/encoders.h"
#include "io/canvas/palette.h"

#include <gif_lib.h>
#include <stdlib.h>

enum { TRANSPARENT = WM_PALETTE_COLOURS };

struct wm_gif {
    GifFileType *file;
    wm_colour *shown; // the last frame, before it was reduced to a palette
    GifPixelType *row;
    bool has_frame;
    wm_palette palette;
};

static int write_bytes(GifFileType *file, const GifByteType *bytes, int count) {
    return (int)fwrite(bytes, 1, (size_t)count, file->UserData);
}

static wm_status fail(int code) {
    const char *cause = GifErrorString(code);
    return wm_fail("cannot write the GIF picture: %s", cause ? cause : "giflib gives no cause");
}

wm_status wm_gif_open(FILE *stream, int width, int height, wm_gif **gif) {
    static const GifByteType forever[] = {1, 0, 0};
    WM_TRY_MEMORY(*gif = calloc(1, sizeof **gif));
    WM_TRY_MEMORY((*gif)->shown = calloc((size_t)width * (size_t)height, sizeof(wm_colour)));
    WM_TRY_MEMORY((*gif)->row = malloc((size_t)width));
    int code = 0;
    GifFileType *file = (*gif)->file = EGifOpen(stream, write_bytes, &code);
    if (!file)
        return fail(code);
    EGifSetGifVersion(file, true);
    const bool written = EGifPutScreenDesc(file, width, height, 8, 0, NULL) &&
                         EGifPutExtensionLeader(file, APPLICATION_EXT_FUNC_CODE) &&
                         EGifPutExtensionBlock(file, 11, "NETSCAPE2.0") &&
                         EGifPutExtensionBlock(file, sizeof forever, forever) &&
                         EGifPutExtensionTrailer(file);
    return written ? WM_OK : fail(file->Error);
}

static bool has_changed(const wm_gif *gif, const wm_canvas *canvas, size_t pixel) {
    return !gif->has_frame || !wm_same_colour(gif->shown[pixel], canvas->pixels[pixel]);
}

static bool start_frame(wm_gif *gif, const wm_canvas *canvas, double seconds) {
    GifColorType colours[WM_PALETTE_COLOURS + 1] = {{0}};
    for (int entry = 0; entry < WM_PALETTE_COLOURS; entry++) {
        const wm_colour colour = gif->palette.colours[entry];
        colours[entry] = (GifColorType){colour.red, colour.green, colour.blue};
    }
    const GraphicsControlBlock control = {.DisposalMode = DISPOSE_DO_NOT,
                                          .DelayTime = wm_clamp(100 * seconds + 0.5, 2, 60000),
                                          .TransparentColor =
                                              gif->has_frame ? TRANSPARENT : NO_TRANSPARENT_COLOR};
    GifByteType extension[4];
    const ColorMapObject map = {.ColorCount = WM_COUNT(colours), .BitsPerPixel = 8, .Colors = colours};
    return EGifPutExtension(gif->file, GRAPHICS_EXT_FUNC_CODE, (int)EGifGCBToExtension(&control, extension),
                            extension) &&
           EGifPutImageDesc(gif->file, 0, 0, canvas->width, canvas->height, false, &map);
}

wm_status wm_gif_add(wm_gif *gif, const wm_canvas *canvas, double seconds) {
    const size_t count = (size_t)canvas->width * (size_t)canvas->height;
    wm_palette_clear(&gif->palette);
    for (size_t pixel = 0; pixel < count; pixel++)
        if (has_changed(gif, canvas, pixel))
            wm_palette_count(&gif->palette, canvas->pixels[pixel]);
    wm_palette_choose(&gif->palette);
    bool written = start_frame(gif, canvas, seconds);
    for (size_t pixel = 0; written && pixel < count;) {
        for (int x = 0; x < canvas->width; x++, pixel++) {
            gif->row[x] = has_changed(gif, canvas, pixel)
                              ? wm_palette_find(&gif->palette, canvas->pixels[pixel])
                              : TRANSPARENT;
            gif->shown[pixel] = canvas->pixels[pixel];
        }
        written = EGifPutLine(gif->file, gif->row, canvas->width);
    }
    gif->has_frame = true;
    return written ? WM_OK : fail(gif->file->Error);
}

wm_status wm_gif_close(wm_gif *gif, wm_status status) {
    if (!gif)
        return status;
    int code = 0;
    if (gif->file && !EGifCloseFile(gif->file, &code) && status == WM_OK)
        status = fail(code);
    free(gif->shown);
    free(gif->row);
    free(gif);
    return status;
}
