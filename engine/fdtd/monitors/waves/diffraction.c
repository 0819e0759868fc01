// The plane waves that leave a periodic structure. The tangential E of an order is the sum of the wave that
// travels up the normal and the one that travels down, and its H their difference times an admittance. With
// the grid's own wavenumbers in that, their powers add up to the flux.
#include "engine/fdtd/grid/dispersion.h"
#include "engine/fdtd/monitors/field_map.h"
#include "engine/fdtd/monitors/waves/harmonics.h"
#include "engine/fdtd/monitors/waves/plane.h"
#include "engine/fdtd/monitors/waves/side.h"

#include <string.h>

enum { S_WAVE, P_WAVE, POLARISATIONS };
// The last columns of a row.
enum { POWER, AMPLITUDES, RESULTS = AMPLITUDES + 2 * POLARISATIONS };
// Of complex products, which take about a nanosecond each.
static const double most_work = 2e11;

typedef struct grating {
    int axes[2]; // those in the plane, ascending
    wm_fdtd_harmonics harmonics[2];
    int direction;
    const wm_optics *medium;
    double offset; // from the nodes to the probe's true position
} grating;

// One row of the table. Each amplitude is a sum over the patches of a factor times the patch's harmonic.
typedef struct order {
    size_t frequency;
    int numbers[2];
    bool travels;
    double complex factors[POLARISATIONS][4];
} order;

// The same for all orders of one frequency.
typedef struct tone {
    double wavenumber, impedance;
    double complex scale; // from a stored E to the root of its share of the power, in a medium like vacuum
} tone;

static double wavenumber_at(const wm_fdtd_spectrum *spectrum, double frequency) {
    const grating *own = spectrum->details;
    return wm_fdtd_index_of(own->medium, frequency) *
           wm_fdtd_vacuum_wavenumber(&spectrum->plan->grid, frequency);
}

static wm_status check_plane(const wm_fdtd_spectrum *spectrum, grating *own) {
    const wm_fdtd_grid *grid = &spectrum->plan->grid;
    const wm_fdtd_probe *probe = spectrum->probe;
    const wm_fdtd_span *span = &spectrum->surfaces[WM_FDTD_OWN].span;
    for (int side = 0; side < grid->dimensions - 1; side++) {
        const int axis = own->axes[side];
        if (!wm_fdtd_repeats(spectrum->plan, axis))
            return wm_refuse_at(probe->where,
                                "'%s' needs 'periodic' sides on %c; for a structure of finite size use "
                                "'projection' or 'far_field'",
                                probe->name, "xyz"[axis]);
        if (span->high[axis] - span->low[axis] < grid->axes[axis].cells)
            return wm_refuse_at(probe->region.where, "'%s' must span the whole period; leave out its '%c'",
                                probe->name, "xyz"[axis]);
    }
    wm_fdtd_surroundings found = {0};
    WM_TRY(wm_fdtd_plane_survey(spectrum->plan, span, probe->axis, (int)span->low[probe->axis], &found));
    own->medium = found.medium;
    if (found.intruder[0])
        return wm_refuse_at(probe->region.where,
                            "'%s' must lie in one lossless, isotropic material, but meets %s; move it at "
                            "least 2 cells from that",
                            probe->name, found.intruder);
    return WM_OK;
}

static wm_status plan_incidence(wm_fdtd_spectrum *spectrum) {
    wm_fdtd_plan *plan = spectrum->plan;
    const wm_fdtd_probe *probe = spectrum->probe;
    if (plan->fdtd->has_reference)
        return wm_fdtd_surface_plan(plan, probe, &plan->fdtd->incident,
                                    &spectrum->surfaces[WM_FDTD_INCIDENT]);
    if (!wm_fdtd_only_source(spectrum, WM_SOURCE_PLANE_WAVE) &&
        !wm_fdtd_only_source(spectrum, WM_SOURCE_BEAM) && !wm_fdtd_only_source(spectrum, WM_SOURCE_MODE))
        return wm_refuse_at(probe->where,
                            "'%s' needs to know the incident power: use a 'plane_wave' from a plane as the "
                            "only source, or give 'fdtd.reference' the bodies without the scatterer",
                            probe->name);
    if (plan->fdtd->sources->axis != probe->axis)
        return wm_refuse_at(probe->region.where, "'%s' must be a plane across the wave, as in {%c: ...}",
                            probe->name, "xyz"[plan->fdtd->sources->axis]);
    return WM_OK;
}

