// Behind each opening lies a buffer of liquid, in the bore of a casing (after Tafuni et al. 2018). Whatever
// is there belongs to it, so liquid may pass either way. docs/open-flow.md has the method.

// As wm_opening_kind in engine/case/openings.h.
enum { GIVES_FLOW_RATE, GIVES_SPEED, GIVES_PRESSURE, GIVES_STATIC_PRESSURE, GIVES_LEVEL };

// The flow is measured over so many pitches to each side of the plane. A pitch is under two spacings.
enum { MEASURED_PITCHES = 3 };

// Finds the place across the opening, up it and before it, and tells whether that lies in line with the bore.
#define DEFINE_OPENING_PLACE(name, space)                                                                    \
    SPH_INLINE bool name(const coordinate *position, space real *numbers, const sph_constants *k,            \
                         real *place) {                                                                      \
        bool is_in_line = true;                                                                              \
        FOR_EACH (own, 3) {                                                                                  \
            place[own] = 0;                                                                                  \
            FOR_AXES (axis)                                                                                  \
                place[own] += numbers[OPENING_AXES + 3 * own + axis] *                                       \
                              ((real)position[axis] * k->unit[axis] - numbers[OPENING_CENTER + axis]);       \
            is_in_line = is_in_line && place[own] >= numbers[OPENING_LOW + own] &&                           \
                         (own == 2 || place[own] <= numbers[OPENING_HIGH + own]);                            \
        }                                                                                                    \
        return is_in_line;                                                                                   \
    }
