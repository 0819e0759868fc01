// The probes of the far field: the pattern, its totals, and the echo of a plane wave.
#include "engine/fdtd/monitors/spectra/pattern.h"

typedef struct antenna {
    wm_fdtd_radiator radiator;
    bool has_gain;
    const wm_fdtd_source *wave; // the plane wave that it scatters; may be NULL
} antenna;

static wm_status list_columns(const wm_fdtd_spectrum *spectrum, wm_fdtd_columns *columns) {
    const antenna *own = spectrum->details;
    const wm_fdtd_grid *grid = &spectrum->plan->grid;
    const bool solid = grid->dimensions == 3, is_pattern = spectrum->probe->kind == WM_FDTD_FAR_FIELD;
    if (spectrum->probe->kind == WM_FDTD_RADAR_CROSS_SECTION) {
        wm_fdtd_column(columns, "radar_cross_section", wm_fdtd_area_unit(grid));
        return WM_OK;
    }
    if (!is_pattern)
        wm_fdtd_column(columns, "radiated_power", wm_fdtd_power_unit(grid->dimensions));
    if (solid)
        wm_fdtd_column(columns, is_pattern ? "theta" : "peak_theta", "rad");
    wm_fdtd_column(columns, is_pattern ? "phi" : "peak_phi", "rad");
    wm_fdtd_column(columns, "directivity", "1");
    if (own->has_gain)
        wm_fdtd_column(columns, "gain", "1");
    if (own->has_gain && !is_pattern)
        wm_fdtd_column(columns, "efficiency", "1");
    if (!is_pattern)
        return WM_OK;
    if (own->wave)
        wm_fdtd_column(columns, "radar_cross_section", wm_fdtd_area_unit(grid));
    WM_TRY(wm_fdtd_complex_column(columns, &spectrum->plan->arena, solid ? "Etheta" : "Ez",
                                  solid ? "V" : "V/sqrt(m)"));
    return wm_fdtd_complex_column(columns, &spectrum->plan->arena, "Ephi", solid ? "V" : "V/sqrt(m)");
}

static wm_status plan_far_field(wm_fdtd_spectrum *spectrum) {
    const wm_fdtd_probe *probe = spectrum->probe;
    antenna *own = NULL;
    WM_TAKE(&spectrum->plan->arena, own, 1);
    spectrum->details = own;
    WM_TRY(wm_fdtd_require_rows(probe, (double)probe->angle_counts[0] * (double)probe->angle_counts[1]));
    WM_TRY(wm_fdtd_surface_of_nodes(spectrum->plan, probe, &spectrum->surfaces[WM_FDTD_OWN]));
    own->wave = wm_fdtd_only_source(spectrum, WM_SOURCE_TOTAL_FIELD);
    if (own->wave || probe->kind == WM_FDTD_RADAR_CROSS_SECTION)
        WM_TRY(wm_fdtd_check_against_box(spectrum, true));
    WM_TRY(wm_fdtd_radiator_plan(spectrum, &own->radiator));
    WM_TRY(wm_fdtd_accepted_plan(spectrum, &own->has_gain));
    wm_fdtd_columns columns = {0};
    WM_TRY(list_columns(spectrum, &columns));
    return wm_fdtd_spectrum_add_table(
        spectrum, probe->kind == WM_FDTD_FAR_FIELD ? WM_PATTERN_TABLE : WM_SPECTRUM_TABLE, &columns);
}

// What an antenna that sent this radiant intensity in all directions would send in all.
static double all_round(const wm_fdtd_spectrum *spectrum, double intensity) {
    return (spectrum->plan->grid.dimensions == 3 ? 4 : 2) * WM_PI * intensity;
}

static double cross_section(const wm_fdtd_spectrum *spectrum, size_t frequency, double power) {
    const wm_fdtd_source *wave = ((const antenna *)spectrum->details)->wave;
    return power / wave->type->power(wave, spectrum->probe->frequencies[frequency]);
}

