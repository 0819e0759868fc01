// Buffers, stagings and the count of device memory.
#include "engine/device/staging.h"
#include "tests/support/devices.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const uint32_t counting[] = {1, 2, 3, 4, 5, 6};

static bool holds(const wm_buffer *buffer, const uint32_t expected[6]) {
    uint32_t values[6];
    REQUIRE_OK(wm_buffer_read(buffer, 0, 6, values));
    return memcmp(values, expected, sizeof values) == 0;
}

static void fills_and_copies_keep_to_their_ranges(void) {
    wm_buffer *buffer = create_test_buffer(shared_test_device(), WM_U32, 6, counting);
    wm_buffer *bytes = create_test_buffer(shared_test_device(), WM_BYTES, 11, NULL);
    REQUIRE_OK(wm_buffer_copy(bytes, 3, buffer, 1, 2));
    REQUIRE_OK(wm_buffer_write(buffer, 1, 2, (uint32_t[]){9, 9}));
    REQUIRE_OK(wm_buffer_zero(buffer, 3, 1));
    REQUIRE_OK(wm_buffer_copy(buffer, 4, bytes, 3, 8));
    CHECK(holds(buffer, (uint32_t[]){1, 9, 9, 0, 2, 3}));
    void *mapped = NULL;
    REQUIRE_OK(wm_buffer_map(buffer, 2, 2, true, &mapped));
    ((uint32_t *)mapped)[1] = ((uint32_t *)mapped)[0] + 1;
    REQUIRE_OK(wm_buffer_unmap(buffer, mapped));
    CHECK(holds(buffer, (uint32_t[]){1, 9, 9, 10, 2, 3}));
    wm_buffer_destroy(buffer);
    wm_buffer_destroy(bytes);
}

static void an_empty_buffer_is_valid(void) {
    wm_buffer *empty = create_test_buffer(shared_test_device(), WM_F32, 0, counting);
    void *mapped = NULL;
    REQUIRE_OK(wm_buffer_zero(empty, 0, 0));
    REQUIRE_OK(wm_buffer_read(empty, 0, 0, NULL));
    REQUIRE_OK(wm_buffer_map(empty, 0, 0, false, &mapped));
    REQUIRE_OK(wm_buffer_unmap(empty, mapped));
    CHECK(wm_buffer_count(empty) == 0);
    CHECK_FAILS(wm_buffer_zero(empty, 0, 1), WM_FAILED, "outside buffer 'test', which has 0");
    wm_buffer_destroy(empty);
}

static void growing_keeps_values_and_counts_bytes(void) {
    wm_device *device = open_test_device();
    wm_buffer *buffer = create_test_buffer(device, WM_U32, 6, counting);
    REQUIRE_OK(wm_buffer_reserve(buffer, 160, 6));
    CHECK(wm_buffer_count(buffer) == 170 && holds(buffer, counting));
    CHECK(wm_device_peak_bytes(device) == 4 * (6 + 170));
    REQUIRE_OK(wm_buffer_reserve(buffer, 170, 0));
    CHECK_FAILS(wm_buffer_reserve(buffer, SIZE_MAX / 2, 6), WM_FAILED, "in one buffer");
    CHECK(wm_buffer_count(buffer) == 170 && holds(buffer, counting));
    REQUIRE_OK(wm_buffer_reserve(buffer, 320, 0));
    CHECK(wm_device_peak_bytes(device) == 4 * 340);
    wm_buffer_destroy(buffer);
    wm_device_reset_peak(device);
    CHECK(wm_device_peak_bytes(device) == 0);
    wm_device_close(device);
}

static void poison_is_not_a_number(void) {
    setenv("WAVEMOTE_POISON", "1", 1);
    wm_device *device = open_test_device();
    unsetenv("WAVEMOTE_POISON");
    wm_buffer *buffer = create_test_buffer(device, WM_F32, 1, &(float){2});
    float values[3];
    REQUIRE_OK(wm_buffer_reserve(buffer, 3, 1));
    REQUIRE_OK(wm_buffer_read(buffer, 0, 3, values));
    CHECK(values[0] == 2 && isnan(values[1]) && isnan(values[2]));
    wm_buffer_destroy(buffer);
    wm_device_close(device);
}

static void misuse_names_the_buffer(void) {
    wm_device *other_device = open_test_device();
    wm_buffer *buffer = create_test_buffer(shared_test_device(), WM_U32, 6, counting);
    wm_buffer *reals = create_test_buffer(shared_test_device(), WM_F32, 6, NULL);
    wm_buffer *foreign = create_test_buffer(other_device, WM_U32, 6, NULL), *huge = NULL;
    CHECK_FAILS(wm_buffer_write(buffer, 5, 2, counting), WM_FAILED, "2 elements from 5 on");
    CHECK_FAILS(wm_buffer_write(buffer, SIZE_MAX, 2, counting), WM_FAILED, "outside buffer 'test'");
    CHECK_FAILS(wm_buffer_copy(reals, 0, buffer, 0, 1), WM_FAILED, "(uint) to 'test' (float)");
    CHECK_FAILS(wm_buffer_copy(foreign, 0, buffer, 0, 1), WM_FAILED, "different devices");
    CHECK_FAILS(wm_buffer_create(other_device, "huge", WM_F64, (size_t)1 << 47, &huge), WM_FAILED,
                "buffer 'huge' needs 1.0 PiB");
    CHECK(huge == NULL);
    wm_buffer_destroy(buffer);
    wm_buffer_destroy(reals);
    wm_buffer_destroy(foreign);
    wm_device_close(other_device);
}

static void stagings_transfer_in_queue_order(void) {
    wm_buffer *buffer = create_test_buffer(shared_test_device(), WM_U32, 6, counting);
    wm_staging *staging = NULL;
    const size_t offset = 100000;
    REQUIRE_OK(wm_staging_create(shared_test_device(), 0, &staging));
    CHECK_FAILS(wm_staging_download(staging, offset, buffer, 0, 1), WM_FAILED, "outside a staging");
    REQUIRE_OK(wm_staging_reserve(staging, offset + 12));
    REQUIRE_OK(wm_staging_download(staging, offset, buffer, 1, 3));
    REQUIRE_OK(wm_buffer_zero(buffer, 0, 6));
    REQUIRE_OK(wm_staging_wait(staging));
    CHECK(memcmp((char *)wm_staging_data(staging) + offset, counting + 1, 12) == 0);
    REQUIRE_OK(wm_staging_upload(staging, offset, buffer, 3, 3));
    wm_staging_destroy(staging);
    CHECK(holds(buffer, (uint32_t[]){0, 0, 0, 2, 3, 4}));
    wm_buffer_destroy(buffer);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(fills_and_copies_keep_to_their_ranges),
                               TEST(an_empty_buffer_is_valid),
                               TEST(growing_keeps_values_and_counts_bytes),
                               TEST(poison_is_not_a_number),
                               TEST(misuse_names_the_buffer),
                               TEST(stagings_transfer_in_queue_order)};
    return RUN_TESTS(argc, argv, tests);
}
