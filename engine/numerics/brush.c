#include "engine/numerics/brush.h"

#include "engine/util/scoped.h"

#include <math.h>

enum { VOID, SOLID, UNPAINTED, MOST_IMAGES = 8 };
// A retouch may change this share of a brush; more would be too far from the derivative.
static const double largest_move = 0.15;

wm_status wm_painting_open(const wm_pixels *pixels, double width, wm_arena *arena, wm_painting *painting) {
    *painting = (wm_painting){.pixels = pixels, .touches = *pixels};
    wm_pixels box = {0};
    for (int axis = 0; axis < 3; axis++) {
        box.counts[axis] =
            pixels->counts[axis] > 1 ? (int)fmax(ceil(width / pixels->sizes[axis] - 1e-6), 1) : 1;
        painting->touches.counts[axis] += box.counts[axis] % 2 == 0 && !pixels->wraps[axis];
    }
    WM_TAKE(arena, painting->bristles, wm_pixel_count(&box));
    for (size_t place = 0; place < wm_pixel_count(&box); place++) {
        int *offset = painting->bristles[painting->bristle_count];
        double square = 0;
        wm_pixel_index(&box, place, offset);
        for (int axis = 0; axis < 3; axis++) {
            square += pow((2.0 * offset[axis] + 1) / box.counts[axis] - 1, 2);
            offset[axis] -= box.counts[axis] / 2;
        }
        painting->bristle_count += square < 1;
    }
    WM_TAKE(arena, painting->colours, wm_pixel_count(pixels));
    WM_TAKE(arena, painting->pending, wm_pixel_count(pixels));
    for (int colour = 0; colour < 2; colour++) {
        WM_TAKE(arena, painting->blockers[colour], wm_pixel_count(&painting->touches));
        WM_TAKE(arena, painting->covers[colour], wm_pixel_count(pixels));
    }
    return WM_OK;
}

// Goes through the pixels under a touch, or the touches over a pixel.
typedef struct walk {
    const wm_painting *painting;
    int start[3], way;
    size_t bristle, place;
} walk;

static walk walk_from(const wm_painting *painting, size_t place, int way) {
    walk made = {.painting = painting, .way = way};
    wm_pixel_index(way > 0 ? &painting->touches : painting->pixels, place, made.start);
    return made;
}

static bool walk_on(walk *self) {
    const wm_pixels *target = self->way > 0 ? self->painting->pixels : &self->painting->touches;
    while (self->bristle < self->painting->bristle_count) {
        const int *offset = self->painting->bristles[self->bristle++];
        int index[3];
        bool is_inside = true;
        for (int axis = 0; axis < 3; axis++) {
            index[axis] = self->start[axis] + self->way * offset[axis];
            if (index[axis] < 0 || index[axis] >= target->counts[axis]) {
                is_inside &= target->wraps[axis];
                index[axis] = wm_pixel_within(target, axis, index[axis]);
            }
        }
        self->place = wm_pixel_place(target, index);
        if (is_inside)
            return true;
    }
    return false;
}

#define FOR_PIXELS_UNDER(pixel, touch)                                                                       \
    for (walk pixel = walk_from(painting, touch, 1); walk_on(&(pixel));) // NOLINT
#define FOR_TOUCHES_OVER(touch, pixel)                                                                       \
    for (walk touch = walk_from(painting, pixel, -1); walk_on(&(touch));) // NOLINT

static void change_covers(wm_painting *painting, int colour, size_t touch, int change) {
    FOR_PIXELS_UNDER(pixel, touch) {
        int *covers = &painting->covers[colour][pixel.place];
        const int own = painting->colours[pixel.place];
        painting->stranded -= own == colour && *covers == 0;
        *covers += change;
        painting->stranded += own == colour && *covers == 0;
        if (own == UNPAINTED && *covers == 0)
            painting->pending[painting->pending_count++] = pixel.place;
    }
}

// Adds a pixel of a colour, or takes it away.
static void count_pixel(wm_painting *painting, size_t pixel, int colour, int change) {
    painting->stranded += painting->covers[colour][pixel] == 0 ? change : 0;
    FOR_TOUCHES_OVER(touch, pixel) {
        int *blockers = &painting->blockers[1 - colour][touch.place];
        *blockers += change;
        if (*blockers == (change > 0))
            change_covers(painting, 1 - colour, touch.place, -change);
    }
}

static void set_colour(wm_painting *painting, size_t pixel, int colour) {
    const int old = painting->colours[pixel];
    if (old == colour)
        return;
    if (old != UNPAINTED)
        count_pixel(painting, pixel, old, -1);
    painting->colours[pixel] = (unsigned char)colour;
    count_pixel(painting, pixel, colour, 1);
}

// Itself included. Some may be the same.
static int find_images(const wm_pixels *pixels, size_t place, size_t images[MOST_IMAGES]) {
    int count = 1;
    images[0] = place;
    for (int axis = 0; axis < 3; axis++)
        for (int known = pixels->mirrors[axis] ? count : 0; known-- > 0;) {
            int index[3];
            wm_pixel_index(pixels, images[known], index);
            index[axis] = pixels->counts[axis] - 1 - index[axis];
            images[count++] = wm_pixel_place(pixels, index);
        }
    return count;
}

