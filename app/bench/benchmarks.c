#include "app/bench/benchmarks.h"

#include "app/sweep/sweep.h"
#include "engine/util/clock.h"
#include "engine/util/embedded.h"
#include "engine/util/scoped.h"
#include "io/case/read_case.h"
#include "io/files/files.h"

#include <ftw.h>
#include <string.h>

const wm_benchmark wm_benchmarks[] = {
    {"sph_short", {"dam_break_3d.yaml"}, {"dp=20mm"}, 38, WM_ON_CPU},
    {"sph_20mm", {"dam_break_3d.yaml"}, {"dp=20mm"}, 813, WM_ON_GPU},
    {"sph_10mm", {"dam_break_3d.yaml"}, {"dp=10mm"}, 806, WM_ON_GPU},
    {"sph_5mm", {"dam_break_3d.yaml"}, {"dp=5mm"}, 234, WM_ON_GPU},
    {"sph_lean", {"dam_break_3d.yaml"}, {"dp=5mm", "sph.neighbour_lists=false"}, 25, WM_ON_GPU},
    {"marin_40mm", {"dam_break_3d.yaml"}, {"dp=40mm", "time.end=0.8s"}, 0, WM_ON_CPU},
    {"marin_20mm", {"dam_break_3d.yaml"}, {"dp=20mm"}, 0, WM_ON_GPU},
    {"sph_splash", {"dam_break_3d.yaml"}, {"dp=10mm", "time.end=2s"}, 0, WM_ON_GPU},
    {"fdtd_100", {"dipole_3d.yaml"}, {"n=100"}, 1000, WM_ON_GPU | WM_ON_CPU},
    {"fdtd_200", {"dipole_3d.yaml"}, {"n=200"}, 100, WM_ON_CPU},
    {"fdtd_512", {"dipole_3d.yaml"}, {"n=512"}, 400, WM_ON_GPU},
    {"fdtd_periodic",
     {"dipole_3d.yaml"},
     {"n=200", "fdtd.boundaries={x: periodic, y: periodic, z: pml}"},
     100,
     WM_ON_CPU},
    {"fdtd_filled_200", {"fdtd_benchmark.yaml"}, {"n=200"}, 100, WM_ON_CPU},
    {"fdtd_filled_512", {"fdtd_benchmark.yaml"}, {"n=512"}, 400, WM_ON_GPU},
    {"dipole_100", {"dipole_3d.yaml"}, {"n=100"}, 0, WM_ON_GPU},
    {"dipole_512", {"dipole_3d.yaml"}, {"n=512"}, 0, WM_ON_GPU},
    {"silicon_ring", {"silicon_ring.yaml"}, {0}, 4000, WM_ON_GPU},
    {"metalens", {"metalens.yaml"}, {0}, 4000, WM_ON_GPU},
    {"soil_14mm", {"soil_radar.yaml", "soil.h5"}, {"dx=14mm"}, 0, WM_ON_CPU},
    {"soil_5mm", {"soil_radar.yaml", "soil.h5"}, {"dx=5mm"}, 0, WM_ON_GPU},
    {"sweep_fdtd",
     {"gold_grating.yaml"},
     {"sweep.grid={width: {from: 100 nm, to: 200 nm, count: 200}}"},
     WM_WHOLE_SWEEP,
     WM_ON_GPU},
    {"sweep_sph",
     {"dam_break_2d.yaml"},
     {"sweep.grid={width: {from: 50 mm, to: 60 mm, count: 200}}", "across=20", "time.end=0.3s"},
     WM_WHOLE_SWEEP,
     WM_ON_GPU},
    {0},
};

static wm_status find_file(const char *name, wm_input_file *input) {
    const wm_embedded_file *const folders[] = {wm_embedded_benchmarks, wm_embedded_cases};
    for (size_t index = 0; index < WM_COUNT(folders); index++)
        for (const wm_embedded_file *file = folders[index]; file->path; file++)
            if (strcmp(file->path, name) == 0) {
                *input = (wm_input_file){file->path, file->text, file->size};
                return WM_OK;
            }
    return wm_fail("the program has no file '%s'", name);
}

static wm_status request_case(const wm_benchmark *benchmark, wm_input_file *files, wm_case_request *request) {
    *request =
        (wm_case_request){.path = benchmark->files[0], .overrides = benchmark->overrides, .files = files};
    for (; request->file_count < WM_COUNT(benchmark->files) && benchmark->files[request->file_count];
         request->file_count++)
        WM_TRY(find_file(benchmark->files[request->file_count], &files[request->file_count]));
    while (request->override_count < WM_COUNT(benchmark->overrides) &&
           benchmark->overrides[request->override_count])
        request->override_count++;
    return WM_OK;
}

static wm_status read_case(const wm_benchmark *benchmark, wm_case **description) {
    wm_input_file files[WM_COUNT(benchmark->files)];
    wm_case_request request;
    WM_TRY(request_case(benchmark, files, &request));
    return wm_case_read(&request, description);
}

