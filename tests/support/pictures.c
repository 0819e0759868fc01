#include "tests/support/pictures.h"

#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <png.h>

wm_canvas read_png(const char *path) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    REQUIRE(png_image_begin_read_from_file(&image, path));
    image.format = PNG_FORMAT_RGB;
    wm_colour *pixels = scratch_memory((size_t)image.width * image.height, sizeof *pixels);
    REQUIRE(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    return (wm_canvas){.width = (int)image.width, .height = (int)image.height, .pixels = pixels};
}

double count_colour(const wm_canvas *picture, wm_colour colour) {
    double count = 0;
    for (int index = 0; index < picture->width * picture->height; index++)
        count += wm_same_colour(picture->pixels[index], colour);
    return count;
}
