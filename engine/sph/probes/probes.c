#include "engine/sph/probes/probes.h"

#include "engine/sph/particles/send_lists.h"
#include "engine/sph/particles/subdomain.h"
#include "engine/sph/physics/bodies/probes.h"
#include "engine/sph/probes/readings.h"
#include "engine/sph/probes/totals.h"
#include "engine/sph/step/code_generation.h"
#include "engine/sph/step/passes.h"

#include <string.h>

enum { BATCH_BYTES = 1 << 20, MOST_BATCH_ROWS = 512, CLUSTERS_PER_ITEM = 16 };

typedef struct probe_part {
    wm_program *program;
    wm_buffer *sites, *samples;
} probe_part;

typedef struct wm_sph_probes {
    wm_sph_reading *readings;
    size_t count;
    size_t slot_count;              // in one row of samples
    size_t site_count, point_count; // the sites of point probes come first
    probe_part *parts;

    size_t row_capacity, row_count;
    wm_clock *moments; // of each row
    wm_exact_sum *sums, *maxima, *incoming;
} wm_sph_probes;

wm_status wm_sph_probes_plan(wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    WM_TAKE(&sph->arena, sph->probes, 1);
    wm_sph_probes *probes = sph->probes;
    WM_TAKE(&sph->arena, probes->readings, description->probe_count);
    probes->count = description->probe_count;
    for (size_t index = 0; index < probes->count; index++)
        probes->site_count += description->probes[index].kind == WM_PROBE_POINT;
    for (size_t index = 0; index < probes->count; index++) {
        wm_sph_reading *reading = &probes->readings[index];
        WM_TRY(wm_sph_reading_plan(sph, &description->probes[index], reading));
        size_t *sites = reading->probe->kind == WM_PROBE_POINT ? &probes->point_count : &probes->site_count;
        reading->slot = probes->slot_count;
        reading->first_site = *sites;
        probes->slot_count += reading->slot_count;
        *sites += reading->site_count;
    }
    return WM_OK;
}

wm_status wm_sph_probes_open(wm_sph *sph) {
    wm_sph_probes *probes = sph->probes;
    if (probes->count == 0)
        return WM_OK;
    probes->row_capacity =
        WM_MIN(wm_divide_up(BATCH_BYTES, probes->slot_count * sizeof(wm_exact_sum)), MOST_BATCH_ROWS);
    const size_t slots = probes->row_capacity * probes->slot_count;
    wm_sph_probe_site *sites;
    WM_TAKE(&sph->arena, sites, probes->site_count);
    WM_TAKE(&sph->arena, probes->parts, sph->part_count);
    WM_TAKE(&sph->arena, probes->moments, probes->row_capacity);
    WM_TAKE(&sph->arena, probes->sums, slots);
    WM_TAKE(&sph->arena, probes->maxima, slots);
    WM_TAKE(&sph->arena, probes->incoming, slots);
    for (const wm_sph_reading *reading = probes->readings; reading < probes->readings + probes->count;
         reading++)
        for (size_t index = 0; index < reading->site_count; index++)
            sites[reading->first_site + index] = wm_sph_reading_site(sph, reading, index);
    WM_FOR_PARTS (part, sph) {
        probe_part *own = &probes->parts[part - sph->parts];
        WM_TRY(wm_sph_build_probe_program(sph, part, &own->program));
        WM_TRY(wm_sph_part_buffer(part, "probe sites", WM_BYTES, &own->sites));
        WM_TRY(wm_buffer_reserve(own->sites, probes->site_count * sizeof *sites, 0));
        WM_TRY(wm_buffer_write(own->sites, 0, probes->site_count * sizeof *sites, sites));
        WM_TRY(wm_sph_part_buffer(part, "probe samples", WM_U64, &own->samples));
        WM_TRY(wm_buffer_reserve(own->samples, slots * WM_EXACT_SUM_WORDS, 0));
        WM_TRY(wm_buffer_zero(own->samples, 0, slots * WM_EXACT_SUM_WORDS));
    }
    return WM_OK;
}

static wm_status sample_sites(const wm_sph *sph, const wm_sph_part *part, size_t first, size_t count) {
    const probe_part *own = &sph->probes->parts[part - sph->parts];
    const wm_sph_set *fluid = &part->sets[WM_FLUID], *walls = &part->sets[WM_WALL];
    WM_SPH_RUN(own->program, "sample_sites", count, WM_UNSIGNED("first", first), WM_UNSIGNED("count", count),
               WM_BUFFER("sites", own->sites), WM_BUFFER("fluid_records", fluid->current),
               WM_BUFFER("wall_records", walls->current), WM_BUFFER("fluid_starts", fluid->starts),
               WM_BUFFER("wall_starts", walls->starts), WM_SPH_WINDOW(part), WM_SPH_NUMBERS_ARGUMENT(sph),
               WM_BUFFER("samples", own->samples),
               WM_UNSIGNED("row_slot", sph->probes->row_count * sph->probes->slot_count));
    return WM_OK;
}

