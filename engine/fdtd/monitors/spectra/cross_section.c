// Cross-sections: a power over the intensity of the plane wave in a total-field box.
#include "engine/fdtd/monitors/spectrum.h"

wm_status wm_fdtd_check_against_box(const wm_fdtd_spectrum *spectrum, bool around) {
    const wm_fdtd_probe *probe = spectrum->probe;
    const wm_fdtd_source *source = wm_fdtd_only_source(spectrum, WM_SOURCE_TOTAL_FIELD);
    if (!source)
        return wm_refuse_at(probe->where, "'%s' needs a 'plane_wave' with a 'box' as the only source",
                            probe->name);
    const wm_fdtd_grid *grid = &spectrum->plan->grid;
    const wm_fdtd_span *span = &spectrum->surfaces[WM_FDTD_OWN].span;
    for (int side = 0; side < 2 * grid->dimensions; side++) {
        const int axis = side / 2, end = side % 2;
        const double own = (end ? span->high : span->low)[axis],
                     lit = (end ? source->lit.high : source->lit.low)[axis];
        const double outside = end ? own - lit : lit - own;
        const bool both_at_side = isinf(lit) && own == end * grid->axes[axis].cells;
        if (around ? outside < 1 && !both_at_side : outside > -1)
            return wm_refuse_at(
                probe->region.where,
                "the box of '%s' must lie %s that of '%s', at least a cell from it; along %c it does not",
                probe->name, around ? "around" : "within", source->spec->name, "xyz"[axis]);
    }
    return WM_OK;
}

static wm_status plan_cross_section(wm_fdtd_spectrum *spectrum) {
    const bool scatters = spectrum->probe->kind == WM_FDTD_SCATTERING;
    wm_fdtd_columns columns = {0};
    wm_fdtd_column(&columns, scatters ? "scattering" : "absorption",
                   wm_fdtd_area_unit(&spectrum->plan->grid));
    WM_TRY(wm_fdtd_spectrum_add_table(spectrum, WM_SPECTRUM_TABLE, &columns));
    WM_TRY(wm_fdtd_surface_of_nodes(spectrum->plan, spectrum->probe, &spectrum->surfaces[WM_FDTD_OWN]));
    return wm_fdtd_check_against_box(spectrum, scatters);
}

static wm_status fill_cross_section(const wm_fdtd_spectrum *spectrum, const double complex *drive,
                                    wm_arena *arena) {
    const wm_fdtd_probe *probe = spectrum->probe;
    const wm_fdtd_source *source = spectrum->sources->items;
    double *flux = NULL;
    WM_TAKE(arena, flux, probe->frequency_count);
    WM_TRY(wm_fdtd_surface_flux(&spectrum->surfaces[WM_FDTD_OWN], NULL, flux));
    for (size_t index = 0; index < probe->frequency_count; index++) {
        const double outward = flux[index] / wm_fdtd_squared(drive[index]) /
                               source->type->power(source, probe->frequencies[index]);
        WM_TRY(wm_probe_table_append(
            spectrum->table, (const double[]){probe->axis_values[index],
                                              probe->kind == WM_FDTD_SCATTERING ? outward : -outward}));
    }
    return WM_OK;
}

const wm_fdtd_spectrum_type wm_fdtd_cross_section_spectrum = {plan_cross_section, fill_cross_section, NULL,
                                                              NULL};
