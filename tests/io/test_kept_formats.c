// Folders that an earlier version wrote must stay readable. Each under tests/io/kept/version_N was made, in
// tests/io/kept, with
//   wavemote run NAME.yaml -o version_N/NAME --steps STEPS
// and the sweep was stopped with SIGUSR2. When what a model saves changes after a release, raise the
// checkpoint's version and add a folder beside the old one.
#include "io/files/seal.h"
#include "io/results/checkpoint.h"
#include "io/results/results_file.h"
#include "tests/support/fdtd_cases.h"
#include "tests/support/particles.h"

#include <math.h>
#include <string.h>

static const char *kept_path(const char *name) {
    return source_path(text_of("tests/io/kept/version_1/%s", name));
}

static const char *copy_of_kept(const char *name) {
    const char *copy = fresh_path(name);
    REQUIRE_EXIT(run_shell("cp -r '%s' %s", kept_path(name), copy), 0);
    return copy;
}

// Every snapshot of every series gives a table.
static void check_snapshots_open(const char *folder) {
    const name_list files = list_folder(text_of("%s/snapshots", folder));
    for (size_t index = 0; index < files.count; index++)
        if (wm_path_has_ending(files.names[index], ".series"))
            REQUIRE_EXIT(run_program(1, "export '%s/snapshots/%s' --time all", folder, files.names[index]),
                         0);
}

// The old file has no kinds, so the reader must find those that the models now give.
static void check_same_kinds(const char *old_folder, const char *new_folder) {
    wm_probe_tables old = {0}, new = {0};
    REQUIRE_OK(wm_results_read_probes(text_of("%s/results.h5", old_folder), NULL, &old));
    REQUIRE_OK(wm_results_read_probes(text_of("%s/results.h5", new_folder), NULL, &new));
    REQUIRE(old.list.count == new.list.count);
    for (size_t index = 0; index < old.list.count; index++)
        CHECK(old.list.items[index]->kind == new.list.items[index]->kind &&old.list.items[index]->repeated ==
              new.list.items[index]->repeated);
    wm_probe_tables_free(&old);
    wm_probe_tables_free(&new);
}

// A later version of the checkpoint adds and drops items of the particles' control and fit, and makes the
// walls anew.
static void check_same_state(const char *kept, const char *copy, const char *options) {
    const program_result result = run_program(1, "diff '%s' %s %s", kept, copy, options);
    REQUIRE(result.status == 0 || result.status == 1);
    for (char *line = strtok(read_file(write_scratch("diff.txt", result.output), NULL), "\n");
         line && result.status; line = strtok(NULL, "\n"))
        if (strncmp(line, "different:", 10) != 0 && strncmp(line, "/sph/control/", 13) != 0 &&
            strncmp(line, "/sph/wall/", 10) != 0 && strncmp(line, "/fdtd/version", 13) != 0 &&
            strncmp(line, "/sph/fluid/anchor", 17) != 0)
            CHECK_CONTAINS(line, text_of("only in %s", copy));
}

static const char *check_goes_on(const char *name, const char *end, const char *column) {
    const char *kept = kept_path(name), *copy = copy_of_kept(name);
    CHECK(summary_number(kept, "format_version") == 1);
    check_snapshots_open(kept);

    // With `--end`, the checkpoint is written anew from what was read.
    REQUIRE_EXIT(run_program(1, "resume %s --end %s --steps %s", copy, end, summary_text(kept, "steps")), 0);
    CHECK(wm_path_exists(text_of("%s/checkpoint.previous.h5", copy)));
    // A gas works out its density again, which another device rounds otherwise.
    check_same_state(kept, copy, strcmp(name, "gas") == 0 ? "--tolerance 1e-6" : "");
    check_same_kinds(kept, copy);

    REQUIRE_EXIT(run_program(1, "resume %s", copy), 0);
    const probe_column before = read_probe(kept, "gauge", column), after = read_probe(copy, "gauge", column);
    REQUIRE(before.count > 0 && after.count > before.count);
    CHECK(memcmp(before.values, after.values, before.count * sizeof(double)) == 0);
    check_snapshots_open(copy);
    return copy;
}

static const char *run_unbroken(const char *name) {
    return run_case(1, source_path(text_of("tests/io/kept/%s.yaml", name)), "");
}

// The first steps were taken on another device, so an unbroken run agrees only within rounding.
static void check_resumes(const char *name, const char *end, const char *column) {
    const char *copy = check_goes_on(name, end, column);
    REQUIRE_EXIT(
        run_program(1, "diff %s/results.h5 %s/results.h5 --tolerance 1e-3", copy, run_unbroken(name)), 0);
}

// Its first steps, and so its times, were those of another scheme or control.
static void check_particles_resume(const char *name, const char *end, const char *column) {
    const trace resumed = read_trace(check_goes_on(name, end, column), "gauge", column),
                unbroken = read_trace(run_unbroken(name), "gauge", column);
    const double time = fmin(resumed.times[resumed.count - 1], unbroken.times[unbroken.count - 1]);
    const double scale = fmax(fabs(unbroken.values[0]), fabs(trace_at(unbroken, time)));
    CHECK_NEAR(trace_mean(resumed, 0, time), trace_mean(unbroken, 0, time), 0.1 * scale);
}

static void version_1_of_sph_resumes(void) {
    check_particles_resume("sph", "10ms", "pressure");
    check_particles_resume("bodies", "30ms", "pressure");
    check_particles_resume("gas", "0.1s", "pressure");
    check_particles_resume("inlets", "60ms", "flow_rate");
    check_particles_resume("dye", "20ms", "dye");
}

