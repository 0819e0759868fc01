#include "engine/util/threads.h"

#include "engine/util/numbers.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>

typedef struct queue {
    size_t count;
    wm_job *job;
    void *context;
    atomic_size_t next;
    atomic_int workers;
    pthread_mutex_t lock; // of the rest
    size_t failed;
    wm_status status;
    char message[WM_MESSAGE_SIZE];
} queue;

int wm_thread_count(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? WM_MIN(CPU_COUNT(&cores), WM_MOST_THREADS) : 1;
}

static void *work(void *argument) {
    queue *jobs = argument;
    const int worker = atomic_fetch_add(&jobs->workers, 1);
    for (size_t index; (index = atomic_fetch_add(&jobs->next, 1)) < jobs->count;) {
        const wm_status status = jobs->job(jobs->context, index, worker);
        if (status == WM_OK)
            continue;
        jobs->next = jobs->count;
        pthread_mutex_lock(&jobs->lock);
        if (index < jobs->failed) {
            jobs->failed = index;
            jobs->status = status;
            snprintf(jobs->message, sizeof jobs->message, "%s", wm_error_message());
        }
        pthread_mutex_unlock(&jobs->lock);
    }
    return NULL;
}

// Threads that cannot start leave their share to the others.
wm_status wm_run_jobs(size_t count, int most_threads, wm_job *job, void *context) {
    queue jobs = {count, job, context, .lock = PTHREAD_MUTEX_INITIALIZER, .failed = count};
    const int allowed = WM_MIN(wm_thread_count(), most_threads);
    pthread_t threads[WM_MOST_THREADS];
    int started = 0;
    while (started + 1 < allowed && (size_t)started + 1 < count &&
           pthread_create(&threads[started], NULL, work, &jobs) == 0)
        started++;
    work(&jobs);
    for (int thread = 0; thread < started; thread++)
        pthread_join(threads[thread], NULL);
    if (jobs.status != WM_OK)
        wm_error_adopt(jobs.message);
    return jobs.status;
}
