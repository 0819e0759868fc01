#include "io/case/materials/materials.h"

#include "engine/case/index_curve.h"
#include "engine/util/words.h"
#include "io/case/materials/built_in.h"
#include "io/case/materials/optics.h"
#include "io/case/yaml/watch.h"

#include <string.h>

enum { MAX_MATERIALS = 10000 };

static const wm_key fluid_keys[] = {
    {"density", "the mass density at rest", WM_OPTIONAL},
    {"kinematic_viscosity", "dynamic viscosity over density; 0", WM_OPTIONAL},
    {"consistency",
     "K in the shear stress yield_stress + K rate^flow_index, in SI units; density times kinematic_viscosity",
     WM_OPTIONAL},
    {"flow_index", "from 0.05 to 3: below 1 the liquid thins with shear, and above 1 it thickens; 1",
     WM_OPTIONAL},
    {"yield_stress", "the shear stress below which the liquid does not flow; 0", WM_OPTIONAL},
    {"youngs_modulus", "the stiffness of an elastic solid", WM_OPTIONAL},
    {"poisson_ratio", "how an elastic solid narrows as it is stretched, from 0 to 0.499", WM_OPTIONAL},
    {"surface_tension", "the tension of a free surface; 0", WM_OPTIONAL},
    {"interfacial_tension",
     "the tension against other liquids, by their materials; the difference of the surface tensions",
     WM_OPTIONAL},
    {"thermal_conductivity", "the conductivity for heat", WM_OPTIONAL},
    {"specific_heat", "the heat capacity per mass", WM_OPTIONAL},
    {"thermal_expansion", "the relative growth of the volume with temperature; 0", WM_OPTIONAL},
    {0}};

static wm_status read_heat(wm_reader *reader, const wm_node *node, wm_material *material) {
    const wm_dimension conductivity = {.kilogram = 1, .metre = 1, .second = -3, .kelvin = -1},
                       capacity = {.metre = 2, .second = -2, .kelvin = -1};
    WM_TRY(wm_read_setting(reader, node, "thermal_conductivity", conductivity, WM_AT_LEAST(0),
                           &material->thermal_conductivity));
    WM_TRY(wm_read_setting(reader, node, "specific_heat", capacity, WM_POSITIVE, &material->specific_heat));
    return wm_read_number(reader, wm_node_find(node, "thermal_expansion"), (wm_dimension){.kelvin = -1},
                          WM_ANY_VALUE, &material->thermal_expansion);
}

// What turns out to be Newtonian keeps only its kinematic viscosity.
static wm_status read_paste(wm_reader *reader, const wm_node *node, wm_material *material) {
    const wm_node *given = wm_node_find(node, "consistency"), *power = wm_node_find(node, "flow_index");
    double consistency = material->density.value * material->kinematic_viscosity, index = 1;
    WM_TRY(wm_read_number(reader, power, WM_PURE_NUMBER, (wm_limits){0.05, 3, false}, &index));
    // Units have whole powers, so only Pa s can be written out.
    const wm_dimension unit =
        index == 1 ? (wm_dimension){.kilogram = 1, .metre = -1, .second = -1} : WM_PURE_NUMBER;
    WM_TRY(wm_read_number(reader, given, unit, WM_AT_LEAST(0), &consistency));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "yield_stress"), WM_PRESSURE, WM_AT_LEAST(0),
                          &material->yield_stress));
    if (given && wm_node_find(node, "kinematic_viscosity"))
        return wm_refuse_at(given->key_where,
                            "a material takes 'kinematic_viscosity' or 'consistency', not both");
    if (power && !given)
        return wm_refuse_at(power->key_where, "'flow_index' needs the key 'consistency'");
    if (material->yield_stress > 0 || (index != 1 && consistency > 0)) {
        material->consistency = consistency;
        material->flow_index = index;
        material->kinematic_viscosity = 0;
    } else if (given && material->density.given) {
        material->kinematic_viscosity = consistency / material->density.value;
    }
    return WM_OK;
}

// The nearest key would be 'kinematic_viscosity', where the same number means a thousand times as much.
static wm_status refuse_dynamic_viscosity(const wm_node *node) {
    static const char *const names[] = {"viscosity", "dynamic_viscosity", "plastic_viscosity"};
    for (size_t index = 0; index < WM_COUNT(names); index++) {
        const wm_node *given = wm_node_find(node, names[index]);
        if (given)
            return wm_refuse_at(
                given->key_where,
                "unknown key '%s'; give 'consistency' in Pa*s, or 'kinematic_viscosity' in m^2/s",
                given->key);
    }
    return WM_OK;
}

static wm_status read_tensions(wm_reader *reader, const wm_node *node, wm_material *material) {
    const wm_dimension unit = {.kilogram = 1, .second = -2};
    const wm_node *entries = NULL;
    wm_interfacial_tension *tensions = NULL;
    WM_TRY(wm_read_named(reader, wm_node_find(node, "interfacial_tension"), &entries,
                         &material->interfacial_tension_count));
    WM_TAKE(reader->arena, tensions, material->interfacial_tension_count);
    material->interfacial_tensions = tensions;
    for (size_t index = 0; index < material->interfacial_tension_count; index++) {
        tensions[index] =
            (wm_interfacial_tension){.other = entries[index].key, .where = entries[index].key_where};
        WM_TRY(wm_read_number(reader, &entries[index], unit, WM_AT_LEAST(0), &tensions[index].tension));
    }
    return wm_read_number(reader, wm_node_find(node, "surface_tension"), unit, WM_AT_LEAST(0),
                          &material->surface_tension);
}

