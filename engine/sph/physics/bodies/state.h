// The bodies' data, shared by the files of this folder. Vectors always have three components.
#pragma once

#include "engine/sph/physics/bodies/rotation.h"
#include "engine/sph/physics/bodies/waves.h"
#include "engine/sph/physics/fluid/fluid.h"

typedef enum wm_body_kind { WM_BODY_FIXED, WM_BODY_DRIVEN, WM_BODY_FREE } wm_body_kind;

// The kernels have each of these structs, all of reals, under its name without `wm_`.

// A body's motion is that of its reference point: its pivot or hinge, or else its centre of mass.
#define WM_BODY_CONSTANTS(SCALAR, ARRAY)                                                                     \
    SCALAR(kind)                                                                                             \
    SCALAR(is_elastic)                                                                                       \
    ARRAY(reference, 3) /* from coordinate 0 */                                                              \
    ARRAY(center, 3)    /* of mass, from the reference point */                                              \
    SCALAR(radius)      /* about the reference point, of a ball that holds the body */                       \
    /* A free body. */                                                                                       \
    SCALAR(free_rank)                                                                                        \
    SCALAR(mass)                                                                                             \
    ARRAY(inertia, 9)            /* about the reference point */                                             \
    ARRAY(freedoms, WM_FREEDOMS) /* 0 where locked, and else 1 */                                            \
    SCALAR(release)                                                                                          \
    ARRAY(start_velocity, 3)                                                                                 \
    ARRAY(start_spin, 3)                                                                                     \
    SCALAR(relaxation) /* of the acceleration that its walls show, in each stage */                          \
    SCALAR(mobility)   /* the most acceleration that a unit force gives any of its points */                 \
    SCALAR(damping_ratio)                                                                                    \
    ARRAY(applied, WM_FREEDOMS) /* the force and the torque that a controller adds; state */                 \
    ARRAY(pull, WM_FREEDOMS)    /* those of its rigging in this step */                                      \
    ARRAY(last_pull, WM_FREEDOMS)                                                                            \
    SCALAR(pull_lag) /* half of the last step */                                                             \
    /* A joint that holds it to what stands still; see `is_left_to_joint` in contact.cl. */                  \
    ARRAY(guide_point, 3)                                                                                    \
    ARRAY(guide_axis, 3)                                                                                     \
    SCALAR(guide_kind)                                                                                       \
    SCALAR(guide_lever) /* 0 without one */                                                                  \
    SCALAR(friction)                                                                                         \
    /* An absorbing paddle: lines of sites that start `gauge_depth` below still water. */                    \
    ARRAY(gauge_foot, 3)                                                                                     \
    ARRAY(gauge_across, 3)                                                                                   \
    SCALAR(gauge_rise)                                                                                       \
    SCALAR(gauge_rows)                                                                                       \
    SCALAR(gauge_lines)                                                                                      \
    SCALAR(gauge_depth)                                                                                      \
    ARRAY(gains, 3)                                                                                          \
    ARRAY(stroke_slide, 3) /* the displacement and the rotation for each metre of stroke */                  \
    ARRAY(stroke_tilt, 3)

// All of it is state.
#define WM_BODY_POSE(SCALAR, ARRAY)                                                                          \
    ARRAY(shift, 3)                                                                                          \
    ARRAY(turn, 4)                                                                                           \
    ARRAY(velocity, 3)                                                                                       \
    ARRAY(spin, 3)                                                                                           \
    ARRAY(acceleration, 3)                                                                                   \
    ARRAY(angular_acceleration, 3)                                                                           \
    ARRAY(shift_carry, 3)                                                                                    \
    ARRAY(turn_carry, 4)                                                                                     \
    SCALAR(winding) /* roughly the angle about z, with its whole turns */                                    \
    SCALAR(is_released)                                                                                      \
    SCALAR(elevation) /* that a paddle's gauge should read */                                                \
    ARRAY(stroke, 3)  /* that absorption adds, with its speed and acceleration */

// What a body keeps from stage to stage. The staggered integrator keeps its first rates for the next step.
#define WM_BODY_MEMORY(SCALAR, ARRAY) SCALAR(excess) ARRAY(rates, WM_FREEDOMS *WM_MAX_STAGES)

