#include "engine/numerics/pixels.h"

#include <math.h>
#include <string.h>

// In pixels, the radius over which a surface is smoothed.
static const double smoothing = 0.55;
// The middle of a feature as wide as the filter's radius is filtered to 0.5 plus this.
static const double least_swing = 0.25;
// A point is the middle of a feature where the filtered value changes by under an eighth over the radius.
static const double flatness = 64;

void wm_pixel_index(const wm_pixels *pixels, size_t place, int index[3]) {
    for (int axis = 2; axis >= 0; axis--) {
        index[axis] = (int)(place % (size_t)pixels->counts[axis]);
        place /= (size_t)pixels->counts[axis];
    }
}

void wm_pixels_symmetrise(const wm_pixels *pixels, double *values) {
    for (int axis = 0; axis < 3; axis++)
        for (size_t place = 0; pixels->mirrors[axis] && place < wm_pixel_count(pixels); place++) {
            int index[3];
            wm_pixel_index(pixels, place, index);
            index[axis] = pixels->counts[axis] - 1 - index[axis];
            const size_t image = wm_pixel_place(pixels, index);
            values[place] = values[image] = (values[place] + values[image]) / 2;
        }
}

static double reach_of(const wm_pixels *pixels, double radius, int axis) {
    return pixels->counts[axis] > 1 ? floor(radius / pixels->sizes[axis]) : 0;
}

double wm_pixels_under_filter(const wm_pixels *pixels, double radius) {
    double count = 1;
    for (int axis = 0; axis < 3; axis++)
        count *= 2 * reach_of(pixels, radius, axis) + 1;
    return count;
}

wm_status wm_shaper_open(const wm_pixels *pixels, double radius, wm_arena *arena, wm_shaper *shaper) {
    *shaper = (wm_shaper){.pixels = pixels, .radius = radius};
    WM_TAKE(arena, shaper->filtered, wm_pixel_count(pixels));
    WM_TAKE(arena, shaper->densities, wm_pixel_count(pixels));
    WM_TAKE(arena, shaper->scratch, wm_pixel_count(pixels));
    WM_TAKE(arena, shaper->neighbours, pixels->counts[0] + pixels->counts[1] + pixels->counts[2]);
    return WM_OK;
}

static void add_shifted(const wm_shaper *shaper, const int shift[3], double weight, bool transposed,
                        const double *from, double *to) {
    const wm_pixels *pixels = shaper->pixels;
    const int *counts = pixels->counts, strides[3] = {counts[1] * counts[2], counts[2], 1};
    int *const along[3] = {shaper->neighbours, shaper->neighbours + counts[0],
                           shaper->neighbours + counts[0] + counts[1]};
    for (int axis = 0; axis < 3; axis++)
        for (int index = 0; index < counts[axis]; index++)
            along[axis][index] = strides[axis] * wm_pixel_within(pixels, axis, index + shift[axis]);
    for (int i = 0; i < counts[0]; i++)
        for (int k = 0; k < counts[2]; k++)
            for (int j = 0; j < counts[1]; j++) {
                const int own = i * strides[0] + j * strides[1] + k,
                          other = along[0][i] + along[1][j] + along[2][k];
                to[transposed ? other : own] += weight * from[transposed ? own : other];
            }
}

static void filter(const wm_shaper *shaper, bool transposed, const double *from, double *to) {
    const wm_pixels *pixels = shaper->pixels;
    wm_pixels cone = {0};
    for (int axis = 0; axis < 3; axis++)
        cone.counts[axis] = 2 * (int)reach_of(pixels, shaper->radius, axis) + 1;
    memset(to, 0, wm_pixel_count(pixels) * sizeof *to);
    double total = 0;
    for (size_t place = 0; place < wm_pixel_count(&cone); place++) {
        int shift[3];
        double square = 0;
        wm_pixel_index(&cone, place, shift);
        for (int axis = 0; axis < 3; axis++) {
            shift[axis] -= cone.counts[axis] / 2;
            square += pow(shift[axis] * pixels->sizes[axis], 2);
        }
        const double weight = square > 0 ? fmax(1 - sqrt(square) / shaper->radius, 0) : 1;
        if (weight > 0)
            add_shifted(shaper, shift, weight, transposed, from, to);
        total += weight;
    }
    for (size_t place = 0; place < wm_pixel_count(pixels); place++)
        to[place] /= total;
}

// The filtered value at a pixel, and its central differences.
typedef struct stencil {
    double value, rises[3];
    size_t sides[3][2];
} stencil;

