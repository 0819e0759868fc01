// The public interface against exact solutions, on the caller's communicator.
#include "app/wavemote.h"
#include "engine/case/optics.h"
#include "io/hdf5/compare.h"
#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <math.h>
#include <string.h>

#define REQUIRE_DONE(call) REQUIRE_OK((wm_status)(call))
#define CHECK_REFUSED(call, part) CHECK_FAILS((wm_status)(call), WM_BAD_INPUT, (part))

// The source only chooses the polarisation.
static const char cavity[] =
    "wavemote: 1\nparameters: {width: 2 m}\ndomain: {min: [0, 0], max: [width, 0.5]}\n"
    "time: {end: 4 ns, step: 40 ps}\n"
    "fdtd:\n  spacing: 20 mm\n  boundaries: pec\n  sources:\n"
    "    feed: {dipole: [0.3, 0.2], field: Ez, amplitude: 1e-16, pulse: {frequency: [200 MHz, 500 MHz]}}\n"
    "probes: {middle: {point: [0.5, 0.24], field: Ez}}\n";

static const char stream[] = "wavemote: 1\ndomain: {min: [0, 0], max: [0.8, 0.4]}\ntime: {end: 1 s}\n"
                             "sph:\n  spacing: 25 mm\n  sound_speed: 20\n  boundaries: periodic\n"
                             "  fluids: {all: {material: water, where: x > 0}}\n";

static const double cell = 0.02, time_step = 40e-12;
static int self;

// Every rank has a scratch folder of its own, so the first one's serves all.
static const char *shared_path(const char *own) {
    char *path = scratch_memory(4096, 1);
    memcpy(path, own, strlen(own) + 1);
    MPI_Bcast(path, 4096, MPI_CHAR, 0, MPI_COMM_WORLD);
    return path;
}

static wavemote *ring_cavity(MPI_Comm communicator) {
    wavemote *simulation = NULL;
    wavemote_array field;
    REQUIRE_DONE(wavemote_open(communicator, shared_path(write_case(cavity)), NULL, &simulation));
    CHECK_REFUSED(wavemote_set(simulation, "widht", "1 m"), "did you mean 'width'");
    REQUIRE_DONE(wavemote_set(simulation, "width", "1 m"));
    REQUIRE_DONE(wavemote_read(simulation, "fdtd/grid/Ez", &field));
    REQUIRE(field.size[0] == 50 && field.size[1] == 25 && strcmp(field.unit, "V/m") == 0);
    for (size_t j = 0; j < field.size[1]; j++)
        for (size_t i = 0; i < field.size[0]; i++)
            field.values[i + 50 * j] = sin(WM_PI * (double)i / 50) * sin(WM_PI * (double)j / 25);
    const bool gives_values = communicator == MPI_COMM_SELF || self == 0;
    REQUIRE_DONE(wavemote_write(simulation, "fdtd/grid/Ez", gives_values ? field.values : NULL, field.count));
    return simulation;
}

static void a_written_mode_rings_at_its_frequency(void) {
    wavemote *simulation = ring_cavity(MPI_COMM_WORLD);
    wavemote_array array;
    REQUIRE_DONE(wavemote_step(simulation, 1));
    REQUIRE_DONE(wavemote_read(simulation, "fdtd/grid/Hy", &array));
    const double height = sin(WM_PI * 12 / 25);
    CHECK_NEAR(array.values[50 * 12], time_step / WM_VACUUM_PERMEABILITY * sin(WM_PI / 50) * height / cell,
               1e-10);

    REQUIRE_DONE(wavemote_step(simulation, 1000));
    CHECK(wavemote_has_ended(simulation) && wavemote_steps(simulation) == 100);
    REQUIRE_DONE(wavemote_probe(simulation, "middle", "Ez", &array));
    REQUIRE(array.count == 101);
    // Yee's dispersion relation, with H at rest half a step before the start.
    const double half = asin(WM_LIGHT_SPEED * time_step / cell * hypot(sin(WM_PI / 100), sin(WM_PI / 50)));
    for (size_t step = 1; step < array.count; step++)
        CHECK_NEAR(array.values[step], height * cos((double)(2 * step + 1) * half) / cos(half), 2e-5);
    wavemote_close(simulation);
}

