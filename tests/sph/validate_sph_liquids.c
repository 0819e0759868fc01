// Open flow, layers and the other schemes at full size.
#include "tests/support/flows.h"

#include <math.h>
#include <stdio.h>

static void channel(void) {
    const channel_errors errors = run_channel("");
    printf("\n    flow rate %.4f, profile %.4f ", errors.flow, errors.profile);
    CHECK_BETWEEN(errors.flow, 0, 0.01);
    CHECK_BETWEEN(errors.profile, 0, 0.02);
}

static void check_layers(double light_density, const char *options) {
    const layer_errors errors = run_level_layers(light_density, options);
    printf("\n    %g kg/m^3: speed %.4f sqrt(g H), pressure %.4f, %zu strays ", light_density, errors.speed,
           errors.pressure, errors.strays);
    CHECK_BETWEEN(errors.speed, 0, 0.01);
    CHECK_BETWEEN(errors.pressure, 0, 0.02);
    CHECK(errors.strays == 0);
}

static void oil_rests_on_water(void) {
    check_layers(700, "--set time.end=2s");
}

static void air_rests_on_water(void) {
    check_layers(1.2, "--set deep=10 --set width=0.15m --set time.end=0.3s");
}

// The flow through the middle of the lower layer is back at 0 after half a period.
static void the_interface_sloshes_at_its_period(void) {
    const trace flow = read_trace(run_case(1, source_path("cases/two_layers.yaml"), "--set time.end=1.2s"),
                                  "exchange", "flow_rate");
    size_t last = flow.count - 1;
    while (last > 0 && flow.values[last] < 0)
        last--;
    REQUIRE(last + 1 < flow.count);
    const double half = flow.times[last] + (flow.times[last + 1] - flow.times[last]) * flow.values[last] /
                                               (flow.values[last] - flow.values[last + 1]);
    const double k = WM_PI / 0.4, exact = WM_PI / sqrt(9.81 * k * 300 / 1700 * tanh(k * 0.15));
    printf("\n    period %+.4f ", half / exact - 1);
    CHECK_NEAR(half / exact, 1, 0.05);
}

static void taylor_green_with_each_scheme(void) {
    static const char *const schemes[] = {"transport_velocity", "edac"};
    for (size_t index = 0; index < WM_COUNT(schemes); index++) {
        const char *options = text_of("--set sph.shifting=false --set sph.scheme=%s", schemes[index]);
        const double coarse = run_taylor_green(text_of("%s --set across=32", options)),
                     fine = run_taylor_green(options);
        printf("\n    %s: worst error %.4f at 32 across, %.4f at 64 ", schemes[index], coarse, fine);
        CHECK_BETWEEN(fine, 0, 0.05);
        CHECK(fine < coarse);
    }
}

static void still_water_with_edac(void) {
    const still_water_errors errors = run_still_water(
        0, "--set sph.scheme=edac --set sph.artificial_viscosity=0.01 --set deep=20 --set time.end=2s");
    printf("\n    pressure %.4f rho g H, speed %.4f sqrt(g H), buoyancy %+.4f ", errors.pressure,
           errors.speed, errors.lift);
    CHECK_BETWEEN(errors.pressure, 0, 1.0 / 20);
    CHECK_BETWEEN(errors.speed, 0, 0.02);
    CHECK_NEAR(errors.lift, 0, 0.03);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(channel),
                                      TEST(oil_rests_on_water),
                                      TEST(air_rests_on_water),
                                      TEST(the_interface_sloshes_at_its_period),
                                      TEST(taylor_green_with_each_scheme),
                                      TEST(still_water_with_edac)};
    return RUN_TESTS(argc, argv, tests);
}
