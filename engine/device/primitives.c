#include "engine/device/primitives_state.h"

#include <stdlib.h>
#include <string.h>

// Enough to fill each compute unit of a GPU, and to even out the threads of a CPU.
enum { SPANS_PER_UNIT = 8 };

static wm_status choose_variant(const wm_device *device, wm_primitives *primitives) {
    const char *choice = getenv("WAVEMOTE_PRIMITIVES");
    if (choice && strcmp(choice, "gpu") != 0 && strcmp(choice, "cpu") != 0)
        return wm_refuse("WAVEMOTE_PRIMITIVES is '%s', not 'gpu' or 'cpu'", choice);
    primitives->grouped = (choice ? strcmp(choice, "gpu") == 0 : device->info.is_gpu) &&
                          device->info.largest_group >= WM_PRIMITIVE_GROUP;
    primitives->group = primitives->grouped ? WM_PRIMITIVE_GROUP : 1;
    const bool is_one_thread = !primitives->grouped && device->info.compute_units <= 1;
    primitives->most_spans = is_one_thread ? 1 : SPANS_PER_UNIT * (size_t)device->info.compute_units;
    return WM_OK;
}

static wm_status write_source(bool grouped, wm_text *source) {
    const struct {
        const char *name;
        int value;
    } constants[] = {
        {"GROUPED", grouped},        {"GROUP", WM_PRIMITIVE_GROUP},
        {"TILE", WM_PRIMITIVE_TILE}, {"MOST_DIGITS", 1 << WM_SORT_DIGIT_BITS},
        {"REDUCE_SUM", WM_SUM},      {"REDUCE_MINIMUM", WM_MINIMUM},
        {"TYPE_U8", WM_U8},          {"TYPE_U16", WM_U16},
        {"TYPE_I32", WM_I32},        {"TYPE_U32", WM_U32},
        {"TYPE_I64", WM_I64},        {"TYPE_F32", WM_F32},
        {"TYPE_F64", WM_F64},
    };
    for (size_t index = 0; index < WM_COUNT(constants); index++)
        wm_text_print(source, "#define %s %d\n", constants[index].name, constants[index].value);
    WM_TRY(wm_source_append(source, "primitives/exact_sum.cl"));
    WM_TRY(wm_source_append(source, "primitives/reduce.cl"));
    WM_TRY(wm_source_append(source, "primitives/sort_keys.cl"));
    if (!grouped)
        return wm_source_append(source, "primitives/serial.cl");
    WM_TRY(wm_source_append(source, "primitives/grouped_scan.cl"));
    return wm_source_append(source, "primitives/grouped_sort.cl");
}

static wm_status build_kernels(wm_device *device, wm_primitives *primitives) {
    WM_TRY(choose_variant(device, primitives));
    wm_text source = {0};
    wm_program *program = NULL;
    wm_status status = write_source(primitives->grouped, &source);
    if (status == WM_OK)
        status = wm_program_build(device, "primitives", &source, WM_F32, &program);
    wm_text_free(&source);
    WM_TRY(status);
    WM_TRY(wm_program_kernel(program, "reduce_keys", &primitives->reduce_keys));
    WM_TRY(wm_program_kernel(program, "reduce_exactly", &primitives->reduce_exactly));
    WM_TRY(wm_program_kernel(program, "scan_sum_spans", &primitives->sum_spans));
    WM_TRY(wm_program_kernel(program, "scan_spans", &primitives->scan_spans));
    WM_TRY(wm_program_kernel(program, "sort_count_digits", &primitives->count_digits));
    return wm_program_kernel(program, "sort_scatter", &primitives->scatter);
}

static wm_status create_scratch(wm_device *device, wm_primitives *primitives) {
    static const struct {
        const char *name;
        wm_type type;
    } kinds[WM_SCRATCH_COUNT] = {
        [WM_SCRATCH_PARTIALS] = {"reduction partials", WM_U64},
        [WM_SCRATCH_RESULTS] = {"reduction results", WM_U64},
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
