// The fluid's set, whatever the scheme: its start, gravity and its snapshots.
#include "engine/sph/physics/fluid/fluid.h"

#include "engine/sph/particles/export.h"
#include "engine/util/words.h"

#include <float.h>
#include <math.h>

static wm_status declare(wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    const bool is_gas = description->scheme == WM_SCHEME_GAS;
    bool masses_differ = is_gas;
    for (size_t index = 0; index < description->fluid_count; index++)
        masses_differ |= description->fluids[index].material->density.value !=
                         description->fluids->material->density.value;
    sph->constants.rest_density = is_gas ? 1 : wm_sph_highest_density(description);
    WM_TRY(wm_sph_add_set(sph, (wm_sph_set){.name = "fluid", .substeps = 1, .variable_h = is_gas}));
    WM_TRY(wm_sph_add_property(sph, WM_FLUID, "pressure", "Pa", WM_SPH_HALO_STATE | WM_SPH_SHOWN));
    WM_TRY(wm_sph_add_property(sph, WM_FLUID, "velocity", "m/s",
                               WM_SPH_VECTOR | WM_SPH_HALO_STATE | WM_SPH_SHOWN));
    WM_TRY(wm_sph_add_property(sph, WM_FLUID, "density", "kg/m^3",
                               WM_SPH_HALO_STATE | (masses_differ ? WM_SPH_SHOWN : 0)));
    if (masses_differ)
        WM_TRY(wm_sph_add_property(sph, WM_FLUID, "rest_density", "kg/m^3", WM_SPH_HALO_STATE));
    return wm_source_append(&sph->common_code, "sph/physics/fluid/fluid.cl");
}

wm_status wm_sph_survey_fluid(wm_sph *sph, bool exactly, wm_sph_site_check *check) {
    // Wider kernels than the fluid's thicken the sides.
    sph->fit->lattice = sph->lattice;
    WM_TRY(wm_sph_survey_sites(sph->fit, exactly ? sph->ranks : NULL, check, &sph->survey));
    sph->sets[WM_FLUID].expected_count = sph->survey.fluid_count;
    sph->sets[WM_WALL].expected_count = sph->survey.solid_count;
    sph->sets[WM_FLUID].id_limit = wm_sph_id_limit(sph->description, &sph->lattice);
    sph->sets[WM_WALL].id_limit = sph->sets[WM_FLUID].id_limit + sph->fit->walls.count;
    return WM_OK;
}

static wm_status write_gravity(wm_sph *sph) {
    unsigned hydrostatic_axes = 0;
    wm_text_print(&sph->pass_code, "#define SET_VARYING_GRAVITY");
    for (int axis = 0; axis < sph->lattice.dimensions; axis++) {
        const wm_expression *gravity = sph->description->sph->gravity[axis];
        if (wm_expression_variables(gravity) & WM_USES_SPACE)
            WM_TRY(wm_sph_print_assignment(sph, "gravity", axis, gravity));
        if (!sph->lattice.periodic[axis] && !wm_sph_is_always_zero(gravity))
            hydrostatic_axes |= 1U << axis;
    }
    wm_text_print(&sph->pass_code, "\n#define HYDROSTATIC_AXES %u\n", hydrostatic_axes);
    return wm_source_append(&sph->pass_code, "sph/physics/fluid/hydrostatics.cl");
}

typedef struct placing {
    const wm_sph_lattice *lattice;
    wm_sph_batch *batch;
} placing;

static wm_status add_site(void *context, const wm_sph_site *site) {
    const placing *to = context;
    double offset[3] = {0};
    for (int axis = 0; axis < to->lattice->dimensions; axis++)
        offset[axis] = site->is_off_centre ? site->position[axis] - to->lattice->domain_min[axis]
                                           : wm_sph_site_offset(to->lattice, axis, site->index[axis]);
    return wm_sph_add_particle(to->batch, site->is_fluid ? WM_FLUID : WM_WALL, site, offset);
}

static wm_status place(const wm_sph *sph, wm_sph_batch *batch, uint64_t first, uint64_t stride) {
    WM_TRY(wm_sph_fit_relax(sph->fit));
    return wm_sph_visit_sites(sph->fit, first, stride, add_site, &(placing){&sph->lattice, batch}, NULL);
}

