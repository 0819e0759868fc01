#include "engine/sph/particles/properties.h"

#include "engine/util/words.h"

static wm_status declare_basics(const wm_case *description, int set, wm_property_table *table) {
    const int vector = description->dimensions;
    const wm_type real = description->precision, coordinate = real == WM_F64 ? WM_U64 : WM_U32;
    const unsigned state = WM_PROPERTY_STATE, halo = WM_PROPERTY_HALO;
    // What a wall shows the fluid is found anew from the fluid at every stage.
    const unsigned motion = set == WM_FLUID ? state | halo : halo;
    table->name = set == WM_FLUID ? "fluid" : "wall";
    WM_TRY(wm_property_add(table, (wm_property){"id", WM_U64, 1, "1", state}));
    WM_TRY(
        wm_property_add(table, (wm_property){"position", coordinate, vector, "fixed point", state | halo}));
    WM_TRY(wm_property_add(table, (wm_property){"pressure", real, 1, "Pa", motion}));
    WM_TRY(wm_property_add(table, (wm_property){"velocity", real, vector, "m/s", motion}));
    WM_TRY(wm_property_add(
        table, (wm_property){"anchor", coordinate, vector, "fixed point", state | WM_PROPERTY_INTERNAL}));
    if (set == WM_FLUID)
        return wm_property_add(table, (wm_property){"density", real, 1, "kg/m^3", state | halo});
    WM_TRY(wm_property_add(table, (wm_property){"surface", WM_U32, 1, "1", state | halo}));
    WM_TRY(wm_property_add(table, (wm_property){"solid", WM_U32, 1, "1", state}));
    return wm_property_add(table, (wm_property){"load", real, vector, "m/s^2", 0});
}

static wm_status declare_extras(const wm_case *description, wm_property_table *table, wm_sph_extras *extras) {
    const wm_sph_case *sph = description->sph;
    const wm_material *first = sph->fluids[0].material;
    const bool gas = sph->scheme == WM_SCHEME_GAS, turbulent = sph->turbulence > 0;
    bool densities_differ = false, viscosities_differ = false;
    for (const wm_sph_fluid *fluid = sph->fluids; fluid < sph->fluids + sph->fluid_count; fluid++) {
        densities_differ |= fluid->material->density.value != first->density.value;
        viscosities_differ |= fluid->material->density.value * fluid->material->kinematic_viscosity !=
                              first->density.value * first->kinematic_viscosity;
    }
    const bool viscosity_varies =
        !gas && (viscosities_differ || turbulent || (densities_differ && first->kinematic_viscosity > 0));
    const wm_type real = description->precision;
    const unsigned state = WM_PROPERTY_STATE, halo = WM_PROPERTY_HALO, internal = WM_PROPERTY_INTERNAL;
    int unneeded;
    const struct {
        bool wanted;
        int *index;
        wm_property property;
    } choices[] = {
        {densities_differ || gas, &extras->rest_density, {"rest_density", real, 1, "kg/m^3", state | halo}},
        {viscosity_varies, &extras->viscosity, {"viscosity", real, 1, "Pa*s", state | halo}},
        {turbulent, &extras->material_viscosity, {"material_viscosity", real, 1, "Pa*s", state | internal}},
        {wm_sph_sides_of_kind(sph, WM_SIDE_INLET),
         &extras->inlet,
         {"inlet", WM_U32, 1, "1", state | internal}},
        {wm_sph_has_buffers(sph), &unneeded, {"lag", real, 1, "Pa or m/s", internal}},
        {gas, &extras->thermal_energy, {"thermal_energy", real, 1, "J/kg", state | halo}},
        {gas, &extras->smoothing_length, {"smoothing_length", real, 1, "m", state | halo}},
        {gas, &unneeded, {"sound_speed", real, 1, "m/s", halo}},
        {gas, &unneeded, {"push", real, 1, "Pa/m^2", halo | internal}},
        {gas, &extras->limiter, {"limiter", real, 1, "1", state | halo | internal}},
        {gas, &extras->smoothing_guess, {"smoothing_guess", real, 1, "m", state | halo | internal}},
        {gas, &extras->anchor_smoothing, {"anchor_smoothing", real, 1, "m", state | internal}},
        {gas, &unneeded, {"signal_speed", real, 1, "m/s", internal}},
    };
    for (size_t index = 0; index < WM_COUNT(choices); index++)
        if (choices[index].wanted) {
            *choices[index].index = table->count;
            WM_TRY(wm_property_add(table, choices[index].property));
        }
    return WM_OK;
}

wm_status wm_sph_declare_properties(const wm_case *description, wm_sph_physics *physics) {
    for (int set = 0; set < WM_SPH_SETS; set++)
        WM_TRY(declare_basics(description, set, &physics->tables[set]));
    return declare_extras(description, &physics->tables[WM_FLUID], &physics->extras);
}

wm_sph_layout wm_sph_lay_out(const wm_property_table *table) {
    wm_sph_layout layout = {0};
    for (int index = 0; index < table->count; index++) {
        const wm_property *property = &table->properties[index];
        size_t *bytes = &layout.bytes[wm_sph_row_kind(property)];
        layout.offset[index] = wm_round_up(*bytes, wm_type_size(property->type));
        *bytes = layout.offset[index] + wm_property_bytes(property);
    }
    for (int kind = 0; kind < WM_ROW_KINDS; kind++)
        layout.bytes[kind] = wm_round_up(layout.bytes[kind], wm_sph_row_alignment(kind));
    return layout;
}

static bool is_offered(const wm_property *property, unsigned flags) {
    return (property->flags & (flags | WM_PROPERTY_INTERNAL)) == flags;
}

wm_status wm_sph_find_field(const wm_sph_physics *physics, const char *name, wm_location where,
                            unsigned flags, int *field) {
    const wm_property_table *table = &physics->tables[WM_FLUID];
    for (*field = 0; *field < table->count; ++*field)
        if (is_offered(&table->properties[*field], flags) &&
            wm_same_word(name, table->properties[*field].name))
            return WM_OK;
    wm_text choices = {0};
    wm_suggestion suggestion = {.word = name};
    for (const wm_property *property = &table->properties[WM_PRESSURE];
         property < table->properties + table->count; property++)
        if (is_offered(property, flags)) {
            wm_text_print(&choices, "%s%s",
                          property == &table->properties[WM_PRESSURE] ? "; choose from " : ", ",
                          property->name);
            wm_suggestion_offer(&suggestion, property->name);
        }
    const wm_status status = wm_refuse_at(where, "particles have no field '%.80s'%s", name,
                                          suggestion.rank > 0 ? suggestion.text : wm_text_string(&choices));
    wm_text_free(&choices);
    return status;
}
