// What keeps the coupling stable. The liquid brakes a surface by its impedance, but a step late, so the mass
// that moves with the surface bounds the step, and sets how much of it must lag.
#include "engine/sph/physics/solids/state.h"
#include "engine/sph/step/step.h"

// The Courant number for a surface as heavy as one layer of fluid particles, which is wet on both sides.
static const double braking_cfl = 0.27;
// The lagging mass over the liquid's impedance times the step, and its highest share.
static const double lag_over_impedance = 2.8, most_lagging = 0.8;

// A tenth of the sound speed of water, beyond which the liquid would be too stiff.
static const double most_ringing_speed = 150;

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

// Of the initial velocity, from the mean square of its gradient beyond a spin of the whole.
static double start_wavenumber(const wm_sph *sph, const wm_solid *solid) {
    const wm_sph_solids *all = wm_solids_of(sph);
    const int dimensions = sph->lattice.dimensions, corners = 1 << dimensions;
    double sums[3][3] = {0}, volume = 0, slopes = 0, speeds = 0;
    for (uint32_t cell = solid->first_cell; cell < solid->end_cell; cell++) {
        const wm_cell_shape *shape = &all->shapes.items[cell];
        double modes[8][3];
        for (int corner = 0; corner < corners; corner++)
            memcpy(modes[corner], all->nodes[all->cells.items[cell].nodes[corner]].velocity, sizeof *modes);
        wm_solid_differentiate(shape, dimensions, modes);
        volume += shape->volume;
        speeds += shape->volume * wm_dot(modes[0], modes[0]);
        for (int axis = 0; axis < dimensions && axis < 3; axis++) {
            slopes += shape->volume * wm_dot(modes[1 << axis], modes[1 << axis]);
            for (int part = 0; part < 3; part++)
                sums[axis][part] += shape->volume * modes[1 << axis][part];
        }
    }
    for (int axis = 0; axis < 3; axis++)
        slopes -= pow(sums[axis][(axis + 1) % 3] - sums[(axis + 1) % 3][axis], 2) / (2 * volume);
    return slopes > 0 && speeds > 0 ? sqrt(slopes / speeds) : 0;
}

// The liquid adds its mass to a vibration only if sound is far faster than these waves.
double wm_solid_ringing_speed(const wm_sph *sph, size_t index) {
    const wm_solid *solid = &wm_solids_of(sph)->solids[index];
    const wm_solid_constants *constants = &wm_solids_of(sph)->constants[index];
    const double slenderness = start_wavenumber(sph, solid) * wm_solid_thickness(sph->fit, solid->body),
                 modulus = fmin(constants->plate_modulus * slenderness * slenderness / 12,
                                constants->shear_modulus);
    return slenderness > 0
               ? fmin(sqrt(modulus / (constants->density + 2 * sph->constants.rest_density / slenderness)),
                      most_ringing_speed)
               : 0;
}

// Near a plane the sub-steps are halved, which leaves room for a contact twenty times as firm.
double wm_solids_substeps(const wm_solid_team *team, const wm_solid_pace *pace, double step, double lagging) {
    return ceil((pace->is_near_plane != 0 ? 2 : 1) * step * sqrt(pace->stiffening / (1 - lagging)) /
                team->stable_step);
}
