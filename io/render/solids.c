// Rays step through each part's bounding box until they are inside it, and then close in on its surface.
#include "io/render/solids.h"

#include "engine/geometry/space/vector.h"

#include <math.h>

// Every COARSE-th ray goes first, and tells those between where to start, or that they will miss.
// A ray passes at once over a stretch of steps whose box the part misses.
enum { STEPS = 96, BISECTIONS = 9, COARSE = 4, STRETCH = 12 };
// In pixels: where a surface is this nearly flat between coarse rays, it needs no others.
static const double flat_enough = 0.04;

typedef struct caster {
    const wm_scene *scene;
    const wm_scene_part *part;
    wm_layer *layer;
    double min[3], max[3];
    double direction[3]; // in metres for each pixel of depth
    double step;
} caster;

static void point_on_ray(const caster *self, const double start[3], double depth, double point[3]) {
    for (int axis = 0; axis < 3; axis++)
        point[axis] = start[axis] + depth * self->direction[axis];
}

// Of a hollow body, the walls that face the viewer are left out, to show what it holds.
static bool is_cut_away(const caster *self, const double point[3]) {
    double nearer[3];
    point_on_ray(self, point, 0.01, nearer);
    return wm_shape_wall_level(self->part->shape, nearer) > wm_shape_wall_level(self->part->shape, point);
}

static bool is_inside(const caster *self, const double start[3], double depth) {
    double point[3];
    point_on_ray(self, start, depth, point);
    if (!wm_scene_part_contains(self->part, point) || is_cut_away(self, point))
        return false;
    bool is_in_hole = false;
    for (const wm_scene_part *later = self->scene->parts.items + self->scene->parts.count - 1;
         later > self->part; later--) {
        if (later->kind == self->part->kind || (is_in_hole && !later->is_of_particles) ||
            !wm_scene_part_contains(later, point))
            continue;
        if (later->kind != WM_PART_HOLE || !self->part->is_of_particles)
            return false;
        is_in_hole = true;
    }
    return true;
}

static bool misses_stretch(const caster *self, const double start[3], double front, double back) {
    double point[3];
    point_on_ray(self, start, front, point);
    wm_bounds stretch = wm_bounds_of(point, point);
    point_on_ray(self, start, back, point);
    wm_bounds_include(&stretch, point);
    return wm_shape_cover(self->part->shape, &stretch, 0) == WM_COVER_NONE;
}

static float cast_ray(const caster *self, int x, int y, double nearest) {
    const wm_viewport *viewport = self->layer->viewport;
    double start[3], front = INFINITY, back = -INFINITY;
    wm_viewport_unproject(viewport,
                          (wm_spot){viewport->area.left + (x + 0.5) / WM_SAMPLES_ACROSS,
                                    viewport->area.top + (y + 0.5) / WM_SAMPLES_ACROSS},
                          start);
    for (int axis = 0; axis < 3; axis++) {
        const double low = (self->min[axis] - start[axis]) / self->direction[axis],
                     high = (self->max[axis] - start[axis]) / self->direction[axis];
        front = fmin(front, fmax(low, high));
        back = fmax(back, fmin(low, high));
    }
    if (!(front > back && isfinite(front - back)))
        return WM_NO_DEPTH;
    front = fmin(front - 1e-4 * (front - back), nearest);
    if (is_inside(self, start, front))
        return (float)front;
    const int steps = wm_clamp((front - back) / self->step, 4, INT16_MAX);
    const double step = (front - back) / (steps + 0.01);
    for (int index = 1; index <= steps; index++) {
        double inside = front - index * step, outside = inside + step;
        if (index % STRETCH == 3 && misses_stretch(self, start, inside, inside - (STRETCH - 1) * step)) {
            index += STRETCH - 1;
            continue;
        }
        if (!is_inside(self, start, inside))
            continue;
        for (int round = 0; round < BISECTIONS; round++)
            *(is_inside(self, start, (inside + outside) / 2) ? &inside : &outside) = (inside + outside) / 2;
        return (float)inside;
    }
    return WM_NO_DEPTH;
}

// The corners are at the left top, left bottom, right top and right bottom.
static float depth_between(const float corners[4], int right, int down) {
    const float across = (float)right / COARSE, below = (float)down / COARSE;
    return (1 - across) * ((1 - below) * corners[0] + below * corners[1]) +
           across * ((1 - below) * corners[2] + below * corners[3]);
}

