// An inductive iris in a rectangular guide, by mode matching.
#pragma once

#include <complex.h>

// The window runs from `start` to `start + opening`, counted from a side wall.
typedef struct iris {
    double width, start, opening, thickness;
} iris;

// S11 and S21 of TE10 at the iris' faces, for time as exp(+j w t).
void match_iris(const iris *shape, double frequency, double complex *reflection,
                double complex *transmission);
