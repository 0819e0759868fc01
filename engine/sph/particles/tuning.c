#include "engine/sph/particles/state.h"

#include <math.h>
#include <stdlib.h>

enum { WARP = 32, LARGEST_CLUSTER = 16 };

// The lattice sites within the cutoff of a box with these edges.
static double sites_near_box(const wm_sph_lattice *lattice, double length, double width) {
    const double r = lattice->cutoff;
    if (lattice->dimensions == 2)
        return (WM_PI * r * r + 2 * r * (length + width) + length * width) / lattice->volume;
    return (4 * WM_PI * r * r * r / 3 + WM_PI * r * r * (length + 2 * width) +
            2 * r * width * (2 * length + width) + length * width * width) /
           lattice->volume;
}

// A cluster is at worst a single file of the lattice, or a disordered stretch of a row of cells.
static int list_length(const wm_sph *sph, int cluster_size) {
    const wm_sph_lattice *lattice = &sph->lattice;
    double crowding = 1;
    WM_FOR_SETS (set, sph)
        crowding = fmax(crowding, pow(lattice->spacing / sph->sets[set].spacing, lattice->dimensions));
    const double cell = lattice->cutoff / WM_SPH_CUTOFF_CELLS, others = cluster_size - 1;
    const double stretch = others * lattice->volume / pow(cell, lattice->dimensions - 1);
    const double single_file = sites_near_box(lattice, others * lattice->spacing, 0);
    const double disordered =
        sites_near_box(lattice, stretch + 0.5 * cell * others / cluster_size, cell * others / (others + 2));
    return (int)(1.2 * crowding * fmax(single_file, disordered)) + 8;
}

static bool is_power_of_two(int value) {
    return value > 0 && (value & (value - 1)) == 0;
}

static wm_status read_overrides(int *fields[], size_t count) {
    const char *text = getenv("WAVEMOTE_SPH_TUNING");
    for (size_t index = 0; text && *text; index++) {
        char *end;
        const long value = strtol(text, &end, 10);
        if (index == count || (*end != ',' && *end != '\0') || value < 0 || value > 1 << 20)
            return wm_refuse("WAVEMOTE_SPH_TUNING must be up to %zu whole numbers between commas", count);
        if (end != text)
            *fields[index] = (int)value;
        text = end + (*end == ',');
    }
    return WM_OK;
}

wm_status wm_sph_tuning_choose(const wm_sph *sph, wm_sph_subdomain *sub) {
    const wm_device_info *device = wm_device_describe(sub->device);
    const wm_sph_lattice *lattice = &sph->lattice;
    wm_sph_tuning *tuning = &sub->tuning;
    const int vector = WM_MAX(1, (int)device->float_lanes * 32 / lattice->coordinate_bits);
    *tuning = device->is_gpu
                  ? (wm_sph_tuning){.lanes = 1, .share = 4, .group = 128}
                  : (wm_sph_tuning){.lanes = WM_MIN(vector, LARGEST_CLUSTER), .share = 1, .group = 8};
    int length = -1;
    WM_TRY(read_overrides((int *[]){&tuning->lanes, &tuning->share, &tuning->group, &length}, 4));
    if (!is_power_of_two(tuning->lanes) || !is_power_of_two(tuning->share) || tuning->group < 1 ||
        (int64_t)tuning->lanes * tuning->share > LARGEST_CLUSTER)
        return wm_refuse("in WAVEMOTE_SPH_TUNING the lanes and the share must be powers of two whose product "
                         "is at most %d, "
                         "and the group at least 1",
                         LARGEST_CLUSTER);
    tuning->group = (int)WM_MIN((size_t)tuning->group, device->largest_group);
    tuning->list_block = device->is_gpu || tuning->share > 1 ? WARP / tuning->share : 1;
    tuning->list_quads =
        (int)wm_divide_up((size_t)(length < 0 ? list_length(sph, tuning->lanes * tuning->share) : length), 4);
    tuning->strip_cells = tuning->lanes * tuning->share > 4 ? 64 : 32;
    wm_sph_tuning_fit_cells(lattice, tuning);
    return WM_OK;
}

void wm_sph_tuning_fit_cells(const wm_sph_lattice *lattice, wm_sph_tuning *tuning) {
    // Enough for a single file of the lattice to fill a cluster.
    tuning->cluster_cells =
        (int)ceil((tuning->lanes * tuning->share - 1) * lattice->step[0] / lattice->cell_size[0]) + 1;

    // Listing measures from a cluster's first member to the nearest image, so all within the cutoff of the
    // cluster must lie within half a period of it.
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        const int longest = lattice->cells[axis] / 2 - WM_SPH_CUTOFF_CELLS;
        if (lattice->periodic[axis] && longest < 1)
            tuning->list_quads = 0;
        else if (lattice->periodic[axis] && axis == 0)
            tuning->cluster_cells = WM_MIN(tuning->cluster_cells, longest);
    }
}

wm_sph_memory wm_sph_memory_needed(const wm_sph *sph, const wm_sph_subdomain *sub) {
    const wm_partitions *partitions = sph->context.partitions;
    const double share =
        partitions->speed[sub->index] / wm_partitions_speed(partitions, 0, partitions->count);
    // Buffers grow with a sixteenth to spare, and halos and uneven cuts add to a share.
    const double slack = 1.0625 * fmin(1, 1.25 * share);
    const double cell_table =
        4 * slack * sph->lattice.cells[0] * sph->lattice.cells[1] * sph->lattice.cells[2];
    const double clusters_per_particle = 1.05 / (sub->tuning.lanes * sub->tuning.share);
    const double list = 16.0 * sub->tuning.list_quads * clusters_per_particle;
    const int stages = sph->context.scheme->stage_count;
    double integrated = 0, others = 0, scratch = 0;
    wm_sph_memory memory = {.largest_buffer = cell_table};
    for (const wm_sph_set *set = sph->sets; set < sph->sets + sph->set_count; set++) {
        const double count = slack * set->expected_count, halo = (double)set->bytes[WM_HALO_FIELDS],
                     local = (double)set->bytes[WM_LOCAL_FIELDS];
        *(set->substeps > 0 ? &integrated : &others) += count;
        scratch = fmax(scratch, 24 * count);
        memory.bytes += cell_table + count * (2 * (halo + local) +
                                              (double)wm_sph_cluster_bytes(sph) * clusters_per_particle);
        // Longer schemes keep a third row of halo fields and the rates of their stages.
        memory.bytes += set->substeps > 0 && stages > 2 ? count * halo * stages : 0;
        memory.largest_buffer =
            fmax(memory.largest_buffer, count * fmax(fmax(halo, local), set->substeps > 0 ? list : 0));
    }
    memory.bytes += scratch + list * (integrated + fmin(others, 0.2 * integrated));
    return memory;
}
