// Marks the facets on which a back pressure's datum pushes: the wet ones of a body that is not wet all round.
#include "engine/geometry/space/vector.h"
#include "engine/sph/physics/liquid/liquid.h"

// Of a body's wet facets.
typedef struct wetted {
    double area, vector[3];
    bool is_partly_dry;
} wetted;

extern const wm_sph_feature wm_sph_datum_load_feature;

static wm_status declare(wm_sph *sph) {
    if (wm_sph_outlet_pressures(sph->description).lowest == 0)
        return WM_OK;
    wetted **bodies = wm_sph_state(sph, &wm_sph_datum_load_feature);
    WM_TAKE(&sph->arena, *bodies, sph->description->sph->body_count);
    for (size_t index = 0; index < sph->fit->facets.count; index++) {
        const wm_sph_facet *facet = &sph->fit->facets.items[index];
        wetted *body = &(*bodies)[facet->body];
        const bool is_wet = wm_sph_facet_is_wet(sph->fit, facet);
        body->is_partly_dry |= !is_wet;
        body->area += is_wet * facet->area;
        for (int axis = 0; axis < 3; axis++)
            body->vector[axis] += is_wet * facet->area * facet->normal[axis];
    }
    return wm_sph_add_property(sph, WM_WALL, "bears_datum", "1", WM_SPH_INTERNAL_STATE);
}

static bool is_in_domain(const wm_case *description, const double point[3], double tolerance) {
    for (int axis = 0; axis < 3 && axis < description->dimensions; axis++)
        if (point[axis] < description->domain_min[axis] - tolerance ||
            point[axis] > description->domain_max[axis] + tolerance)
            return false;
    return true;
}

static wm_status fill(const wm_sph *sph, const wm_sph_site *site, wm_sph_batch *batch) {
    const wetted *bodies = *(wetted **)wm_sph_state(sph, &wm_sph_datum_load_feature);
    if (!bodies)
        return WM_OK;
    bool bears = site->wall.facet != WM_SPH_NOTHING;
    if (bears) {
        const wetted *body = &bodies[site->wall.solid];
        const bool is_closed = sqrt(wm_dot(body->vector, body->vector)) < 0.03 * body->area;
        bears = (body->is_partly_dry || !is_closed) &&
                !sph->description->sph->bodies[site->wall.solid].motion.free &&
                is_in_domain(sph->description, site->position, 0.01 * sph->lattice.spacing) &&
                wm_sph_facet_is_wet(sph->fit, &sph->fit->facets.items[site->wall.facet]);
    }
    wm_sph_fill(batch, "bears_datum", bears);
    return WM_OK;
}

const wm_sph_feature wm_sph_datum_load_feature = {.is_used = wm_sph_is_liquid_with_bodies,
                                                  .set = WM_WALL,
                                                  .state_size = sizeof(wetted *),
                                                  .declare = declare,
                                                  .fill = fill};
