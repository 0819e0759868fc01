// With f in units of the highest frequency, the permittivity is a constant and terms
//     weight / (stiffness - f^2 - i damping f)     or, for a relaxation,     weight / (stiffness - i f).
// The constant is at least 1 and no number is negative, so every term is passive. Terms are added one at a
// time, from the best of several starts, and all are then refined together by the method of Levenberg and
// Marquardt.
#include "engine/case/pole_fit.h"

#include <math.h>
#include <stdlib.h>

enum { WEIGHT, STIFFNESS, DAMPING, PER_TERM, MOST_UNKNOWNS = 1 + PER_TERM * WM_MOST_FITTED_POLES };
enum {
    MOST_POINTS = 160,
    SPREAD_STARTS = 8,
    MOST_STARTS = SPREAD_STARTS + 12,
    FINALISTS = 3,
    TRIAL_STEPS = 12,
    FINAL_STEPS = 150
};

// A resonance far above the band would shorten the time step.
static const double highest_resonance = 4, highest_damping = 30;
// Another pole must leave at most this share of the squared error, since each costs time and memory.
static const double worthwhile_share = 0.9;

// C's complex division differs between compilers.
typedef struct pair {
    double real, imaginary;
} pair;

typedef struct point {
    double frequency;
    pair permittivity;
    double weight; // turns an error of the permittivity into a relative one of the index
} point;

typedef struct model {
    size_t terms;
    bool relaxes[WM_MOST_FITTED_POLES];
    double unknowns[MOST_UNKNOWNS]; // the constant, and then those of each term
    double cost;                    // the mean squared error
} model;

typedef struct fitter {
    point points[MOST_POINTS];
    size_t count;
    double matrix[MOST_UNKNOWNS][MOST_UNKNOWNS], gradient[MOST_UNKNOWNS];
} fitter;

static pair times(pair first, pair second) {
    return (pair){first.real * second.real - first.imaginary * second.imaginary,
                  first.real * second.imaginary + first.imaginary * second.real};
}

static double square_of(pair value) {
    return value.real * value.real + value.imaginary * value.imaginary;
}

// `slopes`, which may be NULL, gets the derivative by each unknown.
static pair evaluate(const model *fit, double frequency, pair *slopes) {
    pair sum = {fit->unknowns[0], 0};
    if (slopes)
        *slopes++ = (pair){1, 0};
    for (size_t term = 0; term < fit->terms; term++) {
        const double *own = &fit->unknowns[1 + PER_TERM * term];
        const double real = own[STIFFNESS] - (fit->relaxes[term] ? 0 : frequency * frequency),
                     loss = fit->relaxes[term] ? frequency : own[DAMPING] * frequency;
        const double scale = 1 / (real * real + loss * loss);
        const pair shape = {real * scale, loss * scale},
                   value = {own[WEIGHT] * shape.real, own[WEIGHT] * shape.imaginary};
        sum = (pair){sum.real + value.real, sum.imaginary + value.imaginary};
        if (!slopes)
            continue;
        const pair steepness = times(value, shape);
        *slopes++ = shape;
        *slopes++ = (pair){-steepness.real, -steepness.imaginary};
        *slopes++ = times(steepness, (pair){0, fit->relaxes[term] ? 0 : frequency});
    }
    return sum;
}

static pair miss_at(const model *fit, const point *at, pair *slopes) {
    const pair value = evaluate(fit, at->frequency, slopes);
    return (pair){at->weight * (at->permittivity.real - value.real),
                  at->weight * (at->permittivity.imaginary - value.imaginary)};
}

// A resonance within the band must be wide enough for the samples to see it.
static double least_damping(const fitter *self, double frequency) {
    for (size_t index = 1; index < self->count; index++)
        if (frequency >= self->points[index - 1].frequency && frequency <= self->points[index].frequency)
            return self->points[index].frequency - self->points[index - 1].frequency;
    return 0;
}

static void find_limits(const fitter *self, const model *fit, size_t unknown, double *low, double *high) {
    *low = unknown == 0 ? 1 : 0;
    *high = INFINITY;
    if (unknown == 0 || fit->relaxes[(unknown - 1) / PER_TERM])
        return;
    if ((unknown - 1) % PER_TERM == STIFFNESS)
        *high = highest_resonance * highest_resonance;
    if ((unknown - 1) % PER_TERM == DAMPING) {
        *low = least_damping(self, sqrt(fit->unknowns[unknown - 1]));
        *high = highest_damping;
    }
}

static void confine_and_judge(const fitter *self, model *fit) {
    for (size_t unknown = 0; unknown <= PER_TERM * fit->terms; unknown++) {
        double low, high;
        find_limits(self, fit, unknown, &low, &high);
        fit->unknowns[unknown] = fmin(fmax(fit->unknowns[unknown], low), high);
    }
    double sum = 0;
    for (size_t index = 0; index < self->count; index++)
        sum += square_of(miss_at(fit, &self->points[index], NULL));
    fit->cost = isnan(sum) ? INFINITY : sum / (double)self->count;
}

