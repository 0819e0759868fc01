#include "engine/fdtd/grid/absorber.h"

#include "engine/fdtd/grid/waveform.h"

#include <math.h>

// The conductivity of a layer grows as this power of the depth, up to this many times c / spacing.
static const double layer_order = 3, layer_strength = 2.4;
// Absorption begins this share of the longest wavelength from the middle of the domain. Until then cells grow
// by a ratio, while the shortest wavelength still spans so many.
static const double least_reach = 0.05, growth = 1.4, cells_per_wavelength = 30;
// An expression is examined for so many of the longest periods, and reaches so many times its mean frequency.
static const double examined_periods = 20, expression_reach = 2;
enum { MOST_STRETCHED = 32 };

static double lowest_frequency(const wm_fdtd_case *fdtd) {
    double lowest = INFINITY;
    for (size_t index = 0; index < fdtd->probe_count; index++)
        lowest = fmin(lowest, wm_fdtd_lowest_radiated(&fdtd->probes[index]));
    return lowest;
}

// It must not depend on `time.end`, which a resumed run may change.
static wm_status find_highest_frequency(const wm_fdtd_case *fdtd, double lowest, double cell,
                                        double *highest) {
    *highest = lowest;
    for (size_t index = 0; index < fdtd->source_count; index++) {
        const wm_signal_case *signal = &fdtd->sources[index].signal;
        wm_fdtd_waveform waveform;
        WM_TRY(wm_fdtd_waveform_plan(signal, cell / WM_LIGHT_SPEED, examined_periods / lowest, &waveform));
        *highest =
            fmax(*highest, waveform.band[1] * (signal->kind == WM_SIGNAL_EXPRESSION ? expression_reach : 1));
    }
    for (const wm_fdtd_probe *probe = fdtd->probes; probe < fdtd->probes + fdtd->probe_count; probe++)
        for (size_t index = 0; index < probe->frequency_count; index++)
            *highest = fmax(*highest, probe->frequencies[index]);
    return WM_OK;
}

static double travelling_index(const wm_optics *optics, double frequency) {
    double index = 1;
    for (int part = 0; part < wm_optics_part_count(optics); part++)
        index = fmax(index, wm_optics_travelling_index(wm_optics_part(optics, part), frequency));
    return index;
}

// Among the materials that run into one layer.
static double highest_index(const wm_fdtd_scene *scene, const wm_fdtd_axis *axis, int direction, int end,
                            double frequency) {
    double index = travelling_index(scene->background, frequency);
    for (const wm_fdtd_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        if (end ? body->shape.max[direction] > axis->max - axis->spacing / 2
                : body->shape.min[direction] < axis->min + axis->spacing / 2)
            index = fmax(index, travelling_index(body->optics, frequency));
    return index;
}

static double cell_stretch(const wm_fdtd_axis *axis, int end, double cell) {
    return cell < 0 ? 1 : fmin(pow(growth, fmin(cell + 1, axis->stretched[end])), axis->most_stretch[end]);
}

wm_status wm_fdtd_plan_stretch(const wm_case *description, wm_fdtd_grid *grid, int direction) {
    const wm_fdtd_case *fdtd = description->fdtd;
    wm_fdtd_axis *axis = &grid->axes[direction];
    const int open_ends = (axis->layers[0] > 0) + (axis->layers[1] > 0);
    const double lowest = lowest_frequency(fdtd), missing = least_reach * WM_LIGHT_SPEED / lowest -
                                                            (axis->max - axis->min) / WM_MAX(open_ends, 1);
    if (!wm_fdtd_can_radiate(description) || open_ends == 0 || missing <= 0 ||
        description->predates_version_3)
        return WM_OK;
    double highest = 0;
    WM_TRY(find_highest_frequency(fdtd, lowest, axis->spacing, &highest));
    for (int end = 0; end < 2; end++) {
        const double width = wm_fdtd_width(grid, direction, end ? axis->cells - 0.5 : 0.5),
                     index = highest_index(&fdtd->scene, axis, direction, end, highest);
        axis->most_stretch[end] = fmax(WM_LIGHT_SPEED / (highest * index * cells_per_wavelength * width), 1);
        for (double length = 0;
             axis->layers[end] > 0 && length < missing && axis->stretched[end] < MOST_STRETCHED;) {
            axis->stretched[end]++;
            length += width * cell_stretch(axis, end, axis->stretched[end]);
        }
    }
    return WM_OK;
}

// A node has the mean of the cells beside it.
wm_fdtd_absorption wm_fdtd_absorption_at(const wm_fdtd_grid *grid, int direction, double coordinate) {
    const wm_fdtd_axis *axis = &grid->axes[direction];
    const double depths[2] = {axis->layers[0] - coordinate, coordinate - (axis->cells - axis->layers[1])};
    const int end = depths[1] > depths[0], stretched = axis->stretched[end];
    wm_fdtd_absorption absorption = {.stretch = 1};
    if (stretched > 0)
        absorption.stretch = (cell_stretch(axis, end, floor(depths[end] - 0.25)) +
                              cell_stretch(axis, end, floor(depths[end] + 0.25))) /
                             2;
    if (axis->layers[end] == 0 || depths[end] <= stretched)
        return absorption;
    const double depth = fmin((depths[end] - stretched) / (axis->layers[end] - stretched), 1);
    absorption.loss = layer_strength * pow(depth, layer_order) * WM_LIGHT_SPEED /
                      (wm_fdtd_width(grid, direction, coordinate) * absorption.stretch);
    absorption.shift = grid->layer_shift * (1 - depth);
    return absorption;
}
