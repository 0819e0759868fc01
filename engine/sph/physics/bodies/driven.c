// The poses of bodies whose motion is prescribed, found on the host in double precision.
#include "engine/sph/physics/bodies/state.h"
#include "engine/util/log.h"

#include <math.h>

// The motion is checked at this many times over the run.
enum { SPEED_SAMPLES = 4096 };

static double change_at(const wm_history *history, double time) {
    return wm_history_value(history, NULL, time) - wm_history_value(history, NULL, 0);
}

static void place_by_histories(const wm_prescribed_motion *motion, double time, wm_body_pose *pose) {
    for (int axis = 0; axis < 3; axis++)
        pose->shift[axis] = change_at(&motion->displacement[axis], time);
    for (int part = 0; part < (motion->has_axis ? 1 : 3); part++) {
        const double angle = change_at(&motion->rotation[part], time);
        double rotation[3], turn[4];
        for (int axis = 0; axis < 3; axis++)
            rotation[axis] = angle * (motion->has_axis ? motion->axis[axis] : axis == part);
        wm_turn_about(rotation, turn);
        wm_turn_product(turn, pose->turn, pose->turn);
        pose->winding += rotation[2];
    }
}

static void place_paddle(const wm_paddle *paddle, const wm_body_constants *constants, double stroke,
                         wm_body_pose *pose) {
    const double arc = paddle->maker->is_flap ? paddle->arm * atan(stroke / paddle->arm) : 0;
    double rotation[3];
    for (int axis = 0; axis < 3; axis++) {
        pose->shift[axis] = stroke * constants->stroke_slide[axis];
        rotation[axis] = arc * constants->stroke_tilt[axis];
    }
    wm_turn_about(rotation, pose->turn);
    pose->winding = rotation[2];
}

// Without its rates.
static wm_body_pose place_at(const wm_body *body, const wm_body_constants *constants, double time,
                             bool with_elevation) {
    wm_body_pose pose = {.turn[3] = 1};
    const wm_paddle *paddle = body->paddle;
    if (!paddle) {
        place_by_histories(body->description->motion.prescribed, time, &pose);
        return pose;
    }
    const double start = paddle->maker->ramp > 0 ? 0 : wm_paddle_stroke(paddle, 0);
    const double stroke = wm_paddle_stroke(paddle, time) - start;
    place_paddle(paddle, constants, stroke, &pose);
    if (with_elevation && paddle->maker->absorbs)
        pose.elevation = wm_paddle_elevation(paddle, time, stroke);
    return pose;
}

// Differences also serve where the motion has a kink. They never reach before the start.
void wm_body_driven_pose(const wm_body *body, const wm_body_constants *constants, double time,
                         double interval, wm_body_pose *pose) {
    *pose = place_at(body, constants, time, true);
    const double middle = fmax(time, interval);
    const wm_body_pose before = place_at(body, constants, middle - interval, false),
                       now = middle == time ? *pose : place_at(body, constants, middle, false),
                       after = place_at(body, constants, middle + interval, false);
    double turned_before[3], turned_after[3];
    wm_turn_difference(now.turn, before.turn, turned_before);
    wm_turn_difference(after.turn, now.turn, turned_after);
    for (int axis = 0; axis < 3; axis++) {
        const double moved_before = now.shift[axis] - before.shift[axis],
                     moved_after = after.shift[axis] - now.shift[axis];
        pose->acceleration[axis] = (moved_after - moved_before) / (interval * interval);
        pose->angular_acceleration[axis] = (turned_after[axis] - turned_before[axis]) / (interval * interval);
        pose->velocity[axis] =
            (moved_before + moved_after) / (2 * interval) + (time - middle) * pose->acceleration[axis];
        pose->spin[axis] = (turned_before[axis] + turned_after[axis]) / (2 * interval) +
                           (time - middle) * pose->angular_acceleration[axis];
    }
}

// It is highest at a corner of the bounding box.
double wm_body_highest_speed(const wm_body *body, const wm_body_pose *pose) {
    double highest = 0;
    for (int corner = 0; corner < 8; corner++) {
        double lever[3], arm[3], velocity[3];
        for (int axis = 0; axis < 3; axis++)
            lever[axis] =
                (corner >> axis & 1 ? body->bulk.max : body->bulk.min)[axis] - body->reference[axis];
        wm_turn_apply(pose->turn, lever, arm);
        wm_cross(pose->spin, arm, velocity);
        for (int axis = 0; axis < 3; axis++)
            velocity[axis] += pose->velocity[axis];
        if (!isfinite(wm_vector_length(velocity) + wm_vector_length(pose->shift)))
            return NAN;
        highest = fmax(highest, wm_vector_length(velocity));
    }
    return highest;
}

