// Openings: what their files share. A buffer is fed along *lines*, which run through a lattice in the
// opening's plane.
#pragma once

#include "engine/sph/physics/fluid/fluid.h"

// What kernels know of an opening, among the case's constants. Places are in the casing's coordinates.
#define WM_OPENING_NUMBERS(FIELD)                                                                            \
    FIELD(CENTER, center, 3) /* from coordinate 0 */                                                         \
    FIELD(AXES, axes, 9)                                                                                     \
    FIELD(LOW, low, 3) /* these two bound the bore, and end within the casing */                             \
    FIELD(HIGH, high, 2)                                                                                     \
    FIELD(LINE_START, line_start, 2)                                                                         \
    FIELD(LINES_PER_METRE, lines_per_metre, 2)                                                               \
    FIELD(LINE_COUNTS, line_counts, 2)                                                                       \
    FIELD(PITCH, pitch, 1) /* between the particles of a line */                                             \
    FIELD(DEPTH, depth, 1)                                                                                   \
    FIELD(KIND, kind, 1)                                                                                     \
    FIELD(TABLE, table, 2)             /* what one gives at the start of the step, and its rate */           \
    FIELD(FACTOR, factor, 1)           /* from what is given to the speed */                                 \
    FIELD(GRADIENT, gradient, 1)       /* what the buffer adds to that of the given pressure */              \
    FIELD(MEAN_SQUARE, mean_square, 1) /* of the speed with which liquid enters */

#define WM_OPENING_FIELD(NAME, name, count) double name[count];
typedef struct wm_opening_numbers {
    WM_OPENING_NUMBERS(WM_OPENING_FIELD)
} wm_opening_numbers;

// As in kernels/sph/physics/openings/tally.cl.
enum {
    WM_SUM_HELD,
    WM_SUM_FLOW,
    WM_SUM_AREA,
    WM_SUM_INFLOW_SQUARED,
    WM_SUM_AREA_AHEAD,
    WM_SUM_CORE_AHEAD,
    WM_SUM_EXCESS_AHEAD,
    WM_SUM_FRICTION,
    WM_SUM_REMOVED,
    WM_OPENING_SUMS
};

typedef struct wm_opening_line {
    double mouth[3]; // where it meets the plane
    size_t cell;     // in the lattice of lines
} wm_opening_line;

// It is saved as doubles, which hold these counts exactly.
typedef struct wm_opening_state {
    double born, added; // the second is less those that were removed
    double
        held_at_start; // so that the particles which have entered are this, plus `added`, less those held now
    double wanted;     // the volume that a flow rate should have brought
    double factor, gradient, mean_square;
} wm_opening_state;

typedef struct wm_opening_plan {
    const wm_opening *description;
    wm_opening_numbers numbers;
    wm_opening_line *lines; // those that no body blocks, from the lowest up
    size_t line_count, first_cell;
    double line_area;
    double width;   // of its wetted part for each height; infinite if it has no height, or nothing falls
    double surface; // of the fluid before it at the start
    bool starts_full;
    wm_opening_state *state;
} wm_opening_plan;

typedef struct wm_sph_openings {
    wm_opening_plan *plans;
    wm_opening_state *states;
    size_t count, cell_count, first_number;
    wm_buffer **sums, **depths; // of each subdomain
} wm_sph_openings;

extern const wm_sph_feature wm_sph_openings_feature;

static inline wm_sph_openings *wm_openings_of(const wm_sph *sph) {
    return wm_sph_state(sph, &wm_sph_openings_feature);
}

#define WM_FOR_OPENINGS(plan, sph)                                                                           \
    for (wm_opening_plan * (plan) = wm_openings_of(sph)->plans;                                              \
         (plan) < wm_openings_of(sph)->plans + wm_openings_of(sph)->count; (plan)++)

// ---- lines.c

wm_status wm_opening_lay_lines(wm_sph *sph, wm_opening_plan *plan);
// This far behind the mouth.
wm_point wm_opening_point(const wm_opening_plan *plan, const double mouth[3], double depth);
// Whether one of the case's fluids stands before the mouth of a line.
bool wm_opening_starts_wet(const wm_sph *sph, const wm_opening_plan *plan, const double mouth[3]);
// That its buffer takes behind it.
double wm_opening_room(const wm_sph *sph, const wm_opening_plan *plan);
// Along the last axis, downwards.
double wm_opening_gravity(const wm_sph *sph, double time);

// ---- feeding.c

// The least wetted area that carries this flow.
double wm_opening_critical_area(const wm_sph *sph, const wm_opening_plan *plan, double flow, double time);
// Queues the sums of one opening. With `depths` it also removes the particles that have left.
wm_status wm_opening_tally(const wm_sph *sph, const wm_sph_subdomain *sub, const wm_opening_plan *plan,
                           wm_buffer *sums, size_t slot, wm_buffer *depths);
// Gives the kernels the numbers that change.
wm_status wm_openings_publish(wm_sph *sph);
// Fills what the case's fluids leave empty of the buffers. Without a `batch` it only counts.
wm_status wm_openings_fill_buffers(const wm_sph *sph, wm_sph_batch *batch, size_t *count);
wm_status wm_openings_start(wm_sph *sph);
wm_status wm_openings_feed(wm_sph *sph);