// The normal equations. An unknown that presses against its limit is left out.
static void linearise(fitter *self, const model *fit) {
    const size_t size = 1 + PER_TERM * fit->terms;
    for (size_t row = 0; row < size; row++) {
        self->gradient[row] = 0;
        for (size_t column = 0; column <= row; column++)
            self->matrix[row][column] = 0;
    }
    for (const point *at = self->points; at < self->points + self->count; at++) {
        pair slopes[MOST_UNKNOWNS] = {{0}};
        const pair miss = miss_at(fit, at, slopes);
        for (size_t row = 0; row < size; row++) {
            const pair slope = slopes[row] =
                (pair){at->weight * slopes[row].real, at->weight * slopes[row].imaginary};
            self->gradient[row] += slope.real * miss.real + slope.imaginary * miss.imaginary;
            for (size_t column = 0; column <= row; column++)
                self->matrix[row][column] +=
                    slope.real * slopes[column].real + slope.imaginary * slopes[column].imaginary;
        }
    }
    for (size_t row = 0; row < size; row++) {
        double low, high;
        find_limits(self, fit, row, &low, &high);
        if (self->matrix[row][row] > 0 &&
            (self->gradient[row] < 0 ? fit->unknowns[row] > low : fit->unknowns[row] < high))
            continue;
        self->gradient[row] = 0;
        for (size_t other = 0; other < size; other++)
            self->matrix[WM_MAX(row, other)][WM_MIN(row, other)] = other == row;
    }
}

// Solves by Cholesky's method, with the diagonal raised by the share `caution`.
static model take_step(const fitter *self, const model *fit, double caution) {
    const size_t size = 1 + PER_TERM * fit->terms;
    double lower[MOST_UNKNOWNS][MOST_UNKNOWNS], step[MOST_UNKNOWNS] = {0};
    model next = *fit;
    for (size_t row = 0; row < size; row++) {
        step[row] = self->gradient[row];
        for (size_t column = 0; column <= row; column++) {
            double sum = self->matrix[row][column] * (column == row ? 1 + caution : 1);
            for (size_t inner = 0; inner < column; inner++)
                sum -= lower[row][inner] * lower[column][inner];
            if (column == row && !(sum > 0))
                return next;
            lower[row][column] = column == row ? sqrt(sum) : sum / lower[column][column];
            step[row] =
                column == row ? step[row] / lower[row][row] : step[row] - lower[row][column] * step[column];
        }
    }
    for (size_t row = size; row-- > 0;) {
        for (size_t later = row + 1; later < size; later++)
            step[row] -= lower[later][row] * step[later];
        step[row] /= lower[row][row];
        next.unknowns[row] += step[row];
    }
    confine_and_judge(self, &next);
    return next;
}

static void refine(fitter *self, model *fit, int steps) {
    double caution = 1e-2;
    for (int step = 0; step < steps; step++) {
        linearise(self, fit);
        model next = take_step(self, fit, caution);
        while (!(next.cost < fit->cost) && caution < 1e8)
            next = take_step(self, fit, caution *= 5);
        if (!(next.cost < fit->cost * (1 - 1e-7)))
            return;
        *fit = next;
        caution = fmax(caution / 4, 1e-12);
    }
}

// The new term starts at a size that is comparable with what is still missing.
static model with_term(const fitter *self, const model *fit, bool relaxes, double stiffness, double damping) {
    model alone = {.terms = 1, .relaxes = {relaxes}, .unknowns = {0, 1, stiffness, damping}}, next = *fit;
    double square = 0;
    for (const point *at = self->points; at < self->points + self->count; at++)
        square += at->weight * at->weight * square_of(evaluate(&alone, at->frequency, NULL));
    double *own = &next.unknowns[1 + PER_TERM * next.terms];
    next.relaxes[next.terms++] = relaxes;
    own[WEIGHT] = 0.5 * sqrt(fit->cost * (double)self->count / square);
    own[STIFFNESS] = stiffness;
    own[DAMPING] = damping;
    confine_and_judge(self, &next);
    return next;
}

