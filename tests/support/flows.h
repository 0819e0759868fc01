// Runs the SPH examples that have exact solutions, and measures their errors.
#pragma once

#include "tests/support/particles.h"

typedef struct still_water_errors {
    double pressure;     // the worst particle's, over rho g H
    double speed;        // the highest, over sqrt(g H)
    double lift;         // over the buoyancy, averaged over the last fifth of the run
    double floor, level; // of the probes, over rho g H and H
} still_water_errors;

// cases/still_water.yaml, this far from the origin.
still_water_errors run_still_water(double far, const char *options);
// cases/poiseuille.yaml: the worst error of the centre's speed, over the steady speed.
double run_poiseuille(const char *options);
// cases/taylor_green.yaml: the worst relative error of the root-mean-square speed.
double run_taylor_green(const char *options);

typedef struct channel_errors {
    double flow;    // the worse of two sections, averaged over the last quarter of the run
    double profile; // root mean square, over the peak speed, three gaps from the inlet
} channel_errors;

// cases/channel.yaml.
channel_errors run_channel(const char *options);

typedef struct layer_errors {
    double speed;    // the highest, over sqrt(g H)
    double pressure; // the worst particle's but for a constant, which a closed tank leaves free, over the
                     // floor's
    size_t strays;   // particles on the wrong side of the interface
} layer_errors;

// cases/two_layers.yaml with a level interface.
layer_errors run_level_layers(double light_density, const char *options);
