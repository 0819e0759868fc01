// Finds a particle's screens, one in each walk through the walls.
#define SEES_THROUGH_WALLS
#define WALKS_AGAIN(sums) keep_screen((sums).find_screens)
enum { NEAR_FOLD = SEARCH_SUMS, find_screens_sums };

PAIR(find_screens, wall) {
    if (b->surface & SURFACE_THIN)
        try_screen(p, b->facet_area, b->surface, b->free_rim, sum, k);
    if (b->free_rim < 0)
        sum[NEAR_FOLD] += positive_part(MAD(p->distance, -k->inverse_support, 1));
}

FINISH(find_screens) {
    FOR_EACH (index, SEARCH_BEST)
        a->halo.screens[index] = sum[index];
    // Between walls that face each other a screen is closed; see kernels/sph/particles/screens.cl.
    FOR_SCREENS (screen) {
        real facing = 0;
        FOR_SCREENS (other) {
            real cosine = 0;
            FOR_AXES (axis)
                cosine = fma(sum[screen + axis], -sum[other + axis], cosine);
            facing = larger(facing, cosine * (1 - ramp(BEYOND_SCREEN(sum, other), 0, REAL(0.3))));
        }
        a->halo.screens[screen + SCREEN_OPACITY] *=
            1 + ramp(facing, REAL(0.1), REAL(0.3)) * (1 - ramp(BEYOND_SCREEN(sum, screen), 0, REAL(0.3))) *
                    ramp(sum[screen + SCREEN_OPACITY], REAL(0.9), 1);
        a->halo.screens[screen + SCREEN_OPACITY] *=
            sum[NEAR_FOLD] > 0 && sum[screen + SCREEN_OPACITY] < 1 ? -1 : 1;
    }
#if HAS(OWN, burial)
    // A sheet hides nothing of a solid that it stands on, and so bears none of that one's load.
    FOR_SCREENS (screen)
        a->halo.screens[screen + SCREEN_OPACITY] *=
            1 - a->locals.burial * ramp(BEYOND_SCREEN(sum, screen), 0, REAL(0.3));
#endif
}
