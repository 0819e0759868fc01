// The neighbour lists against brute force, after a stirred flow has disordered the particles.
#include "app/process/models.h"
#include "engine/sph/particles/particles.h"
#include "engine/sph/physics/fluid/fluid.h"
#include "io/case/read_case.h"
#include "tests/support/partitions.h"
#include "tests/support/scratch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static wm_partitions partitions;

static void *download(const wm_buffer *buffer) {
    void *bytes = scratch_memory(wm_buffer_count(buffer) + 1, 1);
    REQUIRE_OK(wm_buffer_read(buffer, 0, wm_buffer_count(buffer), bytes));
    return bytes;
}

typedef struct host_particle {
    uint64_t id;
    double position[3];
} host_particle;

static const host_particle *download_particles(const wm_sph *sph, const wm_sph_subdomain *sub, int set) {
    const wm_sph_set *layout = &sph->sets[set];
    const char *records = download(sub->sets[set].rows[WM_HALO_FIELDS]),
               *details = download(sub->sets[set].rows[WM_LOCAL_FIELDS]);
    host_particle *particles = scratch_memory(sub->sets[set].count + 1, sizeof *particles);
    for (size_t row = 0; row < sub->sets[set].count; row++) {
        uint32_t position[3] = {0};
        memcpy(&particles[row].id, details + row * layout->bytes[WM_LOCAL_FIELDS] + layout->offset[WM_SPH_ID],
               sizeof(uint64_t));
        memcpy(position, records + row * layout->bytes[WM_HALO_FIELDS] + layout->offset[WM_SPH_POSITION],
               sph->lattice.dimensions * sizeof(uint32_t));
        for (int axis = 0; axis < sph->lattice.dimensions; axis++)
            particles[row].position[axis] = wm_sph_position(&sph->lattice, axis, position[axis], 32);
    }
    return particles;
}

static bool are_neighbours(const wm_sph *sph, const host_particle *a, const host_particle *b) {
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        double distance = fabs(a->position[axis] - b->position[axis]);
        if (sph->lattice.periodic[axis])
            distance = fmin(distance, sph->description->domain_max[axis] -
                                          sph->description->domain_min[axis] - distance);
        square += distance * distance;
    }
    return square < sph->lattice.support * sph->lattice.support;
}

typedef struct pair_counts {
    size_t found, wrong;
} pair_counts;

// As in kernels/sph/particles/types.cl.
typedef struct host_cluster {
    uint32_t first;
    uint16_t count, near_sets;
    uint32_t listed[2];
} host_cluster;
enum { LENGTH_OF_RUN = 1 << 20 };

// Each true neighbour must be listed exactly once.
static void compare_lists(const wm_sph *sph, int set, int source, pair_counts *counts) {
    const wm_sph_subdomain *sub = sph->subdomains;
    const host_particle *own = download_particles(sph, sub, set),
                        *others = download_particles(sph, sub, source);
    const host_cluster *clusters = download(sub->sets[set].clusters);
    const uint32_t(*runs)[2] = download(sub->sets[set].lists);
    const size_t block = (size_t)sub->tuning.list_block, other_count = sub->sets[source].count;
    uint8_t *listed = scratch_memory(other_count + 32, 1),
            *clustered = scratch_memory(sub->sets[set].count + 1, 1);
    for (size_t index = 0; index < sub->sets[set].cluster_count; index++) {
        const host_cluster *cluster = &clusters[index];
        memset(clustered + cluster->first, 1, cluster->count);
        if (cluster->listed[source] == UINT32_MAX)
            continue;
        const size_t first =
            index / block * wm_sph_list_runs(&sub->tuning, &sph->sets[set]) * block + index % block;
        const size_t skipped = source == WM_WALL ? cluster->listed[WM_FLUID] / LENGTH_OF_RUN : 0;
        memset(listed, 0, other_count);
        for (size_t entry = 0; entry < cluster->listed[source] / LENGTH_OF_RUN; entry++) {
            const uint32_t *run = runs[first + (skipped + entry) * block];
            for (uint32_t bit = 0; bit < 32; bit++)
                listed[run[0] + bit] += run[1] >> (31 - bit) & 1;
        }
        for (size_t row = cluster->first; row < cluster->first + cluster->count; row++)
            for (size_t other = 0; other < other_count; other++)
                if (are_neighbours(sph, &own[row], &others[other]))
                    (*(listed[other] == 1 ? &counts->found : &counts->wrong))++;
    }
    // Only dry walls may be left out of the clusters.
    for (size_t row = 0; row < sub->sets[set].count; row++)
        for (size_t other = 0; other < other_count && !clustered[row]; other++)
            counts->wrong += are_neighbours(sph, &own[row], &others[other]);
}

static wm_case *start_case(const char *text, wm_simulation *simulation) {
    wm_case *description = NULL;
    REQUIRE_OK(wm_case_read(&(wm_case_request){.path = write_case(text)}, &description));
    REQUIRE_OK(wm_models_create(wm_models, description, &partitions, simulation));
    REQUIRE_OK(simulation->type->start(simulation->model));
    return description;
}

