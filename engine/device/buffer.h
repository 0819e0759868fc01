// Typed device buffers. Offsets and counts are in elements, checked against the buffer; 0 is allowed.
// With WAVEMOTE_POISON=1 new memory is filled with 0xFF bytes, which is NaN in floats.
#pragma once

#include "engine/device/device.h"

typedef struct wm_buffer wm_buffer;

// `name` appears in messages and is copied.
wm_status wm_buffer_create(wm_device *device, const char *name, wm_type type, size_t count,
                           wm_buffer **buffer);
// Takes NULL. Queued work that uses the buffer still completes.
void wm_buffer_destroy(wm_buffer *buffer);
size_t wm_buffer_count(const wm_buffer *buffer);
wm_type wm_buffer_type(const wm_buffer *buffer);
// If the buffer holds fewer than `count` elements, grows it to `count` plus a sixteenth (within the
// device's limit), keeping the first `keep`.
wm_status wm_buffer_reserve(wm_buffer *buffer, size_t count, size_t keep);
// Frees its memory and leaves it with no elements.
wm_status wm_buffer_empty(wm_buffer *buffer);

// For a buffer that only saves time. It keeps within the partition's share of the device, and is left with no
// elements, rather than anything failing, when it cannot grow or another buffer needs its memory.
wm_status wm_buffer_make_expendable(wm_buffer *buffer);

// Queued.
wm_status wm_buffer_zero(wm_buffer *buffer, size_t first, size_t count);
// Queued. Both buffers are on one device and of one type, unless either is WM_BYTES; each offset is in
// its own buffer's elements, and `count` in the source's.
wm_status wm_buffer_copy(wm_buffer *to, size_t to_first, const wm_buffer *from, size_t from_first,
                         size_t count);

// These wait for the transfer.
wm_status wm_buffer_write(wm_buffer *buffer, size_t first, size_t count, const void *values);
wm_status wm_buffer_read(const wm_buffer *buffer, size_t first, size_t count, void *values);
// No copy is made on a device that shares host memory. With `for_writing`, set every element of the range.
wm_status wm_buffer_map(wm_buffer *buffer, size_t first, size_t count, bool for_writing, void **values);
wm_status wm_buffer_unmap(wm_buffer *buffer, void *values);
