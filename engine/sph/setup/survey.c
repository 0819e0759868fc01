#include "engine/sph/setup/survey.h"

#include "engine/util/log.h"

#include <math.h>
#include <stdlib.h>

static const double sampled_sites = 2e6;

// Each is a maximum. The rooms are the distances from the fluid to the low and the high side of each axis.
enum {
    PRESSURE,
    PRESSURE_FROM_OUTLETS,
    SPEED_SQUARED,
    ROOM_BELOW,
    ROOM_ABOVE = ROOM_BELOW + 3,
    EXTREME_COUNT = ROOM_ABOVE + 3
};

typedef struct tally {
    const wm_case *description;
    wm_sph_site_check *check;
    wm_sph_pressure_range outlets;
    uint64_t
        *counts; // for each fluid, then for each solid, then of the vacant sites, and of the listed particles
    double extremes[EXTREME_COUNT];
} tally;

static size_t source_count(const wm_case *description) {
    return description->sph->fluid_count + wm_sph_solid_count(description);
}

// At the start: the given one in its middle, or that of a level at its top. NaN with a given velocity.
static double opening_pressure(const wm_case *description, const wm_opening *opening) {
    const wm_casing *casing = &opening->casing;
    const double given = wm_history_value(opening->given, casing->frame.shift, 0);
    if (opening->kind != WM_OPENING_LEVEL)
        return opening->kind > WM_OPENING_SPEED ? given : (double)NAN;
    const int up = description->dimensions - 1;
    double gravity[3], top = casing->frame.shift[up];
    wm_sph_central_gravity(description, 0, gravity);
    for (int own = 0; own < up; own++)
        top += fmax(casing->frame.rotation[up][own] * casing->mouth.min[own],
                    casing->frame.rotation[up][own] * casing->mouth.max[own]);
    return description->sph->fluids[opening->fluid].material->density.value * fabs(gravity[up]) *
           fmax(given - top, 0);
}

