#include "engine/fdtd/materials/response.h"

static const wm_optics *optics_in(const wm_fdtd_geometry *geometry, const wm_fdtd_average *average, int slot,
                                  int component) {
    return wm_fdtd_material_along(geometry, average->materials[slot], component)->optics;
}

static double middle_permittivity(const wm_optics *optics) {
    return wm_optics_clear_permittivity(optics, (optics->clear_band[0] + optics->clear_band[1]) / 2);
}

// An average as one component sees it.
typedef struct mixture {
    const wm_fdtd_average *average;
    const wm_optics *optics[WM_FDTD_MOST_AVERAGED];
    int largest;
    double series;
} mixture;

// The harmonic mean of clear materials in the middle of their band, if some have poles; or else 0.
static inline double clear_series(const mixture *mix) {
    const wm_fdtd_average *average = mix->average;
    bool disperses = false;
    for (int slot = 0; average->normal_share > 0 && slot < average->count; slot++) {
        if (!wm_optics_is_clear(mix->optics[slot]))
            return 0;
        disperses |= mix->optics[slot]->clear_band[1] > 0;
    }
    double inverse = 0;
    for (int slot = 0; disperses && slot < average->count; slot++)
        inverse += average->fills[slot] / middle_permittivity(mix->optics[slot]);
    return disperses ? 1 / inverse : 0;
}

// Of two halves the later material wins, whatever rounding did, so that mirror images agree.
static inline void open_mixture(const wm_fdtd_geometry *geometry, const wm_fdtd_average *average,
                                int component, mixture *mix) {
    int largest = 0;
    for (int slot = 0; slot < average->count; slot++) {
        mix->optics[slot] = optics_in(geometry, average, slot, component);
        const double lead = average->fills[slot] - average->fills[largest];
        largest =
            lead > (average->materials[slot] > average->materials[largest] ? -1e-5 : 1e-5) ? slot : largest;
    }
    mix->average = average;
    mix->largest = largest;
    mix->series = component < WM_HX ? clear_series(mix) : 0;
}

// That mean's derivative by one permittivity. As weights, these give it with an error of second order in the
// dispersion.
static double series_weight(const wm_optics *optics, double fill, double series) {
    const double ratio = series / middle_permittivity(optics);
    return fill * ratio * ratio;
}

// Layers lie in series along the normal, and side by side across it. The two means blend as in the
// contour-path permittivity of Mohammadi, Nadgaran and Agio (Optics Express 13, 2005, 10367).
static inline double smoothed(const wm_fdtd_geometry *geometry, const mixture *mix, int component) {
    const wm_fdtd_average *average = mix->average;
    const double series = mix->series;
    double mean = 0, mean_inverse = 0, weighted = 0;
    for (int slot = 0; slot < average->count; slot++) {
        const wm_optics *optics = mix->optics[slot];
        const double value = component < WM_HX ? optics->permittivity : optics->permeability;
        mean += average->fills[slot] * value;
        weighted += series > 0 ? series_weight(optics, average->fills[slot], series) * value : 0;
        mean_inverse += average->fills[slot] / value;
    }
    if (average->surplus > 0) {
        // Below the lesser of the two it would outrun the time step.
        const double other =
            wm_fdtd_material_along(geometry, average->displaced, component)->optics->permittivity;
        mean += average->surplus * fmax(mean - other, 0);
    }
    const double normal = average->normal_share;
    return ((series > 0 ? normal * weighted : normal / mean_inverse) + (1 - normal) * mean) *
           (1 + average->subcell.excess);
}

// Lossy layers in series have no such simple mean, so along the normal the largest fill decides.
static inline double share_of(const mixture *mix, int slot) {
    const wm_fdtd_average *average = mix->average;
    const double along = mix->series > 0 ? series_weight(mix->optics[slot], average->fills[slot], mix->series)
                                         : slot == mix->largest;
    return ((1 - average->normal_share) * average->fills[slot] + average->normal_share * along +
            average->surplus) *
           (1 + average->subcell.excess);
}

// The terms of wm_fdtd_branch_step, with the poles' immediate parts as `relaxation`.
typedef struct weights {
    double instant, conduction, relaxation;
} weights;

static void add_load(const struct wm_fdtd_placed_load *placed, double time_step, weights *sum) {
    for (int branch = 0; branch < placed->load->branch_count; branch++) {
        const wm_fdtd_branch_step step = wm_fdtd_branch_step_of(&placed->load->branches[branch], time_step);
        sum->instant += placed->share * step.instant;
        sum->conduction += placed->share * step.conduction;
        for (int pole = 0; pole < step.pole_count; pole++)
            sum->relaxation += placed->share * step.poles[pole].immediate;
    }
}

