// Run-up, as a wire measures it that is laid along the bed: how far up the water wets it.
#include "engine/geometry/space/vector.h"
#include "engine/sph/physics/fluid/fluid.h"

// In spacings: the wire's height over the bed, the steps in which the bed is sounded, and those between
// sites.
static const double clearance = 0.5, sounding_step = 0.125, site_step = 0.5;
// Water beyond so many dry sites is a puddle or spray.
enum { LONGEST_GAP = 6, SOUNDINGS_IN_CLEARANCE = 4 };

// Along the probe's line, and from the domain's bottom.
typedef struct wire_site {
    double along, height;
} wire_site;

typedef struct wm_sph_wire {
    const wire_site *sites;
    double length; // of the probe's line
    double level;  // that the run-up counts from
} wm_sph_wire;

typedef WM_LIST(wire_site) wire_sites;

static wm_point place_of(const wm_sph *sph, const wm_sph_probe *probe, double length, wire_site site) {
    const int up = sph->lattice.dimensions - 1;
    wm_point place = wm_point_between(probe->point, probe->landward, site.along / length);
    place.at[up] = sph->lattice.domain_min[up] + site.height;
    return place;
}

static bool starts_wet(const wm_sph *sph, const double point[3]) {
    return wm_sph_fluid_at(sph->description->sph, point) != WM_SPH_NOTHING &&
           wm_sph_body_at(sph->description->sph, point) == WM_SPH_NOTHING;
}

static bool ends_at_wall(const wm_sph *sph, const wm_sph_probe *probe) {
    const wm_sph_lattice *lattice = &sph->lattice;
    for (int axis = 0; axis + 1 < lattice->dimensions; axis++) {
        const int end = probe->landward[axis] > probe->point[axis];
        const double side =
            lattice->domain_min[axis] + end * (double)lattice->sites[axis] * lattice->step[axis];
        if (lattice->sides[axis][end] <= WM_SIDE_NO_SLIP && probe->landward[axis] != probe->point[axis] &&
            fabs(probe->landward[axis] - side) <= lattice->spacing / 2)
            return true;
    }
    return false;
}

// A solid is the bed if it stands on the bottom or goes on from the bed before it, as a thin ramp does.
static void sound_bed(const wm_sph *sph, const wm_sph_probe *probe, double length, size_t count,
                      double *bed) {
    const wm_sph_lattice *lattice = &sph->lattice;
    const int up = lattice->dimensions - 1;
    for (size_t index = 0; index < count; index++) {
        wm_point place =
            place_of(sph, probe, length, (wire_site){length * (double)index / (double)(count - 1), 0});
        const wm_sph_stretch solid = wm_sph_lowest_solid(sph, place.at, WM_SPH_ANY_FIXED_BODY);
        place.at[up] += solid.to + clearance * lattice->spacing;
        const bool is_bed = index > 0 ? solid.from < bed[index - 1] + lattice->spacing
                                      : solid.from < lattice->spacing || starts_wet(sph, place.at);
        bed[index] = is_bed ? solid.to : 0;
    }
    if (ends_at_wall(sph, probe))
        bed[count - 1] = (double)lattice->sites[up] * lattice->step[up];
}

// The path of the centre of a ball that rolls over the bed.
static double wire_height(const double *bed, size_t count, size_t index, double spacing) {
    double height = 0;
    for (size_t other = index - WM_MIN(index, SOUNDINGS_IN_CLEARANCE);
         other < WM_MIN(index + SOUNDINGS_IN_CLEARANCE + 1, count); other++) {
        const double aside = ((double)other - (double)index) / SOUNDINGS_IN_CLEARANCE;
        height = fmax(height, bed[other] + clearance * spacing * sqrt(1 - aside * aside));
    }
    return height;
}

static wm_status lay_wire(const wm_sph *sph, const wm_sph_probe *probe, double length, wire_sites *sites) {
    const wm_sph_lattice *lattice = &sph->lattice;
    const int up = lattice->dimensions - 1;
    const double top = (double)lattice->sites[up] * lattice->step[up];
    const size_t count = (size_t)ceil(length / (sounding_step * lattice->spacing)) + 1;
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    double *bed;
    WM_TAKE(&scratch, bed, count);
    sound_bed(sph, probe, length, count, bed);
    wire_site last = {0, wire_height(bed, count, 0, lattice->spacing)};
    double ahead = 0; // to the next site
    for (size_t index = 1; index < count && last.height < top; index++) {
        const wire_site next = {length * (double)index / (double)(count - 1),
                                wire_height(bed, count, index, lattice->spacing)};
        const double piece = hypot(next.along - last.along, next.height - last.height);
        while (ahead < piece) {
            const wire_site site = {last.along + (next.along - last.along) * ahead / piece,
                                    last.height + (next.height - last.height) * ahead / piece};
            if (site.height < top)
                WM_APPEND(sites, site);
            ahead += site_step * lattice->spacing;
        }
        ahead -= piece;
        last = next;
    }
    return WM_OK;
}

