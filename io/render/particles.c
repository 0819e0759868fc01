// Each particle is a ball in a depth buffer. On a flat viewport all lie at one depth, so that each sample
// takes the colour of the nearest particle, unshaded.
#include "io/render/values.h"

#include <math.h>
#include <stdlib.h>

static const wm_colour solid_colour = {190, 105, 70};

typedef struct splatter {
    wm_layer *layer;
    const wm_colour_scale *scale;
    double radius[2]; // across and down, in samples
    double thickness; // to either side of a slice, in metres
} splatter;

static void draw_ball(const splatter *self, wm_spot centre, double depth, wm_colour colour) {
    wm_layer *layer = self->layer;
    const double height = self->radius[0] / WM_SAMPLES_ACROSS,
                 scales[2] = {1 / self->radius[0], 1 / self->radius[1]};
    const int left = wm_clamp(centre.x - self->radius[0] + 0.5, 0, layer->width),
              right = wm_clamp(centre.x + self->radius[0] + 0.5, 0, layer->width),
              bottom = wm_clamp(centre.y + self->radius[1] + 0.5, 0, layer->height);
    for (int y = wm_clamp(centre.y - self->radius[1] + 0.5, 0, layer->height); y < bottom; y++) {
        const double down = (y + 0.5 - centre.y) * scales[1];
        for (int x = left; x < right; x++) {
            const size_t index = wm_layer_index(layer, x, y);
            const double across = (x + 0.5 - centre.x) * scales[0],
                         square = 1 - across * across - down * down;
            if (square <= 0 || depth + height <= layer->depths[index])
                continue;
            const double rise = sqrt(square);
            if (depth + height * rise <= layer->depths[index])
                continue;
            layer->depths[index] = (float)(depth + height * rise);
            layer->colours[index] = colour;
        }
    }
}

static wm_status draw_batch(void *context, const wm_batch *batch) {
    const splatter *self = context;
    const wm_viewport *viewport = self->layer->viewport;
    for (const double *row = batch->rows; row < batch->rows + batch->count * batch->width;
         row += batch->width) {
        if (!wm_viewport_shows(viewport, row, self->thickness))
            continue;
        double depth;
        const wm_spot spot = wm_viewport_project(viewport, row, &depth);
        draw_ball(self,
                  (wm_spot){(spot.x - viewport->area.left) * WM_SAMPLES_ACROSS,
                            (spot.y - viewport->area.top) * WM_SAMPLES_ACROSS},
                  viewport->is_flat ? -0.5 * fabs(depth) : depth,
                  self->scale ? wm_colour_of_value(self->scale, row[3]) : solid_colour);
    }
    return WM_OK;
}

// Sums over all pixels above and to the left, from which the mean depth of any square follows.
typedef struct depth_sum {
    double depth, count;
} depth_sum;

typedef struct relief {
    int width, height; // in pixels
    depth_sum *sums;
    double roundness; // how much each ball is shaded; those of a pixel or two would only make noise
} relief;

static depth_sum *sum_at(const relief *surface, int x, int y) {
    return &surface->sums[(size_t)y * (size_t)(surface->width + 1) + (size_t)x];
}

static double mean_depth(const relief *surface, int x, int y, int reach, double otherwise) {
    const int left = WM_MIN(WM_MAX(x - reach, 0), surface->width),
              right = WM_MAX(WM_MIN(x + reach + 1, surface->width), 0),
              top = WM_MIN(WM_MAX(y - reach, 0), surface->height),
              bottom = WM_MAX(WM_MIN(y + reach + 1, surface->height), 0);
    const depth_sum *a = sum_at(surface, right, bottom), *b = sum_at(surface, left, bottom),
                    *c = sum_at(surface, right, top), *d = sum_at(surface, left, top);
    const double count = a->count - b->count - c->count + d->count;
    return count > 0 ? (a->depth - b->depth - c->depth + d->depth) / count : otherwise;
}

static void light_sample(wm_layer *layer, int x, int y, double brightness, double roundness) {
    double sides[2];
    if (roundness > 0)
        brightness *= 1 + 1.3 * roundness *
                              (wm_brightness(wm_layer_slope(layer, x, y, 1, 0, sides),
                                             wm_layer_slope(layer, x, y, 0, 1, sides)) -
                               0.95);
    wm_colour *colour = &layer->colours[wm_layer_index(layer, x, y)];
    *colour = wm_colour_lit(*colour, brightness);
}

