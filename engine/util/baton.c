#include "engine/util/baton.h"

#include <pthread.h>

static pthread_mutex_t baton = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local bool takes_part, is_held;

bool wm_baton_hold(bool holds) {
    const bool held = is_held;
    if (!takes_part || holds == held)
        return held;
    if (holds)
        pthread_mutex_lock(&baton);
    else
        pthread_mutex_unlock(&baton);
    is_held = holds;
    return held;
}

void wm_baton_join(void) {
    takes_part = true;
    wm_baton_hold(true);
}

void wm_baton_leave(void) {
    wm_baton_hold(false);
    takes_part = false;
}
