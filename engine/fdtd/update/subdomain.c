#include "engine/fdtd/update/subdomain.h"

#include "engine/case/calcs.h"
#include "engine/fdtd/grid/absorber.h"
#include "engine/fdtd/grid/reals.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FACTOR, DECAY, GAIN, PROFILE_KINDS };
enum { MOST_ARGUMENTS = 2 * WM_FDTD_ARRAYS + 36 + WM_FDTD_TERM_ARGUMENTS * WM_MOST_MATERIAL_TERMS };

wm_status wm_fdtd_upload(wm_fdtd_subdomain *subdomain, const char *name, wm_type type, size_t count,
                         const void *values, wm_buffer **buffer) {
    *buffer = NULL;
    if (count == 0)
        return WM_OK;
    WM_RESERVE(&subdomain->owned, subdomain->owned.count + 1);
    WM_TRY(wm_buffer_create(subdomain->device, name, type, count, buffer));
    subdomain->owned.items[subdomain->owned.count++] = *buffer;
    return values ? wm_buffer_write(*buffer, 0, count, values) : wm_buffer_zero(*buffer, 0, count);
}

wm_status wm_fdtd_write_reals(wm_buffer *buffer, size_t first, size_t count, const double *values) {
    const wm_type type = wm_buffer_type(buffer);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    void *converted = wm_arena_take(&arena, count, wm_type_size(type));
    WM_TRY_MEMORY(converted);
    for (size_t index = 0; index < count; index++)
        wm_real_set(type, converted, index, values[index]);
    return wm_buffer_write(buffer, first, count, converted);
}

wm_status wm_fdtd_read_reals(const wm_buffer *buffer, size_t first, size_t count, double *values) {
    const wm_type type = wm_buffer_type(buffer);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    void *stored = wm_arena_take(&arena, count, wm_type_size(type));
    WM_TRY_MEMORY(stored);
    WM_TRY(wm_buffer_read(buffer, first, count, stored));
    for (size_t index = 0; index < count; index++)
        values[index] = wm_real_get(type, stored, index) + 0.0;
    return WM_OK;
}

wm_status wm_fdtd_upload_reals(wm_fdtd_subdomain *subdomain, const char *name, size_t count,
                               const double *values, wm_buffer **buffer) {
    WM_TRY(wm_fdtd_upload(subdomain, name, subdomain->plan->grid.precision, count, NULL, buffer));
    return count > 0 && values ? wm_fdtd_write_reals(*buffer, 0, count, values) : WM_OK;
}

// Those that can join a sweep are always there, so that fewer scenes need a program of their own.
static wm_status append_terms(const wm_fdtd_terms *terms, wm_text *source) {
    for (int magnetic = 0; magnetic < 2; magnetic++) {
        wm_text_print(source, "#define EACH_%s_TERM(DO)", magnetic ? "MAGNETIC" : "ELECTRIC");
        WM_FOR_EACH_TERM(term, terms) {
            if (term->type->in_sweeps && term->type->magnetic == magnetic)
                wm_text_print(source, " DO(%s)", term->type->name);
        }
        wm_text_print(source, "\n");
    }
    WM_FOR_EACH_TERM(term, terms) {
        if (term->type->kernels && (term->acts || term->type->in_sweeps))
            WM_TRY(wm_source_append(source, term->type->kernels));
    }
    return WM_OK;
}

