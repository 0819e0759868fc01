#include "engine/device/primitives.h"

#include "engine/device/opencl.h"
#include "engine/util/scoped.h"

#include <stdlib.h>
#include <string.h>

// Enough to fill each compute unit of a GPU, and to even out the threads of a CPU.
enum { SPANS_PER_UNIT = 8 };
// For lone work-items on a device that prefers short ones. llvmpipe even ends a loop after 65,535 rounds.
enum { MANY_SPANS = 1 << 14 };
// Up to these lengths one work-group is done before a second launch would be.
enum { GROUPED_SINGLE_SPAN = 8 * WM_PRIMITIVE_TILE, SERIAL_SINGLE_SPAN = 64 * WM_PRIMITIVE_TILE };
enum { SHORTEST_SERIAL_SPAN = 16 * WM_PRIMITIVE_TILE };

enum { SCRATCH_SUMS, SCRATCH_PLACES, SCRATCH_KEYS, SCRATCH_VALUES, SCRATCH_COUNT };

struct wm_primitives {
    bool grouped; // whether work-items cooperate through local memory, as suits a GPU
    size_t group;
    size_t most_spans;
    wm_kernel *sum_spans, *scan_spans, *count_digits, *scatter;
    wm_buffer *scratch[SCRATCH_COUNT];
};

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
    WM_SCOPED(wm_text_free) wm_text source = {0};
    wm_program *program = NULL;
    WM_TRY(write_source(grouped, &source));
    WM_TRY(wm_program_build(device, "primitives", &source, WM_F32, &program));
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
    } kinds[SCRATCH_COUNT] = {
        [SCRATCH_SUMS] = {"scan sums", WM_U32},
        [SCRATCH_PLACES] = {"sort places", WM_U32},
        [SCRATCH_KEYS] = {"sort keys", WM_BYTES},
        [SCRATCH_VALUES] = {"sort values", WM_U32},
    };
    for (int index = 0; index < SCRATCH_COUNT; index++)
        if (!primitives->scratch[index])
            WM_TRY(wm_buffer_create(device, kinds[index].name, kinds[index].type, 0,
                                    &primitives->scratch[index]));
    return WM_OK;
}

