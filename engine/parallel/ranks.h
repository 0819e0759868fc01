// A group of MPI ranks that fail together.
//
// A rank that fails simply returns its status upwards until some caller passes it to wm_ranks_agree. That
// wakes every rank that waits in, or later enters, a call on the group that the failed rank left out, and all
// of them return the same status and message. From then on each call fails at once, until all ranks call
// wm_ranks_recover. So code may return early between collective calls, and nothing hangs.
#pragma once

#include "engine/util/numbers.h"
#include "engine/util/text.h"

typedef struct wm_ranks wm_ranks;
typedef enum wm_reduction { WM_SUM, WM_MINIMUM, WM_MAXIMUM, WM_BITWISE_OR } wm_reduction;

// Sets what PoCL reads from the environment when it starts, and Open MPI when it first opens a file.
void wm_ranks_prepare_process(void);
// Sets the environment that Open MPI and PoCL need, then starts MPI. Not for programs that start it
// themselves. Call wm_ranks_end_process even if this fails.
wm_status wm_ranks_start_process(int *argc, char ***argv);
void wm_ranks_end_process(void);
// Whether MPI has been started, even if it has ended since.
bool wm_ranks_have_started(void);
bool wm_ranks_have_ended(void);
// Appends the library's name and version, as in "Open MPI v4.1.4".
void wm_ranks_print_library(wm_text *text);

// Collective over the world.
wm_status wm_ranks_open_world(wm_ranks **ranks);
// Collective. Ranks with the same colour form a new group.
wm_status wm_ranks_split(wm_ranks *ranks, int colour, wm_ranks **group);
// Collective. Takes NULL.
void wm_ranks_close(wm_ranks *ranks);

int wm_ranks_self(const wm_ranks *ranks);
int wm_ranks_count(const wm_ranks *ranks);

typedef struct wm_host {
    int id;          // which the ranks of one host share, and no other rank has
    int self, count; // this rank's place among the world's ranks on it
} wm_host;

wm_host wm_ranks_host(const wm_ranks *ranks);

// Collective. Gives the status and message of the lowest rank that failed, or WM_OK.
wm_status wm_ranks_agree(wm_ranks *ranks, wm_status status);
// Collective, after an agreed failure: makes the group usable again and keeps the message.
wm_status wm_ranks_recover(wm_ranks *ranks);

// Collective, in place. Sums of floats are refused, since their order would matter: use wm_exact_sum.
// A NaN on any rank wins a minimum or maximum.
wm_status wm_ranks_reduce(wm_ranks *ranks, void *values, size_t count, wm_type type, wm_reduction reduction);
// Collective, in place. Hands all ranks the bits of numbers that each have one owner and are 0 on the other
// ranks.
static inline wm_status wm_ranks_merge(wm_ranks *ranks, double *values, size_t count) {
    return wm_ranks_reduce(ranks, values, count, WM_I64, WM_SUM);
}
// Collective.
wm_status wm_ranks_broadcast(wm_ranks *ranks, void *data, size_t bytes, int root);
// Collective. `all` receives `bytes` from each rank, in order.
wm_status wm_ranks_gather_all(wm_ranks *ranks, const void *own, size_t bytes, void *all);
// Collective. Block r of `outgoing` goes to rank r, and block r of `incoming` comes from it.
wm_status wm_ranks_all_to_all(wm_ranks *ranks, const void *outgoing, size_t block_bytes, void *incoming);

typedef struct wm_parcel {
    int rank;
    void *data;
    size_t bytes;
} wm_parcel;

// Among the ranks named, which may include this one. Parcels between two ranks match in the order listed.
wm_status wm_ranks_swap(wm_ranks *ranks, const wm_parcel *sends, size_t send_count, const wm_parcel *receives,
                        size_t receive_count);