static wm_status add_material(wm_reader *reader, const wm_node *node) {
    wm_material *material = NULL;
    WM_TAKE(reader->arena, material, 1);
    material->name = node->key;
    material->where = node->key_where;
    WM_TRY(refuse_dynamic_viscosity(node));
    WM_TRY(wm_read_keys(node, fluid_keys, wm_optics_keys().rows));
    WM_TRY(wm_read_optics_along_axes(reader, node, &material->optics));
    WM_TRY(wm_read_setting(reader, node, "density", WM_DENSITY, WM_POSITIVE, &material->density));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "kinematic_viscosity"), WM_DIFFUSIVITY, WM_AT_LEAST(0),
                          &material->kinematic_viscosity));
    WM_TRY(read_paste(reader, node, material));
    WM_TRY(read_tensions(reader, node, material));
    WM_TRY(read_heat(reader, node, material));
    WM_TRY(
        wm_read_setting(reader, node, "youngs_modulus", WM_PRESSURE, WM_POSITIVE, &material->youngs_modulus));
    WM_TRY(wm_read_setting(reader, node, "poisson_ratio", WM_PURE_NUMBER, WM_FROM_TO(0, 0.499),
                           &material->poisson_ratio));
    WM_APPEND(&reader->materials, material);
    return WM_OK;
}

wm_status wm_read_materials(wm_reader *reader, const wm_node *section) {
    const wm_node *entries = NULL;
    size_t count = 0;
    WM_TRY(wm_read_named(reader, section, &entries, &count));
    if (count > MAX_MATERIALS)
        return wm_refuse_at(section->key_where, "the case has more than %d materials", MAX_MATERIALS);
    for (size_t index = 0; index < count; index++)
        WM_TRY(add_material(reader, &entries[index]));
    return WM_OK;
}

static const wm_material *find_material(const wm_reader *reader, const char *name) {
    for (size_t index = 0; index < reader->materials.count; index++)
        if (strcmp(reader->materials.items[index]->name, name) == 0)
            return reader->materials.items[index];
    return NULL;
}

// Its place is that of its first use.
static wm_status add_row(wm_reader *reader, const wm_built_in_material *built_in, wm_location where) {
    wm_node definition = {0};
    WM_TRY(
        wm_node_parse(reader->arena, built_in->definition, (wm_location){.file = where.file}, &definition));
    wm_node_set_key(&definition, built_in->name, where);
    WM_TRY(add_material(reader, &definition));
    const wm_material *material = reader->materials.items[reader->materials.count - 1];
    for (int part = 0; part < wm_optics_part_count(material->optics); part++)
        if (wm_optics_part(material->optics, part)->fitted)
            wm_optics_part(material->optics, part)->fitted->origin = built_in->source;
    return WM_OK;
}

// Takes the row whose band holds the sources' highest frequency, or else the first.
static wm_status add_built_in(wm_reader *reader, const wm_built_in_material *first, wm_location where) {
    const bool is_stored = reader->description->predates_version_3;
    for (const wm_built_in_material *row = wm_earlier_built_in_materials; is_stored && row->name; row++)
        if (strcmp(row->name, first->name) == 0)
            return add_row(reader, row, where);
    for (const wm_built_in_material *row = first; row->name; row++) {
        if (strcmp(row->name, first->name) != 0)
            continue;
        WM_TRY(add_row(reader, row, where));
        const double *band = reader->materials.items[reader->materials.count - 1]->optics->band;
        if (reader->highest_frequency >= band[0] && reader->highest_frequency <= band[1] &&
            reader->highest_frequency > 0)
            return WM_OK;
        reader->materials.count--;
    }
    return add_row(reader, first, where);
}

// The reader made the material.
static wm_status use_material(const wm_material *found, const wm_material **material) {
    ((wm_material *)found)->is_used = true;
    *material = found;
    return WM_OK;
}

wm_status wm_read_material(wm_reader *reader, const wm_node *node, const wm_material **material) {
    WM_EXPECT(node, .kind = "reference", .text = "material");
    if (!node)
        return WM_OK;
    if (!node->text[0])
        return wm_refuse_at(node->where, "'%s' must be a name; define materials under 'materials'",
                            node->key);
    if (find_material(reader, node->text))
        return use_material(find_material(reader, node->text), material);
    wm_suggestion suggestion = {.word = node->text};
    for (const wm_built_in_material *built_in = wm_built_in_materials; built_in->name; built_in++) {
        wm_suggestion_offer(&suggestion, built_in->name);
        if (!wm_same_word(built_in->name, node->text))
            continue;
        if (!find_material(reader, built_in->name))
            WM_TRY(add_built_in(reader, built_in, node->where));
        return use_material(find_material(reader, built_in->name), material);
    }
    for (size_t index = 0; index < reader->materials.count; index++)
        wm_suggestion_offer(&suggestion, reader->materials.items[index]->name);
    return wm_refuse_at(node->where, "unknown material '%.80s'%s", node->text,
                        suggestion.rank > 0 ? suggestion.text : "; define it under 'materials'");
}
