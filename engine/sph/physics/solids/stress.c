// The stress at any place in a cell, for probes and snapshots. It follows from the energy of `elastic_forces`
// in kernels/sph/physics/solids/cells.cl.
#include "engine/sph/physics/solids/state.h"

void wm_solid_differentiate(const wm_cell_shape *shape, int dimensions, double modes[8][3]) {
    for (int axis = 0; axis < dimensions && axis < 3; axis++)
        for (int low = 0; low < 1 << dimensions; low++)
            for (int part = 0; !(low >> axis & 1) && part < 3; part++) {
                const double rise = modes[low | 1 << axis][part] - modes[low][part];
                modes[low][part] += shape->centroid[axis] * rise;
                modes[low | 1 << axis][part] = shape->inverse_size[axis] * rise;
            }
}

// The second Piola-Kirchhoff stress that bending and twisting add at this distance from the centroid.
static void find_bending(const wm_solid_constants *solid, double columns[3][3], double modes[8][3],
                         const double apart[3], double bending[3][3]) {
    for (int across = 0; across < 3; across++) {
        const int one = (across + 1) % 3, other = (across + 2) % 3;
        const double *first = modes[1 << one | 1 << across], *second = modes[1 << other | 1 << across];
        const double bend = wm_dot(columns[one], first), other_bend = wm_dot(columns[other], second),
                     twist = apart[across] * solid->shear_modulus *
                             (wm_dot(columns[one], second) + wm_dot(columns[other], first));
        bending[one][one] +=
            apart[across] * solid->plate_modulus * (bend + solid->poisson_ratio * other_bend);
        bending[other][other] +=
            apart[across] * solid->plate_modulus * (other_bend + solid->poisson_ratio * bend);
        bending[one][other] += twist;
        bending[other][one] += twist;
        bending[across][across] +=
            apart[one] * apart[other] * solid->youngs_modulus * wm_dot(columns[across], modes[7]);
    }
}

void wm_solid_stress(const wm_sph *sph, const wm_solid_spot *spot, double shifts[8][3], double stress[6]) {
    static const int rows[] = {0, 1, 2, 0, 1, 0}, columns_of[] = {0, 1, 2, 1, 2, 2};
    const wm_sph_solids *all = wm_solids_of(sph);
    const uint32_t index = all->cells.items[spot->cell].solid;
    const wm_solid_constants *solid = &all->constants[index];
    const wm_cell_shape *shape = &all->shapes.items[spot->cell];
    const int dimensions = sph->lattice.dimensions;
    double modes[8][3] = {0}, columns[3][3], apart[3] = {0}, bending[3][3] = {0}, normal[3];
    memcpy(modes, shifts, sizeof *modes << dimensions);
    wm_solid_differentiate(shape, dimensions, modes);
    for (int axis = 0; axis < 3; axis++) {
        memcpy(columns[axis], modes[1 << axis], sizeof *columns);
        columns[axis][axis] += 1;
        apart[axis] =
            axis < dimensions ? (spot->place[axis] - shape->centroid[axis]) / shape->inverse_size[axis] : 0;
    }
    find_bending(solid, columns, modes, apart, bending);
    wm_cross(columns[1], columns[2], normal);
    const double volume = wm_dot(columns[0], normal);
    wm_point turned[3];
    for (int axis = 0; axis < 3; axis++) {
        turned[axis] = wm_solid_from_grid(&all->solids[index].grid, columns[axis]);
        bending[axis][axis] += solid->shear_modulus;
    }
    for (int part = 0; part < 6; part++) {
        stress[part] = part < 3 ? solid->swelling_modulus * (volume - 1) - solid->shear_modulus : 0;
        for (int entry = 0; entry < 9; entry++)
            stress[part] += turned[entry / 3].at[rows[part]] * bending[entry / 3][entry % 3] *
                            turned[entry % 3].at[columns_of[part]] / volume;
    }
}

double wm_von_mises(const double stress[6]) {
    double square = 0;
    for (int axis = 0; axis < 3; axis++)
        square += pow(stress[axis] - stress[(axis + 1) % 3], 2) / 2 + 3 * pow(stress[3 + axis], 2);
    return sqrt(square);
}
