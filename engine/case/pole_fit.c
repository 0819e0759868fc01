// With f in units of the highest frequency, the permittivity is a constant and terms
//     weight / (stiffness - f^2 - i damping f)     or, for a relaxation,     weight / (stiffness - i f).
// The constant is at least 1. Terms are added one at a time, from the best of several starts, and all are
// then refined together by the method of Levenberg and Marquardt.
//
// A term of positive weight is passive, but its loss has long tails. At an absorption edge, terms of negative
// weight cut those off. No step may then leave the sum with gain at any frequency.
#include "engine/case/pole_fit.h"

#include <math.h>
#include <stdlib.h>

enum { WEIGHT, STIFFNESS, DAMPING, PER_TERM, MOST_UNKNOWNS = 1 + PER_TERM * WM_MOST_FITTED_POLES };
enum {
    MOST_POINTS = 160,
    SPREAD_STARTS = 8,
    MOST_STARTS = 3 * SPREAD_STARTS + 12,
    MOST_WATCHES = 400,
    FINALISTS = 3,
    MOST_TRIED = 3,
    TRIAL_STEPS = 12,
    FINAL_STEPS = 150
};

// A resonance far above the band would shorten the time step.
static const double highest_resonance = 4, highest_damping = 30;
// Another pole must leave at most this share of the squared error, since each costs time and memory.
// Where loss is weighed, the share is larger far from the tolerance, smaller near it, and smallest within it.
static const double worthwhile_share = 0.9, far_share = 0.95, near_share = 0.7, smooth_share = 0.25,
                    near_tolerance = 5;
// How an error of k, and in a metal one of n, counts as a share of itself.
static const double loss_stress = 0.1, metal_stress = 0.03;
// A negative term stays near the band, where the time step hardly changes it. The others must outweigh it by
// a margin, and the cost begins to rise at twice that.
static const double highest_negative = 1.5, widest_negative = 1, margin = 0.002, step_margin = 0.03,
                    gain_penalty = 0.002;

typedef enum term_kind { RESONANCE, NEGATIVE_RESONANCE, RELAXATION } term_kind;

// C's complex division differs between compilers.
typedef struct pair {
    double real, imaginary;
} pair;

typedef struct point {
    double frequency;
    pair permittivity;
    double weight; // turns an error of the permittivity into a relative one of the index
    double stress; // further multiplies the imaginary part
} point;

typedef struct model {
    size_t terms;
    bool relaxes[WM_MOST_FITTED_POLES], is_negative[WM_MOST_FITTED_POLES];
    double unknowns[MOST_UNKNOWNS]; // the constant, and then those of each term
    double cost;                    // the mean squared error
} model;

typedef struct fitter {
    point points[MOST_POINTS];
    size_t count;
    bool weighs_loss, is_lossless;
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
                  at->weight * at->stress * (at->permittivity.imaginary - value.imaginary)};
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
    const bool is_negative = fit->is_negative[(unknown - 1) / PER_TERM];
    if ((unknown - 1) % PER_TERM == WEIGHT && is_negative) {
        *low = -INFINITY;
        *high = 0;
    } else if ((unknown - 1) % PER_TERM == STIFFNESS) {
        *low = is_negative ? self->points->frequency * self->points->frequency / 16 : 0;
        *high = is_negative ? highest_negative * highest_negative : highest_resonance * highest_resonance;
    } else if ((unknown - 1) % PER_TERM == DAMPING) {
        *low = least_damping(self, sqrt(fit->unknowns[unknown - 1]));
        *low = is_negative ? fmax(*low, 0.01 * sqrt(fit->unknowns[unknown - 1])) : *low;
        *high = is_negative ? widest_negative : self->is_lossless ? *low : highest_damping;
    }
}

// Where gain is looked for: ever further from each negative term, and at the band's samples.
static size_t list_watches(const fitter *self, const model *fit, double watches[MOST_WATCHES]) {
    static const double widths[] = {0, -0.2, 0.2, -0.4, 0.4, -0.7, 0.7, -1.2, 1.2, -2, 2, -4, 4};
    size_t count = 0;
    for (size_t term = 0; term < fit->terms; term++)
        for (size_t index = 0; fit->is_negative[term] && index < WM_COUNT(widths); index++) {
            const double *own = &fit->unknowns[1 + PER_TERM * term];
            watches[count] = sqrt(own[STIFFNESS]) + widths[index] * own[DAMPING];
            count += watches[count] > 0;
        }
    const double lowest = self->points->frequency;
    for (double frequency = lowest / 100; count > 0 && count < MOST_WATCHES && frequency < 300;) {
        watches[count++] = frequency;
        frequency *= frequency > lowest / 3 && frequency < 2 ? 1.03 + 1e-3 / fmax(lowest, 5e-3) : 1.5;
    }
    return count;
}

