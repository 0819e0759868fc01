#include "io/case/fdtd/fdtd.h"

enum { RAMP_PERIODS = 5 };

// In the order of wm_fdtd_source_kind.
static const wm_key kinds[] = {
    {"dipole", "the position of a point current", WM_OPTIONAL},
    {"sheet", "a region of current, such as {x: 0}", WM_OPTIONAL},
    {"port", "a port to drive, or a list or all to drive in turn", WM_OPTIONAL},
    {"plane_wave", "a plane or a total-field box, and a direction, as in {x: 0, direction: +x}", WM_OPTIONAL},
    {"gaussian_beam", "a plane, with the beam's direction, waist and focus", WM_OPTIONAL},
    {"mode", "a plane across a guide, with the mode's direction and number", WM_OPTIONAL},
    {0}};

#define SIGNAL_KEYS                                                                                          \
    {"pulse", "{frequency: [a, b]} or {wavelength: [a, b]}", WM_OPTIONAL},                                   \
        {"continuous", "{frequency} or {wavelength}, with a ramp", WM_OPTIONAL}, {                           \
        "signal", "an expression of t", WM_OPTIONAL                                                          \
    }

// In the order of wm_signal_kind.
static const wm_key signals[] = {SIGNAL_KEYS, {0}};

static const wm_key options[] = {
    SIGNAL_KEYS,
    {"field", "the component that it drives, or the polarisation of a wave", WM_OPTIONAL},
    {"amplitude", "a factor of the signal; 1", WM_OPTIONAL},
    {"profile", "a factor across a sheet, of x, y and z; 1", WM_OPTIONAL},
    {0}};

static const wm_key ramp_keys[] = {{"ramp", "the time to reach the full amplitude; 5 periods", WM_OPTIONAL},
                                   {0}};

// A current density in A/m^2 or V/m^2, times a metre for each axis on which it is flat; a wave's own field;
// or for a mode and a wave port the root of its power.
static wm_dimension signal_dimension(const wm_reader *reader, const wm_fdtd_source_case *source) {
    const wm_dimension volt = WM_VOLTAGE, ampere = {.ampere = 1};
    const bool electric = source->component < WM_HX;
    if (source->kind == WM_SOURCE_PORT &&
        wm_fdtd_first_generator(&reader->description->fdtd->scene.circuit, &source->ports))
        return volt;
    if (source->kind == WM_SOURCE_MODE || source->kind == WM_SOURCE_PORT)
        return (wm_dimension){
            .kilogram = 0.5, .metre = (reader->description->dimensions - 1) / 2.0, .second = -1.5};
    if (wm_fdtd_source_is_wave(source))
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

static wm_status read_pulse(wm_reader *reader, const wm_node *node, wm_signal_case *signal) {
    WM_TRY(wm_read_keys(node, wm_frequency_keys, NULL));
    return wm_read_frequency_band(reader, node, signal->band);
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
    return signal->kind == WM_SIGNAL_CONTINUOUS ? read_continuous(reader, node, signal)
                                                : read_pulse(reader, node, signal);
}

static wm_status read_port(wm_reader *reader, const wm_node *place, const wm_node *field,
                           wm_fdtd_source_case *source) {
    if (field)
        return wm_refuse_at(field->key_where,
                            "a 'port' source takes no 'field'; the port itself has a direction or a field");
    WM_TRY(wm_read_port_list(reader, place, &source->ports));
    const wm_fdtd_port *port = &reader->description->fdtd->scene.circuit.ports[source->ports.numbers[0]];
    source->region = port->gap.region;
    source->component = (wm_component)(port->is_wave ? WM_MAX(port->mode.electric_axis, 0) : port->gap.axis);
    return WM_OK;
}

static wm_status read_place(wm_reader *reader, const wm_node *node, const wm_node *place,
                            wm_fdtd_source_case *source) {
    const wm_node *field = wm_node_find(node, "field");
    if (source->kind == WM_SOURCE_PORT)
        return read_port(reader, place, field, source);
    if (!field && (source->kind != WM_SOURCE_MODE || reader->description->dimensions == 2))
        return wm_refuse_at(node->key_where, "'%s' needs the key 'field', such as Ez", node->key);
    if (wm_fdtd_source_is_wave(source))
        return wm_read_wave(reader, place, field, source);
    unsigned components = 0;
    WM_TRY(wm_read_components(field, false, &components));
    source->component = (wm_component)__builtin_ctz(components);
    if (source->kind == WM_SOURCE_DIPOLE)
        WM_TRY(wm_read_point(reader, place, source->region.min));
    return wm_read_region(reader, place, NULL, &source->region);
}

wm_status wm_read_fdtd_source(wm_reader *reader, const wm_node *node, wm_fdtd_source_case *source) {
    WM_TRY(wm_read_keys(node, kinds, options));
    int kind = 0;
    const wm_node *place = node, *profile = wm_node_find(node, "profile");
    WM_TRY(wm_read_one_of(node, kinds, &kind, &place));
    *source =
        (wm_fdtd_source_case){.name = node->key, .where = node->key_where, .kind = (wm_fdtd_source_kind)kind};
    if (profile && source->kind != WM_SOURCE_SHEET)
        return wm_refuse_at(profile->key_where, "only a 'sheet' takes a 'profile'");
    WM_TRY(wm_read_expression(reader, profile, WM_PURE_NUMBER, WM_USES_SPACE, &source->profile));
    WM_TRY(read_place(reader, node, place, source));
    return read_signal(reader, node, signal_dimension(reader, source), &source->signal);
}

wm_status wm_read_highest_frequency(wm_reader *reader, const wm_node *sources) {
    const wm_node *entries = NULL;
    size_t count = 0;
    WM_TRY(wm_read_named(reader, sources, &entries, &count));
    for (size_t index = 0; index < count; index++) {
        const wm_node *pulse = wm_node_find(&entries[index], "pulse"),
                      *wave = wm_node_find(&entries[index], "continuous");
        wm_signal_case signal = {0};
        WM_TRY(pulse  ? read_pulse(reader, pulse, &signal)
               : wave ? read_continuous(reader, wave, &signal)
                      : WM_OK);
        reader->highest_frequency = fmax(reader->highest_frequency, signal.band[1]);
    }
    return WM_OK;
}
