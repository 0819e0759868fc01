// The theory of a wave maker: how its paddle moves, and the surface that it should raise in front of itself.
#pragma once

#include "engine/case/bodies.h"

enum { WM_SEA_COMPONENTS = 128 };

// The stroke is `stroke` sin(a) and the surface `height` cos(a - wave_number x) + `local` sin(a), where
// a = frequency t + phase and x counts from the paddle's place at rest.
typedef struct wm_wave_component {
    double frequency, phase, wave_number;
    double stroke, height, local;
} wm_wave_component;

// Strokes are measured at the still level.
typedef struct wm_paddle {
    const wm_wave_maker *maker;
    double gravity, depth;
    double arm;            // from a flap's hinge up to the still level; infinite for a piston
    double gauge_distance; // from the paddle
    double focus_distance; // likewise

    // wm_paddle_design fills the rest. Regular waves of the second order have their harmonic as a component.
    wm_wave_component components[WM_SEA_COMPONENTS];
    int component_count;
    double period, wavelength; // a solitary wave's are those of its wave number
    double crest_time;         // when a solitary crest leaves the paddle, or a focused one is at the focus
    double least_focus_time;   // before which a fifth of a focused crest would be missing
    // Absorption adds a stroke x with x'' = -(gains[0] e + gains[1] x' + gains[2] x), where the gauge reads e
    // too high.
    double gains[3];
} wm_paddle;

void wm_paddle_design(wm_paddle *paddle);
double wm_paddle_stroke(const wm_paddle *paddle, double time);
// The whole of it, forwards.
double wm_paddle_solitary_stroke(const wm_paddle *paddle);
// At the gauge, which follows the paddle.
double wm_paddle_elevation(const wm_paddle *paddle, double time, double stroke);
