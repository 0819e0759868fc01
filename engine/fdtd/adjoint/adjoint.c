#include "engine/fdtd/adjoint/adjoint.h"

#include "engine/fdtd/adjoint/source.h"
#include "engine/fdtd/grid/mirror.h"
#include "engine/fdtd/materials/design.h"
#include "engine/fdtd/materials/sampler.h"
#include "engine/fdtd/monitors/field_map.h"
#include "engine/util/words.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FREQUENCIES = 500 };
static const double same_frequency = 1e-9, tolerable_misfit = 1e-3;
// A pulse is cut off so many deviations from its middle, in time and in frequency.
static const double deviations = 6;
// The adjoint signals may last so many forward runs.
static const double longest_signals = 8;
// The spectra have settled once their square changes by `time.decay`, or this, in a part of the forward run.
static const double least_change = 1e-9;
enum { LOOKS_IN_FORWARD_RUN = 6 };

static const wm_fdtd_spectrum *spectrum_of(const wm_fdtd_spectra *spectra, const wm_probe_table *table) {
    for (size_t index = 0; index < spectra->count; index++)
        if (spectra->items[index].table == table)
            return &spectra->items[index];
    return NULL;
}

wm_status wm_fdtd_adjoint_check_column(const wm_fdtd_spectra *spectra, const wm_probe_table *table,
                                       size_t column, bool *varies) {
    static const char *const places[] = {"x", "y", "z", "point", "order_x", "order_y", "order_z"};
    const wm_fdtd_spectrum *spectrum = spectrum_of(spectra, table);
    *varies = column > 0 && !wm_word_is_among(table->columns[column].name, places, WM_COUNT(places));
    if (spectrum && spectrum->type->pull_back)
        return WM_OK;
    return wm_refuse("the probe '%s' has no gradient; use one of mode, diffraction, flux, reflectance, "
                     "transmittance, fields, projection or ldos",
                     table->name);
}

static wm_status check_case(const wm_fdtd_plan *plan) {
    const wm_fdtd_design *design = plan->fdtd->scene.design;
    if (plan->scenes->nonlinear || plan->fdtd->user)
        return wm_refuse_at(design->where, "a gradient needs linear materials, and no 'calcs'");
    for (size_t index = 0; index < plan->fdtd->source_count; index++)
        if (plan->waveforms[index].end >= plan->context.description->time.end.value)
            return wm_refuse_at(
                plan->fdtd->sources[index].signal.where,
                "a gradient needs pulses that end before 'time.end', and that of '%s' does not",
                plan->fdtd->sources[index].name);
    for (int side = 0; side < 2 * plan->grid.dimensions; side++) {
        const wm_fdtd_axis *axis = &plan->grid.axes[side / 2];
        const double gap = side % 2 ? axis->max - design->max[side / 2] : design->min[side / 2] - axis->min;
        if (axis->sides[side % 2] == WM_FDTD_PML && gap < axis->spacing / 2)
            return wm_refuse_at(
                design->where,
                "'%s' runs into an absorbing layer along %c, where it has no gradient; end it a "
                "cell before",
                design->name, "xyz"[side / 2]);
    }
    return WM_OK;
}

