// Programs specialised at run time, and launches whose arguments are bound by name and checked for type.
#pragma once

#include "engine/device/buffer.h"

typedef struct wm_program wm_program;
typedef struct wm_kernel wm_kernel;

// Appends an embedded file, such as "sph/step/pass.cl", behind a #line directive.
wm_status wm_source_append(wm_text *source, const char *path);
// The same for a list that ends with NULL.
wm_status wm_source_append_all(wm_text *source, const char *const *paths);
#define WM_APPEND_SOURCES(source, ...)                                                                       \
    wm_source_append_all((source), (const char *const[]){__VA_ARGS__, NULL})

// Defines CONSTANTS_SPACE for a buffer of `count` reals that kernels only read: __constant, if every device
// has room for it there.
void wm_source_place_constants(wm_text *source, size_t count, wm_type precision);

// Builds `source` behind kernels/primitives/prelude.cl, which turns contraction off and defines `real`,
// `real2` to `real16`, REAL(literal) and REAL_IS_DOUBLE (0 or 1) for `precision`. It asks to flush denormals.
// The device owns the program, and gives the same one for the same source. A line "#define REGISTER_LIMIT
// 128" caps the registers of a work item, where the driver can.
wm_status wm_program_build(wm_device *device, const char *name, const wm_text *source, wm_type precision,
                           wm_program **program);
// The same, but it builds in the background, beside other programs and the caller's work. The first
// wm_program_kernel waits for it and reports a failure.
wm_status wm_program_start(wm_device *device, const char *name, const wm_text *source, wm_type precision,
                           wm_program **program);
// The program owns the kernel.
wm_status wm_program_kernel(wm_program *program, const char *name, wm_kernel **kernel);

typedef enum wm_argument_kind {
    WM_ARGUMENT_BUFFER,   // element types must match; WM_BYTES goes with any pointer, and any buffer with a
                          // struct
    WM_ARGUMENT_UNSIGNED, // for any integer parameter that can hold the value
    WM_ARGUMENT_SIGNED,
    WM_ARGUMENT_REAL,  // for `real`, `float` or `double`
    WM_ARGUMENT_VALUE, // the bytes of a struct or vector passed by value
} wm_argument_kind;

typedef struct wm_argument {
    const char *name;
    wm_argument_kind kind;
    const wm_buffer *buffer; // NULL gives a null pointer
    uint64_t unsigned_value;
    int64_t signed_value;
    double real_value;
    const void *bytes;
    size_t size;
    bool optional; // the kernel need not have this parameter, and an earlier argument overrides it
} wm_argument;

#define WM_BUFFER(key, value) ((wm_argument){.name = (key), .kind = WM_ARGUMENT_BUFFER, .buffer = (value)})
#define WM_UNSIGNED(key, value)                                                                              \
    ((wm_argument){.name = (key), .kind = WM_ARGUMENT_UNSIGNED, .unsigned_value = (uint64_t)(value)})
#define WM_SIGNED(key, value)                                                                                \
    ((wm_argument){.name = (key), .kind = WM_ARGUMENT_SIGNED, .signed_value = (int64_t)(value)})
#define WM_REAL(key, value) ((wm_argument){.name = (key), .kind = WM_ARGUMENT_REAL, .real_value = (value)})
#define WM_VALUE(key, pointer, length)                                                                       \
    ((wm_argument){.name = (key), .kind = WM_ARGUMENT_VALUE, .bytes = (pointer), .size = (length)})

// `items` is rounded up to whole groups, so kernels guard or pad. A 0 on a later axis means 1.
// With group[0] == 0 the device's usual one-dimensional group is used. With items[0] == 0 nothing runs.
// A group that the device or the kernel does not allow is halved until it fits.
typedef struct wm_range {
    size_t items[3];
    size_t group[3];
} wm_range;

static inline wm_range wm_range_of(size_t items) {
    return (wm_range){.items = {items}};
}

// Queues the kernel. Every parameter must be named exactly once, in any order. It fails if the kernel or
// its arguments go beyond what engine/device/limits.h allows.
wm_status wm_kernel_launch(wm_kernel *kernel, wm_range range, const wm_argument *arguments, size_t count);

#define WM_LAUNCH(kernel, range, ...)                                                                        \
    wm_kernel_launch((kernel), (range), (const wm_argument[]){__VA_ARGS__},                                  \
                     sizeof((const wm_argument[]){__VA_ARGS__}) / sizeof(wm_argument))
