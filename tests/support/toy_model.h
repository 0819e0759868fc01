// A model without physics, for testing all that surrounds one. It lives on the host, and its state is known
// in closed form. After step n:
//   particle i, with the id 3 i + 1, is at (i, n, 0)
//   the field is x + 100 y + 10000 z + n / 2, on a grid of TOY_GRID_X by TOY_GRID_Y by TOY_PLANES points
//   the probe `height` gives the sum of all particles' y at each step, and `total` the sum of that column
// The environment steers it:
//   TOY_PARTICLES, TOY_PLANES  sizes; 1000 and 3
//   TOY_STEP_MICROSECONDS      how long a step sleeps
//   TOY_FAULT                  the call that fails on the last rank from step TOY_FAULT_STEP on: create,
//                              start, step, drain, save or snapshot; or `decay`, which ends the run there;
//                              `slow`, which makes each step take 0.2 s; or `warning`, for one at the start
#pragma once

#include "app/process/models.h"
#include "tests/support/run_folder.h"

enum { TOY_GRID_X = 7, TOY_GRID_Y = 5 };

extern const wm_model_wiring toy_models[];

// A case of 100 steps of 10 ms, followed by `more` lines.
const char *write_toy_case(const char *more);

// The `main` of a test program that also stands in for `wavemote`, with the toy as its only model.
int run_toy_tests(int argc, char **argv, const test_case *tests, size_t count);
#define RUN_TOY_TESTS(argc, argv, tests) run_toy_tests((argc), (argv), (tests), WM_COUNT(tests))
