// Binary designs whose solid and void can each be painted with one round brush, so that no feature or gap is
// narrower than that (Schubert et al., ACS Photonics 9, 2022, 2327). A touch is the brush at one place.
#pragma once

#include "engine/numerics/pixels.h"

typedef struct wm_painting {
    const wm_pixels *pixels;
    wm_pixels touches; // on the pixels' corners along an axis where the brush is even in width
    int (*bristles)[3];
    size_t bristle_count;
    unsigned char *colours;
    // For each colour: the pixels of the other one under each touch, and the clear touches over each pixel.
    int *blockers[2], *covers[2];
    size_t stranded; // pixels that no clear touch of their colour covers
    size_t *pending, pending_count, *weakest;
} wm_painting;

// A width of 0 gives a brush of one pixel.
wm_status wm_painting_open(const wm_pixels *pixels, double width, wm_arena *arena, wm_painting *painting);
// Paints, only once, a design that is as like these densities as the brush allows.
wm_status wm_painting_trace(wm_painting *painting, const double *densities);
// Moves edges where that raises an objective most steeply, by about `budget` pixels in all. Gives how many
// changed.
wm_status wm_painting_retouch(wm_painting *painting, const double *slopes, double budget, size_t *changed);
// Takes the design that is solid where `levels` are above 0.5, and gives how far they are from one that the
// brush can paint: 0 if it can. Adds `weight` times the derivative to `slopes`.
double wm_painting_misfit(wm_painting *painting, const double *levels, double weight, double *slopes);
// Takes a design as it is.
void wm_painting_restore(wm_painting *painting, const double *densities);
void wm_painting_read(const wm_painting *painting, double *densities);
