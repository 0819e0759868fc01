#include "tests/support/own_physics.h"

#include <math.h>

double conduction_error(int across) {
    const char *folder =
        run_case(1, source_path("cases/own_conduction.yaml"), text_of("--set across=%d", across));
    const trace crest = read_trace(folder, "crest", "T");
    const double rate = 1e-4 * pow(2 * WM_PI / 0.1, 2);
    double worst = 0;
    REQUIRE(crest.times[crest.count - 1] * rate >= 1);
    for (size_t row = 0; row < crest.count; row++) {
        const double error = fabs(crest.values[row] / (10 * exp(-rate * crest.times[row])) - 1);
        worst = error <= worst ? worst : error;
    }
    return worst;
}

void run_convection(const char *options, double rayleigh, double nusselt[2]) {
    const double conductivity = 0.026, alpha = conductivity / 1200;
    const double difference = rayleigh * 0.71 * alpha * alpha * 300 / (9.81 * pow(0.02, 3));
    const char *folder = run_case(1, source_path("cases/convection.yaml"),
                                  text_of("--set rayleigh=%.17g %s", rayleigh, options));
    const double end = summary_number(folder, "time");
    for (int side = 0; side < 2; side++)
        nusselt[side] = trace_mean(read_trace(folder, side ? "cold" : "hot", "heat_flow"), 0.8 * end, end) /
                        ((side ? -1 : 1) * conductivity * difference);
}
