#include "engine/sph/physics/bodies/bodies.h"
#include "engine/sph/physics/bodies/damping.h"
#include "engine/sph/physics/bodies/state.h"
#include "engine/sph/setup/sites.h"
#include "engine/util/log.h"

#include <math.h>
#include <string.h>

// The radians of a contact's fastest vibration in one step.
static const double contact_phase_in_step = 0.25;

static bool follows_bodies(const wm_sph_case *description) {
    bool follows = false;
    for (size_t index = 0; index < description->body_count; index++)
        follows |= wm_body_moves(&description->bodies[index].motion);
    for (size_t index = 0; index < description->probe_count; index++)
        follows |= wm_sph_probe_is_of_motion(&description->probes[index]) || description->probes[index].rides;
    return follows;
}

wm_status wm_sph_bodies_declare(const wm_case *description, wm_sph_physics *physics) {
    WM_TRY(wm_sph_damping_declare(description->sph, physics));
    physics->has_motion = follows_bodies(description->sph);
    if (!physics->has_motion)
        return WM_OK;
    if (description->sph->scheme == WM_SCHEME_GAS)
        return wm_refuse_at(description->sph->where, "a gas takes no probe of a body's motion or torque");
    const int vector = description->dimensions;
    const wm_type real = description->precision, coordinate = real == WM_F64 ? WM_U64 : WM_U32;
    const wm_property properties[] = {{"motion", real, vector, "m/s", WM_PROPERTY_STATE | WM_PROPERTY_HALO},
                                      {"acceleration", real, vector, "m/s^2", WM_PROPERTY_STATE},
                                      {"home", coordinate, vector, "fixed point", WM_PROPERTY_STATE},
                                      {"overlap", real, 1, "1", WM_PROPERTY_STATE},
                                      {"is_near", WM_U32, 1, "1", 0}};
    for (size_t index = 0; index < WM_COUNT(properties); index++)
        WM_TRY(wm_property_add(&physics->tables[WM_WALL], properties[index]));
    return WM_OK;
}

// The sum of kernels/sph/physics/bodies/contact.cl at this height, in spacings, over a lattice site of a flat
// face.
static double level_over_face(int dimensions, double radius, double height) {
    const int span = 2, depth = dimensions == 3 ? span : 0;
    double level = 0;
    for (int x = -span; x <= span; x++)
        for (int y = -depth; y <= depth; y++)
            level += pow(fmax(1 - (x * x + y * y + height * height) / (radius * radius), 0), 3);
    return level;
}

static double sites_within(const wm_sph_lattice *lattice, double radius) {
    const int span = (int)ceil(radius / lattice->spacing) + 1, depth = lattice->dimensions == 3 ? span : 0;
    double count = 0;
    for (int x = -span; x <= span; x++)
        for (int y = -span; y <= span; y++)
            for (int z = -depth; z <= depth; z++)
                count += wm_vector_length((const double[]){x * lattice->step[0], y * lattice->step[1],
                                                           z * lattice->step[2]}) < radius;
    return count;
}

static void set_geometry(const wm_sph *sph, wm_body_numbers *numbers) {
    const wm_sph_lattice *lattice = &sph->lattice;
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        numbers->period[axis] = lattice->periodic[axis] ? lattice->range[axis] : 0;
        numbers->inverse_period[axis] = lattice->periodic[axis] ? 1 / lattice->range[axis] : 0;
        for (int end = 0; end < 2; end++) {
            const wm_sph_side_kind kind = sph->description->sph->sides[axis][end].kind;
            numbers->is_wall[2 * axis + end] = kind == WM_SIDE_WALL || kind == WM_SIDE_NO_SLIP;
        }
    }
    numbers->least_liquid_density = wm_sph_reference_density(sph->description->sph) / 2;
    numbers->burial_radius = lattice->support + lattice->skin / 2;
    numbers->burial_count = sites_within(lattice, 1.0001 * numbers->burial_radius);
    numbers->contact_radius = fmin(2 * lattice->spacing, lattice->support);
    const double radius = numbers->contact_radius / lattice->spacing, nudge = 1e-4;
    numbers->contact_level = level_over_face(lattice->dimensions, radius, 1);
    numbers->contact_slope =
        (level_over_face(lattice->dimensions, radius, 1 - nudge) - numbers->contact_level) / nudge;
}

static double longest_step(const wm_sph *sph) {
    const wm_sph_bodies *all = sph->bodies;
    return fmin(all->link_step,
                all->step_share * wm_sph_stable_step(sph->description, &sph->lattice, &sph->numbers, 0, 0));
}

