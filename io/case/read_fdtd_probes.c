#include "io/case/read_fdtd.h"

enum { MOST_FREQUENCIES = 20000 };

// In the order of wm_fdtd_probe_kind.
static const wm_key kinds[] = {
    {"point", "a position at which to follow a field", WM_OPTIONAL},
    {"resonances", "a position at which to find the modes that ring", WM_OPTIONAL},
    {"energy", "all, or a box: the energy of the fields", WM_OPTIONAL},
    {"flux", "a plane or a box: the power through it at each frequency", WM_OPTIONAL},
    {"reflectance", "a plane before the scatterer", WM_OPTIONAL},
    {"transmittance", "a plane behind the scatterer", WM_OPTIONAL},
    {"fields", "a point, line, plane or box: the fields at each frequency", WM_OPTIONAL},
    {0}};

static const wm_key options[] = {
    {"field", "a component; for point and fields also E, H or a list", WM_OPTIONAL},
    {"every", "the time between samples; as often as needed", WM_OPTIONAL},
    {"frequency", "the frequencies of a spectrum, or the band of resonances", WM_OPTIONAL},
    {"wavelength", "the same as wavelengths in vacuum", WM_OPTIONAL},
    WM_COMPARE_KEY,
    {0}};

static wm_status refuse_option(const wm_node *probe, wm_fdtd_probe_kind kind, const char *key) {
    const wm_node *option = wm_node_find(probe, key);
    return option ? wm_refuse_at(option->key_where, "a '%s' probe takes no '%s'", kinds[kind].name, key)
                  : WM_OK;
}

static wm_status read_place(wm_reader *reader, const wm_node *node, wm_fdtd_probe *probe) {
    if (probe->kind == WM_FDTD_POINT || probe->kind == WM_FDTD_RESONANCES)
        WM_TRY(wm_read_point(reader, node, probe->region.min));
    WM_TRY(wm_read_region(reader, node, NULL, &probe->region));
    const int flatness = wm_region_flatness(reader, &probe->region);
    if (probe->kind == WM_FDTD_ENERGY && flatness > 0)
        return wm_refuse_at(node->where, "'energy' must be 'all' or a box with a volume");
    if (probe->kind == WM_FDTD_FLUX && flatness > 1)
        return wm_refuse_at(node->where, "'flux' must be a plane, as in {x: 0}, or a box");
    if ((probe->kind == WM_FDTD_REFLECTANCE || probe->kind == WM_FDTD_TRANSMITTANCE) && flatness != 1)
        return wm_refuse_at(node->where, "'%s' must be a plane, as in {x: 0}", node->key);
    return WM_OK;
}

static wm_status read_field(const wm_node *node, wm_fdtd_probe *probe) {
    const wm_node *field = wm_node_find(node, "field");
    if (probe->kind != WM_FDTD_POINT && probe->kind != WM_FDTD_RESONANCES && probe->kind != WM_FDTD_FIELDS)
        return refuse_option(node, probe->kind, "field");
    if (!field)
        return wm_refuse_at(node->key_where, "'%s' needs the key 'field', such as Ez", node->key);
    WM_TRY(wm_read_components(field, probe->kind != WM_FDTD_RESONANCES, &probe->components));
    if (probe->kind == WM_FDTD_POINT && probe->components >> WM_HX != 0 &&
        probe->components % (1U << WM_HX) != 0)
        return wm_refuse_at(field->where,
                            "E and H are known at different times, so each needs a 'point' probe of its own");
    return WM_OK;
}

static wm_status read_frequencies(wm_reader *reader, const wm_node *node, wm_fdtd_probe *probe) {
    int by_wavelength = 0;
    const wm_node *given = node;
    WM_TRY(wm_read_one_of(node, wm_frequency_keys, &by_wavelength, &given));
    probe->by_wavelength = by_wavelength;
    WM_TRY(wm_read_values(reader, given, by_wavelength ? WM_LENGTH : WM_FREQUENCY, WM_POSITIVE,
                          &probe->axis_values, &probe->frequency_count));
    if (probe->frequency_count > MOST_FREQUENCIES)
        return wm_refuse_at(given->where, "a spectrum has at most %d frequencies", MOST_FREQUENCIES);
    double *frequencies = NULL;
    WM_TAKE(reader->arena, frequencies, probe->frequency_count);
    for (size_t index = 0; index < probe->frequency_count; index++)
        frequencies[index] =
            by_wavelength ? WM_LIGHT_SPEED / probe->axis_values[index] : probe->axis_values[index];
    probe->frequencies = frequencies;
    return WM_OK;
}

wm_status wm_read_fdtd_probe(wm_reader *reader, const wm_node *node, wm_fdtd_probe *probe) {
    const wm_node *scattering = wm_node_find(node, "scattering"), *place = node;
    if (scattering)
        return wm_refuse_at(scattering->key_where, "'scattering' probes are not supported yet");
    WM_TRY(wm_read_keys(node, kinds, options));
    int kind = 0;
    WM_TRY(wm_read_one_of(node, kinds, &kind, &place));
    *probe = (wm_fdtd_probe){.name = node->key, .where = node->key_where, .kind = (wm_fdtd_probe_kind)kind};
    WM_TRY(read_place(reader, place, probe));
    const wm_node *compare = wm_node_find(node, "compare");
    if (compare && probe->kind == WM_FDTD_FIELDS &&
        wm_region_flatness(reader, &probe->region) < reader->description->dimensions)
        return wm_refuse_at(compare->key_where, "a 'fields' probe takes 'compare' only at a single point");
    WM_TRY(read_field(node, probe));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "every"), WM_TIME, WM_POSITIVE, &probe->every));
    if (probe->kind == WM_FDTD_POINT || probe->kind == WM_FDTD_ENERGY) {
        WM_TRY(refuse_option(node, probe->kind, "frequency"));
        return refuse_option(node, probe->kind, "wavelength");
    }
    if (probe->kind != WM_FDTD_RESONANCES)
        return read_frequencies(reader, node, probe);
    WM_TRY(refuse_option(node, probe->kind, "every"));
    double *band = NULL;
    WM_TAKE(reader->arena, band, 2);
    probe->frequencies = band;
    probe->frequency_count = 2;
    return wm_read_frequency_band(reader, node, band);
}
