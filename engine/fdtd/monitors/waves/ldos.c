// The local density of states: the work that a dipole does, over what it would do in its own medium alone.
// That is found for the grid as it is there, so the errors of dispersion and of spreading the dipole cancel.
#include "engine/fdtd/grid/dispersion.h"
#include "engine/fdtd/materials/surroundings.h"
#include "engine/fdtd/monitors/field_map.h"

// Directions along each angle of an octant.
enum { DIRECTIONS = 16 };

typedef struct emitter {
    const wm_fdtd_source *source;
    int component;
    const wm_optics *medium;
    wm_fdtd_tap taps[8];
    int tap_count;
} emitter;

// A dipole may stand on a conductor, so the places just beside it count too.
static wm_status find_medium(const wm_fdtd_spectrum *spectrum, emitter *own) {
    const wm_fdtd_grid *grid = &spectrum->plan->grid;
    const wm_fdtd_geometry *scene = &spectrum->plan->scenes[WM_FDTD_MAIN];
    for (int side = -1; side < 2 * grid->dimensions && (!own->medium || own->medium->perfect_conductor);
         side++) {
        double point[3] = {0};
        for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
            const double nudge = side < 0 || side / 2 != axis ? 0 : (side % 2 ? 2 : -2) * WM_FDTD_NUDGE;
            point[axis] =
                wm_fdtd_fold(grid, axis, wm_fdtd_position(grid, axis, own->source->lit.low[axis] + nudge));
        }
        own->medium = wm_fdtd_optics_of(scene, wm_fdtd_solid_at(scene, &scene->everywhere, point));
    }
    if (!wm_optics_is_clear(own->medium))
        return wm_refuse_at(spectrum->probe->region.where,
                            "'%s' needs its dipole in a lossless, isotropic material, but '%s' lies in '%s'",
                            spectrum->probe->name, own->source->spec->name, own->medium->name);
    return WM_OK;
}

static wm_status plan_states(wm_fdtd_spectrum *spectrum) {
    wm_fdtd_plan *plan = spectrum->plan;
    emitter *own = NULL;
    WM_TAKE(&plan->arena, own, 1);
    spectrum->details = own;
    own->source = &spectrum->sources->items[spectrum->probe->source];
    own->component = (int)own->source->spec->component;
    own->tap_count = wm_fdtd_taps_around(&plan->grid, own->component, own->source->lit.low, own->taps);
    WM_TRY(find_medium(spectrum, own));
    wm_fdtd_transform *transform = &spectrum->surfaces[WM_FDTD_OWN].transform;
    WM_TRY(wm_fdtd_transform_plan(plan, spectrum->probe, transform));
    WM_TAKE(&plan->arena, transform->patches, 1);
    transform->patches[transform->patch_count++] =
        (wm_fdtd_patch){own->component, -1, wm_fdtd_cover(&plan->grid, own->component, &own->source->lit)};
    wm_fdtd_columns columns = {0};
    wm_fdtd_column(&columns, "ldos", "1");
    return wm_fdtd_spectrum_add_table(spectrum, WM_SPECTRUM_TABLE, &columns);
}

// What one axis makes of the power in a wave that the grid's differences give this wavenumber along it. The
// grid's waves are slower, so it has more of them; and a dipole between two points drives them out of step.
static double excess_along(const wm_fdtd_grid *grid, const emitter *own, int axis, double wavenumber) {
    const double coordinate = own->source->lit.low[axis],
                 stagger = wm_fdtd_stagger(grid, own->component, axis),
                 below = floor(coordinate - stagger) + stagger;
    const double before = wm_fdtd_length(grid, axis, below, coordinate),
                 after = wm_fdtd_length(grid, axis, coordinate, below + 1),
                 sine = wavenumber * wm_fdtd_width(grid, axis, coordinate) / 2;
    return (1 - wavenumber * wavenumber * before * after) / sqrt(1 - sine * sine);
}

// The mean of that over the dipole's pattern.
static double excess_of_grid(const wm_fdtd_grid *grid, const emitter *own, double wavenumber) {
    const bool solid = grid->dimensions == 3;
    double sum = 0, whole = 0;
    for (int row = 0; row < (solid ? DIRECTIONS : 1); row++)
        for (int column = 0; column < DIRECTIONS; column++) {
            const double height = solid ? (row + 0.5) / DIRECTIONS : 0, radius = sqrt(1 - height * height),
                         angle = WM_PI / 2 * (column + 0.5) / DIRECTIONS,
                         way[3] = {radius * cos(angle), radius * sin(angle), height};
            double power = 1 - way[own->component % 3] * way[own->component % 3];
            whole += power;
            for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++)
                power *= excess_along(grid, own, axis, wavenumber * way[axis]);
            sum += power;
        }
    return sum / whole;
}

