#include "io/case/compare/compare.h"
#include "io/case/fdtd/fdtd.h"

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
    {"scattering", "a box around a plane wave's: the scattering cross-section", WM_OPTIONAL},
    {"absorption", "a box within a plane wave's: the absorption cross-section", WM_OPTIONAL},
    {"mode", "a plane across a guide: how much of one mode crosses it each way", WM_OPTIONAL},
    {"mode_profile", "a plane across a guide: the fields of one mode", WM_OPTIONAL},
    {"far_field", "a box around an antenna or a scatterer: its pattern", WM_OPTIONAL},
    {"radiation", "a box around an antenna: its power, directivity and gain", WM_OPTIONAL},
    {"radar_cross_section", "a box around a plane wave's: the echo towards its source", WM_OPTIONAL},
    {"absorbed_power", "a point, line, plane or box: the heat in each unit of volume", WM_OPTIONAL},
    {"specific_absorption_rate", "a point, line, plane or box: the heat in each unit of mass", WM_OPTIONAL},
    {"diffraction", "a plane across a periodic cell: the power and amplitudes of each order", WM_OPTIONAL},
    {"projection", "a plane or a box: the fields that it radiates to the points of `at`", WM_OPTIONAL},
    {"ldos", "the name of a dipole: its power over that in its own medium alone", WM_OPTIONAL},
    {"s_parameters", "all, or a list of ports: their scattering matrix", WM_OPTIONAL},
    {"impedance", "a port, a list or all: their impedance matrix", WM_OPTIONAL},
    {"line", "a microstrip port: the impedance and effective permittivity of its line", WM_OPTIONAL},
    {"port", "a port: its voltage and current in time", WM_OPTIONAL},
    {0}};
const wm_key *const wm_fdtd_probe_kinds = kinds;

static const wm_key options[] = {
    {"field", "a component; for point, fields and projection also E, H or a list", WM_OPTIONAL},
    {"every", "the time between samples; as often as needed", WM_OPTIONAL},
    {"frequency", "the frequencies of a spectrum, or the band of resonances", WM_OPTIONAL},
    {"wavelength", "the same as wavelengths in vacuum", WM_OPTIONAL},
    {"theta", "far_field: the angles from +z; 0 to 180 deg in steps of 5", WM_OPTIONAL},
    {"phi", "far_field: the angles about z from +x; all round in steps of 5 deg, in 2-D of 1", WM_OPTIONAL},
    {"mass", "specific_absorption_rate: average over cubes of this mass; none", WM_OPTIONAL},
    {"order", "diffraction: only this order, as in [1, 0], or in 2-D 1; all that travel", WM_OPTIONAL},
    {"at", "projection: a point, a list of points, or the coordinates along each axis", WM_OPTIONAL},
    WM_COMPARE_KEY,
    {0}};

typedef enum place_kind {
    POINT,
    ANY_REGION,
    VOLUME,
    PLANE,
    PLANE_OR_VOLUME,
    MODE_PLANE,
    PERIOD,
    DIPOLE,
    PORTS
} place_kind;
// The bit of each row of `options`, but for `compare`.
enum {
    FIELD = 1,
    EVERY = 2,
    FREQUENCY = 4 | 8,
    ANGLES = 16 | 32,
    MASS = 64,
    ORDER = 128,
    AT = 256,
    OPTION_BITS = 9,
    SPECTRUM = EVERY | FREQUENCY
};