// 0 if the positive terms' loss is ahead by twice the margin, and 1 if only by the margin. That grows where
// the time step changes a term most: near its resonance, and at high frequency. `slopes` may be NULL.
static double gain_at(const model *fit, double frequency, pair *slopes) {
    pair own[MOST_UNKNOWNS];
    evaluate(fit, frequency, own);
    double sums[2] = {0}, resonant = 0;
    for (size_t term = 0; term < fit->terms; term++) {
        const double *numbers = &fit->unknowns[1 + PER_TERM * term],
                     shape = own[1 + PER_TERM * term + WEIGHT].imaginary;
        sums[fit->is_negative[term]] += numbers[WEIGHT] * shape;
        resonant +=
            fit->is_negative[term] ? numbers[WEIGHT] * shape * shape * numbers[DAMPING] * frequency : 0;
    }
    const double lead = margin + step_margin * fmin(frequency * frequency, 25) * resonant / sums[1];
    if (sums[1] == 0 || sums[0] >= -sums[1] * (1 + 2 * lead))
        return 0;
    for (size_t unknown = 0; slopes && unknown <= PER_TERM * fit->terms; unknown++) {
        const double factor =
            unknown > 0 && fit->is_negative[(unknown - 1) / PER_TERM] ? sums[0] / sums[1] : -1;
        slopes[unknown] = (pair){gain_penalty * factor * own[unknown].imaginary / (sums[1] * lead), 0};
    }
    return 2 + (1 + sums[0] / sums[1]) / lead;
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
    double watches[MOST_WATCHES];
    for (size_t index = 0, count = list_watches(self, fit, watches); index < count && sum < INFINITY;
         index++) {
        const double gain = gain_at(fit, watches[index], NULL), miss = gain_penalty * gain;
        sum += gain > 1 ? INFINITY : miss * miss;
    }
    fit->cost = isnan(sum) ? INFINITY : sum / (double)self->count;
}

static void add_equation(fitter *self, size_t size, const pair *slopes, pair miss) {
    for (size_t row = 0; row < size; row++) {
        const pair slope = slopes[row];
        self->gradient[row] += slope.real * miss.real + slope.imaginary * miss.imaginary;
        for (size_t column = 0; column <= row; column++)
            self->matrix[row][column] +=
                slope.real * slopes[column].real + slope.imaginary * slopes[column].imaginary;
    }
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
        for (size_t row = 0; row < size; row++)
            slopes[row] =
                (pair){at->weight * slopes[row].real, at->weight * at->stress * slopes[row].imaginary};
        add_equation(self, size, slopes, miss);
    }
    double watches[MOST_WATCHES];
    for (size_t index = 0, count = list_watches(self, fit, watches); index < count; index++) {
        pair slopes[MOST_UNKNOWNS] = {{0}};
        const double gain = gain_at(fit, watches[index], slopes);
        if (gain > 0)
            add_equation(self, size, slopes, (pair){gain_penalty * gain, 0});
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

// The new term starts at a size that is comparable with what is still missing, or that gives no gain.
static model with_term(const fitter *self, const model *fit, term_kind kind, double stiffness,
                       double damping) {
    damping = self->is_lossless ? 0 : damping;
    model alone = {.terms = 1, .relaxes = {kind == RELAXATION}, .unknowns = {0, 1, stiffness, damping}},
          next = *fit;
    double square = 0;
    for (const point *at = self->points; at < self->points + self->count; at++) {
        const pair value = evaluate(&alone, at->frequency, NULL);
        square += at->weight * at->weight * square_of((pair){value.real, at->stress * value.imaginary});
    }
    double *own = &next.unknowns[1 + PER_TERM * next.terms];
    next.is_negative[next.terms] = kind == NEGATIVE_RESONANCE;
    next.relaxes[next.terms++] = kind == RELAXATION;
    own[WEIGHT] = (kind == NEGATIVE_RESONANCE ? -0.5 : 0.5) * sqrt(fit->cost * (double)self->count / square);
    own[STIFFNESS] = stiffness;
    own[DAMPING] = damping;
    confine_and_judge(self, &next);
    for (int round = 0; kind == NEGATIVE_RESONANCE && next.cost == INFINITY && round < 8; round++) {
        own[WEIGHT] /= 4;
        confine_and_judge(self, &next);
    }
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
        starts[count++] = with_term(self, fit, RESONANCE, resonances[index][0] * resonances[index][0],
                                    resonances[index][1]);
    for (size_t index = 0; !self->is_lossless && index < SPREAD_STARTS; index++) {
        const double frequency = self->points[index * (self->count - 1) / (SPREAD_STARTS - 1)].frequency;
        starts[count++] = with_term(self, fit, RESONANCE, frequency * frequency, 0.25 * frequency);
    }
    for (size_t index = 0; !self->is_lossless && index < WM_COUNT(relaxations); index++)
        starts[count++] = with_term(self, fit, RELAXATION, relaxations[index], 0);
    return count;
}

// Across the band and beside it, narrow and wide.
static size_t list_negative_starts(const fitter *self, const model *fit, model starts[MOST_STARTS]) {
    size_t count = 0;
    for (size_t index = 0; index < SPREAD_STARTS + 2; index++) {
        const double frequency = index < SPREAD_STARTS
                                     ? self->points[index * (self->count - 1) / (SPREAD_STARTS - 1)].frequency
                                 : index == SPREAD_STARTS ? 0.7 * self->points->frequency
                                                          : 1.2;
        for (int wide = 0; wide < 2; wide++)
            starts[count++] = with_term(self, fit, NEGATIVE_RESONANCE, frequency * frequency,
                                        (wide ? 0.6 : 0.15) * frequency);
    }
    return count;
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
        else if (weight != 0)
            fit->poles[fit->pole_count++] = pole;
    }
}

