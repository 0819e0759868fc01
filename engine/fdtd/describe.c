#include "engine/fdtd/describe.h"

#include "engine/fdtd/plan/memory.h"
#include "engine/util/number_text.h"

#include <math.h>

static void describe_grading(const wm_fdtd_grid *grid, int direction, wm_text *text) {
    const wm_fdtd_axis *axis = &grid->axes[direction];
    double ratio = 1, narrowest_at = axis->min;
    for (int cell = axis->cells - axis->layers[1] - 1; cell >= axis->layers[0]; cell--) {
        const double width = wm_fdtd_width(grid, direction, cell + 0.5),
                     before = wm_fdtd_width(grid, direction, cell - 0.5);
        ratio = fmax(ratio, fmax(width / before, before / width));
        narrowest_at = width < axis->spacing * (1 + 1e-6) ? axis->nodes[cell] : narrowest_at;
    }
    wm_text_print(text,
                  "     graded: neighbours differ by a factor of up to %.3g; the narrowest cell starts at %c "
                  "= %.6g m\n",
                  ratio, "xyz"[direction], narrowest_at);
}

static void describe_components(const char *label, unsigned components, wm_text *text) {
    wm_text_print(text, "%s", label);
    WM_FOR_COMPONENTS (component, components)
        wm_text_print(text, " %s", wm_component_name(component));
    wm_text_print(text, "\n");
}

static void describe_grid(const wm_fdtd_grid *grid, wm_text *text) {
    static const char *const sides[] = {"pml", "pec", "pmc", "periodic"};
    describe_components("fields:", grid->components, text);
    wm_text_print(text, "cells: %" PRId64 ", absorbing layers included\n", wm_fdtd_cell_count(grid));
    for (int direction = 0; direction < grid->dimensions; direction++) {
        const wm_fdtd_axis *axis = &grid->axes[direction];
        wm_text_print(text, "  %c: %d of %.6g", "xyz"[direction], axis -> cells, axis -> spacing);
        if (axis->nodes)
            wm_text_print(text, " to %.6g", axis->widest);
        wm_text_print(text, " m, from %s to %s", sides[axis->sides[0]], sides[axis->sides[1]]);
        if (axis->layers[0] + axis->layers[1] > 0)
            wm_text_print(text, " (%d absorbing)", axis->layers[0] + axis->layers[1]);
        wm_text_print(text, "\n");
        if (axis->nodes)
            describe_grading(grid, direction, text);
        if (axis->mirrored)
            wm_text_print(text, "     a %s mirror at %c = %.6g m leaves %d of them\n", sides[axis->mirror],
                          "xyz"[direction], (axis->min + axis->max) / 2, axis->cells - axis->first);
        if (axis->wavenumber != 0)
            wm_text_print(text, "     a Bloch wave turns %.6g times in a period, so the fields are complex\n",
                          wm_fdtd_period_angle(axis) / (2 * WM_PI));
    }
}

static void describe_rounding(const wm_fdtd_plan *plan, wm_text *text) {
    for (int direction = 0; direction < plan->grid.dimensions; direction++) {
        const wm_fdtd_axis *axis = &plan->grid.axes[direction];
        if (axis->nodes)
            continue;
        const double length = (axis->cells - axis->layers[0] - axis->layers[1]) * axis->spacing;
        if (fabs(axis->spacing / plan->fdtd->spacing.value - 1) > 1e-9)
            wm_text_print(text,
                          "rounded: the spacing along %c is %.6g m, so that whole cells fill the domain\n",
                          "xyz"[direction], axis -> spacing);
        if (fabs(length - (axis->max - axis->min)) > 1e-6 * axis->spacing)
            wm_text_print(text, "rounded: the domain along %c is %.6g m long, to hold whole cells\n",
                          "xyz"[direction], length);
    }
}

static void describe_time(const wm_fdtd_plan *plan, wm_text *text) {
    const double step = plan->grid.time_step;
    wm_text_print(text, "time step: %.6g s, %.3g of the stability limit; %.0f steps to the end\n", step,
                  step / plan->stability_limit, ceil(plan->context.description->time.end.value / step));
    if (isfinite(plan->sources_end))
        wm_text_print(text, "the sources end at %.4g s\n", plan->sources_end);
    if (plan->fdtd->has_reference)
        wm_text_print(text, "a reference scene runs alongside, on a grid of its own\n");
    if (plan->fdtd->scene.circuit.extra_excitations > 0)
        wm_text_print(text, "%d ports are driven, each on a grid of its own\n",
                      plan->fdtd->scene.circuit.extra_excitations + 1);
}

