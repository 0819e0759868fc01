#include "app/process/signals.h"

#include "io/files/files.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

static const struct {
    int number;
    const char *name;
} watched[] = {
    {SIGHUP, "SIGHUP"}, {SIGINT, "SIGINT"}, {SIGTERM, "SIGTERM"}, {SIGUSR1, "SIGUSR1"}, {SIGUSR2, "SIGUSR2"}};

static sigset_t watched_set;
static atomic_int received;
static atomic_bool deferring;
static bool ignores_hangup; // as under nohup

static void take_default_action(int number) {
    wm_file_abandon();
    signal(number, SIG_DFL);
    raise(number);
    pthread_sigmask(SIG_UNBLOCK, &watched_set, NULL);
}

static void *wait_for_signals(void *unused) {
    for (int number; sigwait(&watched_set, &number) == 0;) {
        if (number == SIGHUP && ignores_hangup)
            continue;
        const bool insists = number == SIGINT && atomic_load(&received) == SIGINT;
        if (insists || (number != SIGUSR1 && number != SIGUSR2 && !atomic_load(&deferring)))
            take_default_action(number);
        atomic_store(&received, number);
    }
    return unused;
}

void wm_signals_block(void) {
    sigemptyset(&watched_set);
    for (size_t index = 0; index < WM_COUNT(watched); index++)
        sigaddset(&watched_set, watched[index].number);
    pthread_sigmask(SIG_BLOCK, &watched_set, NULL);
}

wm_status wm_signals_watch(void) {
    // A limit on file size, or a closed log, should give a failed write and not end the process.
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    struct sigaction hangup;
    ignores_hangup = sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler == SIG_IGN;
    wm_signals_block();
    pthread_t thread;
    const int error = pthread_create(&thread, NULL, wait_for_signals, NULL);
    if (error != 0)
        return wm_fail("cannot watch for signals: %s", strerror(error));
    pthread_detach(thread);
    return WM_OK;
}

void wm_signals_defer(bool defer) {
    atomic_store(&deferring, defer);
}

bool wm_signals_are_deferred(void) {
    return atomic_load(&deferring);
}

int wm_signals_received(void) {
    return atomic_load(&received);
}

const char *wm_signal_name(int number) {
    for (size_t index = 0; index < WM_COUNT(watched); index++)
        if (watched[index].number == number)
            return watched[index].name;
    return "a signal";
}
