// Partitions and their exchanges. Even ranks have two devices and odd ranks one, so every route occurs.
#include "engine/parallel/exchange.h"
#include "tests/support/devices.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_LOCAL = 2, MOST_PARTITIONS = 32, PER_PAIR = 2, SLOT = 5000, SLOTS = MOST_PARTITIONS * PER_PAIR };

static wm_ranks *world;
static wm_partitions partitions;
static wm_exchange *exchange;
static wm_buffer *sources[MOST_LOCAL], *targets[MOST_LOCAL], *drafts[MOST_LOCAL];

static wm_status open_partitions(void) {
    const char *device = test_device_specification() ? test_device_specification() : "cpu";
    const char *specifications[] = {device, device};
    WM_TRY(wm_partitions_open(world, specifications, wm_ranks_self(world) % 2 == 0 ? 2 : 1, &partitions));
    for (int local = 0; local < partitions.local_count; local++) {
        WM_TRY(wm_buffer_create(partitions.devices[local], "source", WM_U32, SLOTS * SLOT, &sources[local]));
        WM_TRY(wm_buffer_create(partitions.devices[local], "target", WM_U32, SLOTS * SLOT, &targets[local]));
        WM_TRY(wm_buffer_create(partitions.devices[local], "draft", WM_U32, SLOTS * SLOT, &drafts[local]));
    }
    return partitions.count <= MOST_PARTITIONS ? wm_exchange_create(&partitions, &exchange)
                                               : wm_fail("too many ranks");
}

static void partitions_are_numbered_by_rank(void) {
    const int self = wm_ranks_self(world), count = wm_ranks_count(world);
    CHECK(partitions.count == count + (count + 1) / 2 && partitions.first == self + (self + 1) / 2);
    for (int partition = 0; partition < partitions.count; partition++) {
        CHECK(partitions.owner[partition] == partition / 3 * 2 + (partition % 3 == 2));
        CHECK(partitions.speed[partition] == 1);
    }
    const wm_device_info *info = wm_device_describe(partitions.devices[0]);
    if (!info->is_gpu && wm_ranks_host(world).count == count)
        CHECK(info->sharers == partitions.count);
    else
        skip_test("the partitions need not share one memory");
}

// Both ends know a message's length and contents from its key. A third of the messages are empty.
static uint64_t message_key(int round, int source, int target, int number) {
    return (((uint64_t)round * MOST_PARTITIONS + source) * MOST_PARTITIONS + target) * PER_PAIR + number;
}

static size_t message_length(uint64_t key, int round) {
    return random_bits(&key) % 3 == 0 ? 0 : random_bits(&key) % (round % 2 == 0 ? 10 : SLOT);
}

static wm_status start_round(int round, uint64_t *bytes_to_others) {
    static uint32_t values[SLOTS * SLOT];
    wm_message sends[MOST_LOCAL * SLOTS], receives[MOST_LOCAL * SLOTS];
    const int slots = PER_PAIR * partitions.count, count = slots * partitions.local_count;
    for (int local = 0; local < partitions.local_count; local++) {
        for (int slot = 0; slot < slots; slot++) {
            const int self = partitions.first + local, peer = slot % partitions.count;
            uint64_t key = message_key(round, self, peer, slot / partitions.count);
            const size_t length = message_length(key, round), first = (size_t)slot * SLOT;
            const size_t expected =
                message_length(message_key(round, peer, self, slot / partitions.count), round);
            // The two lists run through the local partitions in different orders.
            sends[slot * partitions.local_count + local] =
                (wm_message){local, peer, sources[local], first, length};
            receives[local * slots + slot] = (wm_message){local, peer, targets[local], first, expected};
            *bytes_to_others += peer == self ? 0 : length * sizeof *values;
            for (size_t index = 0; index < length; index++)
                values[first + index] = (uint32_t)random_bits(&key);
        }
        WM_TRY(wm_buffer_write(drafts[local], 0, (size_t)slots * SLOT, values));
        // The transfers must wait for this work, though the host does not.
        WM_TRY(wm_buffer_zero(targets[local], 0, SLOTS * SLOT));
        WM_TRY(wm_buffer_copy(sources[local], 0, drafts[local], 0, (size_t)slots * SLOT));
    }
    return wm_exchange_start(exchange, sends, (size_t)count, receives, (size_t)count);
}

static void check_round(int round) {
    static uint32_t values[SLOT];
    uint64_t bytes = wm_exchange_bytes_sent(exchange);
    REQUIRE_OK(start_round(round, &bytes));
    for (int local = 0; local < partitions.local_count; local++)
        REQUIRE_OK(wm_buffer_zero(drafts[local], 0, SLOTS * SLOT));
    REQUIRE_OK(wm_exchange_finish(exchange));
    CHECK(wm_exchange_bytes_sent(exchange) == bytes);
    size_t wrong = 0;
    for (int local = 0; local < partitions.local_count; local++) {
        for (int slot = 0; slot < PER_PAIR * partitions.count; slot++) {
            uint64_t key = message_key(round, slot % partitions.count, partitions.first + local,
                                       slot / partitions.count);
            const size_t length = message_length(key, round);
            REQUIRE_OK(wm_buffer_read(targets[local], (size_t)slot * SLOT, SLOT, values));
            for (size_t index = 0; index < SLOT; index++)
                wrong += values[index] != (index < length ? (uint32_t)random_bits(&key) : 0);
        }
    }
    CHECK(wrong == 0);
}

