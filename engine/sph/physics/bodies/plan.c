// Bodies that move, and the probes that follow bodies.
#include "engine/sph/physics/bodies/state.h"
#include "engine/sph/step/step.h"
#include "engine/util/log.h"

#include <math.h>
#include <string.h>

// The radians of a contact's fastest vibration in one step, and the Courant number while there is any
// contact. A longer step would make it so soft that bodies sink into each other.
static const double contact_phase_in_step = 0.25, contact_cfl = 0.2;
// A body moves all the liquid around it, so it may be no faster than the bulk.
static const double most_mach_number = 0.15;

static const wm_sph_property properties[] = {{"motion", "m/s", WM_SPH_VECTOR | WM_SPH_HALO_STATE},
                                             {"acceleration", "m/s^2", WM_SPH_VECTOR | WM_PROPERTY_STATE},
                                             {"home", "fixed point", WM_SPH_COORDINATES | WM_PROPERTY_STATE},
                                             {"home_area", "1", WM_SPH_VECTOR | WM_SPH_INTERNAL_STATE},
                                             {"wall_spin", "rad/s", WM_SPH_VECTOR | WM_SPH_INTERNAL_STATE},
                                             {"seeping_pressure", "Pa", WM_SPH_INTERNAL_STATE},
                                             {"load_couple", "m^2/s^2", WM_SPH_VECTOR | WM_PROPERTY_INTERNAL},
                                             {"overlap", "1", WM_PROPERTY_STATE},
                                             {"is_near", "1", WM_SPH_WHOLE},
                                             {0}};

static wm_status declare(wm_sph *sph) {
    if (sph->description->sph->scheme == WM_SCHEME_GAS)
        return wm_refuse_at(sph->description->sph->where,
                            "a gas takes no probe of a body's motion or torque");
    sph->sets[WM_WALL].moves = true;
    return WM_OK;
}

static void set_geometry(const wm_sph *sph, wm_body_shared *shared) {
    const wm_sph_lattice *lattice = &sph->lattice;
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        shared->period[axis] = lattice->periodic[axis] ? lattice->range[axis] : 0;
        shared->inverse_period[axis] = lattice->periodic[axis] ? 1 / lattice->range[axis] : 0;
        for (int end = 0; end < 2; end++) {
            const wm_sph_side_kind kind = sph->description->sph->sides[axis][end].kind;
            shared->is_wall[2 * axis + end] = kind == WM_SIDE_WALL || kind == WM_SIDE_NO_SLIP;
        }
    }
    shared->most_mach_number = most_mach_number;
    shared->least_liquid_density = sph->constants.rest_density / 2;
    shared->has_free_surface = sph->survey.has_free_surface;
    shared->contact_radius = fmin(2 * lattice->spacing, lattice->support);
}

static double longest_step(const wm_sph *sph) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    const double cfl = sph->description->sph->cfl.value;
    return fmin(all->link_step, fmin(all->highest_cfl / cfl, 1) * wm_sph_stable_step(sph, 0, 0));
}

static wm_status set_constants(wm_sph *sph) {
    wm_sph_bodies *all = wm_bodies_of(sph);
    const wm_setting *fixed = &sph->description->time.step;
    all->longest_step = longest_step(sph);
    all->contact_step = wm_scheme_is_staggered(sph->context.scheme)
                            ? fmin(all->longest_step, contact_cfl / sph->description->sph->cfl.value *
                                                          wm_sph_stable_step(sph, 0, 0))
                            : all->longest_step;
    all->shared.particle_mass = sph->constants.rest_density * sph->lattice.volume;
    all->shared.load_unit = sph->constants.sound_speed * sph->constants.sound_speed / sph->lattice.spacing;
    all->shared.contact_frequency = contact_phase_in_step / (fixed->given ? fixed->value : all->contact_step);
    all->shared.contact_phase = contact_phase_in_step;
    memcpy(all->packed_shared, &all->shared, sizeof all->shared);
    all->packed_size = wm_sph_store_reals(all->packed_shared, sph->description->precision, all->packed_shared,
                                          WM_COUNT(all->packed_shared));
    return WM_OK;
}

