// What keeps the coupling stable. The liquid brakes a surface by its impedance, but a step late, so the mass
// that moves with the surface bounds the step, and sets how much of it must lag.
#include "engine/sph/physics/solids/state.h"
#include "engine/sph/step/step.h"

// The Courant number for a surface as heavy as one layer of fluid particles, which is wet on both sides.
static const double braking_cfl = 0.27;
// The lagging mass over the liquid's impedance times the step, and its highest share.
static const double lag_over_impedance = 2.8, most_lagging = 0.8;

// In spacings: how far shear waves carry a load in a step, or else its cell does.
static double reach_of(const wm_sph *sph, size_t index) {
    const wm_sph_solids *all = wm_solids_of(sph);
    return fmax(sqrt(all->constants[index].shear_modulus / all->constants[index].density) /
                    sph->constants.sound_speed,
                all->solids[index].grid.spacing / sph->lattice.spacing);
}

// In layers of fluid particles, for a load that spreads to this depth in spacings.
static double surface_mass(const wm_sph *sph, size_t index, double depth) {
    const wm_sph_solids *all = wm_solids_of(sph);
    const double thickness = wm_solid_thickness(sph->fit, all->solids[index].body) / sph->lattice.spacing;
    return all->constants[index].density / sph->constants.rest_density * fmin(thickness, depth) *
           pow(fmin(reach_of(sph, index), 1), sph->lattice.dimensions - 1);
}

double wm_solids_longest_step(const wm_sph *sph) {
    double cfl = sph->description->sph->cfl.value;
    for (size_t index = 0; sph->description->sph->fluid_count > 0 && index < wm_solids_of(sph)->count;
         index++) {
        // The coat bears its load three spacings deep.
        const double reach = reach_of(sph, index);
        cfl = fmin(cfl, braking_cfl * surface_mass(sph, index, fmax(reach, 3 * fmin(reach, 1))));
    }
    return cfl / sph->description->sph->cfl.value * wm_sph_stable_step(sph, 0, 0);
}

double wm_solids_lagging(const wm_sph *sph, const wm_solid_team *team, double step) {
    const wm_sph_solids *all = wm_solids_of(sph);
    double least = INFINITY;
    for (uint32_t cell = team->span.first_cell;
         sph->description->sph->fluid_count > 0 && cell < team->span.end_cell;) {
        const uint32_t index = all->cells.items[cell].solid;
        least = fmin(least, surface_mass(sph, index, fmax(reach_of(sph, index) / 2, 1)));
        cell = all->solids[index].end_cell;
    }
    return fmin(lag_over_impedance * sph->constants.sound_speed * step / (least * sph->lattice.spacing),
                most_lagging);
}
