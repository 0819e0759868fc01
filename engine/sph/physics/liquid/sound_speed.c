// A liquid's artificial speed of sound. Unless the case gives it, it starts at ten times the expected speed,
// and rises when the flow or a body needs that. It never falls.
#include "engine/sph/lattice/smoothing.h"
#include "engine/sph/physics/liquid/liquid.h"
#include "engine/util/log.h"

#include <math.h>

// A Mach number of 0.1 keeps the density within about 1%.
static const double usual_mach_number = 0.1, doubtful_mach_number = 0.3;
// No particle may pass the first. Only a few may pass the second, or stay compressed beyond the strain.
static const double most_mach_number = 0.4, most_bulk_mach_number = 0.15, most_strain = 0.014;
static const double tolerated_share = 0.005, tolerated_count = 4, rise_in_step = 1.02;
// Over the first sound speed. A liquid that is squeezed in a closed space stays compressed at any.
static const double most_rise_for_strain = 30, most_rise = 1000;

// Its state is the first sound speed, which follows from the case.
extern const wm_sph_feature wm_sph_sound_speed_feature;

static const wm_calc demand = {.name = "sound_demand",
                               .reads = "velocity density rest_density?",
                               .writes = "lasting_strain?",
                               .follows_advance = true,
                               .group = WM_SPH_DRIFT};
static const wm_calc stiffening = {.name = "stiffening",
                                   .reads = "density rest_density?",
                                   .writes = "density",
                                   .integrating = true,
                                   .group = WM_SPH_DRIFT};

static bool adapts(const wm_sph *sph) {
    return !sph->description->sph->sound_speed.given;
}

static double first_sound_speed(const wm_sph *sph) {
    return *(const double *)wm_sph_state(sph, &wm_sph_sound_speed_feature);
}

static wm_status declare(wm_sph *sph) {
    if (!adapts(sph))
        return WM_OK;
    wm_text_print(&sph->pass_code, "#define MOST_BULK_MACH REAL(%g)\n#define MOST_STRAIN REAL(%g)\n",
                  most_bulk_mach_number, most_strain);
    if (wm_sph_is_corrected(sph->description->sph)) {
        WM_TRY(wm_sph_add_property(sph, WM_FLUID, "lasting_strain", "1",
                                   WM_SPH_INTERNAL_STATE | WM_SPH_SINCE_3));
        WM_TRY(wm_sph_add_calc(sph, &stiffening));
    }
    return wm_sph_add_calc(sph, &demand);
}

static double default_sound_speed(const wm_sph *sph, double speed) {
    const wm_sph_case *description = sph->description->sph;
    const double h = wm_sph_stiff_length(description);
    // Where heat or a property only spreads through still fluid, sound need not shorten the step.
    if (speed == 0)
        return description->largest_step > 0 ? description->cfl.value * h / description->largest_step : 0;
    // Up to this, viscosity sets the step anyway, and it needs pressures far above those of the speed.
    return fmax(speed / usual_mach_number, 3 * wm_sph_highest_viscosity(description) / h);
}

static wm_status choose(wm_sph *sph) {
    const wm_setting *setting = &sph->description->sph->sound_speed;
    const double speed = wm_sph_expected_speed(sph);
    const double sound_speed = setting->given ? setting->value : default_sound_speed(sph, speed);
    sph->constants.sound_speed = *(double *)wm_sph_state(sph, &wm_sph_sound_speed_feature) = sound_speed;
    sph->sound_speed_origin = setting->given ? "" : " at first, chosen from the case";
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

static double highest_sound_speed(const wm_sph *sph) {
    const wm_sph_constants *k = &sph->constants;
    const wm_sph_case *description = sph->description->sph;
    const wm_setting *step = &sph->description->time.step;
    double highest = adapts(sph) ? most_rise * first_sound_speed(sph) : 0;
    if (step->given)
        highest =
            fmin(highest, wm_sph_usual_cfl(description) * wm_sph_stiff_length(description) / step->value /
                              (k->fastest_sound / k->sound_speed + most_bulk_mach_number));
    return fmax(highest, k->sound_speed);
}

double wm_sph_sound_reserve(const wm_sph *sph) {
    return fmin(highest_sound_speed(sph) / sph->constants.sound_speed, most_rise_for_strain);
}

static bool is_strained(const wm_sph *sph) {
    return (double)sph->control.strained >
           fmax(tolerated_count, tolerated_share * (double)sph->sets[WM_FLUID].count);
}

static wm_status raise_speed(wm_sph *sph) {
    const wm_sph_control *control = &sph->control;
    const double now = sph->constants.sound_speed;
    double wanted = fmax(control->sound, control->speed / most_mach_number);
    if (is_strained(sph))
        wanted = fmax(wanted, fmin(rise_in_step * now, fmax(most_rise_for_strain * first_sound_speed(sph),
                                                            control->speed / most_bulk_mach_number)));
    sph->constants.sound_speed = fmin(fmax(wanted, now), highest_sound_speed(sph));
    return WM_OK;
}

static void conclude(const wm_sph *sph) {
    const double now = sph->constants.sound_speed;
    const wm_setting *step = &sph->description->time.step;
    if (is_strained(sph) && step->given && now >= highest_sound_speed(sph))
        wm_warn(step->where,
                "the liquid is too compressible, since this step keeps the sound speed at %.3g m/s", now);
    else if (is_strained(sph) && now >= most_rise_for_strain * first_sound_speed(sph))
        wm_warn(sph->description->sph->where,
                "the liquid is still compressed at a sound speed of %.3g m/s; it may have nowhere to go",
                now);
}

const wm_sph_feature wm_sph_sound_speed_feature = {.is_used = wm_sph_is_liquid,
                                                   .state_size = sizeof(double),
                                                   .declare = declare,
                                                   .choose_sound_speed = choose,
                                                   .raise_sound_speed = raise_speed,
                                                   .conclude = conclude};
