#include "engine/sph/physics/bodies/rotation.h"

#include <math.h>
#include <string.h>

double wm_vector_length(const double vector[3]) {
    return sqrt(wm_dot(vector, vector));
}

void wm_turn_about(const double rotation[3], double turn[4]) {
    const double angle = wm_vector_length(rotation);
    for (int axis = 0; axis < 3; axis++)
        turn[axis] = angle == 0 ? 0 : rotation[axis] * sin(angle / 2) / angle;
    turn[3] = cos(angle / 2);
}

void wm_turn_product(const double later[4], const double earlier[4], double product[4]) {
    double result[4] = {[3] = later[3] * earlier[3]};
    wm_cross(later, earlier, result);
    for (int axis = 0; axis < 3; axis++) {
        result[axis] += later[3] * earlier[axis] + earlier[3] * later[axis];
        result[3] -= later[axis] * earlier[axis];
    }
    memcpy(product, result, sizeof result);
}

void wm_turn_difference(const double to[4], const double from[4], double rotation[3]) {
    double turn[4];
    wm_turn_product(to, (const double[]){-from[0], -from[1], -from[2], from[3]}, turn);
    const double sine = wm_vector_length(turn), angle = copysign(2 * atan2(sine, fabs(turn[3])), turn[3]);
    for (int axis = 0; axis < 3; axis++)
        rotation[axis] = sine == 0 ? 0 : turn[axis] * angle / sine;
}

void wm_turn_apply(const double turn[4], const double vector[3], double turned[3]) {
    double once[3], twice[3];
    wm_cross(turn, vector, once);
    wm_cross(turn, once, twice);
    for (int axis = 0; axis < 3; axis++)
        turned[axis] = vector[axis] + 2 * (turn[3] * once[axis] + twice[axis]);
}

void wm_turn_angles(const double turn[4], double angles[3]) {
    const double x = turn[0], y = turn[1], z = turn[2], w = turn[3];
    const double roll_sine = 2 * (w * x + y * z), roll_cosine = w * w - x * x - y * y + z * z;
    angles[0] = atan2(roll_sine, roll_cosine);
    angles[1] = atan2(2 * (w * y - z * x), hypot(roll_sine, roll_cosine));
    angles[2] = atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z);
}