static int compare_numbers(const void *first, const void *second) {
    const double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static wm_status list_frequencies(const wm_fdtd_spectra *spectra, double *const *slopes,
                                  wm_fdtd_probe *probe) {
    const wm_probe_tables *tables = spectra->plan->context.probes;
    WM_SCOPED(wm_list_free) wm_numbers all = {0};
    for (size_t table = 0; table < tables->list.count; table++) {
        const wm_fdtd_spectrum *spectrum =
            slopes[table] ? spectrum_of(spectra, tables->list.items[table]) : NULL;
        for (size_t index = 0; spectrum && index < spectrum->probe->frequency_count; index++)
            WM_APPEND(&all, spectrum->probe->frequencies[index]);
    }
    if (all.count == 0)
        return wm_refuse_at(probe->where, "the objective reads no probe that '%s' could change", probe->name);
    qsort(all.items, all.count, sizeof *all.items, compare_numbers);
    size_t count = 1;
    for (size_t index = 1; index < all.count; index++)
        if (all.items[index] > all.items[count - 1] * (1 + same_frequency))
            all.items[count++] = all.items[index];
    if (count > MOST_FREQUENCIES)
        return wm_refuse_at(probe->where,
                            "the objective's probes have %zu frequencies, and a gradient takes %d", count,
                            MOST_FREQUENCIES);
    WM_COPY(&spectra->plan->arena, probe->frequencies, all.items, count);
    probe->frequency_count = count;
    return WM_OK;
}

static wm_status watch_design(wm_fdtd_plan *plan, wm_fdtd_adjoint *adjoint) {
    adjoint->watched = (wm_fdtd_spectra){.plan = plan, .count = 1};
    WM_TAKE(&plan->arena, adjoint->watched.items, 1);
    *adjoint->watched.items = (wm_fdtd_spectrum){.plan = plan, .probe = &adjoint->probe};
    return wm_fdtd_map_add_patches(adjoint->watched.items, plan->grid.components & WM_FDTD_ELECTRIC_MASK);
}

wm_status wm_fdtd_adjoint_plan(const wm_fdtd_spectra *spectra, double *const *slopes,
                               wm_fdtd_adjoint *adjoint) {
    wm_fdtd_plan *plan = spectra->plan;
    const wm_fdtd_design *design = plan->fdtd->scene.design;
    WM_TRY(check_case(plan));
    plan->fades = true;
    adjoint->probe = (wm_fdtd_probe){.name = design->name, .where = design->where};
    for (int axis = 0; axis < 3; axis++) {
        adjoint->probe.region.min[axis] = design->min[axis];
        adjoint->probe.region.max[axis] = design->max[axis];
    }
    WM_TRY(list_frequencies(spectra, slopes, &adjoint->probe));
    WM_TRY(watch_design(plan, adjoint));
    return wm_fdtd_spectra_require_memory(&adjoint->watched);
}

// A half on a wall. It weighs the update into a symmetric matrix.
static double volume_at(const wm_fdtd_grid *grid, int component, const int index[3]) {
    double volume = wm_fdtd_share_in_grid(grid, component, index);
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++)
        volume *= wm_fdtd_cell_width(grid, component, axis, index[axis]) / grid->axes[axis].spacing;
    return volume;
}

// What one value of a probe's transform asks of the current at one point.
typedef struct demand {
    uint64_t key, order;
    const double complex *weights;
    const wm_fdtd_probe *probe;
    double complex factor;
} demand;

typedef WM_LIST(demand) demand_list;

// Mirror images share a current, so each takes its part of the demand.
static wm_status add_demand(const wm_fdtd_grid *grid, int component, int index[3], demand one,
                            demand_list *demands) {
    for (int axis = 0; axis < 3; axis++) {
        const wm_fdtd_axis *own = &grid->axes[axis];
        const int wrapped = wm_fdtd_wrap(grid, axis, index[axis]);
        if (wrapped < 0 || wrapped >= own->points)
            return WM_OK;
        one.factor *= cexp(CMPLX(0, wm_fdtd_period_angle(own) * (index[axis] - wrapped) / own->cells));
        one.factor /=
            own->mirrored && 2 * (wrapped + wm_fdtd_stagger(grid, component, axis)) != own->cells ? 2 : 1;
    }
    one.factor *= wm_fdtd_kept(grid, component, index);
    one.factor /= volume_at(grid, component, index) * (component < WM_HX ? 1 : -1);
    one.key = wm_fdtd_point_key(grid, component, index);
    one.order = demands->count;
    if (one.factor != 0)
        WM_APPEND(demands, one);
    return WM_OK;
}

static wm_status list_patch(const wm_fdtd_transform *transform, const wm_fdtd_patch *patch,
                            const double complex *weights, demand_list *demands) {
    const size_t count = transform->probe->frequency_count;
    const int sides = patch->averaged_axis >= 0 ? 2 : 1;
    WM_FOR_EACH_INDEX(index, patch->box) {
        const demand one = {.weights = weights + wm_fdtd_box_place(&patch->box, index) * count,
                            .probe = transform->probe,
                            .factor = 1.0 / sides / (double)transform->stride};
        bool matters = false;
        for (size_t frequency = 0; frequency < count; frequency++)
            matters |= one.weights[frequency] != 0;
        for (int side = 0; matters && side < sides; side++) {
            int point[3] = {index[0], index[1], index[2]};
            point[WM_MAX(patch->averaged_axis, 0)] -= side;
            WM_TRY(add_demand(&transform->solver->plan->grid, patch->component, point, one, demands));
        }
    }
    return WM_OK;
}