// What each kind takes.
static const struct {
    place_kind place;
    unsigned options;
} forms[] = {[WM_FDTD_POINT] = {POINT, FIELD | EVERY},
             [WM_FDTD_RESONANCES] = {POINT, FIELD | FREQUENCY},
             [WM_FDTD_ENERGY] = {VOLUME, EVERY},
             [WM_FDTD_FLUX] = {PLANE_OR_VOLUME, SPECTRUM},
             [WM_FDTD_REFLECTANCE] = {PLANE, SPECTRUM},
             [WM_FDTD_TRANSMITTANCE] = {PLANE, SPECTRUM},
             [WM_FDTD_FIELDS] = {ANY_REGION, FIELD | SPECTRUM},
             [WM_FDTD_SCATTERING] = {VOLUME, SPECTRUM},
             [WM_FDTD_ABSORPTION] = {VOLUME, SPECTRUM},
             [WM_FDTD_MODE] = {MODE_PLANE, FIELD | SPECTRUM},
             [WM_FDTD_MODE_PROFILE] = {MODE_PLANE, FIELD | FREQUENCY},
             [WM_FDTD_FAR_FIELD] = {VOLUME, ANGLES | SPECTRUM},
             [WM_FDTD_RADIATION] = {VOLUME, SPECTRUM},
             [WM_FDTD_RADAR_CROSS_SECTION] = {VOLUME, SPECTRUM},
             [WM_FDTD_ABSORBED_POWER] = {ANY_REGION, SPECTRUM},
             [WM_FDTD_SPECIFIC_ABSORPTION_RATE] = {ANY_REGION, MASS | SPECTRUM},
             [WM_FDTD_DIFFRACTION] = {PERIOD, ORDER | SPECTRUM},
             [WM_FDTD_PROJECTION] = {PLANE_OR_VOLUME, FIELD | AT | SPECTRUM},
             [WM_FDTD_LDOS] = {DIPOLE, SPECTRUM},
             [WM_FDTD_S_PARAMETERS] = {PORTS, FREQUENCY},
             [WM_FDTD_IMPEDANCE] = {PORTS, FREQUENCY},
             [WM_FDTD_LINE] = {PORTS, FREQUENCY},
             [WM_FDTD_PORT] = {PORTS, 0}};

static wm_status refuse_other_options(const wm_node *probe, wm_fdtd_probe_kind kind) {
    for (int row = 0; row < OPTION_BITS; row++) {
        const wm_node *option = wm_node_find(probe, options[row].name);
        if (option && !(forms[kind].options >> row & 1))
            return wm_refuse_at(option->key_where, "a '%s' probe takes no '%s'", kinds[kind].name,
                                option->key);
    }
    return WM_OK;
}

static wm_status read_place(wm_reader *reader, const wm_node *node, const wm_node *entry,
                            wm_fdtd_probe *probe) {
    const place_kind place = forms[probe->kind].place;
    if (place == PORTS) {
        probe->region =
            (wm_fdtd_region){{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}, node->where};
        return wm_read_port_list(reader, node, &probe->ports);
    }
    if (place == MODE_PLANE)
        return wm_read_mode_plane(reader, node, wm_node_find(entry, "field"), &probe->region, &probe->axis,
                                  &probe->direction, &probe->mode);
    if (place == PERIOD)
        return wm_read_diffraction(reader, node, wm_node_find(entry, "order"), probe);
    if (place == DIPOLE)
        return wm_read_emitter(reader, node, probe);
    if (place == POINT)
        WM_TRY(wm_read_point(reader, node, probe->region.min));
    WM_TRY(wm_read_region(reader, node, NULL, &probe->region));
    const int flatness = wm_region_flatness(reader, &probe->region);
    if (place == VOLUME && flatness > 0)
        return wm_refuse_at(node->where, "'%s' must be 'all' or a box with a volume", node->key);
    if (place == PLANE_OR_VOLUME && flatness > 1)
        return wm_refuse_at(node->where, "'%s' must be a plane, as in {x: 0}, or a box", node->key);
    if (place == PLANE && flatness != 1)
        return wm_refuse_at(node->where, "'%s' must be a plane, as in {x: 0}", node->key);
    return WM_OK;
}

