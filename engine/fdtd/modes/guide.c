#include "engine/fdtd/modes/guide.h"

#include "engine/fdtd/grid/dispersion.h"
#include "engine/fdtd/modes/filling.h"
#include "engine/fdtd/modes/metal.h"
#include "engine/util/log.h"

#include <math.h>
#include <string.h>

// The aim for the error of the interpolation, and the least half-width of a band, over its middle.
static const double tolerance = 1e-4, narrowest = 0.002;

// Loss and the impedance of a line are not smooth at 0, so beyond this ratio of frequencies they are followed
// in the logarithm.
static const double widest_ratio = 3;
enum { MOST_LINEAR_ANCHORS = 15 };

// Chebyshev's extreme points. In the logarithm, the poles of a dispersion lie a quarter turn off the axis.
static void place_anchors(const double band[2], wm_fdtd_guide *guide) {
    const double low = guide->is_logarithmic ? log(band[0]) : band[0],
                 high = guide->is_logarithmic ? log(band[1]) : band[1], middle = (low + high) / 2,
                 reach = fmax(high - middle, guide->is_logarithmic ? 0 : narrowest * middle),
                 gain = guide->is_logarithmic ? -asinh(WM_PI / 2 / reach) : log(reach / middle / 2);
    const int half = (int)ceil((log(tolerance) / gain - 1) / 2);
    guide->count =
        WM_MIN(2 * WM_MAX(half, 1) + 1, guide->is_logarithmic ? WM_FDTD_MOST_ANCHORS : MOST_LINEAR_ANCHORS);
    for (int anchor = 0; anchor < guide->count; anchor++) {
        const double place = middle - reach * cos(WM_PI * anchor / (guide->count - 1));
        guide->frequencies[anchor] = guide->is_logarithmic ? exp(place) : place;
    }
}

static void mix(uint64_t *hash, const void *bytes, size_t length) {
    const uint64_t both[2] = {*hash, wm_hash_bytes(bytes, length)};
    *hash = wm_hash_bytes(both, sizeof both);
}

// Of all that a mode depends on, which its place along the normal is not. Gives whether it has loss.
static bool take_fingerprint(double frequency, wm_fdtd_guide *guide) {
    const wm_fdtd_section *section = &guide->section;
    const int *across = section->across, *first = section->box.first;
    const int extent[] = {section->normal, first[across[0]], first[across[1]], section->cells[across[0]],
                          section->cells[across[1]]};
    mix(&guide->chosen.fingerprint, extent, sizeof extent);
    bool has_loss = false;
    wm_fdtd_sampler sampler;
    WM_FOR_EACH_INDEX(index, section->box) {
        WM_FOR_COMPONENTS (component, section->grid->components) {
            wm_fdtd_section_visit(section, component, index, &sampler);
            const double complex relative = wm_fdtd_sampler_relative(&sampler, frequency);
            const double values[] = {sampler.response.curl_weight, sampler.average.subcell.excess,
                                     creal(relative), cimag(relative)};
            mix(&guide->chosen.fingerprint, values, sizeof values);
            has_loss |=
                !wm_fdtd_sampler_is_shorted(&sampler) && wm_fdtd_counts_as_loss(sampler.geometry, relative);
        }
    }
    return has_loss;
}

// The probes at the two ends of a guide need one solution.
static bool copy_from_twin(const wm_fdtd_mode_wish *wish, wm_fdtd_guide *guide) {
    const double wanted[] = {wish->choice.number, wish->choice.electric_axis,
                             wish->band[0],       wish->band[1],
                             wish->is_probe,      wish->is_port};
    guide->fingerprint = guide->chosen.fingerprint;
    mix(&guide->fingerprint, wanted, sizeof wanted);
    mix(&guide->fingerprint, guide->frequencies, sizeof guide->frequencies);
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
               WM_COMPONENTS * guide->section.points * sizeof(double complex));
    }
    return true;
}

static wm_status solve_anchors(wm_fdtd_plan *plan, const wm_fdtd_mode_wish *wish, wm_fdtd_guide *guide) {
    const wm_fdtd_geometry *geometry = &plan->scenes[WM_FDTD_MAIN];
    guide->earlier = plan->last_guide;
    plan->last_guide = guide;
    if (copy_from_twin(wish, guide))
        return WM_OK;
    guide->chosen.section = &guide->section;
    WM_TRY(wm_fdtd_profile_take(&guide->section, &plan->arena, &guide->chosen.profile));
    WM_TRY(wm_fdtd_mode_choose(geometry, wish, guide->frequencies[guide->count - 1], &guide->chosen));
    return wm_fdtd_mode_follow(geometry, &guide->chosen, guide->count, guide->frequencies, guide->profiles);
}

