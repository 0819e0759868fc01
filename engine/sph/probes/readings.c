#include "engine/sph/probes/readings.h"

#include "engine/sph/particles/properties.h"
#include "engine/sph/physics/bodies/probes.h"
#include "engine/sph/probes/totals.h"
#include "engine/util/log.h"

#include <math.h>
#include <stdio.h>

enum { POINT_WETNESS, POINT_PRESSURE, POINT_DENSITY, POINT_VELOCITY };
enum { MOST_COLUMNS = 7, NAME_SIZE = 256 };

// A point on the surface has a wetness of 1/2, and counts as wet.
static const double least_wetness = 0.4;

static size_t name_columns(const wm_sph *sph, const wm_sph_reading *reading, char names[3][NAME_SIZE],
                           wm_probe_column *columns) {
    const wm_sph_probe *probe = reading->probe;
    const int dimensions = sph->lattice.dimensions;
    static const char *const velocities[] = {"velocity_x", "velocity_y", "velocity_z"};
    static const char *const forces[] = {"force_x", "force_y", "force_z"};
    const char *const energies[] = {"kinetic_energy", "potential_energy",
                                    sph->physics.extras.thermal_energy ? "thermal_energy" : "elastic_energy",
                                    "total_energy"};
    static const char *const bounds[] = {"min_x", "max_x", "min_y", "max_y", "min_z", "max_z"};
    size_t count = 0;
    columns[count++] = (wm_probe_column){"time", "s"};
    if (probe->kind == WM_PROBE_SURFACE_HEIGHT) {
        columns[count++] = (wm_probe_column){"surface_height", "m"};
    } else if (probe->kind == WM_PROBE_FORCE) {
        for (int axis = 0; axis < dimensions; axis++)
            columns[count++] = (wm_probe_column){forces[axis], dimensions == 2 ? "N/m" : "N"};
    } else if (probe->kind == WM_PROBE_ENERGY) {
        for (size_t index = 0; index < WM_COUNT(energies); index++)
            columns[count++] = (wm_probe_column){energies[index], dimensions == 2 ? "J/m" : "J"};
    } else if (probe->kind == WM_PROBE_EXTENT) {
        for (int end = 0; end < 2 * dimensions; end++)
            columns[count++] = (wm_probe_column){bounds[end], "m"};
    } else if (probe->kind == WM_PROBE_FLOW_RATE) {
        columns[count++] = (wm_probe_column){"flow_rate", dimensions == 2 ? "m^2/s" : "m^3/s"};
        columns[count++] = (wm_probe_column){"mass_flow_rate", dimensions == 2 ? "kg/m/s" : "kg/s"};
    } else if (probe->field == WM_FIELD_OTHER) {
        const wm_property *field = &sph->physics.tables[WM_FLUID].properties[reading->field];
        for (int axis = 0; axis < field->components && axis < 3; axis++) {
            snprintf(names[axis], NAME_SIZE, field->components > 1 ? "%s_%c" : "%s", field->name,
                     "xyz"[axis]);
            columns[count++] = (wm_probe_column){names[axis], field->unit};
        }
    } else if (probe->field == WM_FIELD_VELOCITY) {
        for (int axis = 0; axis < dimensions; axis++)
            if (probe->component < 0 || probe->component == axis)
                columns[count++] = (wm_probe_column){velocities[axis], "m/s"};
    } else {
        columns[count++] = probe->field == WM_FIELD_PRESSURE ? (wm_probe_column){"pressure", "Pa"}
                                                             : (wm_probe_column){"density", "kg/m^3"};
    }
    return count;
}

static bool is_in_body(const wm_sph_case *description, const double point[3]) {
    for (size_t index = 0; index < description->body_count; index++)
        if (!wm_body_moves(&description->bodies[index].motion) &&
            wm_shape_contains(&description->bodies[index].shape, point))
            return true;
    return false;
}

