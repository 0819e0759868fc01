// What thin walls hide from a particle. A screen is the plane through the nearest point of one such wall: the
// unit vector from that point, a mark and an opacity. The mark's whole part numbers the body, and the rest is
// the distance in supports. The opacity falls from 1 towards a free rim, and rises to 2 between walls that
// face each other. It is negative outside the tip of a fold. A particle has a screen for each wall around it,
// the nearest first; the others have the mark 0.
enum { SCREEN_COUNT = DIMENSIONS + 1, SCREEN_MARK = DIMENSIONS, SCREEN_OPACITY, SCREEN_SIZE };
#define FOR_SCREENS(screen)                                                                                  \
    _Pragma("unroll") for (int screen = 0; screen < SCREEN_COUNT * SCREEN_SIZE; screen += SCREEN_SIZE)
#define SCREEN_BODY(mark) floor(mark)
#define SCREEN_HEIGHT(mark) ((mark)-floor(mark))

typedef struct {
    lanes hidden;
    // The parts of that which one body hides: b's, by the screens of a, and a's, by those of b.
    lanes by_source, by_destination;
} screening;

// Two particles are hidden from each other where their screens stand back to back. The squared cosines of a
// corner's screens add up to 1 from any side. Round a free rim the screens turn, and so the hiding fades.
SPH_INLINE screening screen_pair(const pair *p, const lanes *own, lanes own_body, const real *other,
                                 real other_body, const sph_constants *k) {
    screening found = {0, 0, 0};
    if (other[SCREEN_MARK] == 0)
        return found;
    lanes total = 0;
    FOR_SCREENS (far)
        if (other[far + SCREEN_MARK] > 0)
            FOR_SCREENS (near)
                if (ANY_LANE(own[near + SCREEN_MARK] > (lanes)0)) {
                    lanes cosine = 0, own_rise = 0, other_rise = 0;
                    FOR_AXES (axis) {
                        cosine = MAD(own[near + axis], -other[far + axis], cosine);
                        own_rise = MAD(own[near + axis], k->inverse_support * p->separation[axis], own_rise);
                        other_rise =
                            MAD(other[far + axis], -k->inverse_support * p->separation[axis], other_rise);
                    }
                    const lanes own_height = SCREEN_HEIGHT(own[near + SCREEN_MARK]),
                                own_opacity = own[near + SCREEN_OPACITY];
                    const real other_height = SCREEN_HEIGHT(other[far + SCREEN_MARK]),
                               other_opacity = other[far + SCREEN_OPACITY];
                    // Within a sharp corner it is enough that each lies behind the screen of the other.
                    const lanes closure =
                        own_rise > own_height && other_rise > other_height
                            ? positive_part(own_opacity - 1) + fmax(other_opacity - 1, (real)0)
                            : (lanes)0;
                    // Back to back they part by twice their heights, and face to face by less than those.
                    const lanes opposition = own_rise + other_rise > REAL(1.1) * (own_height + other_height)
                                                 ? squared(positive_part(cosine))
                                                 : (lanes)0;
                    // Within a fold nothing fades, and that side decides.
                    const lanes own_size = fabs(own_opacity),
                                highest = own_size + positive_part(fabs(other_opacity) - own_size),
                                faded =
                                    (1 - positive_part(1 - own_size)) * fmin(fabs(other_opacity), (real)1),
                                unfaded = own_opacity * other_opacity < (lanes)0
                                              ? positive_part(1 - 5 * positive_part(1 - highest))
                                              : (lanes)0;
                    const lanes hiding = MAD(opposition, MAD(unfaded, 1 - faded, faded), closure);
                    total += opposition + closure;
                    found.hidden += hiding;
                    found.by_source += SCREEN_BODY(own[near + SCREEN_MARK]) == other_body ? hiding : (lanes)0;
                    found.by_destination +=
                        own_body == SCREEN_BODY(other[far + SCREEN_MARK]) ? hiding : (lanes)0;
                }
    const lanes whole = total < (lanes)1 ? total : 1 + positive_part(found.hidden - 1);
    const lanes scale = (1 - positive_part(1 - positive_part(total - REAL(0.1)) / REAL(0.45))) *
                        QUICK_INVERSE(whole + REAL(1e-20));
    found.hidden *= scale;
    found.by_source *= scale;
    found.by_destination *= scale;
    return found;
}