static size_t entry_of(const wm_fdtd_guide *guide, int row, int column) {
    return (size_t)row * (size_t)guide->count + (size_t)column;
}

static void integrate_products(wm_fdtd_guide *guide) {
    const wm_fdtd_section *section = &guide->section;
    size_t point = 0;
    WM_FOR_EACH_INDEX(index, section->box) {
        for (int which = 0; which < 2; which++) {
            const int electric = section->across[which], magnetic = WM_HX + section->across[1 - which];
            const double area = wm_fdtd_section_area(section, electric, index);
            for (int row = 0; row < guide->count; row++)
                for (int column = 0; column < guide->count; column++) {
                    const double complex e = area * guide->profiles[row].fields[electric][point],
                                         g = guide->profiles[column].fields[magnetic][point];
                    wm_values_raise(guide->products, entry_of(guide, row, column), e * g);
                    wm_values_raise(guide->powers, entry_of(guide, row, column), e * conj(g));
                }
        }
        point++;
    }
}

static wm_status solve_filled(wm_fdtd_plan *plan, const wm_fdtd_mode_wish *wish, const double band[2],
                              wm_fdtd_guide *guide) {
    const wm_fdtd_geometry *geometry = &plan->scenes[WM_FDTD_MAIN];
    const double frequency = geometry->method.frequency > 0 ? geometry->method.frequency : band[0];
    WM_TRY(wm_fdtd_find_metal(geometry, frequency, wish->is_port, &plan->arena, &guide->section));
    const bool has_loss = take_fingerprint(frequency, guide);
    guide->is_logarithmic = (has_loss || wish->is_port) && band[1] > widest_ratio * band[0];
    place_anchors(band, guide);
    WM_TRY(wm_values_take(entry_of(guide, guide->count, 0), true, &plan->arena, &guide->products));
    WM_TRY(wm_values_take(entry_of(guide, guide->count, 0), true, &plan->arena, &guide->powers));
    for (int anchor = 0; anchor < guide->count; anchor++)
        WM_TRY(wm_fdtd_profile_take(&guide->section, &plan->arena, &guide->profiles[anchor]));
    // One rank solves, since the band matrix is large and all must have the same bits.
    return wm_ranks_self(plan->context.partitions->ranks) == 0 ? solve_anchors(plan, wish, guide) : WM_OK;
}

void wm_fdtd_guide_warn_of_rim(const wm_fdtd_guide *guide, const char *name, wm_location where) {
    // The mode is widest at the lowest frequency.
    const double outer = wm_fdtd_rim_share(&guide->section, guide->profiles);
    if (outer > WM_FDTD_TOLERABLE_RIM_SHARE)
        wm_warn(where,
                "the mode of '%s' has %.2g%% of its power near the rim of its plane: it is not guided, or "
                "the plane is too small",
                name, 100 * outer);
}

wm_status wm_fdtd_guide_solve(wm_fdtd_plan *plan, const char *name, const wm_fdtd_region *region, int normal,
                              int node, const wm_fdtd_mode_wish *wish, const double band[2],
                              wm_fdtd_guide *guide) {
    *guide = (wm_fdtd_guide){0};
    WM_TRY(wm_fdtd_section_plan(&plan->grid, region, normal, node, &guide->section));
    WM_SCOPED(wm_fdtd_filling_free) wm_fdtd_filling filling = {0};
    WM_TRY(wm_fdtd_filling_take(&plan->scenes[WM_FDTD_MAIN], &guide->section, &filling));
    guide->section.filling = &filling;
    const wm_status solved = solve_filled(plan, wish, band, guide);
    guide->section.filling = NULL;
    WM_TRY(wm_error_place(solved, region->where));
    wm_ranks *ranks = plan->context.partitions->ranks;
    for (wm_fdtd_profile *profile = guide->profiles; profile < guide->profiles + guide->count; profile++) {
        WM_TRY(wm_ranks_broadcast(ranks, profile->fields[0],
                                  WM_COMPONENTS * guide->section.points * sizeof(double complex), 0));
        WM_TRY(wm_ranks_broadcast(ranks, &profile->square, sizeof profile->square, 0));
    }
    integrate_products(guide);
    for (int anchor = 0; anchor < guide->count; anchor++)
        if (!(creal(wm_values_at(guide->powers, entry_of(guide, anchor, anchor)) /
                    conj(csqrt(guide->profiles[anchor].square))) > 0))
            return wm_refuse_at(
                region->where,
                "the mode of '%s' carries its power against its phase; choose another 'number'", name);
    if (!wish->is_port)
        wm_fdtd_guide_warn_of_rim(guide, name, region->where);
    return WM_OK;
}

static double place_of(const wm_fdtd_guide *guide, double frequency) {
    return guide->is_logarithmic ? log(frequency) : frequency;
}

