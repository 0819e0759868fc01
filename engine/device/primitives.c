#include "engine/device/primitives_state.h"

#include <stdlib.h>
#include <string.h>

// Enough to fill each compute unit of a GPU, and to even out the threads of a CPU.
enum { SPANS_PER_UNIT = 8 };
// For lone work-items on a device that prefers short ones. llvmpipe even ends a loop after 65,535 rounds.
enum { MANY_SPANS = 1 << 14 };

static wm_status write_source(bool grouped, wm_text *source) {
    wm_text_print(source, "#define GROUP %d\n#define TILE %d\n#define MOST_DIGITS %d\n", WM_PRIMITIVE_GROUP,
                  WM_PRIMITIVE_TILE, 1 << WM_SORT_DIGIT_BITS);
    WM_TRY(wm_source_append(source, "primitives/sort_keys.cl"));
    if (!grouped)
        return wm_source_append(source, "primitives/serial.cl");
    WM_TRY(wm_source_append(source, "primitives/grouped_scan.cl"));
    return wm_source_append(source, "primitives/grouped_sort.cl");
}

static wm_status build_variant(wm_device *device, bool grouped, wm_primitives *primitives) {
    primitives->grouped = grouped;
    primitives->group = grouped ? WM_PRIMITIVE_GROUP : 1;
    const bool is_one_thread = !grouped && device->info.compute_units <= 1;
    primitives->most_spans = is_one_thread ? 1 : SPANS_PER_UNIT * (size_t)device->info.compute_units;
    if (!grouped && device->info.prefers_many_items)
        primitives->most_spans = MANY_SPANS;
    wm_text source = {0};
    wm_program *program = NULL;
    wm_status status = write_source(grouped, &source);
    if (status == WM_OK)
        status = wm_program_build(device, "primitives", &source, WM_F32, &program);
    wm_text_free(&source);
    WM_TRY(status);
    WM_TRY(wm_program_kernel(program, "scan_sum_spans", &primitives->sum_spans));
    WM_TRY(wm_program_kernel(program, "scan_spans", &primitives->scan_spans));
    WM_TRY(wm_program_kernel(program, "sort_count_digits", &primitives->count_digits));
    return wm_program_kernel(program, "sort_scatter", &primitives->scatter);
}

static wm_status build_kernels(wm_device *device, wm_primitives *primitives) {
    const char *choice = getenv("WAVEMOTE_PRIMITIVES");
    if (choice && strcmp(choice, "gpu") != 0 && strcmp(choice, "cpu") != 0)
        return wm_refuse("WAVEMOTE_PRIMITIVES is '%s', not 'gpu' or 'cpu'", choice);
    const bool wants_groups = choice ? strcmp(choice, "gpu") == 0 : device->info.is_gpu;
    const size_t longest = WM_MIN(device->info.largest_group, device->info.longest_group[0]);
    WM_TRY(build_variant(device, wants_groups && longest >= WM_PRIMITIVE_GROUP, primitives));
    // A kernel that needs many registers may be allowed a smaller group than the device is.
    const wm_kernel *const kernels[] = {primitives->sum_spans, primitives->scan_spans,
                                        primitives->count_digits, primitives->scatter};
    for (size_t index = 0; index < WM_COUNT(kernels); index++)
        if (wm_kernel_largest_group(kernels[index]) < primitives->group)
            return build_variant(device, false, primitives);
    return WM_OK;
}

static wm_status create_scratch(wm_device *device, wm_primitives *primitives) {
    static const struct {
        const char *name;
        wm_type type;
    } kinds[WM_SCRATCH_COUNT] = {
        [WM_SCRATCH_SUMS] = {"scan sums", WM_U32},
        [WM_SCRATCH_PLACES] = {"sort places", WM_U32},
        [WM_SCRATCH_KEYS] = {"sort keys", WM_BYTES},
        [WM_SCRATCH_VALUES] = {"sort values", WM_U32},
    };
    for (int index = 0; index < WM_SCRATCH_COUNT; index++)
        if (!primitives->scratch[index])
            WM_TRY(wm_buffer_create(device, kinds[index].name, kinds[index].type, 0,
                                    &primitives->scratch[index]));
    return WM_OK;
}

wm_status wm_primitives_prepare(const wm_buffer *buffer, size_t count, wm_primitives **primitives) {
    wm_device *device = buffer->device;
    int narrow = 0;
    WM_TRY(wm_buffer_check_range(buffer, 0, count));
    WM_TRY(wm_narrow_to_int(count, "the length of an array on one device", &narrow));
    if (!device->primitives)
        device->primitives = calloc(1, sizeof *device->primitives);
    WM_TRY_MEMORY(device->primitives);
    *primitives = device->primitives;
    if (!device->primitives->scatter)
        WM_TRY(build_kernels(device, device->primitives));
    return create_scratch(device, device->primitives);
}

wm_spans wm_primitives_cut(const wm_primitives *primitives, size_t count, size_t shortest) {
    const size_t even = wm_divide_up(count, primitives->most_spans);
    const size_t length = wm_round_up(WM_MAX(even, shortest), WM_PRIMITIVE_TILE);
    return (wm_spans){.count = wm_divide_up(count, length), .length = length};
}

void wm_primitives_trim(wm_device *device) {
    for (int index = 0; device->primitives && index < WM_SCRATCH_COUNT; index++) {
        wm_buffer_destroy(device->primitives->scratch[index]);
        device->primitives->scratch[index] = NULL;
    }
}

void wm_primitives_destroy(wm_device *device) {
    wm_primitives_trim(device);
    free(device->primitives);
    device->primitives = NULL;
}