static stencil stencil_at(const wm_shaper *shaper, size_t place) {
    stencil found = {.value = shaper->filtered[place]};
    int index[3];
    wm_pixel_index(shaper->pixels, place, index);
    for (int axis = 0; axis < 3; axis++) {
        for (int side = 0; side < 2; side++) {
            int other[3] = {index[0], index[1], index[2]};
            other[axis] = wm_pixel_within(shaper->pixels, axis, index[axis] + 2 * side - 1);
            found.sides[axis][side] = wm_pixel_place(shaper->pixels, other);
        }
        found.rises[axis] =
            (shaper->filtered[found.sides[axis][1]] - shaper->filtered[found.sides[axis][0]]) / 2;
    }
    return found;
}

// A function of a stencil, with its derivatives.
typedef struct local {
    double value, by_value, by_rises[3];
} local;

static local threshold(double sharpness, double value) {
    const double inner = tanh(sharpness * (value - 0.5)), range = 2 * tanh(sharpness / 2);
    return (local){0.5 + inner / range, sharpness * (1 - inner * inner) / range, {0}};
}

static local project(double sharpness, const stencil *at) {
    if (sharpness == 0)
        return (local){at->value, 1, {0}};
    const double *rises = at->rises,
                 swing = smoothing * sqrt(rises[0] * rises[0] + rises[1] * rises[1] + rises[2] * rises[2]);
    if (!(fabs(0.5 - at->value) < swing))
        return threshold(sharpness, at->value);
    const double x = (0.5 - at->value) / swing, square = x * x,
                 fill = 0.5 - x * (15 - 10 * square + 3 * square * square) / 16,
                 fill_by_value = 15 * (1 - square) * (1 - square) / 16 / swing;
    const local low = threshold(sharpness, at->value - swing * fill),
                high = threshold(sharpness, at->value + swing * (1 - fill));
    const double by_level = (1 - fill) * low.by_value + fill * high.by_value,
                 by_fill = high.value - low.value - swing * by_level,
                 by_swing = by_fill * fill_by_value * x + fill * (1 - fill) * (high.by_value - low.by_value);
    local result = {(1 - fill) * low.value + fill * high.value, by_level + by_fill * fill_by_value, {0}};
    for (int axis = 0; axis < 3; axis++)
        result.by_rises[axis] = by_swing * smoothing * smoothing * rises[axis] / swing;
    return result;
}

static local narrowness_at(const wm_shaper *shaper, const stencil *at) {
    double scales[3], exponent = 0;
    for (int axis = 0; axis < 3; axis++) {
        scales[axis] = flatness * pow(shaper->radius / shaper->pixels->sizes[axis], 2);
        exponent += scales[axis] * at->rises[axis] * at->rises[axis];
    }
    const double lack = fmax(least_swing - fabs(at->value - 0.5), 0), flat = exp(-exponent);
    local result = {flat * lack * lack, copysign(2 * flat * lack, 0.5 - at->value), {0}};
    for (int axis = 0; axis < 3; axis++)
        result.by_rises[axis] = -2 * scales[axis] * at->rises[axis] * result.value;
    return result;
}

void wm_shaper_apply(wm_shaper *shaper, const double *values) {
    const size_t count = wm_pixel_count(shaper->pixels);
    filter(shaper, false, values, shaper->filtered);
    wm_pixels_symmetrise(shaper->pixels, shaper->filtered);
    for (size_t place = 0; place < count; place++) {
        const stencil at = stencil_at(shaper, place);
        shaper->densities[place] = fmin(fmax(project(shaper->sharpness, &at).value, 0), 1);
    }
}

double wm_shaper_narrowness(const wm_shaper *shaper) {
    double sum = 0;
    for (size_t place = 0; place < wm_pixel_count(shaper->pixels); place++) {
        const stencil at = stencil_at(shaper, place);
        sum += narrowness_at(shaper, &at).value;
    }
    return sum;
}

static void spread(const stencil *at, size_t place, local function, double weight, double *slopes) {
    slopes[place] += weight * function.by_value;
    for (int axis = 0; axis < 3; axis++)
        for (int side = 0; side < 2; side++)
            slopes[at->sides[axis][side]] += weight * function.by_rises[axis] * (side - 0.5);
}

void wm_shaper_pull_back(wm_shaper *shaper, double weight, const double *by_filtered, double *slopes) {
    const size_t count = wm_pixel_count(shaper->pixels);
    memset(shaper->scratch, 0, count * sizeof *slopes);
    for (size_t place = 0; place < count; place++) {
        const stencil at = stencil_at(shaper, place);
        spread(&at, place, project(shaper->sharpness, &at), slopes[place], shaper->scratch);
        shaper->scratch[place] += by_filtered ? by_filtered[place] : 0;
        if (weight != 0)
            spread(&at, place, narrowness_at(shaper, &at), weight, shaper->scratch);
    }
    wm_pixels_symmetrise(shaper->pixels, shaper->scratch);
    filter(shaper, true, shaper->scratch, slopes);
}
