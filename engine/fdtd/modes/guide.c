#include "engine/fdtd/modes/guide.h"

#include "engine/fdtd/grid/dispersion.h"
#include "engine/fdtd/materials/sampler.h"
#include "engine/util/log.h"

#include <math.h>
#include <string.h>

// The aim for the error of the interpolation, and the least half-width of a band, over its middle.
static const double tolerance = 1e-4, narrowest = 0.002;

// Chebyshev's extreme points.
static void place_anchors(const double band[2], wm_fdtd_guide *guide) {
    const double middle = (band[0] + band[1]) / 2, reach = fmax(band[1] - middle, narrowest * middle);
    const int half = (int)ceil((log(tolerance) / log(reach / middle / 2) - 1) / 2);
    guide->count = WM_MIN(2 * WM_MAX(half, 1) + 1, WM_FDTD_MOST_ANCHORS);
    for (int anchor = 0; anchor < guide->count; anchor++)
        guide->frequencies[anchor] = middle - reach * cos(WM_PI * anchor / (guide->count - 1));
}

static void mix(uint64_t *hash, const void *bytes, size_t length) {
    const uint64_t both[2] = {*hash, wm_hash_bytes(bytes, length)};
    *hash = wm_hash_bytes(both, sizeof both);
}

// Of all that a guide's solution depends on, which its place along the normal is not.
static wm_status take_fingerprint(const wm_fdtd_geometry *geometry, const wm_fdtd_mode_wish *wish,
                                  wm_fdtd_guide *guide) {
    const wm_fdtd_section *section = &guide->section;
    const int *across = section->across, *first = section->box.first;
    const int extent[] = {section->normal, first[across[0]], first[across[1]], section->cells[across[0]],
                          section->cells[across[1]]};
    mix(&guide->chosen.fingerprint, extent, sizeof extent);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    const double frequency =
        geometry->method.frequency > 0 ? geometry->method.frequency : guide->frequencies[0];
    wm_fdtd_sampler sampler;
    WM_TRY(wm_fdtd_sampler_open(geometry, &arena, &sampler));
    wm_fdtd_sampler_narrow(&sampler, &section->box);
    WM_FOR_EACH_INDEX(index, section->box) {
        WM_FOR_COMPONENTS (component, section->grid->components) {
            wm_fdtd_sampler_visit(&sampler, component, index);
            const double values[] = {sampler.response.curl_weight, sampler.average.subcell.excess,
                                     creal(wm_fdtd_sampler_relative(&sampler, frequency))};
            mix(&guide->chosen.fingerprint, values, sizeof values);
        }
    }
    const double wanted[] = {wish->choice.number, wish->choice.electric_axis, wish->band[0], wish->band[1],
                             wish->is_probe};
    guide->fingerprint = guide->chosen.fingerprint;
    mix(&guide->fingerprint, wanted, sizeof wanted);
    mix(&guide->fingerprint, guide->frequencies, sizeof guide->frequencies);
    return WM_OK;
}

// The probes at the two ends of a guide need one solution.
static bool copy_from_twin(wm_fdtd_guide *guide) {
    const wm_fdtd_guide *twin = guide->earlier;
    while (twin && twin->fingerprint != guide->fingerprint)
        twin = twin->earlier;
    if (!twin)
        return false;
    guide->chosen = twin->chosen;
    guide->chosen.section = &guide->section;
    for (int anchor = 0; anchor < guide->count; anchor++) {
        guide->profiles[anchor].square = twin->profiles[anchor].square;
        memcpy(guide->profiles[anchor].fields[0], twin->profiles[anchor].fields[0],
               WM_COMPONENTS * guide->section.points * sizeof(double));
    }
    return true;
}

static wm_status solve_anchors(wm_fdtd_plan *plan, const wm_fdtd_mode_wish *wish, wm_fdtd_guide *guide) {
    const wm_fdtd_geometry *geometry = &plan->scenes[WM_FDTD_MAIN];
    WM_TRY(take_fingerprint(geometry, wish, guide));
    guide->earlier = plan->last_guide;
    plan->last_guide = guide;
    if (copy_from_twin(guide))
        return WM_OK;
    guide->chosen.section = &guide->section;
    WM_TRY(wm_fdtd_profile_take(&guide->section, &plan->arena, &guide->chosen.profile));
    WM_TRY(wm_fdtd_mode_choose(geometry, wish, guide->frequencies[guide->count - 1], &guide->chosen));
    return wm_fdtd_mode_follow(geometry, &guide->chosen, guide->count, guide->frequencies, guide->profiles);
}

static void integrate_products(wm_fdtd_guide *guide) {
    const wm_fdtd_section *section = &guide->section;
    size_t point = 0;
    WM_FOR_EACH_INDEX(index, section->box) {
        for (int which = 0; which < 2; which++) {
            const int electric = section->across[which], magnetic = WM_HX + section->across[1 - which];
            const double area = wm_fdtd_section_area(section, electric, index);
            for (int row = 0; row < guide->count; row++)
                for (int column = 0; column < guide->count; column++)
                    guide->products[row][column] += area * guide->profiles[row].fields[electric][point] *
                                                    guide->profiles[column].fields[magnetic][point];
        }
        point++;
    }
}