// Sets the weights of Lagrange's polynomials, and both indices.
static void interpolate(double frequency, wm_fdtd_mode *mode) {
    const wm_fdtd_guide *guide = mode->guide;
    // Times the square of the frequency, the square of the index is smooth even near a cut-off.
    double complex square = 0, slope = 0;
    for (int anchor = 0; anchor < guide->count; anchor++) {
        const double own = guide->frequencies[anchor], factor = guide->is_logarithmic ? 1 : own;
        double weight = 1, weight_slope = 0;
        for (int other = 0; other < guide->count; other++)
            if (other != anchor) {
                const double root = place_of(guide, guide->frequencies[other]),
                             gap = place_of(guide, own) - root,
                             part = (place_of(guide, frequency) - root) / gap;
                weight_slope = weight_slope * part + weight / gap;
                weight *= part;
            }
        mode->weights[anchor] = weight;
        square += weight * guide->profiles[anchor].square * factor * factor;
        slope += weight_slope * guide->profiles[anchor].square * factor * factor;
    }
    mode->effective_index = csqrt(square) / (guide->is_logarithmic ? 1 : frequency);
    mode->group_index =
        creal(slope / (2 * csqrt(square)) + (guide->is_logarithmic ? mode->effective_index : 0));
}

static double complex weigh(const wm_fdtd_mode *mode, wm_values matrix) {
    const size_t count = (size_t)mode->guide->count;
    double complex sum = 0;
    for (size_t row = 0; row < count; row++)
        sum +=
            mode->weights[row] * CMPLX(wm_vector_dot(matrix.real + row * count, mode->weights, count),
                                       wm_vector_dot(matrix.imaginary + row * count, mode->weights, count));
    return sum;
}

double complex wm_fdtd_mode_half_turn(const wm_fdtd_mode *mode, double spacing) {
    const double complex sine = mode->wavenumber * spacing / 2;
    return cimag(sine) == 0 || creal(sine) > 1 ? asin(creal(sine)) : casin(sine);
}

wm_fdtd_mode wm_fdtd_guide_mode(const wm_fdtd_guide *guide, double frequency, double spacing) {
    wm_fdtd_mode mode = {.guide = guide};
    interpolate(frequency, &mode);
    mode.wavenumber = mode.effective_index * wm_fdtd_vacuum_wavenumber(guide->section.grid, frequency);
    mode.half_turn = wm_fdtd_mode_half_turn(&mode, spacing);
    const double complex cosine = ccos(mode.half_turn),
                         divisor = 2 * WM_VACUUM_IMPEDANCE * mode.effective_index;
    const double power = creal(weigh(&mode, guide->powers) * conj(cosine) / conj(divisor));
    mode.overlap = weigh(&mode, guide->products) * cosine / divisor / power;
    for (int anchor = 0; anchor < guide->count; anchor++)
        mode.weights[anchor] /= sqrt(power);
    return mode;
}

double wm_fdtd_mode_attenuation(const wm_fdtd_mode *mode, double frequency) {
    return 20 / log(10) * cimag(mode->effective_index) * 2 * WM_PI * frequency / WM_LIGHT_SPEED;
}

static double complex times_i(double complex value) {
    return CMPLX(0 - cimag(value), creal(value));
}

double complex wm_fdtd_mode_field(const wm_fdtd_mode *mode, int component, const int index[3]) {
    const wm_fdtd_guide *guide = mode->guide;
    const int64_t point = wm_fdtd_section_point(&guide->section, component, index);
    double complex sum = 0;
    for (int anchor = 0; point >= 0 && anchor < guide->count; anchor++)
        sum += mode->weights[anchor] * guide->profiles[anchor].fields[component][point];
    if (component % 3 == guide->section.normal)
        return times_i(component < WM_HX ? sum / mode->effective_index : -sum);
    if (component < WM_HX)
        return sum;
    return (component % 3 == guide->section.across[1] ? sum : -sum) / mode->effective_index;
}

double wm_fdtd_guide_middle(const wm_fdtd_guide *guide) {
    return (guide->frequencies[0] + guide->frequencies[guide->count - 1]) / 2;
}

void wm_fdtd_guide_describe(const wm_fdtd_guide *guide, const char *name, wm_text *text) {
    const double frequency = wm_fdtd_guide_middle(guide);
    const wm_fdtd_mode mode = wm_fdtd_guide_mode(guide, frequency, 0);
    wm_text_print(text, "mode of '%s': effective index %.6f and group index %.4f at %.6g Hz (%.5g m)", name,
                  creal(mode.effective_index), mode.group_index, frequency, WM_LIGHT_SPEED / frequency);
    if (cimag(mode.effective_index) != 0)
        wm_text_print(text, ", losing %.4g dB/m", wm_fdtd_mode_attenuation(&mode, frequency));
    wm_text_print(text, "\n");
}
