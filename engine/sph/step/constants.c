#include "engine/sph/step/constants.h"

#include "engine/sph/physics/heat/heat.h"
#include "engine/sph/setup/sites.h"
#include "engine/sph/setup/smoothing.h"
#include "engine/util/log.h"

#include <math.h>
#include <string.h>

// A Mach number of 0.1 keeps the density within about 1%.
static const double usual_mach_number = 0.1, doubtful_mach_number = 0.3;
// Of the speed in a laminar channel.
static const double peak_over_mean = 1.5;
enum { GRAVITY_SAMPLES = 64 };

// Gravity that starts later or grows shows in no initial pressure.
static void strongest_gravity(const wm_case *description, double strongest[3]) {
    strongest[0] = strongest[1] = strongest[2] = 0;
    for (int sample = 0; sample < GRAVITY_SAMPLES; sample++) {
        double gravity[3];
        wm_sph_central_gravity(description, wm_sph_sample_time(description, sample), gravity);
        for (int axis = 0; axis < 3; axis++)
            strongest[axis] = fmax(strongest[axis], fabs(gravity[axis]));
    }
}

static double highest_viscosity(const wm_sph_case *sph) {
    double highest = 0;
    for (size_t index = 0; index < sph->fluid_count; index++)
        highest = fmax(highest, sph->fluids[index].material->kinematic_viscosity);
    return highest;
}

// The acceleration that holds a mean speed of 1 against friction at the no-slip sides.
static double friction_rate(const wm_case *description) {
    const wm_sph_case *sph = description->sph;
    double rate = 0;
    for (int axis = 0; axis < description->dimensions; axis++) {
        const int gripping =
            (sph->sides[axis][0].kind == WM_SIDE_NO_SLIP) + (sph->sides[axis][1].kind == WM_SIDE_NO_SLIP);
        const double width = description->domain_max[axis] - description->domain_min[axis];
        rate = fmax(rate, 3 * gripping * gripping * highest_viscosity(sph) / (width * width));
    }
    return rate;
}

// Along a period gravity speeds the fluid up until viscosity at the walls holds it, as in an open channel.
static double driven_speed(const wm_case *description, double acceleration) {
    return acceleration * fmin(description->time.end.value, peak_over_mean / friction_rate(description));
}

static double expected_speed(const wm_case *description, const wm_sph_lattice *lattice,
                             const wm_sph_survey *survey) {
    double gravity[3], head = 0, drive = 0;
    strongest_gravity(description, gravity);
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        if (lattice->periodic[axis])
            drive = hypot(drive, gravity[axis]);
        else
            head += gravity[axis] * survey->fall[axis];
    }
    head = fmax(head, survey->highest_pressure / wm_sph_reference_density(description->sph));
    double speed = survey->highest_speed;
    const unsigned inlets = wm_sph_sides_of_kind(description->sph, WM_SIDE_INLET);
    for (int axis = 0; axis < lattice->dimensions; axis++)
        if (inlets >> 2 * axis & 3) {
            head += friction_rate(description) * survey->highest_speed * (double)lattice->sites[axis] *
                    lattice->step[axis];
            speed = peak_over_mean * survey->highest_speed;
        }
    speed = hypot(hypot(sqrt(2 * head), wm_sph_buoyant_speed(description)),
                  speed + driven_speed(description, drive));
    // Where heat or a property only spreads through still fluid, sound need not shorten the step.
    const double limit = description->sph->largest_step;
    if (speed == 0 && limit > 0 && !description->sph->sound_speed.given)
        return usual_mach_number * description->sph->cfl.value * lattice->smoothing_length / limit;
    return speed;
}

wm_status wm_sph_choose_sound_speed(const wm_case *description, const wm_sph_lattice *lattice,
                                    const wm_sph_survey *survey, double *sound_speed) {
    if (description->sph->scheme == WM_SCHEME_GAS) {
        *sound_speed = survey->highest_speed;
        return WM_OK;
    }
    const wm_setting *setting = &description->sph->sound_speed;
    const double speed = expected_speed(description, lattice, survey);
    *sound_speed = setting->given ? setting->value : speed / usual_mach_number;
    if (!(*sound_speed > 0 && isfinite(*sound_speed)))
        return wm_refuse_at(setting->where,
                            "nothing in the case moves the fluid, so no sound speed follows from it; "
                            "give 'gravity', a velocity or 'sound_speed'");
    if (speed > doubtful_mach_number * *sound_speed)
        wm_warn(setting->where,
                "the fluid may reach %.3g m/s, so it will be too compressible; use a sound speed of about "
                "%.3g m/s",
                speed, speed / usual_mach_number);
    return WM_OK;
}

