#include "engine/sph/particles/tuning.h"

#include <math.h>
#include <stdlib.h>

enum { WARP = 32, LARGEST_CLUSTER = 16 };

// The lattice sites within reach of a box with these edges.
static double sites_near_box(const wm_sph_lattice *lattice, double length, double width) {
    const double r = lattice->reach;
    if (lattice->dimensions == 2)
        return (WM_PI * r * r + 2 * r * (length + width) + length * width) / lattice->volume;
    return (4 * WM_PI * r * r * r / 3 + WM_PI * r * r * (length + 2 * width) +
            2 * r * width * (2 * length + width) + length * width * width) /
           lattice->volume;
}

// A cluster is at worst a single file of the lattice, or a disordered stretch of a row of cells.
static int list_length(const wm_sph_lattice *lattice, int cluster_size) {
    const double cell = lattice->reach / WM_SPH_CELL_REACH, others = cluster_size - 1;
    const double stretch = others * lattice->volume / pow(cell, lattice->dimensions - 1);
    const double single_file = sites_near_box(lattice, others * lattice->spacing, 0);
    const double disordered =
        sites_near_box(lattice, stretch + 0.5 * cell * others / cluster_size, cell * others / (others + 2));
    return (int)(1.2 * fmax(single_file, disordered)) + 8;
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

wm_status wm_sph_tuning_choose(const wm_device_info *device, const wm_sph_lattice *lattice,
                               wm_sph_tuning *tuning) {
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
    tuning->list_quads = (int)wm_divide_up(
        (size_t)(length < 0 ? list_length(lattice, tuning->lanes * tuning->share) : length), 4);
    tuning->strip_cells = tuning->lanes * tuning->share > 4 ? 64 : 32;
    wm_sph_tuning_fit_cells(lattice, tuning);
    return WM_OK;
}

void wm_sph_tuning_fit_cells(const wm_sph_lattice *lattice, wm_sph_tuning *tuning) {
    // Enough for a single file of the lattice to fill a cluster.
    tuning->cluster_cells =
        (int)ceil((tuning->lanes * tuning->share - 1) * lattice->step[0] / lattice->cell_size[0]) + 1;

    // Listing measures from a cluster's first member to the nearest image, so all within reach of the
    // cluster must lie within half a period of it.
    for (int axis = 0; axis < lattice->dimensions; axis++) {
        const int longest = lattice->cells[axis] / 2 - WM_SPH_CELL_REACH;
        if (lattice->periodic[axis] && longest < 1)
            tuning->list_quads = 0;
        else if (lattice->periodic[axis] && axis == 0)
            tuning->cluster_cells = WM_MIN(tuning->cluster_cells, longest);
    }
}

wm_sph_memory wm_sph_memory_needed(const wm_sph_lattice *lattice, const wm_sph_survey *survey,
                                   const wm_sph_physics *physics, const wm_sph_tuning *tuning,
                                   int stage_count, double share) {
    // Buffers grow with a sixteenth to spare, and halos and uneven cuts add to a share.
    const double slack = 1.0625 * fmin(1, 1.25 * share);
    const double counts[] = {slack * survey->fluid_count, slack * survey->wall_count};
    const double cell_table = 4 * slack * lattice->cells[0] * lattice->cells[1] * lattice->cells[2];
    const double clusters_per_particle = 1.05 / (tuning->lanes * tuning->share);
    const double list = 16.0 * tuning->list_quads * clusters_per_particle;
    const double record = (double)physics->layouts[WM_FLUID].bytes[WM_RECORD];
    const double wet_walls = fmin(counts[WM_WALL], 0.2 * counts[WM_FLUID]);
    const double scratch = 24 * fmax(counts[WM_FLUID], counts[WM_WALL]);

    wm_sph_memory memory = {.bytes =
                                WM_SPH_SETS * cell_table + scratch + list * (counts[WM_FLUID] + wet_walls),
                            .largest_buffer = fmax(cell_table, list * counts[WM_FLUID])};
    for (int set = 0; set < WM_SPH_SETS; set++) {
        const size_t *bytes = physics->layouts[set].bytes;
        memory.bytes += counts[set] * (2.0 * (double)(bytes[WM_RECORD] + bytes[WM_DETAIL]) +
                                       WM_SPH_CLUSTER_BYTES * clusters_per_particle);
        memory.largest_buffer =
            fmax(memory.largest_buffer, counts[set] * (double)WM_MAX(bytes[WM_RECORD], bytes[WM_DETAIL]));
    }
    // Longer schemes keep a third record and the rates of their stages.
    if (stage_count > 2)
        memory.bytes += counts[WM_FLUID] * record * stage_count;
    return memory;
}
