// Errors. A function returns a status; the message of the last failure is kept per thread.
#pragma once

#include <stddef.h>

#define WM_PRINTF(format_index, first_index) __attribute__((format(printf, format_index, first_index)))
#define WM_COUNT(array) (sizeof(array) / sizeof((array)[0]))

// The values are the program's exit statuses.
typedef enum wm_status { WM_OK = 0, WM_FAILED = 1, WM_BAD_INPUT = 2 } wm_status;

// A place in an input file. Lines and columns count from 1; 0 or NULL means unknown.
typedef struct wm_location {
    const char *file;
    int line;
    int column;
} wm_location;

enum { WM_MESSAGE_SIZE = 8192 };

// Writes "case.yaml:12:5: SEVERITY: ".
void wm_location_label(wm_location where, const char *severity, char *label, size_t size);

void wm_error_set(wm_location where, const char *format, ...) WM_PRINTF(2, 3);
// Puts "CONTEXT: " before the cause of the last failure.
void wm_error_add_context(const char *format, ...) WM_PRINTF(1, 2);
// The whole line for the user: "case.yaml:12:5: error: CAUSE", or "error: CAUSE".
const char *wm_error_message(void);
// The cause alone.
const char *wm_error_cause(void);
// Takes over a line that wm_error_message gave elsewhere, such as on another rank.
void wm_error_adopt(const char *message);

// Gives a failure this place, and passes its status on.
static inline wm_status wm_error_place(wm_status status, wm_location where) {
    if (status != WM_OK)
        wm_error_set(where, "%s", wm_error_cause());
    return status;
}

// Record a failure and give its status: `return wm_fail("...")`. Macros, so that analysers see the value.
#define wm_fail(...) (wm_error_set((wm_location){0}, __VA_ARGS__), WM_FAILED)
#define wm_refuse(...) (wm_error_set((wm_location){0}, __VA_ARGS__), WM_BAD_INPUT)
#define wm_refuse_at(where, ...) (wm_error_set((where), __VA_ARGS__), WM_BAD_INPUT)

#define WM_TRY(call)                                                                                         \
    do {                                                                                                     \
        const wm_status wm_try_status = (call);                                                              \
        if (wm_try_status != WM_OK)                                                                          \
            return wm_try_status;                                                                            \
    } while (0)

#define WM_TRY_CONTEXT(call, ...)                                                                            \
    do {                                                                                                     \
        const wm_status wm_try_status = (call);                                                              \
        if (wm_try_status != WM_OK) {                                                                        \
            wm_error_add_context(__VA_ARGS__);                                                               \
            return wm_try_status;                                                                            \
        }                                                                                                    \
    } while (0)

// Returns from the caller if an allocation gave NULL.
#define WM_TRY_MEMORY(pointer)                                                                               \
    do {                                                                                                     \
        if ((pointer) == NULL)                                                                               \
            return wm_fail("out of host memory");                                                            \
    } while (0)