static wm_status count_items(wm_simulation *simulation, wm_benchmark_result *result) {
    WM_SCOPED(wm_list_free) wm_figures figures = {0};
    WM_TRY(wm_simulation_figures(simulation, &figures));
    result->has_cells = simulation->context.description->fdtd != NULL;
    for (size_t index = 0; index < figures.count; index++)
        if (strcmp(figures.items[index].name, result->has_cells ? "cells" : "fluid_particles") == 0)
            result->items = (double)figures.items[index].value;
    return WM_OK;
}

// The same loop as that of `step_seconds` in a run's summary.
static wm_status time_steps(wm_simulation *simulation, int64_t steps, wm_benchmark_result *result) {
    const wm_partitions *partitions = simulation->context.partitions;
    WM_TRY(wm_simulation_start(simulation));
    WM_TRY(wm_simulation_drain(simulation));
    const double start = wm_wall_seconds();
    while (!wm_simulation_end_reason(simulation) && simulation->clock.step < steps)
        WM_TRY(wm_simulation_step(simulation));
    WM_TRY(wm_simulation_drain(simulation));
    result->step_seconds = wm_wall_seconds() - start;
    WM_TRY(wm_simulation_conclude(simulation));
    result->steps = simulation->clock.step;
    uint64_t bytes = 0;
    for (int local = 0; local < partitions->local_count; local++)
        bytes += wm_device_peak_bytes(partitions->devices[local]);
    WM_TRY(wm_ranks_reduce(partitions->ranks, &bytes, 1, WM_U64, WM_SUM));
    result->device_bytes = (double)bytes;
    return count_items(simulation, result);
}

wm_status wm_benchmark_run(const wm_benchmark *benchmark, int64_t most_steps, const wm_model_wiring *models,
                           const wm_partitions *partitions, wm_benchmark_result *result) {
    const int64_t usual = benchmark->steps > 0 ? benchmark->steps : INT64_MAX;
    WM_SCOPED(wm_case_release) wm_case *description = NULL;
    WM_SCOPED(wm_simulation_destroy) wm_simulation simulation = {0};
    for (int local = 0; local < partitions->local_count; local++)
        wm_device_reset_peak(partitions->devices[local]);
    const double start = wm_wall_seconds();
    WM_TRY(wm_ranks_agree(partitions->ranks, read_case(benchmark, &description)));
    WM_TRY(wm_ranks_agree(partitions->ranks, wm_models_create(models, description, partitions, &simulation)));
    WM_TRY(
        wm_ranks_agree(partitions->ranks,
                       time_steps(&simulation, most_steps > 0 ? WM_MIN(most_steps, usual) : usual, result)));
    result->seconds = wm_wall_seconds() - start;
    return WM_OK;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static wm_status time_sweep(const wm_benchmark *benchmark, wm_ranks *ranks, wm_sweep_request request,
                            wm_benchmark_result *result) {
    const double start = wm_wall_seconds();
    wm_input_file files[WM_COUNT(benchmark->files)];
    wm_case_request case_request;
    WM_SCOPED(wm_sweep_plan_free) wm_sweep_plan plan = {0};
    WM_SCOPED(wm_text_free) wm_text output = {0};
    WM_TRY(request_case(benchmark, files, &case_request));
    WM_TRY(wm_ranks_agree(ranks, wm_sweep_plan_read(&case_request, &plan)));
    WM_SCOPED(wm_console_close) wm_console silent = {0};
    request.plan = &plan;
    request.console = &silent;
    request.output = &output;
    wm_sweep_outcome outcome;
    WM_TRY(wm_sweep(ranks, &request, &outcome));
    *result = (wm_benchmark_result){.runs = plan.run_count, .seconds = wm_wall_seconds() - start};
    return outcome.finished == plan.run_count
               ? WM_OK
               : wm_fail("only %" PRIu64 " of %zu runs finished", outcome.finished, plan.run_count);
}

wm_status wm_benchmark_sweep(const wm_benchmark *benchmark, const wm_model_wiring *models, wm_ranks *ranks,
                             const char *device, wm_benchmark_result *result) {
    char folder[] = "wavemote-bench-XXXXXX";
    const bool is_first = wm_ranks_self(ranks) == 0;
    WM_TRY(
        wm_ranks_agree(ranks, !is_first || mkdtemp(folder) ? WM_OK : wm_fail_file("make a folder in", ".")));
    const wm_sweep_request request = {.models = models,
                                      .folder = folder,
                                      .devices = {&device, device != NULL, 1},
                                      .ranks_per_run = 1,
                                      .shard_count = 1,
                                      .is_quiet = true};
    wm_status status = wm_ranks_broadcast(ranks, folder, sizeof folder, 0);
    if (status == WM_OK)
        status = wm_ranks_agree(ranks, time_sweep(benchmark, ranks, request, result));
    if (is_first && nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS) != 0 && status == WM_OK)
        status = wm_fail_file("remove", folder);
    return wm_ranks_agree(ranks, status);
}