static wm_status list_demands(const wm_fdtd_spectrum *spectrum, const double *slopes, wm_arena *arena,
                              demand_list *demands) {
    const wm_fdtd_transform *transform = &spectrum->surfaces[WM_FDTD_OWN].transform;
    double complex *drive = NULL, **weights = NULL;
    WM_TRY(wm_fdtd_spectrum_drive(spectrum, arena, &drive));
    WM_TAKE(arena, weights, transform->patch_count);
    for (size_t patch = 0; patch < transform->patch_count; patch++)
        WM_TAKE(arena, weights[patch],
                wm_fdtd_box_count(&transform->patches[patch].box) * spectrum->probe->frequency_count);
    WM_TRY(spectrum->type->pull_back(spectrum, drive, slopes, arena, weights));
    for (size_t patch = 0; patch < transform->patch_count; patch++)
        WM_TRY(list_patch(transform, &transform->patches[patch], weights[patch], demands));
    return WM_OK;
}

static int compare_demands(const void *first, const void *second) {
    const demand *a = first, *b = second;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (a->order > b->order) - (a->order < b->order);
}

static size_t place_of_frequency(const wm_fdtd_probe *all, double frequency) {
    size_t low = 0, high = all->frequency_count - 1;
    while (low < high) {
        const size_t middle = (low + high + 1) / 2;
        *(all->frequencies[middle] > frequency ? &high : &low) =
            middle - (all->frequencies[middle] > frequency);
    }
    return low;
}

static wm_status add_up(demand_list *demands, const wm_fdtd_probe *all, wm_arena *arena, uint64_t *keys,
                        wm_fdtd_adjoint_wish *wish) {
    double complex *spectra = NULL;
    WM_TAKE(arena, spectra, demands->count * all->frequency_count);
    wish->spectra = spectra;
    if (demands->count > 0)
        qsort(demands->items, demands->count, sizeof *demands->items, compare_demands);
    for (size_t index = 0; index < demands->count; index++) {
        const demand *one = &demands->items[index];
        if (index == 0 || one->key != one[-1].key)
            keys[wish->point_count++] = one->key;
        for (size_t own = 0; own < one->probe->frequency_count; own++)
            spectra[(wish->point_count - 1) * all->frequency_count +
                    place_of_frequency(all, one->probe->frequencies[own])] += one->factor * one->weights[own];
    }
    return WM_OK;
}

static wm_status gather(const wm_fdtd_adjoint *adjoint, wm_arena *arena, double complex **patches) {
    const wm_fdtd_transform *transform = &adjoint->watched.items->surfaces[WM_FDTD_OWN].transform;
    for (size_t patch = 0; patch < transform->patch_count; patch++) {
        WM_TRY(wm_fdtd_patch_gather(transform, patch, arena, &patches[patch]));
        const size_t count =
            wm_fdtd_box_count(&transform->patches[patch].box) * adjoint->probe.frequency_count;
        for (size_t index = 0; index < count; index++)
            patches[patch][index] *= (double)transform->stride;
    }
    return WM_OK;
}

// A frequency matters as far as the forward field is strong at it.
static wm_status weigh_frequencies(const wm_fdtd_adjoint *adjoint, wm_arena *arena, const double **result) {
    const wm_fdtd_transform *transform = &adjoint->watched.items->surfaces[WM_FDTD_OWN].transform;
    const size_t count = adjoint->probe.frequency_count;
    double *sizes = NULL;
    WM_TAKE(arena, sizes, count);
    for (size_t patch = 0; patch < transform->patch_count; patch++)
        for (size_t index = 0; index < wm_fdtd_box_count(&transform->patches[patch].box) * count; index++)
            sizes[index % count] += wm_fdtd_squared(adjoint->forward[patch][index]);
    for (size_t index = 0; index < count; index++)
        sizes[index] = sqrt(sizes[index]);
    *result = sizes;
    return WM_OK;
}

// For the probes from table `first` up to `end`.
static wm_status fit_run(const wm_fdtd_spectra *spectra, double *const *slopes, size_t first, size_t end,
                         const wm_fdtd_adjoint *adjoint, wm_fdtd_adjoint_run *run) {
    wm_fdtd_plan *plan = spectra->plan;
    const wm_fdtd_probe *all = &adjoint->probe;
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    WM_SCOPED(wm_list_free) demand_list demands = {0};
    for (size_t table = first; table < end; table++)
        if (slopes[table])
            WM_TRY(list_demands(spectrum_of(spectra, plan->context.probes->list.items[table]), slopes[table],
                                &scratch, &demands));
    // The edges are no steeper than the forward pulse, and leave nothing at frequency 0.
    wm_fdtd_adjoint_wish wish = {
        all->frequencies, .frequency_count = all->frequency_count,
        .edge = fmax(plan->waveforms->end / (2 * deviations), deviations / (2 * WM_PI * all->frequencies[0])),
        .longest = longest_signals * plan->context.clock->time};
    WM_TAKE(&plan->arena, run->keys, demands.count);
    WM_TRY(add_up(&demands, all, &scratch, run->keys, &wish));
    run->point_count = wish.point_count;
    WM_TRY(weigh_frequencies(adjoint, &scratch, &wish.importances));
    return wm_fdtd_adjoint_signals_fit(&wish, &plan->arena, &run->signals);
}