static void describe_partitions(const wm_fdtd_plan *plan, wm_text *text) {
    const wm_fdtd_decomposition *decomposition = &plan->decomposition;
    if (plan->context.partitions->count == 1)
        return;
    wm_text_print(text, "partitions: %d x %d x %d", decomposition->counts[0], decomposition->counts[1],
                  decomposition->counts[2]);
    for (int axis = 0; axis < 3; axis++)
        for (int cut = 1; cut < decomposition->counts[axis]; cut++) {
            if (cut == 1)
                wm_text_print(text, "; %c is cut at cell", "xyz"[axis]);
            wm_text_print(text, "%s %d", cut > 1 ? "," : "", decomposition->cuts[axis][cut]);
        }
    size_t most = 0;
    for (int partition = 0; partition < plan->context.partitions->count; partition++)
        most = WM_MAX(most, wm_fdtd_halo_values(plan, partition));
    const int sets = plan->scene_count * (wm_fdtd_is_complex(&plan->grid) ? 2 : 1);
    wm_text_print(text, "\nexchange: at most %s from a partition",
                  wm_bytes_format((double)(most * wm_type_size(plan->grid.precision)) * sets).characters);
    if (plan->halo_depth > 1)
        wm_text_print(text, " every %d steps\n", plan->halo_depth);
    else
        wm_text_print(text, " in each step\n");
}

static void describe_currents(const wm_fdtd_case *fdtd, const wm_stage *stage, wm_text *text) {
    const bool electric = stage->group == WM_FDTD_ELECTRIC_GROUP;
    bool driven = false;
    for (const wm_fdtd_source_case *spec = fdtd->sources; spec < fdtd->sources + fdtd->source_count; spec++)
        driven |= wm_fdtd_source_is_wave(spec) || (spec->component < WM_HX) == electric;
    if (driven)
        wm_text_print(text, "  kernel on grid: %s_currents\n", electric ? "electric" : "magnetic");
}

static void describe_terms(const wm_fdtd_solver *solver, bool magnetic, wm_text *text) {
    WM_FOR_EACH_TERM(term, &solver->terms) {
        if (term->acts && term->type->magnetic == magnetic)
            wm_text_print(text, "  material term: %s\n", term->type->name);
    }
}

static void describe_metals(const wm_fdtd_geometry *geometry, wm_text *text) {
    if (geometry->cut_step < 1)
        wm_text_print(text,
                      "conductors lie between the nodes, so the stability limit is %.3g of the grid's\n",
                      geometry->cut_step);
    for (int material = 0; material < geometry->material_count; material++) {
        bool kinds[2] = {false, false};
        for (const wm_fdtd_solid *solid = geometry->solids; solid < geometry->solids + geometry->solid_count;
             solid++)
            kinds[solid->leak != NULL] |= solid->material == material;
        for (int leaks = 0; leaks < 2 && geometry->materials[material].metal; leaks++)
            if (kinds[leaks])
                wm_text_print(text, "'%s' %s\n", geometry->materials[material].metal->name,
                              leaks ? "is a wall thinner than a cell, which lets some field through"
                                    : "has a surface impedance, and no field inside");
    }
}

static void describe_step(const wm_fdtd_solver *solver, wm_text *text) {
    const wm_fdtd_plan *plan = solver->plan;
    wm_text_print(text, "schedule:\n");
    describe_terms(solver, true, text);
    describe_currents(plan->fdtd, &plan->context.scheme->stages[0], text);
    wm_text_print(text, "  faraday and ampere run %s, %d cells to a vector; ghosts of H are updated%s\n",
                  plan->shares->tuning.tiled   ? "as one kernel of several steps"
                  : plan->shares->tuning.fused ? "as one fused kernel"
                                               : "as two passes in place",
                  plan->shares->tuning.lanes,
                  wm_fdtd_halo_components(plan) > WM_FDTD_ELECTRIC_MASK ? " and exchanged"
                                                                        : ", not exchanged");
    describe_currents(plan->fdtd, &plan->context.scheme->stages[1], text);
    describe_terms(solver, false, text);
    describe_components("  halo of grid:", wm_fdtd_halo_components(plan), text);
}

wm_status wm_fdtd_describe(const wm_fdtd_solver *solver, double probe_bytes, double map_bytes,
                           wm_text *text) {
    const wm_fdtd_plan *plan = solver->plan;
    wm_fdtd_memory memory;
    WM_TRY(wm_fdtd_predict_memory(plan, probe_bytes, map_bytes, &memory));
    describe_grid(&plan->grid, text);
    describe_rounding(plan, text);
    describe_metals(&plan->scenes[WM_FDTD_MAIN], text);
    describe_time(plan, text);
    wm_text_print(text, "device memory: %s for the grid (%.1f bytes a cell) and %s for spectra\n",
                  wm_bytes_format(memory.grid).characters,
                  memory.grid / (double)wm_fdtd_cell_count(&plan->grid),
                  wm_bytes_format(memory.spectra).characters);
    wm_text_print(text, "host memory: about %s%s\n", wm_bytes_format(memory.host).characters,
                  wm_device_describe(plan->context.partitions->devices[0])->shares_host_memory
                      ? ", the device's included"
                      : "");
    describe_partitions(plan, text);
    describe_step(solver, text);
    return wm_text_status(text);
}
