#include "tests/support/manual.h"
#include "tests/support/suite.h"

static void paraview_reads_our_files(void) {
    check_manual("paraview", "paraview");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(paraview_reads_our_files)};
    return RUN_TESTS(argc, argv, tests);
}
