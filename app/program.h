// The command line.
#pragma once

#include "app/process/models.h"

// Runs the command with these models and gives the exit status. It starts and ends MPI, so call it once.
int wm_program_main(int argc, char **argv, const wm_model_wiring *models);