// In simulated time.
static double cost_of(const wm_fdtd_plan *plan, const wm_fdtd_adjoint_run *run) {
    return run->signals.count == 0 ? 0
           : run->signals.misfit <= tolerable_misfit
               ? run->signals.duration + plan->context.clock->time - plan->sources_end
               : INFINITY;
}

// Probes that weigh close frequencies very differently need long signals together, and short ones apart.
static wm_status fit_runs(const wm_fdtd_spectra *spectra, double *const *slopes, wm_fdtd_adjoint *adjoint) {
    wm_fdtd_plan *plan = spectra->plan;
    const size_t tables = plan->context.probes->list.count;
    WM_TAKE(&plan->arena, adjoint->runs, tables + 1);
    WM_TRY(fit_run(spectra, slopes, 0, tables, adjoint, adjoint->runs));
    adjoint->run_count = 1;
    const double together = cost_of(plan, adjoint->runs);
    double apart = 0, probes = 0;
    for (size_t table = 0; table < tables; table++)
        probes += slopes[table] != NULL;
    const bool may_split = probes > 1 && together > probes * plan->context.clock->time;
    for (size_t table = 0; may_split && table < tables; table++) {
        WM_TRY(slopes[table] ? fit_run(spectra, slopes, table, table + 1, adjoint, &adjoint->runs[1 + table])
                             : WM_OK);
        apart += cost_of(plan, &adjoint->runs[1 + table]);
    }
    if (may_split && apart < together) {
        adjoint->runs++;
        adjoint->run_count = tables;
    } else if (isinf(together)) {
        return wm_refuse_at(adjoint->probe.where,
                            "the objective's frequencies lie too close together to be told apart; use fewer");
    }
    return WM_OK;
}

wm_status wm_fdtd_adjoint_turn(const wm_fdtd_spectra *spectra, double *const *slopes,
                               wm_fdtd_adjoint *adjoint) {
    wm_fdtd_plan *plan = spectra->plan;
    WM_TRY(gather(adjoint, &plan->arena, adjoint->forward));
    WM_TRY(fit_runs(spectra, slopes, adjoint));
    adjoint->look_interval = plan->context.clock->step / LOOKS_IN_FORWARD_RUN + 1;
    adjoint->description = *plan->context.description;
    adjoint->decay = adjoint->description.time.decay.value;
    plan->context.description = &adjoint->description;
    // The reciprocal of a Bloch wave runs the other way.
    for (int axis = 0; axis < 3; axis++)
        plan->grid.axes[axis].wavenumber *= -1;
    return WM_OK;
}

// The fields have as long to ring down as in the forward run.
wm_status wm_fdtd_adjoint_begin(wm_fdtd_adjoint *adjoint, const wm_fdtd_adjoint_run *run,
                                wm_fdtd_sources *sources) {
    wm_fdtd_plan *plan = adjoint->watched.plan;
    const wm_fdtd_adjoint_signals *signals = &run->signals;
    adjoint->description.time.end.value += signals->duration - plan->sources_end;
    adjoint->description.time.decay.value = adjoint->decay / fmax(signals->amplification, 1);
    plan->sources_end = signals->duration;
    plan->highest_frequency =
        wm_fdtd_highest_sampled(&adjoint->probe) + deviations / (2 * WM_PI * signals->edge);
    WM_TRY(wm_fdtd_adjoint_source_plan(plan, run->keys, run->point_count, signals, sources));
    return watch_design(plan, adjoint);
}