wm_sph_pressure_range wm_sph_outlet_pressures(const wm_case *description) {
    wm_sph_pressure_range range = {INFINITY, -INFINITY};
    for (int corner = 0; corner < 1 << description->dimensions; corner++) {
        double point[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = (corner >> axis & 1 ? description->domain_max : description->domain_min)[axis];
        for (int axis = 0; axis < description->dimensions; axis++) {
            const wm_sph_side *side = &description->sph->sides[axis][corner >> axis & 1];
            const double pressure = wm_expression_value(side->pressure, point, 0);
            if (side->kind == WM_SIDE_OUTLET && isfinite(pressure))
                range = (wm_sph_pressure_range){fmin(range.lowest, pressure), fmax(range.highest, pressure)};
        }
    }
    for (size_t index = 0; index < description->sph->opening_count; index++) {
        const double pressure = opening_pressure(description, &description->sph->openings[index]);
        if (isfinite(pressure))
            range = (wm_sph_pressure_range){fmin(range.lowest, pressure), fmax(range.highest, pressure)};
    }
    return range.lowest <= range.highest ? range : (wm_sph_pressure_range){0};
}

double wm_sph_longest_edge(const wm_case *description) {
    double length = 0;
    for (int axis = 0; axis < description->dimensions; axis++)
        length = fmax(length, description->domain_max[axis] - description->domain_min[axis]);
    return length;
}

// The times grow by a factor that cannot fall in step with a period.
double wm_sph_speed_ahead(const wm_case *description, wm_sph_speed_at *speed_at, const void *context) {
    static const double first_time = 1e-7, growth = 1.272019649514069;
    enum { SAMPLES = 140 };
    const double length = wm_sph_longest_edge(description);
    double highest = 0, covered = 0, time = 0, interval = first_time;
    for (int sample = 0; sample < SAMPLES && covered < length; sample++) {
        time += interval;
        const double speed = speed_at(context, time, interval);
        if (isfinite(speed)) {
            highest = fmax(highest, fmin(speed, length / interval));
            covered += speed * interval;
        }
        interval = (growth - 1) * time;
    }
    return highest;
}

typedef struct given_velocity {
    const wm_expression *const *components;
    const double *position;
} given_velocity;

static double given_speed(const void *context, double time, double interval) {
    const given_velocity *velocity = context;
    double square = 0;
    (void)interval;
    for (int axis = 0; axis < 3; axis++)
        square += pow(wm_expression_value(velocity->components[axis], velocity->position, time), 2);
    return sqrt(square);
}

static double highest_speed_squared(const wm_case *description, const wm_expression *const *components,
                                    const wm_sph_site *site) {
    const given_velocity velocity = {components, site->position};
    unsigned variables = 0;
    for (int axis = 0; axis < 3; axis++)
        variables |= wm_expression_variables(components[axis]);
    const double speed = variables & WM_USES_TIME ? wm_sph_speed_ahead(description, given_speed, &velocity)
                                                  : given_speed(&velocity, 0, 0);
    return isfinite(speed) ? speed * speed : 0;
}

static wm_status add_site(void *context, const wm_sph_site *site) {
    tally *sums = context;
    const wm_sph_case *sph = sums->description->sph;
    sums->counts[site->source + (site->is_fluid ? 0 : sph->fluid_count)]++;
    sums->counts[source_count(sums->description) + 1] += site->table != NULL;
    double square = 0;
    if (site->is_fluid) {
        for (int axis = 0; axis < 3; axis++) {
            double *below = &sums->extremes[ROOM_BELOW + axis], *above = &sums->extremes[ROOM_ABOVE + axis];
            *below = WM_MAX(*below, site->position[axis] - sums->description->domain_min[axis]);
            *above = WM_MAX(*above, sums->description->domain_max[axis] - site->position[axis]);
            square += site->velocity[axis] * site->velocity[axis];
        }
        if (!isfinite(square + site->pressure))
            return wm_refuse_at(sph->fluids[site->source].where,
                                "the initial %s of '%s' is not finite at (%g, %g, %g)",
                                isfinite(square) ? "pressure" : "velocity", sph->fluids[site->source].name,
                                site->position[0], site->position[1], site->position[2]);
        sums->extremes[PRESSURE] = WM_MAX(sums->extremes[PRESSURE], fabs(site->pressure));
        sums->extremes[PRESSURE_FROM_OUTLETS] =
            WM_MAX(sums->extremes[PRESSURE_FROM_OUTLETS],
                   fabs(site->pressure - (site->is_pressure_given ? sums->outlets.lowest : 0)));
        if (sums->check)
            WM_TRY(sums->check(sph, site, &square));
        if (site->inlet)
            square = highest_speed_squared(sums->description, sph->fluids[site->source].velocity, site);
    } else if (wm_sph_solid_at(sph, site->source).no_slip) {
        square = highest_speed_squared(sums->description, wm_sph_solid_at(sph, site->source).velocity, site);
    }
    sums->extremes[SPEED_SQUARED] = WM_MAX(sums->extremes[SPEED_SQUARED], square);
    return WM_OK;
}

static void summarise(const tally *sums, const wm_sph_lattice *lattice, double scale, wm_sph_survey *survey) {
    const wm_sph_case *sph = sums->description->sph;
    *survey = (wm_sph_survey){.highest_speed = sqrt(sums->extremes[SPEED_SQUARED])};
    for (size_t source = 0; source < source_count(sums->description); source++) {
        const double count = scale * (double)sums->counts[source];
        *(source < sph->fluid_count ? &survey->fluid_count : &survey->solid_count) += count;
    }
    const uint64_t *vacant = &sums->counts[source_count(sums->description)];
    survey->has_free_surface = vacant[0] > vacant[1];
    double gravity[3];
    wm_sph_central_gravity(sums->description, 0, gravity);
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        survey->has_free_surface |=
            sph->sides[axis][0].kind == WM_SIDE_OPEN || sph->sides[axis][1].kind == WM_SIDE_OPEN;
        survey->fall[axis] =
            sums->extremes[(gravity[axis] > 0 ? ROOM_ABOVE : ROOM_BELOW) + axis] + lattice->step[axis] / 2;
    }
    // A free surface fixes the level of the pressure. Without one a constant added to it changes no flow.
    survey->pressure_datum = survey->has_free_surface ? 0 : sums->outlets.lowest;
    survey->highest_pressure =
        fmax(sums->extremes[survey->has_free_surface ? PRESSURE : PRESSURE_FROM_OUTLETS],
             sums->outlets.highest - survey->pressure_datum);
}