static wm_status read_field(const wm_node *node, wm_fdtd_probe *probe) {
    const wm_node *field = wm_node_find(node, "field");
    if (!(forms[probe->kind].options & FIELD) || forms[probe->kind].place == MODE_PLANE)
        return WM_OK;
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

static wm_status read_angles(wm_reader *reader, const wm_node *node, wm_fdtd_probe *probe) {
    const bool solid = reader->description->dimensions == 3;
    for (int which = 0; which < 2; which++) {
        const wm_node *given = wm_node_find(node, which ? "phi" : "theta");
        if (given && !solid && !which)
            return wm_refuse_at(given->key_where, "a 2-D case has no 'theta'; its directions are 'phi'");
        const size_t count = solid ? (which ? 73 : 37) : (which ? 361 : 1);
        double *angles = NULL;
        WM_TAKE(reader->arena, angles, count);
        for (size_t index = 0; index < count; index++)
            angles[index] = count > 1 ? (which + 1) * WM_PI * (double)index / (double)(count - 1) : WM_PI / 2;
        probe->angles[which] = angles;
        probe->angle_counts[which] = count;
        WM_TRY(wm_read_values(reader, given, WM_ANGLE, WM_ANY_VALUE, &probe->angles[which],
                              &probe->angle_counts[which]));
    }
    return WM_OK;
}

static wm_status read_masses(wm_reader *reader, const wm_node *node, wm_fdtd_probe *probe) {
    const wm_material **materials = NULL;
    WM_TAKE(reader->arena, materials, reader->materials.count);
    probe->materials = materials;
    for (size_t index = 0; index < reader->materials.count; index++)
        if (reader->materials.items[index]->optics && reader->materials.items[index]->density.value > 0)
            materials[probe->material_count++] = reader->materials.items[index];
    if (probe->material_count == 0)
        return wm_refuse_at(node->key_where, "'%s' needs a material with a 'density'", node->key);
    return wm_read_number(reader, wm_node_find(node, "mass"), (wm_dimension){.kilogram = 1}, WM_POSITIVE,
                          &probe->mass);
}

// Measured data has one value for each frequency.
static wm_status check_comparison(const wm_reader *reader, const wm_node *compare,
                                  const wm_fdtd_probe *probe) {
    const bool is_map = forms[probe->kind].place == ANY_REGION || probe->kind == WM_FDTD_MODE_PROFILE;
    if (compare && probe->kind == WM_FDTD_DIFFRACTION && !probe->has_order)
        return wm_refuse_at(compare->key_where, "a 'diffraction' probe takes 'compare' only with an 'order'");
    if (compare && (probe->points.count > 1 ||
                    (is_map && wm_region_flatness(reader, &probe->region) < reader->description->dimensions)))
        return wm_refuse_at(compare->key_where, "a '%s' probe takes 'compare' only at a single point",
                            kinds[probe->kind].name);
    if (compare && probe->angle_counts[0] * probe->angle_counts[1] > 1)
        return wm_refuse_at(compare->key_where,
                            "a 'far_field' probe takes 'compare' only in a single direction");
    return WM_OK;
}

wm_status wm_read_fdtd_probe(wm_reader *reader, const wm_node *node, wm_fdtd_probe *probe) {
    WM_TRY(wm_read_keys(node, kinds, options));
    int kind = 0;
    const wm_node *place = node;
    WM_TRY(wm_read_one_of(node, kinds, &kind, &place));
    *probe = (wm_fdtd_probe){.name = node->key, .where = node->key_where, .kind = (wm_fdtd_probe_kind)kind};
    WM_TRY(refuse_other_options(node, probe->kind));
    WM_TRY(read_place(reader, place, node, probe));
    WM_TRY(forms[kind].options & ANGLES ? read_angles(reader, node, probe) : WM_OK);
    WM_TRY(forms[kind].options & MASS ? read_masses(reader, node, probe) : WM_OK);
    WM_TRY(forms[kind].options & AT ? wm_read_projected_points(reader, node, &probe->points) : WM_OK);
    WM_TRY(check_comparison(reader, wm_node_find(node, "compare"), probe));
    WM_TRY(read_field(node, probe));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "every"), WM_TIME, WM_POSITIVE, &probe->every));
    if (probe->kind != WM_FDTD_RESONANCES)
        return forms[kind].options & FREQUENCY ? read_frequencies(reader, node, probe) : WM_OK;
    double *band = NULL;
    WM_TAKE(reader->arena, band, 2);
    probe->frequencies = band;
    probe->frequency_count = 2;
    return wm_read_frequency_band(reader, node, band);
}
