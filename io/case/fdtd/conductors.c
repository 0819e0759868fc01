// Sheets and wires.
#include "io/case/fdtd/circuit.h"
#include "io/case/geometry/shape.h"
#include "io/case/materials/materials.h"

#include <string.h>

static const wm_key sheet_keys[] = {{"x", "the sheet's plane, or [low, high]; the whole domain", WM_OPTIONAL},
                                    {"y", "the sheet's plane, or [low, high]; the whole domain", WM_OPTIONAL},
                                    {"z", "the sheet's plane, or [low, high]; the whole domain", WM_OPTIONAL},
                                    {"material", "pec, or a material with a conductivity; pec", WM_OPTIONAL},
                                    {"thickness", "of a material with a conductivity", WM_OPTIONAL},
                                    {"resistance", "of a square, in place of a material", WM_OPTIONAL},
                                    {0}};

static const wm_key wire_keys[] = {
    {"from", "one end", WM_OPTIONAL},
    {"to", "the other end", WM_OPTIONAL},
    {"points", "the ends and bends, in place of 'from' and 'to'", WM_OPTIONAL},
    {"radius", "at most half a cell; a fifth of a cell", WM_OPTIONAL},
    {"material", "pec, or with a 'radius' a material with a conductivity; pec", WM_OPTIONAL},
    {0}};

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
    for (const wm_key *key = wm_shape_keys(); key->name; key++) {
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
    for (int axis = 0; axis < wm_axis_count(reader); axis++) {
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

static bool is_plain_metal(const wm_material *material) {
    return material->optics && material->optics->conductivity > 0 && material->optics->pole_count == 0;
}

static wm_status read_sheet_metal(wm_reader *reader, const wm_node *node, wm_fdtd_sheet *sheet) {
    const wm_node *name = wm_node_find(node, "material"), *thickness = wm_node_find(node, "thickness"),
                  *resistance = wm_node_find(node, "resistance");
    if (resistance) {
        if (name || thickness)
            return wm_refuse_at(resistance->key_where,
                                "give 'resistance', or 'material' and 'thickness', not both");
        WM_TRY(wm_read_number(reader, resistance, WM_RESISTANCE, WM_RESISTANCE_LIMITS, &sheet->conductance));
        sheet->conductance = 1 / sheet->conductance;
        return WM_OK;
    }
    const wm_material *material = NULL;
    double depth = 0;
    WM_TRY(wm_read_material(reader, name, &material));
    WM_TRY(wm_read_number(reader, thickness, WM_LENGTH, WM_POSITIVE, &depth));
    if (!name || (material->optics && material->optics->perfect_conductor))
        return WM_OK;
    if (!is_plain_metal(material))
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

wm_status wm_read_fdtd_sheet(wm_reader *reader, const wm_node *node, void *result) {
    wm_fdtd_sheet *sheet = result;
    *sheet = (wm_fdtd_sheet){.name = node->key, .where = node->key_where};
    WM_TRY(wm_read_keys(node, sheet_keys, wm_shape_keys()));
    WM_TRY(read_sheet_region(reader, node, &sheet->region));
    WM_TRY(read_outline(reader, node, sheet));
    if (wm_region_flatness(reader, &sheet->region) != 1)
        return wm_refuse_at(
            node->key_where, "sheet '%s' must be flat along just one axis, as in {%s}", node->key,
            wm_axis_count(reader) == 3 ? "x: [0, 5 mm], y: [0, 2 mm], z: 0" : "x: [0, 5 mm], y: 0");
    sheet->axis = wm_region_last_axis(reader, &sheet->region, true);
    return read_sheet_metal(reader, node, sheet);
}

static wm_status read_wire_metal(wm_reader *reader, const wm_node *node, wm_fdtd_wire *wire) {
    const wm_node *name = wm_node_find(node, "material");
    const wm_material *material = NULL;
    WM_TRY(wm_read_material(reader, name, &material));
    if (!name || (material->optics && material->optics->perfect_conductor))
        return WM_OK;
    if (!is_plain_metal(material))
        return wm_refuse_at(
            name->where,
            "a wire is of pec, or of a material with a 'conductivity' and no poles, which '%s' is not",
            material->name);
    if (!wire->radius.given)
        return wm_refuse_at(node->key_where, "a wire of '%s' needs a 'radius'", material->name);
    wire->metal = material->optics;
    return WM_OK;
}

wm_status wm_read_fdtd_wire(wm_reader *reader, const wm_node *node, void *result) {
    wm_fdtd_wire *wire = result;
    if (wm_axis_count(reader) == 2)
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
    WM_TRY(wm_read_setting(reader, node, "radius", WM_LENGTH, WM_POSITIVE, &wire->radius));
    return read_wire_metal(reader, node, wire);
}
