#include "engine/fdtd/monitors/flux.h"

#include "engine/util/exact_sum.h"

// Six faces, each between two planes of nodes, with two pairs on each. A chunk has this many complex values.
enum { MOST_PAIRS = 24, CHUNK = 1 << 17 };

int wm_fdtd_flat_axis(const wm_fdtd_grid *grid, const wm_fdtd_region *region) {
    for (int axis = 0; axis < grid->dimensions; axis++)
        if (region->min[axis] == region->max[axis])
            return axis;
    return -1;
}

static void add_plane(const wm_fdtd_grid *grid, wm_fdtd_surface *surface, int normal, int node,
                      double weight) {
    const wm_fdtd_axis *axes = grid->axes;
    const bool on_wall = !wm_fdtd_is_periodic(grid, normal) && (node == 0 || node == axes[normal].cells);
    for (int turn = 1; turn <= 2 && weight != 0 && !on_wall; turn++) {
        const int electric = (normal + turn) % 3, magnetic = WM_HX + 3 - normal - electric;
        if (!wm_fdtd_holds(grid->components, electric))
            continue;
        wm_fdtd_box box = wm_fdtd_cover(grid, electric, &surface->span);
        box.first[normal] = wm_fdtd_wrap(grid, normal, node);
        box.end[normal] = box.first[normal] + 1;
        wm_fdtd_transform *transform = &surface->transform;
        surface->pair_weights[transform->patch_count / 2] = turn == 1 ? weight : -weight;
        transform->patches[transform->patch_count++] = (wm_fdtd_patch){electric, -1, box};
        transform->patches[transform->patch_count++] = (wm_fdtd_patch){magnetic, normal, box};
    }
}

static void add_face(const wm_fdtd_grid *grid, wm_fdtd_surface *surface, int normal, double coordinate,
                     double sign) {
    const int below = (int)coordinate;
    add_plane(grid, surface, normal, below, sign * (below + 1 - coordinate));
    add_plane(grid, surface, normal, below + 1, sign * (coordinate - below));
}

wm_status wm_fdtd_surface_lay(wm_fdtd_plan *plan, const wm_fdtd_probe *probe, const wm_fdtd_span *span,
                              int flat, wm_fdtd_surface *surface) {
    const wm_fdtd_grid *grid = &plan->grid;
    WM_TRY(wm_fdtd_transform_plan(plan, probe, &surface->transform));
    WM_TAKE(&plan->arena, surface->transform.patches, 2 * MOST_PAIRS);
    WM_TAKE(&plan->arena, surface->pair_weights, MOST_PAIRS);
    surface->span = *span;
    for (int axis = 0; axis < grid->dimensions; axis++) {
        if (flat < 0)
            add_face(grid, surface, axis, surface->span.low[axis], -1);
        if (flat < 0 || flat == axis)
            add_face(grid, surface, axis, surface->span.high[axis], 1);
    }
    return WM_OK;
}

wm_status wm_fdtd_surface_plan(wm_fdtd_plan *plan, const wm_fdtd_probe *probe, const wm_fdtd_region *region,
                               wm_fdtd_surface *surface) {
    const wm_fdtd_span span = wm_fdtd_span_of(&plan->grid, region, false);
    return wm_fdtd_surface_lay(plan, probe, &span, wm_fdtd_flat_axis(&plan->grid, region), surface);
}

wm_status wm_fdtd_surface_of_nodes(wm_fdtd_plan *plan, const wm_fdtd_probe *probe, wm_fdtd_surface *surface) {
    wm_fdtd_span span = wm_fdtd_span_of(&plan->grid, &probe->region, false);
    for (int axis = 0; axis < wm_fdtd_axis_count(plan->grid.dimensions); axis++) {
        span.low[axis] = wm_fdtd_face_near(span.low[axis], 0);
        span.high[axis] = wm_fdtd_face_near(span.high[axis], 1);
        if (span.high[axis] <= span.low[axis])
            return wm_refuse_at(probe->region.where, "the box is less than a cell long along %c",
                                "xyz"[axis]);
    }
    return wm_fdtd_surface_lay(plan, probe, &span, -1, surface);
}

