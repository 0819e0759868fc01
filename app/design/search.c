// L-BFGS moves the values behind the filter, while the projection sharpens and what a round brush could not
// paint costs more and more. The brush then traces the result, which makes the minimum feature certain, and
// retouches its edges.
#include "app/design/search.h"

#include "engine/numerics/brush.h"

#include <float.h>
#include <math.h>
#include <nlopt.h>

typedef struct stage {
    double share; // of the iterations
    double sharpness;
    // What a pixel costs for each unit of narrowness and of misfit, where 1 for all is the gain so far.
    double narrowness, misfit;
} stage;

// What they leave is for the brush. Narrowness gives the filtered values their contrast, without which the
// misfit could shrink and the shape stay the same.
static const stage stages[] = {{0.06, 4, 0, 0},     {0.07, 8, 2, 20},     {0.08, 16, 6, 60},
                               {0.09, 32, 10, 200}, {0.13, 1e6, 10, 400}, {0.12, 1e6, 5, 600},
                               {0.1, 1e6, 2, 1000}, {0.1, 1e6, 1, 2000}};
// The most that a stage's first step changes a value: this over the sharpness, or the least.
static const double first_step = 0.4, least_first_step = 0.02;
// So many stages are run for each start. A binary start is only refined, in those that begin by mending.
enum { OPENING_STAGES = 4, FIRST_MENDING_STAGE = 5 };
// The deviation of the noise on a grey first start, and on later ones, whose mean also ranges this widely.
static const double first_noise = 0.015, later_noise = 0.08, later_shift = 0.3;
// Mending aims for this far beyond 0.5.
static const double mending_margin = 0.005;
enum { MOST_MENDING_ROUNDS = 60, NOISE_SMOOTHINGS = 8 };
// A climb ends once so many iterations have added less than this share of the gain, as at a kink.
enum { PATIENCE = 6 };
static const double least_progress = 2e-4;
// A value may lie this far from 0.5, so that 0 and 1 can still move.
static const double reach = 0.55;
// The first retouch changes this share of the pixels.
static const double first_retouch = 0.002;
// Without a minimum feature, the filter's radius in pixels.
static const double least_radius = 3;

typedef struct searcher {
    const wm_search *search;
    size_t count;
    int stage;
    bool refines, is_late;
    int64_t taken, limit; // evaluations so far, and where the stage ends
    wm_shaper shaper;
    wm_softness softness;
    wm_evaluation last; // its values and its gradient are those of a merit, which should rise
    double *values, *best, *best_slopes;
    double *by_filtered, *angles;
    bool has_begun; // NLopt has had the stage's best so far
    double best_merit, scale;
    double mark; // the merit at the last progress
    int64_t last_progress;
    double planned;                 // iterations, up to the end of this stage
    double first_value, gain, unit; // the last is what a cost of 1 is worth in this stage
    const stage *rules;
    wm_painting painting;
    nlopt_opt optimiser;
    wm_status status;
} searcher;

static wm_status evaluate(searcher *self) {
    WM_TRY(self->search->evaluate(self->search->context, self->stage, self->is_late, &self->softness,
                                  &self->last));
    self->softness.renews = false;
    self->taken++;
    const double sign = self->search->goal->maximizes ? 1 : -1;
    self->last.value *= sign;
    self->last.soft_value *= sign;
    self->first_value = self->taken == 1 ? self->last.soft_value : self->first_value;
    // A refinement gains little, and so goes by the objective's size.
    self->gain =
        fmax(self->gain, self->refines ? fabs(self->first_value) : self->last.soft_value - self->first_value);
    for (size_t pixel = 0; pixel < self->count; pixel++)
        self->last.gradient[pixel] *= sign;
    return WM_OK;
}

static wm_status evaluate_values(searcher *self, const double *values) {
    wm_shaper_apply(&self->shaper, values);
    memcpy(self->search->design->densities, self->shaper.densities, self->count * sizeof *values);
    return evaluate(self);
}

static void keep(searcher *self, const double *values, double merit) {
    self->best_merit = merit;
    memcpy(self->best, values, self->count * sizeof *values);
    memcpy(self->best_slopes, self->last.gradient, self->count * sizeof *values);
}