static void paint_pixel(wm_painting *painting, size_t pixel, int colour) {
    size_t images[MOST_IMAGES];
    for (int image = find_images(painting->pixels, pixel, images); image-- > 0;)
        set_colour(painting, images[image], colour);
}

static void paint_touch(wm_painting *painting, size_t touch, int colour) {
    FOR_PIXELS_UNDER(pixel, touch) {
        paint_pixel(painting, pixel.place, colour);
    }
}

typedef struct stroke {
    double worth;
    size_t touch;
    int colour;
} stroke;

static int best_first(const void *first, const void *second) {
    const stroke *a = first, *b = second;
    if (a->worth != b->worth)
        return a->worth > b->worth ? -1 : 1;
    return a->touch != b->touch ? (a->touch > b->touch) - (a->touch < b->touch) : a->colour - b->colour;
}

// A pixel that the other colour can no longer reach gets this one at once, before it is lost to both.
static void lay_stroke(wm_painting *painting, const stroke *by_touch, size_t touch, int colour) {
    paint_touch(painting, touch, colour);
    while (painting->pending_count > 0) {
        const size_t needy = painting->pending[--painting->pending_count];
        const stroke *best = NULL;
        FOR_TOUCHES_OVER(other, needy) {
            const stroke *own = &by_touch[2 * other.place + (size_t)colour];
            best = painting->blockers[colour][other.place] == 0 && (!best || own->worth > best->worth) ? own
                                                                                                       : best;
        }
        if (best && painting->colours[needy] == UNPAINTED)
            paint_touch(painting, best->touch, colour);
    }
}

wm_status wm_painting_trace(wm_painting *painting, const double *densities) {
    const size_t count = 2 * wm_pixel_count(&painting->touches);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    stroke *by_touch = NULL, *by_worth = NULL;
    WM_TAKE(&arena, by_touch, count);
    memset(painting->colours, UNPAINTED, wm_pixel_count(painting->pixels));
    for (size_t index = 0; index < count; index++) {
        stroke *own = &by_touch[index];
        *own = (stroke){0, index / 2, (int)(index % 2)};
        change_covers(painting, own->colour, own->touch, 1);
        FOR_PIXELS_UNDER(pixel, own->touch) {
            own->worth -= pow(densities[pixel.place] - own->colour, 2);
        }
    }
    WM_COPY(&arena, by_worth, by_touch, count);
    qsort(by_worth, count, sizeof *by_worth, best_first);
    for (const stroke *own = by_worth; own < by_worth + count; own++)
        if (painting->blockers[own->colour][own->touch] == 0)
            lay_stroke(painting, by_touch, own->touch, own->colour);
    return WM_OK;
}

// The gain for each pixel that it changes, or 0 if it would change one for the second time.
static double worth_of(const wm_painting *painting, const stroke *own, const double *slopes,
                       const unsigned char *before) {
    double gain = 0;
    FOR_PIXELS_UNDER(pixel, own->touch) {
        if (painting->colours[pixel.place] == own->colour)
            continue;
        if (before[pixel.place] == own->colour)
            return 0;
        gain += own->colour == SOLID ? slopes[pixel.place] : -slopes[pixel.place];
    }
    return gain / fmax(painting->blockers[own->colour][own->touch], 1);
}

// Takes it back if the other colour is left too narrow. Gives the pixels changed, without their images.
static size_t try_stroke(wm_painting *painting, const stroke *own) {
    size_t count = 0;
    FOR_PIXELS_UNDER(pixel, own->touch) {
        if (painting->colours[pixel.place] == own->colour)
            continue;
        painting->pending[count++] = pixel.place;
        paint_pixel(painting, pixel.place, own->colour);
    }
    if (painting->stranded == 0)
        return count;
    while (count > 0)
        paint_pixel(painting, painting->pending[--count], 1 - own->colour);
    return 0;
}

wm_status wm_painting_retouch(wm_painting *painting, const double *slopes, double budget, size_t *changed) {
    const size_t total = 2 * wm_pixel_count(&painting->touches);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    stroke *strokes = NULL;
    unsigned char *before = NULL;
    WM_TAKE(&arena, strokes, total);
    WM_COPY(&arena, before, painting->colours, wm_pixel_count(painting->pixels));
    size_t count = 0;
    for (size_t index = 0; index < total; index++) {
        stroke own = {0, index / 2, (int)(index % 2)};
        const int blockers = painting->blockers[own.colour][own.touch];
        if (blockers > 0 && blockers <= 1 + largest_move * (double)painting->bristle_count)
            own.worth = worth_of(painting, &own, slopes, before);
        if (own.worth > 0)
            strokes[count++] = own;
    }
    qsort(strokes, count, sizeof *strokes, best_first);
    *changed = 0;
    for (const stroke *own = strokes; own < strokes + count && (double)*changed < budget; own++)
        *changed += worth_of(painting, own, slopes, before) > own->worth / 2 ? try_stroke(painting, own) : 0;
    return WM_OK;
}

void wm_painting_restore(wm_painting *painting, const double *densities) {
    for (size_t pixel = 0; pixel < wm_pixel_count(painting->pixels); pixel++)
        set_colour(painting, pixel, densities[pixel] > 0.5);
}

void wm_painting_read(const wm_painting *painting, double *densities) {
    for (size_t pixel = 0; pixel < wm_pixel_count(painting->pixels); pixel++)
        densities[pixel] = painting->colours[pixel] == SOLID;
}
