// Snapshots of known fields in the unit square or cube, written with HDF5 alone.
#pragma once

#include "tests/support/run_folder.h"

typedef double known_field(const double point[3]);

typedef struct made_snapshot {
    bool is_image;
    int dimensions;
    int across;    // spacings along each axis
    double jitter; // how far particles stray from their cells' centres, in spacings
    bool periodic_x;
    bool is_single;
    known_field *field; // stored as `pressure` or `Ez`
} made_snapshot;

// Gives the path of a new file.
const char *make_snapshot(made_snapshot plan);
