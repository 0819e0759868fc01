// How much of one mode of a guide crosses a plane each way, and the mode's own fields. Modes are orthogonal
// in the integral of e x h, which with loss is not conjugated, so the overlap of E gives the sum of the two
// amplitudes and that of H their difference.
#include "engine/fdtd/modes/guide.h"
#include "engine/fdtd/monitors/field_map.h"
#include "engine/util/exact_sum.h"

// The real and imaginary parts of the overlap of E, and then of H.
enum { SUMS = 4 };

typedef struct port {
    wm_fdtd_guide guide;
    wm_fdtd_mode *modes; // by frequency
    int node;
    double offset; // from the node to the probe's true position
} port;

// A 2-D run may hold both polarisations, which share no mode.
static wm_status choose_polarisation(const wm_fdtd_spectrum *spectrum, wm_mode_choice *choice) {
    const wm_fdtd_grid *grid = &spectrum->plan->grid;
    const wm_fdtd_probe *probe = spectrum->probe;
    const int in_plane = 1 - probe->axis;
    if (grid->dimensions == 3)
        return WM_OK;
    if (choice->electric_axis < 0 && wm_fdtd_holds(grid->components, WM_EZ) &&
        wm_fdtd_holds(grid->components, WM_HZ))
        return wm_refuse_at(probe->where,
                            "this run holds both polarisations, so '%s' needs the key 'field': Ez or Hz",
                            probe->name);
    if (choice->electric_axis < 0)
        choice->electric_axis = wm_fdtd_holds(grid->components, WM_EZ) ? 2 : in_plane;
    if (!wm_fdtd_holds(grid->components, choice->electric_axis))
        return wm_refuse_at(probe->where,
                            "'%s' would read 0: no source excites the polarisation of its 'field'",
                            probe->name);
    return WM_OK;
}

static wm_status make_wish(const wm_fdtd_spectrum *spectrum, wm_arena *arena, wm_fdtd_mode_wish *wish) {
    const size_t count = spectrum->plan->fdtd->source_count;
    wm_fdtd_chosen_mode *sent = NULL;
    WM_TAKE(arena, sent, count);
    *wish = (wm_fdtd_mode_wish){spectrum->probe->mode, spectrum->plan->waveforms->band, true, .sent = sent};
    for (size_t index = 0; index < count; index++)
        if (spectrum->sources->items[index].mode)
            sent[wish->sent_count++] = *spectrum->sources->items[index].mode;
    return choose_polarisation(spectrum, &wish->choice);
}

static wm_status solve_port(wm_fdtd_spectrum *spectrum) {
    wm_fdtd_plan *plan = spectrum->plan;
    const wm_fdtd_probe *probe = spectrum->probe;
    const int axis = probe->axis;
    port *own = NULL;
    WM_TAKE(&plan->arena, own, 1);
    WM_TAKE(&plan->arena, own->modes, probe->frequency_count);
    spectrum->details = own;
    const double coordinate = wm_fdtd_span_of(&plan->grid, &probe->region, false).low[axis];
    own->node = WM_MIN(WM_MAX((int)lround(coordinate), 1), plan->grid.axes[axis].cells - 1);
    own->offset = wm_fdtd_length(&plan->grid, axis, own->node, coordinate);
    if (own->node < 1)
        return wm_refuse_at(probe->region.where, "a mode needs a domain of at least 2 cells along %c",
                            "xyz"[axis]);
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    wm_fdtd_mode_wish wish;
    WM_TRY(make_wish(spectrum, &scratch, &wish));
    double band[2];
    wm_fdtd_probe_band(probe, band);
    WM_TRY(wm_fdtd_guide_solve(plan, probe->name, &probe->region, axis, own->node, &wish, band, &own->guide));
    for (size_t index = 0; index < probe->frequency_count; index++) {
        own->modes[index] = wm_fdtd_guide_mode(&own->guide, probe->frequencies[index],
                                               wm_fdtd_width(&plan->grid, axis, own->node + 0.5));
        if (!isfinite(creal(own->modes[index].half_turn)))
            return wm_refuse_at(probe->region.where, "the cells are too long to carry the mode of '%s'",
                                probe->name);
    }
    return WM_OK;
}

// On a wave's first node, H is the mean of a total and a scattered field.
static wm_status check_clear_of_waves(const wm_fdtd_spectrum *spectrum, const port *own) {
    const wm_fdtd_source *items = spectrum->sources->items;
    const int axis = spectrum->probe->axis;
    for (const wm_fdtd_source *source = items; source < items + spectrum->plan->fdtd->source_count;
         source++) {
        const wm_fdtd_box shared = wm_fdtd_box_overlap(&source->window, &own->guide.section.box);
        if (wm_fdtd_box_count(&shared) > 0 &&
            (source->lit.low[axis] == own->node || source->lit.high[axis] == own->node))
            return wm_refuse_at(spectrum->probe->region.where,
                                "'%s' lies on the start of '%s'; move it at least 2 cells away",
                                spectrum->probe->name, source->spec->name);
    }
    return WM_OK;
}