// The floor is the top of any fixed bodies that stand on the bottom there.
static void plan_gauge(const wm_sph *sph, wm_sph_reading *reading) {
    const wm_sph_lattice *lattice = &sph->lattice;
    const int up = lattice->dimensions - 1;
    double point[3] = {reading->probe->point[0], reading->probe->point[1], 0};
    int64_t buried = 0;
    for (; buried < lattice->sites[up]; buried++) {
        point[up] = lattice->domain_min[up] + wm_sph_site_offset(lattice, up, buried);
        if (!is_in_body(sph->description->sph, point))
            break;
    }
    reading->floor_height = (double)buried * lattice->step[up];
    reading->site_height = lattice->step[up] / 2;
    reading->site_count = 2 * (size_t)(lattice->sites[up] - buried);
}

static wm_sph_section section_of(const wm_sph_lattice *lattice, const wm_sph_probe *probe) {
    wm_sph_section section = {0};
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        if (!isfinite(probe->min[axis]))
            continue;
        const double high = probe->max[axis] - lattice->domain_min[axis];
        section.low[axis] = wm_sph_coordinate(lattice, axis, probe->min[axis] - lattice->domain_min[axis]);
        section.high[axis] = wm_sph_coordinate(lattice, axis, high);
        // The end of a period has the coordinate of its start.
        if (section.high[axis] <= section.low[axis])
            section.high[axis] = UINT64_MAX;
        section.bounded_axes |= 1U << axis;
        section.normal = probe->min[axis] == probe->max[axis] ? (uint32_t)axis : section.normal;
    }
    return section;
}

wm_status wm_sph_reading_plan(const wm_sph *sph, const wm_sph_probe *probe, wm_sph_reading *reading) {
    if (wm_sph_probe_is_of_motion(probe))
        return wm_sph_body_reading_plan(sph, probe, reading);
    if (wm_sph_is_total(probe))
        return wm_sph_total_plan(sph, probe, reading);
    const size_t dimensions = (size_t)sph->lattice.dimensions;
    const size_t slot_counts[] = {[WM_PROBE_POINT] = POINT_VELOCITY + dimensions,
                                  [WM_PROBE_SURFACE_HEIGHT] = 1,
                                  [WM_PROBE_FORCE] = dimensions,
                                  [WM_PROBE_ENERGY] = 3,
                                  [WM_PROBE_EXTENT] = 1,
                                  [WM_PROBE_FLOW_RATE] = 2};
    *reading = (wm_sph_reading){
        .probe = probe, .slot_count = slot_counts[probe->kind], .site_count = probe->kind == WM_PROBE_POINT};
    if (probe->kind == WM_PROBE_SURFACE_HEIGHT)
        plan_gauge(sph, reading);
    if (probe->kind == WM_PROBE_SURFACE_HEIGHT && probe->rides)
        WM_TRY(wm_sph_body_plan_gauge(sph, reading));
    if (probe->kind == WM_PROBE_FLOW_RATE)
        reading->section = section_of(&sph->lattice, probe);
    if (probe->field == WM_FIELD_OTHER) {
        WM_TRY(wm_sph_find_field(&sph->physics, probe->field_name, probe->field_where, WM_PROPERTY_HALO,
                                 &reading->field));
        if (reading->field == WM_POSITION)
            return wm_refuse_at(probe->field_where, "a point probe cannot sample 'position'");
    }
    bool gravity_varies = false;
    for (size_t axis = 0; axis < dimensions; axis++)
        gravity_varies |=
            (wm_expression_variables(sph->description->sph->gravity[axis]) & WM_USES_SPACE) != 0;
    if (probe->kind == WM_PROBE_ENERGY && gravity_varies)
        wm_warn(probe->where,
                "gravity varies in space, but the potential energy of '%s' uses its value in the middle of "
                "the domain",
                probe->name);
    wm_probe_column columns[MOST_COLUMNS];
    char names[3][NAME_SIZE];
    const size_t count = name_columns(sph, reading, names, columns);
    return wm_probe_tables_add(sph->context.probes, probe->name, columns, count, &reading->table);
}

