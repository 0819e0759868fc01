// A solid's cells: boxes with a node at each corner, which keep their shape at the start as their reference.
// All vectors have three components, along the axes of the solid's grid. The host puts the structs of
// engine/sph/physics/solids/state.h before this file.

enum { CORNERS = 1 << DIMENSIONS };
#define NONE UINT_MAX

// As in engine/sph/physics/solids/state.h.
typedef struct {
    real4 shift, shift_carry, velocity, velocity_carry; // the velocity is half a sub-step behind
    real4 travel, mean_velocity, force;                 // in this step
    real4 lead;                                         // of its velocity over that of its lagging mass
} node_state;

typedef struct {
    real4 inverse_size, centroid, spread; // the first ends with the volume
} cell_shape;

typedef struct {
    uint nodes[8], solid, first_coat, end_coat, padding;
} cell_links;

typedef struct {
    uint corners[8], solid, is_clamped;
} node_links;

typedef struct {
    uint cell, facet;
} coat_links;

SPH_INLINE real3 to_grid(__global const solid_constants *solid, real3 vector) {
    return (real3)(inner(VECTOR(solid->axes), vector), inner(VECTOR(solid->axes + 3), vector),
                   inner(VECTOR(solid->axes + 6), vector));
}

SPH_INLINE real3 from_grid(__global const solid_constants *solid, real3 vector) {
    return vector.x * VECTOR(solid->axes) + vector.y * VECTOR(solid->axes + 3) +
           vector.z * VECTOR(solid->axes + 6);
}

// Of a corner, at a place from 0 to 1 along each axis.
SPH_INLINE real weight_of(int corner, real3 place) {
    real weight = 1;
    FOR_AXES (axis)
        weight *= corner >> axis & 1 ? along(place, axis) : 1 - along(place, axis);
    return weight;
}

// Replaces the values at the corners by their derivatives at a place. Entry m is that along the axes whose
// bits m has.
SPH_INLINE void differentiate(real3 *values, real3 place, real3 inverse_size) {
    FOR_AXES (axis)
        FOR_EACH (low, CORNERS)
            if (!(low >> axis & 1)) {
                const real3 rise = values[low | 1 << axis] - values[low];
                values[low] += along(place, axis) * rise;
                values[low | 1 << axis] = along(inverse_size, axis) * rise;
            }
}

// Its transpose, which takes forces to the corners.
SPH_INLINE void distribute(real3 *values, real3 place, real3 inverse_size) {
    FOR_AXES (axis)
        FOR_EACH (low, CORNERS)
            if (!(low >> axis & 1)) {
                const real3 high =
                    along(place, axis) * values[low] + along(inverse_size, axis) * values[low | 1 << axis];
                values[low] -= high;
                values[low | 1 << axis] = high;
            }
}

// The derivatives of the displacement `lead` later. Counting from one corner keeps the digits of a stiff
// solid's strain, however far it has gone.
SPH_INLINE void displacement_in(__global const cell_links *links, __global const node_state *nodes, real lead,
                                real3 place, real3 inverse_size, real3 *modes) {
    __global const node_state *first = nodes + links->nodes[0];
    modes[0] = 0;
    FOR_EACH (corner, CORNERS) {
        __global const node_state *node = nodes + links->nodes[corner];
        if (corner > 0)
            modes[corner] =
                (node->shift - first->shift).xyz + ((node->shift_carry - first->shift_carry).xyz +
                                                    lead * (node->velocity - first->velocity).xyz);
    }
    differentiate(modes, place, inverse_size);
}

// The columns of the deformation gradient F = I + H and of its cofactor matrix I + D.
typedef struct {
    real3 h[3], f[3], d[3];
    real swelling; // det F - 1
} deformation;