wm_status wm_fdtd_begin_source(const wm_fdtd_subdomain *subdomain, wm_text *source) {
    const wm_fdtd_grid *grid = &subdomain->plan->grid;
    unsigned absorbing = 0;
    for (int axis = 0; axis < 3; axis++)
        absorbing |= (unsigned)(grid->axes[axis].layers[0] + grid->axes[axis].layers[1] > 0) << axis;
    wm_text_print(source, "#define DIMENSIONS %d\n#define COMPONENTS %u\n#define ABSORBING_AXES %u\n",
                  grid->dimensions, grid->components, absorbing);
    wm_text_print(source, "#define DIELECTRIC %d\n#define LOSSY %d\n#define MAGNETIC %d\n",
                  subdomain->geometry->dielectric, subdomain->geometry->lossy, subdomain->geometry->magnetic);
    wm_text_print(source, "#define POLES %d\n", subdomain->geometry->pole_count > 0);
    wm_text_print(source, "#define LANES %d\n#define WHOLE_ROWS %d\n", subdomain->tuning->lanes,
                  subdomain->tuning->whole_rows);
    return WM_APPEND_SOURCES(source, "fdtd/update/lanes.cl", "fdtd/update/cell.cl", "fdtd/update/poles.cl",
                             "fdtd/update/block.cl");
}

static wm_status build_program(wm_fdtd_subdomain *subdomain) {
    const wm_fdtd_grid *grid = &subdomain->plan->grid;
    WM_SCOPED(wm_text_free) wm_text source = {0};
    WM_TRY(wm_fdtd_begin_source(subdomain, &source));
    // Four groups then fit a multiprocessor, not three. A larger kernel would spill.
    if (subdomain->tuning->fused && grid->precision == WM_F32 && !subdomain->geometry->magnetic)
        wm_text_print(&source, "#define REGISTER_LIMIT 128\n");
    const char *const files[] = {"primitives/exact_sum.cl",
                                 subdomain->tuning->fused ? "fdtd/update/fused.cl"
                                                          : "fdtd/update/in_place.cl",
                                 "fdtd/update/sparse.cl",
                                 "fdtd/update/halo.cl",
                                 "fdtd/monitors/energy.cl",
                                 "fdtd/monitors/transform.cl",
                                 wm_fdtd_is_complex(grid) ? "fdtd/update/bloch.cl" : NULL};
    for (size_t file = 0; file < WM_COUNT(files); file++)
        WM_TRY(files[file] ? wm_source_append(&source, files[file]) : WM_OK);
    WM_TRY(append_terms(subdomain->terms, &source));
    if (wm_fdtd_sweeps(subdomain->tuning))
        WM_TRY(wm_source_append(&source, "fdtd/update/sweep.cl"));
    return wm_program_start(subdomain->device, "fdtd", &source, grid->precision, &subdomain->program);
}

static wm_status allocate_arrays(wm_fdtd_subdomain *subdomain) {
    for (int index = 0; index < WM_FDTD_ARRAYS; index++) {
        const wm_fdtd_array *array = &wm_fdtd_arrays[index];
        const size_t count = wm_fdtd_array_length(&subdomain->plan->grid, subdomain->layout, index);
        WM_TRY(wm_fdtd_upload_reals(subdomain, array->name, count, NULL, &subdomain->arrays[index]));
        if (wm_fdtd_is_doubled(subdomain->tuning, index))
            WM_TRY(
                wm_fdtd_upload_reals(subdomain, array->new_name, count, NULL, &subdomain->new_arrays[index]));
    }
    return WM_OK;
}

void wm_fdtd_swap_arrays(wm_fdtd_subdomain *subdomain, bool after_tiles) {
    const wm_fdtd_tuning kernel = {.fused = true, .tiled = after_tiles};
    for (int index = 0; index < WM_FDTD_ARRAYS; index++)
        if (wm_fdtd_is_doubled(&kernel, index)) {
            wm_buffer *old = subdomain->arrays[index];
            subdomain->arrays[index] = subdomain->new_arrays[index];
            subdomain->new_arrays[index] = old;
        }
    if (after_tiles) {
        wm_buffer *old = subdomain->poles.states;
        subdomain->poles.states = subdomain->poles.new_states;
        subdomain->poles.new_states = old;
    }
}

