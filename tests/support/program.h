// Runs the program as a user would: $WAVEMOTE_PROGRAM, or else `wavemote` beside the test program or on the
// PATH, and under `mpirun` for several ranks. Arguments are a line for the shell, so quote what needs it.
#pragma once

#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <sys/types.h>

typedef struct program_result {
    const char *command;
    int status; // the exit status, or 128 plus the signal
    const char *output, *errors;
} program_result;

program_result run_program(int ranks, const char *format, ...) WM_PRINTF(2, 3);
program_result run_shell(const char *format, ...) WM_PRINTF(1, 2);
// The line that starts the program on this many ranks.
const char *program_line(int ranks);

// A command in the background. The shell gives way to a simple command, so a signal
// to `id` reaches that.
typedef struct background_job {
    pid_t id;
    const char *command, *output_path, *errors_path;
} background_job;

background_job start_shell(const char *format, ...) WM_PRINTF(1, 2);
program_result wait_for_job(const background_job *job);
// Ends the test if the job ends without making the file.
void wait_for_file(const background_job *job, const char *path);
// The processes that the job has started, such as mpirun's ranks. Gives their number, up to `most`.
size_t children_of_job(const background_job *job, pid_t *children, size_t most);

// A wrong status shows the command and what it printed, and ends the test.
#define REQUIRE_EXIT(result, status) require_exit((result), (status), __FILE__, __LINE__)
program_result require_exit(program_result result, int status, const char *file, int line);
// The command must end with this status and print `part` to standard error exactly once.
#define CHECK_ERROR(result, status, part) check_error((result), (status), (part), __FILE__, __LINE__)
void check_error(program_result result, int status, const char *part, const char *file, int line);

// Runs the case into a fresh folder, requires exit status 0 and gives the folder.
const char *run_case(int ranks, const char *case_path, const char *options);
