#include "engine/sph/probes/probes.h"

#include "engine/sph/particles/particles.h"
#include "engine/sph/particles/programs.h"

#include <stdio.h>
#include <string.h>

enum { BATCH_BYTES = 1 << 20, MOST_BATCH_ROWS = 512 };

typedef struct wm_sph_samples {
    size_t slot_count; // in one row
    size_t row_capacity, row_count;
    wm_clock *moments; // of each row
    wm_exact_sum *sums, *maxima, *incoming;
} wm_sph_samples;

void wm_sph_add_column(wm_sph_reading *reading, const char *name, int axis, const char *unit) {
    char *text = reading->names[reading->column_count];
    snprintf(text, sizeof reading->names[0], axis < 0 ? "%s" : "%s_%c", name, 'x' + axis);
    reading->columns[reading->column_count++] = (wm_probe_column){text, unit};
}

wm_status wm_sph_probes_plan(wm_sph *sph) {
    WM_TAKE(&sph->arena, sph->samples, 1);
    WM_TAKE(&sph->arena, sph->readings, sph->description->sph->probe_count);
    WM_FOR_READINGS (reading, sph) {
        reading->probe = &sph->description->sph->probes[reading - sph->readings];
        reading->slot = sph->samples->slot_count;
        wm_sph_add_column(reading, "time", -1, "s");
        WM_SPH_HOOK(sph, plan_probe, sph, reading);
        if (!reading->read)
            return wm_fail("no feature reads the probe '%s'", reading->probe->name);
        sph->samples->slot_count += reading->slot_count;
        WM_TRY(wm_probe_tables_add(sph->context.probes, reading->probe->name, reading->columns,
                                   reading->column_count, &reading->table));
    }
    return WM_OK;
}

static wm_status build_program(wm_sph *sph) {
    WM_SCOPED(wm_text_free) wm_text code = {0};
    WM_TRY(WM_APPEND_SOURCES(&code, "primitives/exact_sum.cl", "sph/probes/sums.cl"));
    WM_FOR_READINGS (reading, sph) {
        bool is_new = reading->file != NULL;
        for (const wm_sph_reading *earlier = sph->readings; is_new && earlier < reading; earlier++)
            is_new = !earlier->file || strcmp(earlier->file, reading->file) != 0;
        if (is_new)
            WM_TRY(wm_source_append(&code, reading->file));
    }
    WM_FOR_SUBDOMAINS (sub, sph)
        WM_TRY(wm_sph_build_scalar_program(sub->sets, "SPH probes", &code, &sub->probe_program));
    return WM_OK;
}

wm_status wm_sph_probes_open(wm_sph *sph) {
    wm_sph_samples *samples = sph->samples;
    if (samples->slot_count == 0)
        return WM_OK;
    samples->row_capacity =
        WM_MIN(wm_divide_up(BATCH_BYTES, samples->slot_count * sizeof(wm_exact_sum)), MOST_BATCH_ROWS);
    const size_t slots = samples->row_capacity * samples->slot_count;
    WM_TAKE(&sph->arena, samples->moments, samples->row_capacity);
    WM_TAKE(&sph->arena, samples->sums, slots);
    WM_TAKE(&sph->arena, samples->maxima, slots);
    WM_TAKE(&sph->arena, samples->incoming, slots);
    WM_FOR_SUBDOMAINS (sub, sph)
        WM_TRY(wm_sph_new_buffer(sub, "probe samples", WM_U64, slots * WM_EXACT_SUM_WORDS, &sub->samples));
    return build_program(sph);
}

static wm_status sum_over_clusters(wm_sph *sph, const wm_sph_reading *reading, size_t row_slot) {
    WM_FOR_SUBDOMAINS (sub, sph) {
        const wm_sph_particles *own = &sub->sets[reading->set];
        const wm_argument arguments[] = {WM_BUFFER("samples", sub->samples),
                                         WM_UNSIGNED("slot", row_slot + reading->slot), reading->argument};
        WM_TRY(wm_sph_launch(own, sub->probe_program, reading->kernel,
                             wm_range_of(wm_divide_up(own->cluster_count, WM_SPH_CLUSTERS_PER_ITEM)),
                             arguments, reading->argument.name ? 3 : 2));
    }
    return WM_OK;
}

wm_status wm_sph_probes_sample(wm_sph *sph) {
    wm_sph_samples *samples = sph->samples;
    bool is_due = false;
    WM_FOR_READINGS (reading, sph)
        if (wm_clock_is_due(sph->context.clock, reading->probe->every)) {
            is_due = true;
            WM_TRY(wm_sph_await_halo(sph));
            WM_TRY(reading->prepare ? reading->prepare(sph, reading) : WM_OK);
        }
    if (!is_due)
        return WM_OK;
    WM_FOR_READINGS (reading, sph)
        if (wm_clock_is_due(sph->context.clock, reading->probe->every) &&
            (reading->sample || reading->kernel))
            WM_TRY((reading->sample ? reading->sample : sum_over_clusters)(
                sph, reading, samples->row_count * samples->slot_count));
    samples->moments[samples->row_count++] = *sph->context.clock;
    return samples->row_count == samples->row_capacity ? wm_sph_probes_collect(sph) : WM_OK;
}

// Every slot is both summed and maximised; each probe then takes the one that it needs.
static wm_status combine(wm_sph *sph, size_t slots) {
    wm_sph_samples *samples = sph->samples;
    const size_t words = slots * WM_EXACT_SUM_WORDS;
    memset(samples->sums, 0, slots * sizeof(wm_exact_sum));
    memset(samples->maxima, 0, slots * sizeof(wm_exact_sum));
    WM_FOR_SUBDOMAINS (sub, sph) {
        WM_TRY(wm_buffer_read(sub->samples, 0, words, samples->incoming));
        WM_TRY(wm_buffer_zero(sub->samples, 0, words));
        for (size_t slot = 0; slot < slots; slot++)
            for (int word = 0; word < WM_EXACT_SUM_WORDS; word++) {
                const int64_t value = samples->incoming[slot].words[word];
                samples->sums[slot].words[word] += value;
                samples->maxima[slot].words[word] = WM_MAX(samples->maxima[slot].words[word], value);
            }
    }
    WM_TRY(wm_ranks_reduce(sph->ranks, samples->sums, words, WM_I64, WM_SUM));
    return wm_ranks_reduce(sph->ranks, samples->maxima, words, WM_I64, WM_MAXIMUM);
}

wm_status wm_sph_probes_collect(wm_sph *sph) {
    wm_sph_samples *samples = sph->samples;
    const size_t rows = samples->row_count;
    samples->row_count = 0;
    if (rows > 0)
        WM_TRY(combine(sph, rows * samples->slot_count));
    for (size_t row = 0; row < rows; row++)
        WM_FOR_READINGS (reading, sph) {
            if (!wm_clock_is_due(&samples->moments[row], reading->probe->every))
                continue;
            const wm_exact_sum *combined = reading->takes_maxima ? samples->maxima : samples->sums;
            double values[WM_SPH_MOST_COLUMNS] = {samples->moments[row].time};
            reading->read(sph, reading, combined + row * samples->slot_count + reading->slot, values + 1);
            WM_TRY(wm_probe_table_append(reading->table, values));
        }
    return WM_OK;
}
