// The caller's signal handlers, which the LLVM in PoCL replaces when it starts.
#pragma once

#include <signal.h>

enum { WM_KEPT_HANDLERS = 15 };

typedef struct wm_signal_handlers {
    struct sigaction actions[WM_KEPT_HANDLERS];
} wm_signal_handlers;

void wm_signal_handlers_save(wm_signal_handlers *handlers);
// Puts them back if LLVM has replaced them since.
void wm_signal_handlers_restore(const wm_signal_handlers *handlers);
