// The bodies' data, shared by the files of this folder. Vectors always have three components.
#pragma once

#include "engine/sph/particles/state.h"
#include "engine/sph/physics/bodies/rotation.h"
#include "engine/sph/physics/bodies/waves.h"

typedef enum wm_body_kind { WM_BODY_FIXED, WM_BODY_DRIVEN, WM_BODY_FREE } wm_body_kind;

// The kernels have each of these structs, all of reals, under its name without `wm_`.

// A body's motion is that of its reference point: its pivot or hinge, or else its centre of mass.
#define WM_BODY_CONSTANTS(SCALAR, ARRAY)                                                                     \
    SCALAR(kind)                                                                                             \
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

// What a body keeps from stage to stage within a step.
#define WM_BODY_MEMORY(SCALAR, ARRAY) SCALAR(excess) ARRAY(rates, WM_FREEDOMS *WM_MAX_STAGES)

#define WM_BODY_LINK(SCALAR, ARRAY)                                                                          \
    ARRAY(bodies, 2) /* -1 for the ground */                                                                 \
    ARRAY(levers, 6) /* to its ends from their bodies' reference points */                                   \
    ARRAY(span, 3)   /* from its first end to its second at the start */                                     \
    SCALAR(length)                                                                                           \
    SCALAR(stiffness)                                                                                        \
    SCALAR(damping)                                                                                          \
    SCALAR(goes_slack)

#define WM_BODY_NUMBERS(SCALAR, ARRAY)                                                                       \
    ARRAY(period, 3) /* 0 on an axis without one */                                                          \
    ARRAY(inverse_period, 3)                                                                                 \
    ARRAY(is_wall, 6)                                                                                        \
    SCALAR(particle_mass)                                                                                    \
    SCALAR(load_unit)                                                                                        \
    SCALAR(least_liquid_density)                                                                             \
    /* A particle with this many of its body's within this radius is dropped. */                             \
    SCALAR(burial_radius)                                                                                    \
    SCALAR(burial_count)                                                                                     \
    /* See kernels/sph/physics/bodies/contact.cl. The slope is per spacing. */                               \
    SCALAR(contact_radius)                                                                                   \
    SCALAR(contact_level)                                                                                    \
    SCALAR(contact_slope)                                                                                    \
    SCALAR(contact_frequency)                                                                                \
    SCALAR(grip_relaxation) /* in each step */

#define WM_BODY_STRUCT(name, FIELDS)                                                                         \
    typedef struct wm_##name {                                                                               \
        FIELDS(WM_SPH_SCALAR_FIELD, WM_SPH_ARRAY_FIELD)                                                      \
    } wm_##name

WM_BODY_STRUCT(body_constants, WM_BODY_CONSTANTS);
WM_BODY_STRUCT(body_pose, WM_BODY_POSE);
WM_BODY_STRUCT(body_memory, WM_BODY_MEMORY);
WM_BODY_STRUCT(body_link, WM_BODY_LINK);
WM_BODY_STRUCT(body_numbers, WM_BODY_NUMBERS);

#define WM_REALS_IN(type) (sizeof(type) / sizeof(double))

// The words that kernels/sph/physics/bodies/sums.cl keeps for each body, and for each free body and solid.
enum { WM_WRENCH_WORDS = 6, WM_CONTACT_WORDS = 20 };

// What the kernels reduce over one step.
typedef struct wm_body_report {
    uint32_t speed, acceleration, drift; // the bits of the highest squares, as floats
    uint32_t held;
    uint32_t fault; // one more than the index of a body that has blown up
} wm_body_report;

// The lattice cells that a body fills.
typedef struct wm_body_cells {
    double count, volume;
    double centroid[3], min[3], max[3];
    double spread[3][3]; // the mean of (x - centroid) (x - centroid)^T
} wm_body_cells;

typedef struct wm_body {
    const wm_sph_body *description;
    wm_body_cells cells;
    double reference[3];
    wm_paddle *paddle; // of a wave maker
} wm_body;

typedef struct wm_body_part {
    wm_program *program;
    wm_buffer *constants, *links, *driven, *start_poses, *memories, *grips, *reports;
    wm_buffer *poses[2], *sums[2]; // the present ones first
    wm_staging *uploads[2], *report_copies[2];
} wm_body_part;

typedef struct wm_sph_bodies {
    size_t count, free_count, driven_count;
    wm_body *bodies;
    wm_body_constants *constants;
    wm_body_link *links;
    size_t gauge_sites; // the most of any paddle

    double link_step;  // the longest time step that the springs and lines allow
    double step_share; // of the fluid's time step, that light bodies allow
    double longest_step;
    wm_body_numbers numbers;
    double packed_numbers[WM_REALS_IN(wm_body_numbers)];
    size_t packed_size;

    wm_body_part *parts;
    wm_body_pose *poses; // room for those of all stages
    double *grips;       // room for a vector for each free body and solid
    int64_t *sums, *incoming;
    size_t grip_reals, word_count;
    int64_t marked_at; // rebuilds and cuts, counted when particles were last marked as near another body
} wm_sph_bodies;

#define WM_BODY_NUMBERS_ARGUMENT(sph)                                                                        \
    WM_VALUE("shared", (sph)->bodies->packed_numbers, (sph)->bodies->packed_size)

static inline wm_body_part *wm_body_part_of(const wm_sph *sph, const wm_sph_part *part) {
    return &sph->bodies->parts[part - sph->parts];
}

// ---- measure.c. Collective.

wm_status wm_bodies_measure_cells(wm_sph *sph);
// The bed and the still level of the liquid in the column of cells at each point. They are infinite for a dry
// one.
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

// ---- plan.c

// Sets the numbers that depend on the sound speed, which a resumed run reads from its checkpoint.
void wm_bodies_set_numbers(wm_sph *sph);

// ---- device.c

// These wait for the device. They copy the poses and the grips from and to their room on the host.
wm_status wm_bodies_write_state(wm_sph *sph);
wm_status wm_bodies_read_state(wm_sph *sph);
