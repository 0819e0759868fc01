#include "engine/case/heat.h"
#include "engine/sph/setup/sites.h"
#include "io/case/calcs/calcs.h"

#include <string.h>

enum { SPACE_AND_TIME = WM_USES_SPACE | WM_USES_TIME };

static const wm_dimension temperature = {.kelvin = 1}, heat_flux = {.kilogram = 1, .second = -3},
                          power_density = {.kilogram = 1, .metre = -1, .second = -3};

static const wm_key heat_keys[] = {
    {"temperature", "at the start, of x, y and z: one, or a map from the fluids", WM_REQUIRED},
    {"reference_temperature", "at which there is no buoyancy; the first fluid's in the middle of the domain",
     WM_OPTIONAL},
    {"walls", "a temperature for all, or a map from bodies and sides such as min_x; insulated", WM_OPTIONAL},
    {"heating", "the power per volume that the fluid absorbs, of x, y, z and t; 0", WM_OPTIONAL},
    {"gravity", "the acceleration that drives buoyancy, of x, y, z and t; that of the fluid", WM_OPTIONAL},
    {0}};

static const wm_key wall_keys[] = {
    {"temperature", "at which it is held, of x, y, z and t", WM_OPTIONAL},
    {"heat_flux", "the power per area that it gives the fluid, of x, y, z and t", WM_OPTIONAL},
    {0}};

static wm_status check_fluids(const wm_heat_case *heat, wm_sph_case *sph) {
    if (sph->scheme == WM_SCHEME_GAS)
        return wm_refuse_at(heat->where, "'heat' is for liquids; a gas has an energy equation of its own");
    const double h = sph->spacing.value * sph->smoothing_ratio.value;
    double diffusivity = 0;
    for (const wm_sph_fluid *fluid = sph->fluids; fluid < sph->fluids + sph->fluid_count; fluid++) {
        const wm_material *material = fluid->material;
        if (!material->thermal_conductivity.given || !material->specific_heat.given)
            return wm_refuse_at(material->where, "the material '%s' has no '%s', which 'heat' needs",
                                material->name,
                                material->specific_heat.given ? "thermal_conductivity" : "specific_heat");
        diffusivity = fmax(diffusivity, material->thermal_conductivity.value /
                                            (material->density.value * material->specific_heat.value));
    }
    // The limit of Cleary and Monaghan 1999, with a margin.
    sph->largest_step = diffusivity > 0 ? 0.125 * h * h / diffusivity : 0;
    return WM_OK;
}

static wm_status read_temperatures(wm_reader *reader, const wm_node *section, wm_heat_case *heat) {
    const wm_case *description = reader->description;
    const wm_sph_case *sph = description->sph;
    const wm_node *node = wm_node_find(section, "temperature"), **nodes = NULL;
    const wm_expression **rises = NULL;
    WM_TRY(wm_read_by_fluid(reader, node, &nodes));
    WM_TAKE(reader->arena, rises, sph->fluid_count);
    heat->rises = rises;
    for (size_t fluid = 0; fluid < sph->fluid_count; fluid++) {
        if (!nodes[fluid])
            return wm_refuse_at(node->where, "'temperature' has no value for the fluid '%s'",
                                sph->fluids[fluid].name);
        WM_TRY(wm_read_expression(reader, nodes[fluid], temperature, WM_USES_SPACE, &rises[fluid]));
    }
    double middle[3];
    for (int axis = 0; axis < 3; axis++)
        middle[axis] = (description->domain_min[axis] + description->domain_max[axis]) / 2;
    heat->reference_temperature = wm_expression_value(rises[0], middle, 0);
    WM_TRY(wm_read_number(reader, wm_node_find(section, "reference_temperature"), temperature, WM_ANY_VALUE,
                          &heat->reference_temperature));
    if (!isfinite(heat->reference_temperature))
        return wm_refuse_at(node->where, "'temperature' has no value in the middle of the domain, so give a "
                                         "'reference_temperature'");
    for (size_t fluid = 0; fluid < sph->fluid_count; fluid++)
        WM_TRY(wm_expression_subtract(reader->arena, heat->reference_temperature, &rises[fluid]));
    return WM_OK;
}

static wm_status read_wall(wm_reader *reader, const wm_node *node, double reference, wm_heat_wall *wall) {
    if (!node || wm_node_is(node, "insulated"))
        return WM_OK;
    int gives_flux = 0;
    if (node->kind == WM_NODE_MAP) {
        WM_TRY(wm_read_keys(node, wall_keys, NULL));
        WM_TRY(wm_read_one_of(node, wall_keys, &gives_flux, &node));
    }
    if (gives_flux)
        return wm_read_expression(reader, node, heat_flux, SPACE_AND_TIME, &wall->heat_flux);
    WM_TRY(wm_read_expression(reader, node, temperature, SPACE_AND_TIME, &wall->rise));
    return wm_expression_subtract(reader->arena, reference, &wall->rise);
}

static wm_status read_walls(wm_reader *reader, const wm_node *node, wm_heat_case *heat) {
    const size_t count = wm_sph_solid_count(reader->description);
    const wm_node **nodes = NULL;
    wm_heat_wall *walls = NULL;
    WM_TRY(wm_read_by_wall(reader, node, &nodes));
    WM_TAKE(reader->arena, walls, count);
    heat->walls = walls;
    for (size_t solid = 0; solid < count; solid++)
        WM_TRY(read_wall(reader, nodes[solid], heat->reference_temperature, &walls[solid]));
    return WM_OK;
}

wm_status wm_read_heat(wm_reader *reader, const wm_node *node, wm_sph_case *sph) {
    if (!node)
        return WM_OK;
    wm_heat_case *heat = NULL;
    WM_TAKE(reader->arena, heat, 1);
    sph->heat = heat;
    heat->where = node->key_where;
    WM_TRY(wm_read_keys(node, heat_keys, NULL));
    WM_TRY(check_fluids(heat, sph));
    WM_TRY(read_temperatures(reader, node, heat));
    WM_TRY(read_walls(reader, wm_node_find(node, "walls"), heat));
    const wm_node *gravity = wm_node_find(node, "gravity");
    heat->has_own_gravity = gravity != NULL;
    memcpy(heat->gravity, sph->gravity, sizeof heat->gravity);
    WM_TRY(wm_read_expressions(reader, gravity, WM_ACCELERATION, SPACE_AND_TIME, heat->gravity));
    return wm_read_expression(reader, wm_node_find(node, "heating"), power_density, SPACE_AND_TIME,
                              &heat->heating);
}
