#include "engine/fdtd/monitors/spectra/mass_average.h"

#include <math.h>

enum { MOST_STEPS = 60 };
static const double tolerance = 1e-6;

// The integral from the box's low corner to each corner of the nodes' cells. Within a cell it is trilinear.
typedef struct running_sums {
    const wm_fdtd_grid *grid;
    wm_fdtd_box points, corners;
    double *values;
} running_sums;

static wm_status sum_up(const wm_fdtd_grid *grid, const wm_fdtd_box *points, const double *values,
                        wm_arena *arena, running_sums *sums) {
    *sums = (running_sums){grid, *points, *points, NULL};
    for (int axis = 0; axis < 3; axis++)
        sums->corners.end[axis]++;
    WM_TAKE(arena, sums->values, wm_fdtd_box_count(&sums->corners));
    WM_FOR_EACH_INDEX(index, *points) {
        double amount = *values++;
        for (int axis = 0; axis < 3; axis++)
            amount *= wm_fdtd_length(grid, axis, fmax(index[axis] - 0.5, points->first[axis]),
                                     fmin(index[axis] + 0.5, points->end[axis] - 1));
        sums->values[wm_fdtd_box_place(&sums->corners,
                                       (const int[]){index[0] + 1, index[1] + 1, index[2] + 1})] = amount;
    }
    size_t stride = 1;
    for (int axis = 0; axis < 3; axis++) {
        double *value = sums->values;
        WM_FOR_EACH_INDEX(index, sums->corners) {
            *value += index[axis] > points->first[axis] ? *(value - stride) : 0;
            value++;
        }
        stride *= (size_t)(sums->corners.end[axis] - sums->corners.first[axis]);
    }
    return WM_OK;
}

// The two corners around a position along an axis, with their weights.
static void locate(const running_sums *sums, int axis, double position, double sign, int corners[2],
                   double weights[2]) {
    const double first = sums->points.first[axis], last = sums->points.end[axis] - 1;
    const double coordinate = fmin(fmax(wm_fdtd_coordinate(sums->grid, axis, position), first), last),
                 node = round(coordinate);
    const double low = fmax(node - 0.5, first), high = fmin(node + 0.5, last);
    const double share =
        wm_fdtd_length(sums->grid, axis, low, coordinate) / wm_fdtd_length(sums->grid, axis, low, high);
    corners[0] = (int)node;
    corners[1] = (int)node + 1;
    weights[0] = sign * (1 - share);
    weights[1] = sign * share;
}

static double in_cube(const running_sums *sums, const int centre[3], double reach) {
    int corners[3][4];
    double weights[3][4], total = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double middle = wm_fdtd_position(sums->grid, axis, centre[axis]);
        locate(sums, axis, middle - reach, -1, corners[axis], weights[axis]);
        locate(sums, axis, middle + reach, 1, corners[axis] + 2, weights[axis] + 2);
    }
    for (int z = 0; z < 4; z++)
        for (int y = 0; y < 4; y++) {
            const int first = sums->corners.first[0];
            const double *row =
                sums->values +
                wm_fdtd_box_place(&sums->corners, (const int[]){first, corners[1][y], corners[2][z]});
            for (int x = 0; x < 4; x++)
                total += weights[0][x] * weights[1][y] * weights[2][z] * row[corners[0][x] - first];
        }
    return total;
}

// The mass grows about as the cube of the reach; where that guess leaves the bracket, it is halved.
static double find_reach(const running_sums *masses, const int centre[3], double mass, double reach) {
    double low = 0, high = INFINITY;
    for (int step = 0; step < MOST_STEPS; step++) {
        const double ratio = mass / in_cube(masses, centre, reach);
        if (fabs(ratio - 1) < tolerance)
            break;
        *(ratio > 1 ? &low : &high) = reach;
        const double guess = reach * cbrt(ratio);
        reach = step < 6 && guess > low && guess < high ? guess : isinf(high) ? 2 * reach : (low + high) / 2;
    }
    return reach;
}

wm_status wm_fdtd_average_over_mass(const wm_fdtd_grid *grid, const wm_fdtd_box *points, double mass,
                                    const double *density, double *power, wm_arena *arena) {
    running_sums masses, powers;
    WM_TRY(sum_up(grid, points, density, arena, &masses));
    WM_TRY(sum_up(grid, points, power, arena, &powers));
    const bool enough = masses.values[wm_fdtd_box_count(&masses.corners) - 1] >= mass;
    double reach = grid->axes[0].spacing;
    WM_FOR_EACH_INDEX(index, *points) {
        const bool has_mass = *density++ > 0;
        reach = has_mass && enough ? find_reach(&masses, index, mass, reach) : reach;
        *power++ = !has_mass ? 0 : enough ? in_cube(&powers, index, reach) / mass : NAN;
    }
    return WM_OK;
}
