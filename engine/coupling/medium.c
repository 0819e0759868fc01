#include "engine/coupling/medium.h"

#include "engine/coupling/cells.h"
#include "engine/util/exact_sum.h"

#include <string.h>

enum { TOTALS = 3, SAMPLE_NUMBERS = 8, GROUP_WIDTH = 32, GROUP_ROWS = 4 };

static void plan_subdomain(const wm_lattice *lattice, const wm_fdtd_plan *fields, int local,
                           wm_medium_subdomain *subdomain) {
    const wm_fdtd_layout *layout = &fields->shares[local].layout;
    wm_fdtd_box nodes;
    wm_cells_find(lattice, &fields->grid, &layout->own, &subdomain->cells, &nodes);
    if (wm_fdtd_box_count(&subdomain->cells) == 0)
        return;
    wm_fdtd_box *padded = &subdomain->padded;
    *padded = subdomain->cells;
    padded->first[0] -= (padded->first[0] - layout->offset[0]) % layout->lanes;
    padded->end[0] = padded->first[0] +
                     (int)wm_round_up((size_t)(padded->end[0] - padded->first[0]), (size_t)layout->lanes);
    subdomain->box = (wm_medium_box){.origin = (int64_t)wm_fdtd_offset(layout, -1, padded->first),
                                     .row = layout->strides[1],
                                     .plane = layout->strides[2],
                                     .points = (int64_t)wm_fdtd_box_count(padded)};
    for (int axis = 0, start = 0; axis < 3; start += 2 * subdomain->box.size[axis++]) {
        subdomain->box.size[axis] = padded->end[axis] - padded->first[axis];
        subdomain->box.sample_start[axis] = start;
    }
    subdomain->items = (size_t)subdomain->box.points * (size_t)lattice->plan->electric_count;
}

static size_t length_of(const wm_medium *medium, const wm_fdtd_plan *fields, int local,
                        wm_medium_array array) {
    const wm_coupling_plan *plan = medium->lattice->plan;
    const wm_medium_subdomain *subdomain = &medium->subdomains[local];
    switch (array) {
    case WM_MEDIUM_SAMPLES:
        return SAMPLE_NUMBERS *
               (size_t)(subdomain->box.size[0] + subdomain->box.size[1] + subdomain->box.size[2]);
    case WM_MEDIUM_CONSTANTS:
        return (size_t)plan->pole_count * sizeof(wm_liquid_pole) / sizeof(double);
    case WM_MEDIUM_GROUND:
        return 2 * subdomain->items;
    case WM_MEDIUM_GAINS:
    case WM_MEDIUM_DAMPINGS:
        return subdomain->items;
    case WM_MEDIUM_DRIVES:
        return (size_t)plan->pole_count * subdomain->items;
    case WM_MEDIUM_FILLS:
        return plan->coupling->shows_fill ? fields->shares[local].layout.cell_values : 0;
    default:
        return plan->heats ? 2 * subdomain->items : 0;
    }
}

static wm_status require_memory(wm_medium *medium, const wm_fdtd_plan *fields, int local) {
    const wm_coupling_plan *plan = medium->lattice->plan;
    const double size = (double)wm_type_size(fields->grid.precision);
    // The patch and its messages, and about as much again on the particles' side.
    const double patch =
        (double)wm_fdtd_box_count(&medium->patches.boxes[plan->partitions->first + local]) *
        (double)(WM_MAX(wm_liquid_channels(plan), wm_power_channels(plan)) * sizeof(uint64_t));
    double bytes = 4 * patch + size * medium->excitation_count * (1 + plan->pole_count) *
                                   (double)medium->subdomains[local].items;
    double largest = patch;
    for (int array = 0; array < WM_MEDIUM_ARRAYS; array++) {
        const double own = size * (double)length_of(medium, fields, local, (wm_medium_array)array);
        bytes += own;
        largest = fmax(largest, own);
    }
    medium->bytes += bytes;
    return wm_partitions_require_memory(
        plan->partitions, local, bytes + fields->shares[local].bytes, largest,
        plan->coupling->liquid.domain_where,
        "give the liquid a smaller 'sph.domain', or use wider cells or more devices");
}

