#include "engine/sph/probes/totals.h"

#include "engine/case/heat.h"
#include "engine/sph/particles/properties.h"
#include "engine/sph/physics/heat/heat.h"

#include <math.h>
#include <stdio.h>

enum { CLUSTERS_PER_ITEM = 16, NAME_SIZE = 80 };

static wm_status plan_mean(const wm_sph *sph, const wm_sph_probe *probe, wm_sph_reading *reading) {
    WM_TRY(wm_sph_find_field(&sph->physics, probe->field_name, probe->field_where, WM_PROPERTY_HALO,
                             &reading->field));
    if (reading->field == WM_POSITION)
        return wm_refuse_at(probe->field_where, "a 'mean' probe cannot take 'position'");
    const wm_property *field = &sph->physics.tables[WM_FLUID].properties[reading->field];
    wm_probe_column columns[4] = {{"time", "s"}};
    char names[3][NAME_SIZE];
    for (int axis = 0; axis < field->components && axis < 3; axis++) {
        snprintf(names[axis], NAME_SIZE, field->components > 1 ? "%s_%c" : "%s", field->name, "xyz"[axis]);
        columns[1 + axis] = (wm_probe_column){names[axis], field->unit};
    }
    reading->slot_count = 1 + (size_t)field->components;
    return wm_probe_tables_add(sph->context.probes, probe->name, columns, reading->slot_count,
                               &reading->table);
}

wm_status wm_sph_total_plan(const wm_sph *sph, const wm_sph_probe *probe, wm_sph_reading *reading) {
    const bool is_plane = sph->lattice.dimensions == 2, is_flow = probe->kind == WM_PROBE_HEAT_FLOW;
    *reading = (wm_sph_reading){.probe = probe, .slot_count = is_flow ? 1 : 2};
    if (probe->kind == WM_PROBE_MEAN)
        return plan_mean(sph, probe, reading);
    const wm_probe_column flow[] = {{"time", "s"}, {"heat_flow", is_plane ? "W/m" : "W"}};
    const wm_probe_column heat[] = {{"time", "s"},
                                    {"mean_temperature", "K"},
                                    {"mean_rise", "K"},
                                    {"heat_content", is_plane ? "J/m" : "J"}};
    return wm_probe_tables_add(sph->context.probes, probe->name, is_flow ? flow : heat,
                               is_flow ? WM_COUNT(flow) : WM_COUNT(heat), &reading->table);
}

wm_status wm_sph_total_sample(const wm_sph *sph, const wm_sph_part *part, const wm_sph_reading *reading,
                              wm_program *program, wm_argument samples, wm_argument slot) {
    const wm_sph_probe *probe = reading->probe;
    const wm_sph_set *set = &part->sets[probe->kind == WM_PROBE_HEAT_FLOW ? WM_WALL : WM_FLUID];
    const size_t items = wm_divide_up(set->cluster_count, CLUSTERS_PER_ITEM);
    const wm_argument count = WM_UNSIGNED("cluster_count", set->cluster_count),
                      clusters = WM_BUFFER("clusters", set->clusters),
                      records = WM_BUFFER("records", set->current),
                      details = WM_BUFFER("details", set->rows[WM_DETAIL]);
    const size_t offset =
        sph->physics.layouts[WM_FLUID].offset[reading->field] / wm_type_size(sph->description->precision);
    if (probe->kind == WM_PROBE_MEAN)
        WM_SPH_RUN(program, "sum_property", items, count, clusters, records, WM_UNSIGNED("offset", offset),
                   WM_UNSIGNED("count", reading->slot_count - 1), WM_SPH_WINDOW(part),
                   WM_SPH_NUMBERS_ARGUMENT(sph), samples, slot);
    else if (probe->kind == WM_PROBE_HEAT)
        WM_SPH_RUN(program, "sum_heat", items, count, clusters, records, details, WM_SPH_WINDOW(part),
                   samples, slot);
    else if (wm_sph_has_heated_walls(sph->description))
        WM_SPH_RUN(program, "sum_heat_flow", items, count, clusters, details,
                   WM_UNSIGNED("solid", probe->body), samples, slot);
    return WM_OK;
}

wm_status wm_sph_total_append(const wm_sph *sph, const wm_sph_reading *reading, double time,
                              const wm_exact_sum *sums) {
    const double first = wm_exact_sum_value(sums);
    double row[4] = {time, sph->lattice.volume * first};
    for (size_t slot = 1; slot < reading->slot_count; slot++)
        row[slot] = first > 0 ? wm_exact_sum_value(&sums[slot]) / first : (double)NAN;
    if (reading->probe->kind == WM_PROBE_HEAT) {
        row[2] = row[1];
        row[1] += sph->description->sph->heat->reference_temperature;
        row[3] = sph->lattice.volume * wm_exact_sum_value(&sums[1]);
    }
    return wm_probe_table_append(reading->table, row);
}
