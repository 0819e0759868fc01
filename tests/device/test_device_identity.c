// Ranks that each see their own GPU as number 0, with the host's first device in the part of that GPU.
#include "engine/device/device.h"
#include "tests/support/suite.h"

#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

// The keys and layouts are those of CL/cl_ext.h.
typedef struct extension {
    cl_device_info key;
    size_t size, telling_byte;
} extension;

static const extension uuid = {0x106A, 16, 15}, pci_bus_info = {0x410F, 16, 4}, nvidia_bus = {0x4008, 4, 0},
                       amd_topology = {0x4037, 24, 21};

static struct {
    const extension *shared, *own;
    unsigned char number, litter;
} card;

static cl_int answer(const extension *asked, unsigned char number, size_t size, unsigned char *value) {
    if (size < asked->size)
        return CL_INVALID_VALUE;
    memset(value, 0, asked->size);
    if (asked == &amd_topology)
        memset(value + sizeof(cl_uint), card.litter++, asked->telling_byte - sizeof(cl_uint));
    value[asked->telling_byte] = number;
    return CL_SUCCESS;
}

// Takes the place of the loader's.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
cl_int clGetDeviceInfo(cl_device_id id, cl_device_info key, size_t size, void *value, size_t *used) {
    if (key == card.own->key)
        return answer(card.own, card.number, size, value);
    if (card.shared && key == card.shared->key)
        return answer(card.shared, 1, size, value);
    if (key > CL_DEVICE_PRINTF_BUFFER_SIZE)
        return CL_INVALID_VALUE;
    cl_int (*real)(cl_device_id, cl_device_info, size_t, void *, size_t *) = NULL;
    *(void **)&real = dlsym(RTLD_NEXT, "clGetDeviceInfo");
    const cl_int code = real(id, key, size, value, used);
    if (key == CL_DEVICE_TYPE)
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    if (key == CL_DEVICE_HOST_UNIFIED_MEMORY)
        *(cl_bool *)value = CL_FALSE;
    return code;
}

static uint64_t identity_of(const extension *shared, const extension *own, unsigned char number) {
    card.shared = shared;
    card.own = own;
    card.number = number;
    wm_device_info *infos = NULL;
    size_t count = 0;
    REQUIRE_OK(wm_device_list(&infos, &count));
    const uint64_t identity = infos[0].memory_identity;
    free(infos);
    return identity;
}

static void identical_gpus_are_told_apart(void) {
    const extension *const drivers[][2] = {{NULL, &uuid},          {NULL, &pci_bus_info},
                                           {NULL, &nvidia_bus},    {NULL, &amd_topology},
                                           {&uuid, &amd_topology}, {&nvidia_bus, &uuid}};
    for (size_t index = 0; index < WM_COUNT(drivers); index++) {
        const uint64_t first = identity_of(drivers[index][0], drivers[index][1], 3);
        CHECK(first == identity_of(drivers[index][0], drivers[index][1], 3));
        CHECK(first != identity_of(drivers[index][0], drivers[index][1], 4));
    }
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(identical_gpus_are_told_apart)};
    return RUN_TESTS(argc, argv, tests);
}
