// Collective calls on a group of ranks, and what a failure on one rank does to the others.
#include "engine/parallel/ranks_mpi.h"
#include "tests/support/suite.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_RANKS = 64, CALL_KINDS = 6, LONG_MESSAGE = 1 << 19 };

static wm_ranks *world;
static int self, count;

static void reductions_cover_all_ranks(void) {
    int64_t sums[] = {self + 1, -((int64_t)1 << 40)};
    REQUIRE_OK(wm_ranks_reduce(world, sums, 2, WM_I64, WM_SUM));
    CHECK(sums[0] == count * (count + 1) / 2 && sums[1] == -((int64_t)count << 40));
    int32_t least = 1 - self, most = 1 - self;
    REQUIRE_OK(wm_ranks_reduce(world, &least, 1, WM_I32, WM_MINIMUM));
    REQUIRE_OK(wm_ranks_reduce(world, &most, 1, WM_I32, WM_MAXIMUM));
    CHECK(least == 2 - count && most == 1);
    uint64_t large = self == count / 2 ? UINT64_MAX : 1;
    REQUIRE_OK(wm_ranks_reduce(world, &large, 1, WM_U64, WM_MAXIMUM));
    CHECK(large == UINT64_MAX);
    float reals[] = {(float)-self, self == count - 1 ? NAN : 1, self == count / 2 ? -0.0F : 0.0F};
    REQUIRE_OK(wm_ranks_reduce(world, reals, 3, WM_F32, WM_MINIMUM));
    CHECK(reals[0] == (float)(1 - count) && isnan(reals[1]) && signbit(reals[2]));
    double real = self;
    REQUIRE_OK(wm_ranks_reduce(world, &real, 1, WM_F64, WM_MAXIMUM));
    CHECK(real == count - 1);
    CHECK_FAILS(wm_ranks_reduce(world, &real, 1, WM_F64, WM_SUM), WM_FAILED, "wm_exact_sum");
    REQUIRE_OK(wm_ranks_recover(world));
}

static void blocks_reach_their_ranks(void) {
    int outgoing[MOST_RANKS], incoming[MOST_RANKS], gathered[MOST_RANKS];
    for (int rank = 0; rank < count; rank++) {
        int value = self == rank ? 100 + rank : -1;
        REQUIRE_OK(wm_ranks_broadcast(world, &value, sizeof value, rank));
        CHECK(value == 100 + rank);
        outgoing[rank] = 100 * self + rank;
    }
    REQUIRE_OK(wm_ranks_gather_all(world, outgoing, sizeof(int), gathered));
    REQUIRE_OK(wm_ranks_all_to_all(world, outgoing, sizeof(int), incoming));
    for (int rank = 0; rank < count; rank++)
        CHECK(gathered[rank] == 100 * rank && incoming[rank] == 100 * rank + self);
}

static void parcels_match_in_order(void) {
    const int next = (self + 1) % count, previous = (self + count - 1) % count;
    int first = self, second = -self - 1, arrived[2] = {0};
    const wm_parcel sends[] = {{next, &first, sizeof first}, {next, NULL, 0}, {next, &second, sizeof second}};
    const wm_parcel receives[] = {
        {previous, &arrived[0], sizeof first}, {previous, NULL, 0}, {previous, &arrived[1], sizeof second}};
    REQUIRE_OK(wm_ranks_swap(world, sends, 3, receives, 3));
    CHECK(arrived[0] == previous && arrived[1] == -previous - 1);
}

static void parcels_of_the_wrong_size_fail(void) {
    int64_t sent = 0, arrived = 0;
    for (size_t bytes = 2; bytes <= 8; bytes += 6) {
        const wm_parcel send = {(self + 1) % count, &sent, self == 0 ? bytes : 4};
        const wm_parcel receive = {(self + count - 1) % count, &arrived, 4};
        CHECK_FAILS(wm_ranks_agree(world, wm_ranks_swap(world, &send, 1, &receive, 1)), WM_FAILED, "expect");
        REQUIRE_OK(wm_ranks_recover(world));
    }
}

// Its memory is freed on return, and long enough that MPI cannot send it ahead.
static wm_status make_call(wm_ranks *ranks, int kind) {
    const int own = wm_ranks_self(ranks), all = wm_ranks_count(ranks);
    char *outgoing = calloc(2, LONG_MESSAGE);
    WM_TRY_MEMORY(outgoing);
    char *incoming = outgoing + LONG_MESSAGE;
    const size_t block = LONG_MESSAGE / (size_t)all;
    const wm_parcel sends[] = {{(own + 1) % all, outgoing, 8}, {(own + 1) % all, outgoing + 8, block - 8}};
    const wm_parcel receives[] = {{(own + all - 1) % all, incoming, 8},
                                  {(own + all - 1) % all, incoming + 8, block - 8}};
    const wm_status status = kind == 0   ? wm_ranks_reduce(ranks, outgoing, 2000, WM_U64, WM_SUM)
                             : kind == 1 ? wm_ranks_broadcast(ranks, outgoing, block, all - 1)
                             : kind == 2 ? wm_ranks_gather_all(ranks, outgoing, block, incoming)
                             : kind == 3 ? wm_ranks_all_to_all(ranks, outgoing, block, incoming)
                             : kind == 4 ? wm_ranks_swap(ranks, sends, 2, receives, 2)
                                         : wm_ranks_agree(ranks, WM_OK);
    free(outgoing);
    return status;
}