static double penalised_merit(searcher *self) {
    const double narrowness = self->unit * self->rules->narrowness, misfit = self->unit * self->rules->misfit;
    double merit = self->last.soft_value;
    memset(self->by_filtered, 0, self->count * sizeof *self->by_filtered);
    if (misfit > 0)
        merit -=
            narrowness * wm_shaper_narrowness(&self->shaper) +
            misfit * wm_painting_misfit(&self->painting, self->shaper.filtered, -misfit, self->by_filtered);
    wm_shaper_pull_back(&self->shaper, -narrowness, self->by_filtered, self->last.gradient);
    return merit;
}

// NLopt's own bounds would end each step at the first value to reach one. So it moves angles.
static double merit_for_nlopt(unsigned count, const double *angles, double *slopes, void *context) {
    searcher *self = context;
    double merit = self->best_merit;
    const double *found = self->best_slopes;
    if (self->status != WM_OK || self->taken >= WM_MIN(self->limit, self->last_progress + PATIENCE)) {
        nlopt_force_stop(self->optimiser);
    } else if (self->has_begun) {
        for (size_t pixel = 0; pixel < count; pixel++)
            self->values[pixel] = 0.5 + reach * sin(angles[pixel]);
        self->status = evaluate_values(self, self->values);
        merit = self->status == WM_OK ? penalised_merit(self) : merit;
        found = self->last.gradient;
        if (merit > self->best_merit)
            keep(self, self->values, merit);
        if (merit > self->mark + least_progress * self->gain) {
            self->mark = merit;
            self->last_progress = self->taken;
        }
    }
    self->has_begun = true;
    for (size_t pixel = 0; slopes && pixel < count; pixel++)
        slopes[pixel] = self->scale * found[pixel] * reach * cos(angles[pixel]);
    return self->scale * merit;
}

// Gives the most that a step along the gradient changes a value.
static double find_angles(const searcher *self) {
    double largest = 0;
    for (size_t pixel = 0; pixel < self->count; pixel++) {
        self->angles[pixel] = asin(fmin(fmax((self->values[pixel] - 0.5) / reach, -1), 1));
        largest = fmax(largest, fabs(self->best_slopes[pixel]) * pow(reach * cos(self->angles[pixel]), 2));
    }
    return largest;
}

static void release(nlopt_opt *optimiser) {
    nlopt_destroy(*optimiser);
}

static wm_status climb(searcher *self) {
    WM_SCOPED(release)
    nlopt_opt optimiser = self->optimiser = nlopt_create(NLOPT_LD_LBFGS, (unsigned)self->count);
    WM_TRY_MEMORY(optimiser);
    double merit = 0;
    const bool is_set = nlopt_set_vector_storage(optimiser, 20) > 0 &&
                        nlopt_set_maxeval(optimiser, 2 * (int)(self->limit - self->taken) + 2) > 0 &&
                        nlopt_set_max_objective(optimiser, merit_for_nlopt, self) > 0;
    const nlopt_result result =
        is_set ? nlopt_optimize(optimiser, self->angles, &merit) : NLOPT_OUT_OF_MEMORY;
    WM_TRY(self->status);
    // A line search that rounding has ended is no failure.
    return result == NLOPT_OUT_OF_MEMORY || result == NLOPT_INVALID_ARGS
               ? wm_fail("NLopt failed: %s", nlopt_result_to_string(result))
               : WM_OK;
}

static wm_status run_stage(searcher *self, const stage *own) {
    self->softness.renews = true;
    WM_TRY(evaluate_values(self, self->values));
    self->rules = own;
    self->unit = self->search->design->minimum_feature > 0 ? self->gain / (double)self->count : 0;
    keep(self, self->values, penalised_merit(self));
    int failures = 0;
    for (double step = fmax(first_step / own->sharpness, least_first_step); self->taken < self->limit;
         step /= 4) {
        const int64_t before = self->last_progress = self->taken;
        self->mark = self->best_merit;
        self->scale = step / find_angles(self);
        self->has_begun = false;
        WM_TRY(isfinite(self->scale) ? climb(self) : WM_OK);
        memcpy(self->values, self->best, self->count * sizeof *self->values);
        if (self->last_progress == before && ++failures == 2)
            break;
    }
    return WM_OK;
}

