// Local memory and qualifiers are checked on PoCL alone: other compilers move private arrays to local memory
// if they have room, and need not report `const`.
#include "engine/device/limits.h"

wm_status wm_limits_check_kernel(const wm_device *device, cl_kernel kernel, const wm_parameter *parameters,
                                 size_t count) {
    size_t constants = 0;
    for (size_t index = 0; index < count; index++)
        constants += parameters[index].is_constant;
    if (constants > WM_MOST_CONSTANT_ARGUMENTS)
        return wm_fail("it has %zu __constant parameters, and OpenCL guarantees only %d", constants,
                       WM_MOST_CONSTANT_ARGUMENTS);
    cl_ulong local = 0;
    WM_TRY_OPENCL(
        device,
        clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local, &local, NULL),
        "ask for the local memory", NULL);
    if (device->is_pocl && local > WM_MOST_LOCAL_BYTES)
        return wm_fail("it takes %" PRIu64 " bytes of local memory, and OpenCL guarantees only %d",
                       (uint64_t)local, WM_MOST_LOCAL_BYTES);
    return WM_OK;
}

// A struct is taken to be aligned as its size allows, up to that of a vector of two longs.
static size_t alignment_of(const wm_parameter *parameter, size_t size) {
    const size_t largest_factor = size & -size;
    return parameter->element == WM_BYTES ? WM_MIN(largest_factor, 16) : largest_factor;
}

static wm_status check_sizes(const wm_parameter *parameters, size_t count) {
    size_t bytes = 0, constant_bytes = 0;
    for (const wm_parameter *parameter = parameters; parameter < parameters + count; parameter++) {
        const size_t size = parameter->is_pointer ? sizeof(cl_ulong) : parameter->held_size;
        bytes = wm_round_up(bytes, parameter->is_pointer ? size : alignment_of(parameter, size)) + size;
        if (parameter->is_constant && parameter->buffer)
            constant_bytes += parameter->buffer->count * wm_type_size(parameter->buffer->type);
    }
    if (bytes > WM_MOST_ARGUMENT_BYTES)
        return wm_fail("its arguments take %zu bytes, and OpenCL guarantees only %d", bytes,
                       WM_MOST_ARGUMENT_BYTES);
    if (constant_bytes > WM_MOST_CONSTANT_BYTES)
        return wm_fail("its __constant buffers take %zu bytes, and OpenCL guarantees only %d", constant_bytes,
                       WM_MOST_CONSTANT_BYTES);
    return WM_OK;
}

static wm_status check_aliases(const wm_parameter *parameters, size_t count) {
    for (const wm_parameter *one = parameters; one < parameters + count; one++)
        for (size_t index = 0; one->is_restrict && one->buffer && index < count; index++) {
            const wm_parameter *other = &parameters[index];
            if (other->buffer == one->buffer && other != one && (one->is_writable || other->is_writable))
                return wm_fail("parameter '%s' is restrict, but '%s' was given buffer '%s' too", one->name,
                               other->name, one->buffer->name);
        }
    return WM_OK;
}

wm_status wm_limits_check_arguments(const wm_device *device, const wm_parameter *parameters, size_t count) {
    WM_TRY(check_sizes(parameters, count));
    return device->is_pocl ? check_aliases(parameters, count) : WM_OK;
}