SPH_INLINE deformation deformation_of(const real3 *modes) {
    deformation at;
    FOR_EACH (axis, 3) {
        at.h[axis] = axis < DIMENSIONS ? modes[(1 << axis) % CORNERS] : (real3)0;
        at.f[axis] = at.h[axis] + unit_vector(axis);
    }
#if DIMENSIONS == 2
    at.d[0] = (real3)(at.h[1].y, -at.h[1].x, 0);
    at.d[1] = (real3)(-at.h[0].y, at.h[0].x, 0);
    at.d[2] = 0;
#else
    FOR_EACH (axis, 3) {
        const int next = (axis + 1) % 3, last = (axis + 2) % 3;
        at.d[axis] = outer(at.f[next], at.h[last]) + outer(at.h[next], unit_vector(last));
    }
#endif
    at.swelling = at.h[0].x + inner(at.f[0], at.d[0]);
    return at;
}

// Adds the derivatives of an energy whose own derivative by F_axis . (the mode) is `moment`.
SPH_INLINE void resist(const deformation *at, const real3 *modes, int axis, int mode, real moment,
                       real3 *forces) {
    forces[mode] += moment * at->f[axis];
    forces[1 << axis] += moment * modes[mode];
}

// The forces of a cell on its corners. At its centroid it has the neo-Hookean energy
//   W = mu (F : F - 3) / 2 - mu (J - 1) + (lambda + mu) (J - 1)^2 / 2.
// Its hourglass modes are bending and twisting, and get the energy of those: along each axis the strain
// across that axis varies, in plane stress. So one cell is a plate, and none locks in shear or in volume.
SPH_INLINE void elastic_forces(__global const solid_constants *solid, const cell_shape *shape,
                               const real3 *modes, real3 *forces) {
    const deformation at = deformation_of(modes);
    const real shear = solid->shear_modulus, plate = solid->plate_modulus;
    FOR_EACH (mode, CORNERS)
        forces[mode] = 0;
    FOR_AXES (axis)
        forces[1 << axis] = shear * (at.h[axis] - at.d[axis]) +
                            solid->swelling_modulus * at.swelling * (at.d[axis] + unit_vector(axis));
    FOR_AXES (across) {
        const int one = (across + 1) % DIMENSIONS, first = 1 << one | 1 << across;
        const real spread = along(shape->spread.xyz, across), bend = inner(at.f[one], modes[first]);
#if DIMENSIONS == 2
        resist(&at, modes, one, first, spread * plate * bend, forces);
#else
        const int other = (across + 2) % 3, second = 1 << other | 1 << across;
        const real other_bend = inner(at.f[other], modes[second]),
                   twist =
                       spread * shear * (inner(at.f[one], modes[second]) + inner(at.f[other], modes[first]));
        resist(&at, modes, one, first, spread * plate * (bend + solid->poisson_ratio * other_bend), forces);
        resist(&at, modes, other, second, spread * plate * (other_bend + solid->poisson_ratio * bend),
               forces);
        resist(&at, modes, one, second, twist, forces);
        resist(&at, modes, other, first, twist, forces);
        resist(&at, modes, across, 7,
               along(shape->spread.xyz, one) * along(shape->spread.xyz, other) * solid->youngs_modulus *
                   inner(at.f[across], modes[7]),
               forces);
#endif
    }
    FOR_EACH (mode, CORNERS)
        forces[mode] *= -shape->inverse_size.w;
    distribute(forces, shape->centroid.xyz, shape->inverse_size.xyz);
}

// About how much stiffer than at rest the cell is.
SPH_INLINE real stiffening_of(const deformation *at) {
    real most = 1;
    FOR_AXES (axis) {
        const real3 cofactor = at->d[axis] + unit_vector(axis);
        most = fmax(most, fmax(inner(cofactor, cofactor), inner(at->f[axis], at->f[axis])));
    }
    return most + fabs(at->swelling);
}

// Coulomb's law on a spring, whose force is the `grip`, and a damper. Gives the force of friction.
SPH_INLINE real3 rub(real3 *grip, real3 slip, real3 normal, real spring, real damper, real limit) {
    real3 both[2] = {*grip - spring * slip, *grip - (spring + damper) * slip};
    FOR_EACH (index, 2) {
        both[index] -= inner(both[index], normal) * normal;
        const real size = sqrt(inner(both[index], both[index]));
        both[index] *= size > limit ? limit / size : 1;
    }
    *grip = both[0];
    return both[1];
}
