#include "io/case/read_fdtd_circuit.h"

#include "engine/base/words.h"
#include "io/case/read_fdtd_ports.h"

#include <string.h>

enum { MOST_PARTS = 100000, MOST_PORTS = 999, MOST_ELEMENTS = 10000 };

#define RESISTANCE ((wm_dimension){.kilogram = 1, .metre = 2, .second = -3, .ampere = -2})
#define INDUCTANCE ((wm_dimension){.kilogram = 1, .metre = 2, .second = -2, .ampere = -2})
#define CAPACITANCE ((wm_dimension){.kilogram = -1, .metre = -2, .second = 4, .ampere = 2})
// Beyond these the coefficients leave the range of a float.
#define RESISTANCE_LIMITS WM_FROM_TO(1e-6, 1e15)

static const wm_key sheet_keys[] = {{"x", "the sheet's plane, or [low, high]; the whole domain", WM_OPTIONAL},
                                    {"y", "the sheet's plane, or [low, high]; the whole domain", WM_OPTIONAL},
                                    {"z", "the sheet's plane, or [low, high]; the whole domain", WM_OPTIONAL},
                                    {"material", "pec, or a material with a conductivity; pec", WM_OPTIONAL},
                                    {"thickness", "of a material with a conductivity", WM_OPTIONAL},
                                    {"resistance", "of a square, in place of a material", WM_OPTIONAL},
                                    {0}};

static const wm_key wire_keys[] = {{"from", "one end", WM_OPTIONAL},
                                   {"to", "the other end", WM_OPTIONAL},
                                   {"points", "the ends and bends, in place of 'from' and 'to'", WM_OPTIONAL},
                                   {"radius", "at most half a cell; a fifth of a cell", WM_OPTIONAL},
                                   {0}};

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
    {0}};

static const wm_key port_options[] = {
    DIRECTION_KEY,
    {"impedance", "its resistance, to which S-parameters refer; 50 ohm", WM_OPTIONAL},
    {"reference", "the plane on a microstrip to which results refer, as in {x: 10 mm}", WM_OPTIONAL},
    {0}};

static const wm_key directions[] = {{"+x", "towards higher x", WM_OPTIONAL},
                                    {"-x", "towards lower x", WM_OPTIONAL},
                                    {"+y", "towards higher y", WM_OPTIONAL},
                                    {"-y", "towards lower y", WM_OPTIONAL},
                                    {"+z", "towards higher z", WM_OPTIONAL},
                                    {"-z", "towards lower z", WM_OPTIONAL},
                                    {0}};

static int axis_count(const wm_reader *reader) {
    return reader->description->dimensions == 2 ? 2 : 3;
}

// The last axis along which the region is flat, or is not.
static int last_axis(const wm_reader *reader, const wm_fdtd_region *region, bool flat) {
    int axis = axis_count(reader) - 1;
    while (axis > 0 && (region->min[axis] == region->max[axis]) != flat)
        axis--;
    return axis;
}

// The sheet's axes, or its box, which may be flat where that of a body may not.
static wm_status read_sheet_region(wm_reader *reader, const wm_node *node, wm_fdtd_region *region) {
    wm_node children[4], place = *node;
    place.children = children;
    place.count = 0;
    static const char *const keys[] = {"x", "y", "z", "box"};
    for (size_t key = 0; key < WM_COUNT(keys); key++) {
        const wm_node *child = wm_node_find(node, keys[key]);
        if (child)
            children[place.count++] = *child;
    }
    place.kind = place.count > 0 ? WM_NODE_MAP : WM_NODE_TEXT;
    return wm_read_region(reader, &place, NULL, region);
}

