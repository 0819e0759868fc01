// Modes come one by one, by falling effective index: each is the dominant eigenvector of the shifted and
// inverted operator, once those before it are projected out.
#include "engine/fdtd/modes/search.h"

#include "engine/fdtd/modes/arnoldi.h"

#include <math.h>

// So many modes of other polarisations, or that have crossed the wanted one, may come before it.
enum { SPARE_MODES = 24 };
static const double dispersion_margin = 0.05;

typedef struct search {
    const wm_fdtd_mode_request *request;
    wm_fdtd_operator map;
    wm_band band;
    // Each mode so far, and its g times the areas over its power: a vector's product with that is its share.
    wm_values *modes, *duals;
    int count;
} search;

static void project_out(const search *state, wm_values vector) {
    for (int mode = 0; mode < state->count; mode++)
        wm_values_add(vector, -wm_values_dot(state->duals[mode], vector, state->map.size), state->modes[mode],
                      state->map.size);
}

static void apply(const void *context, wm_values vector) {
    const search *state = context;
    wm_band_solve(&state->band, vector);
    project_out(state, vector);
}

static int unknown_at(const search *state, size_t point, int which) {
    return state->map.unknown_of[2 * point + (size_t)which];
}

// Of modes with one index, the result is the mixture that the guess has. So that is polarised as wanted, and
// has only traces of all other symmetries.
static void make_guess(const search *state, const wm_fdtd_profile *similar, wm_values guess) {
    const wm_fdtd_section *section = state->request->section;
    const int wanted = state->request->choice.electric_axis,
              lower = WM_MIN(section->across[0], section->across[1]);
    for (size_t point = 0; point < section->points; point++)
        for (int which = 0; which < 2; which++) {
            const int unknown = unknown_at(state, point, which), axis = section->across[which];
            const int64_t seed[2] = {unknown, state->count};
            const double noise = (double)(wm_hash_bytes(seed, sizeof seed) >> 20 & 0xFFFF) / 0xFFFF - 0.5;
            if (unknown >= 0)
                wm_values_set(guess, (size_t)unknown,
                              1e-3 * noise + (similar ? similar->fields[axis][point]
                                                      : axis == (wanted < 0 ? lower : wanted)));
        }
    project_out(state, guess);
}

// Of e times e, not conjugated.
static double complex integrate_square(const wm_fdtd_operator *map, wm_values electric, double *area) {
    double complex sum = 0;
    *area = 0;
    for (size_t unknown = 0; unknown < map->size; unknown++) {
        *area += map->areas[unknown];
        sum += map->areas[unknown] * wm_values_at(electric, unknown) * wm_values_at(electric, unknown);
    }
    return sum;
}

static void scale(wm_values values, double complex factor, size_t count) {
    for (size_t index = 0; index < count; index++)
        wm_values_set(values, index, wm_values_at(values, index) * factor);
}

// H magnifies what is left of the guess: in a conductor, and on cells far below the wavelength. One more
// solve takes that out. The phase is then the one that makes the mode most nearly real.
static void polish(const search *state, wm_values mode) {
    apply(state, mode);
    double area = 0;
    const double complex sum = integrate_square(&state->map, mode, &area);
    scale(mode, 1 / csqrt(sum / area), state->map.size);
}

static wm_status find_next(search *state, const wm_arnoldi *method, const wm_fdtd_profile *similar,
                           wm_arena *arena, double complex *square) {
    const wm_fdtd_operator *map = &state->map;
    wm_values mode, dual;
    double complex value = 0;
    WM_TRY(wm_values_take(map->size, map->has_loss, arena, &mode));
    WM_TRY(wm_values_take(map->size, map->has_loss, arena, &dual));
    make_guess(state, similar, mode);
    *square = (size_t)state->count < map->size && wm_arnoldi_find(method, mode, &value)
                  ? map->ceiling - 1 / value
                  : NAN;
    if (map->has_loss || map->has_stiff_edges || state->request->section->left_out)
        polish(state, mode);
    wm_fdtd_operator_magnetic(map, mode, dual);
    for (size_t unknown = 0; unknown < map->size; unknown++)
        wm_values_set(dual, unknown, wm_values_at(dual, unknown) * map->areas[unknown]);
    const double complex power = wm_values_dot(mode, dual, map->size);
    for (size_t unknown = 0; unknown < map->size; unknown++)
        wm_values_set(dual, unknown, wm_values_at(dual, unknown) / power);
    state->modes[state->count] = mode;
    state->duals[state->count++] = dual;
    return WM_OK;
}

// Of the last mode, or of its dual; 0 where there is no unknown.
static double complex last_at(const search *state, const wm_values *all, int unknown) {
    return unknown < 0 ? 0 : wm_values_at(all[state->count - 1], (size_t)unknown);
}

// The share of the last mode's power that its E along one axis carries.
static double polarised_share(const search *state, int axis) {
    const int which = state->request->section->across[1] == axis;
    double share = 0;
    for (size_t point = 0; point < state->map.points; point++) {
        const int unknown = unknown_at(state, point, which);
        share += creal(last_at(state, state->modes, unknown) * last_at(state, state->duals, unknown));
    }
    return share;
}

