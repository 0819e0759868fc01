#include "engine/fdtd/update/bloch.h"

#include "engine/fdtd/grid/mirror.h"

#include <math.h>

// A ghost lies -1, 0 or 1 periods away along each axis.
enum { SHIFTS = 27, UNSHIFTED = 13 };

double wm_fdtd_source_share(const wm_fdtd_subdomain *subdomain, const wm_fdtd_span *span, int component,
                            const int index[3]) {
    const wm_fdtd_grid *grid = &subdomain->plan->grid;
    if (!wm_fdtd_evolves(grid, component, index))
        return 0;
    double angle = 0;
    for (int direction = 0; direction < 3; direction++) {
        const wm_fdtd_axis *axis = &grid->axes[direction];
        if (axis->wavenumber == 0)
            continue;
        const int wrapped = wm_fdtd_wrap(grid, direction, index[direction]);
        const double coordinate = wrapped + wm_fdtd_stagger(grid, component, direction);
        const double from_middle = coordinate - (span->low[direction] + span->high[direction]) / 2;
        angle += wm_fdtd_period_angle(axis) * (index[direction] - wrapped) / axis->cells;
        angle += span->high[direction] - span->low[direction] == axis->cells
                     ? axis->wavenumber * wm_fdtd_position(grid, direction, coordinate)
                     : wm_fdtd_period_angle(axis) * round(from_middle / axis->cells);
    }
    return subdomain->imaginary ? sin(angle) : cos(angle);
}

// The own cells and all ghosts, as far as they lie so many periods away along the Bloch axes.
static wm_fdtd_box shifted_cells(const wm_fdtd_subdomain *subdomain, int shift, double *angle) {
    const wm_fdtd_grid *grid = &subdomain->plan->grid;
    wm_fdtd_box held = subdomain->layout->updated, period;
    for (int direction = 0; direction < 3; direction++, shift /= 3) {
        const wm_fdtd_axis *axis = &grid->axes[direction];
        const int periods = shift % 3 - 1;
        held.end[direction] += wm_fdtd_is_periodic(grid, direction) || held.end[direction] < axis->points;
        period.first[direction] = axis->wavenumber != 0 ? periods * axis->cells : -1;
        period.end[direction] = axis->wavenumber != 0 ? (periods + 1) * axis->cells
                                : periods == 0        ? axis->points + 1
                                                      : -1;
        *angle += periods * wm_fdtd_period_angle(axis);
    }
    return wm_fdtd_box_overlap(&held, &period);
}

wm_status wm_fdtd_bloch_open(wm_fdtd_subdomain *subdomain) {
    WM_SCOPED(wm_list_free) wm_fdtd_addresses addresses = {0};
    WM_SCOPED(wm_list_free) WM_LIST(uint8_t) shifts = {0};
    double phases[SHIFTS][2];
    for (int shift = 0; shift < SHIFTS; shift++) {
        double angle = 0;
        const wm_fdtd_box cells = shifted_cells(subdomain, shift, &angle);
        sincos(angle, &phases[shift][1], &phases[shift][0]);
        WM_FOR_COMPONENTS (component, shift != UNSHIFTED ? subdomain->plan->grid.components : 0)
            WM_FOR_EACH_INDEX(index, cells) {
                WM_APPEND(&addresses, wm_fdtd_address(subdomain->layout, component, index));
                WM_APPEND(&shifts, (uint8_t)shift);
            }
    }
    wm_fdtd_points *bloch = &subdomain->bloch_boundary;
    bloch->count = addresses.count;
    WM_TRY(
        wm_fdtd_upload(subdomain, "Bloch ghosts", WM_U64, bloch->count, addresses.items, &bloch->addresses));
    WM_TRY(wm_fdtd_upload(subdomain, "Bloch shifts", WM_U8, bloch->count, shifts.items, &bloch->kinds));
    return wm_fdtd_upload_reals(subdomain, "Bloch phases", 2 * (size_t)SHIFTS, (const double *)phases,
                                &bloch->constants);
}

wm_status wm_fdtd_bloch_apply(const wm_fdtd_subdomain *real, const wm_fdtd_subdomain *imaginary) {
    const wm_fdtd_points *bloch = &real->bloch_boundary;
    wm_buffer *const *other = imaginary->arrays;
    return WM_FDTD_LAUNCH(real, "apply_bloch_phases", wm_range_of(bloch->count),
                          WM_BUFFER("imag_Ex", other[WM_EX]), WM_BUFFER("imag_Ey", other[WM_EY]),
                          WM_BUFFER("imag_Ez", other[WM_EZ]), WM_BUFFER("imag_Hx", other[WM_HX]),
                          WM_BUFFER("imag_Hy", other[WM_HY]), WM_BUFFER("imag_Hz", other[WM_HZ]),
                          WM_BUFFER("addresses", bloch->addresses), WM_BUFFER("shifts", bloch->kinds),
                          WM_BUFFER("phases", bloch->constants), WM_UNSIGNED("count", bloch->count));
}