// The drawn surface over the last site of the first wet stretch; or the bed at the start of a dry line.
static double still_level(const wm_sph *sph, const wm_sph_probe *probe, double length,
                          const wire_sites *sites) {
    const int up = sph->lattice.dimensions - 1;
    size_t count = 0;
    while (count < sites->count && starts_wet(sph, place_of(sph, probe, length, sites->items[count]).at))
        count++;
    wm_point place = place_of(sph, probe, length, sites->items[count - (count > 0)]);
    if (count == 0)
        return place.at[up] - clearance * sph->lattice.spacing;
    const wm_sph_case *description = sph->description->sph;
    const wm_sph_pool *pool = description->fluids[wm_sph_fluid_at(description, place.at)].pool;
    if (pool && isfinite(pool->under_level.max[up]))
        return pool->under_level.max[up];
    for (double rise = sph->lattice.spacing; rise > 1e-9 * sph->lattice.spacing;) {
        wm_point above = place;
        above.at[up] += rise;
        if (above.at[up] > place.at[up] && above.at[up] < sph->description->domain_max[up] &&
            starts_wet(sph, above.at))
            place = above;
        else
            rise /= 2;
    }
    return place.at[up];
}

// How much of the site's kernel is under water, counting the solid under a level surface through the site:
// all of a flat bed, and half of an upright wall. It is 1/2 at the water's edge.
static double submergence(const wm_sph_probe_sites *sites, const wm_exact_sum *samples, size_t index) {
    const wm_sph_gauge_site site = wm_sph_gauge_site_in(samples, index);
    const wire_site *low = &sites->wire->sites[index - (index > 0)],
                    *high = &sites->wire->sites[WM_MIN(index + 1, sites->count - 1)];
    const double sine =
        (high->height - low->height) / hypot(high->along - low->along, high->height - low->height);
    const double filled = (0.25 + site.wetness / 2) * (1 - site.solid) + site.solid * (1 - pow(sine, 4) / 2);
    return site.wetness > 0 ? filled : fmin(filled, 0.49);
}

static void read_run_up(const wm_sph *sph, const wm_sph_reading *reading, const wm_exact_sum *samples,
                        double *values) {
    const wm_sph_probe_sites *sites = reading->details;
    const wm_sph_wire *wire = sites->wire;
    size_t wet_count = 0; // up to the water's edge
    for (size_t index = 0; index < sites->count && (wet_count == 0 || index <= wet_count + LONGEST_GAP);
         index++)
        wet_count = submergence(sites, samples, index) >= 0.5 ? index + 1 : wet_count;
    wire_site edge = wet_count > 0 ? wire->sites[wet_count - 1] : (wire_site){NAN, NAN};
    if (wet_count > 0 && wet_count < sites->count) {
        const double wet = submergence(sites, samples, wet_count - 1),
                     share = (wet - 0.5) / (wet - submergence(sites, samples, wet_count));
        edge.along += share * (wire->sites[wet_count].along - edge.along);
        edge.height += share * (wire->sites[wet_count].height - edge.height);
    }
    const wm_point place = place_of(sph, reading->probe, wire->length, edge);
    values[0] = place.at[sph->lattice.dimensions - 1] - wire->level;
    for (int axis = 0; axis < sph->lattice.dimensions; axis++)
        values[1 + axis] = place.at[axis];
}

wm_status wm_sph_plan_run_up(wm_sph *sph, wm_sph_reading *reading) {
    const wm_sph_probe *probe = reading->probe;
    const double length = hypot(probe->landward[0] - probe->point[0], probe->landward[1] - probe->point[1]);
    WM_SCOPED(wm_list_free) wire_sites laid = {0};
    WM_TRY(lay_wire(sph, probe, length, &laid));
    if (laid.count < 4)
        return wm_refuse_at(probe->where,
                            "the line of '%s' is shorter than two spacings, or starts in a body that fills "
                            "the domain's height",
                            probe->name);
    if (!starts_wet(sph, place_of(sph, probe, length, laid.items[0]).at) &&
        starts_wet(sph, place_of(sph, probe, length, laid.items[laid.count - 1]).at))
        return wm_refuse_at(probe->where,
                            "the line of '%s' runs from the land into the water; swap its 'from' and 'to'",
                            probe->name);
    wm_sph_wire *wire;
    WM_TAKE(&sph->arena, wire, 1);
    WM_COPY(&sph->arena, wire->sites, laid.items, laid.count);
    wire->length = length;
    wire->level = probe->level.given ? probe->level.value : still_level(sph, probe, length, &laid);
    wm_sph_probe_sites *sites = reading->details;
    sites->wire = wire;
    sites->count = laid.count;
    reading->slot_count = wm_divide_up(laid.count, WM_SPH_SITES_PER_SLOT);
    reading->read = read_run_up;
    wm_sph_add_column(reading, "run_up", -1, "m");
    for (int axis = 0; axis < sph->lattice.dimensions; axis++)
        wm_sph_add_column(reading, "shoreline", axis, "m");
    return WM_OK;
}

double wm_sph_wire_offset(const wm_sph *sph, const wm_sph_reading *reading, size_t site, int axis) {
    const wm_sph_wire *wire = ((const wm_sph_probe_sites *)reading->details)->wire;
    return place_of(sph, reading->probe, wire->length, wire->sites[site]).at[axis] -
           sph->lattice.domain_min[axis];
}
