// What bridges a gap: lumped elements and ports.

#include "engine/util/words.h"
#include "io/case/fdtd/circuit.h"

#include <string.h>

#define INDUCTANCE ((wm_dimension){.kilogram = 1, .metre = 2, .second = -2, .ampere = -2})
#define CAPACITANCE ((wm_dimension){.kilogram = -1, .metre = -2, .second = 4, .ampere = 2})

#define DIRECTION_KEY                                                                                        \
    { "direction", "from the negative terminal to the positive, as in +z", WM_OPTIONAL }

static const wm_key element_keys[] = {{"lumped", "the line, rectangle or box that it bridges", WM_REQUIRED},
                                      DIRECTION_KEY,
                                      {"resistance", "in ohm", WM_OPTIONAL},
                                      {"inductance", "in H", WM_OPTIONAL},
                                      {"capacitance", "in F", WM_OPTIONAL},
                                      {"connection", "series or parallel, for several parts", WM_OPTIONAL},
                                      {0}};

static const wm_key connections[] = {{"parallel", "the parts share a voltage", WM_OPTIONAL},
                                     {"series", "the parts share a current", WM_OPTIONAL},
                                     {0}};

static const wm_key port_kinds[] = {
    {"lumped", "the line, rectangle or box that it bridges", WM_OPTIONAL},
    {"microstrip", "the rectangle between the ground and the start of the strip", WM_OPTIONAL},
    {"wave", "a plane across a guide or a line, with the direction into the structure", WM_OPTIONAL},
    {0}};

enum { LUMPED, MICROSTRIP, WAVE };

static const wm_key port_options[] = {
    DIRECTION_KEY,
    {"impedance", "to which S-parameters refer, or for a wave port 'mode'; 50 ohm, but a hollow guide's mode",
     WM_OPTIONAL},
    {"reference", "the plane on a line or a guide to which results refer, as in {x: 10 mm}", WM_OPTIONAL},
    {"field", "the polarisation of a wave port's mode, such as Ez", WM_OPTIONAL},
    {0}};

// `usual_axis` is taken where the region leaves a choice, unless it is -1.
static wm_status read_gap(wm_reader *reader, const wm_node *node, const wm_node *place, int usual_axis,
                          wm_fdtd_gap *gap) {
    WM_TRY(wm_read_region(reader, place, NULL, &gap->region));
    const wm_node *direction = wm_node_find(node, "direction");
    const int extents = wm_axis_count(reader) - wm_region_flatness(reader, &gap->region);
    if (!direction && extents != 1 && usual_axis < 0)
        return wm_refuse_at(node->key_where,
                            "'%s' needs a 'direction' from one terminal to the other, as in +%c", node->key,
                            "xyz"[wm_axis_count(reader) - 1]);
    int row = 2 * (extents == 1 ? wm_region_last_axis(reader, &gap->region, false) : usual_axis);
    WM_TRY(wm_read_word(direction, wm_axis_directions, &row));
    gap->axis = row / 2;
    gap->direction = row % 2 == 0 ? 1 : -1;
    if (direction && gap->axis >= wm_axis_count(reader))
        return wm_refuse_at(direction->where, "a 2-D case has no 'z'");
    return WM_OK;
}

wm_status wm_read_fdtd_element(wm_reader *reader, const wm_node *node, void *result) {
    wm_fdtd_lumped *element = result;
    *element = (wm_fdtd_lumped){.name = node->key, .where = node->key_where};
    WM_TRY(wm_read_keys(node, element_keys, NULL));
    WM_TRY(read_gap(reader, node, wm_node_find(node, "lumped"), -1, &element->gap));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "resistance"), WM_RESISTANCE, WM_RESISTANCE_LIMITS,
                          &element->resistance));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "inductance"), INDUCTANCE, WM_FROM_TO(1e-21, 1e3),
                          &element->inductance));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "capacitance"), CAPACITANCE, WM_FROM_TO(1e-24, 1),
                          &element->capacitance));
    const int parts = (element->resistance > 0) + (element->inductance > 0) + (element->capacitance > 0);
    const wm_node *connection = wm_node_find(node, "connection");
    if (parts == 0)
        return wm_refuse_at(node->key_where,
                            "element '%s' needs a 'resistance', 'inductance' or 'capacitance'", node->key);
    if (parts > 1 && !connection)
        return wm_refuse_at(node->key_where,
                            "element '%s' has several parts, so it needs 'connection: series' or 'parallel'",
                            node->key);
    int in_series = 0;
    WM_TRY(wm_read_word(connection, connections, &in_series));
    element->in_series = in_series && parts > 1;
    return WM_OK;
}

static wm_status read_microstrip(wm_reader *reader, const wm_node *node, const wm_node *place,
                                 wm_fdtd_port *port) {
    const wm_node *reference = wm_node_find(node, "reference");
    wm_fdtd_region plane = {0};
    WM_TRY(reference && reference->kind == WM_NODE_MAP ? wm_read_region(reader, reference, NULL, &plane)
                                                       : WM_OK);
    if (!reference || wm_region_flatness(reader, &plane) != 1)
        return wm_refuse_at(reference ? reference->where : node->key_where,
                            "'%s' needs a 'reference' plane further along its strip, as in {x: 10 mm}",
                            node->key);
    const int along = port->line_axis = wm_region_last_axis(reader, &plane, true),
              last = wm_axis_count(reader) - 1;
    port->reference = (wm_setting){plane.min[along], true, reference->where};
    WM_TRY(read_gap(reader, node, place, along == last ? last - 1 : last, &port->gap));
    const wm_fdtd_region *feed = &port->gap.region;
    if (feed->min[along] != feed->max[along] || feed->min[port->gap.axis] == feed->max[port->gap.axis])
        return wm_refuse_at(place->where,
                            "'microstrip' must be flat along %c like its 'reference', and reach from the "
                            "ground to the strip in its 'direction'",
                            "xyz"[along]);
    return WM_OK;
}