static wm_status read_outline(wm_reader *reader, const wm_node *node, wm_fdtd_sheet *sheet) {
    wm_node rest = *node;
    WM_TAKE(reader->arena, rest.children, node->count);
    rest.count = 0;
    for (const wm_key *key = wm_shape_keys; key->name; key++) {
        const wm_node *child = wm_node_find(node, key->name);
        if (child && strcmp(key->name, "box") != 0)
            rest.children[rest.count++] = *child;
    }
    if (rest.count == 0)
        return WM_OK;
    wm_shape *shape = NULL;
    WM_TAKE(reader->arena, shape, 1);
    WM_TRY(wm_read_shape(reader, &rest, shape));
    sheet->outline = shape;
    for (int axis = 0; axis < axis_count(reader); axis++) {
        if (shape->min[axis] != shape->max[axis])
            continue;
        if (shape->min[axis] < reader->description->domain_min[axis] ||
            shape->min[axis] > reader->description->domain_max[axis])
            return wm_refuse_at(node->key_where, "sheet '%s' lies outside the domain along %c", node->key,
                                "xyz"[axis]);
        if (isinf(sheet->region.min[axis]))
            sheet->region.min[axis] = sheet->region.max[axis] = shape->min[axis];
        shape->min[axis] = -INFINITY;
        shape->max[axis] = INFINITY;
    }
    return WM_OK;
}

static wm_status read_sheet_metal(wm_reader *reader, const wm_node *node, wm_fdtd_sheet *sheet) {
    const wm_node *name = wm_node_find(node, "material"), *thickness = wm_node_find(node, "thickness"),
                  *resistance = wm_node_find(node, "resistance");
    if (resistance) {
        if (name || thickness)
            return wm_refuse_at(resistance->key_where,
                                "give 'resistance', or 'material' and 'thickness', not both");
        WM_TRY(wm_read_number(reader, resistance, RESISTANCE, RESISTANCE_LIMITS, &sheet->conductance));
        sheet->conductance = 1 / sheet->conductance;
        return WM_OK;
    }
    const wm_material *material = NULL;
    double depth = 0;
    WM_TRY(wm_read_material(reader, name, &material));
    WM_TRY(wm_read_number(reader, thickness, WM_LENGTH, WM_POSITIVE, &depth));
    if (!name || (material->optics && material->optics->perfect_conductor))
        return WM_OK;
    if (!material->optics || material->optics->conductivity == 0 || material->optics->pole_count > 0)
        return wm_refuse_at(name->where,
                            "a sheet is of pec, or of a material with a 'conductivity' and no poles; for a "
                            "film of '%s' use a thin box under 'bodies'",
                            material->name);
    if (!thickness)
        return wm_refuse_at(node->key_where, "a sheet of '%s' needs a 'thickness'", material->name);
    sheet->thickness = depth;
    sheet->conductance = material->optics->conductivity * depth;
    sheet->permeability = material->optics->permeability;
    if (sheet->conductance > 1e9)
        return wm_refuse_at(thickness->where, "'%s' conducts %g S in a square; use 'material: pec'",
                            node->key, sheet->conductance);
    return WM_OK;
}

static wm_status read_sheet(wm_reader *reader, const wm_node *node, void *result) {
    wm_fdtd_sheet *sheet = result;
    *sheet = (wm_fdtd_sheet){.name = node->key, .where = node->key_where};
    WM_TRY(wm_read_keys(node, sheet_keys, wm_shape_keys));
    WM_TRY(read_sheet_region(reader, node, &sheet->region));
    WM_TRY(read_outline(reader, node, sheet));
    if (wm_region_flatness(reader, &sheet->region) != 1)
        return wm_refuse_at(
            node->key_where, "sheet '%s' must be flat along just one axis, as in {%s}", node->key,
            axis_count(reader) == 3 ? "x: [0, 5 mm], y: [0, 2 mm], z: 0" : "x: [0, 5 mm], y: 0");
    sheet->axis = last_axis(reader, &sheet->region, true);
    return read_sheet_metal(reader, node, sheet);
}

