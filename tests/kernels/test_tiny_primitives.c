// Launches each primitive on a few elements, which is little enough for Oclgrind.
#include "engine/device/measure.h"
#include "engine/device/primitives.h"
#include "tests/support/devices.h"
#include "tests/support/scratch.h"

#include <stdlib.h>
#include <string.h>

enum { COUNT = 1500, STRIDE = 7 };

static void each_primitive_runs(void) {
    wm_device *device = shared_test_device();
    static uint32_t keys[COUNT], places[COUNT];
    for (uint32_t index = 0; index < COUNT; index++) {
        keys[index] = index * STRIDE % COUNT;
        places[index] = index;
    }
    wm_buffer *key_buffer = create_test_buffer(device, WM_U32, COUNT, keys),
              *place_buffer = create_test_buffer(device, WM_U32, COUNT, places);
    double seconds = 0;
    REQUIRE_OK(wm_sort(key_buffer, place_buffer, COUNT, wm_bits_for(COUNT)));
    REQUIRE_OK(wm_buffer_read(place_buffer, 0, COUNT, places));
    for (uint32_t index = 0; index < COUNT; index++)
        REQUIRE(keys[places[index]] == index);
    REQUIRE_OK(wm_measure_copy(device, 1024, 0, &seconds));
    wm_buffer_destroy(key_buffer);
    wm_buffer_destroy(place_buffer);
}

// Just long enough for several spans.
static void a_scan_has_two_passes(void) {
    const char *kind = getenv("WAVEMOTE_PRIMITIVES");
    const size_t count = (kind && strcmp(kind, "gpu") == 0 ? 8 : 64) * WM_PRIMITIVE_TILE + 1;
    uint32_t total = 0, *threes = scratch_memory(count + 1, sizeof *threes);
    for (size_t index = 0; index < count; index++)
        threes[index] = 3;
    wm_buffer *values = create_test_buffer(shared_test_device(), WM_U32, count + 1, threes);
    REQUIRE_OK(wm_scan(values, count));
    REQUIRE_OK(wm_buffer_read(values, count, 1, &total));
    CHECK(total == 3 * count);
    wm_buffer_destroy(values);
}

int main(int argc, char **argv) {
    static const test_case tests[] = {TEST(each_primitive_runs), TEST(a_scan_has_two_passes)};
    return RUN_TESTS(argc, argv, tests);
}
