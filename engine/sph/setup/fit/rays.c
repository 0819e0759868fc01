// Samples a cell along lines, which measure a sheet of any thickness.
#include "engine/geometry/chord.h"
#include "engine/sph/setup/fit/stages.h"

// No two share a coordinate, so a face along the axes is placed to a quarter of a cell even by those along
// it.
static const double ray_places[WM_SPH_RAYS_PER_AXIS][2] = {
    {0.125, 0.625}, {0.375, 0.125}, {0.625, 0.875}, {0.875, 0.375}};

static bool clip_holds(const wm_bounds *clip, const double point[3], int skipped_axis) {
    for (int axis = 0; axis < 3; axis++)
        if (axis != skipped_axis && (point[axis] < clip->min[axis] || point[axis] > clip->max[axis]))
            return false;
    return true;
}

int32_t wm_sph_owner_at(const wm_sph_layer *layers, size_t count, const double point[3]) {
    while (count-- > 0)
        if (clip_holds(&layers[count].clip, point, -1) && wm_shape_contains(layers[count].shape, point))
            return layers[count].owner;
    return WM_SPH_NOTHING;
}

// Lays one owner's stretch over those of the ray. One that would be too many is left out.
static void paint(wm_sph_ray *ray, double from, double to, int32_t owner) {
    if (from >= to || ray->count + 2 > WM_SPH_MOST_STRETCHES)
        return;
    const wm_sph_ray old = *ray;
    ray->count = 0;
    for (int index = 0; index < old.count && old.ends[index] < from; index++) {
        ray->owners[ray->count] = old.owners[index];
        ray->ends[++ray->count] = fmin(old.ends[index + 1], from);
    }
    ray->owners[ray->count] = owner;
    ray->ends[++ray->count] = to;
    for (int index = 0; index < old.count; index++)
        if (old.ends[index + 1] > to) {
            ray->owners[ray->count] = old.owners[index];
            ray->ends[++ray->count] = old.ends[index + 1];
        }
}

// A place between two ends of a chord that the shape does not hold, or NaN.
static double find_gap(const wm_sph_layer *layer, const wm_sph_ray *ray, double from, double to,
                       double step) {
    double point[3] = {ray->through[0], ray->through[1], ray->through[2]};
    const int count = layer->is_cut ? (int)((to - from) / step) : 0;
    for (int index = 0; index < count; index++) {
        point[ray->axis] = from + (to - from) * (index + 0.5) / count;
        if (!wm_shape_contains(layer->shape, point))
            return point[ray->axis];
    }
    return NAN;
}

// A body may cross a ray more than once, as near the tip of a V, so the search goes on to both sides.
// NOLINTNEXTLINE(misc-no-recursion): `depth` bounds it.
static void paint_chords(const wm_sph_layer *layer, double first, double last, double gap, int depth,
                         wm_sph_ray *ray) {
    if (last - first < gap)
        return;
    const int axis = ray->axis;
    double start[3], end[3];
    for (int other = 0; other < 3; other++) {
        start[other] = other == axis ? first : ray->through[other];
        end[other] = other == axis ? last : ray->through[other];
    }
    const wm_chord chord = layer->is_cut ? wm_shape_chord(layer->shape, start, end) : (wm_chord){0, 1};
    const double from = first + chord.from * (last - first),
                 to = chord.to == 1 ? last : first + chord.to * (last - first);
    const double middle = depth > 0 ? find_gap(layer, ray, from, to, 5 * gap) : (double)NAN;
    if (isnan(middle))
        paint(ray, fmax(from, layer->clip.min[axis]), fmin(to, layer->clip.max[axis]), layer->owner);
    if (depth > 0 && from < to) {
        paint_chords(layer, first, isnan(middle) ? from - gap : middle, gap, depth - 1, ray);
        paint_chords(layer, isnan(middle) ? to + gap : middle, last, gap, depth - 1, ray);
    }
}

static void cast(const wm_sph_cell_rays *cell, double spacing, wm_sph_ray *ray) {
    const double beyond = WM_SPH_FACE_TOLERANCE * spacing;
    const double first = cell->box.min[ray->axis] - beyond, last = cell->box.max[ray->axis] + beyond;
    ray->count = 1;
    ray->owners[0] = WM_SPH_NOTHING;
    ray->ends[0] = first;
    ray->ends[1] = last;
    for (const wm_sph_layer *layer = cell->layers; layer < cell->layers + cell->layer_count; layer++)
        if (clip_holds(&layer->clip, ray->through, ray->axis))
            paint_chords(layer, first, last, 0.02 * spacing, 2, ray);
}

void wm_sph_cast_rays(const wm_sph_lattice *lattice, wm_sph_cell_rays *cell) {
    const int dimensions = lattice->dimensions == 2 ? 2 : 3;
    cell->count = dimensions * WM_SPH_RAYS_PER_AXIS;
    for (int index = 0; index < cell->count; index++) {
        wm_sph_ray *ray = &cell->rays[index];
        ray->axis = index / WM_SPH_RAYS_PER_AXIS;
        ray->through[ray->axis] = ray->through[2] = 0;
        for (int across = 0; across + 1 < dimensions; across++) {
            const int axis = (ray->axis + 1 + across) % dimensions;
            ray->through[axis] =
                cell->box.min[axis] + ray_places[index % WM_SPH_RAYS_PER_AXIS][across] * lattice->step[axis];
        }
        cast(cell, lattice->spacing, ray);
    }
}
