// The public calls: each guards its arguments, keeps the caller's locale and signal handlers, and makes the
// ranks agree.
#include "app/library/handlers.h"
#include "app/library/session.h"
#include "engine/parallel/ranks_mpi.h"
#include "engine/util/log.h"

#include <locale.h>
#include <stdlib.h>

// What a call puts back when it returns.
typedef struct callers_settings {
    locale_t locale; // in some, the numbers in kernels and messages would have decimal commas
    wm_signal_handlers handlers;
} callers_settings;

static void enter(wavemote *session, callers_settings *callers) {
    static locale_t plain;
    if (!plain)
        plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    wm_console_listen(&session->console);
    callers->locale = uselocale(plain);
    wm_signal_handlers_save(&callers->handlers);
}

static wavemote_status leave(wavemote *session, const callers_settings *callers, wm_status status) {
    status = wm_ranks_agree(session->ranks, status);
    if (status != WM_OK && wm_ranks_recover(session->ranks) != WM_OK)
        session->is_broken = true;
    wm_log_set_sink(NULL, NULL);
    wm_signal_handlers_restore(&callers->handlers);
    uselocale(callers->locale);
    return (wavemote_status)status;
}

static wm_status refuse_null(void) {
    return wm_refuse("an argument is NULL");
}

static wm_status require_usable(const wavemote *session, bool has_arguments) {
    if (session->is_broken)
        return wm_fail("the simulation has failed before, and can only be closed");
    return has_arguments ? WM_OK : refuse_null();
}

// The body of a public call.
#define RETURN_GUARDED(session, has_arguments, call)                                                         \
    do {                                                                                                     \
        if (!(session))                                                                                      \
            return (wavemote_status)refuse_null();                                                           \
        callers_settings callers;                                                                            \
        enter(session, &callers);                                                                            \
        const wm_status usable = require_usable((session), (has_arguments));                                 \
        return leave((session), &callers, usable == WM_OK ? (call) : usable);                                \
    } while (0)

const char *wavemote_version(void) {
    return WM_VERSION;
}

const char *wavemote_error(void) {
    return wm_error_message();
}

wavemote_status wavemote_start_mpi(int *argc, char ***argv) {
    if (wm_ranks_have_started())
        return (wavemote_status)wm_refuse("MPI has been started already");
    wm_hdf5_prepare();
    // MPI's search for hardware may start PoCL.
    wm_signal_handlers handlers;
    wm_signal_handlers_save(&handlers);
    const wm_status status = wm_ranks_start_process(argc, argv);
    wm_signal_handlers_restore(&handlers);
    return (wavemote_status)status;
}

void wavemote_end_mpi(void) {
    wm_ranks_end_process();
}

void wavemote_prepare_process(void) {
    wm_ranks_prepare_process();
}

static wavemote_status open_session(wavemote *session, const char *path, const char *device) {
    RETURN_GUARDED(session, path != NULL, wm_session_open(session, path, device));
}

wavemote_status wavemote_open(MPI_Comm communicator, const char *path, const char *device,
                              wavemote **simulation) {
    if (!simulation)
        return (wavemote_status)refuse_null();
    wm_ranks *ranks = NULL;
    wavemote *session = *simulation = NULL;
    wm_status status = wm_ranks_have_ended() ? wm_fail("MPI has ended already")
                                             : wm_ranks_open_communicator(communicator, &ranks);
    if (status == WM_OK) {
        session = calloc(1, sizeof *session);
        status = wm_ranks_agree(ranks, session ? WM_OK : wm_fail("out of host memory"));
    }
    if (status != WM_OK || !session) {
        wm_ranks_close(ranks);
        free(session);
        return WAVEMOTE_FAILED;
    }
    session->ranks = ranks;
    const wavemote_status opened = open_session(session, path, device);
    if (opened == WAVEMOTE_OK)
        *simulation = session;
    else
        wavemote_close(session);
    return opened;
}

void wavemote_close(wavemote *simulation) {
    if (!simulation)
        return;
    wm_session_close(simulation);
    wm_ranks_close(simulation->ranks);
    free(simulation);
}

wavemote_status wavemote_set(wavemote *simulation, const char *name, const char *value) {
    RETURN_GUARDED(simulation, name && value, wm_session_set(simulation, name, value));
}

wavemote_status wavemote_step(wavemote *simulation, int64_t count) {
    RETURN_GUARDED(simulation, true, wm_session_step(simulation, count));
}

int64_t wavemote_steps(const wavemote *simulation) {
    return simulation ? simulation->simulation.clock.step : 0;
}

double wavemote_time(const wavemote *simulation) {
    return simulation ? simulation->simulation.clock.time : 0;
}

int wavemote_has_ended(const wavemote *simulation) {
    return !simulation || simulation->is_broken ||
           (simulation->simulation.model && wm_simulation_end_reason(&simulation->simulation));
}

const char *wavemote_warnings(wavemote *simulation) {
    return simulation ? wm_session_warnings(simulation) : "";
}

wavemote_status wavemote_read(wavemote *simulation, const char *property, wavemote_array *array) {
    RETURN_GUARDED(simulation, property && array, wm_session_read(simulation, property, array));
}

wavemote_status wavemote_write(wavemote *simulation, const char *property, const double *values,
                               size_t count) {
    RETURN_GUARDED(simulation, property != NULL, wm_session_write(simulation, property, values, count));
}

wavemote_status wavemote_probe(wavemote *simulation, const char *probe, const char *column,
                               wavemote_array *array) {
    RETURN_GUARDED(simulation, probe && column && array, wm_session_probe(simulation, probe, column, array));
}

wavemote_status wavemote_checkpoint(wavemote *simulation, const char *path) {
    RETURN_GUARDED(simulation, path != NULL, wm_session_checkpoint(simulation, path));
}