wm_status wm_fdtd_guide_solve(wm_fdtd_plan *plan, const char *name, const wm_fdtd_region *region, int normal,
                              int node, const wm_fdtd_mode_wish *wish, const double band[2],
                              wm_fdtd_guide *guide) {
    *guide = (wm_fdtd_guide){0};
    WM_TRY(wm_fdtd_section_plan(&plan->grid, region, normal, node, &guide->section));
    place_anchors(band, guide);
    for (int anchor = 0; anchor < guide->count; anchor++)
        WM_TRY(wm_fdtd_profile_take(&guide->section, &plan->arena, &guide->profiles[anchor]));
    // One rank solves, since the band matrix is large and all must have the same bits.
    wm_ranks *ranks = plan->context.partitions->ranks;
    WM_TRY(
        wm_error_place(wm_ranks_self(ranks) == 0 ? solve_anchors(plan, wish, guide) : WM_OK, region->where));
    for (wm_fdtd_profile *profile = guide->profiles; profile < guide->profiles + guide->count; profile++) {
        WM_TRY(wm_ranks_broadcast(ranks, profile->fields[0],
                                  WM_COMPONENTS * guide->section.points * sizeof(double), 0));
        WM_TRY(wm_ranks_broadcast(ranks, &profile->square, sizeof(double), 0));
    }
    integrate_products(guide);
    for (int anchor = 0; anchor < guide->count; anchor++)
        if (!(guide->products[anchor][anchor] > 0))
            return wm_refuse_at(
                region->where,
                "the mode of '%s' carries its power against its phase; choose another 'number'", name);
    // The mode is widest at the lowest frequency.
    const double outer = wm_fdtd_rim_share(&guide->section, guide->profiles);
    if (outer > WM_FDTD_TOLERABLE_RIM_SHARE)
        wm_warn(region->where,
                "the mode of '%s' has %.2g%% of its power near the rim of its plane: it is not guided, or "
                "the plane is too small",
                name, 100 * outer);
    return WM_OK;
}

wm_fdtd_mode wm_fdtd_guide_mode(const wm_fdtd_guide *guide, double frequency, double spacing) {
    wm_fdtd_mode mode = {.guide = guide};
    // Times the square of the frequency, the square of the index is smooth even near a cut-off.
    double square = 0, slope = 0, product = 0;
    for (int anchor = 0; anchor < guide->count; anchor++) {
        const double own = guide->frequencies[anchor];
        double weight = 1, weight_slope = 0;
        for (int other = 0; other < guide->count; other++)
            if (other != anchor) {
                const double gap = own - guide->frequencies[other],
                             part = (frequency - guide->frequencies[other]) / gap;
                weight_slope = weight_slope * part + weight / gap;
                weight *= part;
            }
        mode.weights[anchor] = weight;
        square += weight * guide->profiles[anchor].square * own * own;
        slope += weight_slope * guide->profiles[anchor].square * own * own;
    }
    for (int row = 0; row < guide->count; row++)
        product +=
            mode.weights[row] * wm_vector_dot(guide->products[row], mode.weights, (size_t)guide->count);
    mode.effective_index = sqrt(square) / frequency;
    mode.group_index = slope / (2 * sqrt(square));
    mode.wavenumber = mode.effective_index * wm_fdtd_vacuum_wavenumber(guide->section.grid, frequency);
    mode.half_turn = asin(mode.wavenumber * spacing / 2);
    const double power = product * cos(mode.half_turn) / (2 * WM_VACUUM_IMPEDANCE * mode.effective_index);
    for (int anchor = 0; anchor < guide->count; anchor++)
        mode.weights[anchor] /= sqrt(power);
    return mode;
}

double complex wm_fdtd_mode_field(const wm_fdtd_mode *mode, int component, const int index[3]) {
    const wm_fdtd_guide *guide = mode->guide;
    const int64_t point = wm_fdtd_section_point(&guide->section, component, index);
    double sum = 0;
    for (int anchor = 0; point >= 0 && anchor < guide->count; anchor++)
        sum += mode->weights[anchor] * guide->profiles[anchor].fields[component][point];
    if (component % 3 == guide->section.normal)
        return CMPLX(0, component < WM_HX ? sum / mode->effective_index : -sum);
    if (component < WM_HX)
        return sum;
    return (component % 3 == guide->section.across[1] ? sum : -sum) / mode->effective_index;
}

void wm_fdtd_guide_describe(const wm_fdtd_guide *guide, const char *name, wm_text *text) {
    const double frequency = guide->frequencies[guide->count / 2];
    const wm_fdtd_mode mode = wm_fdtd_guide_mode(guide, frequency, 0);
    wm_text_print(text, "mode of '%s': effective index %.6f and group index %.4f at %.6g Hz (%.5g m)\n", name,
                  mode.effective_index, mode.group_index, frequency, WM_LIGHT_SPEED / frequency);
}