static const double *center_of(const wm_body *body) {
    const wm_free_body *given = body->description->motion.free;
    return given && given->has_center ? given->center : body->bulk.centroid;
}

static wm_status choose_reference(wm_body *body) {
    const wm_body_motion *motion = &body->description->motion;
    if (wm_body_moves(motion) && body->bulk.volume == 0)
        return wm_refuse_at(body->description->where, "'%s' cannot move, since it has no particles",
                            body->description->name);
    const double *reference = motion->free && motion->free->has_pivot ? motion->free->pivot
                              : motion->prescribed && motion->prescribed->has_pivot
                                  ? motion->prescribed->pivot
                                  : center_of(body);
    memcpy(body->reference, reference, sizeof body->reference);
    return WM_OK;
}

static wm_status plan_body(wm_sph *sph, size_t index) {
    const wm_body *body = &wm_bodies_of(sph)->bodies[index];
    wm_body_constants *constants = &wm_bodies_of(sph)->constants[index];
    const wm_body_motion *motion = &body->description->motion;
    for (int axis = 0; axis < sph->lattice.dimensions; axis++) {
        const double reference = body->reference[axis];
        constants->reference[axis] = reference - wm_sph_position(&sph->lattice, axis, 0, 0);
        constants->center[axis] = center_of(body)[axis] - reference;
        constants->radius = hypot(constants->radius,
                                  fmax(body->bulk.max[axis] - reference, reference - body->bulk.min[axis]));
    }
    // An elastic solid has no pose, and places its own walls.
    constants->is_elastic = motion->elastic != NULL;
    if (motion->elastic)
        return WM_OK;
    constants->kind = motion->free ? WM_BODY_FREE : wm_body_moves(motion) ? WM_BODY_DRIVEN : WM_BODY_FIXED;
    wm_bodies_of(sph)->driven_count += constants->kind == WM_BODY_DRIVEN;
    return motion->free            ? wm_bodies_plan_free(sph, index)
           : wm_body_moves(motion) ? wm_bodies_plan_driven(sph, index)
                                   : WM_OK;
}

static wm_status plan(wm_sph *sph) {
    wm_sph_bodies *all = wm_bodies_of(sph);
    *all = (wm_sph_bodies){.count = sph->description->sph->body_count,
                           .link_step = INFINITY,
                           .highest_cfl = INFINITY,
                           .marked_at = -1};
    WM_TAKE(&sph->arena, all->bodies, all->count);
    WM_TAKE(&sph->arena, all->constants, all->count);
    set_geometry(sph, &all->shared);
    for (size_t index = 0; index < all->count; index++) {
        all->bodies[index].description = &sph->description->sph->bodies[index];
        all->bodies[index].bulk = wm_bodies_measure(sph, index);
        WM_TRY(choose_reference(&all->bodies[index]));
    }
    WM_TRY(wm_bodies_plan_paddles(sph));
    for (size_t index = 0; index < all->count; index++)
        WM_TRY(plan_body(sph, index));
    return wm_bodies_plan_links(sph);
}

static void print_vector(wm_text *text, const double *values, int count, int stride) {
    for (int index = 0; index < count; index++)
        wm_text_print(text, "%s%.6g", index > 0 ? ", " : "(", values[index * stride]);
    wm_text_print(text, ")");
}

