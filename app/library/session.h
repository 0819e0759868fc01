// A simulation that another program drives. All calls are collective; the caller makes the ranks agree.
#pragma once

#include "app/library/properties.h"
#include "app/process/console.h"
#include "io/results/stored_case.h"

struct wavemote {
    wm_ranks *ranks;
    wm_partitions partitions;
    wm_console console; // silent; it collects the warnings
    wm_text warnings;

    wm_arena arena;
    wm_stored_case stored;
    wm_case *written;  // as its file and overrides have it; NULL for a checkpoint
    wm_case *extended; // from `stored`, for a checkpoint or a later end
    wm_simulation simulation;
    double step_seconds;

    // Writes that the model cannot amend change this copy of the state, which it takes back when next needed.
    wm_memory_store pending;
    wm_memory_store recent; // the property last read, until the state changes
    wm_arena results;
    bool is_broken;
};

static inline const wm_case *wm_session_case(const wavemote *session) {
    return session->extended ? session->extended : session->written;
}

wm_status wm_session_open(wavemote *session, const char *path, const char *device);
// Leaves the ranks open.
void wm_session_close(wavemote *session);
wm_status wm_session_set(wavemote *session, const char *name, const char *value);
wm_status wm_session_step(wavemote *session, int64_t count);
wm_status wm_session_read(wavemote *session, const char *property, wavemote_array *array);
wm_status wm_session_write(wavemote *session, const char *property, const double *values, size_t count);
wm_status wm_session_probe(wavemote *session, const char *probe, const char *column, wavemote_array *array);
wm_status wm_session_checkpoint(wavemote *session, const char *path);
// Not collective.
const char *wm_session_warnings(wavemote *session);
