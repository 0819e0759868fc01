#include "engine/core/calc_files.h"
#include "engine/fdtd/user/state.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

// The reals of an `axis_entry` in kernels/fdtd/user/user.cl.
enum { ENTRY_POSITIONS = 0, ENTRY_WEIGHTS = 2, ENTRY_REALS = 6 };
enum { FIXED_ARGUMENTS = 10 };

// E stays 0 on an electric wall.
static wm_fdtd_box free_box_of(const wm_fdtd_subdomain *subdomain, const wm_fdtd_user_site *site) {
    const wm_fdtd_grid *grid = &subdomain->plan->grid;
    wm_fdtd_box box = wm_fdtd_own_places(subdomain, site->between);
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++)
        if (!(site->between >> axis & 1) && !wm_fdtd_is_periodic(grid, axis) &&
            grid->axes[axis].sides[0] != WM_FDTD_PMC)
            box.first[axis] = WM_MAX(box.first[axis], 1);
    return box;
}

// The table lists the partition's own indices along x, then y, then z.
static wm_fdtd_user_range range_of(const wm_fdtd_layout *layout, const wm_fdtd_box *box) {
    wm_fdtd_user_range range = {.origin = (int64_t)wm_fdtd_offset(layout, -1, box->first),
                                .row = layout->strides[1],
                                .plane = layout->strides[2]};
    for (int axis = 0, start = 0; axis < 3; axis++) {
        range.size[axis] = WM_MAX(box->end[axis] - box->first[axis], 0);
        range.table_start[axis] = start + box->first[axis] - layout->own.first[axis];
        start += layout->own.end[axis] - layout->own.first[axis];
    }
    return range;
}

static double place_at(const wm_fdtd_grid *grid, int axis, int index, unsigned is_between) {
    return axis < grid->dimensions ? wm_fdtd_position(grid, axis, index + 0.5 * is_between) : 0;
}

// Along an axis, its own component of E lies between the nodes, and that of H on them. All components of one
// kind have the same symmetry at a wall.
static void fill_entry(const wm_fdtd_grid *grid, int axis, int index, double entry[ENTRY_REALS]) {
    for (int between = 0; between < 2; between++) {
        entry[ENTRY_POSITIONS + between] = place_at(grid, axis, index, (unsigned)between);
        if (axis >= grid->dimensions || (between && index == grid->axes[axis].cells))
            continue;
        const wm_fdtd_taps taps =
            wm_fdtd_taps_at(grid, (between ? WM_HX : WM_EX) + axis, axis, index + 0.5 * between);
        for (int tap = 0; tap < 2; tap++)
            entry[ENTRY_WEIGHTS + 2 * between + (taps.index[tap] >= index + between)] += taps.weight[tap];
    }
}

static wm_status upload_table(wm_fdtd_subdomain *subdomain, wm_arena *arena, wm_buffer **buffer) {
    const wm_fdtd_box *own = &subdomain->layout->own;
    size_t count = 0;
    for (int axis = 0; axis < 3; axis++)
        count += (size_t)(own->end[axis] - own->first[axis]);
    double *table = NULL;
    WM_TAKE(arena, table, count * ENTRY_REALS);
    double *entry = table;
    for (int axis = 0; axis < 3; axis++)
        for (int index = own->first[axis]; index < own->end[axis]; index++, entry += ENTRY_REALS)
            fill_entry(&subdomain->plan->grid, axis, index, entry);
    return wm_fdtd_upload_reals(subdomain, "calcs' axes", count * ENTRY_REALS, table, buffer);
}

// `plane` has room for one plane of the array.
static wm_status fill_array(const wm_fdtd_user *user, const wm_fdtd_subdomain *subdomain,
                            const wm_fdtd_user_site *site, const wm_fdtd_user_array *array, double *plane,
                            wm_buffer *buffer) {
    const wm_property_case *property = &user->context.user->properties[array->property];
    const wm_expression *initial = property->initial->along[array->axis];
    const wm_fdtd_grid *grid = &user->plan->grid;
    const wm_fdtd_box box = wm_fdtd_own_places(subdomain, site->between);
    for (int k = box.first[2]; initial && wm_fdtd_box_count(&box) > 0 && k < box.end[2]; k++) {
        const wm_fdtd_box slice = {{box.first[0], box.first[1], k}, {box.end[0], box.end[1], k + 1}};
        const size_t first = wm_fdtd_offset(subdomain->layout, -1, slice.first);
        size_t last = 0;
        WM_FOR_EACH_INDEX(index, slice) {
            double place[3];
            for (int axis = 0; axis < 3; axis++)
                place[axis] = place_at(grid, axis, index[axis], site->between >> axis & 1);
            last = wm_fdtd_offset(subdomain->layout, -1, index) - first;
            plane[last] = wm_expression_value(initial, place, 0);
            if (!(fabs(plane[last]) <= (grid->precision == WM_F32 ? FLT_MAX : DBL_MAX)))
                return wm_refuse_at(property->where, "the initial '%s' is not finite at x = %g m, y = %g m",
                                    property->name, place[0], place[1]);
        }
        WM_TRY(wm_fdtd_write_reals(buffer, first, last + 1, plane));
    }
    return WM_OK;
}

