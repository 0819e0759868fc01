#include "io/render/viewport.h"

#include <math.h>

// In ems.
static const double left_room = 5.2, top_room = 2.8, bottom_room = 3.9;
static const double longest_true_aspect = 10;

static double length_of(const wm_viewport *viewport, int axis) {
    return viewport->max[axis] - viewport->min[axis];
}

static wm_status choose_box(const wm_viewport_request *request, wm_viewport *viewport) {
    const wm_view *view = request->view;
    for (int axis = 0; axis < request->dimensions; axis++) {
        viewport->min[axis] = view->has_box ? view->min[axis] : request->min[axis];
        viewport->max[axis] = view->has_box ? view->max[axis] : request->max[axis];
        viewport->centre[axis] = (viewport->min[axis] + viewport->max[axis]) / 2;
        if (!(length_of(viewport, axis) > 1e-100 && length_of(viewport, axis) < 1e100))
            return wm_refuse("the box to draw has no usable length along %c", "xyz"[axis]);
    }
    if (request->dimensions == 2 && (view->has_slice || view->has_angles))
        return wm_refuse("--slice and --view are for 3-D, and this is 2-D");
    viewport->is_flat = request->dimensions == 2 || view->has_slice;
    if (!viewport->is_flat) {
        viewport->up = request->up_axis;
        viewport->across = (viewport->up + 1) % 3;
        viewport->normal = (viewport->up + 2) % 3;
        return WM_OK;
    }
    const int normal = viewport->normal = view->has_slice ? view->slice_axis : 2;
    viewport->up = request->up_axis != normal ? request->up_axis : normal == 2 ? 1 : 2;
    viewport->across = 3 - normal - viewport->up;
    if (view->has_slice_place)
        viewport->centre[normal] = view->slice_place;
    if (!(viewport->centre[normal] >= viewport->min[normal] &&
          viewport->centre[normal] <= viewport->max[normal]))
        return wm_refuse("the slice lies outside the domain, where %c runs from %g to %g m", "xyz"[normal],
                         viewport -> min[normal], viewport -> max[normal]);
    return WM_OK;
}

// The azimuth is the viewer's, counted from the first level axis towards the second.
static void aim(const wm_view *view, wm_viewport *viewport) {
    if (viewport->is_flat) {
        viewport->right[viewport->across] = viewport->toward[viewport->normal] = 1;
        viewport->down[viewport->up] = -1;
        return;
    }
    const double azimuth = view->has_angles ? view->azimuth : -122 * WM_PI / 180,
                 elevation = view->has_angles ? view->elevation : 24 * WM_PI / 180;
    const double level[2] = {cos(azimuth), sin(azimuth)};
    const int axes[2] = {viewport->across, viewport->normal};
    for (int index = 0; index < 2; index++) {
        viewport->right[axes[index]] = index == 0 ? -level[1] : level[0];
        viewport->toward[axes[index]] = level[index] * cos(elevation);
        viewport->down[axes[index]] = level[index] * sin(elevation);
    }
    viewport->toward[viewport->up] = sin(elevation);
    viewport->down[viewport->up] = -cos(elevation);
}

wm_status wm_viewport_plan(const wm_viewport_request *request, wm_viewport *viewport) {
    const int width = request->view->width > 0 ? request->view->width : WM_DEFAULT_PICTURE_WIDTH;
    *viewport = (wm_viewport){.em = fmax(width / 62.0, fmin(13, width / 36.0))};
    WM_TRY(choose_box(request, viewport));
    aim(request->view, viewport);
    double span[2] = {0};
    for (int axis = 0; axis < 3; axis++) {
        span[0] += fabs(viewport->right[axis]) * length_of(viewport, axis);
        span[1] += fabs(viewport->down[axis]) * length_of(viewport, axis);
    }
    const double em = viewport->em, side = (request->side_room + (viewport->is_flat ? 0 : 2)) * em;
    double aspect = span[0] / span[1];
    if (viewport->is_flat && fabs(log(aspect)) > log(longest_true_aspect))
        aspect = aspect > 1 ? 4 : 0.5;
    const double across = fmin(width - left_room * em - side, 0.62 * width * aspect);
    const int area_width = (int)fmax(round(across), 2), area_height = (int)fmax(round(across / aspect), 2);
    const double spare = fmax(request->least_height * em - area_height, 0);
    const double narrow = fmax(0.5 * width - (left_room * em + area_width + side), 0);
    viewport->area.left = (int)(left_room * em + narrow / 2);
    viewport->area.top = (int)(top_room * em + spare / 2);
    viewport->area.right = viewport->area.left + area_width;
    viewport->area.bottom = viewport->area.top + area_height;
    viewport->width = WM_MIN(width, (int)ceil(left_room * em + narrow + area_width + side + 0.5));
    viewport->height = viewport->area.bottom + (int)(bottom_room * em + spare / 2);
    const double scale = across / span[0];
    for (int axis = 0; axis < 3; axis++) {
        viewport->right[axis] *= viewport->is_flat ? area_width / span[0] : scale;
        viewport->down[axis] *= viewport->is_flat ? area_height / span[1] : scale;
        viewport->toward[axis] *= scale;
    }
    return WM_OK;
}

bool wm_viewport_shows(const wm_viewport *viewport, const double point[3], double margin) {
    for (int axis = 0; axis < 3; axis++)
        if (!(point[axis] >= viewport->min[axis] - margin && point[axis] <= viewport->max[axis] + margin))
            return false;
    return !viewport->is_flat || fabs(point[viewport->normal] - viewport->centre[viewport->normal]) <= margin;
}

void wm_viewport_unproject(const wm_viewport *viewport, wm_spot spot, double point[3]) {
    const wm_spot middle = wm_viewport_middle(viewport);
    const double across = (spot.x - middle.x) / wm_dot(viewport->right, viewport->right),
                 down = (spot.y - middle.y) / wm_dot(viewport->down, viewport->down);
    for (int axis = 0; axis < 3; axis++)
        point[axis] = viewport->centre[axis] + across * viewport->right[axis] + down * viewport->down[axis];
}

wm_spot wm_viewport_corner(const wm_viewport *viewport, const double min[3], const double max[3],
                           int corner) {
    const double point[3] = {(corner & 1 ? max : min)[0], (corner & 2 ? max : min)[1],
                             (corner & 4 ? max : min)[2]};
    return wm_viewport_project(viewport, point, NULL);
}

wm_area wm_viewport_cover(const wm_viewport *viewport, const double min[3], const double max[3]) {
    const wm_area *area = &viewport->area;
    wm_area cover = {area->right, area->bottom, area->left, area->top};
    for (int corner = 0; corner < 8; corner++) {
        const wm_spot spot = wm_viewport_corner(viewport, min, max, corner);
        cover.left = wm_clamp(spot.x - 1, area->left, cover.left);
        cover.top = wm_clamp(spot.y - 1, area->top, cover.top);
        cover.right = wm_clamp(spot.x + 2, cover.right, area->right);
        cover.bottom = wm_clamp(spot.y + 2, cover.bottom, area->bottom);
    }
    return cover;
}

void wm_viewport_face(const wm_viewport *viewport, wm_canvas *canvas, const double min[3],
                      const double max[3], int axis, int end) {
    const int first = 1 << (axis + 1) % 3, second = 1 << (axis + 2) % 3;
    const int corners[4] = {0, first, first | second, second};
    wm_spot spots[4];
    for (int index = 0; index < 4; index++)
        spots[index] = wm_viewport_corner(viewport, min, max, corners[index] | end << axis);
    wm_canvas_polygon(canvas, spots, 4);
}