static bool shares_a_factor(uint64_t a, uint64_t b) {
    while (b != 0) {
        const uint64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a > 1;
}

static uint64_t sampling_stride(const wm_sph_lattice *lattice) {
    uint64_t sites = 1;
    for (int axis = 0; axis < 3; axis++)
        sites *= (uint64_t)wm_sph_sites_with_walls(lattice, axis);
    // A stride that shares a factor with a row's length would keep meeting the same few planes.
    uint64_t stride = (uint64_t)ceil((double)sites / sampled_sites);
    while (shares_a_factor(stride, sites))
        stride++;
    return stride;
}

static wm_status tally_all(tally *sums, const wm_sph_fit *fit, wm_ranks *ranks) {
    const wm_sph_case *sph = sums->description->sph;
    const wm_sph_lattice *lattice = &fit->lattice;
    WM_TRY(wm_sph_visit_sites(fit, (uint64_t)wm_ranks_self(ranks), (uint64_t)wm_ranks_count(ranks), add_site,
                              sums, &sums->counts[source_count(sums->description)]));
    WM_TRY(wm_ranks_reduce(ranks, sums->counts, source_count(sums->description) + 2, WM_U64, WM_SUM));
    WM_TRY(wm_ranks_reduce(ranks, sums->extremes, WM_COUNT(sums->extremes), WM_F64, WM_MAXIMUM));
    for (size_t index = 0; index < sph->fluid_count; index++)
        if (sph->fluids[index].is_of_opening)
            continue;
        else if (sums->counts[index] == 0 && sph->fluids[index].is_inlet)
            return wm_refuse_at(
                sph->fluids[index].where,
                "the inlet is closed: its 'where' holds nowhere on the side, or bodies cover it");
        else if (sums->counts[index] == 0)
            return wm_refuse_at(
                sph->fluids[index].where,
                "fluid '%s' is empty: it lies outside the domain, is thinner than the spacing of %g m, or is "
                "covered by bodies or later fluids",
                sph->fluids[index].name, lattice->spacing);
    for (size_t index = 0; index < sph->body_count; index++)
        if (sums->counts[sph->fluid_count + index] == 0 && !sph->bodies[index].is_casing)
            wm_warn(
                sph->bodies[index].where,
                "body '%s' has no particles: it is hidden by other bodies, lies outside the domain, or is "
                "a wire or a grain far finer than the spacing of %g m",
                sph->bodies[index].name, lattice->spacing);
    return WM_OK;
}

wm_status wm_sph_survey_sites(const wm_sph_fit *fit, wm_ranks *ranks, wm_sph_site_check *check,
                              wm_sph_survey *survey) {
    const wm_case *description = fit->description;
    const wm_sph_lattice *lattice = &fit->lattice;
    tally sums = {description,
                  check,
                  wm_sph_outlet_pressures(description),
                  calloc(source_count(description) + 2, sizeof(uint64_t)),
                  {0}};
    WM_TRY_MEMORY(sums.counts);
    const uint64_t stride = ranks ? 1 : sampling_stride(lattice);
    const wm_status status = ranks ? tally_all(&sums, fit, ranks)
                                   : wm_sph_visit_sites(fit, stride / 2, stride, add_site, &sums,
                                                        &sums.counts[source_count(description)]);
    summarise(&sums, lattice, (double)stride, survey);
    free(sums.counts);
    return status;
}