// The result is the real part of this times the transform of the field at the dipole. A current I does the
// work -Re(E conj(I)) / 2.
static double complex factor_at(const wm_fdtd_spectrum *spectrum, size_t index) {
    const wm_fdtd_plan *plan = spectrum->plan;
    const wm_fdtd_grid *grid = &plan->grid;
    const emitter *own = spectrum->details;
    const bool is_electric = own->component < WM_HX;
    const double frequency = spectrum->probe->frequencies[index],
                 wavenumber =
                     wm_fdtd_index_of(own->medium, frequency) * wm_fdtd_vacuum_wavenumber(grid, frequency),
                 impedance = WM_VACUUM_IMPEDANCE * wm_fdtd_impedance_of(own->medium, frequency);
    const double shape = grid->dimensions == 3 ? wavenumber * wavenumber / (12 * WM_PI)
                                               : wavenumber / (own->component % 3 == 2 ? 8 : 16);
    const double alone =
        shape * (is_electric ? impedance : 1 / impedance) * excess_of_grid(grid, own, wavenumber);
    const double complex current = wm_fdtd_waveform_spectrum(
        own->source->waveform, frequency, grid->time_step, is_electric ? 0.5 : 0, plan->context.clock->step);
    return -wm_fdtd_unit_of(plan, own->component) * (double)spectrum->surfaces[WM_FDTD_OWN].transform.stride /
           (2 * alone * current);
}

// Gives a tap's weight, and where its values begin in the patch.
static double complex read_tap(const wm_fdtd_spectrum *spectrum, const wm_fdtd_tap *tap, size_t *first) {
    *first = spectrum->probe->frequency_count *
             wm_fdtd_box_place(&spectrum->surfaces[WM_FDTD_OWN].transform.patches->box, tap->index);
    return tap->weight * cexp(CMPLX(0, tap->angle));
}

static wm_status fill_states(const wm_fdtd_spectrum *spectrum, const double complex *drive, wm_arena *arena) {
    (void)drive;
    const emitter *own = spectrum->details;
    double complex *values = NULL;
    WM_TRY(wm_fdtd_patch_gather(&spectrum->surfaces[WM_FDTD_OWN].transform, 0, arena, &values));
    for (size_t index = 0; index < spectrum->probe->frequency_count; index++) {
        double complex field = 0;
        for (const wm_fdtd_tap *tap = own->taps; tap < own->taps + own->tap_count; tap++) {
            size_t first = 0;
            const double complex weight = read_tap(spectrum, tap, &first);
            field += weight * values[first + index];
        }
        WM_TRY(wm_probe_table_append(spectrum->table,
                                     (const double[]){spectrum->probe->axis_values[index],
                                                      creal(factor_at(spectrum, index) * field)}));
    }
    return WM_OK;
}

static wm_status pull_states_back(const wm_fdtd_spectrum *spectrum, const double complex *drive,
                                  const double *slopes, wm_arena *arena, double complex *const *weights) {
    (void)drive;
    (void)arena;
    const emitter *own = spectrum->details;
    for (size_t index = 0; index < spectrum->probe->frequency_count; index++) {
        const double complex slope = slopes[2 * index + 1] * factor_at(spectrum, index);
        for (const wm_fdtd_tap *tap = own->taps; tap < own->taps + own->tap_count; tap++) {
            size_t first = 0;
            const double complex weight = read_tap(spectrum, tap, &first);
            weights[0][first + index] += slope * weight;
        }
    }
    return WM_OK;
}

static void describe_states(const wm_fdtd_spectrum *spectrum, wm_text *text) {
    const emitter *own = spectrum->details;
    wm_text_print(text, "ldos of '%s': the power of '%s' over that in %s alone\n", spectrum->probe->name,
                  own->source->spec->name, own->medium->name);
}

const wm_fdtd_spectrum_type wm_fdtd_ldos_spectrum = {plan_states, fill_states, describe_states,
                                                     pull_states_back};