#define WM_BODY_LINK(SCALAR, ARRAY)                                                                          \
    ARRAY(bodies, 2) /* -1 for the ground */                                                                 \
    ARRAY(levers, 6) /* to its ends from their bodies' reference points */                                   \
    ARRAY(span, 3)   /* from its first end to its second at the start */                                     \
    SCALAR(length)                                                                                           \
    SCALAR(stiffness)                                                                                        \
    SCALAR(damping)                                                                                          \
    SCALAR(goes_slack)

#define WM_BODY_SHARED(SCALAR, ARRAY)                                                                        \
    ARRAY(period, 3) /* 0 on an axis without one */                                                          \
    ARRAY(inverse_period, 3)                                                                                 \
    ARRAY(is_wall, 6)                                                                                        \
    SCALAR(particle_mass)                                                                                    \
    SCALAR(most_mach_number)                                                                                 \
    SCALAR(load_unit)                                                                                        \
    SCALAR(least_liquid_density)                                                                             \
    SCALAR(has_free_surface)                                                                                 \
    /* See kernels/sph/physics/bodies/contact.cl. */                                                         \
    SCALAR(contact_radius)                                                                                   \
    SCALAR(contact_frequency)                                                                                \
    SCALAR(contact_phase) /* in each step */

#define WM_BODY_STRUCT(name, FIELDS)                                                                         \
    typedef struct wm_##name {                                                                               \
        FIELDS(WM_SPH_SCALAR_FIELD, WM_SPH_ARRAY_FIELD)                                                      \
    } wm_##name