static wm_status read_wire(wm_reader *reader, const wm_node *node, void *result) {
    wm_fdtd_wire *wire = result;
    if (axis_count(reader) == 2)
        return wm_refuse_at(node->key_where, "a 2-D case has no wires; use a sheet, or a circle of pec");
    WM_TRY(wm_read_keys(node, wire_keys, NULL));
    const wm_node *ends[2] = {wm_node_find(node, "from"), wm_node_find(node, "to")},
                  *list = wm_node_find(node, "points");
    if (list ? ends[0] || ends[1] || list->kind != WM_NODE_LIST || list->count < 2 : !ends[0] || !ends[1])
        return wm_refuse_at(node->key_where,
                            "wire '%s' needs either 'from' and 'to', or a list of at least 2 'points'",
                            node->key);
    *wire =
        (wm_fdtd_wire){.name = node->key, .where = node->key_where, .point_count = list ? list->count : 2};
    double(*points)[3] = NULL;
    WM_TAKE(reader->arena, points, wire->point_count);
    wire->points = (const double(*)[3])points;
    for (size_t index = 0; index < wire->point_count; index++)
        WM_TRY(wm_read_point(reader, list ? &list->children[index] : ends[index > 0], points[index]));
    return wm_read_setting(reader, node, "radius", WM_LENGTH, WM_POSITIVE, &wire->radius);
}

// `usual_axis` is taken where the region leaves a choice, unless it is -1.
static wm_status read_gap(wm_reader *reader, const wm_node *node, const wm_node *place, int usual_axis,
                          wm_fdtd_gap *gap) {
    WM_TRY(wm_read_region(reader, place, NULL, &gap->region));
    const wm_node *direction = wm_node_find(node, "direction");
    const int extents = axis_count(reader) - wm_region_flatness(reader, &gap->region);
    if (!direction && extents != 1 && usual_axis < 0)
        return wm_refuse_at(node->key_where,
                            "'%s' needs a 'direction' from one terminal to the other, as in +%c", node->key,
                            "xyz"[axis_count(reader) - 1]);
    int row = 2 * (extents == 1 ? last_axis(reader, &gap->region, false) : usual_axis);
    WM_TRY(wm_read_word(direction, directions, &row));
    gap->axis = row / 2;
    gap->direction = row % 2 == 0 ? 1 : -1;
    if (direction && gap->axis >= axis_count(reader))
        return wm_refuse_at(direction->where, "a 2-D case has no 'z'");
    return WM_OK;
}

static wm_status read_element(wm_reader *reader, const wm_node *node, void *result) {
    wm_fdtd_lumped *element = result;
    *element = (wm_fdtd_lumped){.name = node->key, .where = node->key_where};
    WM_TRY(wm_read_keys(node, element_keys, NULL));
    WM_TRY(read_gap(reader, node, wm_node_find(node, "lumped"), -1, &element->gap));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "resistance"), RESISTANCE, RESISTANCE_LIMITS,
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
    const int along = port->line_axis = last_axis(reader, &plane, true), last = axis_count(reader) - 1;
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

static wm_status read_port(wm_reader *reader, const wm_node *node, void *result) {
    wm_fdtd_port *port = result;
    *port = (wm_fdtd_port){.name = node->key, .where = node->key_where, .impedance = 50, .line_axis = -1};
    if (wm_same_word(node->key, "all"))
        return wm_refuse_at(node->key_where, "'all' stands for every port; give this one another name");
    WM_TRY(wm_read_keys(node, port_kinds, port_options));
    int is_microstrip = 0;
    const wm_node *place = node, *reference = wm_node_find(node, "reference");
    WM_TRY(wm_read_one_of(node, port_kinds, &is_microstrip, &place));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "impedance"), RESISTANCE, RESISTANCE_LIMITS,
                          &port->impedance));
    if (is_microstrip)
        return read_microstrip(reader, node, place, port);
    if (reference)
        return wm_refuse_at(reference->key_where, "only a 'microstrip' port takes a 'reference'");
    return read_gap(reader, node, place, -1, &port->gap);
}