// The watches may have missed some.
static bool is_passive(const model *fit) {
    wm_pole_fit found;
    convert(fit, 1, &found);
    const wm_optics optics = {
        .conductivity = found.conductivity, .poles = found.poles, .pole_count = found.pole_count};
    return wm_optics_find_gain(&optics, margin / 4, 0) == 0;
}

static model add_best_term(fitter *self, const model *fit, bool is_negative) {
    model starts[MOST_STARTS], best = *fit;
    const size_t count =
        is_negative ? list_negative_starts(self, fit, starts) : list_starts(self, fit, starts);
    for (size_t index = 0; index < count; index++)
        refine(self, &starts[index], TRIAL_STEPS);
    for (int round = 0; round < FINALISTS; round++) {
        model *leader = starts;
        for (size_t index = 1; index < count; index++)
            leader = starts[index].cost < leader->cost ? &starts[index] : leader;
        refine(self, leader, FINAL_STEPS);
        best = leader->cost < best.cost && is_passive(leader) ? *leader : best;
        leader->cost = INFINITY;
    }
    return best;
}

// A long table is thinned.
static void take_points(const wm_index_sample *samples, size_t count, double loss_floor, fitter *self) {
    self->count = WM_MIN(count, MOST_POINTS);
    self->is_lossless = self->weighs_loss = loss_floor > 0;
    for (size_t index = 0; index < count; index++)
        self->is_lossless &= samples[index].k == 0;
    for (size_t index = 0; index < self->count; index++) {
        const wm_index_sample *sample = &samples[index * (count - 1) / WM_MAX(self->count - 1, 1)];
        const pair refractive = {sample->n, sample->k};
        const double square = square_of(refractive),
                     stress = (sample->n > sample->k ? loss_stress : metal_stress) * square /
                              ((sample->n + loss_floor) * (sample->k + loss_floor));
        self->points[index] =
            (point){sample->frequency / samples[count - 1].frequency, times(refractive, refractive),
                    1 / (2 * square), self->weighs_loss && !self->is_lossless ? fmax(stress, 1) : 1};
    }
}

// The share of the cost that another pole may leave; 0 once the goal is met.
static double share_to_leave(const fitter *self, const model *fit, const wm_fit_goal *goal) {
    const double square = goal->tolerance * goal->tolerance;
    if (!self->weighs_loss)
        return fit->cost > square ? worthwhile_share : 0;
    double worst = 0;
    for (size_t index = 0; index < self->count; index++)
        worst = fmax(worst, square_of(miss_at(fit, &self->points[index], NULL)));
    const double cost = fmax(fit->cost, worst / 9);
    return cost > near_tolerance * near_tolerance * square               ? far_share
           : cost > square                                               ? near_share
           : fit->cost > goal->smooth_tolerance * goal->smooth_tolerance ? smooth_share
                                                                         : 0;
}

