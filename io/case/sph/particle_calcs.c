#include "engine/sph/setup/sites.h"
#include "engine/util/log.h"
#include "engine/util/words.h"
#include "io/case/calcs/calcs.h"

#include <string.h>

static const wm_key property_keys[] = {
    {"walls", "its value on all walls, or a map from bodies and sides, of x, y, z and t; none", WM_OPTIONAL},
    {0}};

static const wm_key calc_keys[] = {
    {"largest_step", "a limit on the time step, which may use h and spacing; none", WM_OPTIONAL}, {0}};

static const char *const side_names[] = {"min_x", "max_x", "min_y", "max_y", "min_z", "max_z"};

static wm_status find_wall(const wm_reader *reader, const char *name, wm_location where, size_t *solid) {
    const wm_sph_case *sph = reader->description->sph;
    wm_suggestion suggestion = {.word = name};
    for (*solid = 0; *solid < sph->body_count; ++*solid) {
        if (strcmp(name, sph->bodies[*solid].name) == 0)
            return WM_OK;
        wm_suggestion_offer(&suggestion, sph->bodies[*solid].name);
    }
    for (int side = 0; side < (reader->description->dimensions == 2 ? 4 : 6); side++, ++*solid) {
        const wm_sph_side_kind kind = sph->sides[side / 2][side % 2].kind;
        if (wm_same_word(name, side_names[side]))
            return kind == WM_SIDE_WALL || kind == WM_SIDE_NO_SLIP
                       ? WM_OK
                       : wm_refuse_at(where, "the side '%s' is not a wall", name);
        wm_suggestion_offer(&suggestion, side_names[side]);
    }
    return wm_refuse_at(where, "unknown wall '%.80s'%s", name,
                        suggestion.rank > 0 ? suggestion.text
                                            : "; name a body, or a side such as min_x or max_y");
}

static wm_status find_fluid(const wm_reader *reader, const char *name, wm_location where, size_t *fluid) {
    const wm_sph_case *sph = reader->description->sph;
    wm_suggestion suggestion = {.word = name};
    for (int side = 0; side < 6; side++)
        if (sph->sides[side / 2][side % 2].kind == WM_SIDE_INLET) {
            *fluid = sph->sides[side / 2][side % 2].fluid;
            if (wm_same_word(name, side_names[side]))
                return WM_OK;
            wm_suggestion_offer(&suggestion, side_names[side]);
        }
    for (*fluid = 0; *fluid < sph->fluid_count; ++*fluid) {
        if (strcmp(name, sph->fluids[*fluid].name) == 0)
            return WM_OK;
        wm_suggestion_offer(&suggestion, sph->fluids[*fluid].name);
    }
    return wm_refuse_at(where, "unknown fluid '%.80s'%s", name, suggestion.text);
}

static wm_status split(wm_reader *reader, const wm_node *node, size_t count,
                       wm_status (*find)(const wm_reader *, const char *, wm_location, size_t *),
                       const wm_node ***nodes) {
    WM_TAKE(reader->arena, *nodes, count);
    if (!node || node->kind != WM_NODE_MAP) {
        for (size_t index = 0; index < count; index++)
            (*nodes)[index] = node;
        return WM_OK;
    }
    const wm_node *entries = NULL;
    size_t entry_count = 0;
    WM_TRY(wm_read_named(reader, node, &entries, &entry_count));
    for (const wm_node *entry = entries; entry < entries + entry_count; entry++) {
        size_t index = 0;
        WM_TRY(find(reader, entry->key, entry->key_where, &index));
        if ((*nodes)[index])
            return wm_refuse_at(entry->key_where, "'%s' is the same as '%s'", entry->key,
                                (*nodes)[index]->key);
        (*nodes)[index] = entry;
    }
    return WM_OK;
}

wm_status wm_read_by_fluid(wm_reader *reader, const wm_node *node, const wm_node ***nodes) {
    const wm_sph_case *sph = reader->description->sph;
    WM_TRY(split(reader, node, sph->fluid_count, find_fluid, nodes));
    // All inlets have this one name.
    for (size_t fluid = 0; fluid < sph->fluid_count; fluid++)
        if (sph->fluids[fluid].is_inlet && !(*nodes)[fluid])
            (*nodes)[fluid] = wm_node_find(node, sph->fluids[fluid].name);
    return WM_OK;
}