wm_status wm_medium_plan(const wm_lattice *lattice, const wm_fdtd_plan *fields, wm_arena *arena,
                         wm_medium *medium) {
    const wm_partitions *partitions = lattice->plan->partitions;
    const wm_fdtd_box whole = wm_fdtd_all_points(&fields->grid);
    *medium = (wm_medium){.lattice = lattice,
                          .fill = {"fill", "1", NULL},
                          .excitation_count = 1 + fields->fdtd->scene.circuit.extra_excitations};
    WM_TAKE(arena, medium->patches.boxes, partitions->count);
    WM_TAKE(arena, medium->totals, partitions->local_count);
    WM_TAKE(arena, medium->fill.buffers, partitions->local_count);
    WM_TAKE(arena, medium->subdomains, partitions->local_count);
    wm_fdtd_box cells;
    wm_cells_find(lattice, &fields->grid, &whole, &cells, &medium->lit);
    for (int partition = 0; partition < partitions->count; partition++) {
        const wm_fdtd_box own = wm_fdtd_partition_box(&fields->decomposition, partition);
        wm_cells_find(lattice, &fields->grid, &own, &cells, &medium->patches.boxes[partition]);
    }
    for (int local = 0; local < partitions->local_count; local++) {
        plan_subdomain(lattice, fields, local, &medium->subdomains[local]);
        WM_TRY(require_memory(medium, fields, local));
    }
    return WM_OK;
}

static wm_status start_program(const wm_medium *medium, const wm_fdtd_plan *fields, int local) {
    const wm_coupling_plan *plan = medium->lattice->plan;
    WM_SCOPED(wm_text_free) wm_text source = {0};
    wm_text_print(&source, "#define DIMENSIONS %d\n#define LANES %d\n", fields->grid.dimensions,
                  fields->shares[local].layout.lanes);
    WM_TRY(wm_coupling_begin_source(plan, &source));
    WM_TRY(wm_source_append(&source, "fdtd/update/lanes.cl"));
    WM_TRY(wm_source_append(&source, "coupling/medium.cl"));
    return wm_program_start(plan->partitions->devices[local], "coupling of fields", &source,
                            fields->grid.precision, &medium->subdomains[local].program);
}

static wm_status create_zeros(wm_device *device, wm_type type, size_t count, wm_buffer **buffer) {
    WM_TRY(wm_buffer_create(device, "liquid on the grid", type, count, buffer));
    return wm_buffer_zero(*buffer, 0, count);
}

static wm_status upload_samples(const wm_medium *medium, const wm_fdtd_grid *grid,
                                const wm_medium_subdomain *subdomain) {
    wm_buffer *buffer = subdomain->arrays[WM_MEDIUM_SAMPLES];
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    double *samples = NULL;
    WM_TAKE(&scratch, samples, wm_buffer_count(buffer));
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++)
        wm_cells_sample(medium->lattice, grid, axis, &subdomain->padded, &subdomain->cells,
                        samples + (size_t)subdomain->box.sample_start[axis] * SAMPLE_NUMBERS / 2);
    return wm_fdtd_write_reals(buffer, 0, wm_buffer_count(buffer), samples);
}

// A plane at a time.
static wm_status upload_ground(const wm_fdtd_plan *fields, const wm_medium_subdomain *subdomain) {
    const size_t plane_values = 2 * (size_t)subdomain->box.size[0] * (size_t)subdomain->box.size[1];
    wm_fdtd_sampler sampler;
    double *ground = NULL;
    size_t written = 0;
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    WM_TRY(wm_fdtd_sampler_open(&fields->scenes[WM_FDTD_MAIN], &scratch, &sampler));
    WM_TAKE(&scratch, ground, plane_values);
    WM_FOR_COMPONENTS (component, fields->grid.components & WM_FDTD_ELECTRIC_MASK) {
        for (int z = subdomain->cells.first[2]; z < subdomain->cells.end[2]; z++, written += plane_values) {
            for (int y = subdomain->cells.first[1]; y < subdomain->cells.end[1]; y++) {
                const wm_fdtd_box row = {{subdomain->cells.first[0], y, z},
                                         {subdomain->cells.end[0], y + 1, z + 1}};
                wm_cells_ground(&sampler, component, &row,
                                ground + 2 * wm_fdtd_box_place(&subdomain->padded, row.first) % plane_values);
            }
            WM_TRY(wm_fdtd_write_reals(subdomain->arrays[WM_MEDIUM_GROUND], written, plane_values, ground));
        }
    }
    return WM_OK;
}

