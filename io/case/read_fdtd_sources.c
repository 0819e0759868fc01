#include "io/case/read_fdtd.h"

enum { RAMP_PERIODS = 5 };

// In the order of wm_fdtd_source_kind.
static const wm_key kinds[] = {
    {"dipole", "the position of a point current", WM_OPTIONAL},
    {"sheet", "a region of current, such as {x: 0}", WM_OPTIONAL},
    {"plane_wave", "where a one-way wave starts, as in {x: 0, direction: +x}", WM_OPTIONAL},
    {0}};

#define SIGNAL_KEYS                                                                                          \
    {"pulse", "{frequency: [a, b]} or {wavelength: [a, b]}", WM_OPTIONAL},                                   \
        {"continuous", "{frequency} or {wavelength}, with a ramp", WM_OPTIONAL}, {                           \
        "signal", "an expression of t", WM_OPTIONAL                                                          \
    }

// In the order of wm_signal_kind.
static const wm_key signals[] = {SIGNAL_KEYS, {0}};

static const wm_key options[] = {SIGNAL_KEYS,
                                 {"field", "the component that it drives", WM_REQUIRED},
                                 {"amplitude", "a factor of the signal; 1", WM_OPTIONAL},
                                 {"profile", "a factor across a sheet, of x, y and z; 1", WM_OPTIONAL},
                                 {0}};

static const wm_key ramp_keys[] = {{"ramp", "the time to reach the full amplitude; 5 periods", WM_OPTIONAL},
                                   {0}};
static const wm_key wave_keys[] = {{"direction", "+x, -x, +y, -y, +z or -z", WM_REQUIRED}, {0}};

static const wm_key directions[] = {{"+x", "towards higher x", WM_OPTIONAL},
                                    {"-x", "towards lower x", WM_OPTIONAL},
                                    {"+y", "towards higher y", WM_OPTIONAL},
                                    {"-y", "towards lower y", WM_OPTIONAL},
                                    {"+z", "towards higher z", WM_OPTIONAL},
                                    {"-z", "towards lower z", WM_OPTIONAL},
                                    {0}};

static wm_status read_plane_wave(wm_reader *reader, const wm_node *node, wm_fdtd_source *source) {
    const wm_node *box = wm_node_find(node, "box"), *direction = wm_node_find(node, "direction");
    if (box)
        return wm_refuse_at(box->key_where, "a total-field 'box' is not supported yet; give the plane where "
                                            "the wave starts, as in {x: 0, direction: +x}");
    if (node->kind != WM_NODE_MAP)
        return wm_refuse_at(node->where,
                            "'plane_wave' takes a plane and a direction, as in {x: 0, direction: +x}");
    WM_TRY(wm_read_region(reader, node, wave_keys, &source->region));
    int row = 0;
    WM_TRY(wm_read_word(direction, directions, &row));
    const int axis = source->axis = row / 2;
    source->direction = row % 2 == 0 ? 1 : -1;
    if (axis >= reader->description->dimensions)
        return wm_refuse_at(direction->where, "a 2-D case has no 'z'");
    if (node->count != 2 || source->region.min[axis] != source->region.max[axis])
        return wm_refuse_at(node->where,
                            "a wave along %c starts on a whole plane, as in {%c: 0, direction: %s}",
                            "xyz"[axis], "xyz"[axis], directions[row].name);
    if ((int)source->component % 3 == axis)
        return wm_refuse_at(direction->where, "a wave along %c has no %s; choose a 'field' across it",
                            "xyz"[axis], wm_component_name((int)source->component));
    return WM_OK;
}

// A current density in A/m^2 or V/m^2, times a metre for each axis on which it is flat; or the wave's own
// field.
static wm_dimension signal_dimension(const wm_reader *reader, const wm_fdtd_source *source) {
    const wm_dimension volt = {.kilogram = 1, .metre = 2, .second = -3, .ampere = -1}, ampere = {.ampere = 1};
    const bool electric = source->component < WM_HX;
    if (source->kind == WM_SOURCE_PLANE_WAVE)
        return wm_dimension_combine(electric ? volt : ampere, WM_LENGTH, -1);
    return wm_dimension_combine(electric ? ampere : volt, WM_LENGTH,
                                wm_region_flatness(reader, &source->region) - 2);
}

static wm_status read_continuous(wm_reader *reader, const wm_node *node, wm_signal_case *signal) {
    WM_TRY(wm_read_keys(node, wm_frequency_keys, ramp_keys));
    int by_wavelength = 0;
    const wm_node *given = node;
    double value = 0;
    WM_TRY(wm_read_one_of(node, wm_frequency_keys, &by_wavelength, &given));
    WM_TRY(wm_read_number(reader, given, by_wavelength ? WM_LENGTH : WM_FREQUENCY, WM_POSITIVE, &value));
    signal->band[0] = signal->band[1] = by_wavelength ? WM_LIGHT_SPEED / value : value;
    signal->ramp = RAMP_PERIODS / signal->band[0];
    return wm_read_number(reader, wm_node_find(node, "ramp"), WM_TIME, WM_AT_LEAST(0), &signal->ramp);
}

static wm_status read_signal(wm_reader *reader, const wm_node *source, wm_dimension dimension,
                             wm_signal_case *signal) {
    int kind = 0;
    const wm_node *node = source, *amplitude = wm_node_find(source, "amplitude");
    WM_TRY(wm_read_one_of(source, signals, &kind, &node));
    *signal = (wm_signal_case){.kind = (wm_signal_kind)kind, .where = node->key_where, .amplitude = 1};
    WM_TRY(wm_read_number(reader, amplitude, dimension, WM_ANY_VALUE, &signal->amplitude));
    if (signal->kind == WM_SIGNAL_EXPRESSION)
        return wm_read_expression(reader, node, amplitude ? WM_PURE_NUMBER : dimension, WM_USES_TIME,
                                  &signal->expression);
    if (signal->kind == WM_SIGNAL_CONTINUOUS)
        return read_continuous(reader, node, signal);
    WM_TRY(wm_read_keys(node, wm_frequency_keys, NULL));
    return wm_read_frequency_band(reader, node, signal->band);
}

wm_status wm_read_fdtd_source(wm_reader *reader, const wm_node *node, wm_fdtd_source *source) {
    WM_TRY(wm_read_keys(node, kinds, options));
    int kind = 0;
    unsigned components = 0;
    const wm_node *place = node, *profile = wm_node_find(node, "profile");
    WM_TRY(wm_read_one_of(node, kinds, &kind, &place));
    WM_TRY(wm_read_components(wm_node_find(node, "field"), false, &components));
    *source = (wm_fdtd_source){.name = node->key,
                               .where = node->key_where,
                               .kind = (wm_fdtd_source_kind)kind,
                               .component = (wm_component)__builtin_ctz(components)};
    if (profile && source->kind != WM_SOURCE_SHEET)
        return wm_refuse_at(profile->key_where, "only a 'sheet' takes a 'profile'");
    WM_TRY(wm_read_expression(reader, profile, WM_PURE_NUMBER, WM_USES_SPACE, &source->profile));
    if (source->kind == WM_SOURCE_DIPOLE)
        WM_TRY(wm_read_point(reader, place, source->region.min));
    WM_TRY(source->kind == WM_SOURCE_PLANE_WAVE ? read_plane_wave(reader, place, source)
                                                : wm_read_region(reader, place, NULL, &source->region));
    return read_signal(reader, node, signal_dimension(reader, source), &source->signal);
}
