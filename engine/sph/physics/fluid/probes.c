// The probes that sum over the fluid or a body: energy, extent, flow rate, mean and force.
#include "engine/sph/physics/fluid/fluid.h"
#include "engine/util/log.h"

#include <math.h>

// The plane that the kernel `sum_flow` measures at.
typedef struct flow_section {
    uint64_t low[3], high[3];
    uint32_t normal, bounded_axes;
} flow_section;

// From sums for each unit of the reference particle's mass.
static void read_by_mass(const wm_sph *sph, const wm_sph_reading *reading, const wm_exact_sum *sums,
                         double *values) {
    for (size_t index = 0; index < reading->slot_count; index++)
        values[index] = sph->constants.rest_density * sph->lattice.volume * wm_exact_sum_value(&sums[index]);
    if (reading->probe->kind == WM_PROBE_ENERGY)
        values[3] = values[0] + values[1] + values[2];
    if (reading->probe->kind == WM_PROBE_FLOW_RATE)
        values[0] = sph->lattice.volume * wm_exact_sum_value(sums);
}

static wm_status plan_force(wm_sph *sph, wm_sph_reading *reading) {
    for (int axis = 0; axis < sph->lattice.dimensions; axis++)
        wm_sph_add_column(reading, "force", axis, sph->lattice.dimensions == 2 ? "N/m" : "N");
    reading->slot_count = (size_t)sph->lattice.dimensions;
    reading->prepare = wm_sph_prepare_loads;
    reading->set = WM_WALL;
    reading->argument = WM_UNSIGNED("solid", reading->probe->body);
    return WM_OK;
}

static wm_status plan_energy(wm_sph *sph, wm_sph_reading *reading) {
    const bool is_thermal = wm_sph_find_property(&sph->sets[WM_FLUID], "thermal_energy") >= 0;
    const char *const names[] = {"kinetic_energy", "potential_energy",
                                 is_thermal ? "thermal_energy" : "elastic_energy", "total_energy"};
    for (size_t index = 0; index < WM_COUNT(names); index++)
        wm_sph_add_column(reading, names[index], -1, sph->lattice.dimensions == 2 ? "J/m" : "J");
    reading->slot_count = 3;
    unsigned variables = 0;
    for (int axis = 0; axis < sph->lattice.dimensions; axis++)
        variables |= wm_expression_variables(sph->description->sph->gravity[axis]);
    if (variables & WM_USES_SPACE)
        wm_warn(reading->probe->where,
                "gravity varies in space, but the potential energy of '%s' uses its value in the middle of "
                "the domain",
                reading->probe->name);
    return WM_OK;
}

static wm_status plan_extent(wm_sph *sph, wm_sph_reading *reading) {
    for (int end = 0; end < 2 * sph->lattice.dimensions; end++)
        wm_sph_add_column(reading, end % 2 ? "max" : "min", end / 2, "m");
    reading->slot_count = 1;
    reading->takes_maxima = true;
    return WM_OK;
}

// A particle reaches half a step beyond its centre.
static void read_extent(const wm_sph *sph, const wm_sph_reading *reading, const wm_exact_sum *maxima,
                        double *values) {
    (void)reading;
    const wm_sph_lattice *lattice = &sph->lattice;
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        const uint32_t low = ~(uint32_t)maxima->words[2 * axis], high = (uint32_t)maxima->words[2 * axis + 1];
        values[2 * axis] =
            low > high ? (double)NAN : wm_sph_position(lattice, axis, low, 32) - lattice->step[axis] / 2;
        values[2 * axis + 1] =
            low > high ? (double)NAN : wm_sph_position(lattice, axis, high, 32) + lattice->step[axis] / 2;
    }
}