// On a graded axis each harmonic depends a little on the others, so all stay.
static wm_status list_harmonics(const wm_fdtd_spectrum *spectrum, grating *own) {
    const wm_fdtd_grid *grid = &spectrum->plan->grid;
    const wm_fdtd_probe *probe = spectrum->probe;
    double wavenumber = 0, work = 0;
    for (size_t index = 0; index < probe->frequency_count; index++)
        wavenumber = fmax(wavenumber, wavenumber_at(spectrum, probe->frequencies[index]));
    for (int side = 0; side < 2; side++) {
        wm_fdtd_harmonics *list = &own->harmonics[side];
        *list = wm_fdtd_harmonics_within(grid, own->axes[side], wavenumber);
        const int wanted = probe->order[side];
        if (grid->axes[own->axes[side]].nodes) {
            work += 12.0 * list->count * list->count * list->cells;
        } else if (probe->has_order) {
            list->count = wanted >= list->first && wanted < list->first + list->count;
            list->first = wanted;
        }
    }
    const wm_fdtd_harmonics *lists = own->harmonics;
    WM_TRY(wm_fdtd_require_rows(probe, (double)lists[0].count * lists[1].count));
    work += 4.0 * (double)probe->frequency_count * lists[0].count * lists[1].cells *
            (lists[0].cells + lists[1].count);
    if (work > most_work)
        return wm_refuse_at(probe->where,
                            "'%s' has too many orders to work out; pick one with 'order', or use fewer "
                            "frequencies or a shorter period",
                            probe->name);
    return WM_OK;
}

static wm_status add_table(wm_fdtd_spectrum *spectrum, const grating *own) {
    static const char *const names[] = {"order_x", "order_y", "order_z"};
    wm_fdtd_columns columns = {0};
    for (int side = 0; side < spectrum->plan->grid.dimensions - 1; side++)
        wm_fdtd_column(&columns, names[own->axes[side]], "1");
    wm_fdtd_column(&columns, "power", "1");
    WM_TRY(wm_fdtd_complex_column(&columns, &spectrum->plan->arena, "s_amplitude", "1"));
    WM_TRY(wm_fdtd_complex_column(&columns, &spectrum->plan->arena, "p_amplitude", "1"));
    return wm_fdtd_spectrum_add_table(spectrum, WM_ORDERS_TABLE, &columns);
}

static wm_status plan_orders(wm_fdtd_spectrum *spectrum) {
    const wm_fdtd_grid *grid = &spectrum->plan->grid;
    const wm_fdtd_probe *probe = spectrum->probe;
    const int normal = probe->axis;
    grating *own = NULL;
    WM_TAKE(&spectrum->plan->arena, own, 1);
    *own = (grating){.axes = {normal == 0, normal == 2 ? 1 : 2}, .direction = probe->direction};
    spectrum->details = own;
    WM_TRY(plan_incidence(spectrum));
    WM_TRY(wm_fdtd_plane_lay(spectrum, normal));
    WM_TRY(check_plane(spectrum, own));
    WM_TRY(own->direction == 0 ? wm_fdtd_leaving_way(spectrum, normal, &own->direction) : WM_OK);
    own->offset = wm_fdtd_length(grid, normal, spectrum->surfaces[WM_FDTD_OWN].span.low[normal],
                                 wm_fdtd_span_of(grid, &probe->region, false).low[normal]);
    WM_TRY(list_harmonics(spectrum, own));
    return add_table(spectrum, own);
}

// Collective.
static wm_status list_tones(const wm_fdtd_spectrum *spectrum, const double complex *drive, wm_arena *arena,
                            tone **tones) {
    const grating *own = spectrum->details;
    const wm_fdtd_grid *grid = &spectrum->plan->grid;
    const wm_fdtd_probe *probe = spectrum->probe;
    const wm_fdtd_surface *reference = &spectrum->surfaces[WM_FDTD_INCIDENT];
    const wm_fdtd_source *source = spectrum->sources->items;
    double *flux = NULL, area = 1;
    for (int side = 0; side < 2; side++)
        area *= wm_fdtd_length(grid, own->axes[side], 0, own->harmonics[side].cells);
    WM_TAKE(arena, *tones, probe->frequency_count);
    WM_TAKE(arena, flux, probe->frequency_count);
    WM_TRY(reference->transform.probe ? wm_fdtd_surface_flux(reference, NULL, flux) : WM_OK);
    for (size_t index = 0; index < probe->frequency_count; index++) {
        const double frequency = probe->frequencies[index];
        const double incident = reference->transform.probe
                                    ? fabs(flux[index]) / wm_fdtd_squared(drive[index])
                                    : source->type->power(source, frequency) *
                                          (source->spec->kind == WM_SOURCE_PLANE_WAVE ? area : 1);
        (*tones)[index] = (tone){
            wavenumber_at(spectrum, frequency), wm_fdtd_impedance_of(own->medium, frequency),
            wm_fdtd_steady_scale(spectrum, drive[index]) * sqrt(area / (2 * WM_VACUUM_IMPEDANCE * incident))};
    }
    return WM_OK;
}

