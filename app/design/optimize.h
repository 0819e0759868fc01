// Takes a design from its start to a binary result, in one folder. The first rank searches and keeps the
// files, and all ranks share each run.
#pragma once

#include "app/design/objective.h"
#include "app/process/console.h"

typedef struct wm_optimize_request {
    const wm_objective *objective;
    const char *folder;
    bool overwrite;
    double deadline; // the wall seconds by which it must have stopped; 0: none
    wm_console *console;
} wm_optimize_request;

// Collective. One that stops early has not failed, and goes on at the same request.
wm_status wm_optimize(const wm_optimize_request *request, bool *has_stopped);
