#include "io/hdf5/output_file.h"

#include "engine/parallel/ranks_mpi.h"
#include "engine/util/baton.h"
#include "io/files/descriptors.h"
#include "io/files/seal.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// A generous bound on what HDF5 adds for the file itself.
enum { SPARE_BYTES = 32768 };

static bool is_shared(const wm_output_file *file) {
    return file->ranks && wm_ranks_count(file->ranks) > 1;
}

static wm_status agree(const wm_output_file *file, wm_status status) {
    return is_shared(file) ? wm_ranks_agree(file->ranks, status) : status;
}

static wm_status reserve(wm_output_file *file) {
    const uint64_t needed = file->planned_bytes + SPARE_BYTES;
    if (needed > file->reserved_bytes &&
        !wm_reserve_space(file->descriptor, file->reserved_bytes, needed, &file->can_reserve))
        return wm_fail_file("write", file->path.text);
    file->reserved_bytes = needed;
    return WM_OK;
}

wm_status wm_output_make_room(wm_output_file *file, uint64_t metadata_bytes, uint64_t data_bytes) {
    file->metadata_bytes += metadata_bytes;
    file->planned_bytes += metadata_bytes + data_bytes;
    return agree(file, wm_output_is_first(file) ? reserve(file) : WM_OK);
}

static wm_status prove_room_for_metadata(const wm_output_file *file) {
    const bool has_room =
        !is_shared(file) || !wm_output_is_first(file) ||
        wm_prove_space(file->descriptor, file->reserved_bytes, file->metadata_bytes + SPARE_BYTES);
    return has_room ? WM_OK : wm_fail_file("write", file->path.text);
}

static wm_status make_empty(wm_output_file *file, const char *partial) {
    WM_WITHOUT_BATON;
    file->descriptor = open(partial, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file->descriptor < 0)
        return wm_fail_file("write", file->path.text);
    WM_TRY(reserve(file));
    // HDF5 would give the space back too, but with the baton.
    return ftruncate(file->descriptor, 0) == 0 ? WM_OK : wm_fail_file("write", file->path.text);
}

static wm_status check_visible(const wm_output_file *file, const char *partial) {
    if (access(partial, W_OK) == 0)
        return WM_OK;
    return wm_fail(
        "rank %d cannot write %s (%s); the run's folder must be on a file system that all hosts share",
        wm_ranks_self(file->ranks), file->path.text, strerror(errno));
}

// Only the first rank writes metadata, so a write that fails on any other is an independent one.
static bool share_access(hid_t access, const wm_ranks *ranks) {
    H5AC_cache_config_t cache = {.version = H5AC__CURR_CACHE_CONFIG_VERSION};
    if (H5Pget_mdc_config(access, &cache) < 0)
        return false;
    cache.metadata_write_strategy = H5AC_METADATA_WRITE_STRATEGY__PROCESS_0_ONLY;
    return H5Pset_mdc_config(access, &cache) >= 0 &&
           H5Pset_fapl_mpio(access, wm_ranks_communicator(ranks), MPI_INFO_NULL) >= 0;
}

static wm_status open_with_library(wm_output_file *file, const char *partial) {
    const hid_t creation = H5Pcreate(H5P_FILE_CREATE), access = H5Pcreate(H5P_FILE_ACCESS);
    // Without a sieve buffer a write fails in its own call, and not later, in a closing that cannot recover.
    // From the 1.8 format on, a file's structure has checksums. Without them, damage can crash its reader.
    const bool ready = H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18) >= 0 &&
                       H5Pset_sieve_buf_size(access, 0) >= 0 &&
                       H5Pset_userblock(creation, file->sealed ? WM_SEAL_BYTES : 0) >= 0 &&
                       H5Pset_file_locking(access, false, true) >= 0 &&
                       (!is_shared(file) || share_access(access, file->ranks));
    if (ready)
        file->id = H5Fcreate(partial, H5F_ACC_TRUNC, creation, access);
    const wm_status status = file->id >= 0 ? WM_OK : wm_hdf5_fail("create", NULL, file->path.text);
    wm_hdf5_release(&creation);
    wm_hdf5_release(&access);
    file->reserved_bytes = 0;
    return status;
}

