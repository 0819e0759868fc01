// Products of real vectors of three components.
#pragma once

static inline double wm_triple_dot(const double first[3], const double second[3]) {
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2];
}

static inline void wm_triple_cross(const double first[3], const double second[3], double product[3]) {
    for (int axis = 0; axis < 3; axis++)
        product[axis] =
            first[(axis + 1) % 3] * second[(axis + 2) % 3] - first[(axis + 2) % 3] * second[(axis + 1) % 3];
}
