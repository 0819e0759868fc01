// Installs the build, moves the installation, and uses it from another folder.
#include "io/files/files.h"
#include "tests/support/run_folder.h"

#include <stdlib.h>
#include <string.h>

static const char *prefix;

// Runs the line in the scratch folder, with only the installation on the paths, and requires success.
static program_result run_installed(const char *line) {
    if (!prefix) {
        const char *program = getenv("WAVEMOTE_PROGRAM"), *first = scratch_path("first");
        REQUIRE(program);
        REQUIRE_EXIT(run_shell("cmake --install '%s' --prefix '%s' && mv '%s' '%s'",
                               wm_path_parent(program).text, first, first, scratch_path("moved")),
                     0);
        prefix = scratch_path("moved");
    }
    return REQUIRE_EXIT(
        run_shell("cd '%s' && prefix='%s' && example=$prefix/share/doc/wavemote/examples/library && "
                  "pc=$(find $prefix -name pkgconfig) && "
                  "export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$pc LD_LIBRARY_PATH=$pc/.. && "
                  "unset WAVEMOTE_SOURCE_DIR WAVEMOTE_PROGRAM && %s",
                  scratch_path(""), prefix, line),
        0);
}

static void a_new_case_runs_on_two_ranks(void) {
    run_installed("wavemote new tank && mpirun -n 2 wavemote run tank.yaml --steps 3");
    CHECK(summary_number(scratch_path("tank.out"), "ranks") == 2);
    CHECK(wm_path_exists(scratch_path("tank.out/report.html")));
    // Nothing that is installed knows where it came from.
    run_installed(text_of("! grep -rlF '%s' $prefix", source_path("")));
}

static void the_example_builds_both_ways_and_prints_only_its_own_lines(void) {
    run_installed(
        "cc -std=c99 -Wall -Werror $example/slosh.c $(pkg-config --cflags --libs wavemote) -o slosh && "
        "cmake -S $example -B built -DCMAKE_PREFIX_PATH=$prefix && cmake --build built");
    const program_result alone = run_installed("./slosh $example/tank.yaml && mv slosh.out alone.out");
    const program_result two = run_installed("mpirun -n 2 built/slosh $example/tank.yaml");
    CHECK(alone.errors[0] == '\0' && two.errors[0] == '\0');
    CHECK(strcmp(alone.output, two.output) == 0);
    // In shallow water a current u that meets a wall raises the level by u sqrt(depth / g), here 2 cm.
    CHECK_BETWEEN(strtod(strrchr(alone.output, ':') + 1, NULL), 0.112, 0.128);
    run_installed("wavemote diff alone.out slosh.out && wavemote resume slosh.out --end 0.21s");
    CHECK(summary_number(scratch_path("slosh.out"), "time") >= 0.21);
}

static void the_library_shows_only_its_own_calls(void) {
    const char *names = run_installed("nm -D --defined-only $pc/../libwavemote.so").output;
    CHECK_CONTAINS(names, "wavemote_open");
    CHECK(!strstr(names, " wm_"));
    const char *needs = run_installed("nm -D --undefined-only $pc/../libwavemote.so").output;
    static const char *const forbidden[] = {" wm_",       " exit@",   " _exit@",
                                            " MPI_Abort", " stdout@", " printf@"};
    for (size_t index = 0; index < WM_COUNT(forbidden); index++)
        CHECK(!strstr(needs, forbidden[index]));
}

static const char *completions(const char *words) {
    return run_installed(text_of("source $prefix/share/bash-completion/completions/wavemote && "
                                 "COMP_WORDS=(wavemote %s) && COMP_CWORD=$((${#COMP_WORDS[@]} - 1)) && "
                                 "_wavemote && echo -n \"${COMPREPLY[*]}\"",
                                 words))
        .output;
}

static void the_man_page_and_the_completion_know_the_commands(void) {
    CHECK(strcmp(completions("sw"), "sweep") == 0);
    CHECK(strcmp(completions("run a.yaml --o"), "--output --overwrite") == 0);
    CHECK(strcmp(completions("new a --from pois"), "poiseuille") == 0);
    CHECK(strcmp(completions("reference m"), "man") == 0);
    CHECK(strcmp(completions("run ca"), "") == 0);
    const program_result page =
        run_installed("groff -ww -man -Tascii -P-cbou $prefix/share/man/man1/wavemote.1");
    CHECK(page.errors[0] == '\0');
    CHECK_CONTAINS(page.output, "wavemote sweep CASE [OPTIONS]");
    CHECK_CONTAINS(page.output, "--ranks-per-run N");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {
        TEST(a_new_case_runs_on_two_ranks), TEST(the_example_builds_both_ways_and_prints_only_its_own_lines),
        TEST(the_library_shows_only_its_own_calls), TEST(the_man_page_and_the_completion_know_the_commands)};
    return RUN_TESTS(argc, argv, tests);
}
