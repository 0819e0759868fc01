// The pixels of a design, and the filter and projection that make a shape of them.
#pragma once

#include "engine/util/arena.h"
#include "engine/util/numbers.h"

// The last axis varies fastest. One along which nothing changes has a single pixel.
typedef struct wm_pixels {
    int counts[3];
    double sizes[3];
    bool wraps[3]; // beyond other ends the last pixel repeats
    bool mirrors[3];
} wm_pixels;

static inline size_t wm_pixel_count(const wm_pixels *pixels) {
    return (size_t)pixels->counts[0] * (size_t)pixels->counts[1] * (size_t)pixels->counts[2];
}

static inline size_t wm_pixel_place(const wm_pixels *pixels, const int index[3]) {
    return ((size_t)index[0] * (size_t)pixels->counts[1] + (size_t)index[1]) * (size_t)pixels->counts[2] +
           (size_t)index[2];
}

// The pixel that stands for an index, which may lie beyond the ends.
static inline int wm_pixel_within(const wm_pixels *pixels, int axis, int index) {
    const int count = pixels->counts[axis];
    return pixels->wraps[axis] ? (index % count + count) % count : WM_MIN(WM_MAX(index, 0), count - 1);
}

void wm_pixel_index(const wm_pixels *pixels, size_t place, int index[3]);
// Gives each pixel the mean of its mirror images. That is its own transpose.
void wm_pixels_symmetrise(const wm_pixels *pixels, double *values);
// The pixels in the box around a filter's cone.
double wm_pixels_under_filter(const wm_pixels *pixels, double radius);

// From free values to densities: mirrors, a conic filter, and the subpixel-smoothed projection of Hammond et
// al. (arXiv:2503.20189), which has a derivative at any sharpness.
typedef struct wm_shaper {
    const wm_pixels *pixels;
    double radius;    // 0 for no filter
    double sharpness; // 0 for no projection
    double *filtered, *densities, *scratch;
    int *neighbours;
} wm_shaper;

wm_status wm_shaper_open(const wm_pixels *pixels, double radius, wm_arena *arena, wm_shaper *shaper);
void wm_shaper_apply(wm_shaper *shaper, const double *values);
// These follow wm_shaper_apply. The first is about 0 if no feature or gap is narrower than the filter's
// radius (Zhou et al., Comput. Methods Appl. Mech. Eng. 293, 2015, 266).
double wm_shaper_narrowness(const wm_shaper *shaper);
// Turns the derivative by the densities into that by the values, and adds `weight` times the narrowness's and
// what follows from a derivative by the filtered values, which may be NULL.
void wm_shaper_pull_back(wm_shaper *shaper, double weight, const double *by_filtered, double *slopes);
