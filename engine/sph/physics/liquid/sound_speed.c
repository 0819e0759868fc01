// The artificial speed of sound, from the highest speed that the liquid can be expected to reach.
#include "engine/sph/physics/liquid/liquid.h"
#include "engine/util/log.h"

#include <math.h>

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

double wm_sph_highest_viscosity(const wm_sph_case *sph) {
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
        rate = fmax(rate, 3 * gripping * gripping * wm_sph_highest_viscosity(sph) / (width * width));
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
    head = fmax(head, survey->highest_pressure / wm_sph_highest_density(description->sph));
    double speed = survey->highest_speed;
    const unsigned inlets = wm_sph_sides_of_kind(description->sph, WM_SIDE_INLET);
    for (int axis = 0; axis < lattice->dimensions; axis++)
        if (inlets >> 2 * axis & 3) {
            head += friction_rate(description) * survey->highest_speed * (double)lattice->sites[axis] *
                    lattice->step[axis];
            speed = peak_over_mean * survey->highest_speed;
        }
    speed = hypot(hypot(sqrt(2 * head), survey->driven_speed), speed + driven_speed(description, drive));
    // Where heat or a property only spreads through still fluid, sound need not shorten the step.
    const double limit = description->sph->largest_step;
    if (speed == 0 && limit > 0 && !description->sph->sound_speed.given)
        return usual_mach_number * description->sph->cfl.value * lattice->smoothing_length / limit;
    return speed;
}

wm_status wm_sph_choose_sound_speed(wm_sph *sph) {
    const wm_setting *setting = &sph->description->sph->sound_speed;
    const double speed = expected_speed(sph->description, &sph->lattice, &sph->survey);
    const double sound_speed = setting->given ? setting->value : speed / usual_mach_number;
    sph->constants.sound_speed = sound_speed;
    sph->sound_speed_origin = setting->given ? "" : ", chosen from the case";
    if (!(sound_speed > 0 && isfinite(sound_speed)))
        return wm_refuse_at(setting->where,
                            "nothing in the case moves the fluid, so no sound speed follows from it; "
                            "give 'gravity', a velocity or 'sound_speed'");
    if (speed > doubtful_mach_number * sound_speed)
        wm_warn(setting->where,
                "the fluid may reach %.3g m/s, so it will be too compressible; use a sound speed of about "
                "%.3g m/s",
                speed, speed / usual_mach_number);
    return WM_OK;
}