static wm_status sample_reading(const wm_sph *sph, const wm_sph_part *part, const wm_sph_reading *reading) {
    const probe_part *own = &sph->probes->parts[part - sph->parts];
    const wm_sph_set *set = &part->sets[reading->probe->kind == WM_PROBE_FORCE ? WM_WALL : WM_FLUID];
    const size_t items = wm_divide_up(set->cluster_count, CLUSTERS_PER_ITEM);
    const wm_argument count = WM_UNSIGNED("cluster_count", set->cluster_count),
                      clusters = WM_BUFFER("clusters", set->clusters);
    const wm_argument records = WM_BUFFER("records", set->current),
                      samples = WM_BUFFER("samples", own->samples);
    const wm_argument slot =
        WM_UNSIGNED("slot", sph->probes->row_count * sph->probes->slot_count + reading->slot);
    if (reading->probe->rides)
        WM_TRY(wm_sph_body_carry_sites(sph, part, reading, own->sites));
    if (wm_sph_probe_is_of_motion(reading->probe))
        WM_TRY(wm_sph_body_reading_sample(sph, part, reading, own->samples, slot.unsigned_value));
    else if (reading->probe->kind == WM_PROBE_SURFACE_HEIGHT)
        WM_TRY(sample_sites(sph, part, reading->first_site, reading->site_count));
    else if (reading->probe->kind == WM_PROBE_FORCE)
        WM_SPH_RUN(own->program, "sum_load", items, count, clusters,
                   WM_BUFFER("details", set->rows[WM_DETAIL]), WM_UNSIGNED("solid", reading->probe->body),
                   samples, slot);
    else if (reading->probe->kind == WM_PROBE_ENERGY)
        WM_SPH_RUN(own->program, "sum_energy", items, count, clusters, records, WM_SPH_WINDOW(part),
                   WM_SPH_NUMBERS_ARGUMENT(sph), samples, slot);
    else if (reading->probe->kind == WM_PROBE_FLOW_RATE)
        WM_SPH_RUN(own->program, "sum_flow", items, count, clusters, records,
                   WM_VALUE("section", &reading->section, sizeof reading->section),
                   WM_SPH_NUMBERS_ARGUMENT(sph), samples, slot);
    else if (wm_sph_is_total(reading->probe))
        WM_TRY(wm_sph_total_sample(sph, part, reading, own->program, samples, slot));
    else if (reading->probe->kind == WM_PROBE_EXTENT)
        WM_SPH_RUN(own->program, "find_extent", items, count, clusters, records, samples, slot);
    return WM_OK;
}

wm_status wm_sph_probes_sample(wm_sph *sph) {
    wm_sph_probes *probes = sph->probes;
    unsigned kinds_due = 0;
    for (const wm_sph_reading *reading = probes->readings; reading < probes->readings + probes->count;
         reading++) {
        if (!wm_clock_is_due(sph->context.clock, reading->probe->every))
            continue;
        WM_TRY(wm_sph_await_halo(sph));
        const unsigned of_loads = 1U << WM_PROBE_FORCE | 1U << WM_PROBE_TORQUE;
        if ((of_loads & 1U << reading->probe->kind) && !(kinds_due & of_loads))
            WM_TRY(wm_sph_find_loads(sph));
        kinds_due |= 1U << reading->probe->kind;
        WM_FOR_PARTS (part, sph)
            WM_TRY(sample_reading(sph, part, reading));
    }
    if (kinds_due == 0)
        return WM_OK;
    // One launch samples all points, due or not, for the price of one.
    if (kinds_due & 1U << WM_PROBE_POINT)
        WM_FOR_PARTS (part, sph)
            WM_TRY(sample_sites(sph, part, 0, probes->point_count));
    probes->moments[probes->row_count++] = *sph->context.clock;
    return probes->row_count == probes->row_capacity ? wm_sph_probes_collect(sph) : WM_OK;
}

// Every slot is both summed and maximised; each probe then takes the one that it needs.
static wm_status combine(wm_sph *sph, size_t slots) {
    wm_sph_probes *probes = sph->probes;
    const size_t words = slots * WM_EXACT_SUM_WORDS;
    memset(probes->sums, 0, slots * sizeof(wm_exact_sum));
    memset(probes->maxima, 0, slots * sizeof(wm_exact_sum));
    for (int local = 0; local < sph->part_count; local++) {
        WM_TRY(wm_buffer_read(probes->parts[local].samples, 0, words, probes->incoming));
        WM_TRY(wm_buffer_zero(probes->parts[local].samples, 0, words));
        for (size_t slot = 0; slot < slots; slot++)
            for (int word = 0; word < WM_EXACT_SUM_WORDS; word++) {
                const int64_t value = probes->incoming[slot].words[word];
                probes->sums[slot].words[word] += value;
                probes->maxima[slot].words[word] = WM_MAX(probes->maxima[slot].words[word], value);
            }
    }
    WM_TRY(wm_ranks_reduce(sph->ranks, probes->sums, words, WM_I64, WM_SUM));
    return wm_ranks_reduce(sph->ranks, probes->maxima, words, WM_I64, WM_MAXIMUM);
}

wm_status wm_sph_probes_collect(wm_sph *sph) {
    wm_sph_probes *probes = sph->probes;
    const size_t rows = probes->row_count;
    probes->row_count = 0;
    if (rows > 0)
        WM_TRY(combine(sph, rows * probes->slot_count));
    for (size_t row = 0; row < rows; row++)
        for (const wm_sph_reading *reading = probes->readings; reading < probes->readings + probes->count;
             reading++) {
            const wm_exact_sum *combined =
                reading->probe->kind == WM_PROBE_EXTENT ? probes->maxima : probes->sums;
            if (wm_clock_is_due(&probes->moments[row], reading->probe->every))
                WM_TRY(wm_sph_reading_append(sph, reading, probes->moments[row].time,
                                             combined + row * probes->slot_count + reading->slot));
        }
    return WM_OK;
}
