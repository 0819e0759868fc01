// Elastic solids as a feature: their materials, their teams, and the time steps that they need.
#include "engine/sph/physics/solids/state.h"
#include "engine/sph/step/step.h"
#include "engine/util/log.h"

#include <stdlib.h>

static const double most_substeps = 1e6;

static const wm_sph_property properties[] = {{"coat", "1", WM_SPH_WHOLE | WM_SPH_INTERNAL_STATE}, {0}};

static bool is_used(const wm_sph_case *description) {
    return description->elastic_count > 0;
}

static wm_solid_constants constants_of(const wm_elastic_solid *solid) {
    const double young = solid->material->youngs_modulus.value,
                 poisson = solid->material->poisson_ratio.value, shear = young / (2 + 2 * poisson);
    return (wm_solid_constants){.density = solid->material->density.value,
                                .youngs_modulus = young,
                                .poisson_ratio = poisson,
                                .shear_modulus = shear,
                                .swelling_modulus = shear / (1 - 2 * poisson),
                                .plate_modulus = young / (1 - poisson * poisson),
                                .damping = solid->damping,
                                .friction = solid->friction,
                                .seeps = !solid->is_clamped};
}

static wm_status check_place(const wm_sph *sph, const wm_solid *solid) {
    const wm_sph_body *body = solid->description;
    const wm_sph_lattice *lattice = &sph->lattice;
    const wm_sph_body_measure *measure = &sph->fit->bodies[solid->body];
    for (int axis = 0; axis < lattice->dimensions && axis < 3; axis++)
        if (lattice->periodic[axis] && measure->bounds.max[axis] - measure->bounds.min[axis] >
                                           lattice->range[axis] - lattice->spacing / 2)
            return wm_refuse_at(body->where,
                                "'%s' spans the period along %c, but a solid is not joined to its own image",
                                body->name, "xyz"[axis]);
    return WM_OK;
}

static wm_status check_cells(const wm_sph *sph, size_t index, size_t clamped) {
    const wm_sph_solids *all = wm_solids_of(sph);
    const wm_solid *solid = &all->solids[index];
    const wm_sph_body *body = solid->description;
    const wm_elastic_solid *given = body->motion.elastic;
    if (given->is_clamped && clamped == 0)
        return wm_refuse_at(given->clamp_where, "the clamp holds no part of '%s'", body->name);
    if (isinf(all->constants[index].stable_step))
        return wm_refuse_at(given->clamp_where,
                            "the clamp holds all of '%s', so nothing can bend; make it one of the 'bodies'",
                            body->name);
    for (uint32_t cell = solid->first_cell; cell < solid->end_cell; cell++) {
        const double *centroid = all->shapes.items[cell].centroid;
        const wm_point home =
            wm_solid_home(sph, &(wm_solid_spot){cell, {centroid[0], centroid[1], centroid[2]}});
        const int32_t top = wm_sph_body_at(sph->description->sph, home.at);
        if (top > (int32_t)solid->body)
            return wm_refuse_at(sph->description->sph->bodies[top].where,
                                "'%s' overlaps '%s' at (%g, %g, %g), but solids are not joined to each other",
                                sph->description->sph->bodies[top].name, body->name, home.at[0], home.at[1],
                                home.at[2]);
    }
    return WM_OK;
}

static wm_status add_to_team(wm_sph *sph, size_t index, wm_solid_team *team) {
    wm_sph_solids *all = wm_solids_of(sph);
    const size_t clamped_before = all->clamped.count;
    WM_TRY(check_place(sph, &all->solids[index]));
    WM_TRY(wm_solids_mesh(sph, index));
    WM_TRY(check_cells(sph, index, all->clamped.count - clamped_before));
    team->stable_step = fmin(team->stable_step, all->constants[index].stable_step);
    team->span.end_cell = (uint32_t)all->cells.count;
    team->span.end_node = (uint32_t)all->links.count;
    team->span.end_clamp = (uint32_t)all->clamped.count;
    return WM_OK;
}

