#include "io/case/calcs/calcs.h"

#include "io/files/input_text.h"

#include <string.h>

enum { MOST_PROPERTIES = 32, MOST_CALCS = 32, LARGEST_FILE = 1 << 20 };

static const wm_key property_keys[] = {
    {"unit", "its unit, such as K or kg/m^3; 1", WM_OPTIONAL},
    {"vector", "whether it has a component on each axis; false", WM_OPTIONAL},
    {"initial", "its value at the start, of x, y and z; 0", WM_OPTIONAL},
    {0}};

// In the order of wm_calc_action, and then the file.
static const wm_key calc_kinds[] = {
    {"rates", "formulas that add to the rates of change of properties", WM_OPTIONAL},
    {"set", "formulas that give properties their values from others", WM_OPTIONAL},
    {"after_step", "formulas that replace the values of properties after each step", WM_OPTIONAL},
    {"file", "an OpenCL C file that does one of these", WM_OPTIONAL},
    {0}};

static wm_status read_unit(wm_reader *reader, const wm_node *node, wm_property_case *property) {
    const char *text = "1";
    WM_TRY(wm_read_text(node, &text));
    wm_term term = {0};
    WM_TRY(wm_error_place(wm_unit_parse(reader->arena, text, &term), node ? node->where : property->where));
    property->dimension = term.dimension;
    // Values are in SI, so a unit with a prefix cannot label them.
    const bool is_plain = wm_expression_value(term.expression, NULL, 0) == 1 && !strchr(text, ' ');
    WM_TRY_MEMORY(property->unit = wm_arena_print(
                      reader->arena, "%s", is_plain ? text : wm_dimension_unit(term.dimension).characters));
    return WM_OK;
}

wm_status wm_read_property_value(wm_reader *reader, const wm_node *node, const wm_property_case *property,
                                 int axes, unsigned variables, wm_components *value) {
    if (!node || !property->is_vector)
        return wm_read_expression(reader, node, property->dimension, variables, &value->along[0]);
    if (node->kind != WM_NODE_LIST || node->count != (size_t)axes)
        return wm_refuse_at(node->where, "'%s' is a vector, so its value is a list of %d", property->name,
                            axes);
    for (int axis = 0; axis < axes; axis++)
        WM_TRY(wm_read_expression(reader, &node->children[axis], property->dimension, variables,
                                  &value->along[axis]));
    return WM_OK;
}

static wm_status read_property(wm_reader *reader, const wm_node *node, const wm_calc_dialect *dialect,
                               wm_property_case *property) {
    *property = (wm_property_case){.name = node->key, .where = node->key_where};
    wm_term parameter = {0};
    if (reader->scope.find_name)
        WM_TRY(reader->scope.find_name(reader->scope.context, node->key, &parameter));
    if (parameter.expression || wm_name_is_reserved(node->key))
        return wm_refuse_at(node->key_where, "a property cannot be named '%s', which %s", node->key,
                            parameter.expression ? "is a parameter" : "has a meaning in expressions");
    WM_TRY(wm_read_keys(node, property_keys, dialect->property_keys));
    WM_TRY(read_unit(reader, wm_node_find(node, "unit"), property));
    WM_TRY(wm_read_flag(wm_node_find(node, "vector"), &property->is_vector));
    return dialect->read_values(reader, node, property);
}

static wm_status read_assignment(const wm_node *node, int axes, wm_assignment *assignment) {
    const bool is_list = node->kind == WM_NODE_LIST;
    if (is_list && node->count != (size_t)axes)
        return wm_refuse_at(node->where, "'%s' takes one formula, or for a vector a list of %d", node->key,
                            axes);
    *assignment = (wm_assignment){node->key, node->key_where, .formula_count = is_list ? axes : 1};
    for (int index = 0; index < assignment->formula_count; index++) {
        const wm_node *item = is_list ? &node->children[index] : node;
        assignment->formulas[index].where = item->where;
        WM_TRY(wm_read_text(item, &assignment->formulas[index].text));
        if (!item->text[0])
            return wm_refuse_at(node->key_where, "'%s' has no formula", node->key);
    }
    return WM_OK;
}

