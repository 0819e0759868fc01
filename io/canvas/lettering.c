#include "io/canvas/lettering.h"

#include "engine/util/embedded.h"
#include "io/files/utf8.h"

#include <math.h>
#include <stb_truetype.h>
#include <stdlib.h>

enum { ELLIPSIS = 0x2026 };

static const double capital_height = 0.73;

static stbtt_fontinfo open_font(void) {
    stbtt_fontinfo font;
    stbtt_InitFont(&font, (const unsigned char *)wm_embedded_fonts[0].text, 0);
    return font;
}

static int take_character(const char **text) {
    const int character = wm_utf8_take(text);
    return character < ' ' ? ' ' : character;
}

static double advance_of(const stbtt_fontinfo *font, int character, double size) {
    int advance = 0;
    stbtt_GetCodepointHMetrics(font, character, &advance, NULL);
    return advance * (double)stbtt_ScaleForMappingEmToPixels(font, (float)size);
}

double wm_lettering_width(const char *text, double size) {
    const stbtt_fontinfo font = open_font();
    double width = 0;
    while (*text)
        width += advance_of(&font, take_character(&text), size);
    return width;
}

// `pen` is the place along the line, and `baseline` that across it.
static void draw_character(wm_canvas *canvas, const stbtt_fontinfo *font, int character,
                           const wm_lettering *style, double pen, int baseline) {
    const float scale = stbtt_ScaleForMappingEmToPixels(font, (float)style->size);
    int width = 0, height = 0, left = 0, top = 0;
    unsigned char *glyph = stbtt_GetCodepointBitmapSubpixel(font, scale, scale, (float)(pen - floor(pen)), 0,
                                                            character, &width, &height, &left, &top);
    for (int index = 0; glyph && index < width * height; index++) {
        const int along = (int)floor(pen) + left + index % width, below = baseline + top + index / width;
        wm_canvas_ink(canvas, style->is_upright ? below : along, style->is_upright ? -1 - along : below,
                      glyph[index] / 255.0);
    }
    free(glyph);
}

void wm_canvas_text(wm_canvas *canvas, wm_spot spot, wm_lettering style, const char *text) {
    const stbtt_fontinfo font = open_font();
    const double whole = wm_lettering_width(text, style.size);
    const bool is_cut = style.longest > 0 && whole > style.longest;
    const int baseline = (int)lround((style.is_upright ? spot.x : spot.y) + capital_height * style.size / 2);
    double pen = (style.is_upright ? -spot.y : spot.x) - style.align * (is_cut ? style.longest : whole);
    const double end = is_cut ? pen + style.longest - advance_of(&font, ELLIPSIS, style.size) : INFINITY;
    while (*text) {
        const int character = take_character(&text);
        const double advance = advance_of(&font, character, style.size);
        draw_character(canvas, &font, pen + advance > end ? ELLIPSIS : character, &style, pen, baseline);
        if (pen + advance > end)
            return;
        pen += advance;
    }
}