// Free carriers; resonances below, across and above the band, and where most loss is missing; relaxations.
static size_t list_starts(const fitter *self, const model *fit, model starts[MOST_STARTS]) {
    const double lowest = self->points[0].frequency;
    double neediest = lowest, most = 0;
    for (const point *at = self->points; at < self->points + self->count; at++) {
        const double missing = miss_at(fit, at, NULL).imaginary;
        neediest = missing > most ? at->frequency : neediest;
        most = fmax(missing, most);
    }
    const double resonances[][2] = {{0, 0.1 * lowest},
                                    {0.5 * lowest, 0.1 * lowest},
                                    {1.2, 0.1},
                                    {1.5, 0},
                                    {3, 0},
                                    {neediest, 0.02 * neediest},
                                    {neediest, 0.1 * neediest},
                                    {neediest, 0.5 * neediest}};
    const double relaxations[] = {0, lowest, sqrt(lowest), 2};
    size_t count = 0;
    for (size_t index = 0; index < WM_COUNT(resonances); index++)
        starts[count++] =
            with_term(self, fit, false, resonances[index][0] * resonances[index][0], resonances[index][1]);
    for (size_t index = 0; index < SPREAD_STARTS; index++) {
        const double frequency = self->points[index * (self->count - 1) / (SPREAD_STARTS - 1)].frequency;
        starts[count++] = with_term(self, fit, false, frequency * frequency, 0.25 * frequency);
    }
    for (size_t index = 0; index < WM_COUNT(relaxations); index++)
        starts[count++] = with_term(self, fit, true, relaxations[index], 0);
    return count;
}

static model add_best_term(fitter *self, const model *fit) {
    model starts[MOST_STARTS], best = *fit;
    const size_t count = list_starts(self, fit, starts);
    for (size_t index = 0; index < count; index++)
        refine(self, &starts[index], TRIAL_STEPS);
    for (int round = 0; round < FINALISTS; round++) {
        model *leader = starts;
        for (size_t index = 1; index < count; index++)
            leader = starts[index].cost < leader->cost ? &starts[index] : leader;
        refine(self, leader, FINAL_STEPS);
        best = leader->cost < best.cost ? *leader : best;
        leader->cost = INFINITY;
    }
    return best;
}

// A long table is thinned.
static void take_points(const wm_index_sample *samples, size_t count, fitter *self) {
    self->count = WM_MIN(count, MOST_POINTS);
    for (size_t index = 0; index < self->count; index++) {
        const wm_index_sample *sample = &samples[index * (count - 1) / (self->count - 1)];
        const pair refractive = {sample->n, sample->k};
        self->points[index] = (point){sample->frequency / samples[count - 1].frequency,
                                      times(refractive, refractive), 1 / (2 * square_of(refractive))};
    }
}

static void convert(const model *best, double unit, wm_pole_fit *fit) {
    *fit = (wm_pole_fit){.permittivity = best->unknowns[0]};
    for (size_t term = 0; term < best->terms; term++) {
        const double *own = &best->unknowns[1 + PER_TERM * term], weight = own[WEIGHT],
                     stiffness = own[STIFFNESS];
        wm_pole pole = {WM_POLE_LORENTZ, weight / stiffness, unit * sqrt(stiffness), unit * own[DAMPING], 0};
        if (best->relaxes[term])
            pole = (wm_pole){WM_POLE_DEBYE, weight / stiffness, 0, 0, 1 / (2 * WM_PI * unit * stiffness)};
        else if (stiffness == 0)
            pole = (wm_pole){WM_POLE_DRUDE, 1, unit * sqrt(weight), unit * own[DAMPING], 0};
        if (best->relaxes[term] && stiffness == 0)
            fit->conductivity += 2 * WM_PI * unit * WM_VACUUM_PERMITTIVITY * weight;
        else if (weight > 0)
            fit->poles[fit->pole_count++] = pole;
    }
}

static void measure_errors(const model *best, const wm_index_sample *samples, size_t count,
                           wm_pole_fit *fit) {
    double sum = 0;
    for (const wm_index_sample *sample = samples; sample < samples + count; sample++) {
        const pair value = evaluate(best, sample->frequency / samples[count - 1].frequency, NULL);
        const double size = sqrt(square_of(value));
        const pair miss = {sqrt(fmax(size + value.real, 0) / 2) - sample->n,
                           sqrt(fmax(size - value.real, 0) / 2) - sample->k};
        const double square = square_of(miss) / square_of((pair){sample->n, sample->k});
        sum += square;
        fit->worst_frequency = sqrt(square) >= fit->worst_error ? sample->frequency : fit->worst_frequency;
        fit->worst_error = fmax(sqrt(square), fit->worst_error);
    }
    fit->error = sqrt(sum / (double)count);
}

wm_status wm_pole_fit_find(const wm_index_sample *samples, size_t count, double tolerance, size_t most_poles,
                           wm_pole_fit *fit) {
    fitter *self = calloc(1, sizeof *self);
    WM_TRY_MEMORY(self);
    take_points(samples, count, self);
    model best = {0};
    confine_and_judge(self, &best);
    refine(self, &best, FINAL_STEPS);
    while (best.cost > tolerance * tolerance && best.terms < most_poles) {
        const model next = add_best_term(self, &best);
        if (!(next.cost < worthwhile_share * best.cost))
            break;
        best = next;
    }
    free(self);
    convert(&best, samples[count - 1].frequency, fit);
    measure_errors(&best, samples, count, fit);
    return WM_OK;
}
