#include "engine/case/heat.h"
#include "engine/sph/physics/user/calcs.h"
#include "engine/util/words.h"

#include <string.h>

enum {
    AT_POINT = 1 << WM_AT_POINT,
    WITH_FLUID = 1 << WM_WITH_FLUID,
    WITH_WALLS = 1 << WM_WITH_WALLS,
    IN_PAIRS = WITH_FLUID | WITH_WALLS,
    ANYWHERE = AT_POINT | IN_PAIRS
};

static wm_status offer_geometry(const wm_case *description, wm_calc_context *context) {
    const double size = description->dimensions;
    const bool is_gas = description->sph->scheme == WM_SCHEME_GAS;
    const wm_dimension mass = {.kilogram = 1, .metre = size - 3};
    const struct {
        const char *name, *code;
        wm_dimension dimension;
        unsigned blocks;
    } rows[] = {
        {"position", "OWN_PLACE($)", WM_LENGTH, ANYWHERE},
        {"b.position", "(OWN_PLACE($) - q->separation[$])", WM_LENGTH, IN_PAIRS},
        {"volume", "VOLUME_OF(own)", {.metre = size}, ANYWHERE},
        {"b.volume", "source_volume", {.metre = size}, IN_PAIRS},
        {"mass", "(CELL_VOLUME * REST_DENSITY(own))", mass, ANYWHERE},
        {"b.mass", "(CELL_VOLUME * REST_DENSITY(b))", mass, WITH_FLUID},
        {"h", is_gas ? "own->smoothing_length" : "k->smoothing_length", WM_LENGTH, ANYWHERE},
        {"spacing", "k->spacing", WM_LENGTH, ANYWHERE},
        {"gravity", "gravity[$]", WM_ACCELERATION, AT_POINT},
        {"dt", "k->finished_step", WM_TIME, AT_POINT},
        {"r", "q->distance", WM_LENGTH, IN_PAIRS},
        {"separation", "q->separation[$]", WM_LENGTH, IN_PAIRS},
        {"W", "(q->weight * per_volume)", {.metre = -size}, IN_PAIRS},
        {"F", "(q->slope * per_volume)", {.metre = -size - 2}, IN_PAIRS},
        {"grad_W", "(-q->slope * per_volume * q->separation[$])", {.metre = -size - 1}, IN_PAIRS},
    };
    for (size_t index = 0; index < WM_COUNT(rows); index++)
        WM_TRY(wm_calc_offer(context,
                             (wm_quantity){rows[index].name, rows[index].dimension,
                                           strchr(rows[index].code, '$') != NULL, rows[index].blocks, 0, -1,
                                           rows[index].code},
                             description->sph->where));
    return WM_OK;
}

const wm_property *wm_sph_user_target(const wm_sph_physics *physics, const wm_quantity *quantity,
                                      wm_calc_action action) {
    const wm_property *properties = physics->tables[WM_FLUID].properties,
                      *own = &properties[quantity->property];
    const bool is_heat = !(own->flags & WM_SPH_DECLARED) && strcmp(own->name, "temperature") == 0;
    return is_heat && action == WM_ADDS_RATES
               ? &properties[wm_sph_find_property(physics, WM_FLUID, "temperature_change")]
               : own;
}

static unsigned built_in_actions(const wm_sph_case *sph, const wm_sph_physics *physics, const char *name) {
    const unsigned rates = 1 << WM_ADDS_RATES, sets = 1 << WM_SETS, after = 1 << WM_SETS_AFTER_STEP;
    if (strcmp(name, "velocity") == 0)
        return rates | after;
    if (strcmp(name, "temperature") == 0)
        return rates;
    if (strcmp(name, "heating") == 0)
        return sph->heat && (sph->heat->heating || sph->heat->is_heated_by_fields) ? 0 : sets | after;
    for (const wm_calc *calc = physics->calcs; calc < physics->calcs + physics->calc_count; calc++)
        if (calc->integrating && wm_sph_names_hold(calc->writes, name))
            return rates;
    return strcmp(name, "pressure") == 0 && sph->scheme != WM_SCHEME_GAS ? sets : 0;
}