static wm_status open_subdomain(const wm_fdtd_user *user, int local, const wm_text *source) {
    wm_fdtd_subdomain *subdomain = &user->solver->subdomains[local];
    wm_fdtd_user_subdomain *own = &user->subdomains[local];
    WM_TRY(wm_program_start(subdomain->device, "calcs on the grid", source, user->plan->grid.precision,
                            &own->program));
    const size_t values = subdomain->layout->cell_values;
    const wm_numbers *constants = &user->context.constants;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    double *plane = NULL;
    WM_TAKE(&arena, plane, subdomain->layout->shape.cells.plane * subdomain->layout->lanes);
    WM_TRY(upload_table(subdomain, &arena, &own->table));
    WM_TRY(wm_fdtd_upload_reals(subdomain, "constants", WM_MAX(constants->count, 1),
                                constants->count > 0 ? constants->items : plane, &own->constants));
    WM_TRY(wm_fdtd_upload(subdomain, "calcs' fault", WM_U32, 1, NULL, &own->fault));
    for (int kind = 0; kind < user->site_count; kind++) {
        const wm_fdtd_user_site *site = &user->sites[kind];
        if (site->component >= 0)
            WM_TRY(wm_fdtd_upload_reals(subdomain, "changed field", values, NULL, &own->new_fields[kind]));
        for (const wm_fdtd_user_array *array = user->arrays; array < user->arrays + user->array_count;
             array++) {
            wm_buffer **buffers = array->values[kind].buffers;
            WM_TRY(buffers ? wm_fdtd_upload_reals(subdomain, "property", values, NULL, &buffers[local])
                           : WM_OK);
            WM_TRY(buffers ? fill_array(user, subdomain, site, array, plane, buffers[local]) : WM_OK);
        }
    }
    return WM_OK;
}

wm_status wm_fdtd_user_open(wm_fdtd_user *user) {
    if (!user)
        return WM_OK;
    WM_TAKE(&user->plan->arena, user->subdomains, user->solver->local_count);
    WM_SCOPED(wm_text_free) wm_text source = {0};
    WM_TRY(wm_fdtd_user_write(user, &source));
    for (int local = 0; local < user->solver->local_count; local++)
        WM_TRY(open_subdomain(user, local, &source));
    return wm_fdtd_user_probes_open(user);
}

static wm_status launch(const wm_fdtd_user_subdomain *own, const char *name, const wm_fdtd_user_range *range,
                        const wm_argument *arguments, size_t count) {
    wm_kernel *kernel = NULL;
    WM_TRY(wm_program_kernel(own->program, name, &kernel));
    const wm_range items = {.items = {(size_t)range->size[0], (size_t)range->size[1], (size_t)range->size[2]},
                            .group = {32, 4, 1}};
    return range->size[1] > 0 && range->size[2] > 0 ? wm_kernel_launch(kernel, items, arguments, count)
                                                    : WM_OK;
}

static wm_status run_site(const wm_fdtd_user *user, int local, int kind) {
    const wm_fdtd_plan *plan = user->plan;
    const wm_fdtd_subdomain *subdomain = &user->solver->subdomains[local];
    const wm_fdtd_user_subdomain *own = &user->subdomains[local];
    const wm_fdtd_box box = wm_fdtd_own_places(subdomain, user->sites[kind].between);
    const wm_fdtd_user_range range = range_of(subdomain->layout, &box);
    wm_argument arguments[FIXED_ARGUMENTS + WM_COMPONENTS + WM_FDTD_USER_ARRAYS] = {
        WM_VALUE("range", &range, sizeof range),
        WM_BUFFER("table", own->table),
        WM_BUFFER("constants", own->constants),
        WM_REAL("time", plan->context.clock->time),
        WM_REAL("time_step", plan->grid.time_step),
        WM_UNSIGNED("has_stepped", plan->context.clock->step > 0),
        WM_REAL("electric_unit", wm_fdtd_unit_of(plan, WM_EX)),
        WM_REAL("magnetic_unit", wm_fdtd_unit_of(plan, WM_HX)),
        WM_BUFFER("fault", own->fault),
        WM_BUFFER("new_field", own->new_fields[kind])};
    size_t count = FIXED_ARGUMENTS;
    WM_FOR_COMPONENTS (component, user->read_components)
        arguments[count++] = WM_BUFFER(wm_component_name(component), subdomain->arrays[component]);
    for (int index = 0; index < user->array_count; index++)
        if (user->arrays[index].values[kind].buffers)
            arguments[count++] =
                WM_BUFFER(user->arrays[index].parameter, user->arrays[index].values[kind].buffers[local]);
    return launch(own, user->sites[kind].name, &range, arguments, count);
}

