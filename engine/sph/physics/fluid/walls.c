// The walls' set: the particles of the sides and of the bodies, and the force on them.
#include "engine/sph/physics/fluid/fluid.h"
#include "engine/sph/step/step.h"

// The bits of a particle's `surface`, as in kernels/sph/physics/fluid/fluid.cl.
enum { SURFACE_NO_SLIP = 1, SURFACE_OF_BODY = 2 };

// What a wall shows the fluid is found anew from the fluid at every stage.
static const wm_sph_property properties[] = {{"pressure", "Pa", WM_PROPERTY_HALO},
                                             {"velocity", "m/s", WM_SPH_VECTOR | WM_PROPERTY_HALO},
                                             {"surface", "1", WM_SPH_WHOLE | WM_SPH_HALO_STATE},
                                             {"solid", "1", WM_SPH_WHOLE | WM_PROPERTY_STATE},
                                             {"load", "m/s^2", WM_SPH_VECTOR},
                                             {0}};

static const wm_calc stop_at_sides = {
    .name = "stop_at_sides", .reads = "position velocity inlet?", .writes = "position velocity"};

static wm_status declare(wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    const unsigned bare_sides =
        wm_sph_sides_of_kind(description, WM_SIDE_OPEN) | wm_sph_sides_of_kind(description, WM_SIDE_PERIODIC);
    const bool is_empty =
        description->body_count == 0 && bare_sides == (1U << 2 * sph->description->dimensions) - 1;
    WM_TRY(wm_sph_add_set(sph, (wm_sph_set){.name = "wall", .is_empty = is_empty}));
    return is_empty ? WM_OK : wm_sph_add_calc(sph, &stop_at_sides);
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
    bool has_no_slip = false;
    wm_text_print(&sph->pass_code, "#define SET_SLIDING_VELOCITY");
    for (size_t index = 0; index < wm_sph_solid_count(sph->description); index++) {
        const wm_sph_solid solid = wm_sph_solid_at(sph->description->sph, index);
        has_no_slip |= solid.no_slip;
        for (int axis = 0; axis < sph->lattice.dimensions; axis++)
            if (!wm_sph_is_always_zero(solid.velocity[axis])) {
                wm_text_print(&sph->pass_code, " if (solid == %zu)", index);
                WM_TRY(wm_sph_print_assignment(sph, "sliding", axis, solid.velocity[axis]));
            }
    }
    wm_text_print(&sph->pass_code, "\n#define HAS_NO_SLIP %d\n", has_no_slip);
    return WM_OK;
}

static wm_status fill(const wm_sph *sph, const wm_sph_site *site, wm_sph_batch *batch) {
    const wm_sph_case *description = sph->description->sph;
    wm_sph_fill(batch, "surface",
                (wm_sph_solid_at(description, site->source).no_slip ? SURFACE_NO_SLIP : 0) |
                    (site->source < description->body_count ? SURFACE_OF_BODY : 0));
    wm_sph_fill(batch, "solid", (double)site->source);
    return WM_OK;
}

wm_status wm_sph_prepare_loads(wm_sph *sph, const wm_sph_reading *reading) {
    (void)reading;
    return wm_sph_run_on_demand(sph);
}

const wm_sph_feature wm_sph_walls_feature = {
    .properties = properties, .set = WM_WALL, .declare = declare, .plan = write_surfaces, .fill = fill};
