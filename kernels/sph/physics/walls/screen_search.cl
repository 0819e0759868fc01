// The search for the screens of kernels/sph/particles/screens.cl. Each walk through the walls finds one, and
// the last finds their opacities. The sums hold the screens, the next candidate and how near that is. Then
// come the distances by which the particle lies beside the candidate's facet, and beside that of each screen.
enum {
    SEARCH_BEST = SCREEN_COUNT * SCREEN_SIZE,
    SEARCH_NEARNESS = SEARCH_BEST + SCREEN_SIZE,
    SEARCH_BEYOND,
    SEARCH_BEYONDS,
    SEARCH_SUMS = SEARCH_BEYONDS + SCREEN_COUNT
};
#define BEYOND_SCREEN(sum, screen) (sum)[SEARCH_BEYONDS + (screen) / SCREEN_SIZE]

// Of the pair's source over a screen of its destination, in spacings.
SPH_INLINE lanes rise_over(const pair *p, const lanes *screen, const sph_constants *k) {
    lanes rise = SCREEN_HEIGHT(screen[SCREEN_MARK]) * (1 / k->inverse_support);
    FOR_AXES (axis)
        rise = MAD(screen[axis], -p->separation[axis], rise);
    return rise * k->inverse_spacing;
}

// Round a free rim the screens turn within a spacing, which the ghosts could not follow. So a rim fades the
// screen that it lies in, unless another hides it.
SPH_INLINE void fade_screens(const pair *p, lanes free_rim, lanes *sum, const sph_constants *k) {
    lanes fading = free_rim * positive_part(MAD(p->distance, -k->inverse_support, 1));
    FOR_SCREENS (screen)
        fading = rise_over(p, sum + screen, k) < (lanes)REAL(-0.8) ? (lanes)0 : fading;
    FOR_SCREENS (screen) {
        const lanes opacity = sum[screen + SCREEN_OPACITY];
        sum[screen + SCREEN_OPACITY] =
            rise_over(p, sum + screen, k) < (lanes)REAL(0.5) && 1 - fading < opacity ? 1 - fading : opacity;
    }
}

// A facet gives a further screen only if no earlier one hides it or faces the same way; an edge hides none
// that lies square to the point. A point within a wall goes by the nearer face. The penalty keeps any other
// from taking the back of a curved sheet for that. A disc may reach round a corner, so its middle counts as
// nearer.
SPH_INLINE void try_screen(const pair *p, const real *facet_area, uint surface, real free_rim, lanes *sum,
                           const sph_constants *k) {
    const facet_view view = view_facet(p, facet_area, k);
    if (free_rim != 0)
        fade_screens(p, view.height > (lanes)REAL(-5e-4) ? (lanes)fabs(free_rim) : (lanes)0, sum, k);
    const real reach = 1 / (k->spacing * k->inverse_support);
    const lanes across = QUICK_ROOT(positive_part(view.across_squared)) + REAL(1e-6),
                beyond = beyond_disc(&view), height = positive_part(view.height) + REAL(1e-4),
                distance = QUICK_ROOT(MAD(height, height, squared(beyond))), best = sum[SEARCH_NEARNESS];
    const lanes rank = view.height > (lanes)REAL(-5e-4)                     ? distance
                       : beyond == (lanes)0 && sum[SCREEN_MARK] == (lanes)0 ? REAL(0.3) - view.height
                                                                            : (lanes)(2 * reach);
    lanes nearness =
        p->distance * k->inverse_support < (lanes)1 ? 2 * reach - MAD(across, REAL(0.3), rank) : (lanes)0;
    FOR_SCREENS (earlier)
        if (ANY_LANE(nearness > best && sum[earlier + SCREEN_MARK] > (lanes)0)) {
            lanes likeness = 0;
            FOR_AXES (axis)
                likeness = MAD(sum[earlier + axis], view.normal[axis], likeness);
            nearness =
                sum[earlier + SCREEN_MARK] > (lanes)0 &&
                        (BEYOND_SCREEN(sum, earlier) == (lanes)0 || beyond > (lanes)0) &&
                        (likeness > (lanes)REAL(0.8) || rise_over(p, sum + earlier, k) < (lanes)REAL(0.1))
                    ? (lanes)0
                    : nearness;
        }
    if (!ANY_LANE(nearness > best))
        return;
    const lanes aside = beyond * QUICK_INVERSE(across);
    FOR_AXES (axis) {
        const lanes way = MAD(aside, p->separation[axis] * k->inverse_spacing,
                              (height - aside * view.height) * view.normal[axis]);
        sum[SEARCH_BEST + axis] = nearness > best ? way * QUICK_INVERSE(distance) : sum[SEARCH_BEST + axis];
    }
    const lanes mark = BODY_NUMBER(surface) + clamp(distance / reach, REAL(1e-3), REAL(0.999));
    sum[SEARCH_BEST + SCREEN_MARK] = nearness > best ? mark : sum[SEARCH_BEST + SCREEN_MARK];
    sum[SEARCH_BEYOND] = nearness > best ? beyond : sum[SEARCH_BEYOND];
    sum[SEARCH_NEARNESS] = nearness > best ? nearness : best;
}

// Ends a walk, and gives whether another is needed.
SPH_INLINE bool keep_screen(lanes *sum) {
    const lanes kept =
        sum[SEARCH_BEST - SCREEN_SIZE + SCREEN_MARK] == (lanes)0 ? sum[SEARCH_NEARNESS] : (lanes)0;
    FOR_SCREENS (screen) {
        const lanes mark = sum[screen + SCREEN_MARK];
        BEYOND_SCREEN(sum, screen) = mark == (lanes)0 ? sum[SEARCH_BEYOND] : BEYOND_SCREEN(sum, screen);
        FOR_EACH (index, SCREEN_OPACITY) {
            sum[screen + index] = mark == (lanes)0 ? sum[SEARCH_BEST + index] : sum[screen + index];
            sum[SEARCH_BEST + index] = mark == (lanes)0 ? (lanes)0 : sum[SEARCH_BEST + index];
        }
        sum[screen + SCREEN_OPACITY] = kept > (lanes)0 ? (lanes)1 : sum[screen + SCREEN_OPACITY];
    }
    FOR_EACH (index, SEARCH_BEYONDS - SEARCH_BEST)
        sum[SEARCH_BEST + index] = 0;
    return ANY_LANE(kept > (lanes)0);
}