static wm_status read_wave_port(wm_reader *reader, const wm_node *node, const wm_node *place,
                                wm_fdtd_port *port) {
    const wm_node *field = wm_node_find(node, "field"), *reference = wm_node_find(node, "reference"),
                  *direction = wm_node_find(node, "direction");
    wm_fdtd_gap *plane = &port->gap;
    if (direction)
        return wm_refuse_at(
            direction->key_where,
            "the 'direction' of a wave port belongs in its plane, as in wave: {x: 0, direction: +x}");
    WM_TRY(wm_read_port_plane(reader, place, field, plane, &port->mode));
    if (!field && wm_axis_count(reader) == 2)
        return wm_refuse_at(node->key_where, "in 2-D '%s' needs the key 'field': Ez or Hz", node->key);
    port->is_wave = true;
    port->line_axis = plane->axis;
    wm_fdtd_region seen_from = plane->region;
    WM_TRY(reference && reference->kind == WM_NODE_MAP ? wm_read_region(reader, reference, NULL, &seen_from)
                                                       : WM_OK);
    if (reference &&
        (reference->kind != WM_NODE_MAP || seen_from.min[plane->axis] != seen_from.max[plane->axis] ||
         wm_region_flatness(reader, &seen_from) != 1))
        return wm_refuse_at(reference->where,
                            "the 'reference' of '%s' must be a plane across its guide, as in {%c: 10 mm}",
                            node->key, "xyz"[plane->axis]);
    port->reference = (wm_setting){seen_from.min[plane->axis], reference != NULL, seen_from.where};
    return WM_OK;
}

wm_status wm_read_fdtd_port(wm_reader *reader, const wm_node *node, void *result) {
    wm_fdtd_port *port = result;
    *port = (wm_fdtd_port){.name = node->key, .where = node->key_where, .impedance = 50, .line_axis = -1};
    if (wm_same_word(node->key, "all"))
        return wm_refuse_at(node->key_where, "'all' stands for every port; give this one another name");
    WM_TRY(wm_read_keys(node, port_kinds, port_options));
    int kind = LUMPED;
    const wm_node *place = node, *reference = wm_node_find(node, "reference"),
                  *field = wm_node_find(node, "field"), *impedance = wm_node_find(node, "impedance");
    WM_TRY(wm_read_one_of(node, port_kinds, &kind, &place));
    port->has_impedance = impedance != NULL;
    if (impedance && kind == WAVE && wm_node_is(impedance, "mode"))
        port->impedance = 0;
    else
        WM_TRY(wm_read_number(reader, impedance, WM_RESISTANCE, WM_RESISTANCE_LIMITS, &port->impedance));
    if (kind == WAVE)
        return read_wave_port(reader, node, place, port);
    if (field)
        return wm_refuse_at(field->key_where, "only a 'wave' port takes a 'field'");
    if (kind == MICROSTRIP)
        return read_microstrip(reader, node, place, port);
    if (reference)
        return wm_refuse_at(reference->key_where, "only a 'microstrip' or 'wave' port takes a 'reference'");
    return read_gap(reader, node, place, -1, &port->gap);
}

static wm_status find_port(const wm_fdtd_circuit *circuit, const wm_node *node, int *number) {
    wm_suggestion suggestion = {.word = node->text};
    for (*number = 0; (size_t)*number < circuit->port_count; ++*number) {
        if (strcmp(circuit->ports[*number].name, node->text) == 0)
            return WM_OK;
        wm_suggestion_offer(&suggestion, circuit->ports[*number].name);
    }
    if (!node->text[0])
        return wm_refuse_at(node->where, "'%s' must be the name of a port, a list of names, or 'all'",
                            node->key);
    return wm_refuse_at(node->where, "unknown port '%.80s'%s", node->text,
                        suggestion.rank > 0 ? suggestion.text : "; define it under 'fdtd.ports'");
}

wm_status wm_read_port_list(wm_reader *reader, const wm_node *node, wm_fdtd_port_list *list) {
    const wm_fdtd_circuit *circuit = &reader->description->fdtd->scene.circuit;
    const bool all = wm_node_is(node, "all"), listed = node->kind == WM_NODE_LIST && node->count > 0;
    if (circuit->port_count == 0)
        return wm_refuse_at(node->key_where, "'%s' needs ports; define them under 'fdtd.ports'", node->key);
    int *numbers = NULL;
    list->count = all ? circuit->port_count : listed ? node->count : 1;
    WM_TAKE(reader->arena, numbers, list->count);
    list->numbers = numbers;
    for (size_t index = 0; index < list->count; index++) {
        const wm_node *name = listed ? &node->children[index] : node;
        numbers[index] = (int)index;
        WM_TRY(all ? WM_OK : find_port(circuit, name, &numbers[index]));
        for (size_t earlier = 0; earlier < index; earlier++)
            if (numbers[earlier] == numbers[index])
                return wm_refuse_at(name->where, "port '%s' is listed twice", name->text);
    }
    return WM_OK;
}