// The unit vectors along the tangential E of the two polarisations.
static void orient(const wm_fdtd_spectrum *spectrum, const double across[2], double units[POLARISATIONS][3]) {
    const grating *own = spectrum->details;
    const bool solid = spectrum->plan->grid.dimensions == 3;
    const double length = solid ? hypot(across[0], across[1]) : 0;
    const double cosine = length > 0 ? across[0] / length : 1, sine = length > 0 ? across[1] / length : 0;
    units[P_WAVE][own->axes[0]] = units[S_WAVE][own->axes[1]] = cosine;
    units[P_WAVE][own->axes[1]] = sine;
    units[S_WAVE][own->axes[0]] = -sine;
}

// The mean of H over the cells on both sides has the cosine of half a cell's turn, and on a graded axis a
// part of E.
static order order_of(const wm_fdtd_spectrum *spectrum, const tone *tones, size_t frequency,
                      const int numbers[2]) {
    const grating *own = spectrum->details;
    const wm_fdtd_grid *grid = &spectrum->plan->grid;
    const wm_fdtd_surface *surface = &spectrum->surfaces[WM_FDTD_OWN];
    const int normal = spectrum->probe->axis;
    const tone *wave = &tones[frequency];
    order row = {frequency, {numbers[0], numbers[1]}, .travels = true};
    double across[2], square = wave->wavenumber * wave->wavenumber, units[POLARISATIONS][3] = {{0}};
    for (int side = 0; side < 2; side++) {
        const wm_fdtd_harmonics *list = &own->harmonics[side];
        row.travels &= numbers[side] >= list->first && numbers[side] < list->first + list->count;
        across[side] = wm_fdtd_harmonic_wavenumber(list, numbers[side]);
        square -= across[side] * across[side];
    }
    const double node = surface->span.low[normal], width = wm_fdtd_width(grid, normal, node);
    row.travels &= square > 0 && square * width * width < 4;
    if (!row.travels)
        return row;
    orient(spectrum, across, units);
    const double along = sqrt(square), half_turn = asin(along * width / 2), cosine = cos(half_turn),
                 skew = along * (wm_fdtd_width(grid, normal, node + 0.5) - width) / 2;
    const double complex onward = cexp(CMPLX(0, own->direction * 2 * half_turn * own->offset / width));
    for (int which = 0; which < POLARISATIONS; which++) {
        const double admittance =
            (which == S_WAVE ? along / wave->wavenumber : wave->wavenumber / along) / wave->impedance;
        const double complex common = wave->scale * onward / (2 * sqrt(admittance * cosine));
        for (size_t patch = 0; patch < surface->transform.patch_count; patch += 2) {
            const double complex share = common * units[which][surface->transform.patches[patch].component];
            row.factors[which][patch] = share * admittance * CMPLX(cosine, -own->direction * skew);
            row.factors[which][patch + 1] = share * own->direction * surface->pair_weights[patch / 2];
        }
    }
    return row;
}

// Between the cells of a patch and its harmonics, at one frequency: first along the rows, and then across.
typedef struct analysis {
    wm_fdtd_harmonics lists[2];
    size_t count;          // of harmonics
    double complex *lines; // for each row of cells, the harmonics along it
} analysis;

static wm_status open_analysis(const wm_fdtd_spectrum *spectrum, wm_arena *arena, analysis *work) {
    const grating *own = spectrum->details;
    for (int side = 0; side < 2; side++) {
        work->lists[side] = own->harmonics[side];
        WM_TRY(wm_fdtd_harmonics_weigh(&spectrum->plan->grid, own->axes[side], arena, &work->lists[side]));
    }
    work->count = (size_t)work->lists[0].count * (size_t)work->lists[1].count;
    WM_TAKE(arena, work->lines, (size_t)work->lists[0].count * (size_t)work->lists[1].cells);
    return WM_OK;
}