static wm_status fill(const wm_sph *sph, const wm_sph_site *site, wm_sph_batch *batch) {
    wm_sph_fill_at(batch, wm_sph_find_property(&sph->sets[WM_FLUID], "velocity"), site->velocity);
    wm_sph_fill(batch, "rest_density", site->rest_density);
    return WM_OK;
}

wm_status wm_sph_fill_finite(const wm_sph *sph, const wm_sph_site *site, wm_sph_batch *batch, int property,
                             const double *values, wm_location where) {
    const wm_property *form = &sph->tables[WM_FLUID].properties[property];
    for (int axis = 0; axis < form->components; axis++)
        if (!(fabs(values[axis]) <= (form->type == WM_F32 ? FLT_MAX : DBL_MAX)))
            return wm_refuse_at(where, "the initial '%s' is not finite at x = %g m, y = %g m", form->name,
                                site->position[0], site->position[1]);
    wm_sph_fill_at(batch, property, values);
    return WM_OK;
}

static bool is_offered(const wm_property *property, unsigned flags) {
    return (property->flags & (flags | WM_PROPERTY_INTERNAL)) == flags;
}

wm_status wm_sph_find_field(const wm_sph *sph, const char *name, wm_location where, unsigned flags,
                            int *field) {
    const wm_property_table *table = &sph->tables[WM_FLUID];
    for (*field = 0; *field < table->count; ++*field)
        if (is_offered(&table->properties[*field], flags) &&
            wm_same_word(name, table->properties[*field].name))
            return WM_OK;
    wm_text choices = {0};
    wm_suggestion suggestion = {.word = name};
    for (int index = WM_SPH_POSITION + 1; index < table->count; index++)
        if (is_offered(&table->properties[index], flags)) {
            wm_text_print(&choices, "%s%s", choices.length == 0 ? "; choose from " : ", ",
                          table->properties[index].name);
            wm_suggestion_offer(&suggestion, table->properties[index].name);
        }
    const wm_status status = wm_refuse_at(where, "particles have no field '%.80s'%s", name,
                                          suggestion.rank > 0 ? suggestion.text : wm_text_string(&choices));
    wm_text_free(&choices);
    return status;
}

// Their snapshots always hold these.
static bool is_of_solids(const wm_sph *sph, const char *name) {
    return sph->description->sph->elastic_count > 0 &&
           (wm_same_word(name, "displacement") || wm_same_word(name, "stress") ||
            wm_same_word(name, "von_mises_stress"));
}

static wm_status choose_snapshot_fields(const wm_sph *sph, wm_property_mask *wanted) {
    const wm_snapshot_case *snapshots = &sph->description->snapshots;
    *wanted = snapshots->field_count == 0 ? wm_property_select(&sph->tables[WM_FLUID], WM_SPH_SHOWN) : 0;
    for (size_t index = 0; index < snapshots->field_count; index++) {
        int property;
        if (is_of_solids(sph, snapshots->fields[index]))
            continue;
        WM_TRY(
            wm_sph_find_field(sph, snapshots->fields[index], snapshots->field_places[index], 0, &property));
        *wanted |= wm_property_bit(property);
    }
    return WM_OK;
}

static wm_status check(const wm_sph *sph) {
    return choose_snapshot_fields(sph, &(wm_property_mask){0});
}

static wm_status snapshot(wm_sph *sph, wm_snapshot_writer *writer) {
    if (sph->description->sph->fluid_count == 0)
        return WM_OK;
    wm_property_mask wanted;
    WM_TRY(choose_snapshot_fields(sph, &wanted));
    wm_sph_export export = {.sph = sph, .set = WM_FLUID, .for_users = true};
    wm_status status = wm_sph_export_prepare(&export, wanted);
    if (status == WM_OK)
        status = writer->particles(writer, "particles", &export.rows);
    wm_arena_free(&export.arena);
    return status;
}

const wm_sph_feature wm_sph_fluid_feature = {.declare = declare,
                                             .check = check,
                                             .plan = write_gravity,
                                             .place = place,
                                             .fill = fill,
                                             .snapshot = snapshot};

static const wm_calc falling[] = {
    {.name = "gravity", .reads = "position", .writes = "velocity", .integrating = true, .group = WM_SPH_KICK},
    {0}};

const wm_sph_feature wm_sph_gravity_feature = {.calcs = falling};
