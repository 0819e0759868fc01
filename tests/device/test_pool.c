// Threads that share a device through a pool. What they should find is worked out on the host.
#include "engine/device/pool.h"
#include "engine/device/staging.h"
#include "engine/util/scoped.h"
#include "tests/support/devices.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>

enum { SEATS = 3, SEAT_BYTES = 256 << 10, MOST_VALUES = 2048 };

static const char kernels[] =
    "typedef struct { uchar unused; uint factor; } rule;\n"
    "size_t layer(void) { return get_global_id(2); } // not a kernel void (\n"
    "kernel void advance(uchar add, global uint *values, rule by, global const uint *none, uint4 size,\n"
    "                    CONSTANTS_SPACE real *constants) {\n"
    "    const size_t place = (layer() * size.y + get_global_id(1)) * size.x + get_global_id(0);\n"
    "    if (get_global_id(0) < size.x)\n"
    "        values[place] = values[place] * by.factor + add + (none != 0) + (uint)constants[0] +\n"
    "                        get_global_size(2) + get_group_id(2) * get_num_groups(0);\n"
    "}\n"
    "__kernel __attribute__((reqd_work_group_size(4, 1, 1))) void reverse(global uint *values) {\n"
    "    local uint shown[4];\n"
    "    shown[get_local_id(0)] = values[get_global_id(0)];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    values[get_global_id(0)] = shown[3 - get_local_id(0)];\n"
    "}\n";

typedef struct job {
    wm_status (*work)(struct job *own);
    wm_device *device;
    uint32_t seat;
    int launches;
    char failure[WM_MESSAGE_SIZE];
} job;

static void release_buffer(wm_buffer **buffer) {
    wm_buffer_destroy(*buffer);
}

static void release_staging(wm_staging **staging) {
    wm_staging_destroy(*staging);
}

static wm_status find_kernel(wm_device *device, const char *name, wm_kernel **kernel) {
    WM_SCOPED(wm_text_free) wm_text source = {0};
    wm_program *program = NULL;
    wm_source_place_constants(&source, 1, WM_F32);
    wm_text_print(&source, "%s", kernels);
    WM_TRY(wm_program_build(device, "test", &source, WM_F32, &program));
    return wm_program_kernel(program, name, kernel);
}

static wm_status compare(const void *found, const void *expected, size_t bytes, const char *what) {
    return memcmp(found, expected, bytes) == 0 ? WM_OK : wm_fail("%s are wrong", what);
}

// Each seat has a range of its own size.
static wm_status launch_kernels(job *own) {
    const uint32_t size[4] = {3 + 4 * own->seat, 4 - own->seat, 2 + 2 * own->seat};
    const size_t count = (size_t)size[0] * size[1] * size[2];
    const struct {
        uint8_t unused;
        uint32_t factor;
    } rule = {0, 3 + own->seat};
    uint32_t expected[MOST_VALUES] = {0}, found[MOST_VALUES];
    wm_kernel *kernel = NULL;
    WM_SCOPED(release_buffer) wm_buffer *values = NULL;
    WM_SCOPED(release_buffer) wm_buffer *constants = NULL;
    WM_TRY(find_kernel(own->device, "advance", &kernel));
    WM_TRY(wm_buffer_create(own->device, "values", WM_U32, count, &values));
    WM_TRY(wm_buffer_create(own->device, "constants", WM_F32, 1, &constants));
    WM_TRY(wm_buffer_zero(values, 0, count));
    WM_TRY(wm_buffer_write(constants, 0, 1, &(float){(float)own->seat}));
    const wm_range range = {{size[0], size[1], size[2]}, {4, 1, 2}};
    for (int launch = 0; launch < own->launches; launch++) {
        WM_TRY(WM_LAUNCH(kernel, range, WM_UNSIGNED("add", launch % 256), WM_BUFFER("values", values),
                         WM_VALUE("by", &rule, sizeof rule), WM_BUFFER("none", NULL),
                         WM_VALUE("size", size, sizeof size), WM_BUFFER("constants", constants)));
        for (uint32_t place = 0; place < count; place++)
            expected[place] = expected[place] * rule.factor + launch % 256 + own->seat + size[2] +
                              place / (size[0] * size[1]) / 2 * (1 + own->seat);
    }
    WM_TRY(wm_buffer_read(values, 0, count, found));
    return compare(found, expected, count * sizeof *found, "the launches' values");
}

static wm_status use_local_memory(job *own) {
    uint32_t values[8], expected[8];
    for (uint32_t index = 0; index < WM_COUNT(values); index++)
        values[index] = expected[index ^ 3] = 10 * own->seat + index;
    wm_kernel *kernel = NULL;
    WM_SCOPED(release_buffer) wm_buffer *buffer = NULL;
    WM_TRY(find_kernel(own->device, "reverse", &kernel));
    WM_TRY(wm_buffer_create(own->device, "values", WM_U32, WM_COUNT(values), &buffer));
    WM_TRY(wm_buffer_write(buffer, 0, WM_COUNT(values), values));
    WM_TRY(WM_LAUNCH(kernel, wm_range_of(WM_COUNT(values)), WM_BUFFER("values", buffer)));
    WM_TRY(wm_buffer_read(buffer, 0, WM_COUNT(values), values));
    return compare(values, expected, sizeof values, "the reversed values");
}