void wm_bodies_set_numbers(wm_sph *sph) {
    wm_sph_bodies *all = sph->bodies;
    const wm_setting *fixed = &sph->description->time.step;
    all->longest_step = longest_step(sph);
    if (fixed->given && fixed->value > 3 * all->longest_step &&
        (all->step_share < 1 || all->link_step < fixed->value))
        wm_warn(fixed->where, "the time step is far above the %.3g s that light bodies or stiff lines allow",
                all->longest_step);
    all->numbers.particle_mass = sph->numbers.rest_density * sph->lattice.volume;
    all->numbers.load_unit = sph->numbers.sound_speed * sph->numbers.sound_speed / sph->lattice.spacing;
    all->numbers.contact_frequency =
        contact_phase_in_step / (fixed->given ? fixed->value : all->longest_step);
    all->numbers.grip_relaxation = contact_phase_in_step / 2;
    memcpy(all->packed_numbers, &all->numbers, sizeof all->numbers);
    all->packed_size = wm_sph_store_reals(all->packed_numbers, sph->description->precision,
                                          all->packed_numbers, WM_COUNT(all->packed_numbers));
}

static const double *center_of(const wm_body *body) {
    const wm_free_body *given = body->description->motion.free;
    return given && given->has_center ? given->center : body->cells.centroid;
}

static wm_status choose_reference(wm_body *body) {
    const wm_body_motion *motion = &body->description->motion;
    if (wm_body_moves(motion) && body->cells.count == 0)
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
    const wm_body *body = &sph->bodies->bodies[index];
    wm_body_constants *constants = &sph->bodies->constants[index];
    const wm_body_motion *motion = &body->description->motion;
    for (int axis = 0; axis < sph->lattice.dimensions; axis++) {
        const double reference = body->reference[axis];
        constants->reference[axis] = reference - wm_sph_position(&sph->lattice, axis, 0, 0);
        constants->center[axis] = center_of(body)[axis] - reference;
        constants->radius = hypot(constants->radius,
                                  fmax(body->cells.max[axis] - reference, reference - body->cells.min[axis]));
    }
    constants->kind = motion->free ? WM_BODY_FREE : wm_body_moves(motion) ? WM_BODY_DRIVEN : WM_BODY_FIXED;
    sph->bodies->driven_count += constants->kind == WM_BODY_DRIVEN;
    return motion->free            ? wm_bodies_plan_free(sph, index)
           : wm_body_moves(motion) ? wm_bodies_plan_driven(sph, index)
                                   : WM_OK;
}

wm_status wm_sph_bodies_plan(wm_sph *sph) {
    WM_TRY(wm_sph_damping_check(sph));
    if (!sph->physics.has_motion)
        return WM_OK;
    WM_TAKE(&sph->arena, sph->bodies, 1);
    wm_sph_bodies *all = sph->bodies;
    *all = (wm_sph_bodies){
        .count = sph->description->sph->body_count, .link_step = INFINITY, .step_share = 1, .marked_at = -1};
    WM_TAKE(&sph->arena, all->bodies, all->count);
    WM_TAKE(&sph->arena, all->constants, all->count);
    set_geometry(sph, &all->numbers);
    WM_TRY(wm_bodies_measure_cells(sph));
    for (size_t index = 0; index < all->count; index++) {
        all->bodies[index].description = &sph->description->sph->bodies[index];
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
    const wm_sph_numbers *numbers = &sph->numbers;
    const double viscosity =
        (numbers->dynamic_viscosity + numbers->artificial_viscosity / (4 * (sph->lattice.dimensions + 2))) /
        numbers->rest_density;
    const double k = 2 * WM_PI / paddle->wavelength, twice_kh = 2 * k * paddle->depth;
    const double time = 2 * paddle->maker->period.value / (1 + twice_kh / sinh(twice_kh));
    return -expm1(-2 * viscosity * k * k * time);
}

void wm_sph_bodies_describe(const wm_sph *sph, wm_text *text) {
    const wm_sph_bodies *all = sph->bodies;
    for (size_t index = 0; all && index < all->count; index++) {
        const wm_body *body = &all->bodies[index];
        const wm_paddle *paddle = body->paddle;
        if (body->description->motion.free)
            describe_free(sph, body, &all->constants[index], text);
        if (!paddle)
            continue;
        wm_text_print(text, "wave maker %s: depth %.6g m, wavelength %.6g m", body->description->name,
                      paddle->depth, paddle->wavelength);
        if (!paddle->maker->is_irregular)
            wm_text_print(text, ", stroke %.6g m", 2 * paddle->components[0].stroke);
        wm_text_print(text, "; viscosity takes about %.2g%% of the height in each wavelength\n",
                      100 * viscous_loss(sph, paddle));
    }
    if (all && longest_step(sph) < wm_sph_stable_step(sph->description, &sph->lattice, &sph->numbers, 0, 0))
        wm_text_print(text, "light bodies or stiff lines limit the time step to %.6g s\n", longest_step(sph));
    wm_sph_damping_describe(sph, text);
}
