// Kernels and their launches.
#include "engine/device/limits.h"
#include "engine/device/seat.h"

#include <stdlib.h>
#include <string.h>

// A launch is cheaper than most kernels, so a host that never waits would queue work without bound, and
// notice a stop request late. So it marks the queue at this interval, and waits for the mark before.
enum { LAUNCHES_PER_MARK = 256 };
// NVIDIA's limit, which a merged launch must keep to.
enum { MOST_GROUPS_ALONG_Z = 65535 };

struct wm_kernel {
    wm_device *device;
    cl_kernel handle;
    wm_arena arena;
    const char *name;
    size_t usual_group[3], largest_group;
    bool requires_group;
    wm_parameter *parameters;
    cl_uint parameter_count;
    wm_parameter **by_name; // an open hash table, at most a quarter full
    size_t slot_count;      // a power of two
    uint64_t launches;
    wm_merged_kernel merged;
};

static wm_parameter **find_slot(const wm_kernel *kernel, const char *name) {
    size_t slot = wm_hash_bytes(name, strlen(name)) & (kernel->slot_count - 1);
    while (kernel->by_name[slot] && strcmp(kernel->by_name[slot]->name, name) != 0)
        slot = (slot + 1) & (kernel->slot_count - 1);
    return &kernel->by_name[slot];
}

static wm_status read_parameters(const wm_program *program, wm_kernel *kernel) {
    cl_uint count = 0;
    WM_TRY_OPENCL(kernel->device,
                  clGetKernelInfo(kernel->handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL),
                  "query kernel", kernel->name);
    kernel->slot_count = 4;
    while (kernel->slot_count < 4 * (size_t)count)
        kernel->slot_count *= 2;
    WM_TAKE(&kernel->arena, kernel->parameters, count);
    WM_TAKE(&kernel->arena, kernel->by_name, kernel->slot_count);
    kernel->parameter_count = count;
    for (cl_uint index = 0; index < count; index++) {
        wm_parameter *parameter = &kernel->parameters[index];
        WM_TRY_CONTEXT(wm_parameter_describe(program, kernel->handle, index, parameter), "kernel '%s'",
                       kernel->name);
        *find_slot(kernel, parameter->name) = parameter;
    }
    return WM_OK;
}

static wm_status read_groups(wm_kernel *kernel) {
    const wm_device *device = kernel->device;
    WM_TRY_OPENCL(device,
                  clGetKernelWorkGroupInfo(kernel->handle, device->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                           sizeof kernel->usual_group, kernel->usual_group, NULL),
                  "query kernel", kernel->name);
    WM_TRY_OPENCL(device,
                  clGetKernelWorkGroupInfo(kernel->handle, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                           sizeof kernel->largest_group, &kernel->largest_group, NULL),
                  "query kernel", kernel->name);
    kernel->largest_group = WM_MAX(kernel->largest_group, 1);
    kernel->requires_group = kernel->usual_group[0] > 0;
    if (!kernel->requires_group)
        kernel->usual_group[0] = device->info.usual_group;
    return WM_OK;
}

size_t wm_kernel_largest_group(const wm_kernel *kernel) {
    return kernel->largest_group;
}

cl_kernel wm_kernel_handle(const wm_kernel *kernel) {
    return kernel->handle;
}

// Halving keeps the usual group a divisor of the size that callers pad to.
static void fit_group(const wm_kernel *kernel, const size_t wanted[3], size_t group[3]) {
    for (int axis = 0; axis < 3; axis++)
        for (group[axis] = WM_MAX(wanted[axis], 1);
             group[axis] > WM_MAX(kernel->device->info.longest_group[axis], 1);)
            group[axis] /= 2;
    // The first axis goes last, since neighbours along it load together. NVIDIA's driver may report fewer
    // items than a kernel was compiled for.
    for (int axis = 2; axis >= 0 && !kernel->requires_group; axis--)
        while (group[axis] > 1 && group[0] * group[1] * group[2] > kernel->largest_group)
            group[axis] /= 2;
}

static wm_status create_kernel(const wm_program *program, const char *name, wm_kernel *kernel) {
    kernel->device = program->device;
    WM_COPY(&kernel->arena, kernel->name, name, strlen(name) + 1);
    cl_int code = CL_SUCCESS;
    kernel->handle = clCreateKernel(program->handle, name, &code);
    if (code == CL_INVALID_KERNEL_NAME)
        return wm_fail("program '%s' has no kernel '%s'", program->name, name);
    WM_TRY_OPENCL(kernel->device, code, "create kernel", name);
    WM_TRY(read_groups(kernel));
    kernel->merged = wm_program_find_merged(program, name);
    WM_TRY(read_parameters(program, kernel));
    WM_TRY_CONTEXT(
        wm_limits_check_kernel(kernel->device, kernel->handle, kernel->parameters, kernel->parameter_count),
        "kernel '%s'", name);
    return WM_OK;
}