static wm_status work_until(wm_ranks *ranks, int failing_call) {
    for (int call = 0; call < CALL_KINDS; call++) {
        if (call == failing_call)
            return wm_refuse_at(((wm_location){"case.yaml", 3, 0}), "rank %d gave up", wm_ranks_self(ranks));
        WM_TRY(make_call(ranks, call));
    }
    return WM_OK;
}

static void one_failure_ends_every_call(void) {
    for (int culprit = 0; culprit < count; culprit += 1 + count / 5) {
        for (int call = 0; call < CALL_KINDS; call++) {
            char message[64];
            snprintf(message, sizeof message, "case.yaml:3: error: rank %d gave up", culprit);
            CHECK_FAILS(wm_ranks_agree(world, work_until(world, self == culprit ? call : -1)), WM_BAD_INPUT,
                        message);
            wm_error_set((wm_location){0}, "something later");
            CHECK_FAILS(make_call(world, call), WM_BAD_INPUT, message);
            REQUIRE_OK(wm_ranks_recover(world));
            CHECK_CONTAINS(wm_error_message(), message);
            // Nothing of the abandoned calls may turn up in later ones.
            parcels_match_in_order();
        }
        blocks_reach_their_ranks();
    }
}

static void a_failure_spares_earlier_calls(void) {
    if (self != 0)
        nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    int value = self == 0 ? 7 : 0;
    CHECK(wm_ranks_broadcast(world, &value, sizeof value, 0) == WM_OK && value == 7);
    CHECK_FAILS(wm_ranks_agree(world, self == 0 ? wm_fail("afterwards") : WM_OK), WM_FAILED, "afterwards");
    REQUIRE_OK(wm_ranks_recover(world));
}

static void the_lowest_failure_is_reported(void) {
    const int lowest = count / 2;
    const wm_status own = self < lowest    ? WM_OK
                          : self == lowest ? wm_fail("the lowest")
                                           : wm_refuse("a higher one");
    CHECK_FAILS(wm_ranks_agree(world, own), WM_FAILED, "error: the lowest");
    REQUIRE_OK(wm_ranks_recover(world));
    REQUIRE_OK(work_until(world, -1));
}

static void failures_at_random_leave_the_group_sound(void) {
    uint64_t seed = (uint64_t)self;
    for (int round = 0; round < 20; round++) {
        const int call = (int)(random_bits(&seed) % (self == round % count ? CALL_KINDS : 2 * CALL_KINDS));
        CHECK_FAILS(wm_ranks_agree(world, work_until(world, call)), WM_BAD_INPUT, "gave up");
        REQUIRE_OK(wm_ranks_recover(world));
    }
    reductions_cover_all_ranks();
}

static void a_failure_stays_in_its_group(void) {
    wm_ranks *group = NULL;
    REQUIRE_OK(wm_ranks_split(world, self % 2, &group));
    CHECK(wm_ranks_self(group) == self / 2 && wm_ranks_count(group) == (count + 1 - self % 2) / 2);
    CHECK(wm_ranks_host(group).self == wm_ranks_host(world).self);
    CHECK(wm_ranks_host(group).count == wm_ranks_host(world).count);
    const wm_status status = wm_ranks_agree(group, work_until(group, self == 0 ? 2 : -1));
    CHECK(status == (self % 2 == 0 ? WM_BAD_INPUT : WM_OK));
    wm_ranks_close(group);
    REQUIRE_OK(work_until(world, -1));
}

static void closing_releases_a_failed_rank(void) {
    wm_ranks *group = NULL;
    REQUIRE_OK(wm_ranks_open_communicator(MPI_COMM_WORLD, &group));
    int likeness = MPI_UNEQUAL;
    MPI_Comm_compare(wm_ranks_communicator(group), MPI_COMM_WORLD, &likeness);
    CHECK(likeness == MPI_CONGRUENT);
    if (self == 0)
        CHECK_FAILS(wm_ranks_agree(group, wm_fail("at the very end")), WM_FAILED, "at the very end");
    wm_ranks_close(group);
}

int main(int argc, char **argv) {
    const test_case tests[] = {
        TEST(reductions_cover_all_ranks),     TEST(blocks_reach_their_ranks),
        TEST(parcels_match_in_order),         TEST(parcels_of_the_wrong_size_fail),
        TEST(one_failure_ends_every_call),    TEST(a_failure_spares_earlier_calls),
        TEST(the_lowest_failure_is_reported), TEST(failures_at_random_leave_the_group_sound),
        TEST(a_failure_stays_in_its_group),   TEST(closing_releases_a_failed_rank)};
    if (wm_ranks_start_process(&argc, &argv) != WM_OK || wm_ranks_open_world(&world) != WM_OK)
        return EXIT_FAILURE;
    self = wm_ranks_self(world);
    count = wm_ranks_count(world);
    const int result = count <= MOST_RANKS ? RUN_TESTS(argc, argv, tests) : EXIT_FAILURE;
    wm_ranks_close(world);
    wm_ranks_end_process();
    return result;
}