static wm_status read_file(wm_reader *reader, const wm_node *node, wm_calc_case *calc) {
    wm_input_file file = {0};
    WM_TRY(wm_read_named_file(reader, node, LARGEST_FILE, &file));
    WM_TRY_MEMORY(calc->file_path = wm_path_beside_case(reader, file.name));
    WM_SCOPED(wm_text_free) wm_text text = {0};
    WM_TRY(wm_input_decode(calc->file_path, file.bytes, file.size, &text));
    char *kept = wm_text_keep(reader->arena, &text);
    WM_TRY_MEMORY(calc->file_text = kept);
    // Compilers take a lone carriage return for the end of a line.
    for (char *end = kept; (end = strchr(end, '\r')); end++)
        *end = end[1] == '\n' ? '\r' : '\n';
    return WM_OK;
}

static wm_status read_calc(wm_reader *reader, const wm_node *node, const wm_calc_dialect *dialect,
                           wm_calc_case *calc) {
    int kind = 0;
    const wm_node *body = node, *entries = NULL;
    WM_TRY(wm_read_keys(node, calc_kinds, dialect->calc_keys));
    WM_TRY(wm_read_one_of(node, calc_kinds, &kind, &body));
    *calc = (wm_calc_case){.name = node->key, .where = node->key_where};
    if (kind == WM_CALC_ACTIONS)
        return read_file(reader, body, calc);
    calc->action = (wm_calc_action)kind;
    if (body->count == 0)
        return wm_refuse_at(body->key_where, "'%s' must be a map from properties to formulas, as in {dye: 1}",
                            body->key);
    WM_TRY(wm_read_named(reader, body, &entries, &calc->assignment_count));
    wm_assignment *assignments = NULL;
    WM_TAKE(reader->arena, assignments, calc->assignment_count);
    calc->assignments = assignments;
    for (size_t index = 0; index < calc->assignment_count; index++)
        WM_TRY(read_assignment(&entries[index], dialect->axes, &assignments[index]));
    return WM_OK;
}

wm_status wm_read_calcs(wm_reader *reader, const wm_node *section, const wm_calc_dialect *dialect,
                        wm_calcs_case **user) {
    const wm_node *property_nodes = NULL, *calc_nodes = NULL;
    wm_calcs_case found = {.parameters = reader->scope};
    WM_TRY(
        wm_read_named(reader, wm_node_find(section, "properties"), &property_nodes, &found.property_count));
    WM_TRY(wm_read_named(reader, wm_node_find(section, "calcs"), &calc_nodes, &found.calc_count));
    if (found.property_count + found.calc_count == 0)
        return WM_OK;
    if (found.property_count > MOST_PROPERTIES || found.calc_count > MOST_CALCS)
        return wm_refuse_at(section->key_where, "a case may declare at most %d properties and %d calcs",
                            MOST_PROPERTIES, MOST_CALCS);
    WM_TRY(wm_node_check_unique(property_nodes, found.property_count, true));
    wm_property_case *properties = NULL;
    wm_calc_case *calcs = NULL;
    WM_TAKE(reader->arena, properties, found.property_count);
    WM_TAKE(reader->arena, calcs, found.calc_count);
    for (size_t index = 0; index < found.property_count; index++)
        WM_TRY(read_property(reader, &property_nodes[index], dialect, &properties[index]));
    for (size_t index = 0; index < found.calc_count; index++)
        WM_TRY(read_calc(reader, &calc_nodes[index], dialect, &calcs[index]));
    found.properties = properties;
    found.calcs = calcs;
    WM_COPY(reader->arena, *user, &found, 1);
    return WM_OK;
}

// A scalar's column bears its name, which would clash with that of the probe's axis.
static wm_status check_probed(const char *probe, const wm_property_case *property) {
    if (property && !property->is_vector && strcmp(property->name, "time") == 0)
        return wm_refuse_at(property->where,
                            "the probe '%s' has a column 'time' already; give this property another name",
                            probe);
    return WM_OK;
}

wm_status wm_check_probed_properties(const wm_case *description) {
    const wm_sph_case *sph = description->sph;
    const wm_calcs_case *grid = description->fdtd ? description->fdtd->user : NULL;
    for (size_t index = 0; sph && index < sph->probe_count; index++) {
        const wm_sph_probe *probe = &sph->probes[index];
        int axis = 0;
        if (probe->field_name)
            WM_TRY(check_probed(probe->name, wm_calcs_find_property(sph->user, probe->field_name, &axis)));
    }
    for (size_t index = 0; grid && index < grid->probe_count; index++)
        WM_TRY(check_probed(grid->probes[index].name, grid->probes[index].property));
    return WM_OK;
}
