// Rigid motion, always in three dimensions: a 2-D body has its other freedoms locked. Places are measured
// from coordinate 0. The host puts the structs of engine/sph/physics/bodies/state.h before this file.

// As wm_body_kind in engine/sph/physics/bodies/state.h.
enum { FIXED, DRIVEN, FREE };

// As WM_BODY_SCENE in engine/sph/physics/bodies/state.h, with the kernel constants.
#define SCENE_ARGUMENTS                                                                                      \
    __global const body_constants *bodies, __global const body_pose *poses, sph_constants kc,                \
        body_shared shared
#define SOLID_COUNT (BODY_COUNT + 2 * DIMENSIONS)
#define HALF_RANGE ((coordinate)1 << (8 * sizeof(coordinate) - 1))
#define VECTOR(array) ((real3)((array)[0], (array)[1], (array)[2]))
#define TURN(pose) ((real4)((pose)->turn[0], (pose)->turn[1], (pose)->turn[2], (pose)->turn[3]))
#define STORE(array, vector) vstore3(vector, 0, array)

SPH_INLINE real along(real3 vector, int axis) {
    return axis == 0 ? vector.x : axis == 1 ? vector.y : vector.z;
}

SPH_INLINE real3 unit_vector(int axis) {
    return (real3)(axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0);
}

// The built-in products leave their rounding to the driver.
SPH_INLINE real inner(real3 a, real3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

SPH_INLINE real3 outer(real3 a, real3 b) {
    return a.yzx * b.zxy - a.zxy * b.yzx;
}

// A turn is a unit quaternion with its scalar part last.
SPH_INLINE real4 turn_product(real4 later, real4 earlier) {
    return (real4)(later.w * earlier.xyz + earlier.w * later.xyz + outer(later.xyz, earlier.xyz),
                   later.w * earlier.w - inner(later.xyz, earlier.xyz));
}

// The turn about a rotation vector, less the identity, so that a small one keeps its digits.
SPH_INLINE real4 turn_less_one(real3 rotation) {
    const real angle = sqrt(inner(rotation, rotation)), quarter = sin(angle / 4);
    return (real4)(rotation * (angle > REAL(1e-9) ? sin(angle / 2) / angle : REAL(0.5)),
                   -2 * quarter * quarter);
}

// How far a turn moves the tip of a vector.
SPH_INLINE real3 swing(real4 turn, real3 vector) {
    const real3 twice = 2 * outer(turn.xyz, vector);
    return turn.w * twice + outer(turn.xyz, twice);
}

SPH_INLINE real3 turned(real4 turn, real3 vector) {
    return vector + swing(turn, vector);
}

// Of the point that lay at `lever` from the body's reference point at the start.
SPH_INLINE real3 displacement_of(__global const body_pose *pose, real3 lever) {
    return VECTOR(pose->shift) + swing(TURN(pose), lever);
}

// Of the point that now lies at `arm` from the reference point.
SPH_INLINE real3 velocity_at(__global const body_pose *pose, real3 arm) {
    return VECTOR(pose->velocity) + outer(VECTOR(pose->spin), arm);
}

SPH_INLINE real3 place_of(const coordinate *position, const sph_constants *k) {
    real place[3] = {0, 0, 0};
    FOR_AXES (axis)
        place[axis] = (real)position[axis] * k->unit[axis];
    return VECTOR(place);
}

SPH_INLINE real3 nearest_image(real3 separation, const body_shared *n) {
    return separation - VECTOR(n->period) * rint(separation * VECTOR(n->inverse_period));
}

// From the body's reference point, as it lies now.
SPH_INLINE real3 arm_to(real3 place, __global const body_constants *body, __global const body_pose *pose,
                        const body_shared *n) {
    return nearest_image(place - VECTOR(body->reference) - VECTOR(pose->shift), n);
}

// What would leave the cells is parked at their edge, a support away from the domain. Gives false for that.
SPH_INLINE bool displace(const coordinate *from, real3 move, coordinate *to, const sph_constants *k,
                         const body_shared *n) {
    const real3 wrapped = nearest_image(move, n);
    const real inset = k->spacing / 64;
    bool inside = true;
    FOR_AXES (axis) {
        const real half_move = along(wrapped, axis) / 2, extent = (real)HALF_RANGE * k->unit[axis];
        const real place = (real)from[axis] * k->unit[axis] + 2 * half_move;
        if (n->period[axis] > 0 || (place >= inset && place <= extent - inset)) {
            // Half a period at once would overflow.
            to[axis] = moved_by(moved_by(from[axis], half_move, axis, k), half_move, axis, k);
        } else {
            to[axis] = place < inset ? moved_by(0, inset, axis, k) : moved_by(HALF_RANGE, -inset, axis, k);
            inside = false;
        }
    }
    return inside;
}

SPH_INLINE void locate(real3 place, coordinate *position, const sph_constants *k, const body_shared *n) {
    const coordinate zero[DIMENSIONS] = {0};
    displace(zero, place, position, k, n);
}

// The pull of a spring or a line on its first body, and the arms at which it holds both.
typedef struct {
    real tension;
    real3 force, arms[2];
} link_pull;

SPH_INLINE link_pull pull_of(__global const body_link *link, __global const body_pose *poses) {
    link_pull pull;
    real3 span = VECTOR(link->span), parting = 0;
    for (int end = 0; end < 2; end++) {
        const real3 lever = VECTOR(link->levers + 3 * end);
        const real sign = end == 0 ? -1 : 1;
        pull.arms[end] = lever;
        if (link->bodies[end] < 0)
            continue;
        __global const body_pose *pose = poses + (int)link->bodies[end];
        pull.arms[end] = turned(TURN(pose), lever);
        span += sign * displacement_of(pose, lever);
        parting += sign * velocity_at(pose, pull.arms[end]);
    }
    const real distance = sqrt(inner(span, span));
    const real3 direction = distance > 0 ? span / distance : (real3)0;
    pull.tension = link->stiffness * (distance - link->length) + link->damping * inner(parting, direction);
    if (link->goes_slack != 0 && (distance <= link->length || pull.tension < 0))
        pull.tension = 0;
    pull.force = pull.tension * direction;
    return pull;
}
