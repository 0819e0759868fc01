// The layout of a picture, and the parallel projection from space onto it.
#pragma once

#include "engine/geometry/space/vector.h"
#include "io/canvas/lettering.h"

enum { WM_DEFAULT_PICTURE_WIDTH = 1400 };

// How the user wants to look at things. `{0}` leaves all of it to us.
typedef struct wm_view {
    int width; // of the picture, at most
    bool has_slice, has_slice_place, has_angles, has_box;
    int slice_axis;
    double slice_place;
    double azimuth, elevation; // radians
    double min[3], max[3];
} wm_view;

typedef struct wm_viewport {
    int width, height;
    double em;    // the size of text, which all other sizes follow
    wm_area area; // where the box is drawn
    double min[3], max[3];
    // A flat viewport shows the plane through `centre`. Any other shows the box from a direction.
    bool is_flat;
    int across, up, normal; // axes; in a view from a direction, `normal` is the second level one
    double centre[3];
    double right[3], down[3], toward[3]; // orthogonal, in pixels for each metre
} wm_viewport;

typedef struct wm_viewport_request {
    const wm_view *view;
    int dimensions;
    const double *min, *max;
    int up_axis;
    double side_room;    // kept free at the right, in ems
    double least_height; // in ems
} wm_viewport_request;

wm_status wm_viewport_plan(const wm_viewport_request *request, wm_viewport *viewport);

static inline wm_spot wm_viewport_middle(const wm_viewport *viewport) {
    return (wm_spot){(viewport->area.left + viewport->area.right) / 2.0,
                     (viewport->area.top + viewport->area.bottom) / 2.0};
}

// The depth is in pixels and grows towards the viewer. It may be NULL.
static inline wm_spot wm_viewport_project(const wm_viewport *viewport, const double point[3], double *depth) {
    const double offset[3] = {point[0] - viewport->centre[0], point[1] - viewport->centre[1],
                              point[2] - viewport->centre[2]};
    const wm_spot middle = wm_viewport_middle(viewport);
    if (depth)
        *depth = wm_dot(offset, viewport->toward);
    return (wm_spot){middle.x + wm_dot(offset, viewport->right), middle.y + wm_dot(offset, viewport->down)};
}

// Whether the point lies in the box, or on a flat viewport's part of its plane, give or take the margin.
bool wm_viewport_shows(const wm_viewport *viewport, const double point[3], double margin);
// The point at depth 0.
void wm_viewport_unproject(const wm_viewport *viewport, wm_spot spot, double point[3]);
// Bit a of `corner` picks the high end of axis a.
wm_spot wm_viewport_corner(const wm_viewport *viewport, const double min[3], const double max[3], int corner);
// The pixels of the viewport's area that a box may cover.
wm_area wm_viewport_cover(const wm_viewport *viewport, const double min[3], const double max[3]);
// Adds ink for one face of a box.
void wm_viewport_face(const wm_viewport *viewport, wm_canvas *canvas, const double min[3],
                      const double max[3], int axis, int end);

// The width of a thin line: a whole number of pixels, so that it is sharp.
static inline double wm_viewport_hairline(const wm_viewport *viewport) {
    return wm_clamp(viewport->em / 18 + 0.5, 1, 100);
}
