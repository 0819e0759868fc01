// Inlets and outlets. Particles are born at the inlets, and only in rebuilds.
#include "engine/sph/physics/fluid/fluid.h"
#include "engine/sph/setup/inlets.h"
#include "engine/sph/setup/outlets.h"

#include <math.h>

// Its state is the number of particles that have entered.
extern const wm_sph_feature wm_sph_open_sides_feature;
static const char entered_path[] = "sph/control/entered";

static const wm_calc open_sides = {.name = "open_sides",
                                   .reads = "position anchor inlet? rest_density?",
                                   .writes = "position velocity density"};
static const wm_calc calcs[] = {{.name = "buffer_lag",
                                 .reads = "position pressure velocity inlet?",
                                 .neighbour_reads = {"position pressure velocity density"},
                                 .integrating = true,
                                 .leaves = "lag"},
                                {.name = "buffer_rates",
                                 .reads = "position velocity density lag inlet?",
                                 .writes = "velocity density",
                                 .integrating = true,
                                 .overrules = true},
                                {0}};

static unsigned inlet_sides(const wm_sph *sph) {
    return wm_sph_sides_of_kind(sph->description->sph, WM_SIDE_INLET);
}

static wm_status declare(wm_sph *sph) {
    if (inlet_sides(sph))
        WM_TRY(wm_sph_add_property(sph, WM_FLUID, "inlet", "1", WM_SPH_WHOLE | WM_SPH_INTERNAL_STATE));
    WM_TRY(wm_sph_add_property(sph, WM_FLUID, "lag", "Pa or m/s", WM_PROPERTY_INTERNAL));
    // Just after the stop at the sides, so that the equation of state sees what it sets.
    return wm_sph_insert_calc(sph, &open_sides, 1);
}

// Where fluid fills the domain, every outlet runs full, and the top is the domain's highest corner.
static wm_status write_full_outlets(wm_sph *sph) {
    const unsigned outlets = wm_sph_sides_of_kind(sph->description->sph, WM_SIDE_OUTLET);
    unsigned full = sph->survey.has_free_surface ? 0 : outlets;
    wm_text_print(&sph->pass_code, "#define SET_OUTLET_DEPTH");
    for (int side = 0; sph->survey.has_free_surface && side < 2 * sph->lattice.dimensions; side++) {
        double top[3] = {0};
        if (!(outlets >> side & 1) || !wm_sph_outlet_runs_full(sph->fit, side / 2, side % 2, top))
            continue;
        full |= 1U << side;
        for (int axis = 0; axis < 3 && axis < sph->lattice.dimensions; axis++) {
            wm_text_print(
                &sph->pass_code,
                " if (outlet == %d) depth[%d] = (real)a->halo.position[%d] * k->unit[%d] - constants[%zu];",
                side + 1, axis, axis, axis, sph->literals.count);
            WM_APPEND(&sph->literals, top[axis] + sph->lattice.margin[axis]);
        }
    }
    wm_text_print(&sph->pass_code, "\n#define FULL_OUTLETS %u\n", full);
    return WM_OK;
}

static wm_status write_sides(wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    const int dimensions = sph->lattice.dimensions;
    wm_text *code = &sph->pass_code;
    wm_text_print(code, "#define INLETS %u\n#define SET_INLET_VELOCITY", inlet_sides(sph));
    for (int side = 0; side < 2 * dimensions; side++) {
        const wm_sph_side *inlet = &description->sides[side / 2][side % 2];
        for (int axis = 0; inlet->kind == WM_SIDE_INLET && axis < dimensions; axis++) {
            wm_text_print(code, " if (inlet == %d)", side + 1);
            WM_TRY(wm_sph_print_assignment(sph, "inflow", axis,
                                           description->fluids[inlet->fluid].velocity[axis]));
        }
    }
    wm_text_print(code, "\n#define INLET_SHARE");
    for (int side = 0; side < 2 * dimensions; side++)
        if (inlet_sides(sph) >> side & 1) {
            wm_text_print(code, " inlet == %d ? constants[%zu] :", side + 1, sph->literals.count);
            WM_APPEND(&sph->literals, wm_sph_inlet_share(sph->fit, side / 2, side % 2));
        }
    wm_text_print(code, " 1\n#define SET_OUTLET_PRESSURE");
    unsigned given = 0;
    for (int side = 0; side < 2 * dimensions; side++) {
        const wm_expression *pressure = description->sides[side / 2][side % 2].pressure;
        if (!pressure)
            continue;
        given |= 1U << side;
        wm_text_print(code, " if (outlet == %d)", side + 1);
        WM_TRY(wm_sph_print_assignment(sph, "pressure", -1, pressure));
    }
    wm_text_print(code, "\n#define OUTLETS %u\n#define OUTLET_PRESSURES %u\n",
                  wm_sph_sides_of_kind(description, WM_SIDE_OUTLET), given);
    return wm_source_append(code, "sph/physics/open_sides/buffers.cl");
}