void wm_sph_set_geometry(const wm_sph_lattice *lattice, wm_sph_numbers *numbers) {
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        numbers->unit[axis] = wm_sph_unit(lattice, axis);
        numbers->inverse_unit[axis] = 1 / numbers->unit[axis];
        numbers->origin[axis] = wm_sph_position(lattice, axis, 0, 0);
        numbers->margin[axis] = lattice->margin[axis];
        numbers->cell_over_reach[axis] = lattice->cell_size[axis] / lattice->reach;
        numbers->word_over_reach[axis] = ldexp(lattice->range[axis], -32) / lattice->reach;
    }
    numbers->reach_over_cell = 1 / numbers->cell_over_reach[0];
    numbers->spacing = lattice->spacing;
    numbers->smoothing_length = lattice->smoothing_length;
    numbers->longest_move = lattice->spacing * fmax(1, numbers->widest_smoothing / lattice->smoothing_length);
    // A little under half the skin, which leaves room for rounding in the search.
    numbers->leeway = 0.49 * lattice->skin;
    numbers->inverse_support = 1 / lattice->support;
}

static void set_gas(const wm_sph_case *sph, const wm_sph_lattice *lattice, wm_sph_numbers *numbers) {
    double widening = sph->largest_smoothing;
    // No particle may meet a neighbour from both sides of a period.
    for (int axis = 0; axis < lattice->dimensions; axis++)
        if (lattice->periodic[axis])
            widening =
                fmin(widening, fmax(1, 0.499 * lattice->range[axis] / (lattice->support + lattice->skin)));
    numbers->adiabatic_index = sph->adiabatic_index;
    numbers->shock_viscosity = sph->artificial_viscosity;
    numbers->artificial_viscosity = numbers->diffusion = numbers->dynamic_viscosity = 0;
    numbers->narrowest_smoothing = lattice->smoothing_length / 30;
    numbers->widest_allowed = widening * lattice->smoothing_length;
}

wm_sph_numbers wm_sph_numbers_of(const wm_case *description, const wm_sph_lattice *lattice,
                                 const wm_sph_survey *survey, double sound_speed) {
    const wm_sph_case *sph = description->sph;
    const double density = wm_sph_reference_density(sph), h = lattice->smoothing_length;
    const wm_sph_normalisation kernel =
        wm_sph_normalise(sph->kernel, lattice->dimensions, lattice->step, lattice->support);
    const double barrier_radius = 0.515 * sqrt(lattice->dimensions) * lattice->spacing;
    const double barrier_frequency = 2 * sound_speed / h;
    wm_sph_numbers numbers = {
        .weight_scale = density * kernel.weight,
        .slope_scale = density * kernel.slope,
        .inverse_spacing_shape = 1 / wm_sph_shape(sph->kernel, lattice->spacing / lattice->support),
        .rest_density = density,
        .inverse_rest_density = 1 / density,
        .sound_speed = sound_speed,
        .bulk_modulus = density * sound_speed * sound_speed,
        .density_limits = {0.2 * density, 2 * density},
        // A sum that a free surface cuts short would read as suction.
        .lowest_summed_density = survey->has_free_surface ? density : 0,
        .twice_background_pressure = 2 * sph->background_pressure,
        .diffusion = 2 * sph->density_diffusion.value * h / sound_speed,
        .artificial_viscosity = sph->artificial_viscosity * h * sound_speed * density,
        .softening = 0.01 * h * h,
        .dynamic_viscosity = density * highest_viscosity(sph),
        .shifting_length = 10 * h * sph->shifting,
        .relaxation_per_length = survey->has_free_surface ? 0 : 0.1 / h,
        .shifting_fullness = survey->has_free_surface ? 0.93 : -1,
        .mixing_area = pow(sph->turbulence * lattice->spacing, 2),
        .confinement = !survey->has_free_surface,
        // Air would get between a wall and fluid that pulls on it.
        .lowest_wall_pressure = survey->has_free_surface ? 0 : -density * sound_speed * sound_speed,
        .barrier_radius = barrier_radius,
        .barrier_stiffness = barrier_frequency * barrier_frequency / barrier_radius,
    };
    for (size_t index = 0; index < sph->fluid_count && sph->scheme != WM_SCHEME_GAS; index++)
        numbers.fastest_sound = fmax(
            numbers.fastest_sound, sound_speed * sqrt(density / sph->fluids[index].material->density.value));
    if (sph->scheme == WM_SCHEME_GAS)
        set_gas(sph, lattice, &numbers);
    wm_sph_set_geometry(lattice, &numbers);
    return numbers;
}

size_t wm_sph_store_reals(void *to, wm_type precision, const double *values, size_t count) {
    if (precision == WM_F64)
        memmove(to, values, count * sizeof *values);
    else
        for (size_t index = 0; index < count; index++) {
            const float value = (float)values[index];
            memcpy((char *)to + index * sizeof value, &value, sizeof value);
        }
    return count * wm_type_size(precision);
}