static wm_status open_subdomain(wm_medium *medium, const wm_fdtd_plan *fields, int local) {
    const wm_coupling_plan *plan = medium->lattice->plan;
    wm_device *device = plan->partitions->devices[local];
    wm_medium_subdomain *subdomain = &medium->subdomains[local];
    const wm_type precision = fields->grid.precision;
    for (int array = 0; array < WM_MEDIUM_ARRAYS; array++)
        WM_TRY(create_zeros(device, precision, length_of(medium, fields, local, (wm_medium_array)array),
                            &subdomain->arrays[array]));
    medium->fill.buffers[local] = subdomain->arrays[WM_MEDIUM_FILLS];
    for (struct wm_medium_state *state = subdomain->states;
         state < subdomain->states + medium->excitation_count; state++) {
        WM_TRY(create_zeros(device, precision, subdomain->items, &state->previous));
        WM_TRY(create_zeros(device, precision, (size_t)plan->pole_count * subdomain->items,
                            &state->polarisations));
    }
    WM_TRY(create_zeros(device, WM_U64, (size_t)TOTALS * WM_EXACT_SUM_WORDS, &medium->totals[local]));
    WM_TRY(wm_fdtd_write_reals(subdomain->arrays[WM_MEDIUM_CONSTANTS], 0,
                               wm_buffer_count(subdomain->arrays[WM_MEDIUM_CONSTANTS]),
                               (const double *)plan->poles));
    if (subdomain->items == 0)
        return WM_OK;
    WM_TRY(upload_samples(medium, &fields->grid, subdomain));
    return upload_ground(fields, subdomain);
}

wm_status wm_medium_open(wm_medium *medium, const wm_fdtd_plan *fields, wm_arena *arena) {
    for (int local = 0; local < medium->lattice->plan->partitions->local_count; local++) {
        WM_TAKE(arena, medium->subdomains[local].states, medium->excitation_count);
        WM_TRY(start_program(medium, fields, local));
        WM_TRY(open_subdomain(medium, fields, local));
    }
    return wm_patches_open(medium->lattice, arena, &medium->patches);
}

void wm_medium_close(wm_medium *medium) {
    for (int local = 0; medium->subdomains && local < medium->lattice->plan->partitions->local_count;
         local++) {
        const wm_medium_subdomain *subdomain = &medium->subdomains[local];
        for (int array = 0; array < WM_MEDIUM_ARRAYS; array++)
            wm_buffer_destroy(subdomain->arrays[array]);
        for (int excitation = 0; subdomain->states && excitation < medium->excitation_count; excitation++) {
            wm_buffer_destroy(subdomain->states[excitation].previous);
            wm_buffer_destroy(subdomain->states[excitation].polarisations);
        }
        wm_buffer_destroy(medium->totals[local]);
    }
    wm_patches_close(medium->lattice, &medium->patches);
}

static wm_range range_of_vectors(const wm_medium_subdomain *subdomain, const wm_fdtd_subdomain *grid) {
    const size_t rows = (size_t)subdomain->box.size[1], planes = (size_t)subdomain->box.size[2];
    if (grid->tuning->whole_rows)
        return (wm_range){{1, rows, planes}, {1, 1, 1}};
    return (wm_range){{(size_t)(subdomain->box.size[0] / grid->layout->lanes), rows, planes},
                      {GROUP_WIDTH, GROUP_ROWS, 1}};
}

