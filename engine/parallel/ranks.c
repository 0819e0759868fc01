// Opens, splits and closes groups.
#include "engine/parallel/group.h"

#include <stdlib.h>

void wm_mpi_set_error(int code, const char *action) {
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    MPI_Error_string(code, text, &length);
    wm_error_set((wm_location){0}, "cannot %s: MPI error %d (%s)", action, code, text);
}

static void destroy(wm_ranks *ranks) {
    if (!ranks)
        return;
    bool heard = false;
    wm_mpi_withdraw(&ranks->listening, &heard);
    if (ranks->data != MPI_COMM_NULL)
        MPI_Comm_free(&ranks->data);
    if (ranks->control != MPI_COMM_NULL)
        MPI_Comm_free(&ranks->control);
    free(ranks->peers);
    free(ranks->transfers.items);
    free(ranks->requests.items);
    free(ranks->statuses.items);
    free(ranks->scratch.items);
    free(ranks);
}

// Gives all ranks a group, or none.
static wm_status allocate(MPI_Comm communicator, wm_ranks **ranks) {
    int count = 0;
    WM_TRY_MPI(MPI_Comm_size(communicator, &count), "count the ranks");
    *ranks = calloc(1, sizeof **ranks);
    wm_peer *peers = *ranks ? calloc((size_t)count, sizeof *peers) : NULL;
    if (*ranks) {
        (*ranks)->data = (*ranks)->control = MPI_COMM_NULL;
        (*ranks)->listening = MPI_REQUEST_NULL;
        (*ranks)->count = count;
        (*ranks)->peers = peers;
    }
    int ready = peers != NULL;
    WM_TRY_MPI(MPI_Allreduce(MPI_IN_PLACE, &ready, 1, MPI_INT, MPI_MIN, communicator),
               "open a group of ranks");
    WM_TRY_MEMORY(ready ? peers : NULL);
    return WM_OK;
}

static wm_status duplicate(MPI_Comm communicator, MPI_Comm *copy) {
    WM_TRY_MPI(MPI_Comm_dup(communicator, copy), "duplicate a communicator");
    return wm_mpi_status(MPI_Comm_set_errhandler(*copy, MPI_ERRORS_RETURN), "set an error handler");
}

static wm_status find_host(wm_ranks *ranks) {
    MPI_Comm host = MPI_COMM_NULL;
    WM_TRY_MPI(MPI_Comm_split_type(ranks->data, MPI_COMM_TYPE_SHARED, ranks->self, MPI_INFO_NULL, &host),
               "find the ranks of this host");
    int code = MPI_Comm_rank(host, &ranks->host.self);
    if (code == MPI_SUCCESS)
        code = MPI_Comm_size(host, &ranks->host.count);
    if (code == MPI_SUCCESS)
        code = MPI_Allreduce(&ranks->self, &ranks->host.id, 1, MPI_INT, MPI_MIN, host);
    MPI_Comm_free(&host);
    return wm_mpi_status(code, "find the ranks of this host");
}

static wm_status connect_ranks(MPI_Comm communicator, const wm_ranks *parent, wm_ranks *ranks) {
    WM_TRY(duplicate(communicator, &ranks->data));
    WM_TRY(duplicate(communicator, &ranks->control));
    WM_TRY_MPI(MPI_Comm_rank(communicator, &ranks->self), "number the ranks");
    if (parent)
        ranks->host = parent->host;
    else
        WM_TRY(find_host(ranks));
    return wm_ranks_listen(ranks);
}

static wm_status open_group(MPI_Comm communicator, const wm_ranks *parent, wm_ranks **ranks) {
    wm_status status = allocate(communicator, ranks);
    if (status == WM_OK)
        status = connect_ranks(communicator, parent, *ranks);
    if (status != WM_OK) {
        destroy(*ranks);
        *ranks = NULL;
    }
    return status;
}

wm_status wm_ranks_open_communicator(MPI_Comm communicator, wm_ranks **ranks) {
    *ranks = NULL;
    if (!wm_ranks_have_started())
        return wm_fail("MPI has not been started");
    if (communicator == MPI_COMM_NULL)
        return wm_fail("the communicator is MPI_COMM_NULL");
    return open_group(communicator, NULL, ranks);
}

wm_status wm_ranks_open_world(wm_ranks **ranks) {
    return wm_ranks_open_communicator(MPI_COMM_WORLD, ranks);
}

wm_status wm_ranks_split(wm_ranks *ranks, int colour, wm_ranks **group) {
    *group = NULL;
    // Nothing can wake a rank inside MPI_Comm_split, so all must be known to come.
    WM_TRY(wm_ranks_agree(ranks, colour < 0 ? wm_fail("the colour of a group is negative") : WM_OK));
    MPI_Comm part = MPI_COMM_NULL;
    wm_status status =
        wm_mpi_status(MPI_Comm_split(ranks->data, colour, ranks->self, &part), "split the ranks");
    if (status == WM_OK) {
        status = open_group(part, ranks, group);
        MPI_Comm_free(&part);
    }
    status = wm_ranks_agree(ranks, status);
    if (status != WM_OK) {
        destroy(*group);
        *group = NULL;
    }
    return status;
}

void wm_ranks_close(wm_ranks *ranks) {
    // A rank that has just failed waits for this one.
    if (ranks && ranks->failure == WM_OK)
        wm_ranks_agree(ranks, WM_OK);
    destroy(ranks);
}

int wm_ranks_self(const wm_ranks *ranks) {
    return ranks->self;
}

int wm_ranks_count(const wm_ranks *ranks) {
    return ranks->count;
}

wm_host wm_ranks_host(const wm_ranks *ranks) {
    return ranks->host;
}

MPI_Comm wm_ranks_communicator(const wm_ranks *ranks) {
    return ranks->data;
}
