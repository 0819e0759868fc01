// The probes that interpolate at sites: a point, and a surface height and a run-up, which have a line of
// them.
#include "engine/sph/physics/fluid/fluid.h"
#include "engine/sph/step/step.h"

#include <math.h>

enum { POINT_WETNESS, POINT_PRESSURE, POINT_DENSITY, POINT_VELOCITY };
// On a GPU, where one work-item would wait for each neighbour in turn.
enum { ITEMS_FOR_SITE = 32 };

// A point on the surface has a wetness of 1/2, and counts as wet.
static const double least_wetness = 0.4;

typedef struct points {
    size_t count;         // of point probes, whose sites come first
    int64_t sampled_step; // plus 1
} points;

extern const wm_sph_feature wm_sph_points_feature;

static wm_status sample(wm_sph *sph, const wm_sph_reading *reading, size_t row_slot) {
    points *all = wm_sph_state(sph, &wm_sph_points_feature);
    wm_sph_probe_sites sites = *(const wm_sph_probe_sites *)reading->details;
    // One launch samples all points, due or not, for the price of one.
    if (!sites.model.is_gauge) {
        sites.first = 0;
        sites.count = all->sampled_step <= sph->context.clock->step ? all->count : 0;
        all->sampled_step = sph->context.clock->step + 1;
    }
    WM_TRY(sites.count > 0 ? wm_sph_refresh_halo(sph, WM_FLUID) : WM_OK);
    WM_FOR_SUBDOMAINS (sub, sph) {
        const size_t group = wm_device_describe(sub->device)->is_gpu ? ITEMS_FOR_SITE : 1;
        const wm_argument arguments[] = {WM_UNSIGNED("first", sites.first), WM_UNSIGNED("count", sites.count),
                                         WM_BUFFER("sites", sites.buffers[sub - sph->subdomains]),
                                         WM_BUFFER("samples", sub->samples),
                                         WM_UNSIGNED("row_slot", row_slot)};
        WM_TRY(wm_sph_launch(&sub->sets[WM_FLUID], sub->probe_program, "sample_sites",
                             (wm_range){.items = {sites.count * group}, .group = {group}}, arguments,
                             WM_COUNT(arguments)));
    }
    return WM_OK;
}

static void read_sites(const wm_sph *sph, const wm_sph_reading *reading, const wm_exact_sum *sums,
                       double *values) {
    const wm_sph_probe *probe = reading->probe;
    const wm_sph_probe_sites *sites = reading->details;
    if (sites->model.is_gauge) {
        *values = wm_sph_gauge_height(sph, sites, sums);
        return;
    }
    const double wetness = wm_exact_sum_value(&sums[POINT_WETNESS]);
    const size_t first = probe->field == WM_FIELD_PRESSURE ? POINT_PRESSURE
                         : probe->field == WM_FIELD_DENSITY
                             ? POINT_DENSITY
                             : POINT_VELOCITY + (size_t)WM_MAX(probe->component, 0);
    for (size_t index = 0; index + 1 < reading->column_count; index++)
        values[index] = wetness >= least_wetness            ? wm_exact_sum_value(&sums[first + index])
                        : probe->field == WM_FIELD_PRESSURE ? 0
                                                            : (double)NAN;
}

static wm_status plan_probe(wm_sph *sph, wm_sph_reading *reading) {
    const wm_sph_probe *probe = reading->probe;
    const bool is_gauge = probe->kind == WM_PROBE_SURFACE_HEIGHT || probe->kind == WM_PROBE_RUN_UP;
    if ((!is_gauge && probe->kind != WM_PROBE_POINT) || probe->solid_field)
        return WM_OK;
    wm_sph_probe_sites *sites;
    WM_TAKE(&sph->arena, sites, 1);
    *sites =
        (wm_sph_probe_sites){.count = 1, .model = {.slot = (uint32_t)reading->slot, .is_gauge = is_gauge}};
    reading->slot_count = POINT_VELOCITY + (size_t)sph->lattice.dimensions;
    reading->file = "sph/physics/fluid/points.cl";
    reading->sample = sample;
    reading->read = read_sites;
    reading->details = sites;
    if (probe->kind == WM_PROBE_RUN_UP) {
        WM_TRY(wm_sph_plan_run_up(sph, reading));
    } else if (is_gauge) {
        wm_sph_plan_gauge(sph, reading);
    } else if (probe->field == WM_FIELD_OTHER) {
        WM_TRY(wm_sph_plan_field_columns(sph, reading, &sites->model.field_offset));
        sites->model.field_count = (uint32_t)reading->column_count - 1;
    } else if (probe->field == WM_FIELD_VELOCITY) {
        for (int axis = 0; axis < sph->lattice.dimensions; axis++)
            if (probe->component < 0 || probe->component == axis)
                wm_sph_add_column(reading, "velocity", axis, "m/s");
    } else {
        const bool is_pressure = probe->field == WM_FIELD_PRESSURE;
        wm_sph_add_column(reading, is_pressure ? "pressure" : "density", -1, is_pressure ? "Pa" : "kg/m^3");
    }
    return WM_OK;
}

static wm_sph_probe_site site_at(const wm_sph *sph, const wm_sph_reading *reading, size_t index) {
    const wm_sph_lattice *lattice = &sph->lattice;
    const wm_sph_probe_sites *sites = reading->details;
    wm_sph_probe_site site = sites->model;
    site.field_offset += (uint32_t)index;
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        const bool along_gauge = site.is_gauge && axis + 1 == lattice->dimensions;
        site.position[axis] =
            wm_sph_coordinate(lattice, axis,
                              sites->wire   ? wm_sph_wire_offset(sph, reading, index, axis)
                              : along_gauge ? sites->floor_height + ((double)index + 0.5) * sites->site_height
                                            : reading->probe->point[axis] - lattice->domain_min[axis]);
    }
    return site;
}

static wm_status open_sites(wm_sph *sph) {
    points *all = wm_sph_state(sph, &wm_sph_points_feature);
    wm_buffer **buffers = wm_arena_take(&sph->arena, (size_t)sph->subdomain_count, sizeof(wm_buffer *));
    WM_TRY_MEMORY(buffers);
    size_t total = 0;
    for (uint32_t is_gauge = 0; is_gauge < 2; is_gauge++) {
        all->count = total;
        WM_FOR_READINGS (reading, sph) {
            wm_sph_probe_sites *sites = reading->details;
            if (reading->sample == sample && sites->model.is_gauge == is_gauge) {
                sites->first = total;
                sites->buffers = buffers;
                total += sites->count;
            }
        }
    }
    wm_sph_probe_site *list;
    WM_TAKE(&sph->arena, list, total);
    WM_FOR_READINGS (reading, sph) {
        const wm_sph_probe_sites *sites = reading->details;
        for (size_t index = 0; reading->sample == sample && index < sites->count; index++)
            list[sites->first + index] = site_at(sph, reading, index);
    }
    for (int local = 0; local < sph->subdomain_count; local++) {
        WM_TRY(wm_sph_new_buffer(&sph->subdomains[local], "probe sites", WM_BYTES, total * sizeof *list,
                                 &buffers[local]));
        WM_TRY(wm_buffer_write(buffers[local], 0, total * sizeof *list, list));
    }
    return WM_OK;
}

const wm_sph_feature wm_sph_points_feature = {
    .state_size = sizeof(points), .plan_probe = plan_probe, .open = open_sites};