typedef struct part_kind {
    const char *key;
    size_t size, most;
    wm_status (*read)(wm_reader *reader, const wm_node *node, void *part);
} part_kind;

static wm_status read_parts(wm_reader *reader, const wm_node *section, part_kind kind, void **parts,
                            size_t *count) {
    const wm_node *node = wm_node_find(section, kind.key), *entries = NULL;
    WM_TRY(wm_read_named(reader, node, &entries, count));
    if (node && *count > kind.most)
        return wm_refuse_at(node->key_where, "a scene has at most %zu %s", kind.most, kind.key);
    WM_TRY_MEMORY(*parts = wm_arena_take(reader->arena, *count, kind.size));
    for (size_t index = 0; index < *count; index++)
        WM_TRY(kind.read(reader, &entries[index], (char *)*parts + index * kind.size));
    return WM_OK;
}

static double *mark(double *next, double position) {
    *next = position;
    return next + (isfinite(position) ? 1 : 0);
}

static double *mark_ends(double *next, const double *min, const double *max, int axis) {
    return mark(mark(next, min[axis]), max[axis]);
}

static wm_status list_marks(wm_reader *reader, int axis, wm_fdtd_circuit *circuit) {
    size_t room = 4 * circuit->sheet_count + 2 * circuit->element_count + 2 * circuit->port_count;
    for (size_t index = 0; index < circuit->wire_count; index++)
        room += circuit->wires[index].point_count;
    double *next = NULL;
    WM_TAKE(reader->arena, next, room);
    circuit->marks[axis] = next;
    for (const wm_fdtd_sheet *sheet = circuit->sheets; sheet < circuit->sheets + circuit->sheet_count;
         sheet++) {
        next = mark_ends(next, sheet->region.min, sheet->region.max, axis);
        if (sheet->outline && axis != sheet->axis)
            next = mark_ends(next, sheet->outline->min, sheet->outline->max, axis);
    }
    for (const wm_fdtd_wire *wire = circuit->wires; wire < circuit->wires + circuit->wire_count; wire++)
        for (size_t point = 0; point < wire->point_count; point++)
            next = mark(next, wire->points[point][axis]);
    for (size_t index = 0; index < circuit->element_count + circuit->port_count; index++) {
        const wm_fdtd_gap *gap = index < circuit->element_count
                                     ? &circuit->elements[index].gap
                                     : &circuit->ports[index - circuit->element_count].gap;
        next = mark_ends(next, gap->region.min, gap->region.max, axis);
    }
    circuit->mark_counts[axis] = (size_t)(next - circuit->marks[axis]);
    return WM_OK;
}

wm_status wm_read_fdtd_circuit(wm_reader *reader, const wm_node *section, const wm_fdtd_circuit *main,
                               wm_fdtd_circuit *circuit) {
    void *parts = NULL;
    WM_TRY(read_parts(reader, section, (part_kind){"sheets", sizeof(wm_fdtd_sheet), MOST_PARTS, read_sheet},
                      &parts, &circuit->sheet_count));
    circuit->sheets = parts;
    WM_TRY(read_parts(reader, section, (part_kind){"wires", sizeof(wm_fdtd_wire), MOST_PARTS, read_wire},
                      &parts, &circuit->wire_count));
    circuit->wires = parts;
    WM_TRY(read_parts(reader, section,
                      (part_kind){"elements", sizeof(wm_fdtd_lumped), MOST_ELEMENTS, read_element}, &parts,
                      &circuit->element_count));
    circuit->elements = parts;
    WM_TRY(read_parts(reader, section, (part_kind){"ports", sizeof(wm_fdtd_port), MOST_PORTS, read_port},
                      &parts, &circuit->port_count));
    circuit->ports = main ? main->ports : parts;
    circuit->port_count = main ? main->port_count : circuit->port_count;
    for (int axis = 0; axis < axis_count(reader); axis++)
        WM_TRY(list_marks(reader, axis, circuit));
    return WM_OK;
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