#define BOX(subdomain) WM_VALUE("box", &(subdomain)->box, sizeof(wm_medium_box))
#define ARRAY(name, subdomain, array) WM_BUFFER(name, (subdomain)->arrays[WM_MEDIUM_##array])
#define ELECTRIC_FIELD(grid)                                                                                 \
    WM_BUFFER("Ex", (grid)->arrays[WM_EX]), WM_BUFFER("Ey", (grid)->arrays[WM_EY]),                          \
        WM_BUFFER("Ez", (grid)->arrays[WM_EZ])

static wm_status polarise(const wm_fdtd_term *term, wm_fdtd_solver *solver) {
    wm_medium *medium = term->context;
    if (!medium->is_laid)
        return WM_OK;
    const wm_coupling_plan *plan = medium->lattice->plan;
    const int excitation = solver->plan->scenes[solver->scene].excitation;
    const bool samples = plan->heats && excitation == 0 && solver->step % medium->stride == 0;
    double sine = 0, cosine = 0;
    if (samples) {
        const double turns = plan->frequency * plan->time_step * (double)solver->step;
        sincos(2 * WM_PI * (turns - round(turns)), &sine, &cosine);
        medium->moments[0] += cosine * cosine;
        medium->moments[1] += cosine * sine;
        medium->moments[2] += sine * sine;
    }
    for (int local = 0; local < solver->local_count; local++) {
        const wm_medium_subdomain *subdomain = &medium->subdomains[local];
        if (subdomain->items > 0)
            WM_COUPLING_RUN(subdomain->program, "liquid_current",
                            range_of_vectors(subdomain, &solver->subdomains[local]),
                            ELECTRIC_FIELD(&solver->subdomains[local]), BOX(subdomain),
                            ARRAY("constants", subdomain, CONSTANTS), ARRAY("gains", subdomain, GAINS),
                            ARRAY("dampings", subdomain, DAMPINGS), ARRAY("drives", subdomain, DRIVES),
                            WM_BUFFER("previous", subdomain->states[excitation].previous),
                            WM_BUFFER("polarisations", subdomain->states[excitation].polarisations),
                            WM_UNSIGNED("samples_phasor", samples), WM_REAL("cosine", cosine),
                            WM_REAL("sine", sine), ARRAY("transforms", subdomain, TRANSFORMS));
    }
    return WM_OK;
}

static wm_status clear(wm_buffer *buffer) {
    return wm_buffer_zero(buffer, 0, wm_buffer_count(buffer));
}

static wm_status lay_subdomain(const wm_medium *medium, int local) {
    const wm_coupling_plan *plan = medium->lattice->plan;
    const wm_medium_subdomain *subdomain = &medium->subdomains[local];
    const wm_lattice_patch patch = wm_lattice_patch_of(medium->lattice, &medium->patches, local);
    const wm_argument nodes = WM_VALUE("patch", &patch, sizeof patch),
                      sums = WM_BUFFER("sums", medium->patches.parts[local].sums);
    WM_COUPLING_RUN(subdomain->program, "transfer_material", wm_range_of(subdomain->items), BOX(subdomain),
                    ARRAY("samples", subdomain, SAMPLES), nodes, sums, ARRAY("ground", subdomain, GROUND),
                    ARRAY("constants", subdomain, CONSTANTS),
                    WM_REAL("half_turn", WM_PI * plan->frequency * plan->time_step),
                    ARRAY("gains", subdomain, GAINS), ARRAY("dampings", subdomain, DAMPINGS),
                    ARRAY("drives", subdomain, DRIVES), ARRAY("losses", subdomain, LOSSES));
    if (plan->coupling->shows_fill)
        WM_COUPLING_RUN(subdomain->program, "transfer_fill", wm_range_of((size_t)subdomain->box.points),
                        BOX(subdomain), ARRAY("samples", subdomain, SAMPLES), nodes, sums,
                        ARRAY("fills", subdomain, FILLS));
    WM_TRY(clear(subdomain->arrays[WM_MEDIUM_TRANSFORMS]));
    return clear(subdomain->arrays[WM_MEDIUM_AMPLITUDES]);
}

