// Finds the host's OpenCL devices and describes them.
#include "engine/device/limits.h"
#include "engine/device/opencl.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 32, MOST_DEVICES = 128, USUAL_GROUP = 256, LONGEST_NAME = 1024, MOST_AXES = 16 };
// From cl_khr_device_uuid, cl_khr_pci_bus_info and NVIDIA's and AMD's device_attribute_query.
enum { DEVICE_UUID = 0x106A, PCI_BUS_INFO = 0x410F };
enum { NVIDIA_CAPABILITY = 0x4000 };
enum { NVIDIA_BUS = 0x4008, NVIDIA_SLOT = 0x4009, NVIDIA_DOMAIN = 0x400A, AMD_TOPOLOGY = 0x4037 };

// Ranks may each see their own GPU as number 0, so the index is the last resort. All answers count, since the
// parts of a divided card share an address, and some cards share a UUID.
static uint64_t identify_memory(cl_device_id id, const wm_device_info *info) {
    if (!info->is_gpu || info->shares_host_memory)
        return 0;
    static const struct {
        cl_device_info key;
        size_t size, unused; // the bytes of the answer, and those at its start that say nothing
    } queries[] = {{DEVICE_UUID, 16, 0}, {PCI_BUS_INFO, 16, 0}, {NVIDIA_BUS, 4, 0},
                   {NVIDIA_SLOT, 4, 0},  {NVIDIA_DOMAIN, 4, 0}, {AMD_TOPOLOGY, 24, 21}};
    cl_uint answers[WM_COUNT(queries)][6] = {{0}};
    bool is_known = false;
    for (size_t index = 0; index < WM_COUNT(queries); index++) {
        const bool answered =
            clGetDeviceInfo(id, queries[index].key, queries[index].size, answers[index], NULL) == CL_SUCCESS;
        memset(answers[index], 0, answered ? queries[index].unused : sizeof answers[index]);
        for (size_t word = 0; word < WM_COUNT(answers[index]); word++)
            is_known |= answers[index][word] != 0;
    }
    return is_known ? wm_hash_bytes(answers, sizeof answers)
                    : wm_hash_bytes(&info->index, sizeof info->index);
}

static void copy_trimmed(char *to, size_t size, const char *from) {
    from += strspn(from, " ");
    size_t length = strnlen(from, size - 1);
    while (length > 0 && from[length - 1] == ' ')
        length--;
    memcpy(to, from, length);
    to[length] = '\0';
}

static wm_status describe(cl_platform_id platform, cl_device_id id, wm_device_info *info) {
    char name[LONGEST_NAME] = "", driver[LONGEST_NAME] = "", platform_name[LONGEST_NAME] = "";
    cl_device_type type = 0;
    cl_bool unified = CL_FALSE;
    cl_uint double_lanes = 0;
    size_t longest_group[MOST_AXES] = {0};
    const struct {
        cl_device_info key;
        size_t size;
        void *value;
    } queries[] = {
        {CL_DEVICE_NAME, sizeof name, name},
        {CL_DRIVER_VERSION, sizeof driver, driver},
        {CL_DEVICE_TYPE, sizeof type, &type},
        {CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified},
        {CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE, sizeof double_lanes, &double_lanes},
        {CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT, sizeof info->float_lanes, &info->float_lanes},
        {CL_DEVICE_GLOBAL_MEM_SIZE, sizeof info->memory_bytes, &info->memory_bytes},
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof info->largest_buffer_bytes, &info->largest_buffer_bytes},
        {CL_DEVICE_LOCAL_MEM_SIZE, sizeof info->local_bytes, &info->local_bytes},
        {CL_DEVICE_MAX_COMPUTE_UNITS, sizeof info->compute_units, &info->compute_units},
        {CL_DEVICE_MAX_CLOCK_FREQUENCY, sizeof info->megahertz, &info->megahertz},
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof info->largest_group, &info->largest_group},
        {CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof longest_group, longest_group},
    };
    for (size_t index = 0; index < WM_COUNT(queries); index++)
        WM_TRY_OPENCL(
            NULL, clGetDeviceInfo(id, queries[index].key, queries[index].size, queries[index].value, NULL),
            "query the device", name);
    WM_TRY_OPENCL(NULL,
                  clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL),
                  "query the platform of", name);
    copy_trimmed(info->name, sizeof info->name, name);
    copy_trimmed(info->driver, sizeof info->driver, driver);
    copy_trimmed(info->platform, sizeof info->platform, platform_name);
    info->is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0;
    info->prefers_many_items = info->is_gpu || strstr(name, "llvmpipe");
    info->local_bytes = info->is_gpu ? info->local_bytes : WM_MIN(info->local_bytes, WM_MOST_LOCAL_BYTES);
    if (strstr(platform_name, "NVIDIA"))
        WM_TRY_OPENCL(NULL,
                      clGetDeviceInfo(id, NVIDIA_CAPABILITY, sizeof info->compute_capability,
                                      &info->compute_capability, NULL),
                      "query the device", name);
    info->has_double = double_lanes > 0;
    info->shares_host_memory = unified == CL_TRUE;
    info->float_lanes = info->is_gpu ? 1 : WM_MAX(info->float_lanes, 1);
    memcpy(info->longest_group, longest_group, sizeof info->longest_group);
    info->usual_group = WM_MIN(info->largest_group, (size_t)USUAL_GROUP);
    info->memory_identity = identify_memory(id, info);
    info->sharers = 1;
    return WM_OK;
}

