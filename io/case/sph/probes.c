#include "io/case/calcs/calcs.h"
#include "io/case/compare/compare.h"
#include "io/case/sph/bodies.h"
#include "io/case/sph/sph.h"

// In the order of wm_sph_probe_kind.
static const wm_key kinds[] = {
    {"point", "a position at which to sample a field", WM_OPTIONAL},
    {"surface_height", "the horizontal coordinates of a vertical line", WM_OPTIONAL},
    {"force_on", "the name of a body", WM_OPTIONAL},
    {"energy", "all: the fluid's energy", WM_OPTIONAL},
    {"extent", "all: the fluid's bounding box", WM_OPTIONAL},
    {"flow_rate", "a plane across an axis, as in {x: 1 m}", WM_OPTIONAL},
    {"flow_through", "the name of an opening", WM_OPTIONAL},
    {"run_up", "a horizontal line from the water to the land: {from, to, level}", WM_OPTIONAL},
    {"mean", "the name of a property: its mean over the fluid's mass", WM_OPTIONAL},
    {"heat", "all: the fluid's mean temperature and heat content", WM_OPTIONAL},
    {"heat_flow", "a body, or a side such as min_x: the heat that it gives the fluid", WM_OPTIONAL},
    {"position_of", "the name of a body", WM_OPTIONAL},
    {"velocity_of", "the name of a body", WM_OPTIONAL},
    {"attitude_of", "the name of a body", WM_OPTIONAL},
    {"torque_on", "the name of a body", WM_OPTIONAL},
    {"tension_of", "the name of a line or a spring", WM_OPTIONAL},
    {"travel_of", "the name of a joint: its angle or displacement, and the rate of that", WM_OPTIONAL},
    {"reaction_of", "the name of a joint: its force and torque on the first body", WM_OPTIONAL},
    {"power_of", "the name of a joint: the power and the energy that its dampers take", WM_OPTIONAL},
    {0}};

static const wm_key options[] = {{"field", "the field that a point probe samples", WM_OPTIONAL},
                                 {"every", "the time between samples; each step", WM_OPTIONAL},
                                 {"riding_on", "the body or the solid that carries the probe", WM_OPTIONAL},
                                 WM_COMPARE_KEY,
                                 {0}};

// In the order of wm_sph_field, and then the components of the velocity.
static const wm_key fields[] = {{"pressure", "gauge pressure", WM_OPTIONAL},
                                {"density", "mass density", WM_OPTIONAL},
                                {"velocity", "every component of the velocity", WM_OPTIONAL},
                                {"velocity_x", "the velocity along x", WM_OPTIONAL},
                                {"velocity_y", "the velocity along y", WM_OPTIONAL},
                                {"velocity_z", "the velocity along z", WM_OPTIONAL},
                                {0}};

static wm_status read_field(const wm_reader *reader, const wm_node *node, wm_sph_probe *probe) {
    const wm_node *field = wm_node_find(node, "field");
    if (probe->kind != WM_PROBE_POINT)
        return field ? wm_refuse_at(field->key_where, "only a 'point' probe takes a 'field'") : WM_OK;
    if (!field)
        return wm_refuse_at(node->key_where, "'%s' needs the key 'field': pressure, density or velocity",
                            node->key);
    int row = 0;
    if (wm_read_word(field, fields, &row) != WM_OK) {
        probe->field = WM_FIELD_OTHER;
        probe->field_where = field->where;
        return wm_read_text(field, &probe->field_name);
    }
    probe->field = (wm_sph_field)WM_MIN(row, WM_FIELD_VELOCITY);
    probe->component = WM_MAX(row - WM_FIELD_VELOCITY - 1, -1);
    if (probe->component >= reader->description->dimensions)
        return wm_refuse_at(field->where, "a 2-D case has no 'velocity_z'");
    return WM_OK;
}

static wm_status read_horizontal_place(wm_reader *reader, const wm_node *node, double point[3]) {
    const int count = reader->description->dimensions - 1;
    if (count == 1 && node->kind == WM_NODE_TEXT)
        return wm_read_coordinate(reader, node, 0, point);
    if (node->kind != WM_NODE_LIST || node->count != (size_t)count)
        return wm_refuse_at(node->where, "'%s' takes the horizontal coordinates: %s", node->key,
                            count == 1 ? "[x]" : "[x, y]");
    for (int axis = 0; axis < count; axis++)
        WM_TRY(wm_read_coordinate(reader, &node->children[axis], axis, &point[axis]));
    return WM_OK;
}

