// The mass and inertia of free bodies, their springs and lines, and the time step that they allow.
#include "engine/sph/physics/bodies/state.h"
#include "engine/util/log.h"

#include <math.h>
#include <string.h>

// A body bounces on the fluid's stiffness, and the acoustic damper brakes it. These are the Courant numbers
// that resolve each for a body as heavy as one layer of fluid particles.
static const double bouncing_cfl = 0.32, braking_cfl = 0.45;
// The radians of a spring's vibration, or the share of a damper's decay, in one step.
static const double most_phase_in_step = 0.1;

// Of a unit mass with these second moments about a point.
static double inertia_of(double spread[3][3], int row, int column) {
    return (row == column ? spread[0][0] + spread[1][1] + spread[2][2] : 0) - spread[row][column];
}

static double shifted_inertia(const double offset[3], int row, int column) {
    const double length = wm_vector_length(offset);
    return (row == column ? length * length : 0) - offset[row] * offset[column];
}

// About the most acceleration that a unit force gives the point at this lever.
static double mobility_at(const wm_body_constants *constants, const double lever[3]) {
    double turning = 0;
    for (int axis = 0; axis < 3; axis++)
        turning = fmax(turning, constants->freedoms[WM_FIRST_ROTATION + axis] *
                                    shifted_inertia(lever, axis, axis) / constants->inertia[4 * axis]);
    return 1 / constants->mass + turning;
}

// At the corners of the bounding box.
static double highest_mobility(const wm_body *body, const wm_body_constants *constants) {
    double lever[3];
    for (int axis = 0; axis < 3; axis++)
        lever[axis] =
            fmax(body->bulk.max[axis] - body->reference[axis], body->reference[axis] - body->bulk.min[axis]);
    return mobility_at(constants, lever);
}

static double moved_volume(const wm_sph *sph, const wm_body_bulk *bulk) {
    return fmax(bulk->volume, bulk->area * sph->lattice.spacing / 2);
}

// The least of its mass and its moments over those of the liquid that it would displace, or that clings to a
// sheet.
static double relative_weight(const wm_sph *sph, wm_body *body, const wm_body_constants *constants) {
    const double displaced = sph->constants.rest_density * moved_volume(sph, &body->bulk);
    double least = constants->mass / displaced, offset[3];
    for (int axis = 0; axis < 3; axis++)
        offset[axis] = body->bulk.centroid[axis] - body->reference[axis];
    for (int axis = 0; axis < 3; axis++)
        if (constants->freedoms[WM_FIRST_ROTATION + axis] != 0)
            least = fmin(
                least, constants->inertia[4 * axis] / displaced /
                           (inertia_of(body->bulk.spread, axis, axis) + shifted_inertia(offset, axis, axis)));
    return least;
}

// In spacings, across the bounding box's largest face.
static double mean_thickness(const wm_sph *sph, const wm_body_bulk *bulk) {
    const wm_sph_lattice *lattice = &sph->lattice;
    double box = 1, thinnest = INFINITY;
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        box *= bulk->max[axis] - bulk->min[axis];
        thinnest = fmin(thinnest, bulk->max[axis] - bulk->min[axis]);
    }
    return fmax(bulk->volume / box * thinnest / lattice->spacing, 1);
}

// Its start, and its fall to the bottom of the domain.
static double expected_speed(const wm_sph *sph, const wm_body *body, const wm_body_constants *constants) {
    wm_body_pose start = {.turn[3] = 1};
    memcpy(start.velocity, constants->start_velocity, sizeof start.velocity);
    memcpy(start.spin, constants->start_spin, sizeof start.spin);
    double gravity[3], head = 0;
    wm_sph_central_gravity(sph->description, 0, gravity);
    for (int axis = 0; axis < sph->lattice.dimensions; axis++) {
        const double room = gravity[axis] < 0 ? body->bulk.min[axis] - sph->description->domain_min[axis]
                                              : sph->description->domain_max[axis] - body->bulk.max[axis];
        // The sound speed allows for the fluid's own fall already.
        if (constants->freedoms[axis] != 0 && !sph->lattice.periodic[axis])
            head += fabs(gravity[axis]) * fmax(room - sph->survey.fall[axis], 0);
    }
    head += 2 * wm_vector_length(gravity) * wm_vector_length(constants->center);
    return hypot(wm_body_highest_speed(body, &start), sqrt(2 * head));
}

static void warn_if_cut(const wm_sph *sph, const wm_sph_body *body) {
    const wm_case *description = sph->description;
    for (int axis = 0; axis < description->dimensions; axis++) {
        const double beyond = fmax(description->domain_min[axis] - body->shape.min[axis],
                                   body->shape.max[axis] - description->domain_max[axis]);
        if (isfinite(beyond) && beyond > sph->lattice.spacing && !body->shape.condition) {
            wm_warn(body->where,
                    "'%s' reaches %.3g m out of the domain along %c, and only the part inside counts",
                    body->name, beyond, "xyz"[axis]);
            return;
        }
    }
}