static size_t place_of(const analysis *work, const order *row) {
    return row->frequency * work->count +
           (size_t)(row->numbers[1] - work->lists[1].first) * (size_t)work->lists[0].count +
           (size_t)(row->numbers[0] - work->lists[0].first);
}

static const double complex *weights_of(const wm_fdtd_spectrum *spectrum, const analysis *work, size_t patch,
                                        int side) {
    const grating *own = spectrum->details;
    const int component = spectrum->surfaces[WM_FDTD_OWN].transform.patches[patch].component;
    return work->lists[side].weights[wm_fdtd_stagger(&spectrum->plan->grid, component, own->axes[side]) > 0];
}

// Adds to the harmonics; or with `back` applies the transpose, and adds to the values.
static void analyse(const wm_fdtd_spectrum *spectrum, const analysis *work, size_t patch, bool back,
                    double complex *values, double complex *harmonics) {
    const size_t stride = spectrum->probe->frequency_count, columns = (size_t)work->lists[0].cells,
                 rows = (size_t)work->lists[1].cells, count = (size_t)work->lists[0].count;
    const double complex *along = weights_of(spectrum, work, patch, 0),
                         *across = weights_of(spectrum, work, patch, 1);
    // With a mirror, a patch may also hold the last node, which repeats the first.
    const int axis = ((const grating *)spectrum->details)->axes[0];
    const size_t width = (size_t)spectrum->surfaces[WM_FDTD_OWN].transform.patches[patch].box.end[axis];
    memset(work->lines, 0, rows * count * sizeof *work->lines);
    for (size_t place = 0; back && place < work->count; place++)
        for (size_t row = 0; row < rows; row++)
            work->lines[row * count + place % count] += across[place / count * rows + row] * harmonics[place];
    for (size_t cell = 0; cell < rows * columns; cell++) {
        double complex *line = work->lines + cell / columns * count,
                       *value = values + (cell / columns * width + cell % columns) * stride;
        const double complex *weight = along + cell % columns;
        for (size_t number = 0; number < count; number++, weight += columns)
            if (back)
                *value += *weight * line[number];
            else
                line[number] += *weight * *value;
    }
    for (size_t place = 0; !back && place < work->count; place++)
        for (size_t row = 0; row < rows; row++)
            harmonics[place] += across[place / count * rows + row] * work->lines[row * count + place % count];
}

// Collective. The ranks share the frequencies.
static wm_status analyse_patch(const wm_fdtd_spectrum *spectrum, const analysis *work, size_t patch,
                               double complex *harmonics) {
    wm_ranks *ranks = spectrum->plan->context.partitions->ranks;
    const size_t count = spectrum->probe->frequency_count;
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    double complex *values = NULL;
    WM_TRY(wm_fdtd_patch_gather(&spectrum->surfaces[WM_FDTD_OWN].transform, patch, &scratch, &values));
    for (size_t index = (size_t)wm_ranks_self(ranks); index < count; index += (size_t)wm_ranks_count(ranks))
        analyse(spectrum, work, patch, false, values + index, harmonics + index * work->count);
    return wm_ranks_merge(ranks, (double *)harmonics, 2 * count * work->count);
}

// How many rows a frequency may have.
static size_t places_of(const wm_fdtd_spectrum *spectrum, const analysis *work) {
    return spectrum->probe->has_order ? 1 : work->count;
}

// `index` counts those of all frequencies.
static order order_at(const wm_fdtd_spectrum *spectrum, const tone *tones, const analysis *work,
                      size_t index) {
    if (spectrum->probe->has_order)
        return order_of(spectrum, tones, index, spectrum->probe->order);
    const wm_fdtd_harmonics *lists = work->lists;
    const int place = (int)(index % work->count);
    return order_of(
        spectrum, tones, index / work->count,
        (const int[]){lists[0].first + place % lists[0].count, lists[1].first + place / lists[0].count});
}