static void weigh_clamps(const wm_sph_solids *all, const wm_team_span *span, wm_clamp_masses *clamp) {
    for (uint32_t index = span->first_clamp; index < span->end_clamp; index++) {
        const wm_node_lever *node = &all->levers.items[all->clamped.items[index]];
        clamp->mass += node->mass;
        for (int row = 0; row < 3; row++) {
            clamp->moment[row] += node->mass * node->lever[row];
            for (int column = 0; column < 3; column++)
                clamp->inertia[3 * row + column] +=
                    node->mass * ((row == column) * wm_dot(node->lever, node->lever) -
                                  node->lever[row] * node->lever[column]);
        }
    }
}

static wm_status make_team(wm_sph *sph, size_t first) {
    wm_sph_solids *all = wm_solids_of(sph);
    const size_t carrier = all->solids[first].description->motion.elastic->carrier;
    const wm_body_kind kind =
        carrier == WM_NO_BODY ? WM_BODY_FIXED : (wm_body_kind)wm_bodies_of(sph)->constants[carrier].kind;
    wm_solid_team *team = &all->teams[all->team_count];
    *team = (wm_solid_team){.span = {.first_cell = (uint32_t)all->cells.count,
                                     .first_node = (uint32_t)all->links.count,
                                     .first_clamp = (uint32_t)all->clamped.count,
                                     .index = (uint32_t)all->team_count++,
                                     .carrier_kind = kind},
                            .carrier = kind == WM_BODY_FIXED ? WM_NO_BODY : carrier,
                            .stable_step = INFINITY};
    for (size_t index = first; index < (kind == WM_BODY_FREE ? all->count : first + 1); index++)
        if (all->solids[index].description->motion.elastic->carrier == carrier)
            WM_TRY(add_to_team(sph, index, team));
    weigh_clamps(all, &team->span, &all->clamps[team->span.index]);
    all->paces[team->span.index] = (wm_solid_pace){.stiffening = 1, .is_near_plane = 1};
    return WM_OK;
}

// The velocities that the case gives, on top of those of the carriers. Raises the survey's highest speed.
static wm_status plan_start(wm_sph *sph) {
    wm_sph_solids *all = wm_solids_of(sph);
    WM_TAKE(&sph->arena, all->nodes, all->links.count);
    double gravity[3];
    wm_sph_central_gravity(sph->description, 0, gravity);
    for (size_t node = 0; node < all->links.count; node++) {
        const wm_solid *solid = &all->solids[all->links.items[node].solid];
        const wm_elastic_solid *given = solid->description->motion.elastic;
        const double *home = all->homes.items[node].at;
        wm_body_pose pose = {.turn[3] = 1};
        const wm_body_constants *carrier =
            given->carrier == WM_NO_BODY ? NULL : &wm_bodies_of(sph)->constants[given->carrier];
        if (carrier && carrier->kind == WM_BODY_DRIVEN) {
            wm_body_driven_pose(&wm_bodies_of(sph)->bodies[given->carrier], carrier, 0,
                                all->constants[all->links.items[node].solid].stable_step, &pose);
        } else if (carrier && carrier->release <= 0) {
            memcpy(pose.velocity, carrier->start_velocity, sizeof pose.velocity);
            memcpy(pose.spin, carrier->start_spin, sizeof pose.spin);
        }
        double velocity[3], head = 0;
        wm_cross(pose.spin, all->levers.items[node].lever, velocity);
        for (int axis = 0; axis < sph->lattice.dimensions && axis < 3; axis++) {
            velocity[axis] +=
                pose.velocity[axis] +
                (all->links.items[node].is_clamped ? 0 : wm_expression_value(given->velocity[axis], home, 0));
            const wm_bounds *bounds = &sph->fit->bodies[solid->body].bounds;
            const double room = gravity[axis] < 0 ? bounds->min[axis] - sph->description->domain_min[axis]
                                                  : sph->description->domain_max[axis] - bounds->max[axis];
            head += given->is_clamped ? 0 : fabs(gravity[axis]) * fmax(room - sph->survey.fall[axis], 0);
        }
        if (!isfinite(wm_vector_length(velocity)))
            return wm_refuse_at(solid->description->where,
                                "the initial velocity of '%s' is not finite at (%g, %g, %g)",
                                solid->description->name, home[0], home[1], home[2]);
        sph->survey.highest_speed =
            fmax(sph->survey.highest_speed, hypot(wm_vector_length(velocity), sqrt(2 * head)));
        memcpy(all->nodes[node].velocity, wm_solid_to_grid(&solid->grid, velocity).at, sizeof velocity);
        memcpy(all->nodes[node].mean_velocity, all->nodes[node].velocity, sizeof velocity);
    }
    return WM_OK;
}

