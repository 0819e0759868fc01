#include "engine/case/fdtd.h"

#include <math.h>

bool wm_fdtd_can_radiate(const wm_case *description) {
    const wm_fdtd_case *fdtd = description->fdtd;
    int open_axes = 0;
    for (int axis = 0; axis < description->dimensions; axis++)
        open_axes += fdtd->sides[axis][0] == WM_FDTD_PML || fdtd->sides[axis][1] == WM_FDTD_PML;
    return open_axes > 1;
}

double wm_fdtd_lowest_radiated(const wm_fdtd_probe *probe) {
    const wm_fdtd_probe_kind kind = probe->kind;
    const bool sees_radiation = kind == WM_FDTD_FLUX || kind == WM_FDTD_SCATTERING ||
                                kind == WM_FDTD_ABSORPTION || kind == WM_FDTD_FAR_FIELD ||
                                kind == WM_FDTD_RADIATION || kind == WM_FDTD_RADAR_CROSS_SECTION ||
                                kind == WM_FDTD_PROJECTION || kind == WM_FDTD_LDOS ||
                                kind == WM_FDTD_IMPEDANCE || kind == WM_FDTD_RESONANCES;
    double lowest = INFINITY;
    for (size_t index = 0; sees_radiation && index < probe->frequency_count; index++)
        lowest = probe->frequencies[index] > 0 ? fmin(lowest, probe->frequencies[index]) : lowest;
    return lowest;
}