// Offers the fluid's property as the particle's own and as its neighbour's.
static wm_status offer_property(const wm_sph_physics *physics, int index, wm_quantity quantity,
                                wm_location where, wm_calc_context *context) {
    const wm_property *property = &physics->tables[WM_FLUID].properties[index];
    const char *prefix = wm_sph_field_prefix(property), *suffix = property->components > 1 ? "[$]" : "";
    const int on_walls = wm_sph_find_property(physics, WM_WALL, property->name);
    quantity.name = property->name;
    quantity.is_vector = property->components > 1;
    quantity.blocks = ANYWHERE;
    quantity.property = index;
    WM_TRY_MEMORY(quantity.code =
                      wm_arena_print(context->arena, "own->%s%s%s", prefix, property->name, suffix));
    WM_TRY(wm_calc_offer(context, quantity, where));
    quantity.actions = 0;
    quantity.blocks = on_walls >= 0 && physics->tables[WM_WALL].properties[on_walls].flags & WM_PROPERTY_HALO
                          ? IN_PAIRS
                          : WITH_FLUID;
    WM_TRY_MEMORY(quantity.name = wm_arena_print(context->arena, "b.%s", property->name));
    WM_TRY_MEMORY(quantity.code =
                      wm_arena_print(context->arena, "b->%s%s%s", prefix, property->name, suffix));
    return wm_calc_offer(context, quantity, where);
}

static wm_status offer_built_in(const wm_case *description, const wm_sph_physics *physics, int index,
                                wm_calc_context *context) {
    const wm_property *property = &physics->tables[WM_FLUID].properties[index];
    if (property->type != description->precision || wm_sph_row_kind(property) != WM_RECORD ||
        property->flags & WM_PROPERTY_INTERNAL)
        return WM_OK;
    wm_term unit = {0};
    WM_TRY(wm_unit_parse(context->arena, property->unit, &unit));
    const wm_quantity quantity = {.dimension = unit.dimension,
                                  .actions = built_in_actions(description->sph, physics, property->name)};
    return offer_property(physics, index, quantity, description->sph->where, context);
}

static wm_status declare(const wm_case *description, const wm_property_case *declared,
                         wm_sph_physics *physics, wm_calc_context *context) {
    for (const wm_property_table *table = physics->tables; table < physics->tables + WM_SPH_SETS; table++)
        for (int index = 0; index < table->count; index++)
            if (wm_same_word(table->properties[index].name, declared->name))
                return wm_refuse_at(declared->where, "particles already have a property '%s'",
                                    table->properties[index].name);
    wm_property property = {declared->name, description->precision,
                            declared->is_vector ? description->dimensions : 1, declared->unit,
                            WM_PROPERTY_HALO | WM_SPH_DECLARED};
    if (declared->walls)
        WM_TRY(wm_property_add(&physics->tables[WM_WALL], property));
    property.flags |= WM_PROPERTY_STATE;
    WM_TRY(wm_property_add(&physics->tables[WM_FLUID], property));
    const wm_quantity quantity = {.dimension = declared->dimension, .actions = (1 << WM_CALC_ACTIONS) - 1};
    return offer_property(physics, physics->tables[WM_FLUID].count - 1, quantity, declared->where, context);
}

wm_status wm_sph_user_declare(const wm_case *description, wm_sph_physics *physics, wm_calc_context *context) {
    WM_TRY(offer_geometry(description, context));
    for (int index = 0; index < physics->tables[WM_FLUID].count; index++)
        WM_TRY(offer_built_in(description, physics, index, context));
    for (size_t index = 0; index < context->user->property_count; index++)
        WM_TRY(declare(description, &context->user->properties[index], physics, context));
    return WM_OK;
}