static void light_pixel(wm_layer *layer, const relief *surface, int x, int y, int reach) {
    const double near = mean_depth(surface, x, y, 1, NAN);
    if (isnan(near))
        return;
    const double here = mean_depth(surface, x, y, reach, near);
    const double right = mean_depth(surface, x + reach, y, reach, here) -
                         mean_depth(surface, x - reach, y, reach, here),
                 down = mean_depth(surface, x, y + reach, reach, here) -
                        mean_depth(surface, x, y - reach, reach, here);
    // What lies behind its surroundings gets less light, which sets a wave off from the water beyond it.
    const int wide = WM_MAX(3 * reach, (int)(layer->viewport->em / 2));
    const double hollow = (mean_depth(surface, x, y, wide, here) - here) / wide;
    const double brightness =
        wm_brightness(right / (2 * reach), down / (2 * reach)) * (1 - fmin(fmax(0.12 * hollow, 0), 0.25));
    for (int sample = 0; sample < WM_SAMPLES_ACROSS * WM_SAMPLES_ACROSS; sample++)
        light_sample(layer, x * WM_SAMPLES_ACROSS + sample % WM_SAMPLES_ACROSS,
                     y * WM_SAMPLES_ACROSS + sample / WM_SAMPLES_ACROSS, brightness, surface->roundness);
}

// Lights the surface that the particles make together.
static wm_status light_surface(wm_layer *layer, int reach, double roundness) {
    relief surface = {layer->width / WM_SAMPLES_ACROSS, layer->height / WM_SAMPLES_ACROSS, NULL, roundness};
    WM_TRY_MEMORY(surface.sums =
                      calloc((size_t)(surface.width + 1) * (size_t)(surface.height + 1), sizeof(depth_sum)));
    for (int y = 0; y < surface.height; y++) {
        depth_sum row = {0};
        for (int x = 0; x < surface.width; x++) {
            // The nearest sample, since the others may look through a gap.
            const float
                *top = &layer->depths[wm_layer_index(layer, x * WM_SAMPLES_ACROSS, y * WM_SAMPLES_ACROSS)],
                *bottom = top + layer->width;
            const float depth = WM_MAX(WM_MAX(top[0], top[1]), WM_MAX(bottom[0], bottom[1]));
            if (depth > WM_NO_DEPTH)
                row = (depth_sum){row.depth + depth, row.count + 1};
            const depth_sum *above = sum_at(&surface, x + 1, y);
            *sum_at(&surface, x + 1, y + 1) = (depth_sum){above->depth + row.depth, above->count + row.count};
        }
    }
    for (int y = 0; y < surface.height; y++)
        for (int x = 0; x < surface.width; x++)
            light_pixel(layer, &surface, x, y, reach);
    free(surface.sums);
    return WM_OK;
}

wm_status wm_draw_particles(const wm_selection *selection, const wm_selection *solids, double share,
                            const wm_colour_scale *scale, wm_layer *layer) {
    const wm_viewport *viewport = layer->viewport;
    const wm_snapshot_space *space = &selection->snapshot.space;
    // A random few leave gaps that a lattice does not.
    const double spacing = space->spacing * pow(share, -1.0 / space->dimensions) *
                           (share >= 1          ? 1
                            : viewport->is_flat ? 1.9
                                                : 1.3);
    const double pixels[2] = {spacing * sqrt(wm_dot(viewport->right, viewport->right)),
                              spacing * sqrt(wm_dot(viewport->down, viewport->down))};
    // Particles that are large enough to be told apart are drawn apart, and others merge.
    const double radius = !viewport->is_flat ? 0.66 : fmin(pixels[0], pixels[1]) > 14 ? 0.53 : 0.85;
    splatter self = {.layer = layer, .scale = scale, .thickness = 0.75 * spacing};
    const double roundness = share < 1 ? 0 : fmin(fmax((pixels[0] - 2.5) / 5, 0), 1);
    for (int side = 0; side < 2; side++)
        self.radius[side] = fmin(fmax(radius * pixels[side] * WM_SAMPLES_ACROSS, 0.75), layer->width);
    wm_layer_clear(layer);
    WM_TRY(wm_batches_visit(selection, share, draw_batch, &self));
    self.scale = NULL;
    WM_TRY(solids ? wm_batches_visit(solids, share, draw_batch, &self) : WM_OK);
    return viewport->is_flat ? WM_OK
                             : light_surface(layer, wm_clamp(pixels[0] + 1, 2, layer->width), roundness);
}