wm_status wm_program_kernel(wm_program *program, const char *name, wm_kernel **kernel) {
    for (size_t index = 0; index < program->kernels.count; index++) {
        *kernel = program->kernels.items[index];
        if (strcmp((*kernel)->name, name) == 0)
            return WM_OK;
    }
    *kernel = NULL;
    WM_TRY(wm_program_wait(program));
    WM_RESERVE(&program->kernels, program->kernels.count + 1);
    wm_kernel *fresh = calloc(1, sizeof *fresh);
    WM_TRY_MEMORY(fresh);
    const wm_status status = create_kernel(program, name, fresh);
    if (status == WM_OK)
        *kernel = program->kernels.items[program->kernels.count++] = fresh;
    else
        wm_kernel_destroy(fresh);
    return status;
}

void wm_kernel_destroy(wm_kernel *kernel) {
    for (cl_uint index = 0; index < kernel->parameter_count; index++)
        free(kernel->parameters[index].held);
    if (kernel->handle)
        clReleaseKernel(kernel->handle);
    wm_arena_free(&kernel->arena);
    free(kernel);
}

static wm_status bind_arguments(wm_kernel *kernel, const wm_argument *arguments, size_t count) {
    const uint64_t launch = ++kernel->launches;
    for (size_t index = 0; index < count; index++) {
        const wm_argument *argument = &arguments[index];
        wm_parameter *parameter = *find_slot(kernel, argument->name);
        if (argument->optional && (!parameter || parameter->launch == launch))
            continue;
        if (!parameter)
            return wm_fail("there is no parameter '%s'", argument->name);
        if (parameter->launch == launch)
            return wm_fail("parameter '%s' is given twice", argument->name);
        parameter->launch = launch;
        WM_TRY(wm_parameter_bind(kernel->device, parameter, argument));
    }
    for (cl_uint index = 0; index < kernel->parameter_count; index++)
        if (kernel->parameters[index].launch != launch)
            return wm_fail("parameter '%s' is not given", kernel->parameters[index].name);
    return wm_limits_check_arguments(kernel->device, kernel->parameters, kernel->parameter_count);
}

static wm_status bound_queue(wm_device *device) {
    if (++device->launches % LAUNCHES_PER_MARK != 0)
        return WM_OK;
    cl_event earlier = device->mark;
    device->mark = NULL;
    cl_int code = clEnqueueMarkerWithWaitList(device->queue, 0, NULL, &device->mark);
    if (earlier) {
        if (code == CL_SUCCESS)
            code = clWaitForEvents(1, &earlier);
        clReleaseEvent(earlier);
    }
    return wm_opencl_status(device, code, "finish queued work", NULL);
}

static wm_status prepare_lone_launch(const wm_kernel *kernel) {
    kernel->device->seat->lone_launches++;
    for (cl_uint index = 0; index < kernel->parameter_count; index++)
        WM_TRY(wm_parameter_send(kernel->device, &kernel->parameters[index]));
    return wm_seat_drain(kernel->device->seat);
}

wm_status wm_kernel_launch(wm_kernel *kernel, wm_range range, const wm_argument *arguments, size_t count) {
    WM_TRY_CONTEXT(bind_arguments(kernel, arguments, count), "kernel '%s'", kernel->name);
    if (range.items[0] == 0)
        return WM_OK;
    size_t items[3], group[3];
    fit_group(kernel, range.group[0] > 0 ? range.group : kernel->usual_group, group);
    for (int axis = 0; axis < 3; axis++)
        items[axis] = wm_round_up(WM_MAX(range.items[axis], 1), group[axis]);
    wm_device *device = kernel->device;
    if (wm_device_records(device) && group[0] * group[1] * group[2] <= kernel->merged.largest_group &&
        items[2] / group[2] * device->seat->pool->seat_count <= MOST_GROUPS_ALONG_Z)
        return wm_seat_record_launch(device->seat, kernel->merged.handle, items, group, kernel->parameters,
                                     kernel->parameter_count);
    WM_TRY(device->seat ? prepare_lone_launch(kernel) : wm_device_take_turn(device));
    WM_TRY_OPENCL(device,
                  clEnqueueNDRangeKernel(device->queue, kernel->handle, 3, NULL, items, group, 0, NULL,
                                         wm_profile_event(device, kernel->name)),
                  "launch kernel", kernel->name);
    return bound_queue(device);
}