// From -0.5 to 0.5. The multiplier is the generator's stride, so this skips ahead to the place.
static double random_at(uint64_t seed, uint64_t place) {
    uint64_t state = (seed << 32 ^ place) * 0x9E3779B97F4A7C15U;
    return wm_random_unit(&state) - 0.5;
}

// A symmetric start may be a saddle, as when the objective is a mode of the other parity.
static void begin_start(searcher *self, int64_t start) {
    const wm_fdtd_design *design = self->search->design;
    const uint64_t seed = (uint64_t)self->search->goal->seed, first = (uint64_t)start * (self->count + 1);
    const double size = start > 0          ? later_noise
                        : design->is_given ? 0
                                           : first_noise,
                 shift = start > 0 ? later_shift * random_at(seed, first + self->count) : 0;
    double *noise = self->values, square = DBL_MIN;
    for (size_t pixel = 0; pixel < self->count; pixel++)
        noise[pixel] = random_at(seed, first + pixel);
    for (int round = 0; round < (start > 0 ? NOISE_SMOOTHINGS : 1); round++) {
        wm_shaper_apply(&self->shaper, noise);
        memcpy(noise, self->shaper.filtered, self->count * sizeof *noise);
    }
    for (size_t pixel = 0; pixel < self->count; pixel++)
        square += noise[pixel] * noise[pixel] / (double)self->count;
    for (size_t pixel = 0; pixel < self->count; pixel++)
        self->values[pixel] =
            fmin(fmax(design->values[pixel] + shift + size * noise[pixel] / sqrt(square), 0), 1);
}

// A pinch or a speck has next to no misfit, and so can last. This moves the values until they give what the
// brush makes of them, while there are still iterations left to make up for that. At the start of a
// refinement it undoes what the filter would change.
static wm_status mend(searcher *self) {
    double *wanted = self->best, *push = self->best_slopes;
    wm_shaper_apply(&self->shaper, self->values);
    WM_TRY(wm_painting_trace(&self->painting, self->taken > 0 ? self->shaper.densities : self->values));
    wm_painting_read(&self->painting, wanted);
    for (size_t pixel = 0; pixel < self->count; pixel++)
        wanted[pixel] = wanted[pixel] > 0.5 ? 1 : -1;
    for (int round = 0; round < MOST_MENDING_ROUNDS; round++) {
        for (size_t pixel = 0; pixel < self->count; pixel++) {
            const double lack = wanted[pixel] * (0.5 - self->shaper.filtered[pixel]);
            self->by_filtered[pixel] = lack > 0 ? wanted[pixel] * (lack + mending_margin) : 0;
            push[pixel] = 0;
        }
        wm_shaper_pull_back(&self->shaper, 0, self->by_filtered, push);
        for (size_t pixel = 0; pixel < self->count; pixel++)
            self->values[pixel] = fmin(fmax(self->values[pixel] + 4 * push[pixel], 0.5 - reach), 0.5 + reach);
        wm_shaper_apply(&self->shaper, self->values);
    }
    return WM_OK;
}

static double share_of(size_t first, size_t end) {
    double share = 0;
    for (size_t index = first; index < end; index++)
        share += stages[index].share;
    return share;
}

// `iterations` are those for a share of 1.
static wm_status run_stages(searcher *self, size_t first, size_t end, double iterations) {
    for (size_t index = first; index < end; index++) {
        self->planned += stages[index].share * iterations;
        self->limit = (int64_t)self->planned;
        self->shaper.sharpness = stages[index].sharpness;
        if (self->limit <= self->taken + 1)
            continue;
        self->stage++;
        WM_TRY(index >= FIRST_MENDING_STAGE && (self->search->design->minimum_feature > 0 || self->taken == 0)
                   ? mend(self)
                   : WM_OK);
        WM_TRY(run_stage(self, &stages[index]));
    }
    return WM_OK;
}