wm_status wm_read_by_wall(wm_reader *reader, const wm_node *node, const wm_node ***nodes) {
    return split(reader, node, wm_sph_solid_count(reader->description), find_wall, nodes);
}

static wm_status read_each(wm_reader *reader, const wm_node **nodes, size_t count, unsigned variables,
                           const wm_property_case *property, const wm_components **result) {
    wm_components *values = NULL;
    WM_TAKE(reader->arena, values, count);
    *result = values;
    for (size_t index = 0; index < count; index++)
        WM_TRY(wm_read_property_value(reader, nodes[index], property, reader->description->dimensions,
                                      variables, &values[index]));
    return WM_OK;
}

static wm_status read_values(wm_reader *reader, const wm_node *node, wm_property_case *property) {
    const wm_node *walls = wm_node_find(node, "walls"), **nodes = NULL;
    WM_TRY(wm_read_by_fluid(reader, wm_node_find(node, "initial"), &nodes));
    WM_TRY(read_each(reader, nodes, reader->description->sph->fluid_count, WM_USES_SPACE, property,
                     &property->initial));
    if (!walls)
        return WM_OK;
    WM_TRY(wm_read_by_wall(reader, walls, &nodes));
    return read_each(reader, nodes, wm_sph_solid_count(reader->description), WM_USES_SPACE | WM_USES_TIME,
                     property, &property->walls);
}

static wm_status find_length(void *context, const char *name, wm_term *term) {
    const wm_reader *reader = context;
    const wm_sph_case *sph = reader->description->sph;
    if (reader->scope.find_name)
        WM_TRY(reader->scope.find_name(reader->scope.context, name, term));
    name += strncmp(name, "a.", 2) == 0 ? 2 : 0;
    const bool is_h = strcmp(name, "h") == 0;
    if (term->expression || (!is_h && strcmp(name, "spacing") != 0))
        return WM_OK;
    return wm_term_constant(reader->arena, sph->spacing.value * (is_h ? sph->smoothing_ratio.value : 1),
                            WM_LENGTH, term);
}

static wm_status read_limits(wm_reader *reader, const wm_node *section, wm_sph_case *sph) {
    const wm_node *calcs = NULL;
    size_t count = 0;
    WM_TRY(wm_read_named(reader, wm_node_find(section, "calcs"), &calcs, &count));
    wm_reader with_lengths = *reader;
    with_lengths.scope.context = reader;
    with_lengths.scope.find_name = find_length;
    for (size_t index = 0; index < count; index++) {
        double limit = sph->largest_step;
        WM_TRY(wm_read_number(&with_lengths, wm_node_find(&calcs[index], "largest_step"), WM_TIME,
                              WM_POSITIVE, &limit));
        sph->largest_step = sph->largest_step > 0 ? fmin(sph->largest_step, limit) : limit;
    }
    const wm_setting *step = &reader->description->time.step;
    if (step->given && sph->largest_step > 0 && step->value > sph->largest_step)
        wm_warn(step->where, "the time step is above the %.3g s that conduction and the case's calcs allow",
                sph->largest_step);
    return WM_OK;
}

wm_status wm_read_sph_calcs(wm_reader *reader, const wm_node *section, wm_sph_case *sph) {
    const wm_calc_dialect dialect = {reader->description->dimensions, property_keys, calc_keys, read_values};
    WM_TRY(wm_read_heat(reader, wm_node_find(section, "heat"), sph));
    wm_calcs_case *user = NULL;
    WM_TRY(wm_read_calcs(reader, section, &dialect, &user));
    sph->user = user;
    return read_limits(reader, section, sph);
}

wm_status wm_read_sph_total(wm_reader *reader, const wm_node *subject, wm_sph_probe *probe) {
    if (probe->kind == WM_PROBE_MEAN) {
        probe->field_where = subject->where;
        return wm_read_text(subject, &probe->field_name);
    }
    if (!reader->description->sph->heat)
        return wm_refuse_at(subject->key_where, "a '%s' probe needs the key 'heat' in the section 'sph'",
                            subject->key);
    if (probe->kind == WM_PROBE_HEAT)
        return wm_node_is(subject, "all") || wm_node_is(subject, "")
                   ? WM_OK
                   : wm_refuse_at(subject->where, "'%s' must be 'all'", subject->key);
    const char *name = "";
    WM_TRY(wm_read_text(subject, &name));
    return find_wall(reader, name, subject->where, &probe->body);
}