static wm_status take_new_field(const wm_fdtd_user *user, int local, int kind) {
    const wm_fdtd_subdomain *subdomain = &user->solver->subdomains[local];
    const wm_fdtd_box box = free_box_of(subdomain, &user->sites[kind]);
    const wm_fdtd_user_range range = range_of(subdomain->layout, &box);
    const wm_argument arguments[] = {WM_VALUE("range", &range, sizeof range),
                                     WM_BUFFER("from", user->subdomains[local].new_fields[kind]),
                                     WM_BUFFER("field", subdomain->arrays[user->sites[kind].component])};
    return launch(&user->subdomains[local], "take_new_field", &range, arguments, WM_COUNT(arguments));
}

wm_status wm_fdtd_user_advance(wm_fdtd_user *user) {
    if (!user)
        return WM_OK;
    bool changes_fields = false;
    if (user->read_components)
        WM_TRY(wm_fdtd_halo_finish(&user->solver->halo));
    for (int local = 0; user->context.user->calc_count > 0 && local < user->solver->local_count; local++) {
        for (int kind = 0; kind < user->site_count; kind++)
            WM_TRY(run_site(user, local, kind));
        for (int kind = 0; kind < user->site_count; kind++)
            if (user->sites[kind].component >= 0) {
                WM_TRY(take_new_field(user, local, kind));
                changes_fields = true;
            }
    }
    if (changes_fields)
        WM_TRY(wm_fdtd_solver_exchange(user->solver));
    return wm_fdtd_user_probes_sample(user);
}

wm_status wm_fdtd_user_drain(wm_fdtd_user *user) {
    if (!user)
        return WM_OK;
    int32_t calc = 0;
    for (int local = 0; local < user->solver->local_count; local++) {
        uint32_t fault = 0;
        WM_TRY(wm_buffer_read(user->subdomains[local].fault, 0, 1, &fault));
        calc = WM_MAX(calc, (int32_t)fault);
    }
    WM_TRY(wm_ranks_reduce(user->plan->context.partitions->ranks, &calc, 1, WM_I32, WM_MAXIMUM));
    if (calc == 0)
        return WM_OK;
    WM_TRY(wm_calc_check_fault(user->context.user, (uint32_t)calc, user->plan->context.clock->step));
    const wm_calc_case *faulty = user->codes[calc - 1].calc;
    wm_error_set(faulty->where,
                 "calc '%s' got a value that is not finite, by step %" PRId64
                 "; its formulas have no value somewhere, or change too fast for the time step%s",
                 faulty->name, user->plan->context.clock->step,
                 user->plan->grid.precision == WM_F32 ? ", or need 'precision: double'" : "");
    return WM_FAILED;
}

wm_status wm_fdtd_user_archive(const wm_fdtd_archive *archive, wm_fdtd_user *user) {
    for (int kind = 0; user && kind < user->site_count; kind++)
        for (int index = 0; index < user->array_count; index++) {
            const wm_fdtd_node_array *values = &user->arrays[index].values[kind];
            char path[WM_FDTD_PATH_SIZE];
            snprintf(path, sizeof path, "fdtd/properties/%s/%s", user->sites[kind].name,
                     user->arrays[index].name);
            if (values->buffers)
                WM_TRY(wm_fdtd_archive_nodes(archive, path, user->solver->subdomains, values,
                                             user->sites[kind].between));
        }
    return WM_OK;
}

static bool is_in_snapshots(const wm_fdtd_user *user, const wm_fdtd_user_array *array) {
    const wm_snapshot_case *snapshots = &user->plan->context.description->snapshots;
    for (size_t field = 0; field < snapshots->field_count; field++) {
        int axis = 0;
        if (wm_calcs_find_property(user->context.user, snapshots->fields[field], &axis) ==
                &user->context.user->properties[array->property] &&
            (axis < 0 || axis == array->axis))
            return true;
    }
    return snapshots->field_count == 0;
}

wm_status wm_fdtd_user_snapshot(const wm_fdtd_user *user, const wm_fdtd_solver *solver, unsigned components,
                                wm_snapshot_writer *writer) {
    wm_fdtd_node_array extras[WM_FDTD_USER_ARRAYS];
    size_t count = 0;
    for (int index = 0; user && index < user->array_count; index++)
        if (is_in_snapshots(user, &user->arrays[index]))
            extras[count++] = user->arrays[index].values[0];
    return wm_fdtd_snapshot(solver, components, extras, count, writer);
}