static wm_status plan_amplitudes(wm_fdtd_spectrum *spectrum) {
    wm_fdtd_plan *plan = spectrum->plan;
    const int axis = spectrum->probe->axis;
    WM_TRY(solve_port(spectrum));
    const port *own = spectrum->details;
    WM_TRY(check_clear_of_waves(spectrum, own));
    wm_fdtd_span span;
    for (int along = 0; along < 3; along++) {
        span.low[along] = own->guide.section.box.first[along];
        span.high[along] = span.low[along] + own->guide.section.cells[along];
    }
    WM_TRY(wm_fdtd_surface_lay(plan, spectrum->probe, &span, axis, &spectrum->surfaces[WM_FDTD_OWN]));
    // The unit of a mode source or a wave port is 1 W, so these are then shares of its power.
    const wm_fdtd_source_case *first = plan->fdtd->sources;
    const bool is_share = first->kind == WM_SOURCE_MODE ||
                          (first->kind == WM_SOURCE_PORT &&
                           !wm_fdtd_first_generator(&plan->fdtd->scene.circuit, &first->ports));
    const char *power = is_share ? "1" : wm_fdtd_power_unit(plan->grid.dimensions);
    const char *root = is_share ? "1" : plan->grid.dimensions == 3 ? "sqrt(W)" : "sqrt(W/m)";
    wm_fdtd_columns columns = {0};
    wm_fdtd_column(&columns, "forward_power", power);
    wm_fdtd_column(&columns, "backward_power", power);
    WM_TRY(wm_fdtd_complex_column(&columns, &plan->arena, "forward_amplitude", root));
    WM_TRY(wm_fdtd_complex_column(&columns, &plan->arena, "backward_amplitude", root));
    wm_fdtd_column(&columns, "effective_index", "1");
    wm_fdtd_column(&columns, "group_index", "1");
    wm_fdtd_column(&columns, "attenuation", "dB/m");
    return wm_fdtd_spectrum_add_table(spectrum, WM_SPECTRUM_TABLE, &columns);
}

typedef struct overlaps {
    const wm_fdtd_spectrum *spectrum;
    wm_exact_sum *sums;
} overlaps;

static void add_overlaps(void *context, size_t pair, const int index[3], const double complex *electric,
                         const double complex *magnetic) {
    const overlaps *total = context;
    const wm_fdtd_spectrum *spectrum = total->spectrum;
    const wm_fdtd_surface *surface = &spectrum->surfaces[WM_FDTD_OWN];
    const wm_fdtd_patch *patches = surface->transform.patches + 2 * pair;
    const port *own = spectrum->details;
    const double area =
        surface->pair_weights[pair] * wm_fdtd_section_area(&own->guide.section, patches->component, index);
    for (size_t frequency = 0; frequency < spectrum->probe->frequency_count; frequency++)
        for (int field = 0; field < 2; field++) {
            const double complex term =
                area * wm_fdtd_mode_field(&own->modes[frequency], patches[1 - field].component, index) *
                (field ? magnetic : electric)[frequency];
            wm_exact_sum *sums = total->sums + SUMS * frequency + 2 * field;
            wm_exact_sum_add(sums, creal(term));
            wm_exact_sum_add(sums + 1, cimag(term));
        }
}

// The mean of H over the cells on both sides has the cosine of the half turn, and on a graded axis a part of
// E.
static void split_waves(const wm_fdtd_spectrum *spectrum, const wm_fdtd_mode *mode,
                        const wm_exact_sum sums[SUMS], double complex drive, double complex up_and_down[2]) {
    const port *own = spectrum->details;
    const wm_fdtd_grid *grid = &spectrum->plan->grid;
    const double above = wm_fdtd_width(grid, spectrum->probe->axis, own->node + 0.5),
                 around = wm_fdtd_width(grid, spectrum->probe->axis, own->node);
    const double complex scale =
        wm_fdtd_steady_scale(spectrum, drive) / (2 * WM_VACUUM_IMPEDANCE) / mode->overlap;
    const double complex electric = scale * CMPLX(wm_exact_sum_value(&sums[0]), wm_exact_sum_value(&sums[1])),
                         magnetic = scale * CMPLX(wm_exact_sum_value(&sums[2]), wm_exact_sum_value(&sums[3]));
    const double complex sum = electric * ccos(mode->half_turn),
                         difference = magnetic - electric * (I * (mode->wavenumber * (above - around) / 2)),
                         onward = cexp(I * (2 * mode->half_turn * own->offset / above));
    up_and_down[0] = (sum + difference) / 2 * onward;
    up_and_down[1] = (sum - difference) / 2 / onward;
}

