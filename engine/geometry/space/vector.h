// Arithmetic on three doubles.
#pragma once

static inline double wm_dot(const double first[3], const double second[3]) {
    return first[0] * second[0] + first[1] * second[1] + first[2] * second[2];
}

static inline void wm_subtract(const double first[3], const double second[3], double difference[3]) {
    for (int axis = 0; axis < 3; axis++)
        difference[axis] = first[axis] - second[axis];
}

static inline void wm_cross(const double first[3], const double second[3], double product[3]) {
    product[0] = first[1] * second[2] - first[2] * second[1];
    product[1] = first[2] * second[0] - first[0] * second[2];
    product[2] = first[0] * second[1] - first[1] * second[0];
}
