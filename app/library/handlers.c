#include "app/library/handlers.h"

#include <stdbool.h>
#include <stddef.h>

// Without SIGFPE: PoCL needs its own handler for kernels that divide by zero.
static const int numbers[WM_KEPT_HANDLERS] = {SIGXCPU, SIGTRAP, SIGHUP,  SIGINT,  SIGTERM,
                                              SIGUSR1, SIGUSR2, SIGPIPE, SIGQUIT, SIGXFSZ,
                                              SIGILL,  SIGABRT, SIGBUS,  SIGSEGV, SIGSYS};

void wm_signal_handlers_save(wm_signal_handlers *handlers) {
    for (int index = 0; index < WM_KEPT_HANDLERS; index++)
        sigaction(numbers[index], NULL, &handlers->actions[index]);
}

static bool has_changed(const wm_signal_handlers *handlers, int index) {
    struct sigaction now;
    return sigaction(numbers[index], NULL, &now) == 0 &&
           now.sa_handler != handlers->actions[index].sa_handler;
}

void wm_signal_handlers_restore(const wm_signal_handlers *handlers) {
    // LLVM takes them all. Another thread of the caller may have set one, but hardly the first two.
    if (!has_changed(handlers, 0) || !has_changed(handlers, 1))
        return;
    for (int index = 0; index < WM_KEPT_HANDLERS; index++)
        sigaction(numbers[index], &handlers->actions[index], NULL);
}
