#include "engine/device/seat.h"

#include <stdlib.h>
#include <string.h>

static pthread_mutex_t turn_lock = PTHREAD_MUTEX_INITIALIZER;
static wm_device *has_turn;

wm_status wm_device_take_turn(wm_device *device) {
    if (!device->is_pocl || device->seat)
        return WM_OK;
    pthread_mutex_lock(&turn_lock);
    const wm_status status = has_turn && has_turn != device ? wm_device_finish(has_turn) : WM_OK;
    has_turn = device;
    pthread_mutex_unlock(&turn_lock);
    return status;
}

static void give_up_turn(const wm_device *device) {
    pthread_mutex_lock(&turn_lock);
    has_turn = has_turn == device ? NULL : has_turn;
    pthread_mutex_unlock(&turn_lock);
}

static wm_status select_device(const char *specification, int host_rank, int host_ranks, wm_device *device) {
    wm_device_info *infos = NULL;
    size_t count = 0, chosen = 0;
    int sharers = 1;
    WM_TRY(wm_device_list(&infos, &count));
    const wm_status status =
        wm_device_choose(infos, count, specification, host_rank, host_ranks, &chosen, &sharers);
    device->info = infos[chosen];
    device->info.sharers = sharers;
    device->id = device->info.handle;
    device->is_pocl = !device->info.is_gpu && strstr(device->info.platform, WM_POCL_NAME);
    free(infos);
    return status;
}

static cl_int create_queues(wm_device *device, cl_command_queue_properties properties) {
    cl_command_queue *queues[] = {&device->queue, &device->side_queue};
    for (size_t index = 0; index < WM_COUNT(queues); index++) {
        cl_int code = CL_SUCCESS;
        cl_command_queue queue = clCreateCommandQueue(device->context, device->id, properties, &code);
        if (code != CL_SUCCESS)
            return code;
        if (*queues[index])
            clReleaseCommandQueue(*queues[index]);
        *queues[index] = queue;
    }
    return CL_SUCCESS;
}

wm_status wm_device_create_queues(wm_device *device, cl_command_queue_properties properties) {
    return wm_opencl_status(device, create_queues(device, properties), "create a queue", NULL);
}

static void *create_context(void *context) {
    wm_device *device = context;
    device->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, &device->opening_code);
    if (device->opening_code == CL_SUCCESS)
        device->opening_code = create_queues(device, 0);
    return NULL;
}

static void join_opener(wm_device *device) {
    if (!device->is_opening)
        return;
    pthread_mutex_lock(&device->opening_lock);
    if (device->is_opening)
        pthread_join(device->opener, NULL);
    device->is_opening = false;
    pthread_mutex_unlock(&device->opening_lock);
}

wm_status wm_device_await(wm_device *device) {
    join_opener(device);
    return wm_opencl_status(device, device->opening_code, "create a context", NULL);
}

static wm_status start_context(wm_device *device) {
    device->opening_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    device->is_opening =
        wm_device_takes_threads(device) && pthread_create(&device->opener, NULL, create_context, device) == 0;
    if (device->is_opening)
        return WM_OK;
    create_context(device);
    return wm_device_await(device);
}

wm_status wm_device_open(const char *specification, int host_rank, int host_ranks, wm_device **device) {
    *device = calloc(1, sizeof **device);
    WM_TRY_MEMORY(*device);
    const char *poison = getenv("WAVEMOTE_POISON");
    (*device)->poisons = poison && strcmp(poison, "1") == 0;
    wm_status status = select_device(specification, host_rank, host_ranks, *device);
    if (status == WM_OK)
        status = start_context(*device);
    if (status != WM_OK) {
        wm_device_close(*device);
        *device = NULL;
    }
    return status;
}

static void release_context(const wm_device *device) {
    if (device->queue)
        clReleaseCommandQueue(device->queue);
    if (device->side_queue)
        clReleaseCommandQueue(device->side_queue);
    if (device->context)
        clReleaseContext(device->context);
}

void wm_device_close(wm_device *device) {
    if (!device)
        return;
    join_opener(device);
    if (device->queue)
        clFinish(device->queue);
    give_up_turn(device);
    if (device->mark)
        clReleaseEvent(device->mark);
    wm_profile_destroy(device);
    wm_primitives_destroy(device);
    for (size_t index = 0; index < device->programs.count; index++)
        wm_program_destroy(device->programs.items[index]);
    free(device->programs.items);
    free(device->expendables.items);
    if (!device->seat)
        release_context(device);
    free(device);
}

const wm_device_info *wm_device_describe(const wm_device *device) {
    return &device->info;
}

void wm_device_set_sharers(wm_device *device, int sharers) {
    device->info.sharers = sharers;
}

wm_status wm_device_require_precision(const wm_device_info *info, wm_type precision) {
    if (precision != WM_F32 && precision != WM_F64)
        return wm_fail("'%s' is not a precision", wm_type_name(precision));
    if (precision == WM_F64 && !info->has_double)
        return wm_refuse("%s has no double precision; use single precision, or choose another --device",
                         info->name);
    return WM_OK;
}

wm_status wm_device_flush(wm_device *device) {
    if (wm_device_records(device))
        return WM_OK;
    WM_TRY(wm_device_await(device));
    WM_TRY_OPENCL(device, clFlush(device->queue), "send queued work", NULL);
    return wm_opencl_status(device, clFlush(device->side_queue), "send queued transfers", NULL);
}

wm_status wm_device_finish(wm_device *device) {
    if (wm_device_records(device))
        return wm_seat_drain(device->seat);
    WM_TRY(wm_device_await(device));
    WM_TRY_OPENCL(device, clFinish(device->queue), "finish queued work", NULL);
    return wm_opencl_status(device, clFinish(device->side_queue), "finish queued transfers", NULL);
}

uint64_t wm_device_peak_bytes(const wm_device *device) {
    return device->peak_bytes;
}

uint64_t wm_device_planned_bytes(const wm_device *device) {
    return device->planned_bytes;
}

void wm_device_plan_bytes(wm_device *device, double bytes) {
    device->planned_bytes = WM_MAX(device->planned_bytes, (uint64_t)WM_MIN(bytes, 0x1p63));
}

void wm_device_reset_peak(wm_device *device) {
    device->planned_bytes = 0;
    device->peak_bytes = device->held_bytes;
}
