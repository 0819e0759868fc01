// How the bodies of an `sph` section move, and what makes and absorbs waves. Points are where they lie at the
// start. In 2-D every rotation is about z, and masses and forces are per metre.
#pragma once

#include "engine/case/history.h"

typedef struct wm_prescribed_motion {
    wm_history displacement[3];
    wm_history rotation[3]; // about x, then y, then z; with an axis, the first is the angle about that
    bool has_axis, has_pivot;
    double axis[3]; // of length 1
    double pivot[3];
} wm_prescribed_motion;

// Bit `axis` of a mask of freedoms is the translation along it, and this is the first of the rotations.
enum { WM_FIRST_ROTATION = 3, WM_FREEDOMS = 6 };

typedef struct wm_free_body {
    wm_setting density, mass; // one of them is given
    bool has_center, has_inertia, has_pivot;
    double center[3];
    double inertia[3][3]; // about the centre of mass
    double pivot[3];
    unsigned
        locked; // a mask of freedoms; in 2-D it has those out of the plane, and with a pivot all translations
    double velocity[3], angular_velocity[3];
    double release; // the time until which it is held
    double restitution, friction;
} wm_free_body;

#define WM_NO_BODY SIZE_MAX

// What a line with mass has besides. In 2-D there is one such line in each metre.
typedef struct wm_cable {
    double mass_per_length, diameter;
    double drag, axial_drag, added_mass; // coefficients
    double friction;                     // on the bed
    size_t node_count;
} wm_cable;

// A spring or a mooring line, from a free body to the ground or to another body.
typedef struct wm_link {
    const char *name;
    wm_location where;
    bool goes_slack;
    size_t bodies[2]; // the second may be WM_NO_BODY
    double points[2][3];
    double length, stiffness, damping;
    const wm_cable *cable; // NULL if it is straight and has no mass
} wm_link;

typedef enum wm_joint_kind { WM_JOINT_HINGE, WM_JOINT_SLIDER, WM_JOINT_BALL, WM_JOINT_FIXED } wm_joint_kind;

// Its travel is the angle or the displacement of the first body against the second, from the start. In 2-D a
// ball is a hinge.
typedef struct wm_joint {
    const char *name;
    wm_location where;
    wm_joint_kind kind;
    size_t bodies[2];         // either may be WM_NO_BODY
    double point[3], axis[3]; // the axis has length 1, and turns with the second body
    double stiffness, rest, damping, friction;
    double stops[2]; // of the travel; perhaps infinite
    bool keeps_contact;
} wm_joint;

// A way along one axis.
typedef struct wm_heading {
    int axis;
    int sign; // 1 or -1
} wm_heading;

typedef struct wm_wave_maker {
    wm_location where;
    bool is_flap, is_irregular, is_second_order, absorbs;
    bool is_solitary, is_focused;
    double height;     // the significant height of irregular waves; the crest of a solitary or focused one
    wm_setting period; // their peak period
    double peak_enhancement;
    uint64_t seed;
    double ramp;
    wm_heading direction;
    wm_setting hinge;             // a coordinate on the last axis
    wm_setting focus, focus_time; // the first is a coordinate along the direction
    double focus_phase;
} wm_wave_maker;

typedef struct wm_damping_zone {
    const char *name;
    wm_location where;
    double min[3], max[3];
    wm_heading direction; // in which the damping grows
    wm_setting strength;
} wm_damping_zone;

// At most one of these is set.
typedef struct wm_body_motion {
    const wm_prescribed_motion *prescribed;
    const wm_free_body *free;
    const wm_wave_maker *wave_maker;
    const struct wm_elastic_solid *elastic;
} wm_body_motion;

static inline bool wm_body_moves(const wm_body_motion *motion) {
    return motion->prescribed || motion->free || motion->wave_maker || motion->elastic;
}
