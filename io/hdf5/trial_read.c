#include "io/hdf5/trial_read.h"

#include "io/files/files.h"
#include "io/files/seal.h"
#include "io/hdf5/outside_data.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    HEAD_BYTES = 2 * WM_SEAL_BYTES,
    LARGEST_READ = 256 << 20,
    LEAST_SECONDS = 5,
    BYTES_PER_SECOND = 1 << 20
};

typedef enum verdict { DAMAGED, SOUND, TOO_NEW } verdict;

// The superblock comes first or after a seal, and has checksums from its version 2 on.
static bool has_checksums(const unsigned char *head, size_t size) {
    static const char signature[] = "\211HDF\r\n\032\n";
    const size_t length = strlen(signature);
    for (size_t start = 0; start <= WM_SEAL_BYTES && start + length < size; start += WM_SEAL_BYTES)
        if (memcmp(head + start, signature, length) == 0)
            return head[start + length] >= 2;
    return false;
}

static bool is_ours(const char *path, hid_t access) {
    WM_SCOPED(wm_hdf5_release) const hid_t file = H5Fopen(path, H5F_ACC_RDONLY, access);
    return file >= 0 && H5Aexists(file, WM_FORMAT_ATTRIBUTE) > 0;
}

// Converting a number whose bits lie outside its bytes overruns the library's stack.
static bool is_sound_number(hid_t type) {
    const size_t bits = 8 * H5Tget_size(type), used = H5Tget_precision(type) + (size_t)H5Tget_offset(type);
    size_t sign = 0, exponent = 0, exponent_bits = 0, mantissa = 0, mantissa_bits = 0;
    if (H5Tget_class(type) == H5T_FLOAT)
        H5Tget_fields(type, &sign, &exponent, &exponent_bits, &mantissa, &mantissa_bits);
    return bits <= 128 && used <= bits && sign < bits && exponent + exponent_bits <= bits &&
           mantissa + mantissa_bits <= bits;
}

// The child's memory and identifiers end with it, so only what is large is released.
static herr_t read_item(hid_t item, hid_t type, hid_t space) {
    const bool is_number = H5Tget_class(type) == H5T_INTEGER || H5Tget_class(type) == H5T_FLOAT;
    if (is_number && !is_sound_number(type))
        return -1;
    const hid_t wanted = is_number ? H5T_NATIVE_DOUBLE : H5Tget_native_type(type, H5T_DIR_ASCEND);
    const double bytes = (double)H5Sget_simple_extent_npoints(space) * (double)H5Tget_size(wanted);
    void *values = bytes > 0 && bytes <= LARGEST_READ ? calloc((size_t)bytes, 1) : NULL;
    if (values && H5Iget_type(item) == H5I_ATTR)
        H5Aread(item, wanted, values);
    else if (values)
        H5Dread(item, wanted, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    free(values);
    return 0;
}

static herr_t read_attribute(hid_t object, const char *name, const H5A_info_t *facts, void *unused) {
    (void)facts, (void)unused;
    WM_SCOPED(wm_hdf5_release) const hid_t attribute = H5Aopen(object, name, H5P_DEFAULT);
    return read_item(attribute, H5Aget_type(attribute), H5Aget_space(attribute));
}

static herr_t read_object(hid_t root, const char *name, const H5L_info_t *link, void *unused) {
    if (link && link->type != H5L_TYPE_HARD)
        return 0;
    WM_SCOPED(wm_hdf5_release) const hid_t object = H5Oopen(root, name, H5P_DEFAULT);
    herr_t result = H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_INC, NULL, read_attribute, unused);
    if (result >= 0 && H5Iget_type(object) == H5I_DATASET && !wm_hdf5_values_are_outside(object))
        result = read_item(object, H5Dget_type(object), H5Dget_space(object));
    return result;
}

static herr_t note_version_error(unsigned depth, const H5E_error2_t *error, void *has_met) {
    (void)depth;
    *(bool *)has_met |= error->min_num == H5E_VERSION || (error->desc && strstr(error->desc, "version"));
    return 0;
}

static herr_t watch_errors(hid_t stack, void *has_met_version) {
    return H5Ewalk2(stack, H5E_WALK_UPWARD, note_version_error, has_met_version);
}

// Writes its verdict to `report`, unless it crashes.
static _Noreturn void read_as_child(const char *path, hid_t access, size_t size, int report) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGABRT};
    for (size_t index = 0; index < WM_COUNT(faults); index++)
        signal(faults[index], SIG_DFL);
    const rlim_t seconds = LEAST_SECONDS + size / BYTES_PER_SECOND;
    setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    bool has_met_version = false;
    H5Eset_auto2(H5E_DEFAULT, watch_errors, &has_met_version);
    const hid_t file = H5Fopen(path, H5F_ACC_RDONLY, access);
    const bool is_sound = file < 0 || (read_object(file, "/", NULL, NULL) >= 0 &&
                                       H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, read_object, NULL) >= 0 &&
                                       H5Fclose(file) >= 0);
    const verdict found = has_met_version && (file < 0 || !is_sound) ? TOO_NEW : is_sound ? SOUND : DAMAGED;
    _Exit(write(report, &found, sizeof found) == sizeof found ? EXIT_SUCCESS : EXIT_FAILURE);
}

// A damaged version number looks like one from the future.
static wm_status refuse_as_new(const char *name) {
    return wm_refuse(
        "cannot read %s: its format may be too new for HDF5 %d.%d.%d, which this program uses, or else it "
        "is damaged; save it in the default format, as h5py does without libver='latest', or build "
        "Wavemote with a newer HDF5",
        name, H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE);
}

// The answer comes through a pipe, since a calling program may reap children itself.
static wm_status ask_child(const char *name, const char *path, hid_t access, size_t size) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return wm_fail_file("check", name);
    const pid_t child = fork();
    if (child == 0)
        read_as_child(path, access, size, ends[1]);
    const wm_status forked = child > 0 ? WM_OK : wm_fail_file("check", name);
    close(ends[1]);
    verdict found = DAMAGED;
    if (TEMP_FAILURE_RETRY(read(ends[0], &found, sizeof found)) != sizeof found)
        found = DAMAGED;
    close(ends[0]);
    WM_TRY(forked);
    TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    if (found == TOO_NEW)
        return refuse_as_new(name);
    return found == SOUND ? WM_OK : wm_refuse("cannot read %s: its structure is damaged", name);
}

wm_status wm_hdf5_trial_read(const char *name, const char *path, hid_t access, const void *bytes,
                             size_t size) {
    unsigned char head[HEAD_BYTES] = {0};
    FILE *file = bytes ? NULL : fopen(path, "rb");
    if (file) {
        struct stat facts;
        size = fread(head, 1, sizeof head, file);
        size = fstat(fileno(file), &facts) == 0 ? WM_MAX(size, (size_t)facts.st_size) : size;
        fclose(file);
    }
    if (has_checksums(bytes ? bytes : head, size) && is_ours(path, access))
        return WM_OK;
    return ask_child(name, path, access, size);
}