// At odd places, and through a buffer that grows to `grown` bytes.
static wm_status move_bytes(const job *own, size_t grown) {
    enum { BYTES = 5001 };
    uint8_t expected[BYTES], *mapped = NULL;
    for (size_t index = 0; index < BYTES; index++)
        expected[index] = (uint8_t)(index * 7 + own->seat);
    WM_SCOPED(release_buffer) wm_buffer *buffer = NULL;
    WM_SCOPED(release_staging) wm_staging *staging = NULL;
    WM_TRY(wm_buffer_create(own->device, "bytes", WM_U8, BYTES, &buffer));
    WM_TRY(wm_staging_create(own->device, BYTES, &staging));
    WM_TRY(wm_buffer_write(buffer, 0, BYTES, expected));
    WM_TRY(wm_buffer_zero(buffer, 3 + own->seat, 100));
    memset(expected + 3 + own->seat, 0, 100);
    WM_TRY(wm_staging_download(staging, 0, buffer, 200, 30));
    WM_TRY(wm_buffer_reserve(buffer, grown, BYTES));
    WM_TRY(wm_staging_upload(staging, 0, buffer, 301, 30));
    memcpy(expected + 301, expected + 200, 30);
    WM_TRY(wm_buffer_copy(buffer, 2000 + own->seat, buffer, 0, 1999));
    memcpy(expected + 2000 + own->seat, expected, 1999);
    WM_TRY(wm_buffer_map(buffer, 4500, 3, true, (void **)&mapped));
    memset(mapped, 9, 3);
    memset(expected + 4500, 9, 3);
    WM_TRY(wm_buffer_unmap(buffer, mapped));
    WM_TRY(wm_staging_download(staging, 0, buffer, 0, BYTES));
    WM_TRY(wm_staging_wait(staging));
    return compare(wm_staging_data(staging), expected, BYTES, "the moved bytes");
}

static wm_status do_a_little_of_all(job *own) {
    WM_TRY(launch_kernels(own));
    WM_TRY(use_local_memory(own));
    // Together these are more than a seat has, so its memory must be used again.
    for (int repeat = 0; repeat < 3; repeat++)
        WM_TRY(move_bytes(own, SEAT_BYTES / 2));
    return WM_OK;
}

static wm_status outgrow_the_seat(job *own) {
    static atomic_int outside;
    WM_TRY(move_bytes(own, (size_t)2 * SEAT_BYTES));
    WM_SCOPED(release_buffer) wm_buffer *large = NULL;
    WM_TRY(wm_buffer_create(own->device, "large", WM_U8, SEAT_BYTES + 1, &large));
    const bool is_alone = outside++ == 0;
    const wm_status status = launch_kernels(own);
    outside--;
    return is_alone ? status : wm_fail("two seats are beyond their shares");
}

static void *do_job(void *context) {
    job *own = context;
    if (own->work(own) != WM_OK)
        snprintf(own->failure, sizeof own->failure, "%s", wm_error_message());
    return NULL;
}

static wm_pool_tally run_seats(wm_status (*work)(job *own), int launches) {
    wm_pool *pool = NULL;
    static job jobs[SEATS];
    pthread_t threads[SEATS];
    REQUIRE_OK(wm_pool_open(shared_test_device(), SEATS, SEAT_BYTES, &pool));
    for (uint32_t seat = 0; seat < SEATS; seat++) {
        jobs[seat] = (job){work, wm_pool_seat(pool, seat), seat, launches, ""};
        REQUIRE(pthread_create(&threads[seat], NULL, do_job, &jobs[seat]) == 0);
    }
    for (size_t seat = 0; seat < SEATS; seat++) {
        pthread_join(threads[seat], NULL);
        record_check(!jobs[seat].failure[0], __FILE__, __LINE__, "seat %zu: %s", seat, jobs[seat].failure);
    }
    const wm_pool_tally tally = wm_pool_count(pool);
    wm_pool_close(pool);
    return tally;
}

static void each_seat_gets_its_own_results(void) {
    CHECK(run_seats(do_a_little_of_all, 3).lone_launches == 0);
}

// Whether two seats meet is up to the system's scheduler, so it has many chances.
static void launches_are_merged(void) {
    enum { LAUNCHES = 2500 };
    wm_pool_tally tally = {0};
    for (int attempt = 0; attempt < 20 && tally.launches + LAUNCHES / 2 > tally.commands; attempt++)
        tally = run_seats(launch_kernels, LAUNCHES);
    CHECK(tally.commands >= (uint64_t)SEATS * LAUNCHES && tally.lone_launches == 0);
    CHECK(tally.launches + LAUNCHES / 2 <= tally.commands);
}

static void one_seat_at_a_time_outgrows_its_share(void) {
    CHECK(run_seats(outgrow_the_seat, 50).lone_launches == (uint64_t)SEATS * 50);
}

static void too_large_a_pool_is_refused(void) {
    wm_pool *pool = NULL;
    wm_device *device = shared_test_device();
    CHECK_FAILS(wm_pool_open(device, 2, wm_device_describe(device)->memory_bytes, &pool), WM_FAILED,
                "buffer 'pool' needs");
    CHECK(!pool);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(each_seat_gets_its_own_results), TEST(launches_are_merged),
                                      TEST(one_seat_at_a_time_outgrows_its_share),
                                      TEST(too_large_a_pool_is_refused)};
    return RUN_TESTS(argc, argv, tests);
}
