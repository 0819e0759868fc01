#include "engine/fdtd/monitors/field_map.h"

#include <string.h>

static bool has_nodes(const wm_fdtd_span *span, int axis) {
    return ceil(span->low[axis]) <= floor(span->high[axis]);
}

wm_fdtd_map wm_fdtd_map_of(const wm_fdtd_spectrum *spectrum) {
    wm_fdtd_map map = {.span = wm_fdtd_span_of(&spectrum->plan->grid, &spectrum->probe->region, false)};
    for (int axis = 0; axis < 3; axis++) {
        map.points.first[axis] = (int)ceil(map.span.low[axis]);
        map.points.end[axis] =
            has_nodes(&map.span, axis) ? (int)floor(map.span.high[axis]) + 1 : map.points.first[axis] + 1;
    }
    return map;
}

double *wm_fdtd_map_row(const wm_fdtd_spectrum *spectrum, const wm_fdtd_map *map, size_t frequency,
                        const int point[3], double coordinates[3], double *row) {
    const wm_fdtd_grid *grid = &spectrum->plan->grid;
    *row++ = spectrum->probe->axis_values[frequency];
    coordinates[2] = 0;
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
        coordinates[axis] =
            has_nodes(&map->span, axis) ? point[axis] : (map->span.low[axis] + map->span.high[axis]) / 2;
        *row++ = wm_fdtd_position(grid, axis, coordinates[axis]);
    }
    return row;
}

wm_status wm_fdtd_map_add_table(wm_fdtd_spectrum *spectrum, const char *name, const char *unit,
                                unsigned components) {
    static const char *const axis_names[] = {"x", "y", "z"};
    const wm_fdtd_map map = wm_fdtd_map_of(spectrum);
    WM_TRY(wm_fdtd_require_rows(spectrum->probe, (double)wm_fdtd_box_count(&map.points)));
    wm_fdtd_columns columns = {0};
    for (int axis = 0; axis < wm_fdtd_axis_count(spectrum->plan->grid.dimensions); axis++)
        wm_fdtd_column(&columns, axis_names[axis], "m");
    if (name)
        wm_fdtd_column(&columns, name, unit);
    WM_FOR_COMPONENTS (component, components)
        WM_TRY(wm_fdtd_complex_column(&columns, &spectrum->plan->arena, wm_component_name(component),
                                      wm_fdtd_unit_name(component)));
    return wm_fdtd_spectrum_add_table(spectrum, WM_FIELD_TABLE, &columns);
}

wm_status wm_fdtd_map_add_patches(wm_fdtd_spectrum *spectrum, unsigned components) {
    wm_fdtd_plan *plan = spectrum->plan;
    wm_fdtd_transform *transform = &spectrum->surfaces[WM_FDTD_OWN].transform;
    WM_TRY(wm_fdtd_transform_plan(plan, spectrum->probe, transform));
    WM_TAKE(&plan->arena, transform->patches, WM_COMPONENTS);
    const wm_fdtd_map map = wm_fdtd_map_of(spectrum);
    WM_FOR_COMPONENTS (component, components)
        transform->patches[transform->patch_count++] =
            (wm_fdtd_patch){component, -1, wm_fdtd_cover(&plan->grid, component, &map.span)};
    return WM_OK;
}

wm_status wm_fdtd_patch_gather(const wm_fdtd_transform *transform, size_t patch, wm_arena *arena,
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
    return wm_ranks_merge(transform->solver->plan->context.partitions->ranks, (double *)*values, 2 * count);
}

wm_status wm_fdtd_map_fill(const wm_fdtd_spectrum *spectrum, wm_fdtd_field_reader *read,
                           const void *context) {
    const wm_fdtd_map map = wm_fdtd_map_of(spectrum);
    for (size_t frequency = 0; frequency < spectrum->probe->frequency_count; frequency++)
        WM_FOR_EACH_INDEX(point, map.points) {
            double row[WM_FDTD_MOST_COLUMNS], coordinates[3];
            double *next = wm_fdtd_map_row(spectrum, &map, frequency, point, coordinates, row);
            WM_FOR_COMPONENTS (component, spectrum->components) {
                wm_fdtd_tap taps[8];
                double complex sum = 0;
                for (int tap = wm_fdtd_taps_around(&spectrum->plan->grid, component, coordinates, taps) - 1;
                     tap >= 0; tap--)
                    sum += taps[tap].weight * (taps[tap].angle != 0 ? cexp(CMPLX(0, taps[tap].angle)) : 1) *
                           read(context, component, taps[tap].index, frequency);
                sum /= component < WM_HX ? 1 : WM_VACUUM_IMPEDANCE;
                *next++ = creal(sum);
                *next++ = cimag(sum);
            }
            WM_TRY(wm_probe_table_append(spectrum->table, row));
        }
    return WM_OK;
}