typedef WM_LIST(wm_device_info) device_list;

static wm_status add_platform(device_list *list, cl_platform_id platform) {
    cl_device_id ids[MOST_DEVICES];
    cl_uint count = 0;
    // A driver without its hardware must not hide the others.
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count) != CL_SUCCESS)
        return WM_OK;
    for (cl_uint index = 0; index < count && index < MOST_DEVICES; index++) {
        wm_device_info info = {.handle = ids[index], .index = (int)list->count};
        WM_TRY(describe(platform, ids[index], &info));
        WM_APPEND(list, info);
    }
    return WM_OK;
}

static bool is_pocl(cl_platform_id platform) {
    char name[LONGEST_NAME] = "";
    return clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL) == CL_SUCCESS &&
           strstr(name, WM_POCL_NAME);
}

// PoCL shows no device if it cannot make the folder of its cache.
static wm_status blame_pocl_cache(void) {
    const char *given = getenv("POCL_CACHE_DIR"), *caches = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char usual[PATH_MAX];
    if (caches && *caches != '\0')
        snprintf(usual, sizeof usual, "%s/pocl/kcache", caches);
    else
        snprintf(usual, sizeof usual, "%s%s/pocl/kcache", home ? home : "/tmp", home ? "/.cache" : "");
    return wm_fail("PoCL is installed, but shows no OpenCL device; it must be able to write to its cache "
                   "folder %s, and POCL_CACHE_DIR chooses another",
                   given ? given : usual);
}

static wm_status discover(device_list *list) {
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    if (clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) != CL_SUCCESS)
        count = 0;
    for (cl_uint index = 0; index < count && index < MOST_PLATFORMS; index++)
        WM_TRY(add_platform(list, platforms[index]));
    for (cl_uint index = 0; list->count == 0 && index < count && index < MOST_PLATFORMS; index++)
        if (is_pocl(platforms[index]))
            return blame_pocl_cache();
    if (list->count == 0)
        return wm_fail("no OpenCL device found; install your GPU's OpenCL driver, or PoCL to run on the CPU "
                       "(Debian and Ubuntu: pocl-opencl-icd)");
    return WM_OK;
}

wm_status wm_device_list(wm_device_info **infos, size_t *count) {
    device_list list = {0};
    const wm_status status = discover(&list);
    if (status != WM_OK)
        free(list.items);
    *infos = status == WM_OK ? list.items : NULL;
    *count = status == WM_OK ? list.count : 0;
    return status;
}
