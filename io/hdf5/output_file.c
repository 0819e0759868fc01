#include "io/hdf5/output_file.h"

#include "engine/parallel/ranks_mpi.h"
#include "io/formats/descriptors.h"
#include "io/formats/seal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Generous bounds on what HDF5 adds for an object with its groups, and for the file.
enum { OBJECT_BYTES = 4096, SPARE_BYTES = 32768 };

static bool is_first(const wm_output_file *file) {
    return !file->ranks || wm_ranks_self(file->ranks) == 0;
}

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

// Precedes each collective call that adds to the file.
static wm_status make_room(wm_output_file *file, uint64_t metadata_bytes, uint64_t data_bytes) {
    file->metadata_bytes += metadata_bytes;
    file->planned_bytes += metadata_bytes + data_bytes;
    return agree(file, is_first(file) ? reserve(file) : WM_OK);
}

static wm_status prove_room_for_metadata(const wm_output_file *file) {
    const bool has_room =
        !is_shared(file) || !is_first(file) ||
        wm_prove_space(file->descriptor, file->reserved_bytes, file->metadata_bytes + SPARE_BYTES);
    return has_room ? WM_OK : wm_fail_file("write", file->path.text);
}

// An earlier partial file is unlinked rather than reused, as ranks of a dying run may still write to it.
static wm_status make_empty(wm_output_file *file, const char *partial) {
    unlink(partial);
    file->descriptor = open(partial, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (file->descriptor < 0)
        return wm_fail_file("write", file->path.text);
    return reserve(file);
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
    wm_hdf5_release(creation);
    wm_hdf5_release(access);
    file->reserved_bytes = 0;
    return status;
}

wm_status wm_output_file_create(wm_ranks *ranks, const char *path, const wm_hdf5_format *format,
                                wm_output_file *file) {
    *file = (wm_output_file){.ranks = ranks,
                             .path = wm_path_print("%s", path),
                             .id = H5I_INVALID_HID,
                             .sealed = format->sealed,
                             .descriptor = -1};
    const wm_path partial = wm_path_partial(path);
    wm_hdf5_prepare();
    WM_TRY(agree(file, is_first(file) ? make_empty(file, partial.text) : WM_OK));
    WM_TRY(agree(file, is_first(file) ? WM_OK : check_visible(file, partial.text)));
    const wm_status opened = agree(file, open_with_library(file, partial.text));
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
    const bool is_emptied = !is_first(file) || ftruncate(file->descriptor, 0) == 0;
    const bool is_safe = agree(file, is_emptied ? prove_room_for_metadata(file) : WM_FAILED) == WM_OK;
    wm_ranks_recover(file->ranks);
    wm_error_adopt(message);
    agree(file, failure);
    return is_safe;
}

wm_status wm_output_file_close(wm_output_file *file, wm_status status) {
    const wm_path partial = wm_path_partial(file->path.text);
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
        status = complete(file, partial.text);
    if (file->descriptor >= 0) {
        close(file->descriptor);
        if (status != WM_OK)
            unlink(partial.text);
    }
    file->id = H5I_INVALID_HID;
    file->descriptor = -1;
    return status;
}

wm_status wm_output_group(wm_output_file *file, const char *name) {
    WM_TRY(make_room(file, OBJECT_BYTES, 0));
    const hid_t group = H5Gcreate2(file->id, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    if (group < 0)
        return wm_hdf5_fail("create", name, file->path.text);
    wm_hdf5_release(group);
    return WM_OK;
}

static wm_status put_attribute(wm_output_file *file, const char *object, const char *name, hid_t type,
                               hsize_t count, const void *values) {
    WM_TRY(make_room(file, OBJECT_BYTES / 8 + H5Tget_size(type) * count, 0));
    const hid_t space = count == 0 ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &count, NULL);
    const hid_t attribute =
        H5Acreate_by_name(file->id, object, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    const bool written = attribute >= 0 && H5Awrite(attribute, type, values) >= 0;
    const wm_status status = written ? WM_OK : wm_hdf5_fail("write", name, file->path.text);
    wm_hdf5_release(attribute);
    wm_hdf5_release(space);
    return status;
}

wm_status wm_output_attribute(wm_output_file *file, const char *object, const char *name, wm_type type,
                              size_t count, const void *values) {
    return put_attribute(file, object, name, wm_hdf5_type(type), count, values);
}

wm_status wm_output_text_attribute(wm_output_file *file, const char *object, const char *name,
                                   const char *text) {
    // ParaView takes only ASCII.
    H5T_cset_t characters = H5T_CSET_ASCII;
    for (const char *at = text; *at; at++)
        if ((unsigned char)*at >= 0x80)
            characters = H5T_CSET_UTF8;
    const hid_t type = wm_hdf5_string_type(strlen(text), characters);
    const wm_status status = put_attribute(file, object, name, type, 0, text);
    wm_hdf5_release(type);
    return status;
}

// Contiguous, allocated at once and never filled: what nobody writes is a hole, which reads as 0.
static wm_status create_dataset(wm_output_file *file, const char *name, hid_t type, int rank,
                                const hsize_t *size, hid_t *dataset) {
    uint64_t bytes = H5Tget_size(type);
    for (int axis = 0; axis < rank; axis++)
        bytes *= size[axis];
    WM_TRY(make_room(file, OBJECT_BYTES, bytes));
    const hid_t space = H5Screate_simple(rank, size, NULL);
    const hid_t link = H5Pcreate(H5P_LINK_CREATE), creation = H5Pcreate(H5P_DATASET_CREATE);
    if (H5Pset_create_intermediate_group(link, 1) >= 0 && H5Pset_obj_track_times(creation, false) >= 0 &&
        H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY) >= 0 &&
        H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER) >= 0)
        *dataset = H5Dcreate2(file->id, name, type, space, link, creation, H5P_DEFAULT);
    const wm_status status = *dataset >= 0 ? WM_OK : wm_hdf5_fail("create", name, file->path.text);
    wm_hdf5_release(space);
    wm_hdf5_release(link);
    wm_hdf5_release(creation);
    return status;
}