static void ranks_and_checkpoints_change_no_bit(void) {
    const char *path = shared_path(fresh_path("checkpoint"));
    wavemote *alone = ring_cavity(MPI_COMM_SELF), *together = ring_cavity(MPI_COMM_WORLD);
    REQUIRE_DONE(wavemote_step(together, 37));
    REQUIRE_DONE(wavemote_checkpoint(together, path));
    wavemote_close(together);
    REQUIRE_DONE(wavemote_open(MPI_COMM_WORLD, path, NULL, &together));
    CHECK(wavemote_steps(together) == 37);
    wavemote *both[] = {alone, together};
    wavemote_array fields[2];
    for (int index = 0; index < 2; index++) {
        REQUIRE_DONE(wavemote_set(both[index], "time.end", "6 ns"));
        REQUIRE_DONE(wavemote_step(both[index], INT64_MAX));
        CHECK_NEAR(wavemote_time(both[index]), 6e-9, 1e-18);
        REQUIRE_DONE(wavemote_read(both[index], "fdtd/grid/Hx", &fields[index]));
    }
    CHECK(fields[0].values[60] != 0);
    for (size_t index = 0; index < fields[0].count; index++)
        REQUIRE(fields[0].values[index] == fields[1].values[index]);
    wavemote_close(alone);
    wavemote_close(together);
}

static void written_particles_drift_as_told(void) {
    enum { VALUES = 2 * 32 * 16 };
    static const double speeds[2] = {1, -0.5}, periods[2] = {0.8, 0.4};
    double starts[VALUES], velocities[VALUES];
    wavemote *simulation = NULL;
    wavemote_array array;
    REQUIRE_DONE(wavemote_open(MPI_COMM_WORLD, shared_path(write_case(stream)), NULL, &simulation));
    REQUIRE_DONE(wavemote_read(simulation, "sph/fluid/position", &array));
    REQUIRE(array.count == VALUES && array.components == 2);
    CHECK_NEAR(array.values[0], 0.0125, 1e-9);
    for (size_t index = 0; index < VALUES; index++) {
        starts[index] = fmod(array.values[index] + 0.31, periods[index % 2]);
        velocities[index] = speeds[index % 2];
    }
    REQUIRE_DONE(wavemote_write(simulation, "sph/fluid/position", starts, VALUES));
    REQUIRE_DONE(wavemote_write(simulation, "sph/fluid/velocity", velocities, VALUES));
    REQUIRE_DONE(wavemote_step(simulation, 30));

    CHECK_REFUSED(wavemote_read(simulation, "velocity", &array), "sph/fluid/velocity");
    CHECK_REFUSED(wavemote_write(simulation, "sph/fluid/velocity", velocities, 3),
                  "needs 1024 values, not 3");
    CHECK_REFUSED(wavemote_write(simulation, "sph/fluid/position", velocities, VALUES), "outside the domain");
    CHECK_REFUSED(wavemote_write(simulation, "sph/fluid/id", velocities, VALUES / 2), "can only be read");
    velocities[VALUES - 1] = NAN;
    CHECK_REFUSED(wavemote_write(simulation, "sph/fluid/velocity", velocities, VALUES), "value 1023");
    CHECK_REFUSED(wavemote_set(simulation, "sph.spacing", "1 cm"), "has begun");
    CHECK_REFUSED(wavemote_probe(simulation, "gauge", "time", &array), "there is none");
    CHECK_REFUSED(wavemote_step(simulation, -1), "0 or more");
    CHECK_REFUSED(wavemote_read(simulation, NULL, &array), "NULL");

    REQUIRE_DONE(wavemote_step(simulation, 10));
    REQUIRE_DONE(wavemote_read(simulation, "sph/fluid/position", &array));
    CHECK(wavemote_time(simulation) > 0.01);
    for (size_t index = 0; index < VALUES; index++) {
        const double moved = array.values[index] - starts[index];
        CHECK_NEAR(remainder(moved - speeds[index % 2] * wavemote_time(simulation), periods[index % 2]), 0,
                   1e-6);
    }
    wavemote_close(simulation);
}

// The drop only gives the case a fluid, and the crate never meets it. It has 20 kg and 1/6 kg m^2 a metre.
static const char crate[] =
    "wavemote: 1\ndomain: {min: [0, 0], max: [1, 1]}\ntime: {end: 1 s}\n"
    "sph:\n  spacing: 25 mm\n  sound_speed: 20\n"
    "  fluids: {drop: {material: water, box: {min: [0, 0], max: [0.1, 0.1]}}}\n"
    "  bodies:\n    crate: {box: {center: [0.5, 0.5], size: [0.2, 0.2]}, free: {mass: 20, inertia: 1/6}}\n"
    "    ram: {box: {center: [0.2, 0.8], size: [0.1, 0.1]}, free: {mass: 20, locked: [x, y, rotation]}}\n";

static double read_one(wavemote *simulation, const char *name, size_t index) {
    wavemote_array array;
    REQUIRE_DONE(wavemote_read(simulation, name, &array));
    REQUIRE(index < array.count);
    return array.values[index];
}

