// The signals that ask a run to stop: SIGINT, SIGTERM, SIGUSR1, SIGUSR2, and SIGHUP unless it was ignored.
//
// OpenCL drivers replace signal handlers when they please. So these signals are blocked in every thread, and
// one thread waits for them.
#pragma once

#include "engine/util/status.h"

#include <stdbool.h>

// Call it before any other thread starts.
void wm_signals_block(void);
// Blocks them in this thread too, and starts the one that waits.
wm_status wm_signals_watch(void);
// While a run defers them, SIGTERM, SIGHUP and a first SIGINT are only noted. Otherwise they end the process.
void wm_signals_defer(bool defer);
bool wm_signals_are_deferred(void);
// The number of the last signal noted, or 0. It makes no system call.
int wm_signals_received(void);
const char *wm_signal_name(int number);