// A new particle starts a buffer further back, and the ids in its line grow without end.
static wm_status plan(wm_sph *sph) {
    for (int axis = 0; axis < sph->lattice.dimensions; axis++)
        if (inlet_sides(sph) >> 2 * axis & 3) {
            sph->birth_cells =
                WM_MAX(sph->birth_cells, (int)ceil(sph->lattice.margin[axis] / sph->lattice.cell_size[axis]));
            sph->sets[WM_FLUID].id_limit = INT64_MAX;
        }
    WM_TRY(write_full_outlets(sph));
    return write_sides(sph);
}

static wm_status write_program(const wm_sph *sph, wm_text *code) {
    return inlet_sides(sph) ? wm_source_append(code, "sph/physics/open_sides/inlets.cl") : WM_OK;
}

static wm_status fill(const wm_sph *sph, const wm_sph_site *site, wm_sph_batch *batch) {
    if (inlet_sides(sph))
        wm_sph_fill(batch, "inlet", site->inlet);
    return WM_OK;
}

static wm_status scan_inlets(const wm_sph_particles *fluid, bool write) {
    const wm_sph *sph = fluid->sph;
    wm_program *program = fluid->sub->programs[wm_sph_place_of(sph, &wm_sph_open_sides_feature)];
    WM_TRY(wm_sph_clear_tallies(fluid->sub, 1));
    return WM_SPH_RUN(fluid, program, "admit_rows", fluid->count,
                      WM_UNSIGNED("id_step", wm_sph_id_limit(sph->description, &sph->lattice)),
                      WM_UNSIGNED("write", write), WM_BUFFER("admitted", fluid->sub->tallies));
}

// Appends a new row for each particle that has left an inlet's buffer.
static wm_status admit(wm_sph *sph) {
    int64_t *entered = wm_sph_state(sph, &wm_sph_open_sides_feature);
    int64_t admitted = 0;
    if (!inlet_sides(sph))
        return WM_OK;
    WM_FOR_SUBDOMAINS (sub, sph) {
        wm_sph_particles *fluid = &sub->sets[WM_FLUID];
        uint32_t count = 0;
        WM_TRY(scan_inlets(fluid, false));
        WM_TRY(wm_buffer_read(fluid->sub->tallies, 0, 1, &count));
        if (count == 0)
            continue;
        WM_TRY(wm_sph_reserve_rows(fluid, fluid->count + count));
        WM_TRY(scan_inlets(fluid, true));
        fluid->count += count;
        admitted += count;
    }
    WM_TRY(wm_ranks_reduce(sph->ranks, &admitted, 1, WM_I64, WM_SUM));
    sph->sets[WM_FLUID].count += admitted;
    *entered += admitted;
    return WM_OK;
}

static wm_status save(wm_sph *sph, wm_writer *writer) {
    const int64_t *entered = wm_sph_state(sph, &wm_sph_open_sides_feature);
    return inlet_sides(sph) ? writer->values(writer, entered_path, WM_I64, 1, entered) : WM_OK;
}

static wm_status restore(wm_sph *sph, wm_reader *reader) {
    int64_t *entered = wm_sph_state(sph, &wm_sph_open_sides_feature);
    return inlet_sides(sph) ? reader->values(reader, entered_path, WM_I64, 1, entered) : WM_OK;
}

static wm_status figures(const wm_sph *sph, wm_figures *list) {
    const int64_t *entered = wm_sph_state(sph, &wm_sph_open_sides_feature);
    if (inlet_sides(sph))
        WM_APPEND(list, (wm_figure){"entered_particles", *entered});
    return WM_OK;
}

const wm_sph_feature wm_sph_open_sides_feature = {.is_used = wm_sph_has_buffers,
                                                  .state_size = sizeof(int64_t),
                                                  .calcs = calcs,
                                                  .declare = declare,
                                                  .plan = plan,
                                                  .write_program = write_program,
                                                  .fill = fill,
                                                  .before_rebuild = admit,
                                                  .save = save,
                                                  .restore = restore,
                                                  .figures = figures};
