#include "tests/support/partitions.h"

int run_tests_on(wm_partitions *partitions, int argc, char **argv, const test_case *tests, size_t count) {
    wm_ranks *ranks = NULL;
    if (wm_ranks_start_process(&argc, &argv) != WM_OK || wm_ranks_open_world(&ranks) != WM_OK ||
        wm_partitions_open(ranks, NULL, 0, partitions) != WM_OK)
        return 1;
    const int status = run_tests(argc, argv, tests, count);
    wm_partitions_close(partitions);
    wm_ranks_close(ranks);
    wm_ranks_end_process();
    return status;
}
