#include "io/case/fdtd/fdtd.h"

#include "engine/geometry/space/vector.h"

enum { MOST_MODES = 100 };
// Parts of a unit vector below this are the rounding errors of an angle.
static const double rounding = 1e-9;

#define DIRECTION_KEY                                                                                        \
    { "direction", "+x to -z, a vector, or {theta, phi}", WM_REQUIRED }

static const wm_key wave_keys[] = {DIRECTION_KEY, {0}};
static const wm_key box_keys[] = {
    {"box", "the region that holds the total field", WM_REQUIRED}, DIRECTION_KEY, {0}};
static const wm_key beam_keys[] = {
    DIRECTION_KEY,
    {"waist", "the radius at which the field at the focus has fallen to 1/e", WM_REQUIRED},
    {"focus", "the middle of the waist; that of the plane", WM_OPTIONAL},
    {0}};
static const wm_key mode_keys[] = {
    {"direction", "+x, -x, +y, -y, +z or -z; up the plane's axis", WM_OPTIONAL},
    {"number", "the mode's place by falling effective index; 1, or for a probe the source's mode",
     WM_OPTIONAL},
    {0}};
static const wm_key port_keys[] = {{"direction", "into the structure: +x, -x, +y, -y, +z or -z", WM_REQUIRED},
                                   {"number", "the mode's place by falling effective index; 1", WM_OPTIONAL},
                                   {0}};
static const wm_key angle_keys[] = {{"theta", "the angle from +z; 90 deg", WM_OPTIONAL},
                                    {"phi", "the angle about z, from +x towards +y; 0", WM_OPTIONAL},
                                    {0}};

// False for a vector of length 0.
static bool make_unit(double vector[3]) {
    const double length = hypot(hypot(vector[0], vector[1]), vector[2]);
    for (int axis = 0; length > 0 && axis < 3; axis++)
        vector[axis] = fabs(vector[axis]) < rounding * length ? 0 : vector[axis] / length;
    return length > 0;
}

static int longest_axis(const double vector[3]) {
    int longest = 0;
    for (int axis = 1; axis < 3; axis++)
        longest = fabs(vector[axis]) > fabs(vector[longest]) ? axis : longest;
    return longest;
}

static wm_status read_direction(wm_reader *reader, const wm_node *node, double travel[3]) {
    if (node->kind == WM_NODE_LIST) {
        WM_TRY(wm_read_vector(reader, node, WM_PURE_NUMBER, travel));
    } else if (node->kind == WM_NODE_MAP) {
        double theta = WM_PI / 2, phi = 0;
        WM_TRY(wm_read_keys(node, angle_keys, NULL));
        WM_TRY(wm_read_number(reader, wm_node_find(node, "theta"), WM_ANGLE, WM_ANY_VALUE, &theta));
        WM_TRY(wm_read_number(reader, wm_node_find(node, "phi"), WM_ANGLE, WM_ANY_VALUE, &phi));
        travel[0] = sin(theta) * cos(phi);
        travel[1] = sin(theta) * sin(phi);
        travel[2] = cos(theta);
    } else {
        int row = 0;
        WM_TRY(wm_read_word(node, wm_axis_directions, &row));
        travel[row / 2] = row % 2 == 0 ? 1 : -1;
    }
    if (!make_unit(travel))
        return wm_refuse_at(node->where, "'direction' must not be 0");
    if (reader->description->dimensions == 2 && travel[2] != 0)
        return wm_refuse_at(node->where, "a 2-D case has no 'z'");
    return WM_OK;
}

// The named field, less its part along the wave's way, gives the polarisation.
static wm_status read_polarisation(wm_reader *reader, const wm_node *field, wm_fdtd_source_case *source) {
    double given[3] = {0};
    if (field->kind == WM_NODE_LIST && reader->description->dimensions == 3) {
        WM_TRY(wm_read_vector(reader, field, WM_PURE_NUMBER, given));
        make_unit(given);
        source->component = (wm_component)longest_axis(given);
    } else {
        unsigned components = 0;
        WM_TRY(wm_read_components(field, false, &components));
        source->component = (wm_component)__builtin_ctz(components);
        given[source->component % 3] = 1;
    }
    const double along = wm_dot(given, source->travel);
    for (int axis = 0; axis < 3; axis++)
        source->polarisation[axis] = given[axis] -= along * source->travel[axis];
    if (source->component >= WM_HX)
        wm_cross(given, source->travel, source->polarisation);
    if (wm_dot(given, given) < rounding)
        return wm_refuse_at(field->where, "a wave in this direction has no %s; choose a 'field' across it",
                            field->kind == WM_NODE_LIST ? "such E"
                                                        : wm_component_name((int)source->component));
    make_unit(source->polarisation);
    return WM_OK;
}

static wm_status read_plane(wm_reader *reader, const wm_node *place, const wm_key *keys,
                            wm_fdtd_region *region, int *axis) {
    if (place->kind != WM_NODE_MAP)
        return wm_refuse_at(place->where, "'%s' takes a plane and a direction, as in {x: 0, direction: +x}",
                            place->key);
    WM_TRY(wm_read_region(reader, place, keys, region));
    if (wm_region_flatness(reader, region) != 1)
        return wm_refuse_at(place->where, "'%s' must be a plane, as in {x: 0, y: [-1 um, 1 um]}", place->key);
    for (*axis = 0; region->min[*axis] != region->max[*axis];)
        ++*axis;
    return WM_OK;
}

