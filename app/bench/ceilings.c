#include "app/bench/ceilings.h"

#include "engine/device/measure.h"
#include "engine/device/primitives.h"
#include "engine/device/staging.h"
#include "engine/util/number_text.h"
#include "engine/util/scoped.h"

#include <stdio.h>

enum { MEBIBYTE = 1 << 20, TRANSFER_BYTES = 64 * MEBIBYTE, SCANNED = 10000000, SHORT_SCAN = 10000 };
enum { LABEL_SIZE = 128 };

// Seconds for each figure.
static const double patience = 0.1;

typedef struct bench {
    wm_device *device;
    wm_text *report;
    size_t largest_bytes; // of one array
    // What the timed work uses.
    wm_buffer *keys, *values, *shuffled;
    wm_staging *staging;
    size_t count;
    int key_bits;
} bench;

static void release_arrays(bench *state) {
    wm_staging_destroy(state->staging);
    wm_buffer_destroy(state->keys);
    wm_buffer_destroy(state->values);
    wm_buffer_destroy(state->shuffled);
    wm_primitives_trim(state->device);
}

static void report(const bench *state, const char *label, double value, const char *unit) {
    wm_text_print(state->report, "  %-44s %10.2f %s\n", label, value, unit);
}

static void report_rate(const bench *state, const char *action, size_t bytes, double bytes_per_second) {
    char label[LABEL_SIZE];
    snprintf(label, sizeof label, "%s, %s", action, wm_bytes_format((double)bytes).characters);
    report(state, label, 1e-9 * bytes_per_second, "GB/s");
}

static wm_status bench_copies(bench *state) {
    double seconds = 0;
    for (size_t bytes = MEBIBYTE / 4; bytes <= state->largest_bytes; bytes *= 4) {
        WM_TRY(wm_measure_copy(state->device, bytes, patience, &seconds));
        report_rate(state, "copy (read + written)", bytes, 2 * (double)bytes / seconds);
    }
    WM_TRY(wm_measure_copy(state->device, 16, patience, &seconds));
    report(state, "launch", 1e6 * seconds, "us");
    return WM_OK;
}

static wm_status upload(void *context) {
    const bench *state = context;
    return wm_staging_upload(state->staging, 0, state->values, 0, state->count);
}

static wm_status download(void *context) {
    const bench *state = context;
    WM_TRY(wm_staging_download(state->staging, 0, state->values, 0, state->count));
    return wm_staging_wait(state->staging);
}

static wm_status bench_transfers(bench *state) {
    double seconds = 0;
    const size_t bytes = state->count = WM_MIN(state->largest_bytes, (size_t)TRANSFER_BYTES);
    WM_TRY(wm_buffer_create(state->device, "transferred", WM_BYTES, bytes, &state->values));
    WM_TRY(wm_buffer_zero(state->values, 0, bytes));
    WM_TRY(wm_staging_create(state->device, bytes, &state->staging));
    WM_TRY(wm_measure(state->device, download, state, patience, &seconds));
    report_rate(state, "device to host", bytes, (double)bytes / seconds);
    WM_TRY(wm_measure(state->device, upload, state, patience, &seconds));
    report_rate(state, "host to device", bytes, (double)bytes / seconds);
    state->count = 4;
    WM_TRY(wm_measure(state->device, download, state, patience, &seconds));
    report(state, "read one number and wait", 1e6 * seconds, "us");
    return WM_OK;
}

static wm_status scan(void *context) {
    const bench *state = context;
    return wm_scan(state->values, state->count);
}

static wm_status bench_scans(bench *state) {
    double seconds = 0;
    const size_t longest = WM_MIN(state->largest_bytes / sizeof(uint32_t), (size_t)SCANNED);
    WM_TRY(wm_buffer_create(state->device, "scanned", WM_U32, longest + 1, &state->values));
    WM_TRY(wm_buffer_zero(state->values, 0, longest + 1));
    const size_t counts[] = {WM_MIN(longest, (size_t)SHORT_SCAN), longest};
    for (size_t index = 0; index < WM_COUNT(counts); index++) {
        state->count = counts[index];
        WM_TRY(wm_measure(state->device, scan, state, patience, &seconds));
        char label[LABEL_SIZE];
        snprintf(label, sizeof label, "scan, %zu values", state->count);
        report(state, label, 1e6 * seconds, "us");
    }
    return WM_OK;
}

static wm_status restore_keys(void *context) {
    const bench *state = context;
    return wm_buffer_copy(state->keys, 0, state->shuffled, 0, state->count);
}

static wm_status restore_and_sort(void *context) {
    const bench *state = context;
    WM_TRY(restore_keys(context));
    return wm_sort(state->keys, state->values, state->count, state->key_bits);
}

// The high bits of Knuth's linear congruential generator.
static wm_status shuffle_keys(const bench *state) {
    void *mapped = NULL;
    WM_TRY(wm_buffer_map(state->shuffled, 0, state->count, true, &mapped));
    uint64_t *keys = mapped, bits = 0;
    for (size_t index = 0; index < state->count; index++) {
        bits = bits * 6364136223846793005U + 1442695040888963407U;
        keys[index] = bits >> (64 - state->key_bits);
    }
    return wm_buffer_unmap(state->shuffled, mapped);
}

static wm_status bench_sorts(bench *state) {
    static const int key_bits[] = {4, 24, 64};
    state->count = state->largest_bytes / 64 / (wm_device_describe(state->device)->is_gpu ? 1 : 2);
    WM_TRY(wm_buffer_create(state->device, "shuffled keys", WM_U64, state->count, &state->shuffled));
    WM_TRY(wm_buffer_create(state->device, "keys", WM_U64, state->count, &state->keys));
    WM_TRY(wm_buffer_create(state->device, "values", WM_U32, state->count, &state->values));
    WM_TRY(wm_buffer_zero(state->values, 0, state->count));
    for (size_t index = 0; index < WM_COUNT(key_bits); index++) {
        double both = 0, restoring = 0;
        state->key_bits = key_bits[index];
        WM_TRY(shuffle_keys(state));
        WM_TRY(wm_measure(state->device, restore_keys, state, patience / 4, &restoring));
        WM_TRY(wm_measure(state->device, restore_and_sort, state, patience, &both));
        char label[LABEL_SIZE];
        snprintf(label, sizeof label, "sort, %zu pairs, %d of 64 key bits", state->count, state->key_bits);
        report(state, label, 1e-6 * (double)state->count / (both - restoring), "million pairs/s");
    }
    return WM_OK;
}

static size_t largest_array(const wm_device *device) {
    const wm_device_info *info = wm_device_describe(device);
    const size_t past_caches = (size_t)(info->is_gpu ? 1024 : 256) * MEBIBYTE;
    return WM_MIN(past_caches, WM_MIN(info->memory_bytes / 4, info->largest_buffer_bytes));
}

wm_status wm_bench_ceilings(wm_device *device, wm_text *output) {
    static wm_status (*const parts[])(bench *) = {bench_copies, bench_transfers, bench_scans, bench_sorts};
    for (size_t index = 0; index < WM_COUNT(parts); index++) {
        WM_SCOPED(release_arrays) bench state = {device, output, .largest_bytes = largest_array(device)};
        WM_TRY(parts[index](&state));
    }
    return WM_OK;
}

wm_status wm_bench_bandwidth(wm_device *device, double *bytes_per_second) {
    const size_t bytes = largest_array(device) / 16 * 16;
    double seconds = 0;
    WM_TRY(wm_measure_copy(device, bytes, 3 * patience, &seconds));
    *bytes_per_second = 2 * (double)bytes / seconds;
    return WM_OK;
}
