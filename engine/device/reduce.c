// Reductions. All but sums of floats work on the unsigned keys that kernels/primitives/reduce.cl describes.
#include "engine/base/exact_sum.h"
#include "engine/device/primitives_state.h"

#include <string.h>

static const uint64_t sign_bit = (uint64_t)1 << 63;

static wm_range spread(const wm_primitives *primitives, size_t count) {
    const size_t shortest = (primitives->grouped ? 4 : 16) * WM_PRIMITIVE_TILE;
    return wm_primitives_range(primitives, wm_primitives_cut(primitives, WM_MAX(count, 1), shortest).count);
}

static wm_status sum_exactly(const wm_primitives *primitives, const wm_buffer *values, size_t count,
                             void *result) {
    wm_buffer *words = primitives->scratch[WM_SCRATCH_RESULTS];
    wm_exact_sum sum = {0};
    WM_TRY(wm_buffer_zero(words, 0, WM_EXACT_SUM_WORDS));
    WM_TRY(WM_LAUNCH(primitives->reduce_exactly, spread(primitives, count), WM_BUFFER("values", values),
                     WM_UNSIGNED("type", values->type), WM_UNSIGNED("count", count),
                     WM_BUFFER("words", words)));
    WM_TRY(wm_buffer_read(words, 0, WM_EXACT_SUM_WORDS, sum.words));
    if (values->type == WM_F32)
        *(float *)result = wm_exact_sum_single(&sum);
    else
        *(double *)result = wm_exact_sum_value(&sum);
    return WM_OK;
}

static wm_status launch_keys(const wm_primitives *primitives, wm_range range, const wm_buffer *values,
                             size_t count, wm_reduction reduction, wm_buffer *partials) {
    WM_TRY(wm_buffer_reserve(partials, range.items[0], 0));
    return WM_LAUNCH(primitives->reduce_keys, range, WM_BUFFER("values", values),
                     WM_UNSIGNED("type", values->type), WM_UNSIGNED("count", count),
                     WM_UNSIGNED("reduction", reduction), WM_BUFFER("partials", partials));
}

static wm_status reduce_keys(const wm_primitives *primitives, const wm_buffer *values, size_t count,
                             wm_reduction reduction, uint64_t *key) {
    wm_range range = spread(primitives, count);
    wm_buffer *results = primitives->scratch[WM_SCRATCH_RESULTS];
    if (range.items[0] > WM_PRIMITIVE_GROUP) {
        wm_buffer *partials = primitives->scratch[WM_SCRATCH_PARTIALS];
        WM_TRY(launch_keys(primitives, range, values, count, reduction, partials));
        values = partials;
        count = range.items[0];
        range = wm_primitives_range(primitives, 1);
    }
    uint64_t keys[WM_PRIMITIVE_GROUP] = {0};
    WM_TRY(launch_keys(primitives, range, values, count, reduction, results));
    WM_TRY(wm_buffer_read(results, 0, range.items[0], keys));
    *key = keys[0];
    for (size_t index = 1; index < range.items[0]; index++)
        *key = reduction == WM_SUM       ? *key + keys[index]
               : reduction == WM_MINIMUM ? WM_MIN(*key, keys[index])
                                         : WM_MAX(*key, keys[index]);
    return WM_OK;
}

// The element's bits, at the low end of a word.
static uint64_t decode_key(uint64_t key, wm_type type, size_t count, wm_reduction reduction) {
    if (type == WM_F32 || type == WM_F64) {
        const uint64_t infinity = (uint64_t)(type == WM_F32 ? 0x7F8 : 0x7FF) << 52;
        const uint64_t identity = infinity | (reduction == WM_MAXIMUM ? sign_bit : 0);
        const uint64_t bits = count == 0 ? identity : (key & sign_bit) != 0 ? key ^ sign_bit : ~key;
        return type == WM_F32 ? bits >> 32 : bits;
    }
    const bool flipped = reduction != WM_SUM || count % 2 == 1;
    if (flipped && (type == WM_I32 || type == WM_I64))
        return key ^ (type == WM_I32 ? sign_bit >> 32 : sign_bit);
    return key;
}

wm_status wm_reduce(const wm_buffer *values, size_t count, wm_reduction reduction, void *result) {
    if (values->type == WM_BYTES)
        return wm_fail("cannot reduce '%s', which has no element type", values->name);
    wm_primitives *primitives = NULL;
    WM_TRY(wm_primitives_prepare(values, count, &primitives));
    WM_TRY(wm_buffer_reserve(primitives->scratch[WM_SCRATCH_RESULTS], WM_PRIMITIVE_GROUP, 0));
    if (reduction == WM_SUM && (values->type == WM_F32 || values->type == WM_F64))
        return sum_exactly(primitives, values, count, result);
    uint64_t key = 0;
    WM_TRY(reduce_keys(primitives, values, count, reduction, &key));
    const uint64_t bits = decode_key(key, values->type, count, reduction);
    memcpy(result, &bits, wm_type_size(values->type));
    return WM_OK;
}
