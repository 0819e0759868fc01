// Fits each wave maker to the water in front of its body.
#include "engine/sph/physics/bodies/state.h"
#include "engine/util/log.h"

#include <math.h>
#include <string.h>

enum { MOST_GAUGE_LINES = 8, GROUP_SAMPLES = 1000 };
static const double spacings_between_gauge_lines = 8;

static wm_status find_gravity(const wm_sph *sph, const wm_wave_maker *maker, double *size) {
    const int up = sph->lattice.dimensions - 1;
    double gravity[3];
    wm_sph_central_gravity(sph->description, 0, gravity);
    *size = -gravity[up];
    if (!(*size > 0.99 * wm_vector_length(gravity)))
        return wm_refuse_at(maker->where, "a wave maker needs gravity along -%c", "xyz"[up]);
    return WM_OK;
}

// The middle of the face that the waves leave.
static void find_face(const wm_body *body, double face[3]) {
    const wm_heading heading = body->description->motion.wave_maker->direction;
    for (int axis = 0; axis < 3; axis++)
        face[axis] = (body->bulk.min[axis] + body->bulk.max[axis]) / 2;
    face[heading.axis] = heading.sign > 0 ? body->bulk.max[heading.axis] : body->bulk.min[heading.axis];
}

// McCowan's limit of height.
static wm_status check_solitary(const wm_sph *sph, const wm_paddle *paddle) {
    if (paddle->maker->height > 0.78 * paddle->depth)
        return wm_refuse_at(paddle->maker->where,
                            "a solitary wave breaks above a height of %.3g m in %.3g m of water",
                            0.78 * paddle->depth, paddle->depth);
    if (paddle->crest_time > sph->description->time.end.value)
        wm_warn(paddle->maker->where, "the crest leaves the paddle at %.4g s, after the run's end",
                paddle->crest_time);
    return WM_OK;
}

static wm_status check_focus(const wm_sph *sph, const wm_paddle *paddle) {
    const wm_wave_maker *maker = paddle->maker;
    const wm_setting *end = &sph->description->time.end;
    if (paddle->focus_distance <= 0)
        return wm_refuse_at(maker->focus.where, "the focus lies %.3g m behind the paddle's face",
                            fabs(paddle->focus_distance));
    if (paddle->crest_time < paddle->least_focus_time)
        return wm_refuse_at(maker->focus_time.where,
                            "the waves cannot reach the focus before %.3g s; give a later 'time', or none",
                            paddle->least_focus_time);
    if (paddle->crest_time > end->value)
        wm_warn(maker->focus.where, "the waves focus at %.4g s, after the run's end", paddle->crest_time);
    return WM_OK;
}

// Miche's limit of steepness, and Madsen's of the second order in shallow water.
static wm_status check_waves(const wm_sph *sph, const wm_paddle *paddle) {
    const wm_wave_maker *maker = paddle->maker;
    const double length = paddle->wavelength, spacing = sph->lattice.spacing;
    const double highest = 0.142 * length * tanh(2 * WM_PI * paddle->depth / length);
    if (length < 8 * spacing)
        return wm_refuse_at(maker->period.where,
                            "waves of this period are %.3g m long, which the spacing of %g m cannot carry",
                            length, spacing);
    // A group may be meant to break at its focus, but must leave the paddle whole.
    if (maker->height > highest)
        return wm_refuse_at(maker->where,
                            "waves of this period break above a height of %.3g m in %.3g m of water", highest,
                            paddle->depth);
    if (maker->is_second_order &&
        maker->height * length * length > 8 * WM_PI * WM_PI / 3 * pow(paddle->depth, 3))
        wm_warn(maker->where, "these waves are too long for their depth for the second order to hold");
    const double range = maker->height * (maker->is_focused ? 2 : 1);
    if (range > 0 && range < 4 * spacing)
        wm_warn(maker->where,
                "the waves are only %.2g spacings high, so they will fade quickly; use 4 or more",
                range / spacing);
    return maker->is_focused ? check_focus(sph, paddle) : WM_OK;
}

// A paddle cannot draw water past a side of the domain.
static void check_room(const wm_sph *sph, const wm_body *body, const double face[3]) {
    const wm_paddle *paddle = body->paddle;
    const wm_heading heading = paddle->maker->direction;
    double square = 0;
    for (int index = 0; index < paddle->component_count; index++)
        square += paddle->components[index].stroke * paddle->components[index].stroke;
    double stroke = sqrt(square) * (paddle->maker->is_irregular ? 2 : 1);
    for (int sample = 0; paddle->maker->is_focused && sample < GROUP_SAMPLES; sample++)
        stroke = fmax(stroke, -wm_paddle_stroke(paddle, (paddle->crest_time + paddle->period) * sample /
                                                            GROUP_SAMPLES));
    const double room = heading.sign > 0 ? face[heading.axis] - sph->description->domain_min[heading.axis]
                                         : sph->description->domain_max[heading.axis] - face[heading.axis];
    if (stroke > room && !sph->lattice.periodic[heading.axis])
        wm_warn(paddle->maker->where,
                "the paddle draws back by %.3g m, but its face is only %.3g m from the side of the domain",
                stroke, room);
}