// A probe may excite slow waves at other frequencies, such as an order that grazes, which keep the energy up
// long after the spectra have stopped changing.
wm_status wm_fdtd_adjoint_watch(wm_fdtd_adjoint *adjoint, const wm_fdtd_adjoint_run *run) {
    const wm_fdtd_plan *plan = adjoint->watched.plan;
    const wm_fdtd_transform *transform = &adjoint->watched.items->surfaces[WM_FDTD_OWN].transform;
    wm_clock *clock = plan->context.clock;
    if (adjoint->decay == 0 || clock->time < plan->sources_end || clock->step % adjoint->look_interval != 0)
        return WM_OK;
    const size_t count = adjoint->probe.frequency_count;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    double complex *fields[WM_COMPONENTS] = {0};
    double size = 0, change = 0;
    WM_TRY(gather(adjoint, &arena, fields));
    for (size_t patch = 0; patch < transform->patch_count; patch++) {
        const size_t values = wm_fdtd_box_count(&transform->patches[patch].box) * count;
        if (!adjoint->earlier[patch])
            WM_TAKE(&adjoint->watched.plan->arena, adjoint->earlier[patch], values);
        for (size_t index = 0; index < values; index++) {
            const double weight =
                wm_fdtd_squared(run->signals.scales[index % count] * adjoint->forward[patch][index]);
            size += weight * wm_fdtd_squared(fields[patch][index]);
            change += weight * wm_fdtd_squared(fields[patch][index] - adjoint->earlier[patch][index]);
        }
        memcpy(adjoint->earlier[patch], fields[patch], values * sizeof **fields);
    }
    if (change < fmax(adjoint->decay, least_change) * size)
        clock->end_reason = "the spectra have settled";
    return WM_OK;
}

// The objective's change for a change of the pixels' mean. `products` are its derivatives by the
// permittivity.
static double slope_along(const wm_fdtd_sampler *sampler, wm_fdtd_pixel_mean mean, wm_fdtd_pixel_mean way,
                          const double *frequencies, const double complex *products, size_t count) {
    const double step = 1e-5;
    double complex sum = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        wm_fdtd_average average = sampler->average;
        wm_fdtd_design_mix(sampler->geometry, sampler->component,
                           (wm_fdtd_pixel_mean){mean.density + sign * step * way.density,
                                                mean.layering + (sign + 1) * step * way.layering},
                           &average);
        for (size_t index = 0; index < count; index++)
            sum += sign * products[index] *
                   wm_fdtd_bulk_permittivity(sampler->geometry, &average, sampler->component,
                                             frequencies[index], sampler->geometry->grid->time_step);
    }
    return creal(sum) / (2 * step);
}

wm_status wm_fdtd_adjoint_gradient(const wm_fdtd_adjoint *adjoint, const wm_fdtd_adjoint_run *run,
                                   double *gradient) {
    const wm_fdtd_plan *plan = adjoint->watched.plan;
    const wm_fdtd_transform *transform = &adjoint->watched.items->surfaces[WM_FDTD_OWN].transform;
    const size_t count = adjoint->probe.frequency_count;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    double complex *fields[WM_COMPONENTS] = {0}, factors[MOST_FREQUENCIES], products[MOST_FREQUENCIES];
    WM_TRY(gather(adjoint, &arena, fields));
    for (size_t index = 0; index < count; index++) {
        const double step = plan->grid.time_step,
                     sine = sin(WM_PI * adjoint->probe.frequencies[index] * step);
        factors[index] = 2 * I * sine * step * run->signals.scales[index];
    }
    wm_fdtd_sampler sampler;
    WM_TRY(wm_fdtd_sampler_open(plan->scenes, &arena, &sampler));
    for (size_t patch = 0; patch < transform->patch_count; patch++) {
        const wm_fdtd_box *box = &transform->patches[patch].box;
        const int component = transform->patches[patch].component;
        wm_fdtd_sampler_narrow(&sampler, box);
        sampler.component = component;
        WM_FOR_EACH_INDEX(index, *box) {
            wm_fdtd_average_bodies(plan->scenes, &sampler.overlay,
                                   sampler.overlay.cutting + sampler.overlay.count, component, index,
                                   &sampler.average);
            if (wm_fdtd_design_slot(plan->scenes, &sampler.average) < 0)
                continue;
            const size_t first = wm_fdtd_box_place(box, index) * count;
            const double volume = volume_at(&plan->grid, component, index);
            for (size_t own = 0; own < count; own++)
                products[own] =
                    volume * factors[own] * adjoint->forward[patch][first + own] * fields[patch][first + own];
            const wm_fdtd_pixel_mean mean = wm_fdtd_design_measure(plan->scenes, component, index);
            const wm_fdtd_pixel_mean slopes = {slope_along(&sampler, mean, (wm_fdtd_pixel_mean){1, 0},
                                                           adjoint->probe.frequencies, products, count),
                                               mean.density * (1 - mean.density) > 0
                                                   ? slope_along(&sampler, mean, (wm_fdtd_pixel_mean){0, 1},
                                                                 adjoint->probe.frequencies, products, count)
                                                   : 0};
            wm_fdtd_design_pull_back(plan->scenes, component, index, slopes, gradient);
        }
    }
    return WM_OK;
}
