#include "engine/sph/numbers.h"

#include "engine/base/log.h"
#include "engine/sph/sites.h"
#include "engine/sph/smoothing.h"

#include <math.h>
#include <string.h>

// A Mach number of 0.1 keeps the density within about 1%.
static const double usual_mach_number = 0.1, doubtful_mach_number = 0.3;
enum { GRAVITY_SAMPLES = 64 };

// Gravity that starts later or grows shows in no initial pressure.
static void strongest_gravity(const wm_case *description, double strongest[3]) {
    strongest[0] = strongest[1] = strongest[2] = 0;
    for (int sample = 0; sample < GRAVITY_SAMPLES; sample++) {
        double gravity[3];
        wm_sph_central_gravity(description,
                               description->time.end.value * fmod(sample * 0.6180339887498949, 1), gravity);
        for (int axis = 0; axis < 3; axis++)
            strongest[axis] = fmax(strongest[axis], fabs(gravity[axis]));
    }
}

// Along a period gravity speeds the fluid up until viscosity at the walls holds it, as in an open channel.
static double driven_speed(const wm_case *description, const wm_sph_lattice *lattice, double acceleration) {
    const wm_sph_case *sph = description->sph;
    const double viscosity = sph->fluids[0].material->kinematic_viscosity;
    double duration = description->time.end.value;
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        const int gripping =
            (sph->sides[axis][0].kind == WM_SIDE_NO_SLIP) + (sph->sides[axis][1].kind == WM_SIDE_NO_SLIP);
        const double width = description->domain_max[axis] - description->domain_min[axis];
        if (gripping > 0 && viscosity > 0)
            duration = fmin(duration, width * width / (2 * gripping * gripping * viscosity));
    }
    return acceleration * duration;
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
    head = fmax(head, survey->highest_pressure / description->sph->fluids[0].material->density.value);
    return hypot(sqrt(2 * head), survey->highest_speed + driven_speed(description, lattice, drive));
}

wm_status wm_sph_choose_sound_speed(const wm_case *description, const wm_sph_lattice *lattice,
                                    const wm_sph_survey *survey, double *sound_speed) {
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

static void set_geometry(const wm_sph_lattice *lattice, wm_sph_numbers *numbers) {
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
    // A little under half the skin, which leaves room for rounding in the search.
    numbers->leeway = 0.49 * lattice->skin;
    numbers->inverse_support = 1 / lattice->support;
}

wm_sph_numbers wm_sph_numbers_of(const wm_case *description, const wm_sph_lattice *lattice,
                                 const wm_sph_survey *survey, double sound_speed) {
    const wm_sph_case *sph = description->sph;
    const wm_material *material = sph->fluids[0].material;
    const double density = material->density.value, h = lattice->smoothing_length;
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
        .dynamic_viscosity = density * material->kinematic_viscosity,
        .shifting_length = 10 * h * sph->shifting,
        .relaxation_per_length = survey->has_free_surface ? 0 : 0.1 / h,
        .shifting_fullness = survey->has_free_surface ? 0.93 : -1,
        // Air would get between a wall and fluid that pulls on it.
        .lowest_wall_pressure = survey->has_free_surface ? 0 : -density * sound_speed * sound_speed,
        .barrier_radius = barrier_radius,
        .barrier_stiffness = barrier_frequency * barrier_frequency / barrier_radius,
    };
    set_geometry(lattice, &numbers);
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
