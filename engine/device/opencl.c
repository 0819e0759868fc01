#include "engine/device/opencl.h"
#include "engine/util/number_text.h"
#include "engine/util/scoped.h"

#define NAMED(code)                                                                                          \
    { code, #code }

static const struct {
    cl_int code;
    const char *name;
} error_names[] = {
    NAMED(CL_DEVICE_NOT_AVAILABLE),
    NAMED(CL_COMPILER_NOT_AVAILABLE),
    NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    NAMED(CL_OUT_OF_RESOURCES),
    NAMED(CL_OUT_OF_HOST_MEMORY),
    NAMED(CL_MEM_COPY_OVERLAP),
    NAMED(CL_BUILD_PROGRAM_FAILURE),
    NAMED(CL_MAP_FAILURE),
    NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    NAMED(CL_KERNEL_ARG_INFO_NOT_AVAILABLE),
    NAMED(CL_INVALID_VALUE),
    NAMED(CL_INVALID_DEVICE),
    NAMED(CL_INVALID_CONTEXT),
    NAMED(CL_INVALID_COMMAND_QUEUE),
    NAMED(CL_INVALID_MEM_OBJECT),
    NAMED(CL_INVALID_BINARY),
    NAMED(CL_INVALID_BUILD_OPTIONS),
    NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
    NAMED(CL_INVALID_KERNEL_NAME),
    NAMED(CL_INVALID_ARG_VALUE),
    NAMED(CL_INVALID_ARG_SIZE),
    NAMED(CL_INVALID_KERNEL_ARGS),
    NAMED(CL_INVALID_WORK_GROUP_SIZE),
    NAMED(CL_INVALID_WORK_ITEM_SIZE),
    NAMED(CL_INVALID_EVENT),
    NAMED(CL_INVALID_OPERATION),
    NAMED(CL_INVALID_BUFFER_SIZE),
    NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
};

void wm_opencl_set_error(const wm_device *device, cl_int code, const char *action, const char *subject) {
    WM_SCOPED(wm_text_free) wm_text text = {0};
    wm_text_print(&text, "cannot %s", action);
    if (subject)
        wm_text_print(&text, " '%s'", subject);
    if (device)
        wm_text_print(&text, " on %s", device->info.name);
    wm_text_print(&text, ": OpenCL error %d", code);
    for (size_t index = 0; index < WM_COUNT(error_names); index++)
        if (error_names[index].code == code)
            wm_text_print(&text, " (%s)", error_names[index].name);
    // Drivers allocate at first use, so a full device shows in whatever call comes next.
    if (device && code == CL_MEM_OBJECT_ALLOCATION_FAILURE)
        wm_text_print(&text, "; the device is out of memory, with %s in this partition's buffers",
                      wm_bytes_format((double)device->held_bytes).characters);
    wm_error_set((wm_location){0}, "%s", text.out_of_memory ? "out of host memory" : wm_text_string(&text));
}
