#include "io/canvas/encoders.h"

#include <png.h>

wm_status wm_png_write(FILE *stream, void *canvas) {
    const wm_canvas *picture = canvas;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)picture->width,
                       .height = (png_uint_32)picture->height,
                       .format = PNG_FORMAT_RGB};
    if (!png_image_write_to_stdio(&image, stream, 0, picture->pixels, 0, NULL))
        return wm_fail("cannot write the PNG picture: %s", image.message);
    return WM_OK;
}
