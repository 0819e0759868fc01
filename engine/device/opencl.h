// The OpenCL objects behind devices, buffers and programs. Only this folder includes it.
#pragma once

#include "engine/device/kernel.h"
#include "engine/util/list.h"

#include <CL/cl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#define WM_POCL_NAME "Portable Computing Language"

typedef struct wm_profile wm_profile;
typedef struct wm_primitives wm_primitives;
typedef struct wm_seat wm_seat;

struct wm_device {
    wm_device_info info;
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
    cl_command_queue side_queue; // for transfers that run beside the kernels
    // A GPU's driver takes a tenth of a second over those three, so a thread makes them.
    pthread_t opener;
    pthread_mutex_t opening_lock;
    atomic_bool is_opening;
    cl_int opening_code;
    bool poisons;
    bool is_pocl; // on a CPU
    uint64_t held_bytes, peak_bytes, planned_bytes;
    uint64_t allocations, launches;
    cl_event mark; // the latest, which bounds how far the host runs ahead
    WM_LIST(wm_program *) programs;
    WM_LIST(wm_buffer *) expendables;
    wm_profile *profile;       // NULL while profiling is off
    wm_primitives *primitives; // NULL until their first use
    wm_seat *seat;             // if it is one of a pool, whose context and queue it borrows
};

struct wm_buffer {
    wm_device *device;
    cl_mem memory;
    size_t start;                      // its offset there: 0 unless that is a pool's
    cl_mem window;                     // its part of a pool, once a kernel has needed that by itself
    size_t mapped_first, mapped_count; // what a seat writes back at the unmapping
    uint64_t serial;                   // of the allocation, from 1. Unlike a handle, it is never used again
    wm_type type;
    size_t count;
    bool is_expendable;
    char name[64];
};

typedef struct wm_merged_kernel {
    char name[128];
    cl_kernel handle;
    size_t largest_group;
} wm_merged_kernel;

struct wm_program {
    wm_device *device;
    cl_program handle;
    wm_type precision;
    wm_text source;
    WM_LIST(wm_kernel *) kernels;
    char name[64];
    pthread_t builder;
    bool building;
    cl_int build_code;
    // A seat's program has only kernels of its own. The pool's device builds it, and a merged one beside it.
    wm_program *shared;
    bool wants_merging;
    wm_program *merged;
    WM_LIST(wm_merged_kernel) merged_kernels; // of a merged one; none if the driver cannot build it
};

// PoCL counts the users of a kernel's machine code wrongly, and aborts, if several queues run that kernel at
// once on ranges of different lengths. Its devices share the host's cores anyway, so a launch first waits for
// the device that launched last.
wm_status wm_device_take_turn(wm_device *device);

// Whether to open it and compile for it beside other work. PoCL would gain nothing, and Oclgrind crashes.
static inline bool wm_device_takes_threads(const wm_device *device) {
    return device->info.is_gpu && !strstr(device->info.platform, "Oclgrind");
}

// Waits for the context and the queues. Any thread may call it.
wm_status wm_device_await(wm_device *device);

// Replaces both queues, which must be idle.
wm_status wm_device_create_queues(wm_device *device, cl_command_queue_properties properties);

// Waits for the program's build, and reports its failure.
wm_status wm_program_wait(wm_program *program);

// Records that `action` failed on `subject`. `device` and `subject` may be NULL.
void wm_opencl_set_error(const wm_device *device, cl_int code, const char *action, const char *subject);

static inline wm_status wm_opencl_status(const wm_device *device, cl_int code, const char *action,
                                         const char *subject) {
    if (code == CL_SUCCESS)
        return WM_OK;
    wm_opencl_set_error(device, code, action, subject);
    return WM_FAILED;
}

#define WM_TRY_OPENCL(device, call, action, subject) WM_TRY(wm_opencl_status(device, call, action, subject))

wm_status wm_buffer_check_range(const wm_buffer *buffer, size_t first, size_t count);

// The most work-items in a group, as the driver reports it.
size_t wm_kernel_largest_group(const wm_kernel *kernel);

cl_kernel wm_kernel_handle(const wm_kernel *kernel);

void wm_program_destroy(wm_program *program);
void wm_kernel_destroy(wm_kernel *kernel);
void wm_primitives_destroy(wm_device *device);
void wm_profile_destroy(wm_device *device);

// Where the next command should leave its event: NULL while profiling is off. `label` outlives the device.
cl_event *wm_profile_event(wm_device *device, const char *label);