static void a_controller_pushes_and_steers_bodies(void) {
    const char *path = shared_path(fresh_path("checkpoint"));
    wavemote *simulation = NULL, *resumed = NULL;
    REQUIRE_DONE(wavemote_open(MPI_COMM_WORLD, shared_path(write_case(crate)), NULL, &simulation));
    REQUIRE_DONE(
        wavemote_write(simulation, "sph/bodies/crate/force", self == 0 ? (double[]){60, -20} : NULL, 2));
    REQUIRE_DONE(wavemote_write(simulation, "sph/bodies/crate/torque", (double[]){1}, 1));
    REQUIRE_DONE(wavemote_write(simulation, "sph/bodies/ram/velocity", (double[]){0.5, 0}, 2));
    REQUIRE_DONE(wavemote_write(simulation, "sph/bodies/ram/force", (double[]){500, 500}, 2));
    REQUIRE_DONE(wavemote_step(simulation, 15));
    REQUIRE_DONE(wavemote_checkpoint(simulation, path));
    REQUIRE_DONE(wavemote_open(MPI_COMM_SELF, path, NULL, &resumed));
    CHECK_REFUSED(wavemote_write(simulation, "sph/bodies/crate/force", (double[]){1}, 1), "needs 2 values");
    CHECK_REFUSED(wavemote_write(simulation, "sph/bodies/crate/position", (double[]){1, 1}, 2),
                  "only be read");
    CHECK_REFUSED(wavemote_write(simulation, "sph/bodies/crate/torque", (double[]){NAN}, 1), "out of range");
    CHECK_REFUSED(wavemote_write(simulation, "sph/bodies/ram/velocity", (double[]){9, 0}, 2), "sound speed");
    CHECK_REFUSED(wavemote_write(simulation, "sph/bodies/box/force", (double[]){1, 1}, 2), "no body 'box'");
    REQUIRE_DONE(wavemote_step(simulation, 25));
    REQUIRE_DONE(wavemote_step(resumed, 25));
    const double time = wavemote_time(simulation);
    CHECK_NEAR(read_one(simulation, "sph/bodies/crate/position", 0), 0.5 + 1.5 * time * time, 1e-6);
    CHECK_NEAR(read_one(simulation, "sph/bodies/crate/velocity", 1), -time, 1e-6);
    CHECK_NEAR(read_one(simulation, "sph/bodies/crate/rotation", 0), 3 * time * time, 1e-6);
    CHECK_NEAR(read_one(simulation, "sph/bodies/ram/position", 0), 0.2 + 0.5 * time, 1e-6);
    CHECK(read_one(resumed, "sph/bodies/crate/position", 0) ==
          read_one(simulation, "sph/bodies/crate/position", 0));
    wavemote_close(simulation);
    wavemote_close(resumed);
}

static void check_same_state(wavemote *both[2]) {
    const char *stored[] = {shared_path(fresh_path("first")), shared_path(fresh_path("second"))};
    for (int index = 0; index < 2; index++) {
        REQUIRE_DONE(wavemote_checkpoint(both[index], stored[index]));
        wavemote_close(both[index]);
    }
    wm_comparison comparison = {.tolerance = -1};
    REQUIRE_OK(self == 0 ? wm_hdf5_compare(stored[0], stored[1], &comparison) : WM_OK);
    CHECK_CONTAINS("", wm_text_string(&comparison.report));
    wm_text_free(&comparison.report);
}

// Writing back what was read must not disturb any other state.
static void check_rewriting(const char *path, const char *property) {
    wavemote *both[2] = {NULL, NULL};
    wavemote_array arrays[2];
    for (int rewrites = 0; rewrites < 2; rewrites++) {
        REQUIRE_DONE(wavemote_open(MPI_COMM_WORLD, path, NULL, &both[rewrites]));
        for (int round = 0; round < 4; round++) {
            REQUIRE_DONE(wavemote_step(both[rewrites], 7));
            REQUIRE_DONE(wavemote_read(both[rewrites], property, &arrays[rewrites]));
            if (rewrites && round < 3)
                REQUIRE_DONE(wavemote_write(both[1], property, arrays[1].values, arrays[1].count));
        }
    }
    check_same_state(both);
}

