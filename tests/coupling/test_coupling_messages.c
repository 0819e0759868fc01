// What is wrong with a coupled case is named before any kernel is built.
#include "tests/support/case_reading.h"
#include "tests/support/coupled_cases.h"

static const char *radar_case(void) {
    return read_file(source_path("cases/radar_gauge.yaml"), NULL);
}

static void mistakes_in_heating(void) {
    static const refusal refusals[] = {
        {"coupling={}", "needs the key 'interval'"},
        {"coupling.interval=0", "'interval' must be"},
        {"coupling.heating=sometimes", "must be true, false or a map, as in {source_power: 800 W/m}"},
        {"coupling.heating=false", "a continuous source only heats"},
        {"coupling.heating.source_power=800 W", "source_power"},
        {"coupling.heating.absorbed_power=1", "'absorbed_power'"},
        {"coupling.frequency=1 GHz", "leave 'frequency' out"},
        {"coupling.materials.watre.permittivity=3",
         "no fluid has the material 'watre'; did you mean 'water'?"},
        {"coupling.materials.water.permittivity=temperature", "permittivity"},
        {"sph.heat.heating=1", "leave 'sph.heat.heating' out"},
        {"sph.domian={}", "did you mean 'domain'?"},
        {"fdtd.domain={min: [0, 50 mm], max: [8 mm, 60 mm]}", "do not overlap along y"},
        {"fdtd.background=water", "the background must be one of them"},
        {"fdtd.time={end: 1 ns, decay: 1e-3}", "continuous fields do not decay"},
        {"fdtd.properties={a: {}}", "cannot have 'fdtd.properties'"},
        {"fdtd.sources={}", "source"},
        {"fdtd.sources.other={dipole: [0, 50 mm], field: Ez, continuous: {frequency: 1 GHz}}",
         "'other' differs from 'wave'"},
        {"time.decay=1e-3", "put 'decay' under 'fdtd.time'"},
        {"probes.power.heating=layer", "'heating' must be all"},
        {"probes.inside={point: [0, 20 mm], field: Ez}", "needs fields that start anew"},
        {"probes.loss={absorbed_power: all, frequency: 2.45 GHz}", "would leave the liquid out"}};
    check_overrides_refused(layer_case, refusals, WM_COUNT(refusals));
}

static void mistakes_in_sensing(void) {
    static const refusal refusals[] = {
        {"coupling.heating=true", "heating needs a liquid with a temperature"},
        {"coupling.tolerance=0.01", "'tolerance' is for continuous sources"},
        {"coupling.materials.water.permittivity=temperature / 1 K", "no temperature without 'sph.heat'"},
        {"fdtd.sources.other={dipole: [0.1, 0.4], field: Ez, pulse: {frequency: [1 GHz, 2 GHz]}}",
         "'radar' needs a single source"},
        {"probes.power={heating: all}", "'power' needs 'coupling.heating'"},
        {"probes.radar.field=pressure", "'pressure'"},
        {"probes.radar.echo=[0.5, 0.45]", "outside"},
        {"probes.radar.blanking=1 ns", "blanking"}};
    check_overrides_refused(radar_case(), refusals, WM_COUNT(refusals));
}

static void sections_that_belong_together(void) {
    check_case_refused(plane_case, OVERRIDES("coupling.interval=1"),
                       "needs both an 'sph' and an 'fdtd' section");
    check_case_refused(plane_case, OVERRIDES("fdtd.spacing=1"), "needs a 'coupling' section");
    check_case_refused(plane_case, OVERRIDES("sph.domain={min: [0, 0], max: [1, 1]}"),
                       "only in a coupled case");
}

static void what_check_finds(void) {
    static const refusal refusals[] = {
        {"dx=4mm --set dp=1mm", "a wavelength in the liquid 'water' spans only 3.4 cells"},
        {"sph.calcs.lamp.set.heating=1e3W/m^3", "'heating'"},
        {"coupling.materials.water.loss_factor=-1", "a liquid needs at least 1 and 0"},
        {"'fdtd.sources.wave={dipole: [0, 50 mm], field: Ez, continuous: {frequency: 2.45 GHz}}'",
         "'wave' has no power of its own"},
        {"fdtd.sources.wave.continuous.frequency=110GHz --set dx=0.2mm", "the material 'water' holds from"},
        {"'materials.water={density: 1000, thermal_conductivity: 1, specific_heat: 1}'",
         "has no 'permittivity'"}};
    const char *path = write_case(layer_case);
    for (size_t index = 0; index < WM_COUNT(refusals); index++)
        CHECK_ERROR(run_program(1, "check %s --set %s", path, refusals[index].input), 2,
                    refusals[index].message);
    CHECK_CONTAINS(REQUIRE_EXIT(run_program(1, "check %s", path), 0).output,
                   "a permittivity of 78.61 and a loss factor of 10.47");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(mistakes_in_heating), TEST(mistakes_in_sensing),
                                      TEST(sections_that_belong_together), TEST(what_check_finds)};
    return RUN_TESTS(argc, argv, tests);
}
