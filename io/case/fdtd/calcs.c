#include "io/case/calcs/calcs.h"
#include "engine/case/fdtd.h"
#include "io/case/compare/compare.h"

static const wm_key probe_keys[] = {{"point", "a position at which to follow a field", WM_OPTIONAL},
                                    {"field", "a property of the case, or a component of one", WM_OPTIONAL},
                                    {"every", "the time between samples; each step", WM_OPTIONAL},
                                    WM_COMPARE_KEY,
                                    {0}};

static wm_status read_values(wm_reader *reader, const wm_node *node, wm_property_case *property) {
    wm_components *initial = NULL;
    WM_TAKE(reader->arena, initial, 1);
    property->initial = initial;
    return wm_read_property_value(reader, wm_node_find(node, "initial"), property, 3, WM_USES_SPACE, initial);
}

static wm_status read_probe(wm_reader *reader, const wm_node *node, wm_property_probe *probe) {
    const wm_node *point = wm_node_find(node, "point");
    if (!point)
        return wm_refuse_at(node->key_where, "only a 'point' probe can follow the property '%s'",
                            probe->property->name);
    probe->name = node->key;
    WM_TRY(wm_read_keys(node, probe_keys, NULL));
    WM_TRY(wm_read_point(reader, point, probe->point));
    return wm_read_number(reader, wm_node_find(node, "every"), WM_TIME, WM_POSITIVE, &probe->every);
}

wm_status wm_read_fdtd_calcs(wm_reader *reader, const wm_node *section, const wm_node **probe_nodes,
                             wm_fdtd_case *fdtd) {
    wm_calcs_case *user = NULL;
    WM_TRY(wm_read_calcs(reader, section, &(wm_calc_dialect){.axes = 3, .read_values = read_values}, &user));
    fdtd->user = user;
    if (!user)
        return WM_OK;
    wm_property_probe *probes = NULL;
    wm_node *others = NULL;
    WM_TAKE(reader->arena, probes, fdtd->probe_count);
    WM_TAKE(reader->arena, others, fdtd->probe_count);
    size_t other_count = 0;
    for (const wm_node *node = *probe_nodes; node < *probe_nodes + fdtd->probe_count; node++) {
        const wm_node *field = wm_node_find(node, "field");
        wm_property_probe *probe = &probes[user->probe_count];
        probe->property = field ? wm_calcs_find_property(user, field->text, &probe->axis) : NULL;
        if (probe->property)
            WM_TRY(read_probe(reader, node, &probes[user->probe_count++]));
        else
            others[other_count++] = *node;
    }
    user->probes = probes;
    *probe_nodes = others;
    fdtd->probe_count = other_count;
    return WM_OK;
}
