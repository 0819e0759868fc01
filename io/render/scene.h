// What there is to draw of a case, in the same terms for both models.
#pragma once

#include "engine/case/case.h"
#include "engine/geometry/space/bounds.h"
#include "io/canvas/colours.h"

typedef enum wm_part_kind { WM_PART_FLUID, WM_PART_SOLID, WM_PART_HOLE } wm_part_kind;

// Later parts replace earlier ones. Parts of one substance have the same label, and no line between them.
typedef struct wm_scene_part {
    wm_part_kind kind;
    const char *label;
    const wm_shape *shape;
    wm_colour colour;
    int substance; // one more than the index of the first part with this label; 0 for a hole
    const struct wm_fdtd_sheet *sheet; // whose outline trims the shape; may be NULL
    const wm_bounds *within;           // its model's domain in a coupled case; otherwise NULL
    bool is_of_particles;              // the holes of the fields leave it whole
} wm_scene_part;

// A source or a probe: a point, line, plane or box within the domain.
typedef struct wm_scene_mark {
    const char *name;
    bool is_source;
    const char *kind; // for the legend, if it is neither a source nor a probe
    double min[3], max[3];
    double travel[3];        // the unit vector along which a wave travels; otherwise 0
    bool is_rigging;         // a joint, a spring or a line
    const double (*path)[3]; // of the last two, from end to end; their `min` and `max` are one point of it
    size_t path_count;
} wm_scene_mark;

typedef enum wm_side_look { WM_LOOK_WALL, WM_LOOK_PERIODIC, WM_LOOK_OPEN, WM_LOOK_ABSORBING } wm_side_look;

typedef struct wm_scene_side {
    const char *label;
    wm_side_look look;
    wm_colour colour;
} wm_scene_side;

// One model's domain.
typedef struct wm_scene_domain {
    bool is_of_fields;
    wm_bounds bounds;
    wm_scene_side sides[3][2];
} wm_scene_domain;

typedef struct wm_scene {
    int up_axis;
    WM_LIST(wm_scene_part) parts;
    WM_LIST(wm_scene_mark) marks;
    wm_scene_domain domains[2];
    int domain_count;
    size_t first_body; // the part that is the first body of an `sph` section
    wm_arena arena;
} wm_scene;

bool wm_scene_part_contains(const wm_scene_part *part, const double point[3]);

// Takes NULL for no case. The case must outlive the scene, which must not move. Free it after a failure too.
wm_status wm_scene_make(const wm_case *description, bool with_fluids, wm_scene *scene);
void wm_scene_free(wm_scene *scene);
