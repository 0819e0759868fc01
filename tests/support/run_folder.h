// Reads and compares the folders that runs leave. A missing file, column or key ends the test.
#pragma once

#include "tests/support/program.h"

typedef struct probe_column {
    const double *values;
    size_t count;
} probe_column;

probe_column read_probe(const char *folder, const char *probe, const char *column);
// Any CSV file of numbers with one header line. Lines that start with '#' are skipped.
probe_column read_csv_column(const char *path, const char *column);

// A value in summary.json: a string without its quotes, or a list as it is written.
const char *summary_text(const char *folder, const char *key);
double summary_number(const char *folder, const char *key);

// The state in the checkpoints, results.h5, the probe files and the snapshots must all be the same.
#define CHECK_SAME_RUNS(first, second) check_same_runs((first), (second), __FILE__, __LINE__)
void check_same_runs(const char *first, const char *second, const char *file, int line);

// Runs the case on one rank and on each count given, and compares. Gives the one rank's folder.
#define CHECK_SAME_ON_RANKS(case_path, options, ...)                                                         \
    check_same_on_ranks((case_path), (options), (const int[]){__VA_ARGS__, 0}, __FILE__, __LINE__)
const char *check_same_on_ranks(const char *case_path, const char *options, const int *counts,
                                const char *file, int line);

// Runs the case to half the steps of `unbroken` on `first_ranks`, resumes it to the same step on
// `later_ranks`, and compares. `options` are those of the unbroken run without `--steps`.
#define CHECK_SAME_AFTER_RESUME(unbroken, case_path, options, first_ranks, later_ranks)                      \
    check_same_after_resume((unbroken), (case_path), (options), (first_ranks), (later_ranks), __FILE__,      \
                            __LINE__)
void check_same_after_resume(const char *unbroken, const char *case_path, const char *options,
                             int first_ranks, int later_ranks, const char *file, int line);

double last_value(const char *folder, const char *probe, const char *column);
// Prints a measured figure for the manual, and gives it back.
double reported(const char *what, double value);