static void plan_coupling(wm_sph *sph, size_t index) {
    wm_sph_solids *all = wm_solids_of(sph);
    const wm_solid *solid = &all->solids[index];
    wm_solid_constants *constants = &all->constants[index];
    const double spacing = sph->lattice.spacing, thickness = wm_solid_thickness(sph->fit, solid->body);
    const double weight = constants->density / sph->constants.rest_density * fmin(thickness / spacing, 1);
    // A tenth of a free body's, since vibrations would feed on the lag.
    constants->relaxation = 0.1 * weight / (1 + weight);
    all->surface_masses[solid->body] =
        constants->density * fmin(thickness, spacing) / 2 * sph->lattice.volume / spacing;
    if (sph->description->sph->fluid_count > 0) {
        sph->survey.driven_speed = fmax(sph->survey.driven_speed, wm_solid_ringing_speed(sph, index));
        return;
    }
    // Without a fluid a step only has to sample the slowest vibrations well, which are those of bending.
    const double length = wm_bounds_longest_edge(&sph->fit->bodies[solid->body].bounds),
                 crossing = length / sqrt(constants->plate_modulus / constants->density),
                 step = fmax(crossing * fmax(0.1, 0.01 * length / thickness), constants->stable_step);
    sph->survey.highest_speed = fmax(sph->survey.highest_speed, 0.1 * spacing / step);
}

static wm_status plan(wm_sph *sph) {
    wm_sph_solids *all = wm_solids_of(sph);
    const wm_sph_bodies *bodies = wm_bodies_of(sph);
    all->count = sph->description->sph->elastic_count;
    WM_TAKE(&sph->arena, all->solids, all->count);
    WM_TAKE(&sph->arena, all->constants, all->count);
    WM_TAKE(&sph->arena, all->teams, all->count);
    WM_TAKE(&sph->arena, all->paces, all->count);
    WM_TAKE(&sph->arena, all->clamps, all->count);
    WM_TAKE(&sph->arena, all->surface_masses, bodies->count);
    for (size_t index = 0; index < all->count; index++) {
        const size_t body = wm_first_elastic(sph) + index;
        all->solids[index] = (wm_solid){.description = &sph->description->sph->bodies[body], .body = body};
        all->constants[index] = constants_of(all->solids[index].description->motion.elastic);
    }
    for (size_t index = 0; index < all->count; index++)
        WM_TRY(all->solids[index].end_cell == 0 ? make_team(sph, index) : WM_OK);
    WM_TRY(wm_solids_attach_coats(sph));
    WM_TRY(plan_start(sph));
    for (size_t index = 0; index < all->count; index++)
        plan_coupling(sph, index);
    for (size_t body = 0; body < wm_first_elastic(sph); body++)
        if (bodies->constants[body].kind == WM_BODY_FREE)
            all->surface_masses[body] =
                sph->lattice.volume / sph->lattice.spacing /
                (bodies->constants[body].mobility * bodies->bodies[body].bulk.area / 2);
    return WM_OK;
}

static double usual_step(const wm_sph *sph) {
    return sph->description->time.step.given ? sph->description->time.step.value
                                             : wm_solids_longest_step(sph);
}

static wm_status set_constants(wm_sph *sph) {
    const wm_sph_solids *all = wm_solids_of(sph);
    for (size_t index = 0; index < all->count; index++)
        if (!(usual_step(sph) / all->constants[index].stable_step < most_substeps))
            return wm_refuse_at(all->solids[index].description->where,
                                "'%s' would take %.3g sub-steps in each step; check the units of its "
                                "material, or make it one of the 'bodies'",
                                all->solids[index].description->name,
                                usual_step(sph) / all->constants[index].stable_step);
    return WM_OK;
}

