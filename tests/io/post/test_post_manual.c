#include "tests/support/manual.h"
#include "tests/support/suite.h"

static void h5py_and_pandas_read_our_files(void) {
    check_manual("h5py, pandas", "tables");
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(h5py_and_pandas_read_our_files)};
    return RUN_TESTS(argc, argv, tests);
}
