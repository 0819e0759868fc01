// Trials of resuming that both the quick tests and the long validations run.
#pragma once

#include "tests/support/run_folder.h"

// A run stopped on 2 ranks and resumed on 3, and on 1, must equal an unbroken one.
// `work` shortens the cases: it is about the number of grid cells times steps, and a particle counts as 200.
void check_case_resumes(const char *case_path, double work, double most_steps);
// The paths of the cases in cases/.
name_list example_cases(void);

// Small cases of each model that spend much of their time on checkpoints and snapshots.
const char *write_busy_sph_case(void);
const char *write_busy_fdtd_case(void);

// Kills runs of the case with SIGKILL at seeded random moments, on 1 to 3 ranks. After each kill every file
// must be whole, and a resumed run must equal an unbroken one. Gives how many kills came during a write.
int check_kills(const char *case_path, int kills, uint64_t seed);