static wm_status begin_scene(const wm_medium *medium, const wm_fdtd_solver *solver) {
    for (int local = 0; local < solver->local_count; local++) {
        const wm_medium_subdomain *subdomain = &medium->subdomains[local];
        const struct wm_medium_state *state =
            &subdomain->states[solver->plan->scenes[solver->scene].excitation];
        if (subdomain->items > 0)
            WM_COUPLING_RUN(subdomain->program, "liquid_begin",
                            range_of_vectors(subdomain, &solver->subdomains[local]),
                            ELECTRIC_FIELD(&solver->subdomains[local]), BOX(subdomain),
                            WM_BUFFER("previous", state->previous));
        WM_TRY(clear(state->polarisations));
    }
    return WM_OK;
}

static bool holds_liquid(const wm_fdtd_plan *plan, int scene) {
    return scene == WM_FDTD_MAIN || plan->scenes[scene].excitation > 0;
}

void wm_medium_join(wm_medium *medium, const wm_fdtd_insides *fields) {
    static const wm_fdtd_term_type liquid = {.name = "liquid", .apply = polarise};
    medium->is_laid = false;
    for (int scene = 0; scene < fields->plan->scene_count; scene++)
        if (holds_liquid(fields->plan, scene))
            wm_fdtd_solver_add_term(&fields->solvers[scene], &liquid, medium);
}

wm_status wm_medium_lay(wm_medium *medium, const wm_fdtd_insides *fields) {
    medium->is_laid = true;
    memset(medium->moments, 0, sizeof medium->moments);
    for (int local = 0; local < fields->solvers->local_count; local++)
        WM_TRY(lay_subdomain(medium, local));
    for (int scene = 0; scene < fields->plan->scene_count; scene++)
        if (holds_liquid(fields->plan, scene))
            WM_TRY(begin_scene(medium, &fields->solvers[scene]));
    return WM_OK;
}

wm_status wm_medium_measure(wm_medium *medium, const double fit[3], wm_medium_absorption *absorption) {
    const wm_partitions *partitions = medium->lattice->plan->partitions;
    for (int local = 0; local < partitions->local_count; local++) {
        const wm_medium_subdomain *subdomain = &medium->subdomains[local];
        WM_COUPLING_RUN(subdomain->program, "liquid_absorption",
                        wm_summing_range(partitions->devices[local], subdomain->items),
                        WM_SIGNED("count", subdomain->items), ARRAY("losses", subdomain, LOSSES),
                        WM_REAL("fit_cosine", fit[0]), WM_REAL("fit_mixed", fit[1]),
                        WM_REAL("fit_sine", fit[2]), ARRAY("transforms", subdomain, TRANSFORMS),
                        ARRAY("amplitudes", subdomain, AMPLITUDES),
                        WM_BUFFER("totals", medium->totals[local]));
    }
    memset(medium->moments, 0, sizeof medium->moments);
    double totals[TOTALS];
    WM_TRY(wm_fdtd_total(partitions->ranks, medium->totals, partitions->local_count, TOTALS, totals));
    *absorption = (wm_medium_absorption){totals[0], totals[1], totals[2]};
    return WM_OK;
}

wm_status wm_medium_spread(wm_medium *medium, const wm_medium_absorption *absorption) {
    WM_TRY(wm_patches_clear(medium->lattice, &medium->patches, wm_power_channels(medium->lattice->plan)));
    for (int local = 0; absorption->power > 0 && local < medium->lattice->plan->partitions->local_count;
         local++) {
        const wm_medium_subdomain *subdomain = &medium->subdomains[local];
        const wm_lattice_patch patch = wm_lattice_patch_of(medium->lattice, &medium->patches, local);
        WM_COUPLING_RUN(subdomain->program, "transfer_power", wm_range_of(subdomain->items), BOX(subdomain),
                        ARRAY("samples", subdomain, SAMPLES), WM_VALUE("patch", &patch, sizeof patch),
                        ARRAY("losses", subdomain, LOSSES), ARRAY("amplitudes", subdomain, AMPLITUDES),
                        WM_REAL("total_power", absorption->power),
                        WM_REAL("total_lossiness", absorption->lossiness),
                        WM_BUFFER("sums", medium->patches.parts[local].sums));
    }
    return WM_OK;
}
