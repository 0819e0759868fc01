#include "tests/support/flows.h"

#include <math.h>

still_water_errors run_still_water(double far, const char *options) {
    const double depth = 0.5, gravity = 9.81, weight = 1000 * gravity;
    const char *folder =
        run_case(1, source_path("cases/still_water.yaml"), text_of("--set far=%.17gm %s", far, options));
    const particle_snapshot end = read_last_particles(folder);
    REQUIRE(end.count > 0 && end.pressure && end.velocity);
    still_water_errors errors = {0};
    for (size_t index = 0; index < end.count; index++) {
        const double below_surface = far + depth - end.position[3 * index + 1];
        errors.pressure =
            fmax(errors.pressure, fabs(end.pressure[index] - weight * below_surface) / (weight * depth));
        errors.speed = fmax(errors.speed, hypot(end.velocity[3 * index], end.velocity[3 * index + 1]) /
                                              sqrt(gravity * depth));
    }
    const double to = summary_number(folder, "time"), from = 0.8 * to;
    errors.lift =
        trace_mean(read_trace(folder, "lift", "force_y"), from, to) / (weight * pow(0.2 * depth, 2)) - 1;
    errors.floor = trace_mean(read_trace(folder, "floor", "pressure"), from, to) / (weight * depth) - 1;
    errors.level = (trace_mean(read_trace(folder, "level", "surface_height"), from, to) - far) / depth - 1;
    return errors;
}

// The series of Morris, Fox and Zhu 1997 at the centre, with time in units of gap^2 / nu.
static double poiseuille_centre(double time) {
    double speed = 1;
    for (int n = 1; n < 200; n += 2)
        speed -= (n % 4 == 1 ? 32 : -32) / pow(n * WM_PI, 3) * exp(-pow(n * WM_PI, 2) * time);
    return speed;
}

double run_poiseuille(const char *options) {
    const trace centre =
        read_trace(run_case(1, source_path("cases/poiseuille.yaml"), options), "centre", "velocity_x");
    double worst = 0;
    for (size_t index = 0; index < centre.count; index++) {
        REQUIRE(isfinite(centre.values[index]));
        worst = fmax(worst, fabs(centre.values[index] / 1e-3 - poiseuille_centre(centre.times[index])));
    }
    return worst;
}

double run_taylor_green(const char *options) {
    const trace energy =
        read_trace(run_case(1, source_path("cases/taylor_green.yaml"), options), "energy", "kinetic_energy");
    double worst = 0;
    for (size_t index = 0; index < energy.count; index++) {
        REQUIRE(isfinite(energy.values[index]));
        worst = fmax(worst, fabs(sqrt(energy.values[index] / 0.25) /
                                     exp(-8 * WM_PI * WM_PI * energy.times[index] / 100) -
                                 1));
    }
    return worst;
}

channel_errors run_channel(const char *options) {
    const double gap = 0.01, speed = 0.01;
    const char *folder = run_case(1, source_path("cases/channel.yaml"), options),
               *sections[] = {"upstream", "downstream"};
    const double time = summary_number(folder, "time");
    channel_errors errors = {0};
    for (size_t index = 0; index < WM_COUNT(sections); index++)
        errors.flow =
            fmax(errors.flow,
                 fabs(trace_mean(read_trace(folder, sections[index], "flow_rate"), 0.75 * time, time) /
                          (gap * speed) -
                      1));
    const particle_snapshot end = read_last_particles(folder);
    double squares = 0, count = 0;
    for (size_t index = 0; index < end.count; index++)
        if (fabs(end.position[3 * index] / gap - 3) < 0.25) {
            const double height = end.position[3 * index + 1] / gap;
            squares += pow(end.velocity[3 * index] / (1.5 * speed) - 4 * height * (1 - height), 2);
            count++;
        }
    errors.profile = sqrt(squares / count);
    return errors;
}

layer_errors run_level_layers(double light_density, const char *options) {
    const double depth = 0.15, gravity = 9.81;
    const char *folder = run_case(1, source_path("cases/two_layers.yaml"),
                                  text_of("--set tilt=0m --set light=%gkg/m^3 %s", light_density, options));
    const particle_snapshot end = read_last_particles(folder);
    REQUIRE(end.count > 0 && end.density);
    layer_errors errors = {0};
    double lowest = INFINITY, highest = -INFINITY;
    for (size_t index = 0; index < end.count; index++) {
        const double height = end.position[3 * index + 1];
        const double load = light_density * fmin(2 * depth - height, depth) + 1000 * fmax(depth - height, 0);
        errors.speed = fmax(errors.speed, hypot(end.velocity[3 * index], end.velocity[3 * index + 1]) /
                                              sqrt(gravity * 2 * depth));
        lowest = fmin(lowest, end.pressure[index] / gravity - load);
        highest = fmax(highest, end.pressure[index] / gravity - load);
        errors.strays += (end.density[index] > (light_density + 1000) / 2) != (height < depth);
    }
    errors.pressure = (highest - lowest) / 2 / ((light_density + 1000) * depth);
    return errors;
}
