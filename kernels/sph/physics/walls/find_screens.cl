// Finds a particle's screens, one in each walk through the walls.
#define SEES_THROUGH_WALLS
#define WALKS_AGAIN(sums) keep_screen((sums).find_screens)
enum { find_screens_sums = SEARCH_SUMS };

PAIR(find_screens, wall) {
    if (b->surface & SURFACE_THIN)
        try_screen(p, b->facet_area, b->surface, b->free_rim, sum, k);
}

FINISH(find_screens) {
    FOR_EACH (index, SEARCH_BEST)
        a->halo.screens[index] = sum[index];
#if HAS(OWN, burial)
    // A sheet hides nothing of a solid that it stands on, and so bears none of that one's load.
    FOR_SCREENS (screen)
        a->halo.screens[screen + SCREEN_OPACITY] *=
            1 - a->locals.burial * ramp(BEYOND_SCREEN(sum, screen), 0, REAL(0.3));
#endif
}
