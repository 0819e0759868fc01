// A radix sort from the least significant digit. Each pass counts digits by span, scans, and scatters.
#include "engine/device/primitives_state.h"

enum { SHORTEST_SERIAL_SPAN = 16 * WM_PRIMITIVE_TILE };

typedef struct pairs {
    wm_buffer *keys, *values;
} pairs;

static wm_status sort_by_digit(const wm_primitives *primitives, pairs from, pairs to, bool wide, size_t count,
                               int shift, int bits) {
    const wm_spans spans =
        wm_primitives_cut(primitives, count, primitives->grouped ? 1 : SHORTEST_SERIAL_SPAN);
    const wm_range range = wm_primitives_range(primitives, spans.count);
    const size_t digits = (size_t)1 << bits;
    wm_buffer *places = primitives->scratch[WM_SCRATCH_PLACES];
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

wm_status wm_sort(wm_buffer *keys, wm_buffer *values, size_t count, int key_bits) {
    WM_TRY(check_pairs(keys, values, count, key_bits));
    if (count < 2 || key_bits == 0)
        return WM_OK;
    wm_primitives *primitives = NULL;
    WM_TRY(wm_primitives_prepare(keys, count, &primitives));
    const size_t key_bytes = count * wm_type_size(keys->type);
    const pairs sides[] = {{keys, values},
                           {primitives->scratch[WM_SCRATCH_KEYS], primitives->scratch[WM_SCRATCH_VALUES]}};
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
