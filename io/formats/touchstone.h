// Scattering parameters as a Touchstone file: version 1, or version 2 where the ports' impedances differ.
#pragma once

#include "engine/util/status.h"

#include <complex.h>
#include <stdbool.h>

typedef struct wm_touchstone {
    size_t port_count, frequency_count;
    const char *const *port_names;
    const double *impedances;  // 0 for a port that is normalised to its own mode, which the file gives as 1
    const double *frequencies; // in Hz and in any order; the file has each once, ascending
    const double complex *matrices; // by frequency, then row by row, with time as exp(+j w t)
} wm_touchstone;

// The path should end in ".sNp", with N the number of ports.
wm_status wm_touchstone_write(const char *path, const wm_touchstone *network);
// Whether it has our first comment, and no other than those that we write.
bool wm_touchstone_is_ours(const char *path);