static wm_status read_transect(wm_reader *reader, const wm_node *node, wm_sph_probe *probe) {
    static const wm_key keys[] = {
        {"from", "the horizontal coordinates of a place that stays under water", WM_REQUIRED},
        {"to", "those of a place beyond the water's reach", WM_REQUIRED},
        {"level", "the height that the run-up counts from; the water's edge at the start", WM_OPTIONAL},
        {0}};
    WM_TRY(wm_read_keys(node, keys, NULL));
    WM_TRY(read_horizontal_place(reader, wm_node_find(node, "from"), probe->point));
    WM_TRY(read_horizontal_place(reader, wm_node_find(node, "to"), probe->landward));
    if (probe->point[0] == probe->landward[0] && probe->point[1] == probe->landward[1])
        return wm_refuse_at(node->where, "'from' and 'to' are the same place");
    return wm_read_setting(reader, node, "level", WM_LENGTH, WM_ANY_VALUE, &probe->level);
}

static wm_status read_section(wm_reader *reader, const wm_node *node, wm_sph_probe *probe) {
    static const wm_key axes[] = {{"x", "the plane's coordinate, or [low, high] within it; all", WM_OPTIONAL},
                                  {"y", "the plane's coordinate, or [low, high] within it; all", WM_OPTIONAL},
                                  {"z", "the plane's coordinate, or [low, high] within it; all", WM_OPTIONAL},
                                  {0}};
    WM_TRY(wm_read_keys(node, axes, NULL));
    int normals = 0;
    for (int axis = 0; axis < 3; axis++) {
        const wm_node *extent = wm_node_find(node, axes[axis].name);
        double band[2] = {-INFINITY, INFINITY};
        if (extent && axis >= reader->description->dimensions)
            return wm_refuse_at(extent->key_where, "a 2-D case has no 'z'");
        if (extent && extent->kind != WM_NODE_LIST) {
            WM_TRY(wm_read_coordinate(reader, extent, axis, &band[0]));
            band[1] = band[0];
            normals++;
        } else if (extent) {
            WM_TRY(wm_read_band(reader, extent, WM_LENGTH, WM_ANY_VALUE, band));
            for (int end = 0; end < 2; end++)
                WM_TRY(wm_read_coordinate(reader, &extent->children[end], axis, &band[end]));
        }
        probe->min[axis] = band[0];
        probe->max[axis] = band[1];
    }
    if (normals != 1)
        return wm_refuse_at(node->where,
                            "'%s' takes a plane across one axis, as in {x: 1 m} or {x: 1 m, y: [0, 0.2 m]}",
                            node->key);
    return WM_OK;
}

wm_status wm_read_sph_probe(wm_reader *reader, const wm_node *node, const wm_sph_case *sph,
                            const wm_node *bodies, wm_sph_probe *probe) {
    WM_TRY(wm_read_keys(node, kinds, options));
    int kind = 0;
    const wm_node *subject = node;
    WM_TRY(wm_read_one_of(node, kinds, &kind, &subject));
    *probe = (wm_sph_probe){
        .name = node->key, .where = node->key_where, .kind = (wm_sph_probe_kind)kind, .component = -1};
    WM_TRY(wm_read_number(reader, wm_node_find(node, "every"), WM_TIME, WM_POSITIVE, &probe->every));
    WM_TRY(read_field(reader, node, probe));
    WM_TRY(wm_read_carrier(wm_node_find(node, "riding_on"), sph, bodies, probe));
    switch (probe->kind) {
    case WM_PROBE_POINT:
        return wm_read_point(reader, subject, probe->point);
    case WM_PROBE_SURFACE_HEIGHT:
        return read_horizontal_place(reader, subject, probe->point);
    case WM_PROBE_MEAN:
    case WM_PROBE_HEAT:
    case WM_PROBE_HEAT_FLOW:
        return wm_read_sph_total(reader, subject, probe);
    case WM_PROBE_FLOW_RATE:
        return read_section(reader, subject, probe);
    case WM_PROBE_FLOW_THROUGH:
        return WM_READ_NAME(subject, "opening", sph->openings, sph->opening_count, &probe->opening);
    case WM_PROBE_RUN_UP:
        return read_transect(reader, subject, probe);
    case WM_PROBE_TENSION:
        return WM_READ_NAME(subject, "line or spring", sph->links, sph->link_count, &probe->link);
    case WM_PROBE_TRAVEL:
    case WM_PROBE_REACTION:
    case WM_PROBE_POWER:
        return wm_read_joint_name(subject, sph, probe);
    case WM_PROBE_POSITION:
    case WM_PROBE_BODY_VELOCITY:
    case WM_PROBE_ATTITUDE:
    case WM_PROBE_TORQUE:
    case WM_PROBE_FORCE:
        return wm_read_reference(subject, "body", bodies, sph->body_count, &probe->body);
    default:
        if (!wm_node_is(subject, "all") && !wm_node_is(subject, ""))
            return wm_refuse_at(subject->where, "'%s' must be 'all'", subject->key);
        return WM_OK;
    }
}