static wm_status add_echo(const wm_fdtd_spectrum *spectrum, const wm_fdtd_radiator *radiator,
                          size_t frequency) {
    const double *travel = spectrum->plan->fdtd->sources->travel;
    const wm_fdtd_far_field field = wm_fdtd_radiate(
        radiator, frequency, (const double[]){acos(-travel[2]), atan2(-travel[1], -travel[0])});
    const double power = all_round(spectrum, wm_fdtd_radiant_intensity(&field));
    return wm_probe_table_append(
        spectrum->table,
        (const double[]){spectrum->probe->axis_values[frequency], cross_section(spectrum, frequency, power)});
}

static wm_status add_totals(const wm_fdtd_spectrum *spectrum, const wm_fdtd_pattern *pattern,
                            size_t frequency, double accepted) {
    double row[WM_FDTD_MOST_COLUMNS] = {spectrum->probe->axis_values[frequency], pattern->power},
           *next = row + 2;
    if (spectrum->plan->grid.dimensions == 3)
        *next++ = pattern->peak_angles[0];
    *next++ = pattern->peak_angles[1];
    *next++ = all_round(spectrum, pattern->peak) / pattern->power;
    *next++ = all_round(spectrum, pattern->peak) / accepted;
    *next = pattern->power / accepted;
    return wm_probe_table_append(spectrum->table, row);
}

static wm_status add_rows(const wm_fdtd_spectrum *spectrum, const wm_fdtd_radiator *radiator,
                          size_t frequency, double accepted) {
    const wm_fdtd_probe *probe = spectrum->probe;
    const antenna *own = spectrum->details;
    const bool solid = spectrum->plan->grid.dimensions == 3;
    if (probe->kind == WM_FDTD_RADAR_CROSS_SECTION)
        return add_echo(spectrum, radiator, frequency);
    wm_fdtd_pattern pattern;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    WM_TRY(wm_fdtd_pattern_of(radiator, frequency, probe->kind == WM_FDTD_RADIATION, &arena, &pattern));
    if (probe->kind == WM_FDTD_RADIATION)
        return add_totals(spectrum, &pattern, frequency, accepted);
    const wm_fdtd_directions directions = {{probe->angles[0], probe->angles[1]},
                                           {probe->angle_counts[0], probe->angle_counts[1]}};
    wm_fdtd_far_field *field = NULL;
    WM_TRY(wm_fdtd_radiate_all(radiator, frequency, &directions, &arena, &field));
    for (size_t index = 0; index < directions.counts[0] * directions.counts[1]; index++, field++) {
        const double power = all_round(spectrum, wm_fdtd_radiant_intensity(field));
        double row[WM_FDTD_MOST_COLUMNS] = {probe->axis_values[frequency]}, *next = row + 1;
        if (solid)
            *next++ = probe->angles[0][index / directions.counts[1]];
        *next++ = probe->angles[1][index % directions.counts[1]];
        *next++ = power / pattern.power;
        if (own->has_gain)
            *next++ = power / accepted;
        if (own->wave)
            *next++ = cross_section(spectrum, frequency, power);
        for (int which = 0; which < 2; which++) {
            // In the plane, theta points down z.
            const double complex value = !solid && which == 0 ? -field->along[0] : field->along[which];
            *next++ = creal(value);
            *next++ = cimag(value);
        }
        WM_TRY(wm_probe_table_append(spectrum->table, row));
    }
    return WM_OK;
}

static wm_status fill_far_field(const wm_fdtd_spectrum *spectrum, const double complex *drive,
                                wm_arena *arena) {
    const antenna *own = spectrum->details;
    wm_fdtd_radiator radiator = own->radiator;
    double *accepted = NULL;
    WM_TAKE(arena, accepted, spectrum->probe->frequency_count);
    WM_TRY(own->has_gain ? wm_fdtd_accepted_power(spectrum, drive, arena, accepted) : WM_OK);
    WM_TRY(wm_fdtd_radiator_load(&radiator, drive, arena));
    for (size_t frequency = 0; frequency < spectrum->probe->frequency_count; frequency++)
        WM_TRY(add_rows(spectrum, &radiator, frequency, accepted[frequency]));
    return WM_OK;
}

const wm_fdtd_spectrum_type wm_fdtd_far_spectrum = {plan_far_field, fill_far_field, NULL, NULL};