void wm_fdtd_respond(const wm_fdtd_geometry *geometry, const wm_fdtd_average *average, int component,
                     wm_fdtd_response *response) {
    const bool electric = component < WM_HX;
    const double time_step = geometry->grid->time_step;
    mixture mix;
    open_mixture(geometry, average, component, &mix);
    weights sum = {.instant = smoothed(geometry, &mix, component)};
    for (int slot = 0; electric && slot < average->count; slot++) {
        const wm_optics *optics = mix.optics[slot];
        const double share = response->shares[slot] = share_of(&mix, slot);
        sum.conduction += share * optics->conductivity * time_step / (2 * WM_VACUUM_PERMITTIVITY);
        for (size_t pole = 0; pole < optics->pole_count; pole++)
            if (optics->poles[pole].kind == WM_POLE_DEBYE)
                sum.relaxation += share * wm_fdtd_recurrence_of(&optics->poles[pole], time_step).immediate;
    }
    for (int load = 0; load < average->subcell.load_count; load++)
        add_load(&average->subcell.loads[load], time_step, &sum);
    const wm_fdtd_lining *wall = &average->subcell.wall;
    if (wall->skin) {
        const wm_fdtd_skin_step step = wm_fdtd_skin_step_of(wall->skin, time_step);
        sum.instant +=
            wall->density * (step.inductance + step.resistance * time_step / 2) / WM_VACUUM_PERMEABILITY;
    }
    const bool shorted = electric && (average->subcell.shorted ||
                                      geometry->materials[average->materials[0]].optics->perfect_conductor);
    const double whole = sum.instant + sum.conduction + sum.relaxation;
    response->curl_weight = shorted ? 0 : 1 / whole;
    response->old_weight = (sum.instant - sum.conduction) / whole;
}

void wm_fdtd_damp_response(const wm_fdtd_geometry *geometry, const wm_fdtd_average *average, int component,
                           const int index[3], wm_fdtd_response *response) {
    const wm_fdtd_grid *grid = geometry->grid;
    const int level = wm_fdtd_damping_level(grid, &geometry->damping, component, index);
    if (level == WM_FDTD_UNDAMPED)
        return;
    double of_new = 0, of_old = 0;
    for (int slot = 0; slot < average->count; slot++) {
        const wm_optics *optics = optics_in(geometry, average, slot, component);
        for (const wm_pole *pole = optics->poles; pole < optics->poles + optics->pole_count; pole++) {
            const wm_fdtd_pole_damping damping =
                wm_fdtd_damping_of(grid, &geometry->damping, level, optics, pole);
            if (damping.parallel == 0)
                continue;
            const wm_fdtd_branch_step step = wm_fdtd_damped_step_of(optics, pole, damping, grid->time_step);
            of_new += response->shares[slot] * (step.instant + step.conduction + step.poles->immediate);
            of_old += response->shares[slot] * (step.instant - step.conduction);
        }
    }
    const double scale = 1 + of_new * response->curl_weight;
    response->old_weight = (response->old_weight + of_old * response->curl_weight) / scale;
    response->curl_weight /= scale;
}

double complex wm_fdtd_bulk_permittivity(const wm_fdtd_geometry *geometry, const wm_fdtd_average *average,
                                         int component, double frequency, double time_step) {
    mixture mix;
    open_mixture(geometry, average, component, &mix);
    double complex sum = smoothed(geometry, &mix, component);
    for (int slot = 0; component < WM_HX && slot < average->count; slot++) {
        const wm_optics *optics = mix.optics[slot];
        sum += share_of(&mix, slot) *
               (wm_optics_stepped_permittivity(optics, frequency, time_step) - optics->permittivity);
    }
    return sum;
}

double complex wm_fdtd_permittivity(const wm_fdtd_geometry *geometry, const wm_fdtd_average *average,
                                    int component, double frequency) {
    double complex sum = wm_fdtd_bulk_permittivity(geometry, average, component, frequency, 0);
    for (int index = 0; index < average->subcell.load_count; index++) {
        const struct wm_fdtd_placed_load *placed = &average->subcell.loads[index];
        for (int branch = 0; branch < placed->load->branch_count; branch++)
            sum += placed->share * wm_fdtd_branch_susceptibility(&placed->load->branches[branch], frequency);
    }
    const wm_fdtd_lining *wall = &average->subcell.wall;
    if (wall->skin)
        sum += I * wall->density * wm_fdtd_skin_impedance(wall->skin, frequency) /
               (2 * WM_PI * frequency * WM_VACUUM_PERMEABILITY);
    return sum;
}
