#include "tests/support/devices.h"

#include <stdlib.h>

const char *test_device_specification(void) {
    const char *specification = getenv("WAVEMOTE_TEST_DEVICE");
    return specification && *specification != '\0' ? specification : NULL;
}

wm_device *open_test_device(void) {
    wm_device *device = NULL;
    wm_device_prepare_process();
    REQUIRE_OK(wm_device_open(test_device_specification(), 0, 1, &device));
    return device;
}

wm_device *shared_test_device(void) {
    static wm_device *device;
    if (!device)
        device = open_test_device();
    return device;
}

wm_buffer *create_test_buffer(wm_device *device, wm_type type, size_t count, const void *values) {
    wm_buffer *buffer = NULL;
    REQUIRE_OK(wm_buffer_create(device, "test", type, count, &buffer));
    if (values)
        REQUIRE_OK(wm_buffer_write(buffer, 0, count, values));
    return buffer;
}

wm_kernel *build_test_kernel(wm_device *device, const char *source, wm_type precision, const char *name) {
    wm_text text = {0};
    wm_program *program = NULL;
    wm_kernel *kernel = NULL;
    wm_text_print(&text, "%s", source);
    const wm_status status = wm_program_build(device, "test", &text, precision, &program);
    wm_text_free(&text);
    REQUIRE_OK(status);
    REQUIRE_OK(wm_program_kernel(program, name, &kernel));
    return kernel;
}
