// Canvases as PNG files and as the frames of a GIF file.
#pragma once

#include "io/canvas/canvas.h"

#include <stdio.h>

// A wm_file_producer, whose context is the canvas.
wm_status wm_png_write(FILE *stream, void *canvas);

typedef struct wm_gif wm_gif;

// It loops. Close it after a failure too.
wm_status wm_gif_open(FILE *stream, int width, int height, wm_gif **gif);
wm_status wm_gif_add(wm_gif *gif, const wm_canvas *canvas, double seconds);
// Takes NULL, and the status so far.
wm_status wm_gif_close(wm_gif *gif, wm_status status);