// A PEC holds the E on it at 0. On a PMC only half a cell remains, and the H beyond it stays 0.
// Across a mirror a difference is twice the value above it if that is odd, and 0 if it is even.
static double derivative_factor(const wm_fdtd_grid *grid, int direction, double coordinate) {
    const wm_fdtd_axis *axis = &grid->axes[direction];
    const double courant = wm_fdtd_courant_at(grid, direction, coordinate);
    if (axis->mirrored && 2 * coordinate <= axis->cells) {
        const bool odd = (axis->cells % 2 == 0) == (axis->mirror == WM_FDTD_PMC);
        return 2 * coordinate == axis->cells && odd ? 2 * courant : 0;
    }
    const bool on_wall =
        !wm_fdtd_is_periodic(grid, direction) && (coordinate == 0 || coordinate == axis->cells);
    if (coordinate > axis->cells || (on_wall && axis->sides[coordinate > 0] != WM_FDTD_PMC))
        return 0;
    return courant * (on_wall ? 2 : 1);
}

static void profile_at(const wm_fdtd_grid *grid, int direction, double coordinate,
                       double values[PROFILE_KINDS]) {
    const wm_fdtd_absorption layer = wm_fdtd_absorption_at(grid, direction, coordinate);
    const double rate = (layer.loss + layer.shift) * grid->time_step;
    values[FACTOR] = derivative_factor(grid, direction, coordinate) / layer.stretch;
    values[DECAY] = layer.loss > 0 ? exp(-rate) : 0;
    values[GAIN] =
        layer.loss > 0 ? values[FACTOR] * layer.loss / (layer.loss + layer.shift) * expm1(-rate) : 0;
}

// E is differentiated on the nodes, and H between them.
static wm_status upload_profiles(wm_fdtd_subdomain *subdomain) {
    const wm_fdtd_grid *grid = &subdomain->plan->grid;
    const wm_fdtd_layout *layout = subdomain->layout;
    const size_t length = (size_t)layout->shape.profile_length;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    double *profiles = NULL;
    WM_TAKE(&arena, profiles, length * 2 * PROFILE_KINDS);
    for (int axis = 0; axis < grid->dimensions; axis++)
        for (int index = layout->updated.first[axis]; index < layout->updated.end[axis]; index++)
            for (int field = 0; field < 2; field++) {
                double values[PROFILE_KINDS];
                profile_at(grid, axis, wm_fdtd_wrap(grid, axis, index) + 0.5 * field, values);
                for (int kind = 0; kind < PROFILE_KINDS; kind++)
                    profiles[(field * PROFILE_KINDS + kind) * length +
                             wm_fdtd_profile_offset(layout, axis, index)] = values[kind];
            }
    return wm_fdtd_upload_reals(subdomain, "profiles", length * 2 * PROFILE_KINDS, profiles,
                                &subdomain->profiles);
}

wm_status wm_fdtd_subdomain_open(const wm_fdtd_plan *plan, int scene, const wm_fdtd_terms *terms, int local,
                                 wm_fdtd_subdomain *subdomain) {
    *subdomain = (wm_fdtd_subdomain){.plan = plan,
                                     .geometry = &plan->scenes[scene],
                                     .layout = &plan->shares[local].layout,
                                     .tuning = &plan->shares[local].tuning,
                                     .terms = terms,
                                     .device = plan->context.partitions->devices[local]};
    const size_t recorders = WM_FDTD_RECORDERS + (plan->fdtd->user ? plan->fdtd->user->probe_count : 0);
    WM_TRY_MEMORY(subdomain->recorders = calloc(recorders, sizeof *subdomain->recorders));
    return build_program(subdomain);
}

wm_status wm_fdtd_subdomain_allocate(wm_fdtd_subdomain *subdomain) {
    WM_TRY(allocate_arrays(subdomain));
    return upload_profiles(subdomain);
}

void wm_fdtd_subdomain_close(wm_fdtd_subdomain *subdomain) {
    for (size_t index = 0; index < subdomain->owned.count; index++)
        wm_buffer_destroy(subdomain->owned.items[index]);
    free(subdomain->owned.items);
    free(subdomain->recorders);
    wm_fdtd_block_poles_free(&subdomain->poles.listed);
    for (int slot = 0; slot < WM_MOST_MATERIAL_TERMS; slot++) {
        free(subdomain->points[slot].ids);
        free(subdomain->points[slot].are_copies);
    }
    *subdomain = (wm_fdtd_subdomain){0};
}