static void check_later_version(int version, const char *tolerance) {
    const char *copy = fresh_path("bodies");
    REQUIRE_EXIT(
        run_shell("cp -r '%s' %s", source_path(text_of("tests/io/kept/version_%d/bodies", version)), copy),
        0);
    REQUIRE_EXIT(run_program(1, "resume %s", copy), 0);
    const char *unbroken = run_unbroken("bodies");
    if (tolerance)
        REQUIRE_EXIT(
            run_program(1, "diff %s/results.h5 %s/results.h5 --tolerance %s", copy, unbroken, tolerance), 0);
    const double pressure = trace_mean(read_trace(unbroken, "gauge", "pressure"), 0, 1);
    CHECK_NEAR(trace_mean(read_trace(copy, "gauge", "pressure"), 0, 1), pressure, 0.1 * fabs(pressure));
}

// Version 3 gets new walls, which move its results. Version 4 was stored under a scheme that has since
// changed a little.
static void later_versions_resume(void) {
    check_later_version(3, NULL);
    check_later_version(4, "2e-2");
    check_later_version(5, "2e-2");
    check_later_version(6, "2e-2");
}

static void version_1_of_fdtd_resumes(void) {
    check_resumes("fdtd", "2fs", "Ey");
    // Its rod is now laid otherwise, so spectra_ended holds the probes of that version's own unbroken run.
    const char *resumed = check_goes_on("spectra", "3fs", "Ey");
    static const char *const columns[][2] = {{"gauge", "Ey"},
                                             {"map", "Ey_real"},
                                             {"map", "Ey_imaginary"},
                                             {"totals", "gain"},
                                             {"totals", "radiated_power"}};
    for (size_t index = 0; index < WM_COUNT(columns); index++) {
        const probe_column unbroken =
            read_probe(kept_path("spectra_ended"), columns[index][0], columns[index][1]);
        CHECK_BETWEEN(
            largest_difference(read_probe(resumed, columns[index][0], columns[index][1]), unbroken) /
                largest_magnitude(unbroken),
            0, 1e-3);
    }
    check_resumes("network", "0.2ns", "Ez");
}

// Its poles lie where the shapes had material before their parts were united.
static void version_1_keeps_its_shapes(void) {
    const char *copy = copy_of_kept("shapes");
    REQUIRE_EXIT(run_program(1, "resume %s", copy), 0);
    CHECK(read_probe(copy, "gauge", "Ey").count > read_probe(kept_path("shapes"), "gauge", "Ey").count);
}

static void version_1_of_a_coupled_run_resumes(void) {
    check_particles_resume("coupled", "4ms", "temperature");
}

static void version_1_of_a_sweep_resumes(void) {
    const char *copy = copy_of_kept("sweep"), *unbroken = fresh_path("unbroken");
    const char *command = text_of("sweep '%s' -o", source_path("tests/io/kept/sweep.yaml"));
    REQUIRE_EXIT(run_program(1, "report %s --runs", copy), 0);
    const program_result resumed = REQUIRE_EXIT(run_program(1, "%s %s", command, copy), 0);
    CHECK(!strstr(resumed.errors, "run 0 (") && strstr(resumed.errors, "run 2 ("));
    REQUIRE_EXIT(run_program(1, "diff '%s/runs/0000' %s/runs/0000", kept_path("sweep"), copy), 0);
    REQUIRE_EXIT(run_program(1, "%s %s", command, unbroken), 0);
    const probe_column found = read_csv_column(text_of("%s/sweep.csv", copy), "lowest"),
                       expected = read_csv_column(text_of("%s/sweep.csv", unbroken), "lowest");
    REQUIRE(found.count == 3 && expected.count == 3);
    for (size_t run = 0; run < found.count; run++)
        CHECK_NEAR(found.values[run], expected.values[run], 1e-3 * fabs(expected.values[run]));
}

static void check_refused(wm_hdf5_format format, const char *message) {
    const char *folder = fresh_path("run"), *path = text_of("%s/checkpoint.h5", folder);
    wm_output_file file;
    REQUIRE_OK(wm_folder_make(folder));
    REQUIRE_OK(wm_output_file_create(NULL, path, &format, &file));
    // A file shorter than a seal would count as truncated.
    static const char filling[WM_SEAL_BYTES];
    REQUIRE_OK(wm_output_file_close(
        &file, wm_output_values(&file, "filling", WM_U8, sizeof filling, filling, NULL)));
    REQUIRE_OK(wm_file_publish(path));
    CHECK_ERROR(run_program(1, "resume %s", folder), 2, message);
}

static void other_formats_are_refused(void) {
    check_refused((wm_hdf5_format){"checkpoint", wm_checkpoint_format.version + 1, true},
                  "use a newer Wavemote");
    check_refused((wm_hdf5_format){"results", 1, true}, "is not a Wavemote checkpoint file");
    check_refused((wm_hdf5_format){"checkpoint", 1, false}, "does not begin with its checksum");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {
        TEST(version_1_of_sph_resumes),     TEST(version_1_of_fdtd_resumes),
        TEST(version_1_keeps_its_shapes),   TEST(version_1_of_a_coupled_run_resumes),
        TEST(version_1_of_a_sweep_resumes), TEST(later_versions_resume),
        TEST(other_formats_are_refused)};
    return RUN_TESTS(argc, argv, tests);
}
