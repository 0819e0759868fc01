#include "io/case/geometry/shape.h"

#include "engine/util/log.h"

#include <pthread.h>

// Each NAME is a wm_NAME_reader.
// clang-format off
#define EACH_SHAPE(DO) \
    DO(box) \
    DO(circle) \
    DO(sphere) \
    DO(cylinder) \
    DO(polygon) \
    DO(stl) \
    DO(gds) \
    DO(voxels) \
    DO(bed)
// clang-format on

#define DECLARE(name) extern const wm_shape_reader wm_##name##_reader;
#define LIST(name) &wm_##name##_reader,
EACH_SHAPE(DECLARE)
static const wm_shape_reader *const kinds[] = {EACH_SHAPE(LIST)};

enum { CHANGE_KEYS = 4, KIND_COUNT = WM_COUNT(kinds) };
static wm_key shape_keys[CHANGE_KEYS + KIND_COUNT + 1] = {
    {"where", "a condition on x, y and z; beside another shape, it trims that shape", WM_OPTIONAL},
    WM_ROTATE_KEY,
    WM_TRANSLATE_KEY,
    {"hollow", "the thickness of a wall within the surface, or {thickness, side}", WM_OPTIONAL}};

static void list_keys(void) {
    for (size_t row = 0; row < KIND_COUNT; row++)
        shape_keys[CHANGE_KEYS + row] = kinds[row]->key;
}

const wm_key *wm_shape_keys(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, list_keys);
    return shape_keys;
}

const wm_key *wm_shape_kind_keys(void) {
    return wm_shape_keys() + CHANGE_KEYS;
}

// A level set such as `x^2 + y^2 - 1` would otherwise hold nearly everywhere.
static wm_status read_condition(wm_reader *reader, const wm_node *node, wm_shape *shape) {
    wm_term term = {0};
    WM_TRY(wm_read_term(reader, node, WM_USES_SPACE, &term));
    if (!wm_expression_is_condition(term.expression))
        return wm_refuse_at(node->where, "'where' must be a condition, such as y < 0.5");
    // One that always holds would only cost the shape its exact surface.
    if (wm_expression_variables(term.expression) != 0 || wm_expression_value(term.expression, NULL, 0) == 0)
        shape->condition = term.expression;
    return WM_OK;
}

static wm_status read_hollow(wm_reader *reader, const wm_node *node, wm_shape *shape) {
    static const wm_key keys[] = {
        {"thickness", "of the wall", WM_REQUIRED},
        {"side", "of the surface that it lies on: inside, centered or outside; inside", WM_OPTIONAL},
        {0}};
    WM_TRY(node->kind == WM_NODE_MAP ? wm_read_keys(node, keys, NULL) : WM_OK);
    if (wm_node_is(node, "true"))
        return wm_refuse_at(node->where, "'hollow' takes the thickness of the wall, as in 'hollow: 20 mm'");
    return wm_read_wall(reader, node, false, shape);
}

void wm_pivot_of(wm_bounds whole, double pivot[3]) {
    for (int axis = 0; axis < 3; axis++)
        pivot[axis] =
            isfinite(whole.max[axis] - whole.min[axis]) ? (whole.min[axis] + whole.max[axis]) / 2 : 0;
}

wm_status wm_read_shape_changes(wm_reader *reader, const wm_node *map, wm_bounds whole, wm_shape *shape) {
    const wm_node *hollow = wm_node_find(map, "hollow"), *condition = wm_node_find(map, "where");
    if (wm_node_find(map, "rotate") || wm_node_find(map, "translate")) {
        double pivot[3];
        wm_pivot_of(whole, pivot);
        wm_placement placement;
        WM_TRY(wm_read_placement(reader, map, shape->dimensions, pivot, &placement));
        WM_TRY(wm_shape_move(reader->arena, &placement, shape));
    }
    WM_TRY(hollow ? read_hollow(reader, hollow, shape) : WM_OK);
    return condition ? read_condition(reader, condition, shape) : WM_OK;
}