wm_sph_probe_site wm_sph_reading_site(const wm_sph *sph, const wm_sph_reading *reading, size_t index) {
    const wm_sph_lattice *lattice = &sph->lattice;
    wm_sph_probe_site site = {.slot = (uint32_t)reading->slot,
                              .is_gauge = reading->probe->kind == WM_PROBE_SURFACE_HEIGHT};
    if (reading->field) {
        site.field_offset = (uint32_t)(sph->physics.layouts[WM_FLUID].offset[reading->field] /
                                       wm_type_size(sph->description->precision));
        site.field_count = (uint32_t)sph->physics.tables[WM_FLUID].properties[reading->field].components;
    }
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        const bool along_gauge = site.is_gauge && axis + 1 == lattice->dimensions;
        site.position[axis] = wm_sph_coordinate(
            lattice, axis,
            along_gauge ? reading->floor_height + ((double)index + 0.5) * reading->site_height
                        : reading->probe->point[axis] - lattice->domain_min[axis]);
    }
    return site;
}

static void read_point(const wm_sph_probe *probe, size_t count, const wm_exact_sum *sums, double *values) {
    const bool wet = wm_exact_sum_value(&sums[POINT_WETNESS]) >= least_wetness;
    const size_t first = probe->field == WM_FIELD_PRESSURE ? POINT_PRESSURE
                         : probe->field == WM_FIELD_DENSITY
                             ? POINT_DENSITY
                             : POINT_VELOCITY + (size_t)WM_MAX(probe->component, 0);
    for (size_t index = 0; index < count; index++)
        values[index] = wet                                 ? wm_exact_sum_value(&sums[first + index])
                        : probe->field == WM_FIELD_PRESSURE ? 0
                                                            : (double)NAN;
}

// A particle reaches half a step beyond its centre.
static void read_extent(const wm_sph_lattice *lattice, const wm_exact_sum *maxima, double *values) {
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        const uint32_t low = ~(uint32_t)maxima->words[2 * axis], high = (uint32_t)maxima->words[2 * axis + 1];
        values[2 * axis] =
            low > high ? (double)NAN : wm_sph_position(lattice, axis, low, 32) - lattice->step[axis] / 2;
        values[2 * axis + 1] =
            low > high ? (double)NAN : wm_sph_position(lattice, axis, high, 32) + lattice->step[axis] / 2;
    }
}

wm_status wm_sph_reading_append(const wm_sph *sph, const wm_sph_reading *reading, double time,
                                const wm_exact_sum *sums) {
    const wm_sph_lattice *lattice = &sph->lattice;
    double row[MOST_COLUMNS] = {time}, *values = row + 1;
    switch (reading->probe->kind) {
    case WM_PROBE_POINT:
        read_point(reading->probe, reading->table->column_count - 1, sums, values);
        break;
    case WM_PROBE_SURFACE_HEIGHT:
        values[0] = lattice->domain_min[lattice->dimensions - 1] + reading->floor_height +
                    reading->site_height * wm_exact_sum_value(sums);
        break;
    case WM_PROBE_EXTENT:
        read_extent(lattice, sums, values);
        break;
    case WM_PROBE_MEAN:
    case WM_PROBE_HEAT:
    case WM_PROBE_HEAT_FLOW:
        return wm_sph_total_append(sph, reading, time, sums);
    case WM_PROBE_FLOW_RATE:
        values[0] = lattice->volume * wm_exact_sum_value(&sums[0]);
        values[1] = sph->numbers.rest_density * lattice->volume * wm_exact_sum_value(&sums[1]);
        break;
    case WM_PROBE_FORCE:
    case WM_PROBE_ENERGY:
        for (size_t index = 0; index < reading->slot_count; index++)
            values[index] = sph->numbers.rest_density * lattice->volume * wm_exact_sum_value(&sums[index]);
        if (reading->probe->kind == WM_PROBE_ENERGY)
            values[3] = values[0] + values[1] + values[2];
        break;
    default:
        return wm_sph_body_reading_append(sph, reading, time, sums);
    }
    return wm_probe_table_append(reading->table, row);
}
