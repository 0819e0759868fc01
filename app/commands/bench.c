#include "app/bench/benchmarks.h"
#include "app/bench/ceilings.h"
#include "app/cli/command.h"
#include "engine/util/scoped.h"
#include "engine/util/words.h"

// One pass over the six components reads and writes each once.
static const double bytes_per_cell_step = 48;
static const char ceilings[] = "ceilings";

static const wm_option only_option = {0, "--only", NULL, "NAME...",
                                      "run just these: 'ceilings', or a benchmark"};

static bool is_chosen(const wm_options *options, const char *name, bool usual) {
    const char *given;
    size_t count = 0;
    for (; (given = wm_options_find(options, &only_option, count)); count++)
        if (wm_same_word(given, name))
            return true;
    return count == 0 && usual;
}

static wm_status check_names(const wm_options *options) {
    const char *given;
    for (size_t index = 0; (given = wm_options_find(options, &only_option, index)); index++) {
        const wm_benchmark *benchmark = wm_benchmarks;
        while (benchmark->name && !wm_same_word(given, benchmark->name))
            benchmark++;
        if (benchmark->name || wm_same_word(given, ceilings))
            continue;
        WM_SCOPED(wm_text_free) wm_text names = {0};
        for (benchmark = wm_benchmarks; benchmark->name; benchmark++)
            wm_text_print(&names, ", %s", benchmark->name);
        return wm_refuse("there is no benchmark '%.80s'; choose from %s%s", given, ceilings,
                         wm_text_string(&names));
    }
    return WM_OK;
}

static void print_result(const wm_benchmark *benchmark, const wm_benchmark_result *result, double bandwidth,
                         wm_text *output) {
    wm_text_print(output, "  %-16s %8.3f s to the answer", benchmark->name, result->seconds);
    if (result->runs > 0) {
        wm_text_print(output, " of %zu runs, with their files\n", result->runs);
        return;
    }
    const double rate = result->items * (double)result->steps / result->step_seconds;
    wm_text_print(output, ", %8.3f s in steps:", result->step_seconds);
    wm_text_print(output, " %10.0f %-9s %6" PRId64 " steps %8.3f %s, %.0f bytes each", result->items,
                  result->has_cells ? "cells" : "particles", result->steps,
                  rate / (result->has_cells ? 1e9 : 1e6), result->has_cells ? "billion/s" : "million/s",
                  result->device_bytes / result->items);
    if (result->has_cells)
        wm_text_print(output, ", %.0f%% of the limit of %.3g", 100 * rate * bytes_per_cell_step / bandwidth,
                      1e-9 * bandwidth / bytes_per_cell_step);
    wm_text_print(output, "\n");
}

// The first rank measures its device alone, while the others wait.
static wm_status measure_device(wm_invocation *invocation, wm_device *device, double *bandwidth) {
    const wm_device_info *info = wm_device_describe(device);
    wm_text_print(&invocation->output, "%s (%s, driver %s)\n", info->name, info->platform, info->driver);
    if (wm_ranks_self(invocation->ranks) > 0)
        return WM_OK;
    if (is_chosen(&invocation->options, ceilings, true))
        WM_TRY(wm_bench_ceilings(device, &invocation->output));
    return wm_bench_bandwidth(device, bandwidth);
}

static wm_status bench_partitions(wm_invocation *invocation, const char *device,
                                  const wm_partitions *partitions) {
    const wm_options *options = &invocation->options;
    double bandwidth = 1;
    WM_TRY(wm_ranks_agree(invocation->ranks, measure_device(invocation, partitions->devices[0], &bandwidth)));
    int32_t is_gpu = wm_device_describe(partitions->devices[0])->is_gpu;
    WM_TRY(wm_ranks_reduce(invocation->ranks, &is_gpu, 1, WM_I32, WM_MINIMUM));
    for (const wm_benchmark *benchmark = wm_benchmarks; benchmark->name; benchmark++) {
        if (!is_chosen(options, benchmark->name, benchmark->usual & (is_gpu ? WM_ON_GPU : WM_ON_CPU)))
            continue;
        wm_benchmark_result result = {0};
        const wm_status status =
            benchmark->steps == WM_WHOLE_SWEEP
                ? wm_benchmark_sweep(benchmark, invocation->models, invocation->ranks, device, &result)
                : wm_benchmark_run(benchmark, options->steps, invocation->models, partitions, &result);
        wm_console_listen(&invocation->console);
        if (status == WM_OK) {
            print_result(benchmark, &result, bandwidth, &invocation->output);
            continue;
        }
        // One that is too large for the device does not hide the others.
        wm_text_print(&invocation->output, "  %-16s %s\n", benchmark->name, wm_error_message());
        invocation->exit_status = WM_FAILED;
        WM_TRY(wm_ranks_recover(invocation->ranks));
    }
    return WM_OK;
}

static wm_status bench_devices(wm_invocation *invocation) {
    const wm_lines *devices = &invocation->options.devices;
    WM_TRY(check_names(&invocation->options));
    for (size_t index = 0; index < WM_MAX(devices->count, 1); index++) {
        WM_SCOPED(wm_partitions_close) wm_partitions partitions = {0};
        WM_TRY(wm_partitions_open(invocation->ranks, devices->count > 0 ? &devices->items[index] : NULL,
                                  devices->count > 0, &partitions));
        WM_TRY(bench_partitions(invocation, devices->count > 0 ? devices->items[index] : NULL, &partitions));
    }
    return WM_OK;
}

const wm_command wm_bench_command = {
    .name = "bench",
    .options = WM_OPTION_DEVICE | WM_OPTION_STEPS,
    .own_options = (const wm_option *const[]){&only_option, NULL},
    .is_parallel = true,
    .summary = "measure a device's ceilings, and its times and rates on the standard benchmarks",
    .examples = "  wavemote bench\n"
                "  wavemote bench --only ceilings --device gpu:1 --device cpu\n"
                "  mpirun -n 2 wavemote bench --only sph_5mm --only fdtd_512\n",
    .run = bench_devices,
};