static void messages_arrive_on_every_route(void) {
    for (int round = 0; round < 6; round++)
        check_round(round);
}

static void counts_are_transposed(void) {
    uint64_t outgoing[MOST_LOCAL * MOST_PARTITIONS], incoming[MOST_LOCAL * MOST_PARTITIONS];
    const int count = partitions.count;
    for (int index = 0; index < partitions.local_count * count; index++)
        outgoing[index] = message_key(1, partitions.first + index / count, index % count, 0);
    REQUIRE_OK(wm_exchange_counts(exchange, outgoing, incoming));
    for (int index = 0; index < partitions.local_count * count; index++)
        CHECK(incoming[index] == message_key(1, index % count, partitions.first + index / count, 0));
}

static void a_failure_ends_the_exchange(void) {
    uint64_t bytes = 0;
    REQUIRE_OK(start_round(1, &bytes));
    const wm_status status =
        wm_ranks_self(world) == 0 ? wm_fail("between the two") : wm_exchange_finish(exchange);
    CHECK_FAILS(wm_ranks_agree(world, status), WM_FAILED, "between the two");
    REQUIRE_OK(wm_ranks_recover(world));
    check_round(3);
}

static void bad_messages_are_reported(void) {
    const wm_message nowhere = {0, partitions.count, sources[0], 0, 1};
    const wm_message to_self = {0, partitions.first, sources[0], SLOTS * SLOT, 1};
    CHECK_FAILS(wm_exchange_start(exchange, &nowhere, 1, NULL, 0), WM_FAILED, "no route");
    CHECK_FAILS(wm_exchange_start(exchange, &to_self, 1, NULL, 0), WM_FAILED, "to itself");
    REQUIRE_OK(wm_exchange_start(exchange, &to_self, 1, &to_self, 1));
    CHECK_FAILS(wm_exchange_finish(exchange), WM_FAILED, "outside buffer 'source'");
    CHECK_FAILS(wm_exchange_finish(exchange), WM_FAILED, "before it was started");
}

static void a_missing_device_fails_all_ranks(void) {
    const char *missing = "no such device";
    wm_partitions others;
    const bool is_last = wm_ranks_self(world) == wm_ranks_count(world) - 1;
    CHECK_FAILS(wm_partitions_open(world, &missing, is_last ? 1 : 0, &others), WM_BAD_INPUT, missing);
    REQUIRE_OK(wm_ranks_recover(world));
}

static void memory_is_refused_with_both_sizes(void) {
    const wm_device_info *info = wm_device_describe(partitions.devices[0]);
    const double share = (double)info->memory_bytes / info->sharers;
    const wm_location where = {"case.yaml", 7, 3};
    REQUIRE_OK(wm_partitions_require_memory(&partitions, 0, share, 1, where, "coarsen"));
    CHECK(wm_partitions_require_memory(&partitions, 0, share + 1, 1, where, "coarsen") == WM_BAD_INPUT);
    CHECK_FAILS(wm_partitions_require_memory(&partitions, 0, 0x1p50, 1, where, "coarsen"), WM_BAD_INPUT,
                "case.yaml:7:3: error: the case needs 1.0 PiB of memory");
    CHECK_FAILS(wm_partitions_require_memory(&partitions, 0, 1, 0x1p50, where, "coarsen"), WM_BAD_INPUT,
                "1.0 PiB in one buffer");
    CHECK_CONTAINS(wm_error_message(), "iB; coarsen");
}

int main(int argc, char **argv) {
    const test_case tests[] = {TEST(partitions_are_numbered_by_rank),
                               TEST(messages_arrive_on_every_route),
                               TEST(counts_are_transposed),
                               TEST(a_failure_ends_the_exchange),
                               TEST(bad_messages_are_reported),
                               TEST(a_missing_device_fails_all_ranks),
                               TEST(memory_is_refused_with_both_sizes)};
    if (wm_ranks_start_process(&argc, &argv) != WM_OK || wm_ranks_open_world(&world) != WM_OK)
        return EXIT_FAILURE;
    int result = EXIT_FAILURE;
    if (wm_ranks_agree(world, open_partitions()) == WM_OK)
        result = RUN_TESTS(argc, argv, tests);
    else
        puts(wm_error_message());
    wm_exchange_destroy(exchange);
    for (int local = 0; local < MOST_LOCAL; local++) {
        wm_buffer_destroy(sources[local]);
        wm_buffer_destroy(targets[local]);
        wm_buffer_destroy(drafts[local]);
    }
    wm_partitions_close(&partitions);
    wm_ranks_close(world);
    wm_ranks_end_process();
    return result;
}
