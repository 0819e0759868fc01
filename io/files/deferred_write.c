#include "io/files/deferred_write.h"

#include "engine/util/baton.h"
#include "io/files/descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

size_t wm_deferred_write_bytes(const wm_deferred_write *job) {
    return job->data.count + job->extents.count * sizeof(wm_extent);
}

wm_status wm_deferred_write_add(wm_deferred_write *job, uint64_t offset, const void *data, size_t bytes) {
    WM_RESERVE(&job->data, job->data.count + bytes);
    memcpy(job->data.items + job->data.count, data, bytes);
    job->data.count += bytes;
    wm_extent *last = job->extents.count > 0 ? &job->extents.items[job->extents.count - 1] : NULL;
    if (last && last->offset + last->bytes == offset)
        last->bytes += bytes;
    else
        WM_APPEND(&job->extents, (wm_extent){offset, bytes});
    return WM_OK;
}

static bool write_extents(const wm_deferred_write *job, int descriptor) {
    const char *data = job->data.items;
    for (size_t index = 0; index < job->extents.count; index++) {
        const wm_extent *extent = &job->extents.items[index];
        if (!wm_write_at(descriptor, data, extent->bytes, extent->offset))
            return false;
        data += extent->bytes;
    }
    return fsync(descriptor) == 0;
}

static void *write_file(void *context) {
    wm_deferred_write *job = context;
    const int descriptor = open(job->path.text, O_WRONLY | O_CLOEXEC);
    if (descriptor < 0 || !write_extents(job, descriptor))
        job->error = errno;
    if (descriptor >= 0 && close(descriptor) != 0 && job->error == 0)
        job->error = errno;
    atomic_store(&job->done, true);
    return NULL;
}

void wm_deferred_write_start(wm_deferred_write *job, const char *path) {
    job->path = wm_path_print("%s", path);
    job->has_thread = pthread_create(&job->thread, NULL, write_file, job) == 0;
    if (!job->has_thread)
        write_file(job);
}

bool wm_deferred_write_is_done(const wm_deferred_write *job) {
    return !job->has_thread || atomic_load(&job->done);
}

int wm_deferred_write_wait(wm_deferred_write *job) {
    if (job->has_thread) {
        WM_WITHOUT_BATON;
        pthread_join(job->thread, NULL);
    }
    job->has_thread = false;
    return job->error;
}

void wm_deferred_write_free(wm_deferred_write *job) {
    wm_deferred_write_wait(job);
    free(job->data.items);
    free(job->extents.items);
    *job = (wm_deferred_write){0};
}
