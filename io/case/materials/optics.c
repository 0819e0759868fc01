#include "io/case/materials/optics.h"

#include "engine/fdtd/terms/list.h"

#include <string.h>

enum { MOST_POLES = 64 };

const wm_key wm_frequency_keys[] = {
    {"frequency", "in Hz or eV", WM_OPTIONAL}, {"wavelength", "in vacuum", WM_OPTIONAL}, {0}};

// The keys of the material terms lie between these two tables.
static const wm_key linear_keys[] = {
    {"index", "the refractive index, in place of the permittivity, or [x, y, z]", WM_OPTIONAL},
    {"permittivity", "the relative permittivity, beyond all poles, or [x, y, z]; 1", WM_OPTIONAL},
    {"permeability", "the relative permeability, or [x, y, z]; 1", WM_OPTIONAL},
    {"conductivity", "the electrical conductivity, or [x, y, z]; 0", WM_OPTIONAL},
    {"loss_tangent", "the imaginary part of the permittivity over its real part; 0", WM_OPTIONAL},
    {"loss_frequency", "where the loss tangent holds: one frequency, or [a, b]; the sources' band",
     WM_OPTIONAL},
    {"drude", "a list of {plasma_frequency, damping}", WM_OPTIONAL},
    {"lorentz", "a list of {strength, frequency, damping}", WM_OPTIONAL},
    {"debye", "a list of {strength, relaxation_time}", WM_OPTIONAL},
    {"index_table",
     "a CSV or YAML file of n and k to fit poles to, or {file, unit, tolerance, poles}, or [x, y, z]",
     WM_OPTIONAL},
    {"sellmeier", "{B, C}: the coefficients of Sellmeier's formula, or [x, y, z]", WM_OPTIONAL}};
static const wm_key other_keys[] = {
    {"perfect_conductor", "true for a material in which E is 0", WM_OPTIONAL},
    {"band", "{frequency: [a, b]} or {wavelength: [a, b]}, outside which it is refused", WM_OPTIONAL}};

static const wm_key drude_keys[] = {
    {"plasma_frequency", "in Hz or eV", WM_REQUIRED}, {"damping", "in Hz or eV; 0", WM_OPTIONAL}, {0}};

static const wm_key lorentz_keys[] = {{"strength", "what it adds to the static permittivity", WM_REQUIRED},
                                      {"frequency", "of the resonance, in Hz or eV", WM_REQUIRED},
                                      {"damping", "in Hz or eV; 0", WM_OPTIONAL},
                                      {0}};

static const wm_key debye_keys[] = {{"strength", "what it adds to the static permittivity", WM_REQUIRED},
                                    {"relaxation_time", "the time constant", WM_REQUIRED},
                                    {0}};

// In the order of wm_pole_kind.
static const struct {
    const char *list, *frequency;
    const wm_key *keys;
} pole_kinds[] = {{"drude", "plasma_frequency", drude_keys},
                  {"lorentz", "frequency", lorentz_keys},
                  {"debye", "frequency", debye_keys}};

wm_optics_key_table wm_optics_keys(void) {
    wm_optics_key_table table = {0};
    _Static_assert(WM_COUNT(linear_keys) + WM_COUNT(other_keys) + WM_MOST_MATERIAL_TERMS <
                       WM_COUNT(table.rows),
                   "no room");
    wm_key *row = mempcpy(table.rows, linear_keys, sizeof linear_keys);
    const wm_fdtd_terms terms = wm_fdtd_list_terms();
    for (int slot = 0; slot < terms.count; slot++)
        if (terms.items[slot].type->key.help)
            *row++ = (wm_key){terms.items[slot].type->name, terms.items[slot].type->key.help, WM_OPTIONAL};
    memcpy(row, other_keys, sizeof other_keys);
    return table;
}

wm_status wm_read_frequency_band(wm_reader *reader, const wm_node *map, double band[2]) {
    int by_wavelength = 0;
    const wm_node *node = map;
    WM_TRY(wm_read_one_of(map, wm_frequency_keys, &by_wavelength, &node));
    double ends[2] = {0};
    WM_TRY(wm_read_numbers(reader, node, by_wavelength ? WM_LENGTH : WM_FREQUENCY,
                           by_wavelength ? WM_POSITIVE : WM_AT_LEAST(0), 2, ends));
    if (ends[0] == ends[1])
        return wm_refuse_at(node->where, "'%s' is a band here, so its two ends must differ", node->key);
    const double low = fmin(ends[0], ends[1]), high = fmax(ends[0], ends[1]);
    band[0] = by_wavelength ? WM_LIGHT_SPEED / high : low;
    band[1] = by_wavelength ? WM_LIGHT_SPEED / low : high;
    return WM_OK;
}

static wm_status read_pole(wm_reader *reader, const wm_node *node, wm_pole_kind kind, wm_pole *pole) {
    *pole = (wm_pole){.kind = kind, .strength = 1};
    WM_TRY(wm_read_keys(node, pole_kinds[kind].keys, NULL));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "strength"), WM_PURE_NUMBER,
                          kind == WM_POLE_LORENTZ ? WM_ANY_VALUE : WM_AT_LEAST(0), &pole->strength));
    WM_TRY(wm_read_number(reader, wm_node_find(node, pole_kinds[kind].frequency), WM_FREQUENCY, WM_POSITIVE,
                          &pole->frequency));
    WM_TRY(
        wm_read_number(reader, wm_node_find(node, "damping"), WM_FREQUENCY, WM_AT_LEAST(0), &pole->damping));
    return wm_read_number(reader, wm_node_find(node, "relaxation_time"), WM_TIME, WM_POSITIVE,
                          &pole->relaxation_time);
}

