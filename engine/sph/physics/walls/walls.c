// The walls' set: the particles of the sides and of the bodies, and the force on them.
#include "engine/sph/physics/fluid/fluid.h"
#include "engine/sph/step/step.h"

// The bits of a particle's `surface`, as in kernels/sph/physics/walls/walls.cl.
enum {
    SURFACE_NO_SLIP = 1,
    SURFACE_OF_BODY = 2,
    SURFACE_FACET = 4,
    SURFACE_THIN = 8,
    SURFACE_BODY_UNIT = 16,
    SURFACE_AT_END = 1 << 15,
    SURFACE_SHARE_UNIT = 1 << 16,
    WHOLE_SHARE = 1 << 14
};

// In spacings.
static const double migrated_clearance = 0.27;
// Less than any fluid particle takes.
static const double least_particle_bytes = 100;

// What a wall shows the fluid is found anew from the fluid at every stage.
static const wm_sph_property properties[] = {{"pressure", "Pa", WM_PROPERTY_HALO},
                                             {"surface", "1", WM_SPH_WHOLE | WM_SPH_HALO_STATE},
                                             {"solid", "1", WM_SPH_WHOLE | WM_PROPERTY_STATE},
                                             {"load", "m/s^2", WM_SPH_VECTOR},
                                             {0}};

static const wm_calc stop_at_sides = {.name = "stop_at_sides",
                                      .reads = "position velocity inlet?",
                                      .writes = "position velocity",
                                      .group = WM_SPH_DRIFT};

// Fitting takes long at a spacing that is far too fine, so a sample of the sites comes first.
static wm_status fit_to_bodies(wm_sph *sph) {
    wm_sph_lattice lattice;
    wm_sph_survey rough;
    WM_TAKE(&sph->arena, sph->fit, 1);
    WM_TRY(wm_sph_lattice_plan(sph->description, sph->variable_h, 1, &lattice));
    *sph->fit = (wm_sph_fit){.description = sph->description, .lattice = lattice};
    if (sph->description->sph->body_count == 0)
        return WM_OK;
    WM_TRY(wm_sph_survey_sites(sph->fit, NULL, NULL, &rough));
    const double cells = (double)lattice.cells[0] * lattice.cells[1] * lattice.cells[2];
    const char *advice = wm_arena_print(
        &sph->arena,
        "it has about %.3g fluid particles; use a wider spacing, a smaller domain or more devices",
        rough.fluid_count);
    WM_TRY_MEMORY(advice);
    WM_TRY(wm_partitions_require_memory(sph->context.partitions, 0,
                                        (least_particle_bytes * rough.fluid_count + 8 * cells) /
                                            sph->context.partitions->count,
                                        0, sph->description->sph->spacing.where, advice));
    return wm_sph_fit_make(sph->description, &lattice, sph->fit);
}

static wm_status declare(wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    const unsigned bare_sides =
        wm_sph_sides_of_kind(description, WM_SIDE_OPEN) | wm_sph_sides_of_kind(description, WM_SIDE_PERIODIC);
    const bool is_empty =
        description->body_count == 0 && bare_sides == (1U << 2 * sph->description->dimensions) - 1;
    WM_TRY(wm_sph_add_set(sph, (wm_sph_set){.name = "wall", .is_empty = is_empty, .first_version = 4}));
    WM_TRY(fit_to_bodies(sph));
    if (wm_sph_has_no_slip(sph->description) || description->user)
        WM_TRY(wm_sph_add_property(sph, WM_WALL, "velocity", "m/s", WM_SPH_VECTOR | WM_PROPERTY_HALO));
    if (wm_sph_has_no_slip(sph->description) || description->heat)
        WM_TRY(wm_sph_add_property(sph, WM_WALL, "wall_depth", "m", WM_SPH_INTERNAL_STATE));
    if (description->body_count > 0) {
        WM_TRY(wm_sph_add_property(sph, WM_WALL, "facet_area", "1",
                                   WM_SPH_HALO_STATE | WM_PROPERTY_INTERNAL | WM_SPH_VECTOR));
        WM_TRY(wm_sph_add_property(sph, WM_WALL, "keeps_running", "1", WM_SPH_WHOLE | WM_SPH_INTERNAL_STATE));
    }
    wm_text_print(&sph->common_code, "#define HAS_NO_SLIP %d\n", wm_sph_has_no_slip(sph->description));
    WM_TRY(wm_source_append(&sph->common_code, "sph/physics/walls/walls.cl"));
    if (sph->fit->has_thin_walls)
        WM_TRY(wm_source_append(&sph->common_code, "sph/physics/walls/screen_search.cl"));
    return is_empty ? WM_OK : wm_sph_add_calc(sph, &stop_at_sides);
}

bool wm_sph_has_no_slip(const wm_case *description) {
    for (size_t index = 0; index < wm_sph_solid_count(description); index++)
        if (wm_sph_solid_at(description->sph, index).no_slip)
            return true;
    return false;
}

