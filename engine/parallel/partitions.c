#include "engine/parallel/partitions.h"

#include "engine/device/measure.h"
#include "engine/util/number_text.h"

#include <stdio.h>
#include <string.h>

// What every rank learns about each partition.
typedef struct device_record {
    char name[sizeof((wm_device_info){0}.name)];
    unsigned compute_units;
    int host;
    uint64_t memory_identity;
    double bytes_per_second;
} device_record;

static wm_status open_devices(const char *const *specifications, size_t count, wm_partitions *partitions) {
    int local_count = 0;
    WM_TRY(wm_narrow_to_int(WM_MAX(count, 1), "the number of devices", &local_count));
    WM_TAKE(&partitions->arena, partitions->devices, local_count);
    partitions->local_count = local_count;
    for (int local = 0; local < local_count; local++) {
        // Repeats of one specification share out its devices, as ranks do.
        int earlier = 0, repeats = 1;
        for (int other = 0; other < local_count; other++) {
            if (other != local && strcmp(specifications[other], specifications[local]) == 0) {
                earlier += other < local;
                repeats++;
            }
        }
        WM_TRY(wm_device_open(count > 0 ? specifications[local] : NULL,
                              wm_ranks_host(partitions->ranks).self * repeats + earlier,
                              wm_ranks_host(partitions->ranks).count * repeats, &partitions->devices[local]));
    }
    return WM_OK;
}

static wm_status number_partitions(wm_partitions *partitions) {
    wm_ranks *ranks = partitions->ranks;
    int *counts = NULL;
    WM_TAKE(&partitions->arena, counts, wm_ranks_count(ranks));
    WM_TRY(wm_ranks_gather_all(ranks, &partitions->local_count, sizeof *counts, counts));
    for (int rank = 0; rank < wm_ranks_count(ranks); rank++) {
        if (rank == wm_ranks_self(ranks))
            partitions->first = partitions->count;
        partitions->count += counts[rank];
    }
    WM_TAKE(&partitions->arena, partitions->owner, partitions->count);
    WM_TAKE(&partitions->arena, partitions->speed, partitions->count);
    for (int rank = 0, partition = 0; rank < wm_ranks_count(ranks); rank++)
        for (int local = 0; local < counts[rank]; local++)
            partitions->owner[partition++] = rank;
    return WM_OK;
}

// Each record is zero on all ranks but its owner, or equal on all, so the largest of each byte is the
// owner's.
static wm_status share_records(const wm_partitions *partitions, device_record *records) {
    return wm_ranks_reduce(partitions->ranks, records, (size_t)partitions->count * sizeof *records, WM_U8,
                           WM_MAXIMUM);
}

static void count_sharers(const wm_partitions *partitions, const device_record *records) {
    for (int local = 0; local < partitions->local_count; local++) {
        const device_record *own = &records[partitions->first + local];
        int sharers = 0, ranks_on_host = 0;
        for (int other = 0; other < partitions->count; other++) {
            if (records[other].host != own->host)
                continue;
            sharers += records[other].memory_identity == own->memory_identity;
            ranks_on_host += other == 0 || partitions->owner[other] != partitions->owner[other - 1];
        }
        // What other groups on this host have opened can only be presumed.
        if (ranks_on_host < wm_ranks_host(partitions->ranks).count)
            sharers = WM_MAX(sharers, wm_device_describe(partitions->devices[local])->sharers);
        wm_device_set_sharers(partitions->devices[local], sharers);
    }
}

static bool are_alike(const device_record *record, const device_record *other) {
    return strcmp(record->name, other->name) == 0 && record->compute_units == other->compute_units;
}