wm_status wm_output_file_create(wm_ranks *ranks, const char *path, const wm_hdf5_format *format,
                                wm_output_file *file) {
    *file = (wm_output_file){.ranks = ranks,
                             .path = wm_path_print("%s", path),
                             .partial = wm_path_partial(path),
                             .id = H5I_INVALID_HID,
                             .sealed = format->sealed,
                             .descriptor = -1};
    const char *partial = file->partial.text;
    wm_hdf5_prepare();
    if (is_shared(file))
        WM_TRY(wm_ranks_broadcast(ranks, &file->partial, sizeof file->partial, 0));
    WM_TRY(agree(file, wm_output_is_first(file) ? make_empty(file, partial) : WM_OK));
    WM_TRY(agree(file, wm_output_is_first(file) ? WM_OK : check_visible(file, partial)));
    const wm_status opened = agree(file, open_with_library(file, partial));
    if (opened != WM_OK) {
        // What only some ranks have opened cannot be closed.
        file->id = H5I_INVALID_HID;
        return opened;
    }
    WM_TRY(wm_output_text_attribute(file, "/", WM_FORMAT_ATTRIBUTE, format->name));
    WM_TRY(wm_output_attribute(file, "/", WM_FORMAT_VERSION_ATTRIBUTE, WM_I64, 0, &format->version));
    return wm_output_text_attribute(file, "/", "version", WM_VERSION);
}

static wm_status release_spare_space(const wm_output_file *file) {
    struct stat facts;
    const bool released =
        fstat(file->descriptor, &facts) == 0 && ftruncate(file->descriptor, facts.st_size) == 0;
    return released ? WM_OK : wm_fail_file("write", file->path.text);
}

static wm_status complete(wm_output_file *file, const char *partial) {
    WM_WITHOUT_BATON;
    // Each rank syncs, since each host has its own cache.
    WM_TRY(agree(file, file->deferred ? WM_OK : wm_file_sync(partial)));
    WM_TRY(agree(file, file->can_reserve ? release_spare_space(file) : WM_OK));
    return file->sealed ? agree(file, wm_seal_apply(file->ranks, partial)) : WM_OK;
}

// Closing a shared file hangs unless its metadata can be written. So after a failure the data makes way, and
// if that does not help, the file is left open. The group has failed on entry, and has again on return.
static bool is_safe_to_close(const wm_output_file *file, wm_status failure) {
    char message[WM_MESSAGE_SIZE];
    snprintf(message, sizeof message, "%s", wm_error_message());
    wm_ranks_recover(file->ranks);
    const bool is_emptied = !wm_output_is_first(file) || ftruncate(file->descriptor, 0) == 0;
    const bool is_safe = agree(file, is_emptied ? prove_room_for_metadata(file) : WM_FAILED) == WM_OK;
    wm_ranks_recover(file->ranks);
    wm_error_adopt(message);
    agree(file, failure);
    return is_safe;
}

wm_status wm_output_file_close(wm_output_file *file, wm_status status) {
    const char *partial = file->partial.text;
    status = agree(file, status);
    if (status == WM_OK)
        status = agree(file, prove_room_for_metadata(file));
    // Only if the file is open are all ranks known to come here.
    const bool may_close =
        file->id >= 0 && (status == WM_OK || !is_shared(file) || is_safe_to_close(file, status));
    const bool closed = may_close && H5Fclose(file->id) >= 0;
    if (status == WM_OK)
        status = agree(file, closed ? WM_OK : wm_hdf5_fail("write", NULL, file->path.text));
    if (status == WM_OK)
        status = complete(file, partial);
    if (file->descriptor >= 0) {
        close(file->descriptor);
        if (status != WM_OK)
            unlink(partial);
    }
    file->id = H5I_INVALID_HID;
    file->descriptor = -1;
    return status;
}