// A write leaves nothing stale, in a halo or elsewhere: the run goes on as from its checkpoint.
static void check_changing(const char *path, const char *property) {
    const char *stored = shared_path(fresh_path("changed"));
    wavemote *both[2] = {NULL, NULL};
    wavemote_array array;
    REQUIRE_DONE(wavemote_open(MPI_COMM_WORLD, path, NULL, &both[0]));
    REQUIRE_DONE(wavemote_step(both[0], 9));
    REQUIRE_DONE(wavemote_read(both[0], property, &array));
    const size_t count = array.count;
    double *values = scratch_memory(count, sizeof *values);
    for (size_t index = 0; index < count; index++)
        values[index] = array.values[index] * (1 + 1e-3 * (double)(index % 7));
    REQUIRE_DONE(wavemote_write(both[0], property, values, count));
    REQUIRE_DONE(wavemote_read(both[0], property, &array));
    for (size_t index = 0; index < count; index++)
        REQUIRE(fabs(array.values[index] - values[index]) <= 1e-6 * fabs(values[index]) + 1e-30);
    REQUIRE_DONE(wavemote_checkpoint(both[0], stored));
    REQUIRE_DONE(wavemote_open(MPI_COMM_WORLD, stored, NULL, &both[1]));
    for (int index = 0; index < 2; index++)
        REQUIRE_DONE(wavemote_step(both[index], 5));
    check_same_state(both);
}

static void a_changed_run_goes_on_as_its_checkpoint(void) {
    check_changing(shared_path(write_case(cavity)), "fdtd/grid/Hx");
    check_changing(source_path("tests/io/kept/bodies.yaml"), "sph/fluid/velocity");
}

static void a_changed_run_of_any_model_goes_on_as_its_checkpoint(void) {
    static const char *const cases[][2] = {
        {"inlets", "sph/fluid/density"},       {"gas", "sph/fluid/velocity"},
        {"gas", "sph/fluid/anchor_smoothing"}, {"bodies", "sph/fluid/last_acceleration"},
        {"coupled", "sph/fluid/velocity"},     {"spectra", "fdtd/grid/Ey"},
        {"network", "fdtd/grid/Ez"},           {"fdtd", "fdtd/grid/Ey"}};
    for (size_t index = 0; index < WM_COUNT(cases); index++)
        check_changing(source_path(text_of("tests/io/kept/%s.yaml", cases[index][0])), cases[index][1]);
}

static void rewriting_changes_no_bit(void) {
    check_rewriting(shared_path(write_case(cavity)), "fdtd/grid/Ez");
    check_rewriting(source_path("tests/io/kept/bodies.yaml"), "sph/fluid/velocity");
}

static void rewriting_changes_no_bit_of_any_model(void) {
    static const char *const cases[][2] = {{"inlets", "sph/fluid/position"},  {"gas", "sph/fluid/velocity"},
                                           {"coupled", "sph/fluid/velocity"}, {"spectra", "fdtd/grid/Ey"},
                                           {"network", "fdtd/grid/Ez"},       {"fdtd", "fdtd/grid/Ey"}};
    for (size_t index = 0; index < WM_COUNT(cases); index++)
        check_rewriting(source_path(text_of("tests/io/kept/%s.yaml", cases[index][0])), cases[index][1]);
}

static void failures_are_returned(void) {
    wavemote *simulation = NULL;
    const char *path = shared_path(write_case(cavity));
    CHECK_REFUSED(wavemote_open(MPI_COMM_WORLD, self == 0 ? "missing.yaml" : path, NULL, &simulation),
                  "missing.yaml");
    CHECK(simulation == NULL);
    CHECK(wavemote_open(MPI_COMM_NULL, path, NULL, &simulation) == WAVEMOTE_FAILED);
    CHECK_REFUSED(wavemote_start_mpi(NULL, NULL), "already");
    REQUIRE_DONE(wavemote_open(MPI_COMM_WORLD, path, NULL, &simulation));
    CHECK_REFUSED(wavemote_checkpoint(simulation, path), "is not a checkpoint");
    wavemote_close(simulation);

    REQUIRE_DONE(wavemote_open(MPI_COMM_WORLD, path, NULL, &simulation));
    REQUIRE_DONE(wavemote_set(simulation, "time.step", "1 ns"));
    CHECK(wavemote_step(simulation, 1) == WAVEMOTE_BAD_INPUT);
    CHECK_FAILS((wm_status)wavemote_step(simulation, 1), WM_FAILED, "can only be closed");
    wavemote_close(simulation);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(a_written_mode_rings_at_its_frequency),
                                      TEST(ranks_and_checkpoints_change_no_bit),
                                      TEST(written_particles_drift_as_told),
                                      TEST(a_controller_pushes_and_steers_bodies),
                                      TEST(rewriting_changes_no_bit),
                                      LONG_TEST(rewriting_changes_no_bit_of_any_model),
                                      TEST(a_changed_run_goes_on_as_its_checkpoint),
                                      LONG_TEST(a_changed_run_of_any_model_goes_on_as_its_checkpoint),
                                      TEST(failures_are_returned)};
    if (wavemote_start_mpi(&argc, &argv) != WAVEMOTE_OK)
        return 1;
    MPI_Comm_rank(MPI_COMM_WORLD, &self);
    const int status = RUN_TESTS(argc, argv, tests);
    wavemote_end_mpi();
    return status;
}