static wm_status measure_speeds(const wm_partitions *partitions, device_record *records) {
    for (int local = 0; local < partitions->local_count; local++) {
        wm_device *device = partitions->devices[local];
        const wm_device_info *info = wm_device_describe(device);
        // Past the caches, where memory allows.
        const size_t wanted = (size_t)(info->is_gpu ? 256 : 64) << 20;
        const size_t bytes = wm_round_up(WM_MIN(wanted, info->memory_bytes / 8 / (size_t)info->sharers), 16);
        double seconds = 0;
        WM_TRY(wm_measure_copy(device, bytes, 0.05, &seconds));
        wm_device_reset_peak(device);
        records[partitions->first + local].bytes_per_second = (double)bytes / seconds;
    }
    WM_TRY(share_records(partitions, records));
    double fastest = 0;
    for (int partition = 0; partition < partitions->count; partition++) {
        // Devices that are alike get their mean, so that noise does not unbalance them.
        double sum = 0, alike = 0;
        for (int other = 0; other < partitions->count; other++) {
            if (are_alike(&records[partition], &records[other])) {
                sum += records[other].bytes_per_second;
                alike++;
            }
        }
        partitions->speed[partition] = sum / alike;
        fastest = WM_MAX(fastest, sum / alike);
    }
    for (int partition = 0; partition < partitions->count; partition++)
        partitions->speed[partition] /= fastest;
    return WM_OK;
}

static wm_status compare_devices(wm_partitions *partitions) {
    device_record *records = NULL;
    WM_TAKE(&partitions->arena, records, partitions->count);
    for (int local = 0; local < partitions->local_count; local++) {
        const wm_device_info *info = wm_device_describe(partitions->devices[local]);
        device_record *record = &records[partitions->first + local];
        snprintf(record->name, sizeof record->name, "%s", info->name);
        record->compute_units = info->compute_units;
        record->host = wm_ranks_host(partitions->ranks).id;
        record->memory_identity = info->memory_identity;
    }
    WM_TRY(share_records(partitions, records));
    count_sharers(partitions, records);
    bool all_alike = true;
    for (int partition = 0; partition < partitions->count; partition++) {
        partitions->speed[partition] = 1;
        all_alike = all_alike && are_alike(&records[0], &records[partition]);
    }
    return all_alike ? WM_OK : measure_speeds(partitions, records);
}

wm_status wm_partitions_open(wm_ranks *ranks, const char *const *specifications, size_t count,
                             wm_partitions *partitions) {
    *partitions = (wm_partitions){.ranks = ranks};
    wm_status status = open_devices(specifications, count, partitions);
    if (status == WM_OK)
        status = number_partitions(partitions);
    if (status == WM_OK)
        status = compare_devices(partitions);
    status = wm_ranks_agree(ranks, status);
    if (status != WM_OK)
        wm_partitions_close(partitions);
    return status;
}

void wm_partitions_close(wm_partitions *partitions) {
    for (int local = 0; local < partitions->local_count; local++)
        wm_device_close(partitions->devices[local]);
    wm_arena_free(&partitions->arena);
    *partitions = (wm_partitions){0};
}

wm_status wm_partitions_finish(const wm_partitions *partitions) {
    for (int local = 1; local < partitions->local_count; local++)
        WM_TRY(wm_device_flush(partitions->devices[local]));
    for (int local = 0; local < partitions->local_count; local++)
        WM_TRY(wm_device_finish(partitions->devices[local]));
    return WM_OK;
}

wm_status wm_partitions_require_memory(const wm_partitions *partitions, int local, double bytes,
                                       double largest_buffer, wm_location where, const char *advice) {
    const wm_device_info *info = wm_device_describe(partitions->devices[local]);
    wm_device_plan_bytes(partitions->devices[local], bytes);
    const double share = (double)info->memory_bytes / info->sharers;
    const bool fits_in_all = bytes <= share;
    if (fits_in_all && largest_buffer <= (double)info->largest_buffer_bytes)
        return WM_OK;
    char sharing[64] = "";
    if (!fits_in_all && info->sharers > 1)
        snprintf(sharing, sizeof sharing, " for each of the %d partitions that share it", info->sharers);
    return wm_refuse_at(where, "the case needs %s %s on %s, which %s %s%s%s%s",
                        wm_bytes_format(fits_in_all ? largest_buffer : bytes).characters,
                        fits_in_all ? "in one buffer" : "of memory", info->name,
                        fits_in_all ? "allows" : "has",
                        wm_bytes_format(fits_in_all ? (double)info->largest_buffer_bytes : share).characters,
                        sharing, advice ? "; " : "", advice ? advice : "");
}
