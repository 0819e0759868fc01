#include "engine/numerics/brush.h"

#include "engine/util/scoped.h"

#include <math.h>

enum { VOID, SOLID, UNPAINTED, MOST_IMAGES = 8 };
// A retouch may change this share of a brush; more would be too far from the derivative.
static const double largest_move = 0.15;
// A misfit of less than this in level is rounded off.
static const double gentle_level = 0.02;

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
    if (colour != UNPAINTED)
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

typedef struct tracer {
    wm_painting *painting;
    const double *densities;
    const stroke *by_touch;
    size_t *painted, painted_count; // by the present stroke, without their images
    double cost;                    // of those, in pixels of the wrong colour
} tracer;

static void paint_touch(tracer *self, const stroke *own) {
    wm_painting *painting = self->painting;
    FOR_PIXELS_UNDER(pixel, own->touch) {
        if (painting->colours[pixel.place] != UNPAINTED)
            continue;
        self->painted[self->painted_count++] = pixel.place;
        self->cost += fmax(2 * fabs(self->densities[pixel.place] - own->colour) - 1, 0);
        paint_pixel(painting, pixel.place, own->colour);
    }
}

// A pixel that the other colour can no longer reach gets this one at once, before it is lost to both. That
// can spread far, so all is taken back if it costs too much.
static void lay_stroke(tracer *self, const stroke *own, double allowance) {
    wm_painting *painting = self->painting;
    self->painted_count = 0;
    self->cost = 0;
    paint_touch(self, own);
    while (painting->pending_count > 0 && self->cost <= allowance) {
        const size_t needy = painting->pending[--painting->pending_count];
        const stroke *best = NULL;
        for (walk other = walk_from(painting, needy, -1);
             painting->colours[needy] == UNPAINTED && walk_on(&other);) {
            const stroke *choice = &self->by_touch[2 * other.place + (size_t)own->colour];
            if (painting->blockers[own->colour][other.place] == 0 && (!best || choice->worth > best->worth))
                best = choice;
        }
        if (best)
            paint_touch(self, best);
    }
    painting->pending_count = 0;
    while (self->cost > allowance && self->painted_count > 0)
        paint_pixel(painting, self->painted[--self->painted_count], UNPAINTED);
}

static void wipe(wm_painting *painting) {
    const size_t pixels = wm_pixel_count(painting->pixels), touches = wm_pixel_count(&painting->touches);
    memset(painting->colours, UNPAINTED, pixels);
    painting->stranded = painting->pending_count = 0;
    for (int colour = 0; colour < 2; colour++) {
        memset(painting->blockers[colour], 0, touches * sizeof(int));
        memset(painting->covers[colour], 0, pixels * sizeof(int));
        for (size_t touch = 0; touch < touches; touch++)
            change_covers(painting, colour, touch, 1);
    }
}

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
    WM_TAKE(arena, painting->pending, 2 * wm_pixel_count(pixels));
    WM_TAKE(arena, painting->weakest, 2 * wm_pixel_count(&painting->touches));
    for (int colour = 0; colour < 2; colour++) {
        WM_TAKE(arena, painting->blockers[colour], wm_pixel_count(&painting->touches));
        WM_TAKE(arena, painting->covers[colour], wm_pixel_count(pixels));
    }
    wipe(painting);
    return WM_OK;
}

wm_status wm_painting_trace(wm_painting *painting, const double *densities) {
    const size_t count = 2 * wm_pixel_count(&painting->touches);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    stroke *by_touch = NULL, *by_worth = NULL;
    WM_TAKE(&arena, by_touch, count);
    wipe(painting);
    for (size_t index = 0; index < count; index++) {
        stroke *own = &by_touch[index];
        *own = (stroke){0, index / 2, (int)(index % 2)};
        FOR_PIXELS_UNDER(pixel, own->touch) {
            own->worth -= pow(densities[pixel.place] - own->colour, 2);
        }
    }
    WM_COPY(&arena, by_worth, by_touch, count);
    qsort(by_worth, count, sizeof *by_worth, best_first);
    tracer self = {painting, densities, by_touch, NULL, 0, 0};
    WM_TAKE(&arena, self.painted, wm_pixel_count(painting->pixels));
    for (int pass = -2; memchr(painting->colours, UNPAINTED, wm_pixel_count(painting->pixels)); pass++) {
        const double allowance = pass < -1 ? 0 : ldexp(1, pass);
        for (const stroke *own = by_worth; own < by_worth + count; own++)
            if (painting->blockers[own->colour][own->touch] == 0)
                lay_stroke(&self, own, allowance);
    }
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

// The pixel under a touch that lies deepest in the other colour.
static size_t find_weakest(wm_painting *painting, size_t touch, int colour, const double *levels) {
    size_t *known = &painting->weakest[2 * touch + (size_t)colour];
    if (*known == SIZE_MAX)
        FOR_PIXELS_UNDER(pixel, touch) {
            const bool is_weaker =
                *known == SIZE_MAX || (colour == SOLID ? levels[pixel.place] < levels[*known]
                                                       : levels[pixel.place] > levels[*known]);
            *known = is_weaker ? pixel.place : *known;
        }
    return *known;
}

// A stranded pixel can cross to the other colour, or the touch that is nearest to clear can become so. It
// costs half the harmonic mean of those two changes of level.
double wm_painting_misfit(wm_painting *painting, const double *levels, double weight, double *slopes) {
    double sum = 0;
    wm_painting_restore(painting, levels);
    memset(painting->weakest, 0xff, 2 * wm_pixel_count(&painting->touches) * sizeof(size_t));
    for (size_t pixel = 0; pixel < wm_pixel_count(painting->pixels); pixel++) {
        const int colour = painting->colours[pixel];
        if (painting->covers[colour][pixel] > 0)
            continue;
        const double sign = colour == SOLID ? 1 : -1, own = sign * (levels[pixel] - 0.5);
        double other = INFINITY;
        size_t blocker = pixel;
        FOR_TOUCHES_OVER(touch, pixel) {
            const size_t weakest = find_weakest(painting, touch.place, colour, levels);
            if (sign * (0.5 - levels[weakest]) < other) {
                other = sign * (0.5 - levels[weakest]);
                blocker = weakest;
            }
        }
        const double both = own + other + gentle_level;
        sum += own * other / both;
        slopes[pixel] += weight * sign * other * (other + gentle_level) / (both * both);
        slopes[blocker] -= weight * sign * own * (own + gentle_level) / (both * both);
    }
    return sum;
}

void wm_painting_read(const wm_painting *painting, double *densities) {
    for (size_t pixel = 0; pixel < wm_pixel_count(painting->pixels); pixel++)
        densities[pixel] = painting->colours[pixel] == SOLID;
}