void wm_fdtd_term_arguments(const wm_fdtd_subdomain *subdomain, const wm_fdtd_term *term,
                            wm_argument arguments[WM_FDTD_TERM_ARGUMENTS]) {
    const wm_fdtd_points *points = &subdomain->points[term->slot];
    const double scale = term->largest * pow(subdomain->plan->field_unit, term->type->key.field_power);
    const wm_argument all[WM_FDTD_TERM_ARGUMENTS] = {WM_BUFFER("addresses", points->addresses),
                                                     WM_BUFFER("weights", points->weights),
                                                     WM_BUFFER("kinds", points->kinds),
                                                     WM_BUFFER("states", points->states),
                                                     WM_BUFFER("constants", points->constants),
                                                     WM_REAL("scale", scale),
                                                     WM_BUFFER("rows", points->rows),
                                                     WM_UNSIGNED("count", points->count),
                                                     WM_FDTD_STRIDES(subdomain)};
    for (size_t index = 0; index < WM_COUNT(all); index++) {
        arguments[index] = all[index];
        arguments[index].optional = true;
    }
}

wm_status wm_fdtd_launch(const wm_fdtd_subdomain *subdomain, const char *kernel, wm_range range,
                         const wm_argument *arguments, size_t count) {
    return wm_fdtd_launch_from(subdomain, subdomain->program, kernel, range, arguments, count);
}

wm_status wm_fdtd_launch_from(const wm_fdtd_subdomain *subdomain, wm_program *program, const char *kernel,
                              wm_range range, const wm_argument *arguments, size_t count) {
    if (range.items[0] == 0)
        return WM_OK;
    wm_argument all[MOST_ARGUMENTS];
    size_t total = 0;
    // Only the kernels that run over sites, in groups of their own shape, take more than the six fields.
    const bool dense = range.group[0] > 0;
    for (int index = 0; index < (dense ? WM_FDTD_ARRAYS : WM_COMPONENTS); index++) {
        all[total++] = WM_BUFFER(wm_fdtd_arrays[index].name, subdomain->arrays[index]);
        if (dense && wm_fdtd_is_doubled(subdomain->tuning, index))
            all[total++] = WM_BUFFER(wm_fdtd_arrays[index].new_name, subdomain->new_arrays[index]);
    }
    if (dense) {
        all[total++] = WM_BUFFER("profiles", subdomain->profiles);
        all[total++] = WM_BUFFER("blocks", subdomain->blocks);
        all[total++] = WM_BUFFER("coefficients", subdomain->coefficients);
        all[total++] = WM_VALUE("layout", &subdomain->layout->shape, sizeof subdomain->layout->shape);
        const wm_fdtd_pole_arrays *poles = &subdomain->poles;
        all[total++] = WM_BUFFER("first_units", poles->first_units);
        all[total++] = WM_BUFFER("pole_starts", poles->starts);
        all[total++] = WM_BUFFER("pole_kinds", poles->kinds);
        all[total++] = WM_BUFFER("pole_shares", poles->shares);
        all[total++] = WM_BUFFER("pole_recurrences", poles->recurrences);
        all[total++] = WM_BUFFER("damped_recurrences", poles->damped);
        all[total++] = WM_BUFFER("pole_states", poles->states);
        all[total++] = WM_BUFFER("new_pole_states", poles->new_states);
    }
    for (size_t index = 0; index < total; index++)
        all[index].optional = true;
    if (total + count > MOST_ARGUMENTS)
        return wm_fail("kernel '%s' has too many arguments", kernel);
    memcpy(all + total, arguments, count * sizeof *arguments);
    wm_kernel *found = NULL;
    WM_TRY(wm_program_kernel(program, kernel, &found));
    return wm_kernel_launch(found, range, all, total + count);
}
