// Surface heights: the floor under an upright line, and the wetted length of that line.
#include "engine/geometry/chord.h"
#include "engine/sph/physics/fluid/fluid.h"

#include <string.h>

wm_sph_stretch wm_sph_lowest_solid(const wm_sph *sph, const double place[3], ptrdiff_t chosen) {
    const wm_sph_lattice *lattice = &sph->lattice;
    const wm_sph_case *description = sph->description->sph;
    const int up = lattice->dimensions == 3 ? 2 : 1;
    const double step = lattice->step[up], height = (double)lattice->sites[up] * step, seam = 1e-3 * step;
    wm_sph_stretch found = {0, 0};
    for (double low = 0; low < height;) {
        const double from = low + seam * (found.to > 0 || low == 0), to = fmin(low + step, height);
        double start[3] = {place[0], place[1], 0}, end[3] = {place[0], place[1], 0};
        start[up] = lattice->domain_min[up] + from;
        end[up] = lattice->domain_min[up] + to;
        wm_chord first = {1, 1};
        for (size_t body = 0; body < description->body_count && from < to; body++) {
            const wm_chord chord = wm_shape_chord(&description->bodies[body].shape, start, end);
            if (chosen == WM_SPH_ANY_FIXED_BODY ? wm_body_moves(&description->bodies[body].motion)
                                                : chosen != (ptrdiff_t)body)
                continue;
            if (chord.from < chord.to &&
                (chord.from < first.from || (chord.from == first.from && chord.to > first.to)))
                first = chord;
        }
        if (found.to > 0 && first.from > 0)
            break;
        low = from + first.to * (to - from);
        if (first.from < 1)
            found = (wm_sph_stretch){found.to > 0 ? found.from : from + first.from * (to - from), low};
    }
    return found;
}

static void start_sites_at(const wm_sph_lattice *lattice, double floor_height, wm_sph_probe_sites *sites) {
    const int up = lattice->dimensions - 1;
    sites->site_height = lattice->step[up] / 2;
    sites->floor_height = sites->dry_height = floor_height;
    sites->count = (size_t)llround(2 * (double)lattice->sites[up] - floor_height / sites->site_height);
}

void wm_sph_plan_gauge(const wm_sph *sph, wm_sph_reading *reading) {
    const wm_sph_lattice *lattice = &sph->lattice;
    const int up = lattice->dimensions - 1;
    wm_sph_probe_sites *sites = reading->details;
    const wm_sph_stretch solid = wm_sph_lowest_solid(sph, reading->probe->point, WM_SPH_ANY_FIXED_BODY);
    start_sites_at(lattice, solid.from < lattice->spacing / 2 ? solid.to : 0, sites);
    if (lattice->sides[up][0] == WM_SIDE_OPEN)
        sites->dry_height = solid.to;
    reading->slot_count = wm_divide_up(2 * (size_t)lattice->sites[up], WM_SPH_SITES_PER_SLOT);
    wm_sph_add_column(reading, "surface_height", -1, "m");
}

bool wm_sph_stand_gauge_on(const wm_sph *sph, size_t body, wm_sph_reading *reading) {
    const wm_sph_stretch solid = wm_sph_lowest_solid(sph, reading->probe->point, (ptrdiff_t)body);
    start_sites_at(&sph->lattice, solid.to, reading->details);
    return solid.to > 0 && ((wm_sph_probe_sites *)reading->details)->count > 0;
}

wm_sph_gauge_site wm_sph_gauge_site_in(const wm_exact_sum *samples, size_t index) {
    uint32_t bits;
    memcpy(&bits, (const char *)samples + index * sizeof bits, sizeof bits);
    return (wm_sph_gauge_site){ldexp(bits >> 8, -22), (bits & 255) / 255.0};
}

// Wetness fades within a floor, so these first sites of a wet stretch count as floor. A line along a wall has
// none.
static size_t buried_sites(const wm_sph_probe_sites *sites, const wm_exact_sum *samples, size_t first) {
    enum { MOST = 8 };
    size_t count = 0;
    for (size_t index = first; index < sites->count && index < first + MOST; index++) {
        const wm_sph_gauge_site site = wm_sph_gauge_site_in(samples, index);
        if (site.wetness == 0 || (site.solid < 0.4 && index > first))
            return count;
        count = site.solid > 0.45 ? index + 1 - first : count;
    }
    return 0;
}

// Liquid that rests on a solid has that for its floor, if it is the most on the line so far, or if the solid
// is itself under water. A few drops on a deck do not count so.
double wm_sph_gauge_height(const wm_sph *sph, const wm_sph_probe_sites *sites, const wm_exact_sum *samples) {
    double level = 0, wetted = 0; // in sites
    bool was_under_solid = false;
    for (size_t index = 0; index < sites->count; index++) {
        if (wm_sph_gauge_site_in(samples, index).wetness == 0)
            continue;
        const size_t first = index;
        const size_t buried = buried_sites(sites, samples, first);
        double length = 0;
        for (index += buried; index < sites->count && wm_sph_gauge_site_in(samples, index).wetness > 0;
             index++)
            length += wm_sph_gauge_site_in(samples, index).wetness;
        const bool rests = fmax(wm_sph_gauge_site_in(samples, first).solid,
                                wm_sph_gauge_site_in(samples, WM_MIN(first + 1, index - 1)).solid) > 0.2;
        level = (rests && (was_under_solid || length > wetted) ? (double)(first + buried) : level) + length;
        wetted += length;
        was_under_solid = wm_sph_gauge_site_in(samples, index - 1).solid > 0.2;
    }
    return sph->lattice.domain_min[sph->lattice.dimensions - 1] +
           (wetted > 0 ? sites->floor_height + sites->site_height * level : sites->dry_height);
}
