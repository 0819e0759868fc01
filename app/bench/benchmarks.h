// The standard benchmarks: cases that are built into the program. Only sweeps write files.
#pragma once

#include "app/process/models.h"

enum { WM_ON_GPU = 1, WM_ON_CPU = 2 };
enum { WM_WHOLE_SWEEP = -1 };

typedef struct wm_benchmark {
    const char *name;
    const char *files[2]; // the case and what it names, under benchmarks/ or cases/
    const char *overrides[3];
    int64_t steps;  // 0: to the end; or WM_WHOLE_SWEEP
    unsigned usual; // the devices on which it runs unasked
} wm_benchmark;

// Ended by `{0}`.
extern const wm_benchmark wm_benchmarks[];

typedef struct wm_benchmark_result {
    bool has_cells;
    double items; // cells, or fluid particles
    int64_t steps;
    size_t runs;    // of a sweep, which has no other figure but its seconds
    double seconds; // to the answer: from reading the case to the probes' results
    double step_seconds, device_bytes;
} wm_benchmark_result;

// Collective. With a positive `most_steps` it may stop early.
wm_status wm_benchmark_run(const wm_benchmark *benchmark, int64_t most_steps, const wm_model_wiring *models,
                           const wm_partitions *partitions, wm_benchmark_result *result);
// Collective. It works in a folder of its own in the current one, and removes it. `device` may be NULL.
wm_status wm_benchmark_sweep(const wm_benchmark *benchmark, const wm_model_wiring *models, wm_ranks *ranks,
                             const char *device, wm_benchmark_result *result);