// Goes on from the start whose opening ends best.
static wm_status open_starts(searcher *self, double iterations) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    double *winner = NULL, record = -INFINITY;
    WM_TAKE(&arena, winner, self->count);
    for (int64_t start = 0; start < self->search->goal->starts; start++) {
        begin_start(self, start);
        WM_TRY(run_stages(self, 0, OPENING_STAGES, iterations));
        if (start == 0 || self->best_merit > record) {
            record = self->best_merit;
            memcpy(winner, self->values, self->count * sizeof *winner);
        }
    }
    memcpy(self->values, winner, self->count * sizeof *winner);
    return WM_OK;
}

static bool is_a_shape(const double *values, size_t count) {
    bool is_binary = true, has_edge = false;
    for (size_t pixel = 0; pixel < count; pixel++) {
        is_binary &= values[pixel] == 0 || values[pixel] == 1;
        has_edge |= values[pixel] != values[0];
    }
    return is_binary && has_edge;
}

static wm_status shape(searcher *self) {
    const wm_goal *goal = self->search->goal;
    self->refines = is_a_shape(self->search->design->values, self->count);
    const size_t first = self->refines ? FIRST_MENDING_STAGE : OPENING_STAGES;
    const double iterations =
        (double)goal->iterations / (1 + share_of(0, first) * (self->refines ? -1 : (double)goal->starts - 1));
    if (self->refines)
        begin_start(self, 0);
    else
        WM_TRY(open_starts(self, iterations));
    self->is_late = true;
    WM_TRY(run_stages(self, first, WM_COUNT(stages), iterations));
    wm_shaper_apply(&self->shaper, self->values);
    return WM_OK;
}

// After a retouch that fails, the mean of the gradients before and after it says better what its parts are
// worth.
static wm_status retouch(searcher *self) {
    wm_painting *painting = &self->painting;
    double *densities = self->search->design->densities,
           budget = fmax(first_retouch * (double)self->count, 1);
    self->stage++;
    self->softness.renews = true;
    WM_TRY(evaluate(self));
    keep(self, densities, self->last.soft_value);
    while (self->taken < self->search->goal->iterations) {
        size_t changed = 0;
        WM_TRY(wm_painting_retouch(painting, self->best_slopes, budget, &changed));
        if (changed == 0)
            break;
        wm_painting_read(painting, densities);
        WM_TRY(evaluate(self));
        if (self->last.soft_value > self->best_merit) {
            keep(self, densities, self->last.soft_value);
            budget = 1.3 * (double)changed;
            continue;
        }
        for (size_t pixel = 0; pixel < self->count; pixel++)
            if (densities[pixel] != self->best[pixel])
                self->best_slopes[pixel] = (self->best_slopes[pixel] + self->last.gradient[pixel]) / 2;
        budget = (double)changed / 2;
        wm_painting_restore(painting, self->best);
    }
    memcpy(densities, self->best, self->count * sizeof *densities);
    return WM_OK;
}

static double filter_radius(const wm_fdtd_design *design) {
    double widest = 0;
    for (int axis = 0; axis < 3; axis++)
        widest = fmax(widest, design->pixels.counts[axis] > 1 ? design->pixels.sizes[axis] : 0);
    return design->filter > 0 ? design->filter : fmax(design->minimum_feature, least_radius * widest);
}

wm_status wm_search_run(const wm_search *search) {
    const wm_fdtd_design *design = search->design;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    searcher self = {.search = search, .count = wm_pixel_count(&design->pixels)};
    WM_TAKE(&arena, self.by_filtered, self.count);
    WM_TAKE(&arena, self.angles, self.count);
    WM_TAKE(&arena, self.values, self.count);
    WM_TAKE(&arena, self.best, self.count);
    WM_TAKE(&arena, self.best_slopes, self.count);
    WM_TAKE(&arena, self.last.gradient, self.count);
    WM_TRY(wm_shaper_open(&design->pixels, filter_radius(design), &arena, &self.shaper));
    WM_TRY(wm_painting_open(&design->pixels, design->minimum_feature, &arena, &self.painting));
    WM_TRY(shape(&self));
    WM_TRY(wm_painting_trace(&self.painting, self.shaper.densities));
    wm_painting_read(&self.painting, design->densities);
    return retouch(&self);
}
