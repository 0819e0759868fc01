// The standard benchmarks: examples that are built into the program, run without any output.
#pragma once

#include "app/process/models.h"

typedef struct wm_benchmark {
    const char *name;
    const char *example; // under cases/
    const char *overrides[2];
    int64_t steps; // 0: to the end
    bool usual_on_gpu, usual_on_cpu;
} wm_benchmark;

// Ended by `{0}`.
extern const wm_benchmark wm_benchmarks[];

typedef struct wm_benchmark_result {
    bool has_cells;
    double items; // cells, or fluid particles
    int64_t steps;
    double seconds, device_bytes;
} wm_benchmark_result;

// Collective. With a positive `most_steps` it may stop early.
wm_status wm_benchmark_run(const wm_benchmark *benchmark, int64_t most_steps, const wm_model_wiring *models,
                           const wm_partitions *partitions, wm_benchmark_result *result);
