// Short runs with snapshots and probes, for the tests of post-processing. Each is made once.
#pragma once

#include "tests/support/run_folder.h"

// Water at rest, 0.4 m wide and 0.2 m deep in a tank 0.3 m high, around a block in its right lower corner.
// It has 175 particles, four snapshots and the probe `bottom`.
const char *tank_case(void);
const char *tank_run(void);
// A closed metal box of 1 m by 0.5 m in 2-D, rung by a pulse of Ez. It has five snapshots and the probe
// `inside`.
const char *box_run(void);

// Runs a command with `-o` and a fresh name that has this ending, and gives the name.
const char *output_of(const char *ending, const char *format, ...) WM_PRINTF(2, 3);
