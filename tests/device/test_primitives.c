// Scan and sort against plain loops on the host, with the kernels for CPUs and those for GPUs.
#include "engine/device/primitives.h"
#include "tests/support/devices.h"

#include <stdlib.h>
#include <string.h>

enum { VARIANTS = 2, LONGEST = 300007 };

// Around the sizes of a vector, a group, a tile and a single span.
static const size_t lengths[] = {0,    1,     2,     3,     4,     255,    257,    2047,   2048,
                                 2049, 16383, 16384, 18433, 40961, 131071, 131072, LONGEST};

static wm_device *device_of(int variant) {
    static wm_device *devices[VARIANTS];
    if (!devices[variant]) {
        setenv("WAVEMOTE_POISON", "1", 1);
        setenv("WAVEMOTE_PRIMITIVES", variant == 0 ? "cpu" : "gpu", 1);
        devices[variant] = open_test_device();
        wm_buffer *empty = create_test_buffer(devices[variant], WM_U32, 1, NULL);
        REQUIRE_OK(wm_scan(empty, 0));
        wm_buffer_destroy(empty);
    }
    return devices[variant];
}

// Oclgrind checks the kernels for races and stray accesses, but is too slow for long arrays.
static bool is_simulated(const wm_device *device) {
    return strstr(wm_device_describe(device)->name, "Simulator") != NULL;
}

static void for_each_length(void (*check)(wm_device *device, size_t count, uint64_t *seed)) {
    uint64_t seed = 1;
    if (is_simulated(device_of(0)))
        skip_test("long arrays and keys are too slow for a simulator");
    for (int variant = 0; variant < VARIANTS; variant++)
        for (size_t index = 0; index < WM_COUNT(lengths); index++)
            if (!is_simulated(device_of(variant)) || lengths[index] <= 20000)
                check(device_of(variant), lengths[index], &seed);
}

static void check_scan(wm_device *device, size_t count, uint64_t *seed) {
    static uint32_t values[LONGEST + 2], sums[LONGEST + 2];
    for (size_t index = 0; index < count + 2; index++)
        values[index] = (uint32_t)random_bits(seed);
    wm_buffer *buffer = create_test_buffer(device, WM_U32, count + 2, values);
    REQUIRE_OK(wm_scan(buffer, count));
    REQUIRE_OK(wm_buffer_read(buffer, 0, count + 2, sums));
    size_t wrong = 0;
    uint32_t sum = 0;
    for (size_t index = 0; index <= count; sum += values[index++])
        wrong += sums[index] != sum;
    CHECK(wrong == 0);
    CHECK(sums[count + 1] == values[count + 1]);
    wm_buffer_destroy(buffer);
}

static void scan_gives_running_sums(void) {
    for_each_length(check_scan);
}

static uint64_t element_bits(const void *elements, wm_type type, size_t index) {
    uint64_t bits = 0;
    memcpy(&bits, (const char *)elements + index * wm_type_size(type), wm_type_size(type));
    return bits;
}

// Values that rise strictly within equal keys, and lead back to their keys, are the stable order.
static void check_sort_of(wm_device *device, size_t count, wm_type type, int bits, uint64_t *seed) {
    static uint64_t keys[LONGEST + 1], sorted[LONGEST + 1];
    static uint32_t order[LONGEST + 1];
    const bool clustered = random_bits(seed) % 2 == 0;
    for (size_t index = 0; index <= count; index++) {
        uint64_t cluster = random_bits(seed) % 37;
        const uint64_t key = random_bits(clustered ? &cluster : seed) >> (64 - bits);
        memcpy((char *)keys + index * wm_type_size(type), &key, wm_type_size(type));
        order[index] = (uint32_t)index;
    }
    wm_buffer *key_buffer = create_test_buffer(device, type, count + 1, keys);
    wm_buffer *value_buffer = create_test_buffer(device, WM_U32, count + 1, order);
    REQUIRE_OK(wm_sort(key_buffer, value_buffer, count, bits));
    REQUIRE_OK(wm_buffer_read(key_buffer, 0, count + 1, sorted));
    REQUIRE_OK(wm_buffer_read(value_buffer, 0, count + 1, order));
    size_t wrong = 0;
    for (size_t index = 0; index < count; index++) {
        const uint64_t key = element_bits(sorted, type, index);
        wrong += order[index] >= count || key != element_bits(keys, type, order[index]);
        if (index > 0) {
            const uint64_t previous = element_bits(sorted, type, index - 1);
            wrong += key < previous || (key == previous && order[index] <= order[index - 1]);
        }
    }
    record_check(wrong == 0, __FILE__, __LINE__, "%zu of %zu keys of %d bits are wrong", wrong, count, bits);
    CHECK(order[count] == count && element_bits(sorted, type, count) == element_bits(keys, type, count));
    wm_buffer_destroy(key_buffer);
    wm_buffer_destroy(value_buffer);
}

static void check_sort(wm_device *device, size_t count, uint64_t *seed) {
    check_sort_of(device, count, WM_U32, 1 + (int)(random_bits(seed) % 8), seed);
    if (is_simulated(device) && count > 4)
        return;
    check_sort_of(device, count, WM_U32, count % 2 == 0 ? 32 : 1 + (int)(random_bits(seed) % 32), seed);
    check_sort_of(device, count, WM_U64, count % 2 == 1 ? 64 : 1 + (int)(random_bits(seed) % 64), seed);
    wm_primitives_trim(device);
}

static void sort_is_stable(void) {
    for_each_length(check_sort);
}

static void misuse_is_reported(void) {
    wm_buffer *integers = create_test_buffer(device_of(0), WM_U32, 8, NULL);
    wm_buffer *others = create_test_buffer(device_of(0), WM_U32, 8, NULL);
    wm_buffer *bytes = create_test_buffer(device_of(0), WM_BYTES, 8, NULL);
    CHECK_FAILS(wm_scan(integers, 8), WM_FAILED, "outside buffer");
    CHECK_FAILS(wm_scan(bytes, 1), WM_FAILED, "not uint");
    CHECK_FAILS(wm_sort(integers, others, 9, 8), WM_FAILED, "outside buffer");
    CHECK_FAILS(wm_sort(integers, others, 8, 33), WM_FAILED, "33 bits");
    CHECK_FAILS(wm_sort(integers, integers, 8, 8), WM_FAILED, "another buffer");
    wm_buffer_destroy(integers);
    wm_buffer_destroy(others);
    wm_buffer_destroy(bytes);
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(scan_gives_running_sums), TEST(sort_is_stable), TEST(misuse_is_reported)};
    return RUN_TESTS(argc, argv, tests);
}
