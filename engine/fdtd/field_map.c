#include "engine/fdtd/field_map.h"

#include <math.h>
#include <string.h>

// Every rank holds the table.
static const double most_rows = 1 << 24;

// Along an axis on which the span holds no node, the one point is its middle.
static bool has_nodes(const wm_fdtd_span *span, int axis) {
    return ceil(span->low[axis]) <= floor(span->high[axis]);
}

static wm_fdtd_box points_in(const wm_fdtd_span *span) {
    wm_fdtd_box points;
    for (int axis = 0; axis < 3; axis++) {
        points.first[axis] = (int)ceil(span->low[axis]);
        points.end[axis] = has_nodes(span, axis) ? (int)floor(span->high[axis]) + 1 : points.first[axis] + 1;
    }
    return points;
}

wm_status wm_fdtd_field_map_plan(wm_fdtd_plan *plan, const wm_fdtd_probe *probe, unsigned components,
                                 wm_fdtd_transform *transform) {
    WM_TRY(wm_fdtd_transform_plan(plan, probe, transform));
    WM_TAKE(&plan->arena, transform->patches, WM_COMPONENTS);
    const wm_fdtd_span span = wm_fdtd_span_of(&plan->grid, &probe->region, false);
    const wm_fdtd_box points = points_in(&span);
    const double rows = (double)wm_fdtd_box_count(&points) * (double)probe->frequency_count;
    if (rows > most_rows)
        return wm_refuse_at(probe->where,
                            "'%s' would have %.0f rows, and a probe holds at most %.0f; use a smaller region "
                            "or fewer frequencies",
                            probe->name, rows, most_rows);
    for (int component = 0; component < WM_COMPONENTS; component++)
        if (wm_fdtd_holds(components, component))
            transform->patches[transform->patch_count++] =
                (wm_fdtd_patch){component, -1, wm_fdtd_cover(&plan->grid, component, &span)};
    return WM_OK;
}

// Each value has one owner and is 0 elsewhere, so adding the bits hands it to all ranks unchanged.
static wm_status gather_patch(const wm_fdtd_transform *transform, size_t patch, wm_arena *arena,
                              double complex **values) {
    const wm_fdtd_box *whole = &transform->patches[patch].box;
    const size_t frequencies = transform->probe->frequency_count,
                 count = wm_fdtd_box_count(whole) * frequencies;
    WM_TAKE(arena, *values, count);
    for (int local = 0; local < wm_fdtd_transform_pieces(transform); local++) {
        const wm_fdtd_box box = wm_fdtd_transform_box(transform, local, patch);
        double complex *own = NULL;
        WM_TAKE(arena, own, wm_fdtd_box_count(&box) * frequencies);
        if (wm_fdtd_box_count(&box) > 0)
            WM_TRY(wm_fdtd_transform_read(transform, local, patch, 0, wm_fdtd_box_count(&box), own));
        WM_FOR_EACH_INDEX(index, box) {
            memcpy(*values + wm_fdtd_box_place(whole, index) * frequencies, own, frequencies * sizeof *own);
            own += frequencies;
        }
    }
    return wm_ranks_reduce(transform->solver->plan->context.partitions->ranks, *values, 2 * count, WM_I64,
                           WM_SUM);
}

static double complex interpolate(const wm_fdtd_grid *grid, const wm_fdtd_patch *patch,
                                  const double complex *values, size_t stride, const double coordinates[3]) {
    wm_fdtd_tap taps[8];
    double complex sum = 0;
    for (int tap = wm_fdtd_taps_around(grid, patch->component, coordinates, taps) - 1; tap >= 0; tap--)
        sum += taps[tap].weight * values[wm_fdtd_box_place(&patch->box, taps[tap].index) * stride];
    return sum;
}

static wm_status add_rows(const wm_fdtd_transform *transform, const double complex *source_spectrum,
                          wm_arena *arena, wm_probe_table *table) {
    const wm_fdtd_plan *plan = transform->solver->plan;
    const wm_fdtd_probe *probe = transform->probe;
    double complex *values[WM_COMPONENTS] = {NULL};
    for (size_t patch = 0; patch < transform->patch_count; patch++)
        WM_TRY(gather_patch(transform, patch, arena, &values[patch]));
    const wm_fdtd_span span = wm_fdtd_span_of(&plan->grid, &probe->region, false);
    const wm_fdtd_box points = points_in(&span);
    for (size_t frequency = 0; frequency < probe->frequency_count; frequency++)
        WM_FOR_EACH_INDEX(point, points) {
            double row[4 + 2 * WM_COMPONENTS] = {probe->axis_values[frequency]}, *next = row + 1,
                               coordinates[3] = {0};
            for (int axis = 0; axis < wm_fdtd_axis_count(plan->grid.dimensions); axis++) {
                coordinates[axis] =
                    has_nodes(&span, axis) ? point[axis] : (span.low[axis] + span.high[axis]) / 2;
                *next++ = wm_fdtd_position(&plan->grid, axis, coordinates[axis]);
            }
            for (size_t number = 0; number < transform->patch_count; number++) {
                const wm_fdtd_patch *patch = &transform->patches[number];
                const double complex value =
                    interpolate(&plan->grid, patch, values[number] + frequency, probe->frequency_count,
                                coordinates) *
                    (wm_fdtd_unit_of(plan, patch->component) * (double)transform->stride) /
                    source_spectrum[frequency];
                *next++ = creal(value);
                *next++ = cimag(value);
            }
            WM_TRY(wm_probe_table_append(table, row));
        }
    return WM_OK;
}

wm_status wm_fdtd_field_map_fill(const wm_fdtd_transform *transform, const double complex *source_spectrum,
                                 wm_probe_table *table) {
    wm_arena arena = {0};
    const wm_status status = add_rows(transform, source_spectrum, &arena, table);
    wm_arena_free(&arena);
    return status;
}
