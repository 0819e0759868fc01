// Modes come one by one, by falling effective index: each is the dominant eigenvector of the shifted and
// inverted operator, once those before it are projected out.
#include "engine/fdtd/modes/search.h"

#include "engine/fdtd/modes/arnoldi.h"

#include <math.h>

// So many modes of other polarisations, or that have crossed the wanted one, may come before it.
enum { SPARE_MODES = 24 };

typedef struct search {
    const wm_fdtd_mode_request *request;
    wm_fdtd_operator map;
    wm_band band;
    // Each mode so far, and its g times the areas over its power: a vector's product with that is its share.
    double **modes, **duals;
    int count;
} search;

static void project_out(const search *state, double *vector) {
    for (int mode = 0; mode < state->count; mode++)
        wm_vector_add(vector, -wm_vector_dot(state->duals[mode], vector, state->map.size), state->modes[mode],
                      state->map.size);
}

static void apply(const void *context, double *vector) {
    const search *state = context;
    wm_band_solve(&state->band, vector);
    project_out(state, vector);
}

static int unknown_at(const search *state, size_t point, int which) {
    return state->map.unknown_of[2 * point + (size_t)which];
}

// Of modes with one index, the result is the mixture that the guess has. So that is polarised as wanted, and
// has only traces of all other symmetries.
static void make_guess(const search *state, const wm_fdtd_profile *similar, double *guess) {
    const wm_fdtd_section *section = state->request->section;
    const int wanted = state->request->choice.electric_axis,
              lower = WM_MIN(section->across[0], section->across[1]);
    for (size_t point = 0; point < section->points; point++)
        for (int which = 0; which < 2; which++) {
            const int unknown = unknown_at(state, point, which), axis = section->across[which];
            const int64_t seed[2] = {unknown, state->count};
            const double noise = (double)(wm_hash_bytes(seed, sizeof seed) >> 20 & 0xFFFF) / 0xFFFF - 0.5;
            if (unknown >= 0)
                guess[unknown] = 1e-3 * noise + (similar ? similar->fields[axis][point]
                                                         : axis == (wanted < 0 ? lower : wanted));
        }
    project_out(state, guess);
}

static wm_status find_next(search *state, const wm_arnoldi *method, const wm_fdtd_profile *similar,
                           wm_arena *arena, double *square) {
    const size_t size = state->map.size;
    double *mode = NULL, *dual = NULL, value = 0;
    WM_TAKE(arena, mode, size);
    WM_TAKE(arena, dual, size);
    make_guess(state, similar, mode);
    *square = (size_t)state->count < size && wm_arnoldi_find(method, mode, &value)
                  ? state->map.ceiling - 1 / value
                  : NAN;
    wm_fdtd_operator_magnetic(&state->map, mode, dual);
    for (size_t unknown = 0; unknown < size; unknown++)
        dual[unknown] *= state->map.areas[unknown];
    const double power = wm_vector_dot(mode, dual, size);
    for (size_t unknown = 0; unknown < size; unknown++)
        dual[unknown] /= power;
    state->modes[state->count] = mode;
    state->duals[state->count++] = dual;
    return WM_OK;
}

// The share of the last mode's power that its E along one axis carries.
static double polarised_share(const search *state, int axis) {
    const int which = state->request->section->across[1] == axis;
    double share = 0;
    for (size_t point = 0; point < state->map.points; point++) {
        const int unknown = unknown_at(state, point, which);
        share += unknown < 0
                     ? 0
                     : state->modes[state->count - 1][unknown] * state->duals[state->count - 1][unknown];
    }
    return share;
}

// The overlap with the last mode, from -1 to 1, over the square root of both powers.
static double likeness(const search *state, const wm_fdtd_profile *similar) {
    const wm_fdtd_section *section = state->request->section;
    double with_dual = 0, with_mode = 0, power = 0;
    for (size_t point = 0; point < section->points; point++)
        for (int which = 0; which < 2; which++) {
            const int unknown = unknown_at(state, point, which);
            if (unknown < 0)
                continue;
            const double electric = similar->fields[section->across[which]][point];
            const double magnetic =
                similar->fields[WM_HX + section->across[1 - which]][point] * state->map.areas[unknown];
            with_dual += electric * state->duals[state->count - 1][unknown];
            with_mode += magnetic * state->modes[state->count - 1][unknown];
            power += magnetic * electric;
        }
    return copysign(sqrt(fabs(with_dual * with_mode / power)), with_dual);
}

// The sign of the first value, in the order of the points, that is about as large as any.
static double leading_sign(const search *state) {
    const double *mode = state->modes[state->count - 1];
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
    double *electric = state->modes[state->count - 1], *magnetic = state->duals[state->count - 1], area = 0,
           sum = 0;
    for (size_t unknown = 0; unknown < map->size; unknown++) {
        area += map->areas[unknown];
        sum += map->areas[unknown] * electric[unknown] * electric[unknown];
    }
    for (size_t unknown = 0; unknown < map->size; unknown++)
        electric[unknown] *= copysign(sqrt(area / sum), sign);
    wm_fdtd_operator_magnetic(map, electric, magnetic);
    for (size_t point = 0; point < section->points; point++) {
        profile->fields[section->normal][point] = wm_fdtd_operator_divergence(map, point, electric);
        profile->fields[WM_HX + section->normal][point] = wm_fdtd_operator_curl(map, point, electric);
        for (int which = 0; which < 2; which++) {
            const int unknown = unknown_at(state, point, which);
            profile->fields[section->across[which]][point] = unknown < 0 ? 0 : electric[unknown];
            profile->fields[WM_HX + section->across[1 - which]][point] = unknown < 0 ? 0 : magnetic[unknown];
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

wm_status wm_fdtd_mode_search(const wm_fdtd_mode_request *request, double frequency,
                              wm_fdtd_profile *profile) {
    const wm_fdtd_profile *similar = request->similar;
    const wm_mode_choice *choice = &request->choice;
    const unsigned components = request->section->grid->dimensions == 2 ? 1U << choice->electric_axis : 7;
    search state = {.request = request};
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    WM_TRY(wm_fdtd_operator_make(request->geometry, request->section, components, frequency, &arena,
                                 &state.map));
    WM_TRY(wm_fdtd_operator_shifted(&state.map, &arena, &state.band));
    wm_arnoldi method = {state.map.size, apply, &state, NULL};
    WM_TRY(wm_arnoldi_open(&method, &arena));
    const int most = wm_band_factor(&state.band) ? 2 * choice->number + SPARE_MODES : 0;
    WM_TAKE(&arena, state.modes, most);
    WM_TAKE(&arena, state.duals, most);
    profile->counted = 0;
    while (state.count < most) {
        WM_TRY(find_next(&state, &method, similar, &arena, &profile->square));
        if (!(profile->square > request->least_square))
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