static void cast_square(const caster *self, int left, int top, const float corners[4], const wm_area *cover) {
    const float nearest = fmaxf(fmaxf(corners[0], corners[1]), fmaxf(corners[2], corners[3])),
                farthest = fminf(fminf(corners[0], corners[1]), fminf(corners[2], corners[3]));
    // A box costs one step, and may be thin enough to slip between the coarse rays.
    if (nearest == WM_NO_DEPTH && !wm_shape_fills_bounds(self->part->shape))
        return;
    const double start = farthest > WM_NO_DEPTH ? nearest + self->step : INFINITY;
    const bool is_flat =
        farthest > WM_NO_DEPTH &&
        fabsf(corners[0] + corners[3] - corners[1] - corners[2]) < 4 * flat_enough &&
        fabsf(cast_ray(self, left + 1, top + 2, start) - depth_between(corners, 1, 2)) < flat_enough &&
        fabsf(cast_ray(self, left + 2, top + 1, start) - depth_between(corners, 2, 1)) < flat_enough;
    for (int y = top; y < WM_MIN(top + COARSE, cover->bottom); y++) {
        for (int x = left; x < WM_MIN(left + COARSE, cover->right); x++) {
            const float depth =
                is_flat ? depth_between(corners, x - left, y - top) : cast_ray(self, x, y, start);
            const size_t index = wm_layer_index(self->layer, x, y);
            if (depth > WM_NO_DEPTH && depth > self->layer->depths[index] - 0.05F) {
                self->layer->depths[index] = depth;
                self->layer->colours[index] = self->part->colour;
            }
        }
    }
}

static void cast_part(caster *self) {
    const wm_viewport *viewport = self->layer->viewport;
    const wm_bounds within =
        self->part->within ? *self->part->within : wm_bounds_of(viewport->min, viewport->max);
    double depth = 0;
    for (int axis = 0; axis < 3; axis++) {
        self->min[axis] = fmax(self->part->shape->min[axis], fmax(viewport->min[axis], within.min[axis]));
        self->max[axis] = fmin(self->part->shape->max[axis], fmin(viewport->max[axis], within.max[axis]));
        self->direction[axis] = viewport->toward[axis] / wm_dot(viewport->toward, viewport->toward);
        if (!(self->max[axis] > self->min[axis]))
            return;
        depth += (self->max[axis] - self->min[axis]) * fabs(viewport->toward[axis]);
    }
    // A wall is as thick everywhere, and costly to test.
    const int steps = wm_shape_is_hollow(self->part->shape) ? STEPS / 2 : STEPS;
    const double pixels_per_metre = sqrt(wm_dot(viewport->toward, viewport->toward));
    self->step =
        fmax(fmin(depth / steps, 0.7 * wm_shape_thinnest(self->part->shape) * pixels_per_metre), 0.5);
    const wm_area pixels = wm_viewport_cover(viewport, self->min, self->max);
    const wm_area cover = {WM_SAMPLES_ACROSS * (pixels.left - viewport->area.left),
                           WM_SAMPLES_ACROSS * (pixels.top - viewport->area.top),
                           WM_SAMPLES_ACROSS * (pixels.right - viewport->area.left),
                           WM_SAMPLES_ACROSS * (pixels.bottom - viewport->area.top)};
    for (int y = cover.top; y < cover.bottom; y += COARSE) {
        float corners[4] = {0, 0, cast_ray(self, cover.left, y, INFINITY),
                            cast_ray(self, cover.left, y + COARSE, INFINITY)};
        for (int x = cover.left; x < cover.right; x += COARSE) {
            corners[0] = corners[2];
            corners[1] = corners[3];
            corners[2] = cast_ray(self, x + COARSE, y, INFINITY);
            corners[3] = cast_ray(self, x + COARSE, y + COARSE, INFINITY);
            cast_square(self, x, y, corners, &cover);
        }
    }
}

// Gives the slope of the depth along one direction, and notes a jump or a crease.
static double find_slope(const wm_layer *layer, int x, int y, int right, int down, bool *is_edge) {
    double sides[2];
    const double slope = wm_layer_slope(layer, x, y, right, down, sides);
    *is_edge = *is_edge || fabs(atan(sides[0]) - atan(sides[1])) > 0.35 ||
               fabs(sides[0] - sides[1]) > 4 + 2 * fabs(slope);
    return slope;
}

static void shade(wm_layer *layer) {
    const int reach = (int)wm_viewport_hairline(layer->viewport) * WM_SAMPLES_ACROSS;
    for (int y = 0; y < layer->height; y++) {
        for (int x = 0; x < layer->width; x++) {
            const size_t index = wm_layer_index(layer, x, y);
            if (layer->depths[index] == WM_NO_DEPTH)
                continue;
            bool is_edge = false;
            const double right = find_slope(layer, x, y, reach, 0, &is_edge),
                         down = find_slope(layer, x, y, 0, reach, &is_edge);
            layer->colours[index] =
                wm_colour_lit(layer->colours[index], is_edge ? 0.42 : wm_brightness(right, down));
        }
    }
}

wm_status wm_solids_draw(const wm_scene *scene, wm_part_kind kind, const wm_viewport *viewport,
                         wm_layer *layer) {
    *layer = (wm_layer){0};
    for (size_t index = 0; index < scene->parts.count; index++) {
        if (scene->parts.items[index].kind != kind)
            continue;
        if (!layer->depths)
            WM_TRY(wm_layer_open(viewport, layer));
        cast_part(&(caster){.scene = scene, .part = &scene->parts.items[index], .layer = layer});
    }
    if (layer->depths)
        shade(layer);
    return WM_OK;
}