static void describe(const wm_sph *sph, wm_text *text) {
    const wm_sph_solids *all = wm_solids_of(sph);
    const double step = usual_step(sph);
    for (size_t index = 0; index < all->count; index++) {
        const wm_solid *solid = &all->solids[index];
        const wm_solid_team *team = all->teams;
        while (solid->first_cell < team->span.first_cell || solid->first_cell >= team->span.end_cell)
            team++;
        wm_text_print(text,
                      "elastic solid %s: mass %.6g kg%s, %" PRIu32
                      " cells of about %.3g m, %.0f sub-steps in a step\n",
                      solid->description->name, solid->mass, sph->lattice.dimensions == 2 ? "/m" : "",
                      solid->end_cell - solid->first_cell, solid->grid.spacing,
                      wm_solids_substeps(team, &(wm_solid_pace){.stiffening = 1}, step,
                                         wm_solids_lagging(sph, team, step)));
    }
    if (wm_solids_longest_step(sph) < wm_sph_stable_step(sph, 0, 0))
        wm_text_print(text, "light or thin solids limit the time step to %.6g s\n",
                      wm_solids_longest_step(sph));
}

static wm_status fill(const wm_sph *sph, const wm_sph_site *site, wm_sph_batch *batch) {
    if (site->wall.solid != WM_SPH_NOTHING)
        wm_sph_fill(
            batch, "coat",
            wm_solids_of(sph)->coat_of_wall[site->id - wm_sph_id_limit(sph->description, &sph->lattice)]);
    return WM_OK;
}

static void limit_step(wm_sph *sph) {
    sph->control.step_size = fmin(sph->control.step_size, wm_solids_longest_step(sph));
}

// The codes follow those of the bodies.
static wm_status explain_fault(const wm_sph *sph, uint32_t fault) {
    const size_t index = fault - sph->description->sph->body_count - 1;
    if (index >= wm_solids_of(sph)->count)
        return WM_OK;
    return wm_fail("the run blew up in step %" PRId64
                   ", near t = %.6g s: the solid '%s' was crushed or torn. Likely cause: it is far "
                   "too soft for its load, or is squeezed between bodies%s",
                   sph->context.clock->step, sph->context.clock->time,
                   wm_solids_of(sph)->solids[index].description->name,
                   sph->description->time.step.given || sph->description->sph->sound_speed.given
                       ? ", or 'time.step' or 'sph.sound_speed' does not suit it"
                       : "");
}

static wm_status figures(const wm_sph *sph, wm_figures *list) {
    WM_APPEND(list, (wm_figure){"solid_cells", (int64_t)wm_solids_of(sph)->cells.count});
    return WM_OK;
}

static void close_lists(wm_sph *sph) {
    wm_sph_solids *all = wm_solids_of(sph);
    for (size_t index = 0; all->solids && index < all->count; index++) {
        wm_solid_grid_free(&all->solids[index].grid);
        wm_index_map_free(&all->solids[index].cell_map);
    }
    free(all->shapes.items);
    free(all->cells.items);
    free(all->homes.items);
    free(all->links.items);
    free(all->levers.items);
    free(all->clamped.items);
}

const wm_sph_feature wm_sph_solid_loads_feature = {.is_used = is_used, .before_stage = wm_solids_gather};

const wm_sph_feature wm_sph_solids_feature = {.is_used = is_used,
                                              .properties = properties,
                                              .set = WM_WALL,
                                              .state_size = sizeof(wm_sph_solids),
                                              .plan = plan,
                                              .set_constants = set_constants,
                                              .plan_probe = wm_solids_plan_probe,
                                              .describe = describe,
                                              .write_program = wm_solids_write_program,
                                              .open = wm_solids_open,
                                              .close = close_lists,
                                              .fill = fill,
                                              .before_step = wm_solids_note_step,
                                              .after_stage = wm_solids_advance,
                                              .demand_sound = wm_solids_read_paces,
                                              .limit_step = limit_step,
                                              .explain_fault = explain_fault,
                                              .save = wm_solids_save,
                                              .restore = wm_solids_restore,
                                              .snapshot = wm_solids_snapshot,
                                              .figures = figures};