double wm_fdtd_surface_area(const wm_fdtd_grid *grid, const wm_fdtd_surface *surface, size_t pair,
                            const int index[3]) {
    const wm_fdtd_patch *patches = surface->transform.patches + 2 * pair;
    double area = surface->pair_weights[pair];
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++)
        if (axis != patches[1].averaged_axis)
            area *= wm_fdtd_cell_width(grid, patches->component, axis, index[axis]) *
                    wm_fdtd_weight(grid, patches->component, axis, index[axis], surface->span.low[axis],
                                   surface->span.high[axis]);
    return area;
}

// `values` has room for twice the points.
static wm_status read_difference(const wm_fdtd_surface *surface, const wm_fdtd_surface *less, int local,
                                 size_t patch, size_t first, size_t points, double complex *values) {
    WM_TRY(wm_fdtd_transform_read(&surface->transform, local, patch, first, points, values));
    if (!less)
        return WM_OK;
    const size_t count = points * surface->transform.probe->frequency_count;
    WM_TRY(wm_fdtd_transform_read(&less->transform, local, patch, first, points, values + count));
    for (size_t index = 0; index < count; index++)
        values[index] -= values[count + index];
    return WM_OK;
}

wm_status wm_fdtd_surface_visit(const wm_fdtd_surface *surface, const wm_fdtd_surface *less,
                                wm_fdtd_pair_visitor *visit, void *context) {
    const wm_fdtd_transform *transform = &surface->transform;
    const size_t frequencies = transform->probe->frequency_count, chunk = wm_divide_up(CHUNK, frequencies);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    double complex *electric = NULL;
    WM_TAKE(&arena, electric, 3 * chunk * frequencies);
    double complex *magnetic = electric + chunk * frequencies;
    for (int local = 0; local < wm_fdtd_transform_pieces(transform); local++)
        for (size_t pair = 0; pair < transform->patch_count / 2; pair++) {
            const wm_fdtd_box box = wm_fdtd_transform_box(transform, local, 2 * pair);
            for (size_t place = 0, total = wm_fdtd_box_count(&box); place < total; place++) {
                const size_t point = place % chunk, count = WM_MIN(chunk, total - place);
                if (point == 0) {
                    WM_TRY(read_difference(surface, less, local, 2 * pair, place, count, electric));
                    WM_TRY(read_difference(surface, less, local, 2 * pair + 1, place, count, magnetic));
                }
                int index[3];
                wm_fdtd_box_index(&box, place, index);
                visit(context, pair, index, electric + point * frequencies, magnetic + point * frequencies);
            }
        }
    return WM_OK;
}

typedef struct flux_sum {
    const wm_fdtd_surface *surface;
    double area; // is divided out of the terms, which must lie in the range of an exact sum
    wm_exact_sum *sums;
} flux_sum;

static void add_flux(void *context, size_t pair, const int index[3], const double complex *electric,
                     const double complex *magnetic) {
    const flux_sum *total = context;
    const wm_fdtd_transform *transform = &total->surface->transform;
    const double weight =
        wm_fdtd_surface_area(&transform->solver->plan->grid, total->surface, pair, index) / total->area;
    for (size_t frequency = 0; frequency < transform->probe->frequency_count; frequency++)
        wm_exact_sum_add(&total->sums[frequency],
                         weight * creal(electric[frequency] * conj(magnetic[frequency])));
}

wm_status wm_fdtd_surface_flux(const wm_fdtd_surface *surface, const wm_fdtd_surface *less, double *flux) {
    const wm_fdtd_transform *transform = &surface->transform;
    const wm_fdtd_plan *plan = transform->solver->plan;
    const size_t frequencies = transform->probe->frequency_count;
    flux_sum total = {surface, plan->grid.axes[1].spacing * plan->grid.axes[2].spacing, NULL};
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    WM_TAKE(&arena, total.sums, frequencies);
    WM_TRY(wm_fdtd_surface_visit(surface, less, add_flux, &total));
    WM_TRY(wm_ranks_reduce(plan->context.partitions->ranks, total.sums, frequencies * WM_EXACT_SUM_WORDS,
                           WM_I64, WM_SUM));
    const double unit = plan->field_unit * (double)transform->stride;
    for (size_t frequency = 0; frequency < frequencies; frequency++)
        flux[frequency] =
            wm_exact_sum_value(&total.sums[frequency]) * total.area * unit * unit / (2 * WM_VACUUM_IMPEDANCE);
    return WM_OK;
}