static void describe_free(const wm_sph *sph, const wm_body *body, const wm_body_constants *constants,
                          wm_text *text) {
    const bool is_plane = sph->lattice.dimensions == 2;
    wm_text_print(text, "free body %s: mass %.6g kg%s, centre ", body->description->name, constants->mass,
                  is_plane ? "/m" : "");
    print_vector(text, center_of(body), sph->lattice.dimensions, 1);
    wm_text_print(text, " m, inertia about the %s ",
                  body->description->motion.free->has_pivot ? "pivot" : "centre");
    if (is_plane)
        wm_text_print(text, "%.6g", constants->inertia[8]);
    else
        print_vector(text, constants->inertia, 3, 4);
    wm_text_print(text, is_plane ? " kg m\n" : " kg m^2\n");
}

// The height decays as exp(-2 nu k^2 t) (Lamb 1932) and travels at the group velocity. Artificial viscosity
// acts only on pairs that approach, and so as alpha h c / (4 (dimensions + 2)).
static double viscous_loss(const wm_sph *sph, const wm_paddle *paddle) {
    const double viscosity =
        (wm_sph_constant(sph, "dynamic_viscosity") +
         wm_sph_constant(sph, "artificial_viscosity") / (4 * (sph->lattice.dimensions + 2))) /
        sph->constants.rest_density;
    const double k = 2 * WM_PI / paddle->wavelength, twice_kh = 2 * k * paddle->depth;
    const double time = 2 * paddle->period / (1 + twice_kh / sinh(twice_kh));
    return -expm1(-2 * viscosity * k * k * time);
}

static void describe(const wm_sph *sph, wm_text *text) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    for (size_t index = 0; index < all->count; index++) {
        const wm_body *body = &all->bodies[index];
        const wm_paddle *paddle = body->paddle;
        if (body->description->motion.free)
            describe_free(sph, body, &all->constants[index], text);
        if (!paddle)
            continue;
        wm_text_print(text, "wave maker %s: depth %.6g m, wavelength %.6g m", body->description->name,
                      paddle->depth, paddle->wavelength);
        if (paddle->maker->is_solitary)
            wm_text_print(text, ", stroke %.6g m forwards, crest at the paddle at %.6g s",
                          wm_paddle_solitary_stroke(paddle), paddle->crest_time);
        else if (paddle->maker->is_focused)
            wm_text_print(text, ", focus at %.6g s", paddle->crest_time);
        else if (!paddle->maker->is_irregular)
            wm_text_print(text, ", stroke %.6g m", 2 * paddle->components[0].stroke);
        wm_text_print(text, "; viscosity takes about %.2g%% of the height in each wavelength\n",
                      100 * viscous_loss(sph, paddle));
    }
    if (longest_step(sph) < wm_sph_stable_step(sph, 0, 0))
        wm_text_print(text, "light bodies or stiff lines limit the time step to %.6g s\n", longest_step(sph));
}

static void limit_step(wm_sph *sph) {
    const wm_sph_bodies *all = wm_bodies_of(sph);
    sph->control.step_size =
        fmin(sph->control.step_size, sph->control.in_contact ? all->contact_step : all->longest_step);
}

const wm_sph_feature wm_sph_bodies_feature = {.is_used = wm_sph_follows_bodies,
                                              .properties = properties,
                                              .set = WM_WALL,
                                              .state_size = sizeof(wm_sph_bodies),
                                              .declare = declare,
                                              .plan = plan,
                                              .set_constants = set_constants,
                                              .plan_probe = wm_bodies_plan_probe,
                                              .describe = describe,
                                              .open = wm_bodies_open,
                                              .write_program = wm_bodies_write_program,
                                              .start = wm_bodies_start,
                                              .before_step = wm_bodies_drive,
                                              .before_stage = wm_bodies_gather,
                                              .after_stage = wm_bodies_advance,
                                              .demand_sound = wm_bodies_demand_sound,
                                              .limit_step = limit_step,
                                              .explain_fault = wm_bodies_explain_fault,
                                              .control = wm_bodies_control,
                                              .save = wm_bodies_save,
                                              .restore = wm_bodies_load,
                                              .snapshot = wm_bodies_snapshot};
