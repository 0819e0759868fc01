// libwavemote: runs a case inside your own program.
//
// Nothing here prints or exits. Calls that give a status are collective over the simulation's communicator,
// need the same arguments on all ranks, and give the same result on all. Make all calls from one thread.
// After WAVEMOTE_BAD_INPUT a simulation is as it was, unless its model could not be set up. After that, or
// a failed step, it can only be closed.
#ifndef WAVEMOTE_H
#define WAVEMOTE_H

#include <mpi.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct wavemote wavemote;

typedef enum wavemote_status { WAVEMOTE_OK = 0, WAVEMOTE_FAILED = 1, WAVEMOTE_BAD_INPUT = 2 } wavemote_status;

// Numbers in SI, all of them on every rank. They last until the simulation's next read, probe or close.
typedef struct wavemote_array {
    double *values; // the components of a point are adjacent, and x varies fastest
    size_t count;   // of values
    size_t size[3]; // a grid's points along x, y and z; or the particles or rows, 1 and 1
    int components;
    const char *unit;
} wavemote_array;

const char *wavemote_version(void);
// The message of the last failure.
const char *wavemote_error(void);

// For a program that leaves MPI to Wavemote: these take the place of MPI_Init and MPI_Finalize.
wavemote_status wavemote_start_mpi(int *argc, char ***argv);
void wavemote_end_mpi(void);
// For a program that starts MPI itself: sets the environment for Open MPI's files and PoCL's threads. Call it
// before either is used.
void wavemote_prepare_process(void);

// `path` is a case file or a checkpoint. `device` is what `--device` takes, or NULL for the default.
// On failure `*simulation` is NULL.
wavemote_status wavemote_open(MPI_Comm communicator, const char *path, const char *device,
                              wavemote **simulation);
// Collective. Takes NULL.
void wavemote_close(wavemote *simulation);

// As `--set NAME=VALUE`, straight after opening a case. "time.end" can be set at any time.
wavemote_status wavemote_set(wavemote *simulation, const char *name, const char *value);

// Takes `count` steps, or fewer if the case ends.
wavemote_status wavemote_step(wavemote *simulation, int64_t count);
int64_t wavemote_steps(const wavemote *simulation);
double wavemote_time(const wavemote *simulation);
int wavemote_has_ended(const wavemote *simulation);
// The warnings so far, each ended by a newline. The first rank has them all. Lasts until the next call.
const char *wavemote_warnings(wavemote *simulation);

// A property such as "sph/fluid/velocity", "sph/bodies/float/force" or "fdtd/grid/Ez". The error for an
// unknown name lists them.
wavemote_status wavemote_read(wavemote *simulation, const char *property, wavemote_array *array);
// Takes the first rank's `count` values, laid out as they are read. Other ranks may pass NULL.
wavemote_status wavemote_write(wavemote *simulation, const char *property, const double *values,
                               size_t count);
// One column of a probe, with a value for each row so far.
wavemote_status wavemote_probe(wavemote *simulation, const char *probe, const char *column,
                               wavemote_array *array);

// Writes a file for wavemote_open. As DIR/checkpoint.h5 it also serves `wavemote resume DIR`.
wavemote_status wavemote_checkpoint(wavemote *simulation, const char *path);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