// A single pole needs no list around it.
static wm_status read_poles(wm_reader *reader, const wm_node *material, wm_optics *optics) {
    wm_pole poles[MOST_POLES];
    for (size_t kind = 0; kind < WM_COUNT(pole_kinds); kind++) {
        const wm_node *list = wm_node_find(material, pole_kinds[kind].list);
        const size_t count = !list ? 0 : list->kind == WM_NODE_LIST ? list->count : 1;
        for (size_t index = 0; index < count; index++) {
            if (optics->pole_count == MOST_POLES)
                return wm_refuse_at(list->key_where, "a material has at most %d poles", MOST_POLES);
            WM_TRY(read_pole(reader, list->kind == WM_NODE_LIST ? &list->children[index] : list,
                             (wm_pole_kind)kind, &poles[optics->pole_count++]));
        }
    }
    WM_COPY(reader->arena, optics->poles, poles, optics->pole_count);
    const double gain = wm_optics_find_gain(optics, 0, 0);
    return gain == 0 ? WM_OK
                     : wm_refuse_at(wm_node_find(material, "lorentz")->where,
                                    "the material would have gain at %.4g Hz; the other poles must outweigh "
                                    "a negative 'strength' at every frequency",
                                    gain);
}

static wm_status read_permittivity(wm_reader *reader, const wm_node *material, wm_optics *optics) {
    const wm_node *index = wm_node_find(material, "index"),
                  *permittivity = wm_node_find(material, "permittivity");
    if (index && permittivity)
        return wm_refuse_at(permittivity->key_where, "give 'index' or 'permittivity', not both");
    const wm_node *given = index ? index : permittivity;
    WM_TRY(wm_read_number(reader, given, WM_PURE_NUMBER, WM_ANY_VALUE, &optics->permittivity));
    if (given && (optics->permittivity < 1e-3 || optics->permittivity > 1e12))
        return wm_refuse_at(
            given->where, "'%s' must be from 0.001 to 1e12; a metal needs 'drude' poles or a 'conductivity'",
            given->key);
    if (index)
        optics->permittivity *= optics->permittivity / optics->permeability;
    return WM_OK;
}

static wm_status read_coefficients(wm_reader *reader, const wm_node *material, wm_optics *optics) {
    const wm_fdtd_terms terms = wm_fdtd_list_terms();
    for (int slot = 0; slot < terms.count; slot++) {
        const wm_fdtd_term_type *type = terms.items[slot].type;
        const wm_node *node = wm_node_find(material, type->name);
        if (!node || !type->key.help)
            continue;
        wm_term unit;
        WM_TRY(wm_unit_parse(reader->arena, type->key.unit, &unit));
        WM_TRY(wm_read_number(reader, node, unit.dimension, WM_AT_LEAST(type->key.least),
                              &optics->coefficients[slot]));
        optics->nonlinear = optics->coefficients[slot] != 0 ? type->name : optics->nonlinear;
    }
    return WM_OK;
}

wm_status wm_read_optics(wm_reader *reader, const wm_node *material, const wm_optics **result) {
    int given = 0;
    const wm_optics_key_table keys = wm_optics_keys();
    for (const wm_key *key = keys.rows; key->name; key++)
        given += wm_node_find(material, key->name) != NULL;
    if (given == 0 && material->count > 0)
        return WM_OK;
    wm_optics *optics = NULL;
    WM_TAKE(reader->arena, optics, 1);
    *optics = wm_vacuum_optics;
    optics->name = material->key;
    *result = optics;
    const wm_node *conductor = wm_node_find(material, "perfect_conductor"),
                  *band = wm_node_find(material, "band");
    WM_TRY(wm_read_flag(conductor, &optics->perfect_conductor));
    if (conductor && optics->perfect_conductor && given > 1)
        return wm_refuse_at(conductor->key_where, "a perfect conductor has no other optical keys");
    WM_TRY(wm_read_number(reader, wm_node_find(material, "permeability"), WM_PURE_NUMBER,
                          WM_FROM_TO(1e-3, 1e12), &optics->permeability));
    WM_TRY(read_permittivity(reader, material, optics));
    WM_TRY(wm_read_number(reader, wm_node_find(material, "conductivity"), WM_CONDUCTIVITY, WM_AT_LEAST(0),
                          &optics->conductivity));
    WM_TRY(read_coefficients(reader, material, optics));
    if (band) {
        WM_TRY(wm_read_keys(band, wm_frequency_keys, NULL));
        WM_TRY(wm_read_frequency_band(reader, band, optics->band));
    }
    return wm_node_find(material, "index_table") || wm_node_find(material, "sellmeier")
               ? wm_read_fitted_index(reader, material, optics)
               : read_poles(reader, material, optics);
}
