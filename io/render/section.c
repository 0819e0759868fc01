#include "io/render/section.h"

#include <math.h>
#include <stdlib.h>

enum { BISECTIONS = 5 };

// A part that is thinner than a pixel is drawn a pixel wide, and not lost.
static bool covers(const wm_section *section, const wm_scene_part *part, const double place[3]) {
    const wm_shape *shape = part->shape;
    const wm_viewport *viewport = section->viewport;
    double point[3] = {place[0], place[1], place[2]};
    for (int axis = 0; axis < (shape->dimensions == 2 ? 2 : 3); axis++) {
        const double pixels = fabs(viewport->right[axis] + viewport->down[axis]),
                     middle = (shape->min[axis] + shape->max[axis]) / 2;
        if (pixels > 0 && (shape->max[axis] - shape->min[axis]) * pixels < 1 &&
            fabs(point[axis] - middle) * pixels <= 0.5)
            point[axis] = middle;
        if (point[axis] < shape->min[axis] || point[axis] > shape->max[axis])
            return false;
    }
    return wm_scene_part_contains(part, point);
}

static int substance_at(const wm_section *section, wm_spot spot) {
    double point[3];
    wm_viewport_unproject(section->viewport, spot, point);
    for (int axis = 0; axis < 3; axis++) {
        const double low = section->domain_min[axis], high = section->domain_max[axis],
                     inset = 1e-9 * (high - low);
        point[axis] = WM_MIN(WM_MAX(point[axis], low + inset), high - inset);
    }
    bool is_in_hole = false;
    for (size_t index = section->scene->parts.count; index-- > 0;) {
        const wm_scene_part *part = &section->scene->parts.items[index];
        if ((is_in_hole && !part->is_of_particles) || !covers(section, part, point))
            continue;
        if (part->kind != WM_PART_HOLE)
            return part->substance;
        is_in_hole = true;
    }
    return 0;
}

static wm_spot find_border(const wm_section *section, int substance, wm_spot inside, wm_spot outside) {
    for (int step = 0; step < BISECTIONS; step++) {
        const wm_spot middle = wm_spot_between(inside, outside, 0.5);
        *(substance_at(section, middle) == substance ? &inside : &outside) = middle;
    }
    return wm_spot_between(inside, outside, 0.5);
}

// Joins the borders on the sides of the square between four pixels' centres.
static wm_status trace_square(wm_section *section, wm_spot first, const int substances[4]) {
    const wm_spot corners[4] = {
        first, {first.x + 1, first.y}, {first.x + 1, first.y + 1}, {first.x, first.y + 1}};
    wm_spot borders[4], mean = {0};
    int count = 0;
    for (int side = 0; side < 4; side++) {
        if (substances[side] == substances[(side + 1) % 4])
            continue;
        borders[count] = find_border(section, substances[side], corners[side], corners[(side + 1) % 4]);
        mean = wm_spot_between(mean, borders[count], 1.0 / (count + 1));
        count++;
    }
    for (int index = 0; index < (count == 2 ? 1 : count); index++) {
        WM_APPEND(&section->outline, borders[index]);
        WM_APPEND(&section->outline, count == 2 ? borders[1] : mean);
    }
    return WM_OK;
}

wm_status wm_section_trace(wm_section *section) {
    const wm_area *area = &section->viewport->area;
    const int width = area->right - area->left;
    if (section->scene->parts.count == 0)
        return WM_OK;
    int *at = section->substances = calloc((size_t)width * (size_t)(area->bottom - area->top), sizeof *at);
    WM_TRY_MEMORY(at);
    for (int y = area->top; y < area->bottom; y++) {
        for (int x = area->left; x < area->right; x++, at++) {
            *at = substance_at(section, (wm_spot){x + 0.5, y + 0.5});
            if (x > area->left && y > area->top &&
                (at[-1] != *at || at[-width] != *at || at[-width - 1] != *at))
                WM_TRY(trace_square(section, (wm_spot){x - 0.5, y - 0.5},
                                    (int[]){at[-width - 1], at[-width], *at, at[-1]}));
        }
    }
    return WM_OK;
}

void wm_section_free(wm_section *section) {
    free(section->substances);
    free(section->outline.items);
    *section = (wm_section){0};
}

void wm_section_fill(const wm_section *section, wm_canvas *canvas) {
    const int *at = section->substances;
    if (!at)
        return;
    const wm_area *area = &section->viewport->area;
    for (int y = area->top; y < area->bottom; y++)
        for (int x = area->left; x < area->right; x++, at++)
            if (*at > 0)
                *wm_canvas_pixel(canvas, x, y) = section->scene->parts.items[*at - 1].colour;
}

void wm_section_outline(const wm_section *section, double width, wm_canvas *canvas) {
    for (size_t index = 0; index < section->outline.count; index += 2)
        wm_canvas_line(canvas, section->outline.items[index], section->outline.items[index + 1], width);
}
