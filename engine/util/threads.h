// Shares independent jobs among the host's cores.
#pragma once

#include "engine/util/status.h"

enum { WM_MOST_THREADS = 64 };

// `worker` is below WM_MOST_THREADS, and no two jobs have the same at once.
typedef wm_status wm_job(void *context, size_t index, int worker);

// The cores that this process may use, up to WM_MOST_THREADS.
int wm_thread_count(void);
// Starts the jobs in their order, on up to `most_threads`. Of several failures it gives the first job's.
wm_status wm_run_jobs(size_t count, int most_threads, wm_job *job, void *context);