bool wm_sph_follows_bodies(const wm_sph_case *description) {
    bool follows = false;
    for (size_t index = 0; index < description->body_count; index++)
        follows |= wm_body_moves(&description->bodies[index].motion);
    for (size_t index = 0; index < description->probe_count; index++)
        follows |= wm_sph_probe_is_of_motion(&description->probes[index]) || description->probes[index].rides;
    return follows;
}

wm_status wm_sph_offer_loads(wm_sph *sph, const wm_calc *calc) {
    const wm_sph_case *description = sph->description->sph;
    bool is_wanted = wm_sph_follows_bodies(description);
    for (size_t index = 0; index < description->probe_count; index++)
        is_wanted |= description->probes[index].kind == WM_PROBE_FORCE;
    return is_wanted ? wm_sph_add_on_demand_calc(sph, calc) : WM_OK;
}

int wm_sph_place_for_wall_calc(const wm_sph *sph) {
    int place = sph->calc_count;
    while (place > 0 && sph->calcs[place - 1].set != WM_WALL)
        place--;
    return place > 0 ? place : sph->calc_count;
}

static wm_status write_surfaces(wm_sph *sph) {
    wm_text_print(&sph->pass_code, "#define SET_SLIDING_VELOCITY");
    for (size_t index = 0; index < wm_sph_solid_count(sph->description); index++) {
        const wm_sph_solid solid = wm_sph_solid_at(sph->description->sph, index);
        for (int axis = 0; axis < sph->lattice.dimensions; axis++)
            if (!wm_sph_is_always_zero(solid.velocity[axis])) {
                wm_text_print(&sph->pass_code, " if (solid == %zu)", index);
                WM_TRY(wm_sph_print_assignment(sph, "sliding", axis, solid.velocity[axis]));
            }
    }
    wm_text_print(&sph->pass_code, "\n");
    return WM_OK;
}

static wm_status fill(const wm_sph *sph, const wm_sph_site *site, wm_sph_batch *batch) {
    const wm_sph_case *description = sph->description->sph;
    const wm_sph_wall_particle *wall = &site->wall;
    const wm_sph_facet *facet = wall->facet == WM_SPH_NOTHING ? NULL : &sph->fit->facets.items[wall->facet];
    int surface = wm_sph_solid_at(description, site->source).no_slip ? SURFACE_NO_SLIP : 0;
    if (site->source < description->body_count)
        surface += SURFACE_OF_BODY + SURFACE_BODY_UNIT * (wall->solid + 1) % SURFACE_AT_END;
    surface += SURFACE_SHARE_UNIT * (int)lround(WHOLE_SHARE * wall->share);
    double area[3] = {0};
    for (int axis = 0; facet && axis < 3; axis++)
        area[axis] = facet->area * facet->normal[axis];
    if (facet)
        surface += SURFACE_FACET + SURFACE_THIN * facet->is_thin + SURFACE_AT_END * facet->is_at_end;
    wm_sph_fill(batch, "surface", surface);
    wm_sph_fill_at(batch, wm_sph_find_property(&sph->sets[WM_WALL], "facet_area"), area);
    const wm_setting angle = wm_sph_solid_at(description, site->source).contact_angle;
    wm_sph_fill(batch, "wetting", angle.given ? cos(angle.value) : 0);
    wm_sph_fill(batch, "wall_depth", wall->depth);
    // A rim matters to ghosts that lie a support nearer to the fluid.
    wm_sph_fill(batch, "keeps_running",
                facet && (facet->is_at_end || description->bodies[wall->solid].motion.free ||
                          description->bodies[wall->solid].motion.elastic));
    wm_sph_fill(batch, "solid", (double)site->source);
    return WM_OK;
}

// The bodies of an earlier version were steps of the lattice, so fluid may lie in what is now solid.
static wm_status migrate(wm_sph *sph, int version) {
    if (version >= sph->sets[WM_WALL].first_version || sph->fit->facets.count == 0)
        return WM_OK;
    WM_SCOPED(wm_text_free) wm_text code = {0};
    WM_TRY(wm_source_append(&code, "sph/physics/walls/leave_bodies.cl"));
    WM_FOR_SUBDOMAINS (sub, sph) {
        const wm_sph_particles *fluid = &sub->sets[WM_FLUID];
        wm_program *program = NULL;
        WM_TRY(wm_sph_build_scalar_program(fluid, "SPH migration", &code, &program));
        WM_TRY(WM_SPH_RUN(fluid, program, "leave_bodies", fluid->count,
                          WM_REAL("clearance", migrated_clearance)));
    }
    return wm_sph_rebuild(sph);
}

wm_status wm_sph_prepare_loads(wm_sph *sph, const wm_sph_reading *reading) {
    (void)reading;
    return wm_sph_run_on_demand(sph);
}

const wm_sph_feature wm_sph_walls_feature = {.properties = properties,
                                             .set = WM_WALL,
                                             .declare = declare,
                                             .plan = write_surfaces,
                                             .fill = fill,
                                             .migrate = migrate};