wm_shape wm_unbounded_shape(const wm_reader *reader) {
    return wm_box_shape(reader->description->dimensions, wm_bounds_grown((wm_bounds){0}, INFINITY));
}

wm_status wm_note_shape(wm_reader *reader, const wm_node *map, const wm_input_file *file, wm_bounds bounds,
                        const char *facts) {
    WM_TRY_MEMORY(facts);
    wm_text note = {0};
    wm_text_print(&note, "%s, from %s: %s\n  bounds", map->key, file->name, facts);
    for (int axis = 0, shown = 0; axis < 3; axis++)
        if (isfinite(bounds.min[axis])) {
            // Map coordinates are large against the shape's size.
            const double offset = fabs(bounds.min[axis]) / (bounds.max[axis] - bounds.min[axis]);
            const int digits = offset > 1e3 && isfinite(offset) ? 10 : 6;
            wm_text_print(&note, "%s %c %.*g to %.*g m", shown++ ? "," : "", "xyz"[axis], digits,
                          bounds.min[axis], digits, bounds.max[axis]);
        }
    wm_text_print(&note, "\n");
    return wm_add_note(reader, wm_text_keep(reader->arena, &note));
}

void wm_warn_of_inner_walls(const wm_node *map, const char *name) {
    const wm_node *hollow = wm_node_find(map, "hollow");
    if (hollow)
        wm_warn(
            hollow->key_where,
            "the parts of %s cross too often for their hidden faces to be found, so 'hollow' puts walls on "
            "those too; unite the parts in the program that drew them",
            name);
}

static bool suits(const wm_shape_reader *kind, int dimensions) {
    return kind->dimensions == 0 || kind->dimensions == dimensions;
}

// Names the kinds that the case may use instead; `node` is the one that it may not, if there is one.
static wm_status refuse_kind(const wm_node *map, const wm_node *node, int dimensions) {
    WM_SCOPED(wm_text_free) wm_text names = {0};
    for (size_t row = 0; row < KIND_COUNT; row++) {
        if (!node && suits(kinds[row], dimensions))
            wm_text_print(&names, "%s%s", names.length ? ", " : "", kinds[row]->key.name);
        if (node && kinds[row]->dimensions == dimensions)
            wm_text_print(&names, "%s'%s'", names.length ? " or " : "", kinds[row]->key.name);
    }
    return node ? wm_refuse_at(node->key_where, "a %d-D case takes %s, not '%s'", dimensions,
                               wm_text_string(&names), node->key)
                : wm_refuse_at(map->key_where, "'%s' needs a shape: %s or where", map->key,
                               wm_text_string(&names));
}

static wm_status read_condition_alone(wm_reader *reader, const wm_node *map, wm_shape *shape) {
    const wm_node *condition = wm_node_find(map, "where");
    if (!condition)
        return refuse_kind(map, NULL, shape->dimensions);
    for (const wm_key *key = shape_keys + 1; key < shape_keys + CHANGE_KEYS; key++)
        if (wm_node_find(map, key->name))
            return wm_refuse_at(wm_node_find(map, key->name)->key_where,
                                "'%s' needs a shape other than 'where'", key->name);
    return read_condition(reader, condition, shape);
}

wm_status wm_read_shape(wm_reader *reader, const wm_node *map, wm_shape *shape) {
    if (!map)
        return WM_OK;
    *shape = wm_unbounded_shape(reader);
    const wm_node *node = NULL;
    for (int row = 0; row < KIND_COUNT && !node; row++)
        node = wm_node_find(map, kinds[row]->key.name);
    if (!node)
        return read_condition_alone(reader, map, shape);
    int row = 0;
    WM_TRY(wm_read_one_of(map, wm_shape_kind_keys(), &row, &node));
    if (!suits(kinds[row], shape->dimensions))
        return refuse_kind(map, node, shape->dimensions);
    WM_TRY(kinds[row]->read(reader, map, node, shape));
    return kinds[row]->reads_changes ? WM_OK
                                     : wm_read_shape_changes(reader, map, wm_shape_bounds(shape), shape);
}
