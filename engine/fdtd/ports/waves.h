// What is read at a wave port: E on its node and H half a cell ahead, each overlapped with its mode. Modes
// are orthogonal, so others that cross the plane do not count, be they evanescent or not.
#pragma once

#include "engine/fdtd/modes/wave_port.h"
#include "engine/fdtd/update/recorder.h"

// The mode changes with frequency, but all its shapes are sums of a few. The overlaps with those are
// recorded.
typedef struct wm_fdtd_shapes {
    size_t first_reading, size;                    // the recorder's readings that are the field's values
    size_t first_overlap, count;                   // in a row of the records
    double *values;                                // shape by shape
    double complex (*parts)[WM_FDTD_MOST_ANCHORS]; // of each shape in each anchor's mode
} wm_fdtd_shapes;

enum { WM_FDTD_MOST_SHAPES = 2 * WM_FDTD_MOST_ANCHORS };

// Plans those for E and for H. It appends to the readings, and adds its overlaps to the `width` of a row.
wm_status wm_fdtd_shapes_plan(const wm_fdtd_wave_port *wave, wm_arena *arena, wm_fdtd_readings *readings,
                              size_t *width, wm_fdtd_shapes shapes[2]);
// From one sample of all readings to a row of the records.
void wm_fdtd_shapes_overlap(const wm_fdtd_shapes *shapes, const double *readings, double *row);
// From the spectra of the overlaps with the shapes, as exp(-i w t), to that of the overlap with the mode.
double complex wm_fdtd_shapes_combine(const wm_fdtd_shapes *shapes, const wm_fdtd_mode *mode,
                                      const double complex *overlaps);
