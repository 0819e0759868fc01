#include "tests/support/gas_flows.h"

#include <math.h>

static double energy_change(const char *folder, const char *probe) {
    const trace total = read_trace(folder, probe, "total_energy");
    double worst = 0;
    for (size_t index = 0; index < total.count; index++) {
        REQUIRE(isfinite(total.values[index]));
        worst = fmax(worst, fabs(total.values[index] / total.values[0] - 1));
    }
    return worst;
}

// At x / t, from the jump conditions and the pressure between the waves, which bisection finds.
static double sod_density(double speed) {
    const double gamma = 1.4, left_sound = sqrt(gamma), right_density = 0.125, right_pressure = 0.1,
                 mu = (gamma - 1) / (gamma + 1);
    double low = right_pressure, high = 1, pressure = 0, flow = 0;
    for (int round = 0; round < 50; round++) {
        pressure = (low + high) / 2;
        flow = 2 * left_sound / (gamma - 1) * (1 - pow(pressure, (gamma - 1) / (2 * gamma)));
        const double behind_shock =
            (pressure - right_pressure) * sqrt((1 - mu) / (right_density * (pressure + mu * right_pressure)));
        *(behind_shock > flow ? &high : &low) = pressure;
    }
    const double shocked =
        right_density * (pressure + mu * right_pressure) / (right_pressure + mu * pressure);
    if (speed > flow)
        return speed < flow * shocked / (shocked - right_density) ? shocked : right_density;
    const double fan = pow(fmax(1 - mu - mu * speed / left_sound, 0), 2 / (gamma - 1));
    return fmin(1, fmax(fan, pow(pressure, 1 / gamma)));
}

shock_errors run_shock_tube(const char *options) {
    const char *folder = run_case(1, source_path("cases/shock_tube.yaml"), options);
    const particle_snapshot start = read_particles(folder, 0), end = read_last_particles(folder);
    REQUIRE(end.count > 0 && end.count == start.count && end.density);
    const double time = summary_number(folder, "time");
    double error = 0, mass = 0;
    for (size_t index = 0; index < end.count; index++) {
        const double own_mass = start.position[3 * index] < 0 ? 1 : 0.125;
        error += own_mass * fabs(1 - sod_density(end.position[3 * index] / time) / end.density[index]);
        mass += own_mass;
    }
    return (shock_errors){error / mass, energy_change(folder, "energy")};
}

// The radius is that of the densest twentieth of the gas that has been swept up.
shock_errors run_blast_wave(const char *path, int dimensions, const char *options) {
    // Sedov's constants for gamma = 1.4.
    const double alpha = dimensions == 2 ? 0.984 : 0.851;
    const char *folder = run_case(1, path, options);
    const particle_snapshot end = read_last_particles(folder);
    REQUIRE(end.count > 0 && end.density);
    size_t swept = 0;
    for (size_t index = 0; index < end.count; index++)
        swept += fabs(end.density[index] - 1) > 0.05;
    double radii = 0, count = 0;
    for (size_t index = 0; index < end.count; index++) {
        size_t denser = 0;
        for (size_t other = 0; other < end.count && denser <= swept / 20; other++)
            denser += end.density[other] > end.density[index];
        if (denser <= swept / 20) {
            radii += hypot(hypot(end.position[3 * index], end.position[3 * index + 1]),
                           end.position[3 * index + 2]);
            count++;
        }
    }
    const double time = summary_number(folder, "time");
    return (shock_errors){radii / count / pow(time * time / alpha, 1.0 / (dimensions + 2)) - 1,
                          energy_change(folder, "total")};
}