static void grow(fitter *self, const wm_fit_goal *goal, model *best) {
    confine_and_judge(self, best);
    model refined = *best;
    refine(self, &refined, FINAL_STEPS);
    *best = is_passive(&refined) ? refined : *best;
    model latest = *best;
    for (double share; latest.terms < goal->most_poles && (share = share_to_leave(self, best, goal)) > 0;) {
        model next = add_best_term(self, &latest, false);
        if (self->weighs_loss && !self->is_lossless && latest.terms > 0 && share > smooth_share &&
            next.cost > goal->tolerance * goal->tolerance) {
            const model other = add_best_term(self, &latest, true);
            next = other.cost < worthwhile_share * next.cost ? other : next;
        }
        // Far from the goal, a pole may pay only together with the next ones.
        const size_t added = next.terms - best->terms;
        if (next.cost < (added > 1 ? near_share : 1) * share * best->cost)
            *best = next;
        else if (!self->weighs_loss || next.terms == latest.terms || added == MOST_TRIED ||
                 best->cost < 4 * goal->tolerance * goal->tolerance)
            break;
        latest = next;
    }
}

// Where k spans many decades, its smallest values can stall the search. They then come to count by stages.
static model grow_by_stages(fitter *self, const wm_index_sample *samples, size_t count,
                            const wm_fit_goal *goal, double first_floor) {
    model best = {0};
    wm_fit_goal stage = {2 * goal->tolerance, 2 * goal->tolerance, goal->most_poles / 2, first_floor};
    while (stage.loss_floor > goal->loss_floor) {
        take_points(samples, count, stage.loss_floor, self);
        grow(self, &stage, &best);
        stage.loss_floor /= 4;
        stage.most_poles = WM_MIN(stage.most_poles + 1, goal->most_poles);
    }
    take_points(samples, count, goal->loss_floor, self);
    grow(self, goal, &best);
    return best;
}

wm_status wm_pole_fit_find(const wm_index_sample *samples, size_t count, const wm_fit_goal *goal,
                           wm_pole_fit *fit) {
    fitter *self = calloc(1, sizeof *self);
    WM_TRY_MEMORY(self);
    double least = INFINITY, largest = 0;
    for (size_t index = 0; index < count; index++) {
        least = fmin(least, samples[index].k);
        largest = fmax(largest, samples[index].k);
    }
    model best = grow_by_stages(self, samples, count, goal, 0);
    for (int attempt = 0; attempt < 2 && self->weighs_loss && largest > 30 * (least + goal->loss_floor) &&
                          best.cost > 4 * goal->tolerance * goal->tolerance;
         attempt++) {
        const model staged = grow_by_stages(self, samples, count, goal, largest / (attempt ? 100 : 10));
        best = staged.cost < best.cost ? staged : best;
    }
    free(self);
    convert(&best, samples[count - 1].frequency, fit);
    return WM_OK;
}

static void count_error(wm_fit_error *error, double miss, double frequency, size_t count) {
    error->rms += miss * miss / (double)count;
    error->frequency = miss >= error->worst ? frequency : error->frequency;
    error->worst = fmax(miss, error->worst);
}

wm_fit_errors wm_pole_fit_errors(const wm_pole_fit *fit, const wm_index_sample *samples, size_t count,
                                 double loss_floor) {
    const wm_optics optics = {.permittivity = fit->permittivity,
                              .conductivity = fit->conductivity,
                              .poles = fit->poles,
                              .pole_count = fit->pole_count};
    wm_fit_errors errors = {0};
    for (const wm_index_sample *sample = samples; sample < samples + count; sample++) {
        const double complex given = CMPLX(sample->n, sample->k),
                             miss = csqrt(wm_optics_permittivity(&optics, sample->frequency)) - given;
        count_error(&errors.index, cabs(miss) / cabs(given), sample->frequency, count);
        count_error(&errors.loss, fabs(cimag(miss)) / (sample->k + loss_floor), sample->frequency, count);
    }
    errors.index.rms = sqrt(errors.index.rms);
    errors.loss.rms = sqrt(errors.loss.rms);
    return errors;
}