static wm_status add_row(const wm_fdtd_spectrum *spectrum, const analysis *work, const order *row,
                         double complex *const harmonics[4]) {
    const size_t patches = row->travels ? spectrum->surfaces[WM_FDTD_OWN].transform.patch_count : 0;
    double cells[3 + RESULTS] = {spectrum->probe->axis_values[row->frequency], row->numbers[0],
                                 row->numbers[1]};
    double *results = cells + spectrum->plan->grid.dimensions;
    results[POWER] = 0;
    for (int which = 0; which < POLARISATIONS; which++) {
        double complex amplitude = 0;
        for (size_t patch = 0; patch < patches; patch++)
            amplitude += row->factors[which][patch] * harmonics[patch][place_of(work, row)];
        results[POWER] += wm_fdtd_squared(amplitude);
        results[AMPLITUDES + 2 * which] = creal(amplitude);
        results[AMPLITUDES + 2 * which + 1] = cimag(amplitude);
    }
    return wm_probe_table_append(spectrum->table, cells);
}

static wm_status fill_orders(const wm_fdtd_spectrum *spectrum, const double complex *drive, wm_arena *arena) {
    const wm_fdtd_probe *probe = spectrum->probe;
    tone *tones = NULL;
    analysis work;
    double complex *harmonics[4] = {0};
    WM_TRY(list_tones(spectrum, drive, arena, &tones));
    WM_TRY(open_analysis(spectrum, arena, &work));
    for (size_t patch = 0; patch < spectrum->surfaces[WM_FDTD_OWN].transform.patch_count; patch++) {
        WM_TAKE(arena, harmonics[patch], probe->frequency_count * work.count);
        WM_TRY(analyse_patch(spectrum, &work, patch, harmonics[patch]));
    }
    for (size_t index = 0; index < probe->frequency_count * places_of(spectrum, &work); index++) {
        const order row = order_at(spectrum, tones, &work, index);
        WM_TRY(row.travels || probe->has_order ? add_row(spectrum, &work, &row, harmonics) : WM_OK);
    }
    return WM_OK;
}

// With a the amplitude, the power changes by the real part of 2 conj(a) da.
static void pull_row_back(const wm_fdtd_spectrum *spectrum, const analysis *work, const order *row,
                          const double *results, const double *slopes, double complex *const harmonics[4]) {
    for (int which = 0; which < POLARISATIONS; which++) {
        const int real = AMPLITUDES + 2 * which;
        const double complex slope = CMPLX(slopes[real] + 2 * slopes[POWER] * results[real],
                                           -slopes[real + 1] - 2 * slopes[POWER] * results[real + 1]);
        for (size_t patch = 0; patch < spectrum->surfaces[WM_FDTD_OWN].transform.patch_count; patch++)
            harmonics[patch][place_of(work, row)] += slope * row->factors[which][patch];
    }
}

static wm_status pull_orders_back(const wm_fdtd_spectrum *spectrum, const double complex *drive,
                                  const double *slopes, wm_arena *arena, double complex *const *weights) {
    const wm_fdtd_probe *probe = spectrum->probe;
    const size_t patches = spectrum->surfaces[WM_FDTD_OWN].transform.patch_count;
    tone *tones = NULL;
    analysis work;
    double complex *harmonics[4] = {0};
    WM_TRY(list_tones(spectrum, drive, arena, &tones));
    WM_TRY(open_analysis(spectrum, arena, &work));
    for (size_t patch = 0; patch < patches; patch++)
        WM_TAKE(arena, harmonics[patch], probe->frequency_count * work.count);
    size_t cell = (size_t)spectrum->plan->grid.dimensions;
    for (size_t index = 0; index < probe->frequency_count * places_of(spectrum, &work); index++) {
        const order row = order_at(spectrum, tones, &work, index);
        if (row.travels)
            pull_row_back(spectrum, &work, &row, spectrum->table->values.items + cell, slopes + cell,
                          harmonics);
        cell += row.travels || probe->has_order ? spectrum->table->column_count : 0;
    }
    for (size_t patch = 0; patch < patches; patch++)
        for (size_t index = 0; index < probe->frequency_count; index++)
            analyse(spectrum, &work, patch, true, weights[patch] + index,
                    harmonics[patch] + index * work.count);
    return WM_OK;
}

static void describe_orders(const wm_fdtd_spectrum *spectrum, wm_text *text) {
    const grating *own = spectrum->details;
    wm_text_print(text, "orders of '%s': those that travel towards %c%c in %s\n", spectrum->probe->name,
                  own->direction > 0 ? '+' : '-', "xyz"[spectrum->probe->axis], own -> medium -> name);
}

const wm_fdtd_spectrum_type wm_fdtd_diffraction_spectrum = {plan_orders, fill_orders, describe_orders,
                                                            pull_orders_back};
