#include "engine/fdtd/update/bloch.h"

#include "engine/fdtd/grid/mirror.h"

#include <math.h>
#include <stdlib.h>

// A ghost lies -1, 0 or 1 periods away along each axis.
enum { SHIFTS = 27, UNSHIFTED = 13 };

double wm_fdtd_source_share(const wm_fdtd_part *part, const wm_fdtd_span *span, int component,
                            const int index[3]) {
    const wm_fdtd_grid *grid = &part->plan->grid;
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
    return part->imaginary ? sin(angle) : cos(angle);
}

typedef struct seam_lists {
    wm_fdtd_addresses addresses;
    WM_LIST(uint8_t) shifts;
} seam_lists;

// The own cells and all ghosts, as far as they lie so many periods away along the Bloch axes.
static wm_fdtd_box shifted_cells(const wm_fdtd_part *part, int shift, double *angle) {
    const wm_fdtd_grid *grid = &part->plan->grid;
    wm_fdtd_box held = part->layout->updated, period;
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

static wm_status upload_seam(wm_fdtd_part *part, seam_lists *lists) {
    double phases[SHIFTS][2];
    for (int shift = 0; shift < SHIFTS; shift++) {
        double angle = 0;
        const wm_fdtd_box cells = shifted_cells(part, shift, &angle);
        sincos(angle, &phases[shift][1], &phases[shift][0]);
        for (int component = 0; shift != UNSHIFTED && component < WM_COMPONENTS; component++)
            if (wm_fdtd_holds(part->plan->grid.components, component))
                WM_FOR_EACH_INDEX(index, cells) {
                    WM_APPEND(&lists->addresses, wm_fdtd_address(part->layout, component, index));
                    WM_APPEND(&lists->shifts, (uint8_t)shift);
                }
    }
    wm_fdtd_seam *seam = &part->seam;
    seam->count = lists->addresses.count;
    WM_TRY(
        wm_fdtd_upload(part, "Bloch ghosts", WM_U64, seam->count, lists->addresses.items, &seam->addresses));
    WM_TRY(wm_fdtd_upload(part, "Bloch shifts", WM_U8, seam->count, lists->shifts.items, &seam->shifts));
    return wm_fdtd_upload_reals(part, "Bloch phases", 2 * (size_t)SHIFTS, (const double *)phases,
                                &seam->phases);
}

wm_status wm_fdtd_seam_open(wm_fdtd_part *part) {
    seam_lists lists = {0};
    const wm_status status = upload_seam(part, &lists);
    free(lists.addresses.items);
    free(lists.shifts.items);
    return status;
}

wm_status wm_fdtd_seam_turn(const wm_fdtd_part *real, const wm_fdtd_part *imaginary) {
    const wm_fdtd_seam *seam = &real->seam;
    wm_buffer *const *twin = imaginary->arrays;
    return WM_FDTD_LAUNCH(real, "turn_ghosts", wm_range_of(seam->count), WM_BUFFER("twin_Ex", twin[WM_EX]),
                          WM_BUFFER("twin_Ey", twin[WM_EY]), WM_BUFFER("twin_Ez", twin[WM_EZ]),
                          WM_BUFFER("twin_Hx", twin[WM_HX]), WM_BUFFER("twin_Hy", twin[WM_HY]),
                          WM_BUFFER("twin_Hz", twin[WM_HZ]), WM_BUFFER("addresses", seam->addresses),
                          WM_BUFFER("shifts", seam->shifts), WM_BUFFER("phases", seam->phases),
                          WM_UNSIGNED("count", seam->count));
}