// Checks that the buffer holds `count` elements and that 32-bit indices reach them, and builds the kernels.
static wm_status prepare(const wm_buffer *buffer, size_t count, wm_primitives **primitives) {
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

// An array cut into spans, one for each work-group.
typedef struct span_list {
    size_t count, length;
} span_list;

// Cuts `count` elements, at least 1, into spans of whole tiles and at least `shortest` elements.
static span_list cut(const wm_primitives *primitives, size_t count, size_t shortest) {
    const size_t even = wm_divide_up(count, primitives->most_spans);
    const size_t length = wm_round_up(WM_MAX(even, shortest), WM_PRIMITIVE_TILE);
    return (span_list){.count = wm_divide_up(count, length), .length = length};
}

static wm_range range_of(const wm_primitives *primitives, size_t groups) {
    return (wm_range){.items = {groups * primitives->group}, .group = {primitives->group}};
}

wm_status wm_scan(wm_buffer *values, size_t count) {
    if (values->type != WM_U32)
        return wm_fail("cannot scan '%s', which holds %s and not uint", values->name,
                       wm_type_name(values->type));
    wm_primitives *primitives = NULL;
    WM_TRY(wm_buffer_check_range(values, count, 1));
    WM_TRY(prepare(values, count + 1, &primitives));
    const size_t single_span = primitives->grouped || values->device->info.prefers_many_items
                                   ? GROUPED_SINGLE_SPAN
                                   : SERIAL_SINGLE_SPAN;
    const span_list spans = cut(primitives, count + 1, count < single_span ? single_span : 1);
    wm_buffer *sums = primitives->scratch[SCRATCH_SUMS];
    WM_TRY(wm_buffer_reserve(sums, primitives->most_spans, 0));
    const wm_argument arguments[] = {WM_BUFFER("values", values), WM_UNSIGNED("count", count),
                                     WM_UNSIGNED("span", spans.length), WM_BUFFER("sums", sums)};
    // Nothing follows the last span, so its sum is not needed.
    WM_TRY(wm_kernel_launch(primitives->sum_spans, range_of(primitives, spans.count - 1), arguments,
                            WM_COUNT(arguments)));
    return wm_kernel_launch(primitives->scan_spans, range_of(primitives, spans.count), arguments,
                            WM_COUNT(arguments));
}

typedef struct pairs {
    wm_buffer *keys, *values;
} pairs;

static wm_status sort_by_digit(const wm_primitives *primitives, pairs from, pairs to, bool wide, size_t count,
                               int shift, int bits) {
    const span_list spans = cut(primitives, count, primitives->grouped ? 1 : SHORTEST_SERIAL_SPAN);
    const wm_range range = range_of(primitives, spans.count);
    const size_t digits = (size_t)1 << bits;
    wm_buffer *places = primitives->scratch[SCRATCH_PLACES];
    WM_TRY(wm_buffer_reserve(places, digits * spans.count + 1, 0));
    const wm_argument arguments[] = {
        WM_BUFFER("keys", from.keys),      WM_UNSIGNED("wide", wide),
        WM_UNSIGNED("count", count),       WM_UNSIGNED("span", spans.length),
        WM_UNSIGNED("shift", shift),       WM_UNSIGNED("digits", digits),
        WM_BUFFER("places", places),       WM_BUFFER("values", from.values),
        WM_BUFFER("sorted_keys", to.keys), WM_BUFFER("sorted_values", to.values)};
    const size_t for_scatter_only = 3;
    WM_TRY(
        wm_kernel_launch(primitives->count_digits, range, arguments, WM_COUNT(arguments) - for_scatter_only));
    WM_TRY(wm_scan(places, digits * spans.count));
    return wm_kernel_launch(primitives->scatter, range, arguments, WM_COUNT(arguments));
}

static wm_status check_pairs(const wm_buffer *keys, const wm_buffer *values, size_t count, int key_bits) {
    if ((keys->type != WM_U32 && keys->type != WM_U64) || values->type != WM_U32 || keys == values)
        return wm_fail(
            "cannot sort '%s' with '%s': keys are uint or ulong, and values another buffer of uint",
            keys->name, values->name);
    if (key_bits < 0 || (size_t)key_bits > 8 * wm_type_size(keys->type))
        return wm_fail("the keys in '%s' do not have %d bits", keys->name, key_bits);
    WM_TRY(wm_buffer_check_range(keys, 0, count));
    return wm_buffer_check_range(values, 0, count);
}

// A radix sort from the least significant digit. Each pass counts digits by span, scans, and scatters.
wm_status wm_sort(wm_buffer *keys, wm_buffer *values, size_t count, int key_bits) {
    WM_TRY(check_pairs(keys, values, count, key_bits));
    if (count < 2 || key_bits == 0)
        return WM_OK;
    wm_primitives *primitives = NULL;
    WM_TRY(prepare(keys, count, &primitives));
    const size_t key_bytes = count * wm_type_size(keys->type);
    const pairs sides[] = {{keys, values},
                           {primitives->scratch[SCRATCH_KEYS], primitives->scratch[SCRATCH_VALUES]}};
    WM_TRY(wm_buffer_reserve(sides[1].keys, key_bytes, 0));
    WM_TRY(wm_buffer_reserve(sides[1].values, count, 0));
    // Even digits make the longest runs.
    const int passes = (key_bits + WM_SORT_DIGIT_BITS - 1) / WM_SORT_DIGIT_BITS;
    for (int pass = 0; pass < passes; pass++) {
        const int shift = key_bits * pass / passes, bits = key_bits * (pass + 1) / passes - shift;
        WM_TRY(sort_by_digit(primitives, sides[pass % 2], sides[1 - pass % 2], keys->type == WM_U64, count,
                             shift, bits));
    }
    if (passes % 2 == 0)
        return WM_OK;
    WM_TRY(wm_buffer_copy(keys, 0, sides[1].keys, 0, key_bytes));
    return wm_buffer_copy(values, 0, sides[1].values, 0, count);
}

void wm_primitives_trim(wm_device *device) {
    for (int index = 0; device->primitives && index < SCRATCH_COUNT; index++) {
        wm_buffer_destroy(device->primitives->scratch[index]);
        device->primitives->scratch[index] = NULL;
    }
}

void wm_primitives_destroy(wm_device *device) {
    wm_primitives_trim(device);
    free(device->primitives);
    device->primitives = NULL;
}
