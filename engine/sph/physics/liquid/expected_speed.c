// The highest speed that a liquid can be expected to reach, from the case alone.
#include "engine/sph/physics/liquid/liquid.h"

#include <math.h>

// Of the speed in a laminar channel.
static const double peak_over_mean = 1.5;

double wm_sph_highest_viscosity(const wm_sph_case *sph) {
    double highest = 0;
    for (size_t index = 0; index < sph->fluid_count; index++)
        highest = fmax(highest, sph->fluids[index].material->kinematic_viscosity);
    return highest;
}

// The highest shear stress over density of the pastes, at this rate of shear.
static double paste_stress(const wm_sph_case *sph, double rate) {
    double highest = 0;
    for (size_t index = 0; rate > 0 && index < sph->fluid_count; index++) {
        const wm_material *material = sph->fluids[index].material;
        highest =
            fmax(highest, (material->yield_stress + material->consistency * pow(rate, material->flow_index)) /
                              material->density.value);
    }
    return highest;
}

// The acceleration that holds a mean speed of 1 against friction at the no-slip sides.
static double friction_rate(const wm_case *description, double viscosity) {
    const wm_sph_case *sph = description->sph;
    double rate = 0;
    for (int axis = 0; axis < description->dimensions; axis++) {
        const int gripping =
            (sph->sides[axis][0].kind == WM_SIDE_NO_SLIP) + (sph->sides[axis][1].kind == WM_SIDE_NO_SLIP);
        const double width = description->domain_max[axis] - description->domain_min[axis];
        rate = fmax(rate, 3 * gripping * gripping * viscosity / (width * width));
    }
    return rate;
}

// The same for the no-slip bodies, as in a plane channel with their wetted area for each volume of fluid.
static double drawn_friction_rate(const wm_sph *sph, double viscosity) {
    double faces = 0;
    for (size_t index = 0; index < sph->fit->facets.count; index++) {
        const wm_sph_facet *facet = &sph->fit->facets.items[index];
        if (sph->description->sph->bodies[facet->body].no_slip && wm_sph_facet_is_wet(sph->fit, facet))
            faces += facet->area;
    }
    return 3 * viscosity * pow(faces / (fmax(sph->survey.fluid_count, 1) * sph->lattice.spacing), 2);
}

static double duct_friction_rate(const wm_sph *sph, double viscosity) {
    return fmax(friction_rate(sph->description, viscosity), drawn_friction_rate(sph, viscosity));
}

// The highest kinematic viscosity, with that of the pastes at the rate of shear on the walls of that channel.
static double duct_viscosity(const wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    const double rate = sqrt(3 * duct_friction_rate(sph, 1)) * sph->survey.highest_speed;
    return fmax(wm_sph_highest_viscosity(description), rate > 0 ? paste_stress(description, rate) / rate : 0);
}

// Of a fall, and along a period of a run over the domain's length, unless viscosity at the walls holds it.
static double speed_by_gravity(const void *model, double time, double interval) {
    const wm_sph *sph = model;
    double gravity[3], head = 0, drive = 0;
    (void)interval;
    wm_sph_central_gravity(sph->description, time, gravity);
    for (int axis = 0; axis < sph->lattice.dimensions; axis++) {
        if (sph->lattice.periodic[axis])
            drive = hypot(drive, gravity[axis]);
        else
            head += fabs(gravity[axis]) * sph->survey.fall[axis];
    }
    return hypot(sqrt(2 * head),
                 fmin(sqrt(2 * drive * wm_sph_longest_edge(sph->description)),
                      drive * peak_over_mean /
                          friction_rate(sph->description, wm_sph_highest_viscosity(sph->description->sph))));
}

// However slowly an opening or a piston pushes a paste, that takes its shear stress, and in a duct many times
// that.
static double head_to_push_paste(const wm_sph *sph) {
    const double speed = sph->survey.highest_speed;
    double length = 0;
    for (int axis = 0; axis < sph->lattice.dimensions; axis++)
        if (!sph->lattice.periodic[axis])
            length = fmax(length, (double)sph->lattice.sites[axis] * sph->lattice.step[axis]);
    return fmax(paste_stress(sph->description->sph, speed / wm_sph_longest_edge(sph->description)),
                duct_friction_rate(sph, duct_viscosity(sph)) * speed * length);
}

double wm_sph_expected_speed(const wm_sph *sph) {
    const wm_case *description = sph->description;
    const wm_sph_survey *survey = &sph->survey;
    double head = fmax(pow(wm_sph_speed_ahead(description, speed_by_gravity, sph), 2) / 2,
                       survey->highest_pressure / wm_sph_highest_density(description->sph));
    double speed = survey->highest_speed;
    const unsigned inlets = wm_sph_sides_of_kind(description->sph, WM_SIDE_INLET);
    for (int axis = 0; axis < sph->lattice.dimensions; axis++)
        if (inlets >> 2 * axis & 3) {
            head += duct_friction_rate(sph, duct_viscosity(sph)) * survey->highest_speed *
                    (double)sph->lattice.sites[axis] * sph->lattice.step[axis];
            speed = peak_over_mean * survey->highest_speed;
        }
    if (wm_sph_has_pastes(description->sph))
        head = fmax(head, head_to_push_paste(sph));
    return hypot(hypot(sqrt(2 * head), survey->driven_speed), speed);
}
