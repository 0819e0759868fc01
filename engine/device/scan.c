#include "engine/device/primitives_state.h"

// Up to these lengths one work-group is done before a second launch would be.
enum { GROUPED_SINGLE_SPAN = 8 * WM_PRIMITIVE_TILE, SERIAL_SINGLE_SPAN = 64 * WM_PRIMITIVE_TILE };

wm_status wm_scan(wm_buffer *values, size_t count) {
    if (values->type != WM_U32)
        return wm_fail("cannot scan '%s', which holds %s and not uint", values->name,
                       wm_type_name(values->type));
    wm_primitives *primitives = NULL;
    WM_TRY(wm_buffer_check_range(values, count, 1));
    WM_TRY(wm_primitives_prepare(values, count + 1, &primitives));
    const size_t single_span = primitives->grouped || values->device->info.prefers_many_items
                                   ? GROUPED_SINGLE_SPAN
                                   : SERIAL_SINGLE_SPAN;
    const wm_spans spans = wm_primitives_cut(primitives, count + 1, count < single_span ? single_span : 1);
    wm_buffer *sums = primitives->scratch[WM_SCRATCH_SUMS];
    WM_TRY(wm_buffer_reserve(sums, primitives->most_spans, 0));
    const wm_argument arguments[] = {WM_BUFFER("values", values), WM_UNSIGNED("count", count),
                                     WM_UNSIGNED("span", spans.length), WM_BUFFER("sums", sums)};
    // Nothing follows the last span, so its sum is not needed.
    WM_TRY(wm_kernel_launch(primitives->sum_spans, wm_primitives_range(primitives, spans.count - 1),
                            arguments, WM_COUNT(arguments)));
    return wm_kernel_launch(primitives->scan_spans, wm_primitives_range(primitives, spans.count), arguments,
                            WM_COUNT(arguments));
}