wm_status wm_bodies_plan_free(wm_sph *sph, size_t index) {
    wm_sph_bodies *all = wm_bodies_of(sph);
    wm_body *body = &all->bodies[index];
    wm_body_constants *constants = &all->constants[index];
    const wm_free_body *given = body->description->motion.free;
    for (int axis = 0; axis < sph->lattice.dimensions; axis++)
        if (wm_expression_variables(sph->description->sph->gravity[axis]) & WM_USES_SPACE)
            return wm_refuse_at(body->description->where,
                                "a free body needs gravity that does not vary in space");
    if (!given->mass.given &&
        fabs(2 * body->bulk.volume / (body->bulk.area * WM_SPH_SHEET_THICKNESS * sph->lattice.spacing) - 1) <
            0.1)
        return wm_refuse_at(given->density.where,
                            "'%s' has no thickness, so a density gives it no mass; give its 'mass'",
                            body->description->name);
    warn_if_cut(sph, body->description);
    constants->free_rank = (double)all->free_count++;
    constants->mass = given->mass.given ? given->mass.value : given->density.value * body->bulk.volume;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            constants->inertia[3 * row + column] =
                (given->has_inertia ? given->inertia[row][column]
                                    : constants->mass * inertia_of(body->bulk.spread, row, column)) +
                constants->mass * shifted_inertia(constants->center, row, column);
    for (int freedom = 0; freedom < WM_FREEDOMS; freedom++)
        constants->freedoms[freedom] = !(given->locked >> freedom & 1);
    constants->release = given->release;
    memcpy(constants->start_velocity, given->velocity, sizeof given->velocity);
    memcpy(constants->start_spin, given->angular_velocity, sizeof given->angular_velocity);

    const double weight = relative_weight(sph, body, constants);
    constants->relaxation = weight / (1 + weight);
    const double layers = weight * mean_thickness(sph, &body->bulk);
    const bool is_damped = wm_sph_is_corrected(sph->description->sph);
    if (sph->description->sph->fluid_count > 0)
        all->highest_cfl =
            fmin(all->highest_cfl, is_damped ? braking_cfl * layers : bouncing_cfl * sqrt(layers));
    constants->mobility = highest_mobility(body, constants);
    const double decay = -log(fmax(given->restitution, 0.01));
    constants->damping_ratio = decay / hypot(WM_PI, decay);
    constants->friction = given->friction;
    sph->survey.highest_speed = fmax(sph->survey.highest_speed, expected_speed(sph, body, constants));
    return WM_OK;
}

wm_status wm_bodies_plan_links(wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    wm_sph_bodies *all = wm_bodies_of(sph);
    double(*rates)[2]; // for each body, the square of its frequency and its rate of decay
    WM_TAKE(&sph->arena, all->links, description->link_count);
    WM_TAKE(&sph->arena, rates, all->count);
    for (size_t index = 0; index < description->link_count; index++) {
        const wm_link *given = &description->links[index];
        wm_body_link *link = &all->links[index];
        *link = (wm_body_link){.bodies = {-1, -1},
                               .length = given->length,
                               .stiffness = given->cable ? 0 : given->stiffness,
                               .damping = given->cable ? 0 : given->damping,
                               .goes_slack = given->goes_slack};
        for (int axis = 0; axis < 3; axis++)
            link->span[axis] = given->points[1][axis] - given->points[0][axis];
        double mobility = 0;
        for (int end = 0; end < 2 && given->bodies[end] != WM_NO_BODY; end++) {
            const size_t body = given->bodies[end];
            link->bodies[end] = (double)body;
            for (int axis = 0; axis < 3; axis++)
                link->levers[3 * end + axis] = given->points[end][axis] - all->bodies[body].reference[axis];
            if (all->constants[body].kind == WM_BODY_FREE)
                mobility += mobility_at(&all->constants[body], link->levers + 3 * end);
        }
        double *rate = rates[given->bodies[0]];
        rate[0] += mobility * given->stiffness;
        rate[1] += mobility * given->damping;
        if (given->cable) {
            // The waves that a body sends along a line brake it, by the line's impedance.
            const double mass = given->cable->mass_per_length * given->length;
            rate[1] += mobility * (sqrt(given->stiffness * mass) + mobility * mass * given->damping);
        }
        all->link_step = fmin(all->link_step, most_phase_in_step / fmax(sqrt(rate[0]), rate[1] / 4));
        // A link that starts stretched flings its body.
        const double stretch = wm_vector_length(link->span) - link->length;
        if (stretch > 0 || !given->goes_slack)
            sph->survey.highest_speed =
                fmax(sph->survey.highest_speed,
                     fabs(stretch) * sqrt(given->stiffness / all->constants[given->bodies[0]].mass));
    }
    return WM_OK;
}
