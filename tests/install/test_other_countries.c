// A locale with decimal commas, and paths with spaces and accents, change no result.
#include "app/wavemote.h"
#include "tests/support/run_folder.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

#define GERMAN "de_DE.ISO-8859-1"

static const char plain[] =
    "wavemote: 1\ndomain: {min: [0, 0], max: [1, 0.5]}\ntime: {end: 2.5 ns}\nreport: none\n"
    "fdtd:\n  spacing: 20 mm\n  boundaries: pec\n  sources:\n"
    "    feed: {dipole: [0.3, 0.2], field: Ez, pulse: {frequency: [0.2 GHz, 0.5 GHz]}}\n"
    "probes: {inside: {point: [0.42, 0.3], field: Ez}}\n";

// With an en dash for a minus.
static const char typed[] =
    "\ufeffWaveMote: 1\r\nDomain: {Min: [\u20130, 0], MAX: [1e6 \u00b5m, 2**\u20131]}\r\n"
    "Time: {End: 2.5\u00a0ns}\r\nReport: None\r\n"
    "FDTD:\r\n  Spacing: 20 mm\r\n  Boundaries: PEC\r\n  Sources:\r\n"
    "    feed: {Dipole: [&x 0.3, 0.2], Field: EZ, Pulse: {Frequency: [0.2 GHz, 0.5 GHz]}}\r\n"
    "Probes: {inside: {Point: [0.42, *x], Field: ez}}\r\n";

static void the_program_and_the_library_give_the_plain_result(void) {
    const char *expected = run_case(1, write_case(plain), ""), *folder = scratch_path("Études d'été");
    REQUIRE_EXIT(
        run_shell("localedef -i de_DE -f ISO-8859-1 '%s' && mkdir \"%s\"", scratch_path(GERMAN), folder), 0);
    const char *path = write_scratch("Études d'été/Größe 1.YAML", typed);
    setenv("LOCPATH", scratch_path(""), 1);
    REQUIRE_EXIT(run_shell("cd \"%s\" && LC_ALL=" GERMAN " %s run *.YAML && mv 'Größe 1.out' ../typed.out",
                           folder, program_line(2)),
                 0);
    CHECK_SAME_RUNS(expected, scratch_path("typed.out"));

    REQUIRE(wavemote_start_mpi(NULL, NULL) == WAVEMOTE_OK && setlocale(LC_ALL, GERMAN));
    wavemote *simulation = NULL;
    CHECK(wavemote_open(MPI_COMM_WORLD, path, NULL, &simulation) == WAVEMOTE_OK);
    CHECK(wavemote_step(simulation, INT64_MAX) == WAVEMOTE_OK);
    CHECK(wavemote_checkpoint(simulation, scratch_path("driven/checkpoint.h5")) == WAVEMOTE_OK);
    CHECK(strcmp(text_of("%.1f", 0.5), "0,5") == 0);
    wavemote_close(simulation);
    wavemote_end_mpi();
    CHECK(wavemote_open(MPI_COMM_WORLD, path, NULL, &simulation) == WAVEMOTE_FAILED);
    REQUIRE_EXIT(run_program(1, "diff %s %s", expected, scratch_path("driven")), 0);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(the_program_and_the_library_give_the_plain_result)};
    return RUN_TESTS(argc, argv, tests);
}