// The same in the text `code`.
#define WM_BODY_PRINT_STRUCT(name, FIELDS)                                                                   \
    wm_text_print(code, "typedef struct {");                                                                 \
    FIELDS(WM_SPH_PRINT_SCALAR, WM_SPH_PRINT_ARRAY)                                                          \
    wm_text_print(code, " } %s;\n", #name)

WM_BODY_STRUCT(body_constants, WM_BODY_CONSTANTS);
WM_BODY_STRUCT(body_pose, WM_BODY_POSE);
WM_BODY_STRUCT(body_memory, WM_BODY_MEMORY);
WM_BODY_STRUCT(body_link, WM_BODY_LINK);
WM_BODY_STRUCT(body_shared, WM_BODY_SHARED);

#define WM_REALS_IN(type) (sizeof(type) / sizeof(double))

// The words that kernels/sph/physics/bodies/sums.cl keeps for each body, and for each free body and solid.
enum { WM_BODY_WORDS = 9, WM_CONTACT_WORDS = 20 };

// The space that a body fills.
typedef struct wm_body_bulk {
    double volume, area;
    double centroid[3], min[3], max[3];
    double spread[3][3]; // the mean of (x - centroid) (x - centroid)^T
} wm_body_bulk;

typedef struct wm_body {
    const wm_sph_body *description;
    wm_body_bulk bulk;
    double reference[3];
    wm_paddle *paddle; // of a wave maker

    // Joints link it to this free body, perhaps itself, which holds elastic solids. The joints reckon with
    // the carrier's `burden`, the solids' wrench in the last step. What they pull beyond that moves the
    // linked bodies by their `response`, a twist for each part of a wrench.
    struct wm_body *carrier;
    double burden[WM_FREEDOMS], response[WM_FREEDOMS][WM_FREEDOMS];
} wm_body;

typedef struct wm_body_subdomain {
    wm_program *program;
    wm_buffer *constants, *links, *driven, *start_poses, *memories, *grips, *heads;
    wm_buffer *poses[2], *sums[2]; // the present ones first
    wm_staging *uploads[2];
} wm_body_subdomain;

typedef struct wm_sph_bodies {
    size_t count, free_count, driven_count;
    wm_body *bodies;
    wm_body_constants *constants;
    wm_body_link *links;
    double *joined; // with joints, 1 for each free body and solid that make no contact; follows the constants
    size_t gauge_sites; // the most of any paddle

    double link_step;   // the longest time step that the springs and lines allow
    double highest_cfl; // that light bodies allow
    double longest_step, contact_step;
    wm_body_shared shared;
    double packed_shared[WM_REALS_IN(wm_body_shared)];
    size_t packed_size;

    wm_body_subdomain *subdomains;
    wm_body_pose *poses;      // room for those of all stages
    wm_body_memory *memories; // likewise
    double *grips;            // room for a vector for each free body and solid, and then a depth for each
    double *heads;            // room for two numbers for each body; see kernels/sph/physics/bodies/seepage.cl
    int64_t *sums, *incoming;
    size_t grip_reals, word_count;
    int64_t marked_at; // rebuilds and cuts, counted when particles were last marked as near another body
} wm_sph_bodies;

extern const wm_sph_feature wm_sph_bodies_feature;

static inline wm_sph_bodies *wm_bodies_of(const wm_sph *sph) {
    return wm_sph_state(sph, &wm_sph_bodies_feature);
}

static inline wm_body_subdomain *wm_body_subdomain_of(const wm_sph *sph, const wm_sph_subdomain *sub) {
    return &wm_bodies_of(sph)->subdomains[sub - sph->subdomains];
}

// Of the reference point.
static inline void wm_body_position(const wm_body *body, const wm_body_pose *pose, double position[3]) {
    for (int axis = 0; axis < 3; axis++)
        position[axis] = body->reference[axis] + pose->shift[axis] + pose->shift_carry[axis];
}

// The arguments that nearly all of the bodies' kernels take.
#define WM_BODY_SHARED_ARGUMENT(sph)                                                                         \
    WM_VALUE("shared", wm_bodies_of(sph)->packed_shared, wm_bodies_of(sph)->packed_size)
#define WM_BODY_SCENE(sph, own)                                                                              \
    WM_BUFFER("bodies", (own)->constants), WM_BUFFER("poses", (own)->poses[0]), WM_BODY_SHARED_ARGUMENT(sph)

// ---- measure.c

wm_body_bulk wm_bodies_measure(const wm_sph *sph, size_t index);
// Collective. The bed and the still level of the liquid in the column of cells at each point. They are
// infinite for a dry one.
wm_status wm_bodies_measure_water(wm_sph *sph, const double (*points)[3], size_t count, double (*bounds)[2]);

// ---- free.c, paddles.c and driven.c fill the constants of each kind of body.

wm_status wm_bodies_plan_free(wm_sph *sph, size_t index);
wm_status wm_bodies_plan_links(wm_sph *sph);
wm_status wm_bodies_plan_paddles(wm_sph *sph);
wm_status wm_bodies_plan_driven(wm_sph *sph, size_t index);
// With its rates from differences over `interval`.
void wm_body_driven_pose(const wm_body *body, const wm_body_constants *constants, double time,
                         double interval, wm_body_pose *pose);
// Of any of the body's points; NaN if the pose is not finite.
double wm_body_highest_speed(const wm_body *body, const wm_body_pose *pose);

// ---- device.c

// These wait for the device. They copy the poses, memories, grips and heads from and to their room on the
// host.
wm_status wm_bodies_write_state(wm_sph *sph);
wm_status wm_bodies_read_state(wm_sph *sph);
// Gives the poses as `report_bodies` in kernels/sph/physics/bodies/rigging.cl makes them.
wm_status wm_bodies_report(wm_sph *sph, wm_body_pose *poses);
// Waits for the start of a buffer of reals, as doubles.
wm_status wm_bodies_read_reals(const wm_sph *sph, wm_buffer *buffer, void *values, size_t count);
wm_status wm_bodies_write_constants(wm_sph *sph);
wm_status wm_bodies_open(wm_sph *sph);
wm_status wm_bodies_write_program(const wm_sph *sph, wm_text *code);

// ---- The hooks in motion.c, controls.c, probes.c and storage.c

wm_status wm_bodies_start(wm_sph *sph);
// Sends the prescribed poses for the stages of the next step.
wm_status wm_bodies_drive(wm_sph *sph, const wm_scheme *scheme, double step_size);
// Asks for the sound speed that the prescribed motions need in the next step.
wm_status wm_bodies_demand_sound(wm_sph *sph);
// Adds up what the prepared stage does to the bodies.
wm_status wm_bodies_gather(wm_sph *sph, int stage_index);
// After the fluid's advance, whose weights it uses: moves the bodies and their walls on to the next stage.
wm_status wm_bodies_advance(wm_sph *sph, int stage_index, bool ends_step);
wm_status wm_bodies_explain_fault(const wm_sph *sph, uint32_t fault);
wm_status wm_bodies_control(wm_sph *sph, wm_control *request);
wm_status wm_bodies_plan_probe(wm_sph *sph, wm_sph_reading *reading);
wm_status wm_bodies_save(wm_sph *sph, wm_writer *writer);
wm_status wm_bodies_load(wm_sph *sph, wm_reader *reader);
wm_status wm_bodies_snapshot(wm_sph *sph, wm_snapshot_writer *writer);