static wm_status plan_flow(wm_sph *sph, wm_sph_reading *reading) {
    const wm_sph_lattice *lattice = &sph->lattice;
    const wm_sph_probe *probe = reading->probe;
    flow_section *section;
    WM_TAKE(&sph->arena, section, 1);
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        if (!isfinite(probe->min[axis]))
            continue;
        section->low[axis] = wm_sph_coordinate(lattice, axis, probe->min[axis] - lattice->domain_min[axis]);
        section->high[axis] = wm_sph_coordinate(lattice, axis, probe->max[axis] - lattice->domain_min[axis]);
        // The end of a period has the coordinate of its start.
        if (section->high[axis] <= section->low[axis])
            section->high[axis] = UINT64_MAX;
        section->bounded_axes |= 1U << axis;
        section->normal = probe->min[axis] == probe->max[axis] ? (uint32_t)axis : section->normal;
    }
    wm_sph_add_column(reading, "flow_rate", -1, lattice->dimensions == 2 ? "m^2/s" : "m^3/s");
    wm_sph_add_column(reading, "mass_flow_rate", -1, lattice->dimensions == 2 ? "kg/m/s" : "kg/s");
    reading->slot_count = 2;
    reading->argument = WM_VALUE("section", section, sizeof *section);
    return WM_OK;
}

wm_status wm_sph_plan_field_columns(const wm_sph *sph, wm_sph_reading *reading, uint32_t *offset) {
    const wm_sph_probe *probe = reading->probe;
    int index;
    WM_TRY(wm_sph_find_field(sph, probe->field_name, probe->field_where, WM_PROPERTY_HALO, &index));
    if (index == WM_SPH_POSITION)
        return wm_refuse_at(probe->field_where, "%s 'position'",
                            probe->kind == WM_PROBE_MEAN ? "a 'mean' probe cannot take"
                                                         : "a point probe cannot sample");
    const wm_property *field = &sph->tables[WM_FLUID].properties[index];
    for (int axis = 0; axis < field->components; axis++)
        wm_sph_add_column(reading, field->name, field->components > 1 ? axis : -1, field->unit);
    *offset = (uint32_t)(sph->sets[WM_FLUID].offset[index] / wm_type_size(sph->description->precision));
    return WM_OK;
}

static wm_status plan_mean(wm_sph *sph, wm_sph_reading *reading) {
    uint32_t *span; // the field's offset and its count
    WM_TAKE(&sph->arena, span, 2);
    WM_TRY(wm_sph_plan_field_columns(sph, reading, span));
    span[1] = (uint32_t)reading->column_count - 1;
    reading->slot_count = reading->column_count;
    reading->argument = WM_VALUE("span", span, 2 * sizeof *span);
    return WM_OK;
}

static void read_mean(const wm_sph *sph, const wm_sph_reading *reading, const wm_exact_sum *sums,
                      double *values) {
    (void)sph;
    const double mass = wm_exact_sum_value(sums);
    for (size_t slot = 1; slot < reading->slot_count; slot++)
        values[slot - 1] = mass > 0 ? wm_exact_sum_value(&sums[slot]) / mass : (double)NAN;
}

static wm_status plan_probe(wm_sph *sph, wm_sph_reading *reading) {
    static const struct {
        wm_sph_probe_kind kind;
        const char *kernel;
        wm_status (*plan)(wm_sph *sph, wm_sph_reading *reading);
        void (*read)(const wm_sph *sph, const wm_sph_reading *reading, const wm_exact_sum *sums,
                     double *values);
    } kinds[] = {{WM_PROBE_FORCE, "sum_load", plan_force, read_by_mass},
                 {WM_PROBE_ENERGY, "sum_energy", plan_energy, read_by_mass},
                 {WM_PROBE_EXTENT, "find_extent", plan_extent, read_extent},
                 {WM_PROBE_FLOW_RATE, "sum_flow", plan_flow, read_by_mass},
                 {WM_PROBE_MEAN, "sum_property", plan_mean, read_mean}};
    for (size_t index = 0; index < WM_COUNT(kinds); index++)
        if (kinds[index].kind == reading->probe->kind) {
            reading->file = "sph/physics/fluid/probes.cl";
            reading->kernel = kinds[index].kernel;
            reading->read = kinds[index].read;
            return kinds[index].plan(sph, reading);
        }
    return WM_OK;
}

const wm_sph_feature wm_sph_flow_probes_feature = {.plan_probe = plan_probe};
