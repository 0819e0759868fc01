// For tests that create a model themselves.
#pragma once

#include "engine/parallel/partitions.h"
#include "tests/support/suite.h"

// The `main` of such a test program. It keeps `partitions` open, on the default device, while the tests run.
int run_tests_on(wm_partitions *partitions, int argc, char **argv, const test_case *tests, size_t count);