static void check_case(const char *text, double least_neighbours) {
    wm_simulation simulation = {0};
    wm_case *description = start_case(text, &simulation);
    const wm_sph *sph = simulation.model;
    for (int round = 0; round < 4; round++) {
        for (int step = 0; step < 37; step++)
            REQUIRE_OK(simulation.type->step(simulation.model));
        REQUIRE_OK(wm_sph_list_neighbours(sph, sph->subdomains));
        pair_counts counts = {0};
        compare_lists(sph, WM_FLUID, WM_FLUID, &counts);
        compare_lists(sph, WM_FLUID, WM_WALL, &counts);
        compare_lists(sph, WM_WALL, WM_FLUID, &counts);
        CHECK(counts.wrong == 0);
        CHECK((double)counts.found > least_neighbours * (double)sph->sets[WM_FLUID].count);
    }
    wm_simulation_destroy(&simulation);
    wm_case_free(description);
}

static const char slug[] =
    "wavemote: 1\ndomain: {min: [-0.2, 5, 0], max: [0.2, 5.26, 0.4]}\ntime: {end: 1}\n"
    "sph:\n  spacing: 20 mm\n  gravity: [0, 0, -9.81]\n  sound_speed: 30\n  boundaries: {x: wall, "
    "y: periodic, z: no_slip}\n"
    "  fluids: {slug: {material: water, where: x + z < 0.1, velocity: [3 * sin(20 * z), 2 + "
    "cos(30 * x), 2]}}\n";

static void in_three_dimensions(void) {
    check_case(slug, 50);
}

static void for_single_particles_as_on_a_gpu(void) {
    setenv("WAVEMOTE_SPH_TUNING", "1,32", 1);
    check_case(slug, 50);
    unsetenv("WAVEMOTE_SPH_TUNING");
}

// The search ignores a period under about seven cells, and places wrap many times along the channel.
static void in_a_long_channel_with_a_short_period(void) {
    check_case("wavemote: 1\ndomain: {min: [0, 0, 0], max: [1.7, 0.14, 0.2]}\ntime: {end: 1}\n"
               "sph:\n  spacing: 20 mm\n  gravity: [0, 0, -9.81]\n  sound_speed: 30\n"
               "  boundaries: {x: wall, y: periodic, z: no_slip}\n"
               "  fluids: {sheet: {material: water, where: z < 0.08, velocity: [sin(40 * z), 2, 0]}}\n",
               40);
}

static void across_two_periods(void) {
    check_case(
        "wavemote: 1\ndomain: {min: [0, 0], max: [1, 0.4]}\ntime: {end: 1}\n"
        "sph:\n  spacing: 13 mm\n  boundaries: periodic\n"
        "  fluids: {all: {material: water, where: x > 0, velocity: [1 + sin(5 * pi * y), cos(2 * pi * x)]}}\n"
        "  bodies: {post: {circle: {center: [0.05, 0.05], radius: 0.04}}}\n",
        20);
}

// Midway, the partition's share of the device shrinks to this many bytes, and then a buffer asks for more.
static const host_particle *run_in_memory(uint64_t share, bool keeps_lists, size_t *count) {
    wm_simulation simulation = {0};
    wm_case *description = start_case(slug, &simulation);
    const wm_sph *sph = simulation.model;
    wm_device *device = sph->subdomains->device;
    wm_buffer *other = NULL;
    for (int step = 0; step < 40; step++) {
        if (step == 13) {
            CHECK(wm_sph_has_lists(&sph->subdomains->sets[WM_FLUID]));
            wm_device_set_sharers(device, (int)(wm_device_describe(device)->memory_bytes / share));
            REQUIRE_OK(wm_buffer_create(device, "other", WM_U8, 1000, &other));
            CHECK(wm_sph_has_lists(&sph->subdomains->sets[WM_FLUID]) == keeps_lists);
        }
        REQUIRE_OK(simulation.type->step(simulation.model));
    }
    CHECK((sph->subdomains->tuning.list_runs > 0) == keeps_lists);
    const host_particle *particles = download_particles(sph, sph->subdomains, WM_FLUID);
    *count = sph->subdomains->sets[WM_FLUID].count;
    wm_device_set_sharers(device, 1);
    wm_buffer_destroy(other);
    wm_simulation_destroy(&simulation);
    wm_case_free(description);
    return particles;
}

static void lists_give_way_when_memory_runs_out(void) {
    size_t count = 0, cramped_count = 0;
    const host_particle *roomy = run_in_memory(1 << 28, true, &count),
                        *cramped = run_in_memory(1 << 16, false, &cramped_count);
    REQUIRE(count == cramped_count && count > 1000);
    size_t different = 0;
    for (size_t row = 0; row < count; row++)
        for (int axis = 0; axis < 3; axis++)
            different += roomy[row].position[axis] != cramped[row].position[axis];
    CHECK(different == 0);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(in_three_dimensions), LONG_TEST(for_single_particles_as_on_a_gpu),
                                      TEST(in_a_long_channel_with_a_short_period), TEST(across_two_periods),
                                      TEST(lists_give_way_when_memory_runs_out)};
    return run_tests_on(&partitions, argc, argv, tests, WM_COUNT(tests));
}