// The lines span half the depth below and above the still level.
static void plan_gauge(wm_sph *sph, const wm_body *body, const double face[3], double level,
                       wm_body_constants *constants) {
    const wm_paddle *paddle = body->paddle;
    const wm_heading heading = paddle->maker->direction;
    const int up = sph->lattice.dimensions - 1;
    double foot[3];
    memcpy(foot, face, sizeof foot);
    constants->gauge_rise = sph->lattice.step[up] / 2;
    constants->gauge_rows = round(paddle->depth / constants->gauge_rise);
    constants->gauge_depth = paddle->depth / 2;
    constants->gauge_lines = 1;
    foot[heading.axis] += heading.sign * paddle->gauge_distance;
    foot[up] = level - constants->gauge_depth + constants->gauge_rise / 2;
    if (up == 2) {
        const int across = 1 - heading.axis;
        const double width = body->bulk.max[across] - body->bulk.min[across];
        constants->gauge_lines = fmin(
            fmax(floor(width / (spacings_between_gauge_lines * sph->lattice.spacing)), 1), MOST_GAUGE_LINES);
        constants->gauge_across[across] = width / constants->gauge_lines;
        foot[across] = body->bulk.min[across] + constants->gauge_across[across] / 2;
    }
    for (int axis = 0; axis < 3; axis++)
        constants->gauge_foot[axis] = foot[axis] - body->reference[axis];
    memcpy(constants->gains, paddle->gains, sizeof paddle->gains);
    wm_bodies_of(sph)->gauge_sites =
        WM_MAX(wm_bodies_of(sph)->gauge_sites, (size_t)(constants->gauge_rows * constants->gauge_lines));
}

static wm_status plan_paddle(wm_sph *sph, size_t index, const double water[2]) {
    wm_body *body = &wm_bodies_of(sph)->bodies[index];
    wm_body_constants *constants = &wm_bodies_of(sph)->constants[index];
    const wm_wave_maker *maker = body->description->motion.wave_maker;
    const int up = sph->lattice.dimensions - 1;
    const double bed = water[0], level = water[1], hinge = maker->hinge.given ? maker->hinge.value : bed;
    if (!(level > bed))
        return wm_refuse_at(
            maker->where,
            "no water touches the %c%c face of '%s'; fill up to it, or give the waves' 'direction'",
            maker->direction.sign > 0 ? '+' : '-', "xyz"[maker->direction.axis], body -> description -> name);
    if (hinge > level - sph->lattice.spacing)
        return wm_refuse_at(maker->hinge.where, "the hinge must lie under the still water level of %g m",
                            level);
    double face[3], forward[3] = {0}, upward[3] = {0};
    find_face(body, face);
    WM_TAKE(&sph->arena, body->paddle, 1);
    *body->paddle = (wm_paddle){.maker = maker,
                                .depth = level - bed,
                                .arm = maker->is_flap ? level - hinge : (double)INFINITY,
                                .gauge_distance = sph->lattice.support,
                                .focus_distance = maker->direction.sign *
                                                  (maker->focus.value - face[maker->direction.axis])};
    WM_TRY(find_gravity(sph, maker, &body->paddle->gravity));
    wm_paddle_design(body->paddle);
    WM_TRY(maker->is_solitary ? check_solitary(sph, body->paddle) : check_waves(sph, body->paddle));
    if (body->bulk.max[up] < level + maker->height / (maker->is_solitary || maker->is_focused ? 1 : 2))
        wm_warn(maker->where, "the waves will spill over the top of '%s'", body->description->name);
    check_room(sph, body, face);
    forward[maker->direction.axis] = maker->direction.sign;
    upward[up] = 1 / body->paddle->arm;
    if (maker->is_flap) {
        memcpy(body->reference, face, sizeof face);
        body->reference[up] = hinge;
        wm_cross(upward, forward, constants->stroke_tilt);
    } else {
        memcpy(constants->stroke_slide, forward, sizeof forward);
    }
    if (maker->absorbs)
        plan_gauge(sph, body, face, level, constants);
    return WM_OK;
}

wm_status wm_bodies_plan_paddles(wm_sph *sph) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    double(*points)[3], (*water)[2];
    size_t *indices, count = 0;
    WM_TAKE(&sph->arena, points, all->count);
    WM_TAKE(&sph->arena, water, all->count);
    WM_TAKE(&sph->arena, indices, all->count);
    for (size_t index = 0; index < all->count; index++) {
        const wm_wave_maker *maker = all->bodies[index].description->motion.wave_maker;
        if (!maker)
            continue;
        find_face(&all->bodies[index], points[count]);
        points[count][maker->direction.axis] +=
            maker->direction.sign * sph->lattice.step[maker->direction.axis] / 2;
        indices[count++] = index;
    }
    if (count > 0)
        WM_TRY(wm_bodies_measure_water(sph, (const double(*)[3])points, count, water));
    for (size_t paddle = 0; paddle < count; paddle++)
        WM_TRY(plan_paddle(sph, indices[paddle], water[paddle]));
    return WM_OK;
}
