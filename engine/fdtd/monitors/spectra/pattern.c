#include "engine/fdtd/monitors/spectra/pattern.h"

// The peak is sought from so many of the strongest samples, to this angle.
enum { NEWTON_STEPS = 8, STARTS = 6 };
static const double finest_angle = 1e-4;

wm_status wm_fdtd_radiate_all(const wm_fdtd_radiator *radiator, size_t frequency,
                              const wm_fdtd_directions *directions, wm_arena *arena,
                              wm_fdtd_far_field **fields) {
    wm_ranks *ranks = radiator->spectrum->plan->context.partitions->ranks;
    const size_t row = directions->counts[1], count = directions->counts[0] * row;
    WM_TAKE(arena, *fields, count);
    for (size_t index = (size_t)wm_ranks_self(ranks); index < count; index += (size_t)wm_ranks_count(ranks))
        (*fields)[index] = wm_fdtd_radiate(
            radiator, frequency,
            (const double[]){directions->angles[0][index / row], directions->angles[1][index % row]});
    return wm_ranks_merge(ranks, (double *)*fields, count * (sizeof **fields / sizeof(double)));
}

// A root of Legendre's polynomial, as an angle, and its weight in Gauss's rule.
static double gauss_angle(int root, int order, double *weight) {
    double x = cos(WM_PI * (root + 0.75) / (order + 0.5)), slope = 0;
    for (int step = 0; step < NEWTON_STEPS; step++) {
        double value = 1, before = 0;
        for (int degree = 1; degree <= order; degree++) {
            const double next = ((2 * degree - 1) * x * value - (degree - 1) * before) / degree;
            before = value;
            value = next;
        }
        slope = order * (x * value - before) / (x * x - 1);
        x -= value / slope;
    }
    *weight = 2 / ((1 - x * x) * slope * slope);
    return acos(x);
}

static void climb(const wm_fdtd_radiator *radiator, size_t frequency, double step, wm_fdtd_pattern *top) {
    const int first = radiator->spectrum->plan->grid.dimensions == 3 ? 0 : 2;
    while (step > finest_angle) {
        const double start = top->peak;
        for (int move = first; move < 4; move++) {
            double angles[2] = {top->peak_angles[0], top->peak_angles[1]};
            angles[move / 2] += (move % 2 ? step : -step) / (move < 2 ? 1 : fmax(fabs(sin(angles[0])), step));
            const wm_fdtd_far_field field = wm_fdtd_radiate(radiator, frequency, angles);
            const double intensity = wm_fdtd_radiant_intensity(&field);
            if (intensity > top->peak * (1 + 1e-7))
                *top = (wm_fdtd_pattern){top->power, intensity, {angles[0], angles[1]}};
        }
        step /= top->peak > start ? 1 : 2;
    }
}

static void find_peak(const wm_fdtd_radiator *radiator, size_t frequency, const wm_fdtd_directions *rule,
                      double *intensities, wm_fdtd_pattern *pattern) {
    const size_t row = rule->counts[1];
    for (int start = 0; start < STARTS; start++) {
        size_t best = 0;
        for (size_t index = 0; index < rule->counts[0] * row; index++)
            best = intensities[index] > intensities[best] ? index : best;
        wm_fdtd_pattern top = {
            pattern->power, intensities[best], {rule->angles[0][best / row], rule->angles[1][best % row]}};
        intensities[best] = 0;
        climb(radiator, frequency, WM_PI / (double)row, &top);
        if (top.peak > pattern->peak)
            *pattern = top;
    }
    double *angles = pattern->peak_angles;
    angles[1] += sin(angles[0]) < 0 ? WM_PI : 0;
    angles[1] -= 2 * WM_PI * floor((angles[1] + 10 * finest_angle) / (2 * WM_PI));
    angles[0] = acos(cos(angles[0]));
}

// The rule has no direction along a wall. It is symmetric, as the field with its images is, so it loses
// nothing by the half that is 0.
wm_status wm_fdtd_pattern_of(const wm_fdtd_radiator *radiator, size_t frequency, bool with_peak,
                             wm_arena *arena, wm_fdtd_pattern *pattern) {
    const wm_fdtd_spectrum *spectrum = radiator->spectrum;
    const bool solid = spectrum->plan->grid.dimensions == 3;
    const int order =
        (wm_fdtd_radiator_order(radiator, spectrum->probe->frequencies[frequency], radiator->radius) + 1) /
        2 * 2;
    const size_t rows = solid ? (size_t)order : 1, columns = (size_t)(solid ? 2 * order : 8 * order);
    double *thetas = NULL, *phis = NULL, *weights = NULL, *intensities = NULL;
    WM_TAKE(arena, thetas, rows);
    WM_TAKE(arena, weights, rows);
    WM_TAKE(arena, phis, columns);
    WM_TAKE(arena, intensities, rows * columns);
    for (size_t row = 0; row < rows; row++) {
        weights[row] = 1;
        thetas[row] = solid ? gauss_angle((int)row, order, &weights[row]) : WM_PI / 2;
    }
    for (size_t column = 0; column < columns; column++)
        phis[column] = 2 * WM_PI * ((double)column + 0.5) / (double)columns;
    const wm_fdtd_directions rule = {{thetas, phis}, {rows, columns}};
    wm_fdtd_far_field *fields = NULL;
    WM_TRY(wm_fdtd_radiate_all(radiator, frequency, &rule, arena, &fields));
    *pattern = (wm_fdtd_pattern){0};
    for (size_t row = 0, index = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++, index++) {
            intensities[index] = wm_fdtd_radiant_intensity(&fields[index]);
            pattern->power += weights[row] * 2 * WM_PI / (double)columns * intensities[index];
        }
    if (with_peak)
        find_peak(radiator, frequency, &rule, intensities, pattern);
    return WM_OK;
}
