// The keys of an `sph` section that choose the equations and how they are solved.
#include "io/case/sph/sph.h"

// In the order of wm_sph_scheme.
static const wm_key schemes[] = {
    {"weakly_compressible", "a liquid with Tait's equation of state", WM_OPTIONAL},
    {"transport_velocity", "a liquid that fills the domain, kept even by a background pressure", WM_OPTIONAL},
    {"edac", "a liquid whose pressure has a damped equation of its own", WM_OPTIONAL},
    {"gas", "an ideal gas with shocks", WM_OPTIONAL},
    {0}};

// In the order of wm_sph_kernel.
static const wm_key kernels[] = {{"wendland_c2", "Wendland's C2 function", WM_OPTIONAL},
                                 {"wendland_c4", "Wendland's C4 function", WM_OPTIONAL},
                                 {"cubic_spline", "the cubic B-spline", WM_OPTIONAL},
                                 {"quintic_spline", "the quintic B-spline", WM_OPTIONAL},
                                 {0}};

static const wm_key density_methods[] = {{"continuity", "integrate the continuity equation", WM_OPTIONAL},
                                         {"summation", "sum the kernel over the neighbours", WM_OPTIONAL},
                                         {0}};

// `true` stands for the usual strength.
static wm_status read_strength(wm_reader *reader, const wm_node *node, double usual, double *strength) {
    bool on = false;
    if (wm_read_flag(node, &on) != WM_OK)
        return wm_read_number(reader, node, WM_PURE_NUMBER, WM_FROM_TO(0, 10 * usual), strength);
    *strength = on ? usual : 0;
    return WM_OK;
}

static wm_status refuse_foreign_keys(const wm_node *section, wm_sph_scheme scheme) {
    enum { GAS = 1 << WM_SCHEME_GAS, PLAIN = 1 << WM_SCHEME_WEAKLY_COMPRESSIBLE, EDAC = 1 << WM_SCHEME_EDAC };
    static const struct {
        const char *key;
        int schemes;
    } uses[] = {{"density", PLAIN},       {"density_diffusion", PLAIN | EDAC},
                {"shifting", ~GAS},       {"background_pressure", ~GAS},
                {"sound_speed", ~GAS},    {"turbulence", ~GAS},
                {"adiabatic_index", GAS}, {"largest_smoothing", GAS}};
    for (size_t index = 0; index < WM_COUNT(uses); index++) {
        const wm_node *node = wm_node_find(section, uses[index].key);
        if (node && !(uses[index].schemes >> scheme & 1))
            return wm_refuse_at(node->key_where, "the scheme '%s' has no use for '%s'", schemes[scheme].name,
                                node->key);
    }
    return WM_OK;
}

static wm_status read_scheme(wm_reader *reader, const wm_node *section, wm_sph_case *sph) {
    static const double viscosities[] = {[WM_SCHEME_WEAKLY_COMPRESSIBLE] = 0.01, [WM_SCHEME_GAS] = 1};
    int scheme = 0;
    WM_TRY(wm_read_word(wm_node_find(section, "scheme"), schemes, &scheme));
    sph->scheme = (wm_sph_scheme)scheme;
    sph->artificial_viscosity = viscosities[scheme];
    // EDAC's viscosity of the pressure, alpha h c / 8 with alpha = 0.5, is delta h c.
    sph->density_diffusion.value = scheme == WM_SCHEME_EDAC ? 0.5 / 8 : 0.1;
    sph->adiabatic_index = 1.4;
    sph->largest_smoothing = 8;
    WM_TRY(refuse_foreign_keys(section, sph->scheme));
    WM_TRY(wm_read_number(reader, wm_node_find(section, "adiabatic_index"), WM_PURE_NUMBER,
                          ((wm_limits){1, 10, true}), &sph->adiabatic_index));
    return wm_read_number(reader, wm_node_find(section, "largest_smoothing"), WM_PURE_NUMBER,
                          WM_FROM_TO(1, 30), &sph->largest_smoothing);
}

wm_status wm_read_sph_method(wm_reader *reader, const wm_node *section, wm_sph_case *sph) {
    WM_TRY(read_scheme(reader, section, sph));
    int kernel = 0, summation = sph->scheme == WM_SCHEME_TRANSPORT_VELOCITY || sph->scheme == WM_SCHEME_EDAC;
    WM_TRY(wm_read_word(wm_node_find(section, "kernel"), kernels, &kernel));
    WM_TRY(wm_read_word(wm_node_find(section, "density"), density_methods, &summation));
    sph->kernel = (wm_sph_kernel)kernel;
    sph->summation_density = summation;
    WM_TRY(wm_read_setting(reader, section, "spacing", WM_LENGTH, WM_POSITIVE, &sph->spacing));
    WM_TRY(wm_read_setting(reader, section, "smoothing_ratio", WM_PURE_NUMBER, WM_FROM_TO(0.8, 3),
                           &sph->smoothing_ratio));
    WM_TRY(wm_read_setting(reader, section, "density_diffusion", WM_PURE_NUMBER, WM_FROM_TO(0, 1),
                           &sph->density_diffusion));
    WM_TRY(wm_read_setting(reader, section, "sound_speed", WM_VELOCITY, WM_POSITIVE, &sph->sound_speed));
    WM_TRY(wm_read_setting(reader, section, "cfl", WM_PURE_NUMBER, WM_POSITIVE, &sph->cfl));
    WM_TRY(wm_read_number(reader, wm_node_find(section, "artificial_viscosity"), WM_PURE_NUMBER,
                          WM_AT_LEAST(0), &sph->artificial_viscosity));
    WM_TRY(wm_read_number(reader, wm_node_find(section, "background_pressure"), WM_PRESSURE, WM_AT_LEAST(0),
                          &sph->background_pressure));
    WM_TRY(read_strength(reader, wm_node_find(section, "shifting"), 1, &sph->shifting));
    WM_TRY(read_strength(reader, wm_node_find(section, "turbulence"), 0.12, &sph->turbulence));
    sph->neighbour_lists = true;
    WM_TRY(wm_read_flag(wm_node_find(section, "neighbour_lists"), &sph->neighbour_lists));
    return wm_read_integrator(reader, wm_node_find(section, "integrator"), &sph->integrator);
}
