// Pinned host memory for transfers that do not wait.
#pragma once

#include "engine/device/buffer.h"

typedef struct wm_staging wm_staging;

wm_status wm_staging_create(wm_device *device, size_t bytes, wm_staging **staging);
// Takes NULL, and waits for transfers under way.
void wm_staging_destroy(wm_staging *staging);
// Waits, then grows to at least `bytes`. Growing loses the contents and moves the data.
wm_status wm_staging_reserve(wm_staging *staging, size_t bytes);
void *wm_staging_data(wm_staging *staging);

// Queue a transfer between the staging's bytes from `offset` on and `count` elements of the buffer.
wm_status wm_staging_download(wm_staging *staging, size_t offset, const wm_buffer *buffer, size_t first,
                              size_t count);
wm_status wm_staging_upload(wm_staging *staging, size_t offset, wm_buffer *buffer, size_t first,
                            size_t count);
// Waits for this staging's transfers, and not for work queued after them.
wm_status wm_staging_wait(wm_staging *staging);

// From here on the staging's transfers run beside the work queued after this call, which sees an upload only
// after wm_staging_wait. Queuing the next transfer waits for the work queued before.
wm_status wm_staging_fork(wm_staging *staging);
