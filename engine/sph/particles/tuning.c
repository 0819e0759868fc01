#include "engine/sph/particles/state.h"

#include <math.h>
#include <stdlib.h>

// A list's length has 12 bits for its runs.
enum { WARP = 32, LARGEST_CLUSTER = 16, LARGEST_VECTOR_GROUP = 16, RUN_ROWS = 32, MOST_RUNS = 4000 };

// Each row of cells around a cluster takes a run, or more if its neighbours there are too many for one.
static int runs_for_one_set(const wm_sph *sph, int lanes) {
    const wm_sph_lattice *lattice = &sph->lattice;
    double crowding = 1;
    WM_FOR_SETS (set, sph)
        crowding = fmax(crowding, pow(lattice->spacing / sph->sets[set].spacing, lattice->dimensions));
    const double cell = lattice->cutoff / WM_SPH_CUTOFF_CELLS,
                 length = 2 * lattice->cutoff + cell + (lanes - 1) * lattice->spacing;
    const double rows = crowding * length * pow(cell, lattice->dimensions - 1) / lattice->volume;
    const int pieces = lattice->dimensions == 3 ? 23 : 6;
    return pieces * ((int)ceil((1.2 * rows + 3) / RUN_ROWS) + lattice->periodic[0]);
}

// Further sets share the space around a particle with the first, but split its rows of cells.
size_t wm_sph_list_runs(const wm_sph_tuning *tuning, const wm_sph_set *set) {
    const int sources = __builtin_popcount(set->sources);
    return sources == 0 ? 0 : (size_t)fmin(ceil(tuning->list_runs * (1 + 0.45 * (sources - 1))), MOST_RUNS);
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
                  ? (wm_sph_tuning){.lanes = 1, .list_block = WARP, .group = 128}
                  : (wm_sph_tuning){.lanes = WM_MIN(vector, LARGEST_CLUSTER), .list_block = 1, .group = 8};
    // Threads share out whole groups, and each of these work-items is long.
    if (!device->prefers_many_items)
        tuning->group = tuning->search_group = 1;
    // In 2-D the skin adds fewer pairs, and launches count for more.
    tuning->lists_each_step = lattice->dimensions == 3;
    tuning->list_runs = -1;
    WM_TRY(read_overrides((int *[]){&tuning->lanes, &tuning->list_block, &tuning->group, &tuning->list_runs,
                                    &tuning->lists_each_step},
                          5));
    if (!is_power_of_two(tuning->lanes) || tuning->lanes > LARGEST_CLUSTER || tuning->list_block < 1 ||
        tuning->list_block > WARP || tuning->group < 1)
        return wm_refuse("in WAVEMOTE_SPH_TUNING the lanes must be a power of two up to %d, the block from 1 "
                         "to %d, and the group at least 1",
                         LARGEST_CLUSTER, WARP);
    tuning->group = (int)WM_MIN((size_t)tuning->group, device->largest_group);
    // PoCL keeps each work-item's private arrays on one thread's stack, and those of a pass take 17 KB.
    if (!device->is_gpu && tuning->lanes > 1)
        tuning->group = WM_MIN(tuning->group, LARGEST_VECTOR_GROUP);
    tuning->list_runs = tuning->list_runs < 0 ? runs_for_one_set(sph, tuning->lanes) : tuning->list_runs;
    // Only the passes of a staggered step all see the same positions and kernels.
    tuning->lists_each_step = tuning->lists_each_step && !sph->holds && !sph->variable_h;
    tuning->strip_cells = tuning->lanes > 1 ? 64 : 8;
    wm_sph_tuning_fit_cells(lattice, tuning);
    return WM_OK;
}

double wm_sph_cluster_reach(const wm_sph_lattice *lattice, int axis, int cells) {
    return cells * lattice->cell_size[axis] + 1.1 * lattice->cutoff;
}

int wm_sph_longest_cluster(const wm_sph_lattice *lattice, int axis) {
    const double room = lattice->range[axis] / 2 - wm_sph_cluster_reach(lattice, axis, 0);
    return (int)fmin(lattice->periodic[axis] ? room / lattice->cell_size[axis] : HUGE_VAL,
                     WM_SPH_MOST_CLUSTER_CELLS);
}

void wm_sph_tuning_fit_cells(const wm_sph_lattice *lattice, wm_sph_tuning *tuning) {
    // Enough for a single file of the lattice to fill a cluster.
    const int wanted = (int)ceil((tuning->lanes - 1) * lattice->step[0] / lattice->cell_size[0]) + 1;
    tuning->cluster_cells = WM_MAX(WM_MIN(wanted, wm_sph_longest_cluster(lattice, 0)), 1);
}

wm_sph_memory wm_sph_memory_needed(const wm_sph *sph, const wm_sph_subdomain *sub) {
    const wm_partitions *partitions = sph->context.partitions;
    const double share =
        partitions->speed[sub->index] / wm_partitions_speed(partitions, 0, partitions->count);
    // Buffers grow with a sixteenth to spare, and halos and uneven cuts add to a share.
    const double slack = 1.0625 * fmin(1, 1.25 * share);
    const double cell_table =
        4 * slack * sph->lattice.cells[0] * sph->lattice.cells[1] * sph->lattice.cells[2];
    const double clusters_per_particle = sub->tuning.lanes > 1 ? 1.05 / sub->tuning.lanes : 1;
    const int stages = sph->context.scheme->stage_count;
    double integrated = 0, scratch = 0;
    WM_FOR_SETS (set, sph)
        integrated += sph->sets[set].substeps > 0 ? slack * sph->sets[set].expected_count : 0;
    wm_sph_memory memory = {.largest_buffer = cell_table};
    for (const wm_sph_set *set = sph->sets; set < sph->sets + sph->set_count; set++) {
        const double count = slack * set->expected_count, halo = (double)set->bytes[WM_HALO_FIELDS],
                     local = (double)set->bytes[WM_LOCAL_FIELDS];
        const double clusters =
            clusters_per_particle * (set->substeps > 0 ? count : fmin(count, 0.2 * integrated));
        const double lists = clusters * WM_SPH_RUN_BYTES * (double)wm_sph_list_runs(&sub->tuning, set);
        scratch = fmax(scratch, 24 * count);
        memory.bytes += cell_table + count * (local + 2 * fmax(halo, local) + sizeof(uint32_t)) + lists +
                        clusters * (double)wm_sph_cluster_bytes(sph);
        // Longer schemes keep a third row of halo fields and the rates of their stages.
        memory.bytes += set->substeps > 0 && stages > 2 ? count * halo * stages : 0;
        memory.largest_buffer = fmax(memory.largest_buffer, fmax(count * fmax(halo, local), lists));
    }
    memory.bytes += scratch;
    return memory;
}
