// Vectors and turns on the host. A turn is a unit quaternion with its scalar part last.
#pragma once

#include "engine/geometry/space/vector.h"

double wm_vector_length(const double vector[3]);

// About a rotation vector: the axis times the angle.
void wm_turn_about(const double rotation[3], double turn[4]);
// `product` may be either factor.
void wm_turn_product(const double later[4], const double earlier[4], double product[4]);
// The shortest rotation vector that leads from one turn to another.
void wm_turn_difference(const double to[4], const double from[4], double rotation[3]);
void wm_turn_apply(const double turn[4], const double vector[3], double turned[3]);
// The angles about x, then y, then z that make up the turn.
void wm_turn_angles(const double turn[4], double angles[3]);
