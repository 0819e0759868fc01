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

static wm_status offer_geometry(const wm_sph *sph, wm_calc_context *context) {
    const wm_case *description = sph->description;
    const double size = description->dimensions;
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
        {"h", sph->sets[WM_FLUID].variable_h ? "own->smoothing_length" : "k->smoothing_length", WM_LENGTH,
         ANYWHERE},
        {"spacing", "k->spacing", WM_LENGTH, ANYWHERE},
        {"gravity", "gravity[$]", WM_ACCELERATION, AT_POINT},
        {"dt", "k->finished_step", WM_TIME, AT_POINT},
        {"r", "q->distance", WM_LENGTH, IN_PAIRS},
        {"separation", "q->separation[$]", WM_LENGTH, IN_PAIRS},
        {"W", "(q->weight * per_volume)", {.metre = -size}, IN_PAIRS},
        {"F", "(q->gradient_factor * per_volume)", {.metre = -size - 2}, IN_PAIRS},
        {"grad_W", "(-q->gradient_factor * per_volume * q->separation[$])", {.metre = -size - 1}, IN_PAIRS},
    };
    for (size_t index = 0; index < WM_COUNT(rows); index++)
        WM_TRY(wm_calc_offer(context,
                             (wm_quantity){rows[index].name, rows[index].dimension,
                                           strchr(rows[index].code, '$') != NULL, rows[index].blocks, 0, -1,
                                           rows[index].code},
                             description->sph->where));
    return WM_OK;
}

const wm_property *wm_sph_user_target(const wm_sph *sph, const wm_quantity *quantity, wm_calc_action action) {
    const wm_property *properties = sph->tables[WM_FLUID].properties, *own = &properties[quantity->property];
    const bool is_heat = !(own->flags & WM_SPH_DECLARED) && strcmp(own->name, "temperature") == 0;
    return is_heat && action == WM_ADDS_RATES
               ? &properties[wm_sph_find_property(&sph->sets[WM_FLUID], "temperature_change")]
               : own;
}

static unsigned built_in_actions(const wm_sph *sph, const char *name) {
    const wm_heat_case *heat = sph->description->sph->heat;
    const unsigned rates = 1 << WM_ADDS_RATES, sets = 1 << WM_SETS, after = 1 << WM_SETS_AFTER_STEP;
    if (strcmp(name, "velocity") == 0)
        return rates | after;
    if (strcmp(name, "temperature") == 0)
        return rates;
    if (strcmp(name, "heating") == 0)
        return heat && (heat->heating || heat->is_heated_by_fields) ? 0 : sets | after;
    for (const wm_calc *calc = sph->calcs; calc < sph->calcs + sph->calc_count; calc++)
        if (calc->integrating && wm_sph_names_hold(calc->writes, name))
            return rates;
    return strcmp(name, "pressure") == 0 && sph->description->sph->scheme != WM_SCHEME_GAS ? sets : 0;
}

// Offers the fluid's property as the particle's own and as its neighbour's.
static wm_status offer_property(const wm_sph *sph, int index, wm_quantity quantity, wm_location where,
                                wm_calc_context *context) {
    const wm_property *property = &sph->tables[WM_FLUID].properties[index];
    const char *prefix = wm_sph_field_prefix(property), *suffix = property->components > 1 ? "[$]" : "";
    const int on_walls = wm_property_find(&sph->tables[WM_WALL], property->name, strlen(property->name));
    quantity.name = property->name;
    quantity.is_vector = property->components > 1;
    quantity.blocks = ANYWHERE;
    quantity.property = index;
    WM_TRY_MEMORY(quantity.code =
                      wm_arena_print(context->arena, "own->%s%s%s", prefix, property->name, suffix));
    WM_TRY(wm_calc_offer(context, quantity, where));
    quantity.actions = 0;
    quantity.blocks = on_walls >= 0 && sph->tables[WM_WALL].properties[on_walls].flags & WM_PROPERTY_HALO
                          ? IN_PAIRS
                          : WITH_FLUID;
    WM_TRY_MEMORY(quantity.name = wm_arena_print(context->arena, "b.%s", property->name));
    WM_TRY_MEMORY(quantity.code =
                      wm_arena_print(context->arena, "b->%s%s%s", prefix, property->name, suffix));
    return wm_calc_offer(context, quantity, where);
}

static wm_status offer_built_in(const wm_sph *sph, int index, wm_calc_context *context) {
    const wm_property *property = &sph->tables[WM_FLUID].properties[index];
    if (property->type != sph->description->precision || wm_sph_row_kind(property) != WM_HALO_FIELDS ||
        property->flags & WM_PROPERTY_INTERNAL)
        return WM_OK;
    wm_term unit = {0};
    WM_TRY(wm_unit_parse(context->arena, property->unit, &unit));
    const wm_quantity quantity = {.dimension = unit.dimension,
                                  .actions = built_in_actions(sph, property->name)};
    return offer_property(sph, index, quantity, sph->description->sph->where, context);
}

static wm_status declare(wm_sph *sph, const wm_property_case *declared, wm_calc_context *context) {
    for (const wm_property_table *table = sph->tables; table < sph->tables + sph->set_count; table++)
        for (int index = 0; index < table->count; index++)
            if (wm_same_word(table->properties[index].name, declared->name))
                return wm_refuse_at(declared->where, "particles already have a property '%s'",
                                    table->properties[index].name);
    const unsigned flags = WM_PROPERTY_HALO | WM_SPH_DECLARED | (declared->is_vector ? WM_SPH_VECTOR : 0);
    if (declared->walls)
        WM_TRY(wm_sph_add_property(sph, WM_WALL, declared->name, declared->unit, flags));
    WM_TRY(wm_sph_add_property(sph, WM_FLUID, declared->name, declared->unit,
                               flags | WM_PROPERTY_STATE | WM_SPH_SHOWN));
    const wm_quantity quantity = {.dimension = declared->dimension, .actions = (1 << WM_CALC_ACTIONS) - 1};
    return offer_property(sph, sph->tables[WM_FLUID].count - 1, quantity, declared->where, context);
}

wm_status wm_sph_user_declare(wm_sph *sph, wm_calc_context *context) {
    WM_TRY(offer_geometry(sph, context));
    for (int index = 0; index < sph->tables[WM_FLUID].count; index++)
        WM_TRY(offer_built_in(sph, index, context));
    for (size_t index = 0; index < context->user->property_count; index++)
        WM_TRY(declare(sph, &context->user->properties[index], context));
    return WM_OK;
}
