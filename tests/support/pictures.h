// Decodes the pictures that the program drew.
#pragma once

#include "io/canvas/canvas.h"

// In scratch memory.
wm_canvas read_png(const char *path);
double count_colour(const wm_canvas *picture, wm_colour colour);
