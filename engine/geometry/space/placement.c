#include "engine/geometry/space/placement.h"

#include "engine/geometry/space/vector.h"

static double exact_at_quarters(double value) {
    return fabs(value - round(value)) < 1e-15 ? round(value) : value;
}

// Rodrigues' formula.
static void turn_vector(const double axis[3], double cosine, double sine, double vector[3]) {
    double across[3];
    wm_cross(axis, vector, across);
    const double along = wm_dot(axis, vector);
    for (int row = 0; row < 3; row++)
        vector[row] = along * axis[row] + cosine * (vector[row] - along * axis[row]) + sine * across[row];
}

void wm_placement_turn(wm_placement *placement, const double axis[3], double angle, const double pivot[3]) {
    const double cosine = exact_at_quarters(cos(angle)), sine = exact_at_quarters(sin(angle));
    double vector[3];
    for (int column = 0; column < 3; column++) {
        for (int row = 0; row < 3; row++)
            vector[row] = placement->rotation[row][column];
        turn_vector(axis, cosine, sine, vector);
        for (int row = 0; row < 3; row++)
            placement->rotation[row][column] = vector[row];
    }
    wm_subtract(placement->shift, pivot, vector);
    turn_vector(axis, cosine, sine, vector);
    for (int row = 0; row < 3; row++)
        placement->shift[row] = pivot[row] + vector[row];
}

void wm_placement_apply(const wm_placement *placement, const double point[3], double placed[3]) {
    const double given[3] = {point[0], point[1], point[2]};
    for (int row = 0; row < 3; row++)
        placed[row] = wm_dot(placement->rotation[row], given) + placement->shift[row];
}

wm_placement wm_placement_inverse(const wm_placement *placement) {
    wm_placement inverse;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            inverse.rotation[row][column] = placement->rotation[column][row];
        inverse.shift[row] = -wm_dot(inverse.rotation[row], placement->shift);
    }
    return inverse;
}

wm_bounds wm_placement_bounds(const wm_placement *placement, const wm_bounds *box) {
    wm_bounds placed = wm_bounds_of(placement->shift, placement->shift);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++) {
            const double weight = placement->rotation[row][column];
            if (weight == 0)
                continue;
            placed.min[row] += weight * (weight > 0 ? box->min : box->max)[column];
            placed.max[row] += weight * (weight > 0 ? box->max : box->min)[column];
        }
    return placed;
}