static wm_status read_plane_wave(wm_reader *reader, const wm_node *place, wm_fdtd_source_case *source) {
    const wm_node *box = wm_node_find(place, "box");
    if (box) {
        source->kind = WM_SOURCE_TOTAL_FIELD;
        WM_TRY(wm_read_keys(place, box_keys, NULL));
        WM_TRY(wm_read_region(reader, box, NULL, &source->region));
        if (wm_region_flatness(reader, &source->region) > 0)
            return wm_refuse_at(box->where, "a total-field 'box' must have a volume");
    } else {
        WM_TRY(read_plane(reader, place, wave_keys, &source->region, &source->axis));
    }
    const wm_node *direction = wm_node_find(place, "direction");
    WM_TRY(read_direction(reader, direction, source->travel));
    const int axis = source->axis = longest_axis(source->travel);
    if (!box && (source->travel[(axis + 1) % 3] != 0 || source->travel[(axis + 2) % 3] != 0))
        return wm_refuse_at(direction->where,
                            "an oblique plane wave needs a total-field 'box'; over a periodic structure, "
                            "give the axis here and the phase in 'fdtd.bloch'");
    if (!box && (place->count != 2 || source->region.min[axis] != source->region.max[axis]))
        return wm_refuse_at(place->where,
                            "a wave along %c starts on a whole plane, as in {%c: 0, direction: %c%c}",
                            "xyz"[axis], "xyz"[axis], source -> travel[axis] > 0 ? '+' : '-', "xyz"[axis]);
    return WM_OK;
}

static wm_status read_beam(wm_reader *reader, const wm_node *place, wm_fdtd_source_case *source) {
    const wm_case *description = reader->description;
    WM_TRY(read_plane(reader, place, beam_keys, &source->region, &source->axis));
    const wm_node *direction = wm_node_find(place, "direction");
    WM_TRY(read_direction(reader, direction, source->travel));
    if (fabs(source->travel[source->axis]) < 0.1)
        return wm_refuse_at(direction->where, "the beam must cross its plane, not run along it");
    for (int axis = 0; axis < description->dimensions; axis++)
        source->focus[axis] = (fmax(source->region.min[axis], description->domain_min[axis]) +
                               fmin(source->region.max[axis], description->domain_max[axis])) /
                              2;
    WM_TRY(wm_read_vector(reader, wm_node_find(place, "focus"), WM_LENGTH, source->focus));
    return wm_read_number(reader, wm_node_find(place, "waist"), WM_LENGTH, WM_POSITIVE, &source->waist);
}

static wm_status read_mode(wm_reader *reader, const wm_node *place, const wm_node *field, int axis,
                           int *direction, wm_mode_choice *choice) {
    const wm_node *way = wm_node_find(place, "direction");
    int row = 2 * axis;
    int64_t number = 0;
    WM_TRY(wm_read_word(way, wm_axis_directions, &row));
    if (row / 2 != axis)
        return wm_refuse_at(way->where, "a mode crosses its plane, so its 'direction' is +%c or -%c",
                            "xyz"[axis], "xyz"[axis]);
    *direction = row % 2 == 0 ? 1 : -1;
    WM_TRY(wm_read_integer(reader, wm_node_find(place, "number"), 1, MOST_MODES, &number));
    *choice = (wm_mode_choice){(int)number, -1};
    if (!field)
        return WM_OK;
    unsigned components = 0;
    WM_TRY(wm_read_components(field, false, &components));
    const int component = __builtin_ctz(components);
    if (component % 3 == axis)
        return wm_refuse_at(
            field->where,
            "'field' names the mode's main component, which lies across the guide, not along %c",
            "xyz"[axis]);
    choice->electric_axis = component < WM_HX ? component : 3 - axis - component % 3;
    return WM_OK;
}

wm_status wm_read_mode_plane(wm_reader *reader, const wm_node *place, const wm_node *field,
                             wm_fdtd_region *region, int *axis, int *direction, wm_mode_choice *choice) {
    WM_TRY(read_plane(reader, place, mode_keys, region, axis));
    return read_mode(reader, place, field, *axis, direction, choice);
}

wm_status wm_read_port_plane(wm_reader *reader, const wm_node *place, const wm_node *field,
                             wm_fdtd_gap *plane, wm_mode_choice *choice) {
    WM_TRY(read_plane(reader, place, port_keys, &plane->region, &plane->axis));
    return read_mode(reader, place, field, plane->axis, &plane->direction, choice);
}

wm_status wm_read_wave(wm_reader *reader, const wm_node *place, const wm_node *field,
                       wm_fdtd_source_case *source) {
    if (source->kind == WM_SOURCE_MODE) {
        WM_TRY(wm_read_mode_plane(reader, place, field, &source->region, &source->axis, &source->direction,
                                  &source->mode));
        source->travel[source->axis] = source->direction;
        source->component = (wm_component)WM_MAX(source->mode.electric_axis, 0);
        return WM_OK;
    }
    WM_TRY(source->kind == WM_SOURCE_BEAM ? read_beam(reader, place, source)
                                          : read_plane_wave(reader, place, source));
    source->direction = source->travel[source->axis] > 0 ? 1 : -1;
    return read_polarisation(reader, field, source);
}