wm_status wm_output_dataset_create(wm_output_file *file, const char *name, const wm_hdf5_shape *shape,
                                   const char *unit, wm_output_dataset *dataset) {
    *dataset = (wm_output_dataset){.file = file, .id = H5I_INVALID_HID, .shape = *shape, .name = name};
    hsize_t size[4];
    const int rank = wm_hdf5_order(shape, shape->size, (hsize_t)shape->components, size);
    WM_TRY(create_dataset(file, name, wm_hdf5_type(shape->type), rank, size, &dataset->id));
    return unit ? wm_output_text_attribute(file, name, "units", unit) : WM_OK;
}

void wm_output_dataset_close(wm_output_dataset *dataset) {
    if (dataset->file)
        wm_hdf5_release(dataset->id);
    *dataset = (wm_output_dataset){0};
}

static wm_status defer(const wm_output_dataset *dataset, const wm_region *region, const char *values) {
    const haddr_t base = H5Dget_offset(dataset->id);
    if (base == HADDR_UNDEF)
        return wm_hdf5_fail("locate", dataset->name, dataset->file->path.text);
    const uint64_t *size = dataset->shape.size;
    const size_t element = wm_hdf5_element_bytes(&dataset->shape), line = region->size[0] * element;
    for (uint64_t z = region->start[2]; z < region->start[2] + region->size[2]; z++) {
        for (uint64_t y = region->start[1]; y < region->start[1] + region->size[1]; y++, values += line) {
            const uint64_t offset = base + ((z * size[1] + y) * size[0] + region->start[0]) * element;
            WM_TRY(wm_deferred_write_add(dataset->file->deferred, offset, values, line));
        }
    }
    return WM_OK;
}

wm_status wm_output_dataset_write(const wm_output_dataset *dataset, const wm_region *region,
                                  const void *values) {
    const wm_output_file *file = dataset->file;
    const size_t bytes = wm_region_volume(region) * wm_hdf5_element_bytes(&dataset->shape);
    const size_t index_bytes = region->size[1] * region->size[2] * sizeof(wm_extent);
    if (bytes > 0 && file->deferred &&
        wm_deferred_write_bytes(file->deferred) + bytes + index_bytes <= file->deferred_limit)
        return defer(dataset, region, values);
    return wm_hdf5_transfer(dataset->id, &dataset->shape, region, true, (void *)values, dataset->name,
                            file->path.text);
}

wm_status wm_output_values(wm_output_file *file, const char *name, wm_type type, size_t count,
                           const void *values, const char *unit) {
    const wm_hdf5_shape shape = {type, 1, 1, {count, 1, 1}};
    const size_t element = wm_type_size(type), most = WM_PIECE_BYTES / element;
    wm_output_dataset dataset;
    wm_status status = wm_output_dataset_create(file, name, &shape, unit, &dataset);
    for (size_t first = 0; status == WM_OK && is_first(file) && first < count; first += most) {
        const wm_region piece = wm_region_of_rows(first, WM_MIN(most, count - first));
        status = wm_output_dataset_write(&dataset, &piece, (const char *)values + first * element);
    }
    wm_output_dataset_close(&dataset);
    return status;
}

// One string if `count` is NULL.
static wm_status put_strings(wm_output_file *file, const char *name, const char *characters, size_t width,
                             const hsize_t *count) {
    const hid_t type = wm_hdf5_string_type(width, H5T_CSET_UTF8);
    hid_t dataset = H5I_INVALID_HID;
    wm_status status = create_dataset(file, name, type, count ? 1 : 0, count, &dataset);
    if (status == WM_OK && is_first(file) && width > 0 && (!count || *count > 0) &&
        H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, characters) < 0)
        status = wm_hdf5_fail("write", name, file->path.text);
    wm_hdf5_release(dataset);
    wm_hdf5_release(type);
    return status;
}

wm_status wm_output_text(wm_output_file *file, const char *name, const char *text, size_t length) {
    return put_strings(file, name, text, length, NULL);
}

wm_status wm_output_texts(wm_output_file *file, const char *name, const char *const *texts, size_t count) {
    size_t width = 1;
    for (size_t index = 0; index < count; index++)
        width = WM_MAX(width, strlen(texts[index]));
    char *padded = calloc(count + 1, width);
    WM_TRY_MEMORY(padded);
    for (size_t index = 0; index < count; index++)
        strncpy(padded + index * width, texts[index], width);
    const hsize_t size = count;
    const wm_status status = put_strings(file, name, padded, width, &size);
    free(padded);
    return status;
}
