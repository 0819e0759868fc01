// Layers that are thinner than a cell and let the fields through: films, coatings and resistive shells.
#pragma once

#include "engine/fdtd/materials/trace.h"

// What a component holds of each solid. A solid may come several times.
typedef void wm_fdtd_add_fill(void *context, int solid, double fill);

// Gives false, and adds nothing, unless such a layer passes the component of E at `centre`. `in_series` tells
// whether the fills lie one after the other along it, or side by side.
bool wm_fdtd_measure_layer(const wm_fdtd_view *view, int axis, wm_point centre, wm_fdtd_add_fill *add,
                           void *context, bool *in_series);
// The share of the face that an edge pierces which lies in leaky walls.
double wm_fdtd_leaky_section(const wm_fdtd_view *view, int axis, wm_point centre);
