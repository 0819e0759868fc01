// A parcel longer than MPI's counts reach. The program starts itself on two ranks, and needs 5 GB.
#include "engine/parallel/ranks.h"
#include "tests/support/program.h"

#include <stdlib.h>

static const char *own_path;

static bool crosses_intact(wm_ranks *world) {
    const size_t count = ((size_t)1 << 28) + 12345;
    const bool sends = wm_ranks_self(world) == 0;
    uint64_t *words = calloc(count, sizeof *words);
    for (size_t index = 0; words && sends && index < count; index++)
        words[index] = index;
    const wm_parcel parcel = {sends ? 1 : 0, words, count * sizeof *words};
    const wm_status status =
        words ? wm_ranks_swap(world, &parcel, sends, &parcel, !sends) : wm_fail("no memory");
    bool intact = wm_ranks_agree(world, status) == WM_OK && words;
    for (size_t index = 0; intact && index < count; index++)
        intact = words[index] == index;
    free(words);
    return intact;
}

static void a_parcel_may_exceed_two_gigabytes(void) {
    REQUIRE_EXIT(run_shell("mpirun --oversubscribe -n 2 '%s'", own_path), 0);
}

int main(int argc, char **argv) {
    own_path = argv[0];
    const test_case tests[] = {TEST(a_parcel_may_exceed_two_gigabytes)};
    if (!getenv("OMPI_COMM_WORLD_SIZE"))
        return RUN_TESTS(argc, argv, tests);
    wm_ranks *world = NULL;
    const bool passed = wm_ranks_start_process(&argc, &argv) == WM_OK &&
                        wm_ranks_open_world(&world) == WM_OK && crosses_intact(world);
    wm_ranks_close(world);
    wm_ranks_end_process();
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