static void warn_of_history(const wm_sph *sph, const wm_history *history, double scale) {
    const double start = wm_history_value(history, NULL, 0);
    if (fabs(start) * scale > 0.1 * sph->lattice.spacing)
        wm_warn(history->where,
                "this is %g at t = 0; the body starts where it is drawn, and follows the change", start);
    wm_history_check_times(history, sph->description->time.end.value);
}

typedef struct driven_body {
    const wm_body *body;
    const wm_body_constants *constants;
    double length, speed; // of the domain, and the body's highest
} driven_body;

static double mean_speed(const void *context, double time, double interval) {
    const driven_body *driven = context;
    wm_body_pose pose;
    wm_body_driven_pose(driven->body, driven->constants, time - interval / 2, interval / 2, &pose);
    return wm_body_highest_speed(driven->body, &pose);
}

// A closed space rings unless sound goes there and back within the time that the body takes to get up to
// speed. This is the speed whose tenfold does so, up to a limit for a sudden start.
static double ringing_speed(const void *context, double time, double interval) {
    const driven_body *driven = context;
    wm_body_pose pose;
    wm_body_driven_pose(driven->body, driven->constants, time - interval / 2, interval / 2, &pose);
    return fmin(0.2 * driven->length * wm_vector_length(pose.acceleration) / driven->speed,
                6 * driven->speed);
}

static bool starts_dry(const wm_sph *sph, const wm_body *body) {
    double wet = 0, all = 0;
    for (size_t index = 0; index < sph->fit->facets.count; index++) {
        const wm_sph_facet *facet = &sph->fit->facets.items[index];
        if (&sph->description->sph->bodies[facet->body] == body->description) {
            all += facet->area;
            wet += wm_sph_facet_is_wet(sph->fit, facet) ? facet->area : 0;
        }
    }
    return wet < 0.02 * all;
}

// Where a body slams into a surface, the edge of the water runs along it much faster than the body moves.
static double expected_speed(const wm_sph *sph, const wm_body *body, const wm_body_constants *constants) {
    driven_body driven = {body, constants, wm_sph_longest_edge(sph->description), 0};
    driven.speed = wm_sph_speed_ahead(sph->description, mean_speed, &driven);
    return sph->survey.has_free_surface
               ? (starts_dry(sph, body) ? 1.5 : 1) * driven.speed
               : fmax(driven.speed, wm_sph_speed_ahead(sph->description, ringing_speed, &driven));
}

wm_status wm_bodies_plan_driven(wm_sph *sph, size_t index) {
    const wm_body *body = &wm_bodies_of(sph)->bodies[index];
    const wm_body_constants *constants = &wm_bodies_of(sph)->constants[index];
    const wm_prescribed_motion *motion = body->description->motion.prescribed;
    const double interval = sph->description->time.end.value / SPEED_SAMPLES;
    for (int sample = 0; sample < SPEED_SAMPLES; sample++) {
        wm_body_pose pose;
        wm_body_driven_pose(body, constants, (sample + 0.5) * interval, interval / 2, &pose);
        const double speed = wm_body_highest_speed(body, &pose);
        if (isnan(speed))
            return wm_refuse_at(body->description->where,
                                "the motion of '%s' has no finite value near t = %.4g s",
                                body->description->name, sample * interval);
        // A jump keeps its size in a much shorter time.
        if (speed * interval > sph->lattice.spacing && motion) {
            double fastest = 0;
            for (int part = 0; part < 16; part++) {
                wm_body_driven_pose(body, constants, (sample + (part + 0.5) / 16) * interval, interval / 32,
                                    &pose);
                fastest = fmax(fastest, wm_body_highest_speed(body, &pose));
            }
            if (fastest > 15 * speed)
                return wm_refuse_at(body->description->where,
                                    "the motion of '%s' jumps near t = %.4g s; a body must move continuously",
                                    body->description->name, sample * interval);
        }
    }
    sph->survey.highest_speed = fmax(sph->survey.highest_speed, expected_speed(sph, body, constants));
    for (int axis = 0; motion && axis < 3; axis++) {
        warn_of_history(sph, &motion->displacement[axis], 1);
        warn_of_history(sph, &motion->rotation[axis], constants->radius);
    }
    return WM_OK;
}