static wm_status fill_amplitudes(const wm_fdtd_spectrum *spectrum, const double complex *drive,
                                 wm_arena *arena) {
    const wm_fdtd_probe *probe = spectrum->probe;
    overlaps total = {spectrum, NULL};
    WM_TAKE(arena, total.sums, SUMS * probe->frequency_count);
    WM_TRY(wm_fdtd_surface_visit(&spectrum->surfaces[WM_FDTD_OWN], NULL, add_overlaps, &total));
    WM_TRY(wm_ranks_reduce(spectrum->plan->context.partitions->ranks, total.sums,
                           SUMS * probe->frequency_count * WM_EXACT_SUM_WORDS, WM_I64, WM_SUM));
    for (size_t index = 0; index < probe->frequency_count; index++) {
        const wm_fdtd_mode *mode = &((const port *)spectrum->details)->modes[index];
        double complex waves[2];
        split_waves(spectrum, mode, total.sums + SUMS * index, drive[index], waves);
        const double complex forward = waves[probe->direction < 0], backward = waves[probe->direction > 0];
        WM_TRY(wm_probe_table_append(
            spectrum->table,
            (const double[]){probe->axis_values[index], wm_fdtd_squared(forward), wm_fdtd_squared(backward),
                             creal(forward), cimag(forward), creal(backward), cimag(backward),
                             creal(mode->effective_index), mode->group_index,
                             wm_fdtd_mode_attenuation(mode, probe->frequencies[index])}));
    }
    return WM_OK;
}

// The derivative by the overlap of E (0) or H (1). The waves are linear in those.
static double complex slope_by_overlap(const wm_fdtd_spectrum *spectrum, size_t row, double complex drive,
                                       const double *slopes, int field) {
    enum { POWERS = 1, AMPLITUDES = 3 };
    const size_t first = row * spectrum->table->column_count;
    const double *values = spectrum->table->values.items + first;
    wm_exact_sum unit[SUMS] = {0};
    wm_exact_sum_add(&unit[2 * field], 1);
    double complex waves[2], slope = 0;
    split_waves(spectrum, &((const port *)spectrum->details)->modes[row], unit, drive, waves);
    for (size_t way = 0, real = AMPLITUDES; way < 2; way++, real += 2)
        slope += (2 * slopes[first + POWERS + way] * CMPLX(values[real], -values[real + 1]) +
                  CMPLX(slopes[first + real], -slopes[first + real + 1])) *
                 waves[way != (spectrum->probe->direction < 0)];
    return slope;
}

static wm_status pull_back_amplitudes(const wm_fdtd_spectrum *spectrum, const double complex *drive,
                                      const double *slopes, wm_arena *arena, double complex *const *weights) {
    const wm_fdtd_surface *surface = &spectrum->surfaces[WM_FDTD_OWN];
    const wm_fdtd_patch *patches = surface->transform.patches;
    const port *own = spectrum->details;
    const size_t count = spectrum->probe->frequency_count;
    (void)arena;
    for (size_t patch = 0; patch < surface->transform.patch_count; patch++)
        for (size_t row = 0; row < count; row++) {
            const double complex slope = slope_by_overlap(spectrum, row, drive[row], slopes, patch % 2 != 0);
            WM_FOR_EACH_INDEX(index, patches[patch].box) {
                weights[patch][wm_fdtd_box_place(&patches[patch].box, index) * count + row] +=
                    slope * surface->pair_weights[patch / 2] *
                    wm_fdtd_section_area(&own->guide.section, patches[patch - patch % 2].component, index) *
                    wm_fdtd_mode_field(&own->modes[row], patches[patch ^ 1].component, index);
            }
        }
    return WM_OK;
}

static void describe_port(const wm_fdtd_spectrum *spectrum, wm_text *text) {
    wm_fdtd_guide_describe(&((const port *)spectrum->details)->guide, spectrum->probe->name, text);
}

const wm_fdtd_spectrum_type wm_fdtd_mode_spectrum = {plan_amplitudes, fill_amplitudes, describe_port,
                                                     pull_back_amplitudes};

static wm_status plan_profile(wm_fdtd_spectrum *spectrum) {
    WM_TRY(solve_port(spectrum));
    spectrum->components = spectrum->plan->grid.components;
    return wm_fdtd_map_add_table(spectrum, NULL, NULL, spectrum->components);
}

// A mode that travels down the axis is the mirror image of the one that travels up.
static double complex read_mode(const void *context, int component, const int index[3], size_t frequency) {
    const wm_fdtd_spectrum *spectrum = context;
    const bool turns =
        spectrum->probe->direction < 0 && (component % 3 == spectrum->probe->axis) == (component < WM_HX);
    return (turns ? -1 : 1) *
           wm_fdtd_mode_field(&((const port *)spectrum->details)->modes[frequency], component, index);
}

static wm_status fill_profile(const wm_fdtd_spectrum *spectrum, const double complex *drive,
                              wm_arena *arena) {
    (void)drive;
    (void)arena;
    return wm_fdtd_map_fill(spectrum, read_mode, spectrum);
}

const wm_fdtd_spectrum_type wm_fdtd_mode_profile_spectrum = {plan_profile, fill_profile, describe_port, NULL};
