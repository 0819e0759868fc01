#include "engine/geometry/outlines/stroke.h"

#include "engine/util/scoped.h"

enum { PIECES_OF_ROUND_END = 32 };

typedef struct heading {
    double x, y;
} heading;

static heading heading_between(const double from[2], const double to[2]) {
    const double x = to[0] - from[0], y = to[1] - from[1], length = sqrt(x * x + y * y);
    return (heading){x / length, y / length};
}

static wm_status add_point(wm_numbers *loop, const double point[2], heading way, double ahead, double right) {
    WM_APPEND(loop, point[0] + ahead * way.x + right * way.y);
    WM_APPEND(loop, point[1] + ahead * way.y - right * way.x);
    return WM_OK;
}

static wm_status add_corner(wm_numbers *loop, const double point[2], heading in, heading out,
                            double half_width) {
    const double cosine = in.x * out.x + in.y * out.y, sine = in.x * out.y - in.y * out.x;
    if (cosine > -1e-9)
        return add_point(loop, point, in, half_width * sine / (1 + cosine), half_width);
    // On the inner side the loop goes by way of the point itself, so that it never winds backwards.
    const double reach = sine >= 0 ? half_width : 0;
    WM_TRY(add_point(loop, point, in, reach, half_width));
    WM_TRY(sine >= 0 ? WM_OK : add_point(loop, point, in, 0, 0));
    return add_point(loop, point, out, -reach, half_width);
}

// Goes along the right side to one end, and around that.
static wm_status add_side(const wm_stroke *stroke, double (*points)[2], size_t count, int end,
                          wm_numbers *loop) {
    const ptrdiff_t step = end ? 1 : -1;
    double(*at)[2] = end ? points + 1 : points + count - 2;
    for (size_t corner = 2; corner < count; corner++, at += step)
        WM_TRY(add_corner(loop, *at, heading_between(at[-step], *at), heading_between(*at, at[step]),
                          stroke->half_width));
    const heading way = heading_between(at[-step], *at);
    const int pieces = stroke->has_round_ends ? PIECES_OF_ROUND_END : 1;
    for (int piece = 0; piece <= pieces; piece++) {
        const double angle = WM_PI * piece / pieces, bulge = piece % pieces ? sin(angle) : 0;
        WM_TRY(add_point(loop, *at, way, stroke->extensions[end] + stroke->half_width * bulge,
                         stroke->half_width * cos(angle)));
    }
    return WM_OK;
}

wm_status wm_stroke_outline(const wm_stroke *stroke, double (*points)[2], size_t count,
                            wm_segments *segments) {
    size_t distinct = WM_MIN(count, 1);
    for (size_t index = 1; index < count; index++)
        if (points[index][0] != points[distinct - 1][0] || points[index][1] != points[distinct - 1][1]) {
            points[distinct][0] = points[index][0];
            points[distinct++][1] = points[index][1];
        }
    if (distinct < 2 || stroke->half_width == 0)
        return WM_OK;
    WM_SCOPED(wm_list_free) wm_numbers loop = {0};
    WM_TRY(add_side(stroke, points, distinct, 1, &loop));
    WM_TRY(add_side(stroke, points, distinct, 0, &loop));
    return wm_segments_add_loop(segments, (const double(*)[2])loop.items, loop.count / 2);
}