// The overlap with the last mode, from -1 to 1, over the square root of both powers.
static double likeness(const search *state, const wm_fdtd_profile *similar) {
    const wm_fdtd_section *section = state->request->section;
    double complex with_dual = 0, with_mode = 0, power = 0;
    for (size_t point = 0; point < section->points; point++)
        for (int which = 0; which < 2; which++) {
            const int unknown = unknown_at(state, point, which);
            if (unknown < 0)
                continue;
            const double complex electric = similar->fields[section->across[which]][point];
            const double complex magnetic =
                similar->fields[WM_HX + section->across[1 - which]][point] * state->map.areas[unknown];
            with_dual += electric * last_at(state, state->duals, unknown);
            with_mode += magnetic * last_at(state, state->modes, unknown);
            power += magnetic * electric;
        }
    return copysign(sqrt(cabs(with_dual * with_mode / power)), creal(with_dual));
}

// The sign of the first value, in the order of the points, that is about as large as any.
static double leading_sign(const search *state) {
    const double *mode = state->modes[state->count - 1].real;
    double largest = 0;
    for (size_t unknown = 0; unknown < state->map.size; unknown++)
        largest = fmax(largest, fabs(mode[unknown]));
    for (size_t slot = 0; slot < 2 * state->map.points; slot++) {
        const int unknown = state->map.unknown_of[slot];
        if (unknown >= 0 && fabs(mode[unknown]) > 0.7 * largest)
            return mode[unknown];
    }
    return 1;
}

static void fill_profile(const search *state, double sign, wm_fdtd_profile *profile) {
    const wm_fdtd_section *section = state->request->section;
    const wm_fdtd_operator *map = &state->map;
    const wm_values electric = state->modes[state->count - 1];
    double area = 0;
    const double sum = creal(integrate_square(map, electric, &area));
    scale(electric, copysign(sqrt(area / sum), sign), map->size);
    wm_fdtd_operator_magnetic(map, electric, state->duals[state->count - 1]);
    for (size_t point = 0; point < section->points; point++) {
        profile->fields[section->normal][point] = wm_fdtd_operator_divergence(map, point, electric);
        profile->fields[WM_HX + section->normal][point] = wm_fdtd_operator_curl(map, point, electric);
        for (int which = 0; which < 2; which++) {
            const int unknown = unknown_at(state, point, which);
            profile->fields[section->across[which]][point] = last_at(state, state->modes, unknown);
            profile->fields[WM_HX + section->across[1 - which]][point] =
                last_at(state, state->duals, unknown);
        }
    }
}

wm_status wm_fdtd_profile_take(const wm_fdtd_section *section, wm_arena *arena, wm_fdtd_profile *profile) {
    *profile = (wm_fdtd_profile){0};
    WM_TAKE(arena, profile->fields[0], WM_COMPONENTS * section->points);
    for (int component = 1; component < WM_COMPONENTS; component++)
        profile->fields[component] = profile->fields[component - 1] + section->points;
    return WM_OK;
}

// A search is the shorter, the nearer the ceiling lies above the first mode. Among clear dielectrics K^2
// rises with k^2, and no faster than in the densest of them, so that mode at another frequency gives a bound.
static void lower_ceiling(const wm_fdtd_mode_request *request, double frequency, wm_fdtd_operator *map) {
    bool is_known = request->similar_frequency > 0 && request->similar->first_square > 0 && !map->has_loss &&
                    request->section->grid->dimensions == 3 && !request->geometry->method.is_of_old_run;
    for (size_t unknown = 0; is_known && unknown < map->size; unknown++)
        is_known = creal(map->permittivities[unknown]) > 0;
    if (is_known)
        map->ceiling -= (1 - dispersion_margin) * fmin(pow(request->similar_frequency / frequency, 2), 1) *
                        fmax(creal(map->ceiling) - request->similar->first_square, 0);
}

wm_status wm_fdtd_mode_search(const wm_fdtd_mode_request *request, double frequency,
                              wm_fdtd_profile *profile) {
    const wm_fdtd_profile *similar = request->similar;
    const wm_mode_choice *choice = &request->choice;
    const unsigned components = request->section->grid->dimensions == 2 ? 1U << choice->electric_axis : 7;
    search state = {.request = request};
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    WM_TRY(wm_fdtd_operator_make(request->geometry, request->section, components, frequency, &arena,
                                 &state.map));
    lower_ceiling(request, frequency, &state.map);
    WM_TRY(wm_fdtd_operator_shifted(&state.map, &arena, &state.band));
    wm_arnoldi method = {state.map.size, state.map.has_loss, apply, .context = &state};
    WM_TRY(wm_arnoldi_open(&method, &arena));
    const int most = wm_band_factor(&state.band) ? 2 * choice->number + SPARE_MODES : 0;
    WM_TAKE(&arena, state.modes, most);
    WM_TAKE(&arena, state.duals, most);
    profile->counted = 0;
    while (state.count < most) {
        WM_TRY(find_next(&state, &method, similar, &arena, &profile->square));
        if (state.count == 1)
            profile->first_square = creal(profile->square);
        if (!(creal(profile->square) > request->least_square))
            break;
        const double overlap = similar ? likeness(&state, similar) : 0;
        profile->counted +=
            choice->electric_axis < 0 || polarised_share(&state, choice->electric_axis) > 0.5 - 1e-3;
        if (similar ? overlap * overlap > request->least_likeness : profile->counted == choice->number) {
            fill_profile(&state, similar ? overlap : leading_sign(&state), profile);
            return WM_OK;
        }
    }
    profile->square = 0;
    return WM_OK;
}
